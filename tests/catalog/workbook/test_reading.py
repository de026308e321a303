from pathlib import Path

import pytest

from catalog.builtin import builtin_catalogue, builtin_rows
from catalog.matching.matcher import Matcher
from catalog.workbook.reading import read_workbook
from testkit.workbooks import save_workbook


def read(*rows):
    header = list(dict.fromkeys(["group", *(column for row in rows for column in row)]))
    cells = [[row.get(column) for column in header] for row in rows]
    return read_workbook(save_workbook(Path("foods.xlsx"), Foods=[header, *cells]))


def foods_of(*rows):
    report = read(*rows)
    assert report.errors == []
    return report.catalogue.foods


def places(problems):
    return [(problem.row, problem.column) for problem in problems]


def test_a_name_or_an_id_and_a_group_are_enough():
    foods = foods_of(
        {"en": "Zorb leaves", "group": "Dark green leafy vegetables"},
        {"id": "zorb_root", "group": "not scored"},
        {"fr": "pâte de zorbé", "group": "?Grain"},
        {"en": "zorb stew", "group": "Mixed dish", "ingredients": "Zorb leaves, onion\noil"},
        {"en": "zorb toffee", "group": "sweets", "unit_g": 7.5, "common": 1},
    )
    assert (foods["zorb_leaves"].group, foods["zorb_leaves"].dqq) == ("dark_green_leafy_vegetables", 6)
    assert (foods["zorb_root"].name("fr"), foods["zorb_root"].group) == ("zorb root", "none")
    assert [probe.id for probe in foods["pate_de_zorbe"].probes] == ["grain"]
    assert foods["zorb_stew"].ingredients == ("zorb_leaves", "onion", "oil")
    assert (foods["zorb_toffee"].dqq, foods["zorb_toffee"].unit_g, foods["zorb_toffee"].common) == (12, 7.5, 1)


def test_a_blank_keeps_the_builtin_value_and_a_dash_removes_it():
    report = read({"id": "sugar", "group": "legumes", "unit_g": "-"}, {"id": "githeri", "group": "legumes"})
    sugar, builtin = report.catalogue.foods["sugar"], builtin_catalogue().foods["sugar"]
    assert (sugar.group, sugar.dqq, sugar.unit_g) == ("legumes", 4, None)
    assert (sugar.names, sugar.tags) == (builtin.names, builtin.tags)
    assert report.catalogue.foods["githeri"].ingredients == ()
    assert (report.added, report.changed, report.warnings) == ([], ["sugar", "githeri"], [])


def test_a_builtin_name_with_no_id_changes_that_food_and_says_so():
    report = read({"en": "Ugali", "group": "whole_grains"})
    ugali = report.catalogue.foods["ugali"]
    assert (ugali.group, ugali.names) == ("whole_grains", builtin_catalogue().foods["ugali"].names)
    assert "changes the built-in food 'ugali'" in report.warnings[0].message


def test_every_error_is_reported_with_its_place():
    report = read(
        {"id": "zorb", "group": "legume", "dqq": 30},
        {"id": "zorb", "group": "eggs"},
        {"id": "zorb_pie", "group": "dish", "ingredients": "onoin;githeri;zorb"},
        {"group": "eggs"},
        {"id": "zorb_tea", "local": "zorbo"},
        {"id": "zorb_egg", "group": "eggs", "ingredients": "onion", "en": "=A1"},
    )
    assert report.catalogue is None
    assert places(report.errors) == [
        *((2, "group"), (2, "dqq"), (3, "id"), (4, "ingredients"), (4, "ingredients"), (5, "id")),
        *((6, "group"), (6, "local"), (7, "en"), (7, "ingredients")),
    ]
    text = "\n".join(map(str, report.errors))
    for part in ("sheet 'Foods', row 2", "mean legumes?", "id of row 2", "mean onion?", "'githeri' is a dish"):
        assert part in text


@pytest.mark.parametrize("key", ["milk", "sugar", "onion"])
def test_a_food_that_others_rely_on_cannot_become_a_dish(key):
    assert set(places(read({"id": key, "group": "dish", "ingredients": "rice"}).errors)) == {(2, "group")}


