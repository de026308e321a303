"""The page on which a programme uploads its own workbook of foods, and its own translations."""

from pathlib import PurePath
from typing import Any

from fastapi import Response

from bot.config.wordings import LARGEST_FILE_BYTES
from bot.errors import UserError
from bot.operations import uploads
from bot.web.dashboard.rendering import _, render
from bot.web.dashboard.request import Form, PageRequest, Refusal, Typed
from bot.web.dashboard.routing import for_administrators, go_to
from study.versions import CATALOGUE, read_uploads


@for_administrators.get("/files")
async def files(request: PageRequest) -> Response:
    return await _page(request)


async def _page(request: PageRequest, status: int = 200, **values: Any) -> Response:
    worker = request.worker
    stored = await request.read(read_uploads)
    return render(
        request,
        "files",
        status,
        workbook=stored.pop(CATALOGUE, None),
        translations=stored,
        foods=len(worker.context.catalogue.foods),
        names={code: each.texts["language.name"] for code, each in worker.context.wordings.items()},
        translation_megabytes=LARGEST_FILE_BYTES // 10**6,
        offered=worker.context.options.languages,
        is_workbook_locked=uploads.is_locked(worker.settings, CATALOGUE),
        is_wording_locked=uploads.is_locked(worker.settings, ""),
        **{"checked": None, **values},
    )


@for_administrators.get("/files-download")
def download_file(request: PageRequest, name: Typed = CATALOGUE, empty: bool = False) -> Response:
    name = name.lower()
    if name != CATALOGUE and not uploads.LANGUAGE_CODE.fullmatch(name):
        raise Refusal(404, "missing")
    if empty:
        suffix, content = ".xlsx", uploads.builtin_workbook(with_foods=False)
    else:
        suffix, content = uploads.file_to_edit(request.worker.settings, name)
    headers = {"Content-Disposition": f'attachment; filename="{name}{suffix}"'}
    return Response(content, media_type="application/octet-stream", headers=headers)


@for_administrators.post("/files")
async def upload_file(request: PageRequest, form: Form) -> Response:
    worker = request.worker
    is_workbook = "language" not in form
    field, language = "workbook" if is_workbook else "translation", form.get("language", "").strip().lower()
    upload, errors = form.uploads.get(field), {}
    suffix = PurePath(upload.name).suffix.lower() if upload else ""
    if not (is_workbook or uploads.LANGUAGE_CODE.fullmatch(language)):
        errors["language"] = _("Type the language’s code: two or three letters, such as fr or yo.")
    if suffix not in (uploads.WORKBOOK_SUFFIXES if is_workbook else uploads.TRANSLATION_SUFFIXES):
        errors[field] = _("Choose an Excel workbook, whose name ends in .xlsx.")
    if errors or upload is None:
        return await _page(request, 400, form=form, errors=errors)
    file = suffix, upload.content, request.viewer.name, worker.clock()
    try:
        if is_workbook:
            checked = await request.run(uploads.upload_workbook, *file)
        else:
            checked = await request.run(uploads.upload_translation, language, *file)
    except UserError as error:
        return await _page(request, 400, form=form, errors={"": str(error)})
    request.note(language or CATALOGUE)
    await worker.reload()
    return await _page(request, 400 if checked.errors else 200, form=form, checked=checked, is_workbook=is_workbook)


@for_administrators.post("/files-remove")
async def remove_file(request: PageRequest, form: Form) -> Response:
    worker, author, name = request.worker, request.viewer.name, form.get("name", "")
    if name not in await request.read(read_uploads):
        return go_to("files")
    try:
        await request.run(uploads.remove_upload, name, author, worker.clock())
    except UserError as error:
        return await _page(request, 400, errors={"": str(error)})
    request.note(name)
    await worker.reload()
    return go_to("files")
