"""Starting long work for a viewer, the page of its progress, and fetching its file."""

from typing import Final

from fastapi import Response
from fastapi.responses import FileResponse

from bot.operations.logins import Login
from bot.operations.roles import Need
from bot.operations.tasks import Work, list_tasks, start_task
from bot.store.tasks import Task, remove_task
from bot.web.dashboard.rendering import render
from bot.web.dashboard.request import PageRequest, Refusal, Typed
from bot.web.dashboard.routing import for_analysts, go_to

QUEUE: Final = "download"


def start(request: PageRequest, work: Work, kind: str, need: Need, *, is_audited: bool = False) -> Response:
    """Blocks. A file that needs more than FIGURES holds identities, and so fetching it is audited."""
    worker, viewer = request.worker, request.viewer
    if not viewer.may(need):
        raise Refusal(403, "forbidden")
    owner, about = _owner(viewer), {"kind": kind, "need": need.name}
    task = start_task(worker.settings, worker.database, work, queue=QUEUE, owner=owner, about=about, may_wait=True)
    if not is_audited:
        request.note_nothing()
    return go_to(f"download?id={task.id}")


def own_tasks(request: PageRequest) -> list[Task]:
    """Those that the viewer asked for, and would still be allowed to."""
    worker, viewer = request.worker, request.viewer
    return [
        task
        for task in list_tasks(worker.settings, worker.database)
        if (task.queue, task.owner) == (QUEUE, _owner(viewer)) and viewer.may(Need[task.about["need"]])
    ]


@for_analysts.get("/download")
def progress(request: PageRequest, id: Typed = "") -> Response:
    task = _found(request, id)
    return render(request, "download", refresh=2 if task.state == "running" else 0, task=task)


@for_analysts.get("/download-file")
def fetch(request: PageRequest, id: Typed = "") -> Response:
    task = _found(request, id)
    if task.state != "done":
        return go_to(f"download?id={task.id}")
    if task.about["need"] != Need.FIGURES.name:
        request.note(action=f"download_{task.about['kind']}")
    path = request.worker.settings.tasks_dir / task.id / task.result
    return FileResponse(path, filename=path.name, media_type="application/octet-stream")


@for_analysts.post("/download")
def discard(request: PageRequest, id: Typed = "") -> Response:
    remove_task(request.worker.settings.tasks_dir, _found(request, id).id)
    request.note_nothing()
    return go_to("downloads")


def _found(request: PageRequest, id: str) -> Task:
    if (task := next((each for each in own_tasks(request) if each.id == id), None)) is None:
        raise Refusal(404, "file_gone")
    return task


def _owner(viewer: Login) -> str:
    return f"{viewer.name} {viewer.scope.model_dump_json()}"
