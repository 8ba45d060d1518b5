"""Find the chapters, and check parameters against what their notebooks declare."""

import ast
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..sources import source_root

Value = bool | int | float | str
BENCHMARKS = ("12_public_benchmarks", "13_across_objects")  # their data is a separate download
_DECLARATION = re.compile(r"^(\w+) = (.+)  # (.+)$", re.MULTILINE)
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _suggest(word: str, options: Iterable[str]) -> str:
    return "".join(f" Did you mean {match}?" for match in get_close_matches(word, list(options), 1, 0.5))


@dataclass(frozen=True)
class Parameter:
    """A line of a parameters cell. Its comment may end in a range, [2..9], or choices, {a, b}."""

    name: str
    default: Value
    help: str

    def parse(self, text: str) -> Value:
        """The value that ``text`` spells, if it has the default's type and is allowed."""
        kind = type(self.default)
        try:
            value = _TRUTH[text.lower()] if kind is bool else kind(text)
        except KeyError, ValueError:
            needed = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
            raise ValueError(f"{self.name} must be {needed}, not {text!r}") from None
        if bounds := re.search(r"\[(\S+)\.\.(\S+)\]$", self.help):
            if not (math.isfinite(float(text)) and float(bounds[1]) <= float(text) <= float(bounds[2])):
                raise ValueError(f"{self.name} must be from {bounds[1]} to {bounds[2]}, not {text}")
            if ", odd [" in self.help and int(text) % 2 == 0:
                raise ValueError(f"{self.name} must be odd, not {text}")
        if (choices := re.search(r"\{(.+)\}$", self.help)) and text not in (words := choices[1].split(", ")):
            raise ValueError(f"{self.name} must be one of {choices[1]}, not {text!r}.{_suggest(text, words)}")
        return value


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def short_name(chapter: str) -> str:
    """The name without its number."""
    return chapter.partition("_")[2]


def read_chapters(folder: Path | None = None) -> dict[str, NotebookNode]:
    """Notebooks by name, in order: the stored ones unless ``folder`` is given."""
    paths = sorted((folder or source_root() / "notebooks").glob("[0-9][0-9]_*.ipynb"))
    return {path.stem: nbformat.v4.reads(path.read_text("utf-8")) for path in paths}


def write_notebooks(notebooks: Mapping[str, NotebookNode], folder: Path) -> None:
    """Save each notebook under its name."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, notebook in notebooks.items():
        nbformat.write(notebook, folder / f"{name}.ipynb")


def find_chapter(word: str, names: Sequence[str]) -> str:
    """The chapter meant by its number, its name, or a word of its name."""
    word = Path(word).stem.lower().replace("-", "_")
    exact = [name for name in names if word.zfill(2) in (name, name[:2], short_name(name))]
    matches = exact or [name for name in names if word in name]
    if len(matches) != 1:
        hint = "" if matches else _suggest(word, map(short_name, names))
        raise ValueError(
            f"{word!r} does not name one chapter.{hint} Choose from {', '.join(matches or names)}"
        )
    return matches[0]


def parameters_of(*notebooks: NotebookNode) -> dict[str, Parameter]:
    """The parameters that the notebooks declare."""
    source = "\n".join(cell.source for nb in notebooks for cell in nb.cells if has_tag(cell, "parameters"))
    lines = re.findall(_DECLARATION, source)
    return {name: Parameter(name, ast.literal_eval(default), comment) for name, default, comment in lines}


def values_of(*notebooks: NotebookNode) -> dict[str, Value]:
    """The value that the notebooks give to each of their parameters."""
    return {name: parameter.default for name, parameter in parameters_of(*notebooks).items()}


def with_values(notebook: NotebookNode, values: Mapping[str, Value]) -> NotebookNode:
    """A copy with the values written into its parameters cell, where a reader can see and edit them."""

    def rewrite(line: re.Match[str]) -> str:
        return f"{line[1]} = {values[line[1]]!r}  # {line[3]}" if line[1] in values else line[0]

    copy = deepcopy(notebook)
    for cell in copy.cells:
        if has_tag(cell, "parameters"):
            cell.source = _DECLARATION.sub(rewrite, cell.source)
    return copy


def parse_parameters(pairs: Iterable[Sequence[str]], declared: Mapping[str, Parameter]) -> dict[str, Value]:
    """Typed values for (name, text) pairs, each of which must be declared, and given once."""
    values = {}
    for name, text in pairs:
        if name not in declared:
            raise ValueError(f"nothing that would run has a parameter {name!r}.{_suggest(name, declared)}")
        if name in values:
            raise ValueError(f"-p {name} is given twice; to compare values, use `discfilt sweep`")
        values[name] = declared[name].parse(text)
    return values
