from __future__ import annotations

import contextlib
import logging
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._cameras import Cameras, as_cameras
from ._copying import Copier, checked_target
from ._images import CHANNEL_TYPES, image
from ._native import Path, path
from ._reports import Error
from ._scene import Scene
from ._settings import Settings, output_number, pack

Output: TypeAlias = Literal[
    "color", "linear", "depth", "ids", "labels", "barycentrics", "normal", "albedo", "material", "emissive", "velocity"
]


class Device:
    """A Vulkan device, by part of its name or its index; by default the best. Renderers may share one."""

    def __init__(self, name: str | int | None = None, *, cache: Path | None = None, validate: bool = False) -> None:
        """`cache` is the folder for cooked meshes and pipelines, or "" for none."""
        self._handle = _core.device_create(None if name is None else str(name), path(cache), validate)
        self._lock = threading.RLock()
        self._process = os.getpid()
        self.name = _core.device_name(self._handle)

    def _check_process(self) -> None:
        """Comes before any lock, which a thread that did not survive the fork may hold."""
        if os.getpid() != self._process:
            raise Error("a device does not survive fork; make the Device and its Renderers in the child process")


@dataclass(frozen=True)
class Batch:
    """The views that shared a frame. Its arrays are the renderer's own memory, which the next frames overwrite."""

    views: slice  # their places in the flattened cameras
    outputs: dict[Output, NDArray[Any]]

    def __getitem__(self, output: Output) -> NDArray[Any]:
        return self.outputs[output]


class _Pixels:
    """Lends NumPy a renderer's memory, and keeps the renderer alive for as long as an array uses it."""

    def __init__(self, renderer: _core.Handle, output: int, shape: tuple[int, ...]) -> None:
        address, channels, kind = _core.renderer_output(renderer, output)
        self._renderer = renderer
        self.__array_interface__ = {
            "version": 3,
            "data": (address, True),
            "shape": (*shape, channels) if channels > 1 else shape,
            "typestr": CHANNEL_TYPES[kind].str,
        }


class Renderer:
    """Draws a scene, which may change between calls. `size` is (width, height)."""

    def __init__(
        self,
        scene: Scene,
        size: tuple[int, int] = (1280, 720),
        outputs: Output | Iterable[Output] = "color",
        *,
        device: Device | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        names: Iterable[Output] = [outputs] if isinstance(outputs, str) else outputs
        self._outputs = {name: output_number(name) for name in names}
        if not self._outputs or len(size) != 2 or min(size) < 1:
            raise ValueError("a renderer needs an output, and a size of (width, height) with both above 0")
        packed = pack(size, self._outputs.values(), settings)
        self._scene, self._device = scene, device or Device()
        self._rows_and_columns = int(size[1]), int(size[0])
        self._batch: _core.Handle | None = None
        self._packed, self._chooses_views = packed, not settings.get("views")
        self._turn = 0  # counts the runs of batches; only the last may go on
        self._device._check_process()
        with self._scene._lock, self._device._lock:
            self._handle = _core.renderer_create(self._device._handle, scene._handle, packed)

    @property
    def device(self) -> Device:
        return self._device

    @property
    def stats(self) -> dict[str, dict[str, float]]:
        """The last frame's `spans` and `passes` in milliseconds, its `counts`, and `memory` in bytes."""
        self._device._check_process()
        with self._device._lock:
            return _core.renderer_stats(self._handle)

    def render(
        self,
        cameras: Cameras | None = None,
        times: ArrayLike | None = None,
        *,
        worlds: ArrayLike | None = None,
        out: Mapping[Output, NDArray[Any]] | None = None,
    ) -> dict[Output, NDArray[Any]]:
        """Arrays of the shape `cameras.shape + (H, W, C)`, new unless `out` has them. By default, the scene's view.

        `worlds` broadcasts against the cameras, and says which each sees.
        """
        self._device._check_process()
        rows, columns = self._rows_and_columns
        cameras = as_cameras(self._scene.camera(aspect=columns / rows) if cameras is None else cameras, worlds)
        if not cameras.size:
            raise ValueError("there is no camera to draw")
        out = out or {}
        if unknown := out.keys() - self._outputs.keys():
            raise ValueError(f"this renderer has no output {min(unknown)!r}")
        results: dict[Output, NDArray[Any]] = {}
        with self._scene._lock, Copier() as copier:
            for batch in self.batches(cameras, times):
                for name, pixels in batch.outputs.items():
                    if name not in results:
                        form = cameras.shape + pixels.shape[1:], pixels.dtype
                        results[name] = checked_target(name, out[name], *form) if name in out else np.empty(*form)
                    copier.copy(results[name].reshape(-1, *pixels.shape[1:])[batch.views], pixels)
        return results

    def batches(
        self, cameras: Cameras, times: ArrayLike | None = None, *, worlds: ArrayLike | None = None
    ) -> Iterator[Batch]:
        """Yields each frame's views, uncopied and read-only, while the device draws the next. Copy what you keep."""
        self._device._check_process()
        cameras = as_cameras(cameras, worlds)
        seconds = None if times is None else np.broadcast_to(np.asarray(times, np.float64), cameras.shape).flatten()
        with self._scene._lock, self._device._lock:
            self._turn += 1
            self._batch = None  # waits for the frames of a run that was left unfinished
            self._fit_worlds(cameras)
            self._batch = _core.batch_create(self._handle, self._scene._handle, cameras, seconds)
            if self._turn == 1 and seconds is None:
                self._warn_if_empty(cameras)
            return self._run(self._turn)

    def _fit_worlds(self, cameras: Cameras) -> None:
        """Larger frames get a new renderer, since arrays may still use the memory of this one."""
        if (
            self._chooses_views
            and (packed := _core.fit_worlds(self._device._handle, self._packed, cameras)) != self._packed
        ):
            self._packed = packed
            with contextlib.suppress(MemoryError):  # smaller frames give the same pictures
                self._handle = _core.renderer_create(self._device._handle, self._scene._handle, packed)

    def _warn_if_empty(self, cameras: Cameras) -> None:
        rows, columns = self._rows_and_columns
        if cause := _core.explain_empty_views(self._scene._handle, cameras, columns, rows):
            logging.getLogger("visbuf").warning("the picture shows nothing of the scene: %s", cause)

    def _run(self, turn: int) -> Iterator[Batch]:
        first = 0
        while batch := self._next(turn, first):
            first = batch.views.stop
            yield batch

    def _next(self, turn: int, first: int) -> Batch | None:
        self._device._check_process()
        with self._scene._lock, self._device._lock:
            if turn != self._turn or self._batch is None:
                raise RuntimeError("the renderer has since been given other cameras")
            count = _core.batch_next(self._batch)
            if not count:
                return None
            return Batch(slice(first, first + count), {name: self._read(name, count) for name in self._outputs})

    def _read(self, name: Output, count: int) -> NDArray[Any]:
        pixels = np.asarray(_Pixels(self._handle, self._outputs[name], (count, *self._rows_and_columns)))
        if name != "labels":
            return pixels
        labels = np.empty(pixels.shape[:-1], np.uint32)
        _core.label_pixels(self._scene._handle, image(pixels.reshape(-1, *pixels.shape[2:])), labels)
        return labels
