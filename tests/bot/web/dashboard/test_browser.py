from collections import Counter

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from dialogues.engine.messages import Tap, Text
from dialogues.engine.turn import step
from study.events import turn_of
from study.review.examining import catch_up
from study.saving import save_events
from study.tables import contacts, interviews, respondents
from testkit.dashboard import PASSWORD
from testkit.review import record_with, store
from testkit.rounds import write_study
from testkit.synthetic.study import simulate_study
from testkit.turns import NOW
from tests.dialogues.chat import Chat

HOSTILE = "z\"'><img src=x onerror=alert(1)><script>alert(2)</script>{{7*7}} %(x)s " + "w" * 90
PHONE = {"width": 360, "height": 740}
SMALL_TARGETS = """[...document.querySelectorAll(
    'a, button, select, label.choice, input:not([type=radio], [type=hidden])')]
    .filter(each => Math.min(each.offsetWidth, each.offsetHeight) < 44).map(each => each.outerHTML)"""


@pytest.fixture
def log_in(chromium, site):
    pages, errors, requests = [], [], []

    def logged_in(**options):
        pages.append(page := chromium.new_page(**options))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(site[0])
        page.fill("[name=name]", "Supervisor")
        page.fill("[name=password]", PASSWORD)
        page.click("main button")
        return page

    yield logged_in
    for page in pages:
        page.close()
    assert errors == []
    assert [url for url in requests if not url.startswith(site[0])] == []


def test_a_food_is_classified_and_undone_on_a_phone(site, log_in):
    database = site[1].database
    store(database, record_with({"zed": None}))
    catch_up(database)
    page = log_in(viewport=PHONE)
    page.get_by_role("link", name="Foods to review: 1").click()
    page.get_by_role("link", name="zed").click()
    page.get_by_label("Search the catalogue").fill("sukuma wiki")
    page.get_by_role("button", name="Search").click()
    page.get_by_label("kale").check()
    page.click("#food button")
    expect(page.get_by_role("status")).to_contain_text("kale · Dark green leafy vegetables")
    expect(page.locator("main")).to_contain_text("No food is waiting.")

    catch_up(database)
    page.goto(f"{site[0]}flagged?kind=amount_no_longer_fits")
    page.click("tbody th a")
    expect(page.locator("#scores b")).to_have_text(["14 to 18", "14"])
    expect(page.locator("#history")).to_contain_text("supervisor, 4 Mar 2026")
    page.click("#foods a")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("tbody th")).to_have_text(["zed"])
    page.get_by_role("button", name="Log out").click()
    expect(page.locator("h1")).to_have_text("Log in")


@pytest.mark.parametrize(("locale", "title"), [("en-GB", "Overview"), ("fr-SN", "Vue d'ensemble")])
def test_typed_text_stays_text_and_every_page_fits_a_phone(site, log_in, locale, title):
    database = site[1].database
    simulate_study(database, 8)
    with database.begin() as connection:
        connection.execute(update(respondents).values(site=HOSTILE))
        connection.execute(update(contacts).values(round="r1", status="failed", next_at=NOW, enumerator_id=HOSTILE))
        connection.execute(update(interviews).values(contact_id=None))
    write_study(("2026-03-04", "2026-03-09"))
    store(database, record_with({HOSTILE: None}, own_answers={"note": HOSTILE}))
    catch_up(database)
    page = log_in(viewport=PHONE, locale=locale)
    expect(page.locator("h1")).to_have_text(title)
    tops = Counter(page.locator("header nav a").evaluate_all("links => links.map(link => link.offsetTop)"))
    assert len(set(tops.values())) == 1, "the menu's rows are uneven"
    page.goto(f"{site[0]}interview?id=one")
    food = page.locator("#foods a").get_attribute("href")
    page.goto(site[0] + food)
    page.select_option("#group [name=group]", "eggs")
    page.click("#group button")
    catch_up(database)
    showing = ("?by=site", "?by=enumerator", "people", "callbacks", "interview?id=one", "decisions", food)
    for address in (*showing, "dropout", "interviews", "flagged", "review"):
        page.goto(site[0] + address)
        assert (HOSTILE in page.locator("main").text_content()) == (address in showing), address
        assert page.locator("img, script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address
        assert page.evaluate(SMALL_TARGETS) == [], address


def test_a_transcript_shows_the_label_of_each_tap(site, log_in):
    chat = Chat()

    def send(said):
        chat.state, chat.messages = step(chat.context, chat.state, said, chat.now)
        save_events(site[1].database, [turn_of(chat.context, chat.state, said, chat.messages, chat.now)])
        return chat.messages[-1]

    menu = send(Text(HOSTILE))
    send(Tap(menu.token, 2))
    page = log_in()
    page.goto(f"{site[0]}interview?id=test")
    expect(page.locator(".hers bdi")).to_have_text([HOSTILE, menu.options[1].label])
