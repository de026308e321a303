"""`dietchat script` and `dietchat wording`: reading, changing and checking what respondents are told."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ChannelName, InstrumentOption, with_instrument
from bot.config.settings import load_settings
from bot.errors import UserError

app = typer.Typer(
    help="Add or reword a language with a gettext PO file.",
    epilog="Example: dietchat wording export wording/ha.po",
    no_args_is_help=True,
)


def script(
    lang: Annotated[str, typer.Option(help="The language, such as en or fr.")] = "en",
    channel: Annotated[ChannelName, typer.Option(case_sensitive=False, help="SMS has shorter texts.")] = (
        ChannelName.whatsapp
    ),
    instrument: InstrumentOption = None,
) -> None:
    """Print every question, choice and reply as Markdown, for an ethics board or a translator.

    Example: dietchat script --lang fr --instrument mesa > script.md
    """
    from bot.config.context import known_language, load_context
    from bot.operations.script import script_lines

    context = with_instrument(load_context(load_settings()), instrument)
    typer.echo("\n".join(script_lines(context, known_language(context, lang), channel.value)))


@app.command()
def export(file: Annotated[Path, typer.Argument(help="Named after its language, such as fr.po or ha.po.")]) -> None:
    """Write a PO file to edit: a built-in language's texts, or blanks for a new one.

    Example: dietchat wording export wording/ha.po
    """
    import re

    from bot.config.wordings import builtin_wordings, english_source
    from dialogues.wording.translation import write_translation

    language = file.stem.lower()
    if file.suffix.lower() != ".po" or not re.fullmatch("[a-z]{2,3}", language):
        raise UserError(f"Name the file after its language's code, such as ha.po, not {file.name}.")
    wording = builtin_wordings().get(language)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as output:
            output.write(write_translation(english_source(), language, wording.texts if wording else {}))
    except OSError as error:
        raise UserError(f"Cannot write {file}: {error.strerror}.") from None
    typer.echo(f"Wrote {file}. Edit it, check it, then set DIETCHAT_WORDING_DIR={file.parent}")
    typer.echo(f"and have {language} in DIETCHAT_LANGUAGES.")


@app.command()
def check(file: Annotated[Path, typer.Argument(help="A PO file named after its language.")]) -> None:
    """Name the missing texts, the broken placeholders, and the texts that cost more by SMS.

    Example: dietchat wording check wording/ha.po
    """
    from bot.config.wordings import read_translation

    texts, findings = read_translation(file)
    for finding in findings:
        typer.echo(f"{'Error' if finding.is_error else 'Warning'}: {finding.key}: {finding.problem}", err=True)
    errors = sum(finding.is_error for finding in findings)
    typer.echo(f"{file}: {len(texts)} texts, {errors} errors, {len(findings) - errors} warnings.")
    if errors:
        raise typer.Exit(1)
