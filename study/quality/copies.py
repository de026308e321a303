"""Days that were told twice, food for food and amount for amount."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, delete, func, select

from dialogues.record import Record
from study.database import add_missing
from study.quality.checks import answers_of
from study.tables import fingerprints, flags

KIND = "copied_day"


def fingerprints_of(record: Record, address: str | None) -> dict[str, str]:
    """A hash of the answers for each source that a copy could share: the person, the phone and the enumerator."""
    answers, enrolment = answers_of(record), record.enrolment
    if answers is None:
        return {}
    sources = {
        "person": enrolment and enrolment.respondent_id,
        # SMS and WhatsApp share a number, and every terminal has one address.
        "phone": address and record.mode == "self" and record.channel != "terminal" and address.rpartition(":")[2],
        "enumerator": enrolment and enrolment.enumerator_id,
    }
    return {
        source: hashlib.sha256(json.dumps([source, who, record.instrument, answers]).encode()).hexdigest()[:32]
        for source, who in sources.items()
        if who
    }


def flag_copies(connection: Connection, ids: Sequence[str], prints: list[dict[str, Any]]) -> None:
    """Replaces these interviews' fingerprints. Both of a pair are flagged, as nothing tells which is the copy."""
    column = fingerprints.c
    old = connection.scalars(delete(fingerprints).where(column.interview_id.in_(ids)).returning(column.fingerprint))
    touched = {*old, *(row["fingerprint"] for row in prints)}
    add_missing(connection, fingerprints, prints)
    # Another interview's flag changes only if it is, or was, alone with its fingerprint, and so first or last.
    affected = {*ids, *(id for ends in _ends(connection, touched).values() for id in ends)}
    theirs = connection.execute(select(fingerprints).where(column.interview_id.in_(affected))).all()
    ends = _ends(connection, {row.fingerprint for row in theirs})
    twins: dict[str, dict[str, str]] = defaultdict(dict)
    for row in theirs:
        if other := next((id for id in ends[row.fingerprint] if id != row.interview_id), None):
            twins[row.interview_id][row.source] = other
    connection.execute(delete(flags).where(flags.c.kind == KIND, flags.c.interview_id.in_(affected)))
    add_missing(
        connection, flags, [{"interview_id": id, "kind": KIND, "detail": _detail(t)} for id, t in twins.items()]
    )


def _ends(connection: Connection, values: set[str]) -> dict[str, tuple[str, str]]:
    """The first and last interview with each fingerprint."""
    value, id = fingerprints.c.fingerprint, fingerprints.c.interview_id
    query = select(value, func.min(id), func.max(id)).where(value.in_(values)).group_by(value)
    return {fingerprint: (first, last) for fingerprint, first, last in connection.execute(query)}


def _detail(twins: dict[str, str]) -> str:
    source = next(source for source in ("person", "phone", "enumerator") if source in twins)
    return f"The same answers as interview {twins[source]}, from the same {source}."
