"""The page of one person: adding, editing, personal links, withdrawing and erasing."""

from typing import Any
from urllib.parse import urlencode

from fastapi import Response
from phonenumbers import SUPPORTED_REGIONS

from bot.errors import UserError
from bot.operations.checklist import read_checklist
from bot.operations.configuration import standing
from bot.operations.erasure import Who, begin_erasing
from bot.operations.person import NotSaved, fingerprint, own_columns, save_person
from bot.operations.roles import Need
from bot.operations.roster import renew_codes, set_active
from bot.store.archive import archive_waiting
from bot.store.records import in_thread
from bot.web.dashboard.forms import Fields
from bot.web.dashboard.rendering import _, render
from bot.web.dashboard.request import Form, PageRequest, Refusal, Typed, or_404
from bot.web.dashboard.routing import for_administrators, for_supervisors, go_to
from bot.web.requests import links_of
from study.enumerators.call_case import read_call_cases
from study.monitoring.listing import Search, list_interviews
from study.privacy.erasing import count_rows
from study.privacy.subject import find_subject
from study.roster.importing import Unconfirmed
from study.roster.notes import is_of_other_age
from study.roster.people import FIELDS, Respondent, find_respondent

# Keeps a roster's column apart from the form's other fields.
CELL = "cell."


@for_supervisors.get("/person")
async def person(request: PageRequest, id: Typed = "", saved: Typed = "", page: int = 1) -> Response:
    if not id:
        return await person_form(request)
    worker, found = request.worker, await _found(request, id)
    (case,) = await request.read(read_call_cases, [id])
    interviews = await request.read(list_interviews, Search(respondent_id=id), page)
    links = await links_of(request, found)
    is_setting_up = saved == "added" and request.viewer.may(Need.ADMINISTER)
    checklist = await read_checklist(worker) if is_setting_up else None
    study = worker.config.study
    shown: dict[str, Any] = {"case": case, "page": interviews, "links": links, "checklist": checklist}
    shown["is_of_other_age"] = study and is_of_other_age(found, study)
    shown["standing"] = await in_thread(standing, worker.database)
    return render(request, "person", person=found, saved=saved, **shown)


@for_supervisors.get("/person-edit")
async def person_form(request: PageRequest, id: Typed = "") -> Response:
    return await _form(request, await _edited(request, id))


@for_supervisors.post("/person")
async def edit_person(request: PageRequest, form: Form, id: Typed = "") -> Response:
    worker, before = request.worker, await _edited(request, id)
    columns = [*(name for name in FIELDS if name != "active"), *await request.read(own_columns)]
    cells = {name: form[CELL + name] for name in columns if CELL + name in form}
    study = worker.config.study
    try:
        saved = await worker.records.run(
            save_person,
            cells | {"id": id or cells.get("id", "")},
            form.get("seen", "") if before else None,
            worker.clock,
            study=study,
            country=None if study and study.countries else worker.settings.country,
            scope=request.viewer.scope,
            confirmed="confirmed" in form,
        )
    except Unconfirmed as error:
        return await _form(request, before, form, doubts=[fault.message for fault in error.faults])
    except NotSaved as error:
        return await _form(request, before, form, errors=_errors(error.faults))
    request.note(saved.id, action="" if before else "add_person")
    return _show(saved.id, "edited" if before else "added")


@for_supervisors.post("/person-active")
async def withdraw_person(request: PageRequest, form: Form, id: Typed = "") -> Response:
    await _found(request, id)
    is_active = form.get("active") == "yes"
    await in_thread(set_active, request.worker.settings, [id], is_active)
    request.note(id, action="bring_back_person" if is_active else "")
    return _show(id, "back" if is_active else "withdrawn")


@for_supervisors.post("/person-code")
async def renew_code(request: PageRequest, id: Typed = "") -> Response:
    await _found(request, id)
    await in_thread(renew_codes, request.worker.settings, [id])
    request.note(id)
    return _show(id, "renewed")


@for_administrators.get("/person-erase")
def erasure_preview(request: PageRequest, id: Typed = "") -> Response:
    with request.reading() as connection:
        found = or_404(find_respondent(connection, id))
        return render(request, "erasure", person=found, rows=count_rows(connection, find_subject(connection, id)))


@for_administrators.post("/person-erase")
async def erase_person(request: PageRequest, form: Form, id: Typed = "") -> Response:
    """The audit trail gets no id, as the erasure would not reach it."""
    worker = request.worker
    if form.get("sure") != "yes":
        raise Refusal(400, "unreadable")
    await archive_waiting(worker.store, worker.database)
    try:
        await request.run(begin_erasing, Who(id, "id"), {id}, worker.clock)
    except UserError:
        raise Refusal(404, "missing") from None
    return go_to("person-erased")


@for_administrators.get("/person-erased")
def erased(request: PageRequest) -> Response:
    return render(request, "erasure", person=None)


async def _found(request: PageRequest, id: str) -> Respondent:
    return or_404(await request.read(find_respondent, id))


async def _edited(request: PageRequest, id: str) -> Respondent | None:
    """None for a new person. Only a login that sees everyone may add one, as the checks name other people."""
    if not id and request.viewer.scope.is_limited:
        raise Refusal(403, "forbidden")
    return await _found(request, id) if id else None


async def _form(request: PageRequest, person: Respondent | None, form: Fields | None = None, **values: Any) -> Response:
    worker, row = request.worker, person.as_row() if person else {}
    study, context = worker.config.study, worker.context
    countries = {*(study.countries if study and study.countries else SUPPORTED_REGIONS), row.get("country")}
    languages = dict.fromkeys(filter(None, (*context.options.languages, row.get("language"))))
    return render(
        request,
        "person_form",
        400 if form else 200,
        person=person,
        row=row,
        seen=person and fingerprint(person),
        own_columns=await request.read(own_columns),
        countries=[code for code in countries if code],
        languages=languages,
        **{"form": form or {}, "doubts": (), **values},
    )


def _errors(faults: dict[str, str]) -> dict[str, str]:
    by_cause = {
        "taken": _("Someone on the roster has this id already."),
        "erased": _("Someone with this id or number was erased, and can come back only by sending START."),
        "changed": _("Someone else changed this person after you opened the page. Saving again replaces their change."),
        "out_of_scope": _("That would move this person out of your countries or sites. Ask an administrator."),
    }
    by_column = {
        "id": _("Type an id of up to 64 characters."),
        "phone": _("This is not a number that can be reached. Check it, and begin with + and the country code."),
        "age": _("Type an age in years, or leave it empty."),
        "timezone": _("Type a time zone such as Africa/Nairobi, or leave it empty."),
        "weight": _("Type a number above 0, or leave it empty."),
    }
    return {name and CELL + name: by_cause.get(fault) or by_column.get(name, fault) for name, fault in faults.items()}


def _show(id: str, saved: str) -> Response:
    return go_to(f"person?{urlencode({'id': id, 'saved': saved})}")
