"""Doubting neighbours that no rule joins, but that may still be one food: "onion bagel", "milk almond"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Final

from catalog.food import NOT_SCORED, Food
from catalog.matching.items import Item
from catalog.matching.rules import Rules, is_a
from catalog.matching.terms import distinct
from catalog.matching.tokens import fold
from catalog.matching.vocabulary.lexicon import special_words

_MOST_IN_A_NAME: Final = 4


@dataclass(frozen=True)
class NeighbourDoubts:
    rules: Rules
    head_first: bool
    foods_named: Callable[[str], tuple[Food, ...]]

    def doubted(self, items: list[Item], *, counted: bool, served: bool, bare: bool) -> list[Item]:
        items = self._by_rules(items, counted=counted, served=served)
        if len(items) == 2 and self._doubt_listed_name(*items):
            return items
        _doubt_words_of_a_title(items)
        if bare and not any(item.is_named_dish for item in items):
            self._doubt_flavours(items)
            if len(items) == 2 and not items[1].link:
                (self._doubt_odd_pair if all(item.placed for item in items) else self._doubt_by_unknown_word)(*items)
            self._doubt_unlisted_name(items)
        for item in items:
            if item.is_only_a_flavour(head_first=self.head_first) and not item.is_a("PRODUCT"):
                item.placed = False
            if self._may_be_a_sweet(item):
                item.foods, item.placed = (*item.foods, *self.foods_named("sweet")), False
            has_biscuit_shape = any(term.key in special_words("biscuit_shape") for term in item.terms)
            if has_biscuit_shape and "processed_meat" in item.labels:
                # Sausages share their towns' names with biscuits.
                item.foods, item.placed = (*item.foods, *self.foods_named("biscuit")), False
        return items

    def _doubt_listed_name(self, first: Item, second: Item) -> bool:
        """Doubts two foods that together spell a third, even one that is unlikely locally: "soda bread"."""
        if not (first.placed and second.placed) or second.link:
            return False
        typed = "".join(token.plain for item in (first, second) for token in item.head.tokens)
        named = tuple(
            food
            for food in self.foods_named(f"{first.head.key} {second.head.key}")
            if food.common < 3 and any(fold(name.text) == typed and not name.countries for name in food.names)
        )
        head, qualifier = (first, second) if self.head_first else (second, first)
        if not named or self.rules.compound(head.labels, qualifier.labels) == "both":
            return False
        if not _changes_nothing(qualifier, head):
            qualifier.ask_whether_in(head, named)
        head.ask_whether_it_is(named)
        return not (first.placed and second.placed)

    def _doubt_flavours(self, items: list[Item]) -> None:
        """Doubts foods that may be a product's flavours, on either side: "smoothie kale mango", "pork leek sausage"."""
        for product, *others in (items, items[::-1]) if 1 < len(items) <= _MOST_IN_A_NAME else ():
            place = "trailing" if product is items[0] else "leading"
            flavours = [other for other in others if other.placed and not _changes_nothing(other, product)]
            # In English a flavour is singular, so the berries of "yogurt berries" were eaten for themselves.
            if not self.head_first and any(flavour.is_plural for flavour in flavours):
                continue
            if all(self.rules.doubt(_labels_of_name(product), other.labels | {place}) == "head" for other in flavours):
                for flavour in flavours:
                    flavour.ask_whether_in(product)

    def _doubt_odd_pair(self, first: Item, second: Item) -> None:
        """Doubts two foods that are seldom listed together, and so may be one name: "mushroom chestnut"."""
        leads = self.head_first or first.is_a("NAMED_BEFORE_ITS_FLAVOUR")
        head, qualifier = (first, second) if leads else (second, first)
        if self._is_usual_pair(first, second):
            return
        named = self._spelt_by(first, second)
        head.ask_whether_it_is(named)
        if qualifier.foods[0].group != NOT_SCORED:
            self._doubt_which(head, qualifier, named)
        elif not leads:
            head.ask_whether_in(qualifier)

    def _spelt_by(self, first: Item, second: Item) -> tuple[Food, ...]:
        keys = (first.head.key, second.head.key)
        return self.foods_named(" ".join(keys[::-1])) or self.foods_named(" ".join(keys))

    def _doubt_which(self, head: Item, qualifier: Item, named: tuple[Food, ...]) -> None:
        """Asks about the qualifier, and about the head too if that could just as well be the flavour."""
        own = qualifier.foods
        qualifier.ask_whether_in(head, (*named, *head.foods))
        if head.is_a("SELDOM_THE_HEAD"):
            head.foods, head.placed = distinct((*head.foods, *own)), False

    def _is_usual_pair(self, first: Item, second: Item) -> bool:
        if (first.foods[0].group, first.foods[0].probes) == (second.foods[0].group, second.foods[0].probes):
            return True
        plural = {"plural"} if first.is_plural and not self.head_first else set()
        # Outside English, people often drop the link inside a name: "saucisson pistache".
        may_be_one = self.head_first or "borrowed" in first.head.roles | second.head.roles
        may_be_one |= any(not food.dish for food in self._spelt_by(first, second))
        paired = {"paired"} if may_be_one else {"paired", "apart"}
        return "both" in (
            self.rules.doubt(first.labels, second.labels | paired | {"second"}),
            self.rules.doubt(second.labels, first.labels | paired | plural),
        )

    def _doubt_by_unknown_word(self, first: Item, second: Item) -> None:
        """Doubts a food beside an unknown word, which may name a dish of that food: "prawn balchao"."""
        head, qualifier = (first, second) if self.head_first else (second, first)
        if "unknown" in head.labels and qualifier.is_a("FILLING"):
            qualifier.placed = False
        elif "unknown" in qualifier.labels and head.is_a("SELDOM_BY_AN_UNKNOWN_WORD"):
            head.placed = False

    def _may_be_a_sweet(self, item: Item) -> bool:
        """Whether an adjective after a fruit may be the name of a sweet: "cherry crisp"."""
        after = (term for term in item.terms if term.start > item.head.start)
        return any("also_a_sweet" in term.roles for term in after) and item.is_a("IN_PASTRY")

    def _by_rules(self, items: list[Item], *, counted: bool, served: bool) -> list[Item]:
        """Applies the `doubt` rules. Three foods are a list, unless under one amount: "a cup of apple nut oatmeal"."""
        if len(items) < 2 or (len(items) > 2 and not counted):
            return items
        if any(item.is_named_dish for item in items):
            return items
        if len(items) == 2 and self._doubt_second(*items):
            return items
        head, *qualifiers = items if self.head_first else reversed(items)
        for qualifier in qualifiers:
            place = qualifier.link or head.link or ("after" if self.head_first else "before")
            doubt = self._doubt(head, qualifier, {place, "served"} if served else {place})
            if doubt == "neither" and len(items) == 2:
                head.link = items[0].link
                return [head.ask_with(qualifier)]
            if doubt == "each" and len(items) == 2:
                head.placed = qualifier.placed = False
            elif doubt in ("head", "neither") and head.placed:
                qualifier.ask_whether_in(head)
        return items

    def _doubt(self, head: Item, qualifier: Item, relation: set[str]) -> str | None:
        if not qualifier.placed or (qualifier.is_plural and not self.head_first) or _changes_nothing(qualifier, head):
            return None
        labels = qualifier.labels | relation
        if self.rules.compound(head.labels, labels) == "both":
            return None
        return self.rules.doubt(head.labels, labels)

    def _doubt_second(self, first: Item, second: Item) -> bool:
        """Asks about the second food if it would qualify the first, given a linking word or the other order."""
        if not (first.placed and second.placed) or second.link or second.is_a("ADDED"):
            return False
        if (second.is_plural and not self.head_first) or _changes_nothing(second, first):
            return False
        joins = self.rules.compound(first.labels, second.labels) not in (None, "both")
        if (joins and not first.is_a("STAPLE")) or self._doubt(first, second, {"after"}) == "head":
            head, kind = first.head.key, second.head.key
            named = self.foods_named(f"{head} {kind}" if self.head_first else f"{kind} {head}")
            self._doubt_which(first, second, named)
            first.ask_whether_it_is(named)
        return not second.placed

    def _doubt_unlisted_name(self, items: Sequence[Item]) -> None:
        """Doubts the foods among a few bare words that may be a name that the catalogue lacks: "barley pops"."""
        if not 1 < len(items) <= _MOST_IN_A_NAME:
            return
        for head, item in pairwise(items):
            if item.link and head.placed and item.placed and self._may_make_another_food(head, item):
                item.ask_whether_in(head)
        is_list = not any(item.link for item in items[1:])
        if not self._may_be_one(items, is_list=is_list):
            return
        for item in items:
            opens = is_list and (item is items[0] or items[0].head.kind != "food")
            if item.is_a("CHANGED_BY_A_NAME") and not (opens and item.is_a("OPENS_A_LIST")):
                item.placed = False
        self._offer_a_dish(items)

    def _may_be_one(self, items: Sequence[Item], *, is_list: bool) -> bool:
        if len(items) == 2 or not is_list:
            return not all(item.placed for item in items)
        if any(not item.placed and item.head.kind == "food" for item in items):
            return True
        placed = [item for item in items if item.placed]
        odd = (pair for pair in pairwise(placed) if not self._is_usual_pair(*pair))
        order = {"head_first"} if self.head_first else set()
        return any(is_a("SELDOM_IN_A_LIST", item.labels | order) for pair in odd for item in pair)

    def _may_make_another_food(self, head: Item, qualifier: Item) -> bool:
        """Whether two linked foods may name a third: "chou au praliné" is no cabbage, but "riz au thon" is both."""
        return self.rules.doubt(head.labels, qualifier.labels | {"linked"}) != "both"

    def _offer_a_dish(self, items: Sequence[Item]) -> None:
        """Offers "mixed dish" too where meat or fish stands with something savoury."""
        named = [Item.of(item.head) for item in items]
        if any(word.is_a("FLESH") for word in named) and not any(word.is_a("APART") for word in named):
            for item in [item for item in items if not item.placed and item.head.kind == "food"][:1]:
                item.foods = distinct((*item.foods, *self.foods_named("mixed dish")))


def _labels_of_name(item: Item) -> set[str]:
    return item.labels if item.placed else {"unplaced"} if item.has_unknown_word else set()


def _doubt_words_of_a_title(items: list[Item]) -> None:
    """Doubts a borrowed or mistyped name beside an unknown word, since the two may name some other food."""
    unknown = {place for place, item in enumerate(items) if not item.placed and item.head.kind == "unknown"}
    if any(item.is_dish for item in items):
        return
    for place, item in enumerate(items):
        if unknown & {place - 1, place + 1} and item.food and item.food.group != NOT_SCORED:
            item.placed = not item.head.roles & {"borrowed", "guessed"}


def _changes_nothing(qualifier: Item, head: Item) -> bool:
    """Whether the score is the same with the qualifier as a food of its own."""
    food = qualifier.foods[0]
    if "seasoning" in food.tags or food.group == NOT_SCORED:
        return True
    return head.food is not None and (food.group, food.probes) == (head.food.group, head.food.probes)
