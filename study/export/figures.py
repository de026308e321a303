"""The export without anything that a person typed, or that may name someone. It is all that an analyst gets."""

import hmac
import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Final

from sqlalchemy import Engine

from catalog.catalogue import Catalogue
from dialogues.record import RecordedFood
from spreadsheets.columns import Column
from study.export.details import Detail
from study.export.interviews import Interview
from study.export.programme_columns import DESIGN
from study.export.table import Table, codebook_of
from study.export.tables import Export, open_export
from study.notes import add_note, read_notes
from study.protocol import Study
from study.results import Filters
from study.scope import EVERYONE, Scope, within

# Of the roster's own columns only these stay, since even a number there may be a phone, a document or a place.
ROSTER_COLUMNS: Final = ("site", *DESIGN, "sex")
# Any id that a programme chose may be a name or a number, so each is replaced.
_PEOPLE: Final = ("respondent_id", "enumerator")
_KEY_NOTE: Final = "pseudonym-key"
# The text columns that hold ids and codes. Any other is left out, and so a new one is too.
_CODES: Final = frozenset(
    {*ROSTER_COLUMNS, "id", *_PEOPLE, "interview_id", "round", "language", "country", "timezone"}
    | {"question", "flags", "indicators_from", "covers", "details", "food_id", "food_name", "calcium_sources"}
    | {f"{name}_version" for name in ("consent", "guardian", "assent", "catalogue", "wording", "calcium_table")}
)


@contextmanager
def open_figures(
    database: Engine,
    study: Study | None,
    filters: Filters,
    *,
    catalogue: Catalogue,
    on_interview: Callable[[], None],
    scope: Scope = EVERYONE,
) -> Iterator[Export]:
    """Like `open_export`. `catalogue` must lack the foods that review added, which are named in typed words."""
    closed = tuple(question for question in (study.questions if study else ()) if question.kind != "text")
    study = study and study.model_copy(update={"export_columns": (), "questions": closed})
    codes, key = _CODES | {question.id for question in closed}, _pseudonym_key(database)
    with open_export(
        within(database, scope), study, filters, also=ROSTER_COLUMNS, catalogue=catalogue, on_interview=on_interview
    ) as whole:
        tables = {name: _narrowed(table, codes, catalogue, key) for name, table in whole.tables.items()}
        tables["codebook"] = codebook_of([tables[name] for name in whole.usual if name != "codebook"])
        yield Export(tables, whole.usual, [])


def _narrowed(table: Table, codes: Collection[str], catalogue: Catalogue, key: bytes) -> Table:
    def coded(food: RecordedFood) -> RecordedFood:
        # Where the catalogue lacks a food, its id and name are made from the respondent's words.
        return food if food.food_id in catalogue.foods else replace(food, food_id=None, name=None, words="…")

    def with_coded_foods(row: object) -> object:
        if isinstance(row, Interview):
            return replace(row, record=row.record.model_copy(update={"foods": [*map(coded, row.record.foods)]}))
        if isinstance(row, Detail) and isinstance(row.part, RecordedFood):
            return row._replace(part=coded(row.part))
        return row

    kept = (column for column in table.columns if column.kind != "text" or column.name in codes)
    columns = [_with_pseudonyms(column, key) if column.name in _PEOPLE else column for column in kept]
    return replace(table, columns=columns, read=lambda: map(with_coded_foods, table.read()))


def _with_pseudonyms(column: Column, key: bytes) -> Column:
    def get(row: object) -> object:
        id = column.get(row)
        return id and f"anon-{hmac.new(key, str(id).encode(), 'sha256').hexdigest()[:16]}"

    return replace(column, label=f"{column.label}, as a pseudonym", get=get)


def _pseudonym_key(database: Engine) -> bytes:
    """It is kept, so that someone has the same pseudonym in every file."""
    with database.begin() as connection:
        add_note(connection, _KEY_NOTE, secrets.token_hex())
        return read_notes(connection)[_KEY_NOTE].encode()
