"""Scoring an interview again, under the decisions made about its foods."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from dialogues.gdqs.result import mixed_dishes, oil_used
from dialogues.mesa.result import MesaDay, mesa_of
from dialogues.recall.day import Day
from dialogues.record import Record, RecordedFood
from scoring.portions import oil_level, score_portions
from scoring.score import Score
from scoring.tables import OIL
from study.review.amounts import Amounts, Portions
from study.review.foods import Reviewed, day_of, review_foods
from study.review.rulings import Decision

_HIGH = 2


@dataclass(frozen=True)
class Revision:
    """The record has a score only if every group's category is known. `unfit` groups lack a fitting amount."""

    record: Record
    low: float | None = None
    high: float | None = None
    unfit: tuple[str, ...] = ()


def revise(record: Record, decided: Mapping[int, Decision]) -> Revision | None:
    """`decided` is keyed by food id. Returns None if nothing changes."""
    changed = review_foods(record, decided)
    if not changed:
        return None
    foods = [changed[food.id].food if food.id in changed else food for food in record.foods]
    revised = record.model_copy(update={"foods": foods, "mesa": record.mesa and _mesa(record, foods, changed)})
    return _scored_again(record, revised, changed) if record.score else Revision(revised)


def _mesa(record: Record, foods: list[RecordedFood], changed: Mapping[int, Reviewed]) -> MesaDay:
    """A dish of unknown ingredients leaves its occasion in doubt, as it does in an interview."""
    doubtful = {id for id, reviewed in changed.items() if reviewed.food.is_dish and len(reviewed.groups) > 1}
    foods = [replace(food, basis="unplaced") if food.id in doubtful else food for food in foods]
    return mesa_of(foods, record.occasions)


def _scored_again(record: Record, revised: Record, changed: Mapping[int, Reviewed]) -> Revision:
    before, after = day_of(record, {}), day_of(record, changed)
    amounts = Amounts(record.amounts, before, after, changed)
    dishes = max(0, record.mixed_dishes + mixed_dishes(after) - mixed_dishes(before))
    # If no food implied oil, the respondent said that it was used, which still holds.
    used = oil_used(after) or (record.oil_used and not oil_used(before))
    least_oil = oil_level(mixed_dishes=dishes, oil_used=used)
    oil = {least_oil, _HIGH} if _oil_is_open(record, before, changed) else {least_oil}

    # Points add up, so each set of linked groups takes its worst and its best by itself.
    low = _score([min(ways, key=_points) for ways in amounts.possible], min(oil))
    high = _score([max(ways, key=_points) for ways in amounts.possible], max(oil))
    is_settled = low == high and not amounts.undecided
    revised.amounts, revised.mixed_dishes, revised.oil_used = amounts.known(), dishes, used
    revised.score = low if is_settled else None
    return Revision(revised, low.gdqs, high.gdqs, (*amounts.unfit, *([OIL] if len(oil) > 1 else [])))


def _oil_is_open(record: Record, before: Day, changed: Mapping[int, Reviewed]) -> bool:
    """Whether oil may be high: it is not asked once foods settle it, and an unknown dish may have held some."""
    was_not_asked = oil_used(before) or record.mixed_dishes >= _HIGH
    return was_not_asked or any(OIL in reviewed.groups for reviewed in changed.values())


def _points(portions: Portions) -> float:
    return _score([portions], 0).gdqs


def _score(parts: Iterable[Portions], oil: int) -> Score:
    return score_portions({group: each for part in parts for group, each in part.items() if each}, oil=oil)
