"""Soft histograms of a local measurement, pooled in a grid of cells. A patch is never padded."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from scipy.linalg import convolution_matrix

from .arrays import tents
from .kernels import gaussian_kernel

NOISE = 1e-6  # a smaller derivative is rounding in the image, which roots would magnify
Derivative = Callable[[int, int], np.ndarray]


@lru_cache(maxsize=512)
def _gaussians(sigma: float, order: int, radius: int, starts: Sequence[int], length: int) -> np.ndarray:
    """The matrix that applies a scale-normalised Gaussian derivative at each of ``starts``."""
    kernel = sigma**order * gaussian_kernel(sigma, order, radius)
    return convolution_matrix(kernel, length, "valid")[list(starts)]


def _filter(images: np.ndarray, along_y: np.ndarray, along_x: np.ndarray) -> np.ndarray:
    across = images.reshape(-1, images.shape[-1]) @ along_x.T
    return along_y @ across.reshape(*images.shape[:-1], -1)


def _project(weights: np.ndarray, maps: Sequence[np.ndarray]) -> np.ndarray:
    """The positive part of each row of ``weights`` applied to the maps."""
    stack = np.stack(maps)
    mixed = weights.astype(np.float32) @ stack.reshape(len(maps), -1)
    return mixed.clip(0, np.inf, out=mixed).reshape(len(weights), *stack.shape[1:])


def _damping(magnitude: np.ndarray) -> np.ndarray:
    """Turns a magnitude into its square root, so that one strong edge cannot drown a cell."""
    return (magnitude > NOISE) / np.sqrt(magnitude + 10 * NOISE)


def angle_weights(bins: int) -> np.ndarray:
    """(bins, 3): the positive part of these times (Lx, Ly, |∇L|) is a gradient's vote for each angle."""
    # A cosine, lowered so that it reaches zero at the neighbouring bins: no arctangent is needed.
    turns = 2 * np.pi * np.arange(bins) / bins
    edge = math.cos(2 * np.pi / bins)
    return np.column_stack([np.cos(turns), np.sin(turns), np.full(bins, -edge)]) / (1 - edge)


def curvature_weights(bins: int) -> np.ndarray:
    """(bins, 3): likewise for (Lxx, Lxy, Lyy), and dark or bright lines in each direction."""
    turns = np.pi * (np.arange(bins) // 2) / (bins // 2)
    signs = (-1) ** np.arange(bins)
    return np.column_stack([np.cos(turns) ** 2, np.sin(2 * turns), np.sin(turns) ** 2]) * signs[:, None]


def _angle(derivative: Derivative, bins: int) -> np.ndarray:
    x = derivative(0, 1)
    y = derivative(1, 0)
    magnitude = np.sqrt(x * x + y * y)
    damping = _damping(magnitude)
    return _project(angle_weights(bins), [x * damping, y * damping, magnitude * damping])


def _curvature(derivative: Derivative, bins: int) -> np.ndarray:
    xx = derivative(0, 2)
    xy = derivative(1, 1)
    yy = derivative(2, 0)
    damping = _damping(np.sqrt(xx * xx + 2 * xy * xy + yy * yy))
    return _project(curvature_weights(bins), [xx * damping, xy * damping, yy * damping])


def _strength(derivative: Derivative, bins: int) -> np.ndarray:
    weakest = 0.001  # about a quarter of a grey level, and an edge of high contrast
    strongest = 0.14
    magnitude = np.sqrt(derivative(0, 1) ** 2 + derivative(1, 0) ** 2)
    return tents(np.log(1 + magnitude / weakest) / math.log(strongest / weakest), bins)


def _tone(derivative: Derivative, bins: int) -> np.ndarray:
    return tents(derivative(0, 0), bins)


CUES = {"angle": _angle, "curvature": _curvature, "strength": _strength, "tone": _tone}


def cell_histograms(
    images: np.ndarray, cue: str, sigma: float, spacings: Sequence[int], bins: int
) -> np.ndarray:
    """Histograms in 3 × 3 Gaussian cells, for each patch and each spacing of the cells.

    Parameters
    ----------
    images
        (N, p, p) grey values in [0, 1].
    cue
        What votes: the gradient's "angle"; the direction and sign of "curvature"; the gradient's
        "strength"; or "tone", the brightness itself.
    sigma
        The width in pixels at which the cue is measured.
    spacings
        Distances in pixels between the centres of cells.
    bins
        Bins in each cell.

    Returns
    -------
    (N, spacings, 9 * bins) float32 array
    """
    size = images.shape[1]
    radius = max(1, math.ceil(2 * sigma))
    reach = size // 2 - radius
    if not 1 <= min(spacings) <= max(spacings) <= reach:
        raise ValueError(
            f"cells {max(spacings)} pixels apart at width {sigma:g} do not fit a patch of {size}"
        )
    # In 32 bits, flat ground would have derivatives of 1e-7 that depend on the processor.
    images = images.astype(float, copy=False)

    length = size - 2 * radius

    def derivative(*orders: int) -> np.ndarray:
        matrices = (_gaussians(sigma, order, radius, range(length), size) for order in orders)
        return _filter(images, *matrices).astype(np.float32)

    votes = CUES[cue](derivative, bins)
    pooled = []
    for spacing in spacings:
        cell_radius = min(spacing, reach - spacing)
        first = reach - cell_radius - spacing
        cells = _gaussians(
            max(spacing / 2.2, 0.5), 0, cell_radius, range(first, first + 3 * spacing, spacing), length
        )
        pooled.append(_filter(votes, *[cells.astype(np.float32)] * 2))
    return np.transpose(pooled, (2, 0, 3, 4, 1)).reshape(len(images), len(spacings), -1)
