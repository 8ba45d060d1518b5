"""Check that labels and photos can give the views that are asked for."""

import numpy as np
import pandas as pd

from ..io.images import image_shape
from ..io.marks import COLUMNS

PATCH_SIZES = range(15, 130, 2)


def first_row(annotations: pd.DataFrame, column: str, value: object) -> str:
    return annotations.loc[annotations[column] == value, "where"].iloc[0]


def check_patch_size(size: object) -> None:
    """Refuse a side that is not one of `PATCH_SIZES`."""
    if not isinstance(size, int | np.integer) or size not in PATCH_SIZES:
        raise ValueError(
            f"patch_size must be a whole number, odd, from 15 to {PATCH_SIZES[-1]}; got {size!r}"
        )


def refuse_small(what: object, shape: tuple[int, ...], size: int) -> None:
    """Refuse a photo, of this ``shape`` at working size, that cannot hold a patch."""
    if min(shape[:2]) < size:
        raise ValueError(f"{what} is {shape[1]} × {shape[0]} at working size: smaller than a patch of {size}")


def refuse_scarce(annotations: pd.DataFrame, fewest_views: int) -> None:
    """Name the parts that have too few views."""
    views = annotations.loc[annotations.visible, COLUMNS]
    scarce = views.drop_duplicates().part.value_counts().loc[lambda counts: counts < fewest_views]
    if len(scarce):
        names = ", ".join(f"{part!r} ({count})" for part, count in scarce.head(8).items())
        raise ValueError(
            f"{first_row(annotations, 'part', scarce.index[0])}: too few views to train on for {names}. "
            f"Label each part at least {fewest_views} times, or remove it"
        )


def box_advice(annotations: pd.DataFrame, patch_size: int, working_size: int) -> str:
    """What to change if the shapes that were drawn are far from the patch size; else nothing."""
    drawn = annotations.dropna(subset="box")
    if drawn.empty:
        return ""
    longest = drawn.image.map({image: max(image_shape(image)) for image in set(drawn.image)})
    typical = (drawn.box * (working_size / longest).clip(upper=1)).median()
    if not typical or 0.5 <= typical / patch_size <= 2:
        return ""
    options = [f"patch_size {min(PATCH_SIZES, key=lambda size: abs(size - typical))}"]
    if typical > patch_size:
        options.insert(0, f"working_size {max(64, round(patch_size * (longest / drawn.box).median()))}")
    return (
        f"Your boxes are about {typical:.0f} pixels across at working size, but a patch is {patch_size}. "
        f"To match them, try {' or '.join(options)}."
    )
