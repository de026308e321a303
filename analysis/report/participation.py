"""Who was invited, reached and finished, and who dropped out between rounds. The counts have no weights."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from analysis.arrays import Bools, Labels
from analysis.report.children import calcium_intake
from analysis.report.content import Cell, Part, Ratio, Section, Table
from analysis.report.gdqs import score_measure
from analysis.report.interviews import Interviews
from analysis.report.population import Domain, Measure, Population
from analysis.report.words import Words
from analysis.user_table import UserTable

_STAGES = ("invited", "reached", "started", "finished", "refused", "ineligible")
# A column with more levels is left out of the comparison of those who stayed and those who dropped out.
_MOST_LEVELS = 12


class Participation:
    """Counts from the table of contacts or, where there is none, from the interviews."""

    def __init__(self, data: Interviews, words: Words) -> None:
        self._data, self._words = data, words
        if contacts := data.contacts:
            names = contacts.texts("round")
            known = (*(each.id for each in data.sources.setting.rounds), *data.rounds.levels, *sorted(set(names)))
            self._rounds = Labels.of(names, filter(None, dict.fromkeys(known)))
            self._people = Labels.of(contacts.texts("respondent_id")).codes
            self._groupings = data.groupings_of(contacts)
            self._chosen = data.in_rounds(self._rounds) & data.matching(contacts)
            self._stages = _stages(contacts)
        else:
            self._rounds, self._people, self._groupings = data.rounds, data.people, data.groupings
            self._chosen = data.chosen
            self._stages = {"finished": data.finished, "ineligible": data.ineligible}

    def section(self) -> Section | None:
        parts = self._of_contacts(self._data.contacts) if self._data.contacts else self._of_interviews()
        return Section(self._words("section.participation"), parts) if parts else None

    def count_ended(self) -> dict[str, int]:
        """The people who refused, and apart from them those whom the study turned away."""
        return {end: self._count(self._stages[end]) for end in ("refused", "ineligible") if end in self._stages}

    def finished_by_arm(self) -> dict[str, dict[str, Ratio | int]]:
        """By round and arm, the people who finished, out of those invited if that is known."""
        words, finished, arms = self._words, self._stages["finished"], self._groupings.get("arm")
        rows = self._chosen & self._stages.get("invited", finished)

        def counted(within: Bools) -> Ratio | int:
            count = self._count(within & finished)
            return Ratio(count, self._count(within)) if self._data.contacts else count

        def by_arm(within: Bools) -> dict[str, Ratio | int]:
            if not arms:
                return {words("heading.everyone"): counted(within)}
            return {words.level("arm", arm): counted(members) for arm, members in arms.within(within).items()}

        rounds = self._rounds.within(rows) if self._rounds.levels else {"": rows}
        return {name: by_arm(within) for name, within in rounds.items() if within.any()}

    def _count(self, rows: Bools) -> int:
        return np.unique(self._people[self._chosen & rows]).size

    def _of_contacts(self, contacts: UserTable) -> list[Part]:
        words, modes = self._words, _modes(contacts, self._data)
        stages = {name: rows for name, rows in self._stages.items() if name != "ineligible" or self._count(rows)}
        groupings = self._groupings | ({"mode": modes} if len(modes.levels) > 1 else {})
        rows: list[list[Cell]] = []
        for round, in_round in self._rounds.within(self._chosen).items():
            for group in _subgroups(words, in_round, groupings):
                label, within = group.label(words), group.rows
                planned, invited, *later = map(self._count, (within, *(within & each for each in stages.values())))
                shares = (Ratio(invited, planned), *(Ratio(count, invited) for count in later))
                rows.append([words.round(round), label, planned, *shares, _share(stages["finished"], within)])
        table = words.table("contacts", (words(f"stage.{stage}") for stage in ("planned", *stages, "visits")), rows)
        return [words("text.planned", count=self._count(self._chosen)), *[table] * bool(rows)]

    def _of_interviews(self) -> list[Part]:
        data, words = self._data, self._words
        # An export holds only finished interviews unless it is asked for the others.
        is_whole = data.table.is_from_study or (data.chosen & ~data.finished).any()
        if not (data.has_status and data.chosen.any() and is_whole):
            return []
        ends = {words("heading.finished"): data.finished}
        if self._count(data.ineligible):
            ends[words("stage.ineligible")] = data.ineligible
        rows: list[list[Cell]] = [
            [block, name, int(within.sum()), *(_share(end, within) for end in ends.values())]
            for block, name, within in _subgroups(words, data.chosen, {"round": data.rounds} | data.groupings)
        ]
        table = Table(words("sheet.contacts"), words("table.begun"), ("", words("heading.started"), *ends), rows)
        why = "text.filtered_contacts" if data.filters and "contacts" in data.sources.others else "text.no_contacts"
        return [words(why), table]


def _share(rows: Bools, within: Bools) -> Ratio:
    return Ratio(int((within & rows).sum()), int(within.sum()))


def _stages(contacts: UserTable) -> dict[str, Bools]:
    """The contacts that reached each stage, counted as on the dashboard."""
    status = np.array([text.casefold() for text in contacts.texts("status")])

    def has(name: str) -> Bools:
        return contacts.where(name, lambda text: text not in ("", "0"))

    finished = status == "finished"
    started = finished | has("started_at")
    invited = started | np.isin(status, ("failed", "not_reached")) | has("invited_at") | has("calls")
    refused = invited & np.isin(status, ("refused", "opted_out"))
    ineligible = invited & (status == "ineligible")
    reached = started | refused | ineligible | has("delivered_at")
    return dict(zip(_STAGES, (invited, reached, started, finished, refused, ineligible), strict=True))


def _modes(contacts: UserTable, data: Interviews) -> Labels:
    """Each contact's mode, from its interview if it has one, since a call-back keeps the enumerator's channel."""
    held = dict(zip(data.table.texts("id"), data.table.texts("mode"), strict=True))
    planned = (text and ("enumerator" if text == "enumerator" else "self") for text in contacts.texts("channel"))
    return Labels.of(
        [(id and held.get(id)) or mode for id, mode in zip(contacts.texts("interview_id"), planned, strict=True)]
    )


def attrition_section(data: Interviews, words: Words) -> Section | None:
    """Who finished one round and not the next, and how they differed from those who stayed."""
    named = data.finished & data.named
    rounds = data.rounds.within(named)
    # Where nobody is seen twice, the ids are those of interviews, or each round drew a new sample.
    if data.count_people(named) == sum(map(data.count_people, rounds.values())):
        return None
    counts: list[list[Cell]] = []
    reasons: list[list[Cell]] = []
    traits: list[list[Cell]] = []
    measures, statuses = list(_traits(data, words)), _last_statuses(data)
    for (start, earlier), (end, later) in pairwise(rounds.items()):
        block = words("heading.from_to", **words.span(start, end))
        lost = earlier & ~np.isin(data.people, data.people[later])
        population = Population(data, words, earlier)
        for group in _subgroups(words, earlier, data.groupings):
            before, gone = data.count_people(group.rows), data.count_people(group.rows & lost)
            counts.append([block, group.label(words), before, Ratio(before - gone, before), Ratio(gone, before)])
        why = Counter(statuses.get((id, end), "unplanned") for id in {data.ids[row] for row in np.flatnonzero(lost)})
        for status, count in sorted(why.items(), key=lambda pair: (-pair[1], pair[0])) if statuses else ():
            reasons.append([block, words.name("status", status), Ratio(count, why.total())])
        for each in measures if population else ():
            is_shown = all(population.may_show(each, (lost, ~lost), earlier))
            if is_shown and (gap := population.contrast(each, [lost], [~lost])):
                means = (population.estimate(each, rows) for rows in (~lost, lost))
                traits.append([block, each.name, *means, gap])
    stayed, left = words("heading.stayed"), words("heading.lost_people")
    tables = (
        words.table("attrition", (words("heading.finished_first"), stayed, left), counts),
        words.table("reasons", [words("heading.people")], reasons),
        words.table("traits", (stayed, left, words("heading.lost_minus_stayed")), traits),
    )
    return Section(words("section.attrition"), [table for table in tables if table.rows])


def _traits(data: Interviews, words: Words) -> Iterator[Measure]:
    yield score_measure(data, words, "gdqs")
    yield calcium_intake(data, words)
    yield Measure(words("measure.age"), data.ages())
    sexes = Labels.of([text.casefold() for text in data.table.texts("sex")])
    for column, labels in ({"sex": sexes} | data.groupings).items():
        if 1 < len(labels.levels) <= _MOST_LEVELS:
            # Of two groups only the second is shown, since the first is the rest.
            for level, values in list(labels.indicators())[len(labels.levels) == 2 :]:
                yield Measure(f"{words.subgroup(column, level)}, %", values, is_share=True)


def _last_statuses(data: Interviews) -> dict[tuple[str, str], str]:
    """The last status of contact, by person and round."""
    if not (contacts := data.contacts):
        return {}
    keys = zip(contacts.texts("respondent_id"), contacts.texts("round"), strict=True)
    return dict(zip(keys, contacts.texts("status"), strict=True))


def _subgroups(words: Words, rows: Bools, groupings: Mapping[str, Labels]) -> Iterator[Domain]:
    """Everyone, and then each level of each column."""
    yield Domain("", words("heading.everyone"), rows)
    for column, labels in groupings.items():
        for level, within in labels.within(rows).items():
            yield Domain(words.name("column", column), words.level(column, level), within)
