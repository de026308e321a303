"""Finished interviews made to order, for tests of review."""

from datetime import timedelta

from dialogues.engine.recording import record_of
from dialogues.engine.turn import begin
from dialogues.gdqs.result import eaten
from dialogues.recall.day import OCCASIONS, Amount, FoodFacts, ids
from study.events import Turn
from study.review.revising import revise
from study.review.rulings import EVERYWHERE, Decision, Decisions, as_food, term_of
from study.saving import save_events
from testkit.turns import NOW, default_context


def record_with(foods, amounts=None, *, id="one", country="KE", oil=False, bought=(), parts=None, **changes):
    """`foods` gives each word's group, "dish" or None. One that starts with "z" is not in the catalogue.

    An amount is a cube, a cube with its follow-up, or the name of a range. Left out, it is cube 10.
    """
    state = begin(id, channel="sms", country=country, timezone="UTC", now=NOW)
    day, items = state.day, {}
    day.occasions, day.oil_used = dict.fromkeys(OCCASIONS, "told"), oil
    for words, group in foods.items():
        whole, is_known = items.get((parts or {}).get(words)), not words.lower().startswith("z")
        item = items[words] = day.add(words, "lunch", whole.id if whole else None)
        kind = {"dish": True} if group == "dish" else {"group": group}
        item.food = FoodFacts(id=words if is_known else None, name=words, **kind)
        item.basis = "matched" if is_known else "self_placed" if group else "unplaced"
        item.frying = "bought" if words in bought else None
    for group, members in eaten(day).items():
        day.amounts[group] = _amount((amounts or {}).get(group, 10), ids(members))
    ended = {"status": "finished", "finished_at": NOW, "turns": 20}
    return record_of(default_context(), state.model_copy(update=ended | changes))


def _amount(answer, covers):
    if isinstance(answer, str):
        return Amount(method="brief", covers=covers, level=("low", "middle", "high", "very_high").index(answer))
    cube, as_big = answer if isinstance(answer, tuple) else (answer, None)
    return Amount(method="cubes", covers=covers, cube=cube, as_big=as_big)


def known_as(food_id):
    catalogue = default_context().catalogue
    return as_food(catalogue.foods[food_id], catalogue)


def decision(words, ruling, country=EVERYWHERE):
    return Decision(words, NOW, "supervisor", term_of(words), country, words, ruling)


def revised(record, **rulings):
    decisions = Decisions(decision(words, ruling) for words, ruling in rulings.items())
    return revise(record, decisions.for_foods(record))


def store(database, record, address=None, seconds=()):
    """With a reply of hers after each of those seconds."""
    times = [NOW + timedelta(seconds=sum(seconds[:count])) for count in range(len(seconds) + 1)]
    facts = {"kind": "text", "said": "1", "replies": (), "record": record, "address": address}
    save_events(database, [Turn(id=f"{record.id}-{record.turns}-{n}", at=at, **facts) for n, at in enumerate(times)])
