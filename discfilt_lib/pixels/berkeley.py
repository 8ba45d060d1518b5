"""Score edge maps as the Berkeley benchmark does: thin, then match pixels one to one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching
from scipy.spatial import KDTree
from skimage.morphology import thin

from ..filters.arrays import as_float
from .checks import as_boundaries

TOLERANCE = 0.0075  # of the image's diagonal
BATCH = 1000  # pixels


def _assign(pairs: np.ndarray, radius: float) -> np.ndarray:
    _, rows = np.unique(pairs["i"], return_inverse=True)
    reachable, columns = np.unique(pairs["j"], return_inverse=True)
    # Each marked pixel also has a costly partner of its own, which stands for going unmatched.
    spare = np.arange(rows.max() + 1)
    # Whole-number costs, as in the benchmark, so that rounding cannot decide between matchings.
    costs = np.r_[np.rint(100 * pairs["v"]) + 1, np.full(len(spare), np.ceil(1e4 * radius) + 2)]
    graph = sparse.csr_array((costs, (np.r_[rows, spare], np.r_[columns, len(reachable) + spare])))
    _, partners = min_weight_full_bipartite_matching(graph)
    return reachable[partners[partners < len(reachable)]]


def match_pixels(marked: KDTree, found: KDTree, radius: float) -> np.ndarray:
    """Indices of the ``found`` pixels that pair off with ``marked`` ones no further than ``radius``.

    The pairing is the shortest in total, where a marked pixel left over costs a hundred radii.
    """
    pairs = marked.sparse_distance_matrix(found, radius, output_type="ndarray")
    if not len(pairs):
        return np.zeros(0, int)
    # The solver's time is quadratic, so groups that cannot affect each other go to it apart.
    links = (np.ones(len(pairs), bool), (pairs["i"], marked.n + pairs["j"]))
    _, groups = connected_components(sparse.coo_array(links, shape=(marked.n + found.n,) * 2), directed=False)
    batches = (np.cumsum(np.bincount(groups)) // BATCH)[groups[pairs["i"]]]
    return np.concatenate([_assign(pairs[batches == batch], radius) for batch in np.unique(batches)])


def boundary_counts(
    strength: ArrayLike, boundaries: Sequence[ArrayLike], thresholds: ArrayLike, tolerance: float = TOLERANCE
) -> np.ndarray:
    """Match one image's edges with each annotator's, at each threshold.

    Parameters
    ----------
    strength
        (H, W). A pixel is an edge at the thresholds that it reaches.
    boundaries
        One (H, W) boolean map for each annotator.
    thresholds
        (T,).
    tolerance
        How far apart matched pixels may lie, as a share of the diagonal.

    Returns
    -------
    (T, 4) integer array
        Marked pixels that were matched, and all marked pixels, both summed over annotators;
        then found pixels that any annotator matched, and all found pixels.
    """
    strength = as_float(strength)
    thresholds = np.atleast_1d(as_float(thresholds))
    if strength.ndim != 2:
        raise ValueError(f"an edge map has shape (H, W), got {strength.shape}")
    annotators = [KDTree(np.argwhere(marks)) for marks in as_boundaries(boundaries, strength.shape)]
    radius = tolerance * float(np.hypot(*strength.shape))
    counts = np.zeros((len(thresholds), 4), int)
    for row, threshold in zip(counts, thresholds):
        found = KDTree(np.argwhere(thin(strength >= threshold)))
        matches = np.concatenate([match_pixels(marked, found, radius) for marked in annotators])
        row[:] = len(matches), sum(marked.n for marked in annotators), len(np.unique(matches)), found.n
    return counts


def _rates(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return counts[..., 0] / np.maximum(counts[..., 1], 1), counts[..., 2] / np.maximum(counts[..., 3], 1)


def f_measure(recall: np.ndarray, precision: np.ndarray) -> np.ndarray:
    """The harmonic mean of recall and precision, or zero where both are."""
    return 2 * recall * precision / np.maximum(recall + precision, np.finfo(float).tiny)


def best_f(counts: np.ndarray) -> np.ndarray:
    """The best F of (..., T, 4) counts, at or between neighbouring thresholds as the benchmark allows."""
    rates = np.stack(_rates(counts))[..., None]
    part = np.linspace(0, 1, 100)
    following = np.concatenate([rates[..., 1:, :], rates[..., -1:, :]], axis=-2)
    return f_measure(*(rates * (1 - part) + following * part)).max(axis=(-2, -1))


def thresholds_keeping(strengths: Sequence[np.ndarray], shares: ArrayLike) -> np.ndarray:
    """Thresholds that about these ``shares`` of all pixels reach, so that any two methods compare."""
    values = np.sort(np.concatenate([strength[strength > 0] for strength in strengths]))[::-1]
    if not values.size:
        return np.ones(np.shape(shares))
    kept = (np.asarray(shares) * sum(strength.size for strength in strengths)).astype(int)
    return values[kept.clip(0, len(values) - 1)] * (1 - 1e-9)  # just under, so that ties stay together


@dataclass(frozen=True)
class BoundaryScores:
    """A set's precision-recall curve, with a point for each threshold, and its two summaries.

    ``ods`` is the best F with one threshold for the whole set, and ``ois`` with each image's own best.
    """

    recall: np.ndarray
    precision: np.ndarray
    ods: float
    ois: float


def boundary_scores(counts: ArrayLike) -> BoundaryScores:
    """Summarise the (images, T, 4) results of `boundary_counts`, whose thresholds must be in order."""
    counts = np.asarray(counts)
    if counts.ndim != 3 or counts.shape[2] != 4 or not counts.size:
        raise ValueError(f"expected counts of shape (images, thresholds, 4), got {counts.shape}")
    recall, precision = _rates(counts.sum(axis=0))
    own_best = counts[np.arange(len(counts)), f_measure(*_rates(counts)).argmax(axis=1)]
    ods = best_f(counts.sum(axis=0))
    ois = f_measure(*_rates(own_best.sum(axis=0)))
    return BoundaryScores(recall, precision, float(ods), float(ois))
