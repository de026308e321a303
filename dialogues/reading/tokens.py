"""A message as a row of foods, cues, signs and other words."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Final

from catalog.mention import Matches, Mention
from catalog.scripts import is_latin, spans_of
from dialogues.reading.cues import MEAL_NAMES, Cues
from dialogues.reading.phrases import WORD, Span, blanked, holds_words, words_of

FindFoods = Callable[[str], Matches]

_SIGN = re.compile(r"(?<!\d)[.,]|[.,](?!\d)|[;!?¿\n]|[:=](?![\d>])|[-=]+>|→|\s[-–—]\s|(?<=\w )\*(?=[^\W\d][^*]*$)")
_DASH = re.compile(" [-–—] ")
_COLON = re.compile(r" *[:=](?!>)")
_NOTHING_AFTER_LABEL = re.compile(r"[:=] *0(?= *(?:$|[,.;\n](?!\d)))")
_SIGN_NAMES: Final = {"comma": ",-–—", "colon": ":=", "question_mark": "?", "ask": "¿", "should_be": ">→", "meant": "*"}
# These cues may stand inside a food's description, as in "tea with no sugar", and the matcher reads them there.
_WITHIN_FOODS = frozenset(
    (
        *("and", "with", "no", "within", "swap_for", "for", "place", "the"),
        *("meal_lead", "not_meal_lead", "plain", "leftovers", "same", "count_word"),
    )
)
_SELDOM_IN_NAMES = (
    *("me", "other", "not", "remove", "swap", "wrong", "meant", "sorry", "not_eaten", "was", "counts"),
    "provide",
    *MEAL_NAMES,
)


@dataclass(frozen=True, slots=True)
class Token:
    """A word, sign or food. `cues` holds names of word lists, or a sign, "number", or "unknown" for any other word.

    An unknown word that ends like a verb is an "unknown_verb" too.
    A food is one token. It has a second mention where its name implies one, as "sweet tea" does sugar.
    """

    span: Span
    cues: frozenset[str] = frozenset()
    # Tokens are keys, and hashing these would walk every name of every food.
    foods: tuple[Mention, ...] = field(default=(), hash=False)

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    @property
    def is_sure_food(self) -> bool:
        return bool(self.foods) and self.foods[0].status == "sure"

    @property
    def is_other_word(self) -> bool:
        return not self.foods and self.cues <= {"unknown", "unknown_verb"}


def tokens_of(text: str, cues: Cues, find_foods: FindFoods) -> list[Token]:
    stars = [sign.span() for sign in _SIGN.finditer(text) if sign[0] == "*"]
    matches = find_foods(blanked(text, stars))
    if recipe := _with_colon_for_dash(text, matches):
        text, matches = recipe, find_foods(recipe)
    words = list(_outside_names(text, _words(text, cues, matches), matches.mentions, cues))
    # The matcher may have taken a cue for a food, or for a part of one.
    spans = [mention.span for mention in _with_parts(matches.mentions)]
    if taken := [w.span for w in words if w.has(*MEAL_NAMES) or (w.cues - _WITHIN_FOODS and _touches(w.span, spans))]:
        # The colon after a meal's name would open a recipe for the dish before it.
        colons = [colon.span() for _, end in taken if (colon := _COLON.match(text, end))]
        matches = find_foods(blanked(text, (*taken, *colons, *stars)))
    foods: dict[Span, tuple[Mention, ...]] = {}
    for mention in matches.mentions:
        if mention.status == "sure" or not all(w.cues for w in words if _touches(w.span, [mention.span])):
            foods[mention.span] = (*foods.get(mention.span, ()), mention)
    parts = [part.span for mention in matches.mentions for part in _with_parts(mention.parts)]
    others = [
        _marked(text, word, parts, matches.unlisted, cues)
        for word in (*words, *_signs(text))
        if not _touches(word.span, foods)
    ]
    tokens = sorted((*others, *(Token(span, foods=named) for span, named in foods.items())), key=lambda t: t.span)
    return [
        Token(token.span, frozenset({"remove"})) if _takes_away(tokens, at) else token
        for at, token in enumerate(tokens)
    ]


def _with_colon_for_dash(text: str, matches: Matches) -> str | None:
    """The text with a colon for a lone dash after a dish, which opens its contents: "thali - rice, dal"."""
    dashes = list(_DASH.finditer(text))
    dishes = (m for m in matches.mentions if m.status == "sure" and m.candidates[0].food.dish)
    if len(dashes) == 1 and any(dish.span[1] == dashes[0].start() for dish in dishes):
        return _DASH.sub(":  ", text)
    return None


def _takes_away(tokens: Sequence[Token], at: int) -> bool:
    """Whether the token is the "take" of a removal whose two words stand apart: "take the banana off"."""
    if not tokens[at].has("take") or (at and tokens[at - 1].has("me", "other")):
        return False
    end = next((t for t in tokens[at + 1 :] if not (t.foods or t.is_other_word or t.has("the", "and", "it"))), None)
    return end is not None and end.has("away")


def _marked(text: str, word: Token, parts: Sequence[Span], unlisted: Sequence[Span], cues: Cues) -> Token:
    if _touches(word.span, parts):
        return Token(word.span, frozenset({"ingredient"}))
    if word.cues:
        return word
    if text[word.span[0]].isdecimal():
        is_nothing = any(found.end() == word.span[1] for found in _NOTHING_AFTER_LABEL.finditer(text))
        return Token(word.span, frozenset({"nothing" if is_nothing else "number"}))
    if not _touches(word.span, unlisted):
        return word
    is_verb = "".join(words_of(text[slice(*word.span)])).endswith(cues.verb_endings)
    return Token(word.span, frozenset({"unknown", "unknown_verb"} if is_verb else {"unknown"}))


def _words(text: str, cues: Cues, matches: Matches) -> Iterator[Token]:
    """The words and phrases of the text, with their cues. A phrase stops at a sign: "no, sugar" is not "no sugar"."""
    sure = [mention.span for mention in _with_parts(matches.mentions) if mention.status == "sure"]
    ends = [*(sign.start() for sign in _SIGN.finditer(text)), len(text)]
    for start, end in zip([0, *ends], ends, strict=False):
        found = [piece for word in WORD.finditer(text, start, end) for piece in _pieces(word, cues, sure)]
        words, at = [word for word, _ in found], 0
        while at < len(words):
            length, meant = cues.at(words, at)
            span = (found[at][1][0], found[at + length - 1][1][1])
            yield Token(span, meant or (frozenset() if _touches(span, sure) else cues.misspelt(words[at])))
            at += length


def _pieces(word: re.Match[str], cues: Cues, foods: Sequence[Span]) -> list[tuple[str, Span]]:
    """A word's pieces and their spans, since some languages write "and" or "with" as one word with a food or a cue."""
    if not _touches(word.span(), foods):
        pieces = cues.cut(words_of(word[0])[0])
        return list(zip(pieces, spans_of(pieces, word.span()), strict=True))
    inner = (edge for span in foods for edge in span if word.start() < edge < word.end() and not is_latin(word[0]))
    return [("".join(words_of(word.string[a:b])), (a, b)) for a, b in pairwise(sorted({*word.span(), *inner}))]


