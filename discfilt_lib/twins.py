"""Find near twins among photos. If one trains and its twin tests, a model scores well by memory alone."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components

from .io.folders import in_order
from .io.images import read_pixels
from .threads import in_threads

SIDE = 64  # of a thumbnail
SHIFT = 2  # pixels of a thumbnail by which a twin may have moved
ALIKE = 0.9  # the correlation of twins; distinct photos of one object on one ground reach about 0.8
ONE_RUN = 0.9  # the share of the photos in one group that leaves too few others to test on


def thumbnail(pixels: np.ndarray) -> np.ndarray:
    """A photo's coarse pattern, without its noise or the slow changes of its light."""
    small = np.atleast_3d(cv2.resize(pixels, (SIDE, SIDE), interpolation=cv2.INTER_AREA)).mean(axis=2)
    return (cv2.GaussianBlur(small, (0, 0), 2) - cv2.GaussianBlur(small, (0, 0), 4)).astype(np.float32)


@dataclass(frozen=True)
class Twins:
    """Each photo's group, numbered from 0 in counting order. A split must keep a group whole.

    Where nearly all the photos are one run of similar frames, the groups are its first three quarters
    and its last.
    """

    by_name: dict[str, int]
    is_one_run: bool = False

    def __str__(self) -> str:
        if self.is_one_run:
            return (
                "The photos are one run of similar frames, so they are split in time: the last ones test. "
                "Expect less on a new scene."
            )
        sizes = np.bincount([*self.by_name.values()])
        if twinned := sizes[sizes > 1].sum():
            return f"{twinned} of the photos have near twins, and twins stay on one side of the split."
        return ""


def find_twins(thumbnails: Mapping[str, np.ndarray]) -> Twins:
    """Group the photos, by name, that are near twins directly or through others."""
    names = in_order(thumbnails)
    count = len(names)
    stack = np.array([thumbnails[name] for name in names])

    def shifted(down: int, across: int) -> np.ndarray:
        rows = np.roll(stack, (down, across), (1, 2))[:, SHIFT:-SHIFT:2, SHIFT:-SHIFT:2].reshape(count, -1)
        return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-6)

    unmoved = shifted(0, 0)
    alike = np.zeros((count, count), bool)
    for down, across in product(range(SHIFT + 1), range(-SHIFT, SHIFT + 1)):
        alike |= unmoved @ shifted(down, across).T > ALIKE
    groups = connected_components(alike, directed=False)[1]
    is_one_run = count > 1 and np.bincount(groups).max() > ONE_RUN * count
    if is_one_run:
        groups = np.arange(count) >= int(0.75 * count)
    return Twins(dict(zip(names, map(int, groups))), bool(is_one_run))


def twins_among(photos: Sequence[str]) -> Twins:
    """`find_twins` for some files. One that cannot be read is left for whoever needs it to refuse."""

    def read(photo: str) -> np.ndarray:
        with suppress(ValueError):
            return thumbnail(read_pixels(photo))
        return np.zeros((SIDE, SIDE), np.float32)

    return find_twins(dict(zip(photos, in_threads(read, photos))))


def smaller_side(tested: np.ndarray) -> np.ndarray:
    """Groups differ in size, so the side that was meant for testing may be the one that should train."""
    return ~tested if tested.mean() > 0.5 else tested
