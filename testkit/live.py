"""The bot on a loopback port between the fake providers, and phones to write to it from."""

import asyncio
import socket
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import phonenumbers
import uvicorn
from sqlalchemy import select

from bot.app import OPTIONS, create_app
from bot.config.settings import Settings
from bot.inbound.timing import fire_timers
from bot.store.archive import archive_batch
from study.tables import transcripts
from testkit.provider import Phone, settings_of

PATIENCE = 20


async def eventually(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def server_for(app):
    """Closes no connection for idleness, since the fakes would not send again a webhook that met the closing."""
    timeouts = {"timeout_keep_alive": 3600, "timeout_graceful_shutdown": OPTIONS["timeout_graceful_shutdown"]}
    return uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none", **timeouts))


class Clock:
    """Real time from a fixed morning, and it can be put forward."""

    def __init__(self):
        self._offset = datetime(2026, 3, 4, 9, tzinfo=UTC) - datetime.now(UTC)

    def __call__(self):
        return datetime.now(UTC) + self._offset

    def advance(self, **time):
        self._offset += timedelta(**time)


class TelegramPhone(Phone):
    def __init__(self, provider, chat=4242):
        super().__init__(provider, "telegram", chat)

    def text(self, text):
        return self.provider.message(self.id, text=text)

    def tap(self, message, button):
        return self.provider.tap(self.id, button.payload)

    def voice_note(self):
        return self.provider.message(self.id, voice={"file_id": "v", "file_unique_id": "v", "duration": 2})


class TwilioPhone(Phone):
    def __init__(self, provider, channel, number="+254712345678"):
        super().__init__(provider, channel, f"whatsapp:{number}" if channel == "whatsapp" else number)

    def tap(self, message, button):
        if message.style == "buttons":
            return self.provider.message(self.id, button.label, ButtonText=button.label, ButtonPayload=button.payload)
        body = f"{button.label}\n{button.description}"
        return self.provider.message(self.id, body, ListTitle=button.label, ListId=button.payload)

    def voice_note(self):
        return self.provider.message(self.id, NumMedia="1", MediaContentType0="audio/ogg")


async def reply_to(phone):
    return await asyncio.wait_for(phone.provider.inboxes[phone.id].get(), PATIENCE)


async def ask(phone, payload):
    """Sends words or a ready payload, and returns the bot's answer."""
    assert await phone.provider.post(phone.text(payload) if isinstance(payload, str) else payload) == 200
    return await reply_to(phone)


class LiveBot:
    """Each fake is an attribute under its provider's name, such as `twilio`."""

    def __init__(self, context, *fakes):
        self.context, self.clock, self.fakes = context, Clock(), []
        self.settings = {"public_url": "https://bot.example.org", "telegram_sends_per_second": 1000}
        for fake in fakes:
            self.add(fake)

    def add(self, fake):
        """Turns its provider on, from the next start."""
        self.fakes.append(fake)
        setattr(self, fake.name, fake)
        fake.clock = self.clock
        return fake

    def phone(self, channel, *address):
        """At the first fake that has the channel."""
        return next(fake for fake in self.fakes if channel in fake.channels).phone(channel, *address)

    @asynccontextmanager
    async def running(self, **changes):
        settings = Settings(**settings_of(self.fakes) | self.settings | changes)
        app = create_app(settings, self.context, self.clock)
        server = server_for(app)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            for fake in self.fakes:
                fake.bot_url, fake.public_url = self.url, settings.public_url
            serving = asyncio.create_task(server.serve([listener]))
            await eventually(lambda: server.started or serving.done())
            self.worker = app.state.worker
            try:
                yield self
            finally:
                server.should_exit = True
                await serving

    async def quiet(self):
        """Returns once all that can be sent has been, and SQL has caught up."""
        await self.worker.sender.sweep()
        await self.worker.sender.drain(PATIENCE)
        async with asyncio.timeout(PATIENCE):
            while await archive_batch(self.worker.store, self.worker.database):
                pass

    async def rows(self, table, *order):
        await self.quiet()
        with self.worker.database.connect() as connection:
            return connection.execute(select(table).order_by(*order)).all()

    async def said(self):
        return [(row.kind, row.said) for row in await self.rows(transcripts, transcripts.c.at)]

    async def status_of(self, path):
        async with self.fakes[0].http.get(self.url + path) as response:
            return response.status

    async def wait(self, **time):
        """Puts the clock forward, and lets all that falls due happen."""
        self.clock.advance(**time)
        while await fire_timers(self.worker):
            pass
        await self.quiet()

    async def unread(self, phone):
        await self.worker.sender.drain(PATIENCE)
        return phone.provider.inboxes[phone.id].qsize()


def number_in(country):
    number = phonenumbers.example_number_for_type(country, phonenumbers.PhoneNumberType.MOBILE)
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def catch_up_of(worker):
    return next(each for each in worker.providers.all if each.name == "twilio").catch_up
