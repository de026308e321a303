"""`dietchat rounds`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from bot.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from study.protocol import Study

app = typer.Typer(
    help="Plan, watch and pause a study's rounds, which `dietchat serve` runs.",
    epilog="Example: dietchat rounds plan --response-rate 60",
    no_args_is_help=True,
)
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_AMOUNTS = ("interviews", "invitations", "sent", "received")


class Category(StrEnum):
    utility = "utility"
    marketing = "marketing"


@app.command()
def plan(
    response_rate: Annotated[float, typer.Option(min=0, max=100, help="The percentage who finish each visit.")] = 70,
    as_json: AsJson = False,
) -> None:
    """Show the expected messages and cost of every round, and what could hold them up. Nothing is sent.

    Example: dietchat rounds plan --response-rate 60
    """
    from rich.console import Console

    from bot.config.context import load_context
    from bot.config.settings import load_settings
    from bot.operations.rounds import outlook

    study = _study()
    if not 0 <= response_rate <= 100 or 0 < response_rate < 1:
        raise UserError("--response-rate is a percentage, such as 60.")
    with Console(stderr=True).status("Rehearsing the interviews"), _connection() as connection:
        lines, warnings = outlook(connection, study, load_context(), load_settings(), response_rate / 100)
    if not (lines or warnings):
        raise UserError("There is nobody to invite. Add people with: dietchat roster import FILE")
    rows: list[dict[str, Any]] = [
        asdict(line)
        | {name: round(getattr(line, name)) for name in _AMOUNTS}
        | {"cost": line.cost and round(line.cost, 2)}
        for line in lines
    ]
    columns = {name: [row[name] for row in rows] for name in (*_AMOUNTS, "cost")}
    total = {name: None if None in cells else round(sum(cells), 2) for name, cells in columns.items()}
    if as_json:
        about = {"response_rate": response_rate, "currency": study.currency}
        typer.echo(json.dumps(about | {"lines": rows, "total": total, "warnings": warnings}))
        return
    rows.append({"round": "Total", **total})
    _table([row | {"cost": "unknown"} if row["cost"] is None else row for row in rows])
    typer.echo(f"Cost is in {study.currency}, if {response_rate:g}% finish each visit. SMS are counted in segments.")
    for warning in warnings:
        typer.echo(f"Warning: {warning}", err=True)


@app.command()
def status(as_json: AsJson = False) -> None:
    """Count each round's contacts by status. A contact is one visit of one person.

    Example: dietchat rounds status
    """
    from study.rounds.case import ContactStatus
    from study.rounds.notes import PAUSED, read_notes
    from study.rounds.summary import count_failures, count_statuses

    study = _study()
    with _connection() as connection:
        counts, failures = count_statuses(connection), count_failures(connection)
        paused = read_notes(connection).get(PAUSED)
    windows = [{"round": each.id, "opens": str(each.opens), "closes": str(each.closes)} for each in study.rounds]
    rows = [row | {name: counts[row["round"]][name] for name in get_args(ContactStatus)} for row in windows]
    if as_json:
        typer.echo(json.dumps({"paused_since": paused, "rounds": rows, "failures": failures}))
        return
    unused = {name for name in get_args(ContactStatus) if not any(row[name] for row in rows)}
    _table([{name: value for name, value in row.items() if name not in unused} for row in rows])
    for reason, count in failures.items():
        typer.echo(f"Not delivered, {reason}: {count:,}")
    if not any(counts.values()):
        typer.echo("Nobody is planned yet. That takes a roster, and a running dietchat serve.")
    if paused:
        typer.echo(f"Paused since {paused}. To go on: dietchat rounds resume")


@app.command()
def pause() -> None:
    """Send no invitation, reminder or nudge until `resume`. Those already invited can still answer.

    Example: dietchat rounds pause
    """
    from study.rounds import notes

    with _connection(of_the_bot=True) as connection:
        notes.pause(connection, datetime.now(UTC))
    typer.echo("Paused. The windows still close on their days. To go on: dietchat rounds resume")


@app.command()
def resume() -> None:
    """Go on after a pause. People whose day has passed are given new ones.

    Example: dietchat rounds resume
    """
    from study.rounds import notes

    with _connection(of_the_bot=True) as connection:
        notes.resume(connection)
    typer.echo("The rounds are running.")


@app.command()
def templates(
    category: Annotated[Category, typer.Option(case_sensitive=False, help="For new templates.")] = Category.utility,
    check: Annotated[bool, typer.Option("--check", help="Only show their status.")] = False,
    as_json: AsJson = False,
) -> None:
    """Create the WhatsApp templates that are missing, submit them for approval, and show the status of each.

    Example: dietchat rounds templates
    """
    from bot.config.context import load_context
    from bot.config.settings import load_settings
    from bot.invitations.templates import settle_templates
    from bot.operations.storage import database_of

    study, settings = _study(), load_settings()
    if "whatsapp" not in settings.twilio_senders:
        raise UserError("WhatsApp is not set up. Set DIETCHAT_TWILIO_WHATSAPP_FROM, with Twilio's account and token.")
    with database_of(settings) as database:
        rows = settle_templates(database, settings, load_context(), study.name, None if check else category.upper())
    if as_json:
        typer.echo(json.dumps(rows))
    else:
        _table([{name: row[name] for name in ("language", "kind", "status", "reason")} for row in rows])
        if any(row["status"] in ("received", "pending") for row in rows):
            typer.echo("WhatsApp has yet to decide, which can take a day. The bot uses each once it is approved.")


def _study() -> "Study":
    from bot.config.study_file import load_study

    if (study := load_study()) is None:
        raise UserError("There is no study file. Write one with: dietchat study init")
    if not study.rounds:
        raise UserError("The study file has no [[rounds]], so nobody is invited.")
    return study


@contextmanager
def _connection(*, of_the_bot: bool = False) -> Iterator["Connection"]:
    """A pause that went into a new, empty database would stop nothing."""
    from bot.config.settings import load_settings
    from bot.operations.storage import database_of, require_data
    from study.database import reaching_database

    settings = load_settings()
    if of_the_bot:
        require_data(settings)
    with database_of(settings) as database, reaching_database(), database.begin() as connection:
        yield connection


def _table(rows: Sequence[Mapping[str, object]]) -> None:
    def cell(value: object) -> str:
        if isinstance(value, int | float):
            return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
        return str(value or "")

    columns = []
    for name in rows[0]:
        cells = [name, *(cell(row.get(name)) for row in rows)]
        align = str.rjust if isinstance(rows[0][name], int | float) else str.ljust
        columns.append([align(each, max(map(len, cells))) for each in cells])
    typer.echo("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))
