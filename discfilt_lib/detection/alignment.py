"""Stage 1, alignment: lay the labelled objects on each other, so that each part can be learned in one frame.

minimise  Σ |pose_n(mean shape) − points_n|²  over the poses and the mean shape  (Procrustes analysis)
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..sampling import evenly
from ..threads import in_threads
from .objects import Objects
from .part_maps import PartFilters
from .poses import Pose

TRANSFORMS = ("shift", "size", "rotation", "mirror")  # each includes those before it
ROUNDS = 5
LEAST_GAIN = 0.1  # the fall in variation that earns a freer transform, with its longer search
WIDE = 0.3  # a deviation of log size that is too much for one set of filters
SAMPLE = 40  # objects on which to compare transforms


def fit_pose(shape: np.ndarray, points: np.ndarray, transform: str, mirrored: bool = False) -> Pose:
    """The pose that lays a shape on some points with their own spread, and the least squared error."""
    known = np.isfinite(shape + points)
    if not known.any():
        return Pose(np.nanmean(points))
    source = Pose(0, 1, mirrored)(shape[known])
    target = points[known]
    factor = 1
    if transform != "shift" and min(source.std(), target.std()) > 0.5:
        angle = 0 if transform == "size" else np.angle(np.vdot(source - source.mean(), target))
        factor = target.std() / source.std() * np.exp(1j * angle)
    return Pose(target.mean() - factor * source.mean(), factor, mirrored)


def mean_shape(shapes: np.ndarray) -> np.ndarray:
    """Each part's mean place over (objects, parts) shapes; NaN if it has none."""
    return np.ma.masked_invalid(shapes).mean(axis=0).filled(np.nan)


def _as_seen(pose: Pose, factor: complex) -> complex:
    """A mirror reverses rotations."""
    return np.conj(factor) if pose.mirrored else factor


def procrustes(objects: np.ndarray, transform: str) -> list[Pose]:
    """The pose of each of (objects, parts) points. The frame is their average pose."""

    def best(points: np.ndarray) -> Pose:
        poses = [fit_pose(shape, points, transform, mirrored) for mirrored in (False, True)]
        plain, mirrored = (np.nansum(abs(pose(shape) - points) ** 2) for pose in poses)
        return poses[1] if transform == "mirror" and 2 * mirrored + 1 < plain else poses[0]

    shape = objects[np.isfinite(objects).sum(axis=1).argmax()]
    for _ in range(ROUNDS):
        shape = shape - np.nanmean(shape)
        poses = list(map(best, objects))
        factors = np.array([_as_seen(pose, pose.factor) for pose in poses], complex)
        usual = np.exp(np.log(abs(factors)).mean() + 1j * np.angle(np.sign(factors).sum()))
        poses = [replace(pose, factor=pose.factor / _as_seen(pose, usual)) for pose in poses]
        shape = mean_shape(np.array(list(map(Pose.undo, poses, objects))))
    return poses


@dataclass
class Alignment:
    """Objects, their ``poses``, their (objects, parts) ``shapes`` in the frame, and their ``extent``."""

    objects: Objects
    poses: list[Pose]
    shapes: np.ndarray
    extent: float


def _aligned(objects: Objects, transform: str, least_extent: float) -> Alignment:
    found: dict[int, Pose] = {}
    for own in map(objects.of_kind, objects.kinds):
        found |= zip(own, procrustes(objects.points[own], transform))
    poses = [found[index] for index in sorted(found)]
    shapes = np.array(list(map(Pose.undo, poses, objects.points)))
    extent = np.median([np.nanmax(abs(shape[:, None] - shape)) for shape in evenly(list(shapes), SAMPLE)])
    return Alignment(objects, poses, shapes, max(least_extent, extent))


def _variation(aligned: Alignment) -> float:
    """The share of the variance in parts' looks that lies within parts, and not between them."""
    cells = PartFilters(max(aligned.extent / 28, 2), octaves=1, cells=3)
    looks = []
    for k in evenly(range(len(aligned.poses)), SAMPLE):
        [shown] = aligned.objects.visible[k].nonzero()
        features = cells.features(aligned.objects.photos[k], aligned.poses[k], aligned.shapes[k, shown])
        looks.append(pd.DataFrame(features, shown))
    table = pd.concat(looks)
    within = table - table.groupby(level=0).transform("mean")
    return within.var().sum() / max(table.var().sum(), 1e-9)


def align(objects: Objects, least_extent: float) -> Alignment:
    """Under the plainest transform that makes each part look much more like itself from object to object."""
    tried = [_aligned(objects, transform, least_extent) for transform in TRANSFORMS]
    variations = in_threads(_variation, tried)
    sizes = np.log([abs(pose.factor) for pose in tried[1].poses])
    best = 1 if variations[1] <= variations[0] and sizes.std() > WIDE else 0
    for rank, variation in enumerate(variations):
        if variation < variations[best] - LEAST_GAIN:
            best = rank
    return tried[best]
