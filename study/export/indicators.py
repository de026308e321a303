"""How a recall's foods become the groups of the Diet Quality Questionnaire."""

from collections.abc import Collection

from dialogues.record import Record, RecordedFood
from scoring.dqq import Eaten, Indicators, indicators_of, is_small


def counted_group(food: RecordedFood, sweeteners: Collection[str]) -> int | None:
    """Sugar in tea is no sweet to the DQQ, though it is to the GDQS."""
    return None if food.food_id in sweeteners else food.dqq


def is_whole_recall(record: Record) -> bool:
    return record.instrument == "gdqs" and record.status == "finished"


def derived_indicators(record: Record, sweeteners: Collection[str]) -> Indicators | None:
    if not is_whole_recall(record):
        return None
    small = {amount.group for amount in record.amounts if is_small(amount.group, amount.category, amount.grams)}
    return indicators_of(
        Eaten(counted_group(food, sweeteners), bool(food.deep_fried), food.group in small) for food in record.foods
    )
