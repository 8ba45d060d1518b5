"""Non-maximum suppression: keep the crest of each ridge in a map of scores."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from ..filters.jets import gaussian_jet, smooth

TIE = 1e-9  # smaller differences are rounding error


def ridges(score: ArrayLike) -> np.ndarray:
    """(H, W) booleans: the pixels of an (H, W) map that beat both neighbours across their ridge."""
    xx, xy, yy = gaussian_jet(score, 2.5, order=2)[3:]
    across = np.arctan2(-2 * xy, yy - xx) / 2  # the direction in which the map curves down most
    height = smooth(score, 1)
    here = np.indices(height.shape)
    step = np.stack([np.sin(across), np.cos(across)])
    step *= np.where(step.sum(axis=0) < -TIE, -1, 1)  # one way round, so that ties fall to one side
    ahead, behind = (
        ndimage.map_coordinates(height, here + s, order=1, mode="nearest") for s in (step, -step)
    )
    return (height > ahead - TIE) & (height > behind + TIE)
