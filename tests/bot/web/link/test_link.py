"""The link with no provider, no setting and no script."""

import asyncio
import logging
from dataclasses import replace

import pytest

from bot.logs import JsonLines
from bot.operations.roster import renew_codes, set_active
from bot.simulation.play import play
from dialogues.own_questions.definition import OwnQuestion
from dialogues.record import Record
from study.export.interviews import CHANNELS
from study.roster.codes import new_code
from testkit.live import LiveBot
from testkit.rounds import Field, utc, write_study
from testkit.turns import default_context, sample_day
from testkit.web_link import visiting

AMINA = {"id": "007", "name": "Amina", "language": "en", "country": "KE", "channel": "web"}


@pytest.fixture
async def field():
    bot = LiveBot(default_context())
    async with bot.running(public_url=None):
        field = Field(bot)
        field.enrol(AMINA)
        yield field


@pytest.fixture
async def visit(field):
    async with visiting(field) as visit:
        yield visit


def with_options(field, **options):
    config = field.bot.worker.config
    config.context = replace(config.context, options=replace(config.context.options, **options))


async def test_a_whole_interview_scores_as_a_chat_does_and_then_shows_nothing_of_it(field, visit):
    her = visit("007")
    await her.agree()
    closing = await her.finish()
    assert closing.text.endswith("Thank you very much for your time!")
    assert "scored" not in closing.text

    last, turns = her.last, len(await field.bot.said())
    pages = [await her.post(last), await her.open(), await her.send(button="back"), await her.send(text="remove rice")]
    for page in pages:
        assert page.lines[-1] == "Your answers are saved, thank you. There is nothing more to do for now."
        assert (page.field, list(page.buttons)) == (None, ["No more messages", "Delete my data"])
        assert "Amina" not in page.html
    assert len(await field.bot.said()) == turns
    (row,) = field.interviews()
    assert (row.status, row.channel, row.respondent_id) == ("finished", "web", "007")
    assert (
        Record.model_validate_json(row.record).score
        == play(sample_day("en"), default_context(), "telegram").record.score
    )


async def test_feedback_is_shown_once(field, visit):
    with_options(field, feedback=True)
    her = visit("007")
    await her.agree()
    assert "Your day scored" in (await her.finish()).text
    assert "scored" not in (await her.post(her.last)).text + (await her.open()).text


async def test_a_preview_changes_nothing_and_learns_no_name(field, visit):
    her = visit("007")
    for response in (await her.http.head(her.url), await her.http.get(her.url)):
        assert response.status_code == 200 and "Amina" not in response.text
        assert (response.headers["cache-control"], response.headers["referrer-policy"]) == ("no-store", "no-referrer")
        assert "noindex" in response.headers["x-robots-tag"]
        assert response.headers["content-security-policy"].startswith("default-src 'none'")
    assert await field.bot.worker.store.load("web:007") is None


async def test_the_first_screen_is_in_her_language_or_offers_each(field, visit):
    field.enrol(AMINA | {"id": "fr", "language": "fr"}, {"id": "any"})
    assert '<html lang="fr" dir="ltr">' in (await visit("fr").open()).html
    her = visit("any")
    await her.open()
    assert "enquête" in (await her.press("Français")).text


async def test_an_answer_sent_again_or_from_an_old_page_is_not_taken_twice(field, visit):
    her = visit("007")
    breakfast = await her.agree()
    form = breakfast.hidden | {"text": "2 bananas"}
    pages = await asyncio.gather(her.post(form), her.post(form), her.post(form))
    assert {page.text for page in pages} == {(await her.open()).text}
    assert "lunch" in her.page.text

    stale = await her.post(breakfast.hidden | {"text": "mango"})
    assert "Not used: mango" in stale.text and "lunch" in stale.text
    assert [said for _, said in await field.bot.said()][2:] == ["2 bananas"]


@pytest.mark.parametrize("words", ["2 eggs", "eggs 2"])
async def test_ticks_and_words_are_all_kept_and_a_button_never_drops_them(field, visit, words):
    her = visit("007")
    await her.agree()
    await her.send(text="vegetable stew")
    assert "one kind of answer" in (await her.press("Nothing", text="<b>rice</b>")).text
    assert "&lt;b&gt;rice&lt;/b&gt;</textarea>" in her.page.html
    assert "choose or write" in (await her.send()).text
    while not her.page.boxes:
        await her.press("Nothing")
    (first, one), (_, _), (third, three) = list(her.page.boxes.items())[:3]
    await her.send(**{one: "on", three: "on"}, text=words)
    await field.bot.quiet()
    foods = Record.model_validate_json(field.interviews()[0].record).foods
    assert {food.words.lower() for food in foods} >= {first.lower(), third.lower()}
    assert len(foods) == 4 and any("egg" in food.words for food in foods)


