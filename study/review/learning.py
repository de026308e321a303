"""The catalogue's third layer: what review has decided."""

from collections.abc import Iterable
from dataclasses import replace

from catalog.catalogue import Catalogue
from catalog.dqq import dqq_group
from catalog.food import Food
from catalog.matching.tokens import key_of
from catalog.names import Name
from catalog.workbook.precedence import Collisions
from dialogues.mesa.links import food_of_group
from study.review.rulings import Decision, Ruling

_WELL_KNOWN = 2


def learn(base: Catalogue, decisions: Iterable[Decision]) -> Catalogue:
    """As in a workbook, a name that is added wins over the same name of another food."""
    foods = dict(base.foods)
    for decision in sorted(decisions, key=lambda decision: (decision.term, decision.country)):
        ruling, names = decision.ruling, _names(decision)
        if ruling is None or not key_of(decision.words):
            continue
        if ruling.food_id is None:
            foods[decision.food_id] = _new_food(decision, ruling, names, base)
        elif known := foods.get(ruling.food_id):
            foods[known.id] = replace(known, names=(*known.names, *names))
    return Catalogue(Collisions(foods, base.foods).settle(foods), base.probes, base)


def _names(decision: Decision) -> tuple[Name, ...]:
    """A word for everywhere gets languages, as a name with none counts as foreign and would be asked about."""
    if decision.country:
        return (Name(decision.words, None, (decision.country,)),)
    return Name(decision.words, "en"), Name(decision.words, "fr")


def _new_food(decision: Decision, ruling: Ruling, names: tuple[Name, ...], base: Catalogue) -> Food:
    group = None if ruling.dish else ruling.groups[0]
    return Food(
        id=decision.food_id,
        names=names,
        group=group,
        probes=(),
        dish=ruling.dish,
        ingredients=tuple(key for key in ruling.ingredients if key in base.foods and not base.foods[key].dish),
        core=(),
        fried="never",
        dqq=dqq_group(None, group) if group else None,
        mesa=food_of_group(group),
        unit_g=None,
        common=_WELL_KNOWN,
        countries=(decision.country,) if decision.country else (),
        tags=frozenset({"drink"} if group in ("juice", "sugar_sweetened_beverages") else ()),
    )
