"""What an experiment measured: a row for each trial and method."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..stats import corrected_interval

MEASURES = ("auc", "accuracy")
PAPERS_ARMS = ("discriminant", "single", "all")
BUILT_IN_METHODS = (*PAPERS_ARMS, "search", "brightness")
SPREAD = ("trial", "filter_set", *MEASURES)  # the columns that may vary within one method


@dataclass(frozen=True)
class Scores:
    """The scores and curves of an experiment.

    Attributes
    ----------
    table : DataFrame
        One row for each trial and method, with its ``auc`` and its balanced ``accuracy``: the mean over
        classes of the share that is labelled rightly.
    curves : (rows, 201) array
        Each row's detection rate at evenly spaced false alarm rates.
    test_share : float
        Test patches for each training patch, which widens intervals.
    chance : dict
        For "auc" and "accuracy", the most that a model can score without looking at the patch.
    """

    table: pd.DataFrame
    curves: np.ndarray
    test_share: float
    chance: Mapping[str, float]

    def _rows(self, arm: Mapping[str, Any]) -> np.ndarray:
        rows = (self.table[list(arm)] == pd.Series(arm)).all(axis=1).to_numpy()
        if not rows.any():
            raise ValueError(f"no trial ran {dict(arm)}")
        open_keys = [key for key in self.table if key not in SPREAD and self.table[key][rows].nunique() > 1]
        if open_keys:
            raise ValueError(f"{dict(arm)} matches several methods; also give {' and '.join(open_keys)}")
        return rows

    def values(self, measure: str, **arm: Any) -> np.ndarray:
        """One method's "auc" or "accuracy" in each trial."""
        return self.table[measure].to_numpy()[self._rows(arm)]

    def auc(self, **arm: Any) -> np.ndarray:
        """One method's AUC in each trial, such as ``auc(classifier="knn", method="all")``."""
        return self.values("auc", **arm)

    def interval(self, measure: str = "auc", **arm: Any) -> np.ndarray:
        """One method's mean score and its 95% interval, kept from 0 to 1."""
        return np.clip(corrected_interval(self.values(measure, **arm), self.test_share), 0, 1)

    def roc(self, **arm: Any) -> np.ndarray:
        """One method's curve in each trial."""
        return self.curves[self._rows(arm)]


@dataclass(frozen=True)
class Trials(Scores):
    """`Scores` for each trial, classifier, method and filter_set, which is -1 unless one set is used.

    Attributes
    ----------
    alphas : (trials, n) array
        The learned weights. Like the next two, they are NaN for a criterion that has none.
    set_ratios : (trials, n) array
        The criterion R of each set alone.
    ratios : (trials,) array
        The criterion of the discriminant filter.
    seconds : (rows,) array
        The time that each row took, from the basis's responses to a fitted classifier.
    views : (trials,) array
        The views drawn of a part, on average; fewer than asked for if the labels run out.
    """

    alphas: np.ndarray
    set_ratios: np.ndarray
    ratios: np.ndarray
    seconds: np.ndarray
    views: np.ndarray

    @property
    def classifiers(self) -> list[str]:
        """The names of those that were run."""
        return list(self.table.classifier.unique())

    @property
    def criteria(self) -> list[str]:
        """The names of the criteria that were run beside the paper's methods."""
        return [name for name in self.table.method.unique() if name not in BUILT_IN_METHODS]

    def by_set(self, classifier: str, measure: str = "auc") -> np.ndarray:
        """(trials, sets): the score of each set alone."""
        return self.values(measure, classifier=classifier, method="single").reshape(len(self.alphas), -1)

    def single_sets(self, classifier: str) -> np.ndarray:
        """Each set's AUC, averaged over trials."""
        return self.by_set(classifier).mean(axis=0)
