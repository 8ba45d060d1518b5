"""A photo with its exposure taken out, which can be looked at in any pose."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ..filters.arrays import LUMA, as_image, shrunk_shape
from ..io.images import MAX_PIXELS
from .poses import Grid, Pose


def _resized(image: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return image if image.shape[:2] == shape else cv2.resize(image, shape[::-1], interpolation=cv2.INTER_AREA)


def is_grey(pixels: np.ndarray) -> bool:
    """Whether a photo has no more colour than compression leaves."""
    sample = np.atleast_3d(pixels[::8, ::8])
    return bool(np.ptp(sample, axis=2).mean() <= 0.005 * np.quantile(sample, 0.98))


class Photo:
    """An image at working size, as (H, W, 3) floats over their brightest tones; ``grey`` drops colour."""

    def __init__(self, image: ArrayLike, working_size: int, grey: bool = False) -> None:
        pixels = np.asarray(image)
        if np.prod(pixels.shape[:2]) > MAX_PIXELS:
            raise ValueError(f"the photo has more than {MAX_PIXELS // 10**6} megapixels; shrink it first")
        is_plain = (
            pixels.dtype in (np.uint8, np.uint16)
            and pixels.size
            and pixels.shape[2:] in ((), (3,))
            and pixels.ndim > 1
        )
        pixels = pixels if is_plain else as_image(pixels)  # a float copy of a large photo is huge
        self.shape = shrunk_shape(pixels.shape, working_size)
        pixels = _resized(np.ascontiguousarray(pixels), self.shape).astype(np.float32)
        if grey and pixels.ndim == 3:
            pixels = pixels @ np.array(LUMA, np.float32)
        pixels = pixels if pixels.ndim == 3 else cv2.merge([pixels] * 3)
        bright, brightest = np.quantile(pixels[::3, ::3].sum(axis=2) / 3, (0.98, 0.999))
        self._levels = {0: pixels / np.float32(max(bright, brightest / 4, 1e-9))}

    @property
    def pixels(self) -> np.ndarray:
        return self._levels[0]

    @property
    def corners(self) -> np.ndarray:
        rows, columns = self.shape
        return np.array([0, columns - 1, (rows - 1) * 1j, columns - 1 + (rows - 1) * 1j])

    def holds(self, points: np.ndarray, slack: float = 0.5) -> np.ndarray:
        """Which points lie in the photo."""
        offsets, half = points - self.corners[3] / 2, self.corners[3] / 2
        return (np.abs(offsets.real) <= half.real + slack) & (np.abs(offsets.imag) <= half.imag + slack)

    def _level(self, rank: int) -> np.ndarray:
        if rank not in self._levels:  # each is smaller than the last by the root of 2
            shape = tuple(max(1, round(side * 2 ** (-rank / 2))) for side in self.shape)
            self._levels[rank] = _resized(self._level(max(0, rank - 2)), shape)
        return self._levels[rank]

    def view(self, pose: Pose, grid: Grid) -> np.ndarray:
        """The (rows, columns, 3) colours at a grid's points, antialiased. The photo's edge is repeated."""
        image = self._level(max(0, int(2 * np.log2(abs(pose.factor) * grid.step) + 0.5)))
        origin, across, down = pose(grid.origin + grid.step * np.array([0, 1, 1j]))
        columns = np.array([across - origin, down - origin, origin + 0.5 + 0.5j])
        matrix = np.array([columns.real, columns.imag]) * np.divide(image.shape[:2], self.shape)[::-1, None]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            image, matrix - (0, 0, 0.5), grid.shape[::-1], None, flags, cv2.BORDER_REPLICATE
        )


class Covered(Photo):
    """A photo behind some discs of the frame, which show another photo in a pose of its own."""

    def __init__(self, photo: Photo, centres: np.ndarray, radius: float, cover: Photo, pose: Pose) -> None:
        self.photo, self.centres, self.radius, self.cover, self.pose = photo, centres, radius, cover, pose

    def view(self, pose: Pose, grid: Grid) -> np.ndarray:
        hidden = np.zeros(grid.shape, np.uint8)
        for centre in np.round((self.centres - grid.origin) / grid.step):
            cv2.circle(hidden, (int(centre.real), int(centre.imag)), round(self.radius / grid.step), (1,), -1)
        return cv2.copyTo(self.cover.view(self.pose, grid), hidden, self.photo.view(pose, grid))
