"""Putting the foods of a message through each kind of doubt."""

from collections.abc import Sequence
from itertools import groupby
from typing import Final

from catalog.catalogue import Catalogue
from catalog.food import NOT_SCORED
from catalog.matching.doubts.neighbours import NeighbourDoubts
from catalog.matching.grouping.compounds import Compounds
from catalog.matching.items import Item
from catalog.matching.lookup.table_names import names_one_food
from catalog.matching.rules import products_of
from catalog.matching.terms import Run, Term, distinct

_MOST_IN_A_NAME: Final = 5


def weigh_doubts(items: Sequence[Item], compounds: Compounds, *, bare: bool) -> list[Item]:
    """Marks the items to ask about. A `bare` message has no talk, so its words are likelier one unlisted name."""
    neighbours = NeighbourDoubts(compounds.rules, compounds.head_first, compounds.foods_named)
    weighed: list[Item] = []
    for run, (first, *others) in groupby(items, key=lambda item: item.run):
        found = neighbours.doubted([first, *others], counted=bool(run.amount), served=run.is_served, bare=bare)
        # Two foods may have become one item, which takes over the run's separators, amount and denial.
        found[0].separators, found[0].amount, found[0].negated = first.separators, first.amount, first.negated
        _offer_products(found, compounds.catalogue)
        if bare and not first.negated:
            _doubt_by_leftover_words(found, run, compounds)
            if weighed:
                _doubt_split_name(weighed[-1], found, head_first=compounds.head_first)
        weighed += found
    return _read_as_one(weighed, compounds)


def _doubt_by_leftover_words(items: Sequence[Item], run: Run, compounds: Compounds) -> None:
    """Puts a food in doubt where a word that names no food may name the product: "Sunny peach", "dôme framboise"."""
    counted = any(term.number for term in run.amount)
    for term in (*run.terms, *(() if counted else run.amount)) if len(run.terms) <= _MOST_IN_A_NAME else ():
        item = min(items, key=lambda item: max(item.span[0] - term.end, term.start - item.span[1]))
        if not item.placed or term is item.head or not (labels := _leftover_labels(term, item, compounds)):
            continue
        food = Item.of(item.head) if item.foods == item.head.foods else item
        if (offers := compounds.rules.leftover(food.labels, labels)) is not None:
            item.terms += [] if term in item.terms else [term]
            item.placed = False
            _offer(item, offers or products_of(food.labels), compounds.catalogue)


def _offer_products(items: Sequence[Item], catalogue: Catalogue) -> None:
    """Where a food and an unknown word are one question, the menu also holds what is often made of that food."""
    for item in items:
        named = next((term for term in item.terms if term.kind == "food"), None)
        if named and not item.placed and item.has_unknown_word:
            item.foods = distinct((*item.foods[:2], named.foods[0], *item.foods[2:3]))
            _offer(item, products_of(Item.of(named).labels), catalogue)


def _offer(item: Item, ids: Sequence[str], catalogue: Catalogue) -> None:
    item.foods = distinct((*item.foods, *(catalogue.foods[food] for food in ids if food in catalogue.foods)))


def _leftover_labels(term: Term, item: Item, compounds: Compounds) -> set[str]:
    """The labels by which the `leftover` rules select a word. A word with no labels raises no doubt."""
    in_heads_place = (term.start < item.head.start) == compounds.head_first
    opens = in_heads_place and compounds.head_first
    labels = {f"'{term.key}'", "opening" if opens else "closing" if in_heads_place else "modifying"}
    labels |= set() if term.tokens[-1].plain.endswith("s") else {"singular"}
    if term.kind in ("everyday", "word"):
        if len(term.key) < 3 or not term.key.isalpha() or (not opens and _tells_how(term)):
            return labels
        return labels | {"ordinary", *(("uncommon",) if term.kind == "word" else term.roles)}
    if term.kind == "amount":
        touches = max(item.span[0] - term.end, term.start - item.span[1]) <= 1
        return labels | term.roles if touches else set()
    if term.kind != "detail" or (term in item.terms) == ("form" in term.roles):
        return set()
    return (
        labels | term.roles if item.foods == item.head.foods and not compounds.details.answers(term, item) else labels
    )


def _tells_how(term: Term) -> bool:
    return len(term.key) > 5 and "manner" in term.roles


def _doubt_split_name(before: Item, found: list[Item], *, head_first: bool) -> None:
    """Doubts a food whose name may run across an "and" or a number, which would otherwise start another food."""
    first = found[0]
    if not before.placed or before.negated or first.negated:
        return
    if head_first:
        # A counted food may be the flavour of the one before: "confiture 3 fruits".
        counted = first.amount and not first.separators and first.is_a("COUNTED_FLAVOUR")
        if counted and before.is_a("TAKES_TWO_FLAVOURS"):
            first.ask_whether_in(before)
    elif first.separators == {"and"} and not first.amount and _is_a_bare_flavour(before):
        # The food before an "and" may be the first of two flavours: "leek and chive crackers".
        named = {term for item in found for term in item.terms if term.kind == "food" or "form" in term.roles}
        words = sorted(named, key=lambda term: term.start)
        if len(words) > 1 and (product := Item.of(words[-1])).is_a("TAKES_TWO_FLAVOURS"):
            before.ask_whether_in(product)


def _is_a_bare_flavour(item: Item) -> bool:
    is_a_helping = item.is_plural or item.is_counted or len(item.terms) > 1
    return not is_a_helping and item.is_a("FIRST_OF_TWO_FLAVOURS")


def _read_as_one(items: list[Item], compounds: Compounds) -> list[Item]:
    """Joins or doubts a message of just two foods that may be one name, as in a food table: "oil, olive"."""
    if len(items) != 2 or items[1].separators != {"comma"}:
        return items
    if any(item.amount or item.negated or not item.placed for item in items):
        return items
    first, second = items
    if first.is_a("NAMED_FIRST"):
        if second.is_a_kind_of(first, compounds.lexicon):
            second.terms, second.separators = first.terms + second.terms, first.separators  # "milk, semi skimmed"
            return [second]
        _ask_if_one(first, second, compounds)
    elif second.is_a("NAMED_LAST"):
        _ask_if_one(second, first, compounds)
    elif compounds.head_first and names_one_food(
        f"{first.head.key} {second.head.key}", compounds.named(first, second), compounds.lexicon.language
    ):
        _ask_if_one(first, second, compounds)  # "couve, manteiga"
    elif "nuts_seeds" in first.labels and compounds.lexicon.is_detail(second.head.key):
        second.ask_whether_in(first)  # "Torrada" is roasted, and toast.
    return items


def _ask_if_one(head: Item, kind: Item, compounds: Compounds) -> None:
    """Asks whether the two are one food, unless that is unlikely, as banana milk and fish oil are."""
    whole = compounds.named(head, kind)
    is_likely = whole and not whole[0].dish and whole[0].group not in ("sugar_sweetened_beverages", NOT_SCORED)
    if is_likely and not kind.is_plural:
        kind.ask_whether_in(head, whole)
        head.ask_whether_it_is(whole)
