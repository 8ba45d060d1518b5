"""The detector's pieces, each against something independent."""

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import cdist
from skimage import data
from skimage.transform import SimilarityTransform
from sklearn.linear_model import Ridge

from discfilt_lib.detection.alignment import fit_pose, procrustes
from discfilt_lib.detection.features import cell_features
from discfilt_lib.detection.part_maps import RIDGE, PartFilters
from discfilt_lib.detection.patch_model.jittering import GAIN, SHIFT, TURN, ZOOM, jitter
from discfilt_lib.detection.photo import Photo
from discfilt_lib.detection.poses import Candidate, Grid, Pose
from discfilt_lib.detection.search import STRAYED, slide
from discfilt_lib.detection.shape import beliefs
from discfilt_lib.detection.suppression import suppress
from discfilt_lib.detection.verification import KernelClassifier

SHAPE = np.random.default_rng(0).normal(0, 20, (6, 2)) @ (1, 1j)


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_pose_is_recovered_from_some_of_its_points(mirrored):
    pose = Pose(3 + 4j, 2j - 1, mirrored)
    fitted = fit_pose(SHAPE, np.r_[np.nan, pose(SHAPE)[1:]], "rotation", mirrored)
    np.testing.assert_allclose(fitted.undo(pose(SHAPE)), SHAPE)


@pytest.mark.parametrize("seed", range(5))
def test_the_angle_of_noisy_points_is_that_of_least_squares(seed):
    points = Pose(9j, 2j - 1)(SHAPE) + np.random.default_rng(seed).normal(0, 5, (6, 2)) @ (1, 1j)
    theirs = SimilarityTransform.from_estimate(*(each.view(float).reshape(-1, 2) for each in (SHAPE, points)))
    assert np.angle(fit_pose(SHAPE, points, "rotation").factor) == pytest.approx(theirs.rotation)


def test_copies_of_one_shape_are_laid_exactly_on_each_other():
    poses = [Pose(5), Pose(9j, 2j), Pose(-4, -0.5, mirrored=True)]
    objects = np.array([pose(SHAPE) for pose in poses])
    first, *others = map(Pose.undo, procrustes(objects, "mirror"), objects)
    np.testing.assert_allclose(others, [first, first])


def test_a_rotated_view_is_the_photo_rotated():
    photo = Photo(data.coffee()[:40, :40], 100)
    view = photo.view(Pose(39, 1j), Grid(0, 1, (40, 40)))
    np.testing.assert_allclose(view, np.rot90(photo.pixels), atol=1e-5)


def test_part_filters_are_a_ridge_regression_up_to_one_factor():
    random = np.random.default_rng(0)
    features = random.normal(size=(90, 5))
    targets = np.exp(-((features[:, :2] - 1) ** 2))
    theirs = Ridge(90 * RIDGE * features.var(axis=0).mean()).fit(features, targets)
    ratios = PartFilters(1, 1, 1).fit(features, targets).weights / np.vstack(
        [theirs.coef_.T, theirs.intercept_]
    )
    np.testing.assert_allclose(ratios, ratios[0, 0], rtol=1e-4)


def test_maps_are_the_filters_applied_to_training_features():
    filters = PartFilters(2, octaves=1, cells=3)
    view = Photo(data.coffee(), 300), Pose(150 + 90j, 1j)
    grid = Grid(0, 2, (9, 14))
    features = filters.features(*view, np.r_[grid.points.ravel(), 28 + 18j])[:-1]  # with the maps' own margin
    filters.weights = np.random.default_rng(0).normal(size=(features.shape[1] + 1, 2)).astype(np.float32)
    expected = features @ filters.weights[:-1] + filters.weights[-1]
    np.testing.assert_allclose(filters.maps(*view, grid).reshape(2, -1).T, expected, atol=1e-3)


