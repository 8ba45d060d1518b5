"""The paper's experiment: repeated splits, three ways to use a basis, two classifiers."""

import time
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.model_selection import check_cv
from sklearn.utils.validation import has_fit_parameter

from ..checks import check, list_of, one_of
from ..discriminant import DiscriminantFilter, as_responses
from ..io.marks import CLUTTER
from ..io.notes import note
from ..threads import single_threaded_blas
from .classifiers import GaussianClassifier, NeighbourClassifier
from .criteria import CRITERIA
from .patches import Parts, brightness
from .pieces import Named, by_name, check_piece, features_of
from .roc import FALSE_ALARM_RATES, balanced_accuracy, blind_scores, class_scores, pessimistic_roc, pooled_auc
from .scores import BUILT_IN_METHODS, MEASURES, PAPERS_ARMS, Scores, Trials
from .splits import BlockSplit, PaperSplit

PAPERS_CLASSIFIERS = {"gaussian": GaussianClassifier(), "knn": NeighbourClassifier()}
FOLDS = 3
Scorer = Callable[[np.ndarray, np.ndarray], float]


def _fitted(piece: Any, X: np.ndarray, y: np.ndarray, **options: Any) -> Any:
    """A fitted copy. A reader's piece need not inherit from scikit-learn, nor return itself."""
    copy = clone(piece, safe=False)
    copy.fit(X, y, **options)
    return copy


def _measure(model: Any, X: np.ndarray, y: np.ndarray, scorer: Scorer) -> tuple[float, float, np.ndarray]:
    scores = class_scores(model, X)
    truth = y[:, None] == model.classes_
    curve = np.interp(FALSE_ALARM_RATES, *pessimistic_roc(scores, truth))
    return scorer(scores, truth), balanced_accuracy(scores, truth), curve


def search_sets(model: Any, responses: np.ndarray, codes: np.ndarray, scorer: Scorer) -> int:
    """The set on which a classifier scores best in cross-validation. Each class is dealt across the folds."""
    folds = np.argsort(np.argsort(codes, kind="stable")) % FOLDS
    areas = np.zeros(responses.shape[1])
    for fold, j in np.ndindex(FOLDS, len(areas)):
        held = folds == fold
        fitted = _fitted(model, responses[~held, j], codes[~held])
        areas[j] += scorer(class_scores(fitted, responses[held, j]), codes[held, None] == fitted.classes_)
    return int(areas.round(9).argmax())


def _over_splits(
    parts: Parts,
    cv: Any,
    trials: int | None,
    seed: int,
    n_jobs: int,
    scorer: Scorer,
    work: Callable[..., Any],
) -> tuple[list[Any], float, dict[str, float]]:
    """The result of ``work(train patches, train labels, test patches, test labels)`` on each split.

    Also the test share and the levels of chance, as in `Scores`.
    """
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
    test_share = float(np.mean([len(test) / len(train) for train, test in splits]))
    blind = [blind_scores(parts.labels[test]) for _, test in splits]
    chance = np.mean([(scorer(*pair), balanced_accuracy(*pair)) for pair in blind], axis=0)
    return results, test_share, dict(zip(MEASURES, chance.tolist()))


