"""Playing an interview through the real dialogue and a channel's real rendering."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from bot.providers.render import Rendered, parse_payload, render
from bot.simulation.days import DietDay
from bot.simulation.fallibility import EXACT, Fallibility
from bot.simulation.opening import SimulatedPerson
from bot.simulation.respondent import CarelessRespondent, Respondent
from bot.simulation.screen import Reply
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel, Text
from dialogues.engine.recording import record_of
from dialogues.engine.turn import begin, step
from dialogues.record import Record
from dialogues.wording.gsm import segments

MOST_REPLIES = 300
# The day after a Wednesday, the longest weekday to write, so that costs are not understated.
START = datetime(2026, 1, 8, 9, tzinfo=UTC)

WORDS_READ_A_MINUTE = 180
CHARACTERS_TYPED_A_MINUTE = 125
SECONDS_TO_DECIDE = 2
SECONDS_ON_A_PICTURE = 3


@dataclass
class SimulatedInterview:
    record: Record
    exchanges: list[tuple[Reply, tuple[Rendered, ...]]]

    @property
    def said(self) -> list[str]:
        return [reply.text for reply, _ in self.exchanges]

    @property
    def sent(self) -> list[Rendered]:
        return [part for _, parts in self.exchanges for part in parts]

    @property
    def sms_segments(self) -> int:
        return (
            sum(map(segments, (*self.said, *(part.text for part in self.sent)))) if self.record.channel == "sms" else 0
        )

    @property
    def minutes(self) -> float:
        return sum(_seconds_to_write(reply) + _seconds_to_read(parts) for reply, parts in self.exchanges) / 60

    @property
    def transcript(self) -> str:
        lines = []
        for reply, parts in self.exchanges:
            lines += ["", f"> {reply.text}", ""]
            for part in parts:
                lines += [f"[picture: {part.picture}]"] if part.picture else []
                buttons = " ".join(f"[{button.description or button.label}]" for button in part.buttons)
                lines += filter(None, (part.text, buttons))
        return "\n".join(lines).strip()


def _seconds_to_read(parts: tuple[Rendered, ...]) -> float:
    labels = [button.description or button.label for part in parts for button in part.buttons]
    words = " ".join((*(part.text for part in parts), *labels)).split()
    read = sum(any(character.isalpha() for character in word) for word in words)
    return 60 * read / WORDS_READ_A_MINUTE + SECONDS_ON_A_PICTURE * sum(bool(part.picture) for part in parts)


def _seconds_to_write(reply: Reply) -> float:
    return SECONDS_TO_DECIDE + (0 if reply.payload else 60 * len(reply.text) / CHARACTERS_TYPED_A_MINUTE)


def play(
    day: DietDay, context: Context, channel: Channel, *, errs: Fallibility = EXACT, careless: bool = False
) -> SimulatedInterview:
    """Always the GDQS, whatever the study's instrument."""
    respondent = (CarelessRespondent if careless else Respondent)(day, context, channel, errs)
    return converse(respondent, context, channel, "gdqs", day.id, day.country)


def converse(
    respondent: SimulatedPerson,
    context: Context,
    channel: Channel,
    instrument: str,
    id: str,
    country: str | None = None,
) -> SimulatedInterview:
    """A whole interview. The respondent's language is on offer, whatever the programme's list."""
    languages = tuple(dict.fromkeys((*context.options.languages, respondent.voice.wording.language)))
    context = replace(context, options=replace(context.options, languages=languages))
    state = begin(id, channel=channel, country=country, timezone="UTC", now=START, instrument=instrument)
    exchanges: list[tuple[Reply, tuple[Rendered, ...]]] = []
    now = START
    reply: Reply | None = respondent.greeting()
    while reply and len(exchanges) < MOST_REPLIES:
        now += timedelta(seconds=_seconds_to_write(reply))
        tap = parse_payload(reply.payload) if reply.payload else None
        state, messages = step(context, state, tap or Text(reply.text), now)
        parts = tuple(part for message in messages for part in render(state.channel, message))
        exchanges.append((reply, parts))
        now += timedelta(seconds=_seconds_to_read(parts))
        reply = respondent.reply(parts)
    return SimulatedInterview(record_of(context, state), exchanges)
