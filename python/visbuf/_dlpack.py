"""Other libraries' arrays, on the host or on a GPU, through DLPack."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core

CPU, CUDA = 1, 2
LEGACY_STREAM = 1  # CUDA's default, on which visbuf copies
_ON_HOST, _ON_GPU = (CPU, 3), (CUDA, 13)  # with pinned and managed memory
_CODES = {"i": 0, "u": 1, "f": 2, "b": 6}
_DTYPES = {
    (_CODES[dtype.kind], 8 * dtype.itemsize, 1): dtype
    for dtype in map(np.dtype, ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"])
}


class Layout(NamedTuple):
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in numbers

    @property
    def is_packed(self) -> bool:
        axes = zip(self.shape, self.strides, _packed_strides(self.shape), strict=True)
        return all(length == 1 or stride == packed for length, stride, packed in axes)

    @property
    def span(self) -> tuple[int, int]:
        """The bytes that it has before its first number, and those from there to its end."""
        ends = [(length - 1) * stride for length, stride in zip(self.shape, self.strides, strict=True)]
        before, after = -sum(min(end, 0) for end in ends), sum(max(end, 0) for end in ends) + 1
        return before * self.dtype.itemsize, (before + after) * self.dtype.itemsize


def _packed_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def type_of(dtype: np.dtype[Any]) -> tuple[int, int]:
    return _CODES[dtype.kind], 8 * dtype.itemsize


def gpu_of(array: Any) -> int | None:
    """CUDA's number for the GPU that it is on; None for anything else."""
    kind, number = array.__dlpack_device__() if hasattr(array, "__dlpack_device__") else (CPU, 0)
    if kind not in _ON_HOST + _ON_GPU:
        raise ValueError(f"an array must be on the host or on a CUDA GPU, not on a DLPack device of type {int(kind)}")
    return int(number) if kind in _ON_GPU else None


class Tensor:
    """An array's memory, for as long as this lasts. On a GPU, visbuf's stream has waited for its values."""

    def __init__(self, array: Any, gpu: int | None) -> None:
        stream = None if gpu is None else LEGACY_STREAM
        try:
            self._capsule = array.__dlpack__(stream=stream, max_version=(1, 0))
        except TypeError:
            self._capsule = array.__dlpack__(stream=stream)
        self.gpu = gpu
        self.address, kind, shape, strides, self.is_writeable = _core.describe_tensor(self._capsule)
        if kind not in _DTYPES:
            raise ValueError(f"NumPy has no type for this array's {getattr(array, 'dtype', kind)}; convert it")
        self.layout = Layout(_DTYPES[kind], shape, _packed_strides(shape) if strides is None else strides)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        dtype, shape, strides = self.layout
        data = self.address, not self.is_writeable
        in_bytes = tuple(stride * dtype.itemsize for stride in strides)
        return {"version": 3, "data": data, "shape": shape, "strides": in_bytes, "typestr": dtype.str}

    def on_host(self) -> NDArray[Any]:
        """A copy if it is on a GPU, and otherwise a view."""
        dtype, shape, strides = self.layout
        if not math.prod(shape):
            return np.empty(shape, dtype)
        if self.gpu is None:
            return np.asarray(self)
        before, size = self.layout.span
        copy = np.empty(size, np.uint8)
        _core.cuda_read(self.gpu, self.address - before, copy)
        return np.ndarray(shape, dtype, copy, before, tuple(stride * dtype.itemsize for stride in strides))


def host(values: Any) -> NDArray[Any]:
    """Anything that NumPy takes, or any DLPack array. One on a GPU is waited for, and copied."""
    if isinstance(values, np.ndarray) or not hasattr(values, "__dlpack__"):
        return np.asarray(values)
    return Tensor(values, gpu_of(values)).on_host()
