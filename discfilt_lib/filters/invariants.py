"""Combinations of derivatives that do not change when the image is turned."""

import numpy as np

DEGREES = np.array([1, 2, 3, 1, 2, 4, 4, 4, 4])


def differential_invariants(jet: np.ndarray) -> np.ndarray:
    """The nine invariants, (9, ...), of a third-order jet of shape (10, ...) in `jet_orders`."""
    level, x, y, xx, xy, yy, xxx, xxy, xyy, yyy = jet
    slope = x * x + y * y
    # The third derivatives contracted twice with the gradient, and with the identity.
    cubic_x = xxx * x * x + 2 * xxy * x * y + xyy * y * y
    cubic_y = xxy * x * x + 2 * xyy * x * y + yyy * y * y
    trace_x = xxx + xyy
    trace_y = xxy + yyy
    along = x * cubic_x + y * cubic_y
    across = x * cubic_y - y * cubic_x
    return np.stack(
        [
            level,
            slope,
            xx * x * x + 2 * xy * x * y + yy * y * y,
            xx + yy,
            xx * xx + 2 * xy * xy + yy * yy,
            across - (x * trace_y - y * trace_x) * slope,
            (x * trace_x + y * trace_y) * slope - along,
            -across,
            along,
        ]
    )
