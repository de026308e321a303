"""Turns of phrase that would mislead the grouping of terms: prices, adverbs, late denials and joined details."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import Final

from catalog.matching.terms import COOKED, Term, has_talk
from catalog.matching.vocabulary.lexicon import special_words

_BEFORE_A_FOOD: Final = frozenset(("eating", "amount", "article", "of", "with"))


def reworded(terms: Sequence[Term]) -> list[Term]:
    chatty = has_talk(terms)
    terms = [term for term in terms if term.kind != "link"]
    kept: list[Term] = []
    for place, term in enumerate(terms):
        ahead = terms[place + 1 :]
        if term.number and ahead and "money" in ahead[0].roles:
            term = replace(term, kind="chatter", number=None)  # a price is no count
        elif _is_a_knob(term, ahead):
            term = replace(term, kind="amount", foods=(), roles=frozenset(("vessel",)))
        elif "adjective" in term.roles and term.foods:
            is_food = _stands_alone(term, kept, ahead)
            term = replace(term, kind="food", roles=frozenset()) if is_food else replace(term, kind="detail", foods=())
        elif chatty and term.kind == "word" and not (kept and kept[-1].kind in _BEFORE_A_FOOD):
            term = _by_its_ending(term)
        if "no_after" in term.roles:
            kept = _with_denial_in_front(kept, term, ahead)
        elif not (term.kind in ("and", "comma") and _joins_details(kept, ahead)):
            kept.append(term)
    return kept


def _with_denial_in_front(before: list[Term], denial: Term, ahead: Sequence[Term]) -> list[Term]:
    """Moves a late denial before its foods: "tea milk sugar without" becomes "tea, no milk, no sugar"."""
    no, comma = replace(denial, kind="no"), replace(denial, kind="comma")
    if not before or before[-1].kind not in ("food", "unknown"):
        return [*before, no if "no" in denial.roles else comma]
    if "no" in denial.roles and not before[-1].is_addition and ahead and ahead[0].kind in ("food", "unknown"):
        return [*before, no]
    start = len(before) - 1
    while before[-1].is_addition and start and (before[start - 1].is_addition or before[start - 1].kind == "and"):
        start -= 1
    return [*before[:start], *(each for term in before[start:] if term.kind != "and" for each in (no, term, comma))]


def _stands_alone(adjective: Term, before: Sequence[Term], ahead: Sequence[Term]) -> bool:
    """Whether an adjective that also names a food does so here: in "sopa e cozido", but not in "arroz cozido"."""
    lead = before[-1].kind if before else "stop"
    if lead in ("and", "comma") and len(before) > 1 and adjective.roles & COOKED:
        other = before[-2]
        if lead == "and":
            return not other.roles & COOKED  # "ovo frito e cozido"
        is_in_a_list = any(term.kind == "food" for term in ahead[:2])
        return other.kind == "food" and (is_in_a_list or other.foods[0].dish)
    return lead in _BEFORE_A_FOOD or lead in ("and", "or", "comma", "stop", "colon", "no")


def _is_a_knob(term: Term, ahead: Sequence[Term]) -> bool:
    """Whether the word is a measure of fat and no food: a "noix de beurre" holds no nuts."""
    of_fat = len(ahead) > 1 and ahead[0].kind == "of" and ahead[1].key in special_words("taken_by_the_knob")
    return of_fat and term.key in special_words("knob")


def _by_its_ending(term: Term) -> Term:
    """Takes a word that ends like an adverb or an abstract noun for an everyday word, and so for no food."""
    if len(term.tokens[0].text) > 6 and "abstract" in term.roles and term.key not in special_words("not_abstract"):
        return replace(term, kind="everyday", foods=(), roles=frozenset())
    return term


def _joins_details(before: Sequence[Term], ahead: Sequence[Term]) -> bool:
    """Whether an "and" or a comma joins two details of one food: "a cup of boiled and drained beans"."""
    if not before or not ahead or not all(_is_preparation(term) for term in (before[-1], ahead[0])):
        return False
    lead = next(dropwhile(_is_preparation, reversed(before)), None)
    named = next(dropwhile(lambda term: term.kind == "detail", ahead), None)
    opens = lead is not None and lead.kind in _BEFORE_A_FOOD
    return opens and named is not None and named.kind == "food"


def _is_preparation(term: Term) -> bool:
    return term.kind == "detail" and term.tokens[-1].text.endswith(tuple(special_words("prepared")))
