"""Rewriting a word that nothing lists as the words that it stands for: "frijolitos", "okayyy", "ricebeansfish"."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import Final, Literal, NamedTuple

from catalog.matching.tokens import Token, TokenKind, fold, is_spelt, singular
from catalog.matching.vocabulary.index import Vocabulary
from catalog.matching.vocabulary.languages import FALLBACK
from catalog.matching.vocabulary.lexicon import GIVEN_NAMES, ONLY_AS_SPELT
from catalog.matching.vocabulary.names import Entry, Speaker
from catalog.matching.vocabulary.spelling import ONE_SLIP
from catalog.scripts import spans_of

# A known food's one-word name, a longer or rarer name, a listed word, the start of a name, or other letters.
Kind = Literal["food", "other_name", "beside", "shortened", "gap"]

_LONGEST_WORD: Final = 80
_LONGEST_PIECE: Final = 22
# Only a word this long may hold a shortened name or a gap. In a shorter one, chance would find them.
_LONG_WORD: Final = 11
_LONGEST_GAP: Final = 7
# Fewer pieces win. Two known foods beat the name that they spell, which the look-up then weighs: "ricebeans".
_COSTS: Final = {"food": 1.0, "beside": 1.1, "other_name": 2.2, "shortened": 2.4, "gap": 2.6}
_GAP_LETTER_COST: Final = 0.3
_STRETCHED: Final = re.compile(r"(\w)\1\1+")
_DIGIT_OR_LETTERS: Final = re.compile(r"\d+|\D+")
_SHORTEST_RUN_TOGETHER: Final = 6
_SHORTEST_START: Final = 5
_SHORTEST_SLIP: Final = 4
# By chance, a shorter ordinary word would be found in foods that the catalogue lacks.
_SHORTEST_ORDINARY: Final = 3
# How many words of a name are looked for on each side.
_REACH: Final = 3
# The kinds of listed word that may be run together with foods, and the fewest letters of each.
_SHORTEST_BESIDE: Final = {"and": 2, "with": 2, "detail": 3, "amount": 4}


class Piece(NamedTuple):
    start: int
    end: int
    kind: Kind


def _split_word(word: str, kind_of: Callable[[str], Kind]) -> list[Piece]:
    """The pieces of a word that was typed with no spaces, or none unless it is mostly foods."""
    pieces = _cheapest(word, kind_of) if len(word) <= _LONGEST_WORD else []
    foods = sum(piece.kind in ("food", "other_name") for piece in pieces)
    gaps = [piece.end - piece.start for piece in pieces if piece.kind == "gap"]
    return pieces if foods > len(gaps) and sum(gaps) <= len(word) / 3 else []


def _cheapest(word: str, kind_of: Callable[[str], Kind]) -> list[Piece]:
    best: dict[int, tuple[float, list[Piece]]] = {0: (0, [])}
    for start in range(len(word)):
        for end in range(start + 1, min(start + _LONGEST_PIECE, len(word)) + 1) if start in best else ():
            kind = kind_of(word[start:end])
            if kind in ("shortened", "gap") and len(word) < _LONG_WORD:
                continue
            if kind == "gap" and end - start > _LONGEST_GAP:
                continue
            cost = best[start][0] + _COSTS[kind] + _GAP_LETTER_COST * (end - start) * (kind == "gap")
            if end not in best or cost < best[end][0]:
                best[end] = cost, [*best[start][1], Piece(start, end, kind)]
    return best.get(len(word), (0, []))[1]


class Respelling:
    def __init__(self, vocabulary: Vocabulary, speaker: Speaker) -> None:
        self._vocabulary, self._names, self._speaker = vocabulary, vocabulary.names, speaker
        self._lexicon, self._dictionary = vocabulary.lexicon(speaker.language), vocabulary.dictionary(speaker.language)

    def respelt(self, tokens: Sequence[Token]) -> list[Token]:
        tokens = self._undoubled(tokens) if self._lexicon.doubles_words else tokens
        tokens = self._with_digits_as_letters(tokens) if self._lexicon.digit_letters else tokens
        done: list[Token] = []
        for place in range(len(tokens)):
            # A name may begin with a word that has just lost its "and" or its article.
            before = done[-_REACH:]
            done += self._respell([*before, *tokens[place : place + _REACH + 1]], len(before))
        return done

    def _with_digits_as_letters(self, tokens: Sequence[Token]) -> list[Token]:
        """Joins the pieces of a word that is spelt with digits, so that no piece is taken for a count or a food."""

        def is_piece(token: Token) -> bool:
            return token.plain in self._lexicon.digit_letters or (token.kind == "word" and token.plain.isascii())

        def is_cut(before: Token, after: Token) -> bool:
            return before.end == after.start and is_piece(before) and is_piece(after)

        starts = [at for at, token in enumerate(tokens) if not (at and is_cut(tokens[at - 1], token))]
        kept: list[Token] = []
        for start, end in pairwise([*starts, len(tokens)]):
            pieces = tokens[start:end]
            if len(pieces) == 1 or self._is_read_in_pieces(tokens, start, end):
                kept += pieces
            else:
                word = "".join(piece.text for piece in pieces)
                kept.append(_spelt(pieces[0], word)._replace(end=pieces[-1].end))
        return kept

    def _is_read_in_pieces(self, tokens: Sequence[Token], start: int, end: int) -> bool:
        """Whether the pieces are a count and its food ("2eggs"), or stand in a name or list, which are cut alike."""
        pieces = tokens[start:end]
        if len(pieces) == 2 and pieces[0].kind == "number" and self._is_word(pieces[1].plain, is_cut=False):
            return True
        spaced = " ".join(piece.plain for piece in pieces)
        is_listed = any(f" {spaced} " in f" {phrase} " for phrase in self._lexicon.meanings)
        return is_listed or self._is_in_a_name(tokens, start, end - 1)

    def _undoubled(self, tokens: Sequence[Token]) -> list[Token]:
        """Joins a word that is doubled for its plural, unless the doubling is a name: "buah-buahan", "gado2"."""
        kept: list[Token] = []
        for token in tokens:
            first = kept[-1] if kept and kept[-1].kind == "word" else None
            is_again = first and first.plain in (token.plain, *self._lexicon.affixes.of(token.plain))
            if first and (is_again or (token.plain == "2" and token.start == first.end)):
                if self._names.entries(first.stem + token.stem):
                    kept.append(token)
                elif self._names.entries(first.stem * 2):
                    kept.append(first._replace(start=token.start, end=token.end))
                else:
                    kept[-1] = first._replace(end=token.end)
            else:
                kept.append(token)
        return kept

    def _respell(self, tokens: Sequence[Token], place: int) -> list[Token]:
        token = tokens[place]
        if token.kind != "word" or not is_spelt(token.plain) or self._is_known(token):
            return [token]
        forms = [form.split() for form in self._plain_forms(token.plain)]
        known = (words for words in forms if all(self._is_word(word, is_cut=len(words) > 1) for word in words))
        # An ordinary word is passed over, so it is the last thing that a word is taken for.
        if not (words := next(known, None) or self._as_ordinary(token, forms) or self._as_slip(token, forms)):
            return self._split(token) or [token]
        if self._is_in_a_name(tokens, place, place):
            return [token]
        # Names are cut at their digits, so a form that spells one must be too.
        words = [piece for word in words for piece in _DIGIT_OR_LETTERS.findall(word)]
        spans = spans_of(words, (token.start, token.end))
        return [_spelt(token, word)._replace(start=a, end=b) for word, (a, b) in zip(words, spans, strict=True)]

    def _as_ordinary(self, token: Token, forms: Sequence[list[str]]) -> list[str] | None:
        """The form that is an ordinary word with its attached words, unless a food's name holds the word as typed."""

        def is_ordinary(word: str) -> bool:
            return len(word) >= _SHORTEST_ORDINARY and word in self._lexicon.ordinary

        if token.plain in self._lexicon.ordinary or token.stem in self._names.by_word:
            return None
        return next((words for words in forms if all(is_ordinary(w) or self._is_listed(w) for w in words)), None)

    def _as_slip(self, token: Token, forms: Sequence[list[str]]) -> list[str] | None:
        """The form that is an attached word and a mistyped name, so that the name's menu can be offered."""

        def is_slip(word: str) -> bool:
            near = self._names.near(word) if len(word) >= _SHORTEST_SLIP else {}
            return any(cost <= 1.5 * ONE_SLIP and self._is_word(name, is_cut=False) for name, cost in near.items())

        cut = [words for words in forms if len(words) == 2 and self._is_listed(words[0]) and is_slip(words[1])]
        return cut[0] if cut and not is_slip(token.stem) else None

    def _is_word(self, word: str, *, is_cut: bool) -> bool:
        """Whether the word is listed or names a food. One that `is_cut` from a longer word may be part of a name."""
        entries = self._names.by_word.get(singular(word), ()) if is_cut else self._names.entries(singular(word))
        return self._is_listed(word) or any(map(self._speaker.is_familiar, entries))

    def _is_in_a_name(self, tokens: Sequence[Token], first: int, last: int) -> bool:
        """Whether those tokens, as they stand, spell a name with their neighbours."""
        starts, ends = range(max(first - _REACH, 0), first + 1), range(last + 1, last + _REACH + 2)
        rows = (tokens[start:end] for start in starts for end in ends)
        return any(self._names.entries(self._key_of(row)) for row in rows)

    def _key_of(self, row: Sequence[Token]) -> str:
        """The key of a name, which drops a link only between its other words: "far5a" keeps its "a"."""
        ends = (0, len(row) - 1)
        return "".join(each.stem for at, each in enumerate(row) if at in ends or each.plain not in self._speaker.links)

    def _is_known(self, token: Token) -> bool:
        return bool(
            self._names.entries(token.stem)
            or self._vocabulary.meaning(token.plain, token.stem, self._speaker.language)
            or token.plain in self._dictionary.everyday
            or token.plain in GIVEN_NAMES
        )

    def _is_listed(self, word: str) -> bool:
        return any(word in lexicon.meanings for lexicon in self._vocabulary.spoken_lexicons(self._speaker))

    def _plain_forms(self, word: str) -> Iterator[str]:
        if _STRETCHED.search(word):
            yield from (_STRETCHED.sub(letters, word) for letters in (r"\1\1", r"\1"))
        for lexicon in self._vocabulary.spoken_lexicons(self._speaker):
            yield from map(fold, lexicon.forms.of(word))
            yield from (once := list(lexicon.affixes.of(word)))
            yield from (twice for form in once for twice in lexicon.affixes.of(form))

    def _split(self, token: Token) -> list[Token]:
        word = token.plain
        # Each piece must keep its place in the text. In other scripts, chance would find short names in any word.
        if not (word.isascii() and word.isalpha()) or len(word) != token.end - token.start:
            return []
        if len(word) < _SHORTEST_RUN_TOGETHER or token.text in self._dictionary.words:
            return []
        pieces = _split_word(word, self._kind_of)
        if not pieces or self._is_a_slip(token, pieces):
            return []
        return [
            _spelt(token, self._as_name(word[start:end]) or word[start:end])._replace(
                start=token.start + start, end=token.start + end, capitalised=token.capitalised and not start
            )
            for start, end, _ in pieces
        ]

    def _kind_of(self, piece: str) -> Kind:
        if len(piece) < 2:
            return "gap"
        if name := self._as_name(piece):
            entries = self._names.entries(singular(fold(name)))
            is_plain = any(" " not in entry.plain and self._speaker.rarity(entry.food) < 3 for entry in entries)
            return "food" if is_plain else "other_name"
        meaning = self._lexicon.meanings.get(piece)
        if meaning and not meaning.roles & ONLY_AS_SPELT and len(piece) >= _SHORTEST_BESIDE.get(meaning.kind, inf):
            return "beside"
        starts = len(piece) >= _SHORTEST_START and self._any_well_known(self._names.starting_with(piece), piece)
        return "shortened" if starts else "gap"

    def _as_name(self, piece: str) -> str | None:
        """The spelling under which the piece names a food. Keys have no inner plural: "brusselssprouts"."""
        spellings = [self._lexicon.short_forms.get(piece, piece)]
        if len(piece) > _SHORTEST_RUN_TOGETHER and "s" in piece:
            spellings += (piece[:at] + piece[at + 1 :] for at in range(3, len(piece) - 3) if piece[at] == "s")
        for spelling in spellings:
            entries = self._names.entries(singular(spelling))
            if spelling != spellings[0]:
                entries = [
                    entry for entry in entries if piece.startswith(re.sub("[ '’]", "", entry.name.text.lower())[:-2])
                ]
            if entries and self._any_well_known(entries, piece):
                return spelling
        return None

    def _any_well_known(self, entries: Sequence[Entry], piece: str) -> bool:
        """Whether any name is well enough known to split a word at. Short ones turn up in most local words."""
        rarest = 1 if len(piece) < 4 else 2 if len(piece) == 4 else 3
        return any(
            entry.name.language in (self._speaker.language, FALLBACK)
            and (self._speaker.rarity(entry.food) <= rarest or (entry.food.id == piece and not entry.food.countries))
            and (len(piece) > 4 or not entry.name.is_proper)
            for entry in entries
        )

    def _is_a_slip(self, token: Token, pieces: Sequence[Piece]) -> bool:
        """Whether the word is likelier one mistyped name than these pieces run together."""
        if all(piece.kind == "food" and piece.end - piece.start > 4 for piece in pieces):
            return False
        most = 2 * ONE_SLIP if any(piece.kind in ("shortened", "gap") for piece in pieces) else 1.3 * ONE_SLIP
        near = self._names.near(token.stem)
        return len(pieces) > 1 and any(cost <= most and self._names.entries(word) for word, cost in near.items())


def _spelt(token: Token, word: str) -> Token:
    kind: TokenKind = "number" if word.isdecimal() else "word"
    return token._replace(kind=kind, text=word, plain=fold(word), stem=singular(fold(word)))
