"""Label files that are tables: plain CSV and DeepLabCut's."""

import csv
import json
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from pathlib import Path

from .folders import ORIGINALS, full_path
from .marks import COLUMNS, Mark, Marks
from .tables import restore
from .text import read_text

Row = tuple[int, list[str]]
TITLE_ROWS = 50
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d?[.,]\d{3}")


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        if any(cells := [cell.strip() for cell in cells]):
            yield reader.line_num, cells


def read_spreadsheet(text: str, path: Path) -> Marks | None:
    """Find the header, under whichever delimiter shows one, and read the rows beneath it, if any."""
    lacking = None
    for delimiter in ",;\t|":
        rows = _rows(text, delimiter)
        for line, cells in islice(rows, TITLE_ROWS):
            header = [cell.casefold() for cell in cells]
            absent = [name for name in COLUMNS if name not in header]
            if not absent:
                return _settle_decimal_mark(_plain(header, rows, path), delimiter)
            if header[0] == "scorer":
                return _settle_decimal_mark(_deeplabcut(rows, path), delimiter)
            if len(absent) <= 2:
                lacking = f"{path}, row {line}: the header lacks the column {' and the column '.join(absent)}"
    if lacking:
        raise ValueError(f"{lacking}. A table of labels has the columns image,part,x,y")
    return None


def _fill(cells: list[str], width: int, where: str) -> list[str]:
    if any(cells[width:]):
        raise ValueError(f"{where}: more cells than the header has; quote any that hold the delimiter")
    return (cells + [""] * width)[:width]


def _plain(header: list[str], rows: Iterator[Row], path: Path) -> Marks:
    if repeated := [name for name in COLUMNS if header.count(name) > 1]:
        raise ValueError(f"{path}: the header has more than one column named {repeated[0]}")
    marks = Marks([path.parent])
    beside = path.with_name(ORIGINALS)  # if these are our own detections, corrected
    originals = json.loads(read_text(beside)) if beside.is_file() else {}
    for line, cells in rows:
        where = f"{path}, row {line}"
        row = dict(zip(header, _fill(cells, len(header), where)))
        image, part, x, y = (restore(row[name]) for name in COLUMNS)
        if [cell.casefold() for cell in (image, part, x, y)] != COLUMNS:  # files joined end to end
            image = originals.get(image, image)
            marks.add(Mark(where, image, part, x, y, row, row.get("object"), split=row.get("split")))
    return marks


def _deeplabcut(rows: Iterator[Row], path: Path) -> Marks:
    headers = {}
    for _, cells in islice(rows, 3):
        headers[cells[0].casefold()] = cells
        if "coords" in headers:
            break
    coords = [cell.casefold() for cell in headers.get("coords", [])]
    if "bodyparts" not in headers or "x" not in coords:
        raise ValueError(f"{path} starts like a DeepLabCut file but lacks the rows bodyparts and coords")
    columns = [i for i, name in enumerate(coords[:-1]) if name == "x" and coords[i + 1] == "y"]
    here = full_path(path).parent
    project = here.parent.parent
    marks = Marks([project, here] if here.parent.name == "labeled-data" else [here, project], has_slots=True)
    animals = headers.get("individuals", [""] * len(coords))
    for line, cells in rows:
        where = f"{path}, row {line}"
        cells = _fill(cells, len(coords), where)
        image = "/".join(filter(None, cells[: coords.index("x")])).replace("\\", "/")
        beside = here / Path(image).name  # in a folder that was taken out of its project
        if beside.is_file() and not any((folder / image).is_file() for folder in marks.folders):
            image = str(beside)
        for i in columns:
            flags = dict(zip(coords[i + 2 : i + 3], cells[i + 2 :]))
            marks.add(Mark(where, image, headers["bodyparts"][i], cells[i], cells[i + 1], flags, animals[i]))
    return marks


def _settle_decimal_mark(marks: Marks, delimiter: str) -> Marks:
    """Rewrite coordinates with a decimal point. The rest of the file decides what "1,234" means."""
    cells = [cell for mark in marks.points for cell in (mark.x, mark.y)]
    sure = (cell for cell in cells if not _THOUSANDS_OR_DECIMAL.fullmatch(cell))
    used = {found[1] for cell in sure if (found := re.search(r"([.,])\d+$", cell))}
    if not used and delimiter != ";" and not any("," in cell for cell in cells):
        used = {"."}

    def rewrite(cell: str, where: str) -> str:
        if _THOUSANDS_OR_DECIMAL.fullmatch(cell):
            if len(used) != 1:
                raise ValueError(
                    f"{where}: {cell!r} could be a decimal or in thousands; "
                    "save the coordinates with one decimal place and no thousands separator"
                )
            return cell.replace(",", ".") if cell[-4] in used else cell[:-4] + cell[-3:]
        if grouped := re.fullmatch(r"([1-9]\d?)[.,'’\s](\d{3})(?:[.,](\d+))?", cell):
            return f"{grouped[1]}{grouped[2]}.{grouped[3] or 0}"
        return cell.replace(",", ".") if re.fullmatch(r"[-+]?\d*,\d+([eE][-+]?\d+)?", cell) else cell

    for mark in marks.points:
        mark.x = rewrite(mark.x, mark.where)
        mark.y = rewrite(mark.y, mark.where)
    return marks
