"""The panel's card for the result of an instrument other than the GDQS: one figure and a table."""

from dataclasses import dataclass
from typing import Final

from bot.summaries import CLASS_NAMES
from dialogues.mesa.result import MesaDay
from dialogues.recall.day import OCCASIONS
from dialogues.record import Record
from scoring.calcium.intake import Intake

# In the picker, and over the result.
NAMES: Final = {
    "gdqs": ("GDQS", "Global Diet Quality Score"),
    "calcium": ("Calcium", "Calcium intake"),
    "mesa": ("MESA", "MESA meal quality items"),
}
_ANSWERS: Final = {True: "Yes", False: "–", None: "Unknown"}


@dataclass(frozen=True)
class Result:
    figure: str
    unit: str
    note: str
    heads: list[str]
    rows: list[list[str]]


def names_of(instrument: str) -> tuple[str, str]:
    return NAMES.get(instrument, (instrument, instrument))


def result_of(record: Record) -> Result | None:
    if record.calcium:
        return _calcium(record.calcium)
    return _mesa(record.mesa) if record.mesa and not record.score else None


def readable(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _calcium(intake: Intake) -> Result:
    sources = sorted((each for each in intake.items if each.mg_per_day), key=lambda each: -each.mg_per_day)
    return Result(
        f"{intake.mg_per_day:.0f}",
        "mg a day",
        "From foods over the past 7 days, without supplements.",
        ["Source", "mg a day"],
        [[readable(each.item), f"{each.mg_per_day:.0f}"] for each in sources],
    )


def _mesa(day: MesaDay) -> Result:
    return Result(
        str(sum(map(bool, day.items.values()))),
        f"of {len(day.items)} items",
        f"Foods counted: {day.food_count}. A score needs a scale: fit one, or type in published parameters.",
        ["Occasion", *(name.capitalize() for name in CLASS_NAMES.values())],
        [[readable(o), *(_ANSWERS[day.items[f"{o}_{kind}"]] for kind in CLASS_NAMES)] for o in OCCASIONS],
    )
