"""Times whole steps of many worlds: every body gets a new pose, and each world is drawn to colour, depth and IDs.

python bench/step.py --worlds 4096 --arrays cuda
python bench/step.py --poses a.npy b.npy --meshes base.obj link.obj cube:0.06 --shadows --arrays cuda

Each file of poses has the shape (worlds, bodies, 4, 4), and steps take them in turn. With none, the bodies are those of
demo:worlds. Y is up, and there is a floor and a sun.
"""

import argparse
import itertools
import json
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import visbuf

EYE, TARGET, FOV = (1.1, 0.8, 0.7), (0.15, 0.35, 0.0), 50.0
SUN, FLOOR = (-0.3, -0.9, -0.3), 4.0
WARM_UP_STEPS = 10

Body = list[visbuf.Primitive]


def cube(side: float) -> Body:
    corners = np.array(list(itertools.product((-0.5, 0.5), repeat=3))) * side
    quads = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    return [visbuf.Primitive(corners, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))]


def read_body(scene: visbuf.Scene, source: str, merged: bool) -> Body:
    if source.startswith("cube:"):
        return cube(float(source.removeprefix("cube:")))
    parts = [part for mesh in scene.model(scene.add_model(source)).meshes for part in scene.mesh(mesh).primitives]
    if not merged:
        return parts
    starts = np.cumsum([0, *(len(part.positions) for part in parts)])
    has_normals = all(part.normals is not None for part in parts)
    whole = visbuf.Primitive(
        np.concatenate([part.positions for part in parts]),
        np.concatenate([part.indices + start for part, start in zip(parts, starts, strict=False)]),
        normals=np.concatenate([part.normals for part in parts]) if has_normals else None,
    )
    return [whole]


def generated(scene: visbuf.Scene, worlds: int) -> tuple[list[Body], list[NDArray[Any]]]:
    """The bodies of demo:worlds, and their poses at two steps."""
    demo = visbuf.Scene.load("demo:worlds:1")
    handles = [handle for handle in demo.instances if demo.instance(handle).world == 0]
    bodies = [demo.mesh(demo.instance(handle).mesh).primitives for handle in handles]
    for part in itertools.chain(*bodies):
        part.material = scene.add_material(**demo.material(part.material or 0))
    keys = []
    for seconds in np.linspace(0, demo.info.duration, 512, endpoint=False):
        demo.set_time(seconds)
        keys.append([demo.instance(handle).transform for handle in handles])
    first = np.random.default_rng(0).integers(len(keys), size=worlds)
    return bodies, [np.array(keys, np.float32)[(first + 100 * step) % len(keys)] for step in range(2)]


def variant(body: Body, random: np.random.Generator) -> Body:
    scale = random.uniform(0.9, 1.1, 3)
    return [visbuf.Primitive(p.positions * scale, p.indices, normals=p.normals, material=p.material) for p in body]


def fill_worlds(scene: visbuf.Scene, bodies: list[Body], poses: NDArray[Any], variants: int) -> visbuf.Instances:
    """With variants, each body of each world has one of that many meshes, and a material of its own."""
    random, shape = np.random.default_rng(1), poses.shape[:2]
    meshes = np.array(
        [[scene.add_mesh(variant(b, random) if variants else b) for b in bodies] for _ in range(variants or 1)]
    )
    chosen = meshes[random.integers(len(meshes), size=shape), np.arange(shape[1])]
    handles = scene.add_instances(chosen, poses, world=np.arange(shape[0])[:, None], label=1 + np.arange(shape[1]))
    if variants:
        looks = random.uniform(0.1, 0.9, (handles.size, 5))
        materials = [scene.add_material(look[:3], roughness=look[3], metallic=look[4]) for look in looks]
        scene.set_instances(handles, material=np.reshape(materials, shape))
    floor = np.array([[-1, 0, 1], [1, 0, 1], [1, 0, -1], [-1, 0, -1]]) * FLOOR / 2
    scene.add_instance(scene.add_mesh(floor, [[0, 1, 2], [0, 2, 3]], material=scene.add_material((0.3, 0.3, 0.3))))
    scene.add_light("directional", 3, direction=SUN)
    return handles


