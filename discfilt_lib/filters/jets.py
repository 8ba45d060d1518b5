"""Gaussian jets: an image's smoothed derivatives up to some order."""

import numpy as np
from numpy.typing import ArrayLike

from ..checks import (
    at_least,
    check,
)
from .convolution import convolve_separable
from .kernels import gaussian_kernel


def jet_orders(order: int) -> list[tuple[int, int]]:
    """The (y, x) derivative orders of a jet, in sequence: L, Lx, Ly, Lxx, Lxy, Lyy, Lxxx, ..."""
    return [(dy, total - dy) for total in range(order + 1) for dy in range(total + 1)]


def smooth(image: ArrayLike, sigma: float, border: str = "reflect") -> np.ndarray:
    """Blur the last two axes with a Gaussian of ``sigma`` pixels."""
    kernel = gaussian_kernel(sigma)
    return convolve_separable(image, kernel, kernel, border)


def gaussian_jet(image: ArrayLike, sigma: float, order: int = 3, border: str = "reflect") -> np.ndarray:
    """Every derivative of a smoothed image, up to some order.

    Parameters
    ----------
    image
        (H, W) array, or a (..., H, W) stack.
    sigma
        Standard deviation of the Gaussian in pixels.
    order
        The highest order of derivative.
    border
        As for `convolve_bank`.

    Returns
    -------
    (derivatives, ..., H, W) array, in the sequence of `jet_orders` and in units of pixels
    """
    check("gaussian_jet", at_least(0), order=order)
    kernels = [gaussian_kernel(sigma, k) for k in range(order + 1)]
    return np.array(
        [convolve_separable(image, kernels[dy], kernels[dx], border) for dy, dx in jet_orders(order)]
    )
