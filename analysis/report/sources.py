"""The tables that a report is made from: the study's own, or those of a user's file or folder."""

from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.user_table import UserTable
from scoring.mesa import ITEMS
from scoring.tables import DAIRY, DEEP_FRIED, HARD_CHEESE, REPORTED_GROUPS
from spreadsheets.errors import TableError
from spreadsheets.header import Columns, column_key
from spreadsheets.reader import read_sheets
from spreadsheets.sheet import Sheet

SCORES: Final = ("gdqs", "gdqs_plus", "gdqs_minus")
DERIVED: Final = ("mddw", "mddw_groups", "gdr", "ncd_protect", "ncd_risk")
HIGHEST_SCORES: Final = {
    "gdqs": 49,
    "gdqs_plus": 32,
    "gdqs_minus": 17,
    "mddw_groups": 10,
    "gdr": 18,
    "ncd_protect": 9,
    "ncd_risk": 9,
}
MEASURES: Final = (*SCORES, "risk", *REPORTED_GROUPS, *DERIVED, "calcium_mg", *ITEMS)
KNOWN: Final = (*MEASURES, "id", "respondent_id", "round", "status", "arm", "mode", "stratum", "cluster", "weight")
# With KNOWN, these are all the columns that a report reads by default, and so all that the study passes to it.
DESCRIBING: Final = (
    *("instrument", "channel", "language", "country", "recalled_day", "age", "sex"),
    *("gdqs_low", "gdqs_high", "flagged", "revised_at", "unplaced_foods", "indicators_from", "consent", "screened_out"),
    *("catalogue_version", "wording_version", "consent_version", "calcium_table_version"),
)
CONTACT_COLUMNS: Final = (
    *("respondent_id", "round", "status", "arm", "channel"),
    *("calls", "invited_at", "delivered_at", "started_at", "interview_id"),
)
# Only in the study's own data: a number for each phone or chat from which people outside the roster answered.
CHAT: Final = "dietchat_chat"

# How the id of a food that review added begins: LEARNED in catalog/food.py, which this package may not import.
_TAUGHT_BY_REVIEW = "reviewed_"
_EXPORT_TABLES = ("contacts", "foods", "calcium", "mesa", "codebook")


class Parts:
    """What each interview has several of, such as foods, by group and name. Millions must fit in memory."""

    def __init__(self) -> None:
        self._rows: defaultdict[tuple[str, str], array[int]] = defaultdict(lambda: array("i"))
        self._amounts: defaultdict[tuple[str, str], array[float]] = defaultdict(lambda: array("d"))

    def add(self, row: int, group: str, name: str, amount: float = 1) -> None:
        self._rows[group, name].append(row)
        self._amounts[group, name].append(amount)

    def add_food(self, row: int, group: str | None, id: str | None, name: str, frying: str | None) -> None:
        """Adds a food by its id, or by its name if the catalogue lacked it, so that review does not split it."""
        name = name.casefold() if not id or id.startswith(_TAUGHT_BY_REVIEW) else id
        if group:
            self.add(row, DAIRY if group == HARD_CHEESE else group, name)
        if frying == "bought":
            self.add(row, DEEP_FRIED, name)

    def names(self, group: str) -> list[str]:
        return sorted(name for its_group, name in self._rows if its_group == group)

    def rows(self, group: str, name: str) -> Ints:
        return np.unique(np.asarray(self._rows[group, name], np.intp))

    def column(self, group: str, name: str, length: int) -> Floats:
        return np.asarray(np.bincount(self._rows[group, name], self._amounts[group, name], length), np.float64)


class PlannedRound(NamedTuple):
    id: str
    opens: date
    closes: date
    schedule: str
    instrument: str


class Question(NamedTuple):
    """One of the study's own questions, with its texts by language.

    Its answers are the parts of its `group`. Each has "asked", and then "skipped", "text", "number" with its amount,
    "=" and the id of each choice, or "other" if the answer does not fit the question as it stands.
    """

    id: str
    kind: str
    text: Mapping[str, str]
    choices: Mapping[str, Mapping[str, str]]
    is_conditional: bool
    is_before: bool

    @property
    def group(self) -> str:
        return f"question.{self.id}"


