"""Reads every SQL table, and merges one database into another. Interviews reviewed differently are examined again."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, time
from typing import Any

from sqlalchemy import Column, Connection, Date, DateTime, Engine, LargeBinary, Table, Time, func, select, update

from bot.operations.backup.file import SavedRows
from bot.operations.progress import Progress
from study.database import Row, add_missing, count_in, has_any, insert_into, snapshot
from study.payments.restoring import merge_payments
from study.saving import replace_older
from study.tables import (
    audit,
    decisions,
    erasures,
    file_versions,
    interviews,
    links,
    metadata,
    participation_events,
    payments,
    pending_erasures,
    queued_foods,
    respondents,
    roster_imports,
    saved_settings,
    study_notes,
)

ROWS_A_LINE = 100
_EXAMINE_AGAIN = update(interviews).values(examined=False)
_PARSERS: dict[type, Callable[[str], object]] = {
    DateTime: datetime.fromisoformat,
    Date: date.fromisoformat,
    Time: time.fromisoformat,
    LargeBinary: bytes.fromhex,
}


def _backed_up() -> list[Table]:
    """All tables but that of the saved settings, which holds the providers' secrets."""
    return [table for table in metadata.sorted_tables if table is not saved_settings]


def count_rows(connection: Connection) -> int:
    return sum(count_in(connection, table) for table in _backed_up())


def has_rows(database: Engine) -> bool:
    """Erasures do not count, as a new database gets them from the data folder. Nor do files, logs and notes."""
    tables = set(_backed_up()) - {audit, erasures, file_versions, pending_erasures, roster_imports, study_notes}
    with snapshot(database) as connection:
        return any(has_any(connection, table) for table in tables)


def read_rows(connection: Connection) -> Iterator[SavedRows]:
    """A table comes after those that it refers to."""
    for table in _backed_up():
        with connection.execute(select(table).execution_options(yield_per=ROWS_A_LINE)) as result:
            for rows in result.mappings().partitions():
                yield SavedRows(table=table.name, rows=[dict(row) for row in rows])


def load_rows(connection: Connection, table: Table, rows: list[Row]) -> None:
    """`table` is reflected from the database. `rows` hold values as JSON has them, with dates and bytes as text."""
    for column in table.columns:
        if parse := _parser(column):
            for row in rows:
                if (text := row[column.name]) is not None:
                    row[column.name] = parse(text)
    connection.execute(table.insert(), rows)


def merge_rows(source: Engine, target: Engine, progress: Progress) -> int:
    """In one transaction. The target's rows stay, unless an interview, a payment or an opt-in or out got further."""
    with snapshot(source) as rows, target.begin() as connection:
        total = count_rows(rows)
        progress.begin("Records", total)
        decided_in_target = _terms_decided_only_in(connection, rows)
        _examine_again_for(connection, _terms_decided_only_in(rows, connection))
        for batch in read_rows(rows):
            if batch.table == interviews.name:
                corrected = _at_another_turn(connection, batch.rows)
                replace_older(connection, batch.rows)
                connection.execute(_EXAMINE_AGAIN.where(interviews.c.id.in_(corrected)))
            elif batch.table == participation_events.name:
                _keep_later(connection, batch.rows)
            elif batch.table == payments.name:
                merge_payments(connection, batch.rows)
            elif batch.table == links.name:
                add_missing(connection, links, _links_to_restore(rows, connection, batch.rows))
            else:
                add_missing(connection, metadata.tables[batch.table], batch.rows)
            progress.advance(len(batch.rows))
        _examine_again_for(connection, decided_in_target)
        _supersede_earlier_decisions(connection)
        if target.name == "postgresql":
            _move_sequences(connection)
    return total


def _keep_later(connection: Connection, rows: list[Row]) -> None:
    insert = insert_into(connection, participation_events)
    at = insert.excluded.at
    connection.execute(
        insert.on_conflict_do_update(
            index_elements=participation_events.primary_key, set_={"at": at}, where=at > participation_events.c.at
        ),
        rows,
    )


def _links_to_restore(source: Connection, target: Connection, rows: list[Row]) -> list[Row]:
    """A chat that was cut off by a new code or number stays cut off."""
    ids = {row["respondent_id"] for row in rows}
    query = select(*respondents.c["id", "join_code", "phone"]).where(respondents.c.id.in_(ids))
    changed = {row.id for row in set(target.execute(query)) - set(source.execute(query))}
    return [row for row in rows if row["respondent_id"] not in changed]


def _move_sequences(connection: Connection) -> None:
    """Advances PostgreSQL's sequences, so that no new row gets a restored row's number."""
    for table in metadata.sorted_tables:
        if (column := table.autoincrement_column) is not None:
            connection.execute(
                select(func.setval(func.pg_get_serial_sequence(table.name, column.name), func.max(column)))
            )


def _parser(column: Column[Any]) -> Callable[[str], object] | None:
    return next((parse for kind, parse in _PARSERS.items() if isinstance(column.type, kind)), None)


def _terms_decided_only_in(one: Connection, other: Connection) -> set[str]:
    made = select(*decisions.c["id", "term"])
    return {row.term for row in set(one.execute(made)) - set(other.execute(made))}


def _examine_again_for(connection: Connection, terms: Iterable[str]) -> None:
    for term in terms:
        affected = select(queued_foods.c.interview_id).where(queued_foods.c.term == term)
        connection.execute(_EXAMINE_AGAIN.where(interviews.c.id.in_(affected)))


def _at_another_turn(target: Connection, rows: list[Row]) -> list[str]:
    """The interviews whose turn count differs in the target, so that one side's revision and flags are stale."""
    turns = {row["id"]: row["turns"] for row in rows}
    found = target.execute(select(*interviews.c["id", "turns"]).where(interviews.c.id.in_(turns)))
    return [row.id for row in found if row.turns != turns[row.id]]


def _supersede_earlier_decisions(connection: Connection) -> None:
    this, other = decisions.c, decisions.alias().c
    later = select(other.id).where(other.term == this.term, other.country == this.country, other.at > this.at)
    connection.execute(update(decisions).where(~this.superseded, later.exists()).values(superseded=True))
