"""Decide whether a chapter that ran into a folder before would give the same again."""

import hashlib
import json
import os
import platform
import sysconfig
from collections.abc import Iterable
from importlib import metadata, util
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from ..datasets.cache import cache_folder
from ..sources import source_root
from .folder import file_hash

RECORD = ".discfilt-runs.json"
LIBRARY = Path(__file__).resolve().parent.parent
_SYSTEM = ("/proc", "/sys", "/dev", "/etc")
_PACKAGES = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]  # known by their versions


def versions() -> dict[str, str]:
    """Python's version, and every installed package's."""
    packages = [package.metadata for package in metadata.distributions()]
    found = {str(package["Name"]).lower(): package["Version"] for package in packages[::-1]}
    return {"python": platform.python_version()} | dict(sorted(found.items()))


def surroundings() -> str:
    """A hash of all that a run depends on, beyond its notebook and the files that it reads."""
    skipped = {"__pycache__", "_sources"}
    code = [path for path in sorted(LIBRARY.rglob("*")) if path.is_file() and not skipped & set(path.parts)]
    hashes = [(str(path), file_hash(path)) for path in [*code, source_root() / "data_manifest.yaml"]]
    places = [str(Path.cwd()), *map(os.environ.get, ("DISCFILT_DATA", "PYTHONPATH", "HOME"))]
    return hashlib.sha256(json.dumps([hashes, versions(), places]).encode()).hexdigest()


def key_of(notebook: NotebookNode, *context: object) -> str:
    """A hash of a notebook's cells, which hold its parameters, and of its context."""
    cells = [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]
    return hashlib.sha256(json.dumps([cells, context], sort_keys=True).encode()).hexdigest()


def _fingerprint(path: Path) -> str:
    try:
        if path.is_dir():
            return hashlib.sha256(repr(sorted(path.iterdir())).encode()).hexdigest()
        return file_hash(path) if path.is_file() else "absent"
    except OSError:
        return "unreadable"


def inputs_of(read: Iterable[str], since: float) -> dict[str, str] | None:
    """The fingerprint of each path that a chapter read, or None if one changed ``since`` work began."""
    cache = cache_folder()
    rendered = cache / "mug"  # by the library alone, which checks it before each use
    installed = tuple(f"{folder}{os.sep}" for folder in (*_SYSTEM, LIBRARY, *_PACKAGES, rendered))
    names = {
        util.source_from_cache(name) if "__pycache__" in name and name.endswith(".pyc") else name
        for name in read
    }
    paths = [Path(name) for name in sorted(names) if name and not name.startswith(installed)]
    paths = [path for path in paths if not path.match("fontlist-*")]  # Matplotlib's first run writes this
    own = [path for path in paths if not path.is_relative_to(cache)]  # a download has a fixed hash
    if any(path.is_file() and path.stat().st_mtime > since for path in own):
        return None
    return {str(path): _fingerprint(path) for path in paths}


def earlier_runs(out: Path) -> dict[str, Any]:
    """What was recorded of each chapter that ran into a folder."""
    try:
        return json.loads((out / RECORD).read_text("utf-8"))
    except (OSError, ValueError):
        return {}


def is_current(run: dict[str, Any] | None, key: str, out: Path) -> bool:
    """Whether a recorded run has this key, the inputs that it read then, and the outputs that it wrote."""
    if not run or run["key"] != key or run["inputs"] is None:
        return False
    return all(
        _fingerprint(out / name) == digest for name, digest in (run["inputs"] | run["outputs"]).items()
    )
