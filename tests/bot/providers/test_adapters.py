"""What is rendered is what the provider shows, through the real SDKs."""

from dataclasses import replace

import pytest

from bot.providers.messages import Address, Outgoing
from bot.providers.render import render, render_typed
from dialogues.engine.messages import Message, Option
from testkit.live import reply_to
from testkit.telegram import bad_request
from testkit.twilio import twilio_error


def menu(text, *labels, **more):
    return Message(text, tuple(Option(n, label) for n, label in enumerate(labels, 1)), token="t7", **more)


MESSAGES = [
    menu("*bœuf* <b>&</b> {{2}} 🍌"),
    menu("Oil?\n\nSay so.", "Yes", "No"),
    menu("You ate: " + "rice, " * 150 + "tea", *(f"Kind {n}" for n in range(10)), menu_label="Choose"),
    menu("Which?", "Bread, brown or with whole grains", "x " * 50 + "y"),
    menu("line\n" * 59 + "end", *"abcdefghij"),
    menu("word " * 1000 + "end", "Yes", "No"),
    menu("Which cube?", *map(str, range(1, 11)), listed=False, picture="cubes"),
    menu("food " * 300 + "end", "Bigger", "Smaller", picture="cube-3"),
]


@pytest.fixture
async def deliver(bot):
    async def deliver(channel, message):
        phone = bot.phone(channel)
        phone.text("opens the chat")
        address = Address(channel, str(phone.id).removeprefix("whatsapp:"))
        shown = []
        for part in render(channel, message):
            about = {"id": "m", "interview_id": "i", "queued_at": bot.clock(), "base_url": bot.twilio.public_url}
            outgoing = Outgoing(address=address, content=part, typed=render_typed(channel, message), **about)
            await bot.worker.providers.for_address(address).send(outgoing)
            shown.append(await reply_to(phone))
        return tuple(shown)

    return deliver


def with_row_numbers(part):
    if part.style != "list":
        return part
    rows = (replace(row, description=row.description or str(n)) for n, row in enumerate(part.buttons, 1))
    return replace(part, buttons=tuple(rows))


@pytest.mark.parametrize("channel", ["telegram", "whatsapp", "sms"])
async def test_every_kind_of_message_arrives_whole(deliver, channel):
    for message in MESSAGES:
        assert await deliver(channel, message) == tuple(map(with_row_numbers, render(channel, message)))


async def test_a_photo_is_uploaded_once_and_again_if_telegram_forgets_it(bot, deliver):
    for _ in range(2):
        await deliver("telegram", menu("Which?", picture="cubes"))
    assert len(bot.telegram.files) == 1
    bot.telegram.files.clear()
    (shown,) = await deliver("telegram", menu("Which?", picture="cubes"))
    assert shown.picture == "cubes"


@pytest.mark.parametrize("channel", ["telegram", "whatsapp"])
async def test_a_refused_picture_costs_no_question(bot, deliver, channel):
    bot.telegram.faults["sendPhoto"] = [bad_request("IMAGE_PROCESS_FAILED")]
    bot.twilio.faults["Messages"] = [twilio_error(21620)]
    message = menu("Which?", "Bigger", "Smaller", picture="cubes")
    assert await deliver(channel, message) == (replace(render(channel, message)[0], picture=None),)


async def test_menus_of_one_shape_share_a_template_that_holds_no_answer(bot, deliver):
    await deliver("whatsapp", menu("Was the fish fried?", "Yes", "No"))
    await deliver("whatsapp", menu("Du sucre ?", "Oui", "Non"))
    assert len(bot.twilio.templates) == 1
    assert "fish" not in str(bot.twilio.templates)


async def test_with_no_template_a_menu_is_numbered_and_creation_rests(bot, deliver):
    bot.twilio.faults["Content"] = [twilio_error(20404, 404)]
    for _ in range(2):
        (shown,) = await deliver("whatsapp", menu("Oil?", "Yes", "No"))
        assert shown.text == "Oil?\n1 Yes\n2 No"
    assert bot.twilio.calls.count("Content") == 1


async def test_a_deleted_template_costs_no_question_and_is_made_again(bot, deliver, monkeypatch):
    monkeypatch.setattr("bot.providers.twilio.menus.RETRY_CREATION_AFTER", 0)
    for _ in range(2):
        await deliver("whatsapp", menu("Oil?", "Yes", "No"))
    bot.twilio.templates.clear()
    (shown,) = await deliver("whatsapp", menu("Oil?", "Yes", "No"))
    assert shown.text == "Oil?\n1 Yes\n2 No"
    (shown,) = await deliver("whatsapp", menu("Oil?", "Yes", "No"))
    assert shown.style == "buttons"
