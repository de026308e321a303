"""`dietchat simulate`."""

import sys
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import typer

from bot.cli.options import AmountsOption, ChannelName, with_amounts
from bot.cli.output import TerminalProgress, print_json
from bot.config.context import known_language
from bot.config.settings import load_settings
from bot.operations.storage import learned_context
from bot.simulation.days import SAMPLE_DAYS, read_days, translated
from bot.simulation.fallibility import EXACT, FALLIBLE
from bot.simulation.play import SimulatedInterview, play


def simulate(
    days_file: Annotated[
        Path | None, typer.Argument(metavar="[DAYS.jsonl]", help="Diet days, one to a line. Default: sample days.")
    ] = None,
    channel: Annotated[ChannelName, typer.Option(case_sensitive=False, help="The channel.")] = "whatsapp",
    amounts: AmountsOption = None,
    lang: Annotated[str | None, typer.Option(help="Tell every day in this language, such as am.")] = None,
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
    days = read_days(days_file or SAMPLE_DAYS)
    context = with_amounts(learned_context(load_settings(), TerminalProgress()), channel, amounts)
    days = [translated(day, known_language(context, lang or day.lang), context) for day in days]
    results = []
    with TerminalProgress(with_bar=not (sys.stdout.isatty() and (as_json or transcripts))) as progress:
        for day in progress.track(days, "Rehearsing", len(days)):
            simulated = play(day, context, channel, errs=EXACT if exact else FALLIBLE, careless=careless)
            if as_json:
                print_json(_as_json(simulated, transcripts))
                continue
            results.append(_figures(simulated))
            if transcripts:
                typer.echo(f"=== {day.id} ===\n{simulated.transcript}\n")
    if not as_json:
        _print_table(results, with_segments=channel == "sms")


def _figures(simulated: SimulatedInterview) -> dict[str, object]:
    score = simulated.record.score
    return {
        "id": simulated.record.id,
        **(asdict(score) if score else dict.fromkeys(("gdqs", "gdqs_plus", "gdqs_minus", "risk", "categories"))),
        "completed": score is not None,
        "replies": len(simulated.said),
        "bot_messages": len(simulated.sent),
        "sms_segments": simulated.sms_segments,
        "minutes": round(simulated.minutes, 1),
    }


def _as_json(simulated: SimulatedInterview, with_transcript: bool) -> dict[str, object]:
    transcript = {"transcript": simulated.transcript} if with_transcript else {}
    return {**_figures(simulated), "said": simulated.said, **transcript}


def _print_table(results: list[dict[str, Any]], with_segments: bool) -> None:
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
        table.add_row("Median", *(f"{median(result[key] for result in finished):g}" for key in columns))
    Console(markup=False, emoji=False).print(table)
