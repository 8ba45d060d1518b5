"""The standard methods that our patch model is measured against, and a fair way to tune them."""

from collections.abc import Sequence
from typing import Any, Self

import cv2
import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from ...parts.roc import pessimistic_auc
from .jittering import Jittered

SIFT_GRID = {"describe__kw_args": [{"size": 1 / n} for n in (12, 8, 6, 4)]}
SVM_GRID = {"kernel__sharpness": [0.15, 0.5, 1.5], "svm__estimator__C": [1, 10]}


def root_sift(patches: np.ndarray, size: float = 1 / 6) -> np.ndarray:
    """(N, 128): OpenCV's upright SIFT at each patch's centre, as RootSIFT. ``size`` is in patch widths."""
    middle = patches.shape[1] // 2
    sift = cv2.SIFT.create(nOctaveLayers=1)
    point = [cv2.KeyPoint(middle, middle, size * patches.shape[1], 0)]
    found = np.vstack(
        [sift.compute(p, point)[1] for p in np.rint(255 * patches).astype(np.uint8)], dtype=float
    )
    return np.sqrt(found / found.sum(axis=1, keepdims=True).clip(1))


class _GaussianKernel(TransformerMixin, BaseEstimator):
    def __init__(self, sharpness: float = 1.0) -> None:
        self.sharpness = sharpness

    def fit(self, X: np.ndarray, y: Any = None) -> Self:
        self.examples_ = X
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return rbf_kernel(X, self.examples_, gamma=self.sharpness / (self.examples_.var(axis=0).sum() or 1))


def svm_on(descriptor: Any) -> Pipeline:
    """A function of patches, then an SVM for each class against the rest, all sharing one Gaussian kernel."""
    machines = OneVsRestClassifier(SVC(kernel="precomputed"))
    return Pipeline(
        [("describe", FunctionTransformer(descriptor)), ("kernel", _GaussianKernel()), ("svm", machines)]
    )


def tuned(model: Any, grids: Sequence[dict[str, Any]], X: np.ndarray, y: np.ndarray, seed: int = 0) -> Any:
    """An unfitted copy, with each grid's best settings in turn, and with jittered copies if they help.

    All is chosen by cross-validation on the patches given, under the pessimistic AUC.
    """
    fewest = np.unique(y, return_counts=True)[1].min()
    folds = StratifiedKFold(min(3, fewest), shuffle=True, random_state=seed)

    def search(model: Any, grid: dict[str, Any]) -> GridSearchCV:
        options = {"cv": folds, "refit": False, "n_jobs": -1, "error_score": "raise"}
        return GridSearchCV(model, grid, scoring=pessimistic_auc, **options).fit(X, y)

    for grid in grids:
        best = search(model, grid)
        model = clone(model).set_params(**best.best_params_)
    jittered = Jittered(model, random_state=seed)
    return jittered if search(jittered, {}).best_score_ > best.best_score_ else model
