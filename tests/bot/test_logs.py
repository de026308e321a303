import json
import logging
from dataclasses import replace

import pytest

from bot.logs import JsonLines
from testkit.live import ask
from testkit.telegram import SECRET, TOKEN, telegram_error
from testkit.twilio import AUTH_TOKEN, twilio_error

PRIVATE = ("254712345678", "987654321", "mandazi", "hunter2", TOKEN, SECRET, AUTH_TOKEN)


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "bot")

    def read():
        lines = [JsonLines().format(record) for record in caplog.records]
        assert not [word for word in PRIVATE for line in lines if word in line]
        return [json.loads(line) for line in lines]

    return read


async def test_a_providers_errors_are_logged_by_code_and_interview(live, log):
    live.twilio.faults["Messages"] = [twilio_error(21211, message="+254712345678 is not valid")]
    live.telegram.faults["sendMessage"] = [telegram_error(401, "Unauthorized")]
    async with live.running() as bot:
        await bot.twilio.post(bot.phone("sms").text("mandazi"))
        await ask(bot.phone("telegram", 987654321), "mandazi")
    messages = {line["channel"]: line["message"] for line in log() if "interview" in line}
    assert "21211" in messages["sms"]
    assert "InvalidToken" in messages["telegram"]


async def test_a_traceback_tells_what_and_where_but_quotes_nothing(live, log):
    class BrokenMatcher:
        def __getattr__(self, name):
            try:
                return {}["mandazi"]
            except KeyError as error:
                raise RuntimeError(f"mandazi from +254712345678 with {AUTH_TOKEN}") from error

    live.context = replace(live.context, matcher=BrokenMatcher())
    async with live.running() as bot:
        for text in ("hi", "1", "1", "mandazi"):
            await bot.twilio.post(bot.phone("sms").text(text))
    (errors,) = [line["errors"] for line in log() if "errors" in line]
    assert [error["type"] for error in errors] == ["RuntimeError", "KeyError"]
    assert errors[0]["at"][-1].endswith("__getattr__")


def test_what_libraries_log_is_cut_down(log):
    logging.getLogger("telegram.Bot").critical("Received data was %r", {"text": "mandazi"})
    logging.getLogger("asyncio").error("Task exception was never retrieved\nfuture: <Task ValueError('mandazi')>")
    logging.getLogger("uvicorn.error").error("%s", f"/bot{TOKEN}/x redis://:hunter2@host whatsapp:+254712345678")
    assert [line["message"] for line in log()] == [
        "Received data was %r",
        "Task exception was never retrieved",
        "/bot***/x redis://***@host whatsapp:***",
    ]


def test_the_study_packages_values_are_filled_in(log):
    logging.getLogger("study.review").error("It failed: %s", "ValueError")
    assert [line["message"] for line in log()] == ["It failed: ValueError"]
