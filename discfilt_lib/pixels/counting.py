"""Learn P(cues | label) and P(label) by counting: the model that edges and regions share."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage, optimize, special
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ..checks import (
    BOOLEAN,
    at_least,
    check_settings,
)
from ..filters.arrays import as_float, tents

MAX_CELLS = 2_000_000
PSEUDO_COUNT = 0.5  # added to every cell, so that one never seen is unlikely and not impossible


class CountingClassifier(ClassifierMixin, BaseEstimator):
    """One histogram of the cues for each class, a prior, and Bayes' rule.

    Bins are cut at quantiles that weigh all classes alike, so a rare class is resolved as finely as
    a common one. Likelihoods are interpolated between bins, so the posterior has no steps.

    Parameters
    ----------
    bins
        For each cue.
    joint
        Count all cues in one table of ``bins ** cues`` cells. If false, count each apart and multiply.

    Attributes
    ----------
    priors_ : (classes,) array
        The share of the pixels in each of ``classes_``.
    cuts_ : (cues, bins - 1) array
        The values at which one bin gives way to the next.
    likelihoods_ : list of (classes, bins, ..., bins) arrays
        P(cell | class): one joint table, or a table for each cue.
    """

    def __init__(self, bins: int = 16, joint: bool = True) -> None:
        self.bins = bins
        self.joint = joint

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Count (pixels, cues) values ``X`` by their labels ``y``."""
        check_settings(self, bins=at_least(2), joint=BOOLEAN)
        cues, y = validate_data(self, X, y, dtype=[np.float64, np.float32])
        self.classes_, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        columns = range(cues.shape[1])
        tables = [list(columns)] if self.joint else [[column] for column in columns]
        shape = (len(sizes), *[self.bins] * len(tables[0]))
        cells = int(self.bins) ** len(tables[0])
        if cells > MAX_CELLS:
            raise ValueError(
                f"{cues.shape[1]} cues of {self.bins} bins need {cells:,} cells, and the limit is "
                f"{MAX_CELLS:,}; combine the cues first, or set joint=False"
            )
        # Rounded, so that values which differ only by rounding error fall in the same bin.
        cues = cues.round(9)
        levels = np.arange(1, 2 * self.bins) / (2 * self.bins)
        marks = np.array(
            [np.quantile(cue, levels, weights=1 / sizes[codes], method="inverted_cdf") for cue in cues.T]
        )
        self.centres_ = marks[:, ::2]
        self.cuts_ = marks[:, 1::2]
        indices = [np.searchsorted(cuts, cue, "right") for cuts, cue in zip(self.cuts_, cues.T)]
        self.priors_ = sizes / sizes.sum()
        self.likelihoods_ = []
        for table in tables:
            flat = np.ravel_multi_index([codes, *(indices[cue] for cue in table)], shape)
            counts = np.bincount(flat, minlength=len(sizes) * cells).reshape(len(sizes), cells)
            # The same share is added for every class, so that an empty cell favours none.
            shares = counts / sizes[:, None] + PSEUDO_COUNT / sizes.mean()
            self.likelihoods_.append((shares / shares.sum(axis=1, keepdims=True)).reshape(shape))
        return self

    def log_likelihood(self, X: ArrayLike) -> np.ndarray:
        """log P(cues | class), as (pixels, classes)."""
        check_is_fitted(self)
        cues = validate_data(self, X, reset=False, dtype=[np.float64, np.float32]).round(9)
        places = np.empty(cues.T.shape)
        for place, cue, centres, cuts in zip(places, cues.T, self.centres_, self.cuts_):
            knots = np.unique(centres)  # a value that fills many bins is counted in just one of them
            place[:] = np.interp(cue, knots, np.searchsorted(cuts, knots, "right"))
        logs = np.log(np.hstack(self.likelihoods_))
        if logs.ndim > 2:
            return np.transpose([ndimage.map_coordinates(log, places, order=1) for log in logs])
        logs = logs.reshape(len(logs), -1, self.bins)  # a table for each cue
        return sum(
            tents(place / (self.bins - 1), self.bins).T @ logs[:, cue].T for cue, place in enumerate(places)
        )  # type: ignore[return-value]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """P(class | cues), as (pixels, classes)."""
        return special.softmax(self.log_likelihood(X) + np.log(self.priors_), axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable class of each pixel."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


def chernoff_information(p: ArrayLike, q: ArrayLike) -> float:
    """How far apart two distributions over the same cells lie, in nats.

    The least error of a test between them on N independent samples falls as exp(-N times this).
    """
    p = as_float(p)
    q = as_float(q)
    if p.shape != q.shape or min(p.min(), q.min()) < 0 or not np.allclose([p.sum(), q.sum()], 1):
        raise ValueError("expected two distributions of one shape, each non-negative and summing to 1")
    shared = (p > 0) & (q > 0)
    if not shared.any():
        return np.inf
    p = p[shared]
    q = q[shared]
    overlap = optimize.minimize_scalar(
        lambda power: np.sum(p**power * q ** (1 - power)), bounds=(0, 1), options={"xatol": 1e-9}
    )
    return max(0.0, -float(np.log(overlap.fun)))
