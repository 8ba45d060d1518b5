"""Turn what users call an image into the floats that filters need."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

LUMA = (0.299, 0.587, 0.114)  # ITU-R BT.601, as in JPEG
DEPTHS = (8, 10, 12, 14, 16)  # the bits that cameras record, whatever the file holds


def as_float(values: ArrayLike) -> np.ndarray:
    """The same values as finite floats: float32 stays float32, all else becomes float64."""
    array = np.asarray(values)
    if array.ndim == 0 and array.dtype.kind in "UO":
        raise ValueError(f"expected an array, got {array}; read a photo with read_image first")
    if array.dtype.kind not in "biuf":
        raise ValueError(f"expected an array of real numbers, got {array.dtype}")
    if array.dtype != np.float32:
        array = array.astype(np.float64, copy=False)
    if not np.isfinite(array).all():
        raise ValueError("the array holds NaN or infinite values; fill or crop them first")
    return array


def white_level(values: np.ndarray) -> int:
    """The value of white in whole-numbered pixels: the top of the least usual depth that holds them all."""
    if values.dtype == np.uint8:
        return 255
    top = values.max(initial=0)
    if top > 65535 or (255 < top < 512 and values.dtype != np.uint16):
        raise ValueError(
            f"the pixels reach {top:g}, which fits no usual depth, so white is unknown; "
            "divide by the value of white, or clip them to 255"
        )
    return next(2**bits - 1 for bits in DEPTHS if top < 2**bits)


def as_unit_float(values: ArrayLike) -> np.ndarray:
    """Intensities as floats in [0, 1]: integers are divided by their `white_level`, and floats are kept."""
    array = np.asarray(values)
    return array / white_level(array) if array.dtype.kind in "iu" else as_float(array)


def as_image(image: ArrayLike) -> np.ndarray:
    """An (H, W) or (H, W, 3) image in [0, 1]; an alpha channel is laid over white.

    Floats that are whole numbers beyond 1 were cast from an integer image, and are read as that image.
    """
    array = as_unit_float(image)
    if array.max(initial=0) > 1 and array.min() >= 0 and (array == np.rint(array)).all():
        array = array.astype(float) / white_level(array)
    if array.size == 0 or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (1, 3, 4))):
        raise ValueError(f"expected an (H, W) or (H, W, 3) image, got shape {array.shape}")
    if array.ndim == 2 or array.shape[2] == 3:
        return array
    if array.shape[2] == 1:
        return array[..., 0]
    return array[..., :3] * array[..., 3:] + (1 - array[..., 3:])


def check_intensities(values: np.ndarray) -> np.ndarray:
    """Refuse floats on another scale than [0, 1], where absolute brightness matters. Overshoot passes."""
    if not -1 <= values.min() <= values.max() <= 2:
        raise ValueError(
            f"intensities must run from 0 to 1, but these run from {values.min():g} to {values.max():g}; "
            "divide by the value of white"
        )
    return values


def to_grey(image: ArrayLike) -> np.ndarray:
    """The (H, W) brightness of a grey or colour image, in [0, 1]."""
    array = np.asarray(image)
    if array.dtype == np.uint8 and array.shape[2:] == (3,):  # a float copy of all three colours is huge
        return np.einsum("yxc,c->yx", array, np.divide(LUMA, 255))
    array = as_image(array)
    return (
        array
        if array.ndim == 2
        else array[..., 0] * LUMA[0] + array[..., 1] * LUMA[1] + array[..., 2] * LUMA[2]
    )


def shrunk_shape(shape: tuple[int, ...], longest_side: int) -> tuple[int, int]:
    """The (rows, columns) of an image once no side exceeds ``longest_side``."""
    scale = min(1.0, longest_side / max(shape[:2]))
    return max(1, round(shape[0] * scale)), max(1, round(shape[1] * scale))


def shrink(image: np.ndarray, longest_side: int) -> np.ndarray:
    """Antialias and shrink a float image so that no side exceeds ``longest_side``; never enlarge."""
    rows, columns = shrunk_shape(image.shape, longest_side)
    if (rows, columns) == image.shape[:2]:
        return image
    if image.ndim == 3:
        return np.dstack([shrink(channel, longest_side) for channel in np.moveaxis(image, 2, 0)])
    resized = Image.fromarray(image.astype(np.float32)).resize((columns, rows), Image.Resampling.BILINEAR)
    return np.asarray(resized).astype(image.dtype)


def rescale_points(xy: np.ndarray, from_shape: tuple[int, ...], to_shape: tuple[int, ...]) -> np.ndarray:
    """Move (N, 2) points, given as (x, y) with integers at pixel centres, to a resized image."""
    return (xy + 0.5) * (to_shape[1] / from_shape[1], to_shape[0] / from_shape[0]) - 0.5


def tents(position: np.ndarray, bins: int) -> np.ndarray:
    """Share each value in [0, 1] between the two nearest of ``bins`` evenly spaced bins."""
    distances = np.subtract.outer(np.arange(bins, dtype=np.float32), position.clip(0, 1) * (bins - 1))
    return (1 - abs(distances)).clip(0, 1)


def refine(planes: np.ndarray, step: int, shape: tuple[int, ...]) -> np.ndarray:
    """Interpolate (..., h, w) planes, which hold every ``step``-th row and column, to ``shape``."""
    if step == 1:
        return planes[..., : shape[-2], : shape[-1]]
    down, across = (
        tents(np.arange(new, dtype=planes.dtype) / step / max(old - 1, 1), old)
        for new, old in zip(shape[-2:], planes.shape[-2:])
    )
    return down.T @ planes @ across
