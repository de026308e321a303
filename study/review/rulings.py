"""What a reviewer may say that a word means, and which decision holds for which food."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Final, Literal

from anyascii import anyascii
from pydantic import BaseModel

from catalog.builtin import builtin_catalogue
from catalog.catalogue import Catalogue
from catalog.food import FOOD_GROUPS, LEARNED, NOT_SCORED, Food, possible_groups
from catalog.matching.tokens import key_of
from catalog.scripts import NON_LATIN_WORD
from dialogues.record import Record, RecordedFood

EVERYWHERE: Final = ""
LONGEST_TERM: Final = 100
# A worker goes on using a replaced decision for up to this long, until it reads the decisions again.
_TAKEN_UP_WITHIN: Final = timedelta(minutes=1)


class Ruling(BaseModel, frozen=True):
    """What a word means. It copies a catalogue food's facts, so that editing the workbook changes no revised score.

    `groups` holds a food's one group, those between which a question would decide, or those of a dish's ingredients.
    """

    version: Literal[1] = 1
    groups: tuple[str, ...]
    dish: bool = False
    ingredients: tuple[str, ...] = ()
    # The catalogue food of which the word is another name.
    food_id: str | None = None
    name: str | None = None
    dqq: int | None = None
    mesa: str | None = None
    tags: tuple[str, ...] = ()
    fried_in_factory: bool = False


@dataclass(frozen=True)
class Decision:
    """A decision with no `ruling` undoes the one before it."""

    id: str
    at: datetime
    author: str
    term: str
    country: str
    words: str
    ruling: Ruling | None

    @property
    def food_id(self) -> str:
        if self.ruling and self.ruling.food_id:
            return self.ruling.food_id
        return LEARNED + self.term.replace(" ", "_") + (f"__{self.country}" if self.country else "")


def term_of(words: str) -> str:
    """One form for all spellings that differ only in case, accents, punctuation or plurals.

    Stored decisions are found by it, so it must not change. That is why other scripts are written in Latin letters.
    """
    latin = re.sub(NON_LATIN_WORD, lambda word: re.sub(r"\W", "", anyascii(word[0])), words)
    return (key_of(latin) or words.casefold())[:LONGEST_TERM].strip()


def as_group(group: str) -> Ruling:
    return Ruling(groups=(group,))


def as_dish(ingredients: Sequence[Food]) -> Ruling:
    """A dish of unknown ingredients could hold anything."""
    groups = [group for food in ingredients for group in _groups_of(food)] or FOOD_GROUPS
    return Ruling(groups=tuple(dict.fromkeys(groups)), dish=True, ingredients=tuple(food.id for food in ingredients))


def as_food(food: Food, catalogue: Catalogue) -> Ruling:
    kind = as_dish([catalogue.foods[key] for key in food.ingredients]) if food.dish else Ruling(groups=_groups_of(food))
    facts = {"food_id": food.id, "name": food.name("en"), "dqq": food.dqq, "mesa": food.mesa}
    return kind.model_copy(
        update=facts | {"tags": tuple(sorted(food.tags)), "fried_in_factory": food.fried == "packaged"}
    )


def _groups_of(food: Food) -> tuple[str, ...]:
    if "seasoning" in food.tags:
        return (NOT_SCORED,)
    return (food.group,) if food.group else possible_groups(food.probes)


class Decisions:
    """Every decision ever made, oldest first."""

    def __init__(self, history: Iterable[Decision]) -> None:
        self._by_term: dict[str, list[Decision]] = defaultdict(list)
        self._by_food: dict[str, list[Decision]] = defaultdict(list)
        self._latest: dict[tuple[str, str], Decision] = {}
        for decision in history:
            self._by_term[decision.term].append(decision)
            self._by_food[decision.food_id].append(decision)
            self._latest[decision.term, decision.country] = decision

    def standing(self) -> list[Decision]:
        return [decision for decision in self._latest.values() if decision.ruling]

    def in_force(self, term: str, country: str) -> Decision | None:
        """A country's own decision comes before one for everywhere."""
        latest = (self._latest.get((term, scope)) for scope in (country, EVERYWHERE))
        return next((decision for decision in latest if decision and decision.ruling), None)

    def last_about(self, term: str, country: str) -> Decision | None:
        about = (each for each in reversed(self._by_term.get(term, ())) if each.country in (country, EVERYWHERE))
        return next(about, None)

    def term_under_review(self, food: RecordedFood, record: Record) -> str | None:
        """The word that the catalogue lacked, however the interview then placed it.

        A food that the interview knew thanks to review has one too, so that a changed decision reaches it.
        """
        if term := self._learned_term(food, record):
            return term
        is_from_mesa_list = food.mesa is not None and food.basis not in ("self_placed", "enumerator_placed")
        if food.food_id is None and not is_from_mesa_list:
            return term_of(food.words)
        return term_of(food.first_words) if food.first_words else None

    def for_foods(self, record: Record) -> dict[int, Decision]:
        """By the foods' ids: the decision in force, or the undoing of one that the interview had relied on."""
        country, found = record.country or EVERYWHERE, {}
        for food in record.foods:
            if (term := self.term_under_review(food, record)) is None:
                continue
            decision = self.in_force(term, country)
            if decision is None and self._learned_term(food, record):
                decision = self.last_about(term, country)
            if decision:
                found[food.id] = decision
        return found

    def _learned_term(self, food: RecordedFood, record: Record) -> str | None:
        """The term of the decision thanks to which the interview knew this food, if any."""
        if food.food_id is None:
            return None
        if food.food_id.startswith(LEARNED):
            return food.food_id.removeprefix(LEARNED).partition("__")[0].replace("_", " ")
        for decision in self._by_food.get(food.food_id, ()) if food.basis != "chosen" else ():
            is_named = f" {decision.term} " in f" {term_of(food.words)} "
            if is_named and self._reaches(decision, record):
                return decision.term
        return None

    def _reaches(self, decision: Decision, record: Record) -> bool:
        """Whether the decision applies to the record. Once undone, only if the interview can have relied on it."""
        country = record.country or EVERYWHERE
        if decision.country not in (EVERYWHERE, country):
            return False
        if self.in_force(decision.term, country):
            return True
        undoing = self.last_about(decision.term, country) or decision
        return record.started_at <= undoing.at + _TAKEN_UP_WITHIN and not _is_builtin_name(decision)


def _is_builtin_name(decision: Decision) -> bool:
    """A word can be unknown in an English interview, yet the food's own name in a French one."""
    food = builtin_catalogue().foods.get(decision.food_id)
    return food is not None and any(term_of(name.text) == decision.term for name in food.names)
