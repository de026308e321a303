"""Turning items into the mentions that callers see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Final

from catalog.catalogue import Catalogue
from catalog.food import NOT_SCORED
from catalog.matching.attributes.amounts import is_in_quantity, is_trace, is_whole_count, read_amount
from catalog.matching.attributes.details import Details
from catalog.matching.items import Item
from catalog.matching.vocabulary.lexicon import special_words
from catalog.mention import Candidate, Mention

AS_SEASONING: Final = {"lemon": "squeeze_of_lemon", "lime": "squeeze_of_lime", "tamarind": "tamarind_seasoning"}


@dataclass(frozen=True)
class Attributes:
    """Builds the mentions of one message."""

    catalogue: Catalogue
    details: Details
    text: str
    language: str

    def mentions(self, items: Sequence[Item]) -> tuple[Mention, ...]:
        mentions = self._mentions(items)
        if len(items) == len(mentions) == 1 and (both := _fruit_or_seasoning(items[0], mentions[0], self.catalogue)):
            return (replace(mentions[0], status="ask", candidates=both, group_only=False),)
        return mentions

    def _mentions(self, items: Sequence[Item]) -> tuple[Mention, ...]:
        mentions: list[Mention] = []
        for item in sorted(items, key=lambda item: item.span):
            if item.placed or not item.negated:
                mentions += (self._mention(item), *self._additions(item, items))
        return tuple(mentions)

    def _mention(self, item: Item) -> Mention:
        amount = read_amount(self.text, item.amount, item.food)
        squeezed = bool(item.amount) and item.is_a("SQUEEZED")
        in_quantity = is_in_quantity(item.amount, amount) or (squeezed and is_whole_count(item.amount))
        in_quantity |= _are_whole_hot_peppers(item)
        trace = squeezed and is_trace(item.amount, amount)
        candidates = tuple(
            self.details.candidate(food, item, in_quantity=in_quantity, trace=trace) for food in item.foods
        )
        sure = item.placed and _score_alike(candidates)
        start, end = item.span
        return Mention(
            words=" ".join(self.text[start:end].split()),
            span=item.span,
            status="sure" if sure else "ask" if candidates else "unknown",
            candidates=candidates,
            group_only=sure and (len(candidates) > 1 or (item.has_unknown_word and not item.is_dish)),
            negated=item.negated,
            amount=amount,
            cooking=self.details.cooking(item),
            source=self.details.source(item),
            parts=self._mentions(item.parts),
            parts_listed=item.parts_listed,
            name_only=item.placed and len(item.terms) == 1,
        )

    def _additions(self, item: Item, items: Sequence[Item]) -> Iterator[Mention]:
        for food, denied in self.details.additions(item):
            # Nothing is implied where the message names the addition itself: "sweet tea with 2 sugars".
            if not any(other.food == food and other.separators & {"with", "no"} for other in items):
                yield Mention(food.name(self.language), item.span, "sure", (Candidate.of(food),), negated=denied)


def _score_alike(candidates: Sequence[Candidate]) -> bool:
    """Whether the candidates all score the same. Dishes do, since the respondent says what was in them."""
    return len({(candidate.food.dish, candidate.group, candidate.probes) for candidate in candidates}) == 1


def _are_whole_hot_peppers(item: Item) -> bool:
    """Whether chillies were eaten whole: "green chillies", or "a pepper" where that word means chili."""
    countable = item.is_plural or (item.head.key in special_words("spice_or_vegetable") and item.is_counted_whole)
    return countable and "#chili" in item.labels and not is_trace(item.amount, None)


def _fruit_or_seasoning(item: Item, mention: Mention, catalogue: Catalogue) -> tuple[Candidate, ...]:
    """Both readings of a sour fruit that was named alone, or none if the words settle which is meant."""
    if not item.food or item.negated or mention.candidates[0].group != NOT_SCORED:
        return ()
    seasoning = catalogue.foods.get(AS_SEASONING.get(item.food.id, ""))
    if not seasoning or is_trace(item.amount, mention.amount) or item.separators & {"with", "into", "recipe"}:
        return ()
    return Candidate(item.food, item.food.group), Candidate(seasoning, NOT_SCORED)
