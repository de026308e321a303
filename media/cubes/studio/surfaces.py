"""Materials, and the seeded textures and prints that they wear."""

import mitsuba as mi
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from media.cubes.studio.shapes import Array, Plugin

Colour = tuple[float, float, float]


def material(colour: Colour | Array, roughness: float, metallic: float = 0, gloss: float = 0.4) -> Plugin:
    """A Mitsuba material. Colours and textures are sRGB, from 0 to 255."""
    linear = (np.clip(np.asarray(colour, dtype=np.float32), 0, 255) / 255) ** 2.2
    base = (
        {"type": "rgb", "value": linear.tolist()}
        if linear.ndim == 1
        else {"type": "bitmap", "bitmap": mi.Bitmap(linear), "raw": True}
    )
    return {"type": "principled", "base_color": base, "roughness": roughness, "metallic": metallic, "specular": gloss}


def noise(shape: tuple[int, ...], cell: tuple[float, float], seed: int) -> Array:
    """Smooth noise of about unit spread, with features `cell` pixels high and wide."""
    rows, columns = shape[:2]
    coarse = np.random.default_rng(seed).normal(size=(int(rows / cell[0]) + 2, int(columns / cell[1]) + 2))
    return np.asarray(Image.fromarray(coarse.astype(np.float32)).resize((columns, rows), Image.Resampling.BICUBIC))


def mottled(picture: Image.Image, cell: tuple[float, float], strength: float, seed: int) -> Array:
    pixels = np.asarray(picture, dtype=float)
    blotches = noise(pixels.shape, cell, seed) + 0.5 * noise(pixels.shape, (cell[0] * 7, cell[1] * 7), seed + 1)
    return np.asarray(pixels * (1 + strength * blotches[..., None]))


def plank(seed: int) -> Array:
    """A flat-sawn board: the growth rings of a crooked trunk where the saw crossed them, and their pores."""
    shape = (400, 1800)
    across = np.arange(shape[0])[:, None] - 200 + 150 * np.sin(seed * 2.4) + 14 * noise(shape, (260, 500), seed)
    depth = 120 + 22 * noise(shape, (500, 800), seed + 20) + np.linspace(-60, 60, shape[1]) * (-1) ** seed
    radius = np.hypot(across, depth) + 0.9 * noise(shape, (5, 45), seed + 40)
    rings = radius / 13 + 0.5 * np.sin(radius / 23 + seed)
    latewood = (rings % 1) ** 3
    pores = np.clip(noise(shape, (1.6, 16), seed + 60) + 1.3 * latewood - 0.9, 0, 2)
    streaks = 0.1 * noise(shape, (3, 160), seed + 80) + 0.13 * noise(shape, (60, 700), seed + 100)
    darkness = 0.3 * latewood + 0.28 * pores + streaks + 0.12 * np.sin(seed * 5)
    board: Array = np.array([205, 180, 148]) - darkness[..., None] * np.array([50, 56, 58])
    return board


def cube_face(side: float, mark: int | str | None, seed: int, type_size: float | None = None) -> Array:
    """Painted wood, with the grain showing faintly."""
    pixels = round(side * 8)
    face = Image.new("RGB", (pixels, pixels), (36, 104, 160))
    if mark:
        size = 8 * (type_size or min(side * 0.9, 11 + side * 0.4))
        font = ImageFont.load_default(size)
        centre = (pixels / 2, pixels / 2 + 0.35 * size)
        ImageDraw.Draw(face).text(centre, str(mark), (250, 249, 244), font, "ms", stroke_width=round(size / 36))
    return mottled(face, (4, 90), 0.022, seed)


def eggshell() -> Array:
    shell = mottled(Image.new("RGB", (768, 384), (212, 146, 100)), (3, 3), 0.012, 1)
    freckles = np.clip(noise(shell.shape, (4, 4), 3) + 0.4 * noise(shell.shape, (60, 60), 4) - 2, 0, 0.7)
    return np.asarray(shell - freckles[..., None] * np.array([60, 62, 52]))


def can_print() -> Array:
    """A slice of lime among bubbles, at ten pixels a millimetre."""
    label = Image.new("RGB", (2074, 1150), (20, 138, 58))
    draw = ImageDraw.Draw(label)
    for x, y, radius in np.random.default_rng(2).uniform((0, 170, 5), (2074, 1080, 22), (170, 3)):
        draw.circle((x, y), radius, outline=(170, 222, 160), width=4)
    x, y = 1010, 620
    draw.circle((x, y), 230, (238, 246, 214), (140, 200, 50), 22)
    for start in range(10, 370, 40):
        middle = np.radians(start + 20)
        left, upper = x + 16 * np.cos(middle) - 175, y + 16 * np.sin(middle) - 175
        draw.pieslice((left, upper, left + 350, upper + 350), start, start + 40, (176, 214, 66))
    return np.asarray(label, dtype=float)


def matchbox_print() -> Array:
    """A flame in a frame."""
    label = Image.new("RGB", (530, 360), (240, 200, 36))
    draw = ImageDraw.Draw(label)
    draw.rounded_rectangle((26, 26, 504, 334), 14, outline=(170, 34, 26), width=9)
    angle = np.linspace(0, 2 * np.pi, 80)
    for size, colour in ((125, (196, 38, 24)), (68, (250, 160, 30))):
        x = 265 + size * (0.8 * np.sin(angle) * np.sin(angle / 2) ** 1.5 + 0.12 * np.sin(2.5 * np.cos(angle)))
        draw.polygon(list(zip(x, 300 - size * (1 + np.cos(angle)), strict=True)), colour)
    return mottled(label, (3, 3), 0.02, 5)


def matchbox_striker() -> Array:
    side = Image.new("RGB", (530, 150), (240, 200, 36))
    ImageDraw.Draw(side).rectangle((22, 20, 508, 130), (92, 52, 42))
    return mottled(side, (4, 4), 0.06, 7)
