"""Grade a detector on photos that it did not learn from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from ..io.images import image_shape, read_pixels
from ..parts.patches import in_order
from .objects import evenly

NEAR, SIDE = 10, 640  # a detection is right within so many pixels of the photo shrunk to this


def split_in_time(
    known: pd.DataFrame, share: float = 0.7, most: tuple[int, int] = (100, 60)
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A label table's first photos in counting order, and the rest; each thinned to at ``most`` so many.

    Photos that share no part, directly or through others, are split apart, so that each kind is tested.
    Parts left with fewer than two training views are dropped from both sides.
    """
    shows = pd.crosstab(known.image[known.visible], known.part[known.visible]) > 0
    kinds = connected_components(shows.T.to_numpy() @ shows.to_numpy())[1][shows.to_numpy().argmax(axis=1)]
    early: list[str] = []
    late: list[str] = []
    for photos in (in_order(shows.index[kinds == kind]) for kind in np.unique(kinds)):
        first = min(max(int(share * len(photos)), 2), len(photos) - 1)
        early, late = early + photos[:first], late + photos[first:]
    training, tested = (known[known.image.isin(evenly(*side))] for side in zip((early, late), most))
    views, trained = training[training.visible].part.value_counts(), training.image.nunique()
    training, tested = (side[side.part.isin(views.index[views >= 2])] for side in (training, tested))
    if not tested.visible.any():
        raise ValueError(
            f"too few photos to keep any for testing: no later part shows twice in the {trained} to train "
            "on. Label each part in at least three, or train on more"
        )
    return training, tested


def detect_all(detector: Any, images: Sequence[str], **options: Any) -> pd.DataFrame:
    """A detector's rows for each of some photos, with an ``image`` column."""
    tables = [
        detector.detect(read_pixels(image), **options).assign(image=image) for image in in_order(images)
    ]
    return pd.concat(tables, ignore_index=True)


def grade(detections: pd.DataFrame, known: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Match detections with labels, within 10 pixels of the photo shrunk to at most 640.

    Returns
    -------
    views : DataFrame
        The visible labels. One is ``found`` if among its part's k best detections, where the photo has k such
        labels. ``score`` is that of the best of any detections that match it.
    detections : DataFrame
        With ``right``: 1 on a label, visible or hidden, else 0, or NaN if the part has no known place there.
    """
    keys, views = ["image", "part"], known[known.visible]
    detections = detections.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    ranked = detections.assign(rank=detections.groupby(keys).cumcount(), row=detections.index)
    labels = known[[*keys, "x", "y"]].assign(label=known.index, k=views.groupby(keys).x.transform("size"))
    pairs = ranked.merge(labels, on=keys, suffixes=("", "_true"))
    reach = pairs.image.map(
        {image: NEAR * max(1, max(image_shape(image)) / SIDE) for image in set(pairs.image)}
    )
    pairs["near"] = np.hypot(pairs.x - pairs.x_true, pairs.y - pairs.y_true) <= reach
    hits = pairs[pairs.near]
    views = views.assign(
        found=views.index.isin(hits.label[hits["rank"] < hits.k]), score=hits.groupby("label").score.max()
    )
    return views, detections.assign(right=pairs.groupby("row").near.any().astype(float))


def accuracy(views: pd.DataFrame, detections: pd.DataFrame) -> dict[str, float]:
    """From `grade`: the share found at any score; and recall and precision at the threshold, 0."""
    reported = detections.right[detections.score >= 0]
    return {"found": views.found.mean(), "recall": (views.score >= 0).mean(), "precision": reported.mean()}
