"""Decide whether a chapter that ran into a folder before would give the same again."""

import json
import os
import platform
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata, util
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from ..datasets.cache import USER_CACHE, cache_folder
from ..hashing import file_hash, value_hash
from ..sources import source_root

RECORD = ".discfilt-runs.json"
LIBRARY = Path(__file__).resolve().parent.parent
_PATH_LISTS = USER_CACHE / "inputs"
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
    return value_hash([hashes, versions(), places])


def key_of(notebook: NotebookNode, *context: object) -> str:
    """A hash of a notebook's cells, which hold its parameters, and of its context."""
    cells = [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]
    return value_hash(json.dumps([cells, context], sort_keys=True))


def _fingerprint(path: Path) -> str:
    try:
        if path.is_dir():
            return value_hash(sorted(path.iterdir()))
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
    links = [link for link in {step for path in own for step in (path, *path.parents)} if link.is_symlink()]
    times = [path.stat().st_mtime for path in own if path.is_file()] + [
        link.lstat().st_mtime for link in links
    ]
    if max(times, default=0) > since:
        return None
    return {str(path): _fingerprint(path) for path in paths}


def seal(inputs: dict[str, str] | None) -> list[str] | None:
    """Hashes of some inputs' paths and of their contents.

    An output folder may be published, so the paths themselves stay in the user's cache.
    """
    if inputs is None:
        return None
    with suppress(OSError):  # which only costs the reuse
        _PATH_LISTS.mkdir(parents=True, exist_ok=True)
        (_PATH_LISTS / value_hash([*inputs])).write_text(json.dumps([*inputs]))
    return [value_hash([*inputs]), value_hash(inputs)]


def earlier_runs(out: Path) -> dict[str, Any]:
    """What was recorded of each chapter that ran into a folder."""
    try:
        return json.loads((out / RECORD).read_text("utf-8"))
    except OSError, ValueError:
        return {}


def is_current(run: dict[str, Any] | None, key: str, out: Path) -> bool:
    """Whether a recorded run has this key, the inputs that it read then, and the outputs that it wrote."""
    if not run or run["key"] != key or run["inputs"] is None:
        return False
    listing, contents = run["inputs"]
    try:
        paths = json.loads((_PATH_LISTS / listing).read_text())
    except OSError, ValueError:
        return False
    inputs = {path: _fingerprint(Path(path)) for path in paths}
    outputs = {name: _fingerprint(out / name) for name in run["outputs"]}
    return value_hash(inputs) == contents and outputs == run["outputs"]
