"""Steps many worlds from poses on the GPU into tensors on the GPU, and shows that memory stays flat.

python bench/cuda_soak.py                          # 100,000 steps of 64 worlds
python bench/cuda_soak.py --worlds 4096 --steps 2000

It needs PyTorch with CUDA. Each report has the medians of a step's parts, in microseconds on the host. The exit status
is 1 if any picture differs from the first of the same poses, or if memory grew after the first fifth of the run.
"""

import argparse
import os
import sys
import time

import numpy as np
import torch
from soak import REPORTS, resident_memory

import visbuf

BODIES = 14
CORNERS = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]) * 0.3
FACES = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]
PARTS = ("move_instances", "render", "from_dlpack", "waiting")


def memory() -> tuple[float, float, int]:
    """MiB on the host, MiB on the GPU, and open files."""
    free, total = torch.cuda.mem_get_info()
    return resident_memory(), (total - free) / 2**20, len(os.listdir("/proc/self/fd"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=100_000)
    parser.add_argument("--worlds", type=int, default=64)
    arguments = parser.parse_args()

    scene, worlds = visbuf.Scene(), np.arange(arguments.worlds)
    handles = scene.add_instances(np.full(BODIES, scene.add_mesh(CORNERS, FACES)), world=worlds[:, None])
    cameras = visbuf.look_at((0, 0, 5), (0, 0, 0))
    renderer = visbuf.Renderer(
        scene, (64, 64), ("color", "depth", "ids"), arrays="cuda", samples=1, shadows=False, ambient_occlusion=False
    )
    poses = torch.rand(2, *handles.shape, 3, 4, device="cuda").mul(2).sub(1).unbind()
    firsts: list[torch.Tensor] = []
    wrong, used = torch.zeros((), dtype=torch.bool, device="cuda"), []
    times = np.zeros((arguments.steps // REPORTS, len(PARTS) + 1))
    print(renderer.device.name)
    for report in range(1, REPORTS + 1):
        for step, clock in enumerate(times):
            torch.cuda.synchronize()
            clock[0] = time.perf_counter()
            scene.move_instances(handles, poses[step % 2])
            clock[1] = time.perf_counter()
            out = renderer.render(cameras, worlds=worlds)
            clock[2] = time.perf_counter()
            tensors = {name: torch.from_dlpack(array) for name, array in out.items()}
            clock[3] = time.perf_counter()
            torch.cuda.synchronize()
            clock[4] = time.perf_counter()
            if len(firsts) < 2:
                firsts.append(tensors["depth"].clone())
            wrong |= (tensors["depth"] != firsts[step % 2]).any()
        parts = ", ".join(f"{name} {t:.0f}" for name, t in zip(PARTS, np.median(np.diff(times), 0) * 1e6, strict=True))
        spans = ", ".join(f"{name} {renderer.stats['spans'][name] * 1e3:.0f}" for name in ("cpu_frame", "gpu_frame"))
        used.append(memory())
        print(
            f"{report * len(times):>7,}: {{:.1f}} MiB, {{:.0f}} on the GPU, {{}} files;".format(*used[-1]),
            parts,
            f"({spans})",
        )
    grew = (np.subtract(used[-1], used[0]) > (1, 0, 0)).any()
    print(f"Memory {'GREW' if grew else 'is flat'}, and {'a picture DIFFERED' if wrong else 'no picture differed'}.")
    return int(grew or bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
