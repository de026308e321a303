"""What the pages say once a study has people, answers and changes."""

import html
import re
from datetime import date, timedelta
from functools import partial

import pytest

from bot.operations import downloads, headline
from bot.operations.logins import set_login
from bot.operations.progress import SILENT
from bot.operations.roles import Role
from bot.operations.tasks import start_task
from bot.web.dashboard.messages import translated
from bot.web.dashboard.rendering import script_html
from dialogues.engine.enrolment import Enrolment
from study.monitoring.progress import count_contacts, total_of
from study.roster.people import find_respondent, read_roster
from study.scope import Scope, within
from study.tables import contacts, interviews, payments
from testkit.dashboard import PASSWORD, wait_until
from testkit.review import record_with, store
from testkit.turns import NOW
from testkit.web_link import Page
from tests.bot.web.dashboard.test_downloads import finished
from tests.bot.web.dashboard.test_plain_pages import PEOPLE
from tests.bot.web.dashboard.test_setup import BASICS, send, stored, upload

FRENCH = {"Accept-Language": "fr"}


@pytest.fixture
def database(site):
    return site[1].database


@pytest.fixture
def admin(visitor):
    visitor.log_in()
    send(visitor, "study-part", BASICS)
    send(visitor, upload(visitor, PEOPLE), {"import": ""})
    return visitor


@pytest.fixture
def with_headline(monkeypatch):
    monkeypatch.setattr(headline, "has_analysis", lambda: True)
    monkeypatch.setattr(headline, "start_task", partial(start_task, is_brief=True))


def finish(database, *numbers):
    for number in numbers:
        enrolment = Enrolment(respondent_id=str(number), round="1")
        store(database, record_with({"beans": "legumes"}, id=f"i{number}", enrolment=enrolment))


def lay_out(database, *visits):
    with database.begin() as connection:
        for person, round, status, is_invited in visits:
            row = {"id": person + round, "respondent_id": person, "round": round, "visit": 1, "status": status}
            days = {
                "due_on": date(2026, 3, 5) + timedelta(90 * (round != "1")),
                "invited_at": NOW if is_invited else None,
            }
            connection.execute(contacts.insert().values(row | days))


def become_supervisor(visitor, database, scope):
    set_login(database, "near", PASSWORD, Role.SUPERVISOR, scope)
    visitor.cookies.clear()
    visitor.log_in("near")


def test_the_headline_needs_five_people_and_says_when_it_is_behind(admin, database, with_headline):
    finish(database, 1)
    admin.get("./")
    assert "Too few people" in (page := admin.read("./")) and "averaged" not in page and "out of date" not in page
    finish(database, *range(2, 8))
    assert "out of date. Finished interviews then: 1. Now: 7." in admin.read("./")
    assert "round 1: 7." in (page := admin.read("./")) and "out of date" not in page and " 17.0 " in page


def test_a_limited_supervisor_is_offered_no_report_and_told_her_country_by_name(admin, database, with_headline):
    finish(database, 1)
    become_supervisor(admin, database, Scope(countries=("KE",)))
    admin.get("./")
    assert "Get the data" in (page := admin.read("./")) and "Get the report" not in page
    assert "You see only: Kenya" in page


def test_logins_name_their_countries(admin, database):
    set_login(database, "near", PASSWORD, Role.SUPERVISOR, Scope(countries=("SN",)))
    admin.headers.update(FRENCH)
    for address in ("logins", "edit-login?name=near"):
        assert "Sénégal" in (page := admin.read(address)) and "SN" not in page


def test_people_with_no_phone_keep_their_country_when_a_second_is_added(visitor, database):
    visitor.log_in()
    send(visitor, "person", {"cell.id": "before"})
    send(visitor, "study-part", BASICS)
    send(visitor, "person", {"cell.id": "after"})
    with database.connect() as connection:
        assert find_respondent(connection, "after").country == "KE"
    send(visitor, "study-part", {"country.1": "SN"})
    send(visitor, "person", {"cell.id": "later"})
    with database.connect() as connection:
        assert [each.country for each in read_roster(connection)] == ["KE", "KE", None]


def test_the_overview_tells_of_a_pause_a_spent_budget_and_payments_that_wait(admin, database):
    send(admin, "study-part?part=incentive", {"incentives.KE.amount": "50", "incentives.KE.budget": "120"})
    admin.submit("forecast", "launch")
    assert not re.search("paused|run out|Payments", admin.read("./"))
    admin.submit("setup", "pause")
    with database.begin() as connection:
        for id, state in (("1", "waiting"), ("2", "exported")):
            owed = {"country": "KE", "currency": "KES", "cents": 5000, "attempt": 1, "at": NOW}
            connection.execute(payments.insert().values(id=id, respondent_id=id, state=state, **owed))
    page = admin.read("./")
    assert "is paused" in page and "no offer: Kenya" in page and "wait for you: 1" in page and "as paid: 1" in page
    become_supervisor(admin, database, Scope(values=("Ahero",)))
    assert "no offer: Kenya" in (page := admin.read("./")) and "as paid" not in page


@pytest.mark.parametrize("scope", [Scope(), Scope(countries=("KE",))])
@pytest.mark.parametrize("is_invited", [True, False], ids=["screened out", "too young on the roster"])
def test_someone_who_is_not_eligible_counts_once_like_a_refusal(admin, database, scope, is_invited):
    lay_out(database, ("1", "1", "ineligible", is_invited), ("1", "0-end", "ineligible", False))
    lay_out(database, ("2", "1", "refused", True), ("2", "0-end", "refused", False))
    with within(database, scope).connect() as connection:
        for round, count in (("", 1), ("1", 1), ("0-end", 0)):
            total = total_of(count_contacts(connection, "site", round).values())
            assert (total.ineligible, total.refused) == (count, count)


