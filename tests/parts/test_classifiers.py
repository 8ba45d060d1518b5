import numpy as np
import pytest
from scipy import special, stats
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

from discfilt_lib import FisherClassifier, GaussianClassifier, NeighbourClassifier

KINDS = [GaussianClassifier, NeighbourClassifier, FisherClassifier]


def clouds(sizes=(15, 15, 60), seed=0):
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat(range(len(sizes)), sizes))
    return random.normal(size=(len(y), 3)) + 1.2 * random.normal(size=(len(sizes), 3))[y], y


def test_gaussian_scores_are_log_densities():
    X, y = clouds()
    model = GaussianClassifier().fit(X, y)
    expected = [stats.norm(X[y == c].mean(0), X[y == c].std(0)).logpdf(X).sum(1) for c in range(3)]
    np.testing.assert_allclose(model.decision_function(X), np.transpose(expected))
    bayes = GaussianNB(priors=[1 / 3] * 3, var_smoothing=0).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), bayes.predict_proba(X))
    np.testing.assert_allclose(
        GaussianClassifier(normalise=True).fit(X, y).class_scores(X), bayes.predict_log_proba(X), atol=1e-9
    )


@pytest.mark.parametrize(
    ("sizes", "per_group"), [((15, 15, 60), 1), ((3, 20, 9, 12), 1), ((150, 100, 250), 5), ((40, 1300), 4)]
)
@pytest.mark.parametrize("shared", [False, True])
def test_the_search_for_c_equals_brute_force(sizes, per_group, shared):
    X, y = clouds(sizes)
    groups = np.argsort(np.argsort(y, kind="stable")) // per_group
    model = NeighbourClassifier(shared=shared).fit(X, y, groups)

    def scores(squared, sharpness):
        return np.transpose(
            [np.exp(-C * np.sort(squared[:, y == c])[:, :5]).sum(1) for c, C in enumerate(sharpness)]
        )

    squared, medians = cdist(X, X, "sqeuclidean") / X.var(0).sum(), []
    for C in np.logspace(-4, 4, 50):
        f = scores(np.where(groups == groups[:, None], np.inf, squared), [C] * len(sizes))
        own = y[:, None] == range(len(sizes))
        margin = f[own] - np.where(own, -np.inf, f).max(1)
        medians.append([np.median(margin if shared else margin[y == c]) for c in range(len(sizes))])
    np.testing.assert_allclose(model.margins_, np.transpose(medians), atol=1e-5)
    chosen = np.searchsorted(model.candidates_, model.sharpness_)
    np.testing.assert_allclose(
        np.array(medians)[chosen, range(len(sizes))], np.max(medians, axis=0), atol=1e-5
    )
    np.testing.assert_allclose(np.exp(model.class_scores(X)), scores(squared, model.sharpness_), atol=1e-8)


def test_fisher_without_kernels_is_linear_discriminant_analysis():
    X, y = clouds((30, 30, 30))
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y).predict_proba(X)
    np.testing.assert_allclose(FisherClassifier(1e-9, None).fit(X, y).predict_proba(X), expected, atol=1e-7)


def test_fisher_scores_are_log_odds_of_kernel_densities():
    X, y = clouds((10, 20, 30))
    model = FisherClassifier().fit(X, y)
    kernel = np.exp(-cdist(X @ model.directions_, X @ model.directions_, "sqeuclidean") / 8)
    density = np.transpose([kernel[:, y == c].mean(1) for c in range(3)])
    np.testing.assert_allclose(
        model.decision_function(X), special.logit(density / density.sum(1, keepdims=True))
    )


@pytest.mark.parametrize("kind", KINDS)
def test_two_classes_give_one_score(kind):
    X, y = clouds((20, 20))
    model = kind().fit(X, y)
    np.testing.assert_allclose(special.expit(model.decision_function(X)), model.predict_proba(X)[:, 1])


@pytest.mark.parametrize("kind", KINDS)
def test_degenerate_classes_and_far_points_stay_finite(kind):
    X, y = clouds((1, 6, 6))
    X[y == 1], X[:, 2] = 4, 7
    model = kind().fit(X + 1e8, y)
    assert np.isfinite(model.decision_function(np.vstack([X + 1e8, X]))).all()
    np.testing.assert_allclose(model.predict_proba(X).sum(1), 1)
    assert (model.predict(X[y == 1] + 1e8) == 1).all()
