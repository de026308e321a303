"""Who finished one round and not the next, and how they differed from those who stayed."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from analysis.arrays import Bools, Labels
from analysis.report.children import calcium_intake
from analysis.report.content import Cell, Ratio, Section
from analysis.report.gdqs import score_measure
from analysis.report.interviews import Interviews
from analysis.report.population import Measure, Population
from analysis.report.words import Words

_MOST_LEVELS = 12


def attrition_section(data: Interviews, words: Words) -> Section | None:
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
        for name, rows in ((words("heading.everyone"), earlier), *_levels(data, words, earlier)):
            before, gone = data.count_people(rows), data.count_people(rows & lost)
            counts.append([block, name, before, Ratio(before - gone, before), Ratio(gone, before)])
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


def _levels(data: Interviews, words: Words, within: Bools) -> Iterator[tuple[str, Bools]]:
    for column, labels in data.groupings.items():
        yield from ((words.subgroup(column, level), rows) for level, rows in labels.within(within).items())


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
