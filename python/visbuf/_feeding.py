"""Poses that stay on the GPU. They are copied there as they lie, strides and all, and frames read the copy."""

import functools
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._devices import Device, cuda_device
from ._dlpack import Layout, Tensor, gpu_of, host
from ._native import CONSTANTS
from ._reports import Error

if TYPE_CHECKING:
    from ._reading import SceneReader

_TYPES = {np.dtype(np.float32): CONSTANTS["VB_FLOATS"], np.dtype(np.float64): CONSTANTS["VB_DOUBLES"]}
_FORMS = {
    "transforms": ((3, 4), (4, 4)),
    "positions": ((3,),),
    "quaternions": ((4,),),
    "rotations": ((3, 3), (9,)),
    "scales": ((3,),),
}
_AXES = 3


class _Plan(NamedTuple):
    pieces: tuple[tuple[int, int, int], ...]  # for each array: the bytes before its address, its size, and its offset
    lengths: tuple[int, ...]
    fields: tuple[tuple[int, ...], ...]  # vb_strided, for positions, rotations and scales
    form: int


def _split(name: str, layout: Layout, shape: tuple[int, ...]) -> tuple[list[int], tuple[int, int]] | None:
    """Its steps along the axes of the instances, and then along a pose's rows and columns."""
    if name == "scales" and not layout.shape:
        return [0] * len(shape), (0, 0)
    form = next((form for form in _FORMS[name] if layout.shape[-len(form) :] == form), None)
    missing = len(shape) + len(form or ()) - len(layout.shape)
    if form is None or missing < 0:
        return None
    axes = list(zip(shape, (1,) * missing + layout.shape, (0,) * missing + layout.strides, strict=False))
    if any(own not in (1, length) for length, own, _ in axes):
        return None
    last = layout.strides[-1]
    within = (layout.strides[-2], last) if len(form) == 2 else (3 * last, last) if form == (9,) else (last, 0)
    return [stride if own > 1 else 0 for _, own, stride in axes], within


def _join_axes(shape: tuple[int, ...], steps: list[list[int]]) -> list[tuple[int, list[int]]]:
    """Each axis's length and every array's step along it, fastest first. Axes that run on in all arrays become one."""
    axes: list[tuple[int, list[int]]] = []
    for length, *own in reversed(list(zip(shape, *steps, strict=True))):
        if axes and own == [axes[-1][0] * step for step in axes[-1][1]]:
            axes[-1] = axes[-1][0] * length, axes[-1][1]
        elif length > 1:
            axes.append((length, own))
    return axes


@functools.lru_cache(maxsize=256)
def plan(shape: tuple[int, ...], names: tuple[str, ...], layouts: tuple[Layout, ...]) -> _Plan | None:
    """None if the device cannot read them. The host then can, or else says what is wrong."""
    if ("transforms" in names and len(names) > 1) or {"quaternions", "rotations"} <= set(names):
        return None
    splits = [split for pair in zip(names, layouts, strict=True) if (split := _split(*pair, shape))]
    if len(splits) < len(names) or any(layout.dtype not in _TYPES for layout in layouts):
        return None
    axes = _join_axes(shape, [steps for steps, _ in splits])
    if len(axes) > _AXES:
        return None
    axes += [(1, [0] * len(names))] * (_AXES - len(axes))

    pieces, fields, end = [], {}, 0
    for place, (name, layout, (_, within)) in enumerate(zip(names, layouts, splits, strict=True)):
        before, size = layout.span
        pieces.append((before, size, end))
        kind, start, steps = _TYPES[layout.dtype], end + before, [own[place] for _, own in axes]
        fields[name if name in ("positions", "scales") else "rotations"] = kind, start, *steps, *within
        if name == "transforms":
            fields["positions"] = kind, start + 3 * within[1] * layout.dtype.itemsize, *steps, *within
        end += math.ceil(size / 8) * 8
    is_square = names == ("transforms",) and layouts[0].shape[-2] == 4
    return _Plan(
        tuple(pieces),
        tuple(length for length, _ in axes[:-1]),
        tuple(fields.get(name, (0,) * 7) for name in ("positions", "rotations", "scales")),
        CONSTANTS["VB_ROTATION_" + ("WXYZ" if "quaternions" in names else "IN_4X4" if is_square else "MATRIX")],
    )


def _device_for(scene: "SceneReader", gpu: int) -> Device | None:
    """That of the scene's renderers, if it is this GPU."""
    if scene._device is None:
        try:
            scene._device = cuda_device(gpu)
        except Error:
            return None
    return scene._device if scene._device.cuda == gpu else None


def _borrow(values: Any, gpu: int | None) -> Tensor:
    """Pinned memory would be read after the call, so one on the host is first copied."""
    return Tensor(np.array(host(values), np.float64) if gpu is None else values, gpu)


def feed(scene: "SceneReader", handles: NDArray[np.void], given: Mapping[str, Any]) -> bool:
    """False, with nothing done, if these poses have to go by way of the host."""
    gpus = {name: gpu_of(values) for name, values in given.items() if values is not None}
    used = {gpu for gpu in gpus.values() if gpu is not None}
    device = _device_for(scene, used.pop()) if len(used) == 1 and handles.size else None
    if device is None:
        return False
    with scene._lock:  # first, since a copy that waits behind the last frame would slow it
        tensors = [_borrow(given[name], gpu) for name, gpu in gpus.items()]
        found = plan(handles.shape, tuple(gpus), tuple(tensor.layout for tensor in tensors))
        if found is None:
            return False
        pieces = zip(tensors, found.pieces, strict=True)
        array = _core.cuda_copy_in(device._handle, tuple((t.address - before, *rest) for t, (before, *rest) in pieces))
        scene._call(_core.feed_instances, handles, array, found.lengths, found.fields, found.form)
        return True
