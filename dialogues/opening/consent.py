"""Who may be asked for consent, and what is kept of it."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Final

from pydantic import BaseModel

ADULT_FROM: Final = 18
TOGETHER_UP_TO: Final = 13
YOUNGEST_FOR_GDQS: Final = 15


@dataclass(frozen=True)
class Ages:
    """The ages that a study takes for an instrument that is not made for children. Both ends are included."""

    youngest: int = ADULT_FROM
    oldest: int | None = None

    def __contains__(self, age: int) -> bool:
        return self.youngest <= age and (self.oldest is None or age <= self.oldest)

    def __str__(self) -> str:
        return f"{self.youngest} and over" if self.oldest is None else f"{self.youngest} to {self.oldest}"

    @property
    def is_any_adult(self) -> bool:
        """If so, the question of consent settles the age as well."""
        return self == Ages()

    @property
    def ending(self) -> str:
        """The key of the text for someone of another age."""
        return "ending.under_age" if self.is_any_adult else "ending.ineligible"


class Agreement(BaseModel, frozen=True):
    """A guardian's or a child's own answer."""

    agreed: bool
    at: datetime
    version: str


class Consent(BaseModel, frozen=True):
    """Consent that she gave in an earlier interview. A minor's has a guardian and an assent."""

    version: str
    at: datetime
    age: int | None = None
    guardian: Agreement | None = None
    assent: Agreement | None = None


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
