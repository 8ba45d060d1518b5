"""Cut labelled parts, and clutter from between them, out of photos."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from ..checks import NOT_NEGATIVE, at_least, check
from ..filters.arrays import (
    as_unit_float,
    rescale_points,
    shrink,
    shrunk_shape,
    to_grey,
    white_level,
)
from ..io.folders import in_order
from ..io.images import image_shape, read_pixels
from ..io.marks import CLUTTER, COLUMNS
from ..threads import in_threads
from ..twins import Twins, find_twins, thumbnail

FEWEST_VIEWS = 3  # two to learn a spread from, and one to test
FEWEST_CLUTTER = 8
PATCH_SIZES = range(15, 130, 2)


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
    if pixels.ndim != 3 or pixels.shape[0] <= working_size or pixels.dtype != np.uint8:
        return shrink(to_grey(pixels), working_size)
    strips = np.array_split(pixels, max(1, len(pixels) // 64))  # a float copy of a large photo is huge
    return shrink(np.vstack([to_grey(strip) for strip in strips]), working_size)


def cut_patches(image: np.ndarray, xy: np.ndarray, size: int) -> np.ndarray:
    """The patches centred on the pixels nearest to (N, 2) points. The photo is mirrored at its border."""
    columns, rows = (
        sliding_window_view(np.pad(np.arange(side), size // 2, "symmetric"), size)[centres.clip(0, side - 1)]
        for side, centres in zip(image.shape[1::-1], np.floor(xy.T + 0.5).astype(int))
    )
    return image[rows[:, :, None], columns[:, None]]


def _first_row(annotations: pd.DataFrame, column: str, value: object) -> str:
    return annotations.loc[annotations[column] == value, "where"].iloc[0]


def check_patch_size(size: object) -> None:
    """Refuse a side that is not one of `PATCH_SIZES`."""
    if not isinstance(size, int | np.integer) or size not in PATCH_SIZES:
        raise ValueError(
            f"patch_size must be a whole number, odd, from 15 to {PATCH_SIZES[-1]}; got {size!r}"
        )


def refuse_small(what: object, shape: tuple[int, ...], size: int) -> None:
    """Refuse a photo, of this ``shape`` at working size, that cannot hold a patch."""
    if min(shape[:2]) < size:
        raise ValueError(f"{what} is {shape[1]} × {shape[0]} at working size: smaller than a patch of {size}")


def refuse_scarce(annotations: pd.DataFrame, fewest_views: int) -> None:
    """Name the parts that have too few views."""
    views = annotations.loc[annotations.visible, COLUMNS]
    scarce = views.drop_duplicates().part.value_counts().loc[lambda counts: counts < fewest_views]
    if len(scarce):
        names = ", ".join(f"{part!r} ({count})" for part, count in scarce.head(8).items())
        raise ValueError(
            f"{_first_row(annotations, 'part', scarce.index[0])}: too few views to train on for {names}. "
            f"Label each part at least {fewest_views} times, or remove it"
        )


def _draw_clutter(
    annotations: pd.DataFrame, size: int, working_size: int, count: int, gap: float, seed: int
) -> pd.DataFrame:
    """Window centres that are more than ``gap`` patch widths, along x or y, from every known part."""
    random = np.random.default_rng(seed)
    photos, xy = annotations.groupby("image").indices, annotations[["x", "y"]].to_numpy()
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
            f"{_first_row(annotations, 'image', image)}: no room is left for clutter in any photo: "
            f"nearly every window is within {gap * size:g} pixels of a part. "
            "Use a smaller patch_size or clutter_gap, a larger working_size, or photos with more background"
        )
    return pd.DataFrame([found[i] for i in np.sort(random.permutation(len(found))[:count])], columns=COLUMNS)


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
    background = _draw_clutter(labelled, patch_size, working_size, clutter, clutter_gap, seed)
    # One fixed order, so that results do not depend on how the label file happens to be sorted.
    table = pd.concat([views, background]).assign(photo=lambda rows: photo_numbers(rows.image))
    table = table.sort_values(["photo", "part", "y", "x"], ignore_index=True)[COLUMNS]
    xy, patches = table[["x", "y"]].to_numpy(), np.empty((len(table), patch_size, patch_size))
    whites = np.zeros(len(table))
    photos = table.groupby("image").indices

    def cut(image: str) -> np.ndarray:
        rows = photos[image]
        try:
            pixels = read_pixels(image)
        except ValueError as error:
            raise ValueError(f"{_first_row(annotations, 'image', image)}: {error}") from None
        whites[rows] = white_level(pixels) if pixels.dtype == np.uint16 else 0
        cut_first = pixels.dtype == np.uint8 and max(pixels.shape) <= working_size  # the same, and quicker
        photo = pixels if cut_first else working_grey(pixels, working_size)
        pieces = cut_patches(photo, rescale_points(xy[rows], pixels.shape, photo.shape), patch_size)
        patches[rows] = to_grey(np.concatenate(pieces)).reshape(pieces.shape[:3]) if cut_first else pieces
        return thumbnail(pixels)

    twins = find_twins(dict(zip(photos, in_threads(cut, photos))))
    if whites.any():  # 16-bit files share the greatest depth among them, so that a dark frame stays dark
        patches[whites > 0] *= whites[whites > 0, None, None] / whites.max()
    return Parts(patches.clip(0, 1, out=patches), table.part.to_numpy(str), table, twins)


def box_advice(annotations: pd.DataFrame, patch_size: int, working_size: int) -> str:
    """What to change if the shapes that were drawn are far from the patch size; else nothing."""
    drawn = annotations.dropna(subset="box")
    if drawn.empty:
        return ""
    longest = drawn.image.map({image: max(image_shape(image)) for image in set(drawn.image)})
    typical = (drawn.box * (working_size / longest).clip(upper=1)).median()
    if not typical or 0.5 <= typical / patch_size <= 2:
        return ""
    options = [f"patch_size {min(PATCH_SIZES, key=lambda size: abs(size - typical))}"]
    if typical > patch_size:
        options.insert(0, f"working_size {max(64, round(patch_size * (longest / drawn.box).median()))}")
    return (
        f"Your boxes are about {typical:.0f} pixels across at working size, but a patch is {patch_size}. "
        f"To match them, try {' or '.join(options)}."
    )


def brightness(patches: np.ndarray) -> np.ndarray:
    """(N, 1): the mean of each patch's middle, 9 × 9 pixels of 33. It is the floor for any other feature."""
    middle = slice(3 * patches.shape[1] // 8, -(3 * patches.shape[1] // 8))
    return patches[:, middle, middle].mean(axis=(1, 2))[:, None]
