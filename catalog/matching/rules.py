"""The rules of rules.toml: which food may qualify which, what the two then make, and when to ask."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Final

from catalog.loading import read_toml
from catalog.matching.tokens import key_of
from catalog.matching.vocabulary.languages import WORDS

# An item is selected if it has every label of one of the sets.
Selector = tuple[frozenset[str], ...]
# Each table of rules, and what its rules give unless they say otherwise.
_TABLES: Final = {"compound": "head", "doubt": "head", "leftover": ""}


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    heads: Selector
    qualifiers: Selector
    loose_qualifiers: Selector
    gives: str


@dataclass(frozen=True)
class RuleBook:
    kinds: Mapping[str, Selector]
    tables: Mapping[str, Sequence[Rule]]
    products: Mapping[str, str]


@cache
def builtin_rules() -> RuleBook:
    tables = read_toml(WORDS / "rules.toml")
    kinds: dict[str, Selector] = {}
    for kind, text in tables["kinds"].items():
        kinds[kind] = _selector(text, kinds)

    def parse(table: str, name: str, rule: Mapping[str, str]) -> Rule:
        heads, qualifiers = _selector(rule["heads"], kinds), _selector(rule["with"], kinds)
        loose = _selector(rule["loosely"], kinds) if "loosely" in rule else qualifiers
        return Rule(f"{table}.{name}", heads, qualifiers, loose, rule.get("gives", _TABLES[table]))

    rules = {table: tuple(parse(table, *named) for named in tables[table].items()) for table in _TABLES}
    return RuleBook(kinds, rules, tables["products"])


def is_a(kind: str, labels: set[str]) -> bool:
    """Whether the labels are those of one of the `kinds` of rules.toml."""
    return _selects(builtin_rules().kinds[kind], labels)


def products_of(labels: set[str]) -> list[str]:
    """The ids of what is most often named after such a food."""
    return next((ids.split() for kind, ids in builtin_rules().products.items() if is_a(kind, labels)), [])


class Rules:
    """Applies the rules to one message, and notes in `fired` the id of each that decided something."""

    def __init__(self) -> None:
        self.fired: list[str] = []

    def compound(self, head: set[str], qualifier: set[str], *, loose: bool = False) -> str | None:
        """What the first rule that fits gives: "head", "qualifier", "base", "both", a food's #id or "ask #id"."""
        return self._first("compound", head, qualifier, loose)

    def doubt(self, head: set[str], qualifier: set[str]) -> str | None:
        """What stays sure when the two may be one food: the "head", "both", "neither" or "each"."""
        return self._first("doubt", head, qualifier)

    def leftover(self, food: set[str], word: set[str]) -> list[str] | None:
        """The ids of other foods to offer if the word puts the food in doubt, or None if it does not."""
        offers = self._first("leftover", food, word)
        return None if offers is None else offers.split()

    def _first(self, table: str, head: set[str], qualifier: set[str], loose: bool = False) -> str | None:
        for rule in builtin_rules().tables[table]:
            if _selects(rule.heads, head) and _selects(rule.loose_qualifiers if loose else rule.qualifiers, qualifier):
                self.fired.append(rule.id)
                return rule.gives
        return None


def _selects(selector: Selector, labels: set[str]) -> bool:
    return any(map(labels.issuperset, selector))


def _selector(text: str, kinds: Mapping[str, Selector]) -> Selector:
    def choices(label: str) -> Selector:
        return kinds[label] if label.isupper() else (frozenset((f"'{key_of(label)}'" if label[0] == "'" else label,)),)

    return tuple(
        frozenset().union(*sets) for choice in text.split() for sets in product(*map(choices, choice.split("+")))
    )
