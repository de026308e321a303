import json
import zlib
from dataclasses import replace

import pytest
from sqlalchemy import select

from catalog.matching.matcher import Matcher
from study.results import read_results
from study.review.catalogues import keep_catalogue
from study.review.decisions import decide
from study.review.examining import catch_up
from study.review.learning import learn
from study.review.queue import read_queue
from study.review.rulings import EVERYWHERE, as_dish, as_group, term_of
from study.tables import catalogues
from testkit.review import decision, known_as, record_with, revised, store
from testkit.turns import NOW, default_context
from tests.dialogues.chat import Chat


@pytest.fixture(scope="module")
def taught():
    base = default_context().catalogue
    decisions = [
        decision("kwezuzu", as_group("legumes")),
        decision("kwezuzu", as_group("sweets"), "SN"),
        decision("mboga ya shosho", known_as("kale")),
        decision("Ñamu maam", as_dish([base.foods["beans"]])),
        decision("lassi", as_group("high_fat_dairy")),
        decision("🥣", as_group("sweets")),
        decision("gone", known_as("kale").model_copy(update={"food_id": "left_the_workbook"})),
    ]
    catalogue = learn(base, decisions)
    return replace(default_context(), catalogue=catalogue, matcher=Matcher(catalogue))


@pytest.mark.parametrize(
    ("text", "language", "country", "groups"),
    [
        ("2 Kwezuzus", "en", "KE", ("legumes",)),
        ("kwezuzu", "sw", None, ("legumes",)),
        ("du kwezuzu", "fr", "SN", ("sweets",)),
        ("mboga ya shosho", "sw", "KE", ("dark_green_leafy_vegetables",)),
        ("namu maam", "fr", "SN", ()),
        ("lassi", "en", "IN", ("high_fat_dairy",)),
    ],
)
def test_the_matcher_is_sure_of_what_it_was_taught(taught, text, language, country, groups):
    (mention,) = taught.matcher.read(text, language, country)
    assert (mention.status, mention.candidates[0].groups) == ("sure", groups)


@pytest.mark.parametrize(("words", "first"), [("kwezuzu", as_group("legumes")), ("mboga ya shosho", known_as("kale"))])
def test_a_changed_decision_reaches_interviews_that_were_held_under_the_first(database, taught, words, first):
    decide(database, words, EVERYWHERE, first, "supervisor", NOW)
    chat = Chat()
    chat.context = replace(taught, options=chat.context.options)
    store(database, chat.ate(words).until().record)
    catch_up(database)
    (result,) = read_results(database)
    assert ("kind" in chat.asked, result.revised_at, result.record.score.gdqs) == (False, None, 18)

    decide(database, words, EVERYWHERE, as_group("sweets"), "supervisor", NOW)
    catch_up(database)
    (result,) = read_results(database)
    assert (result.original_score.gdqs, result.record.score.gdqs) == (18, 12)


def test_each_version_is_kept_once_there_is_an_interview(database, taught):
    assert not keep_catalogue(database, taught.catalogue)
    store(database, record_with({}))
    assert keep_catalogue(database, taught.catalogue) and keep_catalogue(database, taught.catalogue)
    with database.connect() as connection:
        kept = {row.version: row for row in connection.execute(select(catalogues))}
    layer = kept[taught.catalogue.version]
    whole, changed = (json.loads(zlib.decompress(row.content))["foods"] for row in (kept[layer.base], layer))
    assert len(whole) == len(default_context().catalogue.foods)
    assert {"kale", "lassi", "reviewed_kwezuzu", "reviewed_kwezuzu__SN"} <= {food[0] for food in changed}
    assert len(changed) < 10


def held_under(database, taught, words, ruling, typed=None, **options):
    """An interview that knew the words from a decision, which is then undone."""
    decide(database, words, EVERYWHERE, ruling, "supervisor", NOW)
    catalogue = learn(taught.catalogue.base, [decision(words, ruling)])
    chat = Chat(now=NOW, **options)
    chat.context = replace(chat.context, catalogue=catalogue, matcher=Matcher(catalogue))
    store(database, chat.ate(typed or words).until().record)
    catch_up(database)
    decide(database, words, EVERYWHERE, None, "supervisor", NOW)
    catch_up(database)
    (result,) = read_results(database)
    return result


@pytest.mark.parametrize("ruling", [as_group("legumes"), known_as("kale"), known_as("crisps")])
@pytest.mark.parametrize("typed", ["kwezuzu", "salted kwezuzus"])
def test_an_undone_decision_leaves_the_interviews_that_were_held_under_it(database, taught, ruling, typed):
    result = held_under(database, taught, "kwezuzu", ruling, typed)
    (food,) = result.record.foods
    assert (food.food_id, food.group, food.basis, food.deep_fried) == (None, None, "unplaced", None)
    assert (result.record.score.gdqs, result.record.amounts) == (14, [])
    with database.connect() as connection:
        assert [entry.words for entry in read_queue(connection, 1).rows] == ["kwezuzu"]


def test_undoing_does_not_touch_a_name_that_the_catalogue_has_itself(database, taught):
    result = held_under(database, taught, "riz", known_as("rice"), language="fr")
    assert (result.revised_at, result.record.foods[0].food_id) == (None, "rice")


def test_an_undone_dish_keeps_only_the_ingredients_that_she_gave():
    record = record_with({"zed": "dish", "egg": "eggs", "beans": "legumes"}, parts={"egg": "zed", "beans": "zed"})
    record.foods[0].food_id, record.foods[2].basis = "reviewed_zed", "assumed"
    assert [food.group for food in revised(record, zed=None).record.foods] == [None, "eggs", "none"]
    record.foods[1].basis = "assumed"
    assert revised(record, zed=None).record.score.gdqs == 14


def test_after_an_undo_her_own_placing_of_the_word_holds_for_the_whole_day():
    record = record_with({"zed": "sweets", "Zed": "legumes"})
    record.foods[1].food_id = "reviewed_zed"
    assert [food.group for food in revised(record, zed=None).record.foods] == ["sweets", "sweets"]


def test_a_term_in_another_script_is_the_one_that_the_first_release_stored():
    assert [term_of(words) for words in ("القهوة العربية", "ኬክ", "কলা ভাজা")] == ["lqhwh lrbyh", "kek", "kla bhaja"]
