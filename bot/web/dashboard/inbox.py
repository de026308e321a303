"""The inbox, and each thread's own page."""

from urllib.parse import urlencode

from fastapi import Response

from bot.operations.inbox import LONGEST_REPLY, NotDone, close, current_thread, obstacle_to_reply, reply
from bot.web.dashboard.rendering import render
from bot.web.dashboard.request import Form, PageRequest, Typed, or_404
from bot.web.dashboard.routing import for_supervisors, go_to
from study import tables
from study.inbox import STATUSES, Thread, count_threads, list_threads
from study.roster.people import find_respondents


@for_supervisors.get("/inbox")
def inbox(request: PageRequest, status: Typed = "", page: int = 1) -> Response:
    status = status if status in STATUSES else STATUSES[0]
    with request.reading() as connection:
        listed, counts = list_threads(connection, status, page), count_threads(connection)
        people = find_respondents(connection, (row.respondent_id for row in listed.rows))
    return render(request, "inbox", page=listed, people=people, counts=counts, statuses=STATUSES, status=status)


@for_supervisors.get("/thread")
async def thread(request: PageRequest, id: Typed) -> Response:
    return await _thread_page(request, await _thread(request, id), "", None)


@for_supervisors.post("/thread")
async def answer(request: PageRequest, form: Form, id: Typed) -> Response:
    worker, found = request.worker, await _thread(request, id)
    text, seen = form.get("text", ""), form.get("seen", "")
    request.note(found.respondent_id or "")
    try:
        if form.get("action") == "close":
            await close(worker, found, seen, request.viewer.name)
            return go_to("inbox")
        await reply(worker, found, seen, request.viewer.name, text)
    except NotDone as problem:
        return await _thread_page(request, await _thread(request, id), text, problem.reason)
    return go_to(f"thread?{urlencode({'id': id})}#reply")


async def _thread(request: PageRequest, id: str) -> Thread:
    found = or_404(await current_thread(request.worker, id))
    await request.require_visible(found.entries[-1].id, tables.inbox)
    return found


async def _thread_page(request: PageRequest, found: Thread, draft: str, problem: str | None) -> Response:
    obstacle = await obstacle_to_reply(request.worker, found)
    values = {"thread": found, "obstacle": obstacle, "draft": draft, "problem": problem, "longest": LONGEST_REPLY}
    return render(request, "thread", 409 if problem else 200, **values)
