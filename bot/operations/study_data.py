"""The study's own data as plain tables, for the analysis. Import it inside `needs_analysis`."""

import gc
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, Final

from sqlalchemy import Engine, Select, case, func, select

from analysis.report.sources import (
    CHAT,
    CONTACT_COLUMNS,
    DESCRIBING,
    KNOWN,
    Parts,
    PlannedRound,
    Question,
    Setting,
    Sources,
)
from analysis.user_table import StudySheet
from bot.config.context import load_catalogue
from bot.config.settings import Settings
from bot.config.study_file import load_study
from bot.errors import UserError
from bot.operations.progress import Progress
from bot.operations.storage import up_to_date
from dialogues.instruments import INSTRUMENTS
from dialogues.own_questions.definition import NONE_CHOSEN
from dialogues.record import Record
from scoring.mesa import ITEMS
from spreadsheets.columns import Column, column, within
from spreadsheets.header import column_key
from spreadsheets.sheet import StoredNumber
from study.database import snapshot
from study.export.figures import open_figures
from study.export.interviews import MESA, Interview
from study.export.programme_columns import DESIGN, roster_columns
from study.export.table import Table
from study.export.tables import Export, open_export
from study.protocol import Study
from study.results import Filters, Result, conditions, count_results, number_chats
from study.roster.people import read_roster
from study.tables import interviews as stored_interviews
from study.tables import revisions

STUDY_DATA: Final = "The study's data"
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
# The columns with which the query `_outcomes` begins.
_OUTCOME_COLUMNS = ("id", "respondent_id", "round", "instrument", "status", "gdqs")

Row = dict[str, str]


def study_rows(
    settings: Settings, progress: Progress, table: str, wanted: Iterable[str | None], optional: Sequence[str]
) -> list[Row]:
    """Finished interviews, oldest first, keyed by export column. `table` wins where two tables share a name."""
    keys = [column_key(name) for name in wanted if name]
    with _opened(settings, progress, load_study(settings), Filters(), (*keys, *optional)) as export:
        known = _columns(export, "interviews") | _columns(export, "mesa") | _columns(export, table)
        _check_columns(keys, known)
        columns = {key: known[key].get for key in (*keys, *optional) if key in known}
        rows = [{key: _text(get(each)) for key, get in columns.items()} for each in export.tables[table].read()]
    if not rows:
        raise UserError("The study has no finished interviews for this yet. To use a table instead, name its file")
    return rows


def as_sheet(rows: Sequence[Mapping[str, str]]) -> StudySheet:
    names = list(dict.fromkeys(name for row in rows for name in row))
    return _sheet(names, ([row.get(name, "") for name in names] for row in rows))


def study_sources(
    settings: Settings, progress: Progress, wanted: Iterable[str | None], *, figures_only: bool = False
) -> Sources:
    """All that a report needs, in one pass over the records."""
    study, parts = load_study(settings), Parts()
    setting = _setting(study)
    keys = [column_key(name) for name in wanted if name]
    with _opened(settings, progress, study, Filters(unfinished=True), (*keys, *DESCRIBING), figures_only) as export:
        known = _columns(export, "interviews")
        _check_columns(keys, known)
        items = [each for each in export.tables["mesa"].columns if each.name in ITEMS]
        table = export.tables["interviews"]

        def noting_parts() -> Iterator[Any]:
            for row, interview in enumerate(table.read()):
                if interview.record.status == "finished":
                    _note_parts(parts, row, interview.record)
                for question in setting.questions:
                    _note_answer(parts, row, question, interview.record.own_answers)
                yield interview

        means = _means(known)
        keys += [name for labels in means.values() for name in labels]
        columns = [*(each for key, each in known.items() if key in (*KNOWN, *DESCRIBING, CHAT, *keys)), *items]
        interviews = _sheet_of(replace(table, columns=columns, read=noting_parts))
        read = [each for key, each in _columns(export, "contacts").items() if key in (*CONTACT_COLUMNS, *keys)]
        contacts = _sheet_of(replace(export.tables["contacts"], columns=read))
    yes_no = frozenset(key for key, each in known.items() if each.kind == "yes_no")
    return Sources(interviews, {"contacts": contacts}, replace(setting, yes_no=yes_no, means=means), parts)


def outcome_sources(database: Engine, study: Study | None) -> Sources:
    """Only the design and each finished interview's main measure. A GDQS is read without opening its record."""
    own = [each for instrument in INSTRUMENTS.values() for each in instrument.columns]
    means = _means({each.name: each for each in own})
    wanted = {*KNOWN, *(name for labels in means.values() for name in labels)}
    items = within("record", *(each for each in own if each.name in wanted))
    items += [each for each in MESA if each.name in ITEMS]
    chats = number_chats(database)
    with snapshot(database) as connection, _collecting_seldom():
        design = [each.as_column() for each in roster_columns(connection) if each.key in DESIGN]
        places = {person.id: [_text(each.get(person)) for each in design] for person in read_roster(connection)}
        found = connection.execute(_outcomes()).all()
        items *= any(row.record for row in found)
        rows = [
            (
                *map(_text, (*row[: len(_OUTCOME_COLUMNS)], chats.get(row.id))),
                *places.get(row.respondent_id, [""] * len(design)),
                *_cells(items, row.record),
            )
            for row in found
        ]
    names = (*_OUTCOME_COLUMNS, CHAT, *(each.name for each in (*design, *items)))
    return Sources(_sheet(names, rows), {}, replace(_setting(study), means=means))


