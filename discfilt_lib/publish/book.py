"""Build the whole book, or one chapter, in a staging copy."""

import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict, writes

from ..hashing import file_hash
from ..report.markup import plain
from . import reuse
from .chapters import BENCHMARKS, read_chapters, values_of, write_notebooks
from .execute import Prepare, run_chapters
from .folder import publishing
from .handout import without_solutions
from .links import for_jupyter
from .live import fetch_runtime, install_runtime
from .myst import for_print, to_myst
from .outputs import all_results, results_of, take_drawings, write_figures
from .pages import copy_sources, fill_templates, run_tool, started

PDF = "discfilt.pdf"
STORED = (
    "These are **stored outputs**, from a run with the default parameters. This build did not run the "
    "chapter, because its data is a separate download. `discfilt book --benchmarks` runs it."
)
# It loads while the chapters run, and then waits for its input to end.
_JUPYTER_BOOK = "import sys, jupyter_book.sphinx, jupyter_book.cli.main as cli; sys.stdin.read(); cli.main()"


def require_tex() -> None:
    """Say what to install, before any work, if a PDF cannot be made."""
    if missing := [tool for tool in ("xelatex", "latexmk") if not shutil.which(tool)]:
        raise ValueError(
            f"--pdf needs TeX, but {', '.join(missing)} cannot be found. Install TeX Live or MacTeX; "
            "on Debian: apt-get install texlive-xetex texlive-latex-extra texlive-fonts-recommended "
            "fonts-freefont-otf latexmk tex-gyre"
        )


def _rendering(stage: Path, builder: str, quiet: bool = False) -> AbstractContextManager[None]:
    """Jupyter Book loads while the block fills ``stage``, and then builds into its ``_build/<builder>``."""
    config = ("--config", stage / "book" / "_config.yml", "--toc", stage / "book" / "_toc.yml")
    strict = ("--warningiserror", "--nitpick", "--keep-going")
    command = (sys.executable, "-c", _JUPYTER_BOOK, "build", stage, *config, *strict, "--builder", builder)
    return started(f"the pages as {builder}", *command, cwd=stage, quiet=quiet)


def _write_downloads(notebooks: Mapping[str, NotebookNode], folder: Path) -> None:
    """Each plain notebook, standing alone; and again in a script, which a page opened from disk may load."""
    for name, notebook in notebooks.items():
        text = writes(for_jupyter({name: notebook})[name])
        (folder / f"{name}.ipynb").write_text(text, "utf-8")
        (folder / f"{name}.ipynb.js").write_text(f'saveNotebook("{name}.ipynb", {json.dumps(text)})', "utf-8")


def _write_results(results: dict[str, Any], notebooks: Iterable[NotebookNode], folder: Path) -> None:
    results = results | {"parameters": values_of(*notebooks), "versions": reuse.versions()}
    (folder / "results.json").write_text(json.dumps(results, indent=1, ensure_ascii=False), "utf-8")


@dataclass(frozen=True)
class Job:
    """Chapters to run, with their values written in.

    ``fresh`` forbids reusing an earlier run. A chapter that runs ``alone`` also writes its trials, and its
    ``figures`` if that is "svg" or "pdf". The other fields are as for `run_chapters`.
    """

    notebooks: Mapping[str, NotebookNode]
    prepare: Prepare
    fresh: bool = False
    solutions: bool = True
    cores: int | None = None
    is_wanted: Callable[[], bool] = lambda: True
    alone: bool = False
    figures: str = ""

    def keys(self) -> dict[str, str]:
        context = reuse.surroundings(), self.solutions, self.alone, self.figures
        return {name: reuse.key_of(notebook, context) for name, notebook in self.notebooks.items()}

    def reusable(self, out: Path) -> dict[str, Any]:
        """The record of each chapter whose earlier run into ``out`` is still current."""
        earlier = {} if self.fresh else reuse.earlier_runs(out)
        return {
            name: earlier[name]
            for name, key in self.keys().items()
            if reuse.is_current(earlier.get(name), key, out)
        }

    def run(self, out: Path, into: Path) -> dict[str, NotebookNode]:
        """Each executed chapter, taken from ``out`` if it is current there. Their files go ``into``."""
        keys = self.keys()
        record = self.reusable(out)
        if record:
            print(f"Reusing {', '.join(record)}; --fresh runs everything", file=sys.stderr)
        if self.figures:
            (into / "figures").mkdir()
        for file in (file for run in record.values() for file in run["outputs"]):
            shutil.copyfile(out / file, into / file)
        to_run = {name: notebook for name, notebook in self.notebooks.items() if name not in record}
        variables = {"DISCFILT_ALONE": "1" if self.alone else "", "DISCFILT_FIGURES": self.figures}
        for name, run in run_chapters(to_run, self.prepare, self.cores, self.is_wanted, variables).items():
            saved = run.saved | take_drawings(run.notebook, self.figures)
            for file, content in saved.items():
                (into / file).write_bytes(content)
            notebook = run.notebook if self.solutions else without_solutions(run.notebook)
            outputs = {file: file_hash(into / file) for file in saved}
            record[name] = {
                "key": keys[name],
                "inputs": reuse.seal(run.inputs),
                "outputs": outputs,
                "notebook": notebook,
            }
        (into / reuse.RECORD).write_text(json.dumps(record), "utf-8")
        return {name: from_dict(record[name]["notebook"]) for name in keys}

    @property
    def saves(self) -> list[str]:
        values = values_of(*self.notebooks.values())
        files = {"detections.csv": values.get("photos"), "trials.csv": self.alone and "trials" in values}
        return [name for name, is_saved in (files | {"figures/": self.figures}).items() if is_saved]


