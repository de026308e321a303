"""Whose interview it is, in a study with a roster."""

from typing import Literal

from pydantic import BaseModel

from dialogues.engine.incentive import Promise

Mode = Literal["self", "enumerator"]


class Enrolment(BaseModel, frozen=True):
    """An interview's place in a study. `contact_id` names this person's visit, and is None outside any round."""

    respondent_id: str
    round: str | None = None
    visit: int | None = None
    contact_id: str | None = None
    enumerator_id: str | None = None
    age: int | None = None
    promise: Promise | None = None
