"""Outputs on the GPU."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._dlpack import CPU, CUDA, LEGACY_STREAM, Tensor, type_of
from ._locks import Unfinished

_NO_STREAM = -1  # some stream waits all the same, so that waiting for the whole GPU covers the picture


class CudaArray:
    """An output on the GPU. `from_dlpack` of PyTorch, JAX or CuPy takes it with no copy; `numpy.asarray` copies it."""

    def __init__(
        self, handle: _core.Handle, shape: tuple[int, ...], dtype: np.dtype[Any], gpu: int, render: Unfinished
    ) -> None:
        self._handle, self._gpu, self._render = handle, gpu, render
        self.shape, self.dtype = shape, dtype

    def __repr__(self) -> str:
        return f"CudaArray(shape={self.shape}, dtype={self.dtype}, device='cuda:{self._gpu}')"

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, self._gpu

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """The stream waits for the picture, and the host does not."""
        if dl_device == (CPU, 0) and copy is not False:
            return np.asarray(self).__dlpack__(max_version=max_version)
        if copy or dl_device not in (None, (CUDA, self._gpu)):
            raise BufferError(f"this array is lent as it is, on cuda:{self._gpu}; copy or move the tensor afterwards")
        if self._render.failed:
            raise BufferError("the render that was to fill this array failed")
        _core.cuda_wait(self._handle, LEGACY_STREAM if stream is None or stream == _NO_STREAM else stream)
        versioned = max_version is not None and max_version[0] >= 1
        return _core.array_lend(self._handle, self.shape, type_of(self.dtype), self._gpu, versioned)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an array on the GPU cannot come to the host without a copy")
        array = np.empty(self.shape, self.dtype)
        self._copy_to(array)
        return array if dtype is None else array.astype(dtype, copy=False)

    def _copy_to(self, target: NDArray[Any] | Tensor) -> None:
        """The target is packed, and of the same shape and type."""
        if isinstance(target, Tensor):
            _core.cuda_copy_out(self._handle, target.address)
        else:
            self._render.finish()
            _core.cuda_read(self._gpu, Tensor(self, self._gpu).address, target)
