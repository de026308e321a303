"""The consent texts that respondents were shown, by version."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel
from sqlalchemy import Connection, select

from study.tables import interviews


class _Texts(BaseModel):
    consent_texts: dict[str, str] = {}


@dataclass(frozen=True)
class ConsentText:
    version: str
    text: str


def consent_texts(connection: Connection, version: str | None = None) -> Iterator[ConsentText]:
    """Each text once, in order of first use. They come from the records, so editing the wording changes none."""
    query, seen = select(interviews.c.record).order_by(interviews.c.started_at), set()
    if version:
        query = query.where(interviews.c.record.contains(version, autoescape=True))
    with connection.execute(query.execution_options(yield_per=200)) as records:
        for record in records.scalars():
            for each, text in _Texts.model_validate_json(record).consent_texts.items():
                if each not in seen and version in (None, each):
                    seen.add(each)
                    yield ConsentText(each, text)
            if version in seen:
                return
