"""The commands ``train`` and ``detect``."""

import re
import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.base import clone
from tqdm import tqdm

from ..datasets.objects import load_annotations
from ..detection.detector import PartDetector
from ..detection.grading import accuracy, detect_all, grade, split_in_time
from ..detection.photo import Photo
from ..io.checking import LabelWarning
from ..io.images import list_photos, read_pixels
from ..io.tables import to_csv
from ..parts.patches import in_order
from ..plots.marks import draw_parts
from ..plots.parts import show_photo
from .chapters import Parameter, Value
from .folder import publishing
from .pages import plain_page

PARAMETERS = {
    parameter.name: parameter
    for parameter in (
        Parameter(
            "angles",
            "auto",
            "Turns to search: auto for those that the labels show, any, or degrees as LOW,HIGH",
        ),
        Parameter("scales", "auto", "Sizes to search: auto, any, or factors as LOW,HIGH"),
        Parameter("working_size", 1024, "A photo with a longer side is shrunk to this [64..4096]"),
        Parameter("patch_size", 33, "The least size of an object in pixels, odd [15..129]"),
        Parameter("agreement", 2.0, "How firmly parts keep their layout; 0 finds each alone [0..100]"),
        Parameter("mined_photos", 8, "Training photos to search for false alarms [0..80]"),
        Parameter("seed", 0, "Seeds every random choice [0..4294967295]"),
    )
}


def _range(name: str, text: str) -> Any:
    with suppress(ValueError):
        low, high = map(float, re.split(r",|\.\.", text.strip("()[] ")))
        return low, high
    if text not in ("auto", "any"):
        raise ValueError(f"{name} must be auto, any, or two numbers as LOW,HIGH; not {text!r}")
    return text


def _held_out(detector: PartDetector, known: pd.DataFrame) -> str:
    try:
        training, tested = split_in_time(known, 0.75, (80, 20))
    except ValueError as error:
        return f"There is no held-out accuracy, because there are {error}."
    print("Training on the first three quarters, to test on the rest", file=sys.stderr)
    with warnings.catch_warnings(action="ignore", category=LabelWarning):  # given already
        trial = clone(detector).fit(training)
    views, found = grade(detect_all(trial, tested.image, min_score=-np.inf), tested)

    def row(part: str, own: pd.DataFrame, reports: pd.DataFrame) -> dict[str, Any]:
        unlabelled = reports.right[reports.score >= 0].isna().sum()
        return {"part": part, "views": len(own), **accuracy(own, reports), "unlabelled": unlabelled}

    rows = [row(p, views[views.part == p], found[found.part == p]) for p in in_order(detector.parts_)]
    table = pd.DataFrame([*rows, row("(all)", views, found)])
    return (
        f"On {tested.image.nunique()} held-out photos, the last by name, within 10 pixels at a size of 640:\n"
        f"{table.to_string(index=False, float_format='{:.0%}'.format, na_rep='-')}\n"
        "found: the best guess is right. recall: it is reported. precision: reports that are right.\n"
        "unlabelled: reports of a part that has no label in that photo, which precision leaves out.\n"
        "A part that is seldom found needs more labels, in more varied photos."
    )


def train(labels: str, out: Path, values: Mapping[str, Value]) -> Path:
    """Report held-out accuracy, then fit on all the labels and save."""
    settings = {key: _range(key, str(v)) if key in ("angles", "scales") else v for key, v in values.items()}
    detector = PartDetector().set_params(random_state=settings.pop("seed", 0), **settings)
    if out.exists():
        try:
            PartDetector.load(out)
        except ValueError:
            raise ValueError(
                f"{out} is in the way, and is no detector of ours. Move it, or choose another --out"
            ) from None
    known = load_annotations(labels)
    out.parent.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=out.parent).close()  # fails now, if it is going to
    print(f"Training on all {known.image.nunique()} photos", file=sys.stderr)
    detector.fit(known).save(out)
    print(_held_out(detector, known))
    return out


def _picture(pixels: np.ndarray, rows: pd.DataFrame, parts: Sequence[str], path: Path) -> None:
    figure = Figure(8 * np.array(pixels.shape[1::-1]) / max(pixels.shape), 128)
    ax = figure.add_axes((0, 0, 1, 1))
    show_photo(ax, pixels, longest_side=1024)
    draw_parts(ax, rows, parts)
    figure.savefig(path, pil_kwargs={"quality": 88})


def _gather_photos(places: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """The distinct photos among some files and folders, and what was passed over."""
    photos, skipped = [], []
    for place in places:
        if not place.is_dir():
            photos.append(place)
            continue
        inner = (path for path in sorted(place.glob("[!.]*")) if path.is_dir())
        skipped += [f"{path} is a folder within a folder; name it to search it" for path in inner]
        try:
            photos += list_photos(place)
        except ValueError as error:
            skipped.append(str(error))
    return list({photo.parent.resolve() / photo.name: photo for photo in photos}.values()), skipped


def detect(saved: Path, places: Sequence[Path], out: Path, min_score: float = 0) -> Path:
    """Write ``detections.csv``, a marked copy of each photo, and a page to look through them."""
    detector, (photos, skipped) = PartDetector.load(saved), _gather_photos(places)
    parts, tables, shown, colourless = in_order(detector.parts_), [], [], 0
    is_named = len({photo.name.casefold() for photo in photos}) == len(photos)  # else by their paths
    with (
        publishing(out, "detect", ["index.html", "detections.csv", "marked/"]) as fresh,
        matplotlib.style.context("default"),
    ):
        (fresh / "marked").mkdir()
        for number, photo in enumerate(tqdm(photos, "Detecting", unit="photo"), 1):
            try:
                rows = detector.detect(pixels := read_pixels(photo), min_score=min_score)
            except ValueError as error:
                skipped.append(str(error) if str(photo) in str(error) else f"{photo}: {error}")
                continue
            name, file = (
                photo.name if is_named else str(photo),
                f"marked/{photo.name[:200]}{f'.{number}' * (not is_named)}.jpg",
            )
            _picture(pixels, rows, parts, fresh / file)
            rows = rows.iloc[np.lexsort([rows.part.map(parts.index), rows["object"]])]
            tables.append(rows.assign(image=name)[["image", *rows]])
            counts = {"objects": rows["object"].nunique(), "parts": len(rows), "score": rows.score.max()}
            shown.append({"name": name, "link": quote(file), **counts})
            colourless += not detector.grey_ and Photo(pixels, detector.working_size).is_grey
        print(*(f"discfilt: skipped: {reason}\n" for reason in skipped), sep="", end="", file=sys.stderr)
        if not tables:
            raise ValueError("no photo could be read")
        if colourless:
            warnings.warn(
                f"{colourless} of the photos are grey, but this detector learned in colour, so it may miss "
                "parts in them",
                stacklevel=2,
            )
        (fresh / "detections.csv").write_text(to_csv(pd.concat(tables), "%.3f"), "utf-8-sig")
        page = plain_page(
            "detections.html",
            title=f"Detections by {saved.name}",
            photos=shown,
            skipped=skipped,
            parts=parts,
        )
        (fresh / "index.html").write_text(page, "utf-8")
    return out / "index.html"
