"""What the programme has said that its headings mean. It is kept for later imports."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict
from sqlalchemy import Connection

from spreadsheets.sheet import visible
from study.rounds.notes import put_note, read_notes

_NOTE = "roster_mapping"


class Mapped(BaseModel):
    """An empty `column` ignores the heading. `instead_of` has the other headings that could have been that column."""

    model_config = ConfigDict(frozen=True)

    heading: str
    column: str
    instead_of: tuple[str, ...] = ()


class _Stored(BaseModel):
    version: Literal[1] = 1
    columns: list[Mapped]


def heading_form(heading: str) -> str:
    """Ignores case and spacing, but not punctuation, which tells `_id` from `id`."""
    return " ".join(visible(heading).casefold().split())


def read_mapping(connection: Connection) -> list[Mapped]:
    stored = read_notes(connection).get(_NOTE)
    return _Stored.model_validate_json(stored).columns if stored else []


def save_mapping(connection: Connection, mapping: Iterable[Mapped]) -> None:
    put_note(connection, _NOTE, _Stored(columns=list(mapping)).model_dump_json())
