"""`dietchat chat`: the interview on standard input and output."""

import sys
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Annotated

import typer
from tzlocal import get_localzone_name

from bot.cli.options import AmountsOption, ChannelName, InstrumentOption, with_amounts, with_instrument
from bot.cli.output import TerminalProgress, print_json
from bot.config.context import known_language
from bot.config.places import Place, main_zone, named_country
from bot.config.settings import Settings, load_settings
from bot.operations.storage import database_of, learned_context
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


def chat(
    lang: Annotated[str | None, typer.Option(help="The language, such as en or fr. Asked if not given.")] = None,
    country: Annotated[str | None, typer.Option(help="Where you live, such as KE, for local food names.")] = None,
    instrument: InstrumentOption = None,
    amounts: AmountsOption = None,
    channel: Annotated[
        ChannelName | None, typer.Option(case_sensitive=False, help="Ask as on this channel. Nothing is stored.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="A line of JSON for each turn. Nothing is stored.")] = False,
    save: Annotated[bool | None, typer.Option("--save/--no-save", help="Keep it with the study's data.")] = None,
) -> None:
    """Take the interview in this terminal. Replies may be piped in, one to a line.

    It is practice, and stays out of a study's data unless you add --save.

    Example: dietchat chat --lang fr --country SN --instrument mesa
    """
    asked_as: Channel = channel or "terminal"
    settings = load_settings()
    context = with_instrument(learned_context(settings, TerminalProgress()), instrument)
    context = with_amounts(context, asked_as, amounts)
    language = known_language(context, lang, context.options.instrument) if lang else None
    place = local_place(settings, country and named_country(country))
    if as_json:
        _run_as_json(context, place, language, asked_as)
        return
    with _keeping_turns(settings, context.catalogue, False if channel else save) as keep:
        _run_interview(context, place, language, asked_as, keep)


def local_place(settings: Settings, country: str | None) -> Place:
    """Whoever types in a terminal is where the computer is, unless told otherwise."""
    country = country or settings.country
    return Place(country, settings.timezone or main_zone(country) or get_localzone_name() or "UTC")


def _run_interview(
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


def _run_as_json(context: Context, place: Place, language: str | None, channel: Channel) -> None:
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
def _keeping_turns(settings: Settings, catalogue: Catalogue, save: bool | None) -> Iterator[Callable[[Turn], None]]:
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
