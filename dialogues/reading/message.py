"""The one reader of a message, for every question and instrument. It changes nothing, and knows nothing of her day."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, Literal

from catalog.mention import Mention
from catalog.scripts import with_plain_signs
from dialogues.reading.clauses import Clause, clauses_of
from dialogues.reading.cues import MEAL_NAMES, Cues
from dialogues.reading.meal_names import meal_of, meals_named
from dialogues.reading.stances import Stance
from dialogues.reading.stances.deciding import stances_of
from dialogues.reading.tokens import FindFoods, Token, tokens_of
from dialogues.reading.word_order import in_english_order
from dialogues.recall.day import Occasion

Answer = Literal["yes", "no", "nothing", "done", "unsure"]
# What a question to us can be about. The first topic that its words point to is answered.
TOPICS: Final = ("privacy", "cost", "length", "who", "whose", "day", "amounts", "counts")
# A reply with one of these cues says more than yes or no.
_RESERVATIONS = ("but", "except", "remove", "wrong", "swap", "forgot", "should_be", "hedge", "number", "meant")
_MOST_UNKNOWN_IN_ANSWER = 4


@dataclass(frozen=True)
class Told:
    """A food, and what the message says of it. `occasions` are the meals that it names for it."""

    mention: Mention
    stance: Stance
    occasions: tuple[Occasion, ...]
    token: Token
    clause: Clause

    @property
    def may_be_eaten(self) -> bool:
        """Whether the respondent ate the food, or is still to be asked if she did."""
        return self.stance in ("eaten", "doubtful")


@dataclass(frozen=True)
class Reading:
    text: str
    clauses: tuple[Clause, ...]
    foods: tuple[Told, ...]
    meals: tuple[Occasion, ...]
    # The meals at which she had nothing, or that she cannot recall. None is the one being asked.
    empty_meals: tuple[tuple[Occasion | None, Literal["told", "forgotten"]], ...]

    @property
    def tokens(self) -> list[Token]:
        return [token for clause in self.clauses for token in clause.tokens]

    def has(self, *cues: str) -> bool:
        return any(clause.has(*cues) for clause in self.clauses)

    def opens_with(self, *cues: str) -> bool:
        """Whether one of these cues comes before any food or unknown word."""
        for token in self.tokens:
            if token.has(*cues):
                return True
            if token.foods or token.has("unknown"):
                break
        return False

    @property
    def eaten(self) -> list[Told]:
        """The foods that the respondent ate, or may have eaten."""
        return [told for told in self.foods if told.may_be_eaten]

    @property
    def topic(self) -> str | None:
        """What she asks us about: one of TOPICS, or "other"."""
        asked = [clause for clause in self.clauses if _asks(clause)]
        # A question that disputes a food is a correction.
        asked = [clause for clause in asked if not any(t.clause is clause and t.stance == "denied" for t in self.foods)]
        if not asked:
            return None
        named = next((topic for topic in TOPICS if any(c.has(f"about_{topic}") for c in asked)), None)
        if named in (None, "day", "amounts") and any(c.has("counts") and not c.has("about_amounts") for c in asked):
            return "counts"
        return named or ("counts" if any(clause.foods for clause in asked) else "other")

    @property
    def answer(self) -> Answer | None:
        """What a reply comes to, if it is only a yes, a no or the like among courtesies."""
        unknown = sum(token.has("unknown") or bool(token.foods) for token in self.tokens)
        names_food = any(t.mention.status == "sure" or t.clause.has("and", "also", "eat") for t in self.foods)
        is_reserved = any(_is_reservation(clause, token) for clause in self.clauses for token in clause.tokens)
        if names_food or is_reserved or self.topic or unknown > _MOST_UNKNOWN_IN_ANSWER:
            return None
        return _answer_in(self.clauses)

    @property
    def introduces_someone(self) -> bool:
        """Whether someone gives a name: "this is Beth", but not "this is all"."""
        for clause in self.clauses:
            for token in clause.tokens:
                name = next(iter(clause.after(token).tokens), None) if token.has("my_name", "this_is") else None
                if name and not name.is_sure_food and (name.foods or name.is_other_word):
                    is_greeted = self.has("greeting") and name is clause.tokens[-1]
                    return token.has("my_name") or self.text[name.span[0]].isupper() > self.text.isupper() or is_greeted
        return False


def read(
    text: str, cues: Cues, find_foods: FindFoods, *, weekday: str | None = None, current: Occasion | None = None
) -> Reading:
    """Reads a message. `weekday` is that of the day being recalled, and `current` the meal being asked."""
    text = with_plain_signs(text)
    clauses = clauses_of(in_english_order(tokens_of(text, cues, find_foods), text, cues))
    stances, meals = stances_of(clauses, text, weekday), meals_named(clauses, current)
    foods = tuple(
        Told(
            mention,
            # "Black tea" implies a mention of milk that is denied, whatever is said of the tea.
            "without" if number and mention.negated else stances[token],
            meal_of(token, clauses, meals),
            token,
            clause,
        )
        for clause in clauses
        for token in clause.foods
        for number, mention in enumerate(token.foods)
        if stances[token] != "aside"
    )
    empty = tuple(
        (occasion, how)
        for token, how in _empty_meals(clauses)
        for occasion in meal_of(token, clauses, meals) or (None,)
    )
    return Reading(text, tuple(clauses), foods, tuple(meals.values()), empty)


def _asks(clause: Clause) -> bool:
    return clause.is_question or (clause.has_question_mark and not clause.has_sure_food and len(clause.tokens) > 1)


def _is_reservation(clause: Clause, token: Token) -> bool:
    if not token.has(*_RESERVATIONS) or token.has("unsure", "done", "yes"):
        return False
    before = clause.before(token)
    if token.has("remove", "wrong", "swap", "forgot") and before.has("nothing", "done", "not"):
        # "Nothing to change" has no reservation.
        return False
    return not (before.has("no") and clause.after(token).has("nothing"))


def _empty_meals(clauses: Sequence[Clause]) -> Iterator[tuple[Token, Literal["told", "forgotten"]]]:
    for clause in clauses:
        if clause.is_question or (clause.has("other") and not clause.has("me", "excuse", "nothing")):
            continue
        for token in clause.tokens:
            rest = clause.after(token)
            if token.has("unsure") and not clause.foods:
                yield token, "forgotten"
            elif (token.has("nothing", "excuse") and not token.has("nothing_more") and not rest.has_sure_food) or (
                token.has("no") and not (clause.foods or rest.has("unknown", "yes") or clause.has("was"))
            ):
                yield token, "told"
            elif token.has("no") and rest.foods and rest.before(rest.foods[0]).has(*MEAL_NAMES):
                # A "no" before a meal's name empties that meal: "no breakfast just lunch rice".
                yield token, "told"


def _answer_in(clauses: Sequence[Clause]) -> Answer | None:
    said: set[str] = set()
    for clause in clauses:
        for token in clause.tokens:
            cue = next((cue for cue in ("unsure", "done", "nothing", "no", "yes") if token.has(cue)), None)
            # "Not correct" and "that's not all" are a no.
            is_denied = cue in ("yes", "done") and clause.before(token).has("not")
            said |= {"no" if is_denied else cue} if cue else set()
            if token.has("not") and clause.after(token).has("wrong"):
                return "done"
            if token.has("not") and any(each.is_other_word for each in clause.after(token).tokens):
                # A "not" before another word is no answer: "not toasted".
                return None
    if "unsure" in said:
        return None if "yes" in said else "unsure"
    if "done" in said:
        return "done"
    if "nothing" in said:
        return "nothing"
    return "yes" if said == {"yes"} else "no" if said == {"no"} else None
