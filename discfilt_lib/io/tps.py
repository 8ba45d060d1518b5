"""TPS landmark files, as tpsDig and geomorph save them."""

import re
from itertools import pairwise, takewhile
from pathlib import Path

from .locating import export_folders
from .marks import Mark, Marks


def read_tps(text: str, path: Path) -> Marks:
    """Each specimen's landmarks, as "point 1" and so on. Its y runs up, and SCALE is not applied."""
    marks = Marks(export_folders(path), has_slots=True)
    lines = [line.strip() for line in text.splitlines()]
    starts = [row for row, line in enumerate(lines) if re.match(r"LM3?\s*=", line, re.IGNORECASE)]
    for start, stop in pairwise([*starts, len(lines)]):
        rows = [(f"{path}, row {row + 1}", lines[row]) for row in range(start, stop) if lines[row]]
        pairs = (line.partition("=") for _, line in rows)
        entries = {key.strip().upper(): value.strip() for key, _, value in pairs}
        image = entries.get("IMAGE") or entries.get("ID")
        if not entries.get("LM", "").isdecimal() or not image:
            raise ValueError(f"{rows[0][0]}: a specimen needs LM= with its number of 2-D points, and IMAGE=")
        points = list(takewhile(lambda row: "=" not in row[1], rows[1:]))
        if len(points) != int(entries["LM"]):
            raise ValueError(f"{rows[0][0]}: LM={entries['LM']}, but {len(points)} points follow")
        marks.skipped["curves and outlines"] += "CURVES" in entries or "OUTLINES" in entries
        for number, (where, line) in enumerate(points, 1):
            if len(xy := line.replace(",", ".").split()) != 2:
                raise ValueError(f"{where}: expected x and y, got {line!r}")
            marks.add(Mark(where, image, f"point {number}", xy[0], xy[1], object=start, y_up=True))
    return marks
