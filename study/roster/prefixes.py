"""A form's headings without their groups, such as `phone` for `contact/phone`."""

import re
from collections.abc import Container, Sequence

from spreadsheets.header import column_key
from study.names import folded
from study.roster.cells import EITHER_WEIGHT, FALLBACK_IDS, known_column
from study.roster.survey_tools import GROUP_SEPARATORS, is_export, path_of

_DESIGN_GROUP = re.compile(r"(?:^|_)(?:design|sampling|sondage|echantillonnage)(?:_|$)")
# `child/age` is not the respondent's age, `village/name` not her name, and `anthropometry/weight` no sampling weight.
_OTHERS_GROUP = re.compile(
    r"(?:^|_)(?:child|children|baby|infant|husband|spouse|partner|head|father|guardian|neighbou?r|relative|kin|alt"
    r"|alternat[a-z]+|backup|emergency|enumerator|interviewer|supervisor|village|site|cluster|school|facility"
    r"|anthro[a-z]*|measure[a-z]*|enfants?|mari|conjoint|chef|voisine?|enqueteur|enquetrice|ecole)(?:_|$)"
)
_PERSONAL = ("id", "phone", "age", "weight", "language", "name", "first_name", "nom", "prenom")


def group_separator(headings: Sequence[str]) -> str | None:
    """None for a plain roster, in which "Village/site" and "alt-phone" are whole names."""

    def revealed(separator: str) -> set[str | None]:
        """The known columns that only this separator brings out."""
        return {_meaning(short_name(heading, separator)) for heading in questions} - whole - {None}

    questions = [heading for heading in headings if not heading.startswith("_")]
    whole = {_meaning(column_key(heading)) for heading in questions}
    if is_export(headings):
        return max(GROUP_SEPARATORS, key=lambda each: (f"meta{each}instanceID" in headings, len(revealed(each))))
    # The tool's own columns may have been deleted from an export.
    if "phone" in revealed("/") or any(heading.lower().startswith("design/") for heading in headings):
        return "/"
    return next((separator for separator in GROUP_SEPARATORS if "id" in revealed(separator)), None)


def short_name(heading: str, separator: str, in_use: Container[str] = ()) -> str:
    """A column that is `in_use` under its whole heading keeps that name, unless it belongs to the design."""
    *groups, question = map(column_key, path_of(heading, separator))
    if not groups:
        return question
    group, with_group = folded(groups[-1]), f"{groups[-1]}_{question}"
    if _DESIGN_GROUP.search(group) and known_column(question):
        return "sampling_weight" if question in EITHER_WEIGHT else question
    if column_key(heading) in in_use:
        return column_key(heading)
    is_of_others = _OTHERS_GROUP.search(group) and (known_column(question) or folded(question)) in _PERSONAL
    return with_group if is_of_others or _meaning(with_group) else question


def _meaning(name: str) -> str | None:
    return "id" if folded(name) in FALLBACK_IDS else known_column(name)
