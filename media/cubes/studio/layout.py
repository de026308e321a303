"""What stands where in each picture."""

from dataclasses import dataclass
from typing import Final

from scoring.calcium.items import MILLILITRES, PORTIONS, Scale
from scoring.tables import CUBE_SIDES_MM

PIXELS_PER_MM: Final = 2.5
CAMERA_ELEVATION: Final = 30
CUBE_TURN: Final = -16


@dataclass(frozen=True)
class Vessel:
    kind: Scale
    millilitres: int


@dataclass(frozen=True)
class Sign:
    letter: str


@dataclass(frozen=True)
class Placed:
    """A number is a cube, and a name an object. Its base is placed in millimetres from the picture's bottom left."""

    thing: int | str | Vessel | Sign
    across: float
    up: float
    turn: float = CUBE_TURN


@dataclass(frozen=True)
class Shot:
    width: int
    height: int
    things: tuple[Placed, ...]


_ALL_CUBES = Shot(
    344,
    376,
    (
        Placed(9, 65, 244),
        Placed(10, 193, 246),
        Placed("can", 300, 238, 0),
        Placed(6, 42, 134),
        Placed(7, 118, 135),
        Placed(8, 200, 136),
        Placed("egg", 287, 134, 0),
        Placed(1, 26, 64),
        Placed(2, 66, 65),
        Placed(3, 112, 66),
        Placed(4, 164, 67),
        Placed(5, 223, 68),
        Placed("matchbox", 289, 72),
        Placed("cap", 48, 22, 0),
        Placed("teaspoon", 165, 20, 4),
    ),
)


def _follow_up(cube: int) -> Shot:
    """The picture of one cube. All have the same frame, so that a phone enlarges them alike."""
    things: tuple[Placed, ...]
    if cube <= 3:
        beside = Placed("cap", 56, 100, 0), Placed("matchbox", 182, 102), Placed("teaspoon", 120, 50, 6)
        things = (Placed(cube, 112, 100), *beside)
    elif cube <= 6:
        beside = Placed("egg", 46, 94, 0), Placed("matchbox", 188, 94), Placed("teaspoon", 120, 42, 6)
        things = (Placed(cube, 118, 94), *beside)
    elif cube <= 8:
        beside = Placed("egg", 40, 62, 0), Placed("can", 200, 60, 0), Placed("teaspoon", 84, 20, 4)
        things = (Placed(cube, 118, 66), *beside)
    else:
        things = (Placed(cube, 80, 68), Placed("can", 196, 72, 0), Placed("egg", 176, 16, 0))
    return Shot(240, 200, things)


def _portions(kind: Scale, places: tuple[tuple[int, int], ...], sign_below: int) -> list[Placed]:
    things = []
    for letter, millilitres, (across, up) in zip(PORTIONS, MILLILITRES[kind], places, strict=True):
        things += [
            Placed(Vessel(kind, millilitres), across, up, 0),
            Placed(Sign(letter.upper()), across, up - sign_below, 0),
        ]
    return things


_GLASSES = _portions("glass", ((40, 76), (114, 76), (200, 76), (298, 76)), sign_below=62)
_BOWLS = _portions("bowl", ((78, 228), (222, 228), (84, 66), (252, 66)), sign_below=56)

SHOTS: Final = {
    "cubes": _ALL_CUBES,
    **{f"cube-{cube}": _follow_up(cube) for cube in CUBE_SIDES_MM},
    "glasses": Shot(430, 250, (*_GLASSES, Placed("can", 390, 76, 0))),
    "bowls": Shot(400, 330, (*_BOWLS, Placed("can", 350, 200, 0), Placed("egg", 356, 34, 0))),
}
