"""What the groups share: the user's choices, the reports so far, and the printing of tables."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

from .models import Models
from .programs import Missing, caches_in, report_of

Cell = float | str
Report = dict[str, Any]

NO_SHADE = "--shadows off --ambient-occlusion off"
QUICK_SIZE, QUICK_FRAMES = (320, 180), 3


def shown(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"


@dataclass
class Run:
    models: Models
    folder: Path  # for pictures
    temporary: Path
    only: str
    quick: bool
    failed: bool = False
    _reports: dict[str, Report] = field(default_factory=dict)

    @cached_property
    def device(self) -> str:
        return str(self.bench("BOX --size 64x64 --frames 1")["device"])

    def words(self, arguments: str) -> list[str]:
        """For a program that times frames: at 1440p, unless the arguments or --quick say otherwise."""
        quick = ["--frames", str(QUICK_FRAMES)] if self.quick else []
        if self.quick and "--views" not in arguments:
            quick += ["--size", "{}x{}".format(*QUICK_SIZE)]
        return ["--size", "2560x1440", *self.models.words(arguments), *quick]

    def bench(self, arguments: str) -> Report:
        if arguments not in self._reports:
            self._reports[arguments] = report_of(["visbuf", "bench", *self.words(arguments)])
        return self._reports[arguments]

    def median(self, arguments: str, span: str = "gpu_frame") -> float:
        return float(self.bench(arguments)["median_ms"][span])

    def empty_caches(self) -> dict[str, str]:
        return caches_in(Path(tempfile.mkdtemp(dir=self.temporary)))

    def table(self, title: str, header: Sequence[str], rows: Iterable[Any], cells: Callable[[Any], list[Cell]]) -> None:
        """A row's text is its first column, and `cells` measures the rest. Notes say what was skipped, or failed."""
        notes: dict[str, None] = {}
        print(f"\n## {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
        for row in (row for row in rows if self.only in str(row)):
            try:
                print(f"| {' | '.join(map(shown, [str(row), *cells(row)]))} |", flush=True)
            except Missing as lack:
                notes[f"Skipped {row}: {lack}."] = None
            except CalledProcessError as failure:
                notes[f"Failed {row}: {failure.stderr.strip()}"] = None
                self.failed = True
        print("", *notes, sep="\n", flush=True)


def or_reason(measure: Callable[[], Cell]) -> Cell:
    """For a cell that its row can do without."""
    try:
        return measure()
    except Missing as lack:
        return f"({lack})"
