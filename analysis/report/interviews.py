"""The table of interviews as a sample: who each row is, and where it stands in the design."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from analysis.arrays import MISSING, Bools, Floats, Ints, Labels
from analysis.errors import AnalysisError, no_place
from analysis.report.sources import CHAT, DERIVED, KNOWN, SCORES, Sources, export_table, read_parts, yes_no_columns
from analysis.survey.design import Design, Lonely
from analysis.survey.panel import shared_weights
from analysis.survey.rounds import rounds_in_order
from analysis.user_table import UserTable, plain
from spreadsheets.header import column_key

# However they are typed, these columns have a name in each language.
_TRANSLATED_COLUMNS = frozenset(("arm", "mode", "sex", "site", "country", "language", "channel", "stratum"))
# A table of contacts may have columns of these names, but there they are not about an interview.
_OF_INTERVIEWS = frozenset(("status", "question"))
_YES_NO = {"0": "no", "1": "yes"}
# Of the arms, one whose name begins with one of these is the one that the others are compared with.
_COMPARISON = ("control", "contrôle", "comparison", "comparaison", "témoin", "temoin", "placebo", "ctrl")
_FINISHED = frozenset(("finished", "complete", "completed", "terminé", "terminée", "termine", "complet"))


@dataclass(frozen=True)
class Choices:
    """The user's options for a report. The first six name columns; one that is None has its usual name, if present."""

    by: Sequence[str] = ()
    stratum: str | None = None
    cluster: str | None = None
    weight: str | None = None
    person: str | None = None
    round: str | None = None
    only_rounds: Sequence[str] = ()
    lonely: Lonely = "adjust"
    exclude_flagged: bool = False
    # Columns, each with a value that it must have. Of several values for one column, any will do.
    where: Sequence[tuple[str, str]] = ()
    comparison_arm: str | None = None

    @property
    def columns(self) -> tuple[str | None, ...]:
        filtered = (column for column, _ in self.where)
        return (*self.by, *filtered, self.stratum, self.cluster, self.weight, self.person, self.round)


