"""Read results and figures out of executed notebooks."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from ..sources import DRAWING_MIME, RESULT_MIME
from .chapters import has_tag, short_name

_SUFFIXES = {"image/png": "png", "image/jpeg": "jpg"}


@dataclass(frozen=True)
class Figure:
    """A captioned picture. ``slider`` is the HTML that replaces it on screen, if any."""

    name: str
    alt: str
    caption: str
    file: str
    content: bytes
    slider: str


def evidence_anchor(cell: NotebookNode) -> str:
    """The name by which the verdicts page links to a cell's verdicts."""
    return f"evidence-{cell.id.lower()}"


def results_of(notebook: NotebookNode) -> dict[str, Any]:
    """What a notebook recorded. Headlines accumulate, and so do verdicts, each with its anchor."""
    results: dict[str, Any] = {}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            for key, value in output.get("data", {}).get(RESULT_MIME, {}).items():
                if key == "verdicts":
                    value = results.get(key, []) + [row | {"section": evidence_anchor(cell)} for row in value]
                results[key] = results.get(key, {}) | value if key == "headline" else value
    return results


def all_results(notebooks: Mapping[str, NotebookNode]) -> dict[str, dict[str, Any]]:
    """Each chapter's results, by its short name."""
    return {short_name(name): results_of(notebook) for name, notebook in notebooks.items()}


def figures_of(notebook: NotebookNode) -> dict[str, Figure]:
    """Each picture that a caption cell follows, by the caption's name."""
    figures = {}
    for cell, caption in zip(notebook.cells, notebook.cells[1:]):
        bundles = [output.get("data", {}) for output in cell.get("outputs", [])]
        pictures = [(data, mime) for data in bundles for mime in _SUFFIXES if mime in data]
        if pictures and has_tag(caption, "caption"):
            data, mime = pictures[0]
            name = caption.metadata["name"]
            text = " ".join(caption.source.split()).removeprefix("*").removesuffix("*")
            file = f"{name}.{_SUFFIXES[mime]}"
            content = base64.b64decode(data[mime])
            figures[name] = Figure(
                name, caption.metadata["alt"], text, file, content, data.get("text/html", "")
            )
    return figures


def take_drawings(notebook: NotebookNode, kind: str) -> dict[str, bytes]:
    """Remove the figures as SVG or PDF from a notebook, and return the captioned ones by their paths."""
    files = {}
    for cell, caption in zip(notebook.cells, [*notebook.cells[1:], notebook.cells[0]]):
        for output in cell.get("outputs", []):
            drawing = output.get("data", {}).pop(DRAWING_MIME, None)
            if drawing and has_tag(caption, "caption"):
                files[f"figures/{caption.metadata['name']}.{kind}"] = base64.b64decode(drawing)
    return files


def write_figures(notebooks: Mapping[str, NotebookNode], folder: Path) -> dict[str, Figure]:
    """Save every chapter's figures into a folder."""
    figures = {name: figure for nb in notebooks.values() for name, figure in figures_of(nb).items()}
    folder.mkdir(parents=True, exist_ok=True)
    for figure in figures.values():
        (folder / figure.file).write_bytes(figure.content)
    return figures
