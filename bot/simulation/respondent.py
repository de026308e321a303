"""A simulated GDQS respondent, who answers from a day's foods and reads messages by our wording and matcher."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from random import Random

from rapidfuzz import fuzz

from bot.providers.render import Rendered
from bot.simulation.amounts import answer_amounts
from bot.simulation.days import DietDay, Eaten
from bot.simulation.details import Details
from bot.simulation.fallibility import EXACT, Fallibility
from bot.simulation.memory import Known, Memory
from bot.simulation.opening import SimulatedPerson, answer_opening
from bot.simulation.screen import Reply, Screen
from catalog.food import NOT_SCORED
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel
from dialogues.gdqs.identify import MENUS, TOP
from dialogues.opening.consent import ADULT_FROM
from dialogues.reading.phrases import holds_words, words_of
from dialogues.recall.day import MAIN_MEALS, OCCASIONS, main_meal_of
from dialogues.recall.which_food import NOT_FOOD

_RECOGNISED_FROM = 70
# How often a careless respondent does each of these.
_TYPOS, _STATED_AMOUNTS, _SLIPS = 0.2, 0.15, 0.2
_CHATTER = ("who is this?", "lol", "👍", "my battery is low", "ça va ?", "...")


def _likeness(label: str, known: Known) -> float:
    """How much a label looks like the food. The respondent picks by name, not by what would score the same."""
    names = (name for food in (known, *known.parts) for name in (food.eaten.say, food.eaten.name))
    return max(fuzz.token_set_ratio(words_of(label), words_of(name), processor=" ".join) for name in names)


def _is_snack_or_drink(known: Known) -> bool:
    return known.occasion not in MAIN_MEALS or known.group in ("juice", "sugar_sweetened_beverages")


@cache
def _talk() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("talk.toml").read_text(encoding="utf-8"))


class Respondent(SimulatedPerson):
    """The same day always gives the same errors."""

    def __init__(self, day: DietDay, context: Context, channel: Channel, errs: Fallibility = EXACT) -> None:
        super().__init__(context.voice(day.lang, channel))
        self.errs, self.random = errs, Random(day.id)
        self.memory = Memory(day, context, self.spell)
        self.age = context.options.ages.oldest or max(context.options.ages.youngest, ADULT_FROM)
        self.added: set[Known] = set()
        self.misplaced: set[str] = set()
        self.details = Details(self.memory, context)
        # Memory has its own random stream, so that two designs of interview meet the same memory.
        recall = Random(f"recall {day.id}")
        size_errors = defaultdict[str, float](lambda: recall.lognormvariate(0, errs.amount_spread))
        for known in self.memory.everything:
            known.size_error, chance = size_errors[known.group], recall.random()
            rate = errs.forgets_snack_or_drink if _is_snack_or_drink(known) else errs.forgets_main_food
            known.is_forgotten = known.dish is None and chance < rate

    def _happens(self, rate: float) -> bool:
        return self.random.random() < rate

    def _in_other_words(self, kind: str, foods: str = "") -> Reply | None:
        talk = _talk().get(self.memory.day.lang)
        if not (talk and self._happens(self.errs.talks)):
            return None
        return Reply(self.random.choice(talk[kind]).format(foods=foods, other=self.random.choice(talk["other"])))

    def spell(self, food: Eaten) -> str:
        return food.say

    def reply(self, parts: Sequence[Rendered]) -> Reply | None:
        screen = Screen(parts, self.voice)
        on_foods = (self._occasion, self._doubt, self._which_food, self._kind, self._ingredients, self._review)
        for answer in (partial(answer_opening, age=self.age), *on_foods, self.details.answer):
            if reply := answer(screen):
                return reply
        return answer_amounts(screen, self.memory)

    def _occasion(self, screen: Screen) -> Reply | None:
        is_joint = self.memory.meal_questions == len(MAIN_MEALS)
        for occasion in MAIN_MEALS if is_joint else OCCASIONS:
            if screen.says(f"{'period' if is_joint else 'occasion'}.ask.{occasion}"):
                eaten = (
                    f for f in self.memory.foods if occasion == (main_meal_of(f.occasion) if is_joint else f.occasion)
                )
                if foods := ", ".join(food.typed for food in eaten if not food.is_forgotten):
                    return self._in_other_words("meal", foods) or Reply(foods)
                plain = screen.choose("occasion.nothing") if screen.labels else Reply("0")
                return self._in_other_words("nothing") or plain
        return Reply("0") if screen.says("occasion.ask_more") else None

    def _doubt(self, screen: Screen) -> Reply | None:
        if asked := screen.says("doubt.eaten"):
            return screen.choose("common.yes" if self.memory.meant_by(screen, asked["food"]) else "common.no")
        if screen.says("doubt.which_eaten"):
            return screen.tick(label for label in screen.numbers if self.memory.meant_by(screen, label))
        if screen.says("doubt.repeated"):
            return screen.choose("doubt.again")
        if screen.says("correction.which"):
            return screen.choose("common.none")
        if screen.says("occasion.which"):
            return screen.choose_label(screen.labels[0])
        if asked := screen.says("doubt.when"):
            meant = sorted(self.memory.meant_by(screen, asked["food"]), key=lambda known: known not in self.added)
            when = self.memory.occasion_name(screen, meant[0]).capitalize() if meant else None
            return screen.choose_label(when) if when else screen.choose("common.unsure")
        return None

    def _unplaced(self, screen: Screen, name: str) -> list[Known]:
        """The foods that a name may mean. A dish whose ingredients were already told comes last."""
        meant = self.memory.meant_by(screen, name)
        return sorted(meant, key=lambda known: bool(known.parts and known.parts_told))

    def _which_food(self, screen: Screen) -> Reply | None:
        asked = screen.says("which_food.ask")
        if not asked or any(screen.parse("cube.as_count", label) for label in screen.labels):
            return None
        for known in self._unplaced(screen, asked["food"])[:1]:
            groups = {known.group, *(part.group for part in known.parts if holds_words(part.typed, asked["food"]))}
            likeness = {
                label: _likeness(label, known)
                for label in screen.labels
                if label != self.voice.say("common.none") and any(self.memory.could_be(label, g) for g in groups)
            }
            if likeness and max(likeness.values()) >= _RECOGNISED_FROM:
                return screen.choose_label(max(likeness, key=likeness.__getitem__))
        return screen.choose("common.none" if self._unplaced(screen, asked["food"]) else "which_food.not_food")

    def _kind(self, screen: Screen) -> Reply | None:
        if not (asked := screen.says("kind.ask") or screen.says("kind.ask_closer")):
            return None
        group = next((known.group for known in self._unplaced(screen, asked["food"])), NOT_FOOD)
        menu = next(menu for menu in MENUS if all(screen.offers(f"kind.{menu}.{key}") for key in list(MENUS[menu])[:2]))
        if group != NOT_FOOD and self._happens(self.errs.misplaces_food):
            keys = [key for key in MENUS[menu] if key != NOT_FOOD and screen.offers(f"kind.{menu}.{key}")]
            wrong = [key for key in keys if group not in (MENUS[menu][key], *MENUS.get(MENUS[menu][key], {}).values())]
            self.misplaced.add(asked["food"])
            return screen.choose(f"kind.{menu}.{self.random.choice(wrong or keys)}")
        if menu != TOP and asked["food"] in self.misplaced:
            # The respondent chose this kind by mistake, so any option under it will do.
            return screen.choose(f"kind.{menu}.{self.random.choice(list(MENUS[menu]))}")
        if menu == TOP and group == NOT_SCORED:
            return screen.choose("kind.top.none")
        for key, outcome in MENUS[menu].items():
            if screen.offers(f"kind.{menu}.{key}") and group in (outcome, *MENUS.get(outcome, {}).values()):
                return screen.choose(f"kind.{menu}.{key}")
        return screen.choose(
            "kind.top.none" if menu == TOP else "kind.other.dont_know" if menu == "other" else "common.none"
        )

    def _ingredients(self, screen: Screen) -> Reply | None:
        asked = screen.says("dish.ask_else") or screen.says("dish.ask") or screen.says("dish.ask_which")
        if not asked:
            return None
        dishes = self.memory.meant_by(screen, asked["dish"])
        recipes = {frozenset((part.typed, part.group) for part in dish.parts) for dish in dishes}
        if len(recipes) > 1 and screen.offers("common.differed"):
            return screen.choose("common.differed")
        numbers: list[str] = []
        others: list[str] = []
        had: set[str | None] = set()
        known = asked["known"].split(", ") if "known" in asked.groupdict() else []
        for dish in dishes:
            dish.parts_told = True
            # Asked for the ingredients of what is one food to them, the respondent names that food.
            for part in dish.parts or [dish]:
                name = self._name_for(part, [*known, *screen.numbers])
                part.names.add(words_of(name or part.typed))
                had.add(name)
                if name is None and (part.dish or not known):
                    others += [] if part.dish and self._happens(self.errs.forgets_ingredient) else [part.typed]
                elif name is not None and name not in known and not self._happens(self.errs.overlooks_ingredient):
                    numbers.append(screen.numbers[name])
        no = self.voice.say("common.no").lower()
        others += [f"{no} {name}" for name in known if name not in had and any(dish.parts for dish in dishes)]
        if text := ", ".join(filter(None, (" ".join(sorted(set(numbers), key=int)), *dict.fromkeys(others)))):
            return Reply(text)
        return screen.choose("dish.nothing_else" if known else "common.unsure")

    def _name_for(self, part: Known, names: list[str]) -> str | None:
        ours = {self.voice.say(key) for key in ("common.differed", "common.unsure", "dish.nothing_else")}
        names = [name for name in names if name not in ours]
        if part.dish:
            return next((name for name in names if self.memory.is_same(name, part)), None)
        alike = (name for name in names if _likeness(name, part) >= _RECOGNISED_FROM)
        return next((name for name in alike if self.memory.could_be(name, part.group)), None)

    def _review(self, screen: Screen) -> Reply | None:
        if screen.says("review.what"):
            return screen.choose("review.nothing")
        if not any(screen.says(f"review.{prompt}") for prompt in ("forgotten", "thin", "again")):
            return None
        meals = [meal["foods"] for line in screen.text.split("\n") if (meal := screen.parse("review.meal", line))]
        names = {name.partition("=")[0].strip() for foods in meals for name in re.split(r"[,()]", foods)}
        self.memory.read_back = names - {""}
        skims = self._happens(self.errs.skims_read_back)
        left_over = screen.says("review.strays")
        if left_over and not skims and (scored := self._scored_among(left_over["words"])):
            return screen.choose("review.stray_is_food") if scored == left_over["words"] else Reply(scored)
        seen = set(words_of(" ".join(meals)))
        unsaid = [food for food in self.memory.foods if food.group != NOT_SCORED and food not in self.added]
        missing = [food for food in unsaid if seen.isdisjoint(words_of(food.typed))]
        self.added.update(missing)
        if recalled := [food for food in missing if self._comes_back(food, skims=skims)]:
            foods = ", ".join(food.typed if food.is_forgotten else food.eaten.name or food.typed for food in recalled)
            return self._in_other_words("forgot", foods) or Reply(foods)
        return self._in_other_words("yes") or screen.choose("review.yes")

    def _scored_among(self, words: str) -> str:
        scored = [known for known in self.memory.everything if known.group != NOT_SCORED]
        return ", ".join(word for word in words.split(", ") if any(known.is_called(word) for known in scored))

    def _comes_back(self, food: Known, *, skims: bool) -> bool:
        """Whether the read-back brings a missing food to mind. Even a skimmer sees its prompt for snacks and drinks."""
        if not food.is_forgotten:
            return not skims
        return (_is_snack_or_drink(food) or not skims) and self._happens(self.errs.recalls_when_prompted)


def with_typo(words: str, chance: Random) -> str:
    at = chance.randrange(1, len(words) - 1)
    before, letter, following, after = words[:at], words[at], words[at + 1], words[at + 2 :]
    return before + chance.choice((following, letter * 2 + following, following + letter)) + after


class CarelessRespondent(Respondent):
    """Also makes typos, states amounts, sends wrong numbers, chats and goes back."""

    must_go_back = False

    def spell(self, food: Eaten) -> str:
        words = food.say
        if len(words) > 4 and self._happens(_TYPOS):
            words = with_typo(words, self.random)
        if food.grams and food.grams >= 1 and self._happens(_STATED_AMOUNTS):
            words = f"{food.grams:.0f} g {words}"
        return words

    def reply(self, parts: Sequence[Rendered]) -> Reply | None:
        intended, screen = super().reply(parts), Screen(parts, self.voice)
        back = Reply(self.voice.template("words.back").split(",")[0].strip())
        if self.must_go_back:
            self.must_go_back = False
            return back
        is_opening = screen.offers("language.name") or screen.offers("consent.under_age")
        if intended is None or is_opening or not self._happens(_SLIPS):
            return intended
        slip = self.random.choice(("no_such_number", "wrong_number", "chatter", "back"))
        if slip == "wrong_number" and screen.labels:
            self.must_go_back = True
            return screen.choose_label(self.random.choice(screen.labels))
        if slip == "back" and not screen.says("occasion.how"):
            return back
        return Reply(self.random.choice(_CHATTER) if slip == "chatter" else str(self.random.randint(55, 99)))
