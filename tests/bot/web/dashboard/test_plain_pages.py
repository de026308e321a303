"""The pages as someone with no programmer reads them: true, in her words, and with a way on."""

import csv
import io
import re
from datetime import timedelta

import pytest
from sqlalchemy import select

from bot.operations.logins import set_login
from bot.operations.roles import Role
from bot.operations.tasks import MOST_AT_ONCE, list_tasks
from bot.store.tasks import Task, remove_task, write_task
from bot.web.dashboard.messages import for_page
from bot.web.dashboard.rendering import FOLDER
from dialogues.engine.enrolment import Enrolment
from study.monitoring.progress import count_days
from study.review.decisions import decide
from study.review.examining import catch_up
from study.review.rulings import as_group
from study.roster.people import Respondent, read_roster
from study.scope import Scope
from study.tables import audit, calls, contacts, flags
from testkit.dashboard import PASSWORD, wait_until
from testkit.review import record_with, store
from testkit.turns import NOW, default_context
from testkit.web_link import Page
from tests.bot.web.dashboard.test_setup import BASICS, send, stored, upload

PEOPLE = b"id,Full name,phone,language,site\n1,Awa Sy,0712345601,sw,Ahero\n2,Mumbua Kio,0712345602,,Kombewa\n"


@pytest.fixture
def admin(visitor):
    visitor.log_in()
    send(visitor, "study-part", BASICS)
    return visitor


@pytest.fixture
def launched(admin):
    send(admin, upload(admin, PEOPLE), {"import": ""})
    admin.submit("forecast", "launch")
    return admin


def test_someone_who_is_handed_a_link_is_not_called_unreachable(launched):
    page = launched.read("people")
    assert "No connected channel" not in page and "Give this person their web link" in page and "Awa Sy" in page
    assert "Give this person their web link" in launched.submit("people", person="1").text
    send(launched, send(launched, "study-part?part=sending", {"sending.channel": "sms"}))
    assert "No connected channel" in launched.read("people")


def test_no_nudge_is_promised_where_none_can_go(site, launched):
    with site[1].database.connect() as connection:
        link = f"../i/{read_roster(connection)[0].join_code}"
    for button in ("begin", "1"):
        launched.post(link, data=Page(launched.get(link).text).hidden | {"button": button})
    wait_until(lambda: "Not finished" in launched.read("people"))
    assert "Nudge" not in launched.read("people")


def test_links_come_with_names_and_numbers_for_those_who_may_see_them(site, launched):
    database = site[1].database
    assert "Awa Sy · Ahero · Swahili +254712345601" in launched.read("links")
    set_login(database, "near", PASSWORD, Role.SUPERVISOR, Scope(values=("Ahero",)))
    set_login(database, "counts", PASSWORD, Role.ANALYST)
    launched.cookies.clear()
    launched.log_in("near")
    (row,) = csv.DictReader(io.StringIO(launched.get("links-file").content.decode("utf-8-sig")))
    assert (row["name"], row["phone"], row["language"]) == ("Awa Sy", "+254712345601", "sw")
    assert "Mumbua" not in launched.read("links")
    with database.connect() as connection:
        assert connection.scalar(select(audit.c.author).where(audit.c.action == "download_links")) == "near"
    launched.cookies.clear()
    launched.log_in("counts")
    assert launched.get("links").status_code == launched.get("links-file").status_code == 403


@pytest.mark.parametrize(
    ("columns", "name"),
    [
        ({"respondent_name": "Awa Sy", "village_name": "Podor"}, "Awa Sy"),
        ({"prénom": "Awa", "nom_de_famille": "Sy"}, "Awa Sy"),
        ({"first_name": "Awa", "full_name": "Awa Sy"}, "Awa Sy"),
        ({"husband_name": "Ali", "nom_du_village": "Podor"}, ""),
    ],
)
def test_a_name_is_found_under_its_usual_headings(columns, name):
    assert Respondent("1", "", columns=columns).full_name == name


def test_launching_with_no_public_address_says_where_links_open(admin):
    assert "open only on this computer" in admin.read("forecast")
    assert "open only on this computer" in admin.submit("forecast", "launch").text
    send(admin, "channel?name=public", {"public_url": "https://bot.example.org"})
    assert "open only" not in admin.read("setup") + admin.read("links")


