"""Stage 3, search: slide the training objects' layouts over coarse part maps, in every pose.

score(pose, x) = max over layouts of  mean over parts k of  map_k(x + layout_k)
"""

from dataclasses import dataclass
from itertools import chain, product
from typing import Any, Self

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..sampling import evenly
from ..threads import in_threads
from .alignment import Alignment, mean_shape
from .part_maps import PartFilters
from .photo import Photo
from .poses import Candidate, Grid, Pose

ANGLE_STEP = np.pi / 8
SCALE_STEP = np.log(1.25)
ANY_SCALE = (0.4, 2.5)
UPRIGHT = 2.2  # radians; labels that spread further show an object with no right way up
MOST_LAYOUTS = 32
CEILING = 1.2  # on a part's answer, so that one part cannot stand for the whole
STRAYED = 0.85  # the share of its answer that a part keeps a step from its place
MARGIN = 0.15  # of the extent, by which a part may lie outside all the layouts
PEAKS = 6  # in each pose, beside any that are promising
PROMISING = 0.6


def slide(maps: np.ndarray, layouts: np.ndarray) -> np.ndarray:
    """(layouts, rows, columns): the mean of (parts, rows, columns) maps under (layouts, parts) offsets."""
    offsets = np.round(layouts)
    reach = int(abs(offsets).max()) + 1
    planes = [
        np.maximum(plane, STRAYED * cv2.dilate(plane, np.ones((3, 3)))) for plane in maps.clip(0, CEILING)
    ]
    padded = np.pad(planes, [(0, 0), (reach, reach), (reach, reach)])
    shifted = sliding_window_view(padded, maps.shape[1:], (1, 2))
    places = zip(offsets.imag.astype(int) + reach, offsets.real.astype(int) + reach)
    sums = [shifted[range(len(maps)), rows, columns].sum(axis=0) for rows, columns in places]
    return np.array(sums) / len(maps)


def _spaced(low: float, high: float, step: float) -> np.ndarray:
    count = int((high - low) / step + 0.6) + 1
    return (low + high) / 2 + step * (np.arange(count) - (count - 1) / 2)


@dataclass(frozen=True)
class PoseRange:
    """The poses to search: ranges of radians, of log scale, and of that less the log of the photo's side."""

    angles: tuple[float, ...]
    log_scales: tuple[float, ...]
    log_shares: tuple[float, ...]
    mirrors: tuple[bool, ...]

    @classmethod
    def of(cls, aligned: Alignment, angles: Any = "auto", scales: Any = "auto") -> Self:
        """Those asked for, or those of the objects that have enough parts to tell."""
        counts = np.isfinite(aligned.shapes).sum(axis=1)
        logs = np.log([complex(pose.factor) for pose in aligned.poses])
        shares = logs.real - np.log([max(photo.shape) for photo in aligned.objects.photos])
        sure = np.array([logs.imag, logs.real, shares])[:, counts >= np.median(counts) / 2]
        seen, log_scales, log_shares = map(tuple, np.quantile(sure, (0.02, 0.98), axis=1).T)
        if angles == "any" or (angles == "auto" and np.ptp(seen) > UPRIGHT):
            seen = (-np.pi, np.pi)
        elif angles != "auto":
            seen = tuple(np.radians(angles))
        if scales != "auto":
            log_scales = tuple(np.log(ANY_SCALE if scales == "any" else scales))
            log_shares = ()
        elif np.ptp(log_shares) < np.ptp(log_scales) - 0.1:  # it keeps its share of a photo, not its pixels
            log_scales = ()
        elif np.ptp(log_scales) < np.ptp(log_shares) - 0.1:
            log_shares = ()
        return cls(seen, log_scales, log_shares, tuple(sorted({pose.mirrored for pose in aligned.poses})))

    def poses(self, photo: Photo, least_scale: float) -> list[Pose]:
        """About the photo's origin."""
        low, high = self.angles
        angles = _spaced(low, min(high, low + 2 * np.pi - ANGLE_STEP), ANGLE_STEP)
        shares = tuple(np.add(self.log_shares, np.log(max(photo.shape))))
        scales: list[float] = []
        for least, most in filter(None, (self.log_scales, shares)):
            spaced = _spaced(least, most, SCALE_STEP)
            scales += [new for new in spaced if all(abs(new - old) > 0.55 * SCALE_STEP for old in scales)]
        scales = [scale for scale in scales if scale > np.log(least_scale)] or [max(scales)]
        return [
            Pose(0, np.exp(s + 1j * angle), mirrored)
            for s, angle, mirrored in product(scales, angles, self.mirrors)
        ]


def sample_layouts(aligned: Alignment) -> np.ndarray:
    """Some of each kind's shapes, NaN outside its parts. The mean stands in for a part with no place."""
    filled = np.where(np.isfinite(aligned.shapes), aligned.shapes, mean_shape(aligned.shapes))
    layouts = []
    for parts in aligned.objects.kinds:
        chosen = evenly(list(aligned.objects.of_kind(parts)), MOST_LAYOUTS if parts.sum() > 1 else 1)
        layouts.append(np.where(parts, filled[chosen], np.nan))
    return np.vstack(layouts)


@dataclass(frozen=True)
class Search:
    """Coarse ``filters``, (layouts, parts) ``layouts`` of objects about ``extent`` across, and the poses."""

    filters: PartFilters
    layouts: np.ndarray
    extent: float
    range: PoseRange

    def poses(self, photo: Photo) -> list[Pose]:
        """Those in which the object is large enough to see."""
        return self.range.poses(photo, 1 / self.filters.step)

    def peaks(self, photo: Photo, pose: Pose) -> list[Candidate]:
        """The best places in one pose."""
        corners = np.array([0, photo.corner.real, 1j * photo.corner.imag, photo.corner])
        grid = Grid.around(pose.undo(corners), 0, self.filters.step)
        points = grid.points
        maps = self.filters.maps(photo, pose, grid) * photo.holds(pose(points), 4)
        size = self.extent * abs(pose.factor)
        found = []
        for parts in np.unique(np.isfinite(self.layouts), axis=0):
            layouts = self.layouts[np.isfinite(self.layouts) @ parts][:, parts]
            region = Grid.around(layouts, MARGIN * self.extent + 8, 1).corners
            scores = slide(maps[parts], layouts / grid.step)
            best = scores.max(axis=0)
            is_peak = (best == cv2.dilate(best, np.ones((5, 5)))) & (best > 0)
            peaks = np.argwhere(is_peak)[np.argsort(-best[is_peak], kind="stable")]
            for row, column in peaks[: max(PEAKS, np.sum(best[is_peak] > PROMISING))]:
                there = pose.moved(points[row, column])
                layout = there(layouts[scores[:, row, column].argmax()])
                found.append(Candidate(there, parts, layout, size, region, float(best[row, column])))
        return found

    def __call__(self, photo: Photo) -> list[Candidate]:
        """The peaks of every pose."""
        return list(chain(*in_threads(lambda pose: self.peaks(photo, pose), self.poses(photo))))
