"""The lecture's histograms of the normalised gradient (its equations 4 to 9).

Gradients are central differences. Bins are half-open and counted from 0. Angles run from the x axis
(columns) towards the y axis (rows). Magnitudes are measured in units of their window's mean. A zero
gradient has no direction: it counts in bin (0, 0), which therefore holds the whole of a flat window.
"""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from ..checks import (
    at_least,
    check,
)
from .arrays import as_float, to_grey
from .borders import extend

MAGNITUDE_EDGES = (0.5, 1.0, 2.0)  # with 0 and infinity, four bins that a photo fills about evenly
TINY = np.finfo(float).tiny


def _gradient(images: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The gradient of (..., H, W) images as Lx + i Ly, and a bound on each image's rounding error."""
    if min(images.shape[-2:]) < 2:
        raise ValueError(f"a gradient needs at least 2 x 2 pixels, got shape {images.shape}")
    low, high = (extreme(images, (-2, -1), keepdims=True).astype(float) for extreme in (np.min, np.max))
    rounding = 4 * float(np.finfo(images.dtype).eps) * np.maximum(-low, high) + 1e-11 * (high - low)
    gradient = np.empty(images.shape, complex)
    gradient.imag, gradient.real = np.gradient(images.astype(float, copy=False), axis=(-2, -1))
    gradient[np.abs(gradient) <= rounding] = 0
    return gradient, rounding


def _windows(values: np.ndarray, window: int) -> np.ndarray:
    """(H, W, window, window): the square around each pixel."""
    if not isinstance(window, Integral) or window < 1 or window % 2 == 0:
        raise ValueError(f"a window is an odd number of pixels, so that it has a centre; got {window}")
    return sliding_window_view(extend(values, (window, window), "reflect"), (window, window))


def _check_bins(angle_bins: int, magnitude_edges: Sequence[float]) -> None:
    check("a histogram", at_least(1), angle_bins=angle_bins)
    if not (np.diff([0, *magnitude_edges, np.inf]) > 0).all():
        raise ValueError(f"magnitude edges must be positive, finite and rising, not {magnitude_edges}")


# In an 8-bit photo many gradients lie exactly on the edge of a bin, where the rounding in a I + b would
# push them either way. So in both functions below, a value within rounding of an edge has reached it.


def _angle_bin(gradient: np.ndarray, rounding: np.ndarray, bins: int) -> np.ndarray:
    magnitude = np.abs(gradient)
    slack = np.divide(rounding, magnitude, out=np.zeros_like(magnitude), where=magnitude > 0)
    position = np.angle(gradient) * (bins / (2 * np.pi))
    edge = np.round(position)
    on_edge = np.abs(position - edge) <= slack * (bins / (2 * np.pi))
    return np.where(on_edge, edge, np.floor(position)).astype(np.intp) % bins


def _count(
    angles: np.ndarray, magnitudes: np.ndarray, rounding: np.ndarray, angle_bins: int, edges: Sequence[float]
) -> np.ndarray:
    """(windows, angle_bins, magnitude bins): the histograms of (windows, h, w) angle bins and magnitudes."""
    shape = len(angles), angle_bins, len(edges) + 1
    mean = magnitudes.mean(axis=(1, 2), keepdims=True)
    votes = (np.arange(len(angles))[:, None, None] * angle_bins + angles) * shape[2]
    for edge in edges:
        votes += magnitudes >= np.maximum(edge * mean - (1 + edge) * rounding, TINY)  # zero reaches no edge
    return np.bincount(votes.ravel(), minlength=np.prod(shape)).reshape(shape)


def normalised_gradient(image: ArrayLike, window: int = 9) -> np.ndarray:
    """Each pixel's gradient over the total gradient magnitude in the square window around it.

    Returns
    -------
    (H, W, 2) array of x and y components, zero where the window is flat
    """
    gradient, _ = _gradient(to_grey(image))
    total = _windows(abs(gradient), window).sum(axis=(2, 3))
    np.divide(gradient, total, out=gradient, where=total > 0)
    return np.dstack([gradient.real, gradient.imag])


def gradient_histograms(
    image: ArrayLike, window: int = 9, angle_bins: int = 8, magnitude_edges: Sequence[float] = MAGNITUDE_EDGES
) -> np.ndarray:
    """The joint histogram of gradient angle and normalised magnitude around every pixel.

    This is the lecture's equation 9. It is unchanged when I becomes a I + b with a > 0.

    Parameters
    ----------
    image
        (H, W) or (H, W, 3) array; colour is turned to grey.
    window
        Side of the square window in pixels, an odd number. Where a window overhangs the image, the
        gradients just inside are counted again, so every histogram sums to ``window**2``.
    angle_bins
        The number of equal bins over [0, 2 pi).
    magnitude_edges
        Edges between the magnitude bins, as multiples of the window's mean magnitude.

    Returns
    -------
    (H, W, angle_bins, len(magnitude_edges) + 1) array of counts
    """
    _check_bins(angle_bins, magnitude_edges)
    gradient, rounding = _gradient(to_grey(image))
    angles, magnitudes = (
        _windows(values, window) for values in (_angle_bin(gradient, rounding, angle_bins), abs(gradient))
    )
    return np.array(
        [_count(row, sizes, rounding, angle_bins, magnitude_edges) for row, sizes in zip(angles, magnitudes)],
        np.int32,
    )


def patch_histograms(
    patches: ArrayLike, angle_bins: int = 8, magnitude_edges: Sequence[float] = MAGNITUDE_EDGES
) -> np.ndarray:
    """One histogram of `gradient_histograms` for each patch, whose window is all but its outermost pixels.

    Returns
    -------
    (..., angle_bins, len(magnitude_edges) + 1) array of counts, for (..., h, w) grey patches
    """
    _check_bins(angle_bins, magnitude_edges)
    patches = as_float(patches)
    if patches.ndim < 2 or min(patches.shape[-2:]) < 3:
        raise ValueError(f"expected (..., h, w) patches of at least 3 x 3 pixels, got shape {patches.shape}")
    gradient, rounding = _gradient(patches.reshape(-1, *patches.shape[-2:]))
    gradient = gradient[:, 1:-1, 1:-1]
    counts = _count(
        _angle_bin(gradient, rounding, angle_bins), abs(gradient), rounding, angle_bins, magnitude_edges
    )
    return counts.reshape(patches.shape[:-2] + counts.shape[1:])
