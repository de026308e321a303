"""Options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Literal

import typer

from bot.config.wordings import require_instrument
from bot.errors import UserError
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel
from dialogues.instruments import INSTRUMENTS

Force = Annotated[bool, typer.Option("--force", help="Replace output files that exist.")]
JsonLines = Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet to read, if several hold such a table.")]
BotName = Annotated[str | None, typer.Option(help="The Telegram bot's username. Default: ask Telegram.")]
ChannelName = Literal["telegram", "whatsapp", "sms"]
Amounts = Literal["cubes", "brief", "paper"]
AmountsOption = Annotated[
    Amounts | None,
    typer.Option(case_sensitive=False, help="How amounts are asked. Default: cubes with pictures, else brief."),
]
InstrumentOption = Annotated[
    str | None,
    typer.Option(metavar="gdqs|calcium|mesa", help="The interview. Default: the study file's, or else gdqs."),
]


_ANALYSIS_LIBRARIES = frozenset(("matplotlib", "numpy", "pandas", "scipy", "statsmodels", "threadpoolctl"))


def command_group(help: str, example: str) -> typer.Typer:
    return typer.Typer(help=help, epilog=f"Example: dietchat {example}", no_args_is_help=True)


def with_amounts(context: Context, channel: Channel, amounts: Amounts | None) -> Context:
    if amounts is None:
        return context
    return replace(context, options=replace(context.options, amounts={channel: amounts}))


def with_instrument(context: Context, instrument: str | None) -> Context:

    chosen = known_instrument(instrument) if instrument else context.options.instrument
    require_instrument(context.wordings, context.options.languages, chosen)
    return replace(context, options=replace(context.options, instrument=chosen))


def known_instrument(typed: str) -> str:

    if (name := typed.strip().lower()) not in INSTRUMENTS:
        raise UserError(f"There is no instrument '{typed}'. The instruments are: {', '.join(INSTRUMENTS)}.")
    return name


@contextmanager
def needs_analysis() -> Iterator[None]:
    """Put a command's imports from `analysis` inside this, so that the bot runs without the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        library = str(error.name).partition(".")[0]
        if library not in _ANALYSIS_LIBRARIES:
            raise
        raise UserError(
            f"This command needs the analysis extra, and {library} is missing."
            ' In your clone of dietchat, run: pip install ".[analysis]"'
        ) from None
