"""Uploading the roster: its preview, the mapping of its columns, its bad rows, and the import."""

import hashlib
from functools import partial
from pathlib import Path
from typing import Any, Final

from fastapi import Request, Response

from bot.errors import UserError
from bot.operations.checklist import read_checklist
from bot.operations.roles import Need
from bot.operations.roster_import import Preview, bad_rows_workbook, import_roster, preview_roster
from bot.operations.roster_upload import KEPT_MINUTES, UploadedRoster
from bot.store.records import in_thread
from bot.web.dashboard.access import note, note_nothing
from bot.web.dashboard.forms import Fields, Form
from bot.web.dashboard.rendering import language_of, render, translator, without_commands
from bot.web.dashboard.routing import go_to, new_router
from bot.web.dashboard.setup.study_parts import country_names
from bot.web.requests import worker_of
from spreadsheets.header import column_key
from study.roster.cells import known_column
from study.roster.importing import Unconfirmed

router = new_router(Need.ADMINISTER)

# The choice that leaves a heading to be read as it would be unasked.
AS_READ: Final = "*"
_EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@router.get("/roster")
async def roster(request: Request) -> Response:
    return await _start(request, 200)


@router.post("/roster")
async def upload_roster(request: Request, form: Form) -> Response:
    """Shows the preview of a new file, or acts on the one in the preview."""
    _, worker = translator(request), worker_of(request)
    note_nothing(request)
    if file := form.uploads.get("file"):
        upload: UploadedRoster | None = await UploadedRoster.keep(worker.store, *file)
    else:
        upload = await UploadedRoster.find(worker.store, form.get("upload", ""))
    if upload is None:
        gone = _("That upload is no longer kept. Choose the file again.")
        return await _start(request, 400, errors={"file": gone if "upload" in form else _("Choose a file.")})
    if "cancel" in form:
        await upload.discard(worker.store)
        return go_to("roster")
    try:
        return await _act(request, form, upload)
    except UserError as error:
        # Only a workbook with several sheets can be mended from the page.
        if "upload" in form or "--sheet" in str(error):
            return _preview(request, form, upload, None, problem=without_commands(str(error)))
        await upload.discard(worker.store)
        return await _start(
            request, 400, errors={"file": _("This file cannot be read.")}, problem=without_commands(str(error))
        )


async def _act(request: Request, form: Fields, upload: UploadedRoster) -> Response:
    _, worker, errors = translator(request), worker_of(request), {}
    sheet, country, mapping = choices = _choices(form)
    how: dict[str, Any] = {"sheet": sheet, "country": country, "mapping": mapping}
    # What is imported is what was previewed, so a choice that was changed since leads to a new preview.
    if "import" in form and form.get("previewed") == _digest(choices):
        work = partial(import_roster, worker.settings, skip_bad=True, confirmed="sure" in form, **how)
        try:
            outcome = await in_thread(upload.as_file, work)
        except Unconfirmed:
            errors["sure"] = _("Tick this if the file is right.")
        else:
            note(request, action="import_roster")
            await upload.discard(worker.store)
            await worker.roster.refresh()
            return await _start(request, 200, outcome=outcome)
    preview = await in_thread(upload.as_file, partial(preview_roster, worker.settings, **how))
    if "bad_rows" in form and (found := preview.outcome):
        note(request, action="download_bad_rows")

        def workbook(path: Path) -> bytes:
            return bad_rows_workbook(worker.settings, path, sheet, found.bad_rows, mapping=mapping)

        headers = {"Content-Disposition": 'attachment; filename="rows-to-mend.xlsx"'}
        return Response(await in_thread(upload.as_file, workbook), media_type=_EXCEL, headers=headers)
    return _preview(request, form, upload, preview, errors=errors)


def _choices(form: Fields) -> tuple[str | None, str | None, dict[str, str]]:
    """The sheet, the country and the mapping. Another sheet has other headings, so it starts with no mapping."""
    pairs = zip(form.getlist("heading"), form.getlist("column"), strict=False)
    is_same_sheet = form.get("sheet", "") == form.get("sheet_shown", "")
    mapping = {heading: column for heading, column in pairs if column != AS_READ and is_same_sheet}
    return form.get("sheet", "").strip() or None, form.get("country") or None, mapping


def _digest(choices: tuple[str | None, str | None, dict[str, str]]) -> str:
    return hashlib.sha256(repr((choices[:2], sorted(choices[2].items()))).encode()).hexdigest()


def _own_name(heading: str) -> str:
    """For a heading that is kept as a column of the programme's own."""
    key = column_key(heading)
    return f"other_{key}" if known_column(key) or not key else key


def _preview(
    request: Request, form: Fields, upload: UploadedRoster, preview: Preview | None, **values: Any
) -> Response:
    (sheet, country, mapping), study = _choices(form), worker_of(request).config.study
    sheet, names = preview.sheet if preview else sheet, country_names(language_of(request))
    return render(
        request,
        "setup/preview",
        400 if any(values.values()) else 200,
        upload=upload,
        preview=preview,
        sheet=sheet,
        country=country or "",
        mapping=mapping,
        previewed=_digest((sheet and sheet.strip(), country, mapping)),
        countries=[(code, names[code]) for code in (study and study.countries) or names],
        as_read=AS_READ,
        own_name=_own_name,
        minutes=KEPT_MINUTES,
        **{"problem": "", **values},
    )


async def _start(request: Request, status: int, **values: Any) -> Response:
    checklist = await read_checklist(worker_of(request))
    return render(request, "setup/roster", status, checklist=checklist, **{"outcome": None, "problem": "", **values})
