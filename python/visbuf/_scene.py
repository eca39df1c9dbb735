import math
import os
import threading
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._cameras import CAMERA, Cameras
from ._images import image, rgba
from ._native import CONSTANTS, NONE, Path, affine, choice, fill, index, path, shaped, struct, unsigned

AlphaMode: TypeAlias = Literal["opaque", "mask", "blend", "dither"]
TextureSlot: TypeAlias = Literal["base_color", "metallic_roughness", "normal", "occlusion", "emissive"]
LightType: TypeAlias = Literal["directional", "point", "spot"]
_Result = TypeVar("_Result")

_INFO, _MATERIAL, _LIGHT = struct("vb_scene_info"), struct("vb_material"), struct("vb_light")
_TOPOLOGIES = {3: CONSTANTS["VB_TRIANGLES"], 2: CONSTANTS["VB_LINES"], 1: CONSTANTS["VB_POINTS"]}


class Instance(NamedTuple):
    slot: int
    generation: int


class Draw(NamedTuple):
    instance: Instance
    node: str
    mesh: str
    primitive: int
    material: str
    label: int


class SceneInfo(NamedTuple):
    triangles: int
    lines: int
    points: int
    instances: int
    draws: int
    meshes: int
    materials: int
    images: int
    lights: int
    cameras: int
    animations: int
    duration: float
    lower: list[float]
    upper: list[float]
    up: list[float]


def _attribute(values: ArrayLike | None, name: str, shape: tuple[int, int]) -> NDArray[np.float32] | None:
    if values is None:
        return None
    array = np.ascontiguousarray(values, np.float32)
    if array.shape != shape:
        raise ValueError(f"the shape of {name} is {array.shape}, and must be {shape}")
    return array


def _vertex_colors(colors: ArrayLike) -> NDArray[Any]:
    array = np.asarray(colors)
    if array.dtype.kind != "f" and array.max(initial=0) > 1:
        raise ValueError("colors are linear, from 0 to 1; for sRGB bytes, pass about (colors / 255) ** 2.2")
    return rgba(array, 1)


def _transform(matrix: ArrayLike) -> NDArray[np.float64]:
    rows = affine(matrix, "a transform")
    if rows.ndim != 2 or np.abs(rows[3] - (0, 0, 0, 1)).max() > 1e-4:
        raise ValueError("a transform is one matrix whose last row is 0, 0, 0, 1; is it transposed?")
    return rows