async def test_back_undoes_and_help_keeps_what_she_typed(visit):
    her = visit("007")
    await her.agree()
    await her.send(text="banana")
    assert "breakfast" not in her.page.text and "waking up" in (await her.press("Back")).text
    assert ">mango</textarea>" in (await her.press("Help", text="mango")).html


async def test_a_number_gets_a_number_pad(field, visit):
    with_options(field, questions=(OwnQuestion(id="size", kind="number", text={"en": "How many live with you?"}),))
    her = visit("007")
    await her.agree()
    await her.finish(until="How many live")
    assert her.page.field["inputmode"] == "decimal"
    assert "Thank you" in (await her.send(text="4")).text


async def test_ticked_boxes_can_screen_out_and_a_slip_can_be_undone(field, visit):
    choices = {crop: {"en": crop} for crop in ("maize", "beans", "kale")}
    keys = {"kind": "several", "choices": choices, "before_recall": True, "eligible_if": ("maize",)}
    with_options(field, questions=(OwnQuestion(id="crops", text={"en": "Which do you grow?"}, **keys),))
    her = visit("007")
    await her.agree()
    assert "different group" in (await her.send(**{"tick-2": "on", "tick-3": "on"})).text
    assert list((await her.press("Back")).boxes) == list(choices)
    assert "waking up" in (await her.send(**{"tick-1": "on", "tick-3": "on"})).text


async def test_an_interview_whose_time_is_up_shows_nothing(field, visit):
    her = visit("007")
    await her.agree()
    await her.send(text="banana")
    field.bot.clock.advance(hours=25)
    for page in (await her.send(text="mango"), await her.open()):
        assert "banana" not in page.html and "Begin" in page.buttons


async def test_a_wrong_renewed_or_withdrawn_link_gets_a_plain_page(field, visit):
    settings, her = field.bot.worker.settings, visit("007")
    await her.agree()
    await asyncio.to_thread(renew_codes, settings, ["007"])
    assert (await her.send(404, text="rice")).buttons == {}
    renewed = visit("007")
    assert (await renewed.open()).is_question
    await asyncio.to_thread(set_active, settings, ["007"], False)
    assert "no longer in use" in (await renewed.open(404)).text
    gone = await her.open(404)
    assert 'lang="en"' in gone.html and 'lang="fr"' in gone.html
    for code in (new_code(), "short", ""):
        her.url = f"{field.bot.url}/i/{code}"
        assert (await her.open(404)).html == gone.html


async def test_another_code_typed_in_joins_nobody(field, visit):
    field.enrol(AMINA | {"id": "008"})
    her = visit("007")
    await her.agree()
    assert "did not understand" in (await her.send(text=f"/start {field.code_of('008')}")).text
    assert len(await field.bot.said()) == 2


async def test_she_stops_comes_back_and_is_erased(field, visit):
    her = visit("007")
    await her.agree()
    await her.send(text="banana")
    assert (await her.press("No more messages")).text == "You will get no more messages."
    assert "lunch" in (await her.press("Take part")).text
    await her.press("Delete my data")
    assert "Nothing was deleted." in (await her.press("No, keep")).text and "lunch" in her.page.text
    await her.press("Delete my data")
    await her.open()
    assert "Your data is deleted" in (await her.press("Yes, delete")).text
    await her.open(404)
    await field.bot.worker.eraser.run()
    assert (await field.bot.said(), await field.bot.worker.store.load("web:007")) == ([], None)


async def test_an_answer_over_a_limit_can_be_sent_again(field, visit):
    her = visit("007")
    await her.agree()
    field.bot.worker.settings.sender_messages_per_minute = 1
    assert (await her.post(her.page.hidden | {"text": "banana"}, 429)).hidden["text"] == "banana"
    field.bot.clock.advance(minutes=1)
    assert "lunch" in (await her.send()).text


async def test_a_link_that_is_handed_out_works_on_any_day_of_a_round_and_once(field, visit):
    write_study(("2026-03-05", "2026-06-30"))
    her = visit("007")
    assert "Begin" not in (await her.open()).buttons
    await field.run(utc("03-05T06:00"))
    assert field.statuses() == ["planned"]
    await her.agree()
    await her.finish()
    await field.run(utc("03-07"))
    assert [(row.status, row.channel) for row in field.contacts()] == [("finished", "web")]
    assert "Begin" not in (await her.open()).buttons


def test_a_code_stays_out_of_the_log():
    code = new_code()
    record = logging.makeLogRecord({"name": "bot.x", "msg": f"Refused: https://example.org/i/{code}"})
    assert code not in JsonLines().format(record)


def test_the_exports_number_the_web_last():
    assert list(CHANNELS)[6:] == ["api_pictures", "enumerator", "web"]
