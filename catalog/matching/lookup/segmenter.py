"""Cutting a message into terms: the cheapest way to cover its words with names and listed phrases."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Final

from catalog.food import Food
from catalog.matching.lookup import long_names, senses
from catalog.matching.lookup.unknown_words import UnknownWords
from catalog.matching.terms import Term, distinct, has_talk
from catalog.matching.tokens import Token, fold, key_of, singular
from catalog.matching.vocabulary.index import Vocabulary
from catalog.matching.vocabulary.languages import FALLBACK
from catalog.matching.vocabulary.lexicon import BRANDS, EMOJI, GIVEN_NAMES, Meaning
from catalog.matching.vocabulary.names import Entry, Speaker

_WORDLIKE: Final = ("word", "number", "and")
_LONGEST_NAME: Final = 9
# Each term costs 1, so the longest names win. A word that is unplaced or mistyped costs more.
_UNPLACED_COST: Final = 1.7
# A listed phrase yields to a name, and a cue even to a name in the plural: "pommes de terre".
_LISTED_COST: Final = 1.01
_CUE_COST: Final = 1.1
_FOREIGN_COST: Final = 1.5
_RARE_COST: Final = 0.001
Option = tuple[float, Term]


class Segmenter:
    """Finds the terms of one message."""

    def __init__(self, vocabulary: Vocabulary, speaker: Speaker, tokens: Sequence[Token]) -> None:
        self._vocabulary, self._names, self._speaker, self._tokens = vocabulary, vocabulary.names, speaker, tokens
        self._lexicon = vocabulary.lexicon(speaker.language)
        self._unknown_words = UnknownWords(vocabulary, speaker, in_sentence=len(tokens) > 2)
        self._singles = self._in_talk_or_name([self._single(token) for token in tokens])

    def terms(self) -> list[Term]:
        options = [list(self._options(start)) for start in range(len(self._tokens))]
        terms, start = [], 0
        for term in _cheapest(options):
            end = start + len(term.tokens)
            if term.kind == "food" and len(term.tokens) > 1:
                term = replace(term, inner=_foods_inside(options[start:end]))
            terms.append(term)
            start = end
        return terms

    def foods_named(self, key: str) -> tuple[Food, ...]:
        familiar = filter(self._speaker.is_familiar, self._names.entries(key.replace(" ", "")))
        return distinct(entry.food for entry in sorted(familiar, key=self._speaker.nearness))[:1]

    def _in_talk_or_name(self, singles: list[Term]) -> list[Term]:
        """Treats a word of talk, such as "village", as unknown where it may be part of a food's name."""
        chatty = has_talk(term for term in singles if "talk" not in term.roles)
        settled = []
        for place, term in enumerate(singles):
            by_food = any(other.kind == "food" for other in singles[max(place - 1, 0) : place + 2])
            in_name = "talk" in term.roles and (by_food or not chatty)
            settled.append(
                self._unknown_words.place(term.tokens[0]) if in_name or self._is_seldom_a_brand(term) else term
            )
        return settled

    def _is_seldom_a_brand(self, term: Term) -> bool:
        """Whether a listed brand is also an everyday word, such as "mission" or French "monde"."""
        everyday = self._vocabulary.dictionary(self._speaker.language).everyday
        return bool(term.roles & BRANDS) and term.tokens[0].plain in everyday

    def _options(self, start: int) -> Iterator[Option]:
        single = self._singles[start]
        placed = single.kind not in ("unknown", "word") and not self._unknown_words.slips(single.tokens[0])
        yield (1 if placed else _UNPLACED_COST), single
        around = [term.kind for term in self._singles[max(start - 1, 0) : start + 3] if term.kind != "link"][:3]
        # "no sugar bread" denies the sugar, not a sugar bread.
        if self._tokens[start].kind in _WORDLIKE and not (single.is_addition and around == ["no", "food", "food"]):
            yield from self._long_names(start)
            yield from self._listed_phrases(start)

    def _single(self, token: Token) -> Term:
        if name := EMOJI.get(token.text):
            foods = self.foods_named(key_of(name))
            return Term("food" if foods else "unknown", (token,), name, foods, frozenset(("emoji",)))
        if token.kind not in ("word", "number"):
            return Term({"time": "chatter", "without": "no"}.get(token.kind, token.kind), (token,), token.plain)
        if token.kind == "number":
            return self._listed((token,)) or Term("amount", (token,), token.plain, number=_number(token.plain))
        # Only a long word is taken for a name with its spaces left out.
        entries = [entry for entry in self._names.entries(token.stem) if " " not in entry.plain or len(token.stem) > 5]
        if token.text in GIVEN_NAMES:  # Mandy is no mandi, and Tom no Vietnamese shrimp
            entries = [entry for entry in entries if entry.plain == token.plain and self._speaker.is_familiar(entry)]
        if self._lexicon.is_ordinary(token.plain):  # An ordinary word is no foreign food: Hausa "babu".
            entries = [entry for entry in entries if self._speaker.is_familiar(entry)]
        return self._term((token,), token.stem, entries) or self._unknown_words.place(token)

    def _term(self, tokens: tuple[Token, ...], key: str, entries: Sequence[Entry]) -> Term | None:
        if not entries or senses.has_other_tones(tokens, (entry.written for entry in entries), self._speaker):
            return self._listed(tokens)
        best = senses.best_entries(entries, tokens, self._speaker)
        foods = distinct(entry.food for entry in best)
        if listed := self._meaning(tokens):
            meaning, own = listed
            term = self._as_listed(tokens, meaning, own)
            lead = senses.name_against_listing(best[0], meaning, own, tokens, self._speaker)
            if lead < 0:
                familiar = best[0].name.language == self._speaker.language
                return replace(term, foods=foods if familiar else ())
            if lead == 0 or (own and term.roles & {"cut", "form"}):
                return Term("food", tokens, key, foods, term.roles)
        kind = self._unknown_words.kind_of_name(tokens[0], best[0]) if len(tokens) == 1 else "food"
        rivals = self._unknown_words.rivals(tokens[0], best[0]) if len(tokens) == 1 else ()
        if kind == "food" and (rivals or senses.is_doubtful(best[0], tokens, self._speaker)):
            return Term("unknown", tokens, key, distinct((*rivals[:3], *foods)), frozenset(("named",)))
        language = best[0].name.language
        borrowed = language not in (FALLBACK, self._speaker.language)
        roles = {"borrowed", f"in:{language}"} if borrowed else set()
        return Term(kind, tokens, key, foods, frozenset(roles | _roles_by_capitals(best[0])))

    def _meaning(self, tokens: Sequence[Token]) -> tuple[Meaning, bool] | None:
        listed = self._vocabulary.meaning(senses.plain(tokens), _stems(tokens), self._speaker.language)
        return None if listed and senses.has_other_tones(tokens, listed[0].spellings, self._speaker) else listed

    def _listed(self, tokens: tuple[Token, ...]) -> Term | None:
        listed = self._meaning(tokens)
        return self._as_listed(tokens, *listed) if listed else None

    def _as_listed(self, tokens: tuple[Token, ...], meaning: Meaning, own: bool) -> Term:
        roles = meaning.roles if own else meaning.roles | {"unsure"}
        if name := self._lexicon.stand_ins.get(senses.plain(tokens)):
            return Term(meaning.kind, tokens, _stems(tokens), self.foods_named(key_of(name)), roles | {"stand_in"})
        return Term(meaning.kind, tokens, _stems(tokens), (), roles, meaning.number, meaning.measure)

    def _listed_phrases(self, start: int) -> Iterator[Option]:
        for end in range(start + 2, len(self._tokens) + 1):
            if not self._vocabulary.begins_listed_phrase(_stems(self._tokens[start : end - 1])):
                return
            tokens = tuple(self._tokens[start:end])
            if listed := self._meaning(tokens):
                meaning, own = listed
                term = self._as_listed(tokens, meaning, own)
                yield (_LISTED_COST if own else _CUE_COST if "cue" in term.roles else _FOREIGN_COST), term

    def _long_names(self, start: int) -> Iterator[Option]:
        """Names of several words, of which one may be mistyped."""
        paths: list[tuple[tuple[str, ...], float]] = [((), 0)]
        for end in range(start + 1, min(start + _LONGEST_NAME, len(self._tokens)) + 1):
            token = self._tokens[end - 1]
            if token.kind not in _WORDLIKE or not paths:
                return
            skipping = paths if token.plain in self._speaker.links and end > start + 1 else []
            spellings = {token.stem: 0, **self._unknown_words.slips(token)}
            spellings |= {singular(form): 0 for form in self._lexicon.affixes.of(token.plain) if " " not in form}
            if end == start + 1 and not token.plain.endswith("s"):
                spellings[token.plain] = 0  # A first word may keep its ending: "baby bel".
            if end > start + 1:
                spellings |= {singular(fold(form)): 0 for form in self._lexicon.agreeing_forms(token.text)[1:]}
            paths = [((*stems, stem), a + b) for stems, a in paths for stem, b in spellings.items() if not (a and b)]
            for stems, slips in paths if end > start + 1 else ():
                if option := self._long_name(start, end, stems, slips):
                    yield option
            # Any first word goes on, since the next may complete it: "hazel nuts".
            paths = skipping + [
                path for path in paths if end == start + 1 or self._names.begins_a_name("".join(path[0]))
            ]

    def _long_name(self, start: int, end: int, stems: tuple[str, ...], slips: float) -> Option | None:
        singles, tokens = self._singles[start:end], tuple(self._tokens[start:end])
        named = self._names.entries("".join(stems))
        entries = [entry for entry in named if long_names.fits(entry, singles, slips, self._speaker)]
        if not entries or not (term := self._term(tokens, " ".join(stems), entries)):
            return None
        cost = 1 + min(long_names.extra_cost(entry, singles, slips, self._speaker) for entry in entries)
        # In "peanut butter crackers", the commoner name gets the shared word.
        rare = not self._lexicon.head_first and bool(term.foods) and term.foods[0].common > 1
        return cost + _RARE_COST * rare, term


