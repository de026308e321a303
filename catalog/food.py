"""What the catalogue knows about a food."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final, Literal

from catalog.names import Name, names_in
from scoring.tables import DEEP_FRIED, GROUPS

NOT_SCORED: Final = "none"
DISH: Final = "dish"
# The id prefix of a food that review added, of which only the group or the ingredients are known.
LEARNED: Final = "reviewed_"
# Bought deep-fried food is a second group that the interview adds; no food has it as its own.
FOOD_GROUPS: Final = (*(group for group in GROUPS if group != DEEP_FRIED), NOT_SCORED)

Fried = Literal["never", "sometimes", "usually", "packaged"]

TAGS: Final[Mapping[str, str]] = {
    "drink": "It is drunk.",
    "takes_sugar": "People often add sugar or honey to it (tea, coffee, porridge).",
    "takes_milk": "People often add milk to it (tea, coffee, breakfast cereal).",
    "sweetener": "Sugar, honey or syrup, as added to other food.",
    "seasoning": "Recorded but not scored, unless she says that she ate it in quantity.",
    "powder": "A milk or drink powder: its amount is the drink made from it.",
    "milky": "Tea or coffee made with milk: only the milk in it is asked about.",
    "not_mixed": "A dish whose parts are asked, but no mixed dish for the oil rule (a drink, bread with a spread).",
    "vague": "A word for a whole kind of food (fruit, vegetables): she is asked which ones.",
    "head": "A general word that other foods qualify (stew, sandwich, cake, juice).",
}


@dataclass(frozen=True, slots=True)
class ProbeAnswer:
    """One answer to a probe. If it has no `group`, the food's second probe settles the group."""

    id: str
    group: str | None
    cues: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Probe:
    id: str
    answers: tuple[ProbeAnswer, ...]


@dataclass(frozen=True, slots=True)
class Food:
    """A food has one of: a `group`, `probes` that settle its group, or `dish` with its usual `ingredients`.

    A dish's `core` are those of its ingredients that it always holds. `names` are those of its row, which serve
    every respondent. Each language's own file has more.
    """

    id: str
    names: tuple[Name, ...]
    group: str | None
    probes: tuple[Probe, ...]
    dish: bool
    ingredients: tuple[str, ...]
    core: tuple[str, ...]
    fried: Fried
    dqq: int | None
    mesa: str | None
    unit_g: float | None
    common: int
    countries: tuple[str, ...]
    tags: frozenset[str]

    @property
    def groups(self) -> tuple[str, ...]:
        """Its group, or all those that its probes may settle on. A dish has none."""
        return (self.group,) if self.group else possible_groups(self.probes)

    def every_name(self, language: str) -> tuple[Name, ...]:
        """Every name that a speaker of that language may use for the food."""
        return (*names_in(language).get(self.id, ()), *self.names)

    def own_name(self, language: str) -> str | None:
        """The name to show in a sentence of that language, or None if the food has none."""
        in_row = [name for name in self.names if name.language == language]
        # A programme chooses the name that is shown by putting its own first.
        if names := [*(name for name in in_row[:1] if name.is_added), *names_in(language).get(self.id, ()), *in_row]:
            return names[0].text
        first = self.names[0]
        french = next((name.text for name in self.names if name.language == "fr"), first.text)
        # A brand, a regional food or a programme's own that is called the same in French is so called everywhere.
        return first.text if first.text == french and (self.countries or first.is_proper or first.is_added) else None

    def name(self, language: str) -> str:
        """The food's name in that language, or else in English."""
        return self.own_name(language) or self.names[0].text


def possible_groups(probes: Sequence[Probe]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(answer.group for probe in probes for answer in probe.answers if answer.group))
