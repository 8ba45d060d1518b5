"""The steps from not tuning at all, through the paper's mixture, to Fisher's linear discriminant.

A criterion is any transformer from (patches, sets, filters) responses to (patches, features).
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.covariance import empirical_covariance, shrunk_covariance
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from ..checks import SHARE, check_settings
from ..discriminant import DiscriminantFilter, as_responses


def middle_set(responses: np.ndarray) -> np.ndarray:
    return responses[:, responses.shape[1] // 2]


def equal_weights(responses: np.ndarray) -> np.ndarray:
    return responses.mean(axis=1)


class ShrinkageLDA(TransformerMixin, BaseEstimator):
    """Linear discriminant analysis on all n·m responses, with a weight for each response and output.

    It keeps m outputs, as one set has, or one fewer than the classes. Every class weighs the same.
    scikit-learn's LDA cannot do that with shrinkage: it weighs the total covariance by patch.

    Parameters
    ----------
    shrinkage
        The share of the within-class covariance that is replaced by a multiple of the identity.
    """

    def __init__(self, shrinkage: float = 0.1) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn ``directions_``, of shape (n·m, outputs)."""
        check_settings(self, shrinkage=SHARE)
        responses = as_responses(X).astype(float)
        self.scaler_ = StandardScaler()
        features = self.scaler_.fit_transform(responses.reshape(len(responses), -1))
        classes = [features[np.asarray(y) == name] for name in np.unique(y)]
        within = np.mean([empirical_covariance(members) for members in classes], axis=0)
        within = shrunk_covariance(within, self.shrinkage) + 1e-12 * np.eye(len(within))
        between = empirical_covariance([members.mean(axis=0) for members in classes])
        outputs = min(responses.shape[2], len(classes) - 1)
        self.directions_ = eigh(between, within)[1][:, ::-1][:, :outputs]
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The responses along those directions."""
        responses = as_responses(X)
        return self.scaler_.transform(responses.reshape(len(responses), -1)) @ self.directions_


CRITERIA: dict[str, Any] = {
    "middle": FunctionTransformer(middle_set),
    "equal": FunctionTransformer(equal_weights),
    "paper": DiscriminantFilter(),
    "two": DiscriminantFilter(2),
    "lda": ShrinkageLDA(),
}
