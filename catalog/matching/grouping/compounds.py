"""Telling the foods of one run apart: "banana cake" is one food, and "rice beans" two."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final

from catalog.catalogue import Catalogue
from catalog.food import NOT_SCORED, Food
from catalog.matching.attributes.details import Details
from catalog.matching.grouping.describing import Describing
from catalog.matching.items import Item
from catalog.matching.rules import Rules
from catalog.matching.terms import Run, Term, distinct
from catalog.matching.vocabulary.lexicon import Lexicon, special_words

_VEGAN_BY_DQQ: Final[Mapping[int | None, str]] = {14: "vegan cheese", 15: "vegan yogurt", 25: "vegan milk"}


@dataclass(frozen=True)
class Compounds:
    catalogue: Catalogue
    rules: Rules
    details: Details
    lexicon: Lexicon
    foods_named: Callable[[str], tuple[Food, ...]]

    @property
    def head_first(self) -> bool:
        return self.lexicon.head_first

    def items(self, run: Run) -> list[Item]:
        """The foods of a run, or none if it held only details."""
        items = Describing(self.details, self.head_first).items(run.terms)
        in_bare_list = len(items) > 2
        for item in items:
            item.in_bare_list, item.run = in_bare_list, run
            if item is not items[-1] and not self.head_first:
                item.prefer("seasoning")  # Before another food it is a seasoning: "chilli prawns".
            self.rename(item)
            item.parts += self._parts_in_name(item)
        place = len(items) - 1
        while place > 0:
            if merged := self._merge(items[place - 1], items[place]):
                items[place - 1 : place + 1] = [merged]
                place = min(place, len(items) - 1)
            else:
                place -= 1
        for item in items:
            if item.head.kind == "detail" and item.foods and item.is_plural:
                # A plural detail left over is a food: "yogurt seeds".
                item.head, item.placed = replace(item.head, kind="food"), True
        return [item for item in items if item.head.kind != "detail"]

    def named(self, head: Item, qualifier: Item) -> tuple[Food, ...]:
        """The food whose name is those of the two items, in the language's order."""
        keys = (head.head.key, qualifier.head.key)
        return self.foods_named(" ".join(keys if self.head_first else keys[::-1]))

    def rename(self, item: Item) -> None:
        """Gives an item the name that it makes with a detail out of place: "beans, green", "sweet boiled potato"."""
        for term in (*item.terms, *item.remarks) if item.placed else ():
            # Once "sweet" has made it a sweet potato, "baked" must not make it a baked potato.
            if term.kind == "detail" and set(item.foods[0].groups) == set((item.head.foods or item.foods)[0].groups):
                detail, name = term.key, item.head.key
                foods = self.foods_named(f"{detail} {name}") or self.foods_named(f"{name} {detail}")
                item.foods = foods if foods and foods[0].dish == item.is_dish else item.foods
            if "stuffed" in term.roles and item.is_a("VEGETABLE"):
                item.foods = self._stuffed(item, term) or item.foods
            if "dairy_free" in term.roles and (substitute := _VEGAN_BY_DQQ.get(item.foods[0].dqq)):
                item.foods = self.foods_named(substitute) or item.foods

    def _stuffed(self, vegetable: Item, detail: Term) -> tuple[Food, ...]:
        """The stuffed dish of a vegetable, looked up without its colour: "stuffed peppers" for red ones too."""
        words = vegetable.head.key.split()
        return self.foods_named(f"{words[0]} {detail.key}" if self.head_first else f"{detail.key} {words[-1]}")

    def settle_counted_pepper(self, item: Item) -> None:
        """Takes a counted "pepper" for the vegetable rather than the spice."""
        is_spice = item.is_counted_whole and item.food and item.food.group == NOT_SCORED
        if is_spice and item.head.key in special_words("spice_or_vegetable"):
            item.foods = self.foods_named("bell pepper") or item.foods

    def join_flavours(self, first: Item, second: Item) -> Item | None:
        """One food across an "and": "salt and vinegar crisps", "jus d'orange et de mangue"."""
        joined = "and" in second.separators and second.separators <= {"and", "of"} and not second.amount
        if not (joined and first.placed and second.placed):
            return None
        head, flavour = (first, second) if self.head_first else (second, first)
        if self.head_first:
            tied = "of" in second.separators and head.has_long_name
        else:
            poured = any(term.measure for term in first.amount) and "drink" in head.labels
            shared = flavour.is_a("SHARED_FLAVOUR") or head.is_a("MIXES_FLAVOURS")
            tied = head.has_long_name and not flavour.is_plural and (poured or shared)
        if self.rules.compound(head.labels, flavour.labels) in (None, "both"):
            return None
        if tied:
            return head.absorb(flavour)
        stands_alone = flavour.is_plural or flavour.has_long_name or flavour.is_counted
        if head.has_long_name and not self.head_first and not stands_alone:
            flavour.ask_whether_in(head)  # "pork and beef sausage"
        return None

    def settle_by_side(self, item: Item, side: Item) -> None:
        """Lets a dip settle the food before it: the chips of "chips and salsa" are corn chips."""
        if item.is_a("BARE_CHIPS") and side.is_a("CORN_CHIP_DIP"):
            item.foods = self.foods_named("tortilla chip") or item.foods

    def specify(self, item: Item, aside: Item) -> Item | None:
        """Joins a food and an aside that says which kind: "cheese (cheddar)", "sweet potato, the orange kind"."""
        if not (item.placed and aside.placed):
            return None
        if one := self._qualify(item, aside):
            return one
        if "and" in aside.separators or item.is_dish or not aside.names_a_sort:
            return None
        if aside.head.key in special_words("fruit_or_colour") or item.is_a("PRODUCT"):
            return item.absorb(aside)  # a colour or a flavour
        aside.ask_whether_in(item)
        return None

    def draw_from(self, part: Item, source: Item) -> bool:
        """Makes one food of "seeds from a pomegranate" and "the juice of 2 oranges"."""
        if not (source.placed and part.is_a("DRAWN_FROM_A_PLANT")):
            return False
        if named := self.named(part, source):
            part.absorb(source, named)
        return bool(named)

    def take_two_flavours(self, items: list[Item], found: Sequence[Item]) -> bool:
        """Gives a snack the flavours that follow it: "Walkers cheese and onion"."""
        if len(items) < 2 or len(found) > 1 or not items[-2].is_a("SALTY_SNACK"):
            return False
        first, second = items[-1], found[0]
        if first.separators or first.amount or second.amount or second.separators != {"and"}:
            return False
        if not all(Item.of(item.head).is_a("SNACK_FLAVOUR") for item in (first, second)):
            return False
        items[-2].absorb(first).absorb(second)
        items.pop()
        return True

    def _parts_in_name(self, item: Item) -> list[Item]:
        """The foods in a dish's name that its recipe confirms: beef in "beef stew", but no seeds in "sauce graine"."""
        if not item.is_named_dish or not all(food.dish for food in item.foods):
            return []
        usual = [self.catalogue.foods[food] for food in item.foods[0].ingredients if food in self.catalogue.foods]
        groups = {group for food in usual for group in food.groups} if item.general else set()
        return [
            Item.of(term)
            for term in item.head.inner
            if term.foods[0] in usual or groups.intersection(term.foods[0].groups)
        ]

    def _merge(self, left: Item, right: Item) -> Item | None:
        if not left.placed and not right.placed:
            if left.foods and right.foods and any(_is_a_doubted_name(item) for item in (left, right)):
                return None
            return left.absorb(right, distinct((*left.foods, *right.foods)))
        if left.food and left.food == right.food and left.head.key != right.head.key:
            return left.absorb(right)  # two names for one food: "eggs sunny side up"
        kind, general = (right, left) if self.head_first else (left, right)
        if not (right.link or left.in_bare_list) and kind.is_a_kind_of(general, self.lexicon):
            return kind.absorb(general)
        if "coating" in left.labels and not right.link:
            return self._qualify(right, left)
        if named := self._named_backwards(left, right):
            return left.absorb(right, named)
        if left.placed and right.is_only_a_flavour(head_first=self.head_first) and not left.is_dish:
            return left.absorb(right)  # "crisps cheese flavour"
        flavour = any("flavoured" in term.roles for term in right.terms)
        head_may_be_last = not right.link and (not self.head_first or right.is_a("PART_OF_PLANT"))
        if head_may_be_last and (merged := self._qualify(right, left, flavour=flavour and not self.head_first)):
            merged.link = left.link
            return merged
        if not (right.link or self.head_first or left.is_a("MAY_COME_FIRST")):
            return None
        return self._qualify(left, right, flavour=flavour and self.head_first, loose=not right.link)

    def _named_backwards(self, left: Item, right: Item) -> tuple[Food, ...]:
        """The food whose name is the two words reversed: "seeds pumpkin", "sauce soy"."""
        if self.head_first or right.link or left.in_bare_list or not left.is_a("SELDOM_ALONE"):
            return ()
        return self.named(left, right)

    def _qualify(self, head: Item, qualifier: Item, *, flavour: bool = False, loose: bool = False) -> Item | None:
        if "vague" in head.labels and not qualifier.placed and not loose:
            head.foods = ()  # An unknown fruit is one food, and none of the usual fruits.
            return head.ask_with(qualifier)
        relation = _relation_of(head, qualifier, head_first=self.head_first)
        answers = not loose and "plural" not in relation and self.details.answers(qualifier.head, head)
        if (flavour or answers) and head.placed and qualifier.placed and not head.is_dish:
            return head.absorb(qualifier)
        gives = self.rules.compound(head.labels, qualifier.labels | relation, loose=loose)
        if gives == "qualifier":
            qualifier.link = head.link
            return qualifier.absorb(head)
        if gives == "base":
            head.base = qualifier.base or qualifier.food
        if gives in ("head", "base"):
            return head.absorb(qualifier)
        if gives and (food := self.catalogue.foods.get(gives.partition("#")[2])):
            return self._as_other_food(head, qualifier, food, ask=gives.startswith("ask "))
        return None if gives or loose or head.is_dish or qualifier.is_dish else _one_question(head, qualifier)

    def _as_other_food(self, head: Item, qualifier: Item, food: Food, *, ask: bool) -> Item:
        if head.head.kind == "detail":  # the "paste" of "beef paste" is no item by itself
            head, qualifier = qualifier, head
        if ask:
            head.foods = (food, *head.foods)
            return head.ask_with(qualifier)
        if food.dish:
            head.parts += [qualifier, Item.of(head.head)] if head.is_a("STAPLE") else [qualifier]
        return head.absorb(qualifier, (food,))


def _is_a_doubted_name(item: Item) -> bool:
    """Whether the item is a known name in doubt, and so likelier a food of its own than half of an unknown name."""
    return "named" in item.head.roles and len(item.head.key) > 3


def _relation_of(head: Item, qualifier: Item, *, head_first: bool) -> set[str]:
    labels = {qualifier.link} if qualifier.link else set()
    if qualifier.in_bare_list and not qualifier.link:
        labels.add("listed")
    if qualifier.is_plural and (qualifier.span < head.span or not (head_first or qualifier.link)):
        labels.add("plural")
    if head.food and qualifier.food and head.food.group and head.food.group == qualifier.food.group:
        labels |= set() if qualifier.food.tags & {"head", "seasoning"} else {"alike"}
    return labels


def _one_question(head: Item, qualifier: Item) -> Item | None:
    """Joins two items into one question where they may name an unlisted food: "caviar d'aubergine"."""
    unknown_head = not head.placed and (head.head.kind == "word" or qualifier.link)
    if not unknown_head and not (qualifier.link == "of" and qualifier.placed):
        return None
    return head.ask_with(qualifier)