@dataclass(frozen=True)
class Setting:
    """What the tables do not say about a study."""

    name: str | None = None
    file: str | None = None
    rounds: Sequence[PlannedRound] = ()
    reminders: int | None = None
    instrument: str | None = None
    questions: Sequence[Question] = ()
    # The keys of the columns in which 1 is yes and 0 is no.
    yes_no: frozenset[str] = frozenset()
    # Sections that an instrument asks for: by title, the label of each column whose mean is estimated.
    means: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Sources:
    """A report's tables. `others` are named as in `dietchat export`. The study's own foods and calcium are `parts`."""

    interviews: Sheet
    others: Mapping[str, Sheet]
    setting: Setting
    parts: Parts = field(default_factory=Parts)


def read_sources(path: Path, sheet_name: str | None) -> Sources:
    """Reads a table, or the workbook or folder of an export. Raises TableError."""
    columns = Columns((), KNOWN)
    if path.is_dir():
        found = {name: file for name in ("interviews", *_EXPORT_TABLES) if (file := path / f"{name}.csv").is_file()}
        if "interviews" not in found:
            raise TableError("it has no interviews.csv. Make the folder with: dietchat export --all")
        sheets = {name: read_sheets(file, columns)[0] for name, file in found.items()}
    else:
        sheets = {column_key(sheet.name or ""): sheet for sheet in read_sheets(path, columns)}
    name = _chosen(sheets, sheet_name)
    others = {key: sheet for key, sheet in sheets.items() if key in _EXPORT_TABLES and key != name and sheet.rows[1:]}
    return Sources(sheets[name], others, Setting(file=path.name))


def read_parts(sources: Sources, ids: Sequence[str]) -> Parts:
    """The foods and calcium items of each interview, including those in an export's other tables."""
    parts, rows = sources.parts, {id: row for row, id in enumerate(ids) if id}
    if foods := export_table(sources, "foods", "interview_id", "group"):
        cells = map(foods.texts, ("interview_id", "group", "food_id", "food_name", "words", "deep_fried"))
        for id, group, food, name, words, frying in zip(*cells, strict=True):
            if id in rows and (food or words):
                parts.add_food(rows[id], column_key(group), food, name or words or food, frying)
    if items := export_table(sources, "calcium", "interview_id", "item", "calcium_mg"):
        amounts = zip(items.texts("interview_id"), items.texts("item"), items.numbers("calcium_mg"), strict=True)
        for id, item, mg in amounts:
            if id in rows and mg > 0:
                parts.add(rows[id], "calcium", item, mg)
    return parts


def yes_no_columns(sources: Sources) -> frozenset[str]:
    """The columns in which 1 is yes and 0 is no, as a codebook or the study says. Other codes may be two arms."""
    if not (codebook := export_table(sources, "codebook", "name", "type")):
        return sources.setting.yes_no
    kinds = zip(codebook.texts("name"), codebook.texts("type"), strict=True)
    return frozenset(column_key(name) for name, kind in kinds if kind == "yes_no")


def export_table(sources: Sources, name: str, *required: str) -> UserTable | None:
    """One of an export's other tables, or None if no sheet has both its name and the required columns."""
    sheet, columns = sources.others.get(name), Columns(required)
    if sheet is None or columns.sheet_fit(sheet)[0] < len(required):
        return None
    return UserTable(sheet, None, required)


def _chosen(sheets: Mapping[str, Sheet], asked: str | None) -> str:
    measures = Columns((), MEASURES)
    fitting = [name for name, sheet in sheets.items() if measures.sheet_fit(sheet)[1]]
    if asked is not None and column_key(asked) not in sheets:
        raise TableError(f"it has no sheet {asked!r} with anything on it")
    if asked is not None or "interviews" in sheets:
        return column_key(asked or "interviews")
    if not fitting:
        raise TableError(
            "no column holds anything to report. Head one gdqs, calcium_mg, a food group such as legumes, or a MESA"
            " item such as lunch_upf. For any other column, use dietchat estimate"
        )
    if len(fitting) > 1:
        names = ", ".join(repr(sheets[name].name) for name in fitting)
        raise TableError(f"several sheets hold such a table: {names}. Choose one with --sheet")
    return fitting[0]
