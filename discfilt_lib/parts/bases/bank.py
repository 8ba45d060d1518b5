"""What the bases share: a bank of kernels, which is correlated with a patch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ...checks import POSITIVE, check_settings, list_of, or_none
from ...filters.convolution import convolve_bank
from ..patches import as_patches


def evenly_spaced(first: float, last: float, count: int) -> tuple[float, ...]:
    """Settings from the first to the last, for a basis."""
    if first > last and count > 1:
        raise ValueError(f"the range of widths or frequencies from {first:g} to {last:g} runs backwards")
    return tuple(np.linspace(first, last, count).tolist())


class Basis(TransformerMixin, BaseEstimator):
    """A basis that is a bank of kernels, then perhaps a function of their responses.

    Attributes
    ----------
    bank_ : (n, k, p, p) array
        The kernels with which a patch is correlated.
    """

    widths: Sequence[float]
    unit: float | None
    bank_: np.ndarray
    is_linear: Any = True

    def _start(self, X: ArrayLike) -> np.ndarray:
        check_settings(self, widths=list_of(POSITIVE), unit=or_none(POSITIVE))
        patches = as_patches(X)
        self.patch_size_ = patches.shape[1]
        self.sigmas_ = np.multiply(self.widths, self.unit or self.patch_size_ // 2)
        return patches

    @property
    def kernels_(self) -> np.ndarray:
        """The (n, m, p, p) kernels whose dot products with a patch are its responses. Linear bases only."""
        if not self.is_linear:
            raise AttributeError("this basis is not linear, so it has no kernels_")
        return self.bank_

    def from_bank(self, responses: np.ndarray) -> np.ndarray:
        """The basis's responses, given the (N, n, k) responses of its bank."""
        return responses

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The (N, n sets, m filters) responses of (N, p, p) patches."""
        check_is_fitted(self, "bank_")
        return self.from_bank(np.tensordot(as_patches(X, self.patch_size_), self.bank_, ((1, 2), (2, 3))))

    @available_if(lambda self: type(self).transform is Basis.transform)
    def transform_windows(self, image: np.ndarray, stride: int) -> np.ndarray:
        """As `transform` on every window of a grey image, row by row, sharing work between them."""
        flipped = np.concatenate(self.bank_)[:, ::-1, ::-1]  # since a bank is correlated
        responses = convolve_bank(image, flipped, "valid")[:, ::stride, ::stride]
        return self.from_bank(responses.reshape(*self.bank_.shape[:2], -1).transpose(2, 0, 1))
