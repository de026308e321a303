"""What to make of a word that is neither a food's name nor in a word list: talk, a typing slip, or a question."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from rapidfuzz.distance import OSA

from catalog.food import Food
from catalog.matching.lookup import senses
from catalog.matching.terms import Term, distinct
from catalog.matching.tokens import Token, fold, key_of, singular
from catalog.matching.vocabulary.index import Vocabulary
from catalog.matching.vocabulary.languages import FALLBACK, WORLDWIDE
from catalog.matching.vocabulary.lexicon import GIVEN_NAMES, ONLY_AS_SPELT
from catalog.matching.vocabulary.names import Entry, Nearness, Speaker
from catalog.matching.vocabulary.spelling import ONE_SLIP, SAME_SOUND, consonants, sound

_MOST_OFFER_COST: Final = 2.4
_OFFER_SPREAD: Final = 1.0
_CHATTER_MARGIN: Final = 0.3
# A word that is only part of a name is offered after near spellings of whole names.
_PART_OF_NAME: Final = 1.0
_SHORTEST_HOMOPHONE: Final = 5
_SHORTEST_SLIP_IN_A_NAME: Final = 5
_MOST_NAMES_WEIGHED: Final = 8
_LONGEST_SHARED_BY_CHANCE: Final = 5
_RIVAL_MARGIN: Final = 0.4
# The costliest guess that is taken without asking, by the number of letters typed.
_SAFE_PRICE: Final = (0, 0, 0, 0.5, 0.7, 1.0, 1.15, 1.3, 1.5, 1.7, 2.0)
# A shorter word near the name of a rare food is as likely to be a food that the catalogue lacks.
_LONG_WORD: Final = 8
_SHORTEST_CUT: Final = 5
_VOWELS: Final = frozenset("aeiou")
# Some name in some language is one letter from nearly every word shorter than this.
_TELLING_LENGTH: Final = 6


class UnknownWords:
    """Gives a term to each unknown word of one message."""

    def __init__(self, vocabulary: Vocabulary, speaker: Speaker, *, in_sentence: bool) -> None:
        self._vocabulary, self._speaker, self._in_sentence = vocabulary, speaker, in_sentence
        self._names, self._lexicon = vocabulary.names, vocabulary.lexicon(speaker.language)
        self._dictionary = vocabulary.dictionary(speaker.language)
        self._dictionary_lexicon = vocabulary.lexicon(self._dictionary.language)
        self._spoken = vocabulary.spoken_lexicons(speaker)
        self._slips: dict[str, dict[str, float]] = {}

    def place(self, token: Token) -> Term:
        is_latin = token.plain.isascii()
        if is_latin and len(token.plain) == 2 and (staples := self._staples(self._spelt_out(token), SAME_SOUND)):
            return Term("everyday", (token,), token.stem, staples, frozenset(("abbreviated",)))
        if is_latin and (len(token.plain) < (3 if token.text.isascii() else 2) or token.plain.endswith("%")):
            return Term("everyday", (token,), token.stem)
        if self._is_talk(token):
            return Term("chatter", (token,), token.stem, roles=frozenset(("unlisted",)))
        near = self._near(token)
        if not is_latin:
            # In other scripts one letter often changes the word, so near names are only offered.
            if len(token.plain) >= _SHORTEST_SLIP_IN_A_NAME:
                self._slips[token.plain] = _within(near, 1.5 * ONE_SLIP)
            return Term("unknown", (token,), token.stem, self._offers(token, near))
        if senses.has_other_tones((token,), (), self._speaker):
            return Term("unknown", (token,), token.stem, self._offers(token, {**near, token.stem: 0}))
        roles = self._dictionary_lexicon.roles_by_ending(token.text)
        if self._is_everyday(token):
            # "meet" and "rise" may be meat and rice, but "done" is no bone.
            self._slips[token.plain] = near = _within(near, SAME_SOUND)
            roles |= set() if token.plain in self._dictionary.commonest else {"uncommon"}
            return Term("everyday", (token,), token.stem, self._staples(near, SAME_SOUND), roles)
        if self._is_dictionary_word(token):
            self._slips[token.plain] = _within(near, ONE_SLIP)
            kind = "unknown" if self._staples(near, ONE_SLIP) else "word"
            return Term(kind, (token,), token.stem, self._offers(token, near), roles)
        self._slips[token.plain] = _within(near, 2 * ONE_SLIP if len(token.plain) > 7 else 1.5 * ONE_SLIP)
        return self._misspelt(token, near)

    def slips(self, token: Token) -> dict[str, float]:
        """The words of names that a placed word may be a slip for."""
        return self._slips.get(token.plain, {})

    def rivals(self, token: Token, entry: Entry) -> tuple[Food, ...]:
        """The common foods of which this foreign or rare name may be a typo: "orenge", "coucous"."""
        familiar = self._speaker.nearness(entry) <= Nearness.LOCAL and self._speaker.rarity(entry.food) <= 3
        if familiar or (entry.is_fallback and entry.food.common == 1) or not token.text.isascii():
            return ()
        near = _within(self._near(token), ONE_SLIP)
        rivals = distinct(
            food
            for cost, food in self._priced(near)
            if cost <= ONE_SLIP
            and not food.countries
            and (food.group, food.dish) != (entry.food.group, entry.food.dish)
        )
        if rivals:
            self._slips[token.plain] = near
        return rivals

    def _near(self, token: Token) -> dict[str, float]:
        near = self._names.near(token.stem)
        if token.plain != token.stem:  # the slip may only look like a plural: "catfis"
            for word, cost in self._names.near(token.plain).items():
                near[word] = min(cost, near.get(word, cost))
            near.pop(token.stem, None)
        if token.plain.startswith(self._lexicon.elided) and token.stem[1:] in self._names.by_word:
            near[token.stem[1:]] = SAME_SOUND
        return near

    def kind_of_name(self, token: Token, entry: Entry) -> str:
        """The kind of term for a name that may be just an ordinary word: English "pain" is no bread."""
        is_own_name = entry.name.language == self._speaker.language != self._dictionary.language
        if is_own_name or (token.text == entry.written and not token.text.isascii()):
            return "food"
        if self._is_little_known(token, entry):
            return "unknown"
        if token.plain not in self._dictionary.everyday:
            # Brands and chatter bring English and French words into any language.
            foreign = self._speaker.nearness(entry) == Nearness.FOREIGN and not entry.is_translation
            is_word = (token.plain in self._vocabulary.dictionary(language).everyday for language in WORLDWIDE)
            return "unknown" if foreign and any(is_word) else "food"
        if self._speaker.nearness(entry) > Nearness.LOCAL and entry.name.language != self._dictionary.language:
            return "everyday"
        is_likely = self._speaker.rarity(entry.food) < 3 or token.stem in self._first_name(entry.food).split()
        return "food" if is_likely else "unknown"

    def _is_little_known(self, token: Token, entry: Entry) -> bool:
        """Whether a short name that English only borrowed may as well be a word of the speaker's own language."""
        if self._speaker.language in WORLDWIDE or self._speaker.nearness(entry) != Nearness.FALLBACK:
            return False
        if entry.name.is_proper or len(token.plain) > _LONGEST_SHARED_BY_CHANCE or self._speaker.rarity(entry.food) < 2:
            return False
        is_usual = token.stem in key_of(entry.food.name(FALLBACK)).split() and not entry.food.countries
        return not is_usual and token.plain not in self._vocabulary.dictionary(FALLBACK).everyday

    def _first_name(self, food: Food) -> str:
        return key_of(food.name(self._dictionary.language))

    def _staples(self, near: dict[str, float], most: float) -> tuple[Food, ...]:
        """The commonest foods whose usual name is among the `near` words, at a cost of `most` or less."""
        alike = ((word, entry.food) for word in _within(near, most) for entry in self._names.entries(word))
        return distinct(food for word, food in alike if food.common == 1 and self._first_name(food) == word)

    def _is_everyday(self, token: Token) -> bool:
        return any(fold(form) in self._dictionary.everyday for form in self._dictionary_forms(token))

    def _is_dictionary_word(self, token: Token) -> bool:
        return any(form in self._dictionary.words for form in self._dictionary_forms(token))

    def _dictionary_forms(self, token: Token) -> tuple[str, ...]:
        lexicon = self._dictionary_lexicon
        return token.text, *lexicon.inflections.of(token.plain), *lexicon.conjugations.of(token.plain)

    def _is_talk(self, token: Token) -> bool:
        """Whether the word is a person's name, a common verb, or an ordinary word that the dictionaries lack."""
        word = token.plain
        if word in GIVEN_NAMES or any(lexicon.is_ordinary(word) for lexicon in self._spoken):
            return True
        is_common_verb = not self._dictionary.everyday.isdisjoint(self._dictionary_lexicon.conjugations.of(word))
        return is_common_verb and token.text not in self._dictionary.words

    def _misspelt(self, token: Token, near: dict[str, float]) -> Term:
        priced = self._priced(near)
        if entry := _only_completion(token, self._names.starting_with(token.plain), priced, self._speaker):
            return Term("food", (token,), key_of(entry.plain), (entry.food,), frozenset(("guessed",)))
        if listed := self._misspelt_listed_word(token, priced[0][0] if priced else _MOST_OFFER_COST):
            if token.plain == consonants(token.plain) and listed.kind != "no":
                return replace(listed, foods=self._offers(token, near), roles=listed.roles | {"abbreviated"})
            return replace(listed, roles=listed.roles | {"unsure", "misspelt"})
        rivals = self._priced({**near, **spelt_out}) if (spelt_out := self._spelt_out(token)) else priced
        foods = _safe_guess(rivals, len(token.plain))
        if not (foods and self._is_slip_for(foods[0], token, near)):
            foods = _only_sound_alike(token, rivals, self._speaker) or self._only_homophone(token, near)
        if foods:
            return Term("food", (token,), min(near, key=near.__getitem__), foods, frozenset(("guessed",)))
        return Term("unknown", (token,), token.stem, self._offers(token, near))

    def _only_homophone(self, token: Token, near: dict[str, float]) -> tuple[Food, ...]:
        """The well-known food that a word spells as it sounds, if no other food sounds the same: "cashoo"."""
        alike = [entry for word, cost in near.items() if cost == SAME_SOUND for entry in self._nearest_entries(word)]
        if len(token.plain) < _SHORTEST_HOMOPHONE or len({(entry.food.group, entry.food.dish) for entry in alike}) != 1:
            return ()
        food, name = alike[0].food, alike[0].name
        is_plain = name.language == self._speaker.language and not name.is_proper and not name.countries
        return (food,) if is_plain and food.common < 3 and not food.countries else ()

    def _spelt_out(self, token: Token) -> dict[str, float]:
        return dict.fromkeys(self._names.with_consonants(token.plain), SAME_SOUND)

    def _is_slip_for(self, food: Food, token: Token, near: dict[str, float]) -> bool:
        return any(
            entry.food is food and _is_likely_slip(token, word, entry, self._speaker)
            for word in near
            for entry in self._names.entries(word)
        )

    def _misspelt_listed_word(self, token: Token, nearest_food: float) -> Term | None:
        """The listed word that the token is a typo of. A short word on its own is likelier a food."""
        if len(token.plain) < (3 if self._in_sentence else 7):
            return None
        most = ONE_SLIP + 0.3 if len(token.plain) > 6 else ONE_SLIP if len(token.plain) > 4 else SAME_SOUND
        near = self._vocabulary.cues.spellings.near(token.plain) | self._lexicon.spellings.near(token.plain)
        for word, cost in sorted(near.items(), key=lambda pair: pair[1]):
            meaning = self._lexicon.meanings.get(word) or self._vocabulary.cues.meanings.get(word)
            # A food taken for chatter is lost, so chatter must be clearly nearer.
            margin = 0 if meaning and meaning.kind == "amount" else _CHATTER_MARGIN
            if meaning and not meaning.roles & ONLY_AS_SPELT and cost <= most and cost + margin <= nearest_food:
                return Term(meaning.kind, (token,), singular(word), (), meaning.roles, meaning.number, meaning.measure)
        return None

    def _priced(self, near: dict[str, float]) -> list[tuple[float, Food]]:
        """The foods whose whole name is one of the near words, cheapest first."""
        priced = [
            (senses.price(slips, entry, self._speaker), entry.food)
            for word, slips in near.items()
            for entry in self._nearest_entries(word)
        ]
        return sorted(priced, key=lambda pair: pair[0])

    def _nearest_entries(self, word: str) -> list[Entry]:
        entries = self._names.entries(word)[:_MOST_NAMES_WEIGHED]
        nearest = min(map(self._speaker.nearness, entries), default=None)
        return [entry for entry in entries if self._speaker.nearness(entry) == nearest]

    def _offers(self, token: Token, near: dict[str, float]) -> tuple[Food, ...]:
        is_word = self._is_dictionary_word(token)
        completions = self._names.completions(token.plain, _MOST_NAMES_WEIGHED) if len(token.plain) > 2 else []
        whole = {**near, **dict.fromkeys(completions, ONE_SLIP), **self._spelt_out(token)}
        priced = [
            (senses.price(slips, entry, self._speaker), entry.food)
            for word, slips in whole.items()
            for entry in self._nearest_entries(word)
            if _may_offer_name(token, entry, slips, self._speaker, is_word=is_word)
        ]
        priced += [
            (senses.price(slips + _PART_OF_NAME, entry, self._speaker), entry.food)
            for word, slips in {token.stem: 0, **near}.items()
            for entry in self._names.by_word.get(word, [])[:_MOST_NAMES_WEIGHED]
            if _may_offer_longer_name(token, entry, slips, self._speaker, is_word=is_word)
        ]
        most_cost = min(_MOST_OFFER_COST, 0.5 + 0.3 * len(token.plain), *(cost + _OFFER_SPREAD for cost, _ in priced))
        return distinct(food for cost, food in sorted(priced, key=lambda pair: pair[0]) if cost <= most_cost)


