"""A simulated respondent to the calcium questionnaire, who reads the messages by our own wording."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import get_args

from bot.providers.render import Rendered
from bot.simulation.opening import SimulatedPerson, answer_opening
from bot.simulation.screen import Reply, Screen
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel
from dialogues.opening.consent import TOGETHER_UP_TO
from dialogues.wording.voice import Voice
from scoring.calcium.items import ITEMS, JUICES, PORTIONS, AddedCalcium, Portion

_IN_OWN_WORDS = 0.25


@dataclass(frozen=True)
class Eaten:
    days: int
    portion: Portion
    added_calcium: AddedCalcium | None = None


def random_week(random: Random, items: int = 18) -> dict[str, Eaten]:
    return {
        item: Eaten(
            random.randint(1, 7),
            random.choice(PORTIONS),
            random.choice(get_args(AddedCalcium)) if item in JUICES else None,
        )
        for item in random.sample(list(ITEMS), items)
    }


def voice_at(age: int, context: Context, language: str, channel: Channel) -> Voice:
    """The wording that someone of this age is sent."""
    return context.voice(language, channel, ("calcium", "together" if age <= TOGETHER_UP_TO else ""))


class WeekRespondent(SimulatedPerson):
    """`slips` is the share of items for which the respondent first sends half an answer, or nonsense."""

    def __init__(self, week: Mapping[str, Eaten], age: int, voice: Voice, random: Random, slips: float = 0) -> None:
        super().__init__(voice)
        self._week, self._age, self._random, self._slips = week, age, random, slips

    def reply(self, parts: Sequence[Rendered]) -> Reply | None:
        screen = Screen(parts, self.voice)
        if screen.says("week.ask_right"):
            return screen.choose("week.right")
        if any(screen.says(key) for key in ("week.ask_first_list", "week.ask_list")):
            return self._pick(screen)
        if screen.says("week.ask_added_both"):
            return self._both_juices(screen)
        if screen.says("week.ask_several"):
            return self._several(screen)
        for key in ("ask_added", "ask_portion", "ask_days", "ask_both", "ask_both_again"):
            if blanks := screen.says(f"week.{key}"):
                return self._answer(screen, key, self._items_called(blanks["food"])[0])
        return answer_opening(screen, self._age)

    def _pick(self, screen: Screen) -> Reply:
        labels = [label for label in screen.numbers if self._items_called(label)]
        if labels and self._random.random() < _IN_OWN_WORDS:
            return Reply(", ".join(label.partition(" (")[0].lower() for label in labels))
        return screen.tick(labels)

    def _several(self, screen: Screen) -> Reply:
        labels = [line.removeprefix("- ") for line in screen.text.splitlines() if line.startswith("- ")]
        items = [item for label in labels for item in self._items_called(label)]
        answers = [self._answer(screen, "ask_both", item).text for item in items]
        are_codes = all(len(answer.replace(" ", "")) == 2 for answer in answers)
        return Reply((" " if are_codes else "\n").join(answers))

    def _both_juices(self, screen: Screen) -> Reply:
        answers = {self._week[juice].added_calcium for juice in JUICES}
        if enriched := [juice for juice in JUICES if self._week[juice].added_calcium == "yes"]:
            return screen.choose(f"week.juices.{'both' if answers == {'yes'} else enriched[0]}")
        return screen.choose("common.unsure" if "unsure" in answers else "week.juices.neither")

    def _answer(self, screen: Screen, question: str, item: str) -> Reply:
        eaten = self._week[item]
        portion = f"week.portion.{ITEMS[item]}.{eaten.portion}"
        if question == "ask_added":
            return screen.choose(f"common.{eaten.added_calcium}")
        if question == "ask_portion":
            return screen.choose(portion)
        if question == "ask_days":
            return Reply(str(eaten.days))
        if self._random.random() < self._slips:
            return Reply(self._random.choice((str(eaten.days), eaten.portion, "hmm")))
        if self._random.random() < _IN_OWN_WORDS:
            days = screen.voice.say("week.frequency.every_day" if eaten.days == 7 else "week.days", count=eaten.days)
            return Reply(f"{days}, {screen.voice.say(portion)}")
        form = self._random.choice(("{days}{letter}", "{days} {letter}", "{letter}{days}"))
        return Reply(form.format(days=eaten.days, letter=self._random.choice((eaten.portion, eaten.portion.upper()))))

    def _items_called(self, name: str) -> list[str]:
        keys = ((item, f"week.{kind}.{item}") for item in self._week for kind in ("name", "label"))
        named = (item for item, key in keys if key in self.voice.wording.texts and self.voice.say(key) == name)
        return list(dict.fromkeys(named))
