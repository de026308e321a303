import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from study.database import open_database
from study.roster.codes import code_in
from study.roster.importing import RosterError, import_few, import_people
from study.roster.people import Respondent, read_roster
from testkit.turns import NOW

KENYA = "+254712345678"


@pytest.fixture
def database(storage, tmp_path):
    with open_database(storage.get("database_url") or f"sqlite:///{tmp_path}/records.sqlite3") as database:
        yield database


def add(database, *people):
    with database.begin() as connection:
        return import_few(connection, people, lambda: NOW)


async def test_adding_updating_and_reading(api_on_each_storage):
    api, given = (
        api_on_each_storage,
        {"id": "KE/007", "Téléphone": "0712 345678", "weight": 1.5, "Village name": "Ahero"},
    )
    (saved,) = (await api.post("/respondents", given, country="Kenya"))["respondents"]
    assert saved["outcome"] == "added"
    assert saved["telegram_link"].endswith(f"?start={code_in(saved['join_code'])}")
    assert saved["whatsapp_link"].endswith(f"?text={saved['join_code']}")
    assert saved["web_link"] == "https://bot.example.org/i/" + saved["join_code"].replace("-", "")

    again = await api.post("/respondents", [{"id": 8, "phone": KENYA, "join_code": "x"}, {"id": "KE/007", "arm": "A"}])
    assert [each["outcome"] for each in again["respondents"]] == ["added", "changed"]
    assert again["notes"][0] == "Sharing a phone with someone else: 8, KE/007."
    her = await api.get("/respondents/KE/007")
    assert her["join_code"] == saved["join_code"]
    assert her["columns"].items() >= {"phone": KENYA, "weight": "1.5", "village_name": "Ahero", "arm": "A"}.items()
    assert "join_code" not in (await api.get("/respondents/8"))["columns"]


async def test_one_fault_saves_nobody(api):
    people = [{"id": "a"}, {"id": "b", "phone": "0712"}, {"id": "a"}, {"id": "c", "gps": [1, 2]}, {"age": 300}]
    faults = (await api.post("/respondents", people, 422))["faults"]
    places = [(1, "phone"), (2, "id"), (3, "gps"), (4, "id"), (4, "age")]
    assert [(fault["item"], fault["field"]) for fault in faults] == places
    assert "?country=" in faults[0]["message"]
    assert (await api.http.get("/respondents/a")).status_code == 404
    await api.post("/respondents", [{"id": n} for n in range(1001)], 422)


async def test_a_request_sent_many_times_at_once_adds_her_once(api):
    answers = await asyncio.gather(*(api.post("/respondents", {"id": "a"}) for _ in range(8)))
    assert sorted(each["respondents"][0]["outcome"] for each in answers) == ["added", *["unchanged"] * 7]


def test_workers_that_add_at_once_lose_nothing(database):
    with ThreadPoolExecutor(8) as threads:
        done = list(threads.map(lambda n: add(database, {"id": "a", f"c{n}": n}), range(8)))
    assert sum(len(outcome.added) for outcome, _ in done) == 1
    assert len({person.join_code for _, (person,) in done}) == 1
    with database.connect() as connection:
        assert read_roster(connection)[0].columns == {f"c{n}": str(n) for n in range(8)}


def test_a_file_does_not_overwrite_what_was_added_while_it_was_read(database):
    def rows():
        yield {"id": "a"}
        add(database, {"id": "a", "arm": "B"})

    with pytest.raises(RosterError) as error, database.begin() as connection:
        import_people(connection, rows(), NOW)
    assert "another program" in error.value.faults[0].message


def test_few_are_read_yet_an_altered_id_is_found(database, monkeypatch):
    add(database, {"id": "007", "phone": KENYA}, {"id": "008"})
    with database.begin() as connection:
        import_people(connection, [{"id": f"p{n}"} for n in range(300)], NOW.replace(year=2030))
    read, of = [], Respondent.of
    monkeypatch.setattr(Respondent, "of", lambda row: read.append(row) or of(row))
    with pytest.raises(RosterError) as error:
        add(database, {"id": 7, "phone": KENYA}, {"id": 8})
    assert ["already on the roster" in fault.message for fault in error.value.faults] == [True, True]
    assert len(read) < 30
