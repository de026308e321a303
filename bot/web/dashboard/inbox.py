"""The inbox, and each thread's own page."""

from urllib.parse import urlencode

from fastapi import Request, Response

from bot.operations.inbox import LONGEST_REPLY, NotDone, close, current_thread, obstacle_to_reply, reply
from bot.operations.roles import Need
from bot.web.dashboard.access import Viewer, note
from bot.web.dashboard.forms import Form
from bot.web.dashboard.rendering import render
from bot.web.dashboard.routing import Refusal, Typed, go_to, new_router, reading, require_visible
from bot.web.requests import worker_of
from study import tables
from study.inbox.threads import STATUSES, Thread, count_threads, list_threads
from study.roster.people import find_respondents

router = new_router(Need.PEOPLE)
ROUTERS = (router,)


@router.get("/inbox")
def inbox(request: Request, status: Typed = "", page: int = 1) -> Response:
    status = status if status in STATUSES else STATUSES[0]
    with reading(request) as connection:
        listed, counts = list_threads(connection, status, page), count_threads(connection)
        people = find_respondents(connection, (row.respondent_id for row in listed.rows))
    return render(request, "inbox", page=listed, people=people, counts=counts, statuses=STATUSES, status=status)


@router.get("/thread")
async def thread(request: Request, id: Typed) -> Response:
    return await _thread_page(request, await _thread(request, id), "", None)


@router.post("/thread")
async def answer(request: Request, viewer: Viewer, form: Form, id: Typed) -> Response:
    worker, found, text, seen = (
        worker_of(request),
        await _thread(request, id),
        form.get("text", ""),
        form.get("seen", ""),
    )
    note(request, found.respondent_id or "")
    try:
        if form.get("action") == "close":
            await close(worker, found, seen, viewer.name)
            return go_to("inbox")
        await reply(worker, found, seen, viewer.name, text)
    except NotDone as problem:
        return await _thread_page(request, await _thread(request, id), text, problem.reason)
    return go_to(f"thread?{urlencode({'id': id})}#reply")


async def _thread(request: Request, id: str) -> Thread:
    if (found := await current_thread(worker_of(request), id)) is None:
        raise Refusal(404, "missing")
    await require_visible(request, found.entries[-1].id, tables.inbox)
    return found


async def _thread_page(request: Request, found: Thread, draft: str, problem: str | None) -> Response:
    obstacle = await obstacle_to_reply(worker_of(request), found)
    values = {"thread": found, "obstacle": obstacle, "draft": draft, "problem": problem, "longest": LONGEST_REPLY}
    return render(request, "thread", 409 if problem else 200, **values)
