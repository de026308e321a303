"""Exporting the study's data: what is to be written and where, and writing it."""

import codecs
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from bot.config.context import load_catalogue
from bot.config.settings import Settings
from bot.config.study_file import load_study
from bot.errors import UserError
from bot.operations.files import writing
from bot.operations.progress import SILENT, Progress
from bot.operations.storage import up_to_date
from spreadsheets.header import column_key
from study.export.figures import open_figures
from study.export.files import ENCODINGS, SUFFIXES, Format, write_file, write_folder, write_text
from study.export.programme_columns import held_back
from study.export.table import Table
from study.export.tables import known_rounds, open_export, table_names
from study.results import Filters, count_results
from study.scope import EVERYONE, Scope, within

_BY_SUFFIX: dict[str, Format] = {suffix: format for format, suffix in SUFFIXES.items()} | {".json": "json"}
_BY_NAME: dict[str, Format] = {name: format for format, suffix in SUFFIXES.items() for name in (format, suffix[1:])}
_NOT_WRITTEN = (".xls", ".xlsm", ".ods", ".zsav", ".por", ".rds", ".rdata", ".sas7bdat", ".parquet", ".zip", ".pdf")


@dataclass(frozen=True)
class Target:
    """What to export, and where. No `path` means stdout, no `table` every table, and no `columns` every column."""

    path: Path | None
    is_folder: bool
    format: Format
    table: str | None
    columns: tuple[str, ...]

    def replaced(self) -> list[Path]:
        """The files that need --force. A folder with a codebook is an earlier export, and is replaced without it."""
        if self.path is None or not self.is_folder:
            return [self.path] if self.path else []
        if any((self.path / f"codebook{suffix}").exists() for suffix in SUFFIXES.values()):
            return []
        names = [self.table] if self.table else table_names()
        return [self.path / f"{name}{SUFFIXES[self.format]}" for name in names]

    def narrowed(self, table: Table) -> Table:
        if not self.columns:
            return table
        known = {column_key(column.name): column for column in table.columns}
        if unknown := [key for key in self.columns if key not in known]:
            raise UserError(f"The table {table.name} has no column '{unknown[0]}'. It has: {', '.join(table.names)}.")
        return replace(table, columns=[known[key] for key in self.columns])


def export_data(
    settings: Settings,
    target: Target,
    filters: Filters,
    stream: BinaryIO,
    *,
    with_phones: bool = False,
    figures_only: bool = False,
    scope: Scope = EVERYONE,
    progress: Progress = SILENT,
) -> None:
    """`stream` takes the output of a target that has no path."""
    study = load_study(settings)
    if filters.since and filters.until and filters.since > filters.until:
        raise UserError(f"--since {filters.since} is after --until {filters.until}.")
    if figures_only and target.format == "json":
        raise UserError("A JSON line holds the whole record, with the words that the respondent typed.")
    with up_to_date(settings, progress) as whole:
        database = within(whole, scope)
        known = known_rounds(database, study) if filters.rounds else []
        if unknown := [round for round in filters.rounds if round not in known]:
            advice = f"The rounds are: {', '.join(known)}." if known else "This study has no rounds."
            raise UserError(f"There is no round '{unknown[0]}'. {advice}")
        total, catalogue = count_results(database, filters), load_catalogue(settings)
        if figures_only:
            opening = partial(open_figures, whole, scope=scope)
        else:
            opening = partial(open_export, database, with_phones=with_phones, also=target.columns)
        with opening(study, filters, catalogue=catalogue, on_interview=progress.advance) as data:
            names = [target.table] if target.table else data.usual
            passes = len(set(names) - {"contacts", "codebook"})
            progress.begin("Exporting", total * passes or None)
            tables = [target.narrowed(data.tables[name]) for name in names]
            if target.path:
                with writing(target.path):
                    (write_folder if target.is_folder else write_file)(target.path, target.format, tables)
            else:
                write_text(codecs.getwriter(ENCODINGS[target.format])(stream), target.format, tables[0])
    if data.withheld and not target.columns and {"interviews", "contacts", "mesa"}.intersection(names):
        progress.tell(f"{held_back(data.withheld)} --with-phones adds them all, with the phone numbers.")
    if target.path or (passes and not total):
        count = f"{total} {'' if filters.unfinished else 'finished '}interview{'' if total == 1 else 's'}"
        listed = "" if names == ["interviews"] else f" ({', '.join(names)})"
        progress.tell(f"Exported {count}{listed}." if passes else f"Exported the {names[0]}.")


def target_of(
    output: str | None, asked: str | None, as_json: bool, table: str | None, every_table: bool, columns: str | None
) -> Target:
    path = None if output is None else Path(output)
    suffix = path.suffix.lower() if path else ""
    is_folder = bool(path and output and (output[-1] in "/\\" or path.is_dir() or (every_table and not suffix)))
    format = _format(None if is_folder else path, asked, as_json)
    if path is None and format not in ENCODINGS:
        raise UserError(f"That format needs a file. Add --output study{SUFFIXES[format]}")
    if table and table not in table_names():
        raise UserError(f"There is no table '{table}'. The tables are: {', '.join(table_names())}.")
    holds_several = is_folder or format == "excel"
    if every_table and (table or columns):
        raise UserError("--all writes every table whole. Leave out either it, or --table and --columns.")
    if every_table and not holds_several:
        raise UserError("--all needs a folder or a workbook. Add --output data/ or --output study.xlsx")
    if columns and format == "json":
        raise UserError("--columns is for tables, and a JSON line is always whole. Leave out one of the two.")
    keys = tuple(dict.fromkeys(column_key(name) for name in (columns or "").split(",") if name.strip()))
    return Target(path, is_folder, format, table or (None if holds_several and not keys else "interviews"), keys)


def _format(file: Path | None, asked: str | None, as_json: bool) -> Format:
    if asked and as_json:
        raise UserError("Give either --json or --format.")
    wanted = "json" if as_json else _BY_NAME.get(asked or "")
    suffix = file.suffix.lower() if file else ""
    if suffix in _NOT_WRITTEN:
        raise UserError(f"The export cannot be a {suffix} file. End its name in .csv, .xlsx, .dta or .sav.")
    named = _BY_SUFFIX.get(suffix)
    if file and wanted and named and wanted != named:
        raise UserError(f"{file} is no name for that format. Name the file {file.with_suffix(SUFFIXES[wanted])}.")
    return wanted or named or "csv"
