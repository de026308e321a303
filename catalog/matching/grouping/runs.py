"""Grouping terms into runs: the describing words between two separators, with their amount."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile
from typing import Final

from catalog.matching.terms import COOKED, DESCRIBING, Run, Term, has_talk
from catalog.matching.vocabulary.lexicon import BRANDS, special_words

# Kinds of word that keep a denial going: "didn't have any of the rice" is one, but "no, I had rice" is not.
_KEEPS_DENIAL: Final = frozenset(("eating", "article", "of", "amount"))
_LIST_BREAKS: Final = frozenset(("stop", "comma", "and", "close"))
_ENDS_ITEM: Final = _LIST_BREAKS | {"with", "place"}
_BEFORE_A_FOOD: Final = frozenset(("eating", "amount", "article", "of", "with"))
_AMOUNT_ROLES: Final = frozenset(("measure", "vessel", "slice", "trace", "helping"))


def split_runs(terms: Sequence[Term]) -> list[Run]:
    runs = [Run({"stop"})]
    for term in _in_context(_reworded(terms)):
        run = runs[-1]
        if run.terms and "emoji" in term.roles & run.terms[-1].roles:
            runs.append(Run({"comma"}, terms=[term]))
        elif term.kind == "food" and run.negated and run.terms and run.terms[-1].is_addition:
            runs.append(Run(terms=[term]))  # The denial ends after the sugar: "tea no sugar biscuits".
        elif term.kind in DESCRIBING or (term.kind == "of" and run.terms):
            run.terms.append(term)
        else:
            run.negated |= term.kind == "gone" and bool(run.terms)  # "The rice ran out" denies the rice.
            if run.terms or (run.amount and term.kind not in ("amount", "of", "article")):
                runs.append(run := Run())
            _add_before_terms(run, term)
    runs = [run for run in runs if run.terms or run.amount]
    _give_trailing_amounts_back(runs)
    return runs


def _add_before_terms(run: Run, term: Term) -> None:
    if term.kind == "amount":
        run.amount.append(term)
    elif not run.amount:
        run.separators.add(term.kind)
    run.negated = term.kind == "no" or (run.negated and term.kind in _KEEPS_DENIAL)


def _reworded(terms: Sequence[Term]) -> list[Term]:
    """Settles turns of phrase that would mislead: prices, adverbs, late denials and joined details."""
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


def _in_context(terms: Sequence[Term]) -> list[Term]:
    """Settles the words whose sense their neighbours decide."""
    numbered = len(terms) > 2 and terms[0].tokens[0].text == "1" and terms[1].kind in ("stop", "close")
    chatty = has_talk(terms)
    settled: list[Term] = []
    for place, (term, following) in enumerate(zip(terms, [*terms[1:], None], strict=False)):
        after = following.kind if following else "stop"
        if numbered and term.tokens[0].kind == "number" and after in ("stop", "close"):
            term = replace(term, kind="comma")
        if term.kind == "food" and following and following.key in special_words("free_of"):
            term = replace(term, kind="detail", foods=(), key=following.key)  # "Milk free chocolate" has no milk.
        if not chatty and _may_be_a_local_word(term, after):
            term = replace(term, kind="unknown", roles=frozenset())
        if (
            term.key in special_words("borrowed_of")
            and following
            and settled
            and "borrowed" in settled[-1].roles & following.roles
        ):
            term = replace(term, kind="of", roles=frozenset(("of",)))  # "Ya" is "of" only between borrowed words.
        if "more" in term.roles:
            term = _more_or_none(term, settled, terms[place + 1 : place + 6])
        if after in _ENDS_ITEM and _is_listed_drink(term, settled):
            term = replace(term, kind="food", roles=frozenset())
        term = _by_neighbouring_kinds(term, settled[-1].kind if settled else "stop", after)
        if _is_setting(term, settled):
            term = replace(term, kind="chatter")
        elif term.kind == "everyday" and after in _ENDS_ITEM and _may_be_eaten(term, settled, after):
            term = replace(term, kind="word")
        settled.append(term)
    return settled


def _may_be_a_local_word(term: Term, after: str) -> bool:
    """Whether a short word that only sounds like chatter is likelier one more food in a bare list."""
    word = term.tokens[0].plain
    is_guess = term.kind == "chatter" and "misspelt" in term.roles and "abbreviated" not in term.roles
    return is_guess and len(word) < 6 and after in ("food", *_ENDS_ITEM)


def _more_or_none(term: Term, before: Sequence[Term], ahead: Sequence[Term]) -> Term:
    """Settles French "plus de": none in "plus de riz donc du pain", but more in "plus de riz que de sauce"."""
    end = next((other for other in ahead if other.kind not in (*DESCRIBING, "of", "article")), None)
    if end and "than" in end.roles:
        return replace(term, kind="chatter")
    opens = not before or before[-1].kind in ("stop", "comma")
    return replace(term, kind="no") if opens and end and "so" in end.roles and ahead[0].kind == "of" else term


def _is_listed_drink(term: Term, before: Sequence[Term]) -> bool:
    """Whether a word for "sweetened" names a drink here: it does in "riz, sucré", but not in "café, sucré"."""
    if not ("sweetened" in term.roles and term.foods and "drink" in term.foods[0].tags and len(before) > 1):
        return False
    return before[-1].kind == "comma" and not any("takes_sugar" in food.tags for food in before[-2].foods)


def _may_be_eaten(last: Term, before: Sequence[Term], after: str) -> bool:
    """Whether a frequent word ends what reads like a food: "grilled bird", "I had a boost", "orange crush"."""
    phrase = list(takewhile(lambda term: term.kind in DESCRIBING, reversed(before)))
    leads = (term.kind for term in reversed(before[: len(before) - len(phrase)]) if term.kind not in ("article", "of"))
    lead = next(leads, "stop")
    if len(last.key) < 3 or not last.key.isalpha() or lead not in _LIST_BREAKS | {"eating", "amount", "with"}:
        return False
    if phrase and phrase[0].kind == "food":
        return "uncommon" in last.roles and not replace(last, kind="word").is_adjective_or_verb
    if any(term.kind == "food" for term in phrase):
        return False
    if any(term.roles & COOKED for term in phrase):
        return True
    whole_item = after in _LIST_BREAKS or lead in ("eating", "amount")
    return whole_item and any("uncommon" in term.roles for term in (last, *phrase))


def _is_setting(term: Term, before: Sequence[Term]) -> bool:
    """Whether an unknown word tells of a place, a person or an action, rather than a food."""
    if before and "introducing" in before[-1].roles:
        return term.kind in DESCRIBING  # "my name is Olive"
    if term.roles & BRANDS and before:
        return before[-1].kind == "place"
    if term.kind not in ("unknown", "word", "everyday") or not before:
        return False
    if term.kind == "word" and "subject" in before[-1].roles:
        return True
    lead = before[-2:] if before[-1].kind == "article" else before[-1:]
    kinds = [other.kind for other in lead]
    if kinds[0] == "place":  # a place, unless "at" is Tagalog for "and"
        return term.kind != "unknown" or len(kinds) > 1 or term.tokens[0].capitalised
    if kinds == ["with"]:  # "I ate with Amina"
        return len(before) > 1 and before[-2].kind in ("chatter", "eating") and term.tokens[0].capitalised
    if term.kind == "unknown":
        return False
    # a role, and no food: "cola as a mixer"
    if " ".join(other.key for other in before[-2:]) in special_words("in_the_role_of"):
        return True
    with_own = kinds[0] == "with" and "own" in lead[-1].roles
    return with_own or kinds == ["into", "article"] or (kinds == ["chatter"] and term.is_adjective_or_verb)


def _by_neighbouring_kinds(term: Term, before: str, after: str) -> Term:
    if (term.kind == "food" and term.roles & _AMOUNT_ROLES and after == "of") or (term.measure and before == "amount"):
        return replace(term, kind="amount")
    if "abbreviated" in term.roles:
        alone = before in ("and", "with", "comma", "stop", "amount", "eating") and after in _ENDS_ITEM
        is_food = alone and (term.kind in ("detail", "everyday") or before in ("and", "with"))
        return replace(term, kind="unknown", roles=frozenset()) if is_food else replace(term, foods=())  # "rice n bns"
    if term.foods and _is_food_here(term, before, after):
        return replace(term, kind="unknown" if term.kind == "everyday" else "food", roles=frozenset())
    if term.kind in ("or", "place") and before == after == "amount":
        return replace(term, kind="amount", roles=frozenset(("some",)))  # "2 or 3"
    return term


def _is_food_here(term: Term, before: str, after: str) -> bool:
    """Whether a word that usually means something else is a food here: "rice and meet", "a sweet", "du mais"."""
    if "stand_in" in term.roles:  # but "boil and fry" is a verb, and "chard, swiss" a variety
        listed = before in ("and", "with") or (before, after) == ("comma", "and")
        return after in (*_ENDS_ITEM, "into") and (before in ("amount", "of") or (listed and not term.roles & COOKED))
    if term.kind == "everyday":
        return before not in ("chatter", "place") and after not in ("everyday", "article")
    if term.kind == "but":
        return before in ("article", "of") or after in _LIST_BREAKS or after in ("food", "detail")
    if term.kind == "detail" and "form" in term.roles and term.foods[0].id == "seeds":
        return before not in ("food", "word", "unknown", "everyday") and after != "food"  # "roasted seed mix"
    if term.kind == "detail" and after not in DESCRIBING and after != "of":
        return before in ("amount", "article", "eating", "with", "and", "stop") or (
            before == "comma" and term.roles - {"naming"} == {"plain"}
        )
    return False


def _give_trailing_amounts_back(runs: list[Run]) -> None:
    """Gives each amount to the food before it, where the amounts trail: "rice 2 cups beans 1 cup", "eggs (2)"."""
    for last, run in enumerate(runs):
        if run.terms or not last or run.separators - {"comma", "open", "colon"}:
            continue
        first = last - 1
        while first and runs[first].amount and not runs[first].separators and not run.separators:
            first -= 1
        if not runs[first].amount:
            for earlier, later in zip(runs[first:last], runs[first + 1 : last + 1], strict=True):
                earlier.amount, later.amount = later.amount, []
        elif not run.separators and runs[last - 1].terms:
            runs[last - 1].amount += [term for term in run.amount if "slice" in term.roles]  # "2 bread slices"
