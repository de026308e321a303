import io
from datetime import date
from typing import get_args

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po
from sqlalchemy import select

from bot.config.settings import Settings
from bot.operations.channels import field_docstrings
from bot.operations.configuration import read_settings
from bot.operations.logins import set_login
from bot.operations.roles import Role
from bot.web.dashboard.rendering import FOLDER
from bot.web.dashboard.setup.connecting import MODELS
from dialogues.engine.enrolment import Enrolment
from dialogues.engine.messages import Channel, Timeout
from study.results import count_results
from study.review.examining import catch_up
from study.roster.importing import import_people
from study.tables import contacts, interviews, respondents
from testkit.dashboard import PASSWORD, serving
from testkit.review import record_with, store
from testkit.rounds import write_study
from testkit.synthetic.study import simulate_study
from testkit.turns import NOW
from tests.dialogues.chat import Chat

TODAY, TOMORROW = date(2026, 3, 4), date(2026, 3, 5)
SENT, OPEN = {"invited_at": NOW}, {"next_at": NOW, "due_on": TODAY}
CONTACTS = {
    "done": {"status": "finished", "started_at": NOW, **SENT},
    "silent": {"status": "invited", "delivered_at": NOW, **SENT, **OPEN},
    "midway": {"status": "started", "started_at": NOW, **SENT, **OPEN},
    "bounced": {"status": "failed", **SENT, **OPEN},
    "closed": {"status": "failed", **SENT},
    "away": {"status": "not_reached", "calls": 2, "enumerator_id": "E1", **OPEN},
    "said_no": {"status": "refused", "calls": 1, "enumerator_id": "E1"},
    "left_before": {"status": "opted_out"},
    "due_in_nairobi": {"status": "planned", **OPEN, "due_on": TOMORROW},
    "not_yet_in_dakar": {"status": "planned", **OPEN, "due_on": TOMORROW},
    "withdrawn": {"status": "invited", **SENT, **OPEN},
}


@pytest.fixture
def site(storage, clock):
    with serving(Settings(**storage), clock) as (url, worker):
        set_login(worker.database, "supervisor", PASSWORD, Role.ADMINISTRATOR)
        yield url, worker


def test_counts_of_a_known_roster(site, admin):
    with site[1].database.begin() as connection:
        for number, (id, contact) in enumerate(CONTACTS.items()):
            country = "SN" if "dakar" in id else "KE"
            person = {"phone": f"+2547000000{number:02}", "country": country, "site": country, "columns": "{}"}
            added = {"added_at": NOW, "updated_at": NOW, "active": id != "withdrawn"}
            connection.execute(respondents.insert().values(id=id, join_code=id, **person, **added))
            connection.execute(contacts.insert().values(id=id, respondent_id=id, round="first", visit=1, **contact))
    store(site[1].database, record_with({}))
    overview = admin.read("./?by=enumerator")
    for figures in (
        "Invited 8 73% of 11 planned",
        "Delivered 4 50% of 8 invited",
        "Started 2 25% of 8 invited",
        "Finished 1 12% of 8 invited",
        "Refused 1 12% of 8 invited",
        "Failed 3 38% of 8 invited",
        "E1 2 100% of 2 1 50% of 2 0 0% of 2 0 0% of 2 1 50% of 2 1 50% of 2",
    ):
        assert figures in overview
    assert "KE 8 80% of 10" in admin.read("./?by=site&round=first")


def test_a_call_back_says_whom_to_ask_for_and_in_which_round(site, admin):
    write_study((TODAY, TOMORROW))
    with site[1].database.begin() as connection:
        import_people(connection, [{"id": "007", "phone": "+221771234567", "Prénom": "Awa"}], NOW)
        visit = {"round": "r1", "visit": 1, **CONTACTS["bounced"]}
        connection.execute(contacts.insert().values(id="c", respondent_id="007", **visit))
    page = admin.read("callbacks?reason=failed")
    assert "007 Awa +221771234567 Message not delivered Wed 4 Mar r1" in page
    assert "Awa" not in admin.read("callbacks?reason=invited")


def test_a_respondents_link_opens_only_her_own_interviews(site, admin):
    with site[1].database.begin() as connection:
        import_people(connection, [{"id": "30", "phone": "+221771234567"}], NOW)
    for id, respondent in (("30abcdef", "7"), ("ffabcdef", "30")):
        store(site[1].database, record_with({}, id=id, enrolment=Enrolment(respondent_id=respondent)))
    page = admin.read("interviews?id=30")
    assert "ffabcdef" in page and "30abcdef" not in page
    assert "30abcdef" in admin.read("interviews?id=30a")


