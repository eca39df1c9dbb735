"""Primitives, between NumPy's arrays and C's pointers."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._images import rgba
from ._native import CONSTANTS, Record, address, array_at, fill, index, struct, unsigned

PRIMITIVE, _TARGET = struct("vb_primitive"), struct("vb_morph_target")
_TOPOLOGIES = {3: CONSTANTS["VB_TRIANGLES"], 2: CONSTANTS["VB_LINES"], 1: CONSTANTS["VB_POINTS"]}
_WIDTHS = {"positions": 3, "normals": 3, "tangents": 4, "uvs": 2, "second_uvs": 2, "colors": 4}
_TARGET_WIDTHS = _WIDTHS | {"tangents": 3}


@dataclass(eq=False)
class MorphTarget:
    """What a weight of 1 adds to each vertex. Each is an array, or None."""

    positions: Any = None
    _: KW_ONLY
    normals: Any = None
    tangents: Any = None
    uvs: Any = None
    second_uvs: Any = None
    colors: Any = None


@dataclass(eq=False)
class Primitive:
    """Triangles, lines or points with one material. The fields are the arguments of `Scene.add_mesh`."""

    positions: Any
    indices: Any = None
    _: KW_ONLY
    normals: Any = None
    tangents: Any = None
    uvs: Any = None
    second_uvs: Any = None
    colors: Any = None
    joints: Any = None
    weights: Any = None
    targets: Sequence[MorphTarget] = ()
    material: int | None = None


class Mesh(NamedTuple):
    name: str
    primitives: list[Primitive]


def _checked(array: NDArray[Any], name: str, shape: tuple[int, int]) -> NDArray[Any]:
    if array.shape != shape:
        raise ValueError(f"the shape of {name} is {array.shape}, and must be {shape}")
    return array


def attribute(values: ArrayLike | None, name: str, count: int) -> NDArray[np.float32] | None:
    if values is None:
        return None
    array = np.asarray(values)
    if name == "colors":
        if array.dtype.kind != "f" and array.max(initial=0) > 1:
            raise ValueError("colors are linear, from 0 to 1; for sRGB bytes, pass about (colors / 255) ** 2.2")
        array = rgba(array, 1)
    return _checked(np.ascontiguousarray(array, np.float32), name, (count, _WIDTHS[name]))


def _write_targets(targets: Sequence[MorphTarget], count: int, held: list[object]) -> Record:
    records = np.zeros(len(targets), _TARGET)
    for record, target in zip(records, targets, strict=True):
        for name, width in _TARGET_WIDTHS.items():
            if (values := getattr(target, name)) is not None:
                array = np.ascontiguousarray(values, np.float32)
                array = _checked(rgba(array, 0) if name == "colors" else array, f"a target's {name}", (count, width))
                record[name] = address(array, held)
    return records


def write_primitive(record: Record, primitive: Primitive, material: int, held: list[object]) -> None:
    """`held` receives the arrays that the record points to."""
    count = index(len(primitive.positions), "the count of vertices")
    for name in _WIDTHS:
        record[name] = address(attribute(getattr(primitive, name), name, count), held)
    if primitive.indices is None and count % 3:
        raise ValueError(f"without indices, each three vertices are a triangle, and there are {count}")
    indices = unsigned(np.arange(count).reshape(-1, 3) if primitive.indices is None else primitive.indices, "indices")
    if indices.ndim != 2 or indices.shape[1] not in _TOPOLOGIES:
        raise ValueError(f"the shape of indices is {indices.shape}, and must be (N, 3), (N, 2) or (N, 1)")
    fill(record, vertex_count=count, triangle_count=len(indices), topology=_TOPOLOGIES[indices.shape[1]])
    fill(record, indices=address(indices, held), material=material, target_count=len(primitive.targets))
    record["targets"] = address(_write_targets(primitive.targets, count, held), held)
    if (primitive.joints is None) != (primitive.weights is None):
        raise ValueError("a skin needs both joints and weights")
    if primitive.joints is not None:
        joints = unsigned(primitive.joints, "joints", np.uint16)
        shape = count, joints.shape[-1] if joints.ndim else 1
        record["influence_count"] = shape[1]
        record["joints"] = address(_checked(joints, "joints", shape), held)
        record["weights"] = address(
            _checked(np.ascontiguousarray(primitive.weights, np.float32), "weights", shape), held
        )


def _read_arrays(record: Any, widths: dict[str, int], count: int) -> dict[str, Any]:
    return {name: array_at(record[name], np.float32, count, width) for name, width in widths.items() if record[name]}


def read_primitive(record: Record) -> Primitive:
    count, influences = int(record["vertex_count"]), int(record["influence_count"])
    corners = next(corners for corners, topology in _TOPOLOGIES.items() if topology == record["topology"])
    targets = array_at(record["targets"], _TARGET, int(record["target_count"]))
    return Primitive(
        **_read_arrays(record, _WIDTHS, count),
        indices=array_at(record["indices"], np.uint32, int(record["triangle_count"]), corners),
        joints=array_at(record["joints"], np.uint16, count, influences) if influences else None,
        weights=array_at(record["weights"], np.float32, count, influences) if influences else None,
        targets=[MorphTarget(**_read_arrays(target, _TARGET_WIDTHS, count)) for target in targets],
        material=int(record["material"]),
    )
