"""Training examples: each labelled object, seen many times a little rotated, resized and relit."""

from dataclasses import dataclass, replace

import numpy as np

from ..threads import in_threads
from .alignment import Alignment
from .part_maps import Examples, PartFilters
from .poses import Grid, Pose

EXPOSURE = 0.3  # the most change in the logarithm of the light
COLOUR_CAST = 0.1  # the deviation of that in each colour
STRETCH = 0.06  # the deviation of a stretch in any direction, as when an object leans away
POINTS = 100  # in a view: so many around its parts, and as many anywhere
SAME_WAY_UP = 0.5  # radians


def scatter(random: np.random.Generator, count: int) -> np.ndarray:
    """Points from a unit Gaussian."""
    return random.normal(size=(count, 2)) @ (1, 1j)


@dataclass(frozen=True)
class Augmentation:
    """How many ``views`` to draw, and the most by which each differs in ``angle`` and ``log_scale``.

    Points are drawn within a ``margin`` of the object, in extents. Targets are bumps ``width`` steps wide.
    """

    views: int
    angle: float
    log_scale: float
    margin: float
    width: float

    def examples(
        self, aligned: Alignment, filters: PartFilters, labelled: np.ndarray, generator: np.random.Generator
    ) -> list[Examples]:
        """For each view, in the objects' order: features, and targets for the ``labelled`` parts."""
        objects = aligned.objects
        places = np.where(labelled, objects.points, np.nan)
        width = self.width * filters.step
        cast = 0 if objects.grey else COLOUR_CAST
        generators = generator.spawn(self.views)  # so that the order of the threads cannot matter

        def view(number: int) -> Examples:
            random = generators[number]
            index = number * len(places) // self.views
            own = aligned.poses[index]
            pose = own.moved(0, *random.uniform(-1, 1, 2) * (self.angle, self.log_scale))
            pose = replace(pose, stretch=STRETCH * scatter(random, 1)[0])
            light = random.uniform(-EXPOSURE, EXPOSURE) + random.normal(0, cast, 3)
            photo = objects.photos[index]
            margin = (self.margin * aligned.extent + 8) * random.uniform(0.9, 1.1)
            shape = pose.undo(objects.points[index])
            grid = Grid.around(shape, margin, filters.step)
            near = np.resize(random.permutation(shape[np.isfinite(shape)]), POINTS)
            near += width * random.choice([0.6, 1.5], POINTS) * scatter(random, POINTS)
            points = np.r_[
                grid.origin, grid.points[grid.nearest(near)], random.choice(grid.points.ravel(), POINTS)
            ]
            alike = [k for k in objects.within(photo) if _face_alike(aligned.poses[k], own)]
            distances = abs(points[:, None, None] - pose.undo(places[alike])) / width
            targets = np.nan_to_num(np.exp(-0.5 * distances.clip(0, 6) ** 2)).max(axis=1)
            return filters.features(photo.tinted(np.exp(light)), pose, points), targets.astype(np.float32)

        return in_threads(view, range(self.views))


def _face_alike(first: Pose, second: Pose) -> bool | np.bool:
    return first.mirrored == second.mirrored and abs(np.angle(first.factor / second.factor)) < SAME_WAY_UP
