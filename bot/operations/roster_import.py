"""Importing a roster from a file: previewing it, mapping its columns, and setting its bad rows aside."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from sqlalchemy import Connection, select

from bot.config.places import named_country
from bot.config.settings import Settings
from bot.config.study_file import load_study
from bot.erasure.lists import reconcile
from bot.errors import UserError
from bot.operations.files import writing
from bot.operations.progress import SILENT, Progress
from bot.operations.storage import database_of, transaction
from spreadsheets.errors import Problem, TableError
from spreadsheets.private_file import private_file
from study.export.programme_columns import exported_keys, held_back, roster_columns
from study.protocol import Study
from study.roster.cells import KNOWN_COLUMNS
from study.roster.entries import Fault, faulty
from study.roster.file import BadRow, RosterFile
from study.roster.headings import Mapped, Question, Reading, heading_form, read_mapping, save_mapping
from study.roster.importing import (
    MOST_FAULTS,
    WAS_ERASED,
    Outcome,
    RosterError,
    UnclearWeights,
    Unconfirmed,
    import_people,
)
from study.tables import respondents

SAMPLE_ROWS = 5


@dataclass(frozen=True)
class FileOutcome(Outcome):
    bad_rows: list[BadRow]
    # Where the bad rows were written, or in a dry run would be.
    bad_rows_file: str | None
    # Those of the notes that are about people, and not about how the file is read.
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Preview:
    """`outcome` is that of importing the good rows. There is none, and no row is checked, while there are questions."""

    sheet: str | None
    columns: list[Reading]
    samples: list[list[str]]
    questions: list[Question]
    outcome: FileOutcome | None


class SomeRowsBad(UserError):
    """The other rows can be imported with `skip_bad`."""

    def __init__(self, errors: str, good: int, bad: int) -> None:
        self.errors = errors
        self.offer = f"the {_rows(good, 'good')}, and write the {_rows(bad, 'bad')} to a sheet that you can mend"
        super().__init__(f"{errors}\nNothing was imported. To import {self.offer}, add --skip-bad.")


def import_roster(
    settings: Settings,
    path: Path,
    sheet: str | None = None,
    country: str | None = None,
    *,
    mapping: Mapping[str, str] | None = None,
    skip_bad: bool = False,
    bad_rows_file: Path | None = None,
    dry_run: bool = False,
    confirmed: bool = False,
    progress: Progress = SILENT,
) -> FileOutcome:
    """`mapping` gives headings their columns, or "" to ignore one, and is kept for later imports.

    Raises SomeRowsBad unless `skip_bad`, and Unconfirmed if the import is probably a mistake.
    """
    progress.begin("Reading")
    with _opened(settings, path, sheet, country, mapping) as job:

        def refuse_unless_skipped(faults: Sequence[Fault]) -> None:
            bad = len(faulty(faults))
            if bad == len(job.file):
                raise RosterError(faults)
            if not skip_bad:
                raise SomeRowsBad(_errors(path, list(map(job.file.problem, faults))), len(job.file) - bad, bad)

        outcome = job.run(refuse_unless_skipped, dry_run=dry_run, confirmed=confirmed, progress=progress)
        if outcome is None:
            raise TableError(*(question.message for question in job.questions))
        if mapping and not dry_run:
            save_mapping(job.connection, job.file.layout.mapping)
        if not (outcome.bad_rows and bad_rows_file):
            return outcome
        if not dry_run:
            # Before the commit, so that nobody is left out without a trace.
            job.write_rows(outcome.bad_rows, bad_rows_file)
        return replace(outcome, bad_rows_file=str(bad_rows_file))


def preview_roster(
    settings: Settings,
    path: Path,
    sheet: str | None = None,
    country: str | None = None,
    *,
    mapping: Mapping[str, str] | None = None,
    bad_rows_file: Path | None = None,
    progress: Progress = SILENT,
) -> Preview:
    """Changes nobody. Raises UserError only for a file that cannot be read as a table, or a mapping that misfits."""
    progress.begin("Reading")
    with _opened(settings, path, sheet, country, mapping) as job:
        outcome = job.run(progress=progress)
        if outcome and outcome.bad_rows and bad_rows_file:
            job.write_rows(outcome.bad_rows, bad_rows_file)
        return Preview(job.file.sheet, job.file.layout.readings, job.file.samples(SAMPLE_ROWS), job.questions, outcome)


def name_for_bad_rows(path: Path) -> Path:
    """A free name beside the file, since an earlier sheet may be half mended."""
    stem = re.sub(r"-to-mend(-\d+)?$", "", path.stem)
    names = (path.parent / f"{stem}-to-mend{f'-{number}' * (number > 1)}.xlsx" for number in count(1))
    return next(name for name in names if not name.exists())


def kept_mapping(settings: Settings) -> list[Mapped]:
    with transaction(settings) as connection:
        return read_mapping(connection)


def forget_mapping(settings: Settings, headings: Sequence[str] = ()) -> list[Mapped]:
    """Forgets all of it, if there are no headings. Returns what was forgotten."""
    with transaction(settings) as connection:
        kept = {heading_form(each.heading): each for each in read_mapping(connection)}
        if unknown := [heading for heading in headings if heading_form(heading) not in kept]:
            raise UserError(f"No mapping is kept for {', '.join(map(repr, unknown))}. See: dietchat roster mapping")
        forgotten = [kept.pop(form) for form in dict.fromkeys(map(heading_form, headings or list(kept)))]
        save_mapping(connection, kept.values())
        return forgotten


@dataclass
class _Import:
    """One file, and the transaction in which it is imported."""

    connection: Connection
    name: str
    file: RosterFile
    study: Study | None
    country: str | None
    questions: list[Question]

    def run(
        self,
        on_faults: Callable[[Sequence[Fault]], None] = lambda _: None,
        *,
        dry_run: bool = True,
        confirmed: bool = False,
        progress: Progress = SILENT,
    ) -> FileOutcome | None:
        """None if there are questions, which reading the rows may add to."""
        file, faults = self.file, list[Fault]()

        def note(found: Sequence[Fault]) -> None:
            on_faults(found)
            faults.extend(found)

        if self.questions:
            return None
        try:
            outcome = import_people(
                self.connection,
                progress.track(file, "Importing", len(file)),
                datetime.now(UTC),
                study=self.study,
                country=self.country,
                dry_run=dry_run,
                confirmed=confirmed,
                file=self.name,
                on_faults=note,
            )
        except UnclearWeights as error:
            self.questions.append(file.weight_question(error.faults[0]))
            return None
        except Unconfirmed:
            raise
        except RosterError as error:
            raise TableError(*map(file.problem, error.faults)) from None
        erased = [f"{file.problem(Fault(index, None, WAS_ERASED))}." for index in outcome.erased.values()]
        shown = {*KNOWN_COLUMNS, *exported_keys(self.study)}
        held = [column for column in file.layout.columns if column not in shown]
        warnings = [*erased, *outcome.notes]
        outcome = replace(outcome, notes=[*file.notes(), *warnings, *([held_back(held)] if held else [])])
        return FileOutcome(**vars(outcome), bad_rows=file.bad_rows(faults), bad_rows_file=None, warnings=warnings)

    def write_rows(self, rows: Sequence[BadRow], path: Path) -> None:
        with writing(path), private_file(path) as partial:
            partial.write_bytes(self.file.workbook_of(rows))


@contextmanager
def _opened(
    settings: Settings, path: Path, sheet: str | None, country: str | None, mapping: Mapping[str, str] | None
) -> Iterator[_Import]:
    study = load_study(settings)
    country = named_country(country) if country else None if study and study.countries else settings.country
    try:
        with database_of(settings) as database, database.begin() as connection:
            reconcile(database, settings.erasures_file)
            in_use = exported_keys(study) | {column.key for column in roster_columns(connection)}
            file = RosterFile(path, sheet, mapping or {}, read_mapping(connection), in_use)
            questions = file.questions(set(connection.scalars(select(respondents.c.id))))
            yield _Import(connection, path.name, file, study, country, questions)
    except TableError as error:
        raise UserError(f"{_errors(path, error.problems)}\nNothing was imported.") from None


def _errors(path: Path, problems: Sequence[Problem]) -> str:
    if len(problems) == 1:
        return f"{path}: {problems[0]}"
    listed = "".join(f"\n  {problem}" for problem in problems[:MOST_FAULTS])
    more = f"\n  and {len(problems) - MOST_FAULTS:,} more" * (len(problems) > MOST_FAULTS)
    return f"{path} has {len(problems):,} errors:{listed}{more}"


def _rows(number: int, kind: str) -> str:
    return f"{kind} row" if number == 1 else f"{number:,} {kind} rows"
