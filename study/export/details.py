"""The tables with several rows for an interview."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple, get_args

from catalog.food import NOT_SCORED
from dialogues.recall.day import OCCASIONS
from dialogues.record import Record, RecordedAmount, RecordedBasis
from scoring.mesa import MESA_FOODS
from scoring.portions import oil_level
from scoring.tables import CATEGORIES, DEEP_FRIED, GROUPS, OIL, Category
from spreadsheets.columns import Column, column, joined, labelled, within
from study.export.interviews import GROUP_NAMES, WHOSE, counted_group, is_whole_recall


class Detail(NamedTuple):
    """The source of a row: a food, an amount or an instrument's item, with its interview's record."""

    record: Record
    part: Any


class GroupEaten(NamedTuple):
    group: str
    method: str | None = None
    category: Category | None = None
    answer: RecordedAmount | None = None


KEYS = [column("interview_id", "Interview id", get="record.id"), *WHOSE]
METHODS = labelled(
    ("cubes", "brief", "stated", "inferred", "oil_rule"),
    brief="Everyday measures",
    stated="Her own words",
    inferred="Follows from her other answers",
    oil_rule="The oil rule",
)
AMOUNTS = [
    *KEYS,
    *within(
        "part",
        column("group", "Food group, with hard cheese apart", GROUP_NAMES),
        column("category", "Category of the group by itself; missing if it has no amount", labelled(CATEGORIES)),
        column("method", "How the amount was found", METHODS),
        *within(
            "answer",
            column("cube", "Closest cube (1-10)", "integer"),
            column("as_big", "As big as a cut-off cube, or bigger", "yes_no"),
            column("grams", "Grams that the answer stands for; no estimate of intake", "number"),
            column("covers", "Numbers of the foods that she was asked about", get=lambda answer: joined(answer.covers)),
        ),
    ),
]


def food_columns(sweeteners: Collection[str]) -> list[Column]:
    return [
        *KEYS,
        *within(
            "part",
            column("food_number", "Number of the food within its interview", "integer", "id"),
            column("occasion", "Meal or snack", labelled(OCCASIONS)),
            column("words", "Her words, or the choice that she ticked"),
            column("first_words", "Her first try, if she typed it again"),
            column("dish_number", "Number of the dish that it was in", "integer", "dish_id"),
            column("is_dish", "It is a dish, whose ingredients have rows of their own", "yes_no"),
            column("food_id", "Its id in the catalogue"),
            column("food_name", "Its name in the catalogue", get="name"),
            column("group", "GDQS group", GROUP_NAMES | {NOT_SCORED: "Not scored"}),
            column("basis", "How it got its group", labelled(get_args(RecordedBasis))),
            column("details", "Her answers about it", get=lambda f: joined(map(": ".join, f.probe_answers.items()))),
            column("deep_fried", "Where it was deep fried, if it was", labelled(("bought", "home"), home="At home")),
            column("stated_amount", "Amount in her own words"),
            column("dqq", "DQQ group in which it counts (1-29)", "integer", lambda f: counted_group(f, sweeteners)),
            column("mesa", "Its MESA food in the catalogue", labelled(MESA_FOODS)),
        ),
    ]


def amounts_of(record: Record) -> Iterator[GroupEaten]:
    """A row for each group eaten, even without an amount, and for the oil of a finished recall."""
    if record.instrument != "gdqs":
        return
    eaten = {food.group for food in record.foods} - {OIL}
    eaten |= {DEEP_FRIED for food in record.foods if food.deep_fried == "bought"}
    answers = {amount.group: amount for amount in record.amounts}
    for group in GROUPS:
        if answer := answers.get(group):
            yield GroupEaten(group, answer.method, answer.category, answer)
        elif group in eaten:
            yield GroupEaten(group)
        elif group == OIL and is_whole_recall(record):
            level = oil_level(mixed_dishes=record.mixed_dishes, oil_used=record.oil_used)
            yield GroupEaten(group, "oil_rule", CATEGORIES[level])
