"""The checklist, the forecast, launching and pausing, and the links to hand out."""

import io
from typing import Annotated, Any

from fastapi import Query, Request, Response

from bot.errors import UserError
from bot.operations import configuration
from bot.operations.checklist import read_checklist, today_in
from bot.operations.kept_forecast import forecast_task
from bot.operations.roles import Need
from bot.operations.roster import join_links, list_people
from bot.store.records import in_thread
from bot.web.dashboard.access import note
from bot.web.dashboard.messages import for_page
from bot.web.dashboard.rendering import language_of, render
from bot.web.dashboard.routing import Refusal, Typed, go_to, new_router, read
from bot.web.dashboard.setup.study_parts import country_names
from bot.web.requests import base_url_of, worker_of
from spreadsheets.writer import CSV_ENCODING, write_csv
from study.monitoring import people
from study.roster.codes import web_link

router = new_router(Need.ADMINISTER)


@router.get("/setup")
async def setup(request: Request) -> Response:
    return await _page(request, "setup/checklist", 200)


@router.get("/forecast")
async def forecast(request: Request, rate: Annotated[int, Query(ge=1, le=100)] = 70) -> Response:
    worker, task, is_working = worker_of(request), None, False
    checklist = await read_checklist(worker)
    if checklist.people and checklist.study and checklist.study.rounds:
        task = await in_thread(forecast_task, worker, checklist.study, rate)
        is_working = task is None or task.state == "running"
    names = country_names(language_of(request))
    response = await _page(request, "setup/forecast", 200, task=task, is_working=is_working, rate=rate, countries=names)
    response.headers.update({"Refresh": "2"} if is_working else {})
    return response


@router.post("/launch")
async def launch(request: Request) -> Response:
    worker = worker_of(request)
    try:
        await in_thread(configuration.launch, worker.settings, worker.database)
    except UserError as error:
        return await _page(request, "setup/checklist", 400, errors={"": for_page(str(error))})
    return await _changed(request)


@router.post("/pause")
async def pause(request: Request) -> Response:
    worker = worker_of(request)
    await in_thread(configuration.pause, worker.database, worker.clock())
    return await _changed(request)


@router.post("/resume")
async def resume(request: Request) -> Response:
    await in_thread(configuration.resume, worker_of(request).database)
    return await _changed(request)


@router.get("/links")
async def links(request: Request, id: Typed = "", page: int = 1) -> Response:
    listed, base = await read(request, people.list_people, id, "", page), base_url_of(request)
    rows = [(each.case.person, web_link(base, each.case.person.join_code)) for each in listed.rows]
    return await _page(request, "setup/links", 200, page=listed, rows=rows, id=id)


@router.get("/links-file")
def download_links(request: Request) -> Response:
    settings = worker_of(request).settings
    active = [person for person in list_people(settings) if person.active]
    if not (rows := join_links(settings, active, local_url=base_url_of(request))):
        raise Refusal(404, "missing")
    write_csv(file := io.StringIO(newline=""), rows[0], (row.values() for row in rows))
    note(request)
    headers = {"Content-Disposition": 'attachment; filename="links.csv"'}
    return Response(file.getvalue().encode(CSV_ENCODING), media_type="text/csv", headers=headers)


async def _changed(request: Request) -> Response:
    await worker_of(request).reload()
    return go_to("setup")


async def _page(request: Request, template: str, status: int, **values: Any) -> Response:
    worker = worker_of(request)
    checklist = await read_checklist(worker)
    study = checklist.study
    today = today_in(study.countries.values() if study else (), worker.clock())
    return render(
        request,
        template,
        status,
        checklist=checklist,
        today=today,
        coming=[each for each in (study.overall_rounds if study else ()) if each.closes >= today],
        public_url=worker.settings.public_url,
        sends_links=bool(worker.settings.public_url) and "sms" in worker.providers.channels,
        **values,
    )
