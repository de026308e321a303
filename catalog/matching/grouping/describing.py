"""Giving each detail and brand in a run to the food that it describes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import OSA

from catalog.matching.attributes.details import Details
from catalog.matching.items import Item
from catalog.matching.terms import Term
from catalog.matching.tokens import key_of
from catalog.matching.vocabulary.languages import FALLBACK
from catalog.matching.vocabulary.lexicon import BRANDS


@dataclass(frozen=True)
class Describing:
    details: Details
    head_first: bool

    def items(self, terms: Sequence[Term]) -> list[Item]:
        return self._gather(self._settled(_settle_brands(terms, head_first=self.head_first)))

    def _settled(self, terms: Sequence[Term]) -> list[Term]:
        """Turns words that describe a neighbouring food into details, such as "roast" and most dictionary words."""
        foods = [place for place, term in enumerate(terms) if term.kind == "food" and not _also_describes(term)]
        settled = list(terms)
        for place, term in enumerate(terms if foods else ()):
            in_heads_place = place < foods[0] if self.head_first else place > foods[-1]
            may_be_food = in_heads_place or foods[0] < place < foods[-1]
            describing_word = term.kind == "word" and (not may_be_food or term.is_adjective_or_verb)
            if describing_word or (term.kind == "food" and _also_describes(term) and self._describes(terms, place)):
                settled[place] = replace(term, kind="detail", foods=())
        if foods and foods[0] == 2 and self._names_the_food(*terms[:3]):
            settled[0] = replace(terms[0], kind="word", roles=frozenset())
        return settled

    def _names_the_food(self, word: Term, link: Term, food: Term) -> bool:
        """Whether the word before a link names the real food: "succès aux noix" is not walnuts."""
        if "made_with" in link.roles:
            return word.kind == "everyday" or (word.kind == "detail" and Item.of(food).is_a("IN_PASTRY"))
        return self.head_first and link.kind == "of" and word.kind == "everyday" and "uncommon" in word.roles

    def _describes(self, terms: Sequence[Term], place: int) -> bool:
        """Whether a food word is a detail here: "igname bouillie" is boiled yam, "bouillie lait" porridge and milk."""
        if not self.head_first:
            return True
        linked = place + 2 < len(terms) and terms[place + 1].kind == "of"
        beside = terms[place + 2] if linked else terms[max(place - 1, 0)]
        kind = "FLESH" if linked else "COOKED_WHOLE"
        return beside is not terms[place] and Item.of(beside).is_a(kind)

    def _gather(self, terms: Sequence[Term]) -> list[Item]:
        """An item for each word that may name a food, with the details around it."""
        items: list[Item] = []
        waiting: list[Term] = []
        for term in terms:
            if term.kind in ("detail", "everyday", "of") and "form" not in term.roles:
                waiting.append(term)
                continue
            item = Item.of(term, link=next((min(other.roles) for other in waiting if other.kind == "of"), None))
            self._share(waiting, items[-1] if items else None, item)
            items.append(item)
            waiting = []
        if items:
            self._share(waiting, items[-1], None)
        return items

    def _share(self, between: Sequence[Term], before: Item | None, after: Item | None) -> None:
        link = next((place for place, term in enumerate(between) if term.kind == "of"), None)
        for place, term in enumerate(between):
            goes_back = place < link if link is not None else self._goes_back(term, before, after)
            owner = before if before and (goes_back or not after) else after
            if owner and term.kind == "detail":
                (owner.remarks if term.roles & {"bought", "at_home", "aside"} else owner.terms).append(term)

    def _goes_back(self, term: Term, before: Item | None, after: Item | None) -> bool:
        if "cut" in term.roles:
            return not (self.head_first and after and after.is_a("FLESH"))
        if "flavoured" in term.roles:
            return False
        if "coated" in term.roles:
            return True
        fits_before, fits_after = (self.details.answers(term, item) for item in (before, after))
        return self.head_first if fits_before == fits_after else fits_before


def _also_describes(term: Term) -> bool:
    return bool(term.roles & {"plain", "not_fried", "fried", "deep_fried", "cured", "meatless", "bought", "size"})


def _settle_brands(terms: Sequence[Term], *, head_first: bool) -> list[Term]:
    """Marks the brands among one run's terms. A brand comes before its food in English, and after it in French."""
    settled = list(terms)
    for place, term in enumerate(terms):
        beyond = terms[:place][::-1] if head_first else terms[place + 1 :]
        sold = [other for other in beyond if other.kind == "food"]
        if term.roles & BRANDS and term.kind == "detail":
            if not sold or ("maker" in term.roles and _only_flavours(sold, "FILLING")):
                settled[place] = replace(term, kind="unknown", roles=frozenset())
        elif sold and not head_first and _is_a_brand(term, beyond, sold):
            settled[place] = _as_detail(term)
            if place and _is_unknown(terms[place - 1]) and term.kind != "food":
                settled[place - 1] = _as_detail(terms[place - 1])  # the brand's first name
    return settled


def _is_a_brand(term: Term, beyond: Sequence[Term], sold: Sequence[Term]) -> bool:
    if next(other for other in beyond if other.kind not in ("detail", "everyday")) is not sold[0]:
        return False
    if term.kind == "food":
        return _is_brand_of(term, sold[0])
    return term.tokens[-1].possessive and _is_unknown(term) and not _only_flavours(sold, "FLAVOURING")


def _is_brand_of(name: Term, product: Term) -> bool:
    """Whether a name is only the brand of the product after it: "Kellogg's" before "corn flakes"."""
    usual, named = name.foods[0], product.foods[0]
    if not name.roles & {"brand", "trademark"} or "trademark" in product.roles:
        return False
    if usual.dish or named.dish:
        return usual.dish and named.dish and (usual.id == "ready_meal" or named.id.endswith(usual.id))
    return Item.of(name).is_a("BRANDED") and set(named.groups).issubset(usual.groups)


def _is_unknown(term: Term) -> bool:
    """Whether the term is an unknown word, and not a food's mistyped plural such as "carot's"."""
    names = (food.name(FALLBACK) for food in term.foods)
    return term.kind in ("unknown", "word") and all(OSA.distance(term.key, key_of(name)) > 2 for name in names)


def _only_flavours(foods: Sequence[Term], kind: str) -> bool:
    return all(Item.of(food).is_a(kind) for food in foods)


def _as_detail(term: Term) -> Term:
    return replace(term, kind="detail", foods=(), roles=frozenset(("maker",)))
