"""Payments in a restore. What the backup shows as unpaid may have been paid since, so it waits for a person."""

from collections.abc import Iterable

from sqlalchemy import Connection, case, null, select, tuple_

from study.database import Row, add_missing, insert_into
from study.payments.journal import Line
from study.payments.states import RESTORED, STATES, UNPAID, payment_id
from study.tables import contacts, payments, respondents

_ORDER = {state: rank for rank, state in enumerate(STATES)}


def merge_payments(connection: Connection, rows: list[Row]) -> None:
    """Adds a backup's rows. Where the database knows a payment and is no further behind, its own row stays."""
    known = select(*payments.c["id", "attempt", "state"]).where(payments.c.id.in_([row["id"] for row in rows]))
    reached = {id: (attempt, _ORDER[state]) for id, attempt, state in connection.execute(known)}
    ahead = [_doubted(row) for row in rows if (row["attempt"], _ORDER[row["state"]]) > reached.get(row["id"], (0, 0))]
    connection.execute(payments.delete().where(payments.c.id.in_([row["id"] for row in ahead])))
    add_missing(connection, payments, ahead)


def _doubted(row: Row) -> Row:
    if row["state"] not in (*UNPAID, "exported"):
        return row
    # A promise stays one, and its reason makes it uncertain once the interview is finished.
    return row | {"state": "promised" if row["state"] == "promised" else "uncertain", "reason": RESTORED}


def add_from_journal(connection: Connection, lines: Iterable[Line]) -> None:
    """Makes uncertain each payment that went out without the database knowing, even one begun after the backup."""
    if not (latest := {line.id: line for line in sorted(lines, key=lambda line: line.attempt)}):
        return
    visits = select(*contacts.c["respondent_id", "id"]).union_all(select(respondents.c.id, null()))
    owners = {payment_id(person, contact): person for person, contact in connection.execute(visits)}
    rows = [line.model_dump(exclude={"version"}) | {"respondent_id": owners.get(id)} for id, line in latest.items()]
    insert = insert_into(connection, payments).values(state="uncertain", reason=RESTORED)
    new, has_gone_out = insert.excluded, case({"promised": 0, "waiting": 0}, value=payments.c.state, else_=1)
    is_behind = (tuple_(payments.c.attempt, has_gone_out) < tuple_(new.attempt, 1)) & (payments.c.state != "paid")
    changes = {name: new[name] for name in ("state", "attempt", "at", "reason")}
    connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changes, where=is_behind), rows)
