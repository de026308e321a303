"""The page of payments, on which those that wait for a person are settled."""

from typing import Annotated

from fastapi import Depends, Request, Response

from bot.operations.payments import TO_MARK_PAID, settle
from bot.operations.roles import Need
from bot.web.dashboard.access import Viewer, note
from bot.web.dashboard.forms import Form
from bot.web.dashboard.rendering import render
from bot.web.dashboard.routing import Refusal, Typed, go_to, new_router, reading, require_visible
from bot.web.requests import worker_of
from dialogues.reading.phrases import tidied
from study import tables
from study.payments.reading import count_states, page_of_payments, read_totals
from study.payments.states import STATES, TO_SETTLE
from study.protocol import Incentive
from study.roster.people import find_respondents

router = new_router(Need.PEOPLE)
ROUTERS = (router,)


async def _incentives(request: Request) -> dict[str, Incentive]:
    config = worker_of(request).config
    await config.reread_study()
    return config.study.incentives if config.study else {}


@router.get("/payments")
def payments(
    request: Request,
    viewer: Viewer,
    incentives: Annotated[dict[str, Incentive], Depends(_incentives)],
    state: Typed = "",
    id: Typed = "",
    saved: Typed = "",
    page: int = 1,
) -> Response:
    with reading(request) as connection:
        listed, counts = page_of_payments(connection, state, id, page), count_states(connection)
        people = find_respondents(connection, (row.respondent_id for row in listed.rows))
        # A budget is a whole country's, so what is left of it cannot be told from a part.
        totals = [each for each in read_totals(connection, incentives) if viewer.scope.covers(each.country)]
    choices: dict[str, object] = {"states": STATES, "state": state, "id": id, "people": people}
    choices |= {
        "to_settle": TO_SETTLE,
        "to_mark_paid": TO_MARK_PAID,
        "has_study": bool(worker_of(request).config.study),
    }
    return render(request, "payments", page=listed, counts=counts, totals=totals, saved=saved, **choices)


@router.post("/payments")
async def settle_payment(request: Request, viewer: Viewer, form: Form) -> Response:
    if (outcome := form.get("outcome")) not in ("paid", "not_paid"):
        raise Refusal(400, "unreadable")
    worker, id, attempt = worker_of(request), tidied(form.get("payment", "")), form.get("attempt", "")
    await require_visible(request, id, tables.payments)
    note(request, id)
    is_done = await worker.records.run(
        settle, worker.settings, id, attempt, outcome == "paid", viewer.name, worker.clock()
    )
    return go_to(f"payments?{request.url.include_query_params(saved=outcome if is_done else 'changed').query}")