def run_trials(
    parts: Parts,
    basis: Any,
    trials: int | None = None,
    seed: int = 0,
    n_jobs: int = -1,
    *,
    cv: Any = None,
    classifiers: Named | None = None,
    methods: Collection[str] = PAPERS_ARMS,
    criteria: Named | None = None,
    discriminant: Any = None,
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
        Any of scikit-learn's, in a dict by name; or a list of "gaussian" and "knn", which is the default.
    methods
        The paper's are "discriminant", "single" (each set alone) and "all" (every set's responses as
        examples). "search" is the set that 3-fold cross-validation picks within the training patches,
        and "brightness" is the mean of a patch's middle alone.
    criteria
        More methods, in a dict by name: any transformers from (N, n, m) to (N, k), with ``fit`` and
        ``transform``. Or a list of names from `CRITERIA`.
    discriminant
        The criterion of the method "discriminant"; by default the paper's `DiscriminantFilter`.
    test_set
        The set with which "all" is tested; by default the middle one.
    scorer
        From (scores, truth) to a number: `pooled_auc` or `per_class_auc`.
    """
    check("run_trials", list_of(one_of(*BUILT_IN_METHODS)), methods=methods)
    check_piece("basis", type(basis).__name__, basis)
    models = by_name("classifier", classifiers or PAPERS_CLASSIFIERS, PAPERS_CLASSIFIERS)
    mixers = by_name("criterion", criteria or {}, CRITERIA)
    if taken := set(mixers) & set(BUILT_IN_METHODS):
        raise ValueError(f"{min(taken)!r} is one of the paper's methods; give the criterion another name")
    if "discriminant" in methods:
        papers = {"discriminant": DiscriminantFilter() if discriminant is None else discriminant}
        mixers = by_name("criterion", papers, {}) | mixers

    def trial(train_patches: np.ndarray, y: np.ndarray, test_patches: np.ndarray, test_y: np.ndarray) -> Any:
        fitted = _fitted(basis, train_patches, y)
        train, test = (as_responses(fitted.transform(patches)) for patches in (train_patches, test_patches))
        names, codes = np.unique(y, return_inverse=True)  # integers sort far faster than text
        test_codes = pd.Index(names).get_indexer(test_y)
        sets = train.shape[1]
        if test_set is not None and test_set not in range(sets):
            raise ValueError(f"test_set must be from 0 to {sets - 1}, got {test_set!r}")

        learned = {}
        mixing = {}
        for name, mixer in mixers.items():
            start = time.perf_counter()
            learned[name] = _fitted(mixer, train, codes)
            mixing[name] = time.perf_counter() - start

        def arms(model: Any) -> Iterator[tuple[str, int, np.ndarray, np.ndarray]]:
            for name, mixer in learned.items():
                yield name, -1, features_of(name, mixer, train), features_of(name, mixer, test)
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
                fitted = _fitted(model, examples, codes[patch], **groups)
                seconds.append(time.perf_counter() - start + mixing.get(method, 0))
                rows.append((name, method, index, *_measure(fitted, queries, test_codes, scorer)))
                start = time.perf_counter()
        unknown = {"alpha_": np.full(sets, np.nan), "set_ratios_": np.full(sets, np.nan), "ratio_": np.nan}
        weights = [getattr(learned.get("discriminant"), key, blank) for key, blank in unknown.items()]
        views = np.sum(np.r_[y, test_y] != CLUTTER) / np.sum(names != CLUTTER)
        return rows, seconds, *weights, views

    results, test_share, chance = _over_splits(parts, cv, trials, seed, n_jobs, scorer, trial)
    rows, seconds, *others = zip(*results)
    table, curves = _collect(rows, ["classifier", "method", "filter_set"])
    alphas, set_ratios, ratios, views = map(np.array, others)
    return Trials(
        table, curves, test_share, chance, alphas, set_ratios, ratios, np.concatenate(seconds), views
    )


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

    The result's ``table`` has the columns trial, model, auc and accuracy.
    """

    def trial(train: np.ndarray, y: np.ndarray, test: np.ndarray, test_y: np.ndarray) -> Any:
        return [(name, *_measure(clone(m).fit(train, y), test, test_y, scorer)) for name, m in models.items()]

    rows, test_share, chance = _over_splits(parts, cv, trials, seed, n_jobs, scorer, trial)
    return Scores(*_collect(rows, ["model"]), test_share, chance)


def _collect(trials: Any, keys: list[str]) -> tuple[pd.DataFrame, np.ndarray]:
    rows = [(number, *row) for number, trial in enumerate(trials) for row in trial]
    table = pd.DataFrame([row[:-1] for row in rows], columns=["trial", *keys, *MEASURES])
    return table, np.array([row[-1] for row in rows])
