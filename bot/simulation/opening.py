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


def greeting_in(voice: Voice) -> Reply:
    return Reply(voice.template("words.greeting").split(",")[0].strip().capitalize())


def answer_opening(screen: Screen, age: int | None = None) -> Reply | None:
    if screen.offers("own.skip") or any(screen.says(f"own.how_{kind}") is not None for kind in ("text", "number")):
        return screen.choose("own.skip")
    if screen.offers("language.name"):
        return screen.choose("language.name")
    if age and any(screen.says(key) is not None for key in ("opening.ask_age", "study.ask_age")):
        return Reply(str(age))
    return next((screen.choose(yes) for asked, yes in _AGREEMENTS.items() if screen.says(asked) is not None), None)


class FirstChoices:
    """A respondent who agrees, and then takes the first option of every menu."""

    def __init__(self, voice: Voice) -> None:
        self._voice = voice

    def greeting(self) -> Reply:
        return greeting_in(self._voice)

    def reply(self, parts: Sequence[Rendered]) -> Reply | None:
        screen = Screen(parts, self._voice)
        return answer_opening(screen, ADULT_FROM) or next(map(screen.choose_label, screen.labels), None)