def _within(near: dict[str, float], most: float) -> dict[str, float]:
    return {word: cost for word, cost in near.items() if cost <= most}


def _is_likely_slip(token: Token, key: str, entry: Entry, speaker: Speaker) -> bool:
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


def _only_sound_alike(token: Token, priced: Sequence[tuple[float, Food]], speaker: Speaker) -> tuple[Food, ...]:
    """The one well-known food that a long word sounds like, even if it is spelt far from it: "zuchinni"."""
    if len(token.plain) < _LONG_WORD or len(foods := distinct(food for _, food in priced)) != 1:
        return ()
    name = key_of(foods[0].name(speaker.language))
    well_known = foods[0].common < 3 and not foods[0].countries and not foods[0].dish
    same_ends = token.stem[0] == name[0] and sound(token.stem)[-1] == sound(name)[-1]
    return foods if well_known and same_ends and OSA.distance(sound(token.stem), sound(name)) <= len(name) // 5 else ()


def _safe_guess(priced: Sequence[tuple[float, Food]], letters: int) -> tuple[Food, ...]:
    """The foods that a misspelling can be taken for without asking: it is near, and no rival would score otherwise."""
    if not priced or priced[0][0] > _SAFE_PRICE[min(letters, len(_SAFE_PRICE) - 1)]:
        return ()
    if priced[0][1].common > 2 and letters < _LONG_WORD:
        return ()
    rivals = distinct(food for cost, food in priced if cost < priced[0][0] + _RIVAL_MARGIN)
    return rivals if len({(food.group, food.probes, food.dish) for food in rivals}) == 1 else ()


