"""What the commands print and ask: progress, warnings, figures and tables."""

import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import typer

from bot.operations.progress import Progress

_WIDEST = 70


def number(value: float | None, decimals: int = 2) -> str:
    return "-" if value is None else f"{value:z.{decimals}f}"


def interval(bounds: tuple[float, float] | None, decimals: int = 2) -> str:
    return "none" if bounds is None else " to ".join(number(bound, decimals) for bound in bounds)


def decimals_for(se: float | None) -> int:
    """Enough decimals to show two digits of the standard error."""
    return min(12, max(1, 1 - math.floor(math.log10(se)))) if se else 2


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column is aligned left and the others right. No cell is cut short or read as markup."""
    cells = [list(map(_cell, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for label, *figures in cells:
        aligned = (figure.rjust(width) for figure, width in zip(figures, widths[1:], strict=True))
        typer.echo("  ".join((label.ljust(widths[0]), *aligned)).rstrip())


def confirmed(reason: str, question: str) -> bool:
    """Asks yes or no. With no terminal it returns False, so that a script stops and never hangs."""
    if not sys.stdin.isatty():
        return False
    typer.echo(reason, err=True)
    return typer.confirm(question, err=True)


def print_rows(rows: Sequence[Mapping[str, object]]) -> None:
    """Prints a table headed by the first row's keys, leaving out empty columns. Numbers are aligned right."""
    columns = []
    for name in rows[0]:
        cells = [name, *(_cell(row.get(name)) for row in rows)]
        align = str.rjust if type(rows[0][name]) in (int, float) else str.ljust
        width = min(_WIDEST, max(map(len, cells)))
        columns += [[align(each, width) for each in cells]] if any(cells[1:]) else []
    typer.echo("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))


def print_listing(rows: Sequence[Mapping[str, object]], as_json: bool, if_empty: str) -> None:
    if rows:
        (print_json_lines if as_json else print_rows)(rows)
    else:
        typer.echo(if_empty, err=True)


def print_counts(counts: Mapping[str, int]) -> None:
    for what, count in counts.items():
        typer.echo(f"{count:>10,}  {what}")


def print_json(value: object) -> None:
    typer.echo(json.dumps(value))


def print_json_lines(rows: Iterable[object]) -> None:
    sys.stdout.writelines(f"{json.dumps(row)}\n" for row in rows)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    text = "" if value is None else str(value)
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)


class TerminalProgress(Progress):
    """Writes to stderr. Inside `with`, and at a terminal, it also shows a bar."""

    def __init__(self, *, with_bar: bool = True) -> None:
        from rich import console, progress

        is_off = not (with_bar and sys.stderr.isatty())
        self._bar = progress.Progress(
            console=console.Console(stderr=True), transient=True, disable=is_off, redirect_stdout=False
        )
        self._task = self._bar.add_task("", visible=False)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._bar.stop()

    def begin(self, step: str, total: int | None = None) -> None:
        self._bar.remove_task(self._task)
        self._task = self._bar.add_task(step, total=total)

    def advance(self, amount: int = 1) -> None:
        self._bar.advance(self._task, amount)

    def tell(self, text: str) -> None:
        # Rich replaces sys.stderr while its bar runs, and keeps such lines above it.
        print(text, file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    TerminalProgress().warn(*warnings)
