"""What a kernel sees where it hangs over the edge of an image."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..checks import (
    check,
    one_of,
)

# The names are those of scipy.ndimage, with NumPy's beside them. Each comment extends the row a b c.
BORDERS: dict[str, Any] = {
    "reflect": "symmetric",  # b a | a b c | c b
    "mirror": "reflect",  # c b | a b c | b a
    "nearest": "edge",  # a a | a b c | c c
    "wrap": "wrap",  # b c | a b c | a b
    "constant": "constant",  # 0 0 | a b c | 0 0
    "valid": None,  # nothing is invented, and the result shrinks
}


def extend(image: np.ndarray, kernel_shape: Sequence[int], border: str) -> np.ndarray:
    """Pad an array just enough that a kernel fits over each of its samples; "valid" pads nothing."""
    check("a convolution", one_of(*BORDERS), border=border)
    if image.size == 0 or 0 in kernel_shape:
        raise ValueError("cannot convolve with an empty image or an empty kernel")
    if border != "valid":
        return np.pad(image, [((taps - 1) // 2, taps // 2) for taps in kernel_shape], BORDERS[border])
    for side, taps in zip(image.shape, kernel_shape):
        if taps > side:
            raise ValueError(f"a kernel of {taps} samples has no valid position on a side of {side} pixels")
    return image
