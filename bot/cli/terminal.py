"""The interview on standard input and output."""

import sys
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

import typer
from tzlocal import get_localzone_name

from bot.cli.output import print_json
from bot.config.places import Place, main_zone
from bot.config.settings import Settings
from bot.operations.storage import database_of
from bot.providers.render import render
from catalog.catalogue import Catalogue
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel, Message, Text
from dialogues.engine.state import State
from dialogues.engine.turn import begin, step
from dialogues.instruments import instrument_of
from dialogues.snapshot import snapshot
from study.events import Turn, turn_of
from study.practice import has_study, save_practice
from study.review.catalogues import keep_catalogue
from study.saving import save_events

_NOT_SAVED = "This was practice, and is not among the study's data. To keep an interview, add --save."
_PRACTICE = "Saved as practice: see dietchat export. It is left out once there is a study."


def local_place(settings: Settings, country: str | None) -> Place:
    """Whoever types in a terminal is where the computer is, unless told otherwise."""
    country = country or settings.country
    return Place(country, settings.timezone or main_zone(country) or get_localzone_name() or "UTC")


def run_interview(
    context: Context, place: Place, language: str | None, channel: Channel, keep: Callable[[Turn], None]
) -> None:
    state = _begin(context, place, language, channel)
    said: Text | None = Text("")
    while said:
        now = datetime.now(UTC)
        state, messages = step(context, state, said, now)
        turn = turn_of(context, state, said, messages, now)
        keep(turn)
        typer.echo(f"\n{_as_typed(messages)}\n" if messages else "", nl=False)
        said = _prompt() if state.is_live else None
    if state.is_finished:
        typer.echo(f"\n{instrument_of(state).summary(turn.record)}")
    elif state.is_live:
        typer.echo("\nThe interview is unfinished, so it has no result.", err=True)


def run_as_json(context: Context, place: Place, language: str | None, channel: Channel) -> None:
    """A line for the first question, then one for each line read, even after the end."""
    state = _begin(context, place, language, channel)
    said: Text | None = Text("")
    while said:
        before, (state, messages) = state, step(context, state, said, datetime.now(UTC))
        print_json({"text": _as_typed(messages), **snapshot(context, before, state)})
        said = _next_line()


def _begin(context: Context, place: Place, language: str | None, channel: Channel) -> State:
    return begin(
        uuid.uuid4().hex,
        channel=channel,
        country=place.country,
        timezone=place.timezone,
        now=datetime.now(UTC),
        language=language,
        instrument=context.options.instrument,
    )


def _as_typed(messages: Sequence[Message]) -> str:
    """A terminal has no buttons and no pictures, whichever channel's questions it shows."""
    parts = (part for message in messages for part in render("terminal", message))
    return "\n".join(f"[picture: {part.picture}]\n{part.text}" if part.picture else part.text for part in parts)


def _prompt() -> Text | None:
    typer.echo("> ", nl=False)
    said = _next_line()
    if not sys.stdin.isatty():
        typer.echo(said.text if said else "")
    return said


def _next_line() -> Text | None:
    line = sys.stdin.buffer.readline()
    return Text(line.decode(sys.stdin.encoding, errors="replace").strip("\ufeff\r\n")) if line else None


@contextmanager
def keeping_turns(settings: Settings, catalogue: Catalogue, save: bool | None) -> Iterator[Callable[[Turn], None]]:
    """Yields the function that saves a turn. If `save` is None the interview is practice, kept out of any study."""
    if save is False:
        yield lambda _: None
        return
    with database_of(settings) as database:
        if save is None and (settings.study_file or has_study(database)):
            yield lambda _: None
            typer.echo(_NOT_SAVED, err=True)
            return
        yield lambda turn: save_events(database, [turn]) if save else save_practice(database, turn)
        keep_catalogue(database, catalogue)
    typer.echo("Saved with the other interviews: see dietchat export." if save else _PRACTICE, err=True)
