"""Running `dietchat export`, and reading what it wrote."""

import csv
import io
import json
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import update
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.settings import Settings
from bot.operations.storage import database_of
from study.roster.importing import import_people
from study.tables import interviews
from testkit.synthetic.study import simulate_study

NOW = datetime(2026, 12, 1, tzinfo=UTC)


def dietchat(*arguments):
    result = CliRunner().invoke(app, list(arguments), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def exported(*options):
    return list(csv.DictReader(io.StringIO(dietchat("export", *options).stdout_bytes.decode("utf-8-sig"), newline="")))


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def simulate(people, **options):
    with database_of(Settings()) as database:
        return simulate_study(database, people, **options)


def add_to_roster(people):
    with database_of(Settings()) as database, database.begin() as connection:
        import_people(connection, people, NOW, confirmed=True)


def export_columns(*names):
    Path("study.toml").write_text(f'version = 1\nname = "Test"\nexport_columns = {json.dumps(names)}\n')


def edit_record(database, record, **changes):
    stored = json.dumps(record.model_dump(mode="json") | changes)
    with database.begin() as connection:
        connection.execute(update(interviews).where(interviews.c.id == record.id).values(record=stored))


def dicts_of(table):
    return [table.as_dict(source) for source in table.read()]
