import pytest
from pydantic import TypeAdapter

from dialogues.record import RecordedAmount, RecordedFood
from study.export.details import AMOUNTS, food_columns
from study.export.tables import open_export
from study.review.decisions import decide
from study.review.examining import catch_up
from study.review.queue import read_queue
from study.review.rulings import EVERYWHERE, as_group
from testkit.exports import dicts_of
from testkit.review import record_with, store
from testkit.turns import NOW
from tests.dialogues.chat import Chat


@pytest.mark.parametrize(
    ("model", "columns", "name"),
    [
        (RecordedFood, food_columns(()), "basis"),
        (RecordedFood, food_columns(()), "deep_fried"),
        (RecordedAmount, AMOUNTS, "method"),
    ],
)
def test_each_value_that_a_record_can_hold_has_a_label(model, columns, name):
    schema = TypeAdapter(model.__annotations__[name]).json_schema()
    kinds = [kind for kind in schema.get("anyOf", [schema]) if kind["type"] != "null"]
    values = {value for kind in kinds for value in kind.get("enum") or [kind["const"]]}
    (column,) = (column for column in columns if column.name == name)
    assert values <= column.choices.keys()


def test_a_food_that_an_enumerator_placed_waits_for_review(database):
    record = record_with({"zed": "legumes"})
    record.foods[0].basis = "enumerator_placed"
    store(database, record)
    catch_up(database)
    with database.connect() as connection:
        assert [(entry.words, entry.placed_as) for entry in read_queue(connection, 1).rows] == [("zed", {"legumes": 1})]


def test_a_revised_mesa_interview_is_exported_with_no_range(database):
    chat = Chat(instrument="mesa").send("hi", "15", "1", "1", "blorfo", "dont know")
    store(database, chat.until().record)
    store(database, record_with({"rice": "refined_grains"}))
    decide(database, "blorfo", EVERYWHERE, as_group("legumes"), "supervisor", NOW)
    catch_up(database)
    with open_export(database, None) as export:
        rows = {name: dicts_of(export.tables[name]) for name in ("interviews", "foods", "mesa")}
    assert {row["id"]: (row["gdqs_low"], row["gdqs_high"]) for row in rows["interviews"]} == {
        "one": (12, 12),
        "test": (None, None),
    }
    assert {row["id"]: row["breakfast_mpf"] for row in rows["mesa"]} == {"one": False, "test": True}
    assert {row["words"]: row["basis"] for row in rows["foods"]} == {"rice": "matched", "blorfo": "reviewed"}
