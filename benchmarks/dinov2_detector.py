"""DINOv2-small as a detector: the frozen network on a photo 644 pixels long, under a logistic head.

It learns from copies of each photo that vary as our fine filters' views do. The head's penalty is chosen on
the last quarter of the training photos. Its maps give parts alone, or through our search and shape fit.
"""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np
import pandas as pd
from dinov2 import PENALTIES, tokens
from scipy import ndimage
from scipy.interpolate import interpn
from scipy.spatial.distance import cdist
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from discfilt_lib import PartDetector
from discfilt_lib.detection.augmentation import COLOUR_CAST, EXPOSURE
from discfilt_lib.detection.photo import Photo, is_grey
from discfilt_lib.detection.poses import Candidate, Grid, Pose
from discfilt_lib.detection.training import FINE_VIEWS
from discfilt_lib.filters.arrays import as_image, rescale_points, shrink
from discfilt_lib.io import read_pixels
from discfilt_lib.parts import in_order

TOKENS = 46  # along the longer side, each 14 pixels wide
COPIES = 2  # of each photo
PEAKS = 30  # of each part


def colour_image(pixels: np.ndarray) -> np.ndarray:
    return np.broadcast_to(np.atleast_3d(as_image(pixels)), (*pixels.shape[:2], 3)).astype(np.float32)


def cells_of(image: np.ndarray) -> np.ndarray:
    """(rows, columns, 384)."""
    rows, columns = (max(1, round(TOKENS * side / max(image.shape))) for side in image.shape[:2])
    return tokens(image.transpose(2, 0, 1)[None], (14 * rows, 14 * columns))[0, 1:].reshape(rows, columns, -1)