def test_a_withdrawal_is_not_called_a_missed_visit(admin, database):
    days = {"rounds.1.opens": "2099-01-01", "rounds.1.closes": "2099-01-14"}
    send(admin, "study-part?part=rounds&at=1", days)
    lay_out(database, ("1", "1", "missed", True), ("1", "2", "missed", False))
    admin.submit("person?id=1", "person-active?id=1", active="no")
    assert re.search("Round 1 [^R]*Missed Round 2 [^R]*Withdrawn", admin.read("person?id=1"))


def test_an_age_outside_the_studys_is_warned_of(admin, database):
    finish(database, 1)
    assert "outside the study" not in send(admin, "person-edit?id=1", {"cell.age": "41"}, to="person?id=1").text
    page = send(admin, "person-edit?id=1", {"cell.age": "15"}, to="person?id=1").text
    assert "At 15, this person is outside" in page and "stay in the data" in page
    assert "stays in the data: 2." in upload(admin, b"id,phone,age\n2,0712345602,15\n").text


def test_an_added_language_names_the_organisation(admin):
    send(admin, "study-part?part=consent", {"consent.en": "We ask.", "consent.sw": "Tunauliza."})
    send(admin, send(admin, "study-part", {"languages": ["en", "sw", "fr"]}))
    assert stored()["consent"]["fr"].startswith("Afya: Cette enquête")


def test_a_preview_says_whose_details_will_change(admin):
    page = upload(admin, PEOPLE.replace(b"0712345602", b"0712345699")).text
    assert re.search(r"Phone number \(1\)</dt><dd><a[^>]*><bdi>2</bdi></a> </dd>", page)


def test_the_interview_is_offered_only_while_the_study_runs(admin):
    assert "Open the interview" not in (page := admin.read("person?id=1")) and "once the study is launched" in page
    admin.submit("forecast", "launch")
    assert "Open the interview" in admin.read("person?id=1")
    admin.submit("setup", "pause")
    assert "Open the interview" not in admin.read("person?id=1")


@pytest.mark.parametrize("instrument", ["gdqs", "mesa", "calcium"])
def test_the_boards_script_has_only_what_a_respondent_reads(site, admin, tmp_path, instrument):
    send(admin, send(admin, "study-part", {"languages": ["en", "fr"]}))
    texts = {"questions.0.text.en": "Pregnant?", "questions.0.text.fr": "Enceinte ?"}
    send(admin, "study-part?part=questions&at=0", texts)

    def script(channel):
        choices = {"language": "fr", "channel": channel, "country": None, "instrument": instrument}
        as_html = partial(script_html, language="fr")
        name = downloads.script_file(site[1].settings, tmp_path, SILENT, as_html=as_html, **choices)
        return html.unescape(re.sub("<[^>]*>", "", (tmp_path / name).read_text().partition("</style>")[2]))

    web, sms = script("web"), script("sms")
    assert "Consentement" in web and "Afya: Cette enquête" in web and "Enceinte ?" in web and "Posée à la fin" in web
    assert "Ce lien ne marche pas" in web and "Ce lien ne marche pas" not in sms and "BONJOUR" in sms
    assert len(web) < 20_000 and not re.findall(r"[{}_]|\bthe\b|crédit", web + sms)


def test_the_notes_on_a_report_are_in_the_pages_language(admin, database):
    finish(database, 1)
    admin.headers.update(FRENCH)
    answer = admin.submit("downloads", "downloads-report", report_language="en")
    finished(admin, answer)
    assert "Trop peu de personnes" in (page := admin.get(answer.url).text) and 'lang="en"' not in page


def test_a_decimal_in_a_message_is_written_as_the_language_does():
    assert "0,5 seconds" in translated("Half of its 8 replies came within 0.5 seconds.", {}, str, "fr")


def test_a_web_transcript_does_not_open_with_a_word_that_nobody_typed(admin, database):
    admin.submit("forecast", "launch")
    with database.connect() as connection:
        link = f"../i/{find_respondent(connection, '1').join_code}"
    admin.post(link, data=Page(admin.get(link).text).hidden | {"button": "begin"})

    def interview_id():
        with database.connect() as connection:
            return connection.scalar(interviews.select().with_only_columns(interviews.c.id))

    wait_until(interview_id)
    assert "began on the web link" in (page := admin.read(f"interview?id={interview_id()}")) and " hi " not in page


@pytest.mark.parametrize("role", [Role.SUPERVISOR, Role.ADMINISTRATOR])
def test_no_tile_or_section_is_alone_on_its_row(site, admin, database, chromium, role):
    lay_out(database, ("1", "1", "ineligible", True))
    set_login(database, "viewer", PASSWORD, role)
    with chromium.new_context(locale="fr", viewport={"width": 1280, "height": 800}) as browser:
        page = browser.new_page()
        page.goto(f"{site[0]}login")
        page.fill("[name=name]", "viewer")
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_selector(".tile")

        def rows(selector):
            tops = [each.bounding_box()["y"] for each in page.locator(selector).all()]
            return [tops.count(top) for top in sorted(set(tops))]

        assert rows(".tile") == [7]
        page.set_viewport_size({"width": 360, "height": 640})
        assert rows("header nav a") == ([4] if role == Role.SUPERVISOR else [3, 3])
