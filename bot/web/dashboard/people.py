"""The pages of people: when each is next written to, sending an invitation now, and the links to hand out."""

import io
from urllib.parse import urlencode

from fastapi import Response

from bot.invitations.send_now import outlook_of, send_now
from bot.operations.checklist import read_checklist
from bot.operations.roster import links_to_hand_out
from bot.store.archive import archive_waiting
from bot.web.dashboard.rendering import render
from bot.web.dashboard.request import Form, PageRequest, Refusal, Typed
from bot.web.dashboard.routing import for_supervisors, go_to
from bot.web.requests import base_url_of
from dialogues.reading.phrases import tidied
from spreadsheets.writer import CSV_ENCODING, write_csv
from study.enumerators.calls import appointment_in
from study.monitoring.people import GROUPS, count_groups, list_people
from study.notes import read_notes
from study.roster.codes import web_link
from study.roster.people import find_respondent, read_roster


@for_supervisors.get("/people")
async def people(request: PageRequest, id: Typed = "", group: Typed = "", saved: Typed = "", page: int = 1) -> Response:
    worker, group = request.worker, group if group in GROUPS else ""
    await worker.config.reread_study()
    listed, notes = await request.read(list_people, id, group, page), await worker.records.run(read_notes)
    rows = [(each, await outlook_of(worker, each.case, notes)) for each in listed.rows]
    choices = {"counts": await request.read(count_groups), "group": group, "id": id}
    return render(request, "people", page=listed, rows=rows, saved=saved, appointment_in=appointment_in, **choices)


@for_supervisors.post("/people")
async def invite(request: PageRequest, form: Form) -> Response:
    worker, id = request.worker, tidied(form.get("person", ""))
    outcome = await send_now(worker, id) if await request.read(find_respondent, id) else "unknown"
    if outcome in ("sent", "pilot_sent"):
        request.note(id)
    else:
        request.note_nothing()
    await archive_waiting(worker.store, worker.database)
    return go_to(f"people?{urlencode({'id': id, 'saved': outcome})}")


@for_supervisors.get("/links")
async def links(request: PageRequest, id: Typed = "", page: int = 1) -> Response:
    listed, base = await request.read(list_people, id, "", page), base_url_of(request)
    rows = [(each.case.person, web_link(base, each.case.person.join_code)) for each in listed.rows]
    return render(request, "links", checklist=await read_checklist(request.worker), page=listed, rows=rows, id=id)


@for_supervisors.get("/links-file")
def download_links(request: PageRequest) -> Response:
    with request.reading() as connection:
        visible = read_roster(connection)
    if not (rows := links_to_hand_out(request.worker.settings, visible, base_url_of(request))):
        raise Refusal(404, "missing")
    write_csv(file := io.StringIO(newline=""), rows[0], (row.values() for row in rows))
    request.note()
    headers = {"Content-Disposition": 'attachment; filename="links.csv"'}
    return Response(file.getvalue().encode(CSV_ENCODING), media_type="text/csv", headers=headers)
