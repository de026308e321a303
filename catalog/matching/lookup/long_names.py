"""Whether several words that spell a name are really that name, and how likely."""

from collections.abc import Sequence
from typing import Final

from catalog.food import Food
from catalog.matching.lookup import senses
from catalog.matching.terms import DESCRIBING, Term
from catalog.matching.tokens import singular
from catalog.matching.vocabulary.languages import WORLDWIDE
from catalog.matching.vocabulary.names import Entry, Nearness, Speaker

# These costs are added to the 1 that every term costs.
_SLIP_COST: Final = 0.6
_RESPELT_COST: Final = 0.05
_UNLIKELY_COST: Final = 2.5
_MAY_BE_MISTYPED: Final = ("food", "detail", "word", "unknown")
_HAD_WITH_BREAD: Final = ("tea", "milk", "egg", "butter")
_NEED_NO_LINK: Final = ("juice", "oil", "yogurt", "flour", "fruit_compote")


def fits(entry: Entry, singles: Sequence[Term], slips: float, speaker: Speaker) -> bool:
    """Whether the words, given one by one in `singles`, may be this name without it swallowing words of grammar."""
    words = entry.plain.split()
    if any(_ends_the_name(singles, place, words) for place in range(1, len(singles))):
        return False
    if slips and not any(single.kind in _MAY_BE_MISTYPED for single in singles):
        return False  # "off the" is no slip for "œuf au thé"
    if speaker.nearness(entry) == Nearness.FOREIGN:
        respelt = (slips or len(words) != len(singles)) and not entry.is_translation
        if respelt or not any(single.kind in DESCRIBING for single in singles):
            return False
    return all(_belongs(single, words, speaker, first=single is singles[0]) for single in singles)


def _ends_the_name(singles: Sequence[Term], place: int, words: Sequence[str]) -> bool:
    """Whether a denial or a "but" is grammar here. It is not in a name that holds it: "cerveja sem álcool"."""
    word = singles[place]
    if word.kind not in ("no", "no_after"):
        return word.kind == "but"
    denied = singles[place - 1 : place] if word.kind == "no_after" else singles[place + 1 :]
    # The denial of an addition may reach past the name: "tea without milk or sugar".
    return word.tokens[0].plain not in words or any(term.is_addition for term in denied)


def _belongs(single: Term, words: Sequence[str], speaker: Speaker, *, first: bool) -> bool:
    token = single.tokens[0]
    if single.kind in DESCRIBING or token.stem in map(singular, words):
        return True
    if token.plain in speaker.links:  # A link may stand inside a name, but not the "a" of "milk a cake".
        return single.number is None and not first and len(words) > 1
    if single.kind == "chatter":
        return len(words) == 1 and len(token.plain) > 3 and token.plain in words[0]  # "corn meal"
    return single.kind == "amount" and len(token.plain) > 2  # "cup cake", but no goat in "20g oat meal"


def extra_cost(entry: Entry, singles: Sequence[Term], slips: float, speaker: Speaker) -> float:
    if _is_unlikely(entry, singles, speaker):
        return _UNLIKELY_COST
    if slips:
        return _SLIP_COST * senses.price(slips, entry, speaker)
    return 0 if entry.plain == senses.plain(single.tokens[0] for single in singles) else _RESPELT_COST


def _is_unlikely(entry: Entry, singles: Sequence[Term], speaker: Speaker) -> bool:
    food = entry.food
    if speaker.is_abroad(entry.name.countries) and all(single.kind == "food" for single in singles):
        return True  # "chicken gravy" is a curry only in South Asia
    if singles[0].measure and singles[1].kind == "of":
        return True  # "a cup of soup" is seldom the brand
    if food.dish and "drink" in food.tags and any("sweetened" in single.roles for single in singles):
        return True  # "sweet tea" needs no question about its ingredients
    if entry.name.language == speaker.language not in WORLDWIDE and len(entry.plain.split()) == len(singles):
        return False  # Only English and French name every food, so a name in another language is one that people use.
    if (
        all(single.kind == "food" for single in singles)
        and _is_typed_in_the_plural(entry, singles)
        and entry.is_fallback
    ):
        return singles[-1].foods[0].common < 3 and not _only_ends_names(singles[-1].foods[0])  # "pancakes syrup"
    parts = [single.foods[0] for single in singles if single.kind == "food" and single.foods[0].common == 1]
    if len(parts) < sum(single.kind != "and" for single in singles) or any(map(_only_ends_names, parts)):
        return False
    if parts[-1].id == "cake" and parts[0].group == "whole_grains":
        return False  # an oat cake is not cake
    # "rice beans" is two staples and not the rice bean, and "milk bread" two foods unless it is a local loaf.
    breakfast = parts[-1].id == "bread" and parts[0].id in _HAD_WITH_BREAD and speaker.country not in food.countries
    rarity = food.common if food.dish and not speaker.country else speaker.rarity(food)
    return rarity > 2 or breakfast or _is_loosely_typed(entry, singles, parts)


def _is_loosely_typed(entry: Entry, singles: Sequence[Term], parts: Sequence[Food]) -> bool:
    """Common foods that spell a name only if a plural or a link is overlooked: "oats milk", "pomme eau"."""
    if _is_typed_in_the_plural(entry, singles):
        return True
    needs_no_link = parts[0].id in _NEED_NO_LINK or parts[0].group == "sweets" or parts[-1].id == "breakfast_cereal"
    return len(entry.plain.split()) > len(singles) and not needs_no_link


def _is_typed_in_the_plural(entry: Entry, singles: Sequence[Term]) -> bool:
    named, typed = entry.plain.split()[0], singles[0].tokens[0].plain
    return typed == f"{named}s" or (typed != named and typed.endswith("es"))


def _only_ends_names(food: Food) -> bool:
    return (food.dish and "head" in food.tags) or food.id in ("flour", "green_leaves")
