"""The order of a table's rounds. In the wrong order, a gain would read as a loss."""

import re
from collections.abc import Mapping, Sequence
from datetime import date

from analysis.arrays import Labels
from analysis.user_table import UserTable
from spreadsheets.header import column_key

_NUMBER = re.compile("[0-9]{1,18}")
_STAGES = (
    ("baseline", "before", "pre", "pretest", "avant", "initiale", "référence"),
    ("midline", "midterm", "miparcours", "intermédiaire"),
    ("endline", "after", "post", "posttest", "final", "après", "apres", "finale"),
)

Places = Mapping[str, tuple[int, ...]]


def rounds_in_order(table: UserTable, name: str) -> Labels:
    """The rounds in order of time: by their days, names or numbers, or else as the rows come."""
    texts = table.groups(name).texts()
    names = list(dict.fromkeys(filter(None, texts)))
    if table.is_from_study or len(names) < 2:
        return Labels.of(texts, names)
    for places in (_by_day(texts, table.texts("recalled_day")), _by_stage(names), _by_number(names)):
        if len(set(places.values())) == len(names):
            return Labels.of(texts, sorted(names, key=places.__getitem__))
    listed = ", ".join(map(repr, names[:12]))
    table.warn(name, f"the rounds are taken in the file's order: {listed}. If that is wrong, name them 1, 2, 3")
    return Labels.of(texts, names)


def _by_day(rounds: Sequence[str], days: Sequence[str]) -> Places:
    """Orders rounds by their first day. Only ISO dates are used, since other spellings are ambiguous."""
    try:
        dated = {
            (date.fromisoformat(day[:10]), name) for name, day in set(zip(rounds, days, strict=True)) if name and day
        }
    except ValueError:
        return {}
    return {name: (day.toordinal(),) for day, name in sorted(dated, reverse=True)}


def _by_stage(names: Sequence[str]) -> Places:
    plain = {name: column_key(name).replace("_", "") for name in names}
    return {name: (place,) for place, words in enumerate(_STAGES) for name in names if plain[name] in words}


def _by_number(names: Sequence[str]) -> Places:
    """Orders rounds by the numbers in their names: "T2" and "T10", or "Q4 2025", but not "6 months" and "1 year"."""
    numbers = {name: _NUMBER.findall(name) for name in names}
    if not all(
        found and (len(found[0]) == 4 or sum(len(run) != 4 for run in found) == 1) for found in numbers.values()
    ):
        return {}
    years_first = {name: sorted(found, key=lambda run: len(run) != 4) for name, found in numbers.items()}
    places = {name: tuple(map(int, found)) for name, found in years_first.items()}
    if len({_NUMBER.sub("#", name.casefold()) for name in names}) == 1:
        return places
    firsts = sorted(place[0] for place in places.values())
    is_a_count = firsts[0] <= 1 and firsts[-1] - firsts[0] == len(names) - 1
    return {name: place[:1] for name, place in places.items()} if is_a_count or firsts[0] >= 1900 else {}