def _cells(columns: Sequence[Column], stored: str | None) -> list[str]:
    if stored is None:
        return [""] * len(columns)
    interview = Interview(result := Result(Record.model_validate_json(stored)), result.record, None)
    return [_text(each.get(interview)) for each in columns]


def _outcomes() -> Select[Any]:
    """The finished interviews as review has left them. Only those of other instruments than the GDQS have a record."""
    column, revised = stored_interviews.c, revisions.c
    return (
        select(
            *column["id", "respondent_id", "round", "instrument", "status"],
            case((revised.interview_id.is_(None), column.gdqs), else_=revised.gdqs).label("gdqs"),
            case((column.instrument != "gdqs", func.coalesce(revised.record, column.record))).label("record"),
        )
        .outerjoin_from(stored_interviews, revisions, revised.interview_id == column.id)
        .where(*conditions(Filters()))
        .order_by(column.started_at, column.id)
    )


def _means(known: Mapping[str, Column]) -> dict[str, dict[str, str]]:
    return {
        each.title: {name: known[name].label for name in each.reported_means}
        for each in INSTRUMENTS.values()
        if each.reported_means and each.reported_means[0] in known
    }


@contextmanager
def _opened(
    settings: Settings,
    progress: Progress,
    study: Study | None,
    filters: Filters,
    keys: Sequence[str],
    figures_only: bool = False,
) -> Iterator[Export]:
    with up_to_date(settings, progress) as database, _collecting_seldom():
        progress.begin("Reading the interviews", count_results(database, filters))
        catalogue = load_catalogue(settings)
        opening = partial(open_figures) if figures_only else partial(open_export, also=keys)
        with opening(database, study, filters, catalogue=catalogue, on_interview=progress.advance) as export:
            yield _with_chats(export, number_chats(database))


def _with_chats(export: Export, chats: Mapping[str, int]) -> Export:
    table = export.tables["interviews"]
    chat = column(CHAT, "Phone or chat, outside the roster", "integer", lambda row: chats.get(row.record.id))
    return replace(export, tables={**export.tables, table.name: replace(table, columns=[*table.columns, chat])})


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Makes garbage collection rare, as each run would walk through all the rows kept so far."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _columns(export: Export, table: str) -> dict[str, Column]:
    return {column_key(each.name): each for each in export.tables[table].columns}


def _check_columns(keys: Iterable[str], known: Mapping[str, Column]) -> None:
    if unknown := [key for key in keys if key not in known]:
        raise UserError(f"{STUDY_DATA} has no column {unknown[0]!r}. `dietchat export --table codebook` lists them")


def _note_parts(parts: Parts, row: int, record: Record) -> None:
    for food in record.foods:
        parts.add_food(row, food.group, food.food_id, food.name or food.words, food.deep_fried)
    for amount in record.amounts:
        parts.add(row, "amount", amount.method)
    for item in record.calcium.items if record.calcium else ():
        if item.mg_per_day:
            parts.add(row, "calcium", item.item, item.mg_per_day)


def _note_answer(parts: Parts, row: int, question: Question, answers: Mapping[str, str | None]) -> None:
    if question.id not in answers:
        return
    answer, note = answers[question.id], partial(parts.add, row, question.group)
    known = {"yes_no": ("yes", "no"), "several": (*question.choices, NONE_CHOSEN)}.get(question.kind, question.choices)
    note("asked")
    if answer is None:
        note("skipped")
    elif question.kind == "text":
        note("text")
    elif question.kind == "number" and _NUMBER.fullmatch(answer):
        note("number", float(answer))
    else:
        for choice in answer.split() if question.kind == "several" else [answer]:
            note(f"={choice}" if choice in known else "other")


def _setting(study: Study | None) -> Setting:
    if study is None:
        return Setting()
    rounds = [PlannedRound(r.id, r.opens, r.closes, r.schedule, study.instrument_in(r)) for r in study.overall_rounds]
    questions = [Question(q.id, q.kind, q.text, q.choices, bool(q.only_if), q.before_recall) for q in study.questions]
    return Setting(study.name, None, rounds, study.sending.reminders, study.instrument, questions)


def _sheet_of(table: Table) -> StudySheet:
    return _sheet(table.names, (tuple(map(_text, row)) for row in table.rows()))


def _sheet(names: Sequence[str], rows: Iterable[Sequence[str]]) -> StudySheet:
    return StudySheet(None, [(1, names), *enumerate(rows, start=2)])


# Most cells repeat, and so share one string.
@lru_cache(maxsize=10_000, typed=True)
def _text(value: object) -> str:
    if isinstance(value, int | float):
        return StoredNumber(value + 0)
    return "" if value is None else str(value)
