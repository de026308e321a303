"""What is known so far about the day that she recalls. Every question follows from this alone.

A turn copies the day and reads it thousands of times, which is far quicker with dataclasses than with models.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import Final, Literal, get_args

from catalog.food import Fried
from dialogues.reading.phrases import singular

Occasion = Literal["breakfast", "morning_snack", "lunch", "afternoon_snack", "dinner", "evening_snack"]
OCCASIONS: Final[tuple[Occasion, ...]] = get_args(Occasion)
MAIN_MEALS: Final[tuple[Occasion, ...]] = ("breakfast", "lunch", "dinner")

Basis = Literal["matched", "group_only", "chosen", "self_placed", "enumerator_placed", "assumed", "unplaced"]
Extra = Literal["milk", "sugar", "oil", "frying"]


@dataclass(frozen=True, slots=True, kw_only=True)
class FoodFacts:
    """A copy of a catalogue entry, so that editing the catalogue cannot change an interview under way."""

    id: str | None = None
    name: str
    group: str | None = None
    probes: tuple[str, ...] = ()
    dish: bool = False
    fried: Fried = "never"
    dqq: int | None = None
    mesa: str | None = None
    tags: tuple[str, ...] = ()
    # The entry's own group and questions, before her words settled any. This tells whether the entry was edited since.
    listed_as: str | None = None


@dataclass(slots=True)
class Item:
    """One food at one occasion. It has no `food` until she has picked a candidate or placed it."""

    id: int
    words: str
    occasion: Occasion | None = None
    dish_id: int | None = None
    food: FoodFacts | None = None
    basis: Basis = "matched"
    # Her first spelling, if she typed the food again, and whether `words` is a known name of the food.
    first_words: str | None = None
    exact: bool = True
    candidates: tuple[FoodFacts, ...] = ()
    kind: str | None = None
    probe_answers: dict[str, str] = field(default_factory=dict)
    parts_known: bool = False
    # Ingredients that she said the dish lacked, and so are not assumed.
    left_out: tuple[str, ...] = ()
    # She said that the food differed between occasions, or that it is to be asked apart from other foods.
    differed: bool = False
    ask_alone: bool = False
    # The food has no occasion, and asking for one would not help.
    time_forgotten: bool = False
    # Her message left open whether she ate it, or named again a food that was on her list.
    doubt: Literal["eaten", "repeated"] | None = None
    # An unknown word beside known foods. It is shown at the read-back, and asked about only if she says it is a food.
    stray: bool = False
    amount_words: str | None = None
    grams: float | None = None
    ml: float | None = None
    frying: Literal["possible", "deep", "no", "bought", "home"] | None = None
    source: Literal["bought", "home"] | None = None
    extras_settled: tuple[Extra, ...] = ()

    @property
    def group(self) -> str | None:
        return self.food.group if self.food else None

    @property
    def is_dish(self) -> bool:
        return bool(self.food and self.food.dish)

    def working_copy(self) -> "Item":
        copy = Item(*_values_of_item(self))
        copy.probe_answers = self.probe_answers.copy()
        return copy

    def has_tag(self, tag: str) -> bool:
        return bool(self.food and tag in self.food.tags)

    def same_food(self, other: "Item") -> bool:
        """Whether two items are one food. For a general word such as "stew", her words must agree too."""
        if singular(self.words) == singular(other.words):
            return True
        known = self.food and other.food and self.food.id and self.food.id == other.food.id
        return bool(known) and not self.has_tag("head")


_values_of_item = attrgetter(*(each.name for each in fields(Item)))


@dataclass(frozen=True, slots=True)
class Amount:
    """Her answer for one group, and the items that it covered."""

    method: Literal["cubes", "brief", "stated"]
    covers: tuple[int, ...]
    cube: int | None = None
    as_big: bool | None = None
    level: int | None = None
    grams: float | None = None
    # The lowest and the highest level that her comparisons still allow, until they meet in `level`.
    bounds: tuple[int, int] | None = None
    # The answer rests on a list of several groups, and on no question of its own.
    from_list: bool = False
    # The number that she sent for a cube could be a count of the food.
    may_be_count: bool = False


@dataclass(slots=True)
class Day:
    items: dict[int, Item] = field(default_factory=dict)
    next_id: int = 1
    occasions: dict[Occasion, Literal["told", "forgotten"]] = field(default_factory=dict)
    last_occasion: Occasion | None = None
    # A message that may be this meal or a correction of the last.
    doubtful_text: str | None = None
    review: Literal["first", "again", "adding", "confirmed"] = "first"
    removing: tuple[int, ...] = ()
    extras_settled: tuple[Extra, ...] = ()
    oil_used: bool = False
    finding_fried: Literal["likely", "all"] | None = None
    amounts: dict[str, Amount] = field(default_factory=dict)
    # How she answered each list of amounts, and the group and level that were asked again to check a run of them.
    list_answers: tuple[Literal["none", "no", "some", "all"], ...] = ()
    checked: tuple[str, int] | None = None

    def __post_init__(self) -> None:
        # Going back restores a removed item at the end.
        self.items = dict(sorted(self.items.items()))

    @property
    def foods(self) -> list[Item]:
        """In the order in which they were named."""
        return list(self.items.values())

    @property
    def last_meal(self) -> Occasion | None:
        """The occasion of the food that she named last."""
        return self.foods[-1].occasion if self.items else None

    def working_copy(self) -> "Day":
        """A copy for one turn to change, which shares only what is immutable."""
        items = {key: item.working_copy() for key, item in self.items.items()}
        return replace(self, items=items, occasions=self.occasions.copy(), amounts=self.amounts.copy())

    def add(self, words: str, occasion: Occasion | None, dish_id: int | None = None) -> Item:
        item = Item(id=self.next_id, words=words, occasion=occasion, dish_id=dish_id)
        self.items[item.id] = item
        self.next_id += 1
        return item

    def parts(self, dish: Item) -> list[Item]:
        return [item for item in self.foods if item.dish_id == dish.id]

    def dish_of(self, item: Item) -> Item | None:
        return self.items.get(item.dish_id or 0)

    def at(self, occasion: Occasion | None) -> list[Item]:
        return [item for item in self.foods if item.occasion == occasion and item.dish_id is None]

    def remove(self, item: Item) -> None:
        for part in self.parts(item):
            self.remove(part)
        self.items.pop(item.id, None)

    def repeat(self, item: Item, occasion: Occasion | None, dish_id: int | None = None) -> Item:
        """Adds the same food at another occasion, without its amount."""
        parts = self.parts(item)
        blank = self.add(item.words, occasion, dish_id)
        copy = self.items[blank.id] = replace(
            item.working_copy(), id=blank.id, occasion=occasion, dish_id=dish_id, amount_words=None, grams=None, ml=None
        )
        for part in parts:
            self.repeat(part, occasion, copy.id)
        return copy


def main_meal_of(occasion: Occasion) -> Occasion:
    """The main meal that an occasion is asked with when there are three meal questions: a snack's is the one before."""
    return MAIN_MEALS[OCCASIONS.index(occasion) // 2]


def by_food(items: Iterable[Item]) -> list[list[Item]]:
    """The items grouped by food, so that a food eaten twice is asked about once, unless she said that it differed."""
    sets: list[list[Item]] = []
    for item in items:
        same = next((s for s in sets if _asked_together(s[0], item)), None)
        if same:
            same.append(item)
        else:
            sets.append([item])
    return sets


def _asked_together(one: Item, other: Item) -> bool:
    is_same_time = (one.occasion, one.dish_id) == (other.occasion, other.dish_id)
    return one.same_food(other) and (is_same_time or not (one.differed or other.differed))


def ids(items: Iterable[Item]) -> tuple[int, ...]:
    return tuple(item.id for item in items)
