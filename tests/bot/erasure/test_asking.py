"""Her own request, in the chat."""

import pytest

from bot.config.wordings import builtin_wordings
from bot.erasure.requests import language_of_request
from dialogues.engine.turn import begin
from dialogues.reading.commands import command_in
from testkit.api import calling
from testkit.enumerator import joined, phoned
from testkit.live import ask, catch_up_of
from testkit.rounds import TOMORROW, write_study
from testkit.traces import AMINA, GRACE, HERS, PHONE, let_finish, places_with, tell_breakfast
from testkit.turns import NOW, default_context


@pytest.mark.parametrize("language", builtin_wordings())
def test_each_phrase_is_no_other_command_and_the_one_in_the_help_works(language):
    context, wording = default_context(), builtin_wordings()[language]
    state = begin("i", channel="sms", country=None, timezone="UTC", now=NOW, language=language)
    assert language_of_request(context, wording.texts["privacy.offer"]) == language
    assert not any(command_in(context, state, " ".join(each)) for each in wording.words("privacy.erase").phrases)


@pytest.mark.parametrize("text", ["delete rice", "delete my dates", "remove my tea", "effacer mes dattes", "futa wali"])
def test_a_correction_is_no_request(text):
    assert not language_of_request(default_context(), text)


@pytest.mark.parametrize("has_roster", [False, True])
async def test_she_asks_confirms_and_is_gone(either, has_roster):
    live, phone = either.bot, either.bot.phone("sms")
    either.enrol(*[AMINA, GRACE] * has_roster)
    await tell_breakfast(either, live.phone("whatsapp"))
    await tell_breakfast(either, phone)
    assert "DELETE MY DATA" in await either.say(phone, "?")
    assert "cannot be undone" in await either.say(phone, "Please delete my data!")
    assert "Your data is deleted" in await either.say(phone, "Yes")
    assert await either.say(phone, "thanks") is None
    await let_finish(live)
    assert await places_with(live, *HERS) == set()
    assert await either.say(live.phone("whatsapp"), "hi") is None
    assert await places_with(live, *HERS) == set()
    assert await either.say(phone, "START")
    assert len(either.interviews()) == (not has_roster)


@pytest.mark.parametrize("reply", ["no", "1", "ok", "rice"])
async def test_any_other_reply_keeps_all_and_answers_nothing(field, reply):
    phone = field.bot.phone("sms")
    question, said = await tell_breakfast(field, phone), await field.bot.said()
    await field.say(phone, "delete my data")
    assert await field.say(phone, reply) == f"Nothing was deleted.\n{question}"
    assert await field.bot.said() == said
    await field.say(phone, "yes")
    assert "transcripts" in await places_with(field.bot, "zorblat")


async def test_a_button_confirms_after_the_end_and_in_her_language(field):
    phone = field.bot.phone("telegram", 987654321)
    await field.say(phone, "hi")
    await field.finish(phone)
    question = await ask(phone, "effacer mes données")
    assert "sont effacées" in await field.say(phone, phone.tap(question, question.buttons[0]))
    await let_finish(field.bot)
    assert (field.interviews(), await places_with(field.bot, "987654321")) == ([], set())


@pytest.mark.parametrize(
    ("channel", "texts"),
    [
        ("whatsapp", ["STOP", "delete my data", "yes"]),
        ("whatsapp", ["stop and delete my data", "delete my data"]),
        ("sms", ["STOP", "delete my data"]),
    ],
)
async def test_it_works_after_she_has_opted_out(field, channel, texts):
    phone = field.bot.phone(channel)
    await tell_breakfast(field, phone)
    await field.say(phone, texts[0])
    assert field.interviews()[0].status == "stopped"
    for text in texts[1:]:
        await field.say(phone, text)
    await let_finish(field.bot)
    assert await places_with(field.bot, *HERS) == set()


async def test_a_yes_to_a_later_invitation_erases_nothing(field):
    write_study((TOMORROW, TOMORROW), channel="sms")
    field.enrol(AMINA)
    phone = field.bot.phone("sms")
    await field.bot.wait(hours=12)
    assert "cannot be undone" in await field.say(phone, "delete my data")
    assert "invites you" in (await field.next_message()).message.text
    assert "agree" in await field.say(phone, "yes")
    assert "respondents" in await places_with(field.bot, "HER-0417")


async def test_on_a_shared_phone_she_says_who_she_is_and_the_other_goes_on(field):
    phone = field.bot.phone("sms")
    field.enrol(AMINA, GRACE | {"phone": PHONE})
    for text in ("hi", "Gracious", "1", "quuxle"):
        await field.say(phone, text)
    assert "Who is writing" in await field.say(phone, "delete my data")
    assert "for Aminata" in await field.say(phone, "1")
    assert "others who use this phone" in await field.say(phone, "yes")
    await let_finish(field.bot)
    assert await places_with(field.bot, "HER-0417", "Aminata") == set()
    assert await field.say(phone, "rice")
    assert [(row.respondent_id, row.status) for row in field.interviews()] == [("OTHER-22", "open")]


async def test_an_enumerator_erases_nobody_by_typing_it(field):
    field.enrol(*phoned("K1"))
    enumerator = await joined(field)
    await enumerator.begin("K1")
    assert "DELETE" not in await enumerator.say("?")
    await enumerator.say("delete my data")
    await enumerator.say("yes")
    assert [row.respondent_id for row in field.interviews()] == ["K1"]


async def test_twilios_list_does_not_bring_her_messages_back(live):
    phone = live.phone("sms")
    async with live.running():
        await catch_up_of(live.worker).run()
        for text in ("START", "1", "1", "zorblat", "delete my data", "yes"):
            live.clock.advance(seconds=2)
            await ask(phone, text)
        await let_finish(live)
        await catch_up_of(live.worker).run()
        assert await places_with(live, *HERS) == set()
        live.clock.advance(seconds=2)
        await ask(phone, "START")
        await catch_up_of(live.worker).run()
        assert await live.said() == [("text", "START")]


async def test_it_works_through_the_api_which_then_leaves_her_out(live):
    async with calling(live) as caller:
        await caller.post("/respondents", [AMINA, GRACE])
        for text in ("hi", "1", "zorblat"):
            await caller.say(text, "HER-0417")
        assert not (await caller.say("delete my data", "HER-0417"))["over"]
        farewell = await caller.say("yes", "HER-0417")
        assert "is deleted" in farewell["replies"][0]["text"] and farewell["status"] == "stopped"
        await let_finish(live)
        silence = await caller.say("hi", "HER-0417")
        assert (silence["replies"], silence["status"]) == ([], "stopped")
        saved = await caller.post("/respondents", [GRACE, AMINA])
        assert ([each["id"] for each in saved["respondents"]], saved["erased"]) == (["OTHER-22"], ["HER-0417"])
        assert await places_with(live, *HERS) == set()
