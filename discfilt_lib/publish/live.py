"""Python for the reader's browser, so that the exercises can be typed and checked in the page."""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from ..datasets.cache import cache_folder, filling
from ..hashing import file_hash
from ..report import exercises

PYODIDE = "pyodide-314.0.8.tgz"
NUMPY = "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl"  # named in book/_static/live-worker.js too
RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip")
HASHES = {
    PYODIDE: "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    NUMPY: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
FOR_BROWSERS = (
    "--only-binary",
    ":all:",
    "--python-version",
    "3.14",
    "--platform",
    "pyemscripten_2026_0_wasm32",
)


def _is_whole(path: Path) -> bool:
    return path.is_file() and file_hash(path) == HASHES[path.name]


def fetch_runtime() -> Path:
    """The folder in the cache that holds Pyodide and NumPy. npm and pip follow the user's own settings."""
    folder = cache_folder() / "live"
    commands = {
        PYODIDE: [shutil.which("npm") or "", "pack", "--silent", "pyodide@314.0.8"],
        NUMPY: [
            sys.executable,
            "-m",
            "pip",
            "download",
            "--quiet",
            "--no-deps",
            *FOR_BROWSERS,
            "numpy==2.6.0",
        ],
    }
    for name, command in commands.items():
        if _is_whole(folder / name):
            continue
        if not command[0]:
            raise ValueError(
                "--live needs Node.js, whose npm fetches Pyodide. Install it, or leave out --live"
            )
        with filling(folder) as scratch:
            subprocess.run(command, cwd=scratch, stdout=2, check=False)
            if not _is_whole(scratch / name):
                raise ValueError(f"could not download {name}, or its hash did not match. Check the network")
            (scratch / name).replace(folder / name)
    return folder


def install_runtime(fetched: Path, target: Path) -> None:
    """Put beside the pages all that they load, with the very `check` that the notebooks use."""
    target.mkdir()
    with tarfile.open(fetched / PYODIDE) as archive:
        for name in RUNTIME:
            archive.extract(archive.getmember(f"package/{name}").replace(name=name), target)
    shutil.copyfile(fetched / NUMPY, target / NUMPY)
    shutil.copyfile(exercises.__file__, target / "exercises.py")
