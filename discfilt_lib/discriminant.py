"""The paper's criterion, and the combination of filter sets that maximises it."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .checks import NOT_NEGATIVE, at_least, check_settings


def as_responses(responses: ArrayLike) -> np.ndarray:
    """Check filter responses of shape (patches, sets, filters), and return them as floats."""
    array = np.asarray(responses)
    if array.ndim != 3:
        raise ValueError(f"a basis must give responses of shape (patches, sets, filters), got {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError("the filter responses hold NaN or infinite values")
    return array if array.dtype == np.float32 else array.astype(float, copy=False)


def scatter_matrices(responses: ArrayLike, labels: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The criterion's numerator N and denominator D, each (n, n), in time linear in the patches.

    Parameters
    ----------
    responses
        (patches, n sets, m filters).
    labels
        The class of each patch. A class of one patch has no pairs, and adds nothing to D.
    """
    responses = as_responses(responses)
    classes, codes = np.unique(labels, return_inverse=True)
    if codes.shape != responses.shape[:1]:
        raise ValueError(f"there are {len(responses)} patches but {codes.size} labels")
    if len(classes) < 2:
        raise ValueError(f"the criterion needs at least two classes, got {len(classes)}")
    sets = responses.shape[1]
    between = np.zeros((sets, sets))
    within = np.zeros((sets, sets))
    means = []
    origin = responses[0].astype(float)  # taken off first, so that a constant set is exactly zero
    for code in range(len(classes)):
        members = responses[codes == code] - origin
        size = len(members)
        means.append(members.mean(axis=0))
        centred = (members - means[-1]).transpose(1, 0, 2).reshape(sets, -1)
        scatter = centred @ centred.T / size
        between += (len(classes) - 1) * scatter
        within += 2 * size / max(size - 1, 1) * scatter
    spread = (means - np.mean(means, axis=0)).transpose(1, 0, 2).reshape(sets, -1)
    return between + len(classes) * spread @ spread.T, within


def criterion(alphas: np.ndarray, between: np.ndarray, within: np.ndarray) -> np.ndarray:
    """R for each row of ``alphas``: infinite if only D vanishes along it, zero if N does too."""
    top, bottom = (np.sum(alphas @ matrix * alphas, axis=-1) for matrix in (between, within))
    return np.divide(top, bottom, out=np.where(top > 0, np.inf, 0.0), where=bottom > 0)


def fix_signs(vectors: np.ndarray) -> np.ndarray:
    """Flip each vector along the last axis so that its largest entry is positive, and runs repeat."""
    return vectors * np.sign(np.take_along_axis(vectors, np.abs(vectors).argmax(-1, keepdims=True), -1))


def best_combinations(between: np.ndarray, within: np.ndarray, count: int, ridge: float) -> np.ndarray:
    """The top ``count`` generalised eigenvectors, as rows of unit length whose largest entry is positive.

    D is scaled to a unit diagonal before the ridge is added, so the sets' units do not matter.
    A set that never varies gets no weight.
    """
    spread = np.diag(within)
    total = np.diag(between)
    variance = np.where(spread > 1e-24 * total, spread, total)
    scale = np.divide(1, np.sqrt(variance), out=np.zeros(len(variance)), where=variance > 0)
    between, within = (matrix * scale * scale[:, None] for matrix in (between, within))
    values, vectors = np.linalg.eigh(within)
    # A floor, not a cut: a direction with no spread within classes may separate them perfectly.
    whiten = vectors / np.sqrt(np.maximum(values + ridge, 1e-12))
    _, directions = np.linalg.eigh(whiten.T @ between @ whiten)
    alphas = fix_signs((whiten @ directions[:, ::-1][:, :count]).T * scale)
    return alphas / np.linalg.norm(alphas, axis=1, keepdims=True).clip(np.finfo(float).tiny)


class DiscriminantFilter(TransformerMixin, BaseEstimator):
    """Mix n filter sets into one, so that classes lie far apart and each lies close together.

    Maps responses of shape (patches, n, m) to (patches, n_components * m).

    Parameters
    ----------
    n_components
        How many mixtures to keep. The paper keeps one.
    ridge
        Added to D once it has a unit diagonal, because neighbouring sets are nearly collinear.

    Attributes
    ----------
    alphas_ : (n_components, n) array
        The weight of each set, best mixture first; ``alpha_`` is the first row.
    ratios_ : (n_components,) array
        The criterion R of each mixture, without the ridge; ``ratio_`` is the first.
    set_ratios_ : (n,) array
        The criterion of each set alone.
    """

    def __init__(self, n_components: int = 1, ridge: float = 1e-6) -> None:
        self.n_components = n_components
        self.ridge = ridge

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the weights from responses ``X`` and their classes ``y``."""
        check_settings(self, n_components=at_least(1), ridge=NOT_NEGATIVE)
        between, within = scatter_matrices(X, y)
        if self.n_components > len(within):
            raise ValueError(f"n_components asks for {self.n_components} eigenvectors of {len(within)} sets")
        self.alphas_ = best_combinations(between, within, self.n_components, self.ridge)
        self.ratios_ = criterion(self.alphas_, between, within)
        self.alpha_ = self.alphas_[0]
        self.ratio_ = float(self.ratios_[0])
        self.set_ratios_ = criterion(np.eye(len(within)), between, within)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The mixed responses."""
        check_is_fitted(self)
        responses = as_responses(X)
        if (sets := responses.shape[1]) != len(self.alpha_):
            raise ValueError(f"this filter was fitted on {len(self.alpha_)} sets, got {sets}")
        mixed = np.tensordot(responses, self.alphas_.astype(responses.dtype), (1, 1))
        return mixed.swapaxes(1, 2).reshape(len(responses), -1)
