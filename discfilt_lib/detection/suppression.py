"""Non-maximum suppression: of candidates that lie on each other, keep the best."""

from itertools import permutations

import numpy as np

from .alignment import Alignment
from .poses import Candidate

REACH = 0.2  # of an object's size, within which two points are close
SLACK = 0.15  # by which objects may overlap more than any labelled ones do
MOST_OVERLAP = 0.85
RIVALS = 3  # poses that are tried at one place
TRIED = (6, 24)  # candidates in a photo, at least: a few, and more where many peaks arise by chance
PEAKS_FOR_ONE = 18
PROMISING = 0.6
SHARE = 0.7


def overlap(first: np.ndarray, second: np.ndarray, size: float) -> float:
    """From 0 to 1: how much of one object's points lie on the other's, or between two of them."""
    between = (second[:, None] + second[:: 1 + len(second) // 8]).ravel() / 2
    distances = abs(first[:, None] - np.r_[second, between]).min(axis=1) / (REACH * size)
    return float(np.exp(-(distances**2)).mean())


def allowed_overlap(aligned: Alignment) -> float:
    """A little more than between any two labelled objects of a kind."""
    objects = aligned.objects
    seen = [SLACK]
    for photo in set(objects.photos):
        for a, b in permutations(objects.within(photo)[:20], 2):
            both = np.isfinite(objects.points[a] + objects.points[b])
            if both.any():
                size = aligned.extent * max(abs(aligned.poses[k].factor) for k in (a, b))
                seen.append(overlap(objects.points[a, both], objects.points[b, both], size))
    return max(seen) + SLACK


def suppress(candidates: list[Candidate], allowed: float, rivals: int = 1) -> list[Candidate]:
    """Best first, with at most so many ``rivals`` at one place, and only a few that show no promise."""
    fewest = np.clip(len(candidates) // PEAKS_FOR_ONE, *TRIED)
    kinds: dict[bytes, list[Candidate]] = {}
    for new in sorted(candidates, key=lambda candidate: -candidate.score):
        kept = kinds.setdefault(new.parts.tobytes(), [])
        if len(kept) < fewest or new.score > max(PROMISING, SHARE * kept[0].score):
            near = [old for old in kept if abs(old.pose.centre - new.pose.centre) < old.size + new.size]
            overlaps = [overlap(new.points, old.points, max(new.size, old.size)) for old in near]
            if np.sum(np.greater(overlaps, min(allowed, MOST_OVERLAP))) < rivals:
                kept.append(new)
    return sorted(sum(kinds.values(), []), key=lambda candidate: -candidate.score)
