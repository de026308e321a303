from random import Random

import pytest
from playwright.sync_api import expect

from bot.simulation.child import random_day
from bot.simulation.days import SAMPLE_DAYS, read_days
from bot.simulation.play import play
from bot.simulation.respondent import Respondent
from bot.simulation.week import Eaten, WeekRespondent, voice_at
from scoring.calcium.items import PORTIONS
from testkit.child import TypingChild
from testkit.demo_page import DemoPage

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
DAYS = read_days(SAMPLE_DAYS)


@pytest.fixture
def visit(chromium, demo_url):
    window, errors, requests = chromium.new_context(reduced_motion="reduce"), [], []
    window.on("weberror", lambda error: errors.append(error.error))
    window.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
    window.on("request", lambda request: requests.append(request.url))

    def open_demo(size=DESKTOP):
        page = window.new_page()
        page.set_viewport_size(size)
        return DemoPage(page, demo_url)

    yield open_demo
    window.close()
    assert errors == []
    assert [url for url in requests if not url.startswith(demo_url)] == []


def answer_until(demo, respondent, done):
    for _ in range(80):
        if done():
            return
        expect(demo.page.locator("#gdqs")).to_have_count(0)
        demo.answer(respondent.reply([demo.read()]))
    pytest.fail("the interview did not get there")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("channel", ["telegram", "whatsapp", "sms"])
def test_a_whole_interview_ends_with_the_score_of_a_rehearsal(visit, plain_context, channel, size):
    day, demo = DAYS[0], visit(size)
    demo.choose(channel, language=day.lang, country=day.country)
    score = demo.page.locator("#gdqs")

    answer_until(demo, Respondent(day, plain_context, channel), score.count)

    record = play(day, plain_context, channel).record
    assert float(score.inner_text()) == record.score.gdqs
    assert sorted(demo.page.locator(".food bdi").all_inner_texts()) == sorted(food.words for food in record.foods)
    assert "_" not in demo.page.locator(".panel").text_content()
    for summary in demo.page.locator("summary").all():
        summary.click()
    points = [float(cell.split()[0]) for cell in demo.page.locator("td:last-child").all_inner_texts()]
    assert (len(points), sum(points)) == (25, record.score.gdqs)

    expect(demo.figure("from the bot")).to_have_text(str(demo.bots.count()))
    billed = [int(note.split()[0]) for note in demo.page.locator(".message > small").all_inner_texts()]
    assert len(billed) == (demo.bots.count() + demo.hers.count() if channel == "sms" else 0)
    expect(demo.figure("SMS segments")).to_have_text(str(sum(billed) or "–"))
    assert bool(demo.log.locator("button").count()) == bool(demo.log.locator("img").count()) == (channel != "sms")
    assert demo.page.evaluate("document.documentElement.scrollWidth") == size["width"]
    assert demo.log.evaluate("log => log.scrollWidth <= log.clientWidth")


def test_a_picture_enlarges_and_closes_by_keyboard(visit, plain_context):
    demo = visit()
    picture, enlarged = demo.page.get_by_role("button", name="Enlarge"), demo.page.locator("#viewer img")
    answer_until(demo, Respondent(DAYS[0], plain_context, "telegram"), picture.count)

    picture.press("Enter")
    enlarged.evaluate("image => image.decode()")
    assert enlarged.bounding_box()["width"] > 2 * picture.bounding_box()["width"]
    assert enlarged.bounding_box()["height"] <= DESKTOP["height"]
    demo.page.keyboard.press("Escape")
    expect(enlarged).to_be_hidden()
    expect(picture).to_be_focused()


def test_cubes_by_sms_link_to_the_light_page(visit, plain_context):
    demo = visit(PHONE)
    demo.choose("sms", amounts="cubes")
    link = demo.log.get_by_role("link")
    answer_until(demo, Respondent(DAYS[0], plain_context, "sms"), link.count)

    with demo.page.expect_popup() as opened:
        link.click()
    page = opened.value
    page.get_by_role("img").evaluate("image => image.decode()")
    page.get_by_role("listitem").nth(3).get_by_role("link").click()
    page.wait_for_url("**/pictures/cube-4.jpg")


