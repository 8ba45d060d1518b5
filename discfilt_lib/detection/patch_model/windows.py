"""Score every window of a photo with a patch model."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.pipeline import Pipeline

from ...parts.roc import class_scores
from ...parts.views import refuse_small
from ...threads import in_threads

ROWS = 32  # of windows at a time, which bounds the memory


def score_windows(model: Any, grey: np.ndarray, size: int, stride: int) -> np.ndarray:
    """A fitted patch model's (classes, rows, columns) scores for the windows of a grey image.

    The window at (row, column) has its top left corner at pixel (row * stride, column * stride).
    """
    refuse_small("the photo", grey.shape, size)
    windows = sliding_window_view(grey, (size, size))[::stride, ::stride]

    def score(top: int) -> np.ndarray:
        if isinstance(model, Pipeline) and hasattr(model[0], "transform_windows"):
            strip = grey[top * stride :][: (ROWS - 1) * stride + size]
            return class_scores(model[1:], model[0].transform_windows(strip, stride))
        return np.vstack([class_scores(model, row.copy()) for row in windows[top : top + ROWS]])

    scores = np.vstack(in_threads(score, range(0, len(windows), ROWS)))
    return scores.T.reshape(-1, *windows.shape[:2])