def varied(
    image: np.ndarray, points: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A photo and its points, rotated and resized about their middle, and relit."""
    angle, log_scale = random.uniform(-1, 1, 2) * (FINE_VIEWS.angle, FINE_VIEWS.log_scale)
    matrix = cv2.getRotationMatrix2D(points.mean(axis=0), np.degrees(angle), np.exp(log_scale))
    light = random.uniform(-EXPOSURE, EXPOSURE) + random.normal(0, 0 if is_grey(image) else COLOUR_CAST, 3)
    moved = cv2.warpAffine(image, matrix, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return (moved * np.exp(light)).clip(0, 1), points @ matrix[:, :2].T + matrix[:, 2]


def examples(
    image: np.ndarray, points: np.ndarray, names: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, list[str]]:
    """Each part from points within a third of a token, and clutter, named "", from near and far."""
    cells = cells_of(image)
    is_inside = ((points >= 0) & (points < image.shape[1::-1])).all(axis=1)
    points = rescale_points(points, image.shape, cells.shape)
    near = points[is_inside].repeat(5, axis=0) + random.uniform(-0.3, 0.3, (5 * is_inside.sum(), 2))
    around = points.repeat(8, axis=0) + random.normal(0, 2, (8 * len(points), 2))
    others = np.r_[around, random.uniform(0, cells.shape[1::-1], (200, 2))]
    others = others[cdist(others, points).min(axis=1) > 1]
    at = np.r_[near, others].clip(0, np.subtract(cells.shape[1::-1], 1))
    features = interpn([np.arange(side) for side in cells.shape[:2]], cells, at[:, ::-1])
    return features.astype(np.float32), [*names[is_inside].repeat(5), *[""] * len(others)]


def log_likelihood(head: LogisticRegression, features: np.ndarray, labels: list[str]) -> float:
    """Of the last photos' labels, which may lack some parts and have others that are new."""
    is_known = np.isin(labels, head.classes_)
    return -log_loss(np.array(labels)[is_known], head.predict_proba(features[is_known]), labels=head.classes_)


@dataclass
class GivenMaps:
    """Stands for our part filters, with the (parts, rows, columns) maps of one photo."""

    planes: np.ndarray
    step: float

    def maps(self, photo: Photo, pose: Pose, grid: Grid) -> np.ndarray:
        zoom = np.divide(self.planes.shape[1:], photo.shape)
        points = pose(grid.points) + 0.5 + 0.5j
        rows, columns = np.float32([points.imag * zoom[0] - 0.5, points.real * zoom[1] - 0.5])
        cell = np.ones([2 * int(abs(pose.factor) * self.step * zoom[0] / 2) + 1] * 2)  # so no peak is skipped
        return np.array(
            [cv2.remap(cv2.dilate(p, cell), columns, rows, cv2.INTER_LINEAR) for p in self.planes]
        )


def as_part_maps(logs: np.ndarray) -> np.ndarray:
    """Log odds, scaled as our maps are. On validation photos this beat probabilities and their logs."""
    odds = logs - np.log(-np.expm1(logs.clip(max=-1e-12)))
    return (0.6 + odds / 14).clip(0)


def by_its_maps(photo: Photo, candidate: Candidate) -> Candidate:
    """In place of our verification, which would bring in our own features."""
    return replace(candidate, score=(candidate.score + 2 * np.mean(candidate.evidence)) / 3)


class DinoDetector:
    """Gives each photo's best guesses in two ways, told apart by the column ``shape``."""

    def fit(self, known: pd.DataFrame, copies: int = COPIES) -> Self:
        random = np.random.default_rng(0)
        views = known[known.visible]
        photos = in_order(views.image)
        features = []
        labels = []
        folds = []
        for number, photo in enumerate(photos):
            rows = views[views.image == photo]
            whole = colour_image(read_pixels(photo))
            image = shrink(whole, 1024).astype(np.float32)
            points = rescale_points(rows[["x", "y"]].to_numpy(), whole.shape, image.shape)
            for version in [(image, points), *(varied(image, points, random) for _ in range(copies))]:
                found, names = examples(*version, rows.part.to_numpy(), random)
                features.append(found)
                labels += names
                folds += [0 if number >= 0.75 * len(photos) else -1] * len(names)
        head = LogisticRegression(max_iter=300)
        search = GridSearchCV(head, {"alpha": PENALTIES}, scoring=log_likelihood, cv=PredefinedSplit(folds))
        self.head = search.fit(np.vstack(features), labels).best_estimator_
        self.ours = PartDetector().fit(known)  # for its layouts, poses and Gaussian over shapes
        return self

    def log_probabilities(self, pixels: np.ndarray) -> np.ndarray:
        """(parts, rows, columns), at four points a token."""
        logits = cells_of(colour_image(pixels)) @ self.head.coef_.T + self.head.intercept_
        logits = ndimage.zoom(logits.transpose(2, 0, 1), (1, 4, 4), order=1, grid_mode=True, mode="nearest")
        logs = dict(zip(self.head.classes_, log_softmax(logits, axis=0)))
        return np.array([logs[part] for part in self.ours.parts_], np.float32)

    def detect(self, pixels: np.ndarray) -> pd.DataFrame:
        logs = self.log_probabilities(pixels)
        alone = self.peaks(logs, pixels.shape)
        return pd.concat(
            [alone.assign(shape=False), self._with_shape(as_part_maps(logs), pixels).assign(shape=True)]
        )

    def peaks(self, logs: np.ndarray, shape: tuple[int, ...]) -> pd.DataFrame:
        tables = []
        for part, plane in zip(self.ours.parts_, logs):
            rows, columns = np.nonzero(plane == ndimage.maximum_filter(plane, 9))
            x, y = rescale_points(np.c_[columns, rows], plane.shape, shape).T
            peaks = pd.DataFrame({"part": part, "x": x, "y": y, "score": plane[rows, columns]})
            tables.append(peaks.nlargest(PEAKS, "score"))
        return pd.concat(tables)

    def _with_shape(self, planes: np.ndarray, pixels: np.ndarray) -> pd.DataFrame:
        stages = self.ours.stages_
        self.ours.stages_ = replace(
            stages,
            search=replace(stages.search, filters=GivenMaps(planes, stages.search.filters.step)),
            fit_shape=replace(stages.fit_shape, filters=GivenMaps(planes, stages.fit_shape.filters.step)),
            verify=by_its_maps,
            threshold=0,
            part_threshold=0,
        )
        return self.ours.detect(pixels, PEAKS, -np.inf)
