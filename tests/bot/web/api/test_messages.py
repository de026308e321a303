import asyncio

import pytest

from bot.conversation.parts import ANSWERS_KEPT
from dialogues.wording.gsm import to_gsm
from study.tables import interviews
from testkit.api import calling
from testkit.rounds import TODAY, Field, utc, write_study


def texts(answers):
    return "\n".join(reply["text"] for answer in answers for reply in answer["replies"])


@pytest.mark.parametrize("display", ["text", "sms", "pictures"])
async def test_a_whole_interview(api, display):
    answers = await api.interview(display=display)
    last = answers[-1]
    assert (last["status"], last["result"]["id"]) == ("finished", last["interview_id"])
    assert last["result"]["channel"] == {"text": "api"}.get(display, f"api_{display}")
    assert not any(answer["result"] for answer in answers[:-1])
    first = answers[0]["replies"][0]
    assert [f"{each['number']} {each['label']}" in first["text"] for each in first["options"]] == [True, True]
    pictures = {reply["picture_url"] for answer in answers for reply in answer["replies"]} - {None}
    assert bool(pictures) == (display == "pictures")
    for url in pictures:
        assert await api.bot.status_of(url.removeprefix("https://bot.example.org")) == 200
    assert (to_gsm(texts(answers)) == texts(answers)) == (display == "sms")

    assert (await api.bot.worker.store.backlog())["outboxes"] == 0
    assert len(await api.bot.said()) == len(answers)
    while not (stored := (await api.get("/results"))["results"]):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    assert stored[0].items() >= last["result"].items()


async def test_a_repeat_changes_nothing_and_gets_the_same(live, storage):
    async with calling(live, **storage) as api:
        first, *others = await asyncio.gather(*(api.say("Hi", message_id="a") for _ in range(4)))
        assert others == [first] * 3
        second = await api.say("1", message_id="b")
    async with calling(live, **storage) as api:
        assert [await api.say("Hi", message_id="a"), await api.say("2", message_id="b")] == [first, second]
        assert first != second
        assert await live.said() == [("text", "Hi"), ("text", "1")]
        for _ in range(ANSWERS_KEPT):
            await api.say("help")
        await api.say("Hi", message_id="a", status=409)


async def test_opting_out_holds_on_every_display(api):
    await api.say("Hi")
    stopped = await api.say("STOP")
    assert (stopped["status"], stopped["over"], len(stopped["replies"])) == ("stopped", True, 1)
    silent = await api.say("Hi", display="sms")
    assert (silent["status"], silent["replies"]) == ("stopped", [])
    assert not (await api.say("START"))["over"]


async def test_a_message_over_the_limit_is_refused_and_not_held(live):
    async with calling(live, sender_messages_per_minute=1) as api:
        message = {"respondent_id": "7", "message_id": "b", "text": "1"}
        live.clock.advance(seconds=60 - live.clock().second)
        await api.post("/messages", message | {"message_id": "a", "text": "Hi"})
        await api.post("/messages", message, 429)
        await live.wait(minutes=2)
        assert len(await live.said()) == 1
        assert (await api.post("/messages", message))["replies"]


async def test_an_interview_expires_and_a_voice_note_is_answered(api):
    first = await api.say("Hi")
    assert (await api.say(""))["replies"]
    await api.bot.wait(hours=25)
    assert [row.status for row in await api.bot.rows(interviews)] == ["expired"]
    assert (await api.say("Hi"))["interview_id"] != first["interview_id"]


async def test_her_rounds_count_though_we_never_write_to_her(live):
    write_study((TODAY, TODAY), ("2026-03-10", "2026-03-12"))
    field = Field(live)
    async with calling(live) as api:
        await api.post("/respondents", [{"id": id, "phone": f"+25471234567{id}", "channel": "api"} for id in "12"])
        stranger = [await api.say("Hi", "3") for _ in range(2)]
        assert [(len(a["replies"]), a["over"], a["interview_id"]) for a in stranger] == [
            (1, True, None),
            (0, True, None),
        ]

        await field.settle()
        begun = await api.say("Hi", "1")
        await field.settle()
        result = (await api.interview("1"))[-1]["result"]
        assert (result["id"], result["respondent_id"], result["round"]) == (begun["interview_id"], "1", "r1")
        await field.run(utc("03-06"))
        early = await api.say("Hi", "1")
        assert (len(early["replies"]), early["over"], early["result"]) == (1, True, None)
        await api.say("STOP", "2")

        await field.run(utc("03-14"))
        assert field.sent == []
        assert [each["status"] for each in (await api.get("/respondents/1"))["contacts"]] == ["finished", "missed"]
        assert field.statuses("2")[-1] == "opted_out"
