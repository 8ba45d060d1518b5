"""Gabor filters: waves under Gaussian envelopes."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ...checks import BOOLEAN, NOT_NEGATIVE, at_least, check_settings, list_of, one_of
from ...filters.kernels import gabor_kernel
from .bank import Basis, evenly_spaced


class GaborBasis(Basis):
    """Gabor kernels: one set of evenly turned filters for each frequency and width, widths fastest.

    Parameters
    ----------
    frequencies
        Radians per pixel.
    widths
        The envelopes' standard deviations.
    n_angles
        Filters in each set.
    phase
        "cosine", "sine", or "magnitude" for the length of that pair.
    unit
        Pixels to a unit of width. By default the patch spans [-1, 1].
    zero_mean
        Whether each kernel's envelope is taken off until it ignores plain brightness. The paper's do not.
    """

    def __init__(
        self,
        frequencies: Sequence[float] = evenly_spaced(0.2, 0.5, 5),
        widths: Sequence[float] = evenly_spaced(0.1, 0.75, 5),
        n_angles: int = 4,
        phase: str = "cosine",
        unit: float | None = None,
        zero_mean: bool = False,
    ) -> None:
        self.frequencies = frequencies
        self.widths = widths
        self.n_angles = n_angles
        self.phase = phase
        self.zero_mean = zero_mean
        self.unit = unit

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Make the kernels; only the size of the patches is used."""
        check_settings(self, frequencies=list_of(NOT_NEGATIVE), n_angles=at_least(1))
        check_settings(self, phase=one_of("cosine", "sine", "magnitude"), zero_mean=BOOLEAN)
        self._start(X)
        angles = np.arange(self.n_angles) * np.pi / self.n_angles
        waves = np.array(
            [
                [gabor_kernel(frequency, sigma, angle, self.patch_size_ // 2) for angle in angles]
                for frequency in self.frequencies
                for sigma in self.sigmas_
            ]
        )
        if self.zero_mean:
            waves -= np.abs(waves) * waves.sum(axis=(2, 3), keepdims=True)
        phases = {"cosine": [waves.real], "sine": [waves.imag], "magnitude": [waves.real, waves.imag]}
        self.bank_ = np.concatenate(phases[self.phase], axis=1)
        return self

    @property
    def is_linear(self) -> bool:
        """Whether each response is a dot product with the patch."""
        return self.phase != "magnitude"

    def from_bank(self, responses: np.ndarray) -> np.ndarray:
        if self.is_linear:
            return responses
        return np.sqrt(responses[..., : self.n_angles] ** 2 + responses[..., self.n_angles :] ** 2)
