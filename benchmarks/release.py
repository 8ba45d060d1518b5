"""The first release, checked out beside this one to compare with."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

COMMIT = "60844b8"
NEEDS = "sphinx-exercise==1.2.1"  # which we no longer install


@contextmanager
def first_release() -> Iterator[dict[str, str]]:
    """An environment in which ``python -P`` imports the first release."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["git", "clone", "-q", "--no-checkout", Path(__file__).parent.parent, folder], check=True
        )
        subprocess.run(["git", "-C", folder, "checkout", "-q", COMMIT], check=True)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, NEEDS]
        subprocess.run(pip, check=True)
        yield os.environ | {"PYTHONPATH": os.pathsep.join([folder, os.environ.get("PYTHONPATH", "")])}