def test_a_palette_adds_a_gaussian_of_the_distance_to_each_colour():
    view = Photo(data.coffee(), 300), Pose(150 + 90j), Grid(0, 4, (20, 30))
    plain = cell_features(*view).reshape(600, -1)
    palette = np.c_[plain[::100, -3:], np.linspace(0.1, 0.4, 6)]
    features = cell_features(*view, palette=palette).reshape(600, -1)
    expected = 0.7 * np.exp(-((cdist(plain[:, -3:], palette[:, :3]) / palette[:, 3]) ** 2))
    np.testing.assert_allclose(features, np.c_[plain, expected], atol=1e-4)


def test_sliding_agrees_with_shifting_each_map():
    random = np.random.default_rng(0)
    maps = random.random((3, 12, 15), np.float32)
    offsets = random.integers(-4, 5, (2, 3, 2))
    lenient = np.maximum(maps, STRAYED * ndimage.maximum_filter(maps, (1, 3, 3)))
    expected = [[ndimage.shift(m, -move, order=0) for m, move in zip(lenient, layout)] for layout in offsets]
    np.testing.assert_allclose(slide(maps, offsets @ (1j, 1)), np.mean(expected, axis=1), atol=1e-6)


def test_beliefs_under_gaussian_maps_have_the_means_of_the_exact_posterior():
    grid = Grid(-40 - 40j, 0.5, (161, 161))
    mean = np.array([-10, 0, 10 + 0j])
    seen = np.array([-6 + 3j, 2 - 1j, 0])
    precisions = np.array([1 / 4, 1 / 9, 0])  # the third part is hidden
    covariance = np.kron(9 * np.eye(3) + 16, np.eye(2))
    logs = -precisions[:, None, None] * abs(grid.points - seen[:, None, None]) ** 2 / 2
    found = (beliefs(logs, grid, mean, covariance) * grid.points).sum(axis=(1, 2))
    prior = np.linalg.inv(covariance)
    exact = np.linalg.solve(
        prior + np.diag(precisions.repeat(2)), prior @ mean.view(float) + (precisions * seen).view(float)
    )
    np.testing.assert_allclose(found, exact.view(complex), atol=0.15)


def test_the_kernel_classifier_knows_its_parts_and_answers_nothing_far_from_them():
    random = np.random.default_rng(0)
    kinds = np.arange(300) % 3
    features = 4 * np.eye(3)[kinds] + random.normal(0, 0.3, (300, 3))
    classifier = KernelClassifier.fit(features, np.eye(3)[kinds, :2], random)
    answers = classifier(np.float32([[4, 0, 0], [0, 4, 0], [0, 0, 4], [40, 0, 0]]))
    np.testing.assert_allclose(answers, [[1, 0], [0, 1], [0, 0], [0, 0]], atol=0.1)


def test_suppression_keeps_the_best_at_each_place():
    def candidate(place, score):
        return Candidate(Pose(place), np.ones(6, bool), SHAPE + place, 60, np.zeros(2), score)

    candidates = [candidate(2, 0.8), candidate(300, 0.7), candidate(0, 0.9), candidate(3j, 0.75)]
    assert [kept.score for kept in suppress(candidates, 0.3)] == [0.9, 0.7]
    assert [kept.score for kept in suppress(candidates, 0.3, rivals=2)] == [0.9, 0.8, 0.7]


def test_jitter_turns_resizes_and_shifts_about_the_middle():
    patches, offsets = np.random.default_rng(1).random((4, 15, 15)), np.arange(-7, 8)
    moved, draws = jitter(patches, np.random.default_rng(0)), np.random.default_rng(0).uniform(-1, 1, (5, 4))
    for patch, ours, (dx, dy, turn, zoom, gain) in zip(patches, moved, draws.T):
        at = (offsets + 1j * offsets[:, None]) * np.exp(ZOOM * zoom + 1j * TURN * turn)
        at += 7 * (1 + 1j + SHIFT * (dx + 1j * dy))
        theirs = ndimage.map_coordinates(patch, [at.imag, at.real], order=1, mode="nearest")
        np.testing.assert_allclose(ours, (theirs * np.exp(GAIN * gain)).clip(0, 1), atol=1e-12)
