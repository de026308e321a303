"""Signs that an import is probably a mistake. Such an import goes ahead only once the programme confirms it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from anyascii import anyascii
from rapidfuzz.fuzz import token_set_ratio

from spreadsheets.errors import quoted
from study.roster.notes import some_of
from study.roster.people import GROUPINGS, Respondent

Roster = Mapping[str, Respondent]

_NAME = re.compile(
    r"(?:full|first|last|middle|sur|fore|[fl])?names?|(?:pre|post)?noms?|m?a?jina|apellidos?|nomes?|nombres?"
)
# A heading such as "Village name" does not hold a person's name.
_OF_OTHER_THINGS = re.compile(
    r"village|town|city|site|cluster|stratum|arm|group|district|region|county|province|ward|commune|community|area"
    r"|school|class|clinic|facility|enumerator|interviewer|agent|supervisor|user|form|file|project|study"
    r"|ville|quartier|ecole|enqueteur|enquetrice|kijiji|kata|shule|pueblo|aldea|barrio|escuela|comunidad"
)
# Out of 100. "Amina" and "Aminata Diop" score above it, and "Amina" and "Grace" far below.
_LIKE_NAMES = 55
# "Amina Otieno" and "Aminah Otieno" score above it, and two sisters below.
_SAME_NAME = 90
_SEVERAL = 3
# Thousands may share an office's number.
_MOST_COMPARED = 20


@dataclass(frozen=True)
class Doubt:
    ids: list[str]
    message: str


def name_in(columns: Mapping[str, object]) -> str:
    """All parts of the person's name, in one order and spelling. Empty if no column has any."""
    cells = (str(cell) for heading, cell in columns.items() if cell and holds_name(heading))
    return " ".join(sorted(re.findall(r"\w+", anyascii(" ".join(cells)).lower())))


@lru_cache(1024)
def holds_name(heading: str) -> bool:
    words = anyascii(heading).lower().split("_")
    return any(map(_NAME.fullmatch, words)) and not any(map(_OF_OTHER_THINGS.fullmatch, words))


def doubts_about(given: Roster, names: Mapping[str, str], stored: Roster, *, is_file: bool) -> list[Doubt]:
    """`names` are the names of the people given, by id. Only a file is judged as a whole, against the whole roster."""
    # How many doubtful rows it takes to suspect the whole file. In a roster of two people, two are enough.
    several = min(_SEVERAL, max(2, len(stored))) if is_file else len(given) + 1
    return [
        *_reused_ids(given, names, stored, several),
        *_second_ids(given, names, stored, several),
        *(_missing_design(given, stored) if is_file else ()),
        *(_spelt_in_two_ways(given, stored) if is_file else ()),
    ]


def _reused_ids(given: Roster, names: Mapping[str, str], stored: Roster, several: int) -> Iterator[Doubt]:
    """Finds ids given to other people. A new number or name is a correction, unless both change or most rows do."""
    known = [(stored[id], new) for id, new in given.items() if id in stored]
    certain, possible = list[str](), list[str]()
    for old, new in known:
        before, after = name_in(old.columns), names[old.id]
        has_moved = bool(old.phone and new.phone and old.phone != new.phone)
        if not (before and after):
            possible += [old.id] if has_moved else []
        elif before != after and has_moved:
            certain.append(old.id)
        elif token_set_ratio(before, after) < _LIKE_NAMES:
            (possible if old.phone and old.phone == new.phone else certain).append(old.id)
    if ids := certain + (possible if _is_most(len(certain) + len(possible), len(known), several) else []):
        yield Doubt(
            ids,
            f"Already on the roster, with another name or number: {some_of(ids)}. If they are other people, they would"
            " overwrite those and take over their interviews. Give them ids of their own.",
        )


def _second_ids(given: Roster, names: Mapping[str, str], stored: Roster, several: int) -> Iterator[Doubt]:
    """Finds new ids that have the phone or name of someone whom the file leaves out, and may be the same person."""
    absent: defaultdict[str | None, dict[str, str]] = defaultdict(dict)
    new = [person for id, person in given.items() if id not in stored]
    for id, old in stored.items() if new else ():
        if id not in given:
            absent[old.phone].setdefault(name_in(old.columns), id)
    by_name = {name: id for holders in absent.values() for name, id in holders.items() if name}
    certain, possible = dict[str, str](), dict[str, str]()
    for person in new:
        name, holders = names[person.id], absent.get(person.phone, {})
        if name and name in holders:
            (certain if person.phone else possible)[person.id] = holders[name]
        elif twin := by_name.get(name) or (person.phone and _likely_holder(name, holders)):
            possible[person.id] = twin
    if twins := certain | (possible if _is_most(len(certain) + len(possible), len(new), several) else {}):
        yield Doubt(
            list(twins),
            f"New ids for people who seem to be on the roster: {some_of([f'{a} is {b}' for a, b in twins.items()])}."
            " Each would be invited twice. If the earlier ids were wrong, first run `dietchat roster undo`.",
        )


def _likely_holder(name: str, holders: Mapping[str, str]) -> str | None:
    """Someone on the same phone whose name is missing or nearly the same."""
    few = islice(holders.items(), _MOST_COMPARED)
    return next((id for old, id in few if not (name and old) or token_set_ratio(name, old) >= _SAME_NAME), None)


def _is_most(count: int, among: int, several: int) -> bool:
    return count >= several and 2 * count > among


def _missing_design(given: Roster, stored: Roster) -> Iterator[Doubt]:
    for column in ("weight", "stratum", "cluster"):
        before = set(_lacking(column, stored.values()))
        if ids := [id for id in _lacking(column, {**stored, **given}.values()) if id not in before]:
            yield Doubt(
                ids,
                f"With no {column}, though others have one: {some_of(ids)}."
                " No estimate can include them until they have one.",
            )


def _lacking(column: str, people: Iterable[Respondent]) -> Sequence[str]:
    has = {person.id: column in person.columns for person in people if person.active}
    return [id for id in has if not has[id]] if any(has.values()) else []


def _spelt_in_two_ways(given: Roster, stored: Roster) -> Iterator[Doubt]:
    """Finds group names that differ only in accents. They are not merged, as an accent can tell two villages apart."""
    for column in GROUPINGS:
        earlier = {person.group(column) for person in stored.values()}
        spellings = defaultdict(list)
        for value in sorted(filter(None, {person.group(column) for person in {**stored, **given}.values()})):
            spellings[anyascii(value).casefold()].append(value)
        if alike := [each for each in spellings.values() if len(each) > 1 and not earlier.issuperset(each)]:
            values = {value for each in alike for value in each}
            shown = some_of([" / ".join(map(quoted, each)) for each in alike])
            yield Doubt(
                [id for id, person in given.items() if person.group(column) in values],
                f"In the column {column}, these look alike but would be counted apart: {shown}.",
            )