def _outside_names(text: str, words: Iterable[Token], mentions: Sequence[Mention], cues: Cues) -> Iterator[Token]:
    """The words, without the cues of those inside a food's name: the "baby" of "baby corn"."""
    sure = [mention for mention in _with_parts(mentions) if mention.status == "sure"]
    for word in words:
        start, end = word.span
        holder = next((m for m in sure if word.cues and m.span[0] <= start and end <= m.span[1]), None)
        if holder is None or text[end:].lstrip(" ").startswith((":", "=")):
            yield word
        elif holder.span == word.span:
            # "Drink sprite" and "leave the mango" start with verbs.
            is_verb = word.has("eat", "take") and not WORD.search(_SIGN.split(text[:start])[-1]) and text[end:].strip()
            is_meal = word.has(*MEAL_NAMES) and not word.has("snack")
            yield word if is_verb or is_meal or _is_only_a_cue(text[start:end], holder, cues) else Token(word.span)
        else:
            names = holder.candidates[0].food.every_name(cues.language)
            is_in_name = any(holds_words(name.text, text[start:end]) for name in names)
            yield word if word.has(*_SELDOM_IN_NAMES) and not is_in_name else Token(word.span)


def _is_only_a_cue(words: str, food: Mention, cues: Cues) -> bool:
    """Whether a cue of her own language only looks like a food's name in another."""
    names = (
        name for name in food.candidates[0].food.every_name(cues.language) if name.language in (cues.language, None)
    )
    return words_of(words) not in cues.borrowed and not any(holds_words(name.text, words) for name in names)


def _signs(text: str) -> Iterator[Token]:
    for sign in _SIGN.finditer(text):
        name = next((name for name, marks in _SIGN_NAMES.items() if sign[0].strip(" ")[-1] in marks), "stop")
        yield Token(sign.span(), frozenset({name}))


def _with_parts(mentions: Iterable[Mention]) -> Iterator[Mention]:
    for mention in mentions:
        yield mention
        yield from _with_parts(mention.parts)


def _touches(span: Span, others: Iterable[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)