def cuda_calls() -> tuple[Callable[[Any], Any], Callable[[Any], Any], Callable[[], None]]:
    """To upload poses, to take a picture, and to wait until it is finished."""
    import torch

    return lambda poses: torch.from_numpy(poses).cuda(), torch.from_dlpack, torch.cuda.synchronize


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--poses", nargs="+", metavar="NPY")
    parser.add_argument("--meshes", nargs="+", help="a file or cube:SIDE for each body")
    parser.add_argument("--merge", action="store_true", help="make each file one primitive, without its materials")
    parser.add_argument("--worlds", type=int, help="by default all that have poses, or 4096")
    parser.add_argument("--side", type=int, default=64, help="of a view, in pixels")
    parser.add_argument("--views", type=int, help="in a frame")
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--shadows", action="store_true")
    parser.add_argument("--arrays", choices=["host", "cuda"], default="host", help="cuda needs PyTorch")
    parser.add_argument(
        "--differ",
        type=int,
        nargs="?",
        const=16,
        default=0,
        metavar="MESHES",
        help="give each body of each world its own material, and one of that many meshes",
    )
    parser.add_argument("--save", metavar="PNG", help="the first worlds' pictures")
    options = parser.parse_args()
    if bool(options.poses) != bool(options.meshes):
        parser.error("--poses and --meshes go together")
    return options


def main() -> None:
    options, scene = parse(), visbuf.Scene()
    if options.poses:
        bodies = [read_body(scene, source, options.merge) for source in options.meshes]
        poses = [np.load(file)[: options.worlds] for file in options.poses]
        if len(poses) == 1:  # so that every step moves every body
            poses.append(np.roll(poses[0], 1, axis=0))
    else:
        bodies, poses = generated(scene, options.worlds or 4096)
    handles = fill_worlds(scene, bodies, poses[0], options.differ)

    settings: dict[str, Any] = {"samples": 1, "lod_error": 0, "ambient_occlusion": False, "views": options.views}
    upload, take, wait = cuda_calls() if options.arrays == "cuda" else (np.asarray, np.asarray, lambda: None)
    size = options.side, options.side
    renderer = visbuf.Renderer(
        scene, size, ["color", "depth", "ids"], arrays=options.arrays, shadows=options.shadows, **settings
    )
    camera, worlds = visbuf.look_at(EYE, TARGET, fov=FOV), np.arange(len(handles))

    times = []
    for step in itertools.islice(itertools.cycle(map(upload, poses)), WARM_UP_STEPS + options.steps):
        start = time.perf_counter()
        scene.move_instances(handles, step)
        moved = time.perf_counter()
        pictures: dict[str, Any] = {name: take(array) for name, array in renderer.render(camera, worlds=worlds).items()}
        wait()
        times.append((1000 * (moved - start), 1000 * (time.perf_counter() - start)))
    moving, whole = zip(*times[WARM_UP_STEPS:], strict=True)
    report = {
        "device": renderer.device.name,
        "worlds": len(worlds),
        "triangles_a_world": sum(len(part.indices) for body in bodies for part in body),
        "draws": scene.info.draws,
        "views_per_second": round(1000 * len(worlds) / statistics.median(whole)),
        "step_ms": dict(zip(("least", "median", "most"), np.quantile(whole, (0, 0.5, 1)).round(3), strict=True)),
        "move_instances_ms": round(statistics.median(moving), 3),
        "last_frame_ms": renderer.stats["spans"],
    }
    print(json.dumps(report, indent=2))
    if options.save:
        first = pictures["color"][:16]
        visbuf.save_image(options.save, np.hstack(list(np.asarray(first.cpu() if options.arrays == "cuda" else first))))


if __name__ == "__main__":
    main()
