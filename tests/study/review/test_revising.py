import pytest

from study.review.rulings import as_dish, as_group
from testkit.review import known_as, record_with, revised
from testkit.turns import default_context

LEAVES, FRIED, DAIRY = "dark_green_leafy_vegetables", "purchased_deep_fried", "high_fat_dairy"


def dish_of(*foods):
    return as_dish([default_context().catalogue.foods[food] for food in foods])


def outcome(revision):
    return revision.low, revision.high, revision.record.score and revision.record.score.gdqs


@pytest.mark.parametrize(
    ("foods", "amounts", "group", "expected"),
    [
        # It never had an amount.
        ({"zed": None}, {}, LEAVES, (14, 18, None)),
        ({"zed": None}, {}, "red_meat", (14, 15, None)),
        ({"zed": None}, {}, "none", (14, 14, 14)),
        # More food leaves a top category, and cannot lower another.
        ({"zed": None, "kale": LEAVES}, {LEAVES: 7}, LEAVES, (18, 18, 18)),
        ({"zed": None, "kale": LEAVES}, {LEAVES: 4}, LEAVES, (16, 18, None)),
        # Her cube was for this food alone, but only one of the two groups asks more at cube 6.
        ({"zed": "sweets"}, {"sweets": 6}, LEAVES, (18, 18, 18)),
        ({"zed": "sweets"}, {"sweets": 6}, "citrus_fruits", (15, 16, None)),
        ({"zed": "sweets"}, {"sweets": "high"}, "legumes", (18, 18, 18)),
        # A litre between the two leaves at least one of them high.
        ({"zed": "legumes", "beans": "legumes"}, {"legumes": 10}, LEAVES, (18, 22, None)),
        ({"zed": "legumes", "beans": "legumes"}, {"legumes": 3}, "none", (14, 16, None)),
        ({"zed": "other_fruits", "apple": "other_fruits"}, {"other_fruits": 2}, "none", (14, 14, 14)),
        # Cheese can take dairy past its peak.
        ({"zed": None, "milk": DAIRY}, {DAIRY: 8}, "hard_cheese", (14, 16, None)),
        ({"zed": "sweets", "milk": DAIRY}, {DAIRY: 8, "sweets": 2}, "hard_cheese", (16, 16, None)),
        ({"zed": None}, {}, "liquid_oils", (16, 16, 16)),
        # Naming an oil spared her the question about it.
        ({"zed": "liquid_oils"}, {}, "none", (14, 16, None)),
    ],
)
def test_the_range_uses_what_is_still_known(foods, amounts, group, expected):
    assert outcome(revised(record_with(foods, amounts), zed=as_group(group))) == expected


def test_no_amount_is_invented_and_the_original_is_untouched():
    record = record_with({"zed": None, "kale": LEAVES, "rice": "refined_grains"}, {LEAVES: 4})
    before = record.model_copy(deep=True)
    revision = revised(record, zed=as_group(LEAVES))
    assert [amount.group for amount in revision.record.amounts] == ["refined_grains"]
    assert revision.unfit == (LEAVES,)
    assert record == before


def test_confirming_her_choice_keeps_the_score_and_raises_no_flag():
    record = record_with({"zed": "legumes"}, {"legumes": 3})
    revision = revised(record, zed=as_group("legumes"))
    assert (revision.record.score, revision.record.amounts, revision.unfit) == (record.score, record.amounts, ())


def test_a_bought_fried_food_still_counts_twice_and_its_second_amount_tells_its_volume():
    record = record_with({"zed": None}, {FRIED: 8}, bought=["zed"])
    assert outcome(revised(record, zed=as_group("legumes"))) == (16, 16, 16)


def test_a_food_fried_in_a_factory_joins_the_bought_fried_foods():
    record = record_with({"zed": "white_roots_tubers"}, {"white_roots_tubers": 8})
    revision = revised(record, zed=known_as("crisps"))
    assert (record.score.gdqs, outcome(revision), revision.record.foods[0].dqq) == (12, (10, 10, 10), 22)


def test_a_dish_counts_for_the_oil_rule_and_its_ingredients_are_only_possible():
    assert outcome(revised(record_with({"zed": None}), zed=dish_of("beans"))) == (15, 19, None)
    assert outcome(revised(record_with({"zed": None}), zed=dish_of("beans", "oil"))) == (15, 20, None)
    # Every group of harm high, or every healthy one at its best.
    assert outcome(revised(record_with({"zed": None}), zed=dish_of())) == (3, 49, None)


def test_her_own_ingredients_stand_in_a_dish_but_not_in_a_single_food():
    record = record_with({"zed": "dish", "egg": "eggs"}, parts={"egg": "zed"})
    assert outcome(revised(record, zed=dish_of("beans"))) == (17, 17, 17)
    assert outcome(revised(record, zed=as_group("sweets"))) == (12, 14, None)


def test_with_one_dish_fewer_the_question_about_oil_is_missing():
    record = record_with({"zed": "dish", "githeri": "dish"})
    assert outcome(revised(record, zed=as_group("none"))) == (15, 16, None)
    assert outcome(revised(record_with({"zed": "dish", "githeri": "dish"}, oil=True), zed=as_group("none")))[2] == 16


def test_the_kind_that_she_chose_answers_a_probe():
    assert outcome(revised(record_with({"zed": "whole_grains"}), zed=known_as("bread"))) == (16, 16, 16)
    assert outcome(revised(record_with({"zed": "sweets"}), zed=known_as("bread")))[:2] == (12, 16)


@pytest.mark.parametrize("instrument", ["gdqs", "mesa"])
def test_dqq_and_mesa_follow(instrument):
    record = record_with({"zed": None}, instrument=instrument)
    after = revised(record, zed=as_group("legumes")).record
    assert (record.mesa.items["lunch_mpf"], after.mesa.items["lunch_mpf"], after.foods[0].dqq) == (None, True, 4)
    assert revised(record, zed=dish_of("beans")).record.mesa.items["lunch_mpf"] is None


def test_many_foods_changing_at_once_are_still_bounded():
    groups = ["legumes", "eggs", "sweets", "juice", "red_meat", "nuts_seeds", "whole_grains", LEAVES, DAIRY]
    foods = {f"z{letter}{twin}": group for letter, group in zip("abcdefghi", groups, strict=True) for twin in "ab"}
    rulings = {f"z{letter}a": as_group(group) for letter, group in zip("iabcdefgh", groups, strict=True)}
    record = record_with(foods)
    revision = revised(record, **rulings)
    assert revision.low < record.score.gdqs < revision.high


def test_a_measured_food_that_proves_a_dish_can_give_no_group_more_than_its_volume():
    record = record_with({"zed": "sweets"}, {"sweets": 1})
    assert outcome(revised(record, zed=dish_of("beans", "kale"))) == (15, 15, 15)
    # Only oil, and cheese with other dairy, reach a cut-off within the smallest cube.
    assert outcome(revised(record, zed=dish_of()))[:2] == (15, 17)


@pytest.mark.parametrize("ruling", [as_group(LEAVES), known_as("kale")])
def test_a_word_decided_in_mid_interview_ends_in_one_group(ruling):
    record = record_with({"zed": "sweets", "Zed": LEAVES})
    record.foods[1].food_id, record.foods[1].basis = ruling.food_id or "reviewed_zed", "matched"
    assert [food.group for food in revised(record, zed=ruling).record.foods] == [LEAVES, LEAVES]
