"""`dietchat simulate`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import AmountsOption, ChannelName, known_language, with_amounts

if TYPE_CHECKING:
    from bot.simulation.play import SimulatedInterview


def simulate(
    days_file: Annotated[
        Path | None, typer.Argument(metavar="[DAYS.jsonl]", help="Diet days, one to a line. Default: sample days.")
    ] = None,
    channel: Annotated[ChannelName, typer.Option(case_sensitive=False, help="The channel.")] = ChannelName.whatsapp,
    amounts: AmountsOption = None,
    exact: Annotated[bool, typer.Option("--exact", help="She forgets nothing, and judges amounts exactly.")] = False,
    careless: Annotated[
        bool, typer.Option("--careless", help="She also makes typos and slips, and goes back.")
    ] = False,
    transcripts: Annotated[bool, typer.Option("--transcripts", help="Show every message.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="A line of JSON for each day.")] = False,
) -> None:
    """Rehearse with simulated respondents, to see an interview's length and cost. Nothing is sent or stored.

    Example: dietchat simulate --channel sms --transcripts
    """
    from rich.console import Console
    from rich.progress import track

    from bot.config.context import load_context
    from bot.operations.storage import learned_context
    from bot.simulation.days import SAMPLE_DAYS, read_days
    from bot.simulation.fallibility import EXACT, FALLIBLE
    from bot.simulation.play import play

    days = read_days(days_file or SAMPLE_DAYS)
    context = with_amounts(learned_context(load_context()), channel.value, amounts)
    for day in days:
        known_language(context, day.lang)
    quiet = not sys.stderr.isatty() or (sys.stdout.isatty() and (as_json or transcripts))
    results = []
    for day in track(days, "Rehearsing", console=Console(stderr=True), transient=True, disable=quiet):
        rehearsal = play(day, context, channel.value, errs=EXACT if exact else FALLIBLE, careless=careless)
        if as_json:
            typer.echo(json.dumps(_as_json(rehearsal, transcripts)))
            continue
        results.append(_figures(rehearsal))
        if transcripts:
            typer.echo(f"=== {day.id} ===\n{rehearsal.transcript}\n")
    if not as_json:
        _print_table(results, with_segments=channel is ChannelName.sms)


def _figures(rehearsal: "SimulatedInterview") -> dict[str, object]:
    score = rehearsal.record.score
    return {
        "id": rehearsal.record.id,
        **(asdict(score) if score else dict.fromkeys(("gdqs", "gdqs_plus", "gdqs_minus", "risk", "categories"))),
        "completed": score is not None,
        "replies": len(rehearsal.said),
        "bot_messages": len(rehearsal.sent),
        "sms_segments": rehearsal.sms_segments,
        "minutes": round(rehearsal.minutes, 1),
    }


def _as_json(rehearsal: "SimulatedInterview", with_transcript: bool) -> dict[str, object]:
    return (
        _figures(rehearsal)
        | {"said": rehearsal.said}
        | ({"transcript": rehearsal.transcript} if with_transcript else {})
    )


def _print_table(results: list[dict[str, object]], with_segments: bool) -> None:
    from rich.console import Console
    from rich.table import Table

    columns = {"gdqs": "GDQS", "replies": "Her replies", "bot_messages": "Our messages", "minutes": "Minutes"}
    columns |= {"sms_segments": "SMS segments, both ways"} if with_segments else {}
    finished = [result for result in results if result["completed"]]
    table = Table("Day", *columns.values(), caption=f"{len(finished)} of {len(results)} finished")
    for result in results:
        table.add_row(
            str(result["id"]), *("unfinished" if result[key] is None else f"{result[key]:g}" for key in columns)
        )
    if finished:
        table.add_section()
        table.add_row("Median", *(f"{median(float(str(result[key])) for result in finished):g}" for key in columns))
    Console(markup=False, emoji=False).print(table)
