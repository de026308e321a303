"""Which commands go into the audit trail: those that change the study, or give out identities."""

from datetime import UTC, datetime
from typing import Final

import typer

from bot.config.settings import load_settings

RECORDED: Final = {
    *("backup", "erase", "export", "restore"),
    *("enumerator invite", "enumerator revoke", "failed list", "failed resend", "webhook resend"),
    *("login add", "login remove", "rounds pause", "rounds resume", "rounds templates"),
    *("payments export", "payments list", "payments mark-paid", "payments retry"),
    *("roster import", "roster links", "roster list", "roster renew", "roster undo", "roster withdraw"),
}


def record_command(typed: list[str]) -> None:
    """Only the command's name is kept, as its arguments can be names and numbers."""
    name = next((name for count in (1, 2) if (name := " ".join(typed[:count])) in RECORDED), None)
    if name is None or "--dry-run" in typed:
        return
    from study.audit import COMMAND_LINE, record
    from study.database import DatabaseUnavailable, connect_database, reaching_database

    settings = load_settings()
    if settings.database_url or settings.records_file.exists():
        try:
            with (
                connect_database(settings.records_url) as database,
                reaching_database(),
                database.begin() as connection,
            ):
                record(connection, COMMAND_LINE, name, "", datetime.now(UTC))
        except DatabaseUnavailable as error:
            typer.echo(f"Warning: the audit trail lacks this command. {error}", err=True)
