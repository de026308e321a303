"""Starting long work for a viewer, the page of its progress, and fetching its file."""

from typing import Final

from fastapi import Request, Response
from fastapi.responses import FileResponse

from bot.operations.logins import Login
from bot.operations.roles import Need
from bot.operations.tasks import Busy, Work, list_tasks, start_task
from bot.store.tasks import Task, remove_task
from bot.web.dashboard.access import note, note_nothing
from bot.web.dashboard.rendering import render
from bot.web.dashboard.routing import Refusal, Typed, go_to, new_router
from bot.web.requests import worker_of

router = new_router(Need.FIGURES)
ROUTERS = (router,)

QUEUE: Final = "download"
REFRESH: Final = {"Refresh": "2"}


def start(request: Request, work: Work, kind: str, need: Need) -> Response:
    """Blocks. A file that needs more than FIGURES holds identities, and so fetching it is audited."""
    worker, viewer = worker_of(request), request.state.viewer
    if not viewer.may(need):
        raise Refusal(403, "forbidden")
    owner, about = _owner(viewer), {"kind": kind, "need": need.name}
    try:
        task = start_task(worker.settings, worker.database, work, queue=QUEUE, owner=owner, about=about, may_wait=True)
    except Busy:
        raise Refusal(429, "busy") from None
    return go_to(f"download?id={task.id}")


def own_tasks(request: Request) -> list[Task]:
    """Those that the viewer asked for, and would still be allowed to."""
    worker, viewer = worker_of(request), request.state.viewer
    return [
        task
        for task in list_tasks(worker.settings, worker.database)
        if (task.queue, task.owner) == (QUEUE, _owner(viewer)) and viewer.may(Need[task.about["need"]])
    ]


@router.get("/download")
def progress(request: Request, id: Typed = "") -> Response:
    task = _found(request, id)
    response = render(request, "download", task=task)
    response.headers.update(REFRESH if task.state == "running" else {})
    return response


@router.get("/download-file")
def fetch(request: Request, id: Typed = "") -> Response:
    task = _found(request, id)
    if task.state != "done":
        return go_to(f"download?id={task.id}")
    if task.about["need"] != Need.FIGURES.name:
        note(request, action=f"download_{task.about['kind']}")
    path = worker_of(request).settings.tasks_dir / task.id / task.result
    return FileResponse(path, filename=path.name, media_type="application/octet-stream")


@router.post("/download")
def discard(request: Request, id: Typed = "") -> Response:
    remove_task(worker_of(request).settings.tasks_dir, _found(request, id).id)
    note_nothing(request)
    return go_to("downloads")


def _found(request: Request, id: str) -> Task:
    if (task := next((each for each in own_tasks(request) if each.id == id), None)) is None:
        raise Refusal(404, "file_gone")
    return task


def _owner(viewer: Login) -> str:
    return f"{viewer.name} {viewer.scope.model_dump_json()}"