def test_pages_say_what_analysts_get(launched):
    assert "Analysts get only the design" in launched.read("study-part?part=results")
    assert "pseudonym" in launched.read("person") and "pseudonym for each id" in launched.read("downloads")


def test_the_default_consent_says_the_same_in_each_language(admin):
    for code, text in stored()["consent"].items():
        assert text == f"Afya: {default_context().voice(code, 'web').say('consent.purpose')}"


def test_a_change_of_consent_names_the_languages_left_as_they_were(admin):
    page = send(admin, "study-part?part=consent", {"consent.en": "We ask."})
    assert "stays as it was in: Swahili" in page.text and "under way" not in page.text
    send(admin, page)
    assert stored()["consent"]["en"] == "We ask."
    both = send(admin, "study-part?part=consent", {"consent.en": "We ask again.", "consent.sw": "Tunauliza."})
    assert both.url.path.endswith("/study")


def test_a_download_waits_for_its_turn(site, admin):
    settings, database = site[1].settings, site[1].database
    others = [Task(id=f"{n:032}", queue="download", owner="", about={}, erasures=0) for n in range(MOST_AT_ONCE)]
    for task in others:
        (settings.tasks_dir / task.id).mkdir(parents=True)
        write_task(settings.tasks_dir, task)
    dropped, page = (admin.submit("downloads", "downloads-consent") for _ in range(2))
    assert page.status_code == 200 and "Waiting for other work" in page.text and page.headers["Refresh"]
    admin.post(dropped.url, data=admin.open_form("downloads"))
    remove_task(settings.tasks_dir, others[0].id)
    wait_until(lambda: "download-file" in admin.get(page.url).text)
    assert len(list_tasks(settings, database)) == 2


def test_no_page_speaks_of_the_study_file(admin):
    assert [path.name for path in FOLDER.rglob("*.html") if "study file" in path.read_text()] == []
    assert for_page("The study file has no prices for KE.") == "The study has no prices for KE."
    preview = upload(admin, b"id,phone,head\n1,,Ali\n").text
    assert not re.search("study file|export_columns|dietchat roster", preview)
    assert "study-part?part=incentive" in admin.get("payments").text


def test_the_pages_of_a_study_that_is_not_launched_lead_on(admin):
    assert "not launched yet" in admin.read("./") and "No round" not in admin.read("./")
    assert '<a href="roster">' in admin.get("people").text.partition("<main>")[2]
    assert "Next: Try the interview" in send(admin, "person", {"cell.id": "1"}).text


def test_a_withdrawn_link_says_so_once_in_her_language_and_a_paused_one_to_come_back(site, launched):
    with site[1].database.connect() as connection:
        first, second = (f"../i/{each.join_code}" for each in read_roster(connection))
    launched.submit("setup", "pause")
    assert "try again later" in launched.get(second).text
    for id in ("1", "2"):
        launched.submit(f"person?id={id}", f"person-active?id={id}", active="no")

    def languages(link, asked):
        page = launched.get(link, headers={"Accept-Language": asked})
        assert page.status_code == 404
        return re.findall(r'class="words[^>]*lang="(\w+)"', page.text)

    assert languages(first, "en") == languages(second, "sw-KE") == languages("../i/x", "de, sw;q=0.5") == ["sw"]
    assert "no longer in use" in launched.get(second).text and languages("../i/x", "de") == ["en", "sw"]


def test_a_shared_phone_is_shown_before_the_import_button(admin):
    admin.headers["Accept-Language"] = "fr"
    before = upload(admin, b"id,phone\n1,0712345601\n2,0712345601\n").text.partition('name="import"')[0]
    assert "Même téléphone" in before and "<details" not in before


@pytest.mark.parametrize(
    ("cells", "french"),
    [
        ("2,07123,,,,", "colonne phone : .*07123.* n’est pas un numéro de téléphone valide"),
        ("1,0712345602,,,,", "figure deux fois, d’abord à la ligne 2"),
        (",0712345602,,,,", "Chaque personne doit avoir un identifiant"),
        ("2,<b>,,,,", "&lt;b&gt;.* n’est pas un numéro de téléphone"),
        ("2,,old,,,", "n’est pas un âge"),
        ("2,,,fax,,", "n’est pas un canal"),
        ("2,,,,Atlantis,", "n’est pas un pays"),
        ("2,,,,,??", "n’est pas une langue"),
    ],
)
def test_a_bad_row_is_explained_in_french(admin, cells, french):
    admin.headers["Accept-Language"] = "fr"
    page = upload(admin, f"id,phone,age,channel,country,language\n1,0712345601,,,,\n{cells}\n".encode())
    assert re.search(french, page.text)


