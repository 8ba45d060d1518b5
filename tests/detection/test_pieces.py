"""The detector's pieces, each against something independent."""

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import cdist
from skimage import data
from sklearn.linear_model import Ridge

from discfilt_lib.detection.cues import CUES, cell_cues, learn_palette
from discfilt_lib.detection.jittering import GAIN, SHIFT, TURN, ZOOM, jitter
from discfilt_lib.detection.layouts import slide
from discfilt_lib.detection.part_maps import PartFilters, ridge_regression
from discfilt_lib.detection.photo import Covered, Photo
from discfilt_lib.detection.poses import Grid, Pose, fit_pose
from discfilt_lib.detection.presence import RIDGE, Likeness


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_pose_is_recovered_from_some_of_its_points(mirrored):
    shape, pose = np.random.default_rng(0).normal(0, 20, (6, 2)) @ (1, 1j), Pose(3 + 4j, 2j - 1, mirrored)
    fitted = fit_pose(shape, np.r_[np.nan, pose(shape)[1:]], "turn", mirrored)
    np.testing.assert_allclose(fitted.undo(pose(shape)), shape)


def test_a_turned_view_is_the_photo_turned():
    photo = Photo(data.coffee()[:40, :40], 100)
    view = photo.view(Pose(39, 1j), Grid(0, 1, (40, 40)))
    np.testing.assert_allclose(view, np.rot90(photo.pixels), atol=1e-5)


def test_ridge_regression_agrees_with_scikit_learn():
    X, Y = (np.random.default_rng(seed).normal(size=(90, 5)) for seed in (0, 1))
    theirs = Ridge(90 * 0.5 * X.var(axis=0).mean()).fit(X, Y)
    ours = ridge_regression([(X[:30], Y[:30]), (X[30:], Y[30:])], 0.5)
    np.testing.assert_allclose(ours, np.vstack([theirs.coef_.T, theirs.intercept_]), atol=1e-5)


def test_maps_are_the_filters_applied_to_training_features():
    level, photo, pose, grid = (
        PartFilters(2, 3, 3, 1, palette=np.float32([[0.6, 0.3, 0.3, 0.2]])),
        Photo(data.coffee(), 300),
        Pose(150 + 90j, 1j),
        Grid(0, 2, (9, 14)),
    )
    features, _ = level.examples(photo, pose, grid, grid.points.ravel(), np.zeros((0, 2)))
    level.weights = np.random.default_rng(0).normal(size=(features.shape[1] + 1, 2)).astype(np.float32)
    expected = features @ level.weights[:-1] + level.weights[-1]
    np.testing.assert_allclose(level.maps(photo, pose, grid).reshape(2, -1).T, expected, atol=1e-3)


def test_a_layout_prefers_the_part_that_has_company():
    maps = np.zeros((2, 30, 40), np.float32)
    maps[0, 10, 7], maps[1, 12, 13], maps[0, 25, 30] = 0.8, 0.8, 1.2
    peaks, scores, _ = slide(maps, np.array([[-6 - 2j, 6 + 2j]]), 2)
    assert np.unravel_index(peaks[scores.argmax()], (30, 40)) == (11, 10)


def test_a_palette_adds_a_gaussian_of_the_distance_to_each_common_colour():
    view = Photo(data.coffee(), 300), Pose(150 + 90j), Grid(0, 4, (20, 30))
    plain = cell_cues(*view).reshape(-1, CUES)
    palette = learn_palette(plain, np.random.default_rng(0))
    cues = cell_cues(*view, palette=palette).reshape(len(plain), -1)
    np.testing.assert_array_equal(cues[:, :CUES], plain)
    expected = 0.7 * np.exp(-((cdist(plain[:, -3:], palette[:, :3]) / palette[:, 3]) ** 2))
    np.testing.assert_allclose(cues[:, CUES:], expected, atol=1e-4)
    assert np.median(expected.max(axis=1)) > 0.5


def test_a_judge_for_each_part_is_a_ridge_regression_that_favours_its_own_views():
    random = np.random.default_rng(0)
    views, about = random.normal(size=(120, 4)), np.arange(120)[:, None] % 6 == np.arange(6)
    shows = views[:, :1] > 0
    judge = Likeness.learned(views, shows, 20, random, about)
    kernels = np.exp(-judge.sharpness * cdist(views, judge.centres.astype(float), "sqeuclidean"))
    theirs = Ridge(RIDGE * kernels.var(axis=0).mean() * 120, fit_intercept=False)
    for answers, own in zip(judge(views).T, about.T):
        expected = theirs.fit(kernels, shows[:, 0], sample_weight=1 + 3 * own).predict(kernels)
        np.testing.assert_allclose(answers, expected, atol=1e-3)


def test_a_cover_changes_only_its_discs():
    photo, cover, pose = Photo(data.coffee(), 300), Photo(np.zeros((9, 9)), 9), Pose(150 + 90j, 1j)
    grid = Grid(-20 - 10j, 1, (40, 50))
    view = Covered(photo, np.array([5 + 8j]), 6, cover, Pose(0)).view(pose, grid)
    distance = np.abs(grid.points - (5 + 8j))
    assert not view[distance < 5.5].any()
    np.testing.assert_array_equal(view[distance > 6.5], photo.view(pose, grid)[distance > 6.5])


def test_jitter_turns_resizes_and_shifts_about_the_middle():
    patches, offsets = np.random.default_rng(1).random((4, 15, 15)), np.arange(-7, 8)
    moved, draws = jitter(patches, np.random.default_rng(0)), np.random.default_rng(0).uniform(-1, 1, (5, 4))
    for patch, ours, (dx, dy, turn, zoom, gain) in zip(patches, moved, draws.T):
        at = (offsets + 1j * offsets[:, None]) * np.exp(ZOOM * zoom + 1j * TURN * turn)
        at += 7 * (1 + 1j + SHIFT * (dx + 1j * dy))
        theirs = ndimage.map_coordinates(patch, [at.imag, at.real], order=1, mode="nearest")
        np.testing.assert_allclose(ours, (theirs * np.exp(GAIN * gain)).clip(0, 1), atol=1e-12)
