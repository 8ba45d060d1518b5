"""Stretch a few training views by showing each slightly moved, turned, resized and relit."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from skimage.transform import warp
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ...checks import (
    at_least,
    check_settings,
)
from ...filters.arrays import check_intensities
from ...parts.patches import as_patches
from ...parts.roc import class_scores

SHIFT = 0.1  # half-widths of the patch, radians, logs
TURN = np.radians(8)
ZOOM = 0.1
GAIN = 0.25


def jitter(patches: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A randomly changed copy of each patch. Pixels from beyond its edge repeat the edge."""
    count = len(patches)
    radius = patches.shape[1] // 2
    dx, dy, turn, zoom, gain = random.uniform(-1, 1, (5, count))
    factors = np.exp(ZOOM * zoom + 1j * TURN * turn)
    moved = np.empty_like(patches)
    origins = radius * ((1 + 1j) * (1 - factors) + SHIFT * (dx + 1j * dy))
    columns = np.column_stack([factors, 1j * factors, origins])
    for i, matrix in enumerate(np.stack([columns.real, columns.imag, np.tile([0, 0, 1], (count, 1))], 1)):
        moved[i] = warp(patches[i], matrix, order=1, mode="edge", clip=False, preserve_range=True)
    return (moved * np.exp(GAIN * gain)[:, None, None]).clip(0, 1)


def _inner_has(method: str) -> Any:
    return available_if(lambda self: hasattr(self.model, method))


class Jittered(ClassifierMixin, BaseEstimator):
    """Train a patch classifier on the patches and on jittered copies. Test patches are left alone.

    Parameters
    ----------
    model
        Any classifier of (N, p, p) patches.
    copies
        Of each patch.
    most_added
        The most copies that are added to one class.
    random_state
        Seeds the jitter.
    """

    def __init__(
        self, model: Any, copies: int = 6, most_added: int = 450, random_state: int | None = 0
    ) -> None:
        self.model = model
        self.copies = copies
        self.most_added = most_added
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit a clone of the model, kept as ``model_``. ``originals_`` is the patch behind each example."""
        check_settings(self, copies=at_least(0), most_added=at_least(0))
        patches = as_patches(X)
        labels = np.asarray(y)
        random = np.random.default_rng(self.random_state)
        check_intensities(patches)
        classes = (random.permutation(np.flatnonzero(labels == name)) for name in np.unique(labels))
        rows = np.concatenate([np.tile(members, self.copies)[: self.most_added] for members in classes])
        patches = np.concatenate([patches, jitter(patches[rows], random)])
        self.originals_ = np.r_[range(len(labels)), rows]
        self.model_ = clone(self.model).fit(patches, labels[self.originals_])
        self.classes_ = self.model_.classes_
        return self

    def _fitted(self) -> Any:
        check_is_fitted(self)
        return self.model_

    def class_scores(self, X: Any) -> np.ndarray:
        """The model's (N, classes) scores."""
        return class_scores(self._fitted(), X)

    @_inner_has("decision_function")
    def decision_function(self, X: ArrayLike) -> np.ndarray:
        return self._fitted().decision_function(X)

    @_inner_has("predict_proba")
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return self._fitted().predict_proba(X)

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self._fitted().predict(X)
