"""An invitation that a supervisor asks for while none of the person's rounds is open.

It is a visit of a round of its own, which results leave out, so the real round keeps its days and its people.
"""

from datetime import date, timedelta
from typing import Final

from study.protocol import Round, Study

PILOT: Final = "early-pilot"


def pilot_round(study: Study, day: date) -> Round | None:
    """The pilot that begins on that day, with the next round's instrument. It ends a day later, or as that opens."""
    if (following := min((r for r in study.rounds if day < r.opens), key=lambda r: r.opens, default=None)) is None:
        return None
    closes = min(day + timedelta(1), following.opens - timedelta(1))
    return Round(id=PILOT, opens=day, closes=closes, instrument=following.instrument)
