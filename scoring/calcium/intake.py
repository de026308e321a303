"""From a week's answers to milligrams of calcium a day."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

from scoring.calcium.items import DAYS_A_WEEK, ITEMS, JUICES, PORTIONS, AddedCalcium, Frequency, Portion
from scoring.calcium.table import CalciumTable

_MAIN_SOURCES: Final = 3


@dataclass(frozen=True)
class Answer:
    """The answer for one item. The portion is all that was eaten of it on one day."""

    frequency: Frequency | None = None
    portion: Portion | None = None
    added_calcium: AddedCalcium | None = None


@dataclass(frozen=True)
class ItemIntake:
    """One item's answer and its calcium. `grams` is the portion's weight."""

    item: str
    frequency: Frequency
    portion: Portion | None
    added_calcium: AddedCalcium | None
    grams: float
    mg_per_day: float


@dataclass(frozen=True)
class Intake:
    """A person's daily calcium. `items` holds all 45, and `main_sources` the largest few."""

    mg_per_day: float
    main_sources: tuple[str, ...]
    items: tuple[ItemIntake, ...]
    table_version: str


def intake_of(answers: Mapping[str, Answer], table: CalciumTable) -> Intake:
    """The intake from a week's answers. An item without an answer was not eaten."""
    if unknown := answers.keys() - ITEMS.keys():
        raise ValueError(f"There is no item called {', '.join(sorted(unknown))}.")
    items = tuple(_item_intake(item, answers.get(item, Answer("never")), table) for item in ITEMS)
    largest = sorted((each for each in items if each.mg_per_day), key=lambda each: -each.mg_per_day)
    return Intake(
        mg_per_day=round(sum(each.mg_per_day for each in items), 2),
        main_sources=tuple(each.item for each in largest[:_MAIN_SOURCES]),
        items=items,
        table_version=table.version,
    )


def _item_intake(item: str, answer: Answer, table: CalciumTable) -> ItemIntake:
    if answer.frequency == "never":
        return ItemIntake(item, "never", None, None, 0, 0)
    if answer.frequency is None or answer.portion is None:
        raise ValueError(f"The item {item} needs both a frequency and a portion.")
    added = answer.added_calcium if item in JUICES else None
    # A juice that the respondent is unsure of counts as plain.
    food = table.food(item, added_calcium=added == "yes")
    grams = food.grams[PORTIONS.index(answer.portion)]
    mg_per_day = DAYS_A_WEEK[answer.frequency] / 7 * grams * food.mg_per_100g / 100
    return ItemIntake(item, answer.frequency, answer.portion, added, grams, round(mg_per_day, 2))
