"""Local evidence for an edge: changes of brightness, colour and texture at several scales."""

import numpy as np

from ..filters.jets import smooth
from .channels import (
    coarsen,
    gradient_size,
    gradient_tensor,
    oriented_energies,
    refine,
    soft_bins,
)

SCALES = (0.7, 1.4, 2.8, 5.6)
HISTOGRAM_SCALES = (2, 4, 8)
PLAIN_CUES = (("brightness", 1.4), ("brightness", 5.6), ("colour", 2.8))


def _planes(lab: np.ndarray, kind: str) -> np.ndarray:
    return {"brightness": lab[:1], "colour": 2 * lab[1:]}[kind]


def gradient_cue(lab: np.ndarray, kind: str, sigma: float) -> np.ndarray:
    """(H, W): the size of the "brightness" or "colour" gradient of `lab_planes`, at one scale."""
    return gradient_size(_planes(lab, kind), sigma)


def plain_cues(lab: np.ndarray) -> dict[str, np.ndarray]:
    """The three (H, W) cues of the lecture's model, by name: few enough to count jointly."""
    return {f"{kind} {sigma}": gradient_cue(lab, kind, sigma) for kind, sigma in PLAIN_CUES}


def relative_hues(lab: np.ndarray) -> np.ndarray:
    """(2, H, W): colour about the image's mean, in units of its spread, so that drab scenes count too."""
    centred = lab[1:] - lab[1:].mean(axis=(1, 2), keepdims=True)
    return centred / (centred.std() + 0.01)


def _histogram_tensors(lab: np.ndarray) -> dict[str, np.ndarray]:
    """How fast the local histograms of brightness, colour, texture and contrast change.

    The gradient of a histogram's square root compares the two sides of a pixel, as a chi-squared
    test between two half-discs does, without having to try each direction.
    """
    red, yellow = (soft_bins(hue, -2, 2, 4) for hue in relative_hues(lab))
    energies = np.concatenate([oriented_energies(lab[0], sigma) for sigma in (0.7, 1.5)])
    texture = np.concatenate([energies, np.full(lab[:1].shape, 0.04)])  # the last bin stands for "flat"
    groups = {
        "brightness": soft_bins(lab[0], 0, 1, 8),
        "colour": (red[:, None] * yellow).reshape(-1, *lab.shape[1:]),
        "texture": 10 * texture / texture.sum(axis=0),
        "contrast": soft_bins(np.log(energies[:4].sum(axis=0) + 0.004), -5, -1, 6),
    }
    tensors = {}
    for name, planes in groups.items():
        half = coarsen(planes, 2)
        for scale in HISTOGRAM_SCALES:
            tensor = gradient_tensor(np.sqrt(smooth(half, 0.4 * scale) + 0.01), 0.3 * scale)
            tensors[f"{name} histogram {scale}"] = refine(0.3 * tensor, 2, lab.shape)
    return tensors


def local_cues(lab: np.ndarray) -> dict[str, np.ndarray]:
    """(H, W) cues by name: each kind of change across the local edge.

    Square roots are taken, because the discriminant filter suits cues without long tails.
    """
    tensors = {f"brightness {s}": gradient_tensor(_planes(lab, "brightness"), s) for s in SCALES}
    tensors |= {f"colour {s}": gradient_tensor(_planes(lab, "colour"), s) for s in SCALES[1:]}
    tensors |= _histogram_tensors(lab)
    # Kinds of change vote on one direction for the edge, which enters as twice its angle.
    xx, xy, yy = smooth(sum(t for name, t in tensors.items() if name.endswith((" 1.4", " 2.8", " 4"))), 1.5)
    cosine, sine = np.stack([xx - yy, 2 * xy]) / (np.hypot(xx - yy, 2 * xy) + 1e-9)
    return {
        name: np.sqrt(np.sqrt((xx + yy) / 2 + 1e-8 + cosine * (xx - yy) / 2 + sine * xy))
        for name, (xx, xy, yy) in tensors.items()
    }
