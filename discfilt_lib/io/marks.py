"""What every label format is read into, before its flags, boxes and photos are looked at."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .shapes import Outline, outline_of

CLUTTER = "clutter"
MAX_LABELS = 100_000
COLUMNS = ["image", "part", "x", "y"]
BLANK = ("", "nan", "na", "<na>", "null", "none")
_NO_PLACE = re.compile(r"0([.,]0*)? 0([.,]0*)?|-1([.,]0*)? -1([.,]0*)?")  # as tools write it


def is_blank(value: Any) -> bool:
    return str(value).strip().casefold() in BLANK


@dataclass
class Mark:
    """One point of a label file, as written there."""

    where: str  # the file and row, for messages
    image: str
    part: Any
    x: Any = 0
    y: Any = 0
    flags: Mapping[Any, Any] = field(default_factory=dict)  # all else that the file says of it
    object: Any = None  # tells apart the objects in one photo, where the file does
    declared: tuple[Any, Any] = (None, None)  # the photo's (width, height) according to the file
    split: Any = None  # "train", "val" or "test", where the file says
    visible: bool = True  # False: the part is there, but this is no view of it
    box: float = np.nan  # the longer side of the shape that was drawn, if any
    outline: Outline | None = None  # the rectangle round that shape
    y_up: bool = False  # whether y counts from the bottom
    fractions: bool = False  # whether x and y are shares of the photo's width and height


@dataclass
class Marks:
    """A label file's points, the folders in which its photos may be, and what it holds that we cannot use."""

    folders: Sequence[Path]
    has_slots: bool = False  # every object lists every part, so an unlabelled one is no news
    points: list[Mark] = field(default_factory=list)
    parts: dict[Any, None] = field(default_factory=dict)  # in the order in which the file names them
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def add(self, mark: Mark) -> None:
        """Keep a mark, unless it was never placed."""
        self.parts[mark.part] = None
        if len(self.points) == MAX_LABELS:
            raise ValueError(f"{mark.where}: more than {MAX_LABELS:,} labels; use a subset")
        if not (is_blank(mark.x) and is_blank(mark.y) or _NO_PLACE.fullmatch(f"{mark.x} {mark.y}")):
            self.points.append(mark)
        elif not self.has_slots:
            self.skipped["parts with no place"] += 1

    def add_shape(self, mark: Mark, kind: str, corners: Any, rotation: Any = 0) -> None:
        """Keep a "point", or a "rectangle", "circle" or "polygon" by its centre. Others are skipped."""
        if kind not in ("point", "rectangle", "circle", "polygon"):
            self.skipped["shapes that mark no point"] += 1
            return
        try:
            points = np.array(corners, float).reshape(-1, 2) @ (1, 1j)
            centre = points[0]
            if kind != "point":
                centre, mark.outline = outline_of(kind, points, float(rotation))
                mark.box = mark.outline.longer_side
        except ValueError, IndexError:
            raise ValueError(f"{mark.where}: a coordinate is missing or not a number") from None
        mark.x = centre.real
        mark.y = centre.imag
        self.add(mark)
