"""List the files and folders that a chapter and its workers read, for `publish.reuse`."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import Any


def trace_reads() -> None:
    """Append them to the file that ``DISCFILT_TRACE`` names, which only a command's run sets."""
    if not (trace := os.environ.get("DISCFILT_TRACE")):
        return

    @cache
    def log(path: Path) -> None:
        with Path(trace).open("ab") as stream:  # Windows cannot remove a file that a worker holds open
            stream.write(os.fsencode(path) + b"\0")

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            is_input = not arguments[2] & os.O_WRONLY
        elif event in ("os.listdir", "os.scandir"):  # Python lists the current folder only to import
            is_input = "importlib" not in sys._getframe(1).f_code.co_filename
        else:
            return
        if is_input and not isinstance(arguments[0], int):
            log(Path(os.fsdecode(arguments[0] or ".")).absolute())

    sys.addaudithook(note)
