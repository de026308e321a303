"""A question of the study's own."""

from typing import Literal

from pydantic import BaseModel


class OwnQuestion(BaseModel, frozen=True, extra="forbid"):
    """Texts are by language. Answers are kept as "yes" or "no", a choice's id, digits, or her words."""

    id: str
    """Its column in the exports: up to 28 small letters, digits and `_`."""
    kind: Literal["yes_no", "choice", "number", "text"] = "yes_no"
    """`yes_no`, `choice`, `number` or `text`."""
    text: dict[str, str]
    """The question in each language, of up to 500 characters: `text.en = "Where did you eat?"`."""
    choices: dict[str, dict[str, str]] = {}
    """From 2 to 20, each under the id that is exported: `choices.home.en = "At home"`."""
    lowest: float | None = None
    """The smallest number that is accepted."""
    highest: float | None = None
    """The largest number that is accepted."""
    rounds: tuple[str, ...] = ()
    """The ids of the rounds that ask it, if not all do."""
