"""BSDS500: natural photos, each with the boundaries that several people drew."""

from pathlib import Path

import numpy as np
from scipy.io import loadmat

from ..io.images import read_pixels
from ..sampling import evenly
from .cache import fetch
from .labelled import Examples, PixelData

NOTE = (
    "Several people outlined the things in each photo (Martin et al. 2001; Arbeláez et al. 2011). "
    "They disagree about detail, and leave out most texture, shadows and highlights."
)


def read_boundaries(path: Path) -> np.ndarray:
    """(annotators, H, W) booleans from one of the set's ``.mat`` files."""
    return np.array([person["Boundaries"][0, 0] > 0 for person in loadmat(path)["groundTruth"][0]])


def load_bsds500(train: int | None = None, test: int | None = None, held_out: str = "test") -> PixelData:
    """At most so many training photos, and photos of the split ``held_out``: "test" or "val"."""
    root = fetch("bsds500") / "BSDS500" / "data"

    def split(name: str, count: int | None) -> Examples:
        photos = evenly(sorted((root / "images" / name).glob("*.jpg")), count, 0.5)
        truths = [root / "groundTruth" / name / f"{photo.stem}.mat" for photo in photos]
        return Examples(list(map(read_pixels, photos)), list(map(read_boundaries, truths)))

    return PixelData("BSDS500", NOTE, split("train", train), split(held_out, test))
