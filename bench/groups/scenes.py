"""Frames of many kinds of scene, and of scenes that grow."""

from .run import Cell, Run

UNTUNED = ["BOX", "HELMET", "LUCY", "DRAGON", "ENGINE", "BUGGY", "ROOM", "MATERIALS", "SLIVERS", "OVERDRAW"]
INSTANCED = [f"demo:spheres:{side}" for side in (10, 32, 100)]
UNIQUE = ["SHEET_262K", "SHEET_2.6M", "SHEET_26M", "LUCY", "BUGGY"]


def untuned(run: Run) -> None:
    def cells(scene: str) -> list[Cell]:
        report = run.bench(f"{scene} --frames 50")
        spans, passes = report["median_ms"], report["passes_ms"]
        longest = max(passes, key=passes.get)
        times = [spans["visibility"], spans["gpu_frame"], spans["cpu_frame"]]
        return [report["median_count"]["triangles"], *times, f"{longest} {passes[longest]:.3g}"]

    header = ["Scene", "Triangles drawn", "visibility", "gpu_frame", "cpu_frame", "Longest pass"]
    run.table("Other scenes, at 1440p with the defaults", header, UNTUNED, cells)


def scale(run: Run) -> None:
    def measure(scene: str, lod_error: int, *memory: str) -> list[Cell]:
        report = run.bench(f"{scene} --samples 1 --lod-error {lod_error}")
        return [report["median_ms"]["visibility"], *(report["memory_bytes"][kind] / 1e6 for kind in memory)]

    header = ["Scene", "visibility", "Geometry, MB"]
    run.table("Instances, with LOD", [*header, "Draws, MB"], INSTANCED, lambda s: measure(s, 1, "geometry", "draws"))
    run.table(
        "Unique triangles",
        [*header, "visibility with LOD", "Geometry with LOD, MB"],
        [scene for scene in UNIQUE if not (run.quick and scene.endswith("M"))],
        lambda scene: measure(scene, 0, "geometry") + measure(scene, 1, "geometry"),
    )
