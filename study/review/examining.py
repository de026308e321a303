"""Looks once at each finished interview: queues its unknown foods, applies the decisions made, and flags it."""

import logging
from collections import defaultdict
from datetime import UTC, datetime

from sqlalchemy import Connection, Engine, Select, Table, delete, false, select, update

from dialogues.record import Record
from study.database import Lock, add_missing, count_in, reaching_database, take_lock
from study.quality.copies import flag_copies
from study.review.decisions import count_decisions, read_decisions
from study.review.findings import Findings, Rows, examine
from study.tables import addresses, fingerprints, flags, interviews, queued_foods, revisions, transcripts

log = logging.getLogger(__name__)

BATCH = 200
_WAITING = (interviews.c.status == "finished", interviews.c.examined == false())
_REWRITTEN = (queued_foods, revisions, flags)


def catch_up(database: Engine, now: datetime | None = None) -> None:
    """Examines every interview that waits. Any number of programs may do so at once."""
    while examine_batch(database, now or datetime.now(UTC)):
        pass


def count_waiting(connection: Connection) -> int:
    return count_in(connection, interviews, *_WAITING)


def examine_batch(database: Engine, now: datetime) -> bool:
    """True if more may be waiting. The work comes before the lock, which on SQLite holds up every writer."""
    with reaching_database(), database.connect() as connection:
        rows = connection.execute(select(*interviews.c["id", "turns", "record"]).where(*_WAITING).limit(BATCH)).all()
        if not rows:
            return False
        decided = count_decisions(connection)
        found = _examine_all(connection, {row.id: row.record for row in rows}, now)
    with reaching_database(), database.begin() as connection:
        take_lock(connection, Lock.REVIEW)
        if count_decisions(connection) != decided:
            return True
        # An interview that was changed, erased or examined meanwhile is left alone.
        current = select(*interviews.c["id", "turns", "examined"]).where(interviews.c.id.in_(found))
        locked = set(map(tuple, connection.execute(current.order_by(interviews.c.id).with_for_update())))
        _store(connection, {row.id: found[row.id] for row in rows if (row.id, row.turns, False) in locked})
    return len(rows) == BATCH


def _examine_all(connection: Connection, records: dict[str, str], now: datetime) -> dict[str, Findings]:
    def of_these(table: Table, *names: str) -> Select[*tuple[object, ...]]:
        return select(*table.c["interview_id", *names]).where(table.c.interview_id.in_(records))

    decisions = read_decisions(connection)
    phones = {row.interview_id: row.address for row in connection.execute(of_these(addresses, "address"))}
    times: dict[str, list[datetime]] = defaultdict(list)
    applied: dict[str, dict[str, str | None]] = defaultdict(dict)
    for row in connection.execute(of_these(transcripts, "at").where(transcripts.c.kind.in_(("text", "tap")))):
        times[row.interview_id].append(row.at)
    for row in connection.execute(of_these(queued_foods, "term", "decision_id")):
        applied[row.interview_id][row.term] = row.decision_id
    found = {}
    for id, stored in records.items():
        try:
            found[id] = examine(
                Record.model_validate_json(stored), decisions, applied[id], times[id], phones.get(id), now
            )
        except (ValueError, LookupError) as error:
            # One odd record must not hold up the others. The error's text is left out, as it could quote answers.
            log.error("An interview could not be examined: %s", type(error).__name__, extra={"interview": id})
            found[id] = {flags: [{"interview_id": id, "kind": "not_examined", "detail": "Its record is unreadable."}]}
    return found


def _store(connection: Connection, found: dict[str, Findings]) -> None:
    rows: dict[Table, Rows] = defaultdict(list)
    for findings in found.values():
        for table, new in findings.items():
            rows[table] += new
    for table in _REWRITTEN:
        connection.execute(delete(table).where(table.c.interview_id.in_(found)))
    prints = rows.pop(fingerprints, [])
    for table, new in rows.items():
        add_missing(connection, table, new)
    flag_copies(connection, list(found), prints)
    connection.execute(update(interviews).where(interviews.c.id.in_(found)).values(examined=True))
