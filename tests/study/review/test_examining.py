from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from dialogues.engine.enrolment import Enrolment
from study.monitoring.interview_details import read_score_changes
from study.results import read_results
from study.review import examining
from study.review.decisions import decide
from study.review.examining import catch_up, count_waiting
from study.review.queue import read_queue
from study.review.rulings import EVERYWHERE, as_group
from study.tables import flags, interviews
from testkit.review import record_with, store
from testkit.turns import NOW

MEAL = {"rice": "refined_grains", "beans": "legumes", "egg": "eggs", "mango": "deep_orange_fruits"}


def classify(database, words, group, country=EVERYWHERE, author="supervisor"):
    decide(database, words, country, group and as_group(group), author, NOW)
    catch_up(database)


def queue(database):
    catch_up(database)
    with database.connect() as connection:
        return [(entry.words, dict(entry.countries)) for entry in read_queue(connection, 1).rows]


def ranges(database):
    return {result.record.id: (result.gdqs_low, result.gdqs_high) for result in read_results(database)}


def flagged(database, kind):
    catch_up(database)
    with database.connect() as connection:
        return sorted(connection.scalars(select(flags.c.interview_id).where(flags.c.kind == kind)))


def test_the_queue_joins_spellings_and_puts_the_commonest_first(database):
    for id, words, country in zip("abcd", ("zaza", "Zédas!", "zeda", "zeda"), ("KE", "KE", "SN", "SN"), strict=True):
        store(database, record_with({words: None, "rice": "refined_grains"}, id=id, country=country))
    store(database, record_with({"zaza": None}, id="unfinished", status="open"))
    assert queue(database) == [("zeda", {"KE": 1, "SN": 2}), ("zaza", {"KE": 1})]


def test_a_decision_can_be_changed_and_undone_and_each_step_is_on_record(database):
    store(database, original := record_with({"zed": None}))
    catch_up(database)
    classify(database, "zed", "legumes", author="first")
    assert (ranges(database), queue(database)) == ({"one": (14, 18)}, [])
    assert flagged(database, "amount_no_longer_fits") == ["one"]
    classify(database, "Zed", "sweets", author="second")
    (result,) = read_results(database)
    assert (result.record.score, result.original_score, result.gdqs_low) == (None, original.score, 12)

    classify(database, "zed", None, author="third")
    (result,) = read_results(database)
    assert (result.record, result.revised_at, queue(database)) == (original, None, [("zed", {"KE": 1})])
    assert flagged(database, "amount_no_longer_fits") == []
    with database.connect() as connection:
        history = [(each.decision.author, each.low, each.high) for each in read_score_changes(connection, "one")]
    assert history == [("first", 14, 18), ("second", 12, 14), ("third", 14, 14)]


def test_a_country_has_its_own_meaning_and_later_interviews_follow(database):
    store(database, record_with({"zed": None}, id="ke"))
    classify(database, "zed", "legumes", "KE")
    store(database, record_with({"zed": None}, id="sn", country="SN"))
    assert queue(database) == [("zed", {"SN": 1})]
    classify(database, "zed", "sweets")
    store(database, record_with({"zed": None}, id="later"))
    catch_up(database)
    assert ranges(database) == {"ke": (14, 18), "sn": (12, 14), "later": (14, 18)}


def test_an_interview_that_she_corrects_is_examined_again(database):
    store(database, record_with({"zed": None}))
    classify(database, "zed", "legumes")
    store(database, corrected := record_with(MEAL, turns=30))
    assert flagged(database, "few_foods") == []
    assert [result.record for result in read_results(database)] == [corrected]


def test_a_decision_made_during_an_examination_is_not_missed(database, monkeypatch):
    store(database, record_with({"zed": None}))
    examine = examining.examine

    def interrupted(*arguments):
        monkeypatch.setattr(examining, "examine", examine)
        decide(database, "zed", EVERYWHERE, as_group("legumes"), "supervisor", NOW)
        return examine(*arguments)

    monkeypatch.setattr(examining, "examine", interrupted)
    catch_up(database)
    assert ranges(database) == {"one": (14, 18)}


def test_several_programs_at_once_and_an_unreadable_record(database, monkeypatch):
    monkeypatch.setattr(examining, "BATCH", 3)
    for number in range(12):
        store(database, record_with({"zed": None}, id=str(number)))
    with database.begin() as connection:
        connection.execute(update(interviews).where(interviews.c.id == "0").values(record="{}"))
    with ThreadPoolExecutor(3) as programs:
        list(programs.map(catch_up, [database] * 3))
    with database.connect() as connection:
        assert count_waiting(connection) == 0
    assert (queue(database), flagged(database, "not_examined")) == ([("zed", {"KE": 11})], ["0"])


def test_a_day_is_copied_only_within_a_person_a_phone_or_an_enumerator(database):
    def tell(id, person, address=None, enumerator=None, foods=MEAL, **changes):
        enrolment = Enrolment(respondent_id=person, enumerator_id=enumerator)
        store(database, record_with(foods, id=id, enrolment=enrolment, **changes), address)
        return flagged(database, "copied_day")

    assert tell("a", "1", "sms:+254700000001") == tell("b", "2", "sms:+254700000002") == []
    assert tell("c", "1", foods=dict(reversed(MEAL.items()))) == ["a", "c"]
    assert tell("d", "3", "whatsapp:+254700000002") == ["a", "b", "c", "d"]
    assert tell("d", "3", amounts={"eggs": 3}, turns=30) == ["a", "c"]
    assert tell("e", "4", enumerator="E1") == tell("f", "5", enumerator="E2") == ["a", "c"]
    assert tell("g", "6", enumerator="E2") == ["a", "c", "f", "g"]


def test_speed_is_read_from_the_transcript(database):
    store(database, record_with(MEAL, id="hasty"), seconds=[3600, *[1] * 9])
    store(database, record_with(MEAL, id="steady"), seconds=[8] * 10)
    assert flagged(database, "too_fast") == ["hasty"]


def placings(database):
    catch_up(database)
    with database.connect() as connection:
        return {entry.words: list(entry.placed_as) for entry in read_queue(connection, 1).rows}


def test_a_choice_from_mesas_list_is_not_queued_but_a_word_placed_by_it_is(database):
    record = record_with({"zed": None, "bread": None}, instrument="mesa")
    record.foods[0].basis, record.foods[0].mesa = "enumerator_placed", "beans"
    record.foods[1].food_id, record.foods[1].mesa = None, "bread"
    store(database, record)
    assert placings(database) == {"zed": ["mesa_list"]}


@pytest.mark.parametrize(
    ("named", "group", "after"),
    [
        (["fish"], "legumes", [(None, "legumes")]),
        (["fish"], "fish_shellfish", [("fish", "fish_shellfish")]),
        (["fish", "crab"], "legumes", [("fish", "fish_shellfish"), ("crab", "fish_shellfish")]),
    ],
)
def test_a_word_placed_by_naming_a_known_food_is_queued(database, named, group, after):
    record = record_with(dict.fromkeys(named, "fish_shellfish"))
    for food in record.foods:
        food.first_words = "zed"
    store(database, record)
    assert placings(database) == {"zed": ["fish_shellfish"]}
    classify(database, "zed", group)
    (result,) = read_results(database)
    assert [(food.food_id, food.group) for food in result.record.foods] == after
