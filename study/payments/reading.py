"""Reading payments, and their totals against each budget."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, case, func, select

from study.database import count_by, count_in
from study.paging import Page, read_page
from study.payments.states import NO_PHONE, State
from study.protocol import Incentive
from study.tables import links, payments, respondents

_COUNTED_AS = {"paid": "paid", "erased": "paid", "promised": "promised"}

_on_roster = select(respondents.c.phone).where(respondents.c.id == payments.c.respondent_id)
_joined_from = (
    select(func.replace(func.replace(links.c.address, "sms:", ""), "whatsapp:", ""))
    .where(links.c.respondent_id == payments.c.respondent_id)
    .where(links.c.address.startswith("sms:+") | links.c.address.startswith("whatsapp:+"))
    .order_by(links.c.at.desc())
    .limit(1)
)
# The number that a payment went to. Until then it is the roster's, or else the one from which the respondent joined.
PHONE = func.coalesce(
    payments.c.phone, *(each.correlate(payments).scalar_subquery() for each in (_on_roster, _joined_from))
)
_LACKS_PHONE = (payments.c.state == "waiting") & PHONE.is_(None)


@dataclass(frozen=True)
class Payment:
    id: str
    respondent_id: str | None
    interview_id: str | None
    country: str
    currency: str
    cents: int
    state: State
    attempt: int
    at: datetime
    phone: str | None
    reference: str | None
    reason: str | None
    settled_by: str | None


@dataclass(frozen=True)
class Total:
    """One country's money, in cents. There is no `budget` once the study file has dropped the incentive."""

    country: str
    currency: str
    budget: int | None
    paid: int
    owed: int
    promised: int

    @property
    def left(self) -> int:
        return max(0, (self.budget or 0) - self.paid - self.owed - self.promised)


def read_payments(connection: Connection, *which: ColumnElement[bool], most: int | None = None) -> list[Payment]:
    """Oldest first."""
    query = _query(*which).order_by(payments.c.at, payments.c.id).limit(most)
    return [Payment(**row._asdict()) for row in connection.execute(query)]


def page_of_payments(connection: Connection, state: str, respondent_id: str, number: int) -> Page:
    """Newest first. With no state, all but the promises."""
    which = [payments.c.state == state if state else payments.c.state != "promised"]
    which += [payments.c.respondent_id == respondent_id] if respondent_id else []
    page = read_page(connection, _query(*which).order_by(payments.c.at.desc(), payments.c.id), number)
    return replace(page, rows=[Payment(**row._asdict()) for row in page.rows])


def count_states(connection: Connection) -> Counter[str]:
    return count_by(connection, payments.c.state)


def count_without_phone(connection: Connection) -> int:
    return count_in(connection, payments, _LACKS_PHONE)


def read_totals(connection: Connection, incentives: Mapping[str, Incentive]) -> list[Total]:
    budgets = {(country, each.currency): each.budget_cents for country, each in incentives.items()}
    sums: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    keys = payments.c["country", "currency", "state"]
    for row in connection.execute(select(*keys, func.sum(payments.c.cents).label("cents")).group_by(*keys)):
        sums[row.country, row.currency][_COUNTED_AS.get(row.state, "owed")] += int(row.cents)
    return [
        Total(*key, budgets.get(key), sums[key]["paid"], sums[key]["owed"], sums[key]["promised"])
        for key in sorted({*budgets, *sums})
    ]


def _query(*which: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    reason = case((_LACKS_PHONE, NO_PHONE), else_=payments.c.reason)
    stored = (column for column in payments.c if column.name not in ("phone", "reason"))
    return select(*stored, PHONE.label("phone"), reason.label("reason")).where(*which)
