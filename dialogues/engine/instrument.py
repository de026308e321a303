"""What an instrument provides: its questions, its result, and how that is shown, exported and reported.

Language, consent, commands, menus, going back and storage are the same for all.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from dialogues.engine.context import Context
from dialogues.engine.question import Question, Turn
from dialogues.engine.state import State
from dialogues.opening.consent import Ages
from dialogues.record import Record
from spreadsheets.columns import Column


class ItemTable(NamedTuple):
    """A table of the export with several rows for an interview. Its columns are read from each of `items`."""

    name: str
    label: str
    columns: Sequence[Column]
    items: Callable[[Record], Iterable[object]]


@dataclass(frozen=True)
class ResultCard:
    """A result as the demo shows it: one figure, and a table."""

    figure: str
    unit: str
    note: str
    heads: list[str]
    rows: list[list[str]]


class Instrument(ABC):
    # The instrument's name in a picker, as the title of its result, and inside a sentence.
    name: ClassVar[str]
    title: ClassVar[str]
    description: ClassVar[str]
    # The instrument's columns in the export's table of interviews, read from the record, and its own tables.
    columns: ClassVar[Sequence[Column]] = ()
    tables: ClassVar[Sequence[ItemTable]] = ()
    # The report gives the instrument a section, with the mean of each of these columns.
    reported_means: ClassVar[tuple[str, ...]] = ()

    # Questions that are answered in her own words, and whose text says so.
    open_questions: ClassVar[tuple[str, ...]] = ()
    # Questions whose answer a second message may add to, besides the menus that take several choices.
    list_questions: ClassVar[tuple[str, ...]] = ()
    # Questions that "sorry, 3" never answers again.
    final_questions: ClassVar[tuple[str, ...]] = ()
    # The instrument is made for children, and a study's ages do not bind it.
    takes_minors: ClassVar[bool] = False
    # The instrument scores each of six eating occasions, whatever the study would ask.
    needs_six_occasions: ClassVar[bool] = False

    @abstractmethod
    def next_question(self, turn: Turn) -> Question | None: ...

    @abstractmethod
    def result(self, context: Context, state: State) -> dict[str, Any]:
        """The fields that the instrument adds to a finished interview's record, such as `instrument_result`."""

    def summary(self, record: Record) -> str:
        """The result in a few lines, for the terminal."""
        return "\n".join(f"{column.label}: {column.get(record)}" for column in self.columns)

    def card(self, record: Record) -> ResultCard | None:
        rows = [[column.label, str(column.get(record))] for column in self.columns]
        return ResultCard(rows[0][1], rows[0][0], "", ["", ""], rows[1:]) if rows else None

    def takes_age(self, age: int | None, ages: Ages) -> bool:
        return age is None or self.takes_minors or age in ages

    def has_begun(self, state: State) -> bool:
        return bool(state.instrument_answers)

    def clear(self, state: State) -> None:
        state.instrument_answers = {}

    def can_be_scored(self, state: State) -> bool:
        return True

    def closing_words(self, turn: Turn) -> str | None:
        return None

    def correct_first(self, turn: Turn, question: Question | None, text: str) -> bool:
        """Takes a message that is plainly a correction, before the question can mistake it for its answer."""
        return False

    def correct_otherwise(self, turn: Turn, question: Question | None, text: str) -> bool:
        """Takes a message that the question could not use."""
        return False

    def is_worth_telling(self, context: Context, state: State, text: str) -> bool:
        """Whether she should hear that this message came out of order, and was not used."""
        return False
