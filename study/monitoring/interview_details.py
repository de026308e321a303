"""All that is known of one interview: what was said, and what review has made of it."""

from datetime import datetime
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from dialogues.engine.messages import Message
from dialogues.record import Record
from scoring.score import Score
from scoring.tables import CATEGORIES, GROUPS
from study.monitoring.endings import status_shown
from study.review.decisions import decision_of
from study.review.rulings import Decision
from study.tables import decisions, interviews, score_changes, transcripts

_MESSAGES = TypeAdapter(tuple[Message, ...])


class Line(NamedTuple):
    at: datetime
    kind: str
    said: str
    replies: tuple[Message, ...]


class ScoreChange(NamedTuple):
    decision: Decision
    low: float | None
    high: float | None


class Points(NamedTuple):
    group: str
    submetric: str
    category: str
    points: float
    most: float


def points_of(score: Score | None) -> list[Points]:
    given = ((GROUPS[id], category) for id, category in (score.categories if score else {}).items())
    return [Points(g.id, g.submetric, each, g.points[CATEGORIES.index(each)], max(g.points)) for g, each in given]


def read_status(connection: Connection, interview_id: str) -> str:
    return str(connection.scalar(select(status_shown(connection)).where(interviews.c.id == interview_id)))


def read_original(connection: Connection, interview_id: str) -> Record:
    query = select(interviews.c.record).where(interviews.c.id == interview_id)
    return Record.model_validate_json(connection.execute(query).scalar_one())


def read_transcript(connection: Connection, interview_id: str, channel: str) -> list[Line]:
    """A tap is given as the label of its button. A web link begins with a button that is stored as a greeting."""
    query = select(transcripts).where(transcripts.c.interview_id == interview_id)
    lines, labels = [], dict[str, str]()
    for row in connection.execute(query.order_by(transcripts.c.turn, transcripts.c.at)):
        replies = _MESSAGES.validate_json(row.replies)
        unknown = row.said.rpartition(":")[2] if row.kind == "tap" else row.said
        lines.append(Line(row.at, row.kind, labels.get(row.said, unknown), replies))
        labels |= {f"{each.token}:{option.number}": option.label for each in replies for option in each.options}
    if channel == "web" and lines:
        lines[0] = lines[0]._replace(kind="opened", said="")
    return lines


def read_score_changes(connection: Connection, interview_id: str) -> list[ScoreChange]:
    query = (
        select(decisions, *score_changes.c["gdqs_low", "gdqs_high"])
        .join(score_changes, score_changes.c.decision_id == decisions.c.id)
        .where(score_changes.c.interview_id == interview_id)
        .order_by(score_changes.c.at, decisions.c.at)
    )
    return [ScoreChange(decision_of(row), row.gdqs_low, row.gdqs_high) for row in connection.execute(query)]
