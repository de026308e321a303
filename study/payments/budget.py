"""Promising airtime within a budget. A promise holds its share from the interview's start, so it can be kept."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, case, func, select

from dialogues.engine.incentive import Promise
from dialogues.engine.turn import LATE_CORRECTIONS
from dialogues.record import Record
from study.database import Lock, has_any, insert_into, take_lock
from study.payments.states import MAY_BE_PAID, RESTORED, payment_id
from study.protocol import Incentive
from study.tables import interviews, payments

# Not "stopped", as START takes that interview up again with its promise.
_CLOSED = ("declined", "incomplete", "expired")


def promise(
    connection: Connection, id: str, respondent_id: str, country: str, incentive: Incentive, until: datetime
) -> Promise | None:
    """Holds the airtime for an interview that ends by `until`. None if it was earned before, or the budget is spent."""
    take_lock(connection, Lock.BUDGET)
    is_this = payments.c.id == id
    renewal = payments.update().where(is_this, payments.c.state == "promised").values(at=until)
    if made := connection.execute(renewal.returning(*payments.c["cents", "currency", "country"])).mappings().first():
        return Promise(**made)
    if has_any(connection, payments, is_this) or not has_room(connection, country, incentive):
        return None
    new = Promise(cents=incentive.cents, currency=incentive.currency, country=country)
    row = {"id": id, "respondent_id": respondent_id, "state": "promised", "attempt": 1, "at": until}
    connection.execute(payments.insert().values(row | new.model_dump()))
    return new


def has_room(connection: Connection, country: str, incentive: Incentive) -> bool:
    in_budget = payments.c.country == country, payments.c.currency == incentive.currency
    taken = connection.scalar(select(func.sum(payments.c.cents)).where(*in_budget)) or 0
    return taken + incentive.cents <= incentive.budget_cents


def save_earned(connection: Connection, records: Iterable[Record]) -> None:
    """Makes each finished interview's promise payable, once.

    A promise that a restore lost or brought back may have been paid already, so it becomes uncertain instead.
    """
    rows = {
        (id := payment_id(enrolment.respondent_id, enrolment.contact_id)): {
            "id": id,
            "respondent_id": enrolment.respondent_id,
            "interview_id": record.id,
            "at": record.updated_at,
            **enrolment.promise.model_dump(),
        }
        for record in records
        if record.status == "finished" and (enrolment := record.enrolment) and enrolment.promise
    }
    if not rows:
        return
    insert = insert_into(connection, payments).values(state="uncertain", attempt=1, reason=RESTORED)
    state = case((payments.c.reason == RESTORED, "uncertain"), else_="waiting")
    changes = {"state": state, "interview_id": insert.excluded.interview_id, "at": insert.excluded.at}
    upsert = insert.on_conflict_do_update(index_elements=["id"], set_=changes, where=payments.c.state == "promised")
    connection.execute(upsert, [rows[id] for id in sorted(rows)])


def has_lapsed(connection: Connection, before: datetime, lasts: timedelta) -> bool:
    return has_any(connection, payments, _is_lapsed(before, lasts))


def release_lapsed(connection: Connection, before: datetime, lasts: timedelta) -> None:
    """Frees what was held for interviews that ended unfinished. Their turns must have reached SQL first."""
    connection.execute(payments.delete().where(_is_lapsed(before, lasts)))


def _is_lapsed(before: datetime, lasts: timedelta) -> ColumnElement[bool]:
    """A hold ends with its interview's time, which `lasts` so long, or once a refusal can no longer be taken back."""
    recent = select(interviews.c.id).where(
        interviews.c.respondent_id == payments.c.respondent_id, interviews.c.started_at >= before - lasts
    )
    is_over = interviews.c.status.in_(_CLOSED) & (interviews.c.updated_at < before - LATE_CORRECTIONS)
    # A hold that was made just now may be for an interview that SQL has yet to hear of.
    is_unused = (payments.c.at < before + lasts) & recent.exists() & ~recent.where(~is_over).exists()
    return (payments.c.state == "promised") & ((payments.c.at < before) | is_unused)


def unlink_spent(connection: Connection, people: Collection[str]) -> None:
    """Before people are erased, unlinks what may have gone out to them, so that the budget still counts it."""
    nobody = dict.fromkeys(("respondent_id", "interview_id", "phone", "reference", "reason"))
    spent = payments.update().where(payments.c.respondent_id.in_(people), payments.c.state.in_(MAY_BE_PAID))
    connection.execute(spent.values(state=case((payments.c.state == "paid", "paid"), else_="erased"), **nobody))
