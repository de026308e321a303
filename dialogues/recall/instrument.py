"""What every instrument that recalls a day shares: above all, telling a correction from an answer."""

from contextlib import suppress
from typing import ClassVar

from catalog.mention import TooMuchTextError
from dialogues.engine.context import Context
from dialogues.engine.instrument import Instrument
from dialogues.engine.question import Question, Turn
from dialogues.engine.state import State
from dialogues.reading.message import Reading
from dialogues.reading.phrases import words_of
from dialogues.recall.acts import acts_of
from dialogues.recall.changes import REVIEWS, change_day
from dialogues.recall.day import MAIN_MEALS, Day

# A message that starts with "and" within this time goes on from the last one.
_AFTERTHOUGHT_SECONDS = 90
_DURING_RECALL = ("occasion", "which_food", "kind", "eaten")
# These questions take another name for the food that they ask about.
_RENAMING = ("probe", "which_food", "kind")


class Recall(Instrument):
    list_questions: ClassVar[tuple[str, ...]] = ("ingredients",)
    final_questions: ClassVar[tuple[str, ...]] = ("occasion", "review")

    def has_begun(self, state: State) -> bool:
        return bool(state.day.occasions)

    def clear(self, state: State) -> None:
        state.day = Day()

    def can_be_scored(self, state: State) -> bool:
        """False if she forgot all main meals, or all that she ate: a forgotten day is not a day without food."""
        forgotten = {occasion for occasion, how in state.day.occasions.items() if how == "forgotten"}
        return not forgotten or (self.has_foods(state.day) and not forgotten.issuperset(MAIN_MEALS))

    def has_foods(self, day: Day) -> bool:
        return bool(day.items)

    def correct_first(self, turn: Turn, question: Question | None, text: str) -> bool:
        name, day = question.name if question else None, turn.state.day
        if not day.occasions or name in ("remove", "meal_or_correction", *REVIEWS) or text.isdecimal():
            return False
        reading = turn.read(text)
        is_recalling = name in _DURING_RECALL and day.review == "first"
        meal = day.last_meal if is_recalling else None
        if name != "occasion" and _only_explains(reading):
            return False
        acts = acts_of(turn, reading, meal)
        if any(act.told.stance == "removed" and (act.items or reading.opens_with("remove")) for act in acts):
            return change_day(turn, reading, meal)
        if name == "ingredients" and acts and acts[0].kind == "locate" and acts[0].items[0].parts_known:
            return change_day(turn, reading, meal)
        if reading.eaten and (reading.opens_with("forgot") or (is_recalling and _goes_on(turn, reading))):
            return change_day(turn, reading, meal)
        if name not in _RENAMING and reading.eaten and (reading.opens_with("meant") or text.startswith("*")):
            return change_day(turn, reading, meal)
        return name == "occasion" and not reading.opens_with("same") and _corrects_earlier_meal(turn, reading)

    def correct_otherwise(self, turn: Turn, question: Question | None, text: str) -> bool:
        """Takes a message that the question could not use, if it clearly changes a food. A bare name does not."""
        if not turn.state.day.occasions or (question and question.name in ("occasion", "remove", *REVIEWS)):
            return False
        reading = turn.read(text)
        if _only_explains(reading):
            return False
        is_clear = reading.has("eat", "also", "forgot", "sorry", "was", "move") or reading.opens_with("and")
        acts = [act for act in acts_of(turn, reading) if act.items or act.told.mention.status == "sure"]
        changes = (act.items if act.kind == "remove" else is_clear and act.kind != "repeat" for act in acts)
        return any(changes) and change_day(turn, reading)

    def is_worth_telling(self, context: Context, state: State, text: str) -> bool:
        known = {words_of(item.words) for item in state.day.foods}
        with suppress(TooMuchTextError):
            foods = Turn(context, state, state, state.updated_at).read(text).eaten if state.status == "open" else ()
            return any(words_of(told.mention.words) not in known for told in foods)
        return False


def _only_explains(reading: Reading) -> bool:
    """Whether a message such as "the roti is atta" only says what a food is, and replaces nothing."""
    corrects = reading.has("remove", "swap", "wrong", "should_be", "meant", "sorry", "not", "said", "it_was")
    return not corrects and any(told.stance == "removed" for told in reading.foods)


def _corrects_earlier_meal(turn: Turn, reading: Reading) -> bool:
    """Takes a reply to a meal question as a correction, if it clearly is one. Most repeated foods were eaten again."""
    day, meal = turn.state.day, turn.state.day.last_meal
    acts, is_sorry = acts_of(turn, reading, meal), reading.opens_with("sorry", "wrong", "was_not")
    if not acts:
        return change_day(turn, reading)
    taken_back = [a for a in acts if a.kind == "remove" and a.items and (a.told.stance != "without" or is_sorry)]
    if taken_back and (is_sorry or any(a.told.clause.has("not", "was") for a in taken_back)):
        are_denied = all(a.told.stance == "denied" and not a.told.clause.has("eat", "not_eaten") for a in taken_back)
        if is_sorry or not reading.eaten or are_denied:
            return change_day(turn, reading, meal)
    if reading.opens_with("also", "and") and any(a.kind == "locate" for a in acts):
        # She adds to an earlier meal: "oh and I had toast with the eggs".
        return change_day(turn, reading, meal)
    if any(act.kind == "move" and act.told.clause.after(act.told.token).has("was", "move") for act in acts):
        return change_day(turn, reading, meal)
    if is_sorry and reading.meals and all(day.at(named) for named in reading.meals):
        return change_day(turn, reading, meal)
    is_about_last = any(item.occasion == meal for act in acts for item in act.items)
    has_verb = reading.has("eat", "provide", "also", "same", "leftovers")
    has_new_dish = sum(act.kind == "add" and act.told.mention.status == "sure" for act in acts) > 1
    is_unexplained = reading.has("unknown") and not (has_verb or has_new_dish)
    is_doubtful = is_sorry or is_unexplained or any(act.told.stance == "denied" for act in taken_back)
    if is_about_last and is_doubtful and not reading.meals:
        day.doubtful_text = reading.text
        return True
    return False


def _goes_on(turn: Turn, reading: Reading) -> bool:
    """Whether the message continues the last meal, as "and beans" does, but not "with my family, rice"."""
    day, first = turn.state.day, reading.clauses[0]
    if turn.seconds_since_last > _AFTERTHOUGHT_SECONDS or day.last_meal != day.last_occasion or reading.meals:
        return False
    opens = next((token for token in first.tokens if not token.has("polite")), first.tokens[0])
    if not (first.foods and opens.has("and", "with", "also")):
        return False
    is_new = not any(item.occasion == day.last_meal for act in acts_of(turn, reading) for item in act.items)
    return is_new and not first.before(first.foods[0]).has("other", "eat", "for", "then")
