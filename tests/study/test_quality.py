from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from dialogues.engine.enrolment import Enrolment
from dialogues.recall.day import OCCASIONS
from scoring.calcium.intake import Answer, intake_of
from scoring.calcium.items import ITEMS
from study import quality
from study.quality import quality_flags
from testkit.review import record_with
from testkit.turns import NOW, default_context

FIVE = {"rice": "refined_grains", "beans": "legumes", "egg": "eggs", "beef": "red_meat", "cake": "sweets"}
VARIED = {"eggs": 4}


def kinds(record, seconds=10):
    return list(quality_flags(record, [NOW + timedelta(seconds=seconds * reply) for reply in range(12)]))


@pytest.mark.parametrize(
    ("foods", "amounts", "expected"),
    [
        (FIVE, VARIED, []),
        ({"rice": "refined_grains", "beans": "legumes"}, {}, ["few_foods"]),
        (FIVE, dict.fromkeys(FIVE.values(), 1), ["same_answer"]),
        (FIVE, dict.fromkeys(FIVE.values(), "middle"), ["same_answer"]),
        (FIVE, dict.fromkeys(FIVE.values(), "high"), []),
    ],
)
def test_a_recall(foods, amounts, expected):
    assert kinds(record_with(foods, amounts)) == expected


def test_one_meal_all_day_long():
    record = record_with(FIVE, instrument="mesa")
    record.amounts = []
    record.foods = [replace(food, occasion=occasion) for occasion in OCCASIONS for food in record.foods]
    assert kinds(record) == ["same_answer"]


@pytest.mark.parametrize(
    ("portions", "expected"), [("abbac", []), ("bbbbb", ["same_answer"]), ("bb", ["few_foods"]), ("bbbb", [])]
)
def test_a_week_of_calcium(portions, expected):
    record = record_with({})
    answers = {item: Answer("2_days", portion) for item, portion in zip(ITEMS, portions, strict=False)}
    record.calcium = intake_of(answers, default_context().calcium_table)
    assert kinds(record) == expected


def test_an_enumerator_may_type_faster_than_a_respondent_can_read():
    phoned = record_with(FIVE, VARIED, enrolment=Enrolment(respondent_id="1", enumerator_id="E1"))
    assert kinds(record_with(FIVE, VARIED), 2) == ["too_fast"]
    assert (kinds(phoned, 2), kinds(phoned, 0.4)) == ([], ["too_fast"])


def test_the_docs_give_the_thresholds_in_force():
    docs = (Path(__file__).parents[2] / "docs" / "fieldwork.md").read_text(encoding="utf-8")
    for phrase in (
        f"Fewer than {quality.FEWEST_FOODS} different foods",
        f"{quality.SAME_ANSWERS_FROM} or more amounts",
        f"{quality.TIMED_FROM_REPLIES} or more replies",
        f"under {quality.FEWEST_SECONDS['self']} seconds",
        f"under {quality.FEWEST_SECONDS['enumerator']} second for an enumerator",
        f"{quality.COPIED_FROM_FOODS} or more foods",
    ):
        assert phrase in docs
