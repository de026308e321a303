"""The page on which exports, the report, documents for an ethics board and backups are asked for."""

from collections.abc import Collection
from datetime import date
from functools import partial
from typing import Final, TypeVar

from fastapi import Request, Response
from fastapi.responses import FileResponse

from bot.operations import downloads
from bot.operations.roles import Need
from bot.web.dashboard.access import Viewer, note_nothing
from bot.web.dashboard.forms import Fields, Form
from bot.web.dashboard.long_work import own_tasks, start
from bot.web.dashboard.rendering import LANGUAGES, language_of, render, script_html, translator
from bot.web.dashboard.routing import Refusal, new_router, reading, visible_database
from bot.web.requests import worker_of
from dialogues.engine.messages import Channel
from study.export.figures import ROSTER_COLUMNS
from study.export.files import SUFFIXES
from study.export.tables import known_rounds, table_names
from study.results import Filters
from study.scope import read_choices

figures = new_router(Need.FIGURES)
administering = new_router(Need.ADMINISTER)
ROUTERS = (figures, administering)

SCRIPT_CHANNELS: Final[tuple[Channel, ...]] = ("web", "whatsapp", "telegram", "sms")
T = TypeVar("T", bound=str)


@figures.get("/downloads")
def downloads_page(request: Request) -> Response:
    return _page(request)


def _page(request: Request, status: int = 200, **values: object) -> Response:
    worker = worker_of(request)
    study, context = worker.config.study, worker.context
    return render(
        request,
        "downloads",
        status,
        tasks=own_tasks(request),
        tables=table_names(),
        rounds=known_rounds(visible_database(request), study),
        groups=_groups(request),
        has_analysis=downloads.has_analysis(),
        languages=[(code, context.wordings[code].texts["language.name"]) for code in context.options.languages],
        channels=SCRIPT_CHANNELS,
        countries=list(study.countries) if study else [],
        instruments=study.instruments if study else [],
        has_erasures=worker.settings.erasures_file.exists(),
        **values,
    )


def _groups(request: Request) -> dict[str, list[str]]:
    """The columns by which the viewer may split or narrow a report, with their values."""
    with reading(request) as connection:
        countries, columns = read_choices(connection)
    may_see_all = request.state.viewer.may(Need.PEOPLE)
    allowed = {name: values for name, values in columns.items() if may_see_all or name in ROSTER_COLUMNS}
    groups = {"country": countries, **allowed}
    return {name: sorted(values) for name, values in groups.items() if len(values) > 1 and name != "weight"}


@figures.post("/downloads-export")
def ask_for_export(request: Request, viewer: Viewer, form: Form) -> Response:
    _ = translator(request)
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
    table = _one(form, "table", ("", *table_names())) or None
    work = partial(
        downloads.export_file, format=format, table=table, filters=filters, contents=contents, scope=viewer.scope
    )
    note_nothing(request)
    return start(request, work, f"export_{contents}", downloads.NEEDS[contents])


@figures.post("/downloads-report")
def ask_for_report(request: Request, viewer: Viewer, form: Form) -> Response:
    if viewer.scope.is_limited or not downloads.has_analysis():
        raise Refusal(403, "forbidden")
    groups, may_see_words = _groups(request), viewer.may(Need.PEOPLE)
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
        warn_in=language_of(request),
    )
    note_nothing(request)
    # A food that the catalogue lacks is listed in the respondent's words.
    return start(request, work, "report", Need.PEOPLE if may_see_words else Need.FIGURES)


@figures.post("/downloads-script")
def ask_for_script(request: Request, form: Form) -> Response:
    worker = worker_of(request)
    study = worker.config.study
    language = _one(form, "language", worker.context.options.languages)
    work = partial(
        downloads.script_file,
        language=language,
        as_html=partial(script_html, language=language if language in LANGUAGES else language_of(request)),
        channel=_one(form, "channel", SCRIPT_CHANNELS),
        country=_one(form, "country", ("", *(study.countries if study else ()))) or None,
        instrument=_one(form, "instrument", ("", *(study.instruments if study else ()))) or None,
    )
    note_nothing(request)
    return start(request, work, "script", Need.FIGURES)


@figures.post("/downloads-consent")
def ask_for_consent_texts(request: Request) -> Response:
    note_nothing(request)
    return start(request, downloads.consent_file, "consent", Need.FIGURES)


@administering.post("/downloads-backup")
def ask_for_backup(request: Request) -> Response:
    note_nothing(request)
    return start(request, downloads.backup_file, "backup", Need.ADMINISTER)


@administering.get("/erasures")
async def erasures(request: Request) -> Response:
    worker = worker_of(request)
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
