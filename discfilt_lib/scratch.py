"""Folders for work that is moved into place only once it is whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


@contextmanager
def scratch_in(folder: Path, prefix: str = ".unfinished-") -> Iterator[Path]:
    """As `tempfile.TemporaryDirectory`, but what is moved out of it may be read by other users."""
    scratch = folder / f"{prefix}{uuid4().hex[:8]}"
    scratch.mkdir(parents=True)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
