"""Gather a label table's points into objects, and choose the frame in which to learn them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from ..filters.arrays import rescale_points
from ..io.folders import in_order
from ..io.images import image_shape, read_pixels
from ..sampling import evenly
from ..threads import in_threads
from .cues import cell_cues
from .grouping import is_repeated, told_apart
from .photo import Photo
from .poses import FREEDOMS, Grid, Pose, common_frame

EARNED = 0.1  # the fall in variation for which a frame is given more freedom, and so more false alarms
WIDE = 0.3  # a deviation of log size that is too much for one set of filters
MOST_PHOTOS = 80  # to learn from, since all are held at once


@dataclass
class Objects:
    """Labelled objects at working size.

    Attributes
    ----------
    photos, owners
        The photos, and the index of each object's.
    points, visible : (objects, parts) arrays
    loose : list of complex arrays
        Each photo's points, including any that could not be given to an object.
    kinds : (parts,) array
        Parts that are labelled together, directly or through others, are one kind of object.
    """

    photos: list[Photo]
    owners: np.ndarray
    points: np.ndarray
    visible: np.ndarray
    loose: list[np.ndarray]
    kinds: np.ndarray

    def kind(self, index: int) -> int:
        return int(self.kinds[np.isfinite(self.points[index])][0])


def gather(known: pd.DataFrame, parts: np.ndarray, working_size: int, together: bool) -> Objects:
    """The objects of a label table. Without ``together``, or if few can be told apart, each point is one."""
    known = known[known.part.isin(parts)].sort_values(
        ["image", "object", "part", "y", "x"], ignore_index=True
    )
    known = told_apart(known) if together else known
    views = known[known.visible & ~is_repeated(known)]
    if not together or 4 * views.image.nunique() < known.image.nunique() or views.part.nunique() < len(parts):
        known = known.assign(object=known.index)
        views = known[known.visible]
    rare = views.drop_duplicates("part").image  # every part keeps a view
    names = in_order([*evenly(in_order(views.image), MOST_PHOTOS), *rare])
    photos = in_threads(lambda name: Photo(read_pixels(name), working_size), names)
    places = pd.Series(np.nan + 0j, known.index)
    for name, photo in zip(names, photos):
        rows = known[known.image == name]
        places[rows.index] = rescale_points(rows[["x", "y"]].to_numpy(), image_shape(name), photo.shape) @ (
            1,
            1j,
        )
    chosen = known.merge(
        views.loc[views.image.isin(names), ["image", "object"]].drop_duplicates(), how="left", indicator=True
    )
    chosen = known[(chosen["_merge"] == "both").to_numpy()]
    at = chosen.groupby(["image", "object"]).ngroup().to_numpy(), np.searchsorted(parts, chosen.part)
    points, visible = (
        np.full((at[0].max() + 1, len(parts)), np.nan + 0j),
        np.zeros((at[0].max() + 1, len(parts)), bool),
    )
    points[at], visible[at] = places[chosen.index], chosen.visible
    owners = pd.Index(names).get_indexer(chosen.groupby(["image", "object"]).image.first())
    kinds = connected_components(np.isfinite(points).T @ np.isfinite(points))[1]
    return Objects(
        photos, owners, points, visible, [places[known.image == name].to_numpy() for name in names], kinds
    )


def extent_of(layouts: np.ndarray, least: float) -> float:
    """The usual distance across (objects, parts) layouts."""
    return max(
        least,
        np.median([np.nanmax(np.abs(layout[:, None] - layout)) for layout in evenly(list(layouts), 40)]),
    )


def choose_frame(objects: Objects, least_extent: float) -> tuple[str, list[Pose]]:
    """The freedom, and the poses, under which each part looks most like itself from object to object."""

    def tried(freedom: str) -> tuple[float, list[Pose]]:
        kinds = np.array([objects.kind(k) for k in range(len(objects.points))])
        poses: dict[int, Pose] = {}
        for kind in np.unique(kinds):
            poses |= dict(
                zip(np.flatnonzero(kinds == kind), common_frame(objects.points[kinds == kind], freedom))
            )
        layouts = np.array([poses[k].undo(points) for k, points in enumerate(objects.points)])
        step, looks = max(extent_of(layouts, least_extent) / 28, 2), []
        for k in evenly(list(range(len(layouts))), 40):
            grid = Grid.around(layouts[k], 2 * step, step)
            cues, cells = (
                cell_cues(objects.photos[objects.owners[k]], poses[k], grid),
                np.round((layouts[k] - grid.origin) / step),
            )
            for part in np.flatnonzero(objects.visible[k]):
                row, column = int(cells[part].imag), int(cells[part].real)
                looks.append([part, *cues[row - 2 : row + 3 : 2, column - 2 : column + 3 : 2].ravel()])
        table = pd.DataFrame(looks).set_index(0)
        within = (table - table.groupby(level=0).transform("mean")).pow(2).mean().sum()
        return within / max(table.var(ddof=0).sum(), 1e-9), [poses[k] for k in range(len(poses))]

    results = in_threads(tried, FREEDOMS)
    (shifted, _), (resized, poses) = results[:2]
    best = int(resized <= shifted and np.log([abs(pose.factor) for pose in poses]).std() > WIDE)
    for rank, (variation, _) in enumerate(results):
        best = rank if variation < results[best][0] - EARNED else best
    return FREEDOMS[best], results[best][1]