def _only_completion(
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
        not shortest.name.is_proper and (food.common < 3 or len(token.plain) > senses.SHORT_WORD) and not food.countries
    )
    return shortest if is_plain and all((each.group, each.dish) == (food.group, food.dish) for each in rivals) else None


def _may_offer_name(token: Token, entry: Entry, slips: float, speaker: Speaker, *, is_word: bool) -> bool:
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


def _may_offer_longer_name(token: Token, entry: Entry, slips: float, speaker: Speaker, *, is_word: bool) -> bool:
    """Like `_may_offer_name`, for a name of which the token would be only one word."""
    if not token.plain.isascii():
        return not slips  # Where vowels are not written, even a short word is telling.
    if speaker.nearness(entry) == Nearness.FOREIGN:
        return not is_word and not slips and len(token.plain) >= _TELLING_LENGTH - 1
    if is_word:
        return not slips and len(token.plain) > 3 and len(entry.plain.split()) <= 2
    return slips <= (ONE_SLIP if len(token.plain) >= _TELLING_LENGTH else SAME_SOUND if len(token.plain) > 3 else -1)


def _start_alike(token: Token, entry: Entry) -> bool:
    return token.plain[0] == entry.plain[0] or sound(token.plain)[:1] == sound(entry.plain)[:1]
