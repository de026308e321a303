import asyncio
import io
import re
import tomllib
import uuid
from datetime import date
from html.parser import HTMLParser
from pathlib import Path

import openpyxl
import pytest
from sqlalchemy import func, select

from bot.config.settings import Settings
from bot.operations.logins import set_login
from bot.operations.roles import Role
from bot.operations.study_editing import edited
from bot.web.dashboard.messages import for_page
from study.roster.people import read_roster
from study.tables import audit, contacts, interviews
from testkit.africastalking import FakeAfricasTalking
from testkit.android import FakeAndroid
from testkit.dashboard import PASSWORD, Visitor, serving, wait_until
from testkit.meta import FakeMeta
from testkit.review import record_with, store
from testkit.telegram import FakeTelegram
from testkit.twilio import ACCOUNT, AUTH_TOKEN, SMS_FROM
from testkit.web_link import Page

BASICS = {"name": "Lishe", "organisation": "Afya", "contact": "Grace", "country.0": "KE", "languages": ["en", "sw"]}
BY_HAND = """# Approved in May.
version = 1
Name = "Lishe"  # As registered.
languages = "English"
[countries]
Kenya = "Nairobi"
[consent]
English = "We ask."
[[rounds]]
id = "a"
opens = 2026-04-01
closes = 2026-04-20
[[rounds]]
id = "b"
opens = 2026-06-01
closes = 2026-06-20
# Agreed with the chiefs.
[sending]
Quiet-From = "7 pm"
per_minute = 7
[[questions]]
id = "place"
text.en = "Where?"
choices.home.en = "Home"
choices.away.en = "Away"
before_recall = true
eligible_if = "Home"
[[questions]]
id = "meals"
kind = "number"
text.en = "How many?"
only_if = { place = "home", roster.age = { lowest = 20 } }
"""


class Filled(HTMLParser):
    """What a browser would send of a page's form."""

    def __init__(self, html):
        super().__init__()
        self.values, self._open = {}, None
        self.feed(html.partition("<main>")[2])

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        is_unticked = attrs.get("type") in ("radio", "checkbox") and "checked" not in attrs
        if tag in ("input", "select", "textarea") and "name" in attrs and not (is_unticked or "disabled" in attrs):
            self._open = self.values.setdefault(attrs["name"], [])
            self._open.append(attrs.get("value", "" if tag != "select" else None))
        elif tag == "option" and (self._open[-1] is None or "selected" in attrs):
            self._open[-1] = attrs["value"]

    def handle_data(self, data):
        if self.lasttag == "textarea" and self._open:
            self._open[-1], self._open = data.removeprefix("\n"), None


def send(visitor, page, typed=None, to=None):
    shown = visitor.get(page) if isinstance(page, str) else page
    return visitor.post(to or shown.url, data=Filled(shown.text).values | (typed or {}))


def upload(visitor, content, name="../list.csv"):
    return visitor.post("roster", data=visitor.open_form("roster"), files={"file": (name, content)})


def rows_to_mend(visitor, page):
    content = visitor.get(f"roster-errors?id={page.url.params['id']}").content
    return [*openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows(min_row=2, min_col=2, values_only=True)]


def finished(visitor, page):
    assert "<progress" in page.text and page.headers["Refresh"]
    wait_until(lambda: "Refresh" not in visitor.get(page.url).headers)
    return visitor.get(page.url)


def stored():
    return tomllib.loads(Path("study.toml").read_text())


def recorded(site):
    with site[1].database.connect() as connection:
        return list(connection.scalars(select(audit.c.action)))


@pytest.fixture
def described(admin):
    assert send(admin, "study-part", BASICS).url.path.endswith("/study")
    return admin


@pytest.fixture
def by_hand(admin):
    assert send(admin, "study-text", {"text": BY_HAND}).url.path.endswith("/study")
    return admin


