"""A respondent who makes typos, states amounts, sends wrong numbers, chats and goes back."""

import random
from collections.abc import Sequence

from bot.providers.render import Rendered
from bot.simulation.days import Eaten
from bot.simulation.respondent import Respondent
from bot.simulation.screen import Reply, Screen

_TYPOS, _STATED_AMOUNTS, _SLIPS = 0.2, 0.15, 0.2
_CHATTER = ("who is this?", "lol", "👍", "my battery is low", "ça va ?", "...")


def with_typo(words: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(words) - 1)
    before, letter, following, after = words[:at], words[at], words[at + 1], words[at + 2 :]
    return before + chance.choice((following, letter * 2 + following, following + letter)) + after


class CarelessRespondent(Respondent):
    must_go_back = False

    def spell(self, food: Eaten) -> str:
        words = food.say
        if len(words) > 4 and self.random.random() < _TYPOS:
            words = with_typo(words, self.random)
        if food.grams and food.grams >= 1 and self.random.random() < _STATED_AMOUNTS:
            words = f"{food.grams:.0f} g {words}"
        return words

    def reply(self, parts: Sequence[Rendered]) -> Reply | None:
        intended, screen = super().reply(parts), Screen(parts, self.voice)
        back = Reply(self.voice.template("words.back").split(",")[0].strip())
        if self.must_go_back:
            self.must_go_back = False
            return back
        is_opening = screen.offers("language.name") or screen.offers("consent.under_age")
        if intended is None or is_opening or self.random.random() >= _SLIPS:
            return intended
        slip = self.random.choice(("no_such_number", "wrong_number", "chatter", "back"))
        if slip == "wrong_number" and screen.labels:
            self.must_go_back = True
            return screen.choose_label(self.random.choice(screen.labels))
        if slip == "back" and screen.says("occasion.how") is None:
            return back
        return Reply(self.random.choice(_CHATTER) if slip == "chatter" else str(self.random.randint(55, 99)))
