"""Which answers a set of groups could have had, when known volumes are shared among them in unknown parts."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Final, NamedTuple, TypeVar

from scoring.portions import Portion
from scoring.tables import DAIRY, HARD_CHEESE
from study.review.volumes import Answer, Volume

# Past this many checks, groups are taken one by one. That can only widen a range.
MOST_CHECKS: Final = 20_000

T = TypeVar("T")
Portions = dict[str, Portion | None]


class Supply(NamedTuple):
    """A volume that was eaten entirely within these groups."""

    volume: Volume
    groups: frozenset[str]


def possible_portions(supplies: Sequence[Supply], answers: Mapping[str, Sequence[Answer]]) -> list[list[Portions]]:
    """For each set of groups that depend on one another, every way in which they could have been answered."""
    # With an unknown volume, one group's share says nothing of another's.
    supplies = _merged(
        part for each in supplies for part in (_apart(each) if each.volume == (0, math.inf) else (each,))
    )
    possible = []
    for groups in _linked(answers, supplies):
        own = [supply for supply in supplies if supply.groups <= groups]
        checks = math.prod(len(answers[group]) for group in groups) * (2 ** len(groups) + 2 ** len(own))
        if checks <= MOST_CHECKS:
            possible.append(_combinations(groups, own, answers))
        else:
            apart = _merged(part for supply in own for part in _apart(supply))
            possible += (_combinations(few, apart, answers) for few in _linked(groups, apart))
    return possible


def _apart(supply: Supply) -> list[Supply]:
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
