"""The order of MESA's steps: six occasions, what is still in doubt, and a read-back."""

from dataclasses import replace

from dialogues.engine.question import Question, Step, Turn, first_question
from dialogues.engine.state import State
from dialogues.mesa import doubts, questions
from dialogues.mesa.food_list import ListTurn
from dialogues.mesa.questions import ask_additions
from dialogues.reading import menu
from dialogues.recall import changes, dishes, occasions, probes
from dialogues.recall.day import MAIN_MEALS, OCCASIONS
from dialogues.recall.doubts import ask_if_eaten, ask_why_repeated
from dialogues.recall.instrument import Recall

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
    ask_additions,
    questions.ask_review,
)


class Mesa(Recall):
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

        progress = len(turn.state.day.occasions) / (len(OCCASIONS) + 1)
        return replace(question, pick=pick, write=question.write and write, progress=progress or None)

    def can_be_scored(self, state: State) -> bool:
        forgotten = {occasion for occasion, how in state.day.occasions.items() if how == "forgotten"}
        return not forgotten or (bool(state.day.items) and not forgotten.issuperset(MAIN_MEALS))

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
