"""The study's own data as plain tables, for the analysis. Import it inside `needs_analysis`."""

import gc
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any, Final

from analysis.report.sources import CHAT, CONTACT_COLUMNS, DESCRIBING, KNOWN, Parts, PlannedRound, Setting, Sources
from analysis.user_table import StudySheet
from bot.config.context import load_catalogue
from bot.config.settings import Settings
from bot.config.study_file import load_study
from bot.errors import UserError
from bot.operations.progress import Progress
from bot.operations.storage import up_to_date
from dialogues.instruments import INSTRUMENTS
from dialogues.record import Record
from scoring.mesa import ITEMS
from spreadsheets.columns import Column, column
from spreadsheets.header import column_key
from spreadsheets.sheet import StoredNumber
from study.export.table import Table
from study.export.tables import Export, open_export
from study.protocol import Study
from study.results import Filters, count_results, number_chats

STUDY_DATA: Final = "The study's data"

Row = dict[str, str]


def study_rows(
    settings: Settings, progress: Progress, table: str, wanted: Iterable[str | None], optional: Iterable[str] = ()
) -> list[Row]:
    """Finished interviews, oldest first, keyed by export column. `table` wins where two tables share a name."""
    keys, optional = [column_key(name) for name in wanted if name], list(optional)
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
    settings: Settings, progress: Progress, wanted: Iterable[str | None], only_rounds: Iterable[str]
) -> Sources:
    """All that a report needs, in one pass over the records."""
    study, parts, methods = load_study(settings), Parts(), Counter[str]()
    rounds = {name.strip().casefold() for name in only_rounds}
    keys = [column_key(name) for name in wanted if name]
    with _opened(settings, progress, study, Filters(unfinished=True), (*keys, *DESCRIBING)) as export:
        known = _columns(export, "interviews")
        _check_columns(keys, known)
        items = [each for each in export.tables["mesa"].columns if each.name in ITEMS]
        table = export.tables["interviews"]

        def noting_parts() -> Iterator[Any]:
            for row, interview in enumerate(table.read()):
                if interview.record.status == "finished":
                    _note_parts(parts, row, interview.record)
                    if not rounds or _text(known["round"].get(interview)).casefold() in rounds:
                        methods.update(amount.method for amount in interview.record.amounts)
                yield interview

        means = {
            each.title: {name: known[name].label for name in each.reported_means}
            for each in INSTRUMENTS.values()
            if each.reported_means and each.reported_means[0] in known
        }
        keys += [name for labels in means.values() for name in labels]
        columns = [*(each for key, each in known.items() if key in (*KNOWN, *DESCRIBING, CHAT, *keys)), *items]
        interviews = _sheet_of(replace(table, columns=columns, read=noting_parts))
        read = [each for key, each in _columns(export, "contacts").items() if key in (*CONTACT_COLUMNS, *keys)]
        contacts = _sheet_of(replace(export.tables["contacts"], columns=read))
    yes_no = frozenset(key for key, each in known.items() if each.kind == "yes_no")
    return Sources(
        interviews, {"contacts": contacts}, replace(_setting(study, methods), yes_no=yes_no, means=means), parts
    )


@contextmanager
def _opened(
    settings: Settings, progress: Progress, study: Study | None, filters: Filters, keys: Sequence[str]
) -> Iterator[Export]:
    with up_to_date(settings, progress) as database, _collecting_seldom():
        progress.begin("Reading the interviews", count_results(database, filters))
        catalogue = load_catalogue(settings)
        with open_export(
            database, study, filters, also=keys, catalogue=catalogue, on_interview=progress.advance
        ) as export:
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
    for item in record.calcium.items if record.calcium else ():
        if item.mg_per_day:
            parts.add(row, "calcium", item.item, item.mg_per_day)


def _setting(study: Study | None, methods: Mapping[str, int]) -> Setting:
    if study is None:
        return Setting(amount_methods=methods)
    rounds = [PlannedRound(r.id, r.opens, r.closes, r.schedule, study.instrument_in(r)) for r in study.rounds]
    return Setting(study.name, None, rounds, study.sending.reminders, methods)


def _sheet_of(table: Table[Any]) -> StudySheet:
    return _sheet(table.names, (tuple(map(_text, row)) for row in table.rows()))


def _sheet(names: Sequence[str], rows: Iterable[Sequence[str]]) -> StudySheet:
    return StudySheet(None, [(1, names), *enumerate(rows, start=2)])


# Most cells repeat, and so share one string.
@lru_cache(maxsize=10_000, typed=True)
def _text(value: object) -> str:
    if isinstance(value, int | float):
        return StoredNumber(value + 0)
    return "" if value is None else str(value)
