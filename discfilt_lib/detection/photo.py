"""A photo with its exposure taken out, which can be looked at in any pose."""

from copy import copy
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ..filters.arrays import LUMA, as_image, shrunk_shape
from ..io.images import MAX_PIXELS
from .poses import Grid, Pose


def is_grey(pixels: np.ndarray) -> bool:
    """Whether a photo has no more colour than compression leaves."""
    sample = np.atleast_3d(pixels[::8, ::8])
    return bool(np.ptp(sample, axis=2).mean() <= 0.005 * np.quantile(sample, 0.98))


def _resized(image: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return cv2.resize(image, shape[::-1], interpolation=cv2.INTER_AREA)


class Photo:
    """An image at working size, as (H, W, 3) floats over their brightest tones; ``grey`` drops colour."""

    tint = np.ones(3)  # multiplies red, green and blue

    def __init__(self, image: ArrayLike, working_size: int, grey: bool = False) -> None:
        pixels = np.asarray(image)
        if np.prod(pixels.shape[:2]) > MAX_PIXELS:
            raise ValueError(f"the photo has more than {MAX_PIXELS // 10**6} megapixels; shrink it first")
        as_image(pixels[:1] if pixels.ndim else pixels)  # which refuses any other shape
        if pixels.dtype not in (np.uint8, np.uint16) or pixels.shape[2:] not in ((), (3,)):
            pixels = as_image(pixels)  # others are spared a float copy, which for a large photo is huge
        self.shape = shrunk_shape(pixels.shape, working_size)
        self.corner = complex(*self.shape[::-1]) - 1 - 1j  # the bottom right
        pixels = _resized(pixels, self.shape).astype(np.float32)
        if grey and pixels.ndim == 3:
            pixels = pixels @ np.float32(LUMA)
        if pixels.ndim == 2:
            pixels = cv2.merge([pixels] * 3)
        bright, brightest = np.quantile(pixels[::3, ::3].mean(axis=2), (0.98, 0.999))
        self.pixels = pixels / np.float32(max(bright, brightest / 4, 1e-9))
        self._pyramid = {0: self.pixels}

    def tinted(self, tint: np.ndarray) -> Self:
        """The same photo under another light."""
        other = copy(self)
        other.tint = tint
        return other

    def holds(self, points: np.ndarray, slack: float = 0.5) -> np.ndarray:
        """Which points lie in the photo."""
        half = self.corner / 2
        return (abs((points - half).real) <= half.real + slack) & (
            abs((points - half).imag) <= half.imag + slack
        )

    def _level(self, rank: int) -> np.ndarray:
        if rank not in self._pyramid:  # each is smaller than the last by the root of 2
            shape = tuple(max(1, round(side * 2 ** (-rank / 2))) for side in self.shape)
            self._pyramid[rank] = _resized(self._level(max(0, rank - 2)), shape)
        return self._pyramid[rank]

    def view(self, pose: Pose, grid: Grid) -> np.ndarray:
        """The (rows, columns, 3) colours at a grid's points, antialiased. The photo's edge is repeated."""
        image = self._level(max(0, round(2 * np.log2(abs(pose.factor) * grid.step))))
        origin, across, down = pose(grid.origin + grid.step * np.array([0, 1, 1j]))
        columns = np.array([across - origin, down - origin, origin + 0.5 + 0.5j])
        matrix = np.array([columns.real, columns.imag]) * np.divide(image.shape[:2], self.shape)[::-1, None]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        view = cv2.warpAffine(
            image, matrix - (0, 0, 0.5), grid.shape[::-1], None, flags, cv2.BORDER_REPLICATE
        )
        return cv2.transform(view, np.diag(self.tint))
