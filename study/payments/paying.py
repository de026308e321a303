"""Handing payments to a gateway or a list, and recording what became of them."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from sqlalchemy import ColumnElement, Connection, select

from study.database import has_any, in_batches
from study.payments.journal import write_journal
from study.payments.reading import PHONE, Payment, read_payments
from study.payments.states import INTERRUPTED, TO_SETTLE, UNCONFIRMED, State, begin_attempt, move
from study.tables import payments

# No call to a gateway lasts this long, so its worker has died.
LONGEST_CALL = timedelta(minutes=5)
# A gateway tries a phone that is off for some hours.
LONGEST_WAIT = timedelta(hours=24)
# A gateway takes the same amount for the same phone within five minutes for a repeat, and phones are shared.
SAME_PHONE_PAUSE = timedelta(minutes=6)


def take_next(connection: Connection, but_not_in: Collection[str], journal: Path, now: datetime) -> Payment | None:
    """Records the oldest payable payment as being sent. Commit this before calling the gateway."""
    other = payments.alias()
    just_paid = select(other.c.phone).where(
        other.c.state.in_(("sending", "sent", "uncertain", "paid")),
        other.c.at > now - SAME_PHONE_PAUSE,
        other.c.phone.is_not(None),
    )
    is_due = (
        payments.c.state == "waiting",
        payments.c.country.not_in(but_not_in),
        PHONE.is_not(None),
        PHONE.not_in(just_paid),
    )
    ids = [each.id for each in read_payments(connection, *is_due, most=1)]
    return next(iter(_hand_over(connection, "sending", journal, now, payments.c.id.in_(ids))), None) if ids else None


def take_for_list(connection: Connection, countries: Collection[str], journal: Path, now: datetime) -> list[Payment]:
    """Takes all that is certainly owed and has a number, so that no gateway pays it too. No countries means all."""
    where = [payments.c.country.in_(countries)] if countries else []
    begin_attempt(connection, now, payments.c.state == "failed", *where)
    return _hand_over(connection, "exported", journal, now, *where)


def _hand_over(
    connection: Connection, to: State, journal: Path, now: datetime, *which: ColumnElement[bool]
) -> list[Payment]:
    ids = move(connection, to, now, PHONE.is_not(None), *which, phone=PHONE, reference=None)
    write_journal(journal, taken := with_ids(connection, ids))
    return taken


def with_ids(connection: Connection, ids: Sequence[str]) -> list[Payment]:
    return [payment for batch in in_batches(ids) for payment in read_payments(connection, payments.c.id.in_(batch))]


def _this_attempt(payment: Payment) -> ColumnElement[bool]:
    return (payments.c.id == payment.id) & (payments.c.attempt == payment.attempt)


def note_answer(
    connection: Connection, payment: Payment, state: State, reference: str | None, reason: str | None, now: datetime
) -> None:
    """Records the gateway's answer to this attempt. "waiting" means that the gateway certainly did not take it."""
    if state == "waiting":
        begin_attempt(connection, now, _this_attempt(payment), payments.c.state == "sending", reason=reason)
        return
    is_named = payments.c.respondent_id.is_not(None)
    connection.execute(payments.update().where(_this_attempt(payment), is_named).values(reference=reference))
    move(connection, state, now, _this_attempt(payment), reason=reason)


def note_status(connection: Connection, reference: str, state: State, reason: str | None, now: datetime) -> None:
    """Records the gateway's final status for a payment that it had accepted."""
    move(connection, state, now, payments.c.reference == reference, reason=reason)


def doubt_overdue(connection: Connection, now: datetime) -> None:
    for state, longest, reason in (("sending", LONGEST_CALL, INTERRUPTED), ("sent", LONGEST_WAIT, UNCONFIRMED)):
        is_overdue = payments.c.state == state, payments.c.at < now - longest
        if has_any(connection, payments, *is_overdue):
            move(connection, "uncertain", now, *is_overdue, reason=reason)


def mark_paid(connection: Connection, payment: Payment, by: str, journal: Path, now: datetime) -> bool:
    """Records that a staff member says it was paid. False if it is paid already, or has changed since they saw it."""
    ids = move(connection, "paid", now, _this_attempt(payment), settled_by=by, phone=PHONE)
    if payment.state == "waiting":
        write_journal(journal, with_ids(connection, ids))
    return bool(ids)


def retry(connection: Connection, payment: Payment, by: str, now: datetime) -> bool:
    """Records that a staff member says it was not paid, and queues it again. False if it is not in TO_SETTLE."""
    return bool(begin_attempt(connection, now, _this_attempt(payment), payments.c.state.in_(TO_SETTLE), settled_by=by))
