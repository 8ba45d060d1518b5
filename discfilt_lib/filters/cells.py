"""Soft histograms of a local measurement, pooled in a grid of cells, for every window of an image.

A patch is an image with one window, so patches and whole photos share this code. Nothing is padded:
a window's histograms depend on its own pixels alone.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from .banded import band_matrix
from .kernels import gaussian_kernel

NOISE = 1e-6  # a smaller derivative is rounding in the image, which roots would magnify
Derivative = Callable[[int, int], np.ndarray]


@lru_cache(maxsize=512)
def _gaussians(sigma: float, order: int, radius: int, starts: Sequence[int], length: int) -> np.ndarray:
    """The matrix that applies a scale-normalised Gaussian derivative at each of ``starts``."""
    return band_matrix(sigma**order * gaussian_kernel(sigma, order, radius), starts, length)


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


def tents(position: np.ndarray, bins: int) -> np.ndarray:
    """Share each value in [0, 1] between the two nearest of ``bins`` evenly spaced bins."""
    votes = np.subtract.outer(np.arange(bins, dtype=np.float32), position.clip(0, 1) * (bins - 1))
    np.subtract(1, np.abs(votes, out=votes), out=votes)
    return votes.clip(0, 1, out=votes)


def angle_weights(bins: int) -> np.ndarray:
    """(bins, 3): the positive part of these times (Lx, Ly, |∇L|) is a gradient's vote for each angle."""
    # A cosine, lowered so that it reaches zero at the neighbouring bins: no arctangent is needed.
    turns, edge = 2 * np.pi * np.arange(bins) / bins, math.cos(2 * np.pi / bins)
    return np.column_stack([np.cos(turns), np.sin(turns), np.full(bins, -edge)]) / (1 - edge)


def curvature_weights(bins: int) -> np.ndarray:
    """(bins, 3): likewise for (Lxx, Lxy, Lyy), and dark or bright lines in each direction."""
    turns, signs = np.pi * (np.arange(bins) // 2) / (bins // 2), (-1) ** np.arange(bins)
    return np.column_stack([np.cos(turns) ** 2, np.sin(2 * turns), np.sin(turns) ** 2]) * signs[:, None]


def _angle(derivative: Derivative, bins: int) -> np.ndarray:
    x, y = derivative(0, 1), derivative(1, 0)
    magnitude = np.sqrt(x * x + y * y)
    damping = _damping(magnitude)
    return _project(angle_weights(bins), [x * damping, y * damping, magnitude * damping])


def _curvature(derivative: Derivative, bins: int) -> np.ndarray:
    xx, xy, yy = derivative(0, 2), derivative(1, 1), derivative(2, 0)
    damping = _damping(np.sqrt(xx * xx + 2 * xy * xy + yy * yy))
    return _project(curvature_weights(bins), [xx * damping, xy * damping, yy * damping])


def _strength(derivative: Derivative, bins: int) -> np.ndarray:
    weakest, strongest = 0.001, 0.14  # about a quarter of a grey level, and an edge of high contrast
    magnitude = np.sqrt(derivative(0, 1) ** 2 + derivative(1, 0) ** 2)
    return tents(np.log(1 + magnitude / weakest) / math.log(strongest / weakest), bins)


def _tone(derivative: Derivative, bins: int) -> np.ndarray:
    return tents(derivative(0, 0), bins)


CUES = {"angle": _angle, "curvature": _curvature, "strength": _strength, "tone": _tone}


def cell_histograms(
    images: np.ndarray, size: int, stride: int, cue: str, sigma: float, spacings: Sequence[int], bins: int
) -> np.ndarray:
    """Histograms in 3 × 3 Gaussian cells, for each window and each spacing of the cells.

    Parameters
    ----------
    images
        (N, H, W) grey values in [0, 1].
    size
        The side of a window.
    stride
        The step between windows.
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
    (spacings, 9 * bins, N, rows, columns) float32 array
    """
    radius = max(1, math.ceil(2 * sigma))
    reach = size // 2 - radius
    if not 1 <= min(spacings) <= max(spacings) <= reach:
        raise ValueError(
            f"cells {max(spacings)} pixels apart at width {sigma:g} do not fit a patch of {size}"
        )
    # In 32 bits, flat ground would have derivatives of 1e-7 that depend on the processor.
    images = images.astype(float, copy=False)

    def derivative(*orders: int) -> np.ndarray:
        sides = zip(orders, images.shape[1:])
        matrices = (_gaussians(sigma, k, radius, range(side - 2 * radius), side) for k, side in sides)
        return _filter(images, *matrices).astype(np.float32)

    votes = CUES[cue](derivative, bins)
    counts = [(side - size) // stride + 1 for side in images.shape[1:]]
    result = np.empty((len(spacings), 3, 3, bins, len(images), *counts), np.float32)
    for cells, spacing in zip(result, spacings):
        cell_radius, bands, picks = min(spacing, reach - spacing), [], []
        for count, length in zip(counts, votes.shape[2:]):
            # Windows share most of their cells, so each distinct one is pooled once.
            firsts = reach - cell_radius + spacing * np.arange(-1, 2)
            starts, pick = np.unique(np.add.outer(firsts, stride * np.arange(count)), return_inverse=True)
            bands.append(_gaussians(max(spacing / 2.2, 0.5), 0, cell_radius, tuple(starts.tolist()), length))
            picks.append([_as_slice(row) for row in pick])
        pooled = _filter(votes, *(band.astype(np.float32) for band in bands))
        for row, column in np.ndindex(3, 3):
            cells[row, column] = pooled[:, :, picks[0][row]][..., picks[1][column]]
    return result.reshape(len(spacings), 9 * bins, len(images), *counts)


def _as_slice(indices: np.ndarray) -> slice | np.ndarray:
    """Consecutive indices as a slice, which NumPy copies several times faster."""
    return slice(indices[0], indices[-1] + 1) if indices[-1] - indices[0] == len(indices) - 1 else indices
