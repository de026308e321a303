"""The order of MESA's steps: six occasions, what is still in doubt, and a read-back."""

from dataclasses import replace
from typing import Any

from dialogues.engine.context import Context
from dialogues.engine.instrument import ResultCard
from dialogues.engine.question import Question, Step, Turn, first_question
from dialogues.engine.state import State
from dialogues.mesa import doubts, questions
from dialogues.mesa.food_list import ListTurn
from dialogues.reading import menu
from dialogues.recall import changes, dishes, occasions, probes
from dialogues.recall.day import OCCASIONS
from dialogues.recall.doubts import ask_if_eaten, ask_why_repeated
from dialogues.recall.instrument import Recall
from dialogues.record import Record
from scoring.mesa import CLASS_NAMES
from spreadsheets.columns import readable

_STEPS: tuple[Step, ...] = (
    changes.ask_which_to_remove,
    ask_if_eaten,
    ask_why_repeated,
    questions.ask_which_food,
    lambda turn: occasions.ask_meal_or_correction(ListTurn.of(turn)),
    questions.ask_when,
    questions.ask_occasion,
    lambda turn: dishes.ask_ingredients_of(turn, doubts.unknown_dishes(turn), doubts.worth_offering),
    lambda turn: probes.ask_probe_of(turn, doubts.doubtful_kinds(turn.state.day)),
    questions.ask_additions,
    questions.ask_review,
)


class Mesa(Recall):
    name, title, description = "MESA", "MESA meal quality items", "the MESA interview"
    open_questions = ("occasion", "ingredients", "change", "kind")
    takes_minors = True
    needs_six_occasions = True

    def next_question(self, turn: Turn) -> Question | None:
        question = first_question(turn, _STEPS)
        if question is None:
            return None

        def pick(values: list[str]) -> None:
            question.pick(values)
            doubts.settle_the_rest(turn)

        def write(text: str) -> bool:
            return _settled(turn, bool(question.write and question.write(text)))

        done = len(turn.state.day.occasions)
        progress = (lambda: done / (len(OCCASIONS) + 1)) if done else None
        return replace(question, pick=pick, write=question.write and write, progress=progress)

    def result(self, context: Context, state: State) -> dict[str, Any]:
        """Nothing to add: the record of any recall with six occasions has MESA's items."""
        return {}

    def summary(self, record: Record) -> str:
        day = record.mesa
        assert day
        lines = [
            f"MESA: {sum(map(bool, day.items.values()))} of {len(day.items)} items. Foods counted: {day.food_count}."
        ]
        for occasion in OCCASIONS:
            answers = {name: day.items[f"{occasion}_{kind}"] for kind, name in CLASS_NAMES.items()}
            named = [name if answer else f"{name} unknown" for name, answer in answers.items() if answer is not False]
            lines.append(f"  {readable(occasion)}: {', '.join(named) or 'none'}")
        return "\n".join([*lines, "A score needs a scale: see dietchat mesa score."])

    def card(self, record: Record) -> ResultCard:
        day, answers = record.mesa, {True: "Yes", False: "–", None: "Unknown"}
        assert day
        return ResultCard(
            str(sum(map(bool, day.items.values()))),
            f"of {len(day.items)} items",
            f"Foods counted: {day.food_count}. A score needs a scale: fit one, or type in published parameters.",
            ["Occasion", *(name.capitalize() for name in CLASS_NAMES.values())],
            [[readable(o), *(answers[day.items[f"{o}_{kind}"]] for kind in CLASS_NAMES)] for o in OCCASIONS],
        )

    def correct_first(self, turn: Turn, question: Question | None, text: str) -> bool:
        day, lead = turn.state.day, turn.words("sorry")
        if question and question.name == "occasion" and day.items and lead.starts(text) and menu.numbers_in(turn, text):
            # "Sorry, 12" may be this meal or the last.
            day.doubtful_text = text
            return True
        return _settled(turn, super().correct_first(ListTurn.of(turn), question, text))

    def correct_otherwise(self, turn: Turn, question: Question | None, text: str) -> bool:
        return _settled(turn, super().correct_otherwise(ListTurn.of(turn), question, text))


def _settled(turn: Turn, is_taken: bool) -> bool:
    if is_taken:
        doubts.settle_the_rest(turn)
    return is_taken
