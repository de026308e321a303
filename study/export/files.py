"""Writes tables as files. An existing file is replaced only once the new one is complete."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, Literal

from scoring.score import Score
from scoring.tables import REPORTED_GROUPS
from spreadsheets.private_file import private_file
from spreadsheets.writer import CSV_ENCODING, as_text, write_csv
from study.export.interviews import Interview
from study.export.table import Table

if TYPE_CHECKING:
    from _typeshed import SupportsWrite

Format = Literal["csv", "json", "excel", "stata", "spss"]

SUFFIXES: Final[dict[Format, str]] = {
    "csv": ".csv",
    "json": ".jsonl",
    "excel": ".xlsx",
    "stata": ".dta",
    "spss": ".sav",
}
ENCODINGS: Final[dict[Format, str]] = {"csv": CSV_ENCODING, "json": "utf-8"}


def write_file(path: Path, format: Format, tables: Sequence[Table]) -> None:
    """Only a workbook holds more than one table."""
    with private_file(path) as partial:
        _write(partial, format, tables)


def write_folder(folder: Path, format: Format, tables: Sequence[Table]) -> None:
    """No file is replaced until all are written, so that the folder never mixes two exports."""
    folder.mkdir(mode=0o700, exist_ok=True)
    with ExitStack() as stack:
        for table in tables:
            _write(stack.enter_context(private_file(folder / f"{table.name}{SUFFIXES[format]}")), format, [table])


def write_text(file: "SupportsWrite[str]", format: Format, table: Table) -> None:
    if format == "csv":
        write_csv(file, table.names, table.rows())
        return
    for source in table.read():
        line = table.as_dict(source)
        whole = _with_record(line, source) if table.name == "interviews" else line
        file.write(json.dumps(whole, ensure_ascii=False, default=as_text) + "\n")


def _with_record(columns: dict[str, Any], interview: Interview) -> dict[str, Any]:
    """The JSON line: the score's fields beside the id, as in `dietchat score`. With no score they are null."""
    record = interview.record.model_dump(mode="json")
    score = record.pop("score") or dict.fromkeys(field.name for field in fields(Score))
    others = {name: value for name, value in columns.items() if name not in REPORTED_GROUPS}
    return {
        "id": record["id"],
        **score,
        **others,
        **record,
        "age": columns["age"],
        "flags": list(interview.result.flags),
    }


def _write(path: Path, format: Format, tables: Sequence[Table]) -> None:
    # Imported only when needed, as openpyxl and pandas are slow and large.
    if format == "excel":
        from spreadsheets.workbook_writer import write_workbook

        write_workbook(path, ((table.name, table.columns, table.rows()) for table in tables))
        return
    (table,) = tables
    if format == "stata" or format == "spss":
        from spreadsheets.labelled_writer import write_labelled

        write_labelled(path, format, table.label, table.columns, table.rows())
    else:
        with path.open("w", encoding=ENCODINGS[format], newline="") as file:
            write_text(file, format, table)
