"""Arrays of poses, as the extension takes them: uncopied, where their layout allows."""

import logging
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import host

# In the order of vb_poses.
_FORMS = (
    ("transforms", (3, 4)),
    ("transforms", (4, 4)),
    ("positions", (3,)),
    ("quaternions", (4,)),
    ("rotations", (9,)),
    ("scales", (3,)),
)


def _numbers(values: ArrayLike, name: str) -> NDArray[Any]:
    array = host(values)
    if array.dtype not in (np.float32, np.float64):
        array = array.astype(np.float64)
    if name == "rotations" and array.shape[-2:] == (3, 3):
        array = array.reshape(*array.shape[:-2], 9)
    if name == "scales" and not array.ndim:
        array = np.full(3, array)
    return array


class Poses:
    """Matrices, or their parts. The axes before those of one pose broadcast."""

    def __init__(self, **given: ArrayLike | None) -> None:
        self._arrays: dict[int, NDArray[Any]] = {}
        for name, values in given.items():
            if values is None:
                continue
            array = _numbers(values, name)
            forms = {place: shape for place, (own, shape) in enumerate(_FORMS) if own == name}
            place = next((place for place, shape in forms.items() if array.shape[-len(shape) :] == shape), None)
            if place is None:
                wanted = [*forms.values(), *[(3, 3)] * (name == "rotations")]
                raise ValueError(
                    f"the shape of {name} is {array.shape}, and must end in {' or '.join(map(str, wanted))}"
                )
            self._arrays[place] = array
        self._leading = {_FORMS[i][0]: array.shape[: -len(_FORMS[i][1])] for i, array in self._arrays.items()}

    def __bool__(self) -> bool:
        return bool(self._arrays)

    @property
    def shape(self) -> tuple[int, ...]:
        return np.broadcast_shapes(*self._leading.values())

    def columns(self, shape: tuple[int, ...]) -> tuple[tuple[int, bool, int], ...]:
        """(address, doubles, stride) of each array, for things of that shape. They last as long as this object."""
        columns = [(0, False, 0)] * len(_FORMS)
        for place, array in self._arrays.items():
            name, form = _FORMS[place]
            try:
                whole = np.broadcast_to(array, shape + form)
            except ValueError:
                raise ValueError(f"there are {self._leading[name]} {name} for {shape} instances") from None
            rows = whole.reshape(math.prod(shape), math.prod(form))
            if rows.strides[0] < 0 or rows.strides[1] != rows.itemsize or not rows.flags.aligned:
                rows = rows.copy()
            self._arrays[place] = rows
            columns[place] = rows.ctypes.data, rows.dtype == np.float64, rows.strides[0]
        return tuple(columns)


def report_losses(losses: tuple[int, int], shape: tuple[int, ...]) -> None:
    count, first = losses
    if count:
        place = ", ".join(map(str, np.unravel_index(first, shape)))
        logging.getLogger("visbuf").warning(
            "hiding %d of the instances until their poses are finite again; the first is at [%s]", count, place
        )
