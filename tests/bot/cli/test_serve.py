"""`dietchat serve` and `export` as real processes."""

import asyncio
import json
import os
import re
import signal
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import psutil
import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.settings import Settings
from bot.errors import UserError
from bot.operations.storage import check_storage
from testkit.live import TwilioPhone, ask, eventually, reply_to
from testkit.servers import free_port
from testkit.turns import sample_answers, turns_of

pytestmark = pytest.mark.slow

DIETCHAT = [sys.executable, "-c", "from bot.cli.main import main; main()"]


def environment(settings):
    return os.environ | {f"DIETCHAT_{name.upper()}": value for name, value in settings.items()}


@asynccontextmanager
async def serving(twilio, settings, *options, program=DIETCHAT):
    port = free_port()
    twilio.bot_url = f"http://127.0.0.1:{port}"
    command = [*program, "serve", "--port", str(port), *options]
    process = await asyncio.create_subprocess_exec(*command, env=environment(settings))
    try:
        async with asyncio.timeout(60):
            while not await is_healthy(twilio):
                assert process.returncode is None
                await asyncio.sleep(0.1)
        yield process
    finally:
        if process.returncode is None:
            process.send_signal(signal.SIGTERM)
        await process.wait()


async def is_healthy(twilio):
    try:
        async with twilio.http.get(f"{twilio.bot_url}/healthz") as response:
            return response.status == 200
    except aiohttp.ClientConnectionError:
        return False


async def exported(settings):
    command = [*DIETCHAT, "export", "--json"]
    process = await asyncio.create_subprocess_exec(*command, env=environment(settings), stdout=asyncio.subprocess.PIPE)
    output, _ = await process.communicate()
    return [json.loads(line) for line in output.splitlines()]


def undated(text):
    return re.sub(r"[A-Z][a-z]+day", "", text)


async def replay(phone, answers):
    for text in answers:
        assert await phone.provider.post(phone.text(text)) == 200


async def test_two_workers_take_an_interview_sent_at_machine_speed(twilio, redis_url, postgres_url, capfd):
    metrics_port = str(free_port())
    settings = twilio.settings | {"redis_url": redis_url, "database_url": postgres_url, "metrics_port": metrics_port}
    phone, answers = TwilioPhone(twilio, "sms"), sample_answers()
    turns = turns_of("expected", answers)
    async with serving(twilio, settings, "--workers", "2"):
        # A new connection each time, so that both workers get some.
        twilio.http.headers["Connection"] = "close"
        await replay(phone, answers)
        for turn in turns:
            assert undated((await reply_to(phone)).text).startswith(undated(turn.replies[0].text))
        (line,) = await exported(settings)
        async with twilio.http.get(f"http://127.0.0.1:{metrics_port}/metrics") as response:
            metrics = (await response.text()).splitlines()
        async with twilio.http.get(f"{twilio.bot_url}/metrics") as response:
            assert response.status == 404
    assert f'dietchat_messages_received_total{{channel="sms",result="stored"}} {len(answers)}.0' in metrics
    assert f'dietchat_sends_total{{channel="sms",result="accepted"}} {len(turns)}.0' in metrics
    assert 'dietchat_interviews_total{channel="sms",status="finished"} 1.0' in metrics
    assert len([metric for metric in metrics if metric.startswith('dietchat_waiting{queue="outboxes"')]) == 1
    assert line["categories"] == turns[-1].record.score.categories
    log = capfd.readouterr().err
    assert "Channels: sms, whatsapp." in [json.loads(line)["message"] for line in log.splitlines()]
    assert not [word for word in ("712345678", "Traceback", "WARNING") if word in log]


async def test_one_worker_has_metrics_too(twilio):
    port = str(free_port())
    async with serving(twilio, twilio.settings | {"metrics_port": port}):
        await replay(TwilioPhone(twilio, "sms"), ["hi"])
        async with twilio.http.get(f"http://127.0.0.1:{port}/metrics") as response:
            assert "dietchat_turn_seconds_count 1.0" in await response.text()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere uvicorn looks after the workers")
async def test_killed_workers_are_replaced_and_none_outlives_the_server(twilio):
    async with serving(twilio, twilio.settings, "--workers", "2") as process:
        server, killed = psutil.Process(process.pid), set()
        # The second pair has hardly begun to start.
        for _ in range(2):
            await eventually(lambda: len(set(server.children()) - killed) == 2)
            for worker in set(server.children()) - killed:
                worker.kill()
                killed.add(worker)
        assert await ask(TwilioPhone(twilio, "sms"), "hi")
        workers = server.children()
        process.kill()
        await process.wait()
        await eventually(lambda: all(map(has_ended, workers)))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere uvicorn looks after the workers")
async def test_the_server_stops_though_a_worker_does_not_heed_it(twilio):
    impatient = [*DIETCHAT[:2], f"import bot.app; bot.app.STOP_SECONDS = 1; {DIETCHAT[2]}"]
    async with serving(twilio, twilio.settings, "--workers", "2", program=impatient) as process:
        stuck = psutil.Process(process.pid).children()[0]
        stuck.suspend()
        process.terminate()
        await eventually(lambda: process.returncode is not None and has_ended(stuck))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_no_acknowledged_answer_is_lost_to_a_kill(twilio):
    phone, answers = TwilioPhone(twilio, "sms"), sample_answers()
    for half in (answers[:10], answers[10:]):
        async with serving(twilio, twilio.settings) as process:
            await replay(phone, half)
            process.kill()
            await process.wait()
    (line,) = await exported({})
    assert line["categories"] == turns_of("expected", answers)[-1].record.score.categories


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("redis_url", "redis://:hunter2@127.0.0.1:{port}"),
        ("redis_url", "redis://:hunter2@127.0.0.1:port"),
        ("database_url", "postgres://me:hunter2@127.0.0.1:{port}/x"),
        ("database_url", "postgres://me:hunter2@127.0.0.1:port/x"),
        ("data_dir", "a-file"),
    ],
)
def test_storage_that_cannot_be_reached_names_its_setting(name, value):
    Path("a-file").touch()
    with pytest.raises(UserError, match=f"Check DIETCHAT_{name.upper()}") as caught:
        check_storage(Settings(**{name: value.format(port=free_port())}))
    assert "hunter2" not in str(caught.value)


def test_it_does_not_start_while_the_consent_text_names_nobody():
    run = CliRunner().invoke
    run(app, ["study", "init", "--country", "KE"], catch_exceptions=False)
    with pytest.raises(UserError, match=r"holds \[CONTACT\].* consent.en still holds \[ORGANISATION\]"):
        run(app, ["serve"], catch_exceptions=False)
    assert run(app, ["doctor"]).exit_code == 1
    text = Path("study.toml").read_text()
    Path("study.toml").write_text(text.replace("[ORGANISATION]", "Our institute [KEMRI]").replace("[CONTACT]", "us"))
    assert run(app, ["doctor"]).exit_code == 0
