"""The page of people: when each is next written to, and sending an invitation now."""

from urllib.parse import urlencode

from fastapi import Request, Response

from bot.invitations.send_now import outlook_of, send_now
from bot.operations.roles import Need
from bot.store.archive import archive_waiting
from bot.web.dashboard.access import note, note_nothing
from bot.web.dashboard.forms import Form
from bot.web.dashboard.rendering import render
from bot.web.dashboard.routing import Typed, go_to, new_router, read
from bot.web.requests import worker_of
from dialogues.reading.phrases import tidied
from study.enumerators.calls import appointment_in
from study.monitoring.people import GROUPS, count_groups, list_people
from study.roster.people import find_respondent
from study.rounds.notes import read_notes

router = new_router(Need.PEOPLE)
ROUTERS = (router,)


@router.get("/people")
async def people(request: Request, id: Typed = "", group: Typed = "", saved: Typed = "", page: int = 1) -> Response:
    worker, group = worker_of(request), group if group in GROUPS else ""
    await worker.config.reread_study()
    listed, notes = await read(request, list_people, id, group, page), await worker.records.run(read_notes)
    rows = [(each, await outlook_of(worker, each.case, notes)) for each in listed.rows]
    choices = {"counts": await read(request, count_groups), "group": group, "id": id}
    return render(request, "people", page=listed, rows=rows, saved=saved, appointment_in=appointment_in, **choices)


@router.post("/people")
async def invite(request: Request, form: Form) -> Response:
    worker, id = worker_of(request), tidied(form.get("person", ""))
    outcome = await send_now(worker, id) if await read(request, find_respondent, id) else "unknown"
    if outcome in ("sent", "pilot_sent"):
        note(request, id)
    else:
        note_nothing(request)
    await archive_waiting(worker.store, worker.database)
    return go_to(f"people?{urlencode({'id': id, 'saved': outcome})}")
