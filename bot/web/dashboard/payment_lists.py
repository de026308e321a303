"""Paying from a list: taking the list, uploading it marked, and retrying all that the gateway refused."""

from collections import Counter
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import Depends, Request, Response

from bot.errors import UserError
from bot.operations.downloads import payments_file
from bot.operations.payments import mark_paid, paid_in, retry
from bot.operations.roles import Need
from bot.web.dashboard.access import Viewer
from bot.web.dashboard.forms import Form
from bot.web.dashboard.long_work import start
from bot.web.dashboard.rendering import render, translator
from bot.web.dashboard.routing import Refusal, go_to, new_router, reading
from bot.web.requests import worker_of
from study.payments.reading import count_states, read_totals


async def _sees_everyone(viewer: Viewer) -> None:
    if viewer.scope.is_limited:
        raise Refusal(403, "forbidden")


router = new_router(Need.PEOPLE)
router.dependencies.append(Depends(_sees_everyone))
ROUTERS = (router,)


@router.get("/payments-list")
def paying_by_list(request: Request) -> Response:
    return _page(request)


def _page(request: Request, status: int = 200, **values: Any) -> Response:
    with reading(request) as connection:
        counts, countries = count_states(connection), sorted({each.country for each in read_totals(connection, {})})
    return render(request, "payment_lists", status, counts=counts, countries=countries, **{"results": None, **values})


@router.post("/payments-list")
def list_payments(request: Request, form: Form) -> Response:
    work = partial(payments_file, countries=[*filter(None, form.getlist("country"))], again="again" in form)
    return start(request, work, "payments", Need.PEOPLE)


@router.post("/payments-paid")
def upload_payments(request: Request, viewer: Viewer, form: Form) -> Response:
    upload, _ = form.uploads.get("list"), translator(request)
    if upload is None or (suffix := PurePath(upload.name).suffix.lower()) not in (".csv", ".xlsx"):
        return _page(request, 400, form=form, errors={"list": _("Choose the list, as a CSV or Excel file.")})
    with TemporaryDirectory() as folder:
        (path := Path(folder, f"list{suffix}")).write_bytes(upload.content)
        try:
            results = mark_paid(worker_of(request).settings, paid_in(path, None, "all" in form), viewer.name)
        except UserError as error:
            return _page(request, 400, form=form, errors={"": str(error).replace(str(path), upload.name)})
    return _page(request, results=Counter(results.values()))


@router.post("/payments-retry")
def retry_payments(request: Request, viewer: Viewer) -> Response:
    try:
        retry(worker_of(request).settings, (), all_failed=True, by=viewer.name)
    except UserError:
        return go_to("payments?saved=changed")
    return go_to("payments?saved=not_paid")
