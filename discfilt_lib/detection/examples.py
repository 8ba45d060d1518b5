"""Training examples for the detector: jittered views of each object, backgrounds, and false alarms."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..io.marks import CLUTTER
from ..threads import in_threads
from .cues import NO_PALETTE, learn_palette
from .finder import GROWTH, TURN, Candidate, Finder
from .objects import Objects
from .part_maps import PartFilters, PatchClassifier
from .photo import Covered, Photo
from .poses import Grid, Pose
from .presence import painted_out

WHOLE_VIEWS = 600
# Radians, and logarithms of size. More than the steps of the search, since a new side distorts a part too.
COARSE_JITTER, FINE_JITTER = (0.51, 0.335), (0.3, 0.2)
Batch = tuple[np.ndarray, np.ndarray]  # features and targets
Alarm = tuple[Photo, Candidate]


def _batch(make: Callable[[Any], Batch], items: Iterable[Any]) -> Batch:
    features, targets = zip(*in_threads(make, items))
    return np.vstack(features), np.vstack(targets)


def _scatter(random: np.random.Generator, count: int) -> np.ndarray:
    return random.normal(size=(count, 2)) @ (1, 1j)


@dataclass
class Examples:
    """The objects, their poses in the common frame, and a seed."""

    objects: Objects
    poses: list[Pose]
    extent: float
    grey: bool
    seed: int

    def _jittered(self, number: int, count: int, turn: float, growth: float) -> tuple[Any, ...]:
        """One of ``count`` views: its object's index, photo, jittered pose, tint and generator."""
        total, random = len(self.poses), np.random.default_rng([self.seed, count, number])
        index = number % total if count > total else number * total // count
        pose = self.poses[index].nudged(0, turn * random.uniform(-1, 1), growth * random.uniform(-1, 1))
        tint = np.exp(random.uniform(-0.3, 0.3) + random.normal(0, 0.1, 3) * (not self.grey))
        return index, self.objects.photos[self.objects.owners[index]], pose, tint, random

    def _truth(self, index: int, pose: Pose, known: np.ndarray) -> np.ndarray:
        """In a pose's frame, the ``known`` parts of the objects that share an object's photo and its pose."""
        mine = self.poses[index]
        alike = [
            k
            for k in np.flatnonzero(self.objects.owners == self.objects.owners[index])
            if abs(np.angle(self.poses[k].factor / mine.factor)) < 0.5
            and self.poses[k].mirrored == mine.mirrored
        ]
        return pose.undo(np.where(known[alike], self.objects.points[alike], np.nan))

    def around_parts(
        self, level: PartFilters, known: np.ndarray, count: int, jitter: tuple[float, float], margin: float
    ) -> list[Batch]:
        """Points on and around the ``known`` parts, in ``count`` jittered views."""

        def view(number: int) -> Batch:
            index, photo, pose, tint, random = self._jittered(number, count, *jitter)
            own, truth = pose.undo(self.objects.points[index]), self._truth(index, pose, known)
            grid = Grid.around(own + level.step * random.uniform(-0.5, 0.5, 2) @ (1, 1j), margin, level.step)
            near = own[known[index]].repeat(np.clip(100 // known[index].sum(), 3, 16))
            near += (
                level.width * level.step * random.choice([0.6, 1.5], len(near)) * _scatter(random, len(near))
            )
            at = np.r_[near, random.choice(grid.points.ravel(), 100)]
            return level.examples(photo, pose, grid, at, truth, tint)

        return [_batch(view, numbers) for numbers in np.array_split(range(count), count // 40)]

    def around_visible(self, level: PartFilters) -> list[Batch]:
        """`around_parts` for a fine level, which learns only from parts that show."""
        return self.around_parts(level, self.objects.visible, 160, FINE_JITTER, 0.15 * self.extent + 8)

    def background(self, level: PartFilters, others: list[Photo]) -> Batch:
        """Random points of the photos, objects in wrong poses, and the photos of strangers."""

        def view(number: int) -> Batch:
            index, photo, pose, tint, random = self._jittered(number, 160, TURN / 2, GROWTH)
            spot = random.uniform(0, 1, 2) @ np.array([1, 1j])
            if number % 4 == 0:
                pose = pose.nudged(0, random.uniform(0.8, 2 * np.pi - 0.8), random.uniform(-0.5, 0.5))
            elif number % 4 == 1:
                photo = others[number // 4 % len(others)]
                pose = Pose(photo.corners[3] * random.uniform(0.3, 0.7), pose.factor)
            else:
                pose = Pose(
                    photo.corners[1] * spot.real + photo.corners[2] * spot.imag, pose.factor, pose.mirrored
                )
            grid = Grid.around(np.zeros(1, complex), self.extent, level.step)
            at = random.choice(grid.points.ravel(), 120)
            truth = (
                self._truth(index, pose, np.isfinite(self.objects.points))
                if number % 4 > 1
                else self.objects.points[:0]
            )
            return level.examples(photo, pose, grid, at, truth, tint)

        return _batch(view, range(160))

    def patches(self, level: PatchClassifier, clutter: int) -> Batch:
        """For a user's classifier: each view in the common frame, and clutter from around the objects."""
        patches, labels, random = [], [], np.random.default_rng(self.seed)
        for index, pose in enumerate(self.poses):
            owner, shown = self.objects.owners[index], self.objects.visible[index]
            own, count = pose.undo(self.objects.points[index]), -(-clutter // len(self.poses))
            spots = random.choice(
                Grid.around(own, 0.15 * self.extent + 2 * level.size, 1).points.ravel(), 4 * count
            )
            spots = spots[
                np.abs(spots[:, None] - pose.undo(self.objects.loose[owner])).min(axis=1) > level.size / 4
            ][:count]
            patches += level.patches(self.objects.photos[owner], pose, np.r_[own[shown], spots])
            labels += [*level.parts[shown], *[CLUTTER] * len(spots)]
        return np.array(patches), np.array(labels)

    def around_alarms(self, level: PartFilters, alarms: list[Alarm]) -> Batch:
        """Points around the places where false alarms put their parts."""

        def view(number: int) -> Batch:
            (photo, alarm), random = alarms[number], np.random.default_rng([self.seed, number])
            at = np.resize(alarm.pose.undo(alarm.points), 24) + level.step * _scatter(random, 24)
            return level.examples(
                photo, alarm.pose, Grid.around(at, 0, level.step), at, self.objects.points[:0]
            )

        return _batch(view, range(len(alarms)))

    def whole_views(self, finder: Finder, alarms: list[Alarm]) -> Batch:
        """Views of whole objects and of false alarms, with the kind that each shows."""

        def view(number: int) -> tuple[np.ndarray, int]:
            if number >= WHOLE_VIEWS:
                photo, candidate = alarms[(number - WHOLE_VIEWS) % len(alarms)]
                random = np.random.default_rng([self.seed, number])
                pose, tint, kind = candidate.pose.nudged(0, *random.uniform(-0.2, 0.2, 2)), 1, -1
            else:
                index, photo, pose, tint, random = self._jittered(number, WHOLE_VIEWS, TURN / 2, GROWTH / 2)
                kind = self.objects.kind(index)
            return finder.whole_view(
                photo, pose.nudged(0.04 * self.extent * _scatter(random, 1)[0]), tint
            ), kind

        views, kinds = zip(*in_threads(view, range(WHOLE_VIEWS + 3 * len(alarms))))
        return np.array(views), np.equal.outer(kinds, np.unique(finder.kinds))

    def close_ups(self, level: PartFilters, alarms: list[Alarm], random: np.random.Generator) -> Batch:
        """Views of parts, of what lies around them and of false alarms' parts, with the part in each."""
        views, nearness = map(np.vstack, zip(*self.around_visible(level)))
        on = random.permutation(np.flatnonzero(nearness.max(axis=1) > 0.7))[:4000]
        off = random.permutation(np.flatnonzero(nearness.max(axis=1) < 0.02))[:3000]
        batches = [(views[rows], nearness[rows]) for rows in (on, off)]
        if worst := sorted(alarms, key=lambda alarm: -alarm[1].outline)[:100]:
            batches.append(self.around_alarms(level, worst))
        views, nearness = map(np.vstack, zip(*batches))
        return views, nearness > 0.7

    def palette(self) -> np.ndarray:
        """The colours around the parts that show."""
        step = max(self.extent / 36, 2)

        def view(number: int) -> np.ndarray:
            index, photo, pose, tint, random = self._jittered(number, 120, *FINE_JITTER)
            own = pose.undo(self.objects.points[index][self.objects.visible[index]])
            at = random.choice(own, 50) + 0.04 * self.extent * _scatter(random, 50)
            return PartFilters(step, 1, 1, 1).examples(
                photo, pose, Grid.around(at, 0, step), at, own[None], tint
            )[0]

        if self.grey:  # where a palette of tones measured no gain
            return NO_PALETTE
        return learn_palette(np.vstack(in_threads(view, range(120))), np.random.default_rng(self.seed))

    def covered_or_not(self, level: PartFilters, others: list[Photo]) -> list[np.ndarray]:
        """Views of parts that show, that are hidden, or that we cover; whether each shows; and its part."""

        def view(number: int) -> tuple[np.ndarray, ...]:
            index, photo, pose, tint, random = self._jittered(number, 160, *FINE_JITTER)
            own, visible = pose.undo(self.objects.points[index]), self.objects.visible[index]
            shown, hidden = np.flatnonzero(visible), np.flatnonzero(np.isfinite(own) & ~visible)
            plain = np.r_[random.choice(shown, 24), random.choice(hidden, 6 * bool(len(hidden)))]
            spoilt, radius = random.permutation(shown)[:4], level.step * random.uniform(4, 9)
            cover = others[number // 3 % len(others)] if number % 3 else photo
            spot = cover.corners[1] * random.uniform(0.1, 0.9) + cover.corners[2] * random.uniform(0.1, 0.9)
            zoom = 0.03 if number % 3 == 2 else 1  # so close that it is plain
            centres = own[spoilt] + 0.3 * radius * _scatter(random, len(spoilt))
            covered = Covered(photo, centres, radius, cover, Pose(spot, zoom * pose.factor * np.exp(2j)))
            views = []
            for scene, parts in ((photo, plain), (covered, spoilt.repeat(4))):
                at = own[parts] + 1.5 * level.step * _scatter(random, len(parts))
                views.append(
                    level.examples(scene, pose, Grid.around(at, 0, level.step), at, own[None], tint)[0]
                )
            parts = np.r_[plain, spoilt.repeat(4)][:, None]
            return np.vstack(views), np.arange(len(parts))[:, None] < 24, parts == np.arange(len(own))

        return [np.vstack(column) for column in zip(*in_threads(view, range(160)))]

    def emptied(self, owner: int) -> Photo:
        """A training photo with its objects painted out."""
        own = np.flatnonzero(self.objects.owners == owner)
        return painted_out(
            self.objects.photos[owner],
            self.objects.points[own],
            0.25 * self.extent * abs(self.poses[own[0]].factor),
        )
