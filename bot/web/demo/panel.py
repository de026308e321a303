"""What the panel beside the chat shows of the interview so far, in readable words."""

from dataclasses import dataclass
from typing import Final

from bot.web.demo.hints import hint_for
from bot.web.demo.practice import Practice
from catalog.food import NOT_SCORED
from dialogues.calcium.week import Week
from dialogues.engine.recording import record_of
from dialogues.instruments import instrument_of
from dialogues.mesa.result import mesa_of
from dialogues.recall.day import OCCASIONS
from dialogues.record import Record, RecordedFood
from scoring.calcium.items import DAYS_A_WEEK, Frequency
from scoring.mesa import CLASS_NAMES, MESA_FOODS, FoodClass
from scoring.score import Score
from scoring.tables import DEEP_FRIED, GROUPS
from spreadsheets.columns import readable
from study.monitoring.interview_details import points_of

# Every other group's id reads well as it is.
_NAMES: Final = {
    "nuts_seeds": "Nuts and seeds",
    "fish_shellfish": "Fish and shellfish",
    "poultry_game": "Poultry and game",
    "low_fat_dairy": "Low-fat dairy",
    "high_fat_dairy": "High-fat dairy",
    "refined_grains": "Refined grains, baked goods",
    "sweets": "Sweets and ice cream",
    "sugar_sweetened_beverages": "Sugar-sweetened drinks",
    "white_roots_tubers": "White roots and tubers",
    "purchased_deep_fried": "Bought deep-fried food",
    NOT_SCORED: "Not scored",
}
_CLASS_COLOURS: Final = {"mpf": "plus", "pf": NOT_SCORED, "upf": "minus"}


@dataclass(frozen=True)
class Tag:
    name: str
    kind: str


@dataclass(frozen=True)
class FoundFood:
    words: str
    tags: list[Tag]
    parts: list["FoundFood"]


@dataclass(frozen=True)
class Meal:
    name: str
    foods: list[FoundFood]


def panel_of(practice: Practice) -> dict[str, object]:
    record, instrument = record_of(practice.context, practice.state), instrument_of(practice.state)
    return {
        "language": record.language,
        "usage": practice.usage,
        "hint": hint_for(practice.state),
        "meals": _meals_of(record) or _week_of(practice.state.week),
        "title": instrument.title,
        "result": instrument.card(record) if practice.state.is_finished else None,
        "score": record.score,
        "groups": _groups_of(record.score),
    }


def _meals_of(record: Record) -> list[Meal]:
    meals, tags = [], _mesa_tags(record) if record.instrument == "mesa" else {f.id: _gdqs_tags(f) for f in record.foods}
    for occasion in (*OCCASIONS, None):
        foods = [
            _found(record, food, tags) for food in record.foods if food.occasion == occasion and food.dish_id is None
        ]
        if foods:
            meals.append(Meal(_readable(occasion or "added_later"), foods))
    return meals


def _week_of(week: Week) -> list[Meal]:
    def tag(frequency: Frequency | None) -> Tag:
        return Tag(f"{DAYS_A_WEEK[frequency]:g} of 7 days", "plus") if frequency else Tag("To be asked", "open")

    foods = [FoundFood(readable(item), [tag(week.answers[item].frequency)], []) for item in week.eaten]
    return [Meal("Past 7 days", foods)] if foods else []


def _groups_of(score: Score | None) -> list[dict[str, object]]:
    return [
        {"name": _readable(id), "submetric": submetric, "category": _readable(category), "points": points, "most": most}
        for id, submetric, category, points, most in points_of(score)
    ]


def _found(record: Record, food: RecordedFood, tags: dict[int, list[Tag]]) -> FoundFood:
    parts = [_found(record, part, tags) for part in record.foods if part.dish_id == food.id]
    return FoundFood(food.words, tags.get(food.id, []), parts)


def _gdqs_tags(food: RecordedFood) -> list[Tag]:
    tag = _group_tag(food.group) if food.group else Tag("Dish", "dish") if food.is_dish else _unsettled(food)
    return [tag, _group_tag(DEEP_FRIED)] if food.deep_fried == "bought" else [tag]


def _mesa_tags(record: Record) -> dict[int, list[Tag]]:
    classes = {food.id: MESA_FOODS.get(food.food or "") for food in mesa_of(record.foods, record.occasions).foods}
    return {food.id: [_class_tag(food, classes[food.id])] for food in record.foods if food.id in classes}


def _class_tag(food: RecordedFood, kind: FoodClass | None) -> Tag:
    if kind:
        return Tag(CLASS_NAMES[kind].capitalize(), _CLASS_COLOURS[kind])
    if food.basis in (None, "unplaced"):
        return _unsettled(food)
    return Tag("Dish", "dish") if food.is_dish else Tag("Not on the list", NOT_SCORED)


def _unsettled(food: RecordedFood) -> Tag:
    return Tag("Not placed" if food.basis == "unplaced" else "To be asked", "open")


def _group_tag(group: str) -> Tag:
    return Tag(_readable(group), GROUPS[group].submetric if group in GROUPS else NOT_SCORED)


def _readable(name: str) -> str:
    return _NAMES.get(name) or readable(name)
