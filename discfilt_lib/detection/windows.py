"""Score every window of a photo with a patch model, sharing work between windows where it allows."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.pipeline import FeatureUnion, Pipeline

from ..discriminant import DiscriminantFilter
from ..filters.convolution import correlate_windows
from ..parts.patches import refuse_small
from ..parts.roc import class_scores
from ..threads import in_threads
from .jittering import Jittered

TILE = 64  # windows along each side of a tile, when they are 33 pixels wide


def collapse(basis: Any, mixer: DiscriminantFilter) -> np.ndarray:
    """The few (components * m, p, p) kernels that do the work of a fitted linear basis and its mixture."""
    return np.concatenate(np.tensordot(mixer.alphas_, basis.kernels_, 1))


def _steps(model: Any) -> Iterator[Any]:
    if isinstance(model, Jittered):
        yield from _steps(model.model_)
    elif isinstance(model, Pipeline):
        for _, step in model.steps:
            yield from _steps(step)
    elif model not in (None, "passthrough"):
        yield model


def _features(steps: list[Any], grey: np.ndarray, size: int, stride: int) -> np.ndarray:
    """What the steps make of each window, by the fastest route that gives the same values."""
    first, second = [*steps, object(), object()][:2]
    if hasattr(first, "transform_windows"):
        if hasattr(first, "kernels_") and type(second) is DiscriminantFilter:
            values, done = correlate_windows(grey, collapse(first, second), stride), 2
        else:
            values, done = first.transform_windows(grey, stride), 1
    elif isinstance(first, FeatureUnion) and not first.transformer_weights:
        branches = [list(_steps(branch)) for _, branch in first.transformer_list if branch != "drop"]
        values, done = np.hstack([_features(branch, grey, size, stride) for branch in branches]), 1
    else:
        values, done = sliding_window_view(grey, (size, size))[::stride, ::stride].reshape(-1, size, size), 0
    for step in steps[done:]:
        values = step.transform(values)
    return values


def score_windows(model: Any, grey: np.ndarray, size: int, stride: int) -> np.ndarray:
    """A fitted patch model's (classes, rows, columns) scores for the windows of a grey image.

    The window at (row, column) has its top left corner at pixel (row * stride, column * stride).
    """
    refuse_small("the photo", grey.shape, size)
    *steps, classifier = _steps(model)
    counts = [(side - size) // stride + 1 for side in grey.shape]
    scores = np.empty((len(classifier.classes_), *counts))
    tile = max(4, min(TILE * 33 // size, 4 * TILE // stride))
    rows, columns = (np.array_split(np.arange(count), -(-count // tile)) for count in counts)

    def score(down: np.ndarray, across: np.ndarray) -> None:
        pixels = grey[tuple(slice(span[0] * stride, span[-1] * stride + size) for span in (down, across))]
        block = class_scores(classifier, _features(steps, pixels, size, stride))
        scores[:, down[:, None], across] = block.T.reshape(-1, len(down), len(across))

    in_threads(lambda tile: score(*tile), product(rows, columns))
    return scores
