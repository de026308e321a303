"""What each role may do."""

from enum import Enum, StrEnum, auto
from typing import Final


class Need(Enum):
    """What a page asks of whoever opens it."""

    ANYONE = auto()
    # Nothing that holds a name, a number, a transcript or anything else that a respondent typed.
    FIGURES = auto()
    # Following and contacting people, within the login's scope.
    PEOPLE = auto()
    ADMINISTER = auto()


class Role(StrEnum):
    ANALYST = "analyst"
    SUPERVISOR = "supervisor"
    ADMINISTRATOR = "administrator"


ALLOWED: Final = {
    Role.ANALYST: {Need.ANYONE, Need.FIGURES},
    Role.SUPERVISOR: {Need.ANYONE, Need.FIGURES, Need.PEOPLE},
    Role.ADMINISTRATOR: set(Need),
}
