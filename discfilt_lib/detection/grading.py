"""Compare a detector's reports with labels."""

from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd

from ..io.folders import in_order
from ..io.images import image_shape, read_pixels
from ..io.notes import note

NEAR = 10  # a detection is right within so many pixels
SIDE = 640  # of the photo shrunk to this


def detect_all(detector: Any, images: Iterable[str], **options: Any) -> pd.DataFrame:
    """A detector's rows for each of some photos, with an ``image`` column."""
    tables = [
        detector.detect(read_pixels(image), **options).assign(image=image) for image in in_order(images)
    ]
    return pd.concat(tables, ignore_index=True)


def _as_labelled(images: pd.Series, labelled: Iterable[str]) -> pd.Series:
    """The labels' spelling of each photo: the same path, the same file, or the only path that ends so."""
    spellings: dict[Any, set[str]] = {}
    for photo in set(labelled):
        parts = PureWindowsPath(photo).parts
        for key in (Path(photo).resolve(), *(parts[k:] for k in range(len(parts)))):
            spellings.setdefault(key, set()).add(photo)

    def match(image: str) -> str:
        found = spellings.get(PureWindowsPath(image).parts) or spellings.get(Path(image).resolve(), {image})
        if len(found) > 1:
            raise ValueError(f"the detections' photo {image} could be {' or '.join(sorted(found)[:2])}")
        return min(found)

    return images.map({image: match(str(image)) for image in set(images)})


def grade(
    detections: pd.DataFrame, known: pd.DataFrame, strict: bool = False
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Match detections with labels, within 10 pixels of the photo shrunk to at most 640.

    If ``strict``, a detection that is nearer to a view of another part than to its own is not right.

    Returns
    -------
    views : DataFrame
        The visible labels. One is ``found`` if among its part's k best detections, where the photo has k such
        labels. ``score`` is that of the best of any detections that match it.
    detections : DataFrame
        With ``right``: 1 on a label, visible or hidden, else 0, or NaN if the part has no known place there.
        ``error`` is the distance to its part's nearest label, in the photo's own pixels.
    """
    keys = ["image", "part"]
    views = known[known.visible]
    detections = detections.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    detections["image"] = _as_labelled(detections.image, known.image).astype(str)
    if unknown := set(detections.image) - set(known.image):
        note(f"{len(unknown)} of the detections' photos are not among the labels', such as {min(unknown)}")
    ranked = detections.assign(rank=detections.groupby(keys).cumcount(), row=detections.index)
    labels = known[[*keys, "x", "y", "visible"]].assign(
        label=known.index, k=views.groupby(keys).x.transform("size")
    )
    pairs = ranked[[*keys, "x", "y", "score", "rank", "row"]].merge(
        labels, on="image" if strict else keys, suffixes=("", "_true")
    )
    pairs["error"] = np.hypot(pairs.x - pairs.x_true, pairs.y - pairs.y_true)
    reach = {image: NEAR * max(1, max(image_shape(image)) / SIDE) for image in set(pairs.image)}
    pairs["right"] = pairs.error <= pairs.image.map(reach)
    if strict:
        is_own = pairs.part == pairs.part_true
        nearest_other = pairs.error.where(~is_own & pairs.visible).groupby(pairs.row).transform("min")
        pairs = pairs.assign(right=pairs.right & ~(nearest_other < pairs.error))[is_own]
    hits = pairs[pairs.right]
    found = views.index.isin(hits.label[hits["rank"] < hits.k])
    by_row = pairs.groupby("row")
    return (
        views.assign(found=found, score=hits.groupby("label").score.max()),
        detections.assign(right=by_row.right.any().astype(float), error=by_row.error.min()),
    )


def accuracy(views: pd.DataFrame, detections: pd.DataFrame) -> dict[str, float]:
    """From `grade`: the share found at any score; and recall and precision at the threshold, 0."""
    reported = detections.right[detections.score >= 0]
    return {"found": views.found.mean(), "recall": (views.score >= 0).mean(), "precision": reported.mean()}


def by_part(views: pd.DataFrame, detections: pd.DataFrame, parts: Sequence[str]) -> pd.DataFrame:
    """From `grade`: a row for each part, and a last for all, with `accuracy` and the median ``error``."""

    def row(name: str, chosen: Sequence[str]) -> dict[str, Any]:
        own = views[views.part.isin(chosen)]
        reports = detections[detections.part.isin(chosen) & (detections.score >= 0)]
        about = {"error": reports.error.median(), "unlabelled": reports.right.isna().sum()}
        return {"part": name, "views": len(own)} | accuracy(own, reports) | about

    return pd.DataFrame([*(row(part, [part]) for part in parts), row("(all)", parts)])
