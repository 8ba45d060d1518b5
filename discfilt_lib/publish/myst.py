"""Turn a plain notebook's tags and links into the book's figures, exercises and citations."""

import re
from collections.abc import Iterator
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from ..sources import RESULT_MIME
from .chapters import has_tag
from .links import cite, unlink_files
from .outputs import Figure, evidence_anchor, figures_of

WHERE_TO_WRITE = (
    "Write your answer in this chapter's notebook: take it with the download button at the top of the page, "
    "open it in JupyterLab, and run the cells down to the check."
)


def figure_directive(figure: Figure, named: bool = True) -> str:
    """A figure in MyST. Print gets a slider's still picture, which the style sheet hides on screen."""
    options = f":name: {figure.name}\n" if named else ""
    if figure.slider:
        options += ":figclass: slider-still\n"
    text = f'```{{figure}} /figures/{figure.file}\n:alt: "{figure.alt}"\n{options}\n{figure.caption}\n```'
    return f"```{{raw}} html\n{figure.slider}\n```\n\n{text}" if figure.slider else text


def _fold(cell: NotebookNode, prompt: str) -> None:
    cell.metadata.update(
        tags=sorted({"hide-input", *cell.metadata.tags}), mystnb={"code_prompt_show": prompt}
    )


def _split_outputs(cell: NotebookNode, captioned: bool) -> Iterator[NotebookNode]:
    """A code cell, then its computed prose as cells of their own."""
    prose = []
    kept = []
    for output in cell.outputs:
        data = output.get("data", {})
        if "text/markdown" in data:
            prose.append(data["text/markdown"])
        elif RESULT_MIME not in data and not (captioned and any(key.startswith("image/") for key in data)):
            kept.append(output)
    if verdicts := [k for k, text in enumerate(prose) if text.startswith("> **")]:
        prose[verdicts[0]] = f"({evidence_anchor(cell)})=\n{prose[verdicts[0]]}"
    if has_tag(cell, "check"):  # what it says of a blank is no news
        kept = []
        _fold(cell, "Show the check")
    if has_tag(cell, "parameters"):
        _fold(cell, "Show the settings")
    if has_tag(cell, "setup"):
        _fold(cell, "Show the imports and set-up")
    if kept or (cell.source and not has_tag(cell, "remove-input")):
        yield NotebookNode(cell | {"outputs": kept})
    yield from map(new_markdown_cell, prose)


def _raw(**by_format: str) -> NotebookNode:
    return new_markdown_cell(
        "\n\n".join(f"```{{raw}} {name}\n{text}\n```" for name, text in by_format.items())
    )


def _cells(notebook: NotebookNode, live: bool) -> Iterator[NotebookNode]:
    figures = figures_of(notebook)
    for cell, following in zip(notebook.cells, [*notebook.cells[1:], new_markdown_cell()]):
        if cell.cell_type == "code":
            yield from _split_outputs(cell, has_tag(following, "caption"))
            if has_tag(cell, "blank"):
                yield _raw(
                    html=f'<p class="where-to-write"{" data-live" if live else ""}>{WHERE_TO_WRITE}</p>'
                )
        elif has_tag(cell, "caption"):
            if figure := figures.get(cell.metadata["name"]):
                yield new_markdown_cell(figure_directive(figure))
        elif heading := re.match(r"\*\*((Exercise|Solution) .+?)\.?\*\*\s*", cell.source, re.DOTALL):
            title = " ".join(heading[1].split())
            text = cell.source[heading.end() :]
            if heading[2] == "Solution":
                yield _raw(
                    html=f'<details class="solution"><summary>{title}</summary>',
                    latex=rf"\par\needspace{{4\baselineskip}}\textbf{{{title}}}",
                )
            else:
                text = f"````{{admonition}} {title}\n:class: exercise\n\n{text}\n````"
            yield new_markdown_cell(text)
        else:
            yield cell
        if has_tag(cell, "solution") and not has_tag(following, "solution"):
            yield _raw(html="</details>")


def to_myst(
    notebook: NotebookNode, notice: str = "", alone: bool = False, live: bool = False
) -> NotebookNode:
    """A copy for Sphinx, with ``notice`` under its title. A chapter ``alone`` has no pages to link to."""
    page = deepcopy(notebook)
    page.cells = list(_cells(page, live))
    if notice:
        title, _, opening = page.cells[0].source.partition("\n")
        page.cells[0].source = f"{title}\n\n```{{note}}\n{notice}\n```\n{opening}"
    for cell in page.cells:
        if cell.cell_type == "markdown":
            cell.source = unlink_files(cell.source) if alone else cite(cell.source)
    return page


def for_print(page: NotebookNode) -> NotebookNode:
    """A copy of a page without its folded code, since paper cannot fold."""
    copy = deepcopy(page)
    for cell in copy.cells:
        if has_tag(cell, "hide-input"):
            cell.metadata.tags = ["remove-input"]
    return copy
