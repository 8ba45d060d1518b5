"""The steps towards LDA, the levels of chance, and the learning curve's splits."""

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline

from discfilt_lib import (
    BlockSplit,
    DiscriminantFilter,
    GaborBasis,
    GaussianClassifier,
    PaperSplit,
    run_trials,
)
from discfilt_lib.parts import BASES, CRITERIA, LADDER_BASES, Parts, ShrinkageLDA, judge, per_class_auc


def noise(parts, seed=0, side=33):
    labels = np.repeat([*map(str, range(parts)), "clutter"], [*[24] * parts, 200])
    patches = np.random.default_rng(seed).random((len(labels), side, side))
    return Parts(patches, labels, pd.DataFrame({"image": np.arange(len(labels)) % 24}))


def clouds(sizes):
    random = np.random.default_rng(0)
    y = np.repeat(range(len(sizes)), sizes)
    flat = random.normal(size=(len(y), 12)) @ random.normal(size=(12, 12))
    return (flat + random.normal(size=(len(sizes), 12))[y]).reshape(-1, 4, 3), y


def test_lda_without_shrinkage_is_scikit_learns_on_equal_classes():
    X, y = clouds([30] * 5)
    ours = ShrinkageLDA(1e-9).fit_transform(X, y)
    theirs = LinearDiscriminantAnalysis(n_components=3).fit_transform(X.reshape(-1, 12), y)
    np.testing.assert_allclose(abs(np.corrcoef(ours.T, theirs.T)[:3, 3:].diagonal()), 1, atol=1e-5)


def test_lda_for_two_classes_has_fishers_closed_form_whatever_their_sizes():
    X, y = clouds([15, 75])
    flat = X.reshape(-1, 12)
    flat = (flat - flat.mean(axis=0)) / flat.std(axis=0)
    within = sum(np.cov(flat[y == k].T, bias=True) for k in (0, 1)) / 2
    within = 0.9 * within + 0.1 * np.trace(within) / 12 * np.eye(12)
    expected = flat @ np.linalg.solve(within, flat[y == 0].mean(axis=0) - flat[y == 1].mean(axis=0))
    [ours] = ShrinkageLDA().fit_transform(X, y).T
    assert abs(np.corrcoef(ours, expected)[0, 1]) == pytest.approx(1, abs=1e-9)


def test_the_steps_are_the_methods_that_they_stand_for():
    options = {"classifiers": ["gaussian"], "criteria": list(CRITERIA), "n_jobs": 1}
    trials = run_trials(noise(3), GaborBasis(), 2, **options)
    np.testing.assert_allclose(trials.auc(method="middle"), trials.by_set("gaussian")[:, 12])
    np.testing.assert_allclose(trials.auc(method="paper"), trials.auc(method="discriminant"))
    assert CRITERIA["equal"].transform(np.array([[[1, 2], [3, 6]]])).tolist() == [[2, 4]]


@pytest.mark.parametrize("parts", [2, 4, 18])
def test_chance_has_its_closed_form(parts):
    options = {"classifiers": ["gaussian"], "methods": ["brightness"], "n_jobs": 1}
    share = 25 / (25 + 5 * parts)
    expected = {"auc": 0.5 + (share - (1 - share) / parts) / 2, "accuracy": 1 / (parts + 1)}
    assert run_trials(noise(parts), GaborBasis(), 1, **options).chance == pytest.approx(expected)
    assert run_trials(noise(parts), GaborBasis(), 1, scorer=per_class_auc, **options).chance["auc"] == 0.5


def test_accuracy_is_scikit_learns_balanced_accuracy():
    parts = noise(4)
    trials = run_trials(parts, GaborBasis(), 2, n_jobs=1, classifiers=["gaussian"], methods=["discriminant"])
    model = make_pipeline(GaborBasis(), DiscriminantFilter(), GaussianClassifier())
    for accuracy, (train, test) in zip(trials.table.accuracy, PaperSplit(2).split(None, parts.labels)):
        guesses = model.fit(parts.patches[train], parts.labels[train]).predict(parts.patches[test])
        assert accuracy == pytest.approx(balanced_accuracy_score(parts.labels[test], guesses))


@pytest.mark.parametrize("seed", range(2))
def test_on_pure_noise_no_claim_replicates(seed):
    results = {name: run_trials(noise(4, seed), LADDER_BASES[name], 10, n_jobs=1) for name in BASES}
    assert set(judge(results).outcome) == {"inconclusive"}


@pytest.mark.parametrize("split", [PaperSplit, BlockSplit])
def test_fewer_training_views_are_the_first_ones_and_leave_the_test_alone(split):
    y = np.repeat(["a", "b", "clutter"], [80, 80, 480])
    photos = np.arange(len(y)) % 80
    train, test = next(split().split(None, y, photos))
    fewer, same = next(split(training_views=5).split(None, y, photos))
    assert same.tolist() == test.tolist()
    assert fewer.tolist() == [*train[:5], *train[15:20], *train[30:55]]
