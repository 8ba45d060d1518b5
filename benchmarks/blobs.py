"""Photos of a plain object, which has many look-alikes: a dark, tapered blob on a pale floor."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy import ndimage

SHAPE = (480, 640)
POINTS = {"nose": 48, "left": 22 - 15j, "right": 22 + 15j, "tail": -48}  # as x + iy, for a length of 100


def render_blobs(folder: Path, count: int, seed: int) -> pd.DataFrame:
    """Write photos of the blob at any angle, and return their label table."""
    random = np.random.default_rng(seed)
    rows, columns = np.indices(SHAPE)
    labels = []
    for number in range(count):
        centre = complex(*random.uniform(80, np.subtract(SHAPE[::-1], 80)))
        factor = random.uniform(0.92, 1.08) * np.exp(2j * np.pi * random.random())
        own = (columns + 1j * rows - centre) / factor
        half_width = 15 + own.real / 8
        is_blob = (own.real / 50) ** 2 + (own.imag / half_width.clip(1)) ** 2 < 1
        tones = ndimage.gaussian_filter(np.where(is_blob, 0.15, random.uniform(0.7, 0.85)), 1.2)
        path = folder / f"blob{seed}_{number}.png"
        Image.fromarray(np.uint8(255 * random.normal(tones, 0.015).clip(0, 1))).save(path)
        for part, point in POINTS.items():
            place = centre + factor * point
            labels.append({"image": str(path), "part": part, "x": place.real, "y": place.imag})
    return pd.DataFrame(labels)
