import numpy as np
import pytest
from scipy import special, stats

from discfilt_lib.pixels.counting import CountingClassifier, chernoff_information


def gaussians(cues, prior=0.1, size=200_000):
    rng = np.random.default_rng(0)
    labels = rng.random(size) < prior
    return rng.normal(labels[:, None], size=(size, cues)), labels


def test_the_table_is_a_histogram():
    cues, labels = gaussians(2)
    model = CountingClassifier(5).fit(cues, labels)
    edges = [np.r_[-np.inf, cuts, np.inf] for cuts in model.cuts_]
    for label, table in enumerate(model.likelihoods_[0]):
        counts, _ = np.histogramdd(cues[labels == label], edges)
        np.testing.assert_allclose(table, counts / counts.sum(), atol=1e-4)


@pytest.mark.parametrize(("count", "joint"), [(1, True), (2, True), (3, False)])
def test_the_posterior_approaches_bayes_rule(count, joint):
    model = CountingClassifier(16, joint).fit(*gaussians(count))
    points = np.random.default_rng(1).uniform(-1, 2, (200, count))
    exact = special.expit((points - 0.5).sum(axis=1) + np.log(1 / 9))
    assert np.abs(model.predict_proba(points)[:, 1] - exact).mean() < 0.015


@pytest.mark.parametrize("joint", [True, False])
def test_repeated_and_constant_values_are_looked_up_where_they_were_counted(joint):
    cues = np.c_[np.repeat([0, 1, 2, 1], [90, 10, 10, 40]), np.ones(150)]
    model = CountingClassifier(joint=joint).fit(cues, np.repeat(["off", "on"], [100, 50]))
    np.testing.assert_allclose(model.predict_proba([[0, 1], [1, 1], [2, 1]])[:, 1], [0, 0.8, 1], atol=0.07)


@pytest.mark.parametrize("bins", [2, 7])
def test_separate_cues_add_their_interpolated_log_likelihoods(bins):
    random = np.random.default_rng(bins)
    model = CountingClassifier(bins, joint=False).fit(random.normal(size=(500, 3)), np.arange(500) % 4)
    cues = 3 * random.normal(size=(200, 3))  # many lie beyond the outer bins
    expected = sum(
        np.transpose([np.interp(cue, centres, row) for row in np.log(table)])
        for cue, centres, table in zip(cues.T, model.centres_, model.likelihoods_)
    )
    np.testing.assert_allclose(model.log_likelihood(cues), expected, atol=1e-7)


def test_chernoff_information_of_two_gaussians_has_its_closed_form():
    x = np.linspace(-10, 12, 2000)
    p, q = (density / density.sum() for density in (stats.norm.pdf(x), stats.norm.pdf(x, 2)))
    assert chernoff_information(p, q) == pytest.approx(2**2 / 8)
    assert chernoff_information(p, p) == pytest.approx(0, abs=1e-12)
    assert chernoff_information([1, 0], [0, 1]) == np.inf
    assert chernoff_information([1, 0], [0.25, 0.75]) == pytest.approx(np.log(4))


def test_a_table_too_large_to_fill_is_refused():
    with pytest.raises(ValueError, match="combine the cues"):
        CountingClassifier().fit(*gaussians(20, size=10))
