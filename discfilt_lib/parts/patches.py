"""Cut labelled parts, and clutter from between them, out of photos."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from ..checks import (
    NOT_NEGATIVE,
    at_least,
    check,
)
from ..filters.arrays import (
    as_unit_float,
    rescale_points,
    shrink,
    to_grey,
    white_level,
)
from ..io.folders import in_order
from ..io.images import read_pixels
from ..io.marks import COLUMNS
from ..threads import in_threads
from ..twins import Twins, find_twins, thumbnail
from .clutter import FEWEST_CLUTTER, draw_clutter
from .views import check_patch_size, first_row, refuse_scarce

FEWEST_VIEWS = 3  # two to learn a spread from, and one to test


@dataclass(frozen=True)
class Parts:
    """Labelled patches.

    Attributes
    ----------
    patches : (N, p, p) array
        Grey floats in [0, 1].
    labels : (N,) array of str
        Each patch's part, or "clutter".
    table : DataFrame
        Where each patch came from: image, part, x, y, in the photo's own pixels.
    twins
        Which of the photos are near twins, if that is known.
    """

    patches: np.ndarray
    labels: np.ndarray
    table: pd.DataFrame
    twins: Twins | None = None

    @property
    def photo_numbers(self) -> np.ndarray:
        """Each patch's photo, numbered in the order of their names."""
        return photo_numbers(self.table.image)

    @property
    def groups(self) -> np.ndarray:
        """As `photo_numbers`, but near twins share a number. `BlockSplit` keeps each on one side."""
        return self.table.image.map(self.twins.by_name).to_numpy() if self.twins else self.photo_numbers


def photo_numbers(photos: ArrayLike) -> np.ndarray:
    """Each photo's place, from 0, among the distinct names or numbers in counting order."""
    names = np.asarray(photos)
    return pd.Index(np.unique(names) if names.dtype.kind in "iuf" else in_order(names)).get_indexer(names)


def as_patches(patches: ArrayLike, size: int | None = None) -> np.ndarray:
    """Check a stack of square grey patches, of side ``size`` if that is given, and return floats."""
    array = np.asarray(patches)  # a few dark patches must not be taken for a lesser depth
    array = array / 65535 if array.dtype == np.uint16 else as_unit_float(array)
    if array.ndim != 3 or array.shape[1] != array.shape[2] or array.shape[1] % 2 == 0 or not len(array):
        raise ValueError(f"expected grey patches of shape (N, p, p) with p odd, got {array.shape}")
    if size not in (None, array.shape[1]):
        raise ValueError(f"fitted on patches of {size} × {size}, but got {array.shape[1]} × {array.shape[1]}")
    return array


def normalise_contrast(patches: np.ndarray) -> np.ndarray:
    """Give each patch zero mean and unit deviation; a flat patch becomes zero."""
    centred = patches - patches.mean(axis=(1, 2), keepdims=True)
    return centred / centred.std(axis=(1, 2), keepdims=True).clip(1e-6)


def working_grey(pixels: np.ndarray, working_size: int) -> np.ndarray:
    """A photo as the patch models see it: grey, and no larger than ``working_size``."""
    return shrink(to_grey(pixels), working_size)


def cut_patches(image: np.ndarray, xy: np.ndarray, size: int) -> np.ndarray:
    """The patches centred on the pixels nearest to (N, 2) points. The photo is mirrored at its border."""
    columns, rows = np.floor(xy + 0.5).astype(int).clip(0, np.flip(image.shape) - 1).T
    return sliding_window_view(np.pad(image, size // 2, "symmetric"), (size, size))[rows, columns]


def cut_parts(
    annotations: pd.DataFrame,
    patch_size: int = 33,
    working_size: int = 1024,
    seed: int = 0,
    clutter: int = 600,
    clutter_gap: float = 1.0,
    fewest_views: int = FEWEST_VIEWS,
) -> Parts:
    """Cut the patches of a table from `read_annotations`, holding one photo a core at a time."""
    check("load_parts", at_least(1), working_size=working_size)
    check("load_parts", at_least(FEWEST_CLUTTER), clutter=clutter)
    check("load_parts", NOT_NEGATIVE, clutter_gap=clutter_gap)
    check_patch_size(patch_size)
    refuse_scarce(annotations, fewest_views)
    # A point that two objects share would put one patch on both sides of a split.
    views = annotations.loc[annotations.visible, COLUMNS].drop_duplicates()
    labelled = annotations[annotations.image.isin(set(views.image))]
    background = draw_clutter(labelled, patch_size, working_size, clutter, clutter_gap, seed)
    # One fixed order, so that results do not depend on how the label file happens to be sorted.
    table = pd.concat([views, background]).assign(photo=lambda rows: photo_numbers(rows.image))
    table = table.sort_values(["photo", "part", "y", "x"], ignore_index=True)[COLUMNS]
    xy = table[["x", "y"]].to_numpy()
    patches = np.empty((len(table), patch_size, patch_size))
    whites = np.zeros(len(table))
    photos = table.groupby("image").indices

    def cut(image: str) -> np.ndarray:
        rows = photos[image]
        try:
            pixels = read_pixels(image)
        except ValueError as error:
            raise ValueError(f"{first_row(annotations, 'image', image)}: {error}") from None
        whites[rows] = white_level(pixels) if pixels.dtype == np.uint16 else 0
        photo = working_grey(pixels, working_size)
        patches[rows] = cut_patches(photo, rescale_points(xy[rows], pixels.shape, photo.shape), patch_size)
        return thumbnail(pixels)

    twins = find_twins(dict(zip(photos, in_threads(cut, photos))))
    if whites.any():  # 16-bit files share the greatest depth among them, so that a dark frame stays dark
        patches[whites > 0] *= whites[whites > 0, None, None] / whites.max()
    return Parts(patches.clip(0, 1, out=patches), table.part.to_numpy(str), table, twins)


def brightness(patches: np.ndarray) -> np.ndarray:
    """(N, 1): the mean of each patch's middle, 9 × 9 pixels of 33. It is the floor for any other feature."""
    middle = slice(3 * patches.shape[1] // 8, -(3 * patches.shape[1] // 8))
    return patches[:, middle, middle].mean(axis=(1, 2))[:, None]
