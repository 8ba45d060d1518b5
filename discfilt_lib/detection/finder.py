"""What a detector has learned: to search the poses coarsely, then settle a candidate's parts and judge it."""

from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from ..threads import in_threads
from .cues import cell_cues
from .layouts import settle, slide
from .part_maps import PartFilters, PatchClassifier
from .photo import Photo
from .poses import Grid, Pose, fit_pose
from .presence import Likeness

TURN, GROWTH = np.pi / 8, np.log(1.25)  # the most between neighbouring poses of the search
FEWEST_CANDIDATES, MOST_CANDIDATES = 24, 600
PATIENCE = 2  # absent candidates in a row, after which no more objects are sought
SEEN = 0.4  # a part shows if its two judges give it this share of what they give the object's clearest


@dataclass(frozen=True)
class Candidate:
    """A possible object: where it puts its ``kind``'s parts in the photo, and which of them show."""

    pose: Pose
    kind: int
    points: np.ndarray
    outline: float  # the coarse filters' mean evidence
    score: float = 0
    sight: np.ndarray = field(default_factory=lambda: np.zeros(0))  # above 0 for each part that shows


def close_up(extent: float, palette: np.ndarray) -> PartFilters:
    """Gives the cues of a part without its context, which a new side or an occluder changes."""
    # Saved detectors depend on these numbers.
    return PartFilters(max(extent / 100, 2), octaves=1, cells=5, width=1.5, palette=palette)


def _spaced(low: float, high: float, step: float) -> np.ndarray:
    count = int((high - low) / step + 0.6) + 1
    return (low + high) / 2 + step * (np.arange(count) - (count - 1) / 2)


