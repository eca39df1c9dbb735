import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._native import CONSTANTS, Path, index

CHANNEL_TYPES = {CONSTANTS[f"VB_{name.upper()}"]: np.dtype(name) for name in ("uint8", "float32", "uint32")}


def image(pixels: ArrayLike) -> tuple[NDArray[Any], int, int, int, int]:
    """An array as the parts of a vb_image."""
    array = np.asarray(pixels)
    array = np.ascontiguousarray(array, np.float32 if array.dtype.kind == "f" else None)
    kind = next((kind for kind, dtype in CHANNEL_TYPES.items() if dtype == array.dtype), None)
    if kind is None or array.ndim not in (2, 3):
        raise ValueError(
            f"an image is (H, W) or (H, W, C) of uint8, uint32 or floats, not {array.shape} of {array.dtype}"
        )
    height, width, channels = (index(side, "an image's side") for side in np.atleast_3d(array).shape)
    return array, width, height, channels, kind


def rgba(colors: NDArray[Any], opaque: int) -> NDArray[Any]:
    """Adds alpha to colours that have none."""
    if colors.shape[-1:] != (3,):
        return colors
    return np.concatenate([colors, np.full_like(colors[..., :1], opaque)], axis=-1)


def save_image(path: Path, pixels: ArrayLike) -> None:
    """Writes a .png, .jpg, .exr or .npy file. uint8 stands for sRGB, and floats for linear light."""
    _core.image_save(os.fsencode(path), image(pixels))
