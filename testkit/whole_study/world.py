"""The real bot between the fake providers, with a clock that moves only when everyone has had her turn.

An actor is a generator. She yields a `Say` and is handed the bot's reply, or yields None to let some time pass.
"""

import asyncio
import json
import os
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from unittest.mock import patch

from bot.config.context import load_context
from bot.config.settings import load_settings
from bot.inbound.timing import fire_timers
from bot.providers.render import Rendered
from bot.simulation.screen import Reply
from testkit.exports import dietchat
from testkit.live import PATIENCE, LiveBot
from testkit.telegram import FakeTelegram
from testkit.twilio import FakeTwilio, twilio_error

TYPING = timedelta(seconds=10)
# It divides no day, so that steps fall on both sides of each boundary of the quiet hours.
STEP = timedelta(minutes=47)
NO_SUCH_PHONE, NOT_ON_WHATSAPP = 30005, 63024
_WORDS_OF_KIND = {"invitation": "invitation.invitation", "reminder": "invitation.reminder", "nudge": "invitation.nudge"}


@dataclass(frozen=True)
class Say:
    phone: object
    reply: Reply


@dataclass(frozen=True)
class Sent:
    """`kind` is invitation, reminder or nudge by its words, reply if she has just written, and otherwise unasked."""

    at: datetime
    to: str | int
    message: Rendered
    kind: str
    language: str | None
    arrived: bool


class World:
    def __init__(self, bot, now):
        self.bot, self.now = bot, now
        self.sent = defaultdict(list)
        self.written_at = defaultdict(list)
        self.dead = set()
        self.restarts = self.throttled = 0
        self._idle, self._talking = [], []
        self._serving = AsyncExitStack()
        bot.clock = bot.twilio.clock = lambda: self.now

    def add(self, *actors):
        self._idle += actors

    async def command(self, *arguments):
        """Runs `dietchat` by the simulated clock, in a thread since it may call a provider. Returns its stdout."""
        clock = type("Simulated", (datetime,), {"now": staticmethod(lambda zone: self.now)})
        with patch("bot.operations.roster.datetime", clock), patch("bot.operations.enumerators.datetime", clock):
            return (await asyncio.to_thread(dietchat, *arguments)).stdout

    async def rows_from(self, *arguments):
        return [json.loads(line) for line in (await self.command(*arguments, "--json")).splitlines()]

    async def start(self, study_name):
        context = self.bot.context = load_context(load_settings())
        self._kinds = {
            context.voice(language, channel).say(key, study=study_name): (kind, language)
            for kind, key in _WORDS_OF_KIND.items()
            for language in context.options.languages
            for channel in ("sms", "whatsapp", "telegram")
        }
        await self._serving.enter_async_context(self.bot.running())

    async def stop(self):
        await self._serving.aclose()

    async def restart(self):
        await self.stop()
        await self._serving.enter_async_context(self.bot.running())
        self.restarts += 1

    async def run(self, until, step=STEP, throttled_hours=(), restart=False):
        """With `restart`, the bot is stopped and started once, in the middle of some interviews."""
        while self.now < until:
            await self._do_what_is_due(self.now.hour in throttled_hours)
            self._talking, self._idle, exchanges = [(actor, None) for actor in self._idle], [], 0
            while await self._exchange():
                exchanges += 1
                if restart and exchanges == 5:
                    await self.restart()
                    restart = False
            self.now += step
        await self._do_what_is_due(False)

    async def _do_what_is_due(self, is_throttled):
        worker, refusals = self.bot.worker, [twilio_error(20429, 429)] * 1000 * is_throttled
        self.bot.twilio.faults["Messages"] = list(refusals)
        while await fire_timers(worker):
            pass
        await self.bot.quiet()
        while await worker.scheduler.run_due():
            await self.bot.quiet()
        self.throttled += len(refusals) - len(self.bot.twilio.faults.pop("Messages"))
        await self._collect()

    async def _exchange(self):
        """Everyone who has something to say says it, at once. False if nobody had."""
        turns = [(actor, said) for actor, heard in self._talking if (said := _next(actor, heard)) is not _GONE]
        says = [said for _, said in turns if said]
        seen = {said.phone.id: len(self.sent[said.phone.id]) for said in says}
        if says:
            self.now += TYPING
            await asyncio.gather(*map(self._post, says))
            await self.bot.worker.sender.drain(PATIENCE)
            if (await self.bot.worker.store.backlog())["outboxes"]:
                # Ten seconds pass in a moment here. A retry after them must find what was just said in SQL.
                await self.bot.quiet()
            await self._collect()
        self._talking = [(actor, self._replies(said.phone.id, seen)) for actor, said in turns if said]
        self._idle += [actor for actor, said in turns if not said]
        return bool(says)

    def _replies(self, to, seen):
        return [sent.message for sent in self.sent[to][seen[to] :] if sent.kind == "reply"]

    async def _post(self, said):
        phone, reply = said.phone, said.reply
        shown = ((sent.message, button) for sent in reversed(self.sent[phone.id]) for button in sent.message.buttons)
        tapped = reply.payload and next(pair for pair in shown if pair[1].payload == reply.payload)
        payload = phone.tap(*tapped) if tapped else phone.text(reply.text)
        # Twilio's own filter would hide a message that the bot sent after STOP.
        self.bot.twilio.unsubscribed.clear()
        self.written_at[phone.id].append(self.now)
        status = await phone.provider.post(payload)
        assert status == 200, f"A webhook was answered with {status}."

    async def _collect(self):
        twilio, receipts = self.bot.twilio, []
        for provider in (twilio, self.bot.telegram):
            while provider.inboxes:
                to, inbox = provider.inboxes.popitem()
                self.sent[to] += [self._noted(to, inbox.get_nowait()) for _ in range(inbox.qsize())]
                if provider is twilio and self.sent[to][-1].kind != "reply":
                    code = NOT_ON_WHATSAPP if to.startswith("whatsapp:") else NO_SUCH_PHONE
                    receipts.append((to, "undelivered", code) if to in self.dead else (to, "delivered"))
        await asyncio.gather(*(twilio.receipt(*receipt) for receipt in receipts))

    def _noted(self, to, message):
        otherwise = "reply" if self.written_at[to][-1:] == [self.now] else "unasked", None
        kind, language = next((kind for words, kind in self._kinds.items() if words in message.text), otherwise)
        return Sent(self.now, to, message, kind, language, to not in self.dead)


_GONE = object()


def _next(actor, heard):
    try:
        return actor.send(heard)
    except StopIteration:
        return _GONE


@asynccontextmanager
async def world_at(now, **storage):
    """In the current folder. The commands get the bot's settings, and none from outside."""
    async with FakeTelegram() as telegram, FakeTwilio() as twilio:
        twilio.window_hours = 24
        bot = LiveBot(None, telegram, twilio)
        # Each actor sends one message at a time, by a clock that stands still until she has her reply.
        bot.settings |= storage | {
            "twilio_catch_up": False,
            "whatsapp_sends_per_second": 1000,
            "burst_seconds": 0,
        }
        settings = telegram.settings | twilio.settings | bot.settings
        kept = {
            name: value for name, value in os.environ.items() if not name.upper().startswith(("DIETCHAT_", "TWILIO_"))
        }
        ours = {f"DIETCHAT_{name.upper()}": str(value) for name, value in settings.items()}
        with patch.dict(os.environ, kept | ours, clear=True):
            world = World(bot, now)
            try:
                yield world
            finally:
                await world.stop()
