"""Turning the runs of a message into its items, with the details and denials that reach across separators."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from catalog.food import Food
from catalog.matching.grouping.compounds import Compounds
from catalog.matching.items import Item
from catalog.matching.terms import Run, are_bare, distinct, roles_of
from catalog.matching.vocabulary.lexicon import special_words


def group_items(runs: Sequence[Run], compounds: Compounds) -> list[Item]:
    items: list[Item] = []
    foodless: list[Run] = []
    separators: set[str] = set()
    bare = are_bare(runs)
    for previous, run, following in zip([None, *runs], runs, [*runs[1:], None], strict=False):
        separators |= run.separators
        if found := compounds.items(run):
            found[0].separators, found[0].amount = separators, run.amount
            found[0].negated = _is_denied(run, found[0], items[-1] if items else None)
            if any(term.key in special_words("glass") for term in run.amount):
                found[0].prefer("drink")  # The squash of "a glass of squash" is the drink.
            compounds.settle_counted_pepper(found[0])
            _add(found, items, compounds, drawn=_follows_of_or_from(run, previous))
            separators = set()
        elif run.negated or not run.terms:
            continue
        elif following and "chatter" in separators and _leads_into(run, following):
            # A verb describes the food after it: "I bought a samosa".
            following.terms[:0] = [
                replace(term, roles=term.roles | {"aside"}) for term in run.terms if term.kind == "detail"
            ]
        elif items and _is_remark(run, separators) and not _is_another_food(run, items[-1]):
            items[-1].remarks += run.terms
            compounds.rename(items[-1])
            separators -= {"with", "recipe"}
        else:
            foodless.append(run)
            separators.add("chatter")
    items += _unexplained(foodless, items, compounds, alone=bare and len(runs) == 1)
    return _without_repeating_emoji(sorted(items, key=lambda item: item.span))


def _leads_into(run: Run, following: Run) -> bool:
    return bool(following.terms) and following.separators <= {"article"} and not run.amount


def _follows_of_or_from(run: Run, previous: Run | None) -> bool:
    if not previous or not previous.terms:
        return False
    return run.separators - {"article"} == (set() if previous.terms[-1].kind == "of" else {"place"})


def _add(found: list[Item], items: list[Item], compounds: Compounds, *, drawn: bool) -> None:
    if items and not items[-1].negated and not found[0].negated:
        if _take_as_flour_of(items[-1], found):
            return
        if (drawn and compounds.draw_from(items[-1], found[0])) or compounds.take_two_flavours(items, found):
            items += found[1:]
            return
        compounds.settle_by_side(items[-1], found[0])
        separators, amount = items[-1].separators, items[-1].amount
        aside = "open" in found[0].separators or found[0].names_a_sort
        if one := (compounds.specify if aside else compounds.join_flavours)(items[-1], found[0]):
            one.separators, one.amount = separators, amount
            items[-1], found = one, found[1:]
    items += found


def _is_remark(run: Run, separators: set[str]) -> bool:
    """Whether a run of details describes the food before it: "egg, boiled", "samosa from a stall"."""
    return not separators & {"and", "stop"} and not run.is_served and all(term.kind != "everyday" for term in run.terms)


def _is_another_food(run: Run, before: Item) -> bool:
    """Whether a run of details names a food of its own: "rice, neck", "tea, roasted root mix"."""
    roles = roles_of(run.terms)
    is_cut = "cut" in roles and before.is_a("GRAIN")
    is_cut |= "of_flesh" in roles and before.is_a("PLANT")
    is_cut |= _is_cut_of_something(run)
    return is_cut or ("form" in roles and len(run.terms) > 1)


def _is_cut_of_something(run: Run) -> bool:
    """Whether the run has a cut of meat and "of". What follows "a leg of" is an animal, whatever else it may mean."""
    return any("of_flesh" in cut.roles and link.kind == "of" for cut, link in pairwise(run.terms))


def _is_denied(run: Run, item: Item, before: Item | None) -> bool:
    if run.negated:
        return run.terms[0].kind != "everyday"  # A frequent word after a denial cancels it: "sans oublier le café".
    if not before or not before.negated or run.amount:
        return False
    # "without milk and sugar" denies both, but "no sugar and bread" only the sugar.
    added = item.head.is_addition
    separators = run.separators - {"article", "of"}
    return separators == {"or"} or (separators == {"and"} and added and "article" not in run.separators)


def _take_as_flour_of(item: Item, found: Sequence[Item]) -> bool:
    """Lets a flour settle the food made of it, and be no second food: "ugali made with millet flour"."""
    if len(found) > 1 or not found[0].separators & {"recipe", "open"} or not item.food:
        return False
    flour = found[0]
    if not (item.is_a("MADE_OF_FLOUR") and flour.is_a("FLOUR")):
        return False
    item.base = flour.base or flour.food
    item.remarks += [term for term in flour.terms if term.kind == "detail"]
    return True


def _unexplained(foodless: Sequence[Run], items: Sequence[Item], compounds: Compounds, *, alone: bool) -> list[Item]:
    """An unknown food for each run that describes one but names none: "a leg", "a bowl of morning magic"."""
    has_flesh = any(item.is_a("FLESH") for item in items)
    unexplained = []
    for run in foodless:
        roles = roles_of(run.terms)
        kinds = {term.kind for term in run.terms}
        # Alone, what only looks like a detail, or is one in another language, may be a brand.
        is_cue = not items and ("unsure" in roles or any(map(compounds.details.is_cue, run.terms)))
        is_food = "brand" in roles and (not items or bool(run.amount))  # "I had a Chinese"
        # A message of nothing but describing words names some food: "extra mature".
        is_food |= alone and len(run.terms) > 1 and "plain" in run.terms[0].roles and "everyday" not in kinds
        is_cut = ("cut" in roles and not has_flesh) or (_is_cut_of_something(run) and run.terms[-1].kind != "of")
        if is_cue or is_food or is_cut or run.is_served or roles & {"form", "unnamed"}:
            guesses = distinct((*_wine_of_colour(run, compounds), *(food for term in run.terms for food in term.foods)))
            unexplained.append(Item(run.terms[0], guesses, False, run.terms, separators={"stop"}, amount=run.amount))
    return unexplained


def _wine_of_colour(run: Run, compounds: Compounds) -> tuple[Food, ...]:
    """The wine that a colour alone may mean: "a glass of red", "un verre de rouge"."""
    colour = run.terms[0].key
    return compounds.foods_named(f"{colour} wine") or compounds.foods_named(f"vin {colour}")


def _without_repeating_emoji(items: Sequence[Item]) -> list[Item]:
    """Drops an emoji that only repeats the food beside it."""
    kept: list[Item] = []
    for item in items:
        if not (kept and "emoji" in item.head.roles | kept[-1].head.roles and item.food == kept[-1].food):
            kept.append(item)
        elif "emoji" not in item.head.roles:
            kept[-1] = item
    return kept
