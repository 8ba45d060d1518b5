"""Make a chapter's links work wherever it goes: in the book, or in a folder of notebooks."""

import re
from collections.abc import Mapping
from copy import deepcopy

from nbformat import NotebookNode

from .chapters import has_tag

# A link whose bracket is escaped is a user's text, and is left alone.
_CITATION = re.compile(r"(?<!\\)\[([^\[\]]+)\]\([./\w]*references\.md#(\w+)\)")
_LOCAL_LINK = re.compile(r"(?<!\\)\[([^\[\]]+)\]\((?!\))([./\w]+\.(?:md|ipynb))?(?:#([\w-]+))?\)")


def cite(text: str) -> str:
    """Point each citation at its entry in the bibliography, keeping the author's wording."""
    return _CITATION.sub(r"[\1](#ref-\2)", text)


def unlink_files(text: str) -> str:
    """Keep only the words of links to other files, for a page that stands alone."""
    return _LOCAL_LINK.sub(lambda link: link[1] if link[2] else link[0], text)


def headings_of(cell: NotebookNode) -> dict[str, str]:
    """A cell's section headings, by their anchors in the book."""
    headings = re.findall(r"(?m)^#{2,3} (.+)", cell.source) if cell.cell_type == "markdown" else []
    return {re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")): heading for heading in headings}


def for_jupyter(notebooks: Mapping[str, NotebookNode]) -> dict[str, NotebookNode]:
    """Copies that link only to each other, with the anchors that JupyterLab gives to headings."""
    anchors = {
        f"{name}.ipynb": {
            key: text.replace(" ", "-") for cell in nb.cells for key, text in headings_of(cell).items()
        }
        for name, nb in notebooks.items()
    }

    def relinked(text: str, own: str) -> str:
        def rewrite(link: re.Match[str]) -> str:
            if (file := link[2] or own) not in anchors:
                return link[1]
            return f"[{link[1]}]({link[2] or ''}{f'#{anchors[file][link[3]]}' if link[3] else ''})"

        return _LOCAL_LINK.sub(rewrite, text)

    copies = deepcopy(dict(notebooks))
    for name, notebook in copies.items():
        for cell in notebook.cells:
            if not has_tag(cell, "parameters"):  # code too, since it writes prose
                cell.source = relinked(cell.source, f"{name}.ipynb")
            for data in (output.get("data", {}) for output in cell.get("outputs", [])):
                if "text/markdown" in data:
                    data["text/markdown"] = relinked(data["text/markdown"], f"{name}.ipynb")
    return copies
