"""A file with a line for each payment that may have gone out. It outlives the database, and names nobody."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from spreadsheets.private_file import create_private
from study.payments.reading import Payment


class Line(BaseModel):
    version: Literal[1] = 1
    id: str
    attempt: int
    country: str
    currency: str
    cents: int
    at: AwareDatetime


def write_journal(path: Path, going: Sequence[Payment]) -> None:
    """Call this before the payments' transaction commits."""
    if not going:
        return
    create_private(path)
    lines = (Line.model_validate(each, from_attributes=True).model_dump_json() for each in going)
    with path.open("ab") as file:
        # The line break comes first, so that a line that a crash cut short cannot spoil the next.
        file.write("".join(f"\n{line}" for line in lines).encode())
        file.flush()
        os.fsync(file.fileno())


def read_journal(path: Path) -> Iterator[Line]:
    """A line that was cut short is skipped: its transaction never committed."""
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValidationError):
            yield Line.model_validate_json(line)
