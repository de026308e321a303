"""What describing words settle about a food: its group, how it was cooked, where it came from, what was added."""

from collections.abc import Iterator, Sequence
from typing import Final, get_args

from catalog.catalogue import Catalogue
from catalog.food import NOT_SCORED, Food, Probe, ProbeAnswer
from catalog.matching.items import Item
from catalog.matching.terms import Term
from catalog.matching.tokens import key_of
from catalog.matching.vocabulary.index import Vocabulary
from catalog.matching.vocabulary.lexicon import cue_forms
from catalog.mention import Candidate, Cooking, Source

# Details that change a food's group: (its group, the detail, the group that it then has).
_MOVES: Final = (
    ("refined_grains", "grain.whole", "whole_grains"),
    ("high_fat_dairy", "milk_fat.low", "low_fat_dairy"),
    ("low_fat_dairy", "milk_fat.whole", "high_fat_dairy"),
    ("red_meat", "cured", "processed_meat"),
    ("poultry_game", "cured", "processed_meat"),
    ("deep_orange_fruits", "unripe", "other_fruits"),
    *((grain, "iced", "sweets") for grain in ("refined_grains", "whole_grains")),
    *((plant, "candied", "sweets") for plant in ("nuts_seeds", "other_fruits", "citrus_fruits", "deep_orange_fruits")),
    *((shape, "of_chocolate", "sweets") for shape in ("eggs", "poultry_game", "fish_shellfish")),
    *((meat, "meatless", "legumes") for meat in ("red_meat", "poultry_game", "processed_meat", "fish_shellfish")),
)
# What a detail says of a drink: (the drink's tag, the detail, the food added, whether it was left out).
_ADDITIONS: Final = (
    ("takes_sugar", "black", "milk", True),
    ("takes_milk", "milky", "milk", False),
    ("takes_sugar", "unsweetened", "sugar", True),
    ("takes_sugar", "sweetened", "sugar", False),
)
# Even the light kinds of these foods have far over 2% fat.
_ALWAYS_FATTY: Final = ("cream", "sour_cream", "whipped_cream", "mascarpone")
_MEATS: Final = ("red_meat", "poultry_game")
_COOKING: Final[tuple[Cooking, ...]] = get_args(Cooking)
_SOURCES: Final[tuple[Source, ...]] = get_args(Source)


class Details:
    def __init__(self, catalogue: Catalogue, vocabulary: Vocabulary) -> None:
        self._foods = catalogue.foods
        self._marks: dict[str, set[str]] = {}
        for probe in catalogue.probes.values():
            for answer in probe.answers:
                for form in (form for cue in answer.cues for form in cue_forms(cue)):
                    self._marks.setdefault(key_of(form), set()).add(_mark(probe, answer))
        self._answer_marks = {mark for marks in self._marks.values() for mark in marks}
        for lexicon in vocabulary.lexicons.values():
            for key, meaning in lexicon.inflected.items():
                if meaning.kind == "detail":
                    self._marks.setdefault(key, set()).update(meaning.roles)

    def is_cue(self, term: Term) -> bool:
        return term.kind == "detail" and not self._answer_marks.isdisjoint(self._marks.get(term.key, ()))

    def answers(self, term: Term, item: Item | None) -> bool:
        """Whether the term answers a probe of the item's food."""
        probes = item.food.probes if item and item.food else ()
        return any(_mark(probe, to) in self._marks.get(term.key, ()) for probe in probes for to in probe.answers)

    def said(self, item: Item) -> set[str]:
        """The details typed outside the food's name, as marks: roles of word lists, and "probe.answer" ids."""
        if len(item.terms) == 1 and not item.remarks and item.terms[0] is item.head:
            return set()
        in_parts = {term for part in item.parts for term in part.terms}
        terms = [
            term for term in (*item.terms, *item.remarks) if term.tokens != item.head.tokens and term not in in_parts
        ]
        return {mark for term in terms for mark in self._marks.get(term.key, ())}

    def named(self, item: Item) -> set[str]:
        """The marks of words inside the food's name, as in "smoked fish" or "black tea"."""
        words = item.head.key.split()
        if len(words) < 2:
            return set()
        marks: set[str] = set()
        start = 0
        while start < len(words):
            end = next(
                (end for end in range(len(words), start, -1) if " ".join(words[start:end]) in self._marks), start + 1
            )
            marks |= self._marks.get(" ".join(words[start:end]), set())
            start = end
        return marks

    def candidate(self, food: Food, item: Item, *, in_quantity: bool, trace: bool) -> Candidate:
        said, scored_as = self.said(item), item.base or food
        if trace or ("seasoning" in food.tags and not in_quantity):
            return Candidate(food, NOT_SCORED)
        if "meatless" in said and scored_as.probes and set(_MEATS).intersection(scored_as.groups):
            return Candidate(food, "legumes")
        if scored_as.probes:
            group, probes = _answered(scored_as.probes, (said, self.named(item)))
            return Candidate(food, _moved(group, said) if group in _MEATS else group, probes)
        return Candidate(food, scored_as.group if scored_as.id in _ALWAYS_FATTY else _moved(scored_as.group, said))

    def cooking(self, item: Item) -> Cooking | None:
        return next((way for marks in (self.said(item), self.named(item)) for way in _COOKING if way in marks), None)

    def source(self, item: Item) -> Source | None:
        """Bought or home-made. A samosa eaten at home may be bought, so "at home" needs a word for frying."""
        said = self.said(item)
        fried_at_home = "at_home" in said and self.cooking(item) in ("fried", "deep_fried")
        return next((source for source in _SOURCES if source in said), "home" if fried_at_home else None)

    def additions(self, item: Item) -> Iterator[tuple[Food, bool]]:
        """The milk or sugar that "black coffee" denies and "sweet tea" implies, and whether it is denied."""
        if not item.food or item.negated:
            return
        said, named = self.said(item), self.named(item)
        for tag, detail, added, denied in _ADDITIONS:
            # In "white tea", "white" names a kind of leaf and does not mean milk.
            meant = detail in said or (detail in named and (detail != "milky" or item.food.id == "coffee"))
            if (
                meant
                and tag in item.food.tags
                and added in self._foods
                and (added == "sugar" or "drink" in item.food.tags)
            ):
                yield self._foods[added], denied


def _mark(probe: Probe, answer: ProbeAnswer) -> str:
    return f"{probe.id}.{answer.id}"


def _answered(probes: tuple[Probe, ...], sources: Sequence[set[str]]) -> tuple[str | None, tuple[Probe, ...]]:
    """The group that the marks settle, or else the probes left to ask. Cues for two answers settle nothing."""
    for place, probe in enumerate(probes):
        cued = ([answer for answer in probe.answers if _mark(probe, answer) in marks] for marks in sources)
        answers = next((answers for answers in cued if answers), [])
        if len(answers) != 1:
            return None, probes[place:]
        if answers[0].group:
            return answers[0].group, ()
    return None, probes


def _moved(group: str | None, said: set[str]) -> str | None:
    return next((to for start, detail, to in _MOVES if start == group and detail in said), group)
