"""What a simulated respondent knows of the day, and which of its foods a name in a question means."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bot.simulation.days import DietDay, Eaten
from bot.simulation.screen import Screen
from catalog.food import DISH, NOT_SCORED
from catalog.mention import Candidate
from dialogues.engine.context import Context
from dialogues.reading.phrases import holds_words, words_of
from dialogues.recall.day import MAIN_MEALS, Occasion, main_meal_of


@dataclass(eq=False)
class Known:
    """A food, dish or ingredient that the respondent ate. `names` are the words that have stood for it in the chat."""

    eaten: Eaten
    occasion: Occasion
    typed: str
    dish: "Known | None" = None
    parts: list["Known"] = field(default_factory=list)
    names: set[tuple[str, ...]] = field(default_factory=set)
    parts_told: bool = False
    is_forgotten: bool = False
    # The remembered size divided by the true size.
    size_error: float = 1

    @property
    def remembered_grams(self) -> float:
        return (self.eaten.grams or 0) * self.size_error

    @property
    def group(self) -> str:
        return DISH if self.parts else str(self.eaten.group)

    @property
    def deep_fried(self) -> str | None:
        return (self.dish or self).eaten.deep_fried

    def is_called(self, name: str) -> bool:
        return words_of(name) == words_of(self.typed) or words_of(name) in self.names


class Memory:
    def __init__(self, day: DietDay, context: Context, spell: Callable[[Eaten], str]) -> None:
        self.day, self.matcher, self.meal_questions = day, context.matcher, context.options.meal_questions
        self.foods = [Known(food, meal.occasion, spell(food)) for meal in day.meals for food in meal.foods]
        for food in self.foods:
            food.parts = [Known(part, food.occasion, part.say, food) for part in food.eaten.ingredients or ()]
        self.everything = [*self.foods, *(part for food in self.foods for part in food.parts)]
        self.read_back: set[str] = set()
        self._meanings: dict[str, Candidate | None] = {}

    def meaning(self, name: str) -> Candidate | None:
        """What a name means to anyone who speaks the language."""
        if name not in self._meanings:
            mentions = self.matcher.read(name[:200], self.day.lang, self.day.country)
            self._meanings[name] = mentions[0].candidates[0] if mentions and mentions[0].candidates else None
        return self._meanings[name]

    def could_be(self, name: str, group: str) -> bool:
        meaning = self.meaning(name)
        if meaning is None or meaning.food.dish:
            return meaning is not None and group == DISH
        return group in (meaning.groups or (NOT_SCORED,)) or group == meaning.food.group

    def is_same(self, name: str, known: Known) -> bool:
        """Whether the respondent would tick that name for this ingredient."""
        if words_of(name) == words_of(known.typed):
            return True
        offered, typed_as = self.meaning(name), self.meaning(known.typed)
        alike = holds_words(known.typed, name) or bool(offered and typed_as and offered.food is typed_as.food)
        return alike and self.could_be(name, known.group)

    def meant_by(self, screen: Screen, name: str) -> list[Known]:
        """The foods that a name means. It reads "bread", "bread (lunch)" and "onion in stew (lunch)"."""
        name = made_up["food"] if (made_up := screen.parse("amount.made_up", name)) else name
        placed = screen.parse("common.at_occasion", name)
        if not placed or not any(self.occasion_name(screen, k) == placed["occasion"] for k in self.everything):
            return self._named(screen, placed["food"] if placed else name)
        found = self._named(screen, placed["food"])
        if not found and (inside := screen.parse("common.in_dish", placed["food"])):
            found = [known for known in self._called(inside["food"]) if known.dish]
        return [known for known in found if self.occasion_name(screen, known) == placed["occasion"]]

    def occasion_name(self, screen: Screen, known: Known) -> str:
        if self.meal_questions == len(MAIN_MEALS):
            return screen.voice.say(f"period.name.{main_meal_of(known.occasion)}")
        return screen.voice.say(f"occasion.name.{known.occasion}")

    def _named(self, screen: Screen, name: str) -> list[Known]:
        milky = screen.parse("common.milk_in", name)
        if milky is None or not (drinks := self._called(milky["drink"])):
            return self._called(name)
        milk = [known for drink in drinks for known in drink.parts or [drink] if known.group.endswith("fat_dairy")]
        occasions = {drink.occasion for drink in drinks}
        return milk or [k for k in self.foods if k.occasion in occasions and k.group.endswith("fat_dairy")]

    def _called(self, name: str) -> list[Known]:
        found = [known for known in self.everything if known.is_called(name) or self._is_short_for(name, known)]
        found += [known for known in self.everything if known not in found and self._is_made_of(known, name)]
        return found or [known for known in self.everything if holds_words(name, known.typed) and not known.dish]

    def _is_made_of(self, known: Known, name: str) -> bool:
        """Whether the name is the core of a food that the respondent takes as a whole, like bread in French toast."""
        dish, named = self.meaning(known.typed), self.meaning(name)
        is_core = dish is not None and named is not None and named.food.id in dish.food.core
        return is_core and not known.parts and self.could_be(name, known.group)

    def _is_short_for(self, name: str, known: Known) -> bool:
        """True of "milk" for "milk in the tea", but not of "beans" for "green beans" that was read back in full."""
        if known.names or (known.dish and known.dish.parts_told) or not holds_words(known.typed, name):
            return False
        others = [other for other in self.read_back if holds_words(known.typed, other) and not holds_words(name, other)]
        if any(holds_words(other, name) for other in others):
            return False
        if known.parts or self.could_be(name, known.group):
            return True
        return not any(self.could_be(other, known.group) for other in others)

    def portions(self, screen: Screen, name: str) -> list[Known]:
        """The single foods behind a name. A dish taken for one food stands for what it is named after, or all of it."""
        portions = []
        for known in self.meant_by(screen, name):
            if not known.parts:
                portions.append(known)
                continue
            named = [part for part in known.parts if holds_words(name, part.typed) or self.could_be(name, part.group)]
            portions += named or ([] if known.parts_told else known.parts)
        return portions
