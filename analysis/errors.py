"""Data that an analysis cannot use."""

from collections.abc import Iterable

_MOST_NAMED = 10


class AnalysisError(Exception):
    """Data that an analysis cannot use. The message is fit for the user, and says what to correct."""


def no_place(column: str, respondents: Iterable[str]) -> AnalysisError:
    ids = sorted(set(respondents))
    named = ", ".join(ids[:_MOST_NAMED]) + (f" and {len(ids) - _MOST_NAMED} more" if ids[_MOST_NAMED:] else "")
    return AnalysisError(
        f"these respondents have no {column}, though others have one: {named}. Give it in the roster, and import that"
        " again with: dietchat roster import"
    )
