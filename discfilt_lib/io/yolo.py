"""YOLO pose: a text file for each photo, and perhaps a YAML file that describes the set."""

import re
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from .folders import files_under, full_path
from .marks import Mark, Marks
from .text import read_text

BOX = 5  # numbers before a row's points: its class, and its box's centre and size
Row = tuple[str, Path, list[float]]  # where it is, its file, and its numbers


def _swap(path: Path, old: str, new: str) -> Path:
    """The path with its last folder named ``old`` renamed, which leads from photos to labels and back."""
    return Path(re.sub(rf"(.*/){old}(/|$)", rf"\g<1>{new}\2", path.as_posix(), count=1))


def label_files(folder: Path) -> list[Path]:
    return [path for path in files_under(folder) if path.suffix == ".txt" and path.name != "classes.txt"]


def all_label_files(folder: Path) -> list[Path]:
    """Those in any folder named ``labels``, at or under this one."""
    return [path for path in label_files(folder) if "labels" in path.relative_to(folder.parent).parts]


def _find(listed: str, roots: list[Path]) -> Path | None:
    """A listed folder or file. The list may be from another machine, so we try each tail of its path."""
    parts = PureWindowsPath(listed).as_posix().split("/")
    places = (full_path(root / "/".join(parts[k:])) for k in range(len(parts)) for root in roots)
    return next(
        (place for place in places if place.exists() or _swap(place, "images", "labels").exists()), None
    )


def _listed_files(document: dict[str, Any], roots: list[Path], marks: Marks) -> dict[Path, str | None]:
    """The label files that the set lists, each with its split."""
    files: dict[Path, str | None] = {}
    for split in ("test", "val", "train"):  # a file that is listed twice trains
        for listed in np.ravel(document.get(split) or []):
            place = _find(str(listed), roots)
            if place is None:
                marks.skipped["listed folders that are not there"] += 1
            elif place.is_file():  # a list of photos; one with no label file is background
                photos = (
                    _find(line, [place.parent, *roots]) for line in read_text(place).splitlines() if line
                )
                labels = (_swap(photo, "images", "labels").with_suffix(".txt") for photo in photos if photo)
                files |= dict.fromkeys(filter(Path.is_file, labels), split)
            else:
                files |= dict.fromkeys(label_files(_swap(place, "images", "labels")), split)
    return files


def _rows(files: Iterable[Path]) -> list[Row]:
    rows = []
    for file in files:
        for number, line in enumerate(read_text(file).splitlines(), 1):
            where = f"{file}, row {number}"
            try:
                rows.append((where, file, [float(cell) for cell in line.split()]))
            except ValueError:
                raise ValueError(f"{where}: expected only numbers, got {line!r}") from None
    return [row for row in rows if row[2]]


def _likeliest_shape(rows: list[Row], path: Path) -> tuple[int, int]:
    """With no YAML file: the points, and the numbers to each, that put the most points in their boxes."""
    length = len(rows[0][2])
    table = np.array([numbers for *_, numbers in rows if len(numbers) == length])
    shares = {}
    for width in sorted((3, 2), key=lambda width: (length - BOX) % width):  # the first wins a tie
        count, spare = divmod(length - BOX, width)
        if count > 0 and spare < 2:
            xy = table[:, BOX : length - spare].reshape(-1, count, width)[..., :2]
            inside = (abs(xy - table[:, None, 1:3]) < 0.6 * table[:, None, 3:5] + 0.01).all(axis=2)
            shares[count, width] = inside.sum() / xy.any(axis=2).sum().clip(1)
    if max(shares.values(), default=0) < 0.8:
        raise ValueError(
            f"{path}: its rows do not look like YOLO pose, which has a class, a box and then points in that "
            "box. If they are, add a data.yaml with kpt_shape: [points, numbers to a point]"
        )
    return max(shares, key=shares.__getitem__)


def read_yolo(document: dict[str, Any], path: Path) -> Marks:
    """The set that a YAML file at ``path`` lists; or, with no ``document``, all in the folder ``path``."""
    here = full_path(path).parent if document else full_path(path)
    stated = full_path(here / str(document.get("path") or ""))
    roots = [stated, here, path.resolve().parent] if document else [here]
    marks = Marks([stated if stated.is_dir() else here], has_slots=True)
    files = _listed_files(document, roots, marks) or dict.fromkeys(all_label_files(marks.folders[0]))
    rows = _rows(sorted(files))
    if not rows:
        return marks
    count, width = document.get("kpt_shape") or _likeliest_shape(rows, path)
    names = document.get("names") or {int(numbers[0]): int(numbers[0]) for *_, numbers in rows}
    classes = dict(enumerate(names)) if isinstance(names, list) else names
    end = BOX + count * width
    for where, file, numbers in rows:
        kind = int(numbers[0])
        if len(numbers) - end not in (0, 1) or kind != numbers[0]:
            raise ValueError(f"{where}: expected a class, a box and {count} points of {width} numbers")
        prefix = f"{classes.get(kind, kind)} " if len(classes) > 1 else ""
        parts = (document.get("kpt_names") or {}).get(kind) or [f"point {k + 1}" for k in range(count)]
        image = str(_swap(file, "labels", "images").with_suffix(""))
        for part, (x, y, *v) in zip(parts, np.reshape(numbers[BOX:end], (count, width)), strict=True):
            flags = dict(zip(["v"], v)) | dict(zip(["confidence"], numbers[end:]))
            marks.add(
                Mark(where, image, f"{prefix}{part}", x, y, flags, where, split=files[file], fractions=True)
            )
    return marks
