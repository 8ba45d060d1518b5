"""Choose among a `Finder`'s candidates: which to settle, which are repeats, and when to stop."""

from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from ..threads import in_threads
from .finder import GROWTH, PATIENCE, TURN, Candidate, Finder
from .photo import Photo
from .poses import Grid


def _second_look(finder: Finder, photo: Photo, found: Candidate) -> Candidate:
    """An object just outside the poses of the search may still pass, but with its parts misplaced."""
    if not finder.leeway or found.score < finder.threshold:
        return found
    grid = Grid.around(finder.layouts, 0.3 * finder.extent, finder.coarse.step)
    steps = finder.leeway * np.array([(TURN, 0), (-TURN, 0), (0, GROWTH), (0, -GROWTH)])
    peaks = chain(
        *in_threads(lambda step: finder.search_pose(photo, found.pose.nudged(0, *step), grid), steps)
    )
    better = [peak for peak in peaks if peak.kind == found.kind and peak.outline > found.outline]
    if not better:
        return found
    again = finder.settled(photo, max(better, key=lambda peak: peak.outline))
    is_same = _is_repeat(finder, replace(again, score=0), [found])
    return again if is_same and again.score > found.score else found


def closeness(finder: Finder, first: np.ndarray, second: np.ndarray, scale: float) -> float:
    """From 0 to 1: how much of one object's points lie on the other's, or between two of them."""
    between = (second[:, None] + second[:: 1 + len(second) // 8]).ravel() / 2
    distances = np.abs(first[:, None] - np.r_[second, between]).min(axis=1) / (0.2 * finder.extent * scale)
    return float(np.exp(-(distances**2)).mean())


def _is_repeat(finder: Finder, new: Candidate, kept: list[Candidate]) -> bool:
    """Whether a candidate is a better one over again, perhaps in a wrong pose."""
    for other in (other for other in kept if other.kind == new.kind):
        scale = max(abs(new.pose.factor), abs(other.pose.factor))
        same = np.exp(-((np.abs(new.points - other.points) / (0.15 * finder.extent * scale)) ** 2)).mean()
        near = closeness(finder, new.points, other.points, scale)
        if same > 0.6 or near > finder.overlap or (near > 0.15 and new.score < 0.8 * other.score):
            return True
    return False


def _find_kind(finder: Finder, photo: Photo, queue: list[Candidate], guesses: int) -> list[Candidate]:
    settled: list[Candidate] = []
    kept: list[Candidate] = []
    absent, patience = 0, finder.patience
    while queue and (absent < patience or len(kept) < guesses):
        for candidate in in_threads(partial(finder.settled, photo), queue[:PATIENCE]):
            if absent >= patience:  # only a guess, so asking for guesses changes no answer
                candidate = replace(candidate, score=min(candidate.score, finder.threshold - 1e-3))
            is_new = candidate.score >= finder.threshold and not _is_repeat(finder, candidate, kept)
            absent = 0 if is_new else absent + 1
            settled.append(candidate)
        kept = []
        for candidate in sorted(settled, key=lambda c: -c.score):
            kept += [candidate] * (not _is_repeat(finder, candidate, kept))
        present = [candidate for candidate in kept if candidate.score >= finder.threshold]
        patience = PATIENCE if present else patience
        queue = [c for c in queue[PATIENCE:] if not _is_repeat(finder, replace(c, score=np.inf), present)]
    return kept


def find(finder: Finder, photo: Photo, guesses: int = 0) -> list[Candidate]:
    """The distinct objects that reach the threshold, then absent ones up to ``guesses`` of each kind."""
    if not (candidates := finder.search(photo)):
        return []
    promise = finder.judge_wholes(photo, candidates) + [candidate.outline for candidate in candidates]
    ranked = [candidates[k] for k in np.argsort(-promise, kind="stable")]
    kinds = [[c for c in ranked if c.kind == kind] for kind in np.unique(finder.kinds)]
    found = [
        _second_look(finder, photo, c) for queue in kinds for c in _find_kind(finder, photo, queue, guesses)
    ]
    return sorted(found, key=lambda c: -c.score)
