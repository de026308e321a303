"""Adds people to the roster and updates them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Final

from sqlalchemy import Connection, select

from study.database import Lock, take_lock
from study.enumerators.staff import id_key, read_enumerators
from study.privacy.erased_events import erased_among
from study.protocol import Study
from study.roster.doubts import Doubt, doubts_about
from study.roster.entries import Entries, Fault, faulty
from study.roster.notes import notes_on
from study.roster.people import GROUPINGS, Respondent, find_respondents, read_people, read_roster, roster_mark
from study.roster.undoing import differences, record_import
from study.roster.writing import add_people, update_people
from study.tables import respondents

MOST_PEOPLE: Final = 200_000
MOST_FAULTS: Final = 200
WAS_ERASED: Final = "left out, as someone with this id or number was erased, and has not sent START since"

_MOST_ZEROS = 8
_SAMPLE = 20


class RosterError(Exception):
    """Holds the first MOST_FAULTS faults."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(f"Faults in the people given: {len(faults)}")
        self.faults = faults[:MOST_FAULTS]


class UnclearWeights(RosterError):
    """The whole column of weights may be kilograms, so leaving some people out would not mend it."""


class Unconfirmed(RosterError):
    """The people are well formed, but importing them is probably a mistake."""

    def __init__(self, doubts: Sequence[Doubt], places: Mapping[str, int]) -> None:
        firsts = (next((places[id] for id in doubt.ids if id in places), 0) for doubt in doubts)
        super().__init__([Fault(place, "id", doubt.message) for place, doubt in zip(firsts, doubts, strict=True)])


