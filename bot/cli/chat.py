"""`dietchat chat`."""

from typing import Annotated

import typer

from bot.cli.options import AmountsOption, ChannelName, InstrumentOption, with_amounts, with_instrument
from bot.cli.output import TerminalProgress
from bot.config.places import named_country
from bot.config.settings import load_settings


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

    from bot.cli.terminal import keeping_turns, local_place, run_as_json, run_interview
    from bot.config.context import known_language
    from bot.operations.storage import learned_context
    from dialogues.engine.messages import Channel

    asked_as: Channel = channel or "terminal"
    settings = load_settings()
    context = with_instrument(learned_context(settings, TerminalProgress()), instrument)
    context = with_amounts(context, asked_as, amounts)
    language = known_language(context, lang, context.options.instrument) if lang else None
    place = local_place(settings, country and named_country(country))
    if as_json:
        run_as_json(context, place, language, asked_as)
        return
    with keeping_turns(settings, context.catalogue, False if channel else save) as keep:
        run_interview(context, place, language, asked_as, keep)
