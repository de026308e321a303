"""The rows that follow from one finished interview."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Table

from catalog.food import DISH
from dialogues.mesa.links import is_learned
from dialogues.record import Record, RecordedFood
from study.quality.checks import quality_flags
from study.quality.copies import fingerprints_of
from study.review.revising import Revision, revise
from study.review.rulings import EVERYWHERE, Decisions, term_of
from study.tables import fingerprints, flags, queued_foods, revisions, score_changes

Rows = list[dict[str, Any]]
Findings = dict[Table, Rows]

UNPLACED = "unplaced"
MESA_LIST = "mesa_list"


def examine(
    record: Record,
    decisions: Decisions,
    applied: Mapping[str, str | None],
    times: Sequence[datetime],
    address: str | None,
    now: datetime,
) -> Findings:
    """`applied` is the decision under which each term was last examined. `times` are the times of the replies."""
    country = record.country or EVERYWHERE
    terms = {food.id: term for food in record.foods if (term := decisions.term_under_review(food, record))}
    in_force = {term: decision for term in terms.values() if (decision := decisions.in_force(term, country))}
    revision = revise(record, decisions.for_foods(record))
    queued = {
        term: _queued(food, term, country) | {"decision_id": in_force[term].id if term in in_force else None}
        for food in record.foods
        if (term := terms.get(food.id))
    }
    raised = quality_flags(record, times)
    if revision and revision.unfit:
        raised["amount_no_longer_fits"] = _misfit(revision)
    found: Findings = {
        queued_foods: list(queued.values()),
        flags: [{"kind": kind, "detail": detail} for kind, detail in raised.items()],
        fingerprints: [{"source": s, "fingerprint": f} for s, f in fingerprints_of(record, address).items()],
    }
    original = record.score.gdqs if record.score else None
    low, high = (revision.low, revision.high) if revision else (original, original)
    outcome = {"at": now, "gdqs_low": low, "gdqs_high": high}
    changed = [term for term, row in queued.items() if row["decision_id"] != applied.get(term)]
    causes = [decisions.last_about(term, country) if applied.get(term) else in_force[term] for term in changed]
    found[score_changes] = [outcome | {"decision_id": cause.id} for cause in causes if cause]
    if revision:
        gdqs = low if revision.record.score else None
        found[revisions] = [outcome | {"gdqs": gdqs, "record": revision.record.model_dump_json()}]
    return {table: [row | {"interview_id": record.id} for row in rows] for table, rows in found.items()}


def _queued(food: RecordedFood, term: str, country: str) -> dict[str, Any]:
    # A learned food may have been matched despite a typo, so its name, which the decision was about, comes first.
    learned = food.name if is_learned(food.food_id) else None
    words = next((each for each in (learned, food.words, food.first_words) if each and term_of(each) == term), term)
    placed_as = DISH if food.is_dish else food.group or (MESA_LIST if food.mesa else UNPLACED)
    return {"term": term, "country": country, "words": words, "placed_as": placed_as}


def _misfit(revision: Revision) -> str:
    groups = ", ".join(group.replace("_", " ") for group in revision.unfit)
    if revision.low == revision.high:
        return f"After review, no amount was asked for these very foods: {groups}. Her answers still settle the score."
    return f"After review, no amount fits: {groups}. GDQS is {revision.low:g} to {revision.high:g}."
