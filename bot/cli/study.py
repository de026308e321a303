"""`dietchat study`: writing and checking the study file."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.options import command_group
from bot.cli.output import print_json, warn
from bot.config.settings import load_settings

app = command_group(
    "Set up a study: its languages, consent, rounds and questions.", "study init --country KE --country SN"
)

StudyFile = Annotated[Path | None, typer.Argument(help="Default: DIETCHAT_STUDY, or else study.toml.")]


@app.command()
def init(
    file: StudyFile = None,
    template: Annotated[
        Literal["rounds", "recalls", "calcium", "mesa"],
        typer.Option(
            case_sensitive=False,
            help="Three rounds, three unannounced recalls, the calcium questionnaire twice, or a MESA school survey.",
        ),
    ] = "rounds",
    country: Annotated[list[str] | None, typer.Option(help="A country, such as KE. Repeat it for several.")] = None,
) -> None:
    """Write a study file to edit, with dates from next month. It never replaces one.

    Example: dietchat study init --country KE --country SN
    """
    from bot.operations.study_templates import write_study_file

    settings = load_settings()
    usual = settings.study_path
    write_study_file(settings, path := file or usual, template, country or ())
    setting = "" if path == usual else f" set DIETCHAT_STUDY={path.resolve()},"
    typer.echo(f"Wrote {path}. Put in your consent text and dates,{setting} then run: dietchat study check")


@app.command()
def check(
    file: StudyFile = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the study, its routes and the warnings as JSON.")
    ] = False,
) -> None:
    """Say what the study file will do, or what is wrong with it.

    Example: dietchat study check
    """
    from bot.operations.study_check import check_study, summary

    study, routes, warnings = check_study(load_settings(), file)
    if as_json:
        by_country = [asdict(route) for route in routes]
        print_json({"study": study.model_dump(mode="json"), "routes": by_country, "warnings": warnings})
    else:
        typer.echo("\n".join(summary(study, routes)))
        warn(warnings)
