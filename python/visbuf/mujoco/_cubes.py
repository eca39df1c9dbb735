"""Cube textures, as flat ones. MuJoCo keeps one square for all six faces, or six of them one below the other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._shapes import UNIT, UV, Triangles

# Which ways are right and down on the faces +X, -X, +Y, -Y, +Z and -Z, as OpenGL has them.
_RIGHT = np.array([(0, 0, -1), (0, 0, 1), (1, 0, 0), (1, 0, 0), (1, 0, 0), (-1, 0, 0)])
_DOWN = np.array([(0, -1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0), (0, -1, 0)])
_SEAMS = np.array([(1, 1, 0), (1, -1, 0), (1, 0, 1), (1, 0, -1), (0, 1, 1), (0, 1, -1)])  # the planes between them

_MOST_STRETCH = 1.2  # of a triangle's distance along its face's axis; within that, its mapping is nearly linear
_MOST_TRIANGLES = 1 << 15
_MOST_SKY_ROWS = 1024


def _faces(directions: NDArray[Any]) -> NDArray[np.intp]:
    axes = abs(directions).argmax(axis=-1)
    return np.asarray(2 * axes + (np.take_along_axis(directions, axes[..., None], -1)[..., 0] < 0))


def _look_up(directions: NDArray[Any], faces: NDArray[np.intp], shape: tuple[int, ...]) -> NDArray[np.float64]:
    """Texture coordinates in an image of that shape, no closer to another face than the middle of a texel."""
    across = np.stack([(directions * _RIGHT[faces]).sum(-1), (directions * _DOWN[faces]).sum(-1)], axis=-1)
    margin = 0.5 / shape[1]
    uv = np.clip(0.5 + 0.5 * across / np.maximum(abs(directions).max(-1, keepdims=True), 1e-300), margin, 1 - margin)
    if shape[0] != shape[1]:
        uv[..., 1] = (uv[..., 1] + faces) / 6
    return np.asarray(uv)


def _cut(triangles: Triangles, plane: NDArray[Any]) -> Triangles:
    """Makes three of each triangle that crosses the plane."""
    heights = triangles[..., UNIT] @ plane
    margin = 1e-9 * abs(heights).max(axis=1)
    crosses = (heights.min(axis=1) < -margin) & (heights.max(axis=1) > margin)
    above = heights[crosses] > 0
    lone = (above == (above.sum(axis=1, keepdims=True) == 1)).argmax(axis=1)
    order = (lone[:, None] + np.arange(3)) % 3
    a, b, c = np.take_along_axis(triangles[crosses], order[..., None], 1).swapaxes(0, 1)
    at_a, at_b, at_c = np.take_along_axis(heights[crosses], order, 1).T[..., None]
    # Written so that the triangle on an edge's other side gets the same point.
    ab, ac = (at_a * b - at_b * a) / (at_a - at_b), (at_a * c - at_c * a) / (at_a - at_c)
    return np.concatenate(
        [triangles[~crosses], np.stack([a, ab, ac, ab, b, c, ab, c, ac], 1).reshape(-1, 3, UNIT.stop)]
    )


def _quartered(triangles: Triangles) -> Triangles:
    a, b, c = triangles.swapaxes(0, 1)
    ab, bc, ca = (a + b) / 2, (b + c) / 2, (c + a) / 2
    return np.stack([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca], 1).reshape(-1, 3, UNIT.stop)


def _is_stretched(triangles: Triangles) -> bool:
    depths = abs(triangles[..., UNIT]).max(axis=-1)
    return bool((depths.max(axis=1) > _MOST_STRETCH * depths.min(axis=1)).any())


def wrap(triangles: Triangles, shape: tuple[int, ...]) -> Triangles:
    """Cuts the triangles so that each lies on one face of the cube, and gives them its texture coordinates."""
    for plane in _SEAMS:
        triangles = _cut(triangles, plane)
    while 4 * len(triangles) <= _MOST_TRIANGLES and _is_stretched(triangles):
        triangles = _quartered(triangles)
    directions = triangles[..., UNIT]
    triangles[..., UV] = _look_up(directions, _faces(directions.mean(axis=1, keepdims=True)), shape)
    return triangles


def panorama(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A sky box as an equirectangular map. Both have Y up, in a scene whose up is Z."""
    rows = min(2 * pixels.shape[1], _MOST_SKY_ROWS)
    down = (np.arange(rows)[:, None] + 0.5) * np.pi / rows
    around = (np.arange(2 * rows) + 0.5) * np.pi / rows - np.pi
    parts = np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)
    directions = np.stack(np.broadcast_arrays(*parts), axis=-1)
    texels = (_look_up(directions, _faces(directions), pixels.shape) * pixels.shape[1::-1]).astype(int)
    return np.asarray(pixels[texels[..., 1], texels[..., 0], :3])
