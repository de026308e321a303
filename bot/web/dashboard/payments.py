"""The pages of payments: settling those that wait for a person, and paying from a list."""

from collections import Counter
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import Depends, Response

from bot.errors import UserError
from bot.operations.downloads import payments_file
from bot.operations.payments import TO_MARK_PAID, mark_paid, paid_in, retry, settle
from bot.operations.roles import Need
from bot.web.dashboard.long_work import start
from bot.web.dashboard.rendering import _, render
from bot.web.dashboard.request import Form, PageRequest, Refusal, Typed, reread_study
from bot.web.dashboard.routing import for_supervisors, go_to
from dialogues.reading.phrases import tidied
from study import tables
from study.payments.reading import count_states, page_of_payments, read_totals
from study.payments.states import STATES, TO_SETTLE
from study.roster.people import find_respondents


@for_supervisors.get("/payments", dependencies=[Depends(reread_study)])
def payments(request: PageRequest, state: Typed = "", id: Typed = "", saved: Typed = "", page: int = 1) -> Response:
    study = request.worker.config.study
    incentives = study.incentives if study else {}
    with request.reading() as connection:
        listed, counts = page_of_payments(connection, state, id, page), count_states(connection)
        people = find_respondents(connection, (row.respondent_id for row in listed.rows))
        # A budget covers a whole country, so a viewer who sees only some of its sites gets no total.
        totals = [each for each in read_totals(connection, incentives) if request.viewer.scope.covers(each.country)]
    choices: dict[str, Any] = {"states": STATES, "state": state, "id": id, "people": people}
    choices |= {"to_settle": TO_SETTLE, "to_mark_paid": TO_MARK_PAID, "has_study": bool(study)}
    return render(request, "payments", page=listed, counts=counts, totals=totals, saved=saved, **choices)


@for_supervisors.post("/payments")
async def settle_payment(request: PageRequest, form: Form) -> Response:
    if (outcome := form.get("outcome")) not in ("paid", "not_paid"):
        raise Refusal(400, "unreadable")
    worker, id, attempt = request.worker, tidied(form.get("payment", "")), form.get("attempt", "")
    await request.require_visible(id, tables.payments)
    request.note(id)
    is_done = await worker.records.run(
        settle, worker.settings, id, attempt, outcome == "paid", request.viewer.name, worker.clock()
    )
    return go_to(f"payments?{request.url.include_query_params(saved=outcome if is_done else 'changed').query}")


async def _require_everyone(request: PageRequest) -> None:
    if request.viewer.scope.is_limited:
        raise Refusal(403, "forbidden")


_WHOLE_STUDY_ONLY = [Depends(_require_everyone)]


@for_supervisors.get("/payments-list", dependencies=_WHOLE_STUDY_ONLY)
def paying_by_list(request: PageRequest) -> Response:
    return _list_page(request)


def _list_page(request: PageRequest, status: int = 200, **values: Any) -> Response:
    with request.reading() as connection:
        counts, countries = count_states(connection), sorted({each.country for each in read_totals(connection, {})})
    return render(request, "payment_lists", status, counts=counts, countries=countries, **{"results": None, **values})


@for_supervisors.post("/payments-list", dependencies=_WHOLE_STUDY_ONLY)
def list_payments(request: PageRequest, form: Form) -> Response:
    work = partial(payments_file, countries=[*filter(None, form.getlist("country"))], again="again" in form)
    return start(request, work, "payments", Need.PEOPLE, is_audited=True)


@for_supervisors.post("/payments-paid", dependencies=_WHOLE_STUDY_ONLY)
def upload_payments(request: PageRequest, form: Form) -> Response:
    upload = form.uploads.get("list")
    if upload is None or (suffix := PurePath(upload.name).suffix.lower()) not in (".csv", ".xlsx"):
        return _list_page(request, 400, form=form, errors={"list": _("Choose the list, as a CSV or Excel file.")})
    with TemporaryDirectory() as folder:
        (path := Path(folder, f"list{suffix}")).write_bytes(upload.content)
        try:
            results = mark_paid(request.worker.settings, paid_in(path, None, "all" in form), request.viewer.name)
        except UserError as error:
            return _list_page(request, 400, form=form, errors={"": str(error).replace(str(path), upload.name)})
    return _list_page(request, results=Counter(results.values()))


@for_supervisors.post("/payments-retry", dependencies=_WHOLE_STUDY_ONLY)
def retry_payments(request: PageRequest) -> Response:
    try:
        retry(request.worker.settings, (), all_failed=True, by=request.viewer.name)
    except UserError:
        return go_to("payments?saved=changed")
    return go_to("payments?saved=not_paid")
