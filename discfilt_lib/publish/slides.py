"""Two reveal.js decks, built on the chapters' own figures."""

import shutil
import sys
import tempfile
from pathlib import Path

from .chapters import read_chapters
from .folder import publishing
from .pages import copy_sources, fill_templates, run_tool

DECKS = ("index.html", "lecture.html", "paper.html")


def make_slides(out: Path, book: Path | None = None) -> Path:
    """Build the decks from the stored chapters, or from those of a ``book`` built earlier."""
    notebooks = read_chapters(book and book / "notebooks")
    if notebooks.keys() != read_chapters().keys():
        raise ValueError(f"{book} is not the --out folder of a finished `discfilt book`")
    with (
        publishing(out, "slides", [*DECKS, "_images/", "_static/"]) as fresh,
        tempfile.TemporaryDirectory() as scratch,
    ):
        stage = Path(scratch) / "slides"
        built = Path(scratch) / "built"
        copy_sources("book/slides", stage)
        fill_templates(stage, stage, notebooks, notebooks)
        run_tool("the slides", sys.executable, "-m", "sphinx", "-W", "-b", "revealjs", stage, built)
        shutil.copytree(built, fresh, ignore=shutil.ignore_patterns(".*", "_sources"), dirs_exist_ok=True)
    return out / DECKS[0]
