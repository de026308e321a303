"""What an erasure leaves: hashes that recognise the person in a later event, roster or backup."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from pydantic import AwareDatetime, BaseModel
from sqlalchemy import Connection, select

from study.database import add_missing, count_in
from study.tables import erasures

# An "address" was the person's alone, and has opted out. A "former" address was once theirs, and may be anyone's now.
Kind = Literal["person", "address", "former", "contact", "interview"]
# A later START is one more mark, so that any two copies of the list merge by their union.
OPTED_IN = "opted-in"


def mark(kind: Kind, value: str) -> str:
    """The hash that is stored, so its format must not change. A phone has the same mark on SMS and WhatsApp."""
    if kind in ("address", "former"):
        value = value.removeprefix("sms:").removeprefix("whatsapp:")
    return f"{kind}:{hashlib.sha256(f'{kind}:{value}'.encode()).hexdigest()[:32]}"


class Erasure(BaseModel):
    id: str
    at: AwareDatetime
    marks: set[str]

    @property
    def holds(self) -> bool:
        return OPTED_IN not in self.marks


class Erasures:
    def __init__(self, listed: Iterable[Erasure]) -> None:
        self._by_mark: defaultdict[str, list[Erasure]] = defaultdict(list)
        for erasure in listed:
            for each in erasure.marks:
                self._by_mark[each].append(erasure)

    def __bool__(self) -> bool:
        return bool(self._by_mark)

    def covers(self, kind: Kind, value: str | None, dated: datetime | None = None) -> bool:
        """Whether this is to be erased. After the person opts back in, only what predates the erasure is."""
        return any(
            kind == "interview" or dated is None or dated <= erasure.at or (erasure.holds and kind != "former")
            for erasure in (self._by_mark.get(mark(kind, value), ()) if value and self else ())
        )


def count_marks(connection: Connection) -> int:
    return count_in(connection, erasures)


def read_erasures(connection: Connection, having: Iterable[str] | None = None) -> list[Erasure]:
    """All erasures, or those with one of the marks in `having`."""
    query = select(erasures).order_by(erasures.c.at, erasures.c.id)
    if having is not None:
        query = query.where(erasures.c.id.in_(select(erasures.c.id).where(erasures.c.mark.in_(set(having)))))
    found: dict[str, Erasure] = {}
    for row in connection.execute(query):
        if row.id not in found:
            found[row.id] = Erasure(id=row.id, at=row.at, marks=set())
        found[row.id].marks.add(row.mark)
    return list(found.values())


def add_erasures(connection: Connection, listed: Iterable[Erasure]) -> None:
    rows = [{"mark": m, "id": each.id, "at": each.at} for each in listed for m in sorted(each.marks)]
    add_missing(connection, erasures, rows)


def opt_in(connection: Connection, address: str) -> bool:
    """Lifts the erasures' ban on this address. False if there was none to lift."""
    holding = [each for each in read_erasures(connection, [mark("address", address)]) if each.holds]
    add_erasures(connection, [each.model_copy(update={"marks": {OPTED_IN}}) for each in holding])
    return bool(holding)
