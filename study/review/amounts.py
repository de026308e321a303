"""What the respondent's amounts still say, once review has moved some foods to other groups.

Each answer is turned into a range of volumes, which is then shared among the groups in every possible way. Every
cut-off is a cube, so volumes can be compared between groups with no density.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, product
from typing import Final, NamedTuple, TypeVar

from dialogues.gdqs.result import eaten
from dialogues.recall.day import Day
from dialogues.record import RecordedAmount
from scoring.portions import Cube, Portion, portion_of_cube, portion_of_range
from scoring.tables import CATEGORIES, CUBE_SIDES_MM, DAIRY, DEEP_FRIED, GROUPS, HARD_CHEESE, OIL, cube_ml
from study.review.foods import Reviewed

# Past this many checks, groups are taken one by one. That can only widen a range.
MOST_CHECKS: Final = 20_000

T = TypeVar("T")
Portions = dict[str, Portion | None]
_MEASURED = frozenset(GROUPS) - {OIL}
_PARTNER = {DAIRY: HARD_CHEESE, HARD_CHEESE: DAIRY}


class Volume(NamedTuple):
    """From `low` ml to just under `high`."""

    low: float
    high: float


class Answer(NamedTuple):
    """With no `portion`, the group was not eaten."""

    volume: Volume
    portion: Portion | None


class Supply(NamedTuple):
    """A volume that was eaten entirely within these groups."""

    volume: Volume
    groups: frozenset[str]


UNKNOWN: Final = Volume(0, math.inf)
NOT_EATEN: Final = Answer(Volume(0, 0), None)


class Amounts:
    """`unfit` are the groups whose foods differ from those that the respondent was asked about."""

    def __init__(
        self, amounts: Sequence[RecordedAmount], before: Day, after: Day, changed: Mapping[int, Reviewed]
    ) -> None:
        self._asked = {amount.group: amount for amount in amounts}
        # The ids of each group's foods, in the interview and after review.
        self._then, self._now = _members(before), _members(after)
        self._changed = changed
        self._may_hold: dict[str, set[int]] = defaultdict(set, {g: set(ids) for g, ids in self._now.items()})
        for id, reviewed in changed.items():
            for group in reviewed.groups & _MEASURED:
                self._may_hold[group].add(id)
        self.unfit = [
            group
            for group in GROUPS
            if group in self._may_hold and not self._may_hold[group] == self._now.get(group) == self._then.get(group)
        ]
        self.possible = _possible_portions(list(self._supplies()), {g: self._answers(g) for g in self._may_hold})

    @property
    def undecided(self) -> list[str]:
        """The groups that could be in more than one category."""
        return [group for ways in self.possible for group in ways[0] if len({_level(way, group) for way in ways}) > 1]

    def known(self) -> list[RecordedAmount]:
        """The amounts that still hold, and each category that follows from them. Other groups get none."""
        amounts, undecided = [], self.undecided
        for ways in self.possible:
            for group, portion in ways[0].items():
                if portion is None or group in undecided:
                    continue
                asked, category = self._asked.get(group), CATEGORIES[portion.level]
                is_added_up = _PARTNER.get(group) in self._may_hold
                if asked and (group not in self.unfit or (asked.category == category and not is_added_up)):
                    amounts.append(asked)
                else:
                    covers, grams = tuple(sorted(self._may_hold[group])), round(portion.grams, 3)
                    amounts.append(RecordedAmount(group, "inferred", covers, None, None, category, grams))
        return amounts

    def _supplies(self) -> Iterator[Supply]:
        for group, ids in self._then.items():
            if group != DEEP_FRIED:
                groups = frozenset().union(*(self._changed[i].groups if i in self._changed else {group} for i in ids))
                yield self._supply(_volume_of(self._asked[group], ids), groups)
        measured = {id for group, ids in self._then.items() if group != DEEP_FRIED for id in ids}
        for id in self._changed.keys() - measured:
            yield self._supply(self._volume_alone(id), self._changed[id].groups)
        # Bought fried food counts a second time, so it is a separate supply.
        then, now = self._then.get(DEEP_FRIED, set()), self._now.get(DEEP_FRIED, set())
        if then:
            volume = _volume_of(self._asked[DEEP_FRIED], then)
            yield self._supply(volume if then <= now else Volume(0, volume.high), frozenset({DEEP_FRIED}))
        for id in now - then:
            yield self._supply(self._volume_alone(id), frozenset({DEEP_FRIED}))

    def _supply(self, volume: Volume, groups: frozenset[str]) -> Supply:
        """If some of the groups need no new amount, any part of the volume may have gone there."""
        open_to = groups.intersection(self.unfit)
        return Supply(volume if open_to == groups else Volume(0, volume.high), open_to)

    def _volume_alone(self, id: int) -> Volume:
        for group, ids in self._then.items():
            if id in ids:
                volume = _volume_of(self._asked[group], ids)
                return volume if len(ids) == 1 else Volume(0, volume.high)
        return UNKNOWN

    def _answers(self, group: str) -> Sequence[Answer]:
        if group not in self.unfit:
            return [Answer(UNKNOWN, portion_of(self._asked[group]))]
        # Cheese and other dairy are added up, so there the cube matters, and not only its category.
        needs_cube = _PARTNER.get(group) in self._may_hold and not any(map(_is_range, self._asked.values()))
        answers = _cube_answers(group) if needs_cube else _range_answers(group)
        return answers if group in self._now else (NOT_EATEN, *answers)


def _is_range(amount: RecordedAmount) -> bool:
    return amount.method in ("cubes", "brief") and amount.cube is None


def _members(day: Day) -> dict[str, set[int]]:
    return {group: {item.id for item in items} for group, items in eaten(day).items()}


def _level(portions: Portions, group: str) -> int:
    return portion.level if (portion := portions[group]) else 0


def _volume_of(amount: RecordedAmount, foods: set[int]) -> Volume:
    """The volume of `foods` together. If they changed after the answer, only its category still holds."""
    if amount.cube and set(amount.covers) == foods:
        return _volume_of_cube(Cube(amount.cube, amount.as_big))
    return _volume_of_level(amount.group, CATEGORIES.index(amount.category))


def portion_of(amount: RecordedAmount) -> Portion:
    return Portion(CATEGORIES.index(amount.category), amount.grams)


@cache
def _range_answers(group: str) -> tuple[Answer, ...]:
    levels = range(len(GROUPS[group].cutoffs_g) + 1)
    return tuple(Answer(_volume_of_level(group, level), portion_of_range(group, level)) for level in levels)


@cache
def _cube_answers(group: str) -> tuple[Answer, ...]:
    cubes = [
        Cube(number, as_big)
        for number in CUBE_SIDES_MM
        for as_big in ((False, True) if number in GROUPS[group].cutoff_cubes else (None,))
    ]
    return tuple(Answer(_volume_of_cube(cube), portion_of_cube(group, cube)) for cube in cubes)


def _volume_of_level(group: str, level: int) -> Volume:
    bounds = (0, *map(cube_ml, GROUPS[group].cutoff_cubes), math.inf)
    return Volume(*bounds[level : level + 2])


def _volume_of_cube(cube: Cube) -> Volume:
    """The respondent chose the closest cube, so the volume is within half the way to each neighbour."""
    own, smaller, bigger = cube_ml(cube.number), cube.number - 1, cube.number + 1
    low = (own + cube_ml(smaller)) / 2 if smaller in CUBE_SIDES_MM else 0
    high = (own + cube_ml(bigger)) / 2 if bigger in CUBE_SIDES_MM else math.inf
    return Volume(own if cube.as_big else low, own if cube.as_big is False else high)


def _possible_portions(supplies: Sequence[Supply], answers: Mapping[str, Sequence[Answer]]) -> list[list[Portions]]:
    """For each set of groups that depend on one another, every way in which they could have been answered."""
    # With an unknown volume, one group's share says nothing of another's.
    supplies = _merged(
        part for each in supplies for part in (_split_by_group(each) if each.volume == (0, math.inf) else (each,))
    )
    possible = []
    for groups in _linked(answers, supplies):
        own = [supply for supply in supplies if supply.groups <= groups]
        checks = math.prod(len(answers[group]) for group in groups) * (2 ** len(groups) + 2 ** len(own))
        if checks <= MOST_CHECKS:
            possible.append(_combinations(groups, own, answers))
        else:
            apart = _merged(part for supply in own for part in _split_by_group(supply))
            possible += (_combinations(few, apart, answers) for few in _linked(groups, apart))
    return possible


def _split_by_group(supply: Supply) -> list[Supply]:
    if len(supply.groups) == 1:
        return [supply]
    return [Supply(Volume(0, supply.volume.high), frozenset({group})) for group in supply.groups]


def _merged(supplies: Iterable[Supply]) -> list[Supply]:
    alike = defaultdict(list)
    for supply in supplies:
        alike[supply.groups].append(supply.volume)
    return [Supply(Volume(*map(sum, zip(*each, strict=True))), groups) for groups, each in alike.items() if groups]


def _linked(groups: Collection[str], supplies: Sequence[Supply]) -> list[frozenset[str]]:
    sets = [frozenset({group}) for group in groups]
    for link in (frozenset({DAIRY, HARD_CHEESE}), *(supply.groups for supply in supplies)):
        if joined := [each for each in sets if each & link]:
            sets = [*(each for each in sets if not each & link), frozenset().union(*joined)]
    return sets


def _combinations(
    groups: frozenset[str], supplies: Sequence[Supply], answers: Mapping[str, Sequence[Answer]]
) -> list[Portions]:
    names, own = sorted(groups), [supply for supply in supplies if supply.groups <= groups]
    tried = (dict(zip(names, each, strict=True)) for each in product(*(answers[name] for name in names)))
    return [{name: each[name].portion for name in names} for each in tried if _can_be_shared(own, each)]


def _can_be_shared(supplies: Sequence[Supply], answers: Mapping[str, Answer]) -> bool:
    """As in a transport problem: no set of supplies overfills its groups, and no set of groups lacks supply."""
    for some in _subsets(supplies):
        room = sum(answers[group].volume.high for group in frozenset().union(*(supply.groups for supply in some)))
        if not _fits(sum(supply.volume.low for supply in some), room):
            return False
    for groups in _subsets(list(answers)):
        most = sum(supply.volume.high for supply in supplies if not supply.groups.isdisjoint(groups))
        if not _fits(sum(answers[group].volume.low for group in groups), most):
            return False
    return True


def _fits(least: float, limit: float) -> bool:
    return least == 0 or least < limit


def _subsets(things: Sequence[T]) -> Iterator[tuple[T, ...]]:
    for size in range(1, len(things) + 1):
        yield from combinations(things, size)
