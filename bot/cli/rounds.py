"""`dietchat rounds`."""

from typing import Annotated, Literal

import typer

from bot.cli.options import AsJson, command_group
from bot.cli.output import TerminalProgress, print_json, print_rows, warn
from bot.config.settings import load_settings
from bot.errors import UserError

app = command_group(
    "Plan, watch and pause a study's rounds, which `dietchat serve` runs.", "rounds plan --response-rate 60"
)

Category = Literal["utility", "marketing"]


@app.command()
def plan(
    response_rate: Annotated[float, typer.Option(min=0, max=100, help="The percentage who finish each visit.")] = 70,
    as_json: AsJson = False,
) -> None:
    """Show the expected messages and cost of every round, and what could hold them up. Nothing is sent.

    Example: dietchat rounds plan --response-rate 60
    """
    from bot.operations.forecast import plan_rounds

    with TerminalProgress() as progress:
        planned = plan_rounds(load_settings(), response_rate, progress)
    if as_json:
        print_json(planned)
        return
    rows = [*planned["lines"], {"round": "Total", **planned["total"]}]
    print_rows([row | {"cost": "unknown"} if row["cost"] is None else row for row in rows])
    typer.echo(
        f"Cost is in {planned['currency']}, if {response_rate:g}% finish each visit. SMS are counted in segments."
    )
    if planned["incentives"]:
        typer.echo("Airtime comes on top of that, in each country's own currency:")
        print_rows(planned["incentives"])
    warn(planned["warnings"])


@app.command()
def status(as_json: AsJson = False) -> None:
    """Count each round's contacts by status. A contact is one visit of one person.

    Example: dietchat rounds status
    """
    from bot.operations.rounds import rounds_status

    found = rounds_status(load_settings())
    if as_json:
        print_json(found)
        return
    used = [name for name in found["rounds"][0] if any(row[name] for row in found["rounds"])]
    print_rows([{name: row[name] for name in used} for row in found["rounds"]])
    for reason, count in found["failures"].items():
        typer.echo(f"Not delivered, {reason}: {count:,}")
    if used == ["round", "opens", "closes"]:
        typer.echo("Nobody is planned yet. That takes a roster, and a running dietchat serve.")
    if found["paused_since"]:
        typer.echo(f"Paused since {found['paused_since']}. To go on: dietchat rounds resume")


@app.command()
def pause() -> None:
    """Send no invitation, reminder or nudge until `resume`. Those already invited can still answer.

    Example: dietchat rounds pause
    """
    from bot.operations.rounds import pause_rounds

    pause_rounds(load_settings())
    typer.echo("Paused. The windows still close on their days. To go on: dietchat rounds resume")


@app.command()
def resume() -> None:
    """Go on after a pause. People whose day has passed are given new ones.

    Example: dietchat rounds resume
    """
    from bot.operations.rounds import resume_rounds

    resume_rounds(load_settings())
    typer.echo("The rounds are running.")


@app.command("send-now")
def send_now(
    id: Annotated[str, typer.Argument(help="The respondent's id in the roster.")], as_json: AsJson = False
) -> None:
    """Invite one person now, whatever the planned day and the hour. Before a round opens, this is a pilot.

    Example: dietchat rounds send-now KE-0042
    """
    from bot.operations.rounds import OUTCOMES, invite_one

    outcome = invite_one(load_settings(), id.strip())
    is_queued = outcome in ("sent", "pilot_sent")
    if as_json:
        print_json({"queued": is_queued, "outcome": outcome, "message": OUTCOMES[outcome]})
    if not is_queued:
        raise UserError(f"Nothing was sent. {OUTCOMES[outcome]}")
    if not as_json:
        typer.echo(OUTCOMES[outcome])


@app.command()
def templates(
    category: Annotated[Category, typer.Option(case_sensitive=False, help="For new templates.")] = "utility",
    check: Annotated[bool, typer.Option("--check", help="Only show their status.")] = False,
    as_json: AsJson = False,
) -> None:
    """Create the WhatsApp templates that are missing, submit them for approval, and show the status of each.

    Example: dietchat rounds templates
    """
    from bot.operations.rounds import settle_templates

    rows = settle_templates(load_settings(), None if check else category.upper())
    if as_json:
        print_json(rows)
    else:
        print_rows([{name: row[name] for name in ("language", "kind", "status", "reason")} for row in rows])
        if any(row["status"] in ("received", "pending") for row in rows):
            typer.echo("WhatsApp has yet to decide, which can take a day. The bot uses each once it is approved.")
