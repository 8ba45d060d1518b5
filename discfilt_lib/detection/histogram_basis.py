"""The lecture's local histograms, as a basis for the paper's discriminant filter."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ..checks import POSITIVE, at_least, check_each, one_of
from ..filters.arrays import check_intensities
from ..filters.cells import CUES, cell_histograms
from ..parts.patches import as_patches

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

    _parameter_constraints = {"cue": one_of(*CUES), "bins": at_least(4), "normalise": ["boolean"]}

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
        self._validate_params()
        check_each("HistogramBasis", POSITIVE, widths=self.widths, spacings=self.spacings)
        if self.cue == "curvature" and self.bins % 2:
            raise ValueError(f"bins must be even for curvature; got {self.bins}")
        self.patch_size_ = as_patches(X).shape[1]
        scale = (self.patch_size_ - 1) / 32
        self.sigmas_ = [max(width * scale, 0.5) for width in self.widths]
        self.spacings_ = [max(round(spacing * scale), 1) for spacing in self.spacings]
        return self

    def _describe(self, images: np.ndarray, stride: int) -> np.ndarray:
        if self.cue in ("strength", "tone"):
            check_intensities(images)
        sets = [
            cell_histograms(images, self.patch_size_, stride, self.cue, sigma, self.spacings_, self.bins)
            for sigma in self.sigmas_
        ]
        counts = np.concatenate(sets).reshape(-1, 9 * self.bins, sets[0][0, 0].size)
        if self.normalise:
            counts /= counts.sum(axis=1, keepdims=True).clip(1e-6)
        counts += 1e-5  # the root is too steep at zero for float32
        return np.sqrt(counts, out=counts).transpose(2, 0, 1)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The (N, n sets, 9 * bins) responses of (N, p, p) patches."""
        check_is_fitted(self)
        patches = as_patches(X, self.patch_size_)
        return np.concatenate(
            [self._describe(patches[i : i + _BATCH], 1) for i in range(0, len(patches), _BATCH)]
        )

    @available_if(lambda self: type(self).transform is HistogramBasis.transform)
    def transform_windows(self, image: np.ndarray, stride: int) -> np.ndarray:
        """As `transform` on every window of a grey image, row by row, sharing work between them."""
        return self._describe(image[None], stride)
