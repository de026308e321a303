"""What the form for classifying a food saves, and what it refuses to."""

import re

import pytest

from study.results import read_results
from study.review.decisions import DecidedMeanwhile, decide, read_decisions
from study.review.examining import catch_up
from study.review.rulings import EVERYWHERE, as_group
from testkit.review import record_with, store
from testkit.turns import NOW

PAGE = "food?term=zed"


@pytest.fixture
def database(site, visitor):
    visitor.log_in()
    store(site[1].database, record_with({"zed": None}, id="ke"))
    catch_up(site[1].database)
    return site[1].database


def groups(database):
    catch_up(database)
    return {result.record.id: result.record.foods[0].group for result in read_results(database)}


def offered_scope(visitor):
    return re.search(r'<option value="(\w*)" selected', visitor.get(PAGE).text)[1]


def standing(database):
    with database.connect() as connection:
        return read_decisions(connection).standing()


def test_a_correction_to_a_one_country_decision_takes_effect(database, visitor):
    visitor.submit(PAGE, kind="group", group="legumes", country="KE")
    assert offered_scope(visitor) == "KE"
    visitor.submit(PAGE, kind="group", group="sweets", country="")
    assert groups(database) == {"ke": "sweets"}


def test_a_word_that_waits_in_another_country_leaves_the_first_its_meaning(database, visitor):
    visitor.submit(PAGE, kind="group", group="legumes", country="KE")
    store(database, record_with({"zed": None}, id="sn", country="SN"))
    catch_up(database)
    visitor.submit(PAGE, kind="group", group="sweets", country=offered_scope(visitor))
    visitor.submit(PAGE, kind="group", group="eggs", country=offered_scope(visitor))
    assert groups(database) == {"ke": "legumes", "sn": "eggs"}


@pytest.mark.parametrize("action", [{"kind": "undo"}, {"kind": "group", "group": "eggs"}])
def test_a_page_opened_before_a_colleagues_decision_saves_nothing(database, visitor, action):
    visitor.submit(PAGE, kind="group", group="legumes")
    stale = visitor.open_form(PAGE)
    decide(database, "zed", EVERYWHERE, as_group("sweets"), "colleague", NOW)
    refused = visitor.post(PAGE, data=stale | action)
    assert (refused.status_code, groups(database)) == (409, {"ke": "sweets"})
    assert "decided after you opened the page" in refused.text and "colleague" in refused.text
    with pytest.raises(DecidedMeanwhile):
        decide(database, "zed", EVERYWHERE, None, "supervisor", NOW, seen=1)


@pytest.mark.parametrize(
    "typed", ["riz, poisson, huile", "riz poisson huile", "Rice, fish and oil.", "wali; fish + huile"]
)
def test_every_ingredient_is_saved_whatever_the_browsers_language(database, visitor, typed):
    visitor.submit(PAGE, kind="dish", ingredients=typed)
    assert [each.ruling.ingredients for each in standing(database)] == [("rice", "fish", "oil")]


@pytest.mark.parametrize("word", ["love", "xqzzy beans", "Sunny rice", "no oil"])
def test_a_word_that_is_no_ingredient_is_named_and_nothing_is_saved(database, visitor, word):
    refused = visitor.submit(PAGE, kind="dish", ingredients=f"maize, {word}, onion")
    assert (f"“{word}” is not one single food" in refused.text, standing(database)) == (True, [])
