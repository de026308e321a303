"""A word beside a food that makes it another food, or that is no food of its own."""

import pytest


def on_menus(matcher, text, language="en", country=None):
    mentions = matcher.read(text, language, country)
    return {each.food.id for one in mentions if one.status == "ask" for each in one.candidates}


@pytest.mark.parametrize(
    ("text", "language", "food"),
    [
        ("pumpkin, leaves, boiled", "en", "pumpkin_leaves"),
        ("cassava, flour", "en", "cassava_flour"),
        ("milk, soya", "en", "soy_milk"),
        ("oil, olive", "en", "olive_oil"),
        ("jus, orange", "fr", "orange_juice"),
    ],
)
def test_a_name_in_a_food_tables_order_is_offered(matcher, text, language, food):
    assert food in on_menus(matcher, text, language)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("milk, banana", "milk, banana"),
        ("fish, oil", "fish, oil"),
        ("rice, seeds", "rice, seeds"),
        ("onion, tomato, sauce", "onion, tomato, sauce"),
        ("sukuma nyama", "kale, meat"),
        ("beans sausage", "beans, sausage"),
        ("egg avocado", "egg, avocado"),
    ],
)
def test_a_plain_list_gets_no_menu(outline, text, expected):
    assert outline(text, country="KE") == expected


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("milk, semi skimmed", "en", "semi_skimmed_milk"),
        ("evap milk", "en", "evaporated_milk"),
        ("laitue romaine", "fr", "romaine_lettuce"),
        ("crisps bacon flavour", "en", "crisps"),
        ("tandoori prawns", "en", "shrimp"),
        ("tisane fenouil", "fr", "herbal_tea"),
        ("st paulin", "fr", "saint_paulin"),
    ],
)
def test_two_words_for_one_food(outline, text, language, expected):
    assert outline(text, language) == expected


@pytest.mark.parametrize(
    ("text", "language", "group"),
    [
        ("mock duck", "en", "legumes"),
        ("vegan escalope", "en", "legumes"),
        ("frosted scone", "en", "sweets"),
        ("crystallised pineapple", "en", "sweets"),
        ("poisson en chocolat", "fr", "sweets"),
        ("multigrain breadsticks", "en", "whole_grains"),
        ("crème allégée", "fr", "high_fat_dairy"),
        ("lentil fritters", "en", "legumes"),
        ("millet idli", "en", "whole_grains"),
        ("mango seed", "en", "nuts_seeds"),
        ("fish liver", "en", "fish_shellfish"),
    ],
)
def test_a_detail_or_qualifier_moves_the_group(outline, text, language, group):
    assert outline(text, language, by="group") == group


def test_a_second_detail_does_not_undo_the_first(outline):
    assert "deep_orange_tubers" in outline("potato, sweet, baked", by="group")


@pytest.mark.parametrize(
    ("text", "language", "food"),
    [
        ("caramel croissant", "en", "sweet_pastry"),
        ("lentil sausages", "en", "meat_substitute"),
        ("fig paste", "en", "sweets"),
        ("pear crisp", "en", "sweets"),
        ("almond cappuccino", "en", "plant_milk_latte"),
        ("sirop de kiwi", "fr", "fruit_squash"),
        ("crème pistache", "fr", "pudding"),
        ("lait amande", "fr", "almond_milk"),
    ],
)
def test_the_other_reading_is_offered(matcher, text, language, food):
    assert food in on_menus(matcher, text, language)


@pytest.mark.parametrize(
    ("text", "language", "country", "not_sure"),
    [
        ("prawn seasoning", "en", None, "shrimp"),
        ("strawberry tomato", "en", None, "strawberry"),
        ("milk peda", "en", "IN", "milk"),
        ("cheese flavour", "en", None, "cheese"),
        ("lait amande", "fr", None, "milk"),
        ("chips poulet", "fr", None, "chicken"),
        ("croquant aux poires", "fr", None, "pear"),
        ("maji ya embe", "en", "KE", "water"),
    ],
)
def test_what_may_be_only_a_word_of_a_name_is_asked(matcher, text, language, country, not_sure):
    mentions = matcher.read(text, language, country)
    assert any(one.status == "ask" for one in mentions)
    assert not_sure not in [one.candidates[0].food.id for one in mentions if one.status == "sure"]


def test_a_swahili_link_ties_two_foods(outline):
    assert outline("maini ya bata", country="KE", by="group") == "poultry_game"


def test_a_name_that_may_be_no_dish_has_no_parts(matcher):
    (pie,) = matcher.read("two mince pies", "en")
    assert (pie.status, pie.parts) == ("ask", ())


@pytest.mark.parametrize(("text", "expected"), [("rice beans alo", "rice, beans, ?"), ("Krunchy", "?")])
def test_a_word_that_only_sounds_like_chatter_or_a_detail_is_asked(outline, text, expected):
    assert outline(text) == expected


def test_a_word_that_differs_from_a_brand_in_its_first_sound_is_only_offered(outline):
    assert outline("Marlsberg") == "?"
