"""The lists of interviews, and each one's own page."""

from fastapi import Request, Response

from bot.operations.roles import Need
from bot.web.dashboard.rendering import render
from bot.web.dashboard.routing import Refusal, Typed, new_router, reading, visible_database
from bot.web.requests import worker_of
from study.monitoring.interview_details import (
    points_of,
    read_original,
    read_score_changes,
    read_status,
    read_transcript,
)
from study.monitoring.listing import ANY_FLAG, Search, count_flagged, count_flags, list_interviews
from study.results import Filters, read_results
from study.review.decisions import read_decisions

router = new_router(Need.PEOPLE)
ROUTERS = (router,)


@router.get("/interviews")
def interviews(
    request: Request,
    id: Typed = "",
    left_at: Typed = "",
    ineligible: bool = False,
    round: Typed = "",
    term: Typed = "",
    page: int = 1,
) -> Response:
    search = Search(id=id, left_at=left_at, ineligible=ineligible, round=round, term=term)
    with reading(request) as connection:
        return render(request, "interviews", page=list_interviews(connection, search, page), search=search)


@router.get("/flagged")
def flagged(request: Request, kind: Typed = "", page: int = 1) -> Response:
    with reading(request) as connection:
        listed = list_interviews(connection, Search(flag=kind or ANY_FLAG), page)
        counts, total = count_flags(connection), count_flagged(connection)
    return render(request, "flagged", page=listed, counts=counts, total=total, kind=kind)


@router.get("/interview")
def interview(request: Request, id: Typed) -> Response:
    results = list(read_results(visible_database(request), Filters(interview_id=id, unfinished=True)))
    if not results:
        raise Refusal(404, "missing")
    with reading(request) as connection:
        original, decisions = read_original(connection, id), read_decisions(connection)
        lines, changes = read_transcript(connection, id, original.channel), read_score_changes(connection, id)
        status = read_status(connection, id)
    # Only a finished interview's foods are queued.
    is_finished = original.status == "finished"
    terms = {food.id: is_finished and decisions.term_under_review(food, original) for food in original.foods}
    score = results[0].record.score or original.score
    details = {"status": status, "terms": terms, "lines": lines, "changes": changes, "points": points_of(score)}
    questions = worker_of(request).context.options.questions
    return render(request, "interview", result=results[0], original=original, questions=questions, **details)
