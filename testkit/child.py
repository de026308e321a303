"""Simulated children in the MESA interview, who may type their foods' names in place of the list's numbers."""

import tomllib
from pathlib import Path
from random import Random
from typing import Literal

from rapidfuzz import fuzz

from bot.simulation.child import Child, ChildDay
from bot.simulation.play import SimulatedInterview, converse
from bot.simulation.respondent import with_typo
from bot.simulation.screen import Reply, Screen
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel
from dialogues.recall.day import Occasion

Manner = Literal["numbers", "words", "careless"]

_NAMES = tomllib.loads(Path(__file__).with_name("child_foods.toml").read_text(encoding="utf-8"))
_TYPOS = 0.2
_RECOGNISED_FROM = 70


def play_child(day: ChildDay, context: Context, channel: Channel, manner: Manner = "numbers") -> SimulatedInterview:
    if manner == "numbers":
        return converse(Child(day, context, channel), context, channel, "mesa", day.id)
    return converse(TypingChild(day, context, channel, manner == "careless"), context, channel, "mesa", day.id)


class TypingChild(Child):
    def __init__(self, day: ChildDay, context: Context, channel: Channel, careless: bool = False) -> None:
        super().__init__(day, context, channel)
        typing = Random(day.id.replace("child-", "typing "))

        def name_of(food: str) -> str:
            name = typing.choice(_NAMES[food][day.lang])
            return with_typo(name, typing) if careless and len(name) > 4 and typing.random() < _TYPOS else name

        self.typed = [(occasion, food, name_of(food)) for occasion, meal in day.meals.items() for food in meal]

    def tell(self, occasion: Occasion) -> str:
        return ", ".join(name for at, _, name in self.typed if at == occasion)

    def answer(self, screen: Screen) -> Reply | None:
        return self._which_food(screen) or self._detail(screen) or self._additions(screen) or super().answer(screen)

    def _meant(self, words: str) -> str:
        return max(self.typed, key=lambda each: fuzz.WRatio(words, each[2]))[1]

    def _which_food(self, screen: Screen) -> Reply | None:
        if asked := screen.says("mesa_ask.most_like"):
            return Reply(self.numbers[self._meant(asked["food"])])
        if not (asked := screen.says("which_food.ask")):
            return None
        food = self._meant(asked["food"])
        names = (screen.voice.say(f"mesa_food.{food}"), *_NAMES[food][self.day.lang])
        likeness = {label: max(fuzz.ratio(label.lower(), name.lower()) for name in names) for label in screen.labels}
        best = max(likeness, key=likeness.__getitem__)
        return screen.choose_label(best) if likeness[best] >= _RECOGNISED_FROM else screen.choose("common.none")

    def _detail(self, screen: Screen) -> Reply | None:
        """Each food that the child names is one of the 32, so a dish holds nothing more."""
        if screen.says("dish.ask_else"):
            return screen.choose("dish.nothing_else")
        if asked := screen.says("dish.ask") or screen.says("dish.ask_which"):
            return Reply(screen.voice.say(f"mesa_food.{self._meant(asked['dish'])}"))
        return screen.choose("probe.sweetness.sweet") if screen.says("probe.sweetness.ask") else None

    def _additions(self, screen: Screen) -> Reply | None:
        if screen.says("mesa_ask.additions"):
            return screen.tick(label for label in screen.numbers if self._had(screen, label))
        if asked := screen.says("mesa_ask.one_addition"):
            return screen.choose("common.yes" if self._had(screen, asked["addition"]) else "common.no")
        return None

    def _had(self, screen: Screen, label: str) -> bool:
        """Whether the food had the addition. Only coffee with milk ever holds something that the child did not name."""
        addition = screen.parse("mesa_ask.addition", label)
        named = addition and screen.parse("common.at_occasion", addition["food"])
        return bool(named) and self._meant(named["food"]) == "coffee_milk"
