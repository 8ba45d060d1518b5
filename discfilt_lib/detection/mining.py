"""Negative examples: backgrounds, and the places where the search itself goes wrong."""

import numpy as np

from ..threads import in_threads
from .alignment import Alignment
from .augmentation import scatter
from .part_maps import Examples, PartFilters
from .photo import Photo
from .poses import Candidate, Pose
from .search import Search

BACKGROUNDS = 160
POINTS = 120  # in each
POSES = 8  # to search in each photo
ALARMS = 20  # to keep from each
WORST_ALARMS = 100  # which the close-ups learn from too
POINTS_ON_ALARM = 24
APART = 0.3  # of its size: so far from every labelled object, a candidate is none of them
UNLABELLED = 0.8  # in a user's photo, a score above this is likelier an object that nobody labelled
type View = tuple[Photo, Pose, np.ndarray]  # and some points of the frame


def negatives_at(filters: PartFilters, views: list[View], parts: int) -> Examples:
    """Examples that are of no part."""
    features = np.vstack(in_threads(lambda view: filters.features(*view), views))
    return features, np.zeros((len(features), parts), np.float32)


def backgrounds(aligned: Alignment, negatives: list[Photo], random: np.random.Generator) -> list[View]:
    """Objects in wrong poses, spots of the negative photos, and spots of the user's away from any part."""
    objects = aligned.objects
    views = []
    for number in range(BACKGROUNDS):
        index = random.integers(len(aligned.poses))
        photo = negatives[number // 4 % len(negatives)] if number % 4 == 1 else objects.photos[index]
        pose = aligned.poses[index]
        points = aligned.extent * random.uniform(-1, 1, (POINTS, 2)) @ (1, 1j)
        if number % 4 == 0:
            pose = pose.moved(0, np.pi * random.uniform(0.25, 1.75), random.uniform(-0.5, 0.5))
        else:
            spot = complex(*random.uniform(0, photo.shape[::-1]))
            pose = Pose(spot, pose.factor, pose.mirrored)
            gaps = abs(points[:, None] - pose.undo(objects.points[objects.within(photo)]).ravel())
            points = points[~(gaps < aligned.extent / 6).any(axis=1)]
        if len(points):
            views.append((photo, pose, points))
    return views


def is_labelled(aligned: Alignment, photo: Photo, candidate: Candidate) -> bool:
    """Whether a candidate lies on one of a photo's labelled objects."""
    labelled = aligned.objects.points[aligned.objects.within(photo)][:, candidate.parts]
    gaps = np.ma.masked_invalid(abs(labelled - candidate.points)).mean(axis=1)
    return bool(np.ma.filled(gaps < APART * candidate.size, False).any())


def _place(candidate: Candidate) -> tuple[float, ...]:
    """An order for candidates. Near ties in score would fall differently on another processor."""
    pose = candidate.pose
    return *np.round([pose.centre, pose.factor], 3).view(float), pose.mirrored


def false_alarms(
    search: Search, aligned: Alignment, photos: list[Photo], random: np.random.Generator
) -> tuple[list[View], list[View]]:
    """Points around the parts of what the search finds wrongly in some photos; and the worst of those."""

    def mine(photo: Photo, poses: list[Pose]) -> list[tuple[Photo, Candidate]]:
        found = [peak for pose in poses for peak in search.peaks(photo, pose)]
        if photo in aligned.objects.photos:
            found = [c for c in found if c.score < UNLABELLED and not is_labelled(aligned, photo, c)]
        strongest = sorted(found, key=lambda c: -c.score)[:ALARMS]
        return [(photo, alarm) for alarm in sorted(strongest, key=_place)]

    tried = [(photo, list(random.permutation(np.array(search.poses(photo)))[:POSES])) for photo in photos]
    alarms = sum(in_threads(lambda job: mine(*job), tried), [])
    views = []
    for photo, alarm in alarms:
        points = np.resize(alarm.pose.undo(alarm.points), POINTS_ON_ALARM)
        views.append((photo, alarm.pose, points + search.filters.step * scatter(random, POINTS_ON_ALARM)))
    worst = np.argsort([-alarm.score for _, alarm in alarms], kind="stable")[:WORST_ALARMS]
    return views, [views[index] for index in sorted(worst)]
