"""A word that names no food, in a bare list, may be what was eaten, and the food beside it only its flavour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from catalog.catalogue import Catalogue
from catalog.matching.attributes.details import Details
from catalog.matching.items import Item
from catalog.matching.rules import Rules, products_of
from catalog.matching.terms import Run, Term, distinct

_MOST_IN_A_NAME: Final = 5


@dataclass(frozen=True)
class LeftoverWords:
    catalogue: Catalogue
    rules: Rules
    details: Details
    head_first: bool

    def doubt(self, items: Sequence[Item], run: Run) -> None:
        """Puts a food in doubt where a leftover word may name the product: "Sunny peach", "dôme framboise"."""
        counted = any(term.number for term in run.amount)
        for term in (*run.terms, *(() if counted else run.amount)) if len(run.terms) <= _MOST_IN_A_NAME else ():
            item = min(items, key=lambda item: max(item.span[0] - term.end, term.start - item.span[1]))
            if not item.placed or term is item.head or not (labels := self._labels(term, item)):
                continue
            food = Item.of(item.head) if item.foods == item.head.foods else item
            if (offers := self.rules.leftover(food.labels, labels)) is not None:
                item.terms += [] if term in item.terms else [term]
                item.placed = False
                self._offer(item, offers or products_of(food.labels))

    def offer_products(self, items: Sequence[Item]) -> None:
        """Where a food and an unknown word are one question, the menu also holds what is often made of that food."""
        for item in items:
            named = next((term for term in item.terms if term.kind == "food"), None)
            if named and not item.placed and item.has_unknown_word:
                item.foods = distinct((*item.foods[:2], named.foods[0], *item.foods[2:3]))
                self._offer(item, products_of(Item.of(named).labels))

    def _offer(self, item: Item, ids: Sequence[str]) -> None:
        foods = self.catalogue.foods
        item.foods = distinct((*item.foods, *(foods[food] for food in ids if food in foods)))

    def _labels(self, term: Term, item: Item) -> set[str]:
        """The labels by which the `leftover` rules select a word. A word with no labels raises no doubt."""
        in_heads_place = (term.start < item.head.start) == self.head_first
        opens = in_heads_place and self.head_first
        labels = {f"'{term.key}'", "opening" if opens else "closing" if in_heads_place else "modifying"}
        labels |= set() if term.tokens[-1].plain.endswith("s") else {"singular"}
        if term.kind in ("everyday", "word"):
            if len(term.key) < 3 or not term.key.isalpha() or (not opens and _tells_how(term)):
                return labels
            return labels | {"ordinary", *(("uncommon",) if term.kind == "word" else term.roles)}
        if term.kind == "amount":
            touches = max(item.span[0] - term.end, term.start - item.span[1]) <= 1
            return labels | term.roles if touches else set()
        if term.kind != "detail" or (term in item.terms) == ("form" in term.roles):
            return set()
        return labels | term.roles if item.foods == item.head.foods and not self.details.answers(term, item) else labels


def _tells_how(term: Term) -> bool:
    return len(term.key) > 5 and "manner" in term.roles
