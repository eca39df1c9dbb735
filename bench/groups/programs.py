"""Starting and timing other programs."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from typing import Any, NamedTuple


class Missing(Exception):
    """A row needs something that this machine does not have."""


class Seconds(NamedTuple):
    clock: float
    processor: float  # of all threads, with the kernel's share


def output_of(words: Sequence[object], variables: Mapping[str, str] | None = None) -> str:
    if not shutil.which(str(words[0])):
        raise Missing(f"{words[0]} is not on the PATH")
    environment = {**os.environ, **(variables or {})}
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True, env=environment).stdout


def report_of(words: Sequence[object], variables: Mapping[str, str] | None = None) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(output_of([*words, "--json"], variables))
    return report


def seconds_of(words: Sequence[object], variables: Mapping[str, str] | None = None) -> Seconds:
    def now() -> Seconds:
        usage = getrusage(RUSAGE_CHILDREN)
        return Seconds(time.perf_counter(), usage.ru_utime + usage.ru_stime)

    start = now()
    output_of(words, variables)
    return Seconds(*(end - begin for end, begin in zip(now(), start, strict=True)))


def caches_in(folder: Path) -> dict[str, str]:
    """Variables that move visbuf's cache, and those of Mesa and NVIDIA's driver."""
    return dict.fromkeys(["VISBUF_CACHE", "MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"], str(folder))
