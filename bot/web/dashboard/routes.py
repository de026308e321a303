"""All of the dashboard's routes."""

from fastapi import Response
from fastapi.responses import FileResponse

# Importing a module of pages puts its routes on the routers.
from bot.web.dashboard import (  # noqa: F401
    downloads,
    enumerators,
    failed,
    files,
    history,
    inbox,
    interviews,
    login,
    logins,
    long_work,
    monitoring,
    payments,
    people,
    person,
    review,
)
from bot.web.dashboard.rendering import FOLDER
from bot.web.dashboard.routing import for_administrators, for_analysts, for_anyone, for_supervisors, go_to
from bot.web.dashboard.setup import connecting, describing, launching, practising, uploading  # noqa: F401

ROUTERS = (for_anyone, for_analysts, for_supervisors, for_administrators)


@for_anyone.get("")
async def without_slash() -> Response:
    return go_to("dashboard/")


@for_anyone.get("/style.css")
async def style() -> Response:
    return FileResponse(FOLDER / "style.css", headers={"Cache-Control": "max-age=600"})


@for_anyone.get("/icon.svg")
async def icon() -> Response:
    return FileResponse(FOLDER / "icon.svg", headers={"Cache-Control": "max-age=600"})
