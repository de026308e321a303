"""Builds the immutable context that the dialogue runs in."""

import logging
import re
from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta
from functools import cache
from typing import Any

from bot.config.settings import Settings
from bot.config.study_file import load_study
from bot.config.wordings import load_wordings, require_instrument
from bot.errors import UserError
from catalog.builtin import builtin_catalogue
from catalog.catalogue import Catalogue
from catalog.matching.matcher import Matcher
from dialogues.engine.context import AmountMethod, Context, LocalTexts, Options
from scoring.calcium.table import CalciumTable
from scoring.calcium.usda import USDA_TABLE
from study.protocol import Study

log = logging.getLogger(__name__)


def load_catalogue(settings: Settings) -> Catalogue:
    if (path := settings.catalog) is None:
        return builtin_catalogue()
    # openpyxl is slow to import, and most commands never need it.
    from catalog.workbook.reading import read_workbook

    report = read_workbook(path)
    if report.catalogue is None:
        raise UserError(
            f"DIETCHAT_CATALOG: {path}: {report.errors[0]}\nTo see every error, run: dietchat catalog check {path}"
        )
    return report.catalogue


def load_calcium_table(settings: Settings) -> CalciumTable:
    if (path := settings.calcium_table) is None:
        return USDA_TABLE
    from bot.config.calcium_table import read_calcium_table

    return read_calcium_table(path)


def offered_languages(settings: Settings, worded: Collection[str]) -> tuple[str, ...]:
    languages = tuple(dict.fromkeys(re.findall(r"[\w-]+", settings.languages)))
    if not languages or not set(worded) >= set(languages):
        raise UserError(f"DIETCHAT_LANGUAGES must be some of: {', '.join(worded)}. It is '{settings.languages}'.")
    return languages


def with_study(options: Options, study: Study) -> Options:
    """A study file decides all that it has a key for, also where it leaves the key out."""
    amounts: dict[Any, AmountMethod] = study.amounts.model_dump(exclude={"enumerator"})
    local = {country: study.in_country(country) for country in study.by_country}
    return replace(
        options,
        instrument=study.instrument,
        languages=study.languages,
        amounts=amounts,
        enumerator_amounts=study.amounts.enumerator,
        feedback=study.feedback,
        consent=study.consent,
        contact=study.contact,
        by_country={country: LocalTexts(each.consent, each.contact) for country, each in local.items()},
        ages=study.ages,
        questions=study.questions,
    )


def cubes_page(settings: Settings) -> str | None:
    return f"{settings.public_url}/cubes" if settings.public_url else None


def load_context(settings: Settings) -> Context:
    study = load_study(settings)
    wordings, warnings = load_wordings(settings.wording_dir)
    for warning in warnings:
        log.warning(warning)
    options = Options(
        languages=study.languages if study else offered_languages(settings, wordings),
        amounts={
            "telegram": settings.amounts_telegram,
            "whatsapp": settings.amounts_whatsapp,
            "sms": settings.amounts_sms,
        },
        meal_questions=settings.meal_questions,
        offer_ingredients=settings.ingredients == "offer",
        feedback=settings.feedback,
        cubes_page=cubes_page(settings),
        expires_after=timedelta(hours=settings.expire_hours),
    )
    options = with_study(options, study) if study else options
    catalogue = load_catalogue(settings)
    matcher = Matcher(catalogue) if settings.catalog else _builtin_matcher()
    return Context(catalogue, matcher, wordings, options, calcium_table=load_calcium_table(settings))


@cache
def _builtin_matcher() -> Matcher:
    return Matcher(builtin_catalogue())


def prepared(context: Context) -> Context:
    """With the offered languages read, so that nobody's first message to a server waits for them."""
    for language in context.options.languages:
        context.matcher.prepare(language)
        context.cues(language, None)
    return context


def known_language(context: Context, language: str, instrument: str = "gdqs") -> str:
    if language.lower() not in context.wordings:
        raise UserError(f"There is no wording for '{language}'. The languages are: {', '.join(context.wordings)}.")
    require_instrument(context.wordings, [language.lower()], instrument)
    return language.lower()
