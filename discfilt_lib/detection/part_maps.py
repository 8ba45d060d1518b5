"""Stage 2, part maps: a linear filter for each part, which answers about 1 on it and 0 elsewhere.

map_k(x) = w_k · features(x) + b_k,  fitted by ridge regression to a Gaussian bump on part k
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.linear_model import ridge_regression

from ..filters.arrays import refine
from .features import cell_features
from .photo import Photo
from .poses import Grid, Pose

SPACING = 2  # grid steps between the cells that a filter reads
RIDGE = 0.04  # in mean variances of the features
type Examples = tuple[np.ndarray, np.ndarray]  # (N, features) and (N, parts) targets


def stacked(batches: Iterable[Examples]) -> Examples:
    features, targets = zip(*batches)
    return np.vstack(features), np.vstack(targets)


def ridge(features: np.ndarray, targets: np.ndarray, strength: float) -> np.ndarray:
    """(features, parts) weights, with no offset. ``strength`` is in mean variances of the features."""
    penalty = strength * len(features) * features.var(axis=0).mean() + 1e-6
    return np.atleast_2d(ridge_regression(features, targets, penalty, solver="cholesky")).T


@dataclass
class PartFilters:
    """One linear filter for each part, over a square of ``cells`` at each of several ``octaves``.

    Each octave's cells are twice as wide as the last's, so the first places a part and the rest give it
    context. The last row of ``weights`` is the offsets.
    """

    step: float
    octaves: int
    cells: int
    weights: np.ndarray = field(default_factory=lambda: np.zeros(0))
    palette: np.ndarray | None = None

    def _strips(self, photo: Photo, pose: Pose, grid: Grid) -> np.ndarray:
        """(rows, columns, features): the row of cells round each point of a grid, and of a margin of rows."""
        reach = SPACING * (self.cells // 2)
        shape = tuple(np.add(grid.shape, 2 * reach))
        cells = cell_features(
            photo, pose, Grid(grid.origin - reach * grid.step * (1 + 1j), grid.step, shape), self.palette
        )
        return sliding_window_view(cells, 2 * reach + 1, axis=1)[..., ::SPACING].swapaxes(2, 3)

    def features(self, photo: Photo, pose: Pose, points: np.ndarray) -> np.ndarray:
        """(points, features): what the filters read at the cells nearest to some points of the frame."""
        squares = []
        for octave in range(self.octaves):
            grid = Grid.around(points, 0, self.step * 2**octave)
            rows, columns = grid.nearest(points[:, None])
            squares.append(self._strips(photo, pose, grid)[rows + SPACING * np.arange(self.cells), columns])
        return np.hstack(squares).reshape(len(points), -1)

    def fit(self, features: np.ndarray, targets: np.ndarray) -> Self:
        """Learn the weights, and scale them to answer 1, on average, on the parts themselves."""
        mean = features.mean(axis=0)
        weights = ridge(features - mean, targets, RIDGE)
        offsets = targets.mean(axis=0) - mean @ weights
        usual = np.average(features @ weights + offsets, weights=targets**4)
        self.weights = np.vstack([weights, offsets]) / np.float32(max(usual, 1e-3))
        return self

    def maps(self, photo: Photo, pose: Pose, grid: Grid) -> np.ndarray:
        """(parts, rows, columns): the answers at each point of a grid, whose step must be ours."""
        total = self.weights[-1, :, None, None]
        for octave, weights in enumerate(np.split(self.weights[:-1], self.octaves)):
            rows, columns = (np.subtract(grid.shape, 1) // 2**octave + 2).tolist()
            strips = self._strips(photo, pose, Grid(grid.origin, grid.step * 2**octave, (rows, columns)))
            # One product applies every row of the filters to every row of cells.
            by_row = np.tensordot(
                weights.reshape(self.cells, *strips.shape[2:], -1), strips, ((1, 2), (2, 3))
            )
            answers: Any = sum(each[:, SPACING * k :][:, :rows] for k, each in enumerate(by_row))
            total = total + refine(answers, 2**octave, grid.shape)
        return total
