"""Uploading the roster: its preview, the mapping of its columns, its bad rows, and the import."""

import json
from functools import partial
from typing import Any, Final

from fastapi import Response
from fastapi.responses import FileResponse

from bot.operations.checklist import read_checklist
from bot.operations.roster_import import Preview
from bot.operations.roster_upload import (
    BAD_ROWS_FILE,
    KEPT_MINUTES,
    OUTCOME,
    PREVIEW,
    Choices,
    UploadedRoster,
    import_upload,
    preview_upload,
)
from bot.operations.tasks import Work, list_tasks, start_task
from bot.store.records import in_thread
from bot.store.tasks import Task, remove_task
from bot.web.dashboard.forms import Fields
from bot.web.dashboard.rendering import _, every_country, render
from bot.web.dashboard.request import Form, PageRequest, Refusal, Typed
from bot.web.dashboard.routing import for_administrators, go_to
from spreadsheets.header import column_key
from study.roster.cells import known_column

QUEUE: Final = "roster"
# The choice that leaves it to the importer to work out what a heading means.
AS_READ: Final = "*"


@for_administrators.get("/roster")
async def roster(request: PageRequest, id: Typed = "") -> Response:
    """With an id, the progress or the result of a preview or an import."""
    worker, tasks = request.worker, await _own_tasks(request)
    if not id:
        imports = (each for each in tasks.values() if each.about["kind"] == "import")
        return await _start(request, 200, last_import=next(imports, None))
    if (task := tasks.get(id)) is None:
        return await _gone(request)
    kind = task.about["kind"]
    if task.state == "running":
        return render(request, "setup/reading", refresh=1, task=task)
    if task.state == "crashed":
        stopped = _("The work stopped before it was finished. Choose the file again: nobody is added twice.")
        return await _start(request, 500, errors={"file": stopped})
    if task.state == "done" and kind == "import":
        await worker.roster.refresh()
        return await _start(request, 200, task=task, outcome=OUTCOME.validate_python(task.result))
    # Of files that fail at their first reading, only a workbook with several sheets can be mended from the page.
    if task.state == "done" or kind == "again" or "--sheet" in task.result:
        return _preview(request, task)
    if upload := await UploadedRoster.find(worker.store, task.about["upload"]):
        await upload.discard(worker.store)
    return await _start(request, 400, errors={"file": _("This file cannot be read.")}, problem=task.result)


@for_administrators.post("/roster")
async def upload_roster(request: PageRequest, form: Form) -> Response:
    """Previews a new file, or acts on the one in the preview."""
    worker = request.worker
    request.note_nothing()
    if file := form.uploads.get("file"):
        upload = await UploadedRoster.keep(worker.store, *file)
        return await _begin(request, "first", upload, (None, None, {}))
    if "id" not in form:
        return await _start(request, 400, errors={"file": _("Choose a file.")})
    shown = (await _own_tasks(request)).get(form["id"])
    if not (shown and (kept := await UploadedRoster.find(worker.store, shown.about["upload"]))):
        return await _gone(request)
    choices, preview, kind = _choices(form), _found(shown), "again"
    # What is imported is what was previewed, so a choice that was changed since leads to a new preview.
    if "import" in form and preview and preview.outcome and choices == _shown_choices(shown, preview):
        if preview.outcome.doubts and "sure" not in form:
            return _preview(request, shown, errors={"sure": _("Tick this if the file is right.")})
        kind = "import"
    response = go_to("roster") if "cancel" in form else await _begin(request, kind, kept, choices, "sure" in form)
    await in_thread(remove_task, worker.settings.tasks_dir, shown.id)
    if "cancel" in form or kind == "import":
        await kept.discard(worker.store)
    return response


@for_administrators.get("/roster-errors")
async def download_bad_rows(request: PageRequest, id: Typed = "") -> Response:
    task = (await _own_tasks(request)).get(id)
    path = request.worker.settings.tasks_dir / task.id / BAD_ROWS_FILE if task else None
    if not (path and path.exists()):
        raise Refusal(404, "file_gone")
    request.note()
    return FileResponse(path, filename=path.name)


async def _begin(
    request: PageRequest, kind: str, upload: UploadedRoster, choices: Choices, confirmed: bool = False
) -> Response:
    """`kind` is "import", or "first" or "again" for a preview."""
    work: Work = partial(preview_upload, upload=upload, choices=choices)
    if kind == "import":
        work = partial(import_upload, upload=upload, choices=choices, confirmed=confirmed)
    about = {"kind": kind, "upload": upload.key, "name": upload.name, "choices": json.dumps(choices)}
    owner = request.viewer.name
    start = partial(start_task, queue=QUEUE, owner=owner, about=about, is_brief=upload.is_small, may_wait=True)
    task = await request.run(start, work)
    if kind == "import" and task.state != "refused":
        request.note(action="import_roster")
    return go_to(f"roster?id={task.id}")


async def _own_tasks(request: PageRequest) -> dict[str, Task]:
    tasks = await request.run(list_tasks)
    return {each.id: each for each in tasks if (each.queue, each.owner) == (QUEUE, request.viewer.name)}


def _found(task: Task) -> Preview | None:
    is_preview = task.state == "done" and task.about["kind"] != "import"
    return PREVIEW.validate_python(task.result) if is_preview else None


def _choices(form: Fields) -> Choices:
    """Another sheet has other headings, so it starts with no mapping."""
    pairs = zip(form.getlist("heading"), form.getlist("column"), strict=False)
    is_same_sheet = form.get("sheet", "") == form.get("sheet_shown", "")
    mapping = {heading: column for heading, column in pairs if column != AS_READ and is_same_sheet}
    if "choose" in form and is_same_sheet:
        column, _, heading = form["choose"].partition("=")
        mapping = {each: read_as for each, read_as in mapping.items() if read_as != column} | {heading: column}
    return form.get("sheet", "").strip() or None, form.get("country") or None, mapping


def _shown_choices(task: Task, preview: Preview | None) -> Choices:
    sheet, country, mapping = json.loads(task.about["choices"])
    sheet = preview.sheet if preview else sheet
    return sheet and sheet.strip(), country, mapping


def _own_name(heading: str) -> str:
    """For a heading that is kept as a column of the programme's own."""
    key = column_key(heading)
    return f"other_{key}" if known_column(key) or not key else key


def _preview(request: PageRequest, task: Task, **values: Any) -> Response:
    preview, study = _found(task), request.worker.config.study
    sheet, country, mapping = _shown_choices(task, preview)
    return render(
        request,
        "setup/preview",
        200 if preview and not values else 400,
        task=task,
        preview=preview,
        problem="" if preview else task.result,
        sheet=sheet,
        country=country or "",
        mapping=mapping,
        countries=(study and study.countries) or every_country(request.language),
        as_read=AS_READ,
        own_name=_own_name,
        minutes=KEPT_MINUTES,
        **values,
    )


async def _gone(request: PageRequest) -> Response:
    return await _start(request, 400, errors={"file": _("That upload is no longer kept. Choose the file again.")})


async def _start(request: PageRequest, status: int, **values: Any) -> Response:
    checklist = await read_checklist(request.worker)
    unset = {"outcome": None, "problem": "", "last_import": None}
    return render(request, "setup/roster", status, checklist=checklist, **unset | values)
