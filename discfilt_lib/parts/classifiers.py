"""The paper's two classifiers. Each gives every class a score of its own, log f_c."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..checks import (
    BOOLEAN,
    NOT_NEGATIVE,
    POSITIVE,
    at_least,
    check_settings,
    list_of,
)
from .neighbours import margins, nearest


def log_sum_exp(values: np.ndarray, axis: int) -> np.ndarray:
    """As SciPy's, keeping the axis; its generality makes it several times slower on these sizes."""
    top = values.max(axis=axis, keepdims=True)
    shares = values - top
    return top + np.log(np.exp(shares, out=shares).sum(axis=axis, keepdims=True))


def _median(rows: np.ndarray) -> np.ndarray:
    ranked = np.sort(rows)  # NumPy's median takes several times as long on short rows
    return (ranked[:, (rows.shape[1] - 1) // 2] + ranked[:, rows.shape[1] // 2]) / 2


class ScoringClassifier(ClassifierMixin, BaseEstimator):
    """What follows from a score for each class. Subclasses supply ``_log_scores``."""

    def _start(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        features, y = validate_data(self, X, y, dtype=float)
        if np.asarray(y).dtype.kind != "i":  # codes are sound, and a protocol makes thousands of small fits
            check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("training needs at least two classes, but got 1 class")
        return features, codes

    def _log_scores(self, features: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def class_scores(self, X: ArrayLike) -> np.ndarray:
        """The (N, classes) log scores, even when there are only two classes."""
        check_is_fitted(self, "classes_")
        return self._log_scores(validate_data(self, X, reset=False, dtype=[np.float64, np.float32]))

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The (N, classes) log scores; for two classes, the (N,) lead of the second over the first."""
        scores = self.class_scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The scores, normalised to sum to 1 over classes."""
        return softmax(self.class_scores(X), axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the highest score."""
        best = self.class_scores(X).argmax(axis=1)
        return self.classes_[best]


class GaussianClassifier(ScoringClassifier):
    """A Gaussian with a diagonal covariance for each class, and no class priors.

    Parameters
    ----------
    variance_floor
        The least variance of a class, as a share of that feature's variance over all classes.
    normalise
        Whether scores are divided by their sum over classes. The paper's are not.
    """

    def __init__(self, variance_floor: float = 1e-6, normalise: bool = False) -> None:
        self.variance_floor = variance_floor
        self.normalise = normalise

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Estimate ``means_`` and ``variances_``, each (classes, features)."""
        check_settings(self, variance_floor=NOT_NEGATIVE, normalise=BOOLEAN)
        features, codes = self._start(X, y)
        members = np.equal.outer(np.arange(len(self.classes_)), codes) / np.bincount(codes)[:, None]
        shifted = features - features[0]
        means = members @ shifted
        overall = shifted.var(axis=0)
        floor = np.where(overall > 0, max(self.variance_floor, 1e-15) * overall, 1)
        self.means_ = means + features[0]
        self.variances_ = np.maximum(members @ (shifted - means[codes]) ** 2, floor)
        return self

    def _log_scores(self, features: np.ndarray) -> np.ndarray:
        distances = [(features - m) ** 2 @ (1 / v) for m, v in zip(self.means_, self.variances_)]
        scores = -0.5 * (np.transpose(distances) + np.log(2 * np.pi * self.variances_).sum(axis=1))
        return scores - log_sum_exp(scores, 1) if self.normalise else scores


class NeighbourClassifier(ScoringClassifier):
    """Score class c by the sum of exp(-C_c d²) over its nearest training examples.

    Features are scaled to unit total variance. Each class takes the C that maximises the median, over
    its training examples, of its own score less the best other; ties go to the larger C.

    Parameters
    ----------
    n_neighbours
        Examples of each class that count.
    sharpness_range
        The least and the greatest C that are tried.
    n_steps
        How many are tried, evenly spaced in their logarithm.
    shared
        Whether one C, chosen by the median over all examples, serves every class.

    Attributes
    ----------
    sharpness_ : (classes,) array
        The chosen C.
    margins_ : (classes, n_steps) array
        The medians from which it was chosen, for each C in ``candidates_``.
    """

    def __init__(
        self,
        n_neighbours: int = 5,
        sharpness_range: tuple[float, float] = (1e-4, 1e4),
        n_steps: int = 50,
        shared: bool = False,
    ) -> None:
        self.n_neighbours = n_neighbours
        self.sharpness_range = sharpness_range
        self.n_steps = n_steps
        self.shared = shared

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Store the examples and choose C. Examples of one group are never each other's neighbours."""
        check_settings(self, n_neighbours=at_least(1), sharpness_range=list_of(POSITIVE))
        check_settings(self, n_steps=at_least(1), shared=BOOLEAN)
        features, codes = self._start(X, y)
        order = np.argsort(codes, kind="stable")
        self.centre_ = features.mean(axis=0)
        self.scale_ = np.sqrt(features.var(axis=0).sum()) or 1.0
        self.examples_ = (features[order] - self.centre_) / self.scale_
        self.codes_ = codes[order]
        groups = order if groups is None else np.asarray(groups)[order]
        squared = nearest(self.examples_, self.examples_, self.codes_, self.n_neighbours, groups)
        self.candidates_ = np.geomspace(*self.sharpness_range, self.n_steps)
        leads = margins(squared, self.codes_, self.candidates_)
        voters = [leads] if self.shared else np.hsplit(leads, np.bincount(codes).cumsum()[:-1])
        self.margins_ = np.broadcast_to([_median(v) for v in voters], (len(self.classes_), self.n_steps))
        self.sharpness_ = self.candidates_[::-1][self.margins_[:, ::-1].argmax(axis=1)]
        return self

    def _log_scores(self, features: np.ndarray) -> np.ndarray:
        points = (features - self.centre_) / self.scale_
        squared = nearest(points, self.examples_, self.codes_, self.n_neighbours)
        return log_sum_exp(-self.sharpness_[:, None] * squared, axis=0)[0].T  # the paper's rule
