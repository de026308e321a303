"""Names in the style of a food table, whose commas part no foods: "óleo, de soja", "batata, doce, cozida"."""

from collections.abc import Sequence
from itertools import groupby, takewhile

from catalog.food import Food
from catalog.matching.lookup.segmenter import Segmenter
from catalog.matching.terms import DESCRIBING, Term
from catalog.matching.tokens import Token, key_of
from catalog.matching.vocabulary.lexicon import Lexicon


def commas_in_names(terms: Sequence[Term], segmenter: Segmenter, lexicon: Lexicon) -> set[Token]:
    """The commas that stand inside a name. Only a language whose names start with the thing keeps their order so."""
    commas = [place for place, term in enumerate(terms) if term.kind == "comma" and place]
    if not (commas and lexicon.head_first):
        return set()
    if not _is_one_entry(terms, segmenter, lexicon):
        commas = [at for at in commas if terms[at - 1].kind in DESCRIBING and _continues(terms[at + 1 :], lexicon)]
    return {terms[place].tokens[0] for place in commas}


def names_one_food(key: str, foods: Sequence[Food], language: str) -> bool:
    """Whether the words are a name of one of these foods, with no link left out. A dish may be a list of its parts."""
    names = (name for food in foods if not food.dish for name in food.every_name(language))
    return any(name.language == language and key_of(name.text) == key for name in names)


def _continues(ahead: Sequence[Term], lexicon: Lexicon) -> bool:
    """Whether the next words cannot stand alone: "de soja" cannot, but "de fruta, uma maçã" opens another food."""
    if not ahead or ahead[0].kind != "of" or ahead[0].key not in lexicon.continuing:
        return False
    words = list(takewhile(lambda term: term.kind in DESCRIBING, ahead[1:]))
    rest = [term for term in ahead[1 + len(words) :] if term.kind != "comma"]
    opens_another = bool(rest) and rest[0].kind in ("amount", "article", "eating")
    return bool(words) and sum(term.kind != "detail" for term in words) <= 1 and not opens_another


def _is_one_entry(terms: Sequence[Term], segmenter: Segmenter, lexicon: Lexicon) -> bool:
    """Whether the message is a food, the rest of its name, and then only words that describe it."""
    parts = [list(part) for is_comma, part in groupby(terms, key=lambda term: term.kind == "comma") if not is_comma]
    if len(parts) < 3 or len(parts[0]) > 1 or parts[0][0].kind != "food":
        return False
    (head,), second, *later = parts
    if not all(_may_describe(term, lexicon) for part in later for term in part):
        return False
    if _continues(second, lexicon):
        return True
    # Every part of "pão, doce, torrada" may be a food of its own.
    if all(term.foods and "adjective" not in term.roles for part in later for term in part):
        return False
    key = " ".join(term.key for term in (head, *second))
    if names_one_food(key, segmenter.foods_named(key), lexicon.language):
        return True
    return head.foods[0].group == "nuts_seeds" and all(_may_describe(term, lexicon) for term in second)


def _may_describe(term: Term, lexicon: Lexicon) -> bool:
    return term.kind == "detail" or lexicon.is_detail(term.key)
