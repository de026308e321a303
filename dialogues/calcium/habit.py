"""Reading "how many days, and how much" from one reply. Whatever could mean two things is left unanswered.

A number of days always stands for itself, never for a place in a menu: "3" is three days.
"""

import re
from dataclasses import dataclass

from dialogues.calcium.names import BREAK, name_of, phrases_for, tokens_of
from dialogues.engine.question import Turn
from dialogues.reading.phrases import Phrases, in_order, meanings_in
from scoring.calcium.items import COUNTED, ITEMS, MILLILITRES, PORTIONS, Frequency, Portion, Scale, frequency_of

_LONGEST_REPLY = 120
_MEANINGS = ("some", "week", "days", "every_day", "per_day", "vague", "half", "small", "medium", "big", "ml")
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "once": "1 days", "twice": "2 days"}
_ROUTINES = {"weekdays": "5 days", "alternate": "3 days"}
_SIZES: dict[str, Portion] = {"half": "a", "small": "a", "medium": "b", "big": "c"}
_DIGIT_EDGE = re.compile(r"(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)")
_HALF = re.compile(r"(?<![\d ] )(?<!\d)(1/2|½|0[.,]5)(?!\d)")
_DASH = re.compile(r"(?<=\d) *[-–/] *(?=\d)")
# "3a 4b" is two answers, though it could be read as the French range "3 à 4".
_TWO_ANSWERS = re.compile(r"\da[ ,]+\d[a-d]\b", re.IGNORECASE)
_FRACTION = re.compile(r"\d[.,]\d|½")
_DAYS = re.compile(r"(?:days )?(?P<low>[0-7])(?: (?:to )?(?P<high>[1-7]))?(?: days)?")
_VAGUE = re.compile(r"vague|(?:days )?[1-6] to [2-7](?: days)?")
_VOLUME = re.compile(r"(?P<ml>[1-9]\d{1,3}) ml")
_SEVERAL = re.compile(r"(?P<count>[2-9]) (?:unit )?(?P<size>small|medium|big)(?: unit)?")
_COUNT = re.compile(r"(?:unit )?(?P<count>[1-9]\d?)(?: unit)?")
_SIZE = re.compile(r"(?:(?:a|1) )?(?:unit )?(?P<size>half|small|medium|big)(?: a| 1)?(?: unit)?")


@dataclass(frozen=True)
class Habit:
    frequency: Frequency | None = None
    portion: Portion | None = None


def habit_in(turn: Turn, item: str, text: str, *, portion_first: bool = False) -> Habit | None:
    """The days and portion in a reply. `portion_first` says that she was asked for the portion alone."""
    if turn.words("nothing", "no", "calcium.never").is_all_of(text) and not turn.words("skip").is_all_of(text):
        return Habit("never")
    if not (symbols := _symbols(turn, item, text)):
        return None
    scale, whole = ITEMS[item], _joined(symbols)
    portion = _portion(whole, scale)
    if (frequency := _frequency(whole)) and not (portion_first and portion and frequency != "never"):
        return Habit(frequency)
    if portion:
        return Habit(portion=portion)
    readings = _readings(symbols, scale)
    return readings.pop() if len(readings) == 1 else None


def _symbols(turn: Turn, item: str, text: str) -> list[str] | None:
    """Her reply as standard symbols, such as "3 days big unit", or None if any of it is unknown."""
    text = _DASH.sub(" _to_ ", _HALF.sub(f" {turn.voice.template('words.calcium.half').split(',')[0]} ", text))
    if len(text) > _LONGEST_REPLY or _FRACTION.search(text) or _TWO_ANSWERS.search(text):
        return None
    read = list(meanings_in(tokens_of(_DIGIT_EDGE.sub(" ", text)), _lexicon(turn, item)))
    if not all(meaning or words.isdecimal() for words, meaning in read):
        return None
    symbols = " ".join(meaning or str(int(words)) for words, meaning in read if meaning not in ("some", "week"))
    # "Two eggs" is a portion, but "a pizza" is not a slice.
    symbols = re.sub(r"(?<!\d )\bfood\b", "", symbols)
    symbols = symbols.replace("food", "unit") if ITEMS[item] in ("piece", "size") else symbols
    # "Twice a day" tells neither the days nor the amount.
    return re.sub(r"\b(unit|small|medium|big|b|c|d) +per_day", r"\1", symbols).split()


