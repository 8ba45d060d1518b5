"""Settings shared by the tests and by nbval."""

import os
from pathlib import Path

import matplotlib
import pytest

from discfilt_lib.datasets.cache import fetch

matplotlib.use("agg")
ROOT = Path(__file__).resolve().parent
SHARED = ROOT.parent / "shared"
# pyproject.toml makes deprecations errors in the tests. This does so for our code in commands and kernels.
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts) for path in ROOT.glob("discfilt_lib/**/*.py")
]
os.environ["PYTHONWARNINGS"] = ",".join(
    f"error::{kind}Warning:{module}"
    for kind in ("Deprecation", "Future")
    for module in ("__main__", *MODULES)
)


def pytest_collectstart(collector):
    # A slider's HTML is only its pictures; nbval compares the digest of their data instead.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)


@pytest.fixture(scope="session")
def shared():
    """Other people's files, which are kept beside the checkout and never in it."""
    if not SHARED.is_dir():
        pytest.skip("needs the third-party samples and benchmark data in ../shared")
    return SHARED


@pytest.fixture
def benchmark_data(shared, tmp_path_factory, monkeypatch):
    """A data cache that holds the public benchmarks too."""
    cache = tmp_path_factory.mktemp("cache")
    for folder in [fetch("linemod"), *(shared / "data").iterdir()]:
        (cache / folder.name).symlink_to(folder)
    monkeypatch.setenv("DISCFILT_DATA", str(cache))
    return cache
