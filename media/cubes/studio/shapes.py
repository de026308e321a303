"""Surfaces as grids of points, and their Mitsuba meshes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import mitsuba as mi
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Plugin = dict[str, Any]


@dataclass(frozen=True)
class Part:
    """A grid of points (rows, columns, xyz) whose columns run rightwards and rows upwards, seen from outside."""

    points: Array
    material: Plugin
    uv: Array | None = None


def grid(x: Array | float, y: Array | float, z: Array | float) -> Array:
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1)


def turned(points: Array, degrees: float, axis: str = "z") -> Array:
    first, second = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    result = points.copy()
    result[..., first] = cos * points[..., first] - sin * points[..., second]
    result[..., second] = sin * points[..., first] + cos * points[..., second]
    return result


def moved(points: Array, x: float, y: float, z: float) -> Array:
    return np.asarray(points + np.array([x, y, z]))


def lathe(profile: Sequence[tuple[float, float]] | Array, columns: int = 129) -> Array:
    """Spins (radius, height) pairs about z. The seam is at the back."""
    radius, height = np.asarray(profile, dtype=float).T[..., None]
    angle = np.linspace(-np.pi, np.pi, columns)
    return grid(radius * np.sin(angle), -radius * np.cos(angle), height)


def ovoid(length: float, width: float, taper: float = 0) -> Array:
    """An egg shape, centred and lying along x."""
    angle = np.linspace(0.001, np.pi - 0.001, 65)
    radius = np.sin(angle) * (1 + taper * np.cos(angle))
    return turned(lathe(np.column_stack([radius / radius.max() * width / 2, -np.cos(angle) * length / 2])), 90, "y")


def box(
    size: tuple[float, float, float],
    bevel: float,
    material: Plugin,
    front: Plugin | None = None,
    top: Plugin | None = None,
) -> list[Part]:
    """A box with rounded edges, standing on the origin."""
    half = np.array(size) / 2
    faces = ((0, "z", front), (90, "z", None), (180, "z", None), (270, "z", None), (-90, "x", top), (90, "x", None))
    parts = []
    for degrees, axis, own in faces:
        width, depth, height = np.abs(turned(half, degrees, axis))
        x, z = _edge_steps(width, bevel)[None, :], _edge_steps(height, bevel)[:, None]
        flat = turned(grid(x, -depth, z), degrees, axis)
        core = np.clip(flat, bevel - half, half - bevel)
        rounded = core + bevel * (flat - core) / np.linalg.norm(flat - core, axis=-1, keepdims=True)
        uv = grid(0.5 + x / width / 2, 0.5 - z / height / 2, 0)[..., :2]
        parts.append(Part(moved(rounded, 0, 0, half[2]), own or material, uv))
    return parts


def _edge_steps(half: float, bevel: float) -> Array:
    # The step just inside the bevel keeps the face's shading flat.
    steps = half - bevel * np.array([1.1, 1, 0.6, 0.3, 0])
    return np.concatenate([-steps[::-1], steps])


def mesh(part: Part) -> Any:
    rows, columns, _ = part.points.shape
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    faces = corner + np.array([0, 1, columns + 1, 0, columns + 1, columns])
    uv = grid(np.linspace(0, 1, columns), np.linspace(1, 0, rows)[:, None], 0)[..., :2] if part.uv is None else part.uv
    properties = mi.Properties()
    is_clear = part.material["type"] == "thindielectric"
    properties["bsdf"] = mi.load_dict(part.material if is_clear else {"type": "twosided", "material": part.material})
    result = mi.Mesh(
        "part", rows * columns, faces.size // 3, properties, has_vertex_normals=True, has_vertex_texcoords=True
    )
    buffers = mi.traverse(result)
    buffers["vertex_positions"] = part.points.astype(np.float32).ravel()
    buffers["vertex_texcoords"] = uv.astype(np.float32).ravel()
    buffers["faces"] = faces.astype(np.uint32).ravel()
    buffers.update()
    return result
