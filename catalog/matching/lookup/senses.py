"""Choosing among the senses of words: between foods that share a name, and between a food and a listed word."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from catalog.matching.tokens import Token
from catalog.matching.vocabulary.languages import WORLDWIDE
from catalog.matching.vocabulary.lexicon import Meaning
from catalog.matching.vocabulary.names import Entry, Nearness, Speaker
from catalog.scripts import is_latin

# Guesses are priced in letters mistyped. A foreign name or a rare food costs more, being less likely.
_DISTANCE_PRICE: Final[Mapping[Nearness, float]] = {
    Nearness.OWNED_HERE: 0.35,
    Nearness.LOCAL: 0.5,
    Nearness.OWN_LANGUAGE_ELSEWHERE: 0.4,
    Nearness.FALLBACK: 0.2,
    Nearness.FOREIGN: 0.7,
}
_RARITY_PRICE: Final = 0.2
SHORT_WORD: Final = 6


def written(tokens: Iterable[Token]) -> str:
    return " ".join(token.text for token in tokens)


def plain(tokens: Iterable[Token]) -> str:
    return " ".join(token.plain for token in tokens)


def best_entries(entries: Sequence[Entry], tokens: Sequence[Token], speaker: Speaker) -> list[Entry]:
    """The foods that a name means to the speaker, likeliest first. More than one is a true ambiguity."""
    typed, unaccented = written(tokens), plain(tokens)
    spelt_in = {entry.name.language for entry in entries if entry.written == unaccented.removesuffix("s")}
    spelt_in = spelt_in if typed == unaccented else set()

    def misfit(entry: Entry) -> tuple[bool, bool, bool, Nearness]:
        nearness = speaker.nearness(entry)
        other_accents = typed != unaccented and typed.removesuffix("s") != entry.written.removesuffix("s")
        # Typed without its accent, a local name such as "sucré" is the general "sucre".
        other_accents |= bool(entry.name.countries) and not entry.written.isascii() and entry.name.language in spelt_in
        other_accents |= unaccented.endswith("i") and entry.plain.endswith("y")  # gobi is no goby
        # Other scripts have no accents, so a country's own name wins however it is spelt.
        other_accents &= is_latin(typed) or nearness != Nearness.OWNED_HERE
        # In French a plural can be another food: pâte, pâtes.
        other_form = entry.plain != unaccented and (nearness != Nearness.OWNED_HERE or not entry.is_fallback)
        of_other_countries = bool(entry.food.countries) and speaker.country not in entry.food.countries
        # A local food called "buns" is not what the plural of "bun" means elsewhere.
        abroad = bool(entry.name.countries) or (of_other_countries and entry.is_fallback)
        other_form |= abroad and nearness != Nearness.OWNED_HERE
        return other_accents, nearness > Nearness.OWN_LANGUAGE_ELSEWHERE, other_form, nearness

    least = min(map(misfit, entries))
    best = sorted((entry for entry in entries if misfit(entry) == least), key=lambda entry: speaker.rarity(entry.food))
    best = [entry for entry in best if speaker.rarity(entry.food) <= speaker.rarity(best[0].food) + 1]
    if speaker.country in best[0].food.countries:
        return [entry for entry in best if not entry.food.countries or speaker.country in entry.food.countries]
    return best


def name_against_listing(entry: Entry, meaning: Meaning, own: bool, tokens: Sequence[Token], speaker: Speaker) -> int:
    """Above 0 if words that are both a name and a listed word mean the food (thé, greens), below if not (the, green).

    At 0, their neighbours decide (roast).
    """
    typed = written(tokens)
    name_fit = 2 if typed == entry.written else plain(tokens) == entry.plain
    listed_fit = 2 if typed in meaning.spellings else 0 if tokens[-1].plain.endswith("s") else 1
    if "sweetened" in meaning.roles and not typed.isascii():
        return -1  # "beignets sucrés", but it is a noun where it stands alone
    if own and not typed.isascii() and entry.written.isascii() and entry.name.language != speaker.language:
        return -1  # "rapé" is grated, and no rape leaves
    if name_fit == 2 and listed_fit < 2 and not typed.isascii():
        return 1
    if name_fit and entry.name.language == speaker.language != meaning.language:
        return 1  # Hausa "wake" is beans, whatever it is in English
    if speaker.nearness(entry) > Nearness.FALLBACK:
        # Cues are in English and French, so "poulet" is one, and no less a food for that.
        is_cue = "cue" in meaning.roles and name_fit <= listed_fit and not entry.is_translation
        return 1 if name_fit and not own and not is_cue and len(typed) > 3 else -1
    if meaning.kind == "detail" and "cue" not in meaning.roles and listed_fit == 2 and not name_fit:
        return -1  # Spanish "frito" is no singular of Fritos
    if own and listed_fit == 2 and speaker.language not in WORLDWIDE and speaker.nearness(entry) == Nearness.FALLBACK:
        return -1  # Swahili "kasha" is a box, whatever it is in English
    if not (own or meaning.language == entry.name.language) or (
        meaning.kind == "chatter" and speaker.nearness(entry) == Nearness.OWNED_HERE
    ):
        return 1
    if meaning.kind in ("detail", "amount"):
        return name_fit - listed_fit
    return 1 if name_fit > listed_fit and entry.name.language == speaker.language else -1


def is_doubtful(entry: Entry, tokens: Sequence[Token], speaker: Speaker) -> bool:
    """Whether a short or rare name from another language or country may mean a food that the catalogue lacks."""
    nearness, typed = speaker.nearness(entry), written(tokens)
    if nearness <= Nearness.OWN_LANGUAGE or (not typed.isascii() and typed == entry.written):
        return False
    if nearness == Nearness.FOREIGN:
        if speaker.is_abroad(entry.food.countries) and entry.food.common > 1 and speaker.language not in WORLDWIDE:
            return True
        well_known = entry.is_translation and entry.food.common == 1 and plain(tokens) == entry.plain
        only_alike = not entry.is_translation and plain(tokens).removesuffix("s") != entry.plain
        return len(typed) <= (7 if only_alike or (speaker.country and not well_known) else 3 if well_known else 4)
    if len(typed) > SHORT_WORD:
        return False
    only_as_plural = nearness == Nearness.LOCAL and plain(tokens) != entry.plain
    return only_as_plural or speaker.is_abroad(entry.name.countries)


def has_other_tones(tokens: Sequence[Token], spellings: Iterable[str], speaker: Speaker) -> bool:
    typed = written(tokens)
    return speaker.writes_tones and not typed.isascii() and typed not in spellings


def price(slips: float, entry: Entry, speaker: Speaker) -> float:
    # The spellings of local dishes lie close together, so even a guess at one of the speaker's is less safe.
    rarity = max(speaker.rarity(entry.food) - 1, bool(entry.food.countries))
    return slips + _DISTANCE_PRICE.get(speaker.nearness(entry), 0) + _RARITY_PRICE * rarity
