"""Shows that time and memory grow linearly: loads generated files of a usual size, and of ten times that.

python bench/growth.py                   # every kind of file, with `visbuf info`
python bench/growth.py --render nodes    # one kind, with `visbuf render`

The exit status is 1 if any grows more than twice as fast as its size.
"""

import argparse
import base64
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

FACTOR = 10
LEAST_SECONDS = 0.05  # shorter times are mostly noise
TEXEL = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP438AAAAQBAYDFKhhdAAAAAElFTkSuQmCC")
TRIANGLE = {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}
POSITIONS = {"attributes": {"POSITION": 0}}

Arguments = list[str]
Json = dict[str, Any]


def write(name: str, text: str) -> Arguments:
    Path(name).write_text(text)
    return [name]


def gltf(more_data: bytes = b"", **parts: list[Any] | Json) -> Arguments:
    """A file of one triangle, with `parts` in place of its own."""
    data = struct.pack("9f", 0, 0, 0, 1, 0, 0, 0, 1, 0) + more_data
    Path("a.bin").write_bytes(data)
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "a.bin", "byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [TRIANGLE],
        "meshes": [{"primitives": [POSITIONS]}],
        "nodes": [{"mesh": 0}],
    }
    return write("a.gltf", json.dumps(document | parts))


def placed(count: int, **members: object) -> list[Json]:
    side = math.isqrt(count)
    return [{"name": f"n{i}", "mesh": 0, "translation": [i % side, i // side, 0]} | members for i in range(count)]


def one_mesh_each(items: list[Json], **parts: list[Any]) -> Arguments:
    nodes = [node | {"mesh": i} for i, node in enumerate(placed(len(items)))]
    return gltf(b"", nodes=nodes, meshes=[{"primitives": [item]} for item in items], **parts)


def primitives(count: int) -> Arguments:
    """They lie on one another, so a larger triangle keeps them small in the picture."""
    meshes = [{"primitives": [POSITIONS] * count}, {"primitives": [POSITIONS]}]
    return gltf(meshes=meshes, nodes=[{"mesh": 0}, {"mesh": 1, "scale": [1000, 1000, 1000]}])


def with_materials(materials: list[Json], **parts: list[Any]) -> Arguments:
    return one_mesh_each([POSITIONS | {"material": i} for i in range(len(materials))], materials=materials, **parts)


def texels(count: int) -> list[str]:
    names = [f"{i}.png" for i in range(count)]
    for name in names:
        Path(name).write_bytes(TEXEL)
    return names


def textures(count: int) -> Arguments:
    materials = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": i}}} for i in range(count)]
    images = [{"uri": name} for name in texels(count)]
    return with_materials(materials, images=images, textures=[{"source": i} for i in range(count)])


def animated(count: int, animations: int) -> Arguments:
    times = TRIANGLE | {"type": "SCALAR", "byteOffset": 36}
    channels = [{"sampler": 0, "target": {"node": i, "path": "translation"}} for i in range(count)]
    clips = [{"samplers": [{"input": 1, "output": 0}], "channels": channels[i::animations]} for i in range(animations)]
    return gltf(struct.pack("3f", 0, 1, 2), accessors=[TRIANGLE, times], nodes=placed(count), animations=clips)


def lights(count: int) -> Arguments:
    nodes = placed(count, extensions={"KHR_lights_punctual": {"light": 0}})
    return gltf(nodes=nodes, extensions={"KHR_lights_punctual": {"lights": [{"type": "point", "range": 1}]}})


def sheet(count: int) -> tuple[list[tuple[int, int, int]], list[tuple[int, int, int]]]:
    """The vertices and faces of about `count` triangles."""
    side = math.isqrt(count // 2) + 1
    corners = (y * side + x for y in range(side - 1) for x in range(side - 1))
    faces = [face for a in corners for face in ((a, a + 1, a + side), (a + 1, a + side + 1, a + side))]
    return [(x, y, x * y % 3) for y in range(side) for x in range(side)], faces


def gltf_triangles(count: int) -> Arguments:
    vertices, faces = sheet(count)
    data = b"".join([struct.pack("3f", *vertex) for vertex in vertices] + [struct.pack("3I", *face) for face in faces])
    positions = TRIANGLE | {"byteOffset": 36, "count": len(vertices)}
    indices = TRIANGLE | {"byteOffset": 36 + 12 * len(vertices), "count": 3 * len(faces)}
    indices |= {"type": "SCALAR", "componentType": 5125}
    return gltf(data, accessors=[positions, indices], meshes=[{"primitives": [POSITIONS | {"indices": 1}]}])


def obj_triangles(count: int) -> Arguments:
    vertices, faces = sheet(count)
    lines = [f"v {x} {y} {z}\n" for x, y, z in vertices] + [f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in faces]
    return write("a.obj", "".join(lines))


def ply_triangles(count: int) -> Arguments:
    vertices, faces = sheet(count)
    header = (
        f"ply\nformat ascii 1.0\nelement vertex {len(vertices)}\nproperty float x\nproperty float y\n"
        f"property float z\nelement face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    lines = [f"{x} {y} {z}\n" for x, y, z in vertices] + [f"3 {a} {b} {c}\n" for a, b, c in faces]
    return write("a.ply", header + "".join(lines))


def obj_parts(headings: list[str], library: str = "") -> Arguments:
    write("a.mtl", f"{library}newmtl unused\n")
    parts = (f"{heading}\nv {i} 0 0\nv {i} 1 0\nv {i} 0 1\nf -3 -2 -1\n" for i, heading in enumerate(headings))
    return write("a.obj", "mtllib a.mtl\n" + "".join(parts))


def obj_materials(bodies: list[str]) -> Arguments:
    library = "".join(f"newmtl m{i}\n{body}\n" for i, body in enumerate(bodies))
    return obj_parts([f"usemtl m{i}" for i in range(len(bodies))], library)


def obj_polygon(count: int) -> Arguments:
    angles = (2 * math.pi * i / count for i in range(count))
    vertices = "".join(f"v {math.cos(angle)} {math.sin(angle)} 0\n" for angle in angles)
    return write("a.obj", vertices + "f " + " ".join(str(i + 1) for i in range(count)) + "\n")


def camera_file(count: int) -> Arguments:
    write("cameras.json", json.dumps([{"eye": [i, 1, 5], "target": [0, 0, 0], "fov": 40} for i in range(count)]))
    return [*gltf(), "--cameras", "cameras.json", "--shard", f"0/{count}"]


# The usual size of each kind, and what writes a file of it in the current folder.
KINDS: dict[str, tuple[int, Callable[[int], Arguments]]] = {
    "nodes": (20_000, lambda count: gltf(nodes=placed(count))),
    "node-depth": (20_000, lambda count: gltf(nodes=[{"children": [i + 1]} for i in range(count)] + [{"mesh": 0}])),
    "meshes": (10_000, lambda count: one_mesh_each([POSITIONS] * count)),
    "primitives": (10_000, primitives),
    "accessors": (
        10_000,
        lambda count: one_mesh_each(
            [{"attributes": {"POSITION": i}} for i in range(count)], accessors=[TRIANGLE] * count
        ),
    ),
    "materials": (5_000, lambda count: with_materials([{"emissiveFactor": [i / count, 0, 0]} for i in range(count)])),
    "textures": (2_000, textures),
    "channels": (10_000, lambda count: animated(count, 1)),
    "animations": (5_000, lambda count: animated(count, count)),
    "lights": (2_000, lights),
    "triangles": (300_000, gltf_triangles),
    "obj-triangles": (200_000, obj_triangles),
    "obj-objects": (5_000, lambda count: obj_parts([f"o part{i}" for i in range(count)])),
    "obj-groups": (5_000, lambda count: obj_parts([f"g part{i}" for i in range(count)])),
    "obj-materials": (2_000, lambda count: obj_materials([f"Kd {i / count} 0 0" for i in range(count)])),
    "obj-textures": (2_000, lambda count: obj_materials([f"map_Kd {name}\nmap_Pr {name}" for name in texels(count)])),
    "obj-polygon": (3_000, obj_polygon),
    "ply-triangles": (200_000, ply_triangles),
    "camera-file": (20_000, camera_file),
}


def generate(kind: str, count: int, folder: str) -> Arguments:
    os.chdir(folder)
    return KINDS[kind][1](count)


def measure(program: Path, kind: str, count: int, render: bool) -> tuple[float, float]:
    """Processor seconds, and peak MiB."""
    with tempfile.TemporaryDirectory() as folder:
        # A process starts with its parent's peak, so this one must stay small.
        with ProcessPoolExecutor(1) as pool:
            arguments = pool.submit(generate, kind, count, folder).result()
        drawn = render or "--cameras" in arguments
        command = ["render", "-o", "%d.png", "--size", "64x64", "--samples", "1"] if drawn else ["info"]
        with subprocess.Popen([program, *command, *arguments], cwd=folder, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"visbuf failed on {count:,} {kind}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("--program", type=Path, default=Path(__file__).parent.parent / "build/bin/visbuf")
    parser.add_argument("--render", action="store_true", help="also cook, upload and draw each file")
    options = parser.parse_args()
    if unknown := set(options.kinds) - set(KINDS):
        parser.error(f"there is no kind {', '.join(unknown)}")

    print(f"| Kind | Count | Seconds | At {FACTOR}x | MiB | At {FACTOR}x |\n|---|---|---|---|---|---|")
    steep = []
    for kind in options.kinds or KINDS:
        count = KINDS[kind][0]
        seconds, memory = measure(options.program.resolve(), kind, count, options.render)
        more_seconds, more_memory = measure(options.program.resolve(), kind, count * FACTOR, options.render)
        print(
            f"| {kind} | {count:,} | {seconds:.2f} | {more_seconds:.2f} | {memory:.0f} | {more_memory:.0f} |",
            flush=True,
        )
        if max(more_seconds / max(seconds, LEAST_SECONDS), more_memory / memory) > 2 * FACTOR:
            steep.append(kind)
    if steep:
        print(f"Worse than linear: {', '.join(steep)}", file=sys.stderr)
    return bool(steep)


if __name__ == "__main__":
    sys.exit(main())
