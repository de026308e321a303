"""The driver that all runs share: people who follow a script and wait for each reply."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.providers.render import Rendered
from testkit.provider import FakeProvider, Phone
from testkit.serving.scripts import Line, Script, gist

Webhook = dict[str, Any]
Deliver = Callable[["Person", Webhook], Awaitable[None]]

_numbers = itertools.count(712_000_000)


class OffScript(Exception):
    """A reply was neither the next one nor a repeat of the last: one was lost, reordered or answered twice."""


@dataclass
class Person:
    script: Script
    phone: Phone
    turns: int = 0
    repeats: int = 0
    received: list[Rendered] = field(default_factory=list)
    _last_expected: frozenset[str] = frozenset()

    @property
    def address(self) -> str:
        return self.phone.address

    @property
    def inbox(self) -> asyncio.Queue[Rendered]:
        return self.phone.provider.inboxes[self.phone.id]

    @property
    def lines_left(self) -> Sequence[Line]:
        return self.script.lines[self.turns :]

    def webhook(self) -> Webhook:
        line = self.lines_left[0]
        if line.button is None:
            return self.phone.text(line.text)
        shown = self.received[-1]
        if shown.style == "ticks":
            return self.phone.tick(shown.buttons[line.box])
        return self.phone.tap(shown, shown.buttons[line.button])

    async def take_turn(self, deliver: Deliver) -> None:
        await deliver(self, self.webhook())
        await self.read_replies()

    async def read_replies(self) -> None:
        for expected in self.lines_left[0].replies:
            while gist(message := await self.inbox.get()) not in expected:
                self._note_repeat(message)
            self.received.append(message)
            self._last_expected = expected
        self.turns += 1

    def read_leftovers(self) -> None:
        while not self.inbox.empty():
            self._note_repeat(self.inbox.get_nowait())

    def _note_repeat(self, message: Rendered) -> None:
        if gist(message) not in self._last_expected:
            said = self.script.lines[min(self.turns, len(self.script.lines) - 1)].text
            raise OffScript(f"{self.script.id}, turn {self.turns + 1}: {said!r} got {message.text!r}")
        self.repeats += 1


def crowd(count: int, scripts: Sequence[Script], *fakes: FakeProvider) -> list[Person]:
    """Each has a number of their own. The scripts are dealt out in turn, and so are the providers of each channel."""
    channels = {script.channel for script in scripts}
    turns = {channel: itertools.cycle([fake for fake in fakes if channel in fake.channels]) for channel in channels}

    def phone(channel: str, number: int) -> Phone:
        return next(turns[channel]).phone(channel, number if channel == "telegram" else f"+254{number}")

    return [Person(s, phone(s.channel, next(_numbers))) for s in itertools.islice(itertools.cycle(scripts), count)]


async def deliver_once(person: Person, webhook: Webhook) -> None:
    if (status := await person.phone.provider.post(webhook)) != 200:
        raise RuntimeError(f"A webhook got {status}.")


async def play_flat_out(turns: Sequence[Person], take_turn: Callable[[Person], Awaitable[None]]) -> None:
    """Keeps 40 turns under way, as many as Telegram's default number of connections."""
    waiting = iter(turns)
    locks = {id(person): asyncio.Lock() for person in turns}

    async def keep_going() -> None:
        for person in waiting:
            async with locks[id(person)]:
                await take_turn(person)

    await asyncio.gather(*(keep_going() for _ in range(40)))


def round_robin(people: Sequence[Person], leave: int = 0) -> list[Person]:
    """Whose turn comes when, until each has `leave` lines left. As in the field, her turns lie far apart."""
    places = [
        ((turn + number / len(people)) / count, person)
        for number, person in enumerate(people)
        for count in [len(person.lines_left) - leave]
        for turn in range(count)
    ]
    return [person for _, person in sorted(places, key=lambda place: place[0])]


async def whole_turn(person: Person) -> None:
    await person.take_turn(deliver_once)
