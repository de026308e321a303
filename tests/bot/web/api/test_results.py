import asyncio
from datetime import date, timedelta

from dialogues.engine.enrolment import Enrolment
from study.export.tables import open_export
from study.feed.reading import plain
from study.review.decisions import decide
from testkit.exports import dicts_of, export_columns
from testkit.live import PATIENCE
from testkit.review import known_as
from testkit.turns import NOW


async def read_on(api, cursor="", **query):
    rows, more = [], True
    async with asyncio.timeout(PATIENCE):
        while more:
            page = await api.get("/results", cursor=cursor, **query)
            rows, cursor, more = rows + page["results"], page["cursor"], page["more"]
    return rows, cursor


def ids(rows):
    return sorted(row["id"] for row in rows)


async def test_a_cursor_misses_nothing(api_on_each_storage):
    api = api_on_each_storage
    api.save("late", status="open", finished_at=None, turns=5, started_at=NOW - timedelta(days=1))
    for id in "abc":
        api.save(id)
    api.save("odd", {"zorblat": None})
    rows, cursor = await read_on(api, limit=3)
    assert ids(rows) == ["a", "b", "c", "odd"]
    assert await read_on(api, cursor) == ([], cursor)

    api.bot.clock.advance(hours=-1)
    api.save("late", started_at=NOW - timedelta(days=1), updated_at=NOW)
    api.save("b", {"beans": "legumes"}, turns=25)
    rows, cursor = await read_on(api, cursor, limit=1)
    assert {row["id"]: row["foods"] for row in rows} == {"late": "rice", "b": "beans"}

    decide(api.bot.worker.database, "zorblat", "", known_as("mango"), "supervisor", NOW)
    (row,), _ = await read_on(api, cursor)
    assert (row["id"], row["gdqs"], bool(row["revised_at"])) == ("odd", None, True)
    assert ids((await read_on(api))[0]) == ["a", "b", "c", "late", "odd"]


async def test_rows_are_the_exports_and_hold_no_number(api):
    await api.post("/respondents", {"id": "7", "phone": "+254712345678", "weight": 2, "other": 5})
    api.save("a", enrolment=Enrolment(respondent_id="7"))
    (row,), _ = await read_on(api)
    with open_export(api.bot.worker.database) as export:
        assert [row] == [{k: plain(v) for k, v in each.items()} for each in dicts_of(export.tables["interviews"])]
    assert row["weight"] == 2 and "other" not in row

    export_columns("Other")
    await api.post("/respondents", {"id": "7", "guardian": "Plugh"})
    (row,), _ = await read_on(api)
    assert row["other"] == 5 and "Plugh" not in str(row)
    assert "+254" not in str(row)


async def test_filters(api):
    for id, who, round, day in (("a", "1", "r1", 1), ("b", "2", "r1", 2), ("c", "1", "r2", 3)):
        api.save(id, enrolment=Enrolment(respondent_id=who, round=round), recalled_day=date(2026, 3, day))
    for query, expected in [
        ({"round": "r1"}, "ab"),
        ({"round": ["r1", "r2"], "respondent_id": "1"}, "ac"),
        ({"since": "2026-03-02"}, "bc"),
        ({"since": "2026-03-02", "until": "2026-03-02"}, "b"),
    ]:
        assert ids((await read_on(api, limit=1, **query))[0]) == list(expected)
    for query in ("round=r3", "rounds=r1", "until=0", "since=2026-03-02&until=2026-03-01", "cursor=x", "limit=0"):
        response = await api.http.get(f"/results?{query}")
        assert (response.status_code, response.json()["faults"][0]["field"]) == (422, query.partition("=")[0])
