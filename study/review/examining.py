"""Looks once at each finished interview: queues its unknown foods, applies the decisions made, and flags it."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from sqlalchemy import Connection, Engine, Select, Table, delete, false, select, update

from catalog.food import DISH
from dialogues.mesa.links import is_learned
from dialogues.record import Record, RecordedFood
from study.database import Lock, Row, add_missing, count_in, reaching_database, take_lock
from study.quality import fingerprints_of, flag_copies, quality_flags
from study.review.decisions import count_decisions, read_decisions
from study.review.revising import Revision, revise
from study.review.rulings import EVERYWHERE, Decisions, term_of
from study.tables import addresses, fingerprints, flags, interviews, queued_foods, revisions, score_changes, transcripts

log = logging.getLogger(__name__)

BATCH = 200
_WAITING = (interviews.c.status == "finished", interviews.c.examined == false())
_REWRITTEN = (queued_foods, revisions, flags)

Findings = dict[Table, list[Row]]

UNPLACED = "unplaced"
MESA_LIST = "mesa_list"


def catch_up(database: Engine) -> None:
    """Examines every interview that waits. Any number of programs may do so at once."""
    while examine_batch(database, datetime.now(UTC)):
        pass


def count_waiting(connection: Connection) -> int:
    return count_in(connection, interviews, *_WAITING)


def examine_batch(database: Engine, now: datetime) -> bool:
    """True if more may be waiting. The work comes before the lock, which on SQLite holds up every writer."""
    with reaching_database(), database.connect() as connection:
        rows = connection.execute(select(*interviews.c["id", "turns", "record"]).where(*_WAITING).limit(BATCH)).all()
        if not rows:
            return False
        decided = count_decisions(connection)
        found = _examine_all(connection, {row.id: row.record for row in rows}, now)
    with reaching_database(), database.begin() as connection:
        take_lock(connection, Lock.REVIEW)
        if count_decisions(connection) != decided:
            return True
        # An interview that was changed, erased or examined meanwhile is left alone.
        current = select(*interviews.c["id", "turns", "examined"]).where(interviews.c.id.in_(found))
        locked = set(map(tuple, connection.execute(current.order_by(interviews.c.id).with_for_update())))
        _store(connection, {row.id: found[row.id] for row in rows if (row.id, row.turns, False) in locked})
    return len(rows) == BATCH


def _examine_all(connection: Connection, records: dict[str, str], now: datetime) -> dict[str, Findings]:
    def of_these(table: Table, *names: str) -> Select[*tuple[object, ...]]:
        return select(*table.c["interview_id", *names]).where(table.c.interview_id.in_(records))

    decisions = read_decisions(connection)
    phones = {row.interview_id: row.address for row in connection.execute(of_these(addresses, "address"))}
    times: dict[str, list[datetime]] = defaultdict(list)
    applied: dict[str, dict[str, str | None]] = defaultdict(dict)
    for row in connection.execute(of_these(transcripts, "at").where(transcripts.c.kind.in_(("text", "tap")))):
        times[row.interview_id].append(row.at)
    for row in connection.execute(of_these(queued_foods, "term", "decision_id")):
        applied[row.interview_id][row.term] = row.decision_id
    found = {}
    for id, stored in records.items():
        try:
            found[id] = examine(
                Record.model_validate_json(stored), decisions, applied[id], times[id], phones.get(id), now
            )
        except (ValueError, LookupError) as error:
            # One odd record must not hold up the others. The error's text is left out, as it could quote answers.
            log.error("An interview could not be examined: %s", type(error).__name__, extra={"interview": id})
            found[id] = {flags: [{"interview_id": id, "kind": "not_examined", "detail": "Its record is unreadable."}]}
    return found


def _store(connection: Connection, found: dict[str, Findings]) -> None:
    rows: Findings = defaultdict(list)
    for findings in found.values():
        for table, new in findings.items():
            rows[table] += new
    for table in _REWRITTEN:
        connection.execute(delete(table).where(table.c.interview_id.in_(found)))
    prints = rows.pop(fingerprints, [])
    for table, new in rows.items():
        add_missing(connection, table, new)
    flag_copies(connection, list(found), prints)
    connection.execute(update(interviews).where(interviews.c.id.in_(found)).values(examined=True))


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
        raised["amount_no_longer_fits"] = _unfit_detail(revision)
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


def _queued(food: RecordedFood, term: str, country: str) -> Row:
    # A learned food may have been matched despite a typo, so its name, which the decision was about, comes first.
    learned = food.name if is_learned(food.food_id) else None
    words = next((each for each in (learned, food.words, food.first_words) if each and term_of(each) == term), term)
    placed_as = DISH if food.is_dish else food.group or (MESA_LIST if food.mesa else UNPLACED)
    return {"term": term, "country": country, "words": words, "placed_as": placed_as}


def _unfit_detail(revision: Revision) -> str:
    groups = ", ".join(group.replace("_", " ") for group in revision.unfit)
    if revision.low == revision.high:
        return f"After review, no amount was asked for these very foods: {groups}. Her answers still settle the score."
    return f"After review, no amount fits: {groups}. GDQS is {revision.low:g} to {revision.high:g}."
