"""Teach a `Finder`: its filters from the labels, then its own false alarms, then a threshold."""

from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from ..threads import in_threads
from .examples import COARSE_JITTER, Alarm, Examples
from .finder import PATIENCE, TURN, Finder, close_up
from .layouts import shape_covariance
from .objects import Objects, choose_frame, evenly, extent_of
from .part_maps import PartFilters, PatchClassifier
from .photo import Photo
from .poses import Pose, mean_shape
from .presence import TO_CALIBRATE, TO_LEARN, Likeness, strangers
from .selection import closeness, find

COARSE_STEPS = 18  # across an object
WEIGHTS = (1, 2, 1, 4)  # the more local a kind of evidence, the less it suffers when much is hidden
MOST_LAYOUTS, MOST_ALARMS = 32, 500
LEEWAY = 1.2  # steps of the search, where it has few poses
FIRMNESS = 28  # divided by the agreement
UNLABELLED, SURE = 0.8, 0.6  # the outline, and the score, above which we see an object that nobody labelled
LEAST_THRESHOLD, MARGINS = 0.35, (0.02, 0.04)  # over unrelated photos, and over the user's emptied ones


def _pose_ranges(objects: Objects, poses: list[Pose], angles: Any, scales: Any) -> dict[str, Any]:
    """The poses to search: those asked for, or those of the objects that have enough parts to tell."""
    counts = np.isfinite(objects.points).sum(axis=1)
    sure = counts >= np.median(counts) / 2
    logs = np.log([complex(pose.factor) for pose in poses])[sure]
    sides = logs.real - np.log([max(objects.photos[owner].shape) for owner in objects.owners[sure]])
    turns, growths, shares = (
        tuple(np.quantile(v, (0.02, 0.98)).tolist()) for v in (logs.imag, logs.real, sides)
    )
    if angles != "auto":
        turns = (-np.pi, np.pi) if angles == "any" else tuple(np.radians(angles).tolist())
    elif np.ptp(turns) > 2.2:  # labels that spread so far show an object with no right way up
        turns = (-np.pi, np.pi)
    if scales != "auto":
        growths, shares = tuple(np.log((0.4, 2.5) if scales == "any" else scales).tolist()), ()
    elif np.ptp(shares) < np.ptp(growths) - 0.1:  # the object keeps its share of the photo, not its pixels
        growths = ()
    elif np.ptp(growths) < np.ptp(shares) - 0.1:
        shares = ()
    return {
        "turns": turns,
        "growths": growths,
        "sides": shares,
        "mirrors": tuple(sorted({p.mirrored for p in poses})),
    }


def _layouts(objects: Objects, layouts: np.ndarray) -> np.ndarray:
    """A sample of each kind's layouts, with the mean standing in for a part that has no place."""
    kinds = np.array([objects.kind(index) for index in range(len(layouts))])
    filled = np.where(np.isfinite(layouts) | (objects.kinds != kinds[:, None]), layouts, mean_shape(layouts))
    counts = np.where(np.bincount(objects.kinds) > 1, MOST_LAYOUTS, 1)
    return np.array(
        [
            row
            for kind, count in enumerate(counts.tolist())
            for row in evenly(list(filled[kinds == kind]), count)
        ]
    )


def _false_alarms(finder: Finder, scenes: list[tuple[Photo, np.ndarray]]) -> list[Alarm]:
    """The candidates, in some photos, that are none of their (objects, parts) points."""

    def search(number: int) -> list[Alarm]:
        (photo, objects), (low, high), found = scenes[number], finder.turns, []
        start = low + number * 0.618 % 1 * max(
            0, high - low - 3 * TURN
        )  # each photo tries a few of the turns
        for candidate in replace(finder, turns=(start, min(high, start + 3 * TURN))).search(photo):
            gaps = np.ma.masked_invalid(np.abs(objects[:, finder.kinds == candidate.kind] - candidate.points))
            nearest = np.ma.filled(gaps.mean(axis=1), np.inf).min(initial=np.inf)
            if nearest > 0.3 * finder.extent * abs(candidate.pose.factor):
                found.append((photo, candidate))
        return [alarm for alarm in found if number < len(TO_LEARN) or alarm[1].outline < UNLABELLED]

    return evenly(sum(in_threads(search, range(len(scenes))), []), MOST_ALARMS)


def _overlap(finder: Finder, objects: Objects, poses: list[Pose]) -> float:
    """A little nearer than any two labelled objects come."""
    points, seen = [row[np.isfinite(row)] for row in objects.points], [0.15]
    for owner in range(len(objects.photos)):
        for a, b in permutations(np.flatnonzero(objects.owners == owner)[:20], 2):
            if objects.kind(int(a)) == objects.kind(int(b)):
                scale = max(abs(poses[a].factor), abs(poses[b].factor))
                seen.append(closeness(finder, points[a], points[b], scale))
    return max(seen) + 0.15


def _fine(
    examples: Examples, level: PartFilters, parts: np.ndarray, settings: Any, earlier: Finder | None
) -> PartFilters | PatchClassifier:
    """The maps that place the parts: our filters, which give a close-up its context, or the user's model."""
    if settings.model is not None:
        own = PatchClassifier(settings.stride, settings.patch_size, settings.model, parts)
        return own.fit(*examples.patches(own, settings.clutter))
    if earlier and isinstance(earlier.fine, PartFilters):
        return earlier.fine
    fine = replace(level, octaves=3)
    return fine.fit(examples.around_visible(fine))


