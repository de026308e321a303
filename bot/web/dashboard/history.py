"""The pages of the study's versions: what each changed, bringing one back, and settling a difference with the file."""

from fastapi import Response

from bot.errors import UserError
from bot.operations.configuration import Outdated, preview_study, read_study, save_study, settle_study
from bot.operations.history import differences, file_text, version_text
from bot.store.records import in_thread
from bot.web.dashboard.forms import Fields
from bot.web.dashboard.rendering import _, render
from bot.web.dashboard.request import Form, PageRequest, Refusal, or_404
from bot.web.dashboard.routing import for_administrators, go_to
from study.versions import read_versions


@for_administrators.get("/history")
def history(request: PageRequest, number: int = 0, saved: bool = False) -> Response:
    return _page(request, number, saved=saved)


def _page(request: PageRequest, number: int, error: UserError | None = None, *, saved: bool = False) -> Response:
    worker = request.worker
    settings, now = worker.settings, worker.clock()
    present = read_study(settings, worker.database)
    number = number or present.version
    with request.reading() as connection:
        versions = read_versions(connection)
        text, earlier = version_text(connection, number), version_text(connection, number - 1)
    if text is None and number:
        raise Refusal(404, "missing")
    in_file = file_text(settings) if present.trouble else None
    other = in_file if present.trouble else text if number != present.version else None
    outdated = _("Someone else changed the study meanwhile. Look at it again.")
    return render(
        request,
        "history",
        400 if error else 200,
        errors={"": outdated if isinstance(error, Outdated) else str(error)} if error else {},
        saved=saved,
        present=present,
        versions=versions[::-1],
        number=number,
        changed=differences(earlier or "", text or ""),
        to_other=differences(present.text, other) if other else [],
        preview=preview_study(settings, worker.database, other, now) if other else None,
    )


@for_administrators.post("/history")
async def bring_back_study(request: PageRequest, form: Form) -> Response:
    worker, number, seen = request.worker, _number(form, "number"), _number(form, "version")
    text = or_404(await worker.records.run(version_text, number))
    try:
        version = await request.run(save_study, text, seen, request.viewer.name, worker.clock())
    except UserError as error:
        return await in_thread(_page, request, number, error)
    request.note(str(version))
    await worker.reload()
    return go_to("history?saved=1")


@for_administrators.post("/history-settle")
async def settle_study_file(request: PageRequest, form: Form) -> Response:
    worker, seen, takes_file = request.worker, _number(form, "version"), form.get("keep") == "file"
    try:
        await request.run(settle_study, seen, request.viewer.name, worker.clock(), takes_file=takes_file)
    except UserError as error:
        return await in_thread(_page, request, 0, error)
    await worker.reload()
    return go_to("history?saved=1")


def _number(form: Fields, name: str) -> int:
    if not (typed := form.get(name, "")).isdecimal() or len(typed) > 9:
        raise Refusal(400, "unreadable")
    return int(typed)
