"""The pages that describe the study: its summary, a form for each part, and its whole text."""

import hashlib
from collections.abc import Callable
from typing import Any, Final

from fastapi import Response

from bot.config.study_file import examine_study
from bot.errors import UserError
from bot.operations.checklist import read_checklist
from bot.operations.configuration import Outdated, StudyText, preview_study, read_study, save_study, standing
from bot.operations.study_editing import edited
from bot.store.records import in_thread
from bot.web.dashboard.forms import Fields
from bot.web.dashboard.messages import for_page
from bot.web.dashboard.rendering import _, render
from bot.web.dashboard.request import Form, PageRequest, Refusal
from bot.web.dashboard.routing import for_administrators, go_to
from bot.web.dashboard.setup import study_parts as parts
from bot.web.dashboard.setup.study_form import StudyForm
from study.protocol import VERSION, Study

_NEW_TEXT: Final = f"# A dietchat study. A line that starts with # is ignored.\nversion = {VERSION}\n"
_PARTS: Final[dict[str, Callable[[StudyForm, Study], None]]] = {
    "consent": parts.consent,
    "ages": parts.ages,
    "rounds": parts.one_round,
    "sending": parts.sending,
    "questions": parts.one_question,
    "countries": parts.one_country,
    "incentive": parts.incentive,
    "prices": parts.prices,
    "results": parts.results,
}


@for_administrators.get("/study")
async def study_summary(request: PageRequest, saved: bool = False) -> Response:
    worker = request.worker
    stored = await request.run(read_study)
    if not (stored.text or stored.trouble):
        return go_to("study-part")
    preview = await request.run(preview_study, stored.text, worker.clock())
    if preview.study is None:
        return go_to("study-text")
    # The pages of channels and links say what follows from having no public address.
    remarks = [each for each in (*map(str, preview.mistakes), *preview.warnings) if "PUBLIC_URL" not in each]
    values = {"stored": stored, "remarks": remarks, "saved": saved}
    return render(request, "setup/study", study=preview.study, checklist=await read_checklist(worker), **values)


@for_administrators.get("/study-part")
async def study_part(request: PageRequest, part: str = "basics", at: str = "", kind: str = "yes_no") -> Response:
    stored, editor = await in_thread(_opened, request, None, part, at, kind)
    return _page(request, "setup/part", 200, stored, editor=editor, part=part, at=at)


@for_administrators.post("/study-part")
async def change_study(
    request: PageRequest, form: Form, part: str = "basics", at: str = "", kind: str = "yes_no"
) -> Response:
    stored, editor = await in_thread(_opened, request, form, part, at, kind)
    values: dict[str, Any] = {"editor": editor, "part": part, "at": at}
    if "remove" in form and part in ("rounds", "questions"):
        editor.changes, editor.errors = {(part, int(at)): None}, {}
    elif editor.has_grown or "more" in form:
        request.note_nothing()
        return _page(request, "setup/part", 200, stored, has_grown="more" not in form, **values)
    if not editor.errors:
        try:
            text = await in_thread(edited, stored.text or _NEW_TEXT, editor.changes)
        except UserError as error:
            editor.errors[""] = str(error)
        else:
            return await _save(request, form, text, "setup/part", stored, values)
    return _page(request, "setup/part", 400, stored, errors=editor.errors, **values)


@for_administrators.get("/study-text")
async def study_text(request: PageRequest) -> Response:
    stored = await request.run(read_study)
    return _page(request, "setup/text", 200, stored, text=stored.text or _NEW_TEXT)


@for_administrators.post("/study-text")
async def change_study_text(request: PageRequest, form: Form) -> Response:
    text = form.get("text", "")
    stored = await request.run(read_study)
    editor = StudyForm(request, None, form)
    return await _save(request, form, text, "setup/text", stored, {"editor": editor, "text": text})


def _opened(request: PageRequest, form: Fields | None, part: str, at: str, kind: str) -> tuple[StudyText, StudyForm]:
    worker = request.worker
    stored = read_study(worker.settings, worker.database)
    study = examine_study(stored.text, worker.context.wordings)[0] if stored.text else None
    editor = StudyForm(request, study, form, at, kind)
    if part == "basics" and (study or not stored.text):
        parts.basics(editor)
    elif study and part in _PARTS and at in _places(study, part):
        _PARTS[part](editor, study)
    else:
        raise Refusal(404, "missing")
    return stored, editor


def _places(study: Study, part: str) -> list[str]:
    """The place after the last round or question is for a new one."""
    if part in ("rounds", "questions"):
        return list(map(str, range(len(getattr(study, part)) + 1)))
    return list(study.countries) if part == "countries" else [""]


async def _save(
    request: PageRequest, form: Fields, text: str, template: str, stored: StudyText, values: dict[str, Any]
) -> Response:
    """Saves, unless there are mistakes or the change has effects that have yet to be confirmed."""
    worker = request.worker
    editor: StudyForm = values["editor"]
    try:
        if form.get("version") != str(stored.version):
            raise Outdated
        preview = await request.run(preview_study, text, worker.clock())
        editor.note(preview.mistakes)
        digest = hashlib.sha256(text.encode()).hexdigest()
        is_launched = await in_thread(standing, worker.database) != "not_launched"
        needs_a_look = is_launched or any(each.left_behind for each in preview.effects)
        is_settled = form.get("confirmed") == digest or not needs_a_look
        if preview.effects and not (preview.may_save and is_settled):
            request.note_nothing()
            values |= {"preview": preview, "digest": digest, "is_removal": "remove" in form, "is_launched": is_launched}
            return _page(request, template, 200 if preview.may_save else 400, stored, **values)
        if preview.may_save:
            version = await request.run(save_study, text, stored.version, request.viewer.name, worker.clock())
            request.note(str(version))
            await worker.reload()
            return go_to("study?saved=1")
    except Outdated:
        editor.errors[""] = _("Someone else has changed the study meanwhile. Saving again may undo their change.")
    except UserError as error:
        editor.errors[""] = for_page(str(error))
    return _page(request, template, 400, stored, errors=editor.errors, **values)


def _page(request: PageRequest, template: str, status: int, stored: StudyText, **values: Any) -> Response:
    defaults = {"preview": None, "has_grown": False, "is_removal": False}
    return render(request, template, status, stored=stored, **defaults | values)
