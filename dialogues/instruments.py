"""The instruments on offer."""

from typing import Final

from dialogues.calcium.interview import Calcium
from dialogues.engine.instrument import Instrument
from dialogues.engine.state import State
from dialogues.gdqs.interview import Gdqs
from dialogues.mesa.interview import Mesa

INSTRUMENTS: Final[dict[str, Instrument]] = {
    "gdqs": Gdqs(),
    "calcium": Calcium(),
    "mesa": Mesa(),
}


def instrument_of(state: State) -> Instrument:
    return INSTRUMENTS[state.instrument]
