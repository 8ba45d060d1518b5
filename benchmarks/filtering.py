"""Filter banks and Gaussian jets, beside OpenCV and SciPy.

Each case checks that every contender gives the same answer, then returns the work's description, our
callable and the peers' callables. All get the same arrays, and return that type.
"""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import DTypeLike
from scipy import ndimage, signal
from skimage import data

from discfilt_lib.filters.arrays import to_grey
from discfilt_lib.filters.convolution import convolve_bank
from discfilt_lib.filters.jets import gaussian_jet, jet_orders
from discfilt_lib.filters.kernels import gabor_kernel, gaussian_kernel

Peers = dict[str, Callable[[], Any]]


def photo(dtype: DTypeLike = np.float32) -> np.ndarray:
    """A grey photo of 640 x 480 pixels."""
    return to_grey(data.stereo_motorcycle()[0][:480, :640]).astype(dtype)


def checked(work: str, ours: Callable[[], np.ndarray], peers: Peers) -> dict[str, Any]:
    """A case, once each peer's answer is seen to equal ours."""
    answer = ours()
    for name, peer in peers.items():
        np.testing.assert_allclose(peer(), answer, rtol=0, atol=1e-5 * np.abs(answer).max(), err_msg=name)
    return {"work": work, "ours": ours, "peers": peers}


def bank_peers(image: np.ndarray, kernels: np.ndarray) -> Peers:
    """Other libraries' ways to compute ``convolve_bank(image, kernels)``, for kernels with odd sides."""
    kernels = kernels.astype(image.dtype)
    flipped = kernels[:, ::-1, ::-1].copy()  # filter2D correlates
    padded = np.pad(image, [(side // 2, side // 2) for side in kernels.shape[1:]], "symmetric")
    return {
        "cv2.filter2D": lambda: [cv2.filter2D(image, -1, k, borderType=cv2.BORDER_REFLECT) for k in flipped],
        # Given the whole bank at once, SciPy too transforms the image only once.
        "scipy.signal.fftconvolve": lambda: signal.fftconvolve(padded[None], kernels, "valid", axes=(1, 2)),
    }


def bank_case(dtype: DTypeLike = np.float32) -> dict[str, Any]:
    """The paper's 100 Gabor kernels, which no contender is told anything about."""
    image = photo(dtype)
    bank = [
        gabor_kernel(frequency, sigma, angle, radius=16).real
        for frequency in np.linspace(0.2, 0.5, 5)
        for sigma in 16 * np.linspace(0.1, 0.75, 5)
        for angle in np.radians([0, 45, 90, 135])
    ]
    kernels = np.array(bank, dtype)
    work = "A bank of 100 kernels, 33×33, on 640×480"
    return checked(work, lambda: convolve_bank(image, kernels), bank_peers(image, kernels))


def jet_case(dtype: DTypeLike = np.float32) -> dict[str, Any]:
    """The ten derivatives up to third order, at a width of 2 pixels."""
    image, sigma, orders = photo(dtype), 2.0, jet_orders(3)
    kernels = [gaussian_kernel(sigma, order).astype(dtype) for order in range(4)]
    flipped, border = [kernel[::-1].copy() for kernel in kernels], cv2.BORDER_REFLECT

    def with_scipy() -> list[np.ndarray]:
        rows = [ndimage.convolve1d(image, kernel, axis=1) for kernel in kernels]  # shared, as ours are
        return [ndimage.convolve1d(rows[dx], kernels[dy], axis=0) for dy, dx in orders]

    def with_opencv() -> list[np.ndarray]:
        return [cv2.sepFilter2D(image, -1, flipped[dx], flipped[dy], borderType=border) for dy, dx in orders]

    def with_opencv_by_axis() -> list[np.ndarray]:
        rows = [cv2.filter2D(image, -1, kernel[None], borderType=border) for kernel in flipped]
        return [cv2.filter2D(rows[dx], -1, flipped[dy][:, None], borderType=border) for dy, dx in orders]

    peers: Peers = {
        "scipy.ndimage": with_scipy,
        "cv2.sepFilter2D": with_opencv,
        "cv2.filter2D, an axis at a time": with_opencv_by_axis,
    }
    return checked("Third-order Gaussian jet, σ = 2, on 640×480", lambda: gaussian_jet(image, sigma), peers)
