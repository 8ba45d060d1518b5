"""Differential invariants at the centre of a patch."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ...checks import check_settings, one_of
from ...filters.invariants import DEGREES, differential_invariants
from ...filters.jets import jet_orders
from ...filters.kernels import gaussian_kernel
from .bank import Basis, evenly_spaced


class InvariantBasis(Basis):
    """The nine third-order differential invariants at the patch's centre, one set for each width.

    Parameters
    ----------
    widths
        The Gaussians' standard deviations. A derivative of order k is multiplied by its width to the k.
    scaling
        "root" takes each invariant's signed root by its degree, then divides by its deviation over
        the training patches and all widths. "raw" does neither.
    unit
        Pixels to a unit of width. By default the patch spans [-1, 1].
    """

    is_linear = False

    def __init__(
        self,
        widths: Sequence[float] = evenly_spaced(0.15, 0.5, 10),
        scaling: str = "root",
        unit: float | None = None,
    ) -> None:
        self.widths = widths
        self.scaling = scaling
        self.unit = unit

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Make the derivative kernels, and measure the invariants' spread on training patches."""
        check_settings(self, scaling=one_of("root", "raw"))
        patches = self._start(X)
        bank = []
        for sigma in self.sigmas_:
            # Reversed, because a bank is correlated with a patch and these kernels are for convolution.
            lines = [sigma**k * gaussian_kernel(sigma, k, self.patch_size_ // 2)[::-1] for k in range(4)]
            bank.append([np.outer(lines[dy], lines[dx]) for dy, dx in jet_orders(3)])
        self.bank_ = np.array(bank)
        self.scales_ = np.ones(len(DEGREES))
        if self.scaling == "root":
            spread = self.transform(patches).std(axis=(0, 1))
            self.scales_ = np.where(spread > 1e-12, spread, 1)
        return self

    def from_bank(self, responses: np.ndarray) -> np.ndarray:
        jet = np.where(np.abs(responses) > 1e-13, responses, 0)  # roots would magnify rounding error
        invariants = np.moveaxis(differential_invariants(np.moveaxis(jet, -1, 0)), 0, -1)
        if self.scaling == "raw":
            return invariants
        return np.copysign(np.abs(invariants) ** (1 / DEGREES), invariants) / self.scales_
