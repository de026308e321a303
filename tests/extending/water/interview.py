"""A whole instrument: its question, its result, an export column and table, and a section of the report."""

from dialogues.engine.instrument import Instrument, ItemTable
from dialogues.engine.question import Question
from spreadsheets.columns import column, within

GLASS_ML = 250


class Water(Instrument):
    name, title, description = "Water", "Drinking water", "the question on water"
    columns = within("instrument_result", column("water_ml", "Water, ml a day", "integer", lambda result: result["ml"]))
    tables = (
        ItemTable(
            "glasses",
            "Glasses of water",
            [column("ml", "Millilitres in the glass", "integer", lambda ml: ml)],
            lambda record: [GLASS_ML] * record.instrument_answers.get("glasses", 0),
        ),
    )
    reported_means = ("water_ml",)

    def next_question(self, turn):
        if "glasses" in turn.state.instrument_answers:
            return None

        def pick(values):
            # Replaced whole, so that BACK can undo it.
            turn.state.instrument_answers = {"glasses": int(values[0])}

        choices = [turn.choice(count, f"water_ask.{count}") for count in ("2", "6")]
        return Question("glasses", about=None, text=turn.say("water_ask.glasses"), choices=choices, pick=pick)

    def result(self, context, state):
        return {"instrument_result": {"ml": GLASS_ML * state.instrument_answers["glasses"]}}
