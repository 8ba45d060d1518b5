"""Intervals, the bootstrap, and the three-way verdict that follows from an interval."""

from collections.abc import Callable
from math import inf

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

OUTCOMES = ("replicates", "does not replicate", "inconclusive")
RESAMPLES = 2000
Interval = tuple[float, float, float]  # an estimate, then the ends of its 95% interval
Score = Callable[[np.ndarray], np.ndarray]


def corrected_interval(values: ArrayLike, test_share: float = 0) -> Interval:
    """The mean and its 95% t interval. ``test_share`` widens it for shared data (Nadeau and Bengio)."""
    values = np.asarray(values, float)
    count = len(values)
    mean = float(values.mean())
    if count < 10 and np.ptp(values) < 1e-12:  # a few coarse values can agree by luck
        return mean, -inf, inf
    half = stats.t.ppf(0.975, count - 1) * np.sqrt(values.var(ddof=1) * (1 / count + test_share))
    return mean, mean - half, mean + half


def pool(values: ArrayLike, scenes: ArrayLike) -> dict[str, float]:
    """Average objects' values within each scene, then over scenes.

    Gives the mean ``delta``, its interval ``low`` to ``high``, the number of ``scenes``, the ``spread``
    between them, and where a new one should fall: ``new_low`` to ``new_high``.
    """
    codes = np.unique(scenes, return_inverse=True)[1]
    means = np.bincount(codes, np.asarray(values, float)) / np.bincount(codes)
    ends = [*corrected_interval(means), *corrected_interval(means, 1)[1:]]
    spread = means.std(ddof=1) if len(means) > 1 else inf
    return dict(zip(("delta", "low", "high", "new_low", "new_high"), ends), spread=spread, scenes=len(means))


def survive_holm(t: ArrayLike, freedom: ArrayLike) -> np.ndarray:
    """Which of a family of t statistics stay significant at 5%, two-sided, under Holm's correction."""
    chances = 2 * stats.t.sf(np.abs(np.asarray(t)), freedom)
    order = np.argsort(chances)
    return np.logical_and.accumulate(chances[order] * np.arange(len(order), 0, -1) < 0.05)[np.argsort(order)]


def bootstrap(score: Score, counts: np.ndarray, rival: np.ndarray | None = None, seed: int = 0) -> Interval:
    """The score of per-image ``counts`` once summed, less a ``rival``'s if given, and its 95% interval.

    Images are drawn, not pixels, because one image's pixels are far from independent.
    """

    def measure(weights: np.ndarray) -> np.ndarray:
        ours = score(np.tensordot(weights, counts, 1))
        return ours if rival is None else ours - score(np.tensordot(weights, rival, 1))

    size = len(counts)
    value = float(measure(np.ones(len(counts), int)))
    if size < 2 or np.isnan(value):
        return value, -inf, inf
    draws = measure(np.random.default_rng(seed).multinomial(size, [1 / size] * size, RESAMPLES))
    low, high = np.nanquantile(draws, [0.025, 0.975])
    return value, low, high


def outcome(
    low: float, high: float, lower: float = 0, upper: float = inf, words: tuple[str, str, str] = OUTCOMES
) -> str:
    """Whether the interval (low, high) lies inside the region (lower, upper), outside it, or across it."""
    if lower < low and high < upper:
        return words[0]
    return words[1] if high <= lower or low >= upper else words[2]
