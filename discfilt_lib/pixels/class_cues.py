"""Cues for a pixel's class. Regions change slowly, so cues are kept for every second row and column."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..checks import (
    check,
    list_of,
    one_of,
)
from ..filters.arrays import as_image
from ..filters.jets import smooth
from .channels import coarsen, gradient_size, lab_planes, oriented_energies, soft_bins

STEP = 2
SCALES = (0.7, 1.5, 3)  # of the texture filters, in pixels
WINDOWS = (3, 10)  # over which their responses are averaged
LAB = ("lightness", "green-red", "blue-yellow")
FAMILIES = ("colour", "texture", "invariant", "position")
PLAIN_CUES = {
    "colour": ("lightness 2", "green-red 2", "blue-yellow 2"),
    "texture": ("energy 0.7 over 3", "energy 3 over 10"),
}
Cues = dict[str, np.ndarray]


def _blur(planes: np.ndarray, sigma: float) -> np.ndarray:
    return smooth(planes, sigma / STEP)


def _colour(coarse: np.ndarray) -> Cues:
    return {f"{name} {w}": plane for w in (2, 8) for name, plane in zip(LAB, _blur(coarse, w))}


def _texture(lab: np.ndarray, coarse: np.ndarray, energies: Cues) -> Cues:
    cues = {}
    for name, energy in energies.items():
        total = energy.sum(axis=0) + 0.002
        cues[f"energy {name}"] = np.log(total)
        cues |= {f"share at {45 * turn} degrees {name}": part / total for turn, part in enumerate(energy)}
    for sigma in (1, 3):
        change = coarsen(gradient_size(lab[1:], sigma), STEP)
        cues |= {f"colour energy {sigma} over {w}": np.log(_blur(change, w) + 0.0005) for w in WINDOWS}
    colours = _blur(coarse, 2)
    for w in (8, 20):
        variances = np.abs(_blur(colours**2, w) - _blur(colours, w) ** 2)
        cues |= {f"spread of {name} over {w}": plane for name, plane in zip(LAB, np.log(variances + 1e-5))}
    return cues


def _invariant(image: ArrayLike, lab: np.ndarray, energies: Cues) -> Cues:
    """Ratios and ranks, which the light's strength and colour, or a turn, change little."""
    lightness = coarsen(lab[0], STEP)
    cues = {}
    for name, energy in energies.items():
        total = energy.sum(axis=0)
        cues[f"contrast {name}"] = np.log(total / (_blur(lightness, float(name.split()[-1])) + 0.03) + 0.005)
        cues[f"directedness {name}"] = energy.std(axis=0) / (total + 0.002)
    pixels = np.broadcast_to(np.atleast_3d(as_image(image)).clip(0, 1), (*lab.shape[1:], 3))
    rgb = coarsen(np.moveaxis(pixels, 2, 0).astype(float), STEP)
    ranks = np.linspace(0, 1, 33)
    for w in (2, 8):
        logs = np.log(_blur(rgb, w) + 0.02)
        logs -= logs.mean(axis=(1, 2), keepdims=True)
        blurred = _blur(lightness, w).round(9)  # so that flat ground has one rank
        cues[f"red over green {w}"], cues[f"green over blue {w}"] = logs[:2] - logs[1:]
        cues[f"relative lightness {w}"] = logs.mean(axis=0)
        cues[f"saturation {w}"] = np.sqrt(logs.std(axis=0) + 1e-6)
        cues[f"lightness rank {w}"] = np.interp(blurred, np.quantile(blurred, ranks), ranks)
    return cues


def _position(lab: np.ndarray) -> Cues:
    y, x = np.meshgrid(*(np.linspace(0, 1, side)[::STEP] for side in lab.shape[1:]), indexing="ij")
    bands = soft_bins(y, 0, 1, 7)[1:]
    return {f"height band {k}": band for k, band in enumerate(bands)} | {"off centre": np.abs(x - 0.5)}


def region_cues(image: ArrayLike, families: Sequence[str] = FAMILIES) -> Cues:
    """The cues of some of `FAMILIES`, by name, each of shape (H / `STEP`, W / `STEP`) rounded up."""
    check("region_cues", list_of(one_of(*FAMILIES)), families=families)
    lab = lab_planes(image)
    coarse = coarsen(lab, STEP)
    energies: Cues = {}
    if {"texture", "invariant"} & set(families):
        for sigma in SCALES:
            energy = coarsen(oriented_energies(lab[0], sigma), STEP)
            energies |= {f"{sigma} over {w}": _blur(energy, w) for w in WINDOWS}
    makers: dict[str, Callable[[], Cues]] = {
        "colour": lambda: _colour(coarse),
        "texture": lambda: _texture(lab, coarse, energies),
        "invariant": lambda: _invariant(image, lab, energies),
        "position": lambda: _position(lab),
    }
    # Rounded, or the discriminant filter would magnify the rounding error in a cue that is constant.
    return {name: cue.round(10) for family in families for name, cue in makers[family]().items()}


def neighbour_cues(posterior: np.ndarray) -> np.ndarray:
    """(7 * classes, h, w) from a first (classes, h, w) posterior: its means around, above and below."""
    near, middle, far, wide = (_blur(posterior, sigma) + 1e-3 for sigma in (4, 12, 32, 24))
    shift = 32 // STEP
    rows = np.arange(1, posterior.shape[1] + 1)[:, None]
    padded = np.pad(middle, ((0, 0), (shift, shift), (0, 0)), "edge")
    all_above = wide.cumsum(axis=1) / rows
    all_below = (wide[:, ::-1].cumsum(axis=1) / rows)[:, ::-1]
    planes = [near, middle, far, padded[:, : -2 * shift], padded[:, 2 * shift :], all_above, all_below]
    return np.sqrt(np.concatenate(planes))
