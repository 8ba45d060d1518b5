"""Fisher's discriminant directions, and a kernel density for each class along them."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from scipy.special import expit

from ...checks import (
    POSITIVE,
    SHARE,
    check_settings,
    or_none,
)
from ...parts.classifiers import ScoringClassifier, log_sum_exp


def log_odds(scores: np.ndarray) -> np.ndarray:
    """Each row's score against the sum of the others, for (classes, N) log scores. It never saturates."""
    columns = np.arange(scores.shape[1])
    best = scores.argmax(axis=0)
    top = scores[best, columns]
    rest = scores.copy()
    rest[best, columns] = -np.inf
    shares = np.exp(scores - top)
    odds = scores - top - np.log(np.maximum(shares.sum(axis=0) - shares, 1))
    odds[best, columns] = top - log_sum_exp(rest, 0)[0]
    return odds


class FisherClassifier(ScoringClassifier):
    """Classify in the space where classes share one covariance. Scores are log odds against all others.

    Parameters
    ----------
    shrinkage
        How far the shared covariance is pulled towards a sphere, from above 0 to 1.
    bandwidth
        The deviation of the kernel placed on training examples, in within-class deviations.
        With None, a class is one unit Gaussian at its mean.

    Attributes
    ----------
    directions_ : (features, classes - 1) array
        Fisher's directions.
    centres_ : list of (kernels, classes - 1) arrays
        Each class's kernels. A large class keeps an even sample of its examples.
    """

    def __init__(self, shrinkage: float = 0.2, bandwidth: float | None = 2.0) -> None:
        self.shrinkage = shrinkage
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the directions, and place the kernels."""
        check_settings(self, shrinkage=SHARE, bandwidth=or_none(POSITIVE))
        features, codes = self._start(X, y)
        members = [np.flatnonzero(codes == code) for code in range(len(self.classes_))]
        means = np.array([features[rows].mean(axis=0) for rows in members])
        residuals = features - means[codes]
        within = residuals.T @ residuals / len(features)
        sphere = np.trace(within) / len(within) or 1.0
        within = (1 - self.shrinkage) * within + self.shrinkage * sphere * np.eye(len(within))
        self.origin_ = means.mean(axis=0)
        root = linalg.cholesky(within, lower=True)
        spread = linalg.solve_triangular(root, (means - self.origin_).T, lower=True)
        axes = np.linalg.svd(spread, full_matrices=False)[0][:, : len(means) - 1]
        self.directions_ = linalg.solve_triangular(root.T, axes)
        if self.bandwidth is None:
            kept = list(means[:, None])
        else:
            counts = [min(len(rows), max(48, len(rows) // 12), 800) for rows in members]
            kept = [features[rows[np.arange(n) * len(rows) // n]] for rows, n in zip(members, counts)]
        self.centres_ = [(rows - self.origin_) @ self.directions_ for rows in kept]
        return self

    def _log_scores(self, features: np.ndarray) -> np.ndarray:
        kind = features.dtype
        variance = (self.bandwidth or 1) ** 2
        points = self.directions_.T.astype(kind) @ (features - self.origin_.astype(kind)).T
        points = np.vstack([points, np.ones(len(features), kind)])
        densities = []
        for centres in self.centres_:
            # A point's own squared length is the same for every class, so it is left out.
            weights = np.column_stack([centres, -0.5 * np.sum(centres**2, axis=1)]) / variance
            densities.append(
                log_sum_exp(weights.astype(kind) @ points, 0)[0] - kind.type(np.log(len(centres)))
            )
        return log_odds(np.array(densities)).T

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The (N, classes) log odds; for two classes, the (N,) log odds of the second."""
        scores = self.class_scores(X)
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probability of each class."""
        return expit(self.class_scores(X).astype(float))
