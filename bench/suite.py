"""Runs the benchmarks of docs/performance.md and prints their table. It needs only `visbuf` on the PATH.

python3 bench/suite.py Sponza.glb
python3 bench/suite.py Sponza.glb --only spheres
"""

import argparse
import json
import subprocess
from typing import Any, NamedTuple


class Case(NamedTuple):
    arguments: str
    figure: str
    target: float | None = None


SPONZA_CAMERA = "--eye -10,2,0 --target 0,3,0 --fov 60"
RING_CAMERA = "--eye 0,2,0 --target 1,2,0"
NO_SHADE = "--shadows off --ambient-occlusion off"
SCENE_MEMORY = ("geometry", "textures", "draws")

CASES = [
    Case("SPONZA --samples 1", "visibility", 0.147),
    Case("demo:spheres:4 --samples 1", "visibility", 0.096),
    Case("demo:spheres:16 --samples 1", "visibility", 0.97),
    Case("demo:spheres:16 --samples 1 --lod-error 1", "visibility", 0.2),
    Case("demo:spheres:361 --samples 1 --lod-error 1", "visibility", 0.7),
    Case("SPONZA --samples 1", "gpu_frame", 0.6),
    Case("SPONZA", "gpu_frame"),
    Case("SPONZA --samples 1 --resolve lists", "pixel_lists", 0.06),
    Case(f"demo:town {NO_SHADE}", "gate", 1.0),
    Case(f"demo:town {NO_SHADE} --lod-error 1", "gate", 0.7),
    Case("demo:town --shadows off", "gate", 1.0),
    Case("demo:town", "gpu_frame"),
    Case("demo:town", "cpu_frame", 0.2),
    Case("demo:town --moving 0.01", "cpu_frame", 0.4),
    Case(f"demo:town {NO_SHADE}", "frame_megabytes", 400),
    Case("demo:town", "frame_megabytes", 400),
    Case("demo:jungle --samples 1 --size 1920x1080", "gpu_frame", 1.5),
    Case(f"RING --samples 1 --size 256x256 --views 64 {NO_SHADE}", "views_per_second", 40000),
]


def bench(arguments: str, sponza: str) -> dict[str, Any]:
    scenes = {"SPONZA": [sponza, *SPONZA_CAMERA.split()], "RING": [sponza, *RING_CAMERA.split()]}
    scene, *options = arguments.split()
    size = [] if "--size" in options else ["--size", "2560x1440"]
    command = ["visbuf", "bench", *scenes.get(scene, [scene]), *options, *size, "--json"]
    report: dict[str, Any] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return report


def figures(report: dict[str, Any]) -> dict[str, float]:
    return {
        **report["median_ms"],
        "views_per_second": report.get("views_per_second", 0),
        "pixel_lists": sum(ms for name, ms in report["passes_ms"].items() if name.startswith("classify")),
        "frame_megabytes": sum(n for name, n in report["memory_bytes"].items() if name not in SCENE_MEMORY) / 1e6,
    }


def row(case: Case, value: float) -> str:
    verdict = ""
    if case.target is not None:
        met = value >= case.target if case.figure == "views_per_second" else value <= case.target
        verdict = f"{case.target:,g}" + ("" if met else ", **missed**")
    shown = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"| `{case.arguments}` | {case.figure} | {shown} | {verdict} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sponza", help="the Khronos sample model")
    parser.add_argument("--only", default="", help="run the cases whose arguments hold this text")
    options = parser.parse_args()

    reports: dict[str, dict[str, Any]] = {}
    print("| `visbuf bench` | Figure | Measured | Target |\n|---|---|---|---|")
    for case in CASES:
        if options.only in case.arguments:
            if case.arguments not in reports:
                reports[case.arguments] = bench(case.arguments, options.sponza)
            print(row(case, figures(reports[case.arguments])[case.figure]), flush=True)
    print("\nOn", ", ".join({report["device"] for report in reports.values()}))


if __name__ == "__main__":
    main()