def test_a_list_is_worked_by_keyboard(visit, plain_context):
    demo = visit()
    demo.choose("whatsapp")
    demo.type("1")
    opener = demo.bots.last.locator("[aria-haspopup]")
    demo.type("qwzxk")
    answer_until(demo, Respondent(DAYS[0], plain_context, "whatsapp"), opener.count)

    opener.press("Enter")
    expect(demo.rows.first).to_be_focused()
    demo.page.keyboard.press("Escape")
    expect(opener).to_be_focused()
    demo.page.keyboard.press("Enter")
    label = demo.rows.nth(1).inner_text().split("\n")[-1]
    demo.page.keyboard.press("Tab")
    demo.page.keyboard.press("Enter")
    expect(demo.hers.last).to_contain_text(label)
    expect(demo.box).to_be_focused()


def test_an_old_button_can_be_tapped_and_answers_nothing(visit, plain_context):
    demo = visit()
    for place in (0, 1):
        demo.bots.first.locator(".menu button").nth(place).click()
        demo.settle()

    expect(demo.bots.last).to_contain_text(plain_context.wording("en").texts["problem.old_button"])
    expect(demo.hers).to_have_count(1)


def test_her_text_stays_text(visit, plain_context):
    demo, typed = visit(), "<img src=x onerror=alert(1)> <b>qwzxk</b>"
    demo.type("1")
    demo.type(typed)

    expect(demo.hers.last).to_contain_text(typed)
    expect(demo.page.locator("#foods")).to_contain_text("qwzxk")
    expect(demo.page.locator(":is(#log, #foods) :is(img, b)")).to_have_count(0)


def test_the_example_fills_the_box_and_starting_again_clears_all(visit):
    demo = visit()
    demo.type("1")
    demo.page.locator("#example").click()
    demo.page.keyboard.press("Enter")
    expect(demo.page.locator("#foods")).to_contain_text("Eggs")

    demo.page.get_by_role("button", name="Start again").click()
    expect(demo.bots).to_have_count(1)
    expect(demo.page.locator(".food")).to_have_count(0)
    expect(demo.figure("your replies")).to_have_text("1")


def test_a_message_that_cannot_be_sent_goes_back_in_the_box(visit):
    demo = visit()
    demo.page.context.set_offline(True)
    demo.type("rice and beans")

    expect(demo.page.get_by_role("alert")).to_contain_text("stopped")
    expect(demo.box).to_have_value("rice and beans")


@pytest.mark.parametrize(("channel", "size"), [("whatsapp", DESKTOP), ("sms", PHONE)], ids=["desktop", "phone"])
def test_mesa_ends_with_its_items(visit, plain_context, channel, size):
    day, demo = random_day(1), visit(size)
    demo.choose(channel, instrument="mesa")
    expect(demo.page.get_by_label("Amounts")).to_be_disabled()
    result = demo.page.locator("#result")

    answer_until(demo, TypingChild(day, plain_context, channel), result.count)

    cells = demo.page.locator(".result td").all_inner_texts()
    assert [cell == "Yes" for cell in cells] == list(day.items.values())
    assert int(result.inner_text()) == sum(day.items.values())
    assert "Ultra-processed" in demo.page.locator("#foods").inner_text()
    assert demo.page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_calcium_shows_its_pictures_and_ends_with_its_sources(visit, plain_context):
    demo = visit(PHONE)
    demo.choose("telegram", instrument="calcium")
    week = {"milk": Eaten(7, PORTIONS[1]), "pizza": Eaten(1, PORTIONS[0])}
    respondent = WeekRespondent(week, 15, voice_at(15, plain_context, "en", "telegram"), Random(0))
    result = demo.page.locator("#result")

    answer_until(demo, respondent, result.count)

    assert demo.page.get_by_alt_text("Four glasses").first.evaluate("image => image.naturalWidth") > 0
    assert demo.page.locator(".result th[scope=row]").all_inner_texts() == ["Milk", "Pizza"]
    sources = [int(cell) for cell in demo.page.locator(".result td").all_inner_texts()]
    assert int(result.inner_text()) == pytest.approx(sum(sources), abs=1)
    assert "7 of 7 days" in demo.page.locator("#foods").inner_text()


def test_the_web_link_is_the_respondents_page_and_the_panel_follows_it(visit):
    demo = visit()
    demo.page.get_by_role("radio", name="Web link").check()
    link = demo.page.frame_locator("#browser")
    link.get_by_role("button", name="I agree").click()
    expect(demo.page.locator("#example")).to_be_visible()
    demo.page.locator("#example").click()
    link.get_by_role("button", name="Next").click()

    expect(link.locator("#question")).to_contain_text("for lunch")
    expect(demo.page.locator("#foods")).to_contain_text("Eggs")
    expect(demo.box).to_be_hidden()