class Scene:
    """Meshes, their instances, materials and lights. Units are metres, and Y is up unless `up` is set."""

    def __init__(self) -> None:
        self._handle = _core.scene_create()
        self._lock = threading.RLock()

    @classmethod
    def load(cls, source: Path, *, root: Path | None = None, variant: str | None = None) -> Self:
        """Reads a glTF, OBJ, PLY, STL or FBX file, which may name other files under `root`, or makes "demo:NAME"."""
        scene = cls()
        scene._handle = _core.scene_load(os.fsencode(source), path(root), variant)
        return scene

    def _call(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        with self._lock:
            return function(self._handle, *arguments)

    @property
    def info(self) -> SceneInfo:
        record = np.frombuffer(self._call(_core.scene_info), _INFO)[0]
        return SceneInfo(*(record[name].tolist() for name in SceneInfo._fields))

    @property
    def up(self) -> list[float]:
        """The sky is above it, and cameras are upright by it unless they have an `up` of their own."""
        return self.info.up

    @up.setter
    def up(self, direction: ArrayLike) -> None:
        self._call(_core.set_up, shaped(direction, "up", (3,)).reshape(3).tolist())

    @property
    def exposure(self) -> float:
        """The stops that a renderer with no `exposure` applies: below 0 if the scene's own lights are very bright."""
        return self._call(_core.scene_exposure)

    def add_image(self, pixels: ArrayLike) -> int:
        """`pixels` is (H, W, 3) or (H, W, 4) of uint8, with its first row at v = 0."""
        return self._call(_core.add_image, image(rgba(np.asarray(pixels), 255)))

    def add_material(
        self,
        base_color: ArrayLike = (1, 1, 1),
        *,
        metallic: float = 0,
        roughness: float = 1,
        alpha_mode: AlphaMode = "opaque",
        textures: Mapping[TextureSlot, int] | None = None,
        name: str | None = None,
        **factors: ArrayLike,
    ) -> int:
        """glTF's material. `textures` gives slots their images, and `factors` sets other fields of vb_material."""
        record = np.frombuffer(_core.default_material(), _MATERIAL)
        color = rgba(shaped(base_color, "base_color", (3,), (4,)), 1)
        mode = choice("ALPHA", alpha_mode, AlphaMode)
        fill(record, base_color=color, metallic=metallic, roughness=roughness, alpha_mode=mode, **factors)
        images = np.full(CONSTANTS["VB_TEXTURE_SLOT_COUNT"], NONE, np.uint32)
        for slot, chosen in (textures or {}).items():
            images[choice("TEXTURE", slot, TextureSlot)] = index(chosen, "textures")
        return self._call(_core.add_material, record, images, name)

    def add_mesh(
        self,
        positions: ArrayLike,
        indices: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        material: int | None = None,
        name: str | None = None,
    ) -> int:
        """`indices` is (N, 3) for triangles, (N, 2) for lines or (N, 1) for points. Only instances of it show."""
        positions, indices = np.asarray(positions), unsigned(indices, "indices")
        if indices.ndim != 2 or indices.shape[1] not in _TOPOLOGIES:
            raise ValueError(f"the shape of indices is {indices.shape}, and must be (N, 3), (N, 2) or (N, 1)")
        count = index(len(positions), "the count of vertices")
        return self._call(
            _core.add_mesh,
            _attribute(positions, "positions", (count, 3)),
            _attribute(normals, "normals", (count, 3)),
            _attribute(uvs, "uvs", (count, 2)),
            None if colors is None else _attribute(_vertex_colors(colors), "colors", (count, 4)),
            indices,
            count,
            index(len(indices), "the count of triangles"),
            _TOPOLOGIES[indices.shape[1]],
            self.add_material() if material is None else index(material, "material"),
            name,
        )

    def add_instance(
        self, mesh: int, transform: ArrayLike | None = None, *, name: str | None = None, label: int = 0
    ) -> Instance:
        """`transform` is a 4 x 4 matrix, or its first three rows, that multiplies column vectors."""
        rows = None if transform is None else _transform(transform)
        return Instance(*self._call(_core.add_instance, index(mesh, "mesh"), rows, name, index(label, "label")))

    def move_instance(self, instance: Instance, transform: ArrayLike) -> None:
        self._call(_core.move_instance, instance, _transform(transform))

    def remove_instance(self, instance: Instance) -> None:
        self._call(_core.remove_instance, instance)

    def add_light(
        self,
        kind: LightType,
        intensity: float,
        *,
        position: ArrayLike = (0, 0, 0),
        direction: ArrayLike = (0, -1, 0),
        color: ArrayLike = (1, 1, 1),
        range: float = 0,
        angles: tuple[float, float] = (0, 45),
    ) -> int:
        """`intensity` is in lux if directional, else in candela. `angles` are a spot's inner and outer, in degrees."""
        light = fill(np.zeros((), _LIGHT), type=choice("LIGHT", kind, LightType), intensity=intensity, range=range)
        fill(light, position=position, direction=direction, color=color)
        fill(light, inner_angle=math.radians(angles[0]), outer_angle=math.radians(angles[1]))
        return self._call(_core.add_light, light)

    def set_environment(
        self, source: Path | ArrayLike | None = None, *, intensity: float = 1, rotation: float = 0
    ) -> None:
        """An equirectangular map, as a file or an array, or None for daylight. `rotation` is in degrees about up."""
        file, pixels = (source, None) if isinstance(source, str | os.PathLike) else (None, source)
        parts = (None, 0, 0, 0, 0) if pixels is None else image(pixels)
        self._call(_core.set_environment, path(file), parts, intensity, math.radians(rotation))

    def set_time(self, seconds: float) -> None:
        self._call(_core.set_time, seconds)

    def choose_animation(self, name: str | int) -> None:
        """By its name or index, or "all"."""
        self._call(_core.choose_animation, str(name))

    def set_labels(self, labels: Mapping[str, int]) -> list[str]:
        """Labels instances by their node's or mesh's name. Returns the names that labelled nothing."""
        matches = np.zeros(len(labels), np.uint32)
        self._call(_core.set_labels, tuple((name, index(label, "a label")) for name, label in labels.items()), matches)
        return [name for name, count in zip(labels, matches, strict=True) if not count]

    def draw(self, draw: int) -> Draw | None:
        """What a number in the first channel of the `ids` output stands for; None for background."""
        found = self._call(_core.draw_info, index(draw, "draw"))
        return None if found is None else Draw(Instance(*found[0]), *found[1:])

    def camera(self, name: str | int | None = None, *, aspect: float = 1) -> Cameras:
        """One of the scene's cameras. By default its first, or else one that frames it, `aspect` wide to 1 high."""
        camera = np.zeros((), CAMERA)
        self._call(_core.scene_camera, None if name is None else str(name), aspect, camera)
        return camera

    def turntable(
        self, count: int, *, aspect: float = 1, fov: float | None = None, up: ArrayLike | None = None
    ) -> Cameras:
        """A ring of cameras about `up`, each of which sees the whole scene."""
        ring = fill(np.zeros(index(count, "count"), CAMERA), fov=fov, up=up)
        self._call(_core.scene_turntable, aspect, ring)
        return ring