class Interviews:
    """The interviews. `finished` marks the rows to report on, and `placed` those with a stratum, cluster and weight."""

    def __init__(self, sources: Sources, choices: Choices) -> None:
        stratum, cluster = choices.stratum or "stratum", choices.cluster or "cluster"
        weight = choices.weight or "weight"
        numeric = (weight, *SCORES, *DERIVED, "calcium_mg")
        self.table = table = UserTable(sources.interviews, None, choices.columns, KNOWN, numeric)
        self.sources, self.choices = sources, choices
        self.parts = read_parts(sources, table.texts("id"))
        contacts = export_table(sources, "contacts", "respondent_id", "round", "status")
        self.contacts = contacts if contacts and any(contacts.texts("round")) else None
        self.rounds = rounds_in_order(table, choices.round or "round")
        self.instruments = Labels.of([column_key(text) for text in table.texts("instrument")])
        self.is_recall = self.instruments.where(lambda name: name == "gdqs")
        self._yes_no = yes_no_columns(sources)
        self.filters = self._filters()
        # Those who never answered cannot be filtered by something that only an interview tells.
        if self.contacts and not all(
            column in self.contacts and column not in _OF_INTERVIEWS for column in self.filters
        ):
            self.contacts = None
        self.groupings = self.groupings_of(table)
        self.ids = table.texts(choices.person or ("respondent_id" if "respondent_id" in table else "id"))
        self.named = np.array([bool(id) for id in self.ids], bool)

        self.chosen = self.in_rounds(self.rounds) & self.matching(table)
        self.has_status, ended = _statuses(table)
        self.finished = self.chosen & ended
        # A filter picks a subgroup, whose variance needs every cluster that was drawn.
        self._sampled = self.in_rounds(self.rounds) & ended
        self._refuse_empty()
        self.ineligible = table.where("screened_out") | table.where("consent", lambda text: text == "under_age")
        self.flagged = table.yes_no(["flagged"])[:, 0] == 1

        design = {name: self._units(name) for name in (stratum, cluster)}
        self.strata, self.clusters = design[stratum], design[cluster]
        weights = table.numbers(weight)
        table.refuse(weights < 0, weight, "the weight is negative. Mend it, or write 0 to leave the row out")
        self.is_weighted = not np.isnan(weights[self._sampled]).all()
        self.weights = weights if self.is_weighted else np.ones(len(table))
        gaps = {name: units.codes == MISSING for name, units in design.items() if units}
        gaps[weight] = np.isnan(self.weights)
        self._drawn = self._sampled & ~np.any(list(gaps.values()), axis=0)
        self.placed = self.finished & self._drawn
        for name, lacking in gaps.items():
            self._refuse_gaps(name, lacking & self.finished & (self.weights != 0))
        self.people = self._people()
        self.chats = table.labels(CHAT).codes

    def __len__(self) -> int:
        return len(self.table)

    @property
    def usable(self) -> Bools:
        usable: Bools = self.placed & (self.weights > 0) & ~(self.flagged & self.choices.exclude_flagged)
        return usable

    def in_rounds(self, rounds: Labels) -> Bools:
        """The rows in the rounds that were asked for, or all rows if none were named."""
        wanted = {name.strip().casefold() for name in self.choices.only_rounds}
        return rounds.where(lambda name: name.casefold() in wanted) if wanted else np.ones(len(rounds.codes), np.bool_)

    def matching(self, table: UserTable) -> Bools:
        """The rows of the interviews or the contacts that pass the filters."""
        rows = np.ones(len(table), np.bool_)
        for column, levels in self.filters.items():
            wanted = set(map(plain, levels))
            rows &= np.array([plain(text) in wanted for text in self._spelt(table, column)], np.bool_)
        return rows

    def lonely_strata(self) -> list[str]:
        """The strata with one cluster, among those that the filters leave."""
        used = {self.strata.levels[code] for code in np.unique(self.strata.codes[self.placed])} if self.strata else ()
        return [name for name in self.design(self.usable).lonely_strata if name in used]

    def numbers(self, name: str, most: float = np.inf) -> Floats:
        values = self.table.numbers(name)
        limits = f"from 0 to {most:g}" if most < np.inf else "0 or more"
        self.table.refuse((values < 0) | (values > most), name, f"it must be {limits}. Leave a missing value blank")
        return np.where(self.finished, values, np.nan)

    def ages(self) -> Floats:
        """Ages in years, or all missing if the column holds bands such as 15-19."""
        are_years = all(age.isdecimal() for age in self.table.texts("age") if age)
        return self.table.numbers("age") if are_years else np.full(len(self), np.nan)

    def count_people(self, rows: Bools) -> int:
        return int(np.count_nonzero(np.bincount(self.people[rows])))

    def count_shared_ids(self) -> int:
        """How many ids are found in several strata or clusters, and so are taken for several people."""
        rows = np.flatnonzero(self.placed & self.named)
        ids = dict(zip(self.people[rows].tolist(), (self.ids[row] for row in rows), strict=True))
        return sum(count > 1 for count in Counter(ids.values()).values())

    def design(self, used: Bools) -> Design:
        """The design, given at least one `used` row. A row outside it joins a cluster with no weight, to no effect."""
        anchor = int(self.placed.argmax())

        def anchored(levels: tuple[str, ...], codes: Ints) -> Labels:
            return Labels(levels, np.where(self._drawn, codes, codes[anchor]))

        # One phone may serve one person many times, so its interviews are not taken as independent.
        drawn = np.where(self.named | (self.chats == MISSING), self.people, self.people.max() + 1 + self.chats)
        return Design(
            len(self),
            strata=self.strata and anchored(self.strata.levels, self.strata.codes),
            clusters=anchored((), self.clusters.codes if self.clusters else drawn),
            weights=shared_weights(self.weights, used, self.people, self.rounds.codes),
            lonely=self.choices.lonely,
            needs_intervals=False,
        )

    def groupings_of(self, table: UserTable) -> dict[str, Labels]:
        """The columns to break results down by: those asked for, and arm and mode where they vary. Never the round."""
        asked = {column_key(name): name for name in self.choices.by}
        names = {"arm": "arm", "mode": "mode"} | {
            key: key if key in _TRANSLATED_COLUMNS else name for key, name in asked.items()
        }
        names.pop(column_key(self.choices.round or "round"), None)
        found = {}
        for key, name in names.items():
            if name in table and len((labels := table.groups(name)).levels) > (0 if key in asked else 1):
                spelt = _YES_NO if key in self._yes_no else {}
                found[name] = Labels(tuple(spelt.get(level, level) for level in labels.levels), labels.codes)
        return found | ({"arm": self._comparison_first(found["arm"])} if "arm" in found else {})

    def _comparison_first(self, arms: Labels) -> Labels:
        asked = self.choices.comparison_arm

        def is_comparison(arm: str) -> bool:
            return plain(arm) == plain(asked) if asked else plain(arm).startswith(_COMPARISON)

        return Labels.of(arms.texts(), sorted(arms.levels, key=lambda arm: not is_comparison(arm)))

    def _spelt(self, table: UserTable, column: str) -> list[str]:
        texts = table.texts(column)
        return [_YES_NO.get(text, text) for text in texts] if column_key(column) in self._yes_no else texts

    def _filters(self) -> dict[str, list[str]]:
        """The values that each filtered column may have, as the data spell them."""
        filters: dict[str, list[str]] = {}
        tables = [table for table in (self.table, self.contacts) if table is not None]
        for column, value in self.choices.where:
            key = column_key(column)
            typed = _YES_NO.get(value, value) if key in self._yes_no else value
            levels = Labels.of([text for table in tables for text in self._spelt(table, key)])
            filters.setdefault(key, []).append(levels.find(typed, column))
        return filters

    def _refuse_empty(self) -> None:
        """Refuses an option whose column is missing or blank, so that it does not seem to have been applied."""
        if self.choices.exclude_flagged and "flagged" not in self.table:
            raise AnalysisError("--exclude-flagged needs a column headed flagged, with 1 or 0")
        if self.choices.comparison_arm:
            arms = [*self.table.texts("arm"), *(self.contacts.texts("arm") if self.contacts else ())]
            Labels.of(arms).find(self.choices.comparison_arm, "arm")
        for name in filter(None, self.choices.columns) if self.finished.any() else ():
            if not self.table.where(name)[self.finished].any():
                raise AnalysisError(f"column {name} is blank in every finished interview")

    def _refuse_gaps(self, column: str, lacking: Bools) -> None:
        """Refuses rows that lack part of the design, and so would silently be left out, unless outside the roster."""
        table = self.table
        if "respondent_id" in table:
            lacking = lacking & table.where("respondent_id")
        if table.is_from_study and lacking.any():
            raise no_place(column, compress(table.texts("respondent_id"), lacking))
        table.refuse(lacking, column, "it is blank or NA, though other rows have one. Give it, or delete the row")

    def _units(self, name: str) -> Labels | None:
        labels = self.table.labels(name)
        return labels if (labels.codes[self._sampled] != MISSING).any() else None

    def _people(self) -> Ints:
        """A number for each row's person. A row with no id is its own person, and ids count within their cluster."""
        codes = Labels.of(self.ids).codes
        people = np.where(codes == MISSING, len(self) + np.arange(len(self)), codes)
        for units in filter(None, (self.strata, self.clusters)):
            people = np.unique(people * (len(units.levels) + 1) + units.codes, return_inverse=True)[1]
        return people


def _statuses(table: UserTable) -> tuple[bool, Bools]:
    """Whether the table tells the finished interviews from others, and which rows count as finished."""
    statuses = Labels.of(table.texts("status"))
    ended = statuses.where(lambda status: column_key(status) in _FINISHED)
    if ended.any() or table.is_from_study:
        has_score = table.where("gdqs")
        table.warn_of(has_score & ~ended, "status", "rows that have a GDQS but are not marked finished, left out")
        return True, ended
    if statuses.levels:
        table.warn("status", "no row says finished or complete, so it was not used, and every row counts")
    return False, np.ones(len(table), np.bool_)
