"""All of the dashboard's routes."""

from fastapi import Response
from fastapi.responses import FileResponse

from bot.operations.roles import Need
from bot.web.dashboard import (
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
    payment_lists,
    payments,
    people,
    person,
    review,
)
from bot.web.dashboard.rendering import FOLDER
from bot.web.dashboard.routing import go_to, new_router
from bot.web.dashboard.setup import routes as setup

_open = new_router(Need.ANYONE)


@_open.get("")
async def without_slash() -> Response:
    return go_to("dashboard/")


@_open.get("/style.css")
async def style() -> Response:
    return FileResponse(FOLDER / "style.css", headers={"Cache-Control": "max-age=600"})


@_open.get("/icon.svg")
async def icon() -> Response:
    return FileResponse(FOLDER / "icon.svg", headers={"Cache-Control": "max-age=600"})


ROUTERS = (
    _open,
    *downloads.ROUTERS,
    *enumerators.ROUTERS,
    *failed.ROUTERS,
    *files.ROUTERS,
    *history.ROUTERS,
    *inbox.ROUTERS,
    *interviews.ROUTERS,
    *login.ROUTERS,
    *logins.ROUTERS,
    *long_work.ROUTERS,
    *monitoring.ROUTERS,
    *payment_lists.ROUTERS,
    *payments.ROUTERS,
    *people.ROUTERS,
    *person.ROUTERS,
    *review.ROUTERS,
    *setup.ROUTERS,
)
