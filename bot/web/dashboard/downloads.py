"""The page on which exports, the report, documents for an ethics board and backups are asked for."""

from collections.abc import Collection
from datetime import date
from functools import partial
from typing import Final, TypeVar

from fastapi import Response
from fastapi.responses import FileResponse

from bot.operations import downloads
from bot.operations.roles import Need
from bot.web.dashboard.forms import Fields
from bot.web.dashboard.long_work import own_tasks, start
from bot.web.dashboard.rendering import _, offered_languages, render, script_html
from bot.web.dashboard.request import LANGUAGES, Form, PageRequest, Refusal
from bot.web.dashboard.routing import for_administrators, for_analysts
from dialogues.engine.messages import Channel
from study.export.figures import ROSTER_COLUMNS
from study.export.files import SUFFIXES
from study.export.tables import known_rounds, table_names
from study.results import Filters
from study.scope import read_choices

SCRIPT_CHANNELS: Final[tuple[Channel, ...]] = ("web", "whatsapp", "telegram", "sms")
T = TypeVar("T", bound=str)


@for_analysts.get("/downloads")
def downloads_page(request: PageRequest) -> Response:
    return _page(request)


def _page(request: PageRequest, status: int = 200, **values: object) -> Response:
    worker = request.worker
    study = worker.config.study
    return render(
        request,
        "downloads",
        status,
        tasks=own_tasks(request),
        tables=table_names(),
        rounds=known_rounds(request.visible_database, study),
        groups=_groups(request),
        has_analysis=downloads.has_analysis(),
        languages=offered_languages(worker.context),
        channels=SCRIPT_CHANNELS,
        countries=list(study.countries) if study else [],
        instruments=study.instruments if study else [],
        has_erasures=worker.settings.erasures_file.exists(),
        **values,
    )


def _groups(request: PageRequest) -> dict[str, list[str]]:
    """The columns by which the viewer may split or narrow a report, with their values."""
    with request.reading() as connection:
        countries, columns = read_choices(connection)
    may_see_all = request.viewer.may(Need.PEOPLE)
    allowed = {name: values for name, values in columns.items() if may_see_all or name in ROSTER_COLUMNS}
    groups = {"country": countries, **allowed}
    return {name: sorted(values) for name, values in groups.items() if len(values) > 1 and name != "weight"}


@for_analysts.post("/downloads-export")
def ask_for_export(request: PageRequest, form: Form) -> Response:
    format, contents = _one(form, "format", SUFFIXES), _one(form, "contents", downloads.NEEDS)
    try:
        since, until = (date.fromisoformat(form[name]) if form.get(name) else None for name in ("since", "until"))
    except ValueError:
        return _page(request, 400, form=form, errors={"since": _("Type a date such as 2026-03-31.")})
    if since and until and since > until:
        return _page(request, 400, form=form, errors={"until": _("The last day must not be before the first.")})
    if (format, contents) == ("json", "figures"):
        return _page(request, 400, form=form, errors={"format": _("JSON always holds the words that people typed.")})
    filters = Filters(
        form.getlist("round"), since, until, unfinished="unfinished" in form, before_review="before_review" in form
    )
    table, scope = _one(form, "table", ("", *table_names())) or None, request.viewer.scope
    work = partial(downloads.export_file, format=format, table=table, filters=filters, contents=contents, scope=scope)
    return start(request, work, f"export_{contents}", downloads.NEEDS[contents])


@for_analysts.post("/downloads-report")
def ask_for_report(request: PageRequest, form: Form) -> Response:
    if request.viewer.scope.is_limited or not downloads.has_analysis():
        raise Refusal(403, "forbidden")
    groups, may_see_words = _groups(request), request.viewer.may(Need.PEOPLE)
    pairs = {f"{name}={value}": (name, value) for name, values in groups.items() for value in values}
    by, where = _one(form, "by", ("", *groups)), _one(form, "where", ("", *pairs))
    work = partial(
        downloads.report_file,
        format="excel" if form.get("as") == "excel" else "page",
        language=_one(form, "report_language", LANGUAGES),
        by=[by] if by else [],
        rounds=form.getlist("report_round"),
        where=[pairs[where]] if where else [],
        exclude_flagged="exclude_flagged" in form,
        figures_only=not may_see_words,
        warn_in=request.language,
    )
    # The full report needs PEOPLE, as it lists foods that the catalogue lacks in respondents' own words.
    return start(request, work, "report", Need.PEOPLE if may_see_words else Need.FIGURES)


@for_analysts.post("/downloads-script")
def ask_for_script(request: PageRequest, form: Form) -> Response:
    worker = request.worker
    study = worker.config.study
    language = _one(form, "language", worker.context.options.languages)
    work = partial(
        downloads.script_file,
        language=language,
        as_html=partial(script_html, language=language if language in LANGUAGES else request.language),
        channel=_one(form, "channel", SCRIPT_CHANNELS),
        country=_one(form, "country", ("", *(study.countries if study else ()))) or None,
        instrument=_one(form, "instrument", ("", *(study.instruments if study else ()))) or None,
    )
    return start(request, work, "script", Need.FIGURES)


@for_analysts.post("/downloads-consent")
def ask_for_consent_texts(request: PageRequest) -> Response:
    return start(request, downloads.consent_file, "consent", Need.FIGURES)


@for_administrators.post("/downloads-backup")
def ask_for_backup(request: PageRequest) -> Response:
    return start(request, downloads.backup_file, "backup", Need.ADMINISTER)


@for_administrators.get("/erasures")
async def erasures(request: PageRequest) -> Response:
    worker = request.worker
    await worker.eraser.copy_list()
    if not (path := worker.settings.erasures_file).exists():
        raise Refusal(404, "missing")
    return FileResponse(path, filename=path.name)


def _one(form: Fields, name: str, options: Collection[T]) -> T:
    """The chosen option, or the first if the form has no such field."""
    for option in options:
        if form.get(name, option) == option:
            return option
    raise Refusal(400, "unreadable")
