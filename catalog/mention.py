"""What the matcher finds in a message."""

from dataclasses import dataclass
from typing import Literal

from catalog.food import NOT_SCORED, Food, Probe, possible_groups

# Where a message says several of these about one food, the first counts.
Cooking = Literal["deep_fried", "fried", "not_fried"]
Source = Literal["home", "bought"]


class TooMuchTextError(ValueError):
    """The message is over the limit of characters or of foods."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A food that a mention may mean: with its `group` settled, with `probes` still to ask, or a dish."""

    food: Food
    group: str | None
    probes: tuple[Probe, ...] = ()

    @classmethod
    def of(cls, food: Food) -> "Candidate":
        return cls(food, food.group, food.probes)

    @property
    def groups(self) -> tuple[str, ...]:
        groups = (self.group,) if self.group else possible_groups(self.probes)
        return () if groups == (NOT_SCORED,) else groups


@dataclass(frozen=True, slots=True)
class StatedAmount:
    """An amount as typed. `grams` or `ml` is set only for a weight, a standard measure or a count of known units."""

    words: str
    grams: float | None = None
    ml: float | None = None


@dataclass(frozen=True, slots=True)
class Mention:
    """One food in a message.

    `words` are as typed, with their details but without amount or chatter; `span` is their place in the text.
    A sure mention's first candidate is the food, but with `group_only` just its group is sure. A dish's `parts`
    are the ingredients that were named, and `parts_listed` says that they were given as its whole recipe.
    A `negated` food is one that the respondent did not have. With `name_only`, the words are one of the food's
    names, in any form, and tell nothing more.
    """

    words: str
    span: tuple[int, int]
    status: Literal["sure", "ask", "unknown"]
    candidates: tuple[Candidate, ...] = ()
    group_only: bool = False
    negated: bool = False
    amount: StatedAmount | None = None
    cooking: Cooking | None = None
    source: Source | None = None
    parts: tuple["Mention", ...] = ()
    parts_listed: bool = False
    name_only: bool = False


@dataclass(frozen=True, slots=True)
class Matches:
    """The foods of a message, and the spans of the words that were dropped only for being ordinary words."""

    mentions: tuple[Mention, ...]
    unlisted: tuple[tuple[int, int], ...]
