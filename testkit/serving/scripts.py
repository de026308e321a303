"""Interviews rehearsed in advance, so that playing them costs the driver little."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from babel.dates import get_day_names

from bot.providers.render import Button, Rendered
from bot.simulation.days import SAMPLE_DAYS, DietDay, Meal, read_days
from bot.simulation.play import SimulatedInterview, play
from dialogues.engine.messages import Channel
from dialogues.recall.day import OCCASIONS
from testkit.turns import default_context

CHANNELS: tuple[Channel, ...] = ("sms", "whatsapp", "telegram")
COUNTRY = "KE"
WEEKDAY = re.compile("|".join(name for lang in ("en", "fr") for name in get_day_names(locale=lang).values()))


@dataclass(frozen=True)
class Line:
    """The respondent types `text`, or taps the button in that place, and then expects `replies`.

    Where a provider shows tick boxes instead of that button, `box` is the place of the box to tick. Each reply is the
    set of gists that it can have, as providers differ in what they can show.
    """

    text: str
    button: int | None
    box: int | None
    replies: tuple[frozenset[str], ...]


@dataclass(frozen=True)
class Script:
    id: str
    channel: Channel
    lines: tuple[Line, ...]


def gist(message: Rendered) -> str:
    """What stays the same from one run to the next: not the weekday, nor the tokens in the buttons."""
    words = WEEKDAY.sub("", message.text).split()
    return " ".join([*words, *(button.label for button in message.buttons)])


@cache
def scripts_for(channel: Channel, count: int, seed: int) -> list[Script]:
    chance, samples = random.Random(f"{channel} {seed}"), read_days(SAMPLE_DAYS)
    days = (_recombined(f"{channel}-{number}", samples, chance) for number in range(count))
    return [_script(day.id, channel, play(day, default_context(), channel)) for day in days]


def mixed_scripts(count: int, seed: int = 1) -> list[Script]:
    each = (scripts_for(channel, -(-count // len(CHANNELS)), seed) for channel in CHANNELS)
    return [script for trio in zip(*each, strict=True) for script in trio][:count]


def _label(button: Button) -> str:
    return button.description or button.label


def _recombined(name: str, samples: Sequence[DietDay], chance: random.Random) -> DietDay:
    """Each meal is drawn from what the sample days of one language hold at that occasion."""
    language = chance.choice(samples).lang
    meals = []
    for occasion in OCCASIONS:
        sampled = (meal for day in samples if day.lang == language for meal in day.meals if meal.occasion == occasion)
        foods = [food for meal in sampled for food in meal.foods]
        size = chance.randint(0, 1) if "snack" in occasion else chance.randint(2, 4)
        meals.append(Meal(occasion=occasion, foods=chance.sample(foods, min(size, len(foods)))))
    return DietDay(id=name, lang=language, country=COUNTRY, meals=meals)


def _script(name: str, channel: Channel, simulated: SimulatedInterview) -> Script:
    if simulated.record.status != "finished":
        raise RuntimeError(f"The rehearsal of {name} did not finish:\n{simulated.transcript}")
    lines, shown = [], Rendered("")
    for reply, parts in simulated.exchanges:
        button = [each.payload for each in shown.buttons].index(reply.payload) if reply.payload else None
        boxes = shown.richer.buttons if shown.richer and button is not None else ()
        box = next((place for place, each in enumerate(boxes) if _label(each) == _label(shown.buttons[button])), None)
        gists = tuple(frozenset(map(gist, filter(None, (part, part.richer)))) for part in parts)
        lines.append(Line(reply.text, button, box, gists))
        shown = parts[-1]
    return Script(name, channel, tuple(lines))