def test_finished_is_the_number_of_rows_in_the_export(site, admin):
    simulate_study(site[1].database, 4)
    planned = count_results(site[1].database)
    store(site[1].database, record_with({}, id="from_before_the_roster"))
    page = admin.read("./")
    assert f"Finished {planned + 1} {planned} in planned visits" in page and "1 outside them" in page
    assert "outside them" not in admin.read("./?round=baseline")


def test_with_no_roster_it_counts_interviews_and_where_they_were_left(site, admin):
    assert "Nobody has answered yet" in admin.read("./")
    chats = (Chat().ate("rice").until(), Chat().send("hi", "2"), Chat().agree().send(Timeout(), after=90_000))
    for number, chat in enumerate((*chats, Chat().agree().send("stop"), Chat().agree())):
        store(site[1].database, chat.record.model_copy(update={"id": f"{number}abc"}))
    assert "Started 5 Finished 1 20% of 5 started Refused 2 40% of 5 started" in admin.read("./")
    dropout = admin.read("dropout")
    assert (
        "What she ate at a meal (Morning) GDQS 2 50% of 4" in dropout
        and "Consent GDQS 1 25% of 4 Declined (1)" in dropout
    )
    assert "1abc" in admin.read("interviews?left_at=consent")
    assert admin.read("interviews?id=2A").startswith("Interviews 1 ")
    assert admin.read("interviews?id=%25").startswith("Interviews 0 ")
    assert "nobody on your list" in admin.read("callbacks")


@pytest.mark.parametrize(
    ("storage", "instrument"), [("redis", "gdqs"), ("sqlite", "calcium"), ("sqlite", "mesa")], indirect=["storage"]
)
def test_lists_are_paged_and_each_instrument_has_its_page(site, admin, instrument):
    database = site[1].database
    simulate_study(database, 14, instrument=instrument, with_transcripts=True)
    catch_up(database)
    with database.connect() as connection:
        rows = connection.execute(select(interviews.c.id, interviews.c.status)).all()
    pages = [admin.read(f"interviews?page={number}") for number in (1, 10**30)]
    assert all(sum(id[:8] in page for page in pages) == 1 for id, _ in rows)
    finished = next(id for id, status in rows if status == "finished")
    figure = {"gdqs": "GDQS+", "calcium": "mg a day", "mesa": "foods on its list"}[instrument]
    assert figure in admin.read(f"interview?id={finished}")


def test_odd_addresses_and_forms_get_a_plain_answer(site, admin):
    store(site[1].database, record_with({"zed": None}))
    catch_up(site[1].database)
    odd = ("interview?id=none", "food?term=%00", "interviews?page=x", "./?by=%00&round=%00&page=-1", "flagged?kind=%00")
    assert [admin.get(page).status_code for page in odd] == [404, 404, 400, 200, 200]
    for form in (
        {"kind": "group", "group": "purchased_deep_fried"},
        {"kind": "group", "group": "eggs", "country": "FR"},
        {"kind": "food", "food": "no_such_food"},
        {"kind": "dish", "ingredients": "beans, xqzzy"},
        {"kind": "dish", "ingredients": "beans " * 500},
    ):
        assert admin.submit("food?term=zed", **form).status_code == 400
    assert admin.submit("food?term=zed", kind="x" * 300_000).status_code == 413
    assert "No food has been classified" in admin.read("decisions")
    saved = admin.submit("food?term=zed", kind="dish", ingredients="Beans and onions", country="KE")
    assert "Mixed dish (beans, onion)" in saved.text


def test_every_channel_has_a_label(site, admin):
    for number, channel in enumerate(get_args(Channel)):
        store(site[1].database, Chat().agree().record.model_copy(update={"id": str(number), "channel": channel}))
    page = admin.read("./?by=channel")
    assert "API, as SMS" in page and not set(page.split()) & set(get_args(Channel))


def test_every_text_is_in_french_too(site):
    groups = read_settings(site[1].settings, site[1].database)
    english = {message for _, _, message, *_ in extract_from_dir(FOLDER, [("**.html", "jinja2"), ("**.py", "python")])}
    english |= {field_docstrings(MODELS[group])[each.name] for group, own in groups.items() for each in own}
    files = [read_po(io.BytesIO(path.read_bytes())) for path in (FOLDER / "fr").glob("*.po")]
    assert {message.id for french in files for message in french if message.id and message.string} == english
    assert [fault for french in files for fault in french.check()] == []
