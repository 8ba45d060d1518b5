"""Draw photos with their labels, patches, kernels and detections."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..filters.arrays import as_image, shrink
from ..io.images import read_pixels
from .images import show_image
from .styles import literal


def short(name: str, most: int = 22) -> str:
    """A part's name as a label that cannot crowd a figure out."""
    return literal(name if len(name) <= most else f"{name[: most - 1]}…")


def show_photo(ax: Axes, photo: str | np.ndarray, title: str = "", longest_side: int = 800) -> None:
    """Draw a photo, or the file of one, in its own coordinates."""
    pixels = read_pixels(photo) if isinstance(photo, str) else photo
    rows, columns = pixels.shape[:2]
    step = max(1, max(rows, columns) // 2048)  # a float copy of a large photo is huge
    shown = shrink(as_image(pixels[::step, ::step]), longest_side).clip(0, 1)
    extent = -0.5, columns - 0.5, rows - 0.5, -0.5
    show_image(ax, shown, title, extent=extent, vmin=0, vmax=1, cmap="gray")


def zoom_to(ax: Axes, points: pd.DataFrame, margin: float = 0.25) -> None:
    """Crop a photo to the square around some points, with a margin that is a share of their spread."""
    left, right = ax.get_xlim()
    bottom, top = ax.get_ylim()
    low = points[["x", "y"]].min().to_numpy()
    high = points[["x", "y"]].max().to_numpy()
    x, y = (low + high) / 2
    half = max((high - low).max(), (right - left) / 12) * (0.5 + margin)
    ax.set(xlim=(max(x - half, left), min(x + half, right)), ylim=(min(y + half, bottom), max(y - half, top)))


def mosaic(tiles: np.ndarray, each_scaled: bool = False) -> np.ndarray:
    """Join (rows, columns, h, w) tiles with blank gutters. ``each_scaled`` brings each to a peak of 1."""
    if each_scaled:
        tiles = tiles / np.abs(tiles).max(axis=(2, 3), keepdims=True).clip(1e-12)
    padded = np.pad(tiles.astype(float), ((0, 0), (0, 0), (1, 1), (1, 1)), constant_values=np.nan)
    return np.hstack(list(np.hstack(list(padded))))


def show_tiles(
    ax: Axes, tiles: np.ndarray, rows: Sequence[str] = (), columns: Sequence[str] = (), signed: bool = False
) -> None:
    """Draw (rows, columns, p, p) patches in [0, 1] or, if ``signed``, kernels each scaled to its peak."""
    show_image(ax, mosaic(tiles, signed), signed=signed, interpolation="nearest", vmin=-int(signed), vmax=1)
    pitch = tiles.shape[-1] + 2
    ax.set_yticks(pitch * (np.arange(len(rows)) + 0.5), rows)
    ax.set_xticks(pitch * (np.arange(len(columns)) + 0.5), columns)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
