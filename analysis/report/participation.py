"""Who was invited, reached and finished. These are counts, with no weights."""

from collections.abc import Iterator, Mapping
from itertools import compress

import numpy as np

from analysis.arrays import Bools, Labels
from analysis.report.content import Cell, Ratio, Section, Table
from analysis.report.interviews import Interviews
from analysis.report.words import Words
from analysis.user_table import UserTable

_STAGES = ("invited", "reached", "started", "finished", "refused", "ineligible")


def participation_section(data: Interviews, words: Words) -> Section | None:
    if contacts := data.contacts:
        stages = _stages(contacts)
        if not count_ended(data)["ineligible"]:
            del stages["ineligible"]
        headings = ("", words("stage.planned"), *(words(f"stage.{stage}") for stage in stages), words("stage.visits"))
        rows = list(_contact_rows(contacts, stages, data, words))
        table = Table(words("sheet.contacts"), words("table.contacts"), headings, rows, words("table.contacts_note"))
        chosen = _chosen(contacts, data)
        planned = words("text.planned", count=len(set(compress(contacts.texts("respondent_id"), chosen))))
        return Section(words("section.participation"), [planned, *[table] * bool(rows)])
    if not data.has_status or not data.chosen.any():
        return None
    ends = {words("heading.finished"): data.finished}
    if (data.chosen & data.ineligible).any():
        ends[words("stage.ineligible")] = data.ineligible
    rows = [
        [
            block,
            name,
            int(within.sum()),
            *(Ratio(int((within & end).sum()), int(within.sum())) for end in ends.values()),
        ]
        for block, name, within in _subgroups(words, data.chosen, {"round": data.rounds} | data.groupings)
    ]
    headings = ("", words("heading.started"), *ends)
    table = Table(words("sheet.contacts"), words("table.begun"), headings, rows)
    why = "text.filtered_contacts" if data.filters and "contacts" in data.sources.others else "text.no_contacts"
    # An export holds only finished interviews unless it is asked for the others.
    is_whole = data.table.is_from_study or (data.chosen & ~data.finished).any()
    return Section(words("section.participation"), [words(why), table]) if is_whole else None


def count_ended(data: Interviews) -> dict[str, int]:
    """The people who refused, and apart from them those whom the study turned away."""
    if contacts := data.contacts:
        people, chosen, stages = (
            Labels.of(contacts.texts("respondent_id")).codes,
            _chosen(contacts, data),
            _stages(contacts),
        )
        return {end: np.unique(people[chosen & stages[end]]).size for end in ("refused", "ineligible")}
    return {"ineligible": data.count_people(data.chosen & data.ineligible)}


def finished_by_arm(data: Interviews, words: Words) -> dict[str, dict[str, Ratio | int]]:
    """By round and arm, the people who finished, out of those invited if that is known."""
    if contacts := data.contacts:
        people, stages = Labels.of(contacts.texts("respondent_id")).codes, _stages(contacts)
        rounds, arms = _rounds(contacts, data), data.groupings_of(contacts).get("arm")
        rows, finished = _chosen(contacts, data) & stages["invited"], stages["finished"]
    else:
        people, rounds, arms = data.people, data.rounds, data.groupings.get("arm")
        rows = finished = data.finished

    def counted(within: Bools) -> Ratio | int:
        count = np.unique(people[within & finished]).size
        return Ratio(count, np.unique(people[within]).size) if contacts else count

    masks = {words.level("arm", arm): mask for arm, mask in arms.masks()} if arms else {words("heading.everyone"): rows}
    return {
        name: {arm: counted(within & mask) for arm, mask in masks.items() if (within & mask).any()}
        for name, in_round in (dict(rounds.masks()) or {"": rows}).items()
        if (within := rows & in_round).any()
    }


def _chosen(contacts: UserTable, data: Interviews) -> Bools:
    return data.in_rounds(Labels.of(contacts.texts("round"))) & data.matching(contacts)


def _rounds(contacts: UserTable, data: Interviews) -> Labels:
    names = contacts.texts("round")
    known = (*(each.id for each in data.sources.setting.rounds), *data.rounds.levels, *sorted(set(names)))
    return Labels.of(names, [name for name in dict.fromkeys(known) if name])


def _stages(contacts: UserTable) -> dict[str, Bools]:
    """The contacts that reached each stage, counted as on the dashboard."""
    status = np.array([text.casefold() for text in contacts.texts("status")])

    def has(name: str) -> Bools:
        return np.array([text not in ("", "0") for text in contacts.texts(name)])

    finished = status == "finished"
    started = finished | has("started_at")
    invited = started | np.isin(status, ("failed", "not_reached")) | has("invited_at") | has("calls")
    refused = invited & np.isin(status, ("refused", "opted_out"))
    ineligible = invited & (status == "ineligible")
    reached = started | refused | ineligible | has("delivered_at")
    return dict(zip(_STAGES, (invited, reached, started, finished, refused, ineligible), strict=True))


def _contact_rows(
    contacts: UserTable, stages: Mapping[str, Bools], data: Interviews, words: Words
) -> Iterator[list[Cell]]:
    people, rounds, chosen = (
        Labels.of(contacts.texts("respondent_id")).codes,
        _rounds(contacts, data),
        _chosen(contacts, data),
    )
    groupings = data.groupings_of(contacts)
    modes = _modes(contacts, data)
    groupings |= {"mode": modes} if len(modes.levels) > 1 else {}
    for round, in_round in rounds.masks():
        for block, name, within in _subgroups(words, in_round & chosen, groupings):
            invited, *later = (np.unique(people[within & rows]).size for rows in stages.values())
            planned, visits = (
                np.unique(people[within]).size,
                Ratio(int((within & stages["finished"]).sum()), int(within.sum())),
            )
            label = words("heading.level", column=block, level=name) if block else name
            yield [
                words.round(round),
                label,
                planned,
                Ratio(invited, planned),
                *(Ratio(count, invited) for count in later),
                visits,
            ]


def _modes(contacts: UserTable, data: Interviews) -> Labels:
    """Each contact's mode, from its interview if it has one, since a call-back keeps the enumerator's channel."""
    held = dict(zip(data.table.texts("id"), data.table.texts("mode"), strict=True))
    planned = (text and ("enumerator" if text == "enumerator" else "self") for text in contacts.texts("channel"))
    return Labels.of(
        [(id and held.get(id)) or mode for id, mode in zip(contacts.texts("interview_id"), planned, strict=True)]
    )


def _subgroups(words: Words, rows: Bools, groupings: Mapping[str, Labels]) -> Iterator[tuple[str, str, Bools]]:
    if rows.any():
        yield "", words("heading.everyone"), rows
    for column, labels in groupings.items():
        for level, mask in labels.masks():
            if (within := rows & mask).any():
                yield words.name("column", column), words.level(column, level), within