def test_a_new_study_is_on_the_web_open_today_and_has_consent_in_each_language(described):
    study = stored()
    assert study["consent"]["en"].startswith("Afya: This survey") and study["consent"]["sw"].startswith("Afya: Utafiti")
    # It is one in the morning in Nairobi, when "yesterday" has not moved on.
    assert study["rounds"][0]["opens"] == date(2026, 3, 4)
    assert (study["sending"], study["countries"]) == ({"channel": "web"}, {"KE": "Africa/Nairobi"})
    assert "2 of 5 steps are done" in described.read("setup")


def test_a_mistake_is_by_its_field_and_keeps_what_was_typed(admin):
    page = send(admin, "study-part", BASICS | {"instrument": "calcium", "languages": ["hi"], "organisation": " "})
    assert page.status_code == 400 and 'name="organisation" aria-invalid' in page.text
    assert "not translated into: Hindi" in page.text and Filled(page.text).values["name"] == ["Lishe"]
    assert not Path("study.toml").exists()
    send(admin, "study-part", BASICS)
    page = send(admin, "study-part?part=sending", {"sending.reminders": "99"})
    assert 'name="sending.reminders" aria-invalid' in page.text and 'value="99"' in page.text
    page = send(admin, "study-text", {"text": "version = 1\nname = oops"})
    assert "Line 2" in page.text and "name = oops" in page.text


def test_saving_any_form_unchanged_leaves_the_file_as_it_is(by_hand):
    placed = ("rounds&at=1", "countries&at=KE", "questions&at=0", "questions&at=1")
    for part in ("basics", "consent", "ages", "sending", "incentive", "prices", "results", *placed):
        assert send(by_hand, f"study-part?part={part}").url.path.endswith("/study"), part
    assert Path("study.toml").read_text() == BY_HAND


def test_forms_keep_comments_spellings_and_other_keys(by_hand):
    send(by_hand, "study-part", {"name": 'A "new" name'})
    send(by_hand, "study-part?part=rounds&at=1", {"remove": ""})
    send(by_hand, "study-part?part=sending", {"sending.quiet_from": "21:00", "day.0": "2026-04-05"})
    send(by_hand, "study-part?part=incentive", {"incentives.KE.amount": "50", "incentives.KE.budget": "900"})
    send(by_hand, "study-part?part=countries&at=KE", {"by_country.KE.rounds.a.closes": "2026-04-25"})
    send(by_hand, "study-part?part=ages", {"min_age": "15", "max_age": "49"})
    study, text = stored(), Path("study.toml").read_text()
    assert all(comment in text for comment in ("# Approved in May.", "# As registered.", "# Agreed with the chiefs."))
    assert (study["Name"], len(study["rounds"]), study["min_age"], study["max_age"]) == ('A "new" name', 1, 15, 49)
    assert study["sending"] == {"Quiet-From": "21:00", "per_minute": 7, "blackout": [date(2026, 4, 5)]}
    assert study["incentives"] == {"KE": {"amount": 50, "currency": "KES", "budget": 900, "automatic": True}}
    assert study["by_country"] == {"KE": {"rounds": {"a": {"closes": date(2026, 4, 25)}}}}
    send(by_hand, "study-part", {"country.0": "SN"})
    assert stored()["countries"] == {"SN": "Africa/Dakar"} and not stored().get("incentives")


def test_an_added_language_asks_for_its_texts(by_hand):
    page = send(by_hand, "study-part", {"languages": ["en", "fr"]})
    wanted = [name for name in Filled(page.text).values if name.endswith(".fr")]
    assert len(wanted) == 5 and stored()["languages"] == "English"
    send(by_hand, page, {name: name for name in wanted})
    assert stored()["questions"][0]["choices"]["away"] == {"en": "Away", "fr": "questions.0.choices.away.fr"}


