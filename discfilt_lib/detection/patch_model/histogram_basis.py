"""The lecture's local histograms, as a basis for the paper's discriminant filter."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ...checks import (
    BOOLEAN,
    POSITIVE,
    at_least,
    check_settings,
    list_of,
    one_of,
)
from ...filters.arrays import check_intensities
from ...filters.cells import CUES, cell_histograms
from ...parts.patches import as_patches

_BATCH = 128  # patches whose votes fit in the processor's cache


class HistogramBasis(TransformerMixin, BaseEstimator):
    """Square-rooted histograms in 3 × 3 cells: one set for each width and spacing, spacings fastest.

    Parameters
    ----------
    cue
        What is counted: "angle" of the gradient, "curvature", gradient "strength", or "tone".
    widths
        The Gaussians at which the cue is measured, in pixels of a 33-pixel patch. They scale with the patch.
    spacings
        The distances between cells, in the same units.
    bins
        Bins in each cell.
    normalise
        Whether each set is divided by its total, as in the lecture. That makes "angle" and
        "curvature" blind to gain and offset.
    """

    def __init__(
        self,
        cue: str = "angle",
        widths: Sequence[float] = (0.7, 1.2, 2.0),
        spacings: Sequence[float] = (4, 6, 8),
        bins: int = 8,
        normalise: bool = True,
    ) -> None:
        self.cue = cue
        self.widths = widths
        self.spacings = spacings
        self.bins = bins
        self.normalise = normalise

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Scale the widths and spacings; only the size of the patches is used."""
        check_settings(self, cue=one_of(*CUES), bins=at_least(4), normalise=BOOLEAN)
        check_settings(self, widths=list_of(POSITIVE), spacings=list_of(POSITIVE))
        if self.cue == "curvature" and self.bins % 2:
            raise ValueError(f"bins must be even for curvature; got {self.bins}")
        self.patch_size_ = as_patches(X).shape[1]
        scale = (self.patch_size_ - 1) / 32
        self.sigmas_ = [max(width * scale, 0.5) for width in self.widths]
        self.spacings_ = [max(round(spacing * scale), 1) for spacing in self.spacings]
        return self

    def _describe(self, patches: np.ndarray) -> np.ndarray:
        sets = [
            cell_histograms(patches, self.cue, sigma, self.spacings_, self.bins) for sigma in self.sigmas_
        ]
        counts = np.hstack(sets)
        if self.normalise:
            counts /= counts.sum(axis=2, keepdims=True).clip(1e-6)
        return np.sqrt(counts + 1e-5)  # the root is too steep at zero for float32

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The (N, n sets, 9 * bins) responses of (N, p, p) patches."""
        check_is_fitted(self)
        patches = as_patches(X, self.patch_size_)
        if self.cue in ("strength", "tone"):
            check_intensities(patches)
        return np.vstack([self._describe(patches[i : i + _BATCH]) for i in range(0, len(patches), _BATCH)])

    def transform_windows(self, image: np.ndarray, stride: int) -> np.ndarray:
        """As `transform` on every window of a grey image, row by row."""
        windows = sliding_window_view(image, (self.patch_size_, self.patch_size_))[::stride, ::stride]
        return np.vstack(list(map(self.transform, windows)))
