"""Options that several commands share."""

from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.errors import UserError

if TYPE_CHECKING:
    from dialogues.engine.context import Context
    from dialogues.engine.messages import Channel

TableName = Literal["interviews", "amounts", "foods", "contacts", "calcium", "mesa", "codebook"]


class ChannelName(StrEnum):
    telegram = "telegram"
    whatsapp = "whatsapp"
    sms = "sms"


class Amounts(StrEnum):
    cubes = "cubes"
    brief = "brief"
    paper = "paper"


AmountsOption = Annotated[
    Amounts | None,
    typer.Option(case_sensitive=False, help="How amounts are asked. Default: cubes with pictures, else brief."),
]


def with_amounts(context: "Context", channel: "Channel", amounts: Amounts | None) -> "Context":
    if amounts is None:
        return context
    return replace(context, options=replace(context.options, amounts={channel: amounts.value}))


def known_language(context: "Context", language: str) -> str:
    if language.lower() not in context.wordings:
        raise UserError(f"There is no wording for '{language}'. The languages are: {', '.join(context.wordings)}.")
    return language.lower()
