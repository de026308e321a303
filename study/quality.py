"""Signs that an interview was not answered with care.

docs/fieldwork.md gives the same thresholds, and a test holds it to them.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from statistics import median
from typing import Any, Final

from sqlalchemy import Connection, delete, func, select

from dialogues.reading.phrases import words_of
from dialogues.record import Record
from scoring.calcium.intake import ItemIntake
from study.database import add_missing
from study.tables import fingerprints, flags

FEWEST_FOODS: Final = 3
SAME_ANSWERS_FROM: Final = 5
# The least median time between replies. An enumerator knows the questions, and often has the answer ready.
FEWEST_SECONDS: Final = {"self": 3, "enumerator": 1}
TIMED_FROM_REPLIES: Final = 6
# Days with fewer foods are often alike without any copying.
COPIED_FROM_FOODS: Final = 4
COPIED_DAY = "copied_day"


def quality_flags(record: Record, times: Sequence[datetime]) -> dict[str, str]:
    """Each flag's detail, by its kind. `times` are the times of the replies."""
    details = {"few_foods": _few_foods(record), "same_answer": _same_answer(record), "too_fast": _fast(record, times)}
    return {kind: detail for kind, detail in details.items() if detail}


def _answers_of(record: Record) -> list[str] | None:
    """What two interviews share if one is a copy of the other, in any order."""
    if _count_foods(record) < COPIED_FROM_FOODS:
        return None
    return sorted(
        [
            *(f"{food.occasion} {food.food_id or words_of(food.words)}" for food in record.foods),
            *(f"{amount.group} {amount.cube} {amount.category}" for amount in record.amounts),
            *(f"{each.item} {each.frequency} {each.portion}" for each in _calcium_items(record)),
        ]
    )


def _calcium_items(record: Record) -> list[ItemIntake]:
    return [each for each in record.calcium.items if each.frequency != "never"] if record.calcium else []


def _count_foods(record: Record) -> int:
    """A dish counts by its ingredients, if the respondent gave any."""
    wholes = {food.dish_id for food in record.foods}
    foods = {food.food_id or words_of(food.words) for food in record.foods if food.id not in wholes}
    return len(foods) + len(_calcium_items(record))


def _few_foods(record: Record) -> str | None:
    count, period = _count_foods(record), "week" if record.calcium else "day"
    return f"{count} food{'' if count == 1 else 's'} in the whole {period}." if count < FEWEST_FOODS else None


def _same_answer(record: Record) -> str | None:
    asked = [amount for amount in record.amounts if amount.method != "stated"]
    # The top range starts at a few spoonfuls for most groups, so it is often the true answer throughout.
    if _are_alike([amount.cube or amount.category for amount in asked]) and (
        asked[0].cube or asked[0].category != "high"
    ):
        answer = f"cube {asked[0].cube}" if asked[0].cube else f"the {asked[0].category} range"
        return f"All {len(asked)} amounts were {answer}."
    items = _calcium_items(record)
    if _are_alike([(each.frequency, each.portion) for each in items]):
        return f"All {len(items)} foods had the same frequency and portion."
    meals = Counter(
        frozenset(words_of(food.words) for food in record.foods if food.occasion == occasion and not food.dish_id)
        for occasion in {food.occasion for food in record.foods if food.occasion}
    )
    most = max(meals.values(), default=0)
    return f"The same foods at {most} occasions." if most >= SAME_ANSWERS_FROM else None


def _are_alike(answers: Sequence[object]) -> bool:
    return len(answers) >= SAME_ANSWERS_FROM and len(set(answers)) == 1


def _fast(record: Record, times: Sequence[datetime]) -> str | None:
    if len(times) < TIMED_FROM_REPLIES:
        return None
    seconds = median((later - earlier).total_seconds() for earlier, later in pairwise(sorted(times)))
    if seconds >= FEWEST_SECONDS[record.mode]:
        return None
    return f"Half of its {len(times)} replies came within {seconds:.1f} seconds."


def fingerprints_of(record: Record, address: str | None) -> dict[str, str]:
    """A hash of the answers for each source that a copy could share: the person, the phone and the enumerator."""
    answers, enrolment = _answers_of(record), record.enrolment
    if answers is None:
        return {}
    sources = {
        "person": enrolment and enrolment.respondent_id,
        # SMS and WhatsApp share a number, and every terminal has one address.
        "phone": address and record.mode == "self" and record.channel != "terminal" and address.rpartition(":")[2],
        "enumerator": enrolment and enrolment.enumerator_id,
    }
    return {
        source: hashlib.sha256(json.dumps([source, who, record.instrument, answers]).encode()).hexdigest()[:32]
        for source, who in sources.items()
        if who
    }


def flag_copies(connection: Connection, ids: Sequence[str], prints: list[dict[str, Any]]) -> None:
    """Replaces these interviews' fingerprints, and flags each day that was told twice.

    Both of a pair are flagged, as nothing tells which is the copy.
    """
    column = fingerprints.c
    old = connection.scalars(delete(fingerprints).where(column.interview_id.in_(ids)).returning(column.fingerprint))
    touched = {*old, *(row["fingerprint"] for row in prints)}
    add_missing(connection, fingerprints, prints)
    # Another interview's flag changes only if it is, or was, alone with its fingerprint, and so first or last.
    affected = {*ids, *(id for ends in _first_and_last(connection, touched).values() for id in ends)}
    theirs = connection.execute(select(fingerprints).where(column.interview_id.in_(affected))).all()
    ends = _first_and_last(connection, {row.fingerprint for row in theirs})
    twins: dict[str, dict[str, str]] = defaultdict(dict)
    for row in theirs:
        if other := next((id for id in ends[row.fingerprint] if id != row.interview_id), None):
            twins[row.interview_id][row.source] = other
    connection.execute(delete(flags).where(flags.c.kind == COPIED_DAY, flags.c.interview_id.in_(affected)))
    raised = [{"interview_id": id, "kind": COPIED_DAY, "detail": _copy_detail(each)} for id, each in twins.items()]
    add_missing(connection, flags, raised)


def _first_and_last(connection: Connection, values: set[str]) -> dict[str, tuple[str, str]]:
    """The first and last interview with each fingerprint."""
    value, id = fingerprints.c.fingerprint, fingerprints.c.interview_id
    query = select(value, func.min(id), func.max(id)).where(value.in_(values)).group_by(value)
    return {fingerprint: (first, last) for fingerprint, first, last in connection.execute(query)}


def _copy_detail(twins: dict[str, str]) -> str:
    source = next(source for source in ("person", "phone", "enumerator") if source in twins)
    return f"The same answers as interview {twins[source]}, from the same {source}."
