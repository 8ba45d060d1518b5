"""Maps of evidence for each part: about 1 where it is, and about 0 elsewhere."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import linalg, special
from sklearn.base import clone

from ..filters.arrays import LUMA
from ..io.marks import CLUTTER
from ..parts.roc import class_scores
from .cues import CUES, NO_PALETTE, cell_cues
from .photo import Photo
from .poses import Grid, Pose
from .windows import score_windows

SPACING = 2  # grid steps between the cells that a filter reads
RIDGE = 0.04


def ridge_regression(batches: Iterable[tuple[np.ndarray, np.ndarray]], ridge: float = RIDGE) -> np.ndarray:
    """(features + 1, targets): least squares weights, then offsets. ``ridge`` is in mean variances."""
    products: Any = 0
    for X, Y in batches:
        rows = np.hstack([X, np.ones((len(X), 1), X.dtype), Y], dtype=X.dtype)
        products, size = products + (rows.T @ rows).astype(float), X.shape[1]
    means = products[size] / products[size, size]
    covariance = (products / products[size, size] - np.outer(means, means))[:size]
    penalty = ridge * np.trace(covariance[:, :size]) / size + 1e-6
    weights = linalg.solve(
        covariance[:, :size] + penalty * np.eye(size), covariance[:, size + 1 :], assume_a="pos"
    )
    return np.vstack([weights, means[size + 1 :] - means[:size] @ weights]).astype(np.float32)


def _tents(places: np.ndarray, length: int) -> np.ndarray:
    return (1 - np.abs(places[:, None] - np.arange(length))).clip(0).astype(np.float32)


@dataclass
class PartFilters:
    """One linear filter for each part, over a square of ``cells`` at each of several ``octaves``.

    Each octave's cells are twice as wide as the last's, so the first places a part and the rest give it
    context. Filters are trained to answer a Gaussian bump of ``width`` steps on their part.
    """

    step: float
    octaves: int
    cells: int
    width: float
    weights: np.ndarray = field(default_factory=lambda: np.zeros(0))
    palette: np.ndarray = field(default_factory=NO_PALETTE.copy)

    @property
    def octave_size(self) -> int:
        """The features in each octave."""
        return self.cells**2 * (CUES + len(self.palette))

    def _cues(self, photo: Photo, pose: Pose, grid: Grid, octave: int, tint: Any = 1) -> np.ndarray:
        reach, step = SPACING * (self.cells // 2), self.step * 2**octave
        rows, columns = ((side - 1) // 2**octave + 1 + bool(octave) + 2 * reach for side in grid.shape)
        wider = Grid(grid.origin - reach * step * (1 + 1j), step, (rows, columns))
        return cell_cues(photo, pose, wider, tint, self.palette)

    def examples(
        self, photo: Photo, pose: Pose, grid: Grid, at: np.ndarray, parts: np.ndarray, tint: Any = 1
    ) -> tuple[np.ndarray, np.ndarray]:
        """Features and targets at the grid's points nearest ``at``, given (objects, parts) true places."""
        places = np.round((at - grid.origin) / grid.step)
        row, column = places.imag.clip(0, grid.shape[0] - 1), places.real.clip(0, grid.shape[1] - 1)
        offsets, features = SPACING * np.arange(self.cells), []
        for octave in range(self.octaves):
            cues = self._cues(photo, pose, grid, octave, tint)
            width, cues, mixed = cues.shape[1], cues.reshape(-1, cues.shape[2]), np.float32(0)
            (top, down), (left, across) = np.divmod(row / 2**octave, 1), np.divmod(column / 2**octave, 1)
            cells = (top * width + left).astype(int)[:, None] + (offsets[:, None] * width + offsets).ravel()
            for dy, dx in np.ndindex((2, 2) if octave else (1, 1)):  # between cells, as `maps` interpolates
                share = ((down if dy else 1 - down) * (across if dx else 1 - across)).astype(np.float32)
                mixed = (
                    mixed + cues.take(cells + dy * width + dx, axis=0).reshape(len(at), -1) * share[:, None]
                )
            features.append(mixed)
        distances = np.abs((grid.origin + grid.step * (column + 1j * row))[:, None, None] - parts) / self.step
        targets = np.nan_to_num(np.exp(-0.5 * (distances / self.width).clip(0, 6) ** 2)).max(
            axis=1, initial=0
        )
        return np.hstack(features), targets.astype(np.float32)

    def fit(self, batches: list[tuple[np.ndarray, np.ndarray]]) -> Self:
        """Learn from `examples`, and scale the answers to be 1, on average, on the parts themselves."""
        weights, peaks = ridge_regression(batches), [np.square(Y * Y) for _, Y in batches]
        answers = sum(
            np.sum((X @ weights[:-1] + weights[-1]) * on, dtype=float) for (X, _), on in zip(batches, peaks)
        )
        self.weights = weights / np.float32(max(answers / sum(on.sum(dtype=float) for on in peaks), 1e-3))
        return self

    def maps(self, photo: Photo, pose: Pose, grid: Grid) -> np.ndarray:
        """(parts, rows, columns): the evidence at each point of a grid, whose step must be ours."""
        total, span = self.weights[-1, :, None, None], SPACING * (self.cells - 1)
        for octave, kernel in enumerate(
            self.weights[:-1].reshape(self.octaves, self.cells, self.octave_size // self.cells, -1)
        ):
            windows = sliding_window_view(self._cues(photo, pose, grid, octave), span + 1, axis=1)[
                ..., ::SPACING
            ]
            rows, columns = len(windows) - span, windows.shape[1]
            strips = windows.swapaxes(2, 3).reshape(-1, kernel.shape[1])
            # One product applies every row of the filters to every row of cells.
            by_row = kernel.swapaxes(1, 2).reshape(-1, kernel.shape[1]) @ strips.T
            by_row = by_row.reshape(self.cells, -1, len(windows), columns)
            answer: Any = sum(each[:, SPACING * k :][:, :rows] for k, each in enumerate(by_row))
            if octave:
                down, across = (
                    _tents(np.arange(new) / 2**octave, old) for new, old in zip(grid.shape, (rows, columns))
                )
                answer = down @ answer @ across.T
            total = total + answer
        return total


@dataclass
class PatchClassifier:
    """The same maps from any classifier of grey patches: each part's share of the classes' scores."""

    step: int
    size: int
    model: Any
    parts: np.ndarray
    usual: float = 1  # a part's share on its training patches

    def _grey(self, photo: Photo, pose: Pose, corner: complex, shape: tuple[int, int]) -> np.ndarray:
        pixels = photo.view(pose, Grid(corner - self.size // 2 * (1 + 1j), 1, shape))
        return (0.9 * pixels @ np.array(LUMA)).clip(0, 1)

    def patches(self, photo: Photo, pose: Pose, points: np.ndarray) -> list[np.ndarray]:
        """The patches at some points of the frame."""
        return [self._grey(photo, pose, point, (self.size, self.size)) for point in points]

    def fit(self, patches: np.ndarray, labels: np.ndarray) -> Self:
        """Replace the model by a fitted clone."""
        self.model = clone(self.model).fit(patches, labels)
        views = labels != CLUTTER
        shares = special.softmax(class_scores(self.model, patches[views]), axis=1)
        self.usual = max(shares[labels[views, None] == self.model.classes_].mean(), 1e-3)
        return self

    def maps(self, photo: Photo, pose: Pose, grid: Grid) -> np.ndarray:
        """As `PartFilters.maps`."""
        rows, columns = ((side - 1) * self.step + self.size for side in grid.shape)
        scores = score_windows(
            self.model, self._grey(photo, pose, grid.origin, (rows, columns)), self.size, self.step
        )
        shares = special.softmax(scores, axis=0)[np.searchsorted(self.model.classes_, self.parts)]
        return (shares / self.usual).astype(np.float32)
