"""Writes events to SQL. Neither a repeat nor another order changes the outcome."""

from collections.abc import Iterable
from datetime import UTC
from typing import get_args

from pydantic_core import to_json
from sqlalchemy import Connection, Engine, case, tuple_

from dialogues.record import Record
from study.database import Row, add_missing, insert_into, reaching_database
from study.enumerators.calls import Call, save_calls
from study.events import Delivery, DeliveryStatus, StudyEvent, Turn, Undelivered
from study.inbox import InboxEntry, save_entries
from study.payments.budget import save_earned
from study.privacy.erased_events import without_erased
from study.rounds.tracking import track
from study.tables import BLANK, addresses, deliveries, interviews, transcripts, undelivered

ENROLMENT = ("respondent_id", "round", "contact_id", "enumerator_id")
PROGRESS = {status: rank for rank, status in enumerate(get_args(DeliveryStatus))}


def save_events(database: Engine, events: Iterable[StudyEvent]) -> None:
    # One order for every worker, so that their transactions cannot deadlock.
    ordered = sorted(events, key=lambda event: event.id)
    with reaching_database(), database.begin() as connection:
        _save(connection, without_erased(connection, ordered))


def _save(connection: Connection, ordered: list[StudyEvent]) -> None:
    turns = [event for event in ordered if isinstance(event, Turn)]
    failures = [e.model_dump(exclude={"event", "version"}) for e in ordered if isinstance(e, Undelivered)]
    latest = _latest(turns)
    contacts = [{"interview_id": turn.record.id, "address": turn.address} for turn in latest if turn.address]
    replace_older(connection, [_interview_row(turn) for turn in latest])
    add_missing(connection, addresses, contacts)
    add_missing(connection, transcripts, [_transcript_row(turn) for turn in turns])
    add_missing(connection, undelivered, failures)
    _move_forward(connection, [event for event in ordered if isinstance(event, Delivery)])
    track(connection, [*latest, *(event for event in ordered if not isinstance(event, Turn))])
    save_calls(connection, [event for event in ordered if isinstance(event, Call)])
    save_earned(connection, (turn.record for turn in latest))
    save_entries(connection, (event for event in ordered if isinstance(event, InboxEntry)))


def _latest(turns: list[Turn]) -> list[Turn]:
    """Each interview's latest turn. A finished record outranks others, so an abandoned correction loses no score."""
    ranked = sorted(turns, key=lambda t: (t.record.id, t.record.status == "finished", t.record.turns))
    return list({turn.record.id: turn for turn in ranked}.values())


def replace_older(connection: Connection, rows: list[Row]) -> None:
    if not rows:
        return
    insert = insert_into(connection, interviews)
    new, old = (tuple_(c.status == "finished", c.turns) for c in (insert.excluded, interviews.c))
    changes = {column.name: column for column in insert.excluded if column.name != "id"}
    connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changes, where=new > old), rows)


def _move_forward(connection: Connection, receipts: list[Delivery]) -> None:
    if not receipts:
        return
    furthest = {receipt.id: receipt for receipt in sorted(receipts, key=lambda r: (r.id, PROGRESS[r.status]))}
    rows = [receipt.model_dump(exclude={"event", "version"}) for receipt in furthest.values()]
    insert = insert_into(connection, deliveries)
    new, old = (case(PROGRESS, value=c.status) for c in (insert.excluded, deliveries.c))
    changes = {"status": insert.excluded.status, "at": insert.excluded.at}
    connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changes, where=new > old), rows)


def _interview_row(turn: Turn) -> Row:
    record = turn.record
    return {
        **record.model_dump(include={"id", "channel", "language", "country", "recalled_day", "question"}),
        "status": BLANK if _only_holds_an_opt_out(record) else record.status,
        "turns": record.turns,
        "instrument": record.instrument,
        "mode": record.mode,
        **{name: getattr(record.enrolment, name, None) for name in ENROLMENT},
        # SQLite keeps no offset.
        "started_at": record.started_at.astimezone(UTC),
        "updated_at": record.updated_at.astimezone(UTC),
        "gdqs": record.score.gdqs if record.score else None,
        "record": record.model_dump_json(),
    }


def _only_holds_an_opt_out(record: Record) -> bool:
    return record.status == "stopped" and record.question is None and record.consent is None


def _transcript_row(turn: Turn) -> Row:
    return {
        "id": turn.id,
        "interview_id": turn.record.id,
        "turn": turn.record.turns,
        "at": turn.at.astimezone(UTC),
        "kind": turn.kind,
        "said": turn.said,
        "replies": to_json(turn.replies).decode(),
    }
