"""Draws a scene file to a PNG with pyrender, as the peer of `visbuf render`. It takes the same options."""

import argparse
import math
import os

os.environ.setdefault("PYOPENGL_PLATFORM", "egl")

import numpy as np

np.infty = np.inf  # noqa: NPY201 (pyrender 0.1.45 uses this name, which NumPy 2 dropped)

import pyrender  # noqa: E402
import trimesh  # noqa: E402
from PIL import Image  # noqa: E402

TO_SUN = np.array([-0.22, 0.8, 0.56])  # as in visbuf's daylight


def point(text: str) -> np.ndarray:
    return np.array(text.split(","), float)


def pose(eye: np.ndarray, target: np.ndarray) -> np.ndarray:
    back = (eye - target) / np.linalg.norm(eye - target)
    right = np.cross([0, 1, 0], back)
    right /= np.linalg.norm(right)
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([right, np.cross(back, right), back, eye])
    return matrix


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene")
    parser.add_argument("--output")
    parser.add_argument("--size")
    parser.add_argument("--eye", type=point)
    parser.add_argument("--target", type=point)
    parser.add_argument("--fov", type=float)
    given = parser.parse_args()

    source = trimesh.load(given.scene, force="scene", process=False)
    scene = pyrender.Scene.from_trimesh_scene(source, bg_color=[0.2, 0.2, 0.2], ambient_light=[0.3, 0.3, 0.3])
    near = 0.01 * np.linalg.norm(given.eye - given.target)
    scene.add(pyrender.PerspectiveCamera(math.radians(given.fov), znear=near), pose=pose(given.eye, given.target))
    scene.add(pyrender.DirectionalLight(intensity=2.2), pose=pose(TO_SUN, np.zeros(3)))
    color, _ = pyrender.OffscreenRenderer(*map(int, given.size.split("x"))).render(scene)
    Image.fromarray(color).save(given.output, compress_level=1)


if __name__ == "__main__":
    main()
