"""The lists of interviews, and each one's own page."""

from fastapi import Response

from bot.web.dashboard.rendering import render
from bot.web.dashboard.request import PageRequest, Refusal, Typed
from bot.web.dashboard.routing import for_supervisors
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


@for_supervisors.get("/interviews")
def interviews(
    request: PageRequest,
    id: Typed = "",
    left_at: Typed = "",
    ineligible: bool = False,
    round: Typed = "",
    term: Typed = "",
    page: int = 1,
) -> Response:
    search = Search(id=id, left_at=left_at, ineligible=ineligible, round=round, term=term)
    with request.reading() as connection:
        return render(request, "interviews", page=list_interviews(connection, search, page), search=search)


@for_supervisors.get("/flagged")
def flagged(request: PageRequest, kind: Typed = "", page: int = 1) -> Response:
    with request.reading() as connection:
        listed = list_interviews(connection, Search(flag=kind or ANY_FLAG), page)
        counts, total = count_flags(connection), count_flagged(connection)
    return render(request, "flagged", page=listed, counts=counts, total=total, kind=kind)


@for_supervisors.get("/interview")
def interview(request: PageRequest, id: Typed) -> Response:
    results = list(read_results(request.visible_database, Filters(interview_id=id, unfinished=True)))
    if not results:
        raise Refusal(404, "missing")
    with request.reading() as connection:
        original, decisions = read_original(connection, id), read_decisions(connection)
        lines, changes = read_transcript(connection, id, original.channel), read_score_changes(connection, id)
        status = read_status(connection, id)
    # Only a finished interview's foods are queued.
    is_finished = original.status == "finished"
    terms = {food.id: is_finished and decisions.term_under_review(food, original) for food in original.foods}
    score = results[0].record.score or original.score
    details = {"status": status, "terms": terms, "lines": lines, "revisions": changes, "points": points_of(score)}
    questions = request.worker.context.options.questions
    return render(request, "interview", result=results[0], original=original, questions=questions, **details)
