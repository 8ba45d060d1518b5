"""Student notebooks: the chapters without their solutions."""

from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from .chapters import BENCHMARKS, has_tag, read_chapters, write_notebooks
from .folder import publishing
from .links import for_jupyter


def without_solutions(notebook: NotebookNode) -> NotebookNode:
    """A copy with no solution cells."""
    copy = deepcopy(notebook)
    copy.cells = [cell for cell in copy.cells if not has_tag(cell, "solution")]
    return copy


def _with_room(notebook: NotebookNode) -> NotebookNode:
    """Each solution gives way to empty cells of the kinds that it had, unless there is a blank to fill."""
    cells = []
    is_blank = False
    for cell in notebook.cells:
        is_blank = has_tag(cell, "blank") or (is_blank and not has_tag(cell, "exercise"))
        if not has_tag(cell, "solution"):
            cells.append(cell)
        elif not is_blank and cell.cell_type == "code":
            cells.append(new_code_cell("# Your code", id=cell.id))
        elif not is_blank:
            cells.append(new_markdown_cell("*Your answer*", id=cell.id))
    return NotebookNode(notebook | {"cells": cells})


def make_handout(out: Path) -> Path:
    """Write each chapter that has exercises, with room for the answers."""
    notebooks = {name: _with_room(nb) for name, nb in read_chapters().items() if name not in BENCHMARKS}
    with publishing(out, "handout", (f"{name}.ipynb" for name in notebooks)) as fresh:
        write_notebooks(for_jupyter(notebooks), fresh)
    return out
