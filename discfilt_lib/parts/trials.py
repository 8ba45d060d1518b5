"""The paper's experiment: repeated splits, three ways to use a basis, two classifiers."""

import time
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.model_selection import check_cv
from sklearn.utils.validation import has_fit_parameter

from ..checks import (
    check,
    list_of,
    one_of,
)
from ..discriminant import DiscriminantFilter, as_responses
from ..io.marks import CLUTTER
from ..io.notes import note
from ..stats import corrected_interval
from ..threads import single_threaded_blas
from .classifiers import GaussianClassifier, NeighbourClassifier
from .patches import Parts, brightness
from .roc import FALSE_ALARM_RATES, class_scores, pessimistic_roc, pooled_auc
from .splits import BlockSplit, PaperSplit

PAPERS_ARMS = ("discriminant", "single", "all")
FOLDS = 3
SPREAD = ("trial", "filter_set", "auc")  # the columns that may vary within one arm
Scorer = Callable[[np.ndarray, np.ndarray], float]


@dataclass(frozen=True)
class Scores:
    """The areas and curves of an experiment.

    Attributes
    ----------
    table : DataFrame
        One row for each trial and arm, with its ``auc``.
    curves : (rows, 201) array
        Each row's detection rate at evenly spaced false alarm rates.
    test_share : float
        Test patches for each training patch, which widens intervals.
    """

    table: pd.DataFrame
    curves: np.ndarray
    test_share: float

    def _rows(self, arm: Mapping[str, Any]) -> np.ndarray:
        rows = np.logical_and.reduce(
            [np.ones(len(self.table), bool), *(self.table[key] == arm[key] for key in arm)]
        )
        if not rows.any():
            raise ValueError(f"no trial ran {dict(arm)}")
        if open_keys := [
            key for key in self.table if key not in SPREAD and self.table[key][rows].nunique() > 1
        ]:
            raise ValueError(f"{dict(arm)} matches several arms; also give {' and '.join(open_keys)}")
        return rows

    def auc(self, **arm: Any) -> np.ndarray:
        """One arm's area in each trial, such as ``auc(classifier="knn", method="all")``."""
        return self.table.auc.to_numpy()[self._rows(arm)]

    def interval(self, **arm: Any) -> np.ndarray:
        """One arm's mean area and its 95% interval, kept within what an area can be."""
        return np.clip(corrected_interval(self.auc(**arm), self.test_share), 0, 1)

    def roc(self, **arm: Any) -> np.ndarray:
        """One arm's curve in each trial."""
        return self.curves[self._rows(arm)]


@dataclass(frozen=True)
class Trials(Scores):
    """`Scores` with columns trial, classifier, method, filter_set (-1 unless one set is used) and auc.

    Attributes
    ----------
    alphas : (trials, n) array
        The learned weights.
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

    def single_sets(self, classifier: str) -> np.ndarray:
        """Each set's area, averaged over trials."""
        return self.auc(classifier=classifier, method="single").reshape(len(self.alphas), -1).mean(axis=0)


def _measure(model: Any, X: np.ndarray, y: np.ndarray, scorer: Scorer) -> tuple[float, np.ndarray]:
    scores = class_scores(model, X)
    truth = y[:, None] == model.classes_
    return scorer(scores, truth), np.interp(FALSE_ALARM_RATES, *pessimistic_roc(scores, truth))


def search_sets(model: Any, responses: np.ndarray, codes: np.ndarray, scorer: Scorer) -> int:
    """The set on which a classifier scores best in cross-validation. Each class is dealt across the folds."""
    folds = np.argsort(np.argsort(codes, kind="stable")) % FOLDS
    areas = np.zeros(responses.shape[1])
    for fold, j in np.ndindex(FOLDS, len(areas)):
        held = folds == fold
        fitted = clone(model).fit(responses[~held, j], codes[~held])
        areas[j] += scorer(class_scores(fitted, responses[held, j]), codes[held, None] == fitted.classes_)
    return int(areas.round(9).argmax())


def _over_splits(
    parts: Parts, cv: Any, trials: int | None, seed: int, n_jobs: int, work: Callable[..., Any]
) -> tuple[list[Any], float]:
    """Run ``work(train patches, train labels, test patches, test labels)`` on each split."""
    usual = PaperSplit(25 if trials is None else trials, seed=seed)
    splitter = check_cv(usual if cv is None else cv, parts.labels, classifier=True)
    by_blocks = isinstance(splitter, BlockSplit)
    groups = parts.groups if by_blocks else parts.photo_numbers
    if by_blocks and parts.twins and parts.twins.is_one_run:
        note(str(parts.twins))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The groups parameter is ignored")
        splits = list(splitter.split(parts.patches, parts.labels, groups))
    if trials not in (None, len(splits)):
        raise ValueError(f"trials is {trials}, but cv makes {len(splits)} splits; give only one of them")
    jobs = (
        delayed(work)(parts.patches[train], parts.labels[train], parts.patches[test], parts.labels[test])
        for train, test in splits
    )
    with single_threaded_blas():
        results = Parallel(n_jobs, max_nbytes=None)(jobs)
    return results, float(np.mean([len(test) / len(train) for train, test in splits]))


