"""A name in the respondent's language stays whole, across commas, denials and doubled words."""

import pytest


@pytest.mark.parametrize(
    ("language", "country", "text", "foods"),
    [
        ("id", "ID", "gula kelapa", "jaggery"),
        ("ar", "EG", "كبسة روبيان", "murabyan[shrimp]"),
        ("pt", "BR", "cerveja sem álcool", "alcohol_free_beer"),
        ("bn", "BD", "ননী ছাড়া দুধ", "skimmed_milk"),
        ("pt", "BR", "café sem açúcar", "coffee, -sugar"),
        ("id", "ID", "polong-polongan", "beans"),
        ("id", "ID", "nasi tempe", "rice, tempeh"),
        ("en", "KE", "rice beans", "rice, beans"),
    ],
)
def test_a_listed_name_is_not_split(outline, language, country, text, foods):
    assert outline(text, language, country) == foods


@pytest.mark.parametrize(
    ("text", "foods"),
    [
        ("Batata, doce, cozida", "sweet_potato"),
        ("Óleo, de soja", "soybean_oil"),
        ("Couve, manteiga, refogada", "collard_greens"),
        ("Ovo, de galinha, inteiro", "egg"),
        ("Banana, da terra, crua", "plantain"),
        ("Castanha, de caju, torrada", "cashews"),
        ("Amêndoa, torrada, salgada", "almonds"),
        ("batata, doce", "?, ?"),
        ("Amêndoa, torrada", "almonds, ?"),
        ("arroz, feijão, cozido", "rice, beans"),
        ("pão, queijo, quente", "bread, cheese"),
        ("pão, doce, torrada", "bread, sweets, toast"),
        ("café, torrada", "coffee, toast"),
        ("arroz, de sobremesa pudim", "rice, pudim"),
        ("margarina com óleo hidrogenado", "margarine, shortening"),
    ],
)
def test_commas_in_a_food_tables_name(outline, text, foods):
    assert outline(text, "pt", "BR") == foods


def test_a_french_partitive_after_a_comma_is_another_food(outline):
    assert outline("du pain, de la viande", "fr", "FR") == "bread, meat"


@pytest.mark.parametrize(
    ("text", "foods"),
    [
        ("sopa e cozido", "soup, cocido"),
        ("arroz cozido", "rice"),
        ("Feijão, cozido", "beans"),
        ("estava cozido", ""),
        ("sumo gelado", "juice"),
        ("sopa, peixe, gelado", "soup, fish, ice_cream"),
    ],
)
def test_an_adjective_is_a_food_only_where_it_stands_alone(outline, text, foods):
    assert outline(text, "pt", "PT") == foods


@pytest.mark.parametrize(
    ("language", "country", "text", "food"),
    [
        ("bn", "BD", "পনির", "cheese"),
        ("bn", "IN", "পনির", "paneer"),
        ("ar", "EG", "لبن", "milk"),
        ("ar", "EG", "اللبن", "milk"),
        ("ar", "LB", "لبن", "yogurt"),
        ("es", "MX", "un lonche", "sandwich"),
        ("es", "MX", "de lonche arroz", "rice"),
    ],
)
def test_a_countrys_own_name_wins_in_any_script(outline, language, country, text, food):
    assert outline(text, language, country) == food


@pytest.mark.parametrize(("language", "country", "text"), [("bn", "BD", "অফিসে"), ("ar", "EG", "ورحت")])
def test_an_ordinary_word_takes_affixes(outline, language, country, text):
    assert outline(text, language, country) == ""


@pytest.mark.parametrize(
    ("language", "country", "text", "foods"),
    [
        ("sw", "KE", "kasha la juisi", "juice"),
        ("sw", "KE", "kamba mti", "lobster"),
        ("ha", "NG", "kasha", "?"),
        ("en", "US", "kasha", "buckwheat"),
        ("sw", "KE", "pizza", "pizza"),
        ("sw", "KE", "vilampazham", "?"),
        ("en", "IN", "vilampazham", "wood_apple"),
    ],
)
def test_a_little_known_foreign_name_is_not_taken(outline, language, country, text, foods):
    assert outline(text, language, country) == foods
