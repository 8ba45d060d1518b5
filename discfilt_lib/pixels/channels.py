"""The planes that cues are made from: Lab colour, soft histogram bins, and coarser grids."""

import numpy as np
from numpy.typing import ArrayLike
from skimage.color import rgb2lab

from ..filters.arrays import as_image, check_intensities, refine, tents
from ..filters.convolution import convolve_separable
from ..filters.jets import gaussian_jet, smooth
from ..filters.kernels import gaussian_kernel

SHORTEST_SIDE = 8


def lab_planes(image: ArrayLike) -> np.ndarray:
    """(3, H, W): lightness from 0 to 1, then green-red and blue-yellow in the same units."""
    pixels = as_image(image).astype(float, copy=False)
    rows, columns = pixels.shape[:2]
    if min(rows, columns) < SHORTEST_SIDE:
        raise ValueError(f"an image needs sides of at least {SHORTEST_SIDE} pixels, got {columns} x {rows}")
    check_intensities(pixels)
    colour = pixels if pixels.ndim == 3 else np.dstack([pixels] * 3)
    lab = np.ascontiguousarray(np.moveaxis(rgb2lab(colour.clip(0, 1)), 2, 0)) / 100
    red, green, blue = np.moveaxis(colour, 2, 0)
    lab[1:, (red == green) & (green == blue)] = 0  # the standard's rounded constants tint greys slightly
    return lab


def gradient_tensor(planes: np.ndarray, sigma: float) -> np.ndarray:
    """(3, H, W): Lx Lx, Lx Ly and Ly Ly, summed over (K, H, W) planes, for a step of ``sigma`` pixels."""
    blur, slope = (gaussian_kernel(sigma, order) for order in (0, 1))
    x = convolve_separable(planes, blur, slope)
    y = convolve_separable(planes, slope, blur)
    return sigma**2 * np.stack([np.einsum("kyx,kyx->yx", *pair) for pair in ((x, x), (x, y), (y, y))])


def gradient_size(planes: np.ndarray, sigma: float) -> np.ndarray:
    """(H, W): how much (K, H, W) planes change, taken together, over a step of ``sigma`` pixels."""
    xx, _, yy = gradient_tensor(planes, sigma)
    return np.sqrt(xx + yy)


def oriented_energies(plane: np.ndarray, sigma: float) -> np.ndarray:
    """(4, H, W): the strength of steps and bars, met along 0, 45, 90 and 135 degrees."""
    _, x, y, xx, xy, yy = gaussian_jet(plane, sigma, order=2)
    steps = [x, (x + y) / np.sqrt(2), y, (y - x) / np.sqrt(2)]
    mean = (xx + yy) / 2
    bars = [xx, mean + xy, yy, mean - xy]
    return np.stack([sigma * np.sqrt(step**2 + (sigma * bar) ** 2) for step, bar in zip(steps, bars)])


def soft_bins(plane: np.ndarray, low: float, high: float, bins: int) -> np.ndarray:
    """(bins, H, W): each value shared between its two nearest bins. Blurred, these are local histograms."""
    return tents((plane - low) / (high - low), bins)


def coarsen(planes: np.ndarray, step: int) -> np.ndarray:
    """Every ``step``-th row and column, after enough blur. Wide filters cost far less there."""
    return np.ascontiguousarray(smooth(planes, step / 2)[..., ::step, ::step])


def blur_widely(planes: np.ndarray, sigma: float) -> np.ndarray:
    """Nearly `smooth`, for ``sigma`` of 4 or more, through a grid a quarter as fine."""
    return refine(smooth(coarsen(planes, 4), np.sqrt(sigma**2 - 4) / 4), 4, planes.shape)
