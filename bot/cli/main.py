"""The `dietchat` command."""

import os
import sys
from importlib.metadata import version
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup, TyperOption

from bot.cli import calcium, catalog, enumerator, failed, login, mesa, payments, roster, rounds, study, webhook, wording
from bot.cli.audit import record_command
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
from bot.errors import UserError


class Commands(TyperGroup):
    """Tidies the help, and records each command that succeeds in the audit trail."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _clear_placeholders(self, ctx)
        self.typed = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        result = super().invoke(ctx)
        record_command(self.typed)
        return result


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
app.command()(demo)
app.command()(chat)
app.command()(simulate)
app.command()(wording.script)
app.add_typer(wording.app, name="wording")
app.command()(match)
app.command()(cubes)
app.command()(score)
app.add_typer(mesa.app, name="mesa")
app.add_typer(calcium.app, name="calcium")
app.add_typer(catalog.app, name="catalog")
app.add_typer(study.app, name="study")
app.add_typer(roster.app, name="roster")
app.add_typer(rounds.app, name="rounds")
app.add_typer(enumerator.app, name="enumerator")
app.add_typer(payments.app, name="payments")
app.command()(serve)
app.add_typer(login.app, name="login")
app.command()(export)
app.add_typer(failed.app, name="failed")
app.add_typer(webhook.app, name="webhook")
app.command()(consent)
app.command()(erase)
app.command()(doctor)
app.command()(backup)
app.command()(restore)
app.command()(report)
app.command()(estimate)
app.command()(validate)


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
