"""The checklist, the forecast, launching and pausing."""

from typing import Annotated, Any

from fastapi import Query, Response

from bot.errors import UserError
from bot.invitations.routing import url_for_phones
from bot.operations import configuration
from bot.operations.checklist import Checklist, read_checklist, today_in
from bot.operations.forecast import forecast_task
from bot.store.records import in_thread
from bot.web.dashboard.messages import for_page
from bot.web.dashboard.rendering import render
from bot.web.dashboard.request import PageRequest
from bot.web.dashboard.routing import for_administrators, go_to


@for_administrators.get("/setup")
async def setup(request: PageRequest) -> Response:
    return _page(request, "setup/checklist", 200, await read_checklist(request.worker))


@for_administrators.get("/forecast")
async def forecast(request: PageRequest, rate: Annotated[int, Query(ge=1, le=100)] = 70) -> Response:
    worker, task, is_working = request.worker, None, False
    checklist = await read_checklist(worker)
    if checklist.people and checklist.study and checklist.study.rounds:
        task = await in_thread(forecast_task, worker, checklist.study, rate)
        is_working = task is None or task.state == "running"
    refresh = 2 if is_working else 0
    return _page(
        request, "setup/forecast", 200, checklist, refresh=refresh, task=task, is_working=is_working, rate=rate
    )


@for_administrators.post("/launch")
async def launch(request: PageRequest) -> Response:
    try:
        await request.run(configuration.launch)
    except UserError as error:
        checklist = await read_checklist(request.worker)
        return _page(request, "setup/checklist", 400, checklist, errors={"": for_page(str(error))})
    return await _changed(request)


@for_administrators.post("/pause")
async def pause(request: PageRequest) -> Response:
    worker = request.worker
    await in_thread(configuration.pause, worker.database, worker.clock())
    return await _changed(request)


@for_administrators.post("/resume")
async def resume(request: PageRequest) -> Response:
    await in_thread(configuration.resume, request.worker.database)
    return await _changed(request)


async def _changed(request: PageRequest) -> Response:
    await request.worker.reload()
    return go_to("setup")


def _page(request: PageRequest, template: str, status: int, checklist: Checklist, **values: Any) -> Response:
    worker, study = request.worker, checklist.study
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
