import asyncio
import json
from datetime import UTC, datetime

from typer.testing import CliRunner

from bot.cli.failed import app
from bot.errors import UserError
from testkit.live import ask, reply_to
from testkit.twilio import twilio_error


async def failed(*arguments):
    return await asyncio.to_thread(CliRunner().invoke, app, arguments)


async def lines_of(command):
    return [json.loads(line) for line in (await failed(command, "--json")).stdout.splitlines()]


async def test_only_a_current_question_to_someone_still_in_is_sent_again_and_only_once(live):
    live.clock.advance(seconds=(datetime.now(UTC) - live.clock()).total_seconds() - 25 * 3600)
    async with live.running(twilio_catch_up=False) as bot:
        expired, waiting, moved_on, stopped = (bot.phone("sms", f"+25471234567{n}") for n in range(4))
        closed = bot.phone("whatsapp", "+254712345679")
        for phone in (expired, waiting, moved_on, stopped, closed):
            bot.twilio.faults["Messages"] = [twilio_error(63016 if phone is closed else 21408)]
            await bot.twilio.post(phone.text("hi"))
            await bot.quiet()
            await bot.wait(hours=25 if phone is expired else 0)
        await ask(moved_on, "1")
        await bot.twilio.post(bot.phone("whatsapp", stopped.id).text("STOP"))

        listed = await failed("list")
        assert listed.stdout.count("Twilio error 21408") == 4
        assert "71234567" not in listed.output
        results = [line["result"] for line in await lines_of("resend")]
        assert results == ["stale", "queued", "stale", "opted_out", "needs_template"]
        assert "English" in (await reply_to(waiting)).text
        assert len(await lines_of("list")) == 4
        assert "queued" not in (await failed("resend")).stdout
        await bot.quiet()
        assert [await bot.unread(phone) for phone in (expired, waiting, moved_on, stopped, closed)] == [0] * 5
        assert "No failed message has the id x" in str((await failed("resend", "x")).exception)


async def test_with_no_data_it_names_the_setting():
    error = (await failed("list")).exception
    assert isinstance(error, UserError)
    assert "DIETCHAT_DATA_DIR" in str(error)
