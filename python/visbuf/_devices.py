from __future__ import annotations

import os
import weakref

from . import _core
from ._locks import Lock
from ._native import Path, path
from ._reports import Error


class Device:
    """A Vulkan device, by part of its name, its index, or "cuda:N"; by default the best. Renderers may share one."""

    def __init__(self, name: str | int | None = None, *, cache: Path | None = None, validate: bool = False) -> None:
        """`cache` is the folder for cooked meshes and pipelines, or "" for none."""
        self._handle = _core.device_create(None if name is None else str(name), path(cache), validate)
        self._lock = Lock()
        self._process = os.getpid()
        self.name = _core.device_name(self._handle)

    @property
    def cuda(self) -> int | None:
        """CUDA's number for this device, or None if it cannot share arrays with CUDA."""
        try:
            return _core.cuda_ordinal(self._handle)
        except Error:
            return None

    def _check_process(self) -> None:
        """Comes before any lock, which a thread that did not survive the fork may hold."""
        if os.getpid() != self._process:
            raise Error("a device does not survive fork; make the Device and its Renderers in the child process")


_SHARED: weakref.WeakValueDictionary[int, Device] = weakref.WeakValueDictionary()


def cuda_device(ordinal: int) -> Device:
    """The one that is used where none is given, so that poses on that GPU reach all of its renderers."""
    return _SHARED.get(ordinal) or _SHARED.setdefault(ordinal, Device(f"cuda:{ordinal}"))
