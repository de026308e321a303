"""The files that can be asked for in the browser. Each function is long work, and returns the name of its file."""

import asyncio
import html
import shutil
import sys
from collections.abc import Callable, Collection, Iterable
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Final, Literal
from zipfile import ZIP_DEFLATED, ZipFile

from bot.config.context import load_context
from bot.config.settings import Settings
from bot.config.study_file import load_study
from bot.erasure.lists import list_beside
from bot.operations.backup.taking import take_backup
from bot.operations.board_script import Script, board_script
from bot.operations.erasure import shown_consent_texts
from bot.operations.export import Target, export_data
from bot.operations.payments import export_payments
from bot.operations.progress import Progress
from bot.operations.roles import Need
from dialogues.engine.messages import Channel
from study.export.files import SUFFIXES, Format
from study.results import Filters
from study.scope import Scope

Contents = Literal["figures", "words", "identities"]
NEEDS: Final[dict[Contents, Need]] = {"figures": Need.FIGURES, "words": Need.PEOPLE, "identities": Need.PEOPLE}


def has_analysis() -> bool:
    return all(map(find_spec, ("matplotlib", "scipy", "statsmodels")))


def export_file(
    settings: Settings,
    folder: Path,
    progress: Progress,
    *,
    format: Format,
    table: str | None,
    filters: Filters,
    contents: Contents,
    scope: Scope,
) -> str:
    """With no table it has them all, in a workbook or a zip file."""
    is_folder = table is None and format != "excel"
    path = folder / _dated(table or "data", "" if is_folder else SUFFIXES[format])
    target = Target(path, is_folder, format, table, ())
    export_data(
        settings,
        target,
        filters,
        sys.stdout.buffer,
        with_phones=contents == "identities",
        figures_only=contents == "figures",
        scope=scope,
        progress=progress,
    )
    if not is_folder:
        return path.name
    name = _zipped(path.with_suffix(".zip"), sorted(path.iterdir()))
    shutil.rmtree(path)
    return name


def report_file(
    settings: Settings,
    folder: Path,
    progress: Progress,
    *,
    format: Literal["page", "excel"],
    language: str,
    by: Collection[str],
    rounds: Collection[str],
    where: Collection[tuple[str, str]],
    exclude_flagged: bool,
    figures_only: bool,
    warn_in: str = "en",
) -> str:
    from analysis.report.interviews import Choices
    from bot.operations.report import write_report

    page, workbook = (folder / _dated("report", suffix) for suffix in (".html", ".xlsx"))
    choices = Choices([*by], only_rounds=[*rounds], where=[*where], exclude_flagged=exclude_flagged)
    write_report(
        settings,
        page,
        workbook,
        choices,
        language=language,
        warn_in=warn_in,
        figures_only=figures_only,
        progress=progress,
    )
    return (page if format == "page" else workbook).name


def script_file(
    settings: Settings,
    folder: Path,
    progress: Progress,
    *,
    language: str,
    channel: Channel,
    country: str | None,
    instrument: str | None,
    as_html: Callable[[Script], str],
) -> str:
    script = board_script(load_context(settings), load_study(settings), language, channel, country, instrument)
    return _page(folder / _dated(f"script-{language}", ".html"), as_html(script))


def consent_file(settings: Settings, folder: Path, progress: Progress) -> str:
    texts = [
        f'<h2>Version {html.escape(each.version)}</h2><p dir="auto" style="white-space: pre-line">'
        f"{html.escape(each.text)}</p>"
        for each in shown_consent_texts(settings, None, progress)
    ]
    body = "".join(texts) or "<p>Nobody has answered a consent question yet.</p>"
    return _page(folder / _dated("consent", ".html"), f"<h1>Consent texts</h1>{body}")


def payments_file(settings: Settings, folder: Path, progress: Progress, *, countries: list[str], again: bool) -> str:
    path = folder / _dated("to-pay", ".csv")
    export_payments(settings, path, countries, again, progress)
    return path.name


def backup_file(settings: Settings, folder: Path, progress: Progress) -> str:
    path = folder / _dated("backup", ".jsonl.gz")
    asyncio.run(take_backup(settings, path, datetime.now(UTC), progress))
    return _zipped(folder / _dated("backup", ".zip"), (path, list_beside(path)))


def _dated(name: str, suffix: str) -> str:
    return f"dietchat-{name}-{datetime.now(UTC):%Y-%m-%d}{suffix}"


def _zipped(path: Path, files: Iterable[Path]) -> str:
    """Moves the files into it."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for file in files:
            archive.write(file, file.name)
            file.unlink()
    return path.name


def _page(path: Path, body: str) -> str:
    """A page opens on any computer, prints, and can be read into Word."""
    style = "body { max-width: 46em; margin: 2em auto; padding: 0 1em; font: 11pt/1.5 sans-serif }"
    head = f'<!doctype html><meta charset="utf-8"><title>{path.stem}</title><style>{style}</style>'
    path.write_text(f"{head}\n{body}", encoding="utf-8")
    return path.name
