"""Part maps from a user's own classifier of grey patches."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import clone

from ..filters.arrays import LUMA
from ..io.marks import CLUTTER
from ..parts.roc import class_scores
from .alignment import Alignment
from .patch_model.windows import score_windows
from .photo import Photo
from .poses import Grid, Pose

WHITE = 0.9  # for a photo's bright tones, which leaves room above them


@dataclass
class PatchMaps:
    """Each part's share of the classes' scores, in windows of ``size`` that are a ``step`` apart."""

    model: Any
    parts: np.ndarray
    size: int
    step: int
    usual: float = 1  # a part's share on its training patches

    def _grey(self, photo: Photo, pose: Pose, centre: complex, shape: tuple[int, ...]) -> np.ndarray:
        """The pixels under (rows, columns) of windows, of which the first is at ``centre``."""
        sides = tuple(np.subtract(shape, 1) * self.step + self.size)
        pixels = photo.view(pose, Grid(centre - self.size // 2 * (1 + 1j), 1, sides))
        return (WHITE * pixels @ LUMA).clip(0, 1)

    def fit(self, aligned: Alignment, clutter: int, random: np.random.Generator) -> Self:
        """Replace the model by a clone, fitted to the parts in the frame and to clutter around them."""
        objects = aligned.objects
        count = -(-clutter // len(aligned.poses))
        patches = []
        names = []
        for photo, pose, shape, shown in zip(objects.photos, aligned.poses, aligned.shapes, objects.visible):
            around = Grid.around(shape, aligned.extent / 8 + 2 * self.size, 1)
            spots = random.choice(around.points.ravel(), 4 * count)
            labelled = pose.undo(objects.points[objects.within(photo)]).ravel()
            spots = spots[np.nanmin(abs(spots[:, None] - labelled), axis=1) > self.size / 4][:count]
            patches += [self._grey(photo, pose, point, (1, 1)) for point in np.r_[shape[shown], spots]]
            names += [*self.parts[shown], *[CLUTTER] * len(spots)]
        X = np.array(patches)
        y = np.array(names)
        self.model = clone(self.model).fit(X, y)
        shares = softmax(class_scores(self.model, X[y != CLUTTER]), axis=1)
        self.usual = max(shares[y[y != CLUTTER, None] == self.model.classes_].mean(), 1e-3)
        return self

    def maps(self, photo: Photo, pose: Pose, grid: Grid) -> np.ndarray:
        """As `PartFilters.maps`."""
        grey = self._grey(photo, pose, grid.origin, grid.shape)
        shares = softmax(score_windows(self.model, grey, self.size, self.step), axis=0)
        return (shares[np.searchsorted(self.model.classes_, self.parts)] / self.usual).astype(np.float32)
