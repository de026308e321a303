"""Results as rows of the export's table of interviews."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import Connection, Engine, select

from catalog.catalogue import Catalogue
from dialogues.record import Record
from spreadsheets.columns import Column
from spreadsheets.writer import as_text
from study.database import Row, snapshot
from study.export.interviews import QUALITY, Interview, builtin_columns, sweeteners_in
from study.export.programme_columns import held_back
from study.export.tables import open_export
from study.feed.publishing import has_unpublished
from study.protocol import Study
from study.results import FINISHED, Filters, Result, conditions, results_in
from study.roster.people import roster_mark
from study.tables import interviews

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    last: int
    more: bool


class Feed:
    def __init__(self, database: Engine, catalogue: Catalogue) -> None:
        self._database = database
        self._instruments: frozenset[str] = frozenset()
        self._withheld: list[str] = []
        self.use(catalogue)

    def use(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._sweeteners = sweeteners_in(catalogue)
        self._known: tuple[object, Sequence[Column]] = None, ()

    def page(self, study: Study | None, filters: Filters, after: int, most: int) -> Page:
        query = select(*interviews.c["id", "published"]).where(*conditions(filters), interviews.c.published > after)
        with snapshot(self._database) as connection:
            found = connection.execute(query.order_by(interviews.c.published).limit(most + 1)).all()
            rows = self._rows(connection, study, [each.id for each in found[:most]])
            last = found[:most][-1].published if found else after
            return Page(rows, last, len(found) > most or has_unpublished(connection))

    def row(self, connection: Connection, study: Study | None, id: str) -> Row | None:
        return next(iter(self._rows(connection, study, [id])), None)

    def unreviewed(self, record: Record) -> Row:
        """The row as far as the record alone can fill it, without SQL."""
        gdqs = record.score.gdqs if record.score else None
        columns = [column for column in builtin_columns([record.instrument]) if column not in QUALITY]
        return self._row(columns, Result(record, record.score, gdqs, gdqs))

    def _rows(self, connection: Connection, study: Study | None, ids: Sequence[str]) -> list[Row]:
        results = [result for id in ids for result in results_in(connection, replace(FINISHED, interview_id=id))]
        columns = self._columns(connection, study, results) if results else ()
        return [self._row(columns, result) for result in results]

    def _columns(self, connection: Connection, study: Study | None, results: Sequence[Result]) -> Sequence[Column]:
        """The export's columns, cached until the roster changes, as finding them takes a pass over it."""
        self._instruments |= {result.record.instrument for result in results}
        key, known = (study, roster_mark(connection), self._instruments), self._known
        if key != known[0]:
            with open_export(self._database, study, catalogue=self._catalogue) as export:
                known = self._known = key, export.tables["interviews"].columns
            if export.withheld and export.withheld != self._withheld:
                log.info("%s", held_back(export.withheld))
            self._withheld = export.withheld
        return known[1]

    def _row(self, columns: Sequence[Column], result: Result) -> Row:
        interview = Interview.of(result, self._sweeteners)
        return {column.name: plain(column.get(interview)) for column in columns}


def plain(value: object) -> object:
    return as_text(value) if isinstance(value, date) else value
