"""The study's findings as one HTML page, and its tables as Excel. It needs the analysis extra."""

from datetime import date, datetime
from pathlib import Path

from sqlalchemy import Engine

from analysis.report.building import build_report
from analysis.report.children import Scoring
from analysis.report.headline import Headline, headline_of, main_outcome
from analysis.report.interviews import Choices, Interviews
from analysis.report.rendering import render_page, save_workbook
from analysis.report.sources import read_sources
from analysis.report.words import Words
from bot.config.context import load_catalogue
from bot.config.settings import Settings
from bot.config.wordings import builtin_wordings
from bot.operations.files import errors_naming, writing_and_telling
from bot.operations.progress import SILENT, Progress
from bot.operations.study_data import outcome_sources, study_sources
from scoring.calcium.items import ITEMS
from study.protocol import Study


def write_report(
    settings: Settings,
    page: Path,
    workbook: Path,
    choices: Choices,
    *,
    file: Path | None = None,
    sheet: str | None = None,
    language: str = "en",
    warn_in: str = "en",
    title: str | None = None,
    scoring: Scoring | None = None,
    figures_only: bool = False,
    progress: Progress = SILENT,
) -> None:
    """From `file`, or else from the study's own data."""
    words = _words(settings, language)
    with errors_naming(file):
        if file:
            sources = read_sources(file, sheet)
        else:
            sources = study_sources(settings, progress, choices.columns, figures_only=figures_only)
        progress.begin("Estimating")
        today = datetime.now().astimezone().date()
        report = build_report(Interviews(sources, choices), words, today, title, scoring, warn_in)
        html = render_page(report, words)
    progress.warn(*report.warnings)
    with writing_and_telling(page, progress):
        page.write_text(html, encoding="utf-8")
    with writing_and_telling(workbook, progress):
        save_workbook(workbook, report, words)


def study_headline(database: Engine, study: Study | None, language: str, today: date) -> Headline | None:
    """The answer and plot of the report's first page, or None until there is a score. Raises UserError."""
    with errors_naming(None):
        data = Interviews(outcome_sources(database, study), Choices())
        outcome = main_outcome(data, Words(language, {}), None)
        return headline_of(outcome, today) if outcome else None


def _words(settings: Settings, language: str) -> Words:
    """Calcium items and foods have the names that the interview gives them."""
    texts = builtin_wordings()[language].texts
    return Words(
        language,
        {f"calcium.{item}": texts[f"week.name.{item}"] for item in ITEMS}
        | {f"food.{id}": food.name(language) for id, food in load_catalogue(settings).foods.items()},
    )
