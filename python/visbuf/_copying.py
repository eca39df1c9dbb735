"""Copying frames out of a renderer's memory, which one thread does far slower than a GPU draws small views."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._dlpack import Tensor, gpu_of, host

_LEAST_PIECE = 1 << 20  # bytes; less is copied in about the time that a thread takes to wake
_MOST_THREADS = 16


class Copier(ThreadPoolExecutor):
    """Most of the time goes on the first touch of new memory, which threads can share as well."""

    def __init__(self) -> None:
        self._cores = min(len(os.sched_getaffinity(0)), _MOST_THREADS)
        super().__init__(self._cores)

    def copy(self, target: NDArray[Any], source: NDArray[Any]) -> None:
        """Both are contiguous, and of one shape."""
        count = max(min(source.nbytes // _LEAST_PIECE, self._cores), 1)
        own, *rest = zip(np.array_split(target.ravel(), count), np.array_split(source.ravel(), count), strict=True)
        others = [self.submit(np.copyto, *piece) for piece in rest]
        np.copyto(*own)
        for other in others:
            other.result()


def checked_target(
    name: str, given: Any, shape: tuple[int, ...], dtype: np.dtype[Any], own_gpu: int | None
) -> NDArray[Any] | Tensor:
    """A view of it if it is on the host."""
    gpu = gpu_of(given)
    if gpu not in (None, own_gpu):
        raise ValueError(f'out["{name}"] is on cuda:{gpu}, which needs a renderer of that GPU with arrays="cuda"')
    if gpu is not None:
        tensor = Tensor(given, gpu)
        if tensor.layout[:2] == (dtype, shape) and tensor.layout.is_packed and tensor.is_writeable:
            return tensor
    elif hasattr(given, "__dlpack__"):
        view = host(given)
        if (view.dtype, view.shape) == (dtype, shape) and view.flags.carray:
            return view
    raise ValueError(f'out["{name}"] must be a writeable, C-contiguous array of {dtype} with the shape {shape}')