def _changed_settings(name: str, notebook: NotebookNode, stored: Mapping[str, NotebookNode]) -> str:
    usual = values_of(stored[name])
    changes = [
        f"`{key}` is **{plain(value)}**" + (f", not {plain(usual[key])}" if usual[key] != "" else "")
        for key, value in values_of(notebook).items()
        if value != usual[key]
    ]
    return f"This run differs from the book's: {'; '.join(changes)}." if changes else ""


def make_book(out: Path, job: Job, pdf: bool = False, live: bool = False) -> Path:
    """Run some of the chapters, and render them with the rest as stored. Returns the opening page."""
    runtime = fetch_runtime() if live else None
    stored = read_chapters()
    expected = ["html/", "html/index.html", "results.json", *(f"notebooks/{name}.ipynb" for name in stored)]
    with (
        publishing(out, "book", expected + job.saves + ([PDF] if pdf else [])) as fresh,
        tempfile.TemporaryDirectory() as scratch,
    ):
        with _rendering(stage := Path(scratch), "html"):
            chapters = stored | job.run(out, fresh)
            if not job.solutions:
                chapters = {name: without_solutions(notebook) for name, notebook in chapters.items()}
            copy_sources("book", stage / "book", "slides")
            fill_templates(stage / "book", stage, chapters, stored)
            (stage / "book" / "index.md").replace(stage / "index.md")
            notices = {name: _changed_settings(name, notebook, stored) for name, notebook in chapters.items()}
            notices |= {name: STORED for name in BENCHMARKS if name not in job.notebooks}
            pages = {name: to_myst(notebook, notices[name], live=live) for name, notebook in chapters.items()}
            write_notebooks(pages, stage / "notebooks")
        shutil.copytree(stage / "_build" / "html", fresh / "html")  # a move would keep it private, on Windows
        if runtime:
            install_runtime(runtime, fresh / "html" / "_static" / "live")
        write_notebooks(for_jupyter(chapters), fresh / "notebooks")
        _write_downloads(chapters, fresh / "html" / "_sources" / "notebooks")
        results = {
            key: own | {"parameters": values_of(chapters[name])}
            for name, (key, own) in zip(chapters, all_results(chapters).items())
        }
        _write_results(results, (job.notebooks or stored).values(), fresh)
        if pdf:
            with _rendering(stage, "latex"):
                write_notebooks({name: for_print(page) for name, page in pages.items()}, stage / "notebooks")
            latex = stage / "_build" / "latex"
            run_tool("the PDF", "latexmk", "-pdf", "-interaction=nonstopmode", "-halt-on-error", cwd=latex)
            shutil.copyfile(latex / PDF, fresh / PDF)
    return out / "html" / "index.html"


def make_chapter(out: Path, job: Job) -> Path:
    """Run one chapter, and write its notebook, its page and its results. Returns the page."""
    [name] = job.notebooks
    expected = [f"{name}.ipynb", f"{name}.html", "results.json", "search.html", "genindex.html", *job.saves]
    with (
        publishing(
            out, f"run {name}", [*expected, "_images/", "_static/", f"_sources/{name}.ipynb"]
        ) as fresh,
        tempfile.TemporaryDirectory() as scratch,
    ):
        with _rendering(stage := Path(scratch), "html", quiet=bool(job.cores)):
            executed = job.run(out, fresh)
            copy_sources("book", stage / "book", "slides", "*.md")
            (stage / "book" / "_toc.yml").write_text(f"format: jb-article\nroot: {name}\n")
            write_figures(executed, stage / "figures")
            notice = _changed_settings(name, executed[name], read_chapters())
            write_notebooks({name: to_myst(executed[name], notice, alone=True)}, stage)
        ignored = shutil.ignore_patterns(".*", "index.html")
        shutil.copytree(stage / "_build" / "html", fresh, ignore=ignored, dirs_exist_ok=True)
        write_notebooks(for_jupyter(executed), fresh)
        _write_downloads(executed, fresh / "_sources")
        _write_results(results_of(executed[name]), executed.values(), fresh)
    return out / f"{name}.html"
