"""Spellings, homonyms and strange words."""

import pytest
from spellchecker import SpellChecker

from catalog.matching.vocabulary.index import Dictionary


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "tomatos onyons", "tomato, onion"),
        ("en", "bananna, avacado, spinich", "banana, avocado, spinach"),
        ("en", "chkn", "chicken"),
        ("en", "catfis", "catfish"),
        ("en", "cassava laeves", "cassava_leaves"),
        ("en", "water melon", "watermelon"),
        ("en", "peanutbutter", "peanut_butter"),
        ("en", "potatoes, oranges", "potato, orange"),
        ("en", "beans, green", "green_beans"),
        ("en", "dr. pepper", "dr_pepper"),
        ("en", "buns", "bun"),
        ("en", "a sweet", "sweets"),
        ("fr", "fromaje, arico", "cheese, beans"),
        ("fr", "jus dorange", "orange_juice"),
        ("fr", "pommes de terre", "potato"),
        ("fr", "the", "tea"),
        ("fr", "du mais", "maize"),
        ("fr", "pates", "pasta"),
        ("fr", "pâté", "pate"),
        ("fr", "pomme fraise", "apple, strawberry"),
    ],
)
def test_spellings(outline, language, text, expected):
    assert outline(text, language) == expected


def test_language_and_country_decide_between_homonyms(outline):
    assert (outline("raisins", "en"), outline("raisins", "fr")) == ("raisins", "grapes")
    assert (outline("chips", "en", "GB"), outline("chips", "en", "US")) == ("french_fries", "crisps")


def test_local_words_inside_english(outline):
    assert outline("2 chapo n ndengu na sukuma", "en", "ke") == "chapati, mung_beans, kale"


@pytest.mark.parametrize("language", ["xx", "hi", "EN", "fr-CA", ""])
def test_any_language_code_works(outline, language):
    assert outline("rice and beurre sans sucre", language) == "rice, butter, -sugar"


@pytest.mark.parametrize("text", ["blorf", "blorf zorgle", "leftovers", "wholemeal", "a bowl of silver stars"])
def test_what_may_be_a_food_is_asked_about_once(matcher, text):
    assert [mention.status != "sure" for mention in matcher.read(text, "en")] == [True]


def test_a_strange_word_is_a_brand_only_where_the_kind_settles_the_group(outline):
    assert outline("blorf cheese") == "cheese"
    assert outline("blorf stew") == "stew"
    assert outline("bred cheese") == "?, cheese"
    assert outline("blorf rice") == "?, rice"
    assert outline("blorf tea") == "?, tea"


@pytest.mark.parametrize(("text", "offered"), [("meet", "meat"), ("bred", "bread"), ("yogat", "yogurt")])
def test_a_doubtful_spelling_is_offered_not_taken(matcher, text, offered):
    (mention,) = matcher.read(text, "en")
    assert mention.status == "ask"
    assert offered in [candidate.food.id for candidate in mention.candidates]


def test_the_dictionary_holds_the_words_that_its_library_has_seen_in_use():
    counts = SpellChecker(language="es").word_frequency.dictionary
    assert Dictionary("es", 1).words == {word for word, count in counts.items() if count > 50}
