"""A table by a window, seen through an orthographic camera: nothing looks bigger for being nearer."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import mitsuba as mi
import numpy as np

from media.cubes.studio.layout import CAMERA_ELEVATION, Placed, Shot, Sign, Vessel
from media.cubes.studio.shapes import Array, Part, Plugin, box, grid, mesh, moved, turned
from media.cubes.studio.surfaces import material, noise, plank
from media.cubes.studio.things import OBJECTS, VESSELS, cube, sign

_ELEVATION = np.radians(CAMERA_ELEVATION)


def scene(shot: Shot, pixels_per_mm: float) -> Any:
    parts = [*_table(), *(mesh(part) for placed in shot.things for part in _put(placed, shot))]
    meshes = {f"part{index}": part for index, part in enumerate(parts)}
    # Mitsuba's albedo pass lists the scene's shapes at every sample, so they go in as one.
    group = {"type": "shapegroup", **meshes}
    still_life = {"type": "instance", "group": {"type": "ref", "id": "all"}}
    camera = _camera(shot, pixels_per_mm)
    return mi.load_dict({"type": "scene", "camera": camera, "room": _room(), "all": group, "still_life": still_life})


def _put(placed: Placed, shot: Shot) -> Iterator[Part]:
    x, y = placed.across - shot.width / 2, (placed.up - shot.height / 2) / np.sin(_ELEVATION)
    for part in _parts(placed.thing):
        yield replace(part, points=moved(turned(part.points, placed.turn), x, y, 0))


def _parts(thing: int | str | Vessel | Sign) -> list[Part]:
    match thing:
        case Vessel(kind, millilitres):
            return VESSELS[kind](millilitres)
        case Sign(letter):
            return sign(letter)
        case int():
            return cube(thing)
        case str():
            return OBJECTS[thing]()


@cache
def _table() -> list[Any]:
    edge = material((150, 122, 92), roughness=0.7)
    return [
        mesh(replace(part, points=turned(moved(part.points, 0, 170.3 * (board - 3) + 40, -20), 9)))
        for board in range(7)
        for part in box((760, 170, 20), 0.6, edge, top=material(plank(board), roughness=0.45, gloss=0.3))
    ]


def _camera(shot: Shot, pixels_per_mm: float) -> Plugin:
    origin = [0, -1500 * np.cos(_ELEVATION), 1500 * np.sin(_ELEVATION)]
    view = mi.ScalarTransform4f().look_at(origin=origin, target=[0, 0, 0], up=[0, 0, 1])
    return {
        "type": "orthographic",
        "to_world": view.scale([shot.width / 2, shot.width / 2, 1]),
        "sampler": {"type": "multijitter"},
        "film": {
            "type": "hdrfilm",
            "width": round(shot.width * pixels_per_mm),
            "height": round(shot.height * pixels_per_mm),
            # The denoiser needs each pixel's noise to be its own.
            "rfilter": {"type": "box"},
        },
    }


def _room() -> Plugin:
    """The light from all sides: uneven walls for the steel to mirror, a bright window at the left and a dim one."""
    azimuth, height = np.linspace(-180, 180, 512)[None, :], np.linspace(90, -90, 256)[:, None]

    def window(centre: float, width: float, sill: float, lintel: float) -> Array:
        return np.asarray((abs(azimuth - centre) < width / 2) & (height > sill) & (height < lintel), dtype=float)

    walls = np.interp(height, (-90, 0, 25, 60, 90), (0.15, 0.11, 0.18, 0.36, 0.4)) * np.exp(
        0.5 * noise((256, 512), (30, 22), 1)
    )
    daylight = 13 * window(72, 36, 24, 58) * (abs(azimuth - 72) > 1.2) + 0.9 * window(-50, 26, 10, 45)
    light = grid(walls + daylight, 0.985 * walls + daylight, 0.97 * walls + 1.02 * daylight)
    return {
        "type": "envmap",
        "bitmap": mi.Bitmap(light.astype(np.float32)),
        "to_world": mi.ScalarTransform4f().rotate([1, 0, 0], 90),
    }