def _lexicon(turn: Turn, item: str) -> dict[tuple[str, ...], str]:
    meanings = (
        ("food", phrases_for(turn, item)),
        # Asked about milk on cereal, she says just "milk".
        ("food", Phrases.of(name_of(turn, item).split())),
        ("some", turn.words("filler", "i_had", "joining", "only", "sorry", "meant")),
        ("to", turn.words("through", "calcium.or")),
        *((meaning, turn.words(f"calcium.{meaning}")) for meaning in _MEANINGS),
        *((symbols, turn.words(f"calcium.{meaning}")) for meaning, symbols in (_NUMBERS | _ROUTINES).items()),
        ("unit", turn.words(f"calcium.{ITEMS[item]}")),
    )
    numbers = in_order(turn.voice.template("words.numbers"))
    return (
        {phrase: meaning for meaning, phrases in meanings for phrase in phrases.phrases}
        | {words: str(number) for words, number in numbers.items()}
        | {(symbol,): symbol for symbol in (*PORTIONS, BREAK, "to")}
    )


def _joined(symbols: list[str]) -> str:
    # In French and Spanish, "3 à 4" and "3 a 4" are ranges.
    return re.sub(r"(?<=\d) a (?=\d)", " to ", " ".join(symbols).strip(f"{BREAK} "))


def _readings(symbols: list[str], scale: Scale) -> set[Habit]:
    readings = set()
    for cut in range(1, len(symbols)):
        first, second = _joined(symbols[:cut]), _joined(symbols[cut:])
        # "2 big glasses" may be two of them, or one on two days.
        is_count = first.isdecimal() and BREAK not in symbols and _SIZE.fullmatch(second) and "unit" in second
        frequency = _frequency(first)
        if frequency and frequency != "never" and not is_count:
            if portion := _portion(second, scale):
                readings.add(Habit(frequency, portion))
            elif second in ("1", "2", "3", "4"):
                # "2" may be the second glass, or two glasses.
                readings.add(Habit(frequency))
        frequency = _frequency(second)
        may_lead = second == "every_day" or not first.isdecimal()
        if frequency and frequency != "never" and may_lead and (portion := _portion(first, scale)):
            readings.add(Habit(frequency, portion))
        readings |= _loose_readings(first, second, scale) | _loose_readings(second, first, scale)
    return readings


def _loose_readings(days: str, amount: str, scale: Scale) -> set[Habit]:
    """Reads a portion beside vague days ("2-3 days, B"), or a count of glasses beside clear days."""
    frequency, is_plainly_days = _frequency(days), bool(re.search("day|vague", days))
    if not frequency and _VAGUE.fullmatch(days) and (is_plainly_days or amount in PORTIONS):
        portion = None if amount.isdecimal() else _portion(amount, scale)
        return {Habit(portion=portion)} if portion else set()
    if frequency not in (None, "never") and is_plainly_days and scale in MILLILITRES:
        found = _SEVERAL.fullmatch(amount)
        if found and "unit" in amount:
            each = MILLILITRES[scale][PORTIONS.index(_SIZES[found["size"]])]
            return {Habit(frequency, _nearest(int(found["count"]) * each, scale))}
    return set()


def _nearest(millilitres: int, scale: Scale) -> Portion:
    """The portion nearest to a volume. Halfway goes up, so that two medium glasses are "two glasses or more"."""
    volumes = dict(zip(PORTIONS, MILLILITRES[scale], strict=True))
    return min(reversed(PORTIONS), key=lambda portion: abs(volumes[portion] - millilitres))


def _frequency(symbols: str) -> Frequency | None:
    if symbols == "every_day":
        return "every_day"
    if not (found := _DAYS.fullmatch(symbols)):
        return None
    low = int(found["low"])
    high = int(found["high"] or low)
    is_one_frequency = frequency_of(low) == frequency_of(high) and (not found["high"] or low < high)
    return frequency_of(low) if is_one_frequency else None


def _portion(symbols: str, scale: Scale) -> Portion | None:
    if letter := next((portion for portion in PORTIONS if portion == symbols), None):
        return letter
    if scale in MILLILITRES and (found := _VOLUME.fullmatch(symbols)):
        return _nearest(int(found["ml"]), scale)
    count = 1 if symbols == "a unit" else int(found["count"]) if (found := _COUNT.fullmatch(symbols)) else 0
    if scale in COUNTED:
        return PORTIONS[min(count, len(PORTIONS)) - 1] if count else None
    if count and "unit" in symbols:
        return "b" if count == 1 else "d"
    return _SIZES[found["size"]] if (found := _SIZE.fullmatch(symbols)) else None
