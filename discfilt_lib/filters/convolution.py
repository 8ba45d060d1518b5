"""Convolve images: general kernels through the FFT, separable ones with OpenCV.

A kernel's origin is its sample ``side // 2``, as in `scipy.ndimage.convolve`. The image is extended
past its edges as `borders.BORDERS` describes. float32 images stay float32; all else becomes float64.
"""

import math

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from scipy import fft

from .arrays import as_float
from .borders import extend

LONGEST_TILE = 200  # longer tiles overlap less, but their spectra fall out of the processor's cache


def _tile_length(outputs: int, taps: int) -> int:
    """The FFT length that covers an axis with the fewest samples, overlaps included."""
    fewest = math.ceil(outputs / max(LONGEST_TILE - taps + 1, 2 * taps))
    counts = range(fewest, 2 * fewest + 1)
    lengths = [fft.next_fast_len(math.ceil(outputs / count) + taps - 1, real=True) for count in counts]
    return min(lengths, key=lambda length: length * math.ceil(outputs / (length - taps + 1)))


def _tile_spectra(extended: np.ndarray, tile: list[int], step: list[int]) -> np.ndarray:
    """The spectra of overlapping tiles, as (tile rows, y frequencies, tile columns, x frequencies)."""
    spare = [(0, (length - side) % stride) for side, length, stride in zip(extended.shape, tile, step)]
    tiles = sliding_window_view(np.pad(extended, spare), tile)[:: step[0], :: step[1]]
    return fft.rfft2(tiles.swapaxes(1, 2), axes=(1, 3))


def convolve_bank(image: ArrayLike, kernels: ArrayLike, border: str = "reflect") -> np.ndarray:
    """Convolve one image with many kernels, transforming the image only once.

    Parameters
    ----------
    image
        (H, W) array.
    kernels
        (K, h, w) array.
    border
        "reflect", "mirror", "nearest", "wrap", "constant" (zeros) or "valid".

    Returns
    -------
    (K, H, W) array, or (K, H - h + 1, W - w + 1) for the border "valid"
    """
    image = as_float(image)
    kernels = as_float(kernels)
    if image.ndim != 2 or kernels.ndim != 3:
        raise ValueError(
            f"expected an (H, W) image and (K, h, w) kernels, got {image.shape} and {kernels.shape}"
        )
    taps = kernels.shape[1:]
    extended = extend(image, taps, border)
    shape = [side - count + 1 for side, count in zip(extended.shape, taps)]
    tile = [_tile_length(side, count) for side, count in zip(shape, taps)]
    step = [length - count + 1 for length, count in zip(tile, taps)]
    spectra = _tile_spectra(extended, tile, step)

    responses = np.empty((len(kernels), *shape), image.dtype)
    product = np.empty_like(spectra[0])
    for kernel, response in zip(kernels.astype(image.dtype), responses):
        gains = fft.fft(fft.rfft(kernel, tile[1]), tile[0], axis=0)[:, None]
        for top, row_of_tiles in zip(range(0, shape[0], step[0]), spectra):
            strip = response[top : top + step[0]]
            np.multiply(row_of_tiles, gains, out=product)
            # The first taps - 1 samples of a tile have wrapped round, so they are dropped.
            rows = fft.ifft(product, axis=0, overwrite_x=True)[taps[0] - 1 :][: len(strip)]
            tiles = fft.irfft(rows, tile[1])[..., taps[1] - 1 :]
            for index, left in enumerate(range(0, shape[1], step[1])):
                strip[:, left : left + step[1]] = tiles[:, index, : shape[1] - left]
    return responses


def convolve(image: ArrayLike, kernel: ArrayLike, border: str = "reflect") -> np.ndarray:
    """Convolve an (H, W) image with one (h, w) kernel; ``border`` is as for `convolve_bank`."""
    return convolve_bank(image, np.asarray(kernel)[None], border)[0]


def convolve_separable(
    image: ArrayLike, along_y: ArrayLike, along_x: ArrayLike, border: str = "reflect"
) -> np.ndarray:
    """Convolve the last two axes of a (..., H, W) array with the outer product of two 1-D kernels.

    ``border`` is as for `convolve_bank`.
    """
    image = as_float(image)
    along_y = as_float(along_y)
    along_x = as_float(along_x)
    if image.ndim < 2 or along_y.ndim != 1 or along_x.ndim != 1:
        raise ValueError(
            f"expected (..., H, W) images and 1-D kernels, "
            f"got {image.shape}, {along_y.shape} and {along_x.shape}"
        )
    taps = len(along_y), len(along_x)
    rows, columns = np.subtract(image.shape[-2:], np.subtract(taps, 1) if border == "valid" else 0)
    results = []
    for plane in image.reshape(-1, *image.shape[-2:]):
        # OpenCV correlates. Anchored at a corner, its last rows and columns are those that overhang.
        filtered = cv2.sepFilter2D(
            extend(plane, taps, border), -1, along_x[::-1], along_y[::-1], anchor=(0, 0)
        )
        results.append(filtered[:rows, :columns])
    return np.reshape(results, (*image.shape[:-2], rows, columns))
