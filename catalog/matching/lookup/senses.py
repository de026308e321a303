"""Choosing among the senses of words: foods that share a name, a food or a listed word, a slip or an unknown word."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from rapidfuzz.distance import OSA

from catalog.food import Food
from catalog.matching.terms import distinct
from catalog.matching.tokens import Token, key_of
from catalog.matching.vocabulary.languages import WORLDWIDE
from catalog.matching.vocabulary.lexicon import Meaning
from catalog.matching.vocabulary.names import Entry, Nearness, Speaker
from catalog.matching.vocabulary.spelling import ONE_SLIP, SAME_SOUND, sound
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
_RIVAL_MARGIN: Final = 0.4
# The costliest guess that is taken without asking, by the number of letters typed.
_SAFE_PRICE: Final = (0, 0, 0, 0.5, 0.7, 1.0, 1.15, 1.3, 1.5, 1.7, 2.0)
# A shorter word near the name of a rare food is as likely to be a food that the catalogue lacks.
_LONG_WORD: Final = 8
_SHORT_WORD: Final = 6
_SHORTEST_CUT: Final = 5
_VOWELS: Final = frozenset("aeiou")
# Some name in some language is one letter from nearly every word shorter than this.
_TELLING_LENGTH: Final = 6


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
    if len(typed) > _SHORT_WORD:
        return False
    only_as_plural = nearness == Nearness.LOCAL and plain(tokens) != entry.plain
    return only_as_plural or speaker.is_abroad(entry.name.countries)


def has_other_tones(tokens: Sequence[Token], spellings: Iterable[str], speaker: Speaker) -> bool:
    typed = written(tokens)
    return speaker.writes_tones and not typed.isascii() and typed not in spellings


def is_likely_slip(token: Token, key: str, entry: Entry, speaker: Speaker) -> bool:
    """Whether the token is likelier a typo of this name than a local word that happens to sound like it."""
    letters = len(token.plain)
    if not _VOWELS & set(token.plain):
        return True
    slips = min(OSA.distance(token.stem, key), OSA.distance(token.plain, entry.plain))
    shown, common = entry.name.text == entry.food.name(speaker.language), entry.food.common == 1
    is_brand = entry.name.is_proper
    if sound(token.plain)[:1] != sound(key)[:1] and not (shown and common):
        return False
    if letters > _LONG_WORD:
        return slips < 2 or shown or sound(token.stem) == sound(key)
    if speaker.nearness(entry) == Nearness.FOREIGN or speaker.is_abroad(entry.name.countries or entry.food.countries):
        return False
    if slips > 1:
        return shown and common and max(letters, len(key)) > 5
    if shown and common:
        return True
    return letters > 7 or ((shown or (common and letters > 5)) and len(key) > 4 and not is_brand)


def price(slips: float, entry: Entry, speaker: Speaker) -> float:
    # The spellings of local dishes lie close together, so even a guess at one of the speaker's is less safe.
    rarity = max(speaker.rarity(entry.food) - 1, bool(entry.food.countries))
    return slips + _DISTANCE_PRICE.get(speaker.nearness(entry), 0) + _RARITY_PRICE * rarity


def only_sound_alike(token: Token, priced: Sequence[tuple[float, Food]], speaker: Speaker) -> tuple[Food, ...]:
    """The one well-known food that a long word sounds like, even if it is spelt far from it: "zuchinni"."""
    if len(token.plain) < _LONG_WORD or len(foods := distinct(food for _, food in priced)) != 1:
        return ()
    name = key_of(foods[0].name(speaker.language))
    well_known = foods[0].common < 3 and not foods[0].countries and not foods[0].dish
    same_ends = token.stem[0] == name[0] and sound(token.stem)[-1] == sound(name)[-1]
    return foods if well_known and same_ends and OSA.distance(sound(token.stem), sound(name)) <= len(name) // 5 else ()


def safe_guess(priced: Sequence[tuple[float, Food]], letters: int) -> tuple[Food, ...]:
    """The foods that a misspelling can be taken for without asking: it is near, and no rival would score otherwise."""
    if not priced or priced[0][0] > _SAFE_PRICE[min(letters, len(_SAFE_PRICE) - 1)]:
        return ()
    if priced[0][1].common > 2 and letters < _LONG_WORD:
        return ()
    rivals = distinct(food for cost, food in priced if cost < priced[0][0] + _RIVAL_MARGIN)
    return rivals if len({(food.group, food.probes, food.dish) for food in rivals}) == 1 else ()


def only_completion(
    token: Token, longer: Sequence[Entry], priced: Sequence[tuple[float, Food]], speaker: Speaker
) -> Entry | None:
    """The name that a word cut short stands for, if the plain foods that start so score alike: "cauli", "raspb"."""
    familiar = [entry for entry in longer if entry.name.language == speaker.language]
    if len(token.plain) < _SHORTEST_CUT or not familiar:
        return None
    shortest = min(familiar, key=lambda entry: len(entry.plain))
    if any("".join(shortest.plain.split()[:words]) == token.plain for words in (1, 2)):
        return None  # whole words are not cut short: "grassfed"
    whole = shortest.plain.replace(" ", "")[: len(token.plain) + 2]
    rivals = [entry.food for entry in familiar if not entry.plain.replace(" ", "").startswith(whole)]
    rivals += [food for cost, food in priced if cost < ONE_SLIP + _RIVAL_MARGIN / 2]
    food = shortest.food
    is_plain = (
        not shortest.name.is_proper and (food.common < 3 or len(token.plain) > _SHORT_WORD) and not food.countries
    )
    return shortest if is_plain and all((each.group, each.dish) == (food.group, food.dish) for each in rivals) else None


def may_offer_name(token: Token, entry: Entry, slips: float, speaker: Speaker, *, is_word: bool) -> bool:
    """Whether a name is near enough to offer for the token. A menu of unrelated foods is worse than no menu.

    `slips` is the cost of the typo, and `is_word` says that a dictionary has the token.
    """
    foreign = speaker.nearness(entry) == Nearness.FOREIGN
    if is_word:
        return not foreign and slips <= ONE_SLIP and speaker.rarity(entry.food) <= 2 and _start_alike(token, entry)
    if len(token.plain) >= _TELLING_LENGTH:
        return not foreign or slips <= 1.5 * ONE_SLIP
    if foreign:
        nearly_telling = len(token.plain) == _TELLING_LENGTH - 1
        return slips <= SAME_SOUND or (slips <= ONE_SLIP and nearly_telling and _start_alike(token, entry))
    return slips <= 1.5 * ONE_SLIP and (entry.food.common == 1 or _start_alike(token, entry))


def may_offer_longer_name(token: Token, entry: Entry, slips: float, speaker: Speaker, *, is_word: bool) -> bool:
    """Like `may_offer_name`, for a name of which the token would be only one word."""
    if not token.plain.isascii():
        return not slips  # Where vowels are not written, even a short word is telling.
    if speaker.nearness(entry) == Nearness.FOREIGN:
        return not is_word and not slips and len(token.plain) >= _TELLING_LENGTH - 1
    if is_word:
        return not slips and len(token.plain) > 3 and len(entry.plain.split()) <= 2
    return slips <= (ONE_SLIP if len(token.plain) >= _TELLING_LENGTH else SAME_SOUND if len(token.plain) > 3 else -1)


def _start_alike(token: Token, entry: Entry) -> bool:
    return token.plain[0] == entry.plain[0] or sound(token.plain)[:1] == sound(entry.plain)[:1]