def test_a_screening_question_and_a_conditional_one(described):
    texts = {"questions.0.text.en": "Crops?", "questions.0.text.sw": "Mazao?", "place": "screen"}
    choices = {"choice.0.en": "Maize", "choice.0.sw": "Mahindi", "choice.1.en": "Red beans", "choice.1.sw": "Maharagwe"}
    page = send(described, "study-part?part=questions&at=0&kind=several", texts | choices)
    send(described, page, {"eligible.among": ["maize", "red_beans"]})
    texts = {"questions.1.text.en": "Bags?", "questions.1.text.sw": "Magunia?", "questions.1.lowest": "0"}
    conditions = {"if.q1.among": "maize", "column.0": "roster.age", "column.0.highest": "49"}
    send(described, "study-part?part=questions&at=1&kind=number", texts | conditions)
    first, second = stored()["questions"]
    assert (first["kind"], first["before_recall"], first["eligible_if"]) == ("several", True, ["maize", "red_beans"])
    assert (second["lowest"], second["only_if"]) == (0, {"q1": ["maize"], "roster.age": {"highest": 49}})


def test_a_change_to_a_round_under_way_is_confirmed_and_a_stale_form_is_refused(described):
    send(described, upload(described, b"id,phone\n1,0712345601\n"), {"import": ""})
    described.submit("forecast", "launch")
    stale = described.get("study-part")
    page = send(described, "study-part?part=rounds&at=0", {"rounds.0.closes": "2026-03-30"})
    assert "affects a study under way" in page.text and stored()["rounds"][0]["closes"] == date(2026, 3, 17)
    send(described, page)
    assert stored()["rounds"][0]["closes"] == date(2026, 3, 30)
    assert "Someone else has changed" in send(described, stale, {"name": "Other"}).text
    assert "is paused" in described.submit("setup", "pause").text
    assert "is running" in described.submit("setup", "resume").text


def test_a_countrys_own_changes_and_the_ages_are_counted_where_they_hold(site, described):
    send(described, "study-part", {"country.1": "SN"})
    people = b"id,phone,age\nk1,+254712345601,30\nk2,+254712345602,60\ns1,+221771234567,70\n"
    send(described, upload(described, people), {"import": ""})
    with site[1].database.begin() as connection:
        planned = [{"id": id, "respondent_id": id, "round": "1", "visit": 1} for id in ("k1", "k2", "s1")]
        connection.execute(contacts.insert().values(status="planned"), planned)
    store(site[1].database, record_with({"beans": "legumes"}), "sms:+221771234567", [1])
    with site[1].database.begin() as connection:
        connection.execute(interviews.update().values(country="SN"))
    described.submit("forecast", "launch")

    def effects(part, typed):
        page = send(described, f"study-part?part={part}", typed)
        send(described, page)
        listed = page.text.partition('class="plain effects">')[2].partition("</ul>")[0]
        return [" ".join(re.sub("<[^>]*>", " ", each).split()) for each in listed.split("<li>")[1:]]

    own = {"contact": "Awa", "consent.en": "We ask in Dakar.", "rounds.1.closes": "2026-03-25"}
    dates, consent, contact = effects("countries&at=SN", {f"by_country.SN.{key}": own[key] for key in own})
    assert dates.startswith("Only in Senegal: Round 1 gets new dates") and dates.endswith("People concerned: 1")
    assert consent.startswith("Only in Senegal: The consent text") and consent.endswith("Interviews concerned: 1")
    assert contact.startswith("Only in Senegal: The contact") and contact.endswith("People concerned: 1")
    (dates,) = effects("rounds&at=0", {"rounds.0.closes": "2026-03-30"})
    assert dates.startswith("Round 1 gets new dates") and dates.endswith("People concerned: 2")
    (ages,) = effects("ages", {"max_age": "49"})
    assert ages.startswith("The ages become 18 to 49.") and ages.endswith("People concerned: 2")


def test_a_roster_is_mapped_previewed_and_imported_on_another_worker(site, described):
    page = upload(described, b"Woman,Simu ya mama,Village\nw1,0712345601,Ahero\nw2,07123,Ahero\n")
    assert "which column holds this" in page.text and 'name="import"' not in page.text
    # A mapping that has not been previewed is not imported.
    page = send(described, page, {"column": ["id", "phone", "*"], "import": ""})
    assert "Import the good rows (1)" in page.text and "Row 3" in page.text
    assert rows_to_mend(described, page) == [("w2", "07123", "Ahero")]
    with serving(Settings()) as (other, _):
        assert "Added: 1." in send(described, page, {"import": ""}, to=f"{other}roster").text
    assert "no longer kept" in send(described, page, {"import": ""}).text
    with site[1].database.connect() as connection:
        (person,) = read_roster(connection)
    assert person.phone == "+254712345601" and f"/i/{person.join_code}" in described.get("links-file").text
    assert {"download_bad_rows", "import_roster", "download_links"} <= set(recorded(site))


