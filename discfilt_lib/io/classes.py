"""What the values in masks are called, and which of them are no class."""

import re
from collections.abc import Set
from pathlib import Path

from PIL import ImageColor

from .masks import VOC_VOID, Value
from .text import read_text

UNLABELLED = "unlabelled"


def voids(values: Set[Value | None]) -> set[Value | None]:
    """The customary values for "not labelled": Pascal VOC's void colour, and 255 among class numbers."""
    numbers = [value for value in values if isinstance(value, int) and 0 < value != 255]
    return {
        value for value in values if value == VOC_VOID or (value == 255 and max(numbers, default=33) <= 32)
    }


def read_class_names(path: Path) -> dict[Value | None, str]:
    """The lines of ``classes.txt``, such as "3 sky", "3: sky" or "#80ff00 grass", by value."""
    names: dict[Value | None, str] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip():
            continue
        match = re.fullmatch(
            r"(\d+|#[0-9a-f]{3}|#[0-9a-f]{6})[\s,;:=.)|–—-]+(\S.*)", line.strip(), re.IGNORECASE
        )
        if not match:
            raise ValueError(f"{path}, line {number}: expected a value and a name, such as '3 sky'")
        key = match[1]
        name = " ".join(match[2].strip("\"'").split())
        colour = ImageColor.getrgb(key)[:3] if key.startswith("#") else (int(key),)
        value = colour[0] if len(set(colour)) == 1 else colour
        if re.fullmatch(r"[\W_]*((un|not )label?led|void|ignored?)[\W_]*", name, re.IGNORECASE):
            name = UNLABELLED
        if names.setdefault(value, name) != name:
            raise ValueError(f"{path}, line {number}: {key} is already named {names[value]!r}")
    return names
