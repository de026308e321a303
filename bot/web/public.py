"""For load balancers and container health checks."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader
from sqlalchemy import Connection, false, select

from bot.web.requests import worker_of
from dialogues.engine.context import Context
from dialogues.gdqs.measures import BY_CUBE
from dialogues.wording.voice import Voice
from media.cubes.pictures import PICTURES, picture_path
from study.database import DatabaseUnavailable
from study.tables import metadata

router = APIRouter()


@router.get("/healthz")
async def health(request: Request) -> dict[str, str]:
    """503 while the store is away. SQL is not asked: interviews go on without it."""
    await worker_of(request).store.note("health")
    return {"status": "ok"}


@router.get("/readyz")
async def ready(request: Request) -> dict[str, str]:
    """503 unless a message could be kept: a full disk, a replica or a cluster with a node down answers only some."""
    worker = worker_of(request)
    await worker.store.count("readiness", 1, 60)
    await worker.store.backlog()
    if await worker.roster_check.has_roster():
        try:
            await worker.roll.sql(_touch_every_table)
        except DatabaseUnavailable:
            raise HTTPException(503, "The database is unavailable.", {"Retry-After": "2"}) from None
    return {"status": "ready"}


def _touch_every_table(connection: Connection) -> None:
    """It reads no row, but waits for each table's lock as a real query would."""
    connection.execute(select(*(select(table).where(false()).exists() for table in metadata.sorted_tables)))


_read = cache(Path.read_bytes)


@router.api_route("/pictures/{name}.jpg", methods=["GET", "HEAD"])
async def picture(name: str, request: Request) -> Response:
    if name not in PICTURES:
        raise HTTPException(404)
    path = picture_path(name, worker_of(request).settings.cubes_dir)
    return Response(_read(path), media_type="image/jpeg", headers={"Cache-Control": "public, max-age=3600"})


_TEMPLATE = Environment(loader=PackageLoader("bot.web"), autoescape=True, trim_blocks=True).get_template("cubes.html")
_HEADERS = {
    "Cache-Control": "public, max-age=3600",
    "Content-Security-Policy": "default-src 'none'; img-src 'self' data:; style-src 'unsafe-inline'",
}


def router_for(context: Context) -> APIRouter:
    router = APIRouter()

    # Phones ask with HEAD to preview a link.
    @router.api_route("/cubes", methods=["GET", "HEAD"])
    async def cubes(lang: str = "") -> HTMLResponse:
        asked = lang.strip().lower()
        voice = Voice(context.wording(asked if asked in context.wordings else asked.partition("-")[0]), sms=False)
        page = _TEMPLATE.render(
            language=voice.wording.language,
            text=voice.say("cube.page"),
            measures={number: voice.say(f"measure.{measure.id}") for number, measure in BY_CUBE.items()},
        )
        return HTMLResponse(page, headers=_HEADERS)

    return router
