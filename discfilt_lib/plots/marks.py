"""Mark parts on a photo, with rings that leave the point itself in view."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from .styles import PALETTE

_COLOURS = (PALETTE[4], PALETTE[5], "#F0E442", PALETTE[3], "#5FD3A9", "#FFFFFF", "#FF8A50")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_OUTLINE = [withStroke(linewidth=2.4, foreground="black")]


def draw_parts(ax: Axes, rows: pd.DataFrame, parts: Sequence[str], size: float = 9) -> None:
    """A ring at each row of a table, with its part's number, from 1, beside it. A part keeps its colour.

    If the rows are of several objects, each number is followed by its object's, raised.
    """
    objects = np.unique(rows.get("object", [0] * len(rows)), return_inverse=True)[1]
    names = list(parts)
    points = ax.transData.transform(rows[["x", "y"]].to_numpy(float))
    for row, point, rank in zip(rows.itertuples(), points, objects):
        number = names.index(row.part)
        look: dict[str, Any] = {"color": _COLOURS[number % len(_COLOURS)], "path_effects": _OUTLINE}
        ax.plot(row.x, row.y, "o", ms=size, mfc="none", mew=1.2, scalex=False, scaley=False, **look)
        # The number goes on the side away from the other rings.
        away = np.sum(
            (point - points) / (1 + np.sum((point - points) ** 2, axis=1, keepdims=True)) ** 1.5, axis=0
        )
        offset = 1.25 * size * (away / np.linalg.norm(away) if away.any() else np.array([0.7, 0.7]))
        reach = point + 1.7 * offset * ax.figure.dpi / 72  # which must stay in the picture
        offset = np.where((reach < ax.bbox.min) | (reach > ax.bbox.max), -offset, offset)
        place: dict[str, Any] = {
            "xytext": tuple(offset),
            "textcoords": "offset points",
            "ha": "center",
            "va": "center",
        }
        ax.annotate(
            str(number + 1) + (str(rank + 1).translate(_RAISED) if objects.any() else ""),
            (row.x, row.y),
            fontsize=size - 1,
            weight="bold",
            in_layout=False,
            **place,
            **look,
        )
