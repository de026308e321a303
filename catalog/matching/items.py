"""An item: one food of a message while its words are being gathered."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

from rapidfuzz.distance import OSA

from catalog.food import DISH, Food
from catalog.matching.rules import is_a
from catalog.matching.terms import Run, Term, distinct
from catalog.matching.tokens import fold, key_of
from catalog.matching.vocabulary.lexicon import Lexicon

_UNPLACED: Final = ("unknown", "word")


@dataclass(eq=False)
class Item:
    """`terms` are the words that are read back, and `remarks` details given apart: "milk, it was skimmed".

    `foods` are only guesses unless it is `placed`. With a `base`, it is scored as that food: millet porridge.
    `link` names the list of the word that ties it to the item before, and `run` is where its words stood.
    `separators` are the kinds of the words and signs that part it from the item before, such as "and" and "comma".
    """

    head: Term
    foods: tuple[Food, ...]
    placed: bool
    terms: list[Term]
    link: str | None = None
    run: Run = field(default_factory=Run)
    in_bare_list: bool = False
    base: Food | None = None
    remarks: list[Term] = field(default_factory=list)
    separators: set[str] = field(default_factory=set)
    negated: bool = False
    amount: Sequence[Term] = ()
    parts: list["Item"] = field(default_factory=list)
    parts_listed: bool = False

    @classmethod
    def of(cls, term: Term, link: str | None = None) -> "Item":
        return cls(term, term.foods, term.kind == "food", [term], link)

    def is_a(self, kind: str) -> bool:
        """Whether it is of that kind, as rules.toml defines it."""
        return is_a(kind, self.labels)

    def prefer(self, tag: str) -> None:
        """Where the word names several foods, keeps those with the tag."""
        if self.placed:
            self.foods = tuple(food for food in self.foods if tag in food.tags) or self.foods

    def absorb(self, other: "Item", foods: tuple[Food, ...] | None = None) -> "Item":
        """Takes over the other's words. It stays the same food, unless the two together name other `foods`."""
        self.terms += other.terms
        self.remarks += other.remarks
        self.parts += other.parts
        self.foods = self.foods if foods is None else foods
        return self

    def ask_with(self, other: "Item") -> "Item":
        """Joins two items into one that is asked about, with the words and the guesses of both."""
        self.foods, self.placed = distinct((*self.foods[:3], *other.foods)), False
        self.terms += other.terms
        self.remarks += other.remarks
        return self

    def ask_whether_in(self, head: "Item", whole: tuple[Food, ...] = ()) -> None:
        """Puts this food in doubt, since it may be only a word in the name of `head`, which stays as it is."""
        self.foods, self.placed = distinct((*(whole or head.foods)[:3], *self.foods)), False
        self.terms += [term for term in head.terms if term not in self.terms]

    def ask_whether_it_is(self, whole: tuple[Food, ...]) -> None:
        """Puts this food in doubt if the longer name `whole` has another group: the milk of "milk, soya"."""
        if whole and not whole[0].dish and not set(whole[0].groups).issubset(self.foods[0].groups):
            self.foods, self.placed = distinct((*whole, *self.foods)), False

    @property
    def food(self) -> Food | None:
        return self.foods[0] if self.placed else None

    @property
    def span(self) -> tuple[int, int]:
        return min(term.start for term in self.terms), max(term.end for term in self.terms)

    @property
    def has_unknown_word(self) -> bool:
        return any(term.kind in _UNPLACED for term in self.terms)

    @property
    def is_dish(self) -> bool:
        return self.placed and self.foods[0].dish

    @property
    def is_named_dish(self) -> bool:
        """Whether it is a dish, and not a vague word such as "fruit"."""
        return self.is_dish and "vague" not in self.foods[0].tags

    @property
    def is_plural(self) -> bool:
        word = self.head.tokens[-1].plain
        return word.endswith("s") and not word.endswith(("ss", "us"))

    @property
    def is_counted(self) -> bool:
        return bool(self.amount) and all(term.number for term in self.amount)

    @property
    def is_counted_whole(self) -> bool:
        """Whether whole pieces are counted: "2 peppers" and "a large pepper", but not "a pinch of pepper"."""
        return any(term.number for term in self.amount) and all(
            term.number or "size" in term.roles for term in self.amount
        )

    @property
    def names_a_sort(self) -> bool:
        """Whether it has a word such as the "kind" of "the orange kind"."""
        return any("sort" in term.roles for term in self.terms)

    @property
    def has_long_name(self) -> bool:
        """Whether more than one word names the food, as in "orange juice"."""
        return sum(len(term.tokens) for term in self.terms if term.kind == "food") > 1

    def is_a_kind_of(self, general: "Item", lexicon: Lexicon) -> bool:
        """Whether the other's word only completes this food's usual name: "evap milk", "laitue romaine"."""
        if not (self.food and general.food) or self.is_dish or general.head.key in self.head.key.split():
            return False
        words = key_of(self.food.name(lexicon.language)).split()
        return len(words) > 1 and general.head.key == words[0 if lexicon.head_first else -1]

    def is_only_a_flavour(self, *, head_first: bool) -> bool:
        """Whether the food is named only as a flavour: "cheese flavour", "goût fraise"."""
        marks = [term for term in self.terms if "flavoured" in term.roles]
        named = [term for term in self.terms if term.kind == "food"]
        return len(named) == 1 and any((term.start < self.head.start) == head_first for term in marks)

    @property
    def general(self) -> Food | None:
        """The kind of thing that a long name says it is: the stew of "okra stew"."""
        heads = (term.foods[0] for term in reversed(self.head.inner) if "head" in term.foods[0].tags)
        return next(
            (head for head in heads if (head.dish, head.group) == (self.foods[0].dish, self.foods[0].group)), None
        )

    @property
    def labels(self) -> set[str]:
        """The labels by which the rules of rules.toml select this item."""
        labels = {f"'{self.head.key}'", *self.head.roles}
        if food := self.food:
            scored_as = self.base or food
            labels |= {f"#{food.id}", *food.tags, *(f"?{probe.id}" for probe in scored_as.probes)}
            labels.add(scored_as.group or (DISH if food.dish else "probed"))
            labels |= {
                f"mesa:{food.mesa}",
                f"dqq:{food.dqq}",
                f"fried:{food.fried}",
                "regional" if food.countries else "worldwide",
                "common" if food.common == 1 else "uncommon",
                "long" if len(self.terms) > 1 or self.head.inner else "short",
            }
            labels.add("rare" if food.common > 2 else "known")
            if any("coated" in term.roles and term.start > self.head.start for term in self.terms):
                labels.add("coating")
            if (food.dish or food.group == "sweets") and (general := self.general):
                labels |= {f"#{general.id}", "head"}
        elif self.head.kind in _UNPLACED and not self._is_near_a_common_food():
            labels.add("unknown")
        return labels

    def _is_near_a_common_food(self) -> bool:
        """Whether the word looks like a common food mistyped, and so is no brand or variety: "bred cheese"."""
        return any(
            OSA.distance(self.head.tokens[0].plain, fold(name.text), score_cutoff=2)
            <= 1 + (len(name.text) > 5 and food.common == 1)
            for food in self.head.foods[:2]
            if food.common <= (2 if len(self.head.key) > 5 else 1)
            for name in food.names
        )
