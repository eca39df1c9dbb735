"""What a scene says of itself. Transforms are 4 x 4 arrays."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Instance(NamedTuple):
    slot: int
    generation: int


@dataclass(frozen=True)
class Placement:
    """A model where it stands, with the instances and lights that placing it made."""

    number: int
    model: int
    instances: list[Instance] = field(compare=False)
    lights: list[int] = field(compare=False)


class InstanceInfo(NamedTuple):
    name: str
    mesh: int
    transform: NDArray[np.float64]
    visible: bool
    casts_shadow: bool
    material: int | None
    color: list[float]
    label: int
    parameters: list[float]
    forward: bool
    morph_weights: list[float]
    world: int | None
    lost: bool  # hidden by a pose that was not finite


class Node(NamedTuple):
    name: str
    parent: int | None  # its place in the same list
    local: NDArray[np.float64]
    world: NDArray[np.float64]
    instances: list[Instance]
    placement: Placement | None


class Joint(NamedTuple):
    name: str
    inverse_bind: NDArray[np.float64]
    matrix: NDArray[np.float64]  # now, as `Scene.set_joints` takes it


class Animation(NamedTuple):
    name: str
    duration: float


class ModelInfo(NamedTuple):
    lower: list[float]
    upper: list[float]
    images: list[int]
    shaders: list[int]
    materials: list[int]
    meshes: list[int]
    animations: list[Animation]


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
