"""A study run by a simulated clock, with everything that the bot sent and when."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import func, select

from bot.providers.render import Rendered
from bot.simulation.respondent import Respondent
from study.roster.importing import import_people
from study.roster.people import find_respondent
from study.tables import contacts, interviews
from testkit.live import ask
from testkit.turns import sample_day

# The clock starts on this Wednesday, at noon in Nairobi.
TODAY, TOMORROW = "2026-03-04", "2026-03-05"


def write_study(*rounds, **sending):
    """Each round is its first day, its last, and perhaps its schedule."""
    lines = ["version = 1", 'name = "Mlo"', 'countries = { KE = "Africa/Nairobi", SN = "Africa/Dakar" }', "[sending]"]
    lines += [f"{key} = {json.dumps(value)}" for key, value in sending.items()]
    for number, (opens, closes, *schedule) in enumerate(rounds, 1):
        lines += ["[[rounds]]", f'id = "r{number}"', f"opens = {opens}", f"closes = {closes}"]
        lines += [f'schedule = "{name}"' for name in schedule]
    Path("study.toml").write_text("\n".join(lines))


def write_countries(**zones):
    """A study that says nothing else."""
    lines = ["version = 1", 'name = "Mlo"', "[countries]", *(f'{code} = "{zone}"' for code, zone in zones.items())]
    Path("study.toml").write_text("\n".join(lines))


def add_to_study(lines="", *, first=""):
    Path("study.toml").write_text("\n".join(filter(None, (first, Path("study.toml").read_text(), lines))))


def utc(text):
    return datetime.fromisoformat(f"2026-{text}").replace(tzinfo=UTC)


@dataclass
class Sent:
    at: datetime
    to: str | int
    message: Rendered


class Field:
    """Drives a LiveBot, also across its restarts."""

    def __init__(self, bot):
        self.bot, self.sent = bot, []
        for fake in bot.fakes:
            fake.window_hours = 24
        bot.settings["twilio_catch_up"] = False

    def enrol(self, *people):
        with self.bot.worker.database.begin() as connection:
            import_people(connection, people, self.bot.clock(), confirmed=True)

    def sql(self, work, *args):
        with self.bot.worker.database.begin() as connection:
            return work(connection, *args)

    def code_of(self, id):
        return self.sql(find_respondent, id).join_code

    def contacts(self, id=None):
        query = select(contacts).order_by(*contacts.c["respondent_id", "round", "visit"])
        return [row for row in self.sql(lambda db: db.execute(query).all()) if id in (None, row.respondent_id)]

    def statuses(self, id=None):
        return [row.status for row in self.contacts(id)]

    def interviews(self):
        return self.sql(lambda db: db.execute(select(interviews).order_by(interviews.c.started_at)).all())

    async def settle(self):
        """Lets all happen that is due now. Returns what was sent."""
        await self.bot.wait()
        while await self.bot.worker.scheduler.run_due():
            await self.bot.quiet()
        await self.bot.quiet()
        first = len(self.sent)
        for provider in self.bot.fakes:
            for to, inbox in provider.inboxes.items():
                self.sent += [Sent(self.bot.clock(), to, inbox.get_nowait()) for _ in range(inbox.qsize())]
        return self.sent[first:]

    async def run(self, until, *, stop_at_message=False, step=timedelta(days=1)):
        """Jumps from one thing that is due to the next. Returns what was sent."""
        sent = await self.settle()
        while self.bot.clock() < until and not (sent and stop_at_message):
            due = self.sql(lambda db: db.scalar(select(func.min(contacts.c.next_at))))
            wait = min(due or until, until) - self.bot.clock()
            self.bot.clock.advance(seconds=max(0, min(wait, step).total_seconds()))
            sent += await self.settle()
        return sent

    async def next_message(self):
        (sent,) = await self.run(self.bot.clock() + timedelta(days=40), stop_at_message=True)
        return sent

    async def say(self, phone, words):
        """Returns the text of what she is sent next, or None."""
        self.bot.clock.advance(seconds=10)
        assert await phone.provider.post(phone.text(words) if isinstance(words, str) else words) == 200
        hers = [sent.message for sent in await self.settle() if sent.to == phone.id]
        assert len(hers) <= 1
        return hers[0].text if hers else None

    async def finish(self, phone, language="en"):
        """Answers the last message that she was sent, and every one after. Returns the closing message."""
        respondent = Respondent(sample_day(language), self.bot.context, phone.channel)
        message = next(sent.message for sent in reversed(self.sent) if sent.to == phone.id)
        while reply := respondent.reply([message]):
            button = next((button for button in message.buttons if button.payload == reply.payload), None)
            self.bot.clock.advance(seconds=10)
            message = await ask(phone, phone.tap(message, button) if button else reply.text)
        await self.settle()
        return message
