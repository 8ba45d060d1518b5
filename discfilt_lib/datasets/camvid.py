"""CamVid: street scenes filmed from a car, in the lecture's five classes."""

import numpy as np

from ..io.images import read_pixels
from ..sampling import evenly
from .cache import fetch
from .labelled import Examples, PixelData

CLASSES = ("sky", "road", "vegetation", "building", "other")
# From sky, building, pole, road, pavement, tree, sign, fence, car, pedestrian, cyclist and unlabelled.
GROUPING = np.array([0, 3, 4, 1, 1, 2, 4, 4, 4, 4, 4, -1], np.int8)
NOTE = (
    "People painted each frame (Brostow, Fauqueur and Cipolla; this version by Badrinarayanan, Kendall "
    "and Cipolla). Pavement counts as road here, and poles, signs, fences, cars and people as other. "
    "The painted outlines are coarse: sky seen through a tree is often tree."
)


def load_camvid(train: int | None = None, test: int | None = None, held_out: str = "test") -> PixelData:
    """At most so many training frames, and frames of the split ``held_out``: "test" or "val"."""
    root = fetch("camvid") / "CamVid"

    def split(name: str, count: int | None) -> Examples:
        frames = evenly(sorted((root / name).glob("*.png")), count, 0.5)
        labels = [GROUPING[read_pixels(root / f"{name}annot" / frame.name)] for frame in frames]
        return Examples(list(map(read_pixels, frames)), labels)

    return PixelData("CamVid", NOTE, split("train", train), split(held_out, test), CLASSES)
