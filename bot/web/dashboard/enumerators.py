"""The page of enumerators: listing, inviting and revoking them.

An enumerator's phone is given people's names and numbers, so inviting one is like making a login.
"""

from typing import Any, Final

from fastapi import Response

from bot.errors import UserError
from bot.operations.enumerators import invite_enumerator, revoke_enumerator
from bot.web.dashboard.messages import for_page
from bot.web.dashboard.rendering import _, offered_languages, render
from bot.web.dashboard.request import Form, PageRequest, Refusal, Typed
from bot.web.dashboard.routing import for_administrators, go_to
from dialogues.reading.phrases import tidied
from study.enumerators.assignments import assigned, spellings, uninvited
from study.enumerators.staff import read_enumerators

DAYS: Final = ("1", "7", "30", "90")


@for_administrators.get("/enumerators")
def enumerators(request: PageRequest, saved: Typed = "") -> Response:
    return _page(request, saved=saved)


def _page(request: PageRequest, status: int = 200, **values: Any) -> Response:
    worker = request.worker
    with request.reading() as connection:
        staff, counts, missing = read_enumerators(connection), assigned(connection), uninvited(connection)
    rows = [
        (each, each.status(worker.clock()), sum(map(counts.__getitem__, spellings(counts, each.id)))) for each in staff
    ]
    return render(
        request,
        "enumerators",
        status,
        rows=rows,
        uninvited=missing,
        languages=offered_languages(worker.context),
        days=DAYS,
        has_channel=bool({"telegram", "whatsapp", "sms"}.intersection(worker.providers.channels)),
        **{"invited": None, "saved": "", **values},
    )


@for_administrators.post("/enumerators")
def invite_an_enumerator(request: PageRequest, form: Form) -> Response:
    """Only a hash of the code is kept, so this answer is the one place where it is shown."""
    worker = request.worker
    language, days = form.get("language"), form.get("days", "7")
    if days not in DAYS or (language and language not in worker.context.options.languages):
        raise Refusal(400, "unreadable")
    try:
        invited = invite_enumerator(worker.settings, worker.context, form.get("id", ""), language, int(days))
    except UserError as error:
        errors = {"": for_page(str(error))}
        if not form.get("id", "").strip():
            errors = {"id": _("Type an id of up to 60 characters, such as E1.")}
        return _page(request, 400, form=form, errors=errors)
    request.note(invited.id)
    return _page(request, invited=invited)


@for_administrators.post("/enumerators-revoke")
def revoke_an_enumerator(request: PageRequest, form: Form) -> Response:
    try:
        request.note(revoke_enumerator(request.worker.settings, tidied(form.get("id", ""))))
    except UserError:
        raise Refusal(404, "missing") from None
    return go_to("enumerators?saved=revoked")
