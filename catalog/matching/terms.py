"""A term: one or more words of a message that mean one thing. A run: the terms between two separators."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from catalog.food import Food
from catalog.matching.tokens import Token
from catalog.matching.vocabulary.lexicon import Measure

MOST_CANDIDATES: Final = 5
# Terms that can be part of a food's description. An `everyday` word is frequent, and a `word` is in the dictionary.
DESCRIBING: Final = frozenset(("food", "detail", "everyday", "word", "unknown"))
_SERVINGS: Final = frozenset(("measure", "vessel", "slice", "helping"))
COOKED: Final = frozenset(("fried", "deep_fried", "not_fried", "cured"))
TALK: Final = frozenset(("chatter", "eating", "place"))


@dataclass(frozen=True, slots=True)
class Term:
    """`kind` is one of DESCRIBING, "amount", a grammar list's name or a sign's kind.

    `roles` name the word lists that hold it, and what the look-up noted of it, such as "borrowed" or "guessed".
    A food's `foods` are all that it may name. Those of an unplaced word are guesses, to be offered in a menu.
    `key` is its stems, with any misspelling put right. `inner` are the foods inside a long name: beef, stew.
    """

    kind: str
    tokens: tuple[Token, ...]
    key: str
    foods: tuple[Food, ...] = ()
    roles: frozenset[str] = frozenset()
    number: float | None = None
    measure: Measure | None = None
    inner: tuple["Term", ...] = ()

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def is_adjective_or_verb(self) -> bool:
        return self.kind == "word" and "no_noun" in self.roles

    @property
    def is_addition(self) -> bool:
        """Whether the term is milk, salt or a sweetener, which people often say they left out."""
        return self.kind == "food" and (self.foods[0].id in ("milk", "salt") or "sweetener" in self.foods[0].tags)


@dataclass(eq=False)
class Run:
    """The terms between two separators. `separators` holds the kind of each one since the run before."""

    separators: set[str] = field(default_factory=set)
    negated: bool = False
    amount: list[Term] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)

    @property
    def is_served(self) -> bool:
        return any(term.roles & _SERVINGS for term in self.amount)


def roles_of(terms: Iterable[Term]) -> set[str]:
    return {role for term in terms for role in term.roles}


def are_bare(runs: Iterable[Run]) -> bool:
    """Whether the message is a plain list or name, with no talk."""
    return not any(run.separators & TALK for run in runs)


def has_talk(terms: Iterable[Term]) -> bool:
    return any(term.kind in TALK and "misspelt" not in term.roles for term in terms)


def distinct(foods: Iterable[Food]) -> tuple[Food, ...]:
    return tuple({food.id: food for food in foods}.values())[:MOST_CANDIDATES]
