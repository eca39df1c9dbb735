"""The work around the frames: loading, cooking, compiling pipelines and saving pictures."""

from .programs import output_of, report_of
from .run import Cell, Run

STARTED = ["BOX", "HELMET", "DRAGON", "SPONZA", "MATERIALS"]
COOKED = ["SHEET_262K", "LUCY", "SPONZA", "BUGGY", "demo:town"]
CALLS = ["load", "device", "renderer", "first_frame", "save", "destroy"]
FORMATS = ["png", "jpg", "exr", "npy"]


def calls(run: Run) -> None:
    def cells(scene: str) -> list[Cell]:
        words = ["bench_calls", *run.words(f"{scene} --size 1280x720"), "--frames", 1]
        caches = run.empty_caches()
        # Each has a file of its own, since replacing one waits for the disk.
        cold, warm = (report_of([*words, "-o", run.folder / f"{scene} {i}.png"], caches) for i in range(2))
        return [*(warm[call] for call in CALLS), cold["renderer"], cold["first_frame"]]

    header = ["Scene", *CALLS, "renderer, cold", "first_frame, cold"]
    run.table("Each call from a file to a 720p PNG, ms; cold is with empty caches", header, STARTED, cells)


def cooking(run: Run) -> None:
    def cells(scene: str) -> list[Cell]:
        _, *lines = output_of(["bench_cook", run.models.words(scene)[0]]).splitlines()
        return [float(figure) for line in lines for figure in line.split()[2:5]]

    columns = ["M/s a thread", "M/s on all cores", "bytes a triangle"]
    run.table("Cooking", ["Scene", *columns, *(f"with LOD, {column}" for column in columns)], COOKED, cells)


def saving(run: Run) -> None:
    def cells(extension: str) -> list[Cell]:
        picture = run.folder / f"saved.{extension}"
        report = report_of(["bench_calls", *run.words("SPONZA --frames 9"), "-o", picture])
        frame = report["median"]
        return [frame["frame"] - frame["gpu_frame"], report["save"], picture.stat().st_size / 1e6]

    header = ["Format", "Submitting and reading back, ms", "Saving, ms", "MB"]
    run.table("Sponza at 1440p, from the device to a file", header, FORMATS, cells)
