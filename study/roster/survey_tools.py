"""What KoboToolbox, ODK and SurveyCTO add to the answers of a form when they export it."""

import re
from collections.abc import Collection, Sequence
from typing import Final

from spreadsheets.header import column_key

GROUP_SEPARATORS: Final = "/-:."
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


def path_of(heading: str, separator: str) -> Sequence[str]:
    """The groups, and then the question. Labels such as "Follow-up date" and "Phone (home/work)" stay whole."""
    if separator != "/" and " " in heading:
        return [heading]
    return re.split(rf"(?<=\S){re.escape(separator)}(?=[^\W\d]|\d+[.)] )(?![^(]*\))", heading)
