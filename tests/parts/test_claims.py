"""Verdicts and their pooling, on tables small enough to work by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.model_selection import GroupKFold

from discfilt_lib import BlockSplit, EigenBasis, GaussianClassifier, parts as claims, run_trials
from discfilt_lib.parts.trials import Trials
from discfilt_lib.stats import outcome


def made_up(mixture, sets, test_share, chance=0.5):
    """Trials with these (trials,) and (trials, sets) AUCs."""
    rows = []
    for trial, (ours, each) in enumerate(zip(mixture, sets)):
        rows.append((trial, "gaussian", "discriminant", -1, ours))
        rows += [(trial, "gaussian", "single", *pair) for pair in enumerate(each)]
    table = pd.DataFrame(rows, columns=["trial", "classifier", "method", "filter_set", "auc"])
    levels = {"auc": chance, "accuracy": 0.1}
    return Trials(
        table.assign(accuracy=table.auc / 2),
        None,
        test_share,
        levels,
        np.zeros(np.shape(sets)),
        None,
        None,
        None,
        None,
    )


def against(rival, lower=0, upper=np.inf):
    return claims.Test("Q", "gabor", "gaussian", rival, "gaussian", lower, upper)


def test_shared_patches_widen_the_interval_enough_to_change_a_verdict():
    gains = np.array([0.01, 0.03, 0.05, 0.07, 0.04])  # their variance is 0.0005
    rows = [
        claims.judge({"gabor": made_up(0.8 + gains, [[0.8]] * 5, share)}, [against("middle")]).iloc[0]
        for share in (0, 1 / 3)
    ]
    assert [row.outcome for row in rows] == ["replicates", "inconclusive"]
    half = 2.776445 * np.sqrt(0.0005 * (1 / 5 + 1 / 3))
    assert [rows[1].low, rows[1].high] == pytest.approx([0.04 - half, 0.04 + half])


def test_the_best_set_is_one_set_for_all_trials():
    trials = made_up([0.9, 0.9], [[0.9, 0.6, 0.8], [0.5, 0.7, 0.8]], 0)
    judged = claims.judge({"gabor": trials}, [against(rival) for rival in ("best", "middle", "mean")])
    assert judged.rival_auc.tolist() == pytest.approx([0.8, 0.65, 4.3 / 6])


def judged_objects(deltas, scenes, test):
    tables = [claims.judge({"gabor": made_up([0.8 + d] * 2, [[0.8]] * 2, 0)}, [test]) for d in deltas]
    return pd.concat(tables).assign(scene=scenes)


def test_a_scene_counts_once_however_many_objects_it_has():
    judged = judged_objects([0.09, 0.1, 0.11, 0.1, 0.0, 0.02], list("aaaabc"), against("middle"))
    [row] = claims.pool_claims(judged).itertuples()
    assert (row.scenes, row.outcome) == (3, "inconclusive")
    assert row.delta == pytest.approx(0.04)
    assert [row.low, row.high] == pytest.approx(stats.ttest_1samp([0.1, 0, 0.02], 0).confidence_interval())
    assert (row.auc, row.rival_accuracy) == pytest.approx((0.84, 0.4))
    assert row.error_ratio == pytest.approx((np.prod([0.55, 0.5, 0.45, 0.5]) ** 0.25 * 0.9) ** (1 / 3))


@pytest.mark.parametrize(("middle", "survives"), [(0.0, True), (0.018, False), (-0.018, False)])
def test_holm_asks_about_the_nearer_bound(middle, survives):
    deltas = middle + np.array([-0.005, 0, 0.005, 0])
    judged = judged_objects(deltas, list("abcd"), against("middle", -0.02, 0.02))
    nearer = stats.ttest_1samp(deltas, np.copysign(0.02, middle)).pvalue
    assert claims.pool_claims(judged).holm.item() == survives == (nearer < 0.05)


def test_holm_counts_a_comparison_once_if_two_claims_make_it():
    deltas = [0.01, 0.02, 0.03, 0.04]
    assert 0.025 < stats.ttest_1samp(deltas, 0).pvalue < 0.05
    one = judged_objects(deltas, list("abcd"), against("middle"))
    assert claims.pool_claims(pd.concat([one, one.assign(claim="R")])).holm.all()
    assert not claims.pool_claims(pd.concat([one, one.assign(rival="mean")])).holm.any()


def test_a_splitter_is_given_the_photos_and_the_test_share_is_its_own(toy_parts):
    tested = []

    class Watched(GroupKFold):
        def split(self, X, y, groups):
            for train, test in super().split(X, y, groups):
                tested.append((train, test))
                yield train, test

    trials = run_trials(toy_parts, EigenBasis(), cv=Watched(3), methods=["discriminant"], n_jobs=1)
    photos = np.asarray(toy_parts.photo_numbers)
    assert all(set(photos[train]).isdisjoint(photos[test]) for train, test in tested)
    assert trials.test_share == pytest.approx(0.5, abs=0.02)


def test_blocks_are_given_the_groups_of_near_twins(toy_parts, monkeypatch):
    pairs = np.asarray(toy_parts.photo_numbers) // 2
    monkeypatch.setattr(type(toy_parts), "groups", pairs)
    given = []

    class Watched(BlockSplit):
        def split(self, X, y, groups):
            given.append(groups)
            return super().split(X, y, groups)

    run_trials(toy_parts, EigenBasis(), cv=Watched(1), methods=["discriminant"], n_jobs=1)
    np.testing.assert_array_equal(given, [pairs])


def test_all_sets_pooled_tells_a_classifier_which_examples_are_one_patch(toy_parts):
    given = []

    class Watched(GaussianClassifier):
        def fit(self, X, y, groups=None):
            given.append((X, groups))
            return super().fit(X, y)

    trials = run_trials(toy_parts, EigenBasis(), 1, n_jobs=1, classifiers={"own": Watched()}, methods=["all"])
    [(examples, groups)] = given
    sets = trials.alphas.shape[1]
    assert groups.tolist() == [row // sets for row in range(len(examples))]


def test_a_restatement_has_its_own_margin_and_takes_no_place_in_holms_family():
    deltas = [0.01, 0.02, 0.03, 0.04]
    first = judged_objects(deltas, list("abcd"), against("middle"))
    stricter = judged_objects(deltas, list("abcd"), against("middle", 0.02)).assign(claim="R")
    pooled = claims.pool_claims(pd.concat([first, stricter]))
    assert pooled[["restates", "outcome", "holm"]].to_numpy().tolist() == [
        ["", "replicates", True],
        ["Q", "inconclusive", False],
    ]


def test_the_papers_claims_are_fourteen_comparisons(toy_parts):
    bases = {name: claims.LADDER_BASES[name] for name in claims.BASES}
    judged = claims.judge({name: run_trials(toy_parts, basis, 2, n_jobs=1) for name, basis in bases.items()})
    assert judged.query("restates == 'P1'").claim.tolist() == ["P2", "P5", "P5", "P7"]
    assert sum(judged.restates == "") == 14


@pytest.mark.parametrize(("chance", "verdict"), [(0.65, "replicates"), (0.695, "inconclusive")])
def test_there_is_no_verdict_unless_one_side_is_clearly_above_chance(chance, verdict):
    mixture = np.array([0.69, 0.7, 0.71])
    trials = made_up(mixture, np.c_[mixture - [0.3, 0.31, 0.29]], 0, chance)
    assert claims.judge({"gabor": trials}, [against("middle")]).outcome.item() == verdict


def test_a_pool_meets_chance_as_a_whole_and_drops_no_object():
    judged = judged_objects([0.05, 0.06, 0.07, 0.06], list("abcd"), against("middle"))
    [mixed] = claims.pool_claims(judged.assign(chance=[0.86, 0.7, 0.7, 0.7])).itertuples()
    assert (mixed.scenes, mixed.below_chance, mixed.delta) == (4, 1, pytest.approx(0.06))
    assert claims.pool_claims(judged.assign(chance=0.7)).outcome.item() == "replicates"
    assert claims.pool_claims(judged.assign(chance=0.86)).outcome.item() == "inconclusive"


@pytest.mark.parametrize("gain", [0.02, 0.024, 0.025, 0.04])
def test_holm_on_one_object_is_the_step_down_rule_on_t_tests(gain):
    noise = np.array([-0.02, -0.01, 0, 0.01, 0.02])
    trials = made_up(0.8 + gain + noise, [[0.8]] * 5, 0)
    judged = claims.judge({"gabor": trials}, [against("middle"), against("mean")])
    assert judged.holm.tolist() == [stats.ttest_1samp(gain + noise, 0).pvalue < 0.025] * 2


def test_a_restatement_faces_holm_with_its_own_margin():
    deltas = [0.01, 0.02, 0.03, 0.04]  # above 0, the p-value lies between 0.025 and 0.05
    tests = against("middle", -0.1), against("mean", 0.025), against("middle", 0)
    pooled = claims.pool_claims(pd.concat([judged_objects(deltas, list("abcd"), test) for test in tests]))
    assert pooled.outcome.tolist() == ["replicates", "inconclusive", "replicates"]
    assert pooled.holm.tolist() == [True, False, False]


def test_an_interval_that_touches_its_margin_is_not_inside():
    assert outcome(0, 0.1) == outcome(-0.01, 0.02, -0.02, 0.02) == "inconclusive"
