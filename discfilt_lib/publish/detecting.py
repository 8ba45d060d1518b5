"""The command ``detect``."""

import json
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from tqdm import tqdm

from ..detection.detector import PartDetector
from ..detection.photo import is_grey
from ..io.folders import MARKED, ORIGINALS, full_path, is_marked_copy, list_photos
from ..io.images import read_pixels
from ..io.notes import note
from ..io.tables import to_csv
from ..plots.marks import draw_parts
from ..plots.parts import show_photo
from .folder import publishing
from .pages import plain_page

NAME_BYTES = 200  # of a marked copy's stem, since a file system allows 255


def _text(value: object) -> str:
    """A file's name need not be UTF-8. Its stray bytes are spelt out."""
    return os.fsencode(str(value)).decode(errors="backslashreplace")


def _picture(pixels: np.ndarray, rows: pd.DataFrame, parts: Sequence[str], path: Path) -> None:
    figure = Figure(8 * np.array(pixels.shape[1::-1]) / max(pixels.shape), 128)
    ax = figure.add_axes((0, 0, 1, 1))
    show_photo(ax, pixels, longest_side=1024)
    draw_parts(ax, rows, parts)
    figure.savefig(path, pil_kwargs={"quality": 88})


def _gather_photos(places: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """The distinct photos among some files and folders, and what was passed over."""
    photos = []
    skipped = []
    for place in places:
        if (
            is_marked_copy(place)
            or full_path(place).name == MARKED
            and any(map(is_marked_copy, place.glob("*")))
        ):
            skipped.append(f"{place} was drawn by an earlier run")
        elif place.is_dir():
            inner = (path for path in sorted(place.glob("[!.]*")) if path.is_dir())
            skipped += [f"{path} is a folder within a folder; name it to search it" for path in inner]
            try:
                photos += list_photos(place)
            except ValueError as error:
                skipped.append(str(error))
        else:
            photos.append(place)
    return list({full_path(photo): photo for photo in photos}.values()), skipped


def _way_to(photo: Path, out: Path) -> str:
    with suppress(ValueError):  # there is none to another drive
        return os.path.relpath(photo, out)
    return str(full_path(photo))


def detect(saved: Path, places: Sequence[Path], out: Path, min_score: float = 0) -> Path:
    """Write ``detections.csv``, a marked copy of each photo, and a page to look through them."""
    detector = PartDetector.load(saved)
    parts = list(detector.parts_)
    photos, skipped = _gather_photos(places)
    stems = [photo.stem.encode(errors="replace")[:NAME_BYTES].decode(errors="ignore") for photo in photos]
    files = [stem + _text(photo.suffix) for stem, photo in zip(stems, photos)]
    is_named = len(set(map(str.casefold, files))) == len(files)  # else by their paths
    tables = []
    shown = []
    originals = {}
    colourless = 0
    with (
        publishing(out, "detect", ["index.html", "detections.csv", f"{MARKED}/"]) as fresh,
        matplotlib.style.context("default"),
    ):
        (fresh / MARKED).mkdir()
        for number, (photo, file) in enumerate(zip(tqdm(photos, "Detecting", unit="photo"), files), 1):
            name = _text(photo.name if is_named else photo)
            file = f"{MARKED}/{file}.jpg" if is_named else f"{MARKED}/{file}.{number}.jpg"
            try:
                pixels = read_pixels(photo)
                rows = detector.detect(pixels, min_score=min_score)
                _picture(pixels, rows, parts, fresh / file)
            except Exception as error:  # a decoder may fail in any way, and that must cost only this photo
                cause = str(error) or "it is too large for this machine's memory"
                skipped.append(cause if str(photo) in cause else f"{photo}: {cause}")
                continue
            rows = rows.iloc[np.lexsort([rows.part.map(parts.index), rows["object"]])]
            tables.append(rows.assign(image=name)[["image", *rows]])
            sure = rows[rows.score >= 0]
            counts = {
                "objects": sure["object"].nunique(),
                "parts": len(sure),
                "rows": rows.to_dict("records"),
            }
            shown.append({"name": name, "link": quote(file), **counts})
            originals[name] = _way_to(photo, out)
            colourless += not detector.grey_ and is_grey(pixels)
        skipped = list(map(_text, skipped))
        for reason in skipped:
            print(f"discfilt: skipped: {reason}", file=sys.stderr)
        if not tables:
            raise ValueError("no photo could be read")
        if colourless:
            note(
                f"{colourless} of the photos are grey, but this detector learned in colour and may miss parts"
            )
        (fresh / "detections.csv").write_text(to_csv(pd.concat(tables), "%.3f"), "utf-8-sig")
        (fresh / ORIGINALS).write_text(json.dumps(originals))
        title = f"Detections by {_text(saved.name)}"
        page = plain_page("detections.html", title=title, photos=shown, skipped=skipped, parts=parts)
        (fresh / "index.html").write_text(page, "utf-8")
    return out / "index.html"