def test_a_large_kobo_workbook_is_long_work_and_its_bad_rows_outlast_the_import(site, described):
    book = openpyxl.Workbook()
    book.active.title = "Listing form"
    book.active.append(["start", "household/respondent_id", "household/phone_number", "_id", "_uuid", "_index"])
    for row in range(1, 601):
        phone = 7123 if row == 9 else 712340000 + row
        book.active.append(["2026-03-01T09:00:00+03:00", f"w{row}", phone, 5000 + row, str(uuid.uuid4()), row])
    book.create_sheet("members").append(["member_age", "_index", "_parent_index"])
    book.save(content := io.BytesIO())
    preview = finished(described, upload(described, content.getvalue(), "kobo.xlsx"))
    assert "Import the good rows (599)" in preview.text
    (bad,) = rows_to_mend(described, preview)
    done = finished(described, send(described, preview, {"import": ""}))
    assert "Added: 599." in done.text and "w9" in bad and rows_to_mend(described, done) == [bad]
    assert "Your last import: kobo.xlsx" in described.read("roster")
    with site[1].database.connect() as connection:
        assert {each.id: each.phone for each in read_roster(connection)}["w1"] == "+254712340001"
    kept = {path.name for path in site[1].settings.tasks_dir.glob("*/*")}
    assert kept == {"task.json", "rows-to-mend.xlsx"}


def test_a_doubtful_roster_needs_a_tick_and_cancelling_leaves_nothing(site, described):
    rows = "id,phone\n" + "".join(f"X{row},07123456{row}\n" for row in range(10, 40))
    send(described, upload(described, rows.encode()), {"import": ""})
    page = send(described, upload(described, rows.replace("X", "Y").encode()), {"import": ""})
    assert page.status_code == 400 and "Tick this" in page.text
    send(described, page, {"cancel": ""})
    assert len([*site[1].settings.tasks_dir.iterdir()]) == recorded(site).count("import_roster") == 1


def test_a_slow_forecast_is_long_work_and_is_kept_until_its_basis_changes(described):
    for count in (1, 2):
        send(described, upload(described, f"id,phone\nw{count},071234560{count}\n".encode()), {"import": ""})
        assert f"Interviews {count} " in described.read("forecast?rate=100")
    send(described, "study-part?part=sending", {"sending.channel": "sms"})
    waiting = described.get("forecast?rate=100")
    assert "Launch the study" in waiting.text and "Kenya, SMS" in finished(described, waiting).text
    assert "Refresh" not in described.get("forecast?rate=100").headers


def test_a_file_that_is_no_table_is_refused_without_its_path(described):
    page = upload(described, b"")
    assert page.status_code == 400 and "_list.csv: it is empty" in page.text and "/tmp" not in page.text


def test_practice_is_in_the_chosen_language_and_stays_out_of_the_data(site, described):
    send(described, "practice", {"language": "sw"})
    shown = Page(described.get("practice-page").text)
    assert "Afya: Utafiti" in shown.text
    after = Page(described.post("practice-page", data=shown.hidden | {"button": "1"}).text)
    assert after.field and Page(described.get("practice-page").text).text == after.text
    with site[1].database.connect() as connection:
        assert connection.scalar(select(func.count()).select_from(interviews)) == 0


