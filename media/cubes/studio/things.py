"""The cubes, the everyday objects, and the glasses and bowls with their letters, each standing on the origin."""

from dataclasses import replace
from typing import Final

import numpy as np
from PIL import Image

from media.cubes.studio import surfaces
from media.cubes.studio.shapes import Array, Part, box, grid, lathe, moved, ovoid, turned
from media.cubes.studio.surfaces import material
from scoring.tables import CUBE_SIDES_MM

_CLEAR: Final = {"type": "thindielectric", "int_ior": 1.7}
_GLASS_FOOT = 5
_BOWL_WALL = 3


def cube(number: int) -> list[Part]:
    side = CUBE_SIDES_MM[number]
    plain, front, top = (
        material(surfaces.cube_face(side, shown, number * 10 + seed), roughness=0.42)
        for seed, shown in enumerate((None, number, None))
    )
    return box((side, side, side), 1.2, plain, front, top)


def egg() -> list[Part]:
    return [Part(moved(ovoid(57, 44, taper=0.13), 0, 0, 22), material(surfaces.eggshell(), roughness=0.55, gloss=0.3))]


def can() -> list[Part]:
    """A drink can, 66 mm wide and 115 mm high."""
    aluminium = material((226, 227, 230), roughness=0.33, metallic=1)
    foot = lathe([(23, 1), (24, 0), (25.5, 0.4), (27, 2.5), (31, 5), (32.7, 7)])
    wall = lathe(
        [(32.7, 7), (33, 8.5), (33, 9), (33, 99), (33, 100), (32.5, 102), (27.4, 109.5), (26.4, 111), (26.2, 112.4)]
    )
    rim = [
        (26.2, 112.2),
        (27, 112.4),
        (27.1, 114.3),
        (26.6, 115),
        (25.8, 114.8),
        (25.4, 113.5),
        (24.7, 109),
        (23.6, 108.6),
    ]
    lid = lathe([*rim, (22.8, 110.4), (22, 110.8), (21.5, 110.8), (0.01, 111)])
    uv = grid(np.linspace(0, 1, wall.shape[1]), 1 - wall[..., 2] / 115, 0)[..., :2]
    printed = Part(wall, material(surfaces.can_print(), roughness=0.24, metallic=0.5, gloss=0.7), uv)
    return [printed, *(Part(points, aluminium) for points in (foot, lid, *_ring_pull()))]


def _ring_pull() -> list[Array]:
    def ring(radius: float, band: float, stretch: float, along: float, height: float) -> Array:
        angle = np.linspace(0, np.pi, 9)
        loop = lathe(np.column_stack([radius + band * np.cos(angle), 0.9 * np.sin(angle)]))
        return turned(moved(loop * np.array([stretch, 1, 1]), along, 0, height), 35)

    finger, nose, rivet = ring(5.6, 1.6, 1.05, 10, 112), ring(4.4, 2.2, 1.1, 0, 111.8), ring(1, 0.9, 1, 0, 111.6)
    return [finger, nose, rivet, ring(10.5, 0.6, 0.8, -11, 110.6)]


def cap() -> list[Part]:
    """A crown cap, 32 mm wide and 6.5 mm high, with 21 flutes and a bare edge."""
    profile = [
        (14.8, 0.2),
        (14.7, 0.6),
        (14.3, 1.6),
        (13.7, 3),
        (13.4, 4.6),
        (13, 5.6),
        (12, 6.2),
        (10.5, 6.35),
        (0.01, 6.5),
    ]
    points = lathe(profile, columns=337)
    flutes = np.cos(21 * np.linspace(-np.pi, np.pi, 337))
    depth = np.array([0.081, 0.082, 0.08, 0.055, 0.015, 0, 0, 0, 0])[:, None] * flutes
    points[..., :2] *= 1 + depth[..., None]
    paint = material((200, 22, 26), roughness=0.25, metallic=0.3, gloss=0.6)
    return [Part(points[1:], paint), Part(points[:2], material((215, 210, 205), roughness=0.35, metallic=1))]


def matchbox() -> list[Part]:
    """A sleeve of 53 by 36 by 15 mm, with its drawer pushed out to the right."""
    card, wood = material((232, 226, 212), roughness=0.9), material((228, 196, 142), roughness=0.8)
    striker, label = material(surfaces.matchbox_striker(), 0.8), material(surfaces.matchbox_print(), 0.55)
    parts = box((53, 36, 15), 0.4, material((60, 48, 30), roughness=0.9), striker, label)
    drawer = (((15, 0.7, 13.6), 33, -17), ((15, 0.7, 13.6), 33, 17), ((0.7, 34.6, 13.6), 40.5, 0), ((14, 34, 7), 33, 0))
    for size, x, y in drawer:
        parts += _shifted(box(size, 0.2, card), x, y, 0.5)
    for index, (x, z) in enumerate(np.random.default_rng(4).uniform((34.5, 10), (37.5, 12), (9, 2))):
        row = 3.6 * (index - 4)
        parts += _shifted(box((14, 2.1, 2.1), 0.2, wood), x - 7, row, z)
        parts.append(Part(moved(ovoid(5, 3.4), x, row, z + 1), material((176, 36, 28), roughness=0.6)))
    return parts


