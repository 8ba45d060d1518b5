"""Stage 4, shape fit: fine maps pull each part into place, while a Gaussian over shapes holds them together.

log p(s) = weight · Σ map_k(s_k)  −  ½ (s − start)ᵀ C⁻¹ (s − start),  for a shape s
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.linalg import block_diag

from .alignment import Alignment, mean_shape
from .own_model import PatchMaps
from .part_maps import PartFilters
from .photo import Photo
from .poses import Candidate, Grid

CEILING = 1.5  # on a part's answer
ROUNDS = 5
DAMPING = 0.6  # the share of each round's change that is taken, since all parts move at once
# A few objects show only some ways to vary. These deviations, in extents, allow for others.
ALONE = 0.012
WITH_NEIGHBOURS = 0.02
NEIGHBOURHOOD = 0.3
SHIFTED = 0.06
ROTATED = 0.1  # in radians, and in log scale
SHRINKAGE = 0.2  # towards parts that vary independently


def _flat(points: np.ndarray) -> np.ndarray:
    """Complex points as x, y, x, y, ..."""
    return np.ascontiguousarray(points).view(float)


def shape_covariance(aligned: Alignment) -> np.ndarray:
    """(2 parts, 2 parts): how the parts' x and y vary together."""
    mean = mean_shape(aligned.shapes)
    counts = np.isfinite(aligned.shapes).sum(axis=0).repeat(2)
    deviations = _flat(np.nan_to_num(aligned.shapes - mean)) / np.sqrt(np.maximum(counts - 1, 1))
    seen = deviations.T @ deviations
    independent = np.diag(np.diag(seen).reshape(-1, 2).mean(axis=1))
    nearness = np.exp(-0.5 * (abs(mean[:, None] - mean) / (NEIGHBOURHOOD * aligned.extent)) ** 2)
    unseen = ALONE**2 * np.eye(len(mean)) + WITH_NEIGHBOURS**2 * nearness + SHIFTED**2
    each_axis = SHRINKAGE * independent + aligned.extent**2 * unseen
    rotations = _flat(ROTATED * np.outer([1, 1j], mean - mean.mean()))
    return (1 - SHRINKAGE) * seen + np.kron(each_axis, np.eye(2)) + rotations.T @ rotations


def beliefs(logs: np.ndarray, grid: Grid, mean: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Each part's marginal, from (parts, rows, columns) log likelihoods and a Gaussian over shapes.

    This is expectation propagation. Each part multiplies its own map by what the others say of its place,
    and replies with the Gaussian nearest to that. A vague map thus says little. A Gaussian is held as its
    precision and its pull, which is precision times mean, because those add when Gaussians multiply.
    """
    count = len(logs)
    unit = grid.step * max(grid.shape)  # keeps the squares small enough for single precision
    x, y = _flat(grid.points / unit).reshape(-1, 2).T
    powers = np.array([x, y, x * x, x * y, y * x, y * y], np.float32)
    prior = np.linalg.inv(covariance / unit**2)
    blur = np.eye(2) * (grid.step / unit) ** 2 / 2
    reply = np.zeros((count, 2, 2))
    reply_pull = np.zeros((count, 2))
    for _ in range(ROUNDS):
        joint = np.linalg.inv(prior + block_diag(*reply))
        centres = joint @ (prior @ _flat(mean) / unit + reply_pull.ravel())
        marginal = np.linalg.inv(np.einsum("kikj->kij", joint.reshape(count, 2, count, 2)))
        others = marginal - reply
        others_pull = np.matvec(marginal, centres.reshape(count, 2)) - reply_pull

        terms = np.hstack([others_pull, -others.reshape(count, 4) / 2], dtype=np.float32)
        belief = logs.reshape(count, -1) + terms @ powers
        belief = np.exp((belief - belief.max(axis=1, keepdims=True)).clip(-30))  # less is slow to compute
        belief /= belief.sum(axis=1, keepdims=True)
        centres, squares = np.hsplit((belief @ powers.T).astype(float), [2])
        spread = squares.reshape(count, 2, 2) - centres[:, None] * centres[..., None] + blur

        sizes, axes = np.linalg.eigh(np.linalg.inv(spread) - others)
        gained = axes * sizes.clip(0)[:, None] @ axes.mT
        reply_pull += DAMPING * (np.matvec(gained + others, centres) - others_pull - reply_pull)
        reply += DAMPING * (gained - reply)
    return belief.reshape(logs.shape)


def _peak(belief: np.ndarray, points: np.ndarray) -> complex:
    """The mean near the mode, which may fall between grid points."""
    row, column = np.unravel_index(cv2.GaussianBlur(belief, (0, 0), 1.5).argmax(), belief.shape)
    near = np.s_[max(row - 2, 0) : row + 3, max(column - 2, 0) : column + 3]
    return np.average(points[near], weights=belief[near])


@dataclass(frozen=True)
class ShapeModel:
    """Fine ``filters``, the Gaussian over shapes, and the ``weight`` of the one against the other."""

    filters: PartFilters
    mean: np.ndarray
    covariance: np.ndarray
    weight: float
    own: PatchMaps | None = None  # a user's model, in place of the filters

    def __call__(self, photo: Photo, candidate: Candidate) -> Candidate:
        """The candidate with its parts in place, and each one's answer there as its ``evidence``."""
        parts = candidate.parts
        pose = candidate.pose
        filters = self.own or self.filters
        grid = Grid.around(candidate.region, 0, filters.step)
        maps = filters.maps(photo, pose, grid)[parts].clip(0, CEILING) * photo.holds(pose(grid.points), 4)
        start = (pose.undo(candidate.points) + self.mean[parts]) / 2
        axes = parts.repeat(2)
        marginals = beliefs(self.weight * maps, grid, start, self.covariance[axes][:, axes])
        points = grid.points
        places = np.array([_peak(belief, points) for belief in marginals])
        return replace(candidate, points=pose(places), evidence=maps[range(len(maps)), *grid.nearest(places)])
