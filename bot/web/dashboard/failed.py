"""The page of messages that could not be delivered, and sending them again."""

from collections import Counter

from fastapi import Request, Response

from bot.errors import UserError
from bot.operations.failed import Result, resend_failed
from bot.operations.roles import Need
from bot.web.dashboard.forms import Form
from bot.web.dashboard.rendering import render
from bot.web.dashboard.routing import new_router, visible_database
from bot.web.requests import worker_of
from study.failures import read_failures
from study.monitoring.paging import page_of

router = new_router(Need.PEOPLE)
ROUTERS = (router,)


@router.get("/failed")
def failed(request: Request, page: int = 1) -> Response:
    return _page(request, page, None)


def _page(request: Request, number: int, results: Counter[Result] | None) -> Response:
    newest_first = read_failures(visible_database(request))[::-1]
    return render(request, "failed", page=page_of(newest_first, number), results=results)


@router.post("/failed")
def resend(request: Request, form: Form, page: int = 1) -> Response:
    visible = {failure.id for failure in read_failures(visible_database(request))}
    ids = visible if "all" in form else visible.intersection(form.getlist("id"))
    try:
        results = resend_failed(worker_of(request).settings, ids) if ids else {}
    except UserError:
        # Someone else has just sent one of them again.
        results = {}
    return _page(request, page, Counter(results.values()))
