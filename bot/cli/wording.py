"""`dietchat script` and `dietchat wording`: reading, changing and checking what respondents are told."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ChannelName, InstrumentOption, command_group, known_instrument, with_instrument
from bot.config.context import known_language, load_context
from bot.config.places import named_country
from bot.config.settings import load_settings
from bot.config.wordings import read_translation

app = command_group("Add or reword a language in Excel, or with a gettext PO file.", "wording export wording/ha.xlsx")


def script(
    lang: Annotated[str, typer.Option(help="The language, such as en or fr.")] = "en",
    channel: Annotated[ChannelName, typer.Option(case_sensitive=False, help="SMS has shorter texts.")] = "whatsapp",
    instrument: InstrumentOption = None,
    country: Annotated[str | None, typer.Option(help="Show only this country's consent text and contact.")] = None,
) -> None:
    """Print every question, choice and reply as Markdown, for an ethics board or a translator.

    Example: dietchat script --lang fr --instrument mesa > script.md
    """
    from bot.operations.wording import script_lines

    context = with_instrument(load_context(load_settings()), instrument)
    language = known_language(context, lang, context.options.instrument)
    typer.echo("\n".join(script_lines(context, language, channel, country and named_country(country))))


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="Named after its language, such as ha.xlsx or yo.po.")],
    instrument: InstrumentOption = None,
) -> None:
    """Write the study's texts beside the English, most used first: a built-in language's, or blanks for a new one.

    Example: dietchat wording export wording/ha.xlsx
    """
    from bot.operations.wording import export_translation

    count = export_translation(load_settings(), file, instrument and known_instrument(instrument))
    typer.echo(f"Wrote {count} texts to {file}. Edit it, check it, then set DIETCHAT_WORDING_DIR={file.parent}")
    typer.echo(
        f"and have {file.stem.lower()} among the study's languages, or without a study file in DIETCHAT_LANGUAGES."
    )


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="A workbook or PO file named after its language.")],
    instrument: InstrumentOption = None,
) -> None:
    """Name the missing texts, the broken placeholders, and the texts that cost more by SMS.

    Example: dietchat wording check wording/ha.xlsx
    """
    from bot.operations.wording import instruments_in_use

    texts, findings = read_translation(
        file, instruments_in_use(load_settings(), instrument and known_instrument(instrument))
    )
    for finding in findings:
        typer.echo(f"{'Error' if finding.is_error else 'Warning'}: {finding.key}: {finding.problem}", err=True)
    errors = sum(finding.is_error for finding in findings)
    typer.echo(f"{file}: {len(texts)} texts, {errors} errors, {len(findings) - errors} warnings.")
    if errors:
        raise typer.Exit(1)
