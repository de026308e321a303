"""What KoboToolbox, ODK and SurveyCTO add to the answers of a form when they export it, and to its headings."""

import re
from collections.abc import Collection, Container, Sequence
from typing import Final

from spreadsheets.header import column_key
from study.names import folded
from study.roster.cells import EITHER_WEIGHT, FALLBACK_IDS, known_column

_GROUP_SEPARATORS = "/-:."
NOT_ASKED: Final = "n/a"

# No programme would choose these headings, so each shows that a tool wrote the file.
_KOBO_SIGN = re.compile(r"_(?:id|uuid|index|submission_time|validation_status|submitted_by|_version__)", re.IGNORECASE)
_ODK_SIGN = re.compile(r"(?:meta[-/:._])?instanceid|formdef_version|submitterid|reviewstate", re.IGNORECASE)
_OWN = re.compile(
    # What a form notes by itself. `phonenumber` is that of the enumerator's device.
    r"start|end|today|starttime|endtime|deviceid|device_info|subscriberid|simserial|simid|phonenumber|devicephonenum"
    r"|username|audit(?:_url)?|text_audit|start-geopoint|meta[-/:.].+|instanceid|instancename|meta_instance(?:id|name)"
    # KoboToolbox
    r"|_(?:id|uuid|index|notes|status|tags|submitted_by|validation_status|submission_.+|parent_index|parent_table_name"
    r"|_?version_[_\d]*|xform_id.*|attachments|geolocation|duration|date_modified)"
    # ODK and SurveyCTO
    r"|submissiondate|completiondate|submitter(?:id|name)|attachments(?:present|expected)|reviewstate|formversion"
    r"|isvalidated|parent_key|(?:.+-)?set-of-.+|formdef_(?:version|id)|review_(?:status|quality|comments|corrections)"
    # The parts of a GPS point
    r"|(?:.+[-/:.])?_.+_(?:latitude|longitude|altitude|precision)|.+[-:.](?:latitude|longitude|altitude|accuracy)",
    re.IGNORECASE | re.DOTALL,
)
# In a KoboToolbox export, or in other capitals, these are the programme's questions.
_ODK_OWN = ("KEY", "Status", "Edits", "duration", "caseid")
_ID = re.compile(r"(?:x?_)?(?:id|uuid|index)|key|caseid|(?:meta[-/:._])?instanceid", re.IGNORECASE)
_REVIEW = ("_validation_status", "reviewstate", "review_status")
_REJECTED = re.compile(r"rejected|(?:validation_status_)?not[ _]approved", re.IGNORECASE)

_DESIGN_GROUP = re.compile(r"(?:^|_)(?:design|sampling|sondage|echantillonnage)(?:_|$)")
# `child/age` is not the respondent's age, `village/name` not her name, and `anthropometry/weight` no sampling weight.
_OTHERS_GROUP = re.compile(
    r"(?:^|_)(?:child|children|baby|infant|husband|spouse|partner|head|father|guardian|neighbou?r|relative|kin|alt"
    r"|alternat[a-z]+|backup|emergency|enumerator|interviewer|supervisor|village|site|cluster|school|facility"
    r"|anthro[a-z]*|measure[a-z]*|enfants?|mari|conjoint|chef|voisine?|enqueteur|enquetrice|ecole)(?:_|$)"
)
_PERSONAL = ("id", "phone", "age", "weight", "language", "name", "first_name", "nom", "prenom")


def is_export(headings: Collection[str]) -> bool:
    return any(map(_KOBO_SIGN.fullmatch, headings)) or _is_from_odk(headings) or bool(_tidied(headings))


def _tidied(headings: Collection[str]) -> set[str]:
    """KoboToolbox's own columns after a program has tidied their names, as R turns `_id` into `id` or `X_id`."""
    bare = {heading: f"_{column_key(heading).removeprefix('x_')}" for heading in headings if heading[:1] != "_"}
    if not {"_uuid", "_submission_time"}.issubset(bare.values()):
        return set()
    return {heading for heading, original in bare.items() if _KOBO_SIGN.fullmatch(original)}


def _is_from_odk(headings: Collection[str]) -> bool:
    """SurveyCTO is built on ODK, and exports in its manner."""
    has_key = "KEY" in headings and ("SubmissionDate" in headings or "PARENT_KEY" in headings)
    return has_key or any(map(_ODK_SIGN.fullmatch, headings))


def own_columns(headings: Collection[str]) -> set[str]:
    """Empty unless a tool wrote the file, since a plain roster may have a column such as `start`."""
    own = {*filter(_OWN.fullmatch, headings), *_tidied(headings)} if is_export(headings) else set()
    return own.union(each for each in _ODK_OWN if each in headings and _is_from_odk(headings))


def is_submission_id(heading: str) -> bool:
    return bool(_ID.fullmatch(heading))


def is_repeat(headings: Collection[str]) -> bool:
    """Whether the sheet has a row for each pass through a repeated group, such as for each child of a household."""
    return "_parent_index" in headings or "PARENT_KEY" in headings


def is_rejection(heading: str, cell: str) -> bool:
    return heading.lower() in _REVIEW and bool(_REJECTED.fullmatch(cell))


def choice_columns(headings: Collection[str], separator: str) -> set[str]:
    """The 0 or 1 columns, such as `owns/phone`, that repeat what the column of a select-multiple question holds."""
    questions = set(headings)
    # ODK puts a slash before a choice, whatever it puts after a group.
    marks = {"/", separator}
    return {
        heading
        for heading in headings
        if any(mark in marks and heading[:at] in questions for at, mark in enumerate(heading) if at)
    }


def _path_of(heading: str, separator: str) -> Sequence[str]:
    """The groups, and then the question. Labels such as "Follow-up date" and "Phone (home/work)" stay whole."""
    if separator != "/" and " " in heading:
        return [heading]
    return re.split(rf"(?<=\S){re.escape(separator)}(?=[^\W\d]|\d+[.)] )(?![^(]*\))", heading)


def group_separator(headings: Sequence[str]) -> str | None:
    """None for a plain roster, in which "Village/site" and "alt-phone" are whole names."""

    def revealed(separator: str) -> set[str | None]:
        """The known columns that only this separator brings out."""
        return {_meaning(short_name(heading, separator)) for heading in questions} - whole - {None}

    questions = [heading for heading in headings if not heading.startswith("_")]
    whole = {_meaning(column_key(heading)) for heading in questions}
    if is_export(headings):
        return max(_GROUP_SEPARATORS, key=lambda each: (f"meta{each}instanceID" in headings, len(revealed(each))))
    # The tool's own columns may have been deleted from an export.
    if "phone" in revealed("/") or any(heading.lower().startswith("design/") for heading in headings):
        return "/"
    return next((separator for separator in _GROUP_SEPARATORS if "id" in revealed(separator)), None)


def short_name(heading: str, separator: str, in_use: Container[str] = ()) -> str:
    """Such as `phone` for `contact/phone`. A column `in_use` under its whole heading keeps it, unless of the design."""
    *groups, question = map(column_key, _path_of(heading, separator))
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
