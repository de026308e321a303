"""A question of the study's own, and the conditions that it may have."""

import re
from collections.abc import Iterable, Iterator
from typing import Final, Literal

from pydantic import BaseModel

# A condition's key names a column of the roster if it starts so, and otherwise an earlier question.
ROSTER: Final = "roster."
# The answer to a question of the kind "several", if none of its choices fits.
NONE_CHOSEN: Final = "none"

_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")


class Range(BaseModel, frozen=True, extra="forbid"):
    """Both ends are part of it, and either may be open."""

    lowest: float | None = None
    highest: float | None = None

    def holds(self, number: float) -> bool:
        return (self.lowest is None or self.lowest <= number) and (self.highest is None or number <= self.highest)

    def __str__(self) -> str:
        low, high = f"{self.lowest or 0:.12g}", f"{self.highest or 0:.12g}"
        return (
            f"{low} or more" if self.highest is None else f"up to {high}" if self.lowest is None else f"{low} to {high}"
        )


# Any one of some values, or any number in a range.
Wanted = tuple[str, ...] | Range


class OwnQuestion(BaseModel, frozen=True, extra="forbid"):
    """Texts are by language. An answer is kept as "yes" or "no", choices' ids with spaces between, digits, or words."""

    id: str
    """Its column in the exports: up to 28 small letters, digits and `_`."""
    kind: Literal["yes_no", "choice", "several", "number", "text"] = "yes_no"
    """`yes_no`, `choice` (one of the choices), `several` (any number of them), `number` or `text`."""
    text: dict[str, str]
    """The question in each language, of up to 500 characters: `text.en = "Where did you eat?"`."""
    choices: dict[str, dict[str, str]] = {}
    """From 2 to 20, each under the id that is exported: `choices.home.en = "At home"`."""
    lowest: float | None = None
    """The smallest number that is accepted."""
    highest: float | None = None
    """The largest number that is accepted."""
    rounds: tuple[str, ...] = ()
    """The ids of the rounds that ask it, if not all do."""
    only_if: dict[str, Wanted] = {}
    """Asks it only if all of these hold: `{ pregnant = "yes", "roster.arm" = ["a", "b"], meals = { lowest = 2 } }`."""
    before_recall: bool = False
    """Asks it straight after consent, and not at the end."""
    eligible_if: Wanted | None = None
    """With `before_recall`, any answer but these screens the respondent out: `"yes"`, a list, or a range."""

    def values_in(self, answer: str | None) -> list[str]:
        """A stored answer's values: none if it was skipped, and one unless several can be chosen."""
        return [] if answer is None else answer.split() if self.kind == "several" else [answer]


def is_met(wanted: Wanted, values: Iterable[str]) -> bool:
    """Whether any of the values is wanted. Letter case does not count, and 2.0 is 2."""
    given = set(map(comparable, values))
    if isinstance(wanted, Range):
        return any(isinstance(value, float) and wanted.holds(value) for value in given)
    return not given.isdisjoint(map(comparable, wanted))


def comparable(value: str) -> str | float:
    value = value.strip()
    return float(value.replace(",", ".")) if _NUMBER.fullmatch(value) else value.casefold()


def in_words(wanted: Wanted) -> str:
    return str(wanted) if isinstance(wanted, Range) else " or ".join(wanted)


def rules_of(question: OwnQuestion) -> Iterator[str]:
    """In English, when the question is asked and whom it screens out."""
    if question.before_recall:
        yield "asked before the recall"
    if question.rounds:
        yield f"only in round {' and '.join(question.rounds)}"
    if question.only_if:
        yield "only if " + " and ".join(f"{key} is {in_words(wanted)}" for key, wanted in question.only_if.items())
    if question.eligible_if:
        yield f"any answer but {in_words(question.eligible_if)} screens out"


def roster_columns_in(questions: Iterable[OwnQuestion]) -> set[str]:
    return {key.removeprefix(ROSTER) for question in questions for key in question.only_if if key.startswith(ROSTER)}
