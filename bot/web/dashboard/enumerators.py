"""The page of enumerators: listing, inviting and revoking them."""

from typing import Any, Final

from fastapi import Request, Response

from bot.errors import UserError
from bot.operations.enumerators import invite_enumerator, revoke_enumerator
from bot.operations.roles import Need
from bot.web.dashboard.access import note
from bot.web.dashboard.forms import Form
from bot.web.dashboard.messages import for_page
from bot.web.dashboard.rendering import render, translator
from bot.web.dashboard.routing import Refusal, Typed, go_to, new_router, reading
from bot.web.requests import worker_of
from dialogues.reading.phrases import tidied
from study.enumerators.assignments import assigned, spellings, uninvited
from study.enumerators.staff import read_enumerators

# An enumerator's phone is given people's names and numbers, so inviting one is like making a login.
router = new_router(Need.ADMINISTER)
ROUTERS = (router,)

DAYS: Final = ("1", "7", "30", "90")


@router.get("/enumerators")
def enumerators(request: Request, saved: Typed = "") -> Response:
    return _page(request, saved=saved)


def _page(request: Request, status: int = 200, **values: Any) -> Response:
    worker = worker_of(request)
    with reading(request) as connection:
        staff, counts, missing = read_enumerators(connection), assigned(connection), uninvited(connection)
    rows = [
        (each, each.status(worker.clock()), sum(map(counts.__getitem__, spellings(counts, each.id)))) for each in staff
    ]
    wordings = worker.context.wordings
    return render(
        request,
        "enumerators",
        status,
        rows=rows,
        uninvited=missing,
        languages=[(code, wordings[code].texts["language.name"]) for code in worker.context.options.languages],
        days=DAYS,
        has_channel=bool({"telegram", "whatsapp", "sms"}.intersection(worker.providers.channels)),
        **{"invited": None, "saved": "", **values},
    )


@router.post("/enumerators")
def invite_an_enumerator(request: Request, form: Form) -> Response:
    """Only a hash of the code is kept, so this answer is the one place where it is shown."""
    worker, _ = worker_of(request), translator(request)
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
    note(request, invited.id)
    return _page(request, invited=invited)


@router.post("/enumerators-revoke")
def revoke_an_enumerator(request: Request, form: Form) -> Response:
    try:
        note(request, revoke_enumerator(worker_of(request).settings, tidied(form.get("id", ""))))
    except UserError:
        raise Refusal(404, "missing") from None
    return go_to("enumerators?saved=revoked")
