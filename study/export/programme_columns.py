"""The roster's columns and the study's own questions, as columns of the export."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from dialogues.own_questions.definition import NONE_CHOSEN, OwnQuestion, rules_of
from spreadsheets.columns import Column, Kind, column
from spreadsheets.header import column_key
from study.protocol import Study
from study.results import ROWS_IN_MEMORY
from study.tables import respondents

DESIGN = {"stratum": "Stratum", "cluster": "Cluster", "weight": "Sampling weight", "arm": "Arm"}
SITE = column("site", "Site")
CONTACT_DETAILS = [column("phone", "Phone number in the roster"), column("join_code", "Her code for joining")]

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,8})(?:\.\d{1,15})?")
_ID = re.compile(r"id(?:_|$)|(?:^|_)(?:identifiant|code|no|number|numero|numéro|key)(?:_|$)")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_YES_NO = {"yes": True, "no": False}
_STATUSES = {"answered": "Answered", "skipped": "Skipped", "not_asked": "Not asked, or the interview ended first"}

Answers = Mapping[str, str | None]


@dataclass
class RosterColumn:
    heading: str
    key: str
    kind: Kind

    @classmethod
    def headed(cls, heading: str) -> "RosterColumn":
        key = column_key(heading)
        is_label = key in DESIGN or _ID.search(key)
        kind: Kind = "number" if key == "weight" else "text" if is_label else "integer"
        return cls(heading, key, kind)

    def see(self, cell: str) -> None:
        if self.kind != "text" and self.key != "weight":
            self.kind = "text" if not _PLAIN_NUMBER.fullmatch(cell) else "number" if "." in cell else self.kind

    def as_column(self) -> Column:
        key, heading, kind = self.key, self.heading, self.kind
        read: Callable[[str], object] = int if kind == "integer" else float if kind == "number" else str
        return column(
            key if key in DESIGN else heading,
            DESIGN.get(key, f"{heading} (roster)"),
            kind,
            lambda person: read(cell) if (cell := person.columns.get(heading)) else None,
        )


def roster_columns(connection: Connection) -> list[RosterColumn]:
    """The four design columns first, then the others in the roster's order. Their cells decide their types."""
    found: dict[str, RosterColumn] = {}
    query = select(respondents.c["columns"]).order_by(respondents.c.id)
    for cells in connection.scalars(query.execution_options(yield_per=ROWS_IN_MEMORY)):
        for heading, cell in json.loads(cells).items():
            if heading not in found:
                found[heading] = RosterColumn.headed(heading)
            if cell:
                found[heading].see(cell)
    return sorted(found.values(), key=lambda each: each.key not in DESIGN)


def exported_keys(study: Study | None) -> set[str]:
    """The design columns and those that the study names. Any other column might identify someone."""
    return {*DESIGN, *(column_key(name) for name in (study.export_columns if study else ()))}


def held_back(headings: Iterable[str]) -> str:
    return (
        f"These columns of the roster are held back from exports and the webhook: {', '.join(headings)}."
        " Name those that may leave under export_columns in the study file."
    )


def question_columns(question: OwnQuestion) -> list[Column]:
    """The answer, in a column for each choice if several can be chosen, and last whether there was one."""
    id, text = question.id, _in_english(question.text)
    choices = {choice: _in_english(texts) for choice, texts in question.choices.items()}

    def was_chosen(choice: str) -> Callable[[Answers], bool | None]:
        return lambda answers: choice in question.values_in(answers[id]) if _is_known(question, answers) else None

    def status(answers: Answers) -> str:
        return "not_asked" if id not in answers else "skipped" if answers[id] is None else "answered"

    if question.kind == "several":
        values = [
            column(f"{id}_{key}", f"{label}: {text}", "yes_no", was_chosen(key)) for key, label in choices.items()
        ]
    else:
        kind = choices if question.kind == "choice" else question.kind
        values = [column(id, text, kind, lambda answers: _value(question, answers.get(id)))]
    label = "; ".join([f"Whether {id} was answered", *rules_of(question)])
    return [*values, column(f"{id}_status", label, _STATUSES, status)]


def _is_known(question: OwnQuestion, answers: Answers) -> bool:
    """Whether an answer names any choice that the question still has."""
    return not {NONE_CHOSEN, *question.choices}.isdisjoint(question.values_in(answers.get(question.id)))


def other_answers(questions: Sequence[OwnQuestion]) -> Column:
    """A column for answers whose question was later changed or dropped, so that nothing is lost."""
    known = {question.id: question for question in questions}

    def get(answers: Answers) -> str | None:
        rest = {
            id: said for id, said in answers.items() if said and (id not in known or _value(known[id], said) is None)
        }
        return json.dumps(rest, ensure_ascii=False) if rest else None

    return column("other_answers", "Answers that fit no question now in the study file, as JSON", get=get)


def _value(question: OwnQuestion, answer: str | None) -> object:
    if answer is None or question.kind == "text":
        return answer
    if question.kind == "several":
        return answer if {NONE_CHOSEN, *question.choices}.issuperset(question.values_in(answer)) else None
    if question.kind == "number":
        return (float(answer) if "." in answer else int(answer)) if _NUMBER.fullmatch(answer) else None
    return _YES_NO.get(answer) if question.kind == "yes_no" else answer if answer in question.choices else None


def _in_english(texts: Mapping[str, str]) -> str:
    """The English text, or else that of the first language."""
    return " ".join((texts.get("en") or next(iter(texts.values()), "")).split())
