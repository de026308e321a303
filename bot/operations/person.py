"""Adding or editing one person, with the checks of a roster import."""

import hashlib
import json
from collections.abc import Mapping

from sqlalchemy import Connection

from bot.store.base import Clock
from study.database import Lock, take_lock
from study.enumerators.call_case import CallCase
from study.export.programme_columns import roster_columns
from study.protocol import Study
from study.roster.importing import RosterError, Unconfirmed, import_few
from study.roster.people import Respondent, find_respondent
from study.rounds.case import Contact
from study.scope import Scope


class NotSaved(Exception):
    """`faults` holds, by column, an English message or one of: taken, erased, changed, out_of_scope."""

    def __init__(self, faults: dict[str, str]) -> None:
        self.faults = faults


def own_columns(connection: Connection) -> list[str]:
    """The roster's columns that have no field of their own. A roster with none is offered one for a name."""
    return [column.heading for column in roster_columns(connection)] or ["name"]


def fingerprint(person: Respondent) -> str:
    return hashlib.sha256(json.dumps(person.as_row(), sort_keys=True).encode()).hexdigest()[:16]


def visit_status(contact: Contact, call_case: CallCase, study: Study | None) -> str:
    """The contact's status, or "withdrawn" or "wrong_number" if that is the reason for it."""
    case = call_case.case
    if not case.person.active and contact.status in ("planned", "invited", "started", "not_reached", "missed"):
        # A round that had closed before the withdrawal was really missed.
        rounds = study.in_country(case.person.country).rounds if study else ()
        if any(each.id == contact.round and each.closes >= case.changed_at.date() for each in rounds):
            return "withdrawn"
    is_unreached = contact.status in ("planned", "invited", "failed", "not_reached")
    return "wrong_number" if call_case.wrong_number and is_unreached else contact.status


def save_person(
    connection: Connection,
    cells: Mapping[str, str],
    seen: str | None,
    clock: Clock,
    *,
    study: Study | None,
    country: str | None,
    scope: Scope,
    confirmed: bool,
) -> Respondent:
    """`seen` is the fingerprint of the person who was edited, or None to add one.

    Raises NotSaved, or Unconfirmed if it is probably a mistake. The transaction must then be rolled back.
    """
    take_lock(connection, Lock.ROSTER)
    before = find_respondent(connection, cells["id"].strip())
    if seen != (before and fingerprint(before)):
        raise NotSaved({"id": "taken"} if seen is None else {"": "changed"})
    # The form says which kind of weight it means.
    row = {"sampling_weight" if column == "weight" else column: cell for column, cell in cells.items()}
    try:
        outcome, (person,) = import_few(connection, [row], clock, study=study, country=country, confirmed=confirmed)
    except Unconfirmed:
        raise
    except RosterError as error:
        raise NotSaved({fault.column or "": fault.message for fault in error.faults}) from None
    if outcome.erased:
        raise NotSaved({"": "erased"})
    # Reading an id drops invisible characters, and so may turn it into one that is taken.
    if before is None and not outcome.added:
        raise NotSaved({"id": "taken"})
    for column, allowed in (("country", scope.countries), (scope.column, scope.values)):
        unchanged = [before.as_row().get(column)] if before else []
        if allowed and person.as_row().get(column) not in (*allowed, *unchanged):
            raise NotSaved({column: "out_of_scope"})
    return person
