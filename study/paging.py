"""One page of a list."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

from sqlalchemy import Connection, Select

from study.database import count_in

PAGE_SIZE: Final = 25


@dataclass(frozen=True)
class Page:
    """A number past the end gives the last page."""

    rows: Sequence[Any]
    asked: int
    total: int
    size: int = PAGE_SIZE

    @property
    def count(self) -> int:
        return max(1, math.ceil(self.total / self.size))

    @property
    def number(self) -> int:
        return max(1, min(self.asked, self.count))

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size


def page_of(rows: Sequence[Any], number: int, size: int = PAGE_SIZE) -> Page:
    start = Page((), number, len(rows), size).start
    return Page(rows[start : start + size], number, len(rows), size)


def read_page(connection: Connection, query: Select[*tuple[Any, ...]], number: int) -> Page:
    total = count_in(connection, query.order_by(None).subquery())
    rows = connection.execute(query.offset(Page((), number, total).start).limit(PAGE_SIZE)).all()
    return Page(rows, number, total)
