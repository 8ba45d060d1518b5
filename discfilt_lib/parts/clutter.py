"""Choose clutter: patches from between the parts."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from ..filters.arrays import (
    rescale_points,
    shrunk_shape,
)
from ..io.folders import in_order
from ..io.images import image_shape
from ..io.marks import CLUTTER, COLUMNS
from .views import first_row, refuse_small

FEWEST_CLUTTER = 8


def draw_clutter(
    annotations: pd.DataFrame, size: int, working_size: int, count: int, gap: float, seed: int
) -> pd.DataFrame:
    """Window centres that are more than ``gap`` patch widths, along x or y, from every known part."""
    random = np.random.default_rng(seed)
    photos = annotations.groupby("image").indices
    xy = annotations[["x", "y"]].to_numpy()
    tries = max(20, 8 * count // len(photos), 4000 // len(photos))
    found = []
    for image in in_order(photos):
        shape = image_shape(image)
        working = shrunk_shape(shape, working_size)
        refuse_small(image, working, size)
        centres = np.unique(random.integers(size // 2, np.flip(working) - size // 2, (tries, 2)), axis=0)
        known = rescale_points(xy[photos[image]], shape, working)
        free = centres[KDTree(known).query(centres, p=np.inf)[0] > gap * size]
        found += [(image, CLUTTER, x, y) for x, y in rescale_points(free, working, shape).tolist()]
    if len(found) < FEWEST_CLUTTER:
        raise ValueError(
            f"{first_row(annotations, 'image', image)}: no room is left for clutter in any photo: "
            f"nearly every window is within {gap * size:g} pixels of a part. "
            "Use a smaller patch_size or clutter_gap, a larger working_size, or photos with more background"
        )
    return pd.DataFrame([found[i] for i in np.sort(random.permutation(len(found))[:count])], columns=COLUMNS)
