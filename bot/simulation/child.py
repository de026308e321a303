"""A simulated child in the MESA interview, who reads messages by our own wording and remembers the list's numbers."""

import random
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from rapidfuzz import fuzz

from bot.providers.render import Rendered
from bot.simulation.careless import with_typo
from bot.simulation.opening import answer_opening, greeting_in
from bot.simulation.screen import Reply, Screen
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel
from dialogues.recall.day import MAIN_MEALS, OCCASIONS, Occasion
from scoring.mesa import MESA_FOODS, mesa_items

Manner = Literal["numbers", "words", "careless"]

_TYPOS = 0.2
_RECOGNISED_FROM = 70


@dataclass(frozen=True)
class ChildFood:
    """One of the 32 MESA foods. With nothing to `say`, the child sends its number."""

    food: str
    say: str | None = None


@dataclass(frozen=True)
class ChildDay:
    id: str
    meals: Mapping[Occasion, tuple[ChildFood, ...]]
    lang: str = "en"
    country: str | None = None
    age: int = 10

    @property
    def items(self) -> dict[str, bool | None]:
        return mesa_items((occasion, each.food) for occasion, meal in self.meals.items() for each in meal)


@cache
def _names() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("child_foods.toml").read_text(encoding="utf-8"))


def names_for(food: str, lang: str) -> list[str]:
    return _names()[food].get(lang, [])


def random_day(seed: int, lang: str = "en", manner: Manner = "numbers") -> ChildDay:
    """Two to four foods at a meal, and up to two between. A seed gives the same foods in every manner."""
    eating, typing = random.Random(seed), random.Random(f"typing {seed}")

    def told(food: str) -> ChildFood:
        if manner == "numbers":
            return ChildFood(food)
        name = typing.choice(names_for(food, lang))
        is_slip = manner == "careless" and len(name) > 4 and typing.random() < _TYPOS
        return ChildFood(food, with_typo(name, typing) if is_slip else name)

    counts = {occasion: eating.randint(*(2, 4) if occasion in MAIN_MEALS else (0, 2)) for occasion in OCCASIONS}
    meals = {occasion: tuple(map(told, eating.sample(list(MESA_FOODS), count))) for occasion, count in counts.items()}
    return ChildDay(f"child-{seed}", meals, lang, age=eating.randint(7, 13))


class Child:
    def __init__(self, day: ChildDay, context: Context, channel: Channel) -> None:
        self.day = day
        # The wording changes once the child's age is known, so both forms must be recognised.
        self.voices = [context.voice(day.lang, channel, ("mesa", audience)) for audience in ("self", "together")]
        self.numbers: dict[str, str] = {}

    def greeting(self) -> Reply:
        return greeting_in(self.voices[0])

    def reply(self, parts: Sequence[Rendered]) -> Reply | None:
        """None when the child is asked nothing more."""
        screens = [Screen(parts, voice) for voice in self.voices]
        for food in MESA_FOODS.keys() - self.numbers.keys():
            label = re.escape(self.voices[0].say(f"mesa_food.{food}"))
            if listed := re.search(rf"(\d+)\s{label}(?:[,\]]|\s·|$)", screens[0].text, re.MULTILINE):
                self.numbers[food] = listed[1]
        answers = (self._opening, self._occasion, self._which_food, self._detail, self._additions, self._review)
        return next((reply for answer in answers for screen in screens if (reply := answer(screen))), None)

    def _opening(self, screen: Screen) -> Reply | None:
        return answer_opening(screen, self.day.age)

    def _occasion(self, screen: Screen) -> Reply | None:
        for occasion in OCCASIONS:
            if screen.says(f"occasion.ask.{occasion}") is not None:
                meal = self.day.meals.get(occasion, ())
                between = ", " if any(each.say for each in meal) else " "
                return Reply(between.join(each.say or self.numbers[each.food] for each in meal) or "0")
        return None

    def _meant(self, words: str) -> ChildFood | None:
        said = [each for meal in self.day.meals.values() for each in meal if each.say]
        return max(said, key=lambda each: fuzz.WRatio(words, each.say or ""), default=None)

    def _which_food(self, screen: Screen) -> Reply | None:
        if (asked := screen.says("mesa_ask.most_like")) and (meant := self._meant(asked["food"])):
            return Reply(self.numbers[meant.food])
        if (asked := screen.says("which_food.ask")) and (meant := self._meant(asked["food"])):
            names = (screen.voice.say(f"mesa_food.{meant.food}"), *names_for(meant.food, self.day.lang))
            likeness = {
                label: max(fuzz.ratio(label.lower(), name.lower()) for name in names) for label in screen.labels
            }
            best = max(likeness, key=likeness.__getitem__)
            return screen.choose_label(best) if likeness[best] >= _RECOGNISED_FROM else screen.choose("common.none")
        return screen.choose("common.no") if screen.says("mesa_ask.number") else None

    def _detail(self, screen: Screen) -> Reply | None:
        """Each food that the child names is one of the 32, so a dish holds nothing more."""
        if screen.says("dish.ask_else"):
            return screen.choose("dish.nothing_else")
        if (asked := screen.says("dish.ask") or screen.says("dish.ask_which")) and (
            meant := self._meant(asked["dish"])
        ):
            return Reply(screen.voice.say(f"mesa_food.{meant.food}"))
        return screen.choose("probe.sweetness.sweet") if screen.says("probe.sweetness.ask") else None

    def _additions(self, screen: Screen) -> Reply | None:
        if screen.says("mesa_ask.additions") is not None:
            return screen.tick(label for label in screen.numbers if self._had(screen, label))
        if asked := screen.says("mesa_ask.one_addition"):
            return screen.choose("common.yes" if self._had(screen, asked["addition"]) else "common.no")
        return None

    def _had(self, screen: Screen, label: str) -> bool:
        """Whether the food had the addition. Only coffee with milk ever holds something that the child did not name."""
        addition = screen.parse("mesa_ask.addition", label)
        named = addition and screen.parse("common.at_occasion", addition["food"])
        meant = self._meant(named["food"]) if named else None
        return meant is not None and meant.food == "coffee_milk"

    def _review(self, screen: Screen) -> Reply | None:
        return screen.choose("review.yes") if screen.offers("review.yes") and screen.offers("review.add") else None