async def test_a_provider_is_saved_checked_and_tested(twilio, monkeypatch):
    monkeypatch.setenv("DIETCHAT_TWILIO_API_URL", twilio.url)
    monkeypatch.setenv("DIETCHAT_TWILIO_CATCH_UP", "false")

    def connect():
        with serving(Settings()) as (url, worker), Visitor(url) as admin:
            set_login(worker.database, "supervisor", PASSWORD, Role.ADMINISTRATOR)
            admin.log_in()
            send(admin, "channel?name=public", {"public_url": "https://bot.example.org"})
            typed = {"twilio_account_sid": ACCOUNT, "twilio_auth_token": AUTH_TOKEN}
            refused = send(admin, "channel?name=twilio", typed)
            assert "also needs “SMS from”" in refused.text and ACCOUNT in refused.text
            saved = send(admin, refused, typed | {"twilio_sms_from": SMS_FROM})
            assert "https://bot.example.org/webhooks/twilio" in saved.text and "Locked" in saved.text
            checked = send(admin, saved, to="channel-check?name=twilio")
            assert "Fine" in checked.text and AUTH_TOKEN not in refused.text + saved.text + checked.text
            assert send(admin, saved, {"number": "12"}, to="channel-test?name=twilio").status_code == 400
            assert "has taken" in send(admin, saved, {"number": "+254712345678"}, to="channel-test?name=twilio").text

    await asyncio.to_thread(connect)
    assert twilio.inboxes["+254712345678"].qsize() == 1


@pytest.mark.parametrize("kind", [FakeTelegram, FakeMeta, FakeAfricasTalking, FakeAndroid])
async def test_each_providers_page_saves_checks_and_sends(kind, monkeypatch):
    def connect(fake):
        typed = {name: value for name, value in fake.settings.items() if not name.endswith("_url")}
        for name in fake.settings.keys() - typed.keys():
            monkeypatch.setenv(f"DIETCHAT_{name.upper()}", fake.settings[name])
        with serving(Settings()) as (url, worker), Visitor(url) as admin:
            set_login(worker.database, "supervisor", PASSWORD, Role.ADMINISTRATOR)
            admin.log_in()
            send(admin, "study-part", BASICS)
            send(admin, "channel?name=public", {"public_url": "https://bot.example.org"})

            def press(action, **values):
                page = admin.submit(f"channel?name={fake.name}", f"{action}?name={fake.name}", **values)
                assert page.status_code == 200, re.findall('role="alert".*', page.text)
                assert not any(secret in page.text for secret in fake.secrets)
                assert not any(f"DIETCHAT_{name.upper()}" in page.text for name in (*typed, "public_url"))
                return page.text

            press("channel", **typed | fake.wrong_login)
            assert re.search(">Fault<.*Copy “", press("channel-check"))
            assert "are saved" in press("channel", **typed)
            assert ">Fine<" in (checked := press("channel-check")) and "Copy “" not in checked
            if fake.name == "telegram":
                assert "https://t.me/" in checked
                return
            if fake.name == "meta":
                assert "<b>pending</b>" in press("channel-templates") and fake.templates
                fake.phone().text("hi")
            assert "has taken" in press("channel-test", number="+254712345678", by=fake.channels[0])
            assert fake.inboxes[fake.phone(fake.channels[0]).id].qsize() == 1

    async with kind() as fake:
        await asyncio.to_thread(connect, fake)
    assert not fake.broken_rules


def test_the_generic_gateway_says_that_the_environment_sets_it(admin):
    assert "channel?name=generic" in admin.get("channels").text
    assert "cannot be set up in the browser" in admin.read("channel?name=generic")
    assert admin.submit("channel?name=generic", clear="").status_code == 404


def test_a_message_names_a_field_only_where_there_is_one():
    message = "Set DIETCHAT_PUBLIC_URL and DIETCHAT_META_TOKEN, not DIETCHAT_META_API_URL. See: dietchat doctor"
    assert for_page(message, "meta") == "Set “Public address” (under Channels) and “Token”, not DIETCHAT_META_API_URL."


def test_a_table_that_is_added_does_not_take_the_keys_after_it():
    text = edited('version = 1\n[[rounds]]\nid = "a"\n', {("sending", "reminders"): 1, ("name",): "x"})
    assert tomllib.loads(text) == {"version": 1, "name": "x", "rounds": [{"id": "a"}], "sending": {"reminders": 1}}
