"""Run chapters with their default parameters and store the outputs in notebooks/."""

import sys

from discfilt_lib.datasets.preflight import prepare
from discfilt_lib.publish.chapters import BENCHMARKS, find_chapter, read_chapters, write_notebooks
from discfilt_lib.publish.execute import run_chapters
from discfilt_lib.sources import source_root

if __name__ == "__main__":
    stored = read_chapters()
    names = [find_chapter(word, list(stored)) for word in sys.argv[1:]] or [
        n for n in stored if n not in BENCHMARKS
    ]
    runs = run_chapters({name: stored[name] for name in names}, prepare)
    write_notebooks({name: run.notebook for name, run in runs.items()}, source_root() / "notebooks")
