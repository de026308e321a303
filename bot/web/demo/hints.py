"""What a newcomer might type next."""

from dataclasses import dataclass
from typing import Final

from dialogues.engine.state import State
from dialogues.recall.day import MAIN_MEALS, OCCASIONS

# One example for each occasion, in order.
EXAMPLES: Final = {
    "en": ("tea with milk, bread, 2 eggs", "a banana", "rice, beans and spinach", "peanuts", "chicken stew", "water"),
    "fr": ("café au lait, pain, 2 oeufs", "une banane", "riz, poisson et épinards", "arachides", "soupe", "eau"),
    "es": ("café con leche, pan, 2 huevos", "una naranja", "arroz, frijoles y pollo", "un mango", "sopa", "agua"),
    "sw": ("chai ya maziwa, mkate, mayai 2", "embe", "wali na maharage", "karanga", "ugali na samaki", "maji"),
}
MESA_EXAMPLES: Final = ("1 9", "23", "12 17 18", "29 32", "13 11", "7")


@dataclass(frozen=True)
class Hint:
    text: str
    example: str | None = None


_BY_QUESTION: Final = {
    "cube": Hint("Send a number from 1 to 10. Tap a picture to enlarge it."),
    "count": Hint("Send how many you had in the whole day.", "2"),
    "smaller": Hint("Send the letters of all that were smaller, or the last letter if none was.", "A"),
    "range": Hint("Send a letter, or say the amount in your own words.", "A"),
    "week_list": Hint("Send the numbers or names of all that you had in the past 7 days, or 0 for none.", "1 3"),
    "week_item": Hint(
        "For each food, send how many days you had it, and the letter of the amount on such a day.", "3b"
    ),
    "week_days": Hint("Send how many of the past 7 days you had it.", "3"),
    "week_portion": Hint("Send the letter of the amount that you had on such a day.", "b"),
    "week_review": Hint("Confirm the week, or name a food to add or change it.", "pizza 2c"),
}
_GENERAL: Final = Hint("Choose an option, or answer in words. To see how to correct an answer, send:", "?")


def hint_for(state: State) -> Hint:
    if not state.is_live:
        return Hint("This interview is over. Start again to try another channel or language.")
    if state.question == "age":
        return Hint("You are the respondent. Up to 13, parent and child are asked together.", "10")
    if state.consent is None and state.channel == "web":
        return Hint("You are the respondent, and have opened your link. Agree to take part.")
    if state.consent is None:
        return Hint("You are the respondent. Agree to take part: tap a button, or type its words or number.")
    if state.question == "occasion":
        asked = OCCASIONS if state.meal_questions == len(OCCASIONS) else MAIN_MEALS
        waiting = (OCCASIONS.index(occasion) for occasion in asked if occasion not in state.day.occasions)
        if state.instrument == "mesa":
            return Hint("Send numbers from the list, or write what you ate.", MESA_EXAMPLES[next(waiting, 0)])
        examples = EXAMPLES.get(state.language)
        return Hint("Write what you ate, in your own words.", examples[next(waiting, 0)] if examples else None)
    if state.channel == "web" and state.question not in ("count", "week_item"):
        return Hint("Tap or tick what fits, or answer in words. Back undoes an answer.")
    return _BY_QUESTION.get(state.question or "", _GENERAL)
