"""The queue of foods, and the page on which one is classified."""

from collections.abc import Mapping
from urllib.parse import urlencode

from fastapi import Response

from bot.web.dashboard.classifying import Unclear, find_foods, ruling_of
from bot.web.dashboard.rendering import language_of, render
from bot.web.dashboard.request import Form, PageRequest, Refusal, Typed
from bot.web.dashboard.routing import for_supervisors, go_to
from catalog.food import FOOD_GROUPS
from study.review.decisions import DecidedMeanwhile, decide
from study.review.examining import count_waiting
from study.review.queue import Entry, read_entry, read_log, read_queue
from study.review.rulings import EVERYWHERE

# The form's choice of every country but those that have a decision of their own.
ELSEWHERE = "elsewhere"


@for_supervisors.get("/review")
def queue(request: PageRequest, saved: Typed = "", page: int = 1) -> Response:
    with request.reading() as connection:
        listed, waiting = read_queue(connection, page), count_waiting(connection)
        last = read_entry(connection, saved).history[:1] if saved else []
    return render(request, "review", page=listed, waiting=waiting, saved=last[0][0] if last else None)


@for_supervisors.get("/decisions")
def decisions(request: PageRequest, page: int = 1) -> Response:
    with request.reading() as connection:
        return render(request, "decisions", page=read_log(connection, page))


@for_supervisors.get("/food")
def food(request: PageRequest, term: Typed, like: Typed = "") -> Response:
    return _food_page(request, _entry(request, term), like, {}, None)


@for_supervisors.post("/food")
def classify(request: PageRequest, form: Form, term: Typed, like: Typed = "") -> Response:
    worker, entry, scope = request.worker, _entry(request, term), form.get("country", EVERYWHERE)
    country, is_undo = EVERYWHERE if scope == ELSEWHERE else scope, form.get("kind") == "undo"
    if country not in (EVERYWHERE, *entry.countries, *(decision.country for decision, _ in entry.history)):
        raise Refusal(400, "unreadable")
    if not request.viewer.scope.covers(scope):
        raise Refusal(403, "forbidden")
    # A country's own decision would otherwise hide this one there.
    undoing = filter(None, entry.standing) if scope == EVERYWHERE and not is_undo else ()
    try:
        if form.get("seen") != str(len(entry.history)):
            raise DecidedMeanwhile
        ruling = None if is_undo else ruling_of(form, worker.context, language_of(request), country or entry.country)
        now, seen = worker.clock(), len(entry.history)
        decide(worker.database, entry.words, country, ruling, request.viewer.name, now, undoing=undoing, seen=seen)
    except Unclear as problem:
        return _food_page(request, entry, like, form, problem)
    except DecidedMeanwhile:
        return _food_page(request, _entry(request, term), like, form, Unclear("decided_meanwhile"), 409)
    return go_to(f"review?{urlencode({'saved': term})}")


def _entry(request: PageRequest, term: str) -> Entry:
    with request.reading() as connection:
        entry = read_entry(connection, term)
    if not entry.spellings and not entry.history:
        raise Refusal(404, "missing")
    return entry


def _food_page(
    request: PageRequest, entry: Entry, like: str, form: Mapping[str, str], problem: Unclear | None, status: int = 400
) -> Response:
    found = find_foods(request.worker.context, like or entry.words, language_of(request), entry.country)
    choices = {"groups": FOOD_GROUPS, "found": found, "like": like, "form": form}
    scopes = {"scope": form.get("country", _usual_scope(entry)), "elsewhere": ELSEWHERE}
    return render(request, "food", status if problem else 200, entry=entry, problem=problem, **choices, **scopes)


def _usual_scope(entry: Entry) -> str:
    """The form's default country: that of the waiting interviews, or else that of the latest decision."""
    scope = EVERYWHERE if entry.is_waiting else next(iter(entry.standing), EVERYWHERE)
    return ELSEWHERE if scope == EVERYWHERE and any(entry.standing) else scope
