"""Scenes that change between frames."""

from functools import cache

from .programs import report_of
from .run import NO_SHADE, Cell, Report, Run

EDITS = {
    "Moving 1,000 lights": "lights",
    "Changing 1,000 materials": "materials",
    "100,000 positions": "positions",
    "100,000 positions and normals": "positions_and_normals",
}
SPANS = ["calls", "cpu_frame", "gpu_frame"]
CHURN = ["host_bytes", "host_growth_bytes", "device_bytes", "device_growth_bytes", "largest_difference"]


def edits(run: Run) -> None:
    @cache
    def report() -> Report:
        quick = ["--size", "320x180", "--frames", "3"] if run.quick else []
        return report_of(["bench_edits", *NO_SHADE.split(), *quick])

    def added(edit: str) -> list[Cell]:
        return [report()[EDITS[edit]][span] - report()["still"][span] for span in SPANS]

    def churned(model: str) -> list[Cell]:
        words = [run.models.path(model), "--size", "256x256", *(["--frames", "100"] if run.quick else [])]
        figures = report_of(["bench_churn", *words])
        return [f"{figures[name]:,.0f}" for name in CHURN]

    run.table("What an edit adds to a 720p frame with no shadows, ms", ["Edit", *SPANS], EDITS, added)
    run.table("10,000 frames of loading, placing, editing and unloading", ["Model", *CHURN], ["WALKER"], churned)
