"""The time and the error of adaptive shading rate, at several thresholds. It needs only `visbuf` on the PATH.

python3 bench/rate.py demo:town --size 3840x2160 --samples 1
python3 bench/rate.py Sponza.glb --eye=-10,2,0 --target 0,3,0 --fov 60 --size 3840x2160 --samples 1

The cameras are those of `visbuf bench`: the scene's flight, or a sway about --eye. Time is the median over all of them.
PSNR is against full rate, at evenly spaced frames, each drawn after the one before. Other options go to visbuf.
"""

import argparse
import json
import math
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FLIGHT_FRAMES = 1800
SWAY_FRAMES = 200
SWAY_RADIANS = math.radians(3)


def visbuf(*words: object) -> str:
    return subprocess.run(["visbuf", *map(str, words)], check=True, stdout=subprocess.PIPE, text=True).stdout


def swayed(eye: list[float], target: list[float], frame: int) -> dict:
    angle = SWAY_RADIANS * math.sin(2 * math.pi * frame / SWAY_FRAMES)
    forward = [to - at for at, to in zip(eye, target, strict=True)]
    right = [-forward[2], 0, forward[0]]
    sideways = math.sin(angle) * math.hypot(*forward) / math.hypot(*right)
    moved = [target[i] - math.cos(angle) * forward[i] + sideways * right[i] for i in range(3)]
    return {"eye": moved, "target": target}


def flight_camera(scene: str, size: str, frame: int, folder: Path) -> dict:
    width, height = map(int, size.split("x"))
    divisor = math.gcd(width, height)
    saved = folder / f"camera-{frame}.json"
    small = ["--size", f"{width // divisor}x{height // divisor}", "--aov", f"depth={saved}.npy"]
    visbuf("render", scene, "--frame", frame, "--save-camera", saved, *small)
    camera = json.loads(saved.read_text())
    return {key: camera[key] for key in ("extrinsics", "intrinsics", "size", "near")}


def psnr(errors: list[float]) -> float:
    mean_square = sum(error**2 for error in errors) / len(errors)
    return 10 * math.log10(255**2 / mean_square) if mean_square else math.inf


def point(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scene")
    parser.add_argument("--eye")
    parser.add_argument("--target", default="0,0,0")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--details", type=point, default=[2, 6, 12, 24], help="the values of --rate-detail")
    parser.add_argument("--pictures", type=int, default=6, help="how many frames are compared")
    parser.add_argument("--no-time", action="store_true", help="measure only the error")
    given, passed_on = parser.parse_known_args()
    common = [given.scene, "--size", given.size, *passed_on]
    placed = ["--eye", given.eye, "--target", given.target] if given.eye else []
    length = SWAY_FRAMES if given.eye else FLIGHT_FRAMES
    frames = [(2 * i + 1) * length // (2 * given.pictures) + step for i in range(given.pictures) for step in (0, 1)]

    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        folder = Path(name)
        if given.eye:
            cameras = [swayed(point(given.eye), point(given.target), frame) for frame in frames]
        else:
            cameras = list(pool.map(lambda frame: flight_camera(given.scene, given.size, frame, folder), frames))
        (folder / "cameras.json").write_text(json.dumps(cameras))

        def error_of(view: int) -> float:
            pair = (folder / f"{kind}-{view}.png" for kind in ("full", "adaptive"))
            return json.loads(visbuf("compare", *pair, "--json"))["rmse"]

        print("detail  gpu_frame ms  PSNR dB  worst dB")
        for detail in [None, *given.details]:
            kind = "full" if detail is None else "adaptive"
            rate = ["--shading-rate", kind] + ([] if detail is None else ["--rate-detail", detail])
            visbuf("render", *common, *rate, "--cameras", folder / "cameras.json", "-o", folder / f"{kind}-%d.png")
            errors = [0] if detail is None else list(pool.map(error_of, range(1, len(frames), 2)))
            time = math.nan
            if not given.no_time:
                time = json.loads(visbuf("bench", *common, *placed, *rate, "--json"))["median_ms"]["gpu_frame"]
            print(f"{detail or kind:>6}  {time:12.3f}  {psnr(errors):7.2f}  {psnr([max(errors)]):8.2f}", flush=True)


if __name__ == "__main__":
    main()