def _shifted(parts: list[Part], x: float, y: float, z: float) -> list[Part]:
    return [replace(part, points=moved(part.points, x, y, z)) for part in parts]


def teaspoon() -> list[Part]:
    """A teaspoon, 130 mm long with a bowl of 44 by 28 mm: one sheet of steel, wrapped round its own edge."""
    x = 65 - 65 * np.cos(np.linspace(0.002, np.pi - 0.002, 260))
    bowl = np.sqrt(np.clip(1 - (x / 22 - 1) ** 2, 0, None))
    handle = _eased(x, (0, 30, 42, 56, 70, 118, 130), (0, 0, 3.2, 2.2, 2.6, 7, 7.2))
    handle *= np.sqrt(1 - np.clip((x - 120) / 10, 0, 1) ** 2)
    half_width = ((13.9 * bowl * (1 + 0.13 * (x / 22 - 1))) ** 4 + handle**4) ** 0.25
    spine = _eased(x, (0, 42, 58, 72, 120, 130), (7.5, 8, 14, 13.5, 1.8, 1.6))
    angle = np.linspace(-np.pi / 2, 1.5 * np.pi, 81)[:, None]
    y = -half_width * np.cos(angle)
    hollow = 7 * bowl**2 * np.sin(angle) ** 2
    thickness = 0.9 * np.tanh(2 * np.sin(angle)) * np.minimum(half_width / 2, 1)
    crown = 0.09 * handle * np.sin(angle) ** 2
    steel = material((212, 212, 214), roughness=0.17, metallic=1)
    return [Part(grid(x - 65, y, spine - hollow + thickness + crown)[::-1], steel)]


def _eased(x: Array, knots: tuple[float, ...], values: tuple[float, ...]) -> Array:
    return np.asarray(np.mean([np.interp(x + shift, knots, values) for shift in np.linspace(-6, 6, 41)], axis=0))


def _holding(millilitres: int, outline: Array) -> Array:
    """Enlarges an outline of (radius, height) pairs until it holds that much."""
    radius, height = outline.T
    return np.asarray(outline * (1000 * millilitres / np.trapezoid(np.pi * radius**2, height)) ** (1 / 3))


def _rim(radius: float, height: float, thickness: float) -> Array:
    angle = np.linspace(-np.pi, np.pi, 17)
    return lathe(np.column_stack([radius + thickness * np.cos(angle), height + thickness * np.sin(angle)]))


def glass(millilitres: int) -> list[Part]:
    drink = _holding(millilitres, np.linspace((0.8, 0), (1, 2.9), 20)) + np.array([0, _GLASS_FOOT])
    (base, _), (radius, level) = drink[0], drink[-1]
    milk = material((250, 249, 243), roughness=0.12, gloss=0.7)
    edge = material((190, 210, 214), roughness=0.1, metallic=0.7)
    return [
        Part(lathe([(base - 1, 0), (base, 1), (base, _GLASS_FOOT)]), edge),
        Part(lathe(drink), milk),
        Part(lathe([(radius, level), (0.01, level)]), material((240, 238, 228), roughness=0.3)),
        Part(lathe([(radius, level), (radius + 1, level + 14)]), _CLEAR),
        Part(_rim(radius + 1, level + 14, 0.9), edge),
    ]


def bowl(millilitres: int) -> list[Part]:
    angle = np.linspace(0, 1.3, 40)
    food = _holding(millilitres, np.column_stack([0.4 + 0.6 * np.sin(angle), 0.95 * (1 - np.cos(angle))]))
    radius, level = food[-1] + (0, _BOWL_WALL)
    wall = np.vstack([food + _BOWL_WALL / 2, (radius + 3, level + 9)])
    glaze = material((176, 44, 36), roughness=0.18, gloss=0.7)
    top = lathe(np.linspace((radius + 1.5, level), (0.01, level), 30))
    porridge = surfaces.mottled(Image.new("RGB", (400, 400), (236, 220, 184)), (5, 5), 0.045, millilitres)
    uv = grid(0.5 + top[..., 0] / 200, 0.5 + top[..., 1] / 200, 0)[..., :2]
    return [
        Part(lathe(wall), glaze),
        Part(_rim(radius + 3, level + 9, _BOWL_WALL / 2), glaze),
        Part(top, material(porridge, roughness=0.6), uv),
    ]


def sign(letter: str) -> list[Part]:
    plain, front = (material(surfaces.cube_face(42, shown, 1, type_size=38), roughness=0.5) for shown in (None, letter))
    return box((42, 6, 42), 1.2, plain, front)


OBJECTS: Final = {"egg": egg, "can": can, "cap": cap, "matchbox": matchbox, "teaspoon": teaspoon}
VESSELS: Final = {"glass": glass, "bowl": bowl}
