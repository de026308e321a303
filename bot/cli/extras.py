"""What the commands of the analysis extra share. Its libraries are installed only on request."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from analysis.errors import AnalysisError
from bot.errors import UserError
from spreadsheets.errors import TableError

_ANALYSIS_LIBRARIES = frozenset(("matplotlib", "numpy", "pandas", "scipy", "statsmodels", "threadpoolctl"))


@contextmanager
def needs_analysis() -> Iterator[None]:
    """Put a command's imports from `analysis` inside this, so that the bot runs without the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        library = str(error.name).partition(".")[0]
        if library not in _ANALYSIS_LIBRARIES:
            raise
        raise UserError(
            f"This command needs the analysis extra, and {library} is missing."
            ' In your clone of dietchat, run: pip install ".[analysis]"'
        ) from None


@contextmanager
def blaming(file: Path | None) -> Iterator[None]:
    """With no file, the fault is in the study's own data."""
    try:
        yield
    except (TableError, AnalysisError) as error:
        raise UserError(f"{file or 'In the data of the study'}: {error}") from None


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        typer.echo(f"Warning: {warning}", err=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}") from None
    typer.echo(f"Wrote {path}.", err=True)
