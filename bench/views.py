"""Times small views to host memory from Python, with the cameras of `visbuf bench --views`.

python bench/views.py Sponza.glb --eye 0 2 0
visbuf bench Sponza.glb --eye 0,2,0 --target 1,2,0 --size 256x256 --samples 1 --views 64 --shadows off \
    --ambient-occlusion off
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable

import numpy as np

import visbuf

ROUNDS = 5
COPIED_FRAMES = 32  # copies take memory


def looking_around(eye: list[float], frames: int, views: int, fov: float) -> visbuf.Cameras:
    """Each frame is a ring of views, which turns once in the run."""
    angles = 2 * np.pi * (np.arange(frames)[:, None] / frames + np.arange(views) / views)
    directions = np.stack([np.cos(angles), np.zeros_like(angles), -np.sin(angles)], axis=-1)
    return visbuf.look_at(eye, eye + directions, fov=fov)


def views_a_second(draw: Callable[[visbuf.Cameras], object], cameras: visbuf.Cameras) -> dict[str, float]:
    draw(cameras)
    rates = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        draw(cameras)
        rates.append(round(cameras.size / (time.perf_counter() - start), 1))
    return {"median": statistics.median(rates), "least": min(rates), "most": max(rates)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scene")
    parser.add_argument("--eye", type=float, nargs=3, default=[0, 2, 0])
    parser.add_argument("--fov", type=float, default=45)
    parser.add_argument("--side", type=int, default=256, help="of a view, in pixels")
    parser.add_argument("--views", type=int, default=64, help="in a frame")
    parser.add_argument("--frames", type=int, default=200)
    options = parser.parse_args()

    scene, size = visbuf.Scene.load(options.scene), (options.side, options.side)
    renderer = visbuf.Renderer(scene, size, samples=1, views=options.views, shadows=False, ambient_occlusion=False)
    cameras = looking_around(options.eye, options.frames, options.views, options.fov)
    copied = cameras[:COPIED_FRAMES]
    arrays = renderer.render(copied)
    report = {
        "device": renderer.device.name,
        "batches": views_a_second(lambda some: sum(len(batch["color"]) for batch in renderer.batches(some)), cameras),
        "render": views_a_second(renderer.render, copied),
        "render_out": views_a_second(lambda some: renderer.render(some, out=arrays), copied),
    }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
