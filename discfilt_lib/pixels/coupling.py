"""A Markov random field that rewards neighbouring pixels for sharing a label: the Potts model."""

import numpy as np
from scipy import special


def couple_labels(posterior: np.ndarray, strength: float, sweeps: int = 20) -> np.ndarray:
    """The mean-field beliefs for an (H, W, classes) posterior, when agreeing neighbours gain ``strength``.

    Each pixel has four neighbours. The two colours of a chessboard take turns, so that nothing oscillates.
    """
    logs = np.log(posterior + 1e-6)
    beliefs = np.pad(posterior, ((1, 1), (1, 1), (0, 0)))
    rows, columns = posterior.shape[:2]
    for y, x in [(0, 0), (1, 1), (0, 1), (1, 0)] * (sweeps if strength else 0):
        votes = sum(
            beliefs[y + dy : rows + dy : 2, x + dx : columns + dx : 2]
            for dy, dx in ((0, 1), (2, 1), (1, 0), (1, 2))
        )
        beliefs[y + 1 : -1 : 2, x + 1 : -1 : 2] = special.softmax(logs[y::2, x::2] + strength * votes, axis=2)
    return beliefs[1:-1, 1:-1]
