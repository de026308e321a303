"""Splitting, searching, drop-out by meal, time zones, points, and the page of people."""

import json
from datetime import timedelta

import pytest
from sqlalchemy import update

from bot.config.settings import Settings
from bot.operations.logins import set_login
from bot.operations.roles import Role
from dialogues.engine.enrolment import Enrolment
from dialogues.engine.messages import Timeout
from study.enumerators.calls import Call, save_calls
from study.monitoring.people import find_people
from study.roster.importing import import_people
from study.tables import contacts, interviews
from testkit.dashboard import PASSWORD, serving
from testkit.review import record_with, store
from testkit.rounds import write_study
from testkit.turns import NOW
from tests.dialogues.chat import Chat

PEOPLE = [
    {"id": "KE-01", "phone": "+254712345678", "name": "Mary", "last_name": "Ng'ang'a", "arm": "A", "Région": "west"},
    {"id": "KE-02", "phone": "+254722000111", "name": "Grace", "arm": "B", "Région": "west"},
    {"id": "SN-01", "phone": "+221771234567", "name": "Aïssatou", "last_name": "Sène", "arm": "A", "Région": "east"},
    {"id": "SN-02", "phone": "+221781230000", "name": "Фатима", "arm": "A", "Région": "west"},
]


@pytest.fixture
def site(storage, clock):
    write_study(("2026-03-10", "2026-03-12"))
    with serving(Settings(**storage), clock) as (url, worker):
        set_login(worker.database, "supervisor", PASSWORD, Role.ADMINISTRATOR)
        with worker.database.begin() as connection:
            import_people(connection, PEOPLE, NOW, confirmed=True)
        yield url, worker


def test_the_overview_splits_by_the_rosters_columns_and_keeps_the_ineligible_apart(site, admin):
    with site[1].database.begin() as connection:
        for person, status in zip(PEOPLE, ("finished", "refused", "ineligible", "invited"), strict=True):
            row = {"id": person["id"], "respondent_id": person["id"], "round": "r1", "visit": 1, "invited_at": NOW}
            connection.execute(contacts.insert().values(status=status, **row))
    page = admin.read("./?by=column.arm")
    assert "Refused 1 25% of 4 invited" in page and "Not eligible 1 25% of 4 planned" in page
    assert "Channel Arm région Finished" in page and " A 3 100% of 3" in page and " B 1 100% of 1" in page
    assert "Senegal 2 100% of 2" in admin.read("./?by=country")
    assert "west 3 100% of 3" in admin.read("./?by=column.région")


def test_a_search_ignores_case_accents_and_the_format_of_a_number(site, admin):
    expected = {
        "KE-01": ("ke 01", "NGANGA", "ng’ang’a mary", "0712 345 678", "+254 (0)712-345678", "00254712345678", "5678"),
        "SN-01": ("aissatou", "SÈNE", "77 123 45 67", "221771234567"),
        "SN-02": ("фатима",),
        "SN-01 SN-02": ("sn",),
        "": ("west", "%", "0000 0000", "mary sene"),
    }
    with site[1].database.connect() as connection:
        for ids, texts in expected.items():
            assert {text: " ".join(find_people(connection, text)) for text in texts} == dict.fromkeys(texts, ids)
    store(site[1].database, record_with({}, enrolment=Enrolment(respondent_id="SN-01")))
    assert admin.read("interviews?id=AISSA").startswith("Interviews 1 ")
    assert admin.read("people?id=AISSA").startswith("People 1 ")


def test_drop_out_is_by_meal_and_the_ineligible_are_no_refusals(site, admin):
    left = Chat().agree().send("mango").send(Timeout(), after=90_000).record
    refused = Chat().send("hi", "2").record
    records = {
        "three": left.model_copy(update={"meal_questions": 3}),
        "six": left.model_copy(update={"meal_questions": 6}),
        "no": refused,
        "young": refused.model_copy(update={"consent": "under_age"}),
        "screened": refused,
    }
    for id, record in records.items():
        store(site[1].database, record.model_copy(update={"id": id}))
    with site[1].database.begin() as connection:
        record = refused.model_dump(mode="json") | {"id": "screened", "consent": "given", "screened_out": "pregnant"}
        connection.execute(update(interviews).where(interviews.c.id == "screened").values(record=json.dumps(record)))
    dropped, _, ineligible = admin.read("dropout").partition("Not eligible")
    assert all(f"{each} GDQS 1 20% of 5" in dropped for each in ("(Lunch and afternoon)", "(Morning snack)", "Consent"))
    assert "Outside the ages (1)" in ineligible and "(pregnant) GDQS 1 20% of 5 Screened out (1)" in ineligible
    for query, id in (("period.lunch", "three"), ("consent", "no"), ("own.pregnant&ineligible=1", "screened")):
        page = admin.read(f"interviews?left_at={query}")
        assert page.startswith("Interviews 1 ") and f" {id} " in page
    overview = admin.read("./")
    assert "Refused 1 20% of 5 started" in overview and "Not eligible 2 40% of 5 started" in overview
    assert "Screened out" in admin.read("interview?id=screened")


def test_an_interview_shows_its_points_at_the_respondents_own_time(site, admin):
    record = Chat().ate("rice").until().record
    at = NOW.replace(hour=9, minute=5)
    store(site[1].database, record.model_copy(update={"timezone": "Africa/Dakar", "started_at": at}))
    page = admin.read(f"interview?id={record.id}")
    assert "09:05 (Dakar)" in page and "09:05 (Dakar)" in admin.read("interviews")
    assert f"GDQS+ {record.score.gdqs_plus:g} / 32" in page and f"GDQS− {record.score.gdqs_minus:g} / 17" in page
    assert "Legumes Low 0 / 4" in page and "Juice Low 2 / 2" in page


def test_the_supervisor_sees_wrong_numbers_appointments_and_notes(site, admin):
    entries = {
        "KE-01": {"outcome": "wrong_number", "phone": "+254712345678"},
        "SN-01": {"outcome": "appointment", "agreed_at": NOW.replace(hour=15, minute=0) + timedelta(1)},
        "SN-02": {"outcome": "note", "note": "Ask for <b>Binta</b>"},
    }
    made = [
        Call(id=id, respondent_id=id, contact_id=None, enumerator_id="E1", at=NOW, **e) for id, e in entries.items()
    ]
    with site[1].database.begin() as connection:
        save_calls(connection, made)
    assert "Wrong numbers: 1" in admin.read("./")
    wrong = admin.read("people?group=wrong_number")
    assert "The number is wrong" in wrong and "KE-02" not in wrong
    page = admin.read("people")
    assert "Appointment 5 Mar 2026, 15:00 (Dakar)" in page and "Ask for &lt;b&gt;Binta" in page
    assert "Nothing was sent.</b> No connected channel" in admin.submit("people", person="KE-02").text
    assert "Nobody on the roster" in admin.submit("people", person="x").text
