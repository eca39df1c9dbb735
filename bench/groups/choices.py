"""The default technique against the others."""

import statistics
import sys
from pathlib import Path

from .programs import output_of, report_of
from .run import NO_SHADE, Cell, Run

RESOLVES = ["screen", "tiles", "lists"]
TECHNIQUES = ["--raster compute", "--raster hybrid", "--raster hardware", "--path forward", "--async 2"]
AGAINST_FORWARD = ["BOX --frames 30", "SPONZA --frames 6", "demo:town --shadows off", "demo:jungle --samples 1"]
ROUNDS = 3
RATE_DETAILS = "2,6,12"


def resolve(run: Run) -> None:
    def shading(arguments: str) -> float:
        passes = run.bench(arguments)["passes_ms"]
        return float(sum(ms for name, ms in passes.items() if name.startswith(("classify", "resolve"))))

    rows = ["SPONZA --samples 1", "SPONZA", f"demo:town {NO_SHADE} --frames 200"]
    header = ["`--resolve`", *RESOLVES]
    run.table("Lists and shading", header, rows, lambda row: [shading(f"{row} --resolve {way}") for way in RESOLVES])


def techniques(run: Run) -> None:
    def cells(options: str) -> list[Cell]:
        return [run.median(f"SPONZA --samples 1 {options}", span) for span in ("visibility", "gpu_frame")]

    run.table("Sponza at one sample", ["Options", "visibility", "gpu_frame"], TECHNIQUES, cells)


def forward(run: Run) -> None:
    def frame(scene: str, path: str) -> float:
        words = run.words(f"--frames 3 {scene} --size 960x540 --path {path}")
        return float(report_of(["visbuf", "bench", *words])["median_ms"]["gpu_frame"])

    def cells(scene: str) -> list[Cell]:
        ratios = [frame(scene, "forward") / frame(scene, "visibility") for _ in range(ROUNDS)]
        return [statistics.median(ratios), min(ratios), max(ratios)]

    run.table("Times as fast as forward, at 960x540", ["Scene", "Median", "Least", "Most"], AGAINST_FORWARD, cells)


def rate(run: Run) -> None:
    def cells(scene: str) -> list[Cell]:
        script = [sys.executable, Path(__file__).parents[1] / "rate.py", *run.models.words(scene), "--samples=1"]
        size = ["--size=320x180", "--pictures=1", "--no-time"] if run.quick else ["--size=3840x2160"]
        _, *lines = output_of([*script, *size, "--details", RATE_DETAILS]).splitlines()
        return [f"{ms} ms, {psnr} dB" for _, ms, psnr, _ in map(str.split, lines)]

    header = ["`--rate-detail`", "Full rate", *RATE_DETAILS.split(",")]
    run.table("Shading rate at 4K and one sample", header, ["SPONZA", "demo:town"], cells)
