"""Each interview as it stands after review, with its flags and its respondent."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, fields
from datetime import date, datetime
from itertools import groupby
from operator import itemgetter

from sqlalchemy import ColumnElement, Connection, Engine, RowMapping, null, select

from dialogues.record import Record
from scoring.score import Score
from study.database import count_in, reaching_database
from study.practice import IS_COUNTED
from study.roster.people import Respondent
from study.rounds.pilot import PILOT
from study.tables import BLANK, addresses, flags, interviews, respondents, revisions

ROWS_IN_MEMORY = 500
RESPONDENT = tuple(respondents.c[each.name] for each in fields(Respondent))


@dataclass(frozen=True)
class Filters:
    """`since` and `until` are recalled days, and both are included."""

    rounds: Sequence[str] = ()
    since: date | None = None
    until: date | None = None
    instrument: str | None = None
    respondent_id: str | None = None
    interview_id: str | None = None
    unfinished: bool = False
    before_review: bool = False


@dataclass(frozen=True)
class Result:
    """Where review left a food without an amount, `record` has no score, and only the range is known."""

    record: Record
    original_score: Score | None = None
    gdqs_low: float | None = None
    gdqs_high: float | None = None
    revised_at: datetime | None = None
    # Each flag's detail, by its kind.
    flags: dict[str, str] = field(default_factory=dict)
    respondent: Respondent | None = None
    # Filled only with `with_addresses`.
    address: str | None = None


FINISHED = Filters()


def conditions(filters: Filters) -> list[ColumnElement[bool]]:
    """The filters as conditions on the table `interviews`. A pilot counts only if it is asked for by round or id."""
    column = interviews.c
    equal = {
        column.instrument: filters.instrument,
        column.respondent_id: filters.respondent_id,
        column.id: filters.interview_id,
    }
    return [
        column.status != BLANK if filters.unfinished else column.status == "finished",
        IS_COUNTED,
        *(each == value for each, value in equal.items() if value is not None),
        *([column.round.in_(filters.rounds)] if filters.rounds else []),
        *([] if filters.rounds or filters.interview_id else [column.round.is_distinct_from(PILOT)]),
        *([column.recalled_day >= filters.since] if filters.since else []),
        *([column.recalled_day <= filters.until] if filters.until else []),
    ]


def count_results(database: Engine, filters: Filters = FINISHED) -> int:
    with reaching_database(), database.connect() as connection:
        return count_in(connection, interviews, *conditions(filters))


def number_chats(database: Engine) -> dict[str, int]:
    """Numbers the phones of interviews from outside the roster. Returns each interview's number, by its id."""
    query = select(addresses).join(interviews, interviews.c.id == addresses.c.interview_id)
    numbers: dict[str, int] = {}
    with reaching_database(), database.connect() as connection:
        rows = connection.execute(query.where(interviews.c.respondent_id.is_(None)))
        return {id: numbers.setdefault(address.partition(":")[2], len(numbers)) for id, address in rows}


def read_results(database: Engine, filters: Filters = FINISHED) -> Iterator[Result]:
    """Oldest first, a few hundred in memory at a time."""
    with reaching_database(), database.connect() as connection:
        yield from results_in(connection, filters)


def results_in(
    connection: Connection, filters: Filters, *, with_addresses: bool = False
) -> Generator[Result, None, None]:
    """As `read_results`, within the caller's transaction."""
    address = select(addresses.c.address).where(addresses.c.interview_id == interviews.c.id).scalar_subquery()
    query = (
        select(
            interviews.c.id.label("interview_id"),
            interviews.c.record,
            (null() if filters.before_review else revisions.c.record).label("revised"),
            (address if with_addresses else null()).label("address"),
            *revisions.c["at", "gdqs", "gdqs_low", "gdqs_high"],
            *flags.c["kind", "detail"],
            *RESPONDENT,
        )
        .select_from(interviews)
        .outerjoin(revisions, revisions.c.interview_id == interviews.c.id)
        .outerjoin(flags, flags.c.interview_id == interviews.c.id)
        .outerjoin(respondents, respondents.c.id == interviews.c.respondent_id)
        .where(*conditions(filters))
        .order_by(interviews.c.started_at, interviews.c.id)
    )
    with connection.execute(query.execution_options(yield_per=ROWS_IN_MEMORY)) as rows:
        for _, one_for_each_flag in groupby(rows.mappings(), itemgetter("interview_id")):
            yield _result(list(one_for_each_flag))


def _result(rows: list[RowMapping]) -> Result:
    row = rows[0]
    record = original = Record.model_validate_json(row["record"])
    low = high = original.score.gdqs if original.score else None
    if row["revised"]:
        record, low, high = Record.model_validate_json(row["revised"]), row["gdqs_low"], row["gdqs_high"]
        if row["gdqs"] is None:
            record.score = None
    return Result(
        record=record,
        original_score=original.score,
        gdqs_low=low,
        gdqs_high=high,
        revised_at=row["at"] if row["revised"] else None,
        flags=dict(sorted((each["kind"], each["detail"]) for each in rows if each["kind"])),
        respondent=None if row["id"] is None else Respondent.of(row),
        address=row["address"],
    )
