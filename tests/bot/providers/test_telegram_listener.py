import pytest

from bot.jobs.worker import running
from bot.providers.registry import Providers
from study.tables import interviews
from testkit.live import ask, eventually, reply_to
from testkit.servers import RedisServer
from testkit.telegram import telegram_error


@pytest.mark.parametrize("public_url", [None, "http://not-https.example.org"])
async def test_with_no_webhook_the_bot_polls(live, public_url):
    async with live.running(public_url=public_url) as bot:
        phone = bot.phone("telegram")
        bot.telegram.queue(phone.text("/start"))
        languages = await reply_to(phone)
        bot.telegram.queue(phone.tap(languages, languages.buttons[0]))
        await reply_to(phone)
        await eventually(lambda: not bot.telegram.unconfirmed and not bot.telegram.open_taps)
        assert [row.question for row in await bot.rows(interviews)] == ["consent"]


async def test_only_one_worker_polls(live):
    async with (
        live.running(public_url=None) as bot,
        running(bot.worker.settings, bot.context, Providers(bot.worker.settings), bot.clock) as other,
    ):
        await eventually(lambda: bot.telegram.calls)
        await ask(bot.phone("sms"), "hi")
        await other.sender.sweep()
        assert bot.telegram.calls == ["getUpdates"]


async def test_an_update_is_confirmed_only_once_it_is_stored(live, tmp_path, caplog):
    redis = RedisServer(tmp_path).start()
    try:
        async with live.running(public_url=None, redis_url=redis.url) as bot:
            phone = bot.phone("telegram")
            await eventually(lambda: bot.telegram.calls)
            redis.kill()
            bot.telegram.queue(phone.text("hi"))
            await eventually(lambda: "trying again" in caplog.text)
            redis.start()
            assert await reply_to(phone)
    finally:
        redis.kill()


async def test_polling_leaves_another_servers_webhook_alone(live, caplog):
    live.telegram.webhook = {"url": "https://production.example.org"}
    async with live.running(public_url=None):
        await eventually(lambda: "has a webhook" in caplog.text)
    assert set(live.telegram.calls) == {"getUpdates"}


async def test_the_webhook_works_while_setting_it_fails(live):
    live.telegram.faults["setWebhook"] = [telegram_error(502, "Bad Gateway")]
    async with live.running() as bot:
        assert await ask(bot.phone("telegram"), "hi")
        await eventually(lambda: bot.telegram.webhook)


@pytest.mark.parametrize(
    "odd",
    [
        {"message": {"chat": {"id": 7, "type": "private"}, "message_id": 1, "date": 1, "poll": {"new": "shape"}}},
        {"message": "not an object"},
        {"callback_query": {"data": "no id"}},
    ],
)
async def test_an_update_that_cannot_be_read_holds_up_nobody(live, odd):
    async with live.running(public_url=None) as bot:
        phone = bot.phone("telegram")
        bot.telegram.queue({"update_id": bot.telegram.message(7)["update_id"], **odd})
        bot.telegram.queue(phone.text("hi"))
        assert await reply_to(phone)
        await eventually(lambda: not bot.telegram.unconfirmed)
