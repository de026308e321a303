"""The queue of foods, and the page on which one is classified."""

import re
from collections.abc import Mapping
from urllib.parse import urlencode

from fastapi import Response

from bot.web.dashboard.rendering import render
from bot.web.dashboard.request import Form, PageRequest, Refusal, Typed
from bot.web.dashboard.routing import for_supervisors, go_to
from catalog.food import FOOD_GROUPS, LEARNED, Food
from catalog.mention import Mention, TooMuchTextError
from dialogues.engine.context import Context
from dialogues.reading.phrases import blanked, tidied, words_of
from study.review.decisions import DecidedMeanwhile, decide
from study.review.examining import count_waiting
from study.review.queue import Entry, read_entry, read_log, read_queue
from study.review.rulings import EVERYWHERE, Ruling, as_dish, as_food, as_group

# The form's choice of every country but those that have a decision of their own.
ELSEWHERE = "elsewhere"
MOST_FOUND = 8
_SEPARATOR = re.compile(r"[,;+&\n]|\b(?:and|with|et|avec)\b", re.IGNORECASE)


class Unclear(Exception):
    """`food.html` has a text for each reason."""

    def __init__(self, reason: str, words: str = "") -> None:
        self.reason, self.words = reason, words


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
        ruling = None if is_undo else _ruling_of(form, worker.context, request.language, country or entry.country)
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
    found = _find_foods(request.worker.context, like or entry.words, request.language, entry.country)
    choices = {"groups": FOOD_GROUPS, "found": found, "like": like, "form": form}
    scopes = {"scope": form.get("country", _usual_scope(entry)), "elsewhere": ELSEWHERE}
    return render(request, "food", status if problem else 200, entry=entry, problem=problem, **choices, **scopes)


def _usual_scope(entry: Entry) -> str:
    """The form's default country: that of the waiting interviews, or else that of the latest decision."""
    scope = EVERYWHERE if entry.is_waiting else next(iter(entry.standing), EVERYWHERE)
    return ELSEWHERE if scope == EVERYWHERE and any(entry.standing) else scope


def _ruling_of(form: Mapping[str, str], context: Context, language: str, country: str) -> Ruling:
    """What the reviewer typed and chose, as a ruling."""
    catalogue = context.catalogue.base or context.catalogue
    match form.get("kind"):
        case "group" if form.get("group") in FOOD_GROUPS:
            return as_group(form["group"])
        case "food" if form.get("food") in catalogue.foods:
            return as_food(catalogue.foods[form["food"]], catalogue)
        case "dish":
            names = filter(None, map(str.strip, _SEPARATOR.split(tidied(form.get("ingredients", "")))))
            foods = {food.id: food for name in names for food in _ingredients(context, name, language, country)}
            return as_dish(list(foods.values()))
    raise Unclear("nothing")


def _find_foods(context: Context, text: str, language: str, country: str) -> list[tuple[Food, Ruling]]:
    """The catalogue foods that the text may mean, each with the ruling that choosing it would make."""
    catalogue = context.catalogue.base or context.catalogue
    ids = dict.fromkeys(each.food.id for found in _read(context, text, language, country) for each in found.candidates)
    foods = [catalogue.foods[id] for id in ids if id in catalogue.foods]
    return [(food, as_food(food, catalogue)) for food in foods[:MOST_FOUND]]


def _read(context: Context, text: str, language: str, country: str) -> tuple[Mention, ...]:
    try:
        return context.matcher.read(text, language, country)
    except TooMuchTextError:
        return ()


def _ingredients(context: Context, name: str, language: str, country: str) -> list[Food]:
    """Reads the name in the first language that accounts for every word, as the browser's may not be the reviewer's."""
    for each in dict.fromkeys((language, *context.options.languages, "en")):
        mentions = _read(context, name, each, country)
        is_whole = not words_of(blanked(name, (mention.span for mention in mentions)))
        if mentions and is_whole and all(map(_is_single_food, mentions)):
            return [mention.candidates[0].food for mention in mentions]
    raise Unclear("ingredient", name)


def _is_single_food(mention: Mention) -> bool:
    if mention.status != "sure" or mention.negated or (mention.group_only and len(words_of(mention.words)) > 1):
        return False
    food = mention.candidates[0].food
    return not (food.dish or food.id.startswith(LEARNED))
