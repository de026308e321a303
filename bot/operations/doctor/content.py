"""The programme's own files: its study file, workbook, wording and pictures."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from bot.config.context import load_calcium_table, offered_languages
from bot.config.findings import Finding, fault, ok, warning
from bot.config.settings import Settings
from bot.config.study_file import load_study
from bot.config.wordings import load_wordings, translation_files
from bot.invitations.routing import routing_faults
from bot.operations.study_check import require_own_words, roster_for_checks, warnings_on
from bot.providers.registry import Providers
from catalog.builtin import builtin_catalogue
from catalog.workbook.reading import read_workbook
from media.cubes.pictures import CUBE_PICTURES, PICTURES, picture_path

# WhatsApp's limit, which is the lowest.
LARGEST_PICTURE_BYTES = 5_000_000
_SIGNATURES = {".jpg": b"\xff\xd8\xff", ".jpeg": b"\xff\xd8\xff", ".png": b"\x89PNG"}


def check_study(settings: Settings) -> Iterator[Finding]:
    if settings.saved.study is not None:
        message = f"{settings.study_path} does not hold the study's latest stored version, which is used in its place."
        yield warning(message, "Start the bot, and open Versions on the dashboard.")
    if study := load_study(settings):
        yield ok(f"{settings.study_path}: {study.name}. Rounds: {len(study.rounds)}.")
        fix, people = "Edit the study file or .env, then run: dietchat study check", roster_for_checks(settings)[0]
        yield from (fault(text, fix) for text in routing_faults(Providers(settings), study, settings, people))
        yield from (warning(text, fix) for text in warnings_on(study, settings, datetime.now(UTC).date(), people))
        require_own_words(study)


def check_foods(settings: Settings) -> Iterator[Finding]:
    if table := settings.calcium_table:
        yield ok(f"{table}: calcium table {load_calcium_table(settings).version}.")
    if (path := settings.catalog) is None:
        yield ok(f"{len(builtin_catalogue().foods):,} built-in foods, and no workbook.")
        return
    report, see_all = read_workbook(path), f"See all with: dietchat catalog check {path}"
    if report.errors:
        yield fault(f"DIETCHAT_CATALOG cannot be used: {report.errors[0]}", see_all)
        return
    yield ok(f"{path}: foods added: {len(report.added)}, changed: {len(report.changed)}.")
    if report.warnings:
        yield warning(f"{path}: {report.warnings[0]}", see_all)


def check_wording(settings: Settings) -> Iterator[Finding]:
    wordings, warnings = load_wordings(settings.wording_dir)
    study = load_study(settings)
    languages = study.languages if study else offered_languages(settings, wordings)
    yield ok(f"Languages offered: {', '.join(languages)}.")
    yield from (warning(text, "Translate or shorten those texts.") for text in warnings)
    if settings.wording_dir:
        own = translation_files(settings.wording_dir)
        if not own:
            yield warning("DIETCHAT_WORDING_DIR holds no translation.", "Name each after its language, such as fr.po.")
        where = "the study's languages" if study else "DIETCHAT_LANGUAGES"
        for language in sorted(own.keys() - set(languages)):
            yield warning(f"{own[language].name} is never used.", f"Add {language} to {where}.")


def check_pictures(own_folder: Path | None) -> Iterator[Finding]:
    paths = {name: picture_path(name, own_folder) for name in PICTURES}
    faults = [finding for path in paths.values() if (finding := _fault_in(path))]
    yield from faults or [ok(f"All {len(paths)} are JPEG or PNG, and small enough to send.")]
    if own_folder and (absent := [f"{name}.jpg" for name in CUBE_PICTURES if paths[name].parent != own_folder]):
        message = f"DIETCHAT_CUBES_DIR lacks {', '.join(absent)}, for which the built-in pictures are shown."
        yield warning(message, "Add photos with those names, so that all the cubes look alike.")


def _fault_in(path: Path) -> Finding | None:
    try:
        if path.stat().st_size > LARGEST_PICTURE_BYTES:
            return fault(f"{path} is over 5 MB, which WhatsApp refuses.", "Save it smaller.")
        if not path.read_bytes().startswith(_SIGNATURES[path.suffix.lower()]):
            return fault(f"{path} is not the kind of picture that its name says.", "Save it again as JPEG or PNG.")
    except OSError as error:
        return fault(f"{path} cannot be read: {error.strerror}.", "Put it there, readable by this user.")
    return None
