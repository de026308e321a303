import json
from dataclasses import replace
from pathlib import Path

import pytest

from bot.operations.inbox import NotDone, close, current_thread, reply
from study.inbox import count_threads
from study.payments.paying import mark_paid
from study.payments.reading import read_payments
from study.tables import inbox
from testkit.airtime import interview, owe, write_paying_study
from testkit.backups import Stores
from testkit.rounds import TODAY, Field, utc
from testkit.traces import AMINA, GRACE, HERS, PHONE, erase, places_with
from testkit.web_link import visiting

WHEN, PERSON = "When do I get my airtime?", "I want to talk to someone"


@pytest.fixture
async def field(live):
    write_paying_study()
    async with live.running():
        yield Field(live)


async def at_breakfast(field, channel="sms"):
    field.enrol(AMINA)
    await field.say(phone := field.bot.phone(channel), "hi")
    return phone, await field.say(phone, "1")


async def written(bot):
    return [row.text for row in await bot.rows(inbox, inbox.c.at)]


async def staff(field, act, *text):
    """Acts on the first thread. Returns the texts that were sent."""
    thread = await current_thread(field.bot.worker, (await field.bot.rows(inbox))[0].thread)
    await act(field.bot.worker, thread, str(len(thread.entries)), "supervisor", *text)
    return [sent.message.text for sent in await field.settle()]


def give_contact(contact):
    Path("study.toml").write_text(f'contact = "{contact}"\n{Path("study.toml").read_text()}')


def foods(field):
    return [food["words"] for food in json.loads(field.interviews()[-1].record)["foods"]]


async def test_airtime_is_answered_before_during_and_after(live, field):
    field.enrol(AMINA)
    phone = live.phone("sms")
    assert await field.say(phone, WHEN) == "We give KES 50 of airtime for a finished interview, while funds last."
    phone, question = await at_breakfast(field)
    assert await field.say(phone, WHEN) == f"You get KES 50 of airtime if you finish.\n{question}"
    await field.finish(phone)
    assert await field.say(phone, WHEN) == "Your KES 50 of airtime is on its way."
    field.sql(mark_paid, field.sql(read_payments)[0], "staff", live.worker.settings.payments_file, live.clock())
    live.clock.advance(days=3)
    assert await field.say(phone, WHEN) == "We sent your KES 50 of airtime on 2026-03-04."
    assert len(field.interviews()) == 1


async def test_a_food_beside_the_question_is_taken_and_the_answer_is_the_same(field):
    phone, _ = await at_breakfast(field)
    assert "You get KES 50 of airtime if you finish." in await field.say(phone, f"I ate a banana. {WHEN}")
    assert foods(field) == ["banana"]


async def test_it_is_read_and_answered_in_her_language(live):
    texts = {"words.support.airtime": "crédit", "words.support.around": "où, est, mon", "airtime.none": "Aucun crédit."}
    french = live.context.wordings["fr"].reworded(texts, own=True)
    live.context = replace(live.context, wordings={**live.context.wordings, "fr": french})
    async with live.running():
        field, phone = Field(live), live.phone("telegram")
        assert await field.say(phone, "Où est mon credit ?") == "Aucun crédit."
        question = await field.say(phone, "bonjour")
        assert await field.say(phone, WHEN) == f"Aucun crédit.\n{question}"


async def test_a_study_with_no_airtime_says_so_and_then_falls_silent(bot):
    field, phone = Field(bot), bot.phone("telegram")
    answers = [await field.say(phone, WHEN) for _ in range(11)]
    assert answers == ["This survey gives no airtime or payment."] * 10 + [None]


async def test_a_shared_phone_hears_of_each_person_and_a_stranger_of_nobody(live, field):
    field.enrol(AMINA, GRACE | {"phone": PHONE})
    field.sql(owe, live.clock(), GRACE["id"])
    assert "Gracious" in (text := await field.say(live.phone("sms"), WHEN)) and text.endswith("is on its way.")
    assert "no airtime due" in await field.say(live.phone("telegram"), WHEN)


async def test_what_she_writes_to_staff_is_no_answer_until_she_goes_back(live, field):
    phone, _ = await at_breakfast(field)
    assert "Send CONTINUE" in await field.say(phone, PERSON)
    assert "Sent to the survey team" in await field.say(phone, payload := phone.text("is rice safe for my baby"))
    assert [await field.say(phone, each) for each in (payload, "2")] == [None, None]
    assert field.sql(count_threads) == {"waiting": 1}
    assert await staff(field, reply, "Ask {her} nurse") == [
        "Survey team: Ask {her} nurse\nSend CONTINUE to go back to the survey."
    ]
    assert field.sql(count_threads) == {"answered": 1}
    assert "What did you eat" in await field.say(phone, "continue")
    await field.say(phone, "banana")
    assert await written(live) == [PERSON, "is rice safe for my baby", "2", "Ask {her} nurse"]
    assert foods(field) == ["banana"]


async def test_closing_brings_the_question_back(field):
    phone, question = await at_breakfast(field)
    await field.say(phone, PERSON)
    assert await staff(field, close) == [f"The survey team has closed this chat. Back to the survey:\n{question}"]
    await field.say(phone, "banana")
    assert foods(field) == ["banana"] and field.sql(count_threads) == {"closed": 1}


