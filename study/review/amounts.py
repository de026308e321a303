"""What the respondent's amounts still say, once review has moved some foods to other groups."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from dialogues.gdqs.result import eaten
from dialogues.recall.day import Day
from dialogues.record import RecordedAmount
from scoring.tables import CATEGORIES, DAIRY, DEEP_FRIED, GROUPS, HARD_CHEESE, OIL
from study.review.foods import Reviewed
from study.review.sharing import Portions, Supply, possible_portions
from study.review.volumes import NOT_EATEN, UNKNOWN, Answer, Volume, cube_answers, portion_of, range_answers, volume_of

_MEASURED = frozenset(GROUPS) - {OIL}
_PARTNER = {DAIRY: HARD_CHEESE, HARD_CHEESE: DAIRY}


class Amounts:
    """`unfit` are the groups whose foods differ from those that the respondent was asked about."""

    def __init__(
        self, amounts: Sequence[RecordedAmount], before: Day, after: Day, changed: Mapping[int, Reviewed]
    ) -> None:
        self._asked = {amount.group: amount for amount in amounts}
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
        self.possible = possible_portions(list(self._supplies()), {g: self._answers(g) for g in self._may_hold})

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
                yield self._supply(volume_of(self._asked[group], ids), groups)
        measured = {id for group, ids in self._then.items() if group != DEEP_FRIED for id in ids}
        for id in self._changed.keys() - measured:
            yield self._supply(self._volume_alone(id), self._changed[id].groups)
        # Bought fried food counts a second time, so it is a separate supply.
        then, now = self._then.get(DEEP_FRIED, set()), self._now.get(DEEP_FRIED, set())
        if then:
            volume = volume_of(self._asked[DEEP_FRIED], then)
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
                volume = volume_of(self._asked[group], ids)
                return volume if len(ids) == 1 else Volume(0, volume.high)
        return UNKNOWN

    def _answers(self, group: str) -> Sequence[Answer]:
        if group not in self.unfit:
            return [Answer(UNKNOWN, portion_of(self._asked[group]))]
        # Cheese and other dairy are added up, so there the cube matters, and not only its category.
        needs_cube = _PARTNER.get(group) in self._may_hold and not any(map(_is_range, self._asked.values()))
        answers = cube_answers(group) if needs_cube else range_answers(group)
        return answers if group in self._now else (NOT_EATEN, *answers)


def _is_range(amount: RecordedAmount) -> bool:
    return amount.method in ("cubes", "brief") and amount.cube is None


def _members(day: Day) -> dict[str, set[int]]:
    return {group: {item.id for item in items} for group, items in eaten(day).items()}


def _level(portions: Portions, group: str) -> int:
    return portion.level if (portion := portions[group]) else 0
