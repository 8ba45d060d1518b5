"""Fill the pages and slides in ``book/`` with the chapters' results, and hand them to Sphinx."""

import math
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import jinja2
from nbformat import NotebookNode

from .. import report
from ..parts.claims import basis_title
from ..report.markup import number, plain, with_interval
from ..sources import source_root
from .chapters import parameters_of
from .links import cite
from .myst import figure_directive
from .outputs import all_results, write_figures


def fill_templates(
    templates: Path, stage: Path, notebooks: Mapping[str, NotebookNode], stored: Mapping[str, NotebookNode]
) -> None:
    """Fill each Markdown file under ``templates`` in place, and save the figures into ``stage``."""
    figures = write_figures(notebooks, stage / "figures")
    results = all_results(notebooks)
    environment = jinja2.Environment(
        "<%",
        "%>",
        "<<",
        ">>",
        "<#",
        "#>",
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"plain": plain, "f": number}
    environment.globals |= results | {
        "results": results,
        "with_interval": with_interval,
        "public_names": lambda package: import_module(package).__all__,
        "figure": lambda name: figure_directive(figures[name], named=False),
        "picture": lambda name: f"![{figures[name].alt}](figures/{figures[name].file})",
        "parameters": {name: parameters_of(notebook) for name, notebook in stored.items()},
        "benchmark_results": report.benchmark_results,
        "by_claim": report.by_claim,
        "region": report.region,
        "verdict_in_words": report.verdict_in_words,
        "basis_title": basis_title,
        "inf": math.inf,
    }
    for page in templates.rglob("*.md"):
        page.write_text(cite(environment.from_string(page.read_text("utf-8")).render()) + "\n", "utf-8")


def copy_sources(name: str, target: Path, *skipped: str) -> None:
    """A writable copy of a folder of the book's sources."""
    shutil.copytree(
        source_root() / name,
        target,
        ignore=shutil.ignore_patterns(".*", "_build", *skipped),
        copy_function=shutil.copyfile,
    )


@contextmanager
def started(what: str, *command: str | Path, cwd: Path | None = None, quiet: bool = False) -> Iterator[None]:
    """Start a build tool that waits for its input to end. Leaving the block lets it run, as `run_tool`."""
    env = os.environ | {"DOCUTILSCONFIG": "", "MATPLOTLIBRC": os.devnull}  # the user's own settings stay out
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=cwd, env=env, text=True, errors="replace", **pipes) as tool:
        try:
            yield
            if not quiet:
                print(f"Making {what}", file=sys.stderr)
            output = tool.communicate()[0]
        finally:
            tool.kill()
    if tool.returncode:
        lines = re.sub(r"\x1b\[[0-9;]*m", "", output).splitlines()
        complaints = [line for line in lines if re.search(r"WARNING|ERROR|^!|[Ee]rror:|^l\.\d+", line)]
        raise ValueError("\n".join([f"could not make {what}:", *(complaints or lines)[-20:]]))


def run_tool(what: str, *command: str | Path, cwd: Path | None = None) -> None:
    """Run a build tool quietly, and pass its complaints on if it fails."""
    with started(what, *command, cwd=cwd):
        pass


def plain_page(template: str, **values: Any) -> str:
    """One of the small pages in ``templates/``, with every value escaped."""
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.get_template(template).render(values)
