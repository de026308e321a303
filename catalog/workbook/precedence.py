"""Names that collide, and how a programme's names win over built-in ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from catalog.food import Food
from catalog.matching.tokens import key_of
from catalog.names import Name, names_in
from catalog.scripts import is_latin


class Claim(NamedTuple):
    food: str
    name: Name


@dataclass(frozen=True, slots=True)
class _Outranked(Food):
    """A built-in food that lost names to a programme's food. It is not found by them, but is still shown by them."""

    original: Food

    def own_name(self, language: str) -> str | None:
        return self.original.own_name(language)

    def name(self, language: str) -> str:
        return self.original.name(language)


class Collisions:
    """The clashes of the names that a programme added. Built-in foods that share a name go on sharing it."""

    def __init__(self, foods: Mapping[str, Food], builtin: Mapping[str, Food]) -> None:
        self.with_builtin: list[tuple[Claim, Claim]] = []
        self.within_workbook: list[tuple[Claim, Claim]] = []
        self._added = added = dict.fromkeys(_added_names(foods, builtin))
        if not added:
            return
        old: dict[str, list[Claim]] = defaultdict(list)
        for food in foods.values():
            for name in food.names:
                if (claim := Claim(food.id, name)) not in added:
                    old[_key(name)].append(claim)
        first: dict[tuple[str, tuple[str, ...]], Claim] = {}
        for claim in added:
            key = _key(claim.name)
            self.with_builtin += ((claim, rival) for rival in _rivals(claim, old[key]))
            earlier = first.setdefault((key, claim.name.countries), claim)
            self.within_workbook += ((claim, rival) for rival in _rivals(claim, [earlier]))

    def settle(self, foods: Mapping[str, Food]) -> dict[str, Food]:
        foods = {**foods, **{key: self._marked(foods[key]) for key in {claim.food for claim in self._added}}}
        losses: dict[str, dict[Name, list[Name]]] = defaultdict(lambda: defaultdict(list))
        for winner, loser in self.with_builtin:
            losses[loser.food][loser.name].append(winner.name)
        return {key: _without(food, losses[key]) if key in losses else food for key, food in foods.items()}

    def _marked(self, food: Food) -> Food:
        names = (replace(name, is_added=True) if (food.id, name) in self._added else name for name in food.names)
        return replace(food, names=tuple(names))


def uncontested_names(foods: Mapping[str, Food], language: str) -> Iterator[tuple[Food, Name]]:
    """The names in a language's file, but for those that a programme has given to another food."""
    added: dict[str, list[Claim]] = defaultdict(list)
    for claim in (Claim(food.id, name) for food in foods.values() for name in food.names if name.is_added):
        added[_key(claim.name)].append(claim)
    for key in (key for key in names_in(language) if key in foods):
        for name in names_in(language)[key]:
            rivals = added.get(_key(name), ()) if added else ()
            if not any(rival.food != key and _overlap(rival.name, name) for rival in rivals):
                yield foods[key], name


def _added_names(foods: Mapping[str, Food], builtin: Mapping[str, Food]) -> Iterator[Claim]:
    for food in foods.values():
        known = builtin[food.id].names if food.id in builtin else ()
        yield from (Claim(food.id, name) for name in food.names if name not in known)


def _key(name: Name) -> str:
    return key_of(name.text).replace(" ", "")


def _rivals(claim: Claim, alike: Iterable[Claim]) -> list[Claim]:
    others = [other for other in alike if other.food != claim.food and _overlap(claim.name, other.name)]
    # The English "raisin" leaves the French one alone, but "githeri" is one word in both languages.
    beaten = {other.food for other in others if {claim.name.language, other.name.language} != {"en", "fr"}}
    return [other for other in others if other.food in beaten]


def _overlap(new: Name, old: Name) -> bool:
    if not new.text.isascii() and not old.text.isascii() and _accents(new) != _accents(old):
        return False
    # A name that is owned in a country already comes first there, unless another is owned there too.
    return not new.countries or not set(new.countries).isdisjoint(old.countries)


def _accents(name: Name) -> list[str]:
    """The accented letters of a name, which alone tell pâte from pâté."""
    return [letter for letter in name.text.lower() if letter.isalpha() and not letter.isascii() and is_latin(letter)]


def _without(food: Food, losses: Mapping[Name, list[Name]]) -> Food:
    names = []
    for name in food.names:
        if name not in losses:
            names.append(name)
        elif all(winner.countries for winner in losses[name]):
            taken = {country for winner in losses[name] for country in winner.countries}
            if left := tuple(country for country in name.countries if country not in taken):
                names.append(replace(name, countries=left))
    facts = {field.name: getattr(food, field.name) for field in fields(Food) if field.name != "names"}
    return _Outranked(**facts, names=tuple(names), original=food)
