"""An enumerator at her phone, in a study that a Field drives."""

import re
from dataclasses import replace
from datetime import timedelta
from zlib import crc32

from bot.simulation.respondent import Respondent
from study.enumerators.staff import invite
from study.roster.codes import grouped, new_code
from testkit.live import ask
from testkit.turns import sample_day

_ROW = re.compile(r"^(\S+)[^,\n]*, \+\d+", re.MULTILINE)
_HEADING = re.compile(r"\[\w+ \S+\]\n")


def invitation(field, id="E1", language="en"):
    code = new_code()
    field.sql(invite, id, language, code, field.bot.clock() + timedelta(days=7))
    return code


class Enumerator:
    def __init__(self, field, channel="sms", address=None, id="E1", language="en"):
        self.field, self.id, self.language = field, id, language
        self.phone = field.bot.phone(channel, address or (9001 if channel == "telegram" else "+254799000001"))
        self.last = None

    async def join(self):
        code = invitation(self.field, self.id, self.language)
        return await self.say(f"/start {code}" if self.phone.channel == "telegram" else grouped(code))

    async def say(self, words):
        """Returns the text of the reply, once SQL and the scheduler have caught up."""
        if (text := await self.field.say(self.phone, words)) is not None:
            self.last = next(sent.message for sent in reversed(self.field.sent) if sent.to == self.phone.id)
        return text

    async def hurry(self, words):
        """The same, without waiting for them."""
        self.field.bot.clock.advance(seconds=10)
        self.last = await ask(self.phone, words)
        return self.last.text

    async def tap(self, label, message=None):
        message = message or self.last
        return await self.say(self.phone.tap(message, next(b for b in message.buttons if b.label.startswith(label))))

    @property
    def listed(self):
        """The ids in her last message."""
        return _ROW.findall(self.last.text)

    async def due(self):
        """The first page of her list."""
        await self.say("people")
        return self.listed

    async def begin(self, id):
        await self.hurry(id)
        return await self.say("begin")

    async def finish(self, day=None):
        """Types a simulated respondent's answers to the end of a GDQS interview. `day` is in its language."""
        day, context = day or sample_day("en"), self.field.bot.context
        respondent = Respondent(day, context, self.phone.channel)
        respondent.voice = context.voice(day.lang, self.phone.channel, ("gdqs", "enrolled", "enumerator"))
        while _HEADING.match(self.last.text) and not self.last.text.count("\n\n"):
            reply = respondent.reply([replace(self.last, text=_HEADING.sub("", self.last.text, 1))])
            assert reply, self.last.text
            button = next((button for button in self.last.buttons if button.payload == reply.payload), None)
            await self.hurry(self.phone.tap(self.last, button) if button else reply.text)
        await self.field.settle()
        return self.last.text

    async def interview(self, id, day=None):
        await self.begin(id)
        return await self.finish(day)


def phoned(*ids, **columns):
    """Rows for the roster, each with a number of her own."""
    usual = {"channel": "enumerator", "enumerator": "e1", "language": "en"}
    return [{"id": id, "phone": f"+254712{crc32(id.encode()) % 10**6:06}"} | usual | columns for id in ids]


async def joined(field, *args, **kwargs):
    enumerator = Enumerator(field, *args, **kwargs)
    await enumerator.join()
    return enumerator
