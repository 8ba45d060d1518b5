"""A Sphinx extension that indexes the prose of each section, for ``book/_static/searchtools.js``."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes

_NO_PROSE = (nodes.section, nodes.literal_block, nodes.math_block, nodes.raw, nodes.Invisible)


def _words(node: Any) -> Iterator[str]:
    for child in node.children:
        if isinstance(child, nodes.Text):
            yield child.astext()
        elif not isinstance(child, _NO_PROSE) and child.tagname != "desc":  # API entries stand alone
            yield from _words(child)
            yield "" if isinstance(child, nodes.Inline) else " "


def setup(app: Any) -> None:
    sections: list[dict[str, str]] = []

    def collect(_: Any, doctree: Any, page: str) -> None:
        for section in doctree.findall(nodes.section) if app.builder.format == "html" else []:
            title, text = (" ".join("".join(_words(node)).split()) for node in (section[0], section))
            about = {"page": page, "chapter": app.env.titles[page].astext(), "anchor": section["ids"][0]}
            numbers = app.env.toc_fignumbers.get(page, {}).get("figure", {})
            for figure in (child for child in section.children if isinstance(child, nodes.figure)):
                text += "".join(
                    f" Fig. {'.'.join(map(str, numbers[key]))}" for key in figure["ids"] if key in numbers
                )
            paragraphs = (child for child in section.children if isinstance(child, nodes.paragraph))
            terms = ", ".join(bold.astext() for each in paragraphs for bold in each.findall(nodes.strong))
            sections.append(about | {"title": title, "text": text.removeprefix(title), "terms": terms})
            for entry in (child for child in section.children if child.tagname == "desc"):
                if entry[0]["ids"]:
                    own = {"anchor": entry[0]["ids"][0], "title": entry[0]["fullname"]}
                    sections.append(about | own | {"text": "".join(_words(entry[1]))})

    def write(*_: Any) -> None:
        if app.builder.format == "html":
            Path(app.outdir, "searchindex.js").write_text(
                f"const SECTIONS = {json.dumps(sections)};", "utf-8"
            )

    app.connect("doctree-resolved", collect)
    app.connect("build-finished", write)
