"""Is the object there at all? Odds against known clutter cannot say, so we ask for likeness to examples."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Self

import cv2
import numpy as np
from skimage import data
from sklearn.datasets import load_sample_image

from .photo import Photo

# Photos that come with scikit-image and scikit-learn: some to learn from, and others to set the threshold.
TO_LEARN = ("astronaut", "brick", "camera", "coffee", "grass", "rocket", "text", "china.jpg")
TO_CALIBRATE = ("chelsea", "gravel", "coins", "immunohistochemistry", "stereo_motorcycle", "flower.jpg")
RIDGE = 0.003


@cache
def _bundled(name: str) -> np.ndarray:
    image = load_sample_image(name) if "." in name else getattr(data, name)()
    return image[0] if isinstance(image, tuple) else image


def strangers(names: tuple[str, ...], side: int, grey: bool, disguised: bool = False) -> list[Photo]:
    """Bundled photos, which hold nobody's object, each resized to a longer ``side``.

    So few photos lack many colours. ``disguised``, they are mirrored, and their channels trade places.
    """
    images = [_bundled(name) for name in names]
    if disguised:
        images = [np.fliplr(np.roll(image, 1, 2) if image.ndim == 3 else image) for image in images]
    zoomed = (cv2.resize(image, None, None, *[max(1, side / max(image.shape))] * 2) for image in images)
    return [Photo(image, side, grey) for image in zoomed]


def painted_out(photo: Photo, objects: np.ndarray, margin: float) -> Photo:
    """A photo with the hull of each of (objects, parts) points, and a margin, filled from around it."""
    hole = np.zeros(photo.shape, np.uint8)
    for points in objects:
        hull = cv2.convexHull(np.array([(p.real, p.imag) for p in points[np.isfinite(points)]], np.int32))
        cv2.polylines(cv2.fillPoly(hole, [hull], (1,)), [hull], True, (1,), max(1, round(2 * margin)))
    size = tuple(max(8, round(side * 96 / max(photo.shape))) for side in photo.shape[::-1])
    small = (200 * cv2.resize(photo.pixels, size, interpolation=cv2.INTER_AREA)).clip(0, 255).astype(np.uint8)
    gap = (cv2.resize(255 * hole, size, interpolation=cv2.INTER_AREA) > 0).astype(np.uint8)
    fill = (
        cv2.resize(cv2.inpaint(small, gap * (not gap.all()), 3, cv2.INPAINT_TELEA), photo.shape[::-1]) / 200
    )
    return Photo(np.where(hole[..., None], fill * (not gap.all()), photo.pixels), max(photo.shape))


@dataclass
class Likeness:
    """A kernel regression: about 1 on an object or a part, and 0 on clutter or far from all it saw."""

    centres: np.ndarray = field(default_factory=lambda: np.zeros(0))
    sharpness: float = 0
    weights: np.ndarray = field(default_factory=lambda: np.zeros(0))

    @cached_property
    def _centred(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        centres = self.centres.astype(np.float32)
        middle = centres.mean(axis=0)
        return middle, centres - middle, np.sum((centres - middle) ** 2, axis=1)

    def _kernels(self, views: np.ndarray) -> np.ndarray:
        middle, centres, lengths = self._centred
        views = views - middle
        squared = np.sum(views**2, axis=1)[:, None] - 2 * views @ centres.T + lengths
        return np.exp(-self.sharpness * squared.astype(float))

    @classmethod
    def learned(
        cls,
        views: np.ndarray,
        kinds: np.ndarray,
        centres: int,
        random: np.random.Generator,
        about: np.ndarray | None = None,
    ) -> Self:
        """From (N, features) views, and (N, kinds) booleans for the kind of thing in each, if any.

        One question may be asked of several parts, with (N, parts) booleans for the one that each view is
        ``about``. A part's answer then learns from all the views, but most from its own.
        """
        sides = [np.flatnonzero(kinds.any(axis=1) == is_object) for is_object in (True, False)]
        chosen = views[np.concatenate([random.permutation(rows)[: centres // 2] for rows in sides])]
        self = cls(chosen.astype(np.float16), 0.5 / max(float(chosen.var(axis=0).sum()), 1e-6))
        kernels = self._kernels(views)  # with no offset, so that the unknown scores 0
        penalty = RIDGE * kernels.var(axis=0).mean() * len(views) + 1e-6
        products, pull = kernels.T @ kernels + penalty * np.eye(len(chosen)), kernels.T @ kinds
        if about is None:
            self.weights = np.linalg.solve(products, pull)
        else:
            more, columns = max(1, about.shape[1] / 2), []
            for own, answers in ((kernels[rows], kinds[rows]) for rows in about.T):
                columns.append(np.linalg.solve(products + more * own.T @ own, pull + more * own.T @ answers))
            self.weights = np.hstack(columns)
        return self

    def __call__(self, views: np.ndarray) -> np.ndarray:
        """(N, kinds)."""
        return self._kernels(views) @ self.weights
