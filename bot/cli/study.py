"""`dietchat study`: writing and checking the study file."""

import json
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.errors import UserError

app = typer.Typer(
    help="Set up a study: its languages, consent, rounds and questions.",
    epilog="Example: dietchat study init --country KE --country SN",
    no_args_is_help=True,
)

StudyFile = Annotated[Path | None, typer.Argument(help="Default: DIETCHAT_STUDY, or else study.toml.")]


class TemplateName(StrEnum):
    rounds = "rounds"
    recalls = "recalls"
    calcium = "calcium"
    mesa = "mesa"


@app.command()
def init(
    file: StudyFile = None,
    template: Annotated[
        TemplateName,
        typer.Option(
            case_sensitive=False,
            help="Three rounds, three unannounced recalls, the calcium questionnaire twice, or a MESA school survey.",
        ),
    ] = TemplateName.rounds,
    country: Annotated[list[str] | None, typer.Option(help="A country, such as KE. Repeat it for several.")] = None,
) -> None:
    """Write a study file to edit, with dates from next month. It never replaces one.

    Example: dietchat study init --country KE --country SN
    """
    from bot.config.settings import load_settings
    from bot.config.study_file import DEFAULT_PATH, study_path
    from bot.operations.study_templates import DESIGNS, study_text
    from study.names import country_code

    named = [name for each in country or filter(None, [load_settings().country]) for name in each.split(",")]
    try:
        countries = [country_code(name) for name in named]
    except ValueError as error:
        raise UserError(f"--country: {error}") from None
    usual = study_path() or DEFAULT_PATH
    path, text = file or usual, study_text(DESIGNS[template], countries, datetime.now().astimezone().date())
    try:
        with path.open("x", encoding="utf-8") as output:
            output.write(text)
    except FileExistsError:
        raise UserError(f"{path} already exists. Edit it, or move it away to start again.") from None
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}") from None
    setting = "" if path == usual else f" set DIETCHAT_STUDY={path.resolve()},"
    typer.echo(f"Wrote {path}. Put in your consent text and dates,{setting} then run: dietchat study check")


@app.command()
def check(
    file: StudyFile = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the study and the warnings as JSON.")] = False,
) -> None:
    """Say what the study file will do, or what is wrong with it.

    Example: dietchat study check
    """
    from bot.config.settings import interview_settings
    from bot.config.study_file import load_study
    from bot.operations.study_summary import summary, warnings_on

    if (study := load_study(file)) is None:
        raise UserError("There is no study.toml here, and DIETCHAT_STUDY is not set. To write one: dietchat study init")
    warnings = list(warnings_on(study, interview_settings(), datetime.now().astimezone().date()))
    if as_json:
        typer.echo(json.dumps({"study": study.model_dump(mode="json"), "warnings": warnings}))
        return
    typer.echo("\n".join(summary(study)))
    for warning in warnings:
        typer.echo(f"Warning: {warning}", err=True)
