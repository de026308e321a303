"""The link in Chromium at 320 px, against a real server with nothing set but a roster and a study."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bot.config.wordings import english_source
from bot.simulation.respondent import Respondent
from dialogues.wording.translation import write_translation
from testkit.servers import free_port, wait_until
from testkit.turns import default_context, sample_day
from testkit.web_link import Page

pytestmark = pytest.mark.slow
expect.set_options(timeout=20_000)

WIDTH = 320
PEOPLE = ("script", "plain", "offline", "keyboard")
# Model-translated, and just enough to lay a page out from right to left.
ARABIC = {
    "language.name": "العربية",
    "page.next": "التالي",
    "page.back": "رجوع",
    "page.help": "مساعدة",
    "page.others": "أي شيء آخر",
    "dish.ask": "ماذا كان في {dish}؟",
    "web.dish.how_offered": "اختاري كل ما ينطبق.",
}


@pytest.fixture(scope="module")
def links(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("link"), free_port()
    (folder / "people.csv").write_text("\n".join(["id,phone,language", *(f"{id},,en" for id in PEOPLE), "arabic,,ar"]))
    (folder / "study.toml").write_text('version = 1\nname = "Lishe Bora 2030"\n[countries]\nKE = "Africa/Nairobi"')
    (folder / "ar.po").write_text(write_translation(english_source(), "ar", ARABIC), encoding="utf-8")
    env = {"PATH": os.environ["PATH"], "PYTHONPATH": str(Path(__file__).parents[4]), "DIETCHAT_WORDING_DIR": "."}
    command, where = [sys.executable, "-c", "from bot.cli.main import main; main()"], {"cwd": folder, "env": env}
    subprocess.run([*command, "roster", "import", "people.csv"], check=True, **where)
    rows = map(json.loads, subprocess.check_output([*command, "roster", "links", "--json"], **where).splitlines())
    links, log = {row["id"]: row["web_link"].replace(":8000", f":{port}") for row in rows}, folder / "log"
    with log.open("w") as file, subprocess.Popen([*command, "serve", "--port", str(port)], stderr=file, **where) as bot:
        try:
            wait_until(lambda: "Uvicorn running" in log.read_text())
            yield links
        finally:
            bot.kill()
    assert not [link for link in links.values() if link.rpartition("/")[2] in log.read_text()]


@pytest.fixture
def visit(chromium, links):
    windows, errors = [], []

    def open_link(id, **options):
        windows.append(chromium.new_context(viewport={"width": WIDTH, "height": 568}, **options))
        page = windows[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        page.goto(links[id])
        return page

    yield open_link
    for window in windows:
        window.close()
    assert errors == []


def answer(page, button=None, text=None, **ticks):
    turn = page.locator("[name=turn]").input_value()
    for name in ticks:
        page.locator(f"[name={name}]").check()
    if text:
        page.locator("#text").fill(text)
    page.locator(f"button[value='{button}']" if button else "button:not([name]):not(.unseen)").first.click()
    expect(page.locator("[name=turn]")).not_to_have_value(turn)
    assert page.evaluate("document.documentElement.scrollWidth") == WIDTH


def agree(page):
    answer(page, "begin")
    answer(page, "1")


@pytest.mark.parametrize("id", ["script", "plain"])
def test_a_whole_interview_with_and_without_script(visit, id):
    page, pictures = visit(id, java_script_enabled=id == "script"), 0
    respondent = Respondent(sample_day("en"), default_context(), "web")
    sizes = "performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize || 0), 0)"
    assert 0 < page.evaluate(sizes) < 150_000
    answer(page, "begin")
    while (shown := Page(page.content())).is_question:
        for picture in page.get_by_role("img").all():
            expect(picture).to_have_js_property("complete", True)
            pictures += picture.evaluate("image => image.naturalWidth") > 0
        answer(page, **shown.fields_for(respondent.reply([shown.as_message()])))
    assert pictures and "Thank you very much" in shown.text
    page.reload()
    expect(page.locator("#question")).to_have_text(
        "Your answers are saved, thank you. There is nothing more to do for now."
    )
    assert "rice" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_an_answer_outlasts_a_reload_a_dead_line_and_a_lost_response(visit):
    page = visit("offline")
    agree(page)
    page.get_by_label("Your answer").fill("banana")
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value("banana")

    def lose_response(route):
        route.fetch()
        route.abort()

    page.route("**/i/*", lose_response, times=1)
    page.route("**/i/*", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#status")).to_contain_text("keep trying")
    expect(page.locator("#question")).to_contain_text("for lunch")
    for _ in ("lunch", "evening"):
        answer(page, "0")
    while "Here is what I have" not in (text := page.locator("#question").inner_text()):
        answer(page, "0")
    assert text.count("banana") == 1


def test_the_keyboard_is_enough_and_the_focus_follows_the_question(visit):
    page = visit("keyboard")
    for words in ("Are you 18", "waking up"):
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator(":focus")).to_contain_text(words)
    page.keyboard.press("Tab")
    page.keyboard.type("vegetable stew")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(":focus")).to_contain_text("for lunch")
    while not page.get_by_role("checkbox").count():
        answer(page, "0")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.get_by_role("checkbox", name="tomato")).to_be_checked()
    page.get_by_label("Anything else").press("Enter")
    expect(page.locator("#question")).to_contain_text("tomato")


def test_right_to_left(visit):
    page = visit("arabic")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    agree(page)
    answer(page, text="vegetable stew")
    while not page.get_by_role("checkbox").count():
        answer(page, "0")
    assert page.get_by_role("checkbox").first.bounding_box()["x"] > WIDTH / 2
    back, help = (page.get_by_role("button", name=ARABIC[key]).bounding_box() for key in ("page.back", "page.help"))
    assert back["x"] > help["x"]
