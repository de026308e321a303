"""A simulated child in the MESA interview, who reads messages by our own wording and sends the list's numbers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from bot.providers.render import Rendered
from bot.simulation.opening import SimulatedPerson, answer_opening
from bot.simulation.screen import Reply, Screen
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel
from dialogues.recall.day import MAIN_MEALS, OCCASIONS, Occasion
from scoring.mesa import MESA_FOODS, mesa_items


@dataclass(frozen=True)
class ChildDay:
    """`meals` hold ids of the 32 MESA foods."""

    id: str
    meals: Mapping[Occasion, Sequence[str]]
    lang: str = "en"
    age: int = 10

    @property
    def items(self) -> dict[str, bool | None]:
        return mesa_items((occasion, food) for occasion, meal in self.meals.items() for food in meal)


def random_day(seed: int, lang: str = "en") -> ChildDay:
    """Two to four foods at a meal, and up to two between."""
    eating = Random(seed)
    counts = {occasion: eating.randint(*(2, 4) if occasion in MAIN_MEALS else (0, 2)) for occasion in OCCASIONS}
    meals = {occasion: eating.sample(list(MESA_FOODS), count) for occasion, count in counts.items()}
    return ChildDay(f"child-{seed}", meals, lang, age=eating.randint(7, 13))


class Child(SimulatedPerson):
    def __init__(self, day: ChildDay, context: Context, channel: Channel) -> None:
        # The wording changes once the child's age is known, so both forms must be recognised.
        self.voices = [context.voice(day.lang, channel, ("mesa", audience)) for audience in ("self", "together")]
        super().__init__(self.voices[0])
        self.day = day
        self.numbers: dict[str, str] = {}

    def reply(self, parts: Sequence[Rendered]) -> Reply | None:
        screens = [Screen(parts, voice) for voice in self.voices]
        for food in MESA_FOODS.keys() - self.numbers.keys():
            label = re.escape(self.voices[0].say(f"mesa_food.{food}"))
            if listed := re.search(rf"(\d+)\s{label}(?:[,\]]|\s·|$)", screens[0].text, re.MULTILINE):
                self.numbers[food] = listed[1]
        return next(filter(None, map(self.answer, screens)), None)

    def answer(self, screen: Screen) -> Reply | None:
        if reply := answer_opening(screen, self.day.age):
            return reply
        for occasion in OCCASIONS:
            if screen.says(f"occasion.ask.{occasion}"):
                return Reply(self.tell(occasion) or "0")
        if screen.says("mesa_ask.additions"):
            return screen.choose("common.none")
        if screen.says("mesa_ask.one_addition") or screen.says("mesa_ask.number"):
            return screen.choose("common.no")
        return screen.choose("review.yes") if screen.offers("review.yes") and screen.offers("review.add") else None

    def tell(self, occasion: Occasion) -> str:
        return " ".join(self.numbers[food] for food in self.day.meals.get(occasion, ()))
