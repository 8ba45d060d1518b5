import pickle

import numpy as np
import pytest
from scipy import ndimage
from skimage.filters import gabor_kernel
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from discfilt_lib import (
    DiscriminantFilter,
    EigenBasis,
    GaborBasis,
    GaussianClassifier,
    HistogramBasis,
    InvariantBasis,
    pessimistic_auc,
)
from discfilt_lib.filters.kernels import gaussian_kernel_2d
from discfilt_lib.parts.bases.eigen import principal_components

SHAPES = {EigenBasis: (10, 10), GaborBasis: (25, 4), InvariantBasis: (10, 9), HistogramBasis: (9, 72)}
Y, X = np.mgrid[-16:17, -16:17]


@pytest.mark.parametrize("kind", SHAPES)
def test_sizes_types_and_refusals(kind, toy_parts):
    patches = toy_parts.patches
    basis = kind().fit(patches)
    responses = basis.transform(patches)
    assert responses.shape == (len(patches), *SHAPES[kind])
    np.testing.assert_allclose(basis.transform(np.rint(255 * patches).astype(np.uint8)), responses, atol=1e-5)
    assert np.isfinite(kind().fit_transform(np.full((5, 33, 33), 0.3))).all()
    with pytest.raises(ValueError, match="33 × 33"):
        basis.transform(patches[:, 1:-1, 1:-1])
    with pytest.raises(ValueError, match="NaN"):
        basis.transform(patches * np.nan)


@pytest.mark.parametrize("kind", SHAPES)
def test_works_with_scikit_learn(kind, toy_parts):
    model = make_pipeline(kind(), DiscriminantFilter(), GaussianClassifier())
    search = GridSearchCV(
        clone(model), {"discriminantfilter__ridge": [1e-6, 1e-2]}, scoring=pessimistic_auc, cv=2
    )
    restored = pickle.loads(pickle.dumps(search.fit(toy_parts.patches, toy_parts.labels).best_estimator_))
    assert restored.score(toy_parts.patches, toy_parts.labels) > 0.9


@pytest.mark.parametrize("size", [15, 33], ids=["more patches than pixels", "fewer"])
def test_eigenfilters_are_scikit_learns_components(size):
    patches = ndimage.gaussian_filter(np.random.default_rng(0).random((300, size, size)), (0, 1, 2))
    basis, u = EigenBasis(widths=(0.5,)).fit(patches), np.linspace(-1, 1, size)
    faded = (patches * np.exp(-(u**2 + u[:, None] ** 2) / 0.5)).reshape(300, -1)
    expected = faded @ PCA(10, svd_solver="full").fit(faded).components_.T
    np.testing.assert_allclose(abs(basis.transform(patches)[:, 0]), abs(expected), atol=1e-8)


@pytest.mark.parametrize("alignment", ["sign", "procrustes"])
def test_aligned_components_agree_with_the_previous_width(alignment, toy_parts):
    basis = EigenBasis(alignment=alignment).fit(toy_parts.patches)
    components = basis.kernels_ / basis.envelopes_[:, None]
    assert (np.sum(components[1:] * components[:-1], axis=(2, 3)) >= 0).all()


def test_centred_responses_have_no_mean(toy_parts):
    np.testing.assert_allclose(
        EigenBasis(centred=True).fit_transform(toy_parts.patches).mean(axis=0), 0, atol=1e-10
    )


def test_gabor_kernels_are_scikit_images():
    ours = GaborBasis((0.4,), (0.25,)).fit(np.zeros((1, 33, 33))).kernels_[0, 0]
    theirs = gabor_kernel(0.4 / (2 * np.pi), sigma_x=4, sigma_y=4, n_stds=4).real
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("turn", range(4))
def test_a_grating_excites_its_own_direction(turn):
    grating = np.cos(0.5 * (X * np.cos(turn * np.pi / 4) + Y * np.sin(turn * np.pi / 4)) + 1)
    assert GaborBasis(phase="magnitude").fit_transform(grating[None])[0, -1].argmax() == turn


def blobs(angle):
    z = (X + 1j * Y) * np.exp(1j * angle)
    return sum(a * np.exp(-(abs(z - c) ** 2) / 18) for a, c in [(1, 2 + 1j), (-0.6, -3 + 2j), (0.8, 1 - 4j)])


