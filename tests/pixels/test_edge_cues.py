import itertools

import numpy as np
import pytest
from scipy import ndimage
from skimage import data

from discfilt_lib.pixels.channels import blur_widely, gradient_size, lab_planes, oriented_energies, refine
from discfilt_lib.pixels.edge_context import merge_regions
from discfilt_lib.pixels.edge_cues import local_cues
from discfilt_lib.pixels.thinning import ridges


def test_gradient_size_and_wide_blur_agree_with_scipy():
    image = data.camera()[100:228, 200:328] / 255
    expected = 2 * ndimage.gaussian_gradient_magnitude(image, 2)
    np.testing.assert_allclose(gradient_size(image[None], 2), expected, atol=1e-3)
    inside = np.s_[24:-24, 24:-24]
    np.testing.assert_allclose(
        blur_widely(image, 8)[inside], ndimage.gaussian_filter(image, 8)[inside], atol=0.015
    )


def test_refining_recovers_a_plane():
    y, x = np.indices((9, 13))
    np.testing.assert_allclose(refine((2 * x - y)[::4, ::4], 4, (9, 13)), 2 * x - y)


@pytest.mark.parametrize("turn", range(4))
def test_a_grating_excites_its_own_direction_most(turn):
    y, x = np.indices((40, 40))
    grating = np.sin(x * np.cos(turn * np.pi / 4) + y * np.sin(turn * np.pi / 4))
    assert oriented_energies(grating, 1).mean(axis=(1, 2)).argmax() == turn


def test_a_change_of_texture_alone_shows_in_the_texture_cue():
    y, x = np.indices((96, 96))
    cues = local_cues(lab_planes(0.5 + 0.2 * np.sin(1.5 * np.where(x < 48, x, y))))
    across = cues["texture histogram 4"][48]
    assert abs(across.argmax() - 48) <= 2
    assert across[48] > 3 * across[[20, 76]].max()


def test_ridges_follow_a_crest_and_ignore_flat_ground():
    y, x = np.indices((80, 80)) - 40
    offset = 0.6 * x + 0.8 * y
    inside = np.s_[25:55, 25:55]
    crest = (ridges(np.exp(-(offset**2) / 8)) & (abs(offset) < 2.5))[inside]
    assert np.abs(offset[inside][crest]).max() < 0.7
    assert ndimage.label(~crest)[1] == 2
    assert not ridges(np.full((20, 20), 0.3)).any()
    tied = np.tile(np.exp(-((np.arange(30) - 14.5) ** 2) / 8), (10, 1))
    assert (ridges(tied).sum(axis=1) == 1).all()


@pytest.mark.parametrize("seed", range(5))
def test_merging_equals_a_search_over_all_borders(seed):
    rng = np.random.default_rng(seed)
    pairs = np.array(
        [p for p in itertools.combinations(range(9), 2) if p[1] == p[0] + 1 or rng.random() < 0.3]
    )
    lengths, areas = rng.integers(1, 9, len(pairs)), rng.integers(1, 50, 9)
    totals = lengths * rng.random(len(pairs))
    owner, expected = np.arange(9), np.zeros((len(pairs), 4))
    for _ in range(8):
        sides = np.sort(owner[pairs], axis=1)
        borders = {(a, b): (sides == (a, b)).all(axis=1) for a, b in sides if a != b}
        strength, (a, b) = min((totals[on].sum() / lengths[on].sum(), key) for key, on in borders.items())
        sizes = sorted(areas[owner == side].sum() for side in (a, b))
        expected[borders[a, b]] = strength, lengths[borders[a, b]].sum(), *sizes
        owner[owner == b] = a
    np.testing.assert_allclose(merge_regions(pairs, lengths, totals, areas).T, expected)
