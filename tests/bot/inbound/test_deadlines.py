from dataclasses import replace

from dialogues.own_questions.definition import OwnQuestion
from study.tables import interviews
from testkit.enumerator import joined, phoned
from testkit.live import ask
from testkit.rounds import Field


async def write_ahead_of_the_timer(bot, phone, monkeypatch):
    async def none_due(*_):
        return []

    monkeypatch.setattr(bot.worker.store, "claim_timers", none_due)
    bot.clock.advance(hours=25)
    await ask(phone, "hi")
    return await bot.rows(interviews, interviews.c.started_at)


async def test_an_interview_expires_even_if_she_writes_before_its_timer_fires(live, monkeypatch):
    async with live.running() as bot:
        phone = bot.phone("sms")
        await ask(phone, "hi")
        assert [row.status for row in await write_ahead_of_the_timer(bot, phone, monkeypatch)] == ["expired", "open"]


async def test_it_is_then_finished_if_only_the_studys_own_questions_were_left(live, monkeypatch):
    questions = (OwnQuestion(id="usual", text={"en": "A usual day?"}),)
    live.context = replace(live.context, options=replace(live.context.options, questions=questions))
    async with live.running() as bot:
        phone = bot.phone("sms")
        replies = [await ask(phone, words) for words in ("hi", "1", "1", *"000", "1")]
        assert "A usual day?" in replies[-1].text
        old, new = await write_ahead_of_the_timer(bot, phone, monkeypatch)
        assert (old.status, new.status) == ("finished", "open")
        assert old.gdqs is not None


async def test_an_enumerator_is_not_told_to_send_start_when_an_interview_runs_too_long(live):
    async with live.running(turns_per_interview=2):
        field = Field(live)
        field.enrol(*phoned("A"))
        enumerator = await joined(field)
        await enumerator.begin("A")
        assert "[This interview has run too long, and is closed.]" in await enumerator.say("1")