@dataclass
class Finder:
    """All that a `PartDetector` learns. Lengths are pixels of the common frame.

    Attributes
    ----------
    layouts : (layouts, parts) complex array
        Training objects in the frame. Parts that are never labelled together are different kinds of
        object, and each layout is NaN outside its own.
    kinds : (parts,) array
    mean, covariance
        The Gaussian over shapes.
    extent
        The usual distance across an object.
    freedom, turns, growths, sides, mirrors
        The poses to search: radians; logarithms of scale; and, unless empty, the same less the logarithm
        of the photo's longer side.
    coarse, fine, likeness
        The maps for the search, those for the parts' places, and the judge of whole views.
    firmness
        The log likelihood of a unit of evidence.
    showing
        The share of an object's parts that usually show.
    overlap, threshold
        How near two objects may come, and the score above which one is there.
    detail, visibility
        The judges of each part's close-up: whether it is that part, and whether anything covers it.
    weights
        In a score: of the coarse and the fine evidence, and of the likeness of the whole and of the parts.
    patience
        Candidates to settle before giving up on a photo in which nothing is found.
    leeway
        An object that is found is tried again, turned and resized by so many steps; 0 for never.
    """

    layouts: np.ndarray
    kinds: np.ndarray
    mean: np.ndarray
    covariance: np.ndarray
    extent: float
    freedom: str
    turns: tuple[float, float]
    growths: tuple[float, ...]
    sides: tuple[float, ...]
    mirrors: tuple[bool, ...]
    coarse: PartFilters
    fine: PartFilters | PatchClassifier
    firmness: float
    showing: float
    likeness: Likeness = field(default_factory=Likeness)
    overlap: float = 0
    threshold: float = np.inf
    detail: Likeness = field(default_factory=Likeness)
    weights: tuple[float, ...] = (1, 1, 1, 0)
    patience: int = PATIENCE
    visibility: Likeness = field(default_factory=Likeness)
    leeway: float = 0

    def poses(self, photo: Photo) -> list[Pose]:
        """The poses to search in a photo, about its origin."""
        low, high = self.turns
        turns = (
            np.arange(-np.pi, np.pi - 1e-6, TURN)
            if high - low > 2 * np.pi - 2 * TURN
            else _spaced(low, high, TURN)
        )
        growths = list(_spaced(self.growths[0], self.growths[1], GROWTH)) if self.growths else []
        if self.sides:
            low, high = np.add(self.sides, np.log(max(photo.shape)))
            growths += [
                g for g in _spaced(low, high, GROWTH) if all(abs(g - h) > 0.55 * GROWTH for h in growths)
            ]
        growths = [g for g in growths if np.exp(g) * self.coarse.step > 1] or [
            max(growths)
        ]  # else too small to see
        return [
            Pose(0, np.exp(g + 1j * turn), flip) for g in growths for turn in turns for flip in self.mirrors
        ]

    def _maps(self, level: PartFilters | PatchClassifier, photo: Photo, pose: Pose, grid: Grid) -> np.ndarray:
        return level.maps(photo, pose, grid) * photo.holds(pose(grid.points), 4)

    def search_pose(self, photo: Photo, pose: Pose, grid: Grid | None = None) -> list[Candidate]:
        """The peaks of the coarse search in one pose, over the whole photo unless given a grid."""
        grid = grid or Grid.around(pose.undo(photo.corners), 0, self.coarse.step)
        maps, points, found = self._maps(self.coarse, photo, pose, grid), grid.points.ravel(), []
        for kind in np.unique(self.kinds):
            own = self.layouts[:, self.kinds == kind]
            own = own[np.isfinite(own[:, 0])]
            peaks, scores, best = slide(maps[self.kinds == kind], own, grid.step)
            for k in np.argsort(-scores, kind="stable")[: np.clip(np.sum(scores > 0.6), 6, MOST_CANDIDATES)]:
                centre = points[peaks[k]]
                found.append(
                    Candidate(pose.nudged(centre), kind, pose(own[best[k]] + centre), float(scores[k]))
                )
        return found

    def search(self, photo: Photo) -> list[Candidate]:
        """The distinct peaks of the coarse search over all poses, best first."""
        each = in_threads(lambda pose: self.search_pose(photo, pose), self.poses(photo))
        peaks = sorted(chain.from_iterable(each), key=lambda peak: -peak.outline)
        found: dict[int, list[Candidate]] = {kind: [] for kind in self.kinds}
        for peak in peaks[: 8 * MOST_CANDIDATES]:
            own, enough = found[peak.kind], max(6, FEWEST_CANDIDATES // len(found))
            if len(own) < (MOST_CANDIDATES if peak.outline > 0.7 else enough):
                taken, near = (
                    np.array([other.points for other in own]),
                    0.15 * self.extent * abs(peak.pose.factor),
                )
                if not own or np.abs(taken - peak.points).mean(axis=1).min() > near:
                    own.append(peak)
        return sorted(sum(found.values(), []), key=lambda candidate: -candidate.outline)

    def whole_view(self, photo: Photo, pose: Pose, tint: np.ndarray | float = 1) -> np.ndarray:
        """The cues over the whole of an object, for `Likeness`."""
        grid = Grid.around(self.mean, 0.2 * self.extent, self.extent / 14)
        return cell_cues(photo, pose, grid, tint, self.coarse.palette)[::2, ::2].ravel()

    def _close_ups(self, photo: Photo, pose: Pose, own: np.ndarray, places: np.ndarray) -> list[np.ndarray]:
        """Each part's detail and visibility. An older saved detector lacks a judge, which then says 0."""
        level = close_up(self.extent, self.coarse.palette)
        views = level.examples(photo, pose, Grid.around(places, 0, level.step), places, places[None])[0]
        return [
            np.diag(judge(views)[:, own]) if judge.weights.size else np.zeros(len(places))
            for judge in (self.detail, self.visibility)
        ]

    def _best(self, values: np.ndarray) -> float:
        """The mean over as many of the best parts as usually show."""
        return float(np.sort(values)[-max(1, round(self.showing * len(values))) :].mean())

    def judge_wholes(self, photo: Photo, candidates: list[Candidate]) -> np.ndarray:
        """How like its kind each candidate looks as a whole."""
        views = np.array([self.whole_view(photo, candidate.pose) for candidate in candidates])
        return self.likeness(views)[np.arange(len(candidates)), [candidate.kind for candidate in candidates]]

    def settled(self, photo: Photo, candidate: Candidate) -> Candidate:
        """The candidate with its parts placed, and with its ``score`` and ``sight``."""
        own, pose = self.kinds == candidate.kind, candidate.pose
        grid = Grid.around(self.layouts[:, own], 0.15 * self.extent + 8, self.fine.step)
        maps = self._maps(self.fine, photo, pose, grid)[own].clip(0, 1.5)
        start = (pose.undo(candidate.points) + self.mean[own]) / 2
        places = settle(self.firmness * maps, grid, start, self.covariance[np.ix_(*[own.repeat(2)] * 2)])
        cells = np.round((places - grid.origin) / grid.step)
        evidence = maps[np.arange(len(maps)), cells.imag.astype(int), cells.real.astype(int)]
        if self.freedom in ("shift", "size") or own.sum() < 2:  # such layouts say nothing of a turn
            refitted = pose.nudged(np.mean(places - self.mean[own]))
        else:
            refitted = fit_pose(self.mean[own], pose(places), "turn", pose.mirrored)
        support = self._best(evidence.clip(0, 1.2))
        detail, visibility = self._close_ups(photo, pose, own, places)
        if self.visibility.weights.size:
            sight = detail + visibility - SEEN * np.max(detail + visibility)
        else:  # saved as version 1 or 2
            sight = evidence - 0.45 * np.clip(support, 0.5, 1)
        settled = replace(candidate, pose=refitted, points=pose(places), sight=sight)
        terms = candidate.outline, support, self.judge_wholes(photo, [settled])[0], self._best(detail)
        return replace(settled, score=float(np.average(terms, weights=self.weights)))
