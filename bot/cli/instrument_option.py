"""`--instrument`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import UserError

if TYPE_CHECKING:
    from dialogues.engine.context import Context

InstrumentOption = Annotated[
    str | None,
    typer.Option(metavar="gdqs|calcium|mesa", help="The interview. Default: the study file's, or else gdqs."),
]


def with_instrument(context: "Context", instrument: str | None) -> "Context":
    from dialogues.instruments import INSTRUMENTS

    wanted = (instrument or context.options.instrument).strip().lower()
    known = next((name for name in INSTRUMENTS if name == wanted), None)
    if known is None:
        raise UserError(f"There is no instrument '{instrument}'. The instruments are: {', '.join(INSTRUMENTS)}.")
    return replace(context, options=replace(context.options, instrument=known))
