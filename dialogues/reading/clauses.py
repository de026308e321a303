"""Cutting a message into clauses, each with one subject and one verb at most, however little punctuation it has."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

from dialogues.reading.cues import MEAL_NAMES
from dialogues.reading.tokens import Token

PEOPLE: Final = ("me", "other")
VERBS: Final = ("eat", "provide", "not_eaten", "remove", "swap", "was", "wrong")
# After one of these cues, a person is not the subject: "with my son", "gave me".
_BEFORE_OBJECT = ("for", "with", "place", "provide", "no", "not_meal_lead", "eat", "not_eaten", *PEOPLE)
_OPENERS = ("me_too", "but", "then", "except", "meant", "sorry")
_OPENERS_AFTER_FOOD = ("only", "it_was", "forgot", "instead", "remove")


@dataclass
class Clause:
    """One clause of a message. `sentence` counts the full stops and line ends before it."""

    sentence: int
    tokens: list[Token] = field(default_factory=list)
    after_comma: bool = False
    has_question_mark: bool = False

    def has(self, *cues: str) -> bool:
        return any(token.has(*cues) for token in self.tokens)

    def starts_with(self, *cues: str) -> bool:
        return bool(self.tokens) and self.tokens[0].has(*cues)

    @property
    def foods(self) -> list[Token]:
        return [token for token in self.tokens if token.foods]

    @property
    def has_sure_food(self) -> bool:
        return any(token.is_sure_food for token in self.tokens)

    def before(self, token: Token) -> "Clause":
        return Clause(self.sentence, self.tokens[: self.tokens.index(token)])

    def after(self, token: Token) -> "Clause":
        return Clause(self.sentence, self.tokens[self.tokens.index(token) + 1 :])

    def leading_to(self, token: Token) -> Token | None:
        """The word before the token, leaving out articles."""
        return next((each for each in reversed(self.before(token).tokens) if not each.has("the")), None)

    def has_other_word_after(self, token: Token) -> bool:
        return any(each.is_other_word for each in self.after(token).tokens[:1])

    def text_in(self, message: str) -> str:
        return message[min(token.span[0] for token in self.tokens) : max(token.span[1] for token in self.tokens)]

    @property
    def is_question(self) -> bool:
        first = next((token for token in self.tokens if not token.has("polite", "sorry", "and", "yes", "but")), None)
        # A food with "too" and a question mark asks whether it counts: "Water too?"
        asks_if_it_counts = self.has_question_mark and self.has("also") and bool(self.foods)
        return (first is not None and first.has("ask")) or self.has("counts") or asks_if_it_counts


def clauses_of(tokens: Sequence[Token]) -> list[Clause]:
    clauses = [Clause(0)]
    for at, token in enumerate(tokens):
        clause = clauses[-1]
        if token.has("stop", "question_mark"):
            clause.has_question_mark = token.has("question_mark")
            clauses.append(Clause(clause.sentence + 1))
        elif token.has("comma"):
            clauses.append(Clause(clause.sentence, after_comma=True))
        elif clause.tokens and _opens_clause(token, clause, tokens[at + 1 :]):
            # In "eggs and I had tea", the "and" leads the new clause. So does the "lunch" of "morning tea lunch I had".
            leads = ("and", "the", *(MEAL_NAMES if _has_meal_before_food(clause) else ()))
            moved = [clause.tokens.pop()] if clause.tokens[-1].has(*leads) else []
            clauses.append(Clause(clause.sentence, [*moved, token]))
        else:
            clause.tokens.append(token)
    return [clause for clause in clauses if clause.tokens]


def _has_meal_before_food(clause: Clause) -> bool:
    return bool(clause.foods) and clause.before(clause.foods[0]).has(*MEAL_NAMES)


def _opens_clause(token: Token, clause: Clause, rest: Sequence[Token]) -> bool:
    if clause.is_question:
        return False
    if token.has(*_OPENERS):
        # "I didn't actually eat it" is one clause.
        return not (token.has("sorry") and clause.tokens[-1].has("not") and rest and rest[0].has(*VERBS))
    if token.has("me") and _is_said_of_its_food(token, clause, rest):
        return False
    if token.has(*MEAL_NAMES) and _has_meal_before_food(clause) and rest and rest[0].has("was"):
        return True
    if token.has("eat") and clause.tokens[-1].has("and") and clause.has("me") and clause.has("not_eaten"):
        return True
    if token.has(*PEOPLE):
        return _is_new_subject(token, clause, rest)
    if token.has("ask"):
        return clause.has_sure_food and any(each.has("question_mark", "counts") for each in rest)
    food_follows = next((bool(each.foods) for each in rest if each.foods or each.has("stop", "comma")), False)
    if not (clause.foods and food_follows):
        return False
    if token.has("forgot") and clause.has("swap"):
        return False
    return token.has(*_OPENERS_AFTER_FOOD) or token.has("eat", "provide", "not_eaten")


def _is_said_of_its_food(subject: Token, clause: Clause, rest: Sequence[Token]) -> bool:
    """Whether "I ..." goes on about the clause's food, and so opens no clause: "the orange I had at lunch"."""
    if not clause.foods or clause.has(*VERBS, *PEOPLE, *MEAL_NAMES):
        return False
    if any(each.foods or each.has("nothing", "nothing_more", "excuse") for each in rest):
        return False
    is_about_it = any(each.has("counts", "other_day", *MEAL_NAMES) for each in rest) or (
        bool(rest) and rest[0].has("provide")
    )
    return clause.tokens[0].has("the") or subject.has("i_ate") or (len(clause.foods) == 1 and is_about_it)


def _is_new_subject(token: Token, clause: Clause, rest: Sequence[Token]) -> bool:
    previous = next((each for each in reversed(clause.tokens) if not each.has("the", "and")), None)
    if previous is None or not (clause.foods or clause.has(*VERBS, "excuse", "nothing")):
        return False
    if clause.tokens == [previous] and previous.has("not_eaten") and not previous.has("gone"):
        # A leading word such as "usually" stays with its subject: "usually I have eggs".
        return False
    following = next((each for each in rest if not each.has("only", "also", "no", "the")), None)
    has_verb = token.has(*VERBS) or (following is not None and following.has(*VERBS))
    if not has_verb:
        return bool(previous.foods) or (token.has("me") and not previous.has(*_BEFORE_OBJECT))
    if previous.has("with", "place", "for", "not_meal_lead") and not token.has("me"):
        return False
    return bool(clause.foods) or not previous.has("provide", *PEOPLE)
