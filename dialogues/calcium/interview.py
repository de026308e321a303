"""The calcium questionnaire: the order of its steps, and its result."""

from typing import Any, get_args

from dialogues.calcium import corrections, details, lists, review
from dialogues.calcium.names import named_in, names_of
from dialogues.calcium.week import Week
from dialogues.engine.context import Context
from dialogues.engine.instrument import Instrument, ItemTable, ResultCard
from dialogues.engine.question import Question, Turn, first_question, lines
from dialogues.engine.state import State
from dialogues.record import Record
from scoring.calcium.intake import intake_of
from scoring.calcium.items import DAYS_A_WEEK, ITEMS, PORTIONS, AddedCalcium
from spreadsheets.columns import column, joined, labelled, readable, within

_COLUMNS = within(
    "calcium",
    column("calcium_mg", "Calcium, mg a day over the past 7 days", "number", "mg_per_day"),
    column("calcium_sources", "Main sources of calcium", get=lambda intake: joined(intake.main_sources)),
    column("calcium_table_version", "Version of the calcium table", get="table_version"),
)
_ITEM_COLUMNS = [
    column("item", "Item of the questionnaire", labelled(ITEMS)),
    column(
        "frequency", "Days of the past 7", labelled(DAYS_A_WEEK, **{"3_4_days": "3-4 days", "5_6_days": "5-6 days"})
    ),
    column("days", "Days that the frequency stands for", "number", lambda item: DAYS_A_WEEK[item.frequency]),
    column("portion", "Portion, from the smallest (A) to the largest (D)", labelled(PORTIONS)),
    column("added_calcium", "The juice had added calcium", labelled(get_args(AddedCalcium))),
    column("grams", "Weight of the portion", "number"),
    column("calcium_mg", "Calcium from this item, mg a day", "number", "mg_per_day"),
]


class Calcium(Instrument):
    name, title, description = "Calcium", "Calcium intake", "the calcium questionnaire"
    columns = _COLUMNS
    tables = (ItemTable("calcium", "Calcium items", _ITEM_COLUMNS, lambda r: r.calcium.items if r.calcium else ()),)
    open_questions = ("week_item", "week_days")
    # "Sorry, 3" does not answer these afresh, which would lose the portion that she gave.
    final_questions = ("week_item", "week_review")
    takes_minors = True

    def next_question(self, turn: Turn) -> Question | None:
        return first_question(turn, (lists.ask_list, details.ask_details, review.ask_review))

    def result(self, context: Context, state: State) -> dict[str, Any]:
        return {"calcium": intake_of(state.week.answers, context.calcium_table)}

    def summary(self, record: Record) -> str:
        intake = record.calcium
        assert intake
        amounts = {each.item: each.mg_per_day for each in intake.items}
        sources = ", ".join(f"{item.replace('_', ' ')} ({amounts[item]:.0f} mg)" for item in intake.main_sources)
        return f"Calcium: {intake.mg_per_day:.0f} mg a day." + (f" Main sources: {sources}." if sources else "")

    def card(self, record: Record) -> ResultCard:
        intake = record.calcium
        assert intake
        sources = sorted((each for each in intake.items if each.mg_per_day), key=lambda each: -each.mg_per_day)
        rows = [[readable(each.item), f"{each.mg_per_day:.0f}"] for each in sources]
        note = "From foods over the past 7 days, without supplements."
        return ResultCard(f"{intake.mg_per_day:.0f}", "mg a day", note, ["Source", "mg a day"], rows)

    def has_begun(self, state: State) -> bool:
        return bool(state.week.lists_done or state.week.answers)

    def clear(self, state: State) -> None:
        state.week = Week()

    def closing_words(self, turn: Turn) -> str | None:
        intake = intake_of(turn.state.week.answers, turn.context.calcium_table)
        if not (turn.context.options.feedback and intake.main_sources):
            return None
        return lines(
            turn.say("week.result", mg=max(10, int(round(intake.mg_per_day, -1)))),
            turn.say("week.sources", foods=names_of(turn, intake.main_sources)),
            turn.say("week.caveat"),
        )

    def correct_first(self, turn: Turn, question: Question | None, text: str) -> bool:
        return corrections.correct_plainly(turn, text)

    def correct_otherwise(self, turn: Turn, question: Question | None, text: str) -> bool:
        return corrections.take_with_habit(turn, text)

    def is_worth_telling(self, context: Context, state: State, text: str) -> bool:
        items = named_in(Turn(context, state, state, state.updated_at), text).items
        return any(item not in state.week.answers for item in items)
