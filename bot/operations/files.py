"""The files that operations read and write for a user."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from analysis.errors import AnalysisError
from bot.errors import UserError
from bot.operations.progress import Progress
from spreadsheets.errors import TableError
from spreadsheets.private_file import private_file
from spreadsheets.writer import CSV_ENCODING, write_csv


def check_output(output: Path, *inputs: Path | None, force: bool) -> None:
    if output.resolve() in [path.resolve() for path in inputs if path]:
        raise UserError(f"{output} is being read, so it cannot be the output. Choose another name")
    if output.is_file() and not force:
        raise UserError(f"{output} already exists. Choose another name, or replace it with --force")


@contextmanager
def errors_naming(file: Path | None) -> Iterator[None]:
    """Turns a table's or analysis's error into a UserError that names the file, or else the study's data."""
    try:
        yield
    except (TableError, AnalysisError) as error:
        raise UserError(f"{file or 'In the data of the study'}: {error}") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}") from None


@contextmanager
def writing_and_telling(path: Path, progress: Progress) -> Iterator[None]:
    """Like `writing`, but makes the folder first, and says afterwards that the file was written."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    progress.tell(f"Wrote {path}.")


def check_csv_output(output: Path, *inputs: Path | None, force: bool) -> None:
    if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise UserError(f"--output writes CSV, which Excel opens: call it {output.with_suffix('.csv')}")
    check_output(output, *inputs, force=force)


def write_private_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    with writing(path), private_file(path) as partial, partial.open("w", encoding=CSV_ENCODING, newline="") as file:
        write_csv(file, header, rows)
