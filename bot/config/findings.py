"""The result of one health check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """A fault stops interviews or can lose them. A warning is a risk, or something that could not be checked."""

    status: Literal["ok", "warning", "fault"]
    message: str
    fix: str | None = None


def ok(message: str) -> Finding:
    return Finding("ok", message)


def warning(message: str, fix: str) -> Finding:
    return Finding("warning", message, fix)


def fault(message: str, fix: str) -> Finding:
    return Finding("fault", message, fix)