def _teach_search(
    finder: Finder, examples: Examples, mined: list[int], side: int, random: np.random.Generator
) -> None:
    """Fit the coarse filters, then fit them again with their false alarms, which also teach the judges."""
    objects, coarse, others = examples.objects, finder.coarse, strangers(TO_LEARN, side, examples.grey)
    # These filters see the object more than the part, so they learn from hidden parts too.
    batches = examples.around_parts(
        coarse, np.isfinite(objects.points), 240, COARSE_JITTER, 0.6 * finder.extent
    )
    batches.append(examples.background(coarse, others))
    coarse.fit(batches)
    scenes = [(photo, objects.points[:0]) for photo in others + in_threads(examples.emptied, mined[::2])]
    if finder.freedom in ("shift", "size"):  # the object has a right way up
        scenes += [(Photo(objects.photos[k].pixels[::-1], side), objects.points[:0]) for k in mined[::2]]
    alarms = _false_alarms(
        finder, scenes + [(objects.photos[k], objects.points[objects.owners == k]) for k in mined]
    )
    finder.likeness = Likeness.learned(*examples.whole_views(finder, alarms), 400, random)
    centres = int(np.clip(64 * len(finder.kinds), 200, 1600))
    level = close_up(finder.extent, coarse.palette)
    finder.detail = Likeness.learned(*examples.close_ups(level, alarms, random), centres, random)
    views, shows, parts = examples.covered_or_not(level, others)
    finder.visibility = Likeness.learned(views, shows, 500, random, about=parts)
    if alarms:
        coarse.fit([*batches, examples.around_alarms(coarse, alarms)])


def _threshold(finder: Finder, unrelated: list[Photo], emptied: list[Photo]) -> float:
    """From the very search that will be run, so that more poses bring no more false alarms."""
    best = in_threads(
        lambda photo: max((each.score for each in find(finder, photo)), default=0), unrelated + emptied
    )
    # Painting may leave some of an object, or a whole one that nobody labelled, so the top scores are let go.
    own = [score for score in best[len(unrelated) :] if score < SURE] or [0]
    return float(max(LEAST_THRESHOLD, *np.add(MARGINS, (max(best[: len(unrelated)]), np.quantile(own, 0.9)))))


def train(objects: Objects, parts: np.ndarray, grey: bool, settings: Any, earlier: Finder | None) -> Finder:
    """A finder for some objects, under a `PartDetector`'s ``settings``, perhaps with an earlier search."""
    freedom, poses = choose_frame(objects, settings.patch_size)
    layouts = np.array([pose.undo(points) for pose, points in zip(poses, objects.points)])
    extent, random = extent_of(layouts, settings.patch_size), np.random.default_rng(settings.random_state)
    examples = Examples(objects, poses, extent, grey, int(random.integers(2**31)))
    sizes = np.bincount(objects.kinds)[[objects.kind(index) for index in range(len(poses))]]
    palette = earlier.coarse.palette if earlier else examples.palette()
    finder = Finder(
        _layouts(objects, layouts),
        objects.kinds,
        mean_shape(layouts),
        shape_covariance(layouts, extent),
        extent,
        freedom,
        **_pose_ranges(objects, poses, settings.angles, "auto"),
        coarse=PartFilters(max(extent / COARSE_STEPS, 3), octaves=2, cells=3, width=1.1, palette=palette),
        fine=_fine(examples, close_up(extent, palette), parts, settings, earlier),
        firmness=FIRMNESS / (settings.agreement or 2),
        showing=float(np.median(objects.visible.sum(axis=1) / sizes)),
        weights=WEIGHTS,
    )
    side = int(np.median([max(photo.shape) for photo in objects.photos]))
    owners = list(range(len(objects.photos)))
    mined = evenly(owners, settings.mined_photos)
    if earlier is None:
        _teach_search(finder, examples, mined, side, random)
    elif earlier.mean.shape == finder.mean.shape and np.allclose(
        [*earlier.mean, earlier.extent], [*finder.mean, extent]
    ):
        finder = replace(
            finder,
            **{piece: getattr(earlier, piece) for piece in ("coarse", "likeness", "detail", "visibility")},
        )
    else:
        raise ValueError("search_of must be a detector that was fitted on the same labels, at the same sizes")
    ranges = _pose_ranges(objects, poses, settings.angles, settings.scales)
    finder = replace(finder, **ranges, overlap=_overlap(finder, objects, poses))
    searched = len(finder.poses(objects.photos[0]))
    finder.patience = int(np.clip(searched // 2, PATIENCE, 6))  # more poses bring more decoys
    finder.leeway = LEEWAY if searched <= 3 else 0
    spare = evenly([owner for owner in owners if owner not in mined[::2]], 16)
    unrelated = strangers(TO_CALIBRATE, side, grey) + strangers(TO_CALIBRATE, side, grey, disguised=True)
    return replace(finder, threshold=_threshold(finder, unrelated, in_threads(examples.emptied, spare)))