def _roles_by_capitals(entry: Entry) -> set[str]:
    """The roles of a capitalised name. A trademark stands for a general food, as Tropicana does for juice."""
    if not entry.name.is_proper:
        return set()
    is_trademark = entry.name.text.split()[-1][0].isupper() and entry.food.name(FALLBACK).islower()
    return {"proper", "trademark"} if is_trademark else {"proper"}


def _stems(tokens: Sequence[Token]) -> str:
    return " ".join(token.stem for token in tokens)


def _number(text: str) -> float | None:
    try:
        return float(Fraction(text))
    except (ValueError, ZeroDivisionError, OverflowError):
        return None


def _foods_inside(options: Sequence[Sequence[Option]]) -> tuple[Term, ...]:
    """The foods in a long name, given the options at each of its words."""

    def is_inside(term: Term, at: int) -> bool:
        size = len(term.tokens)
        return size == 1 or (
            size < len(options) and at + size <= len(options) and not (term.foods and term.foods[0].dish)
        )

    inside = [[option for option in starting if is_inside(option[1], at)] for at, starting in enumerate(options)]
    return tuple(term for term in _cheapest(inside) if term.kind == "food")


def _cheapest(options: Sequence[Sequence[Option]]) -> list[Term]:
    """The cheapest terms that cover all tokens. In a tie the later name gets the shared word: riz + sauce arachide."""
    costs = [0.0] + [float("inf")] * len(options)
    last: dict[int, Term] = {}
    for start, starting in enumerate(options):
        for cost, term in starting:
            end = start + len(term.tokens)
            if costs[start] + cost < costs[end] - 1e-6:
                costs[end], last[end] = costs[start] + cost, term
    terms, end = [], len(options)
    while end:
        terms.append(last[end])
        end -= len(last[end].tokens)
    return terms[::-1]
