"""Gather a label table's points into objects."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from ..filters.arrays import rescale_points
from ..io.folders import in_order
from ..io.images import image_shape, read_pixels
from ..sampling import evenly
from ..threads import in_threads
from .grouping import is_repeated, told_apart
from .photo import Photo, is_grey

MOST_PHOTOS = 80  # to learn from, since all are held at once


@dataclass
class Objects:
    """Labelled objects at working size.

    Attributes
    ----------
    photos : list
        Each object's; several may share one.
    points, visible : (objects, parts) arrays
    kinds : (kinds, parts) booleans
        Parts that are labelled together, directly or through others, are one kind of object.
    """

    photos: list[Photo]
    points: np.ndarray
    visible: np.ndarray
    kinds: np.ndarray

    @property
    def grey(self) -> bool:
        return all(is_grey(photo.pixels) for photo in self.photos)

    @property
    def showing(self) -> float:
        """The share of an object's parts that usually show."""
        shown = self.visible.astype(int) @ self.kinds.T / self.kinds.sum(axis=1)
        return float(np.median(shown.max(axis=1)))

    def of_kind(self, parts: np.ndarray) -> np.ndarray:
        """The indices of one kind's objects."""
        return np.flatnonzero(np.isfinite(self.points[:, parts]).any(axis=1))

    def within(self, photo: Photo) -> np.ndarray:
        """The indices of a photo's objects."""
        return np.flatnonzero([other is photo for other in self.photos])


def gather(known: pd.DataFrame, parts: list[str], working_size: int, together: bool) -> Objects:
    """The objects of a label table. Without ``together``, or if few can be told apart, each point is one."""
    keys = ["image", "object"]
    known = known[known.part.isin(parts)].sort_values([*keys, "part", "y", "x"], ignore_index=True)
    if together:
        known = told_apart(known)
    views = known[known.visible & ~is_repeated(known)]
    if not together or 4 * views.image.nunique() < known.image.nunique() or views.part.nunique() < len(parts):
        known = known.assign(object=known.index)
        views = known[known.visible]
    needed = views.drop_duplicates("part").image  # every part keeps a view
    chosen = in_order([*needed, *evenly(in_order(views.image), MOST_PHOTOS)])
    photos = dict(zip(chosen, in_threads(lambda name: Photo(read_pixels(name), working_size), chosen)))
    objects = pd.DataFrame({"image": chosen}).merge(views[keys].drop_duplicates())
    rows = known.merge(objects.reset_index())
    for name, own in rows.groupby("image"):
        rows.loc[own.index, ["x", "y"]] = rescale_points(
            own[["x", "y"]].to_numpy(), image_shape(name), photos[name].shape
        )
    table = rows.pivot(index="index", columns="part")
    points = (table.x + 1j * table.y)[parts].to_numpy(complex)
    kinds = connected_components(np.isfinite(points).T @ np.isfinite(points))[1]
    visible = table.visible[parts].eq(True).to_numpy()
    return Objects([*objects.image.map(photos)], points, visible, np.unique(kinds)[:, None] == kinds)