def test_kobos_own_id_is_chosen_with_one_press(admin):
    page = upload(admin, b"name,phone,_id,_uuid\nAwa,0712345601,501,a\n")
    assert "added twice" in page.text
    page = send(admin, page, {"choose": re.search('name="choose" value="(.*?)"', page.text)[1]})
    assert "Added: 1." in send(admin, page, {"import": ""}).text and "501 Awa" in admin.read("people")


def test_the_audit_trail_names_what_was_changed(site, admin):
    send(admin, "channel?name=public", {"public_url": "https://bot.example.org"})
    assert '<a href="history?number=1">Version 1</a>' in admin.get("audit").text
    assert "settings Public address" in admin.read("audit")


def test_a_range_the_wrong_way_round_is_refused_in_the_forms_words(admin):
    texts = {"questions.0.text.en": "Bags?", "questions.0.text.sw": "Magunia?"}
    ends = {"questions.0.lowest": "5", "questions.0.highest": "1"}
    for part, typed in (("questions&at=0&kind=number", texts | ends), ("ages", {"max_age": "16"})):
        assert "This must be at least" in send(admin, f"study-part?part={part}", typed).text


def test_codes_are_shown_as_words(site, launched):
    texts = {"questions.0.text.en": "Crop?", "questions.0.text.sw": "Zao?"}
    choices = {"choice.0.en": "Maize", "choice.0.sw": "Mahindi", "choice.1.en": "Red beans", "choice.1.sw": "Maharagwe"}
    send(launched, send(launched, "study-part?part=questions&at=0&kind=choice", texts | choices))
    record = record_with({"beans": "legumes"}, country="KE", own_answers={"q1": "red_beans"})
    store(site[1].database, record)
    assert "Crop? Red beans" in (page := launched.read("interview?id=one")) and "Kenya · SMS" in page
    assert "Language Swahili" in (page := launched.read("person?id=1")) and "Country Kenya" in page
    assert "Kenya" in launched.read("./?by=country")


def test_a_wrong_number_is_not_called_an_undelivered_message(site, launched):
    with site[1].database.begin() as connection:
        connection.execute(contacts.insert().values(id="c", respondent_id="1", round="1", visit=1, status="failed"))
        call = {"id": "k", "enumerator_id": "E1", "outcome": "wrong_number", "phone": "+254712345601"}
        connection.execute(calls.insert().values(respondent_id="1", at=NOW + timedelta(9999), **call))
    for page in ("people", "person?id=1"):
        assert "Round 1 Wrong number" in launched.read(page)


def test_a_screened_out_interview_is_not_counted_as_unfinished(site, launched):
    enrolment = Enrolment(respondent_id="1", round="1")
    store(site[1].database, record_with({}, status="declined", screened_out="q1", enrolment=enrolment))
    with site[1].database.connect() as connection:
        day = count_days(connection, "")[-1]
    assert (day.unfinished, day.ineligible) == (0, 1)


def test_the_details_of_flags_are_in_the_pages_language(site, launched):
    database = site[1].database
    store(database, record_with({"zed": None}), "sms:+254712345601", [1] * 8)
    for id in ("two", "three"):
        store(database, record_with(dict.fromkeys("abcd", "legumes"), id=id), "sms:+254712345602")
    decide(database, "zed", "", as_group("eggs"), "supervisor", NOW)
    catch_up(database)
    with database.connect() as connection:
        assert {"few_foods", "too_fast", "copied_day", "amount_no_longer_fits"} <= {
            *connection.scalars(select(flags.c.kind))
        }
    launched.headers["Accept-Language"] = "fr"
    for address in ("flagged", "interview?id=one"):
        page = launched.get(address).text
        assert 'lang="en"' not in page and "1 aliment dans toute la journée" in page and "eggs" not in page
