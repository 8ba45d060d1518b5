"""SHA-256, by which downloads are checked and changes are noticed."""

import hashlib
from pathlib import Path


def file_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def value_hash(value: object) -> str:
    """Of anything whose ``repr`` holds all that matters."""
    return hashlib.sha256(repr(value).encode()).hexdigest()
