"""Puts the tables of one study together."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, fields, replace

from sqlalchemy import Connection, Engine, select, union

from catalog.builtin import builtin_catalogue
from catalog.catalogue import Catalogue
from dialogues.instruments import INSTRUMENTS
from dialogues.opening.consent import ADULT_FROM
from dialogues.own_questions.definition import OwnQuestion
from dialogues.record import Record
from scoring.score import Score
from spreadsheets.columns import Column, within
from spreadsheets.header import column_key
from study.database import snapshot
from study.export import details, interviews
from study.export.contacts import CONTACTS, NOTES, read_contacts
from study.export.details import Detail
from study.export.interviews import MESA, Interview
from study.export.programme_columns import (
    CONTACT_DETAILS,
    SITE,
    exported_keys,
    other_answers,
    question_columns,
    roster_columns,
)
from study.export.table import Table, codebook_of
from study.protocol import Study
from study.results import FINISHED, Filters, Result, results_in
from study.tables import contacts
from study.tables import interviews as stored

# The instruments for which each of the recalls' tables can have rows.
_FILLED_BY = {"amounts": {"gdqs"}, "foods": {"gdqs", "mesa"}, "mesa": {"gdqs", "mesa"}}


@dataclass(frozen=True)
class Export:
    """`tables` has them all, and `usual` names those that fit the study's instruments."""

    tables: dict[str, Table]
    usual: list[str]
    # The roster's columns that were held back.
    withheld: list[str]


@contextmanager
def open_export(
    database: Engine,
    study: Study | None = None,
    filters: Filters = FINISHED,
    *,
    with_phones: bool = False,
    also: Collection[str] = (),
    catalogue: Catalogue | None = None,
    on_interview: Callable[[], None] = lambda: None,
) -> Iterator[Export]:
    """Yields tables that can be read, as often as needed, inside the block. All show the study at one moment.

    `also` has the keys of columns that the user has asked for by name, and that are therefore not held back.
    """
    sweeteners = interviews.sweeteners_in(catalogue or builtin_catalogue())
    # An abandoned read, as when the disk is full, must be closed before the connection is.
    with snapshot(database) as connection, ExitStack() as readings:

        def results() -> Iterator[Result]:
            for result in readings.enter_context(closing(results_in(connection, filters, with_addresses=with_phones))):
                on_interview()
                yield result

        def rows() -> Iterator[Interview]:
            return (Interview.of(result, sweeteners) for result in results())

        def each(parts: Callable[[Record], Iterable[object]]) -> Callable[[], Iterator[Detail]]:
            return lambda: (Detail(result.record, part) for result in results() for part in parts(result.record))

        instruments = _instruments(connection, study, filters)
        person, answers, withheld = _programme_columns(connection, study, with_phones, also)
        carried = [*within("result.respondent", *person), *within("record.own_answers", *answers)]
        address = [interviews.ADDRESS] if with_phones else []
        builtin = interviews.builtin_columns(instruments, with_minors=bool(study and study.min_age < ADULT_FROM))
        tables = [
            Table("interviews", "Interviews", [*builtin, *carried, *address], rows),
            Table("amounts", "Amounts of food groups", details.AMOUNTS, each(details.amounts_of)),
            Table("foods", "Foods", details.food_columns(sweeteners), each(lambda record: record.foods)),
            *(
                Table(t.name, t.label, [*details.KEYS, *within("part", *t.columns)], each(t.items))
                for instrument in INSTRUMENTS.values()
                for t in instrument.tables
            ),
            Table("mesa", "MESA items", [*MESA, *carried], lambda: (row for row in rows() if row.record.mesa)),
            Table(
                "contacts",
                "Contacts",
                [*CONTACTS, *within("respondent", *person), *([NOTES] if with_phones else [])],
                lambda: readings.enter_context(closing(read_contacts(connection, filters))),
            ),
        ]
        filled_by = _FILLED_BY | {table.name: {id} for id, each in INSTRUMENTS.items() for table in each.tables}
        usual = [table for table in tables if filled_by.get(table.name, instruments) & instruments]
        codebook = codebook_of(usual)
        yield Export({t.name: t for t in (*tables, codebook)}, [t.name for t in (*usual, codebook)], withheld)


def table_names() -> list[str]:
    own = (table.name for instrument in INSTRUMENTS.values() for table in instrument.tables)
    return ["interviews", *_FILLED_BY, *own, "contacts", "codebook"]


def known_rounds(database: Engine, study: Study | None) -> list[str]:
    """The study file's rounds, then any others that the data holds."""
    with snapshot(database) as connection:
        held = connection.scalars(union(select(stored.c.round), select(contacts.c.round)))
        planned = [round.id for round in study.rounds] if study else []
        return planned + sorted(id for id in held if id and id not in planned)


def _instruments(connection: Connection, study: Study | None, filters: Filters) -> set[str]:
    """All of the study's instruments, not only the chosen rows', so that each round's files have the same columns."""
    if filters.instrument:
        return {filters.instrument}
    planned = study.instruments if study else ()
    return {*planned, *connection.scalars(select(stored.c.instrument).distinct())} or {"gdqs"}


def _programme_columns(
    connection: Connection, study: Study | None, with_phones: bool, also: Collection[str]
) -> tuple[list[Column], list[Column], list[str]]:
    """The roster's columns, the questions' columns, and the headings that were withheld."""
    roster, questions, taken = roster_columns(connection), study.questions if study else (), _taken_names()
    named = [(_uniquely_named(each.as_column(), "roster", taken), each) for each in roster]
    allowed = exported_keys(study)
    held = [
        each for column, each in named if not (with_phones or each.key in allowed or column_key(column.name) in also)
    ]
    person = [column for column, each in named if each not in held]
    answers = _answer_columns(questions, taken)
    return (
        [SITE, *person, *(CONTACT_DETAILS if with_phones else ())],
        [*answers, other_answers(questions)],
        [each.heading for each in held],
    )


def _answer_columns(questions: Sequence[OwnQuestion], taken: set[str]) -> list[Column]:
    """A question's id names its own column, even if another's status or choice would have that name too."""
    pairs = [(question, each) for question in questions for each in question_columns(question)]
    places = sorted(range(len(pairs)), key=lambda at: pairs[at][0].id != pairs[at][1].name)
    named = {at: _uniquely_named(pairs[at][1], "question", taken) for at in places}
    return [named[at] for at in sorted(named)]


def _taken_names() -> set[str]:
    """The built-in columns, and the record's and score's fields, which stand beside the columns in JSON."""
    ours = [*interviews.builtin_columns(INSTRUMENTS), interviews.ADDRESS, *MESA, *CONTACTS, NOTES, other_answers(())]
    return (
        {each.name for each in (*ours, SITE, *CONTACT_DETAILS)}
        | {each.name for each in fields(Score)}
        | {*Record.model_fields}
    )


def _uniquely_named(column: Column, prefix: str, taken: set[str]) -> Column:
    """Prefixes the column's name until it is unique, ignoring case and punctuation as readers of the file do."""
    name = column.name
    while column_key(name) in taken:
        name = f"{prefix}_{name}"
    taken.add(column_key(name))
    return replace(column, name=name)