@dataclass(frozen=True)
class Outcome:
    """People are named by id. `changed` gives each one's changed columns, and `absent` counts those not given."""

    added: list[str]
    changed: dict[str, list[str]]
    unchanged: list[str]
    absent: int
    notes: list[str]
    # The ids left out because they were erased, each with its index among the people given.
    erased: dict[str, int]
    # The signs of a mistake, which need or have had confirmation.
    doubts: list[str]

    def changed_by_column(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for id, columns in self.changed.items():
            for column in columns:
                ids[column].append(id)
        return ids


def _refuse(faults: Sequence[Fault]) -> None:
    raise RosterError(faults)


def import_people(
    connection: Connection,
    people: Iterable[Mapping[str, object]],
    now: datetime,
    *,
    study: Study | None = None,
    country: str | None = None,
    dry_run: bool = False,
    confirmed: bool = False,
    file: str | None = None,
    on_faults: Callable[[Sequence[Fault]], None] = _refuse,
) -> Outcome:
    """Each person is a mapping from column to text or number. Raises RosterError before anything is written.

    A missing column keeps its stored value, and a blank or None clears it. `country` is for national numbers.
    Given the name of a `file`, the import can be undone. `on_faults` is told of every fault that concerns only some
    of the people, and unless it raises, the others are imported.
    """
    mark = roster_mark(connection)
    stored = {person.id: person for person in read_roster(connection)}
    entries = _read(Entries(stored, country, list(study.countries) if study else ()), people)
    if whole_column := list(entries.body_weights()):
        raise UnclearWeights(whole_column)
    if faults := sorted([*entries.faults, *entries.altered_ids()], key=lambda fault: fault.index):
        on_faults(faults)
        entries.leave_out(faulty(faults))
    for column in GROUPINGS:
        _spell_alike(entries.people, entries.stored, column)
    doubts = _doubts(entries, is_file=True, confirmed=confirmed or dry_run)
    if not dry_run:
        # The lock comes late, since on SQLite it holds up every writer, and a long file takes a while to check.
        take_lock(connection, Lock.ROSTER)
        if roster_mark(connection) != mark:
            _check_untouched(connection, entries)
    return replace(_apply(connection, entries, now, study, dry_run=dry_run, file=file), doubts=doubts)


def import_few(
    connection: Connection,
    people: Sequence[Mapping[str, object]],
    clock: Callable[[], datetime],
    *,
    study: Study | None = None,
    country: str | None = None,
    confirmed: bool = False,
) -> tuple[Outcome, list[Respondent]]:
    """Like `import_people`, but without reading the whole roster, so `absent` is 0. Also returns the people."""
    countries = list(study.countries) if study else ()
    ids = _read(Entries({}, country, countries), people).places
    # The lock comes before the clock is read, since the scheduler finds changes by their times.
    take_lock(connection, Lock.ROSTER)
    stored = find_respondents(connection, ids)
    entries = _read(Entries(stored, country, countries), people)
    entries.stored = _people_to_compare(connection, entries.people.values()) | stored
    for column in GROUPINGS:
        _spell_alike(entries.people, entries.stored, column)
    if faults := [*entries.faults, *entries.altered_ids(), *entries.body_weights()]:
        raise RosterError(sorted(faults, key=lambda fault: fault.index))
    doubts = _doubts(entries, is_file=False, confirmed=confirmed)
    outcome = _apply(connection, entries, clock(), study, dry_run=False, file=None)
    return replace(outcome, absent=0, doubts=doubts), list(entries.people.values())


def _doubts(entries: Entries, *, is_file: bool, confirmed: bool) -> list[str]:
    doubts = doubts_about(entries.people, entries.names, entries.stored, is_file=is_file)
    if doubts and not confirmed:
        raise Unconfirmed(doubts, entries.places)
    return [doubt.message for doubt in doubts]


def _apply(
    connection: Connection, entries: Entries, now: datetime, study: Study | None, *, dry_run: bool, file: str | None
) -> Outcome:
    stored = dict(entries.stored)
    new = (each for id, each in entries.people.items() if id not in stored or stored[id].phone != each.phone)
    erased = {id: entries.places[id] for id in erased_among(connection, new, now)}
    given = {id: person for id, person in entries.people.items() if id not in erased}
    _spell_alike(given, stored, "enumerator", preferred=(each.id for each in read_enumerators(connection)))
    added = [person for id, person in given.items() if id not in stored]
    changed = [(stored[id], person) for id, person in given.items() if stored.get(id, person) != person]
    if not dry_run:
        add_people(connection, added, now)
        update_people(connection, changed, now)
        if file:
            record_import(connection, file, added, changed, now)
    return Outcome(
        added=[person.id for person in added],
        changed={new.id: list(differences(old, new)) for old, new in changed},
        unchanged=[id for id, person in given.items() if stored.get(id) == person],
        absent=len(stored.keys() - entries.places.keys()),
        notes=list(notes_on(list(given.values()), list((stored | given).values()), study)),
        erased=erased,
        doubts=[],
    )


def _read(entries: Entries, people: Iterable[Mapping[str, object]]) -> Entries:
    for index, person in enumerate(people):
        if index == MOST_PEOPLE:
            raise RosterError([Fault(index, None, f"at most {MOST_PEOPLE:,} people can be imported at once")])
        entries.add(index, person)
    return entries


def _spell_alike(
    given: dict[str, Respondent], stored: Mapping[str, Respondent], column: str, preferred: Iterable[str] = ()
) -> None:
    """Gives each group its preferred or first spelling, whatever the case and spacing: Ahero and AHERO are one."""
    first = {id_key(spelling): spelling for spelling in preferred}
    for person in [*(person for id, person in stored.items() if id not in given), *given.values()]:
        if value := person.group(column):
            spelling = first.setdefault(id_key(value), value)
            if spelling != value and person.id in given:
                given[person.id] = person.with_cells({column: spelling})


def _check_untouched(connection: Connection, entries: Entries) -> None:
    current = find_respondents(connection, entries.people)
    if ids := [id for id in entries.people if current.get(id) != entries.stored.get(id)]:
        message = "another program changed her during this import. Import the file again"
        raise RosterError([Fault(entries.places[id], "id", message) for id in ids])


def _people_to_compare(connection: Connection, people: Collection[Respondent]) -> dict[str, Respondent]:
    """People who share a phone or nearly an id with any of `people`, and a sample that shows the roster's columns."""
    sample = read_people(connection, select(respondents).order_by(respondents.c.updated_at.desc()).limit(_SAMPLE))
    return {
        **{person.id: person for person in sample},
        **find_respondents(connection, (person.phone for person in people), by="phone"),
        **find_respondents(connection, (id for p in people if not p.phone for id in _id_spellings(p.id))),
    }


def _id_spellings(id: str) -> Iterator[str]:
    """The ids that a spreadsheet could have turned into this one."""
    bare = id.removesuffix(".0").lstrip("0")
    for form in {bare, bare.lower(), bare.upper(), f"{bare}.0"}:
        yield from ("0" * zeros + form for zeros in range(_MOST_ZEROS + 1))
