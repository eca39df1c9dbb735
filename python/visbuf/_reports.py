"""Where the library's errors and messages arrive."""

import logging
from typing import NoReturn

from ._native import CONSTANTS


class Error(Exception):
    """A file, a limit or the device stopped the library."""


class ArgumentError(Error, ValueError):
    pass


class FileError(Error, OSError):
    pass


class OutOfMemoryError(Error, MemoryError):
    pass


_ERRORS: dict[int, type[Error]] = {
    CONSTANTS["VB_ERROR_ARGUMENT"]: ArgumentError,
    CONSTANTS["VB_ERROR_IO"]: FileError,
    CONSTANTS["VB_ERROR_MEMORY"]: OutOfMemoryError,
}
_LEVELS = {CONSTANTS[f"VB_LOG_{name}"]: getattr(logging, name) for name in ("INFO", "WARNING", "ERROR")}


def fail(status: int, message: str) -> NoReturn:
    raise _ERRORS.get(status, Error)(message)


def log(level: int, message: str) -> None:
    logging.getLogger("visbuf").log(_LEVELS[level], "%s", message)
