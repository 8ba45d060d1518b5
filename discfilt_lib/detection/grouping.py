"""Tell apart the objects in a photo whose labels do not say which points belong together."""

import warnings

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from ..io.checking import LabelWarning

STEADY = 0.25  # the most by which the logarithm of a distance between two parts of an object usually strays


def is_repeated(known: pd.DataFrame) -> pd.Series:
    """Which rows of a label table are of an "object" that has some part twice."""
    return (
        known.duplicated(["image", "object", "part"]).groupby([known.image, known["object"]]).transform("any")
    )


def _by_nearness(rows: pd.DataFrame) -> pd.Series:
    """Each point's object, from 0. The commonest part starts one at each of its points, and the rest join."""
    objects = pd.Series(-1, rows.index)
    for part in rows.part.value_counts(sort=False).sort_values(ascending=False, kind="stable").index:
        points = rows.loc[rows.part == part, ["x", "y"]]
        middles = rows.loc[objects >= 0, ["x", "y"]].groupby(objects).mean()
        costs = cdist(points, middles if len(middles) else points, "sqeuclidean")
        objects[points.index] = linear_sum_assignment(costs)[1]
    return objects


def told_apart(known: pd.DataFrame) -> pd.DataFrame:
    """A label table with each repeated "object" split up, if the pieces are then alike in shape."""
    numbers = [_by_nearness(rows) for _, rows in known[is_repeated(known)].groupby(["image", "object"])]
    if not numbers or known.part.nunique() < 2:
        return known
    objects = known["object"].astype(str) + pd.concat(numbers).map("/{}".format).reindex(
        known.index, fill_value=""
    )
    split = known.assign(object=objects)
    pairs = split.merge(split, on=["image", "object"]).query("part_x < part_y")
    lengths = np.log1p(np.hypot(pairs.x_x - pairs.x_y, pairs.y_x - pairs.y_y))
    strays = lengths - lengths.groupby([pairs.part_x, pairs.part_y]).transform("median")
    is_steady = strays.abs().median() < STEADY
    outcome = (
        "We grouped the points by nearness"
        if is_steady
        else "The points make no steady shape, so we left them apart"
    )
    warnings.warn(
        f"in {len(numbers)} photos a part is labelled more than once. {outcome}. "
        "If they show several objects, it is safer to say which each point is on, as with a column `object`",
        LabelWarning,
        stacklevel=4,
    )
    return split if is_steady else known
