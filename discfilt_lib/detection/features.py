"""What the detector sees: histograms of edges and lines, and colour, in cells of the common frame.

Saved detectors hold weights for exactly these features, so their numbers may not change.
"""

import cv2
import numpy as np
from scipy.linalg import block_diag

from ..filters.cells import angle_weights, curvature_weights
from .photo import Photo
from .poses import Grid, Pose

BINS = 8
RIM = 2  # cells, which the blurs spoil
VOTES = block_diag(angle_weights(BINS), curvature_weights(BINS)).T.astype(np.float32)
OPPONENTS = np.float32(
    [[0.3, 0.59, 0.11], [1.5, -1.5, 0], [0.75, 0.75, -1.5]]
)  # light, red-green, yellow-blue


def _histograms(tone: np.ndarray) -> np.ndarray:
    """Each pixel's votes for the direction of its gradient and of its curvature, in cells of 2 × 2."""
    x = cv2.Sobel(tone, -1, 1, 0, scale=1 / 8)
    y = cv2.Sobel(tone, -1, 0, 1, scale=1 / 8)
    xx = cv2.Sobel(x, -1, 1, 0, scale=1 / 4)
    xy = cv2.Sobel(x, -1, 0, 1, scale=1 / 4)
    yy = cv2.Sobel(y, -1, 0, 1, scale=1 / 4)
    slope = np.sqrt(x * x + y * y)
    bend = np.sqrt(xx * xx + 2 * xy * xy + yy * yy)
    measures = np.stack([x, y, slope, xx, xy, yy])
    # Each votes with the root of its size, so that one strong edge cannot drown a cell.
    measures[:3] /= np.sqrt(slope + 1e-3)
    measures[3:] /= np.sqrt(bend + 1e-3)
    votes = np.tensordot(measures, VOTES, (0, 0)).clip(0, np.inf)
    rows = votes[::2] + votes[1::2]
    return cv2.GaussianBlur((rows[:, ::2] + rows[:, 1::2]) / 4, (5, 5), 1.05)


def cell_features(photo: Photo, pose: Pose, grid: Grid, palette: np.ndarray | None = None) -> np.ndarray:
    """(rows, columns, 20): 8 directions of edge, 8 kinds of line, their strength, and 3 of colour.

    Detectors of version 3 add the nearness to each of a ``palette``'s colours: three values and a reach.
    """
    rows, columns = np.add(grid.shape, 2 * RIM)
    pixels = Grid(grid.origin - (RIM + 0.25) * grid.step * (1 + 1j), grid.step / 2, (2 * rows, 2 * columns))
    roots = np.sqrt(photo.view(pose, pixels).clip(0, np.inf) + 0.01)
    cells = _histograms(cv2.GaussianBlur(cv2.transform(roots, OPPONENTS[:1]), (5, 5), 0.6))
    strength = cv2.GaussianBlur(np.einsum("yxb->yx", cells[..., :BINS]), (9, 9), 2)[..., None] + 0.02
    colour = cv2.transform(cv2.resize(roots, (columns, rows), interpolation=cv2.INTER_AREA), OPPONENTS)
    colour = cv2.GaussianBlur(colour, (3, 3), 0.5)
    features = [np.sqrt(cells / strength + 0.01), np.sqrt(strength), colour]
    if palette is not None:
        gaps = (colour[:, :, None] - palette[:, :3]) / palette[:, 3:]
        features.append(0.7 * np.exp(-np.einsum("yxpc,yxpc->yxp", gaps, gaps)))
    return np.dstack(features)[RIM:-RIM, RIM:-RIM]
