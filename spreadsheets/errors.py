"""What can be wrong with a user's table, and where."""

from collections.abc import Sequence
from dataclasses import dataclass

_MOST_LISTED = 20
_LONGEST_QUOTE = 60


@dataclass(frozen=True, slots=True)
class Problem:
    """A fault and its place. `row` is the number that a spreadsheet shows. A CSV file has no `sheet`."""

    message: str
    sheet: str | None = None
    row: int | None = None
    column: str | None = None

    def __str__(self) -> str:
        places = (
            f"sheet '{self.sheet}'" if self.sheet else None,
            f"row {self.row}" if self.row else None,
            f"column {self.column}" if self.column else None,
        )
        place = ", ".join(filter(None, places))
        return f"{place}: {self.message}" if place else self.message


class TableError(Exception):
    """A table that cannot be used. The message is fit for the user, once the caller has put the file's name first."""

    def __init__(self, *problems: Problem | str) -> None:
        self.problems = tuple(Problem(each) if isinstance(each, str) else each for each in problems)
        super().__init__(_listed(self.problems))


def quoted(text: str) -> str:
    """A cell's text for a message: short, on one line and without control characters."""
    return repr(text[:_LONGEST_QUOTE] + "..." * (len(text) > _LONGEST_QUOTE))


def _listed(problems: Sequence[Problem]) -> str:
    if len(problems) == 1:
        return str(problems[0])
    lines = [f"{len(problems)} problems", *map(str, problems[:_MOST_LISTED])]
    if len(problems) > _MOST_LISTED:
        lines.append(f"and {len(problems) - _MOST_LISTED} more")
    return "\n  ".join(lines)
