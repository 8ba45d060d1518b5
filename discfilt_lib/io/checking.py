"""Check a label file's marks against their photos, and make the label table."""

import math
import unicodedata
from contextlib import suppress
from functools import cache
from typing import Any

import pandas as pd

from .boxes import group_by_boxes
from .images import MISSING, Header, read_header
from .locating import Locator
from .marks import CLUTTER, COLUMNS, Mark, Marks, is_blank
from .notes import note
from .visibility import interpret_flags

MAX_PARTS = 500
MOST_STRAYS = 0.05  # of the points; more outside their photos means that the two do not belong together
TO_PIXELS = "multiply x by each photo's width, and y by its height"
GO_ON = """. In all, {missing} of the {photos} photos are. Copy them there, or go on with the rest, \
by giving the file rest.csv that this Python writes:

    import os, discfilt_lib
    labels = discfilt_lib.read_labels({source!r})
    labels[labels.image.map(os.path.exists)].to_csv("rest.csv", index=False)
"""


def _coordinate(value: Any, axis: str) -> float:
    with suppress(TypeError, ValueError):
        if math.isfinite(number := float(value)):
            return number
    raise ValueError(f"the {axis} coordinate {value!r} is not a number")


def _part_name(value: Any) -> str:
    return "" if pd.isna(value) else unicodedata.normalize("NFC", " ".join(str(value).split()))


def _check_name(part: str) -> None:
    if not part:
        raise ValueError("the part has no name")
    if part.casefold() == CLUTTER:
        raise ValueError(f"a part may not be named {part!r}, which stands for the background; rename it")


def _place(mark: Mark, path: str, header: Header) -> tuple[float, float]:
    x = _coordinate(mark.x, "x")
    y = _coordinate(mark.y, "y")
    height, width = header.shape
    if all(mark.declared) and header != MISSING and tuple(map(float, mark.declared)) != (width, height):
        raise ValueError(
            f"the declared size is {mark.declared[0]} × {mark.declared[1]}, but {path} is "
            f"{width} × {height}; was it resized or turned after labelling?"
        )
    if mark.fractions:
        return x * width, y * height
    return x, height - y if mark.y_up else y


def _check_whole(table: pd.DataFrame, marks: Marks, source: object) -> None:
    """Refuse a table that cannot be right, and note any doubt about it."""
    views = table[table.visible]
    if views.empty:
        hidden = [f"all {len(table)} are marked as hidden"] if len(table) else []
        raise ValueError("; ".join([f"{source} has no labelled points", *hidden, *marks.notes]))
    if table.part.nunique() > MAX_PARTS:
        raise ValueError(f"{source} names {table.part.nunique()} parts; the limit is {MAX_PARTS}")
    reach = max(views.x.max(), views.y.max())
    if reach < 1.5:
        raise ValueError(
            f"{source}: every coordinate is from 0 to 1, so they are fractions and not pixels; {TO_PIXELS}"
        )
    if reach <= 100 < views.side.min() and len(views) > 3:
        marks.notes.append(
            f"every label lies in the top left corner. If they are percentages, {TO_PIXELS}, over 100"
        )


def tabulate(marks: Marks, locate: Locator, source: object, need_photos: bool) -> pd.DataFrame:
    """The table of `read_annotations`. Whatever is passed over is counted in a `LabelWarning`."""

    @cache
    def photo(name: str) -> tuple[str, Header]:
        if not name.strip():
            raise ValueError("no photo is named")
        path = locate(name)
        return str(path), read_header(path) if path.exists() else MISSING

    interpret_flags(marks)
    group_by_boxes(marks)
    rows = []
    strays = []
    missing: dict[str, str] = {}
    rotated = set()
    for mark in marks.points:
        part = _part_name(mark.part)
        try:
            _check_name(part)
            path, header = photo(mark.image)
            x, y = _place(mark, path, header)
        except ValueError as error:
            raise ValueError(f"{mark.where}: {error}") from None
        height, width = header.shape
        if header == MISSING:
            missing.setdefault(path, f"{mark.where}: the photo {path} is missing")
        if header.may_mislead(all(mark.declared)):
            rotated.add(path)
        if not math.isfinite(x + y):  # only the missing photo could say where it is
            continue
        if -0.5 <= x <= width and -0.5 <= y <= height:
            group = "" if is_blank(mark.object) else str(mark.object).removesuffix(".0")
            rows.append(
                (path, part, x, y, mark.visible, mark.box, mark.where, group, mark.split, min(header.shape))
            )
        elif mark.visible:
            strays.append(
                f"{mark.where}: the point ({x:g}, {y:g}) is outside {path}, which is {width} × {height}"
            )
    if missing and need_photos:
        counts = {"missing": len(missing), "photos": photo.cache_info().currsize}
        raise ValueError(next(iter(missing.values())) + GO_ON.format(**counts, source=str(source)))
    table = pd.DataFrame(rows, columns=[*COLUMNS, "visible", "box", "where", "object", "split", "side"])
    views = table.visible.sum()
    if strays and len(strays) > min(max(1, MOST_STRAYS * (views + len(strays))), views - 1):
        raise ValueError(f"{strays[0]}. In all, {len(strays)} points are; were the photos resized or turned?")
    marks.skipped["points outside their photos"] += len(strays)
    marks.notes += [f"skipped {count} ({what})" for what, count in marks.skipped.items() if count]
    if missing:
        marks.notes.append(f"{len(missing)} photos are missing, the first being {next(iter(missing))}")
    if rotated:
        marks.notes.append(
            f"{len(rotated)} labelled photos, such as {min(rotated)}, are turned by their EXIF "
            "orientation. Points are taken to be on the upright photo; if your tool showed it as stored, "
            "remove that tag from the photos"
        )
    _check_whole(table.astype({"visible": bool}), marks, source)
    for text in marks.notes:
        note(f"{source}: {text}")
    table = table.drop_duplicates([*COLUMNS, "visible", "object"], ignore_index=True).drop(columns="side")
    groups = table["object"].replace("", None).groupby(table.image).transform("nunique")
    table["object"] = table["object"].where(groups > 1, "")  # with one object, loose points are its too
    parts = [*map(_part_name, marks.parts)]
    table.attrs = {"skipped": marks.skipped.total(), "notes": marks.notes, "parts": parts}
    return table
