"""The fast search beneath `NeighbourClassifier`. Nothing here changes what that computes."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree

BLOCK = 384  # points at a time, so that their distances to one class stay in the processor's cache
TREE = 250  # examples of a class for each feature, past which a k-d tree beats measuring every distance


def _smallest(table: np.ndarray, count: int) -> np.ndarray:
    """The (count, rows) smallest entries of each row of a table, which is spoilt."""
    if table.shape[1] <= 8 * count:
        table.sort()
        return table[:, :count].T
    # On long rows, a few passes of argmin are several times faster than a partition.
    starts = np.arange(len(table)) * table.shape[1]
    entries = table.ravel()
    found = []
    for _ in range(count):
        places = starts + table.argmin(axis=1)
        found.append(entries[places])
        entries[places] = np.inf
    return np.array(found)


def _by_tree(points: np.ndarray, examples: np.ndarray, count: int, groups: Any) -> np.ndarray:
    """(count, points) squared distances, as `nearest`. Any ``groups`` are the points' and the examples'."""
    # A tree cuts along the axes, and responses are correlated.
    axes = np.linalg.eigh(examples.T @ examples).eigenvectors
    tree = KDTree(examples @ axes, 24, balanced_tree=False)
    points = points @ axes
    distances = tree.query(points, range(1, count + 1))[0]
    if groups is not None:
        own = np.flatnonzero(np.isin(*groups))
        most = np.unique_counts(groups[1]).counts.max()
        more, which = tree.query(points[own], range(1, count + most + 1))
        more[groups[1].take(which, mode="clip") == groups[0][own, None]] = np.inf
        distances[own] = np.sort(more)[:, :count]
    return distances.T**2


def nearest(
    points: np.ndarray, examples: np.ndarray, codes: np.ndarray, count: int, groups: np.ndarray | None = None
) -> np.ndarray:
    """(count, classes, points): squared distances to each class's nearest examples, infinite past its last.

    ``codes`` are the examples' classes, in order. With ``groups``, the points are the examples
    themselves, and none is a neighbour of another in its group.
    """
    bounds = np.searchsorted(codes, np.arange(codes[-1] + 2))
    near = np.full((count, len(bounds) - 1, len(points)), np.inf)
    lifted = np.column_stack([points, np.ones(len(points))])
    weights = np.vstack([-2 * examples.T, np.sum(examples**2, axis=1)])
    lengths = np.sum(points**2, axis=1)
    for code, (first, last) in enumerate(zip(bounds, bounds[1:])):
        if last - first > TREE * points.shape[1] and points.shape[1] <= 10:
            pair = None if groups is None else (groups, groups[first:last])
            near[:, code] = _by_tree(points, examples[first:last], count, pair)
            continue
        for start in range(0, len(points), BLOCK):
            rows = slice(start, start + BLOCK)
            distances = lifted[rows] @ weights[:, first:last]
            if groups is not None and first < rows.stop and last > start:
                distances[groups[rows, None] == groups[first:last]] = np.inf
            near[: last - first, code, rows] = _smallest(distances, count) + lengths[rows]
    return np.maximum(near, 0)


def margins(near: np.ndarray, codes: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """(candidates, points): each point's own f less its best other, for every C, from `nearest`."""
    if len(codes) > BLOCK:
        starts = range(0, len(codes), BLOCK)
        return np.hstack(
            [margins(near[..., i : i + BLOCK], codes[i : i + BLOCK], candidates) for i in starts]
        )
    points = np.arange(len(codes))
    rivals = near.astype(np.float32)
    own = rivals[:, codes, points]
    rivals[:, codes, points] = np.inf
    # A rival whose every neighbour is farther than the leading rival's cannot be the best at any C.
    leader = rivals.sum(axis=0).argmin(axis=0)
    contends = np.logical_or.reduce(rivals < rivals[:, leader, points][:, None])
    contends[leader, points] = True
    point, rival = np.nonzero(contends.T)
    distances = np.hstack([own, rivals[:, rival, point]])
    terms = -candidates.astype(np.float32)[:, None, None] * np.ascontiguousarray(distances)
    own_scores, rival_scores = np.hsplit(np.exp(terms, out=terms).sum(axis=1), [len(points)])
    return own_scores - np.maximum.reduceat(rival_scores, np.searchsorted(point, points), axis=1)
