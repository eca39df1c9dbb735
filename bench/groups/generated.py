"""Scenes that are hard on a renderer in one way each, as binary glTF."""

import json
import struct
import zlib
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

FLOAT, UNSIGNED_INT = 5126, 5125
CUBE_CORNERS = [[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
CUBE_FACES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]


class Document:
    def __init__(self) -> None:
        self._lists: dict[str, list[object]] = defaultdict(list)
        self._buffer = bytearray()

    def add(self, kind: str, **fields: object) -> int:
        self._lists[kind].append(fields)
        return len(self._lists[kind]) - 1

    def add_bytes(self, data: bytes) -> int:
        view = self.add("bufferViews", buffer=0, byteOffset=len(self._buffer), byteLength=len(data))
        self._buffer += data + bytes(-len(data) % 4)
        return view

    def add_vectors(self, vectors: ArrayLike) -> int:
        array = np.asarray(vectors, np.float32)
        layout = {"componentType": FLOAT, "type": f"VEC{array.shape[1]}", "count": len(array)}
        bounds = {"min": array.min(0).tolist(), "max": array.max(0).tolist()}
        return self.add("accessors", bufferView=self.add_bytes(array.tobytes()), **layout, **bounds)

    def add_primitive(self, positions: ArrayLike, triangles: ArrayLike, **attributes: int) -> dict[str, Any]:
        indices = np.asarray(triangles, np.uint32)
        layout = {"componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.size}
        return {
            "attributes": {"POSITION": self.add_vectors(positions), **attributes},
            "indices": self.add("accessors", bufferView=self.add_bytes(indices.tobytes()), **layout),
        }

    def add_node(self, primitive: dict[str, Any], surface: dict[str, Any] | None = None, **transform: object) -> None:
        material = self.add("materials", pbrMetallicRoughness={"metallicFactor": 0, **(surface or {})})
        self.add("nodes", mesh=self.add("meshes", primitives=[{**primitive, "material": material}]), **transform)

    def save(self, path: Path) -> None:
        self.add("scenes", nodes=list(range(len(self._lists["nodes"]))))
        self.add("buffers", byteLength=len(self._buffer))
        text = json.dumps({"asset": {"version": "2.0"}, "scene": 0, **self._lists}).encode()
        text += b" " * (-len(text) % 4)
        with path.open("wb") as file:
            file.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(self._buffer)))
            file.write(struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self._buffer), b"BIN"))
            file.write(self._buffer)


def triangles_of(quads: ArrayLike) -> ArrayLike:
    return np.asarray(quads).reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]]


def save_mesh(path: Path, positions: ArrayLike, triangles: ArrayLike) -> None:
    document = Document()
    document.add_node(document.add_primitive(positions, triangles), {"baseColorFactor": [0.7, 0.4, 0.2, 1]})
    document.save(path)


def noise_png(random: np.random.Generator, side: int) -> bytes:
    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    rows = b"".join(b"\0" + random.bytes(3 * side) for _ in range(side))
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def box(path: Path) -> None:
    save_mesh(path, CUBE_CORNERS, triangles_of(CUBE_FACES))


def materials(path: Path, side: int = 64) -> None:
    """A wall of boxes, each with a mesh, a material and a texture of its own."""
    document, random = Document(), np.random.default_rng(1)
    uvs = document.add_vectors(np.array(CUBE_CORNERS)[:, :2] / 2 + 0.5)
    cube = document.add_primitive(CUBE_CORNERS, triangles_of(CUBE_FACES), TEXCOORD_0=uvs)
    for x, y in np.ndindex(side, side):
        image = document.add("images", bufferView=document.add_bytes(noise_png(random, 16)), mimeType="image/png")
        surface = {"baseColorTexture": {"index": document.add("textures", source=image)}}
        place = [3.6 * (x / side - 0.5), 2 * (y / side - 0.5), 0]
        size = [1.6 / side, 0.9 / side, 0.9 / side]
        document.add_node(cube, {**surface, "roughnessFactor": random.random()}, translation=place, scale=size)
    document.save(path)


def slivers(path: Path, count: int = 10_000) -> None:
    """Triangles at all angles, as long as the picture is high and under a pixel wide."""
    random = np.random.default_rng(2)
    angles = random.uniform(0, 2 * np.pi, count)
    along = np.stack([np.cos(angles), np.sin(angles), np.zeros(count)], -1)
    centres = random.uniform(-1, 1, (count, 3)) * [1, 0.3, 0.2]
    corners = [centres - along, centres + along, centres + along + 1e-3 * np.cross([0, 0, 1], along)]
    save_mesh(path, np.stack(corners, 1).reshape(-1, 3), np.arange(3 * count))


def overdraw(path: Path, layers: int = 256) -> None:
    """Rectangles that each fill the picture, from the farthest to the nearest."""
    square = [(-3, -2), (3, -2), (3, 2), (-3, 2)]
    corners = [(x, y, z) for z in np.linspace(-1, 0, layers) for x, y in square]
    save_mesh(path, corners, triangles_of(np.arange(4 * layers)))


def sheet(path: Path, side: int) -> None:
    """A square grid of quads with a ripple, and no normals."""
    z, x = np.meshgrid(*2 * [np.linspace(-1, 1, side + 1, dtype=np.float32)], indexing="ij")
    positions = np.stack([x, 0.03 * np.sin(20 * x) * np.sin(20 * z), z], -1).reshape(-1, 3)
    first = np.arange(side * (side + 1), dtype=np.uint32).reshape(side, side + 1)[:, :-1, None]
    save_mesh(path, positions, triangles_of(first + np.array([0, side + 1, side + 2, 1], np.uint32)))
