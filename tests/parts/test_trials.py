from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline

from discfilt_lib import (
    BlockSplit,
    DiscriminantFilter,
    EigenBasis,
    GaborBasis,
    GaussianClassifier,
    InvariantBasis,
    PaperSplit,
    compare_models,
    load_parts,
    pessimistic_auc,
    recommended_model,
    run_trials,
)
from discfilt_lib.datasets.cache import fetch
from discfilt_lib.parts import contrasts_for, judge, pool_claims
from discfilt_lib.parts.patches import brightness
from discfilt_lib.parts.roc import pooled_auc
from discfilt_lib.report.claims import summary


@pytest.mark.parametrize("levels", [1, 3, 1000])
def test_area_is_scikit_learns_even_with_ties(levels):
    random = np.random.default_rng(levels)
    truth = random.integers(5, size=40)[:, None] == range(5)
    scores = random.integers(levels, size=truth.shape) + truth * (levels // 3)
    assert pooled_auc(scores, truth) == pytest.approx(roc_auc_score(truth.ravel(), scores.ravel()))


def test_the_papers_split_and_what_scarce_parts_get():
    y = np.repeat(["a", "b", "c", "clutter"], [40, 7, 3, 500])
    for train, test in PaperSplit(3).split(None, y):
        assert not set(train) & set(test)
        assert np.unique(y[train], return_counts=True)[1].tolist() == [15, 5, 2, 75]
        assert np.unique(y[test], return_counts=True)[1].tolist() == [5, 2, 1, 25]


def test_blocks_keep_photos_whole_and_leave_out_one_sided_parts():
    photos = np.r_[np.arange(80), np.arange(80), [5, 5, 5]]
    y = np.repeat(["a", "clutter", "rare"], [80, 80, 3])
    for train, test in BlockSplit(8).split(None, y, photos):
        assert not set(photos[train]) & set(photos[test])
        assert set(y[train]) == set(y[test]) == {"a", "clutter"}


class Spy(TransformerMixin, BaseEstimator):
    fitted_on = []

    def fit(self, X, y=None):
        self.fitted_on.append({patch.tobytes() for patch in X})
        return self

    def transform(self, X):
        return X[:, 14:18, 12:21]


def test_a_users_basis_runs_and_never_fits_on_test_patches(toy_parts):
    table = run_trials(toy_parts, Spy(), trials=3, n_jobs=1).table
    assert table.columns.tolist() == ["trial", "classifier", "method", "filter_set", "auc", "accuracy"]
    assert len(table) == 3 * 2 * (1 + 4 + 1)
    splits = PaperSplit(3).split(None, toy_parts.labels)
    assert Spy.fitted_on == [{patch.tobytes() for patch in toy_parts.patches[train]} for train, _ in splits]


def test_the_seed_alone_decides_the_numbers(toy_parts):
    first, again, other = (
        run_trials(toy_parts, GaborBasis(), 2, *how).table for how in ((0, 1), (0, 2), (1, 1))
    )
    pd.testing.assert_frame_equal(first, again)
    assert not first.equals(other)


@pytest.mark.parametrize("classes", [["ring", "clutter"], ["ring", "cross", "block", "clutter"]])
def test_three_routes_to_one_score(toy_parts, classes):
    keep = np.isin(toy_parts.labels, classes)
    noisy = toy_parts.patches[keep] + np.random.default_rng(0).normal(0, 1, (keep.sum(), 33, 33))
    parts = type(toy_parts)(noisy, toy_parts.labels[keep], toy_parts.table[keep])
    model = make_pipeline(GaborBasis(), DiscriminantFilter(), GaussianClassifier())
    expected = cross_val_score(model, noisy, parts.labels, cv=PaperSplit(3), scoring=pessimistic_auc)
    np.testing.assert_allclose(compare_models(parts, {"m": model}, 3, n_jobs=1).auc(model="m"), expected)
    trials = run_trials(parts, GaborBasis(), 3, n_jobs=1)
    np.testing.assert_allclose(trials.auc(classifier="gaussian", method="discriminant"), expected)


def test_an_arm_must_be_named_in_full(toy_parts):
    with pytest.raises(ValueError, match="also give classifier"):
        run_trials(toy_parts, GaborBasis(), 1, n_jobs=1).auc(method="discriminant")


def test_claims_follow_the_areas(toy_parts):
    trials = run_trials(toy_parts, GaborBasis(), 2, n_jobs=1)
    table = trials.table
    made_up = np.select(
        [table.method == "discriminant", table.filter_set == 7], [0.8 + (table.trial - 0.5) / 1000, 0.9], 0.6
    )
    judged = judge({"gabor": replace(trials, table=table.assign(auc=made_up))}).set_index("claim")
    np.testing.assert_allclose(judged.delta, [-0.1, -0.1, -0.1, -0.1, 0.2, 0.2])
    assert judged.outcome["P5"].tolist() == ["does not replicate", "replicates"]
    assert set(judged.outcome["P6"]) == {"replicates"}


def test_the_recommended_model_learns_nothing_from_shuffled_labels(toy_parts):
    shuffled = replace(toy_parts, labels=np.random.default_rng(0).permutation(np.repeat(list("abcd"), 24)))
    real, chance = (
        compare_models(p, {"m": recommended_model()}, 3, n_jobs=1).table.auc.mean()
        for p in (toy_parts, shuffled)
    )
    assert real > 0.99
    assert 0.35 < chance < 0.65


@pytest.mark.parametrize(
    ("basis", "gaussian", "neighbours"),
    [
        (EigenBasis(), [0.772, 0.757, 0.767, 0.771, 0.694], [0.723, 0.701, 0.706, 0.729, 0.630]),
        (GaborBasis(), [0.692, 0.613, 0.690, 0.728, 0.593], [0.598, 0.574, 0.657, 0.715, 0.490]),
        (InvariantBasis(), [0.772, 0.742, 0.754, 0.762, 0.742], [0.685, 0.669, 0.684, 0.697, 0.701]),
    ],
)
def test_areas_agree_with_an_independent_implementation(shared, basis, gaussian, neighbours):
    labels = pd.read_csv(shared / "can-parts.csv")
    folder = fetch("linemod")
    areas = summary(
        run_trials(load_parts(labels.assign(image=[folder / name for name in labels.image])), basis)
    )
    np.testing.assert_allclose(areas.loc["Gaussian"], gaussian, atol=0.02)
    np.testing.assert_allclose(areas.loc["neighbours"], neighbours, atol=0.04)


def test_blocks_of_named_photos_are_those_of_numbered_ones():
    photos, y = np.tile(np.arange(80), 2), np.repeat(["a", "clutter"], 80)
    expected = next(BlockSplit().split(None, y, photos))
    for groups in ([f"frame{n}.png" for n in photos], 1000 + 7 * photos):
        np.testing.assert_array_equal(next(BlockSplit().split(None, y, groups))[1], expected[1])


def test_trials_may_not_contradict_the_splitter(toy_parts):
    with pytest.raises(ValueError, match="trials is 25, but cv makes 2"):
        run_trials(toy_parts, GaborBasis(), 25, cv=PaperSplit(2))
    with pytest.raises(ValueError, match="trials is 3, but cv makes 2"):
        compare_models(toy_parts, {"m": recommended_model()}, 3, cv=2)


def test_a_wrapped_model_of_two_classes_scores_as_itself():
    random = np.random.default_rng(0)
    y = np.arange(80) % 2
    X = random.normal(size=(80, 2)) * (1 + 3 * y[:, None])
    search = GridSearchCV(GaussianClassifier(), {"variance_floor": [0.01]}).fit(X, y)
    inner = search.best_estimator_
    expected = roc_auc_score((y[:, None] == [0, 1]).ravel(), inner.class_scores(X).ravel())
    for model in (inner, search, make_pipeline(search), FrozenEstimator(make_pipeline(inner))):
        assert pessimistic_auc(model, X, y) == pytest.approx(expected)


def test_the_search_picks_what_scikit_learn_would_from_training_patches(toy_parts):
    noisy = replace(
        toy_parts, patches=toy_parts.patches + np.random.default_rng(0).normal(0, 2, toy_parts.patches.shape)
    )
    options = {"classifiers": {"g": GaussianClassifier()}, "methods": ["single", "search"]}
    trials = run_trials(noisy, GaborBasis(), 3, n_jobs=1, **options)
    responses, singles = GaborBasis().fit_transform(noisy.patches), trials.auc(method="single").reshape(3, -1)
    for trial, (train, _) in enumerate(PaperSplit(3).split(None, noisy.labels)):
        cv = PredefinedSplit(np.arange(len(train)) % 3)
        areas = [
            cross_val_score(
                GaussianClassifier(), X, noisy.labels[train], cv=cv, scoring=pessimistic_auc
            ).mean()
            for X in responses[train].swapaxes(0, 1)
        ]
        row = trials.table.query("method == 'search'").iloc[trial]
        assert (row.filter_set, row.auc) == (np.argmax(areas), singles[trial, np.argmax(areas)])


def test_the_floor_is_the_central_nine_by_nine():
    patches = np.random.default_rng(0).random((4, 33, 33))
    np.testing.assert_allclose(brightness(patches)[:, 0], patches[:, 12:21, 12:21].mean(axis=(1, 2)))


def test_questions_and_their_pooling_follow_the_areas(toy_parts):
    trials = run_trials(toy_parts, Spy(), 2, n_jobs=1, methods=["discriminant", "single", "search"])
    trials = replace(trials, chance={"auc": 0.48, "accuracy": 0.25})
    table, judged = trials.table, []
    for scene, ours in zip("aabcd", (0.6, 0.8, 0.701, 0.699, 0.7)):
        areas = np.select(
            [table.method == "discriminant", table.method == "search"],
            [ours, 0.9],
            0.3 + table.filter_set / 10,
        )
        judged.append(
            judge({"spy": replace(trials, table=table.assign(auc=areas))}, contrasts_for("spy")).assign(
                scene=scene
            )
        )
    pooled = pool_claims(pd.concat(judged)).query("classifier == 'knn' and method == 'discriminant'")
    np.testing.assert_allclose(pooled.delta, [-0.2, 0.2, 0.25])
    assert pooled.outcome.tolist() == ["does not replicate", "replicates", "replicates"]
    assert pooled.below_chance.tolist() == [0, 0, 5]
    assert pooled.error_ratio.iloc[0] == pytest.approx(2.96, abs=0.01)


@pytest.mark.parametrize("kind", [PaperSplit, BlockSplit])
@pytest.mark.parametrize("views", [5, 20, 40, 80])
def test_more_views_leave_the_tests_mix_alone(kind, views):
    y = np.repeat([*"abcdef", "clutter"], [*[48] * 6, 576])
    train, test = next(kind(1, views).split(None, y, np.arange(len(y)) % 48))
    assert np.mean(y[test] == "clutter") == pytest.approx(25 / 55, abs=0.01)
    assert np.mean(y[train] == "clutter") == pytest.approx(75 / 165, abs=0.01)


@pytest.mark.parametrize("kind", [PaperSplit, BlockSplit])
def test_each_trial_has_a_split_of_its_own(kind):
    y = np.repeat(["a", "clutter"], 200)
    splits = kind(5).split(None, y, np.arange(len(y)) % 200)
    assert len({tuple(test) for _, test in splits}) == 5


def test_blocks_leave_out_a_part_with_one_training_view():
    photos = np.r_[np.arange(80), np.arange(80), 0, 10]
    y = np.repeat(["a", "clutter", "rare"], [80, 80, 2])
    assert all("rare" not in y[train] for train, _ in BlockSplit(20).split(None, y, photos))