@pytest.mark.parametrize("angle", [0.37, 1.9, 4.0])
def test_invariants_ignore_a_generic_turn(angle):
    before, after = InvariantBasis((0.15,), "raw").fit_transform([blobs(0), blobs(angle)])[:, 0]
    np.testing.assert_allclose(after, before, rtol=1e-5)
    assert abs(before).min() > 1e-7


def test_invariants_of_a_cubic_in_closed_form():
    # At the origin, L_x = 1 after smoothing and L_xxx = 6a, in units of the width.
    sigma, a = 2.4, 0.01
    patch = (1 - 3 * a) * X / sigma + a * (X / sigma) ** 3
    found = InvariantBasis((0.15,), "raw").fit_transform(patch[None])[0, 0]
    np.testing.assert_allclose(found, [0, 1, 0, 0, 0, 0, 0, 0, 6 * a], atol=1e-7)


def test_only_five_and_seven_flip_in_a_mirror():
    before, after = InvariantBasis().fit_transform([blobs(0), blobs(0)[:, ::-1]])
    np.testing.assert_allclose(after, before * [1, 1, 1, 1, 1, -1, 1, -1, 1], atol=1e-6)


def test_a_width_too_small_to_sample_is_refused():
    with pytest.raises(ValueError, match="cannot be sampled"):
        InvariantBasis(unit=1).fit(np.zeros((2, 33, 33)))


def test_angle_histograms_equal_a_direct_sum():
    patch = ndimage.gaussian_filter(np.random.default_rng(0).random((33, 33)), 1)
    gy, gx = (ndimage.convolve(patch, gaussian_kernel_2d(1, order, 2)) for order in ((1, 0), (0, 1)))
    edge, expected = np.cos(np.pi / 4), np.zeros((3, 3, 8))
    for row, column, k in np.ndindex(expected.shape):
        dx, dy = X - 6 * (column - 1), Y - 6 * (row - 1)
        weight = np.exp(-(dx**2 + dy**2) / (2 * (6 / 2.2) ** 2)) * (np.maximum(abs(dx), abs(dy)) <= 6)
        share = (np.cos(np.arctan2(gy, gx) - k * np.pi / 4) - edge).clip(0)
        expected[row, column, k] = np.sum(weight * share * np.hypot(gx, gy) ** 0.5)
    found = HistogramBasis(widths=(1,), spacings=(6,)).fit_transform(patch[None])[0, 0]
    np.testing.assert_allclose(found**2, expected.ravel() / expected.sum(), atol=3e-5)


@pytest.mark.parametrize("cue", ["angle", "curvature"])
def test_histograms_ignore_gain_and_offset(cue, toy_parts):
    basis = HistogramBasis(cue).fit(toy_parts.patches)
    np.testing.assert_allclose(
        basis.transform(0.5 * toy_parts.patches + 0.3), basis.transform(toy_parts.patches), atol=1e-3
    )


def test_tone_and_strength_count_what_they_say():
    tone = HistogramBasis("tone").fit_transform(np.full((1, 33, 33), 3 / 7)).reshape(-1, 8)
    assert (tone.argmax(axis=1) == 3).all()
    gentle, steep = HistogramBasis("strength").fit_transform([0.5 + X / 1000, 0.5 + X / 33]).reshape(2, -1, 8)
    assert (gentle.argmax(axis=1) < steep.argmax(axis=1)).all()


def test_zero_mean_gabor_kernels_ignore_brightness_and_keep_their_stripes():
    grating = 0.1 * np.cos(0.5 * X)
    plain, lifted = GaborBasis(zero_mean=True).fit_transform([grating, grating + 0.5])
    np.testing.assert_allclose(lifted, plain, atol=1e-12)
    assert plain[-1, 0] == pytest.approx(0.05, rel=0.05)


@pytest.mark.parametrize(("count", "rank"), [(30, 30), (150, 150), (150, 4), (150, 0), (400, 200)])
def test_principal_components_equal_the_svd_at_any_size_and_rank(count, rank):
    random = np.random.default_rng(count + rank)
    rows = random.normal(size=(count, rank)) @ random.normal(size=(rank, 225))
    expected = np.linalg.svd(rows)[2][:10] * (np.arange(10) < rank)[:, None]
    np.testing.assert_allclose(np.abs(principal_components(rows, 10)), np.abs(expected), atol=1e-8)
