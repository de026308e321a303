"""The page of messages that could not be delivered, and sending them again."""

from collections import Counter

from fastapi import Response

from bot.errors import UserError
from bot.operations.failed import Result, resend_failed
from bot.web.dashboard.rendering import render
from bot.web.dashboard.request import Form, PageRequest
from bot.web.dashboard.routing import for_supervisors
from study.failures import read_failures
from study.paging import page_of


@for_supervisors.get("/failed")
def failed(request: PageRequest, page: int = 1) -> Response:
    return _page(request, page, None)


def _page(request: PageRequest, number: int, results: Counter[Result] | None) -> Response:
    newest_first = read_failures(request.visible_database)[::-1]
    return render(request, "failed", page=page_of(newest_first, number), results=results)


@for_supervisors.post("/failed")
def resend(request: PageRequest, form: Form, page: int = 1) -> Response:
    visible = {failure.id for failure in read_failures(request.visible_database)}
    ids = visible if "all" in form else visible.intersection(form.getlist("id"))
    try:
        results = resend_failed(request.worker.settings, ids) if ids else {}
    except UserError:
        # Someone else has just sent one of them again.
        results = {}
    return _page(request, page, Counter(results.values()))
