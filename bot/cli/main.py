"""The `dietchat` command."""

import os
import sys
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Annotated, Any, Final, NoReturn

import typer
from typer.core import TyperGroup, TyperOption

from bot.cli import calcium, catalog, enumerator, failed, login, mesa, payments, roster, rounds, study, webhook, wording
from bot.cli.backup import backup, restore
from bot.cli.chat import chat
from bot.cli.cubes import cubes
from bot.cli.demo import demo
from bot.cli.doctor import doctor
from bot.cli.erase import consent, erase
from bot.cli.estimate import estimate
from bot.cli.export import export
from bot.cli.match import match
from bot.cli.report import report
from bot.cli.score import score
from bot.cli.serve import serve
from bot.cli.simulate import simulate
from bot.cli.validate import validate
from bot.config.settings import load_settings
from bot.errors import UserError
from study.audit import COMMAND_LINE, record
from study.database import DatabaseUnavailable, connect_database, reaching_database

# The commands that go into the audit trail: those that change the study, or give out identities.
RECORDED: Final = {
    *("backup", "erase", "export", "restore"),
    *("enumerator invite", "enumerator revoke", "failed list", "failed resend", "webhook resend"),
    *("login add", "login remove", "rounds pause", "rounds resume", "rounds send-now", "rounds templates"),
    *("payments export", "payments list", "payments mark-paid", "payments retry"),
    *("roster import", "roster links", "roster list", "roster renew", "roster undo", "roster withdraw"),
}


class Commands(TyperGroup):
    """Tidies the help, and records each command that succeeds in the audit trail."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _clear_placeholders(self, ctx)
        self.typed = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        result = super().invoke(ctx)
        _record_command(self.typed)
        return result


def _record_command(typed: list[str]) -> None:
    """Only the command's name is kept, as its arguments can be names and numbers."""
    name = next((name for count in (1, 2) if (name := " ".join(typed[:count])) in RECORDED), None)
    if name is None or "--dry-run" in typed:
        return

    settings = load_settings()
    if settings.has_database:
        try:
            with (
                connect_database(settings.records_url) as database,
                reaching_database(),
                database.begin() as connection,
            ):
                record(connection, COMMAND_LINE, name, "", datetime.now(UTC))
        except DatabaseUnavailable as error:
            typer.echo(f"Warning: the audit trail lacks this command. {error}", err=True)


def _clear_placeholders(command: Any, context: typer.Context) -> None:
    """Typer prints <bool> beside each flag, as if it took a value. An empty placeholder prevents that."""
    for parameter in command.get_params(context):
        if isinstance(parameter, TyperOption) and parameter.is_flag:
            parameter.metavar = ""
    for each in getattr(command, "commands", {}).values():
        _clear_placeholders(each, context)


app = typer.Typer(
    cls=Commands,
    help="Ask people what they ate yesterday, by chat, and compute the Global Diet Quality Score.",
    epilog="Example: dietchat chat --lang fr",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's local variables could show tokens and phone numbers.
    pretty_exceptions_enable=False,
)
# In the order of the help: trying it out, running a study, then its findings.
for command in (
    *(demo, chat, simulate, wording.script, match, cubes, score),
    *(serve, export, consent, erase, doctor, backup, restore),
    *(report, estimate, validate),
):
    app.command()(command)
# A group of commands is named after its module.
for module in (wording, mesa, calcium, catalog, study, roster, rounds, enumerator, payments, login, failed, webhook):
    app.add_typer(module.app, name=module.__name__.rpartition(".")[2])


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"dietchat {version('dietchat')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except UserError as error:
        _stop(str(error))
    except OSError as error:
        # Otherwise Python would retry the unwritten output as it exits, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A library's half-written file may fail once more as it is cleared away.
        sys.unraisablehook = lambda _: None
        if isinstance(error, BrokenPipeError):
            # The reader has closed the pipe, as with `| head`.
            raise SystemExit(1) from None
        _stop(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")


def _stop(message: str) -> NoReturn:
    typer.echo(f"Error: {message}", err=True)
    raise SystemExit(1) from None
