"""Eigenfilters: the principal components of the training patches."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from scipy.sparse.linalg import eigsh

from ...checks import BOOLEAN, at_least, check_settings, one_of
from ...discriminant import fix_signs
from ...filters.kernels import gaussian_kernel_2d
from .bank import Basis, evenly_spaced


def principal_components(rows: np.ndarray, count: int) -> np.ndarray:
    """The first ``count`` components of centred rows, largest entry positive; zero beyond their rank."""
    few = len(rows) < rows.shape[1]  # then the Gram matrix is the smaller one
    square = rows @ rows.T if few else rows.T @ rows
    if len(square) > 10 * count and square.any():  # Lanczos's method finds a few of many sooner
        variances, vectors = eigsh(square, count, v0=np.random.default_rng(0).normal(size=len(square)))
    else:
        variances, vectors = linalg.eigh(square)
    vectors = vectors[:, variances > max(1e-12 * variances[-1], 1e-20)].T[::-1][:count]
    if few:
        vectors = vectors @ rows
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.pad(fix_signs(vectors), ((0, count - len(vectors)), (0, 0)))


class EigenBasis(Basis):
    """Principal components of the patches under Gaussian envelopes, one set for each width.

    Parameters
    ----------
    widths
        The envelopes' standard deviations.
    n_filters
        Components in each set.
    alignment
        How a set is made to agree with the one before: "sign" flips components, "procrustes"
        rotates them, and "none" leaves them.
    centred
        Whether to take the mean training response off. The paper does not.
    unit
        Pixels to a unit of width. By default the patch spans [-1, 1].
    """

    def __init__(
        self,
        widths: Sequence[float] = evenly_spaced(0.25, 2.5, 10),
        n_filters: int = 10,
        alignment: str = "sign",
        centred: bool = False,
        unit: float | None = None,
    ) -> None:
        self.widths = widths
        self.n_filters = n_filters
        self.alignment = alignment
        self.centred = centred
        self.unit = unit

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Find each width's components from training patches."""
        check_settings(
            self, n_filters=at_least(1), alignment=one_of("sign", "procrustes", "none"), centred=BOOLEAN
        )
        patches = self._start(X).astype(float, copy=False)
        size = self.patch_size_
        mean = patches.mean(axis=0)
        envelopes = np.array([gaussian_kernel_2d(sigma, radius=size // 2) for sigma in self.sigmas_])
        self.envelopes_ = envelopes / envelopes.max(axis=(1, 2), keepdims=True)
        rows = (patches - mean).reshape(len(patches), -1)
        sets: list[np.ndarray] = []
        for envelope in self.envelopes_:
            components = principal_components(rows * envelope.ravel(), self.n_filters)
            if sets and self.alignment == "sign":
                components *= np.where(np.sum(components * sets[-1], axis=1, keepdims=True) < 0, -1, 1)
            if sets and self.alignment == "procrustes":
                components = linalg.orthogonal_procrustes(components.T, sets[-1].T)[0].T @ components
            sets.append(components)
        self.bank_ = np.reshape(sets, (len(sets), -1, size, size)) * self.envelopes_[:, None]
        self.offsets_ = np.tensordot(self.bank_, mean, 2)
        return self

    @property
    def is_linear(self) -> bool:
        """Whether each response is a dot product with the patch."""
        return not self.centred

    def from_bank(self, responses: np.ndarray) -> np.ndarray:
        return responses - self.offsets_ if self.centred else responses
