"""Which foods are worth offering for a word that names none. A menu of unrelated foods is worse than no menu."""

from typing import Final

from catalog.matching.tokens import Token
from catalog.matching.vocabulary.names import Entry, Nearness, Speaker
from catalog.matching.vocabulary.spelling import ONE_SLIP, SAME_SOUND, sound

# Some name in some language is one letter from nearly every word shorter than this.
_TELLING_LENGTH: Final = 6


def may_offer_name(token: Token, entry: Entry, slips: float, speaker: Speaker, *, is_word: bool) -> bool:
    """`slips` is what it costs to take the token for the name, and `is_word` says that a dictionary holds it."""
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
    """The same, for a name of which the token would be only one word."""
    if not token.plain.isascii():
        return not slips  # where vowels take no letter of their own, a short word tells much
    if speaker.nearness(entry) == Nearness.FOREIGN:
        return not is_word and not slips and len(token.plain) >= _TELLING_LENGTH - 1
    if is_word:
        return not slips and len(token.plain) > 3 and len(entry.plain.split()) <= 2
    return slips <= (ONE_SLIP if len(token.plain) >= _TELLING_LENGTH else SAME_SOUND if len(token.plain) > 3 else -1)


def _start_alike(token: Token, entry: Entry) -> bool:
    return token.plain[0] == entry.plain[0] or sound(token.plain)[:1] == sound(entry.plain)[:1]
