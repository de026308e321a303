"""How a simulated respondent answers on frying, oil, sugar and probes."""

import re

from bot.simulation.memory import Known, Memory
from bot.simulation.screen import Reply, Screen
from catalog.food import Probe
from dialogues.engine.context import Context
from dialogues.reading.phrases import holds_words
from scoring.tables import OIL


class Details:
    def __init__(self, memory: Memory, context: Context) -> None:
        self.memory, self.probes = memory, context.catalogue.probes.values()
        self.fried_told: set[Known] = set()

    def answer(self, screen: Screen) -> Reply | None:
        return self._frying(screen) or self._extras(screen) or self._probe(screen)

    def _how_fried(self, screen: Screen, names: str) -> set[str | None]:
        return {known.deep_fried for name in names.split(", ") for known in self.memory.meant_by(screen, name)}

    def _frying(self, screen: Screen) -> Reply | None:
        if asked := screen.says("frying.where"):
            places = self._how_fried(screen, asked["foods"])
            if len(places) > 1 and screen.offers("common.differed"):
                return screen.choose("common.differed")
            return screen.choose(f"frying.{min(filter(None, places), default='neither')}")
        if not screen.says("frying.which"):
            return None
        ticked = [label for label in screen.numbers if any(self._how_fried(screen, label))]
        for label in ticked:
            self.fried_told.update(self.memory.meant_by(screen, label))
        if screen.offers("frying.other") and self._has_untold_frying():
            ticked.append(screen.voice.say("frying.other"))
        return screen.tick(ticked)

    def _has_untold_frying(self) -> bool:
        return any(food.deep_fried and self.fried_told.isdisjoint((food, *food.parts)) for food in self.memory.foods)

    def _extras(self, screen: Screen) -> Reply | None:
        forms = ("milk_in", "sugar_in", "sugar", "oil", "frying_in", "frying")
        if screen.says("extras.ask_all"):
            kinds = {label: self._kinds(screen, label) for label in screen.numbers}
            if any(len(kind) > 1 for kind in kinds.values()) and screen.offers("extras.differed"):
                return screen.choose("extras.differed")
            options = ((label, f, screen.parse(f"extras.option.{f}", label)) for label in screen.numbers for f in forms)
            had = [label for label, form, asked in options if asked and self._had(screen, form, asked)]
            return screen.tick(label for label, kind in kinds.items() if True in kind or label in had)
        for form in forms:
            if asked := screen.says(f"extras.ask.{form}"):
                return screen.choose("common.yes" if self._had(screen, form, asked) else "common.no")
        return None

    def _had(self, screen: Screen, form: str, asked: re.Match[str]) -> bool:
        names = asked.groupdict().get("foods", "")
        named = [known for name in names.split(", ") if name for known in self.memory.meant_by(screen, name)]
        everything = self.memory.everything
        if form == "oil":
            return any(known.group == OIL or known.deep_fried == "home" for known in everything)
        if form.startswith("frying"):
            self.fried_told.update(named)
            return self._has_untold_frying()
        if form == "milk_in":
            return any(part.group.endswith("fat_dairy") for known in named for part in known.parts)
        meanings = (self.memory.meaning(known.typed) for known in everything if known.group == "sweets")
        return form.startswith("sugar") and any(meaning and "sweetener" in meaning.food.tags for meaning in meanings)

    def _probe(self, screen: Screen) -> Reply | None:
        for probe in self.probes:
            asked = screen.says(f"probe.{probe.id}.ask")
            if asked and all(screen.offers(f"probe.{probe.id}.{answer.id}") for answer in probe.answers):
                return self._answer_probe(screen, probe, self.memory.portions(screen, asked["food"]))
        return None

    def _kinds(self, screen: Screen, statement: str) -> set[bool]:
        """Whether the statement is true, for each time that the respondent had the food."""
        for probe in (probe for probe in self.probes if len(probe.answers) == 2):
            blanks = screen.parse(f"probe.{probe.id}.statement", statement)
            if blanks and (answers := _answers_for(probe, self.memory.portions(screen, blanks["food"]))):
                return {answer == probe.answers[1].id for answer in answers}
        return set()

    def _answer_probe(self, screen: Screen, probe: Probe, foods: list[Known]) -> Reply:
        answers = _answers_for(probe, foods)
        if len(answers) > 1 and screen.offers("common.differed"):
            return screen.choose("common.differed")
        return screen.choose(f"probe.{probe.id}.{answers[0]}" if answers else "common.unsure")


def _answers_for(probe: Probe, foods: list[Known]) -> list[str]:
    def answer_for(food: Known) -> str | None:
        fitting = [answer for answer in probe.answers if answer.group in (food.group, None)]
        cued = [answer for answer in fitting if any(holds_words(food.eaten.name, cue) for cue in answer.cues)]
        return (cued or sorted(fitting, key=lambda answer: answer.group is None))[0].id if fitting else None

    return list(dict.fromkeys(filter(None, map(answer_for, foods))))
