"""Tell apart the objects in a photo whose labels do not say which points belong together."""

import warnings

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from ..io.notes import LabelWarning

STEADY = 0.25  # the most by which the logarithm of a distance between two parts of an object usually strays
PARTS_COMPARED = 30  # of each object, since their pairs grow as the square


def is_repeated(known: pd.DataFrame) -> pd.Series:
    """Which rows of a label table are of an "object" that has some part twice."""
    return (
        known.duplicated(["image", "object", "part"]).groupby([known.image, known["object"]]).transform("any")
    )


def _by_nearness(rows: pd.DataFrame) -> pd.Series:
    """Each point's object, from 0. The commonest part starts one at each of its points, and the rest join."""
    points = rows[["x", "y"]].to_numpy(float)
    objects = np.zeros(len(rows), int)
    first, *others = sorted(rows.groupby("part", sort=False).indices.values(), key=len, reverse=True)
    objects[first] = range(len(first))
    sums = points[first]
    counts = np.ones((len(first), 1))
    for own in others:
        objects[own] = linear_sum_assignment(cdist(points[own], sums / counts, "sqeuclidean"))[1]
        sums[objects[own]] += points[own]
        counts[objects[own]] += 1
    return pd.Series(objects, rows.index)


def _is_steady(known: pd.DataFrame) -> bool:
    points = known[["image", "object", "part", "x", "y"]].groupby(["image", "object"]).head(PARTS_COMPARED)
    pairs = points.merge(points, on=["image", "object"]).query("part_x < part_y")
    lengths = np.log1p(np.hypot(pairs.x_x - pairs.x_y, pairs.y_x - pairs.y_y))
    strays = lengths - lengths.groupby([pairs.part_x, pairs.part_y]).transform("median")
    return strays.abs().median() < STEADY


def told_apart(known: pd.DataFrame) -> pd.DataFrame:
    """A label table with each repeated "object" split up, if the pieces are then alike in shape."""
    repeated = [rows for _, rows in known[is_repeated(known)].groupby(["image", "object"])]
    if not repeated or known.part.nunique() < 2:
        return known
    # Where most parts come once, a second point is likelier a slip than a second object.
    numbers = [_by_nearness(rows) for rows in repeated if rows.part.value_counts().median() >= 2]
    suffixes = pd.Series("", known.index)
    for own in numbers:
        suffixes[own.index] = "/" + own.astype(str)
    split = known.assign(object=known["object"].astype(str) + suffixes)
    grouped = len(numbers) if numbers and _is_steady(split) else 0
    warnings.warn(
        f"a part is labelled more than once in {len(repeated)} of the photos. In {grouped} of those, the "
        "points could be grouped into objects by nearness. It is safer to say which object each is on, as "
        "with a column `object`",
        LabelWarning,
        stacklevel=4,
    )
    return split if grouped else known
