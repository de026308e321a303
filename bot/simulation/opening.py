"""What all simulated respondents do alike: greet, agree, and skip the study's own questions."""

from collections.abc import Sequence

from bot.providers.render import Rendered
from bot.simulation.screen import Reply, Screen
from dialogues.opening.consent import ADULT_FROM
from dialogues.wording.voice import Voice

_AGREEMENTS = {
    "consent.ask": "consent.yes",
    "opening.ask_guardian": "opening.guardian_yes",
    "opening.ask_assent": "common.yes",
}


def answer_opening(screen: Screen, age: int) -> Reply | None:
    if screen.offers("own.skip") or any(screen.says(f"own.how_{kind}") for kind in ("text", "number")):
        return screen.choose("own.skip")
    if screen.offers("language.name"):
        return screen.choose("language.name")
    if any(screen.says(key) for key in ("opening.ask_age", "study.ask_age")):
        return Reply(str(age))
    return next((screen.choose(yes) for asked, yes in _AGREEMENTS.items() if screen.says(asked)), None)


class SimulatedPerson:
    """Agrees, and then takes the first option of every menu. An instrument's own respondent overrides `reply`."""

    def __init__(self, voice: Voice) -> None:
        self.voice = voice

    def greeting(self) -> Reply:
        return Reply(self.voice.template("words.greeting").split(",")[0].strip().capitalize())

    def reply(self, parts: Sequence[Rendered]) -> Reply | None:
        """None when the respondent is asked nothing more."""
        screen = Screen(parts, self.voice)
        return answer_opening(screen, ADULT_FROM) or next(map(screen.choose_label, screen.labels), None)