@pytest.mark.parametrize(
    ("row", "column", "message"),
    [
        ({"id": "zorb", "group": "dish"}, "ingredients", "has none"),
        ({"en": "zorb, zorbo", "group": "eggs"}, "en", "comma"),
        ({"id": "zorb", "group": "eggs", "local": "SW:zorbo"}, "local", "not a country"),
        ({"id": "zorb", "group": "eggs", "countries": "UK"}, "countries", "not a country"),
        ({"id": "zorb", "group": "eggs", "price": 3}, "price", "not read"),
        ({"id": "sugar", "en": "sugar"}, "id", "no longer found by"),
        ({"id": "sugar", "en": "sugar", "fr": "sucre", "common": 1}, "tags", "blank cell keeps"),
    ],
)
def test_warnings(row, column, message):
    report = read(row)
    assert report.catalogue
    assert any(warning.column == column and message in warning.message for warning in report.warnings)


def test_a_misspelt_column_is_an_error():
    (error,) = read({"id": "zorb", "group": "dish", "ingrediants": "onion", "comment": "new"}).errors
    assert "Did you mean ingredients?" in error.message


def test_the_programmes_names_win():
    report = read(
        {"id": "our_githeri", "en": "githeri", "group": "legumes"},
        {"id": "our_onion", "en": "onions;raisin", "group": "eggs"},
        {"id": "our_chapo", "local": "KE:chapo;SN:rice", "group": "juice"},
    )
    matcher = Matcher(report.catalogue)

    def found(words, language="en", country=None):
        return [candidate.food.id for candidate in matcher.read(words, language, country)[0].candidates]

    assert found("githeri", "en", "KE") == found("githeri", "fr") == ["our_githeri"]
    assert found("onion") == ["our_onion"]
    assert found("chapo", "en", "KE") == found("rice", "en", "SN") == ["our_chapo"]
    assert found("rice", "en", "KE") == ["rice"]
    assert "our_onion" not in found("raisin", "fr")
    assert report.catalogue.foods["onion"].name("en") == "onion"
    assert {(2, "en"), (3, "en"), (4, "local")} <= set(places(report.warnings))


def test_two_of_its_own_foods_that_share_a_name_get_a_warning():
    report = read({"id": "a", "en": "zorb", "group": "eggs"}, {"id": "b", "en": "Zorbs", "group": "juice"})
    assert places(report.warnings) == [(3, "en")]


def test_the_version_follows_the_content_alone():
    first, second = {"id": "zorb", "group": "eggs"}, {"id": "zorbo", "group": "juice"}
    version = read(first, second).catalogue.version
    assert read(second, first | {"group": "Eggs", "common": 2}).catalogue.version == version
    assert read(first, second | {"group": "sweets"}).catalogue.version != version != builtin_catalogue().version


def test_every_sheet_of_foods_is_read():
    sheets = {"Kenya": [["English name", "Group"], ["zorb", "eggs"]], "Mali": [["id", "group"], ["zorbo", "eggs"]]}
    report = read_workbook(save_workbook(Path("foods.xlsx"), **sheets, Togo=[["id", "grup"], ["zorba", "eggs"]]))
    assert report.added == ["zorb", "zorbo"]
    assert [warning.sheet for warning in report.warnings] == ["Togo"]


def test_a_later_format_is_refused():
    path = save_workbook(Path("foods.xlsx"), Foods=[["id", "group"]], Help=[["Format version", 2]])
    assert "format version is '2'" in read_workbook(path).errors[0].message


def test_numbers_and_accents_as_other_programs_save_them():
    row = {"id": "zorb", "fr": "zorbe\u0301", "group": "eggs", "common": "1.0", "unit_g": "1,25E+01"}
    food = foods_of(row)["zorb"]
    assert (food.name("fr"), food.common, food.unit_g) == ("zorbé", 1, 12.5)


def test_a_workbook_with_no_core_column_keeps_the_builtin_cores():
    rows = [row for row in builtin_rows() if row["id"] in ("pizza", "thieboudienne")]
    report = read(*({column: text for column, text in row.items() if column != "core"} for row in rows))
    assert (report.errors, report.warnings, report.changed) == ([], [], [])


def test_a_rewritten_recipe_keeps_the_core_that_it_still_lists():
    foods = foods_of({"id": "thieboudienne", "ingredients": "rice;tomato"}, {"id": "pizza", "core": "-"})
    assert (foods["thieboudienne"].core, foods["pizza"].core) == (("rice",), ())


def test_a_core_must_be_among_the_ingredients():
    report = read({"en": "zorb stew", "group": "dish", "ingredients": "rice;onion", "core": "Rice, fish"})
    assert places(report.errors) == [(2, "core")]