def run_trials(
    parts: Parts,
    basis: Any,
    trials: int | None = None,
    seed: int = 0,
    n_jobs: int = -1,
    *,
    cv: Any = None,
    classifiers: Mapping[str, Any] | None = None,
    methods: Collection[str] = PAPERS_ARMS,
    discriminant: DiscriminantFilter | None = None,
    test_set: int | None = None,
    scorer: Scorer = pooled_auc,
) -> Trials:
    """Run the paper's protocol. Everything, the basis included, is fitted afresh on each training split.

    Parameters
    ----------
    parts
        From `load_parts`.
    basis
        Any transformer from (N, p, p) to (N, n, m).
    trials
        The number of splits, by default 25.
    seed
        Seeds the splits, unless ``cv`` is given.
    n_jobs
        As in joblib, whose current backend is used.
    cv
        As in scikit-learn; a splitter gets the photos as its groups. By default `PaperSplit`.
    classifiers
        By name; by default "gaussian" and "knn".
    methods
        The paper's are "discriminant", "single" (each set alone) and "all" (every set's responses as
        examples). "search" is the set that 3-fold cross-validation picks within the training patches,
        and "brightness" is the mean of a patch's middle alone.
    discriminant
        The filter's settings.
    test_set
        The set with which "all" is tested; by default the middle one.
    scorer
        From (scores, truth) to a number: `pooled_auc` or `per_class_auc`.
    """
    check("run_trials", list_of(one_of(*PAPERS_ARMS, "search", "brightness")), methods=methods)
    models = classifiers or {"gaussian": GaussianClassifier(), "knn": NeighbourClassifier()}

    def trial(train_patches: np.ndarray, y: np.ndarray, test_patches: np.ndarray, test_y: np.ndarray) -> Any:
        fitted = clone(basis, safe=False)
        fitted.fit(train_patches, y)
        train, test = (as_responses(fitted.transform(patches)) for patches in (train_patches, test_patches))
        names, codes = np.unique(y, return_inverse=True)  # integers sort far faster than text
        test_codes = pd.Index(names).get_indexer(test_y)
        mixer = clone(discriminant or DiscriminantFilter())
        sets = train.shape[1]
        if test_set is not None and test_set not in range(sets):
            raise ValueError(f"test_set must be from 0 to {sets - 1}, got {test_set!r}")
        start = time.perf_counter()
        mixer.fit(train, codes)
        mixing = time.perf_counter() - start

        def arms(model: Any) -> Iterator[tuple[str, int, np.ndarray, np.ndarray]]:
            if "discriminant" in methods:
                yield "discriminant", -1, mixer.transform(train), mixer.transform(test)
            if "single" in methods:
                yield from (("single", j, train[:, j], test[:, j]) for j in range(sets))
            if "all" in methods:
                yield "all", -1, np.vstack(list(train)), test[:, sets // 2 if test_set is None else test_set]
            if "search" in methods:
                j = search_sets(model, train, codes, scorer)
                yield "search", j, train[:, j], test[:, j]
            if "brightness" in methods:
                yield "brightness", -1, brightness(train_patches), brightness(test_patches)

        rows = []
        seconds = []
        for name, model in models.items():
            start = time.perf_counter()
            for method, index, examples, queries in arms(model):
                patch = np.arange(len(y)).repeat(len(examples) // len(y))
                groups = {"groups": patch} if method == "all" and has_fit_parameter(model, "groups") else {}
                fitted = clone(model).fit(examples, codes[patch], **groups)
                seconds.append(time.perf_counter() - start + (mixing if method == "discriminant" else 0))
                rows.append((name, method, index, *_measure(fitted, queries, test_codes, scorer)))
                start = time.perf_counter()
        views = np.sum(np.r_[y, test_y] != CLUTTER) / np.sum(names != CLUTTER)
        return rows, mixer.alpha_, mixer.set_ratios_, mixer.ratio_, views, seconds

    results, test_share = _over_splits(parts, cv, trials, seed, n_jobs, trial)
    rows, *learned, seconds = zip(*results)
    table, curves = _collect(rows, ["classifier", "method", "filter_set"])
    alphas, set_ratios, ratios, views = map(np.array, learned)
    return Trials(table, curves, test_share, alphas, set_ratios, ratios, np.concatenate(seconds), views)


def compare_models(
    parts: Parts,
    models: Mapping[str, Any],
    trials: int | None = None,
    seed: int = 0,
    n_jobs: int = -1,
    *,
    cv: Any = None,
    scorer: Scorer = pooled_auc,
) -> Scores:
    """Score whole models, from patches to classes, on the splits that `run_trials` uses.

    The result's ``table`` has the columns trial, model and auc.
    """

    def trial(train: np.ndarray, y: np.ndarray, test: np.ndarray, test_y: np.ndarray) -> Any:
        return [(name, *_measure(clone(m).fit(train, y), test, test_y, scorer)) for name, m in models.items()]

    rows, test_share = _over_splits(parts, cv, trials, seed, n_jobs, trial)
    return Scores(*_collect(rows, ["model"]), test_share)


def _collect(trials: Any, keys: list[str]) -> tuple[pd.DataFrame, np.ndarray]:
    rows = [(number, *row) for number, trial in enumerate(trials) for row in trial]
    table = pd.DataFrame([row[:-1] for row in rows], columns=["trial", *keys, "auc"])
    return table, np.array([row[-1] for row in rows])
