"""The checklist, the forecast, launching and pausing."""

from typing import Annotated, Any

from fastapi import Query, Request, Response

from bot.errors import UserError
from bot.invitations.routing import url_for_phones
from bot.operations import configuration
from bot.operations.checklist import read_checklist, today_in
from bot.operations.kept_forecast import forecast_task
from bot.operations.roles import Need
from bot.store.records import in_thread
from bot.web.dashboard.messages import for_page
from bot.web.dashboard.rendering import language_of, render
from bot.web.dashboard.routing import go_to, new_router
from bot.web.dashboard.setup.study_parts import country_names
from bot.web.requests import worker_of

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
        sends_links=bool(url_for_phones(worker.settings)) and "sms" in worker.providers.channels,
        **values,
    )
