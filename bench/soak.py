"""Shows that a long run keeps its memory flat and its picture unchanged.

python bench/soak.py model.glb                              # 200,000 renders, then 1,000 cycles
python bench/soak.py model.glb --renders 1000 --cycles 20

A cycle loads the scene, makes a renderer, draws one picture and frees both. The exit status is 1 if the last picture
differs from the first, or if memory grew after the first fifth of the run.
"""

import argparse
import ctypes
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import visbuf

REPORTS = 5


def resident_memory() -> float:
    """In MiB, without the free pages that the C library's heap keeps for later."""
    ctypes.CDLL(None).malloc_trim(0)
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def soak(name: str, count: int, allowance: float, draw: Callable[[], NDArray[Any]]) -> bool:
    first = last = draw()
    start, memory, done = time.monotonic(), [], 0
    for report in range(1, REPORTS + 1):
        while done < count * report // REPORTS:
            last = draw()
            done += 1
        memory.append(resident_memory())
        print(f"{done:>9,} {name}: {memory[-1]:.1f} MiB, {time.monotonic() - start:.0f} s", flush=True)
    growth, same = memory[-1] - memory[0], np.array_equal(first, last)
    print(f"Memory changed by {growth:+.1f} MiB, and the last picture {'is' if same else 'is NOT'} the first.")
    return same and growth <= allowance


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scene")
    parser.add_argument("--renders", type=int, default=200_000)
    parser.add_argument("--cycles", type=int, default=1_000)
    parser.add_argument("--side", type=int, default=64, help="of the picture, in pixels")
    parser.add_argument("--allowance", type=float, default=2, help="the MiB by which memory may grow")
    options = parser.parse_args()
    device = visbuf.Device()
    print(device.name)

    def load() -> visbuf.Renderer:
        return visbuf.Renderer(visbuf.Scene.load(options.scene), (options.side, options.side), device=device)

    def renders() -> bool:
        renderer = load()
        return soak("renders", options.renders, options.allowance, lambda: renderer.render()["color"])

    steady = not options.renders or renders()
    steady &= not options.cycles or soak("cycles", options.cycles, options.allowance, lambda: load().render()["color"])
    return not steady


if __name__ == "__main__":
    sys.exit(main())