async def test_a_reply_obeys_the_window_and_stop(live, field):
    phone, _ = await at_breakfast(field, "whatsapp")
    await field.say(phone, PERSON)
    live.clock.advance(hours=25)
    with pytest.raises(NotDone, match="window_closed"):
        await staff(field, reply, "Hello")
    await field.say(phone, "anyone there?")
    assert await staff(field, reply, "Hello") == ["Survey team: Hello\nSend CONTINUE to go back to the survey."]
    await field.say(live.phone("sms"), "STOP")
    with pytest.raises(NotDone, match="stopped"):
        await staff(field, reply, "Hello")
    assert await staff(field, close) == []


async def test_at_the_daily_cap_nothing_goes_and_her_next_message_is_no_answer(live, field):
    phone, question = await at_breakfast(field)
    await field.say(phone, PERSON)
    live.worker.settings.paid_messages_per_day = 3
    with pytest.raises(NotDone, match="paid_messages_per_day"):
        await staff(field, reply, "Hello")
    assert await staff(field, close) == []
    live.worker.settings.paid_messages_per_day = 100
    assert await field.say(phone, "and what about rice") == question


async def test_the_bot_keeps_out_of_the_chat_until_it_has_gone_quiet(live):
    write_paying_study((TODAY, TODAY))
    async with live.running():
        field = Field(live)
        phone, _ = await at_breakfast(field)
        await field.say(phone, PERSON)
        assert await field.run(utc("03-04T11:50")) == []
        assert "What did you eat" in (await field.next_message()).message.text
        await field.say(phone, "banana")
        assert foods(field) == ["banana"]


async def test_on_the_web_the_page_says_where_her_words_go(live, field):
    field.enrol(AMINA)
    async with visiting(field) as visitor:
        await (her := visitor(AMINA["id"])).agree()
        await her.send(text=PERSON)
        text = (await her.open()).text
        assert "goes to them" in text and "cannot reply on this page" in text
        assert "Sent to the survey team" in (await her.send(text="ring me after six")).text
        with pytest.raises(NotDone, match="no_channel"):
            await staff(field, reply, "Hello")
        assert "What did you eat" in (await her.press("Back to the survey")).text
    assert await written(live) == [PERSON, "ring me after six"]


@pytest.mark.parametrize("people", [[], [AMINA], [AMINA, GRACE | {"phone": PHONE}]], ids=["unlisted", "own", "shared"])
async def test_erasure_empties_her_thread_for_good(live, field, people):
    field.enrol(*people) if people else None
    await field.say(live.phone("sms"), f"zorblat. {PERSON}")
    await Stores({}).backup(live.clock())
    assert len(await written(live)) == 1
    await erase(live, AMINA["id"] if people else PHONE)
    await Stores({}).restore(live.clock(), merge=True)
    assert await places_with(live, "zorblat", HERS[0]) == set()


async def test_she_may_ask_after_the_interview(live, field):
    field.enrol(AMINA)
    await interview(field, phone := live.phone("whatsapp"))
    assert "told the survey team" in await field.say(phone, PERSON)
    await field.say(phone, phone.voice_note())
    assert [(row.kind, row.respondent_id) for row in await live.rows(inbox, inbox.c.at)] == [
        ("message", AMINA["id"]),
        ("attachment", AMINA["id"]),
    ]


async def test_a_sum_that_has_not_come_is_no_meal(field):
    phone, question = await at_breakfast(field)
    assert await field.say(phone, "I didn't get my KES 50") == f"You get KES 50 of airtime if you finish.\n{question}"
    await field.finish(phone)
    assert await field.say(phone, "Where is my KES 50?") == "Your KES 50 of airtime is on its way."


@pytest.mark.parametrize("text", ["My number is 0722123456", "0722 123 456", "+254722123456"])
async def test_a_number_given_after_the_interview_reaches_the_inbox(live, field, text):
    field.enrol(AMINA)
    await interview(field, phone := live.phone("whatsapp"))
    assert "told the survey team" in await field.say(phone, text)
    assert await written(live) == [text]


async def test_a_reply_before_the_interview_leaves_the_invitation_open(live):
    write_paying_study((TODAY, TODAY))
    async with live.running():
        field, phone = Field(live), live.phone("sms")
        field.enrol(AMINA)
        await field.next_message()
        await field.say(phone, PERSON)
        assert "Send CONTINUE" in (await staff(field, reply, "We are the university."))[0]
        assert "do you agree" in await field.say(phone, "HI")
        await field.finish(phone)
        await field.say(phone, PERSON)
        assert await staff(field, reply, "Yes?") == ["Survey team: Yes?"]
        await field.say(phone, "hello")
        assert (await written(live))[-1] == "hello"


async def test_the_closed_page_gives_her_airtime_and_the_contact(live):
    write_paying_study()
    give_contact("Office 0700")
    async with live.running():
        (field := Field(live)).enrol(AMINA)
        async with visiting(field) as visitor:
            await (her := visitor(AMINA["id"])).agree()
            await her.finish()
            text = (await her.open()).text
            assert "KES 50 of airtime is on its way" in text and "Questions: Office 0700" in text
            await field.settle()
            field.sql(mark_paid, field.sql(read_payments)[0], "staff", live.worker.settings.payments_file, live.clock())
            assert "We sent your KES 50" in (await her.open()).text
