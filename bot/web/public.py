"""The routes that need no login: health checks, the cube pictures, and the page of cubes that an SMS links to."""

from collections.abc import Callable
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
from study.tables import metadata

router = APIRouter()

_read = cache(Path.read_bytes)
_TEMPLATE = Environment(loader=PackageLoader("bot.web"), autoescape=True, trim_blocks=True).get_template("cubes.html")
_HEADERS = {
    "Cache-Control": "public, max-age=3600",
    "Content-Security-Policy": "default-src 'none'; img-src 'self' data:; style-src 'unsafe-inline'",
}


@router.get("/healthz")
async def health(request: Request) -> dict[str, str]:
    """503 while the store is down. SQL is not checked, as interviews go on without it."""
    await worker_of(request).store.note("health")
    return {"status": "ok"}


@router.get("/readyz")
async def ready(request: Request) -> dict[str, str]:
    """503 unless a message could be stored. A full disk, a replica or a partial cluster can still pass /healthz."""
    worker = worker_of(request)
    await worker.store.count("readiness", 1, 60)
    await worker.store.backlog()
    if await worker.roster.has_roster():
        await worker.records.run(_touch_every_table)
    return {"status": "ready"}


def _touch_every_table(connection: Connection) -> None:
    """Reads no row, but waits for each table's lock as a real query would."""
    connection.execute(select(*(select(table).where(false()).exists() for table in metadata.sorted_tables)))


def cubes_router(context_of: Callable[[], Context], cubes_dir: Path | None) -> APIRouter:
    router = APIRouter()

    # Twilio fetches a picture with both HEAD and GET.
    @router.api_route("/pictures/{name}.jpg", methods=["GET", "HEAD"])
    async def picture(name: str) -> Response:
        if name not in PICTURES:
            raise HTTPException(404)
        return Response(_read(picture_path(name, cubes_dir)), media_type="image/jpeg", headers=_HEADERS)

    # Phones ask with HEAD to preview a link.
    @router.api_route("/cubes", methods=["GET", "HEAD"])
    async def cubes(lang: str = "") -> HTMLResponse:
        context, asked = context_of(), lang.strip().lower()
        voice = Voice(context.wording(asked if asked in context.wordings else asked.partition("-")[0]), sms=False)
        page = _TEMPLATE.render(
            language=voice.wording.language,
            text=voice.say("cube.page"),
            measures={number: voice.say(f"measure.{measure.id}") for number, measure in BY_CUBE.items()},
        )
        return HTMLResponse(page, headers=_HEADERS)

    return router
