"""A payment's states, and the one way to move between them.

Within an attempt the state only moves forward. A new attempt begins only once the last is known not to have paid.
"""

import hashlib
from collections.abc import Mapping
from datetime import datetime
from typing import Final, Literal, get_args

from sqlalchemy import ColumnElement, Connection

from study.tables import payments

# In order. "exported" is on a list for someone to pay, and "sent" was accepted by the gateway but is not confirmed.
# "erased" may have been paid, to someone who has since been erased.
State = Literal["promised", "waiting", "exported", "sending", "sent", "uncertain", "failed", "erased", "paid"]
STATES: Final[tuple[State, ...]] = get_args(State)
# In these states no money has gone out.
UNPAID: Final[tuple[State, ...]] = ("promised", "waiting", "failed")
MAY_BE_PAID: Final = tuple(state for state in STATES if state not in UNPAID)
# These wait for a person to say whether they were paid.
TO_SETTLE: Final[tuple[State, ...]] = ("uncertain", "failed", "exported")

# The reasons that are ours. Any other is in the gateway's words.
NO_PHONE, INTERRUPTED, UNCONFIRMED, RESTORED = "no_phone", "interrupted", "unconfirmed", "restored"

_FOLLOWS: Mapping[State, tuple[State, ...]] = {
    "exported": ("waiting",),
    "sending": ("waiting",),
    "sent": ("sending",),
    "uncertain": ("sending", "sent"),
    "failed": ("sending", "sent", "uncertain"),
    "paid": ("waiting", "exported", "sending", "sent", "uncertain", "failed"),
}


def payment_id(respondent_id: str, contact_id: str | None) -> str:
    """One for each visit, or for each person outside any round. The P keeps a spreadsheet from reading a number."""
    return "P" + hashlib.blake2b(repr((respondent_id, contact_id)).encode(), digest_size=8).hexdigest().upper()


def move(connection: Connection, to: State, now: datetime, *which: ColumnElement[bool], **changes: object) -> list[str]:
    """Moves the chosen payments that may go to this state, and returns their ids. Of two callers only one gets each."""
    update = payments.update().where(payments.c.state.in_(_FOLLOWS[to]), *which)
    values = {"state": to, "at": now, "reason": None, **changes}
    return list(connection.scalars(update.values(values).returning(payments.c.id)))


def begin_attempt(connection: Connection, now: datetime, *which: ColumnElement[bool], **changes: object) -> list[str]:
    """Queues the chosen payments again. The reference stays, so that a late report of success still stops them."""
    update = payments.update().where(payments.c.respondent_id.is_not(None), *which)
    values = {"state": "waiting", "attempt": payments.c.attempt + 1, "at": now, "phone": None}
    return list(connection.scalars(update.values(values | {"reason": None, **changes}).returning(payments.c.id)))
