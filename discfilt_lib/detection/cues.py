"""What the detector sees: the recommended model's histograms, and colour, in cells of the common frame.

Saved detectors hold weights for exactly these cues. To change them, add a new function, and keep this one.
"""

import cv2
import numpy as np
from scipy.cluster.vq import kmeans
from scipy.linalg import block_diag

from ..filters.cells import angle_weights, curvature_weights
from .photo import Photo
from .poses import Grid, Pose

CUES, PALETTE_SIZE = 20, 8  # the fixed cues, and the most that a palette adds
NO_PALETTE = np.zeros((0, 4), np.float32)
_VOTES = block_diag(angle_weights(8), curvature_weights(8)).T.astype(np.float32)
_PAIRS = np.vstack([np.eye(16), np.eye(16)]).astype(np.float32) / 4
_OPPONENTS = np.array([[0.3, 0.59, 0.11], [1.5, -1.5, 0], [0.75, 0.75, -1.5]], np.float32)
_RIM = 2  # cells, which the filters spoil


def learn_palette(cues: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The commonest colours among (N, `CUES`) cells of an object: rows of three values and a reach.

    A linear filter can ask for "bright" or "red", but only with these for "this cream, and no other".
    """
    colours, stray = kmeans(cues[:, -3:].astype(float), PALETTE_SIZE, iter=1, rng=random)
    return np.column_stack([colours, np.full(len(colours), max(2 * stray, 0.02))]).astype(np.float32)


def _nearness(colour: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """A Gaussian of each cell's distance from each of a palette's colours."""
    centres, powers = palette[:, :3].T, cv2.merge([colour, colour**2, np.ones_like(colour[..., 0])])
    weights = (
        np.vstack([2 * centres, -np.ones_like(centres), -np.sum(centres**2, axis=0)]) / palette[:, 3] ** 2
    )
    logs = powers.reshape(-1, 7) @ weights
    return 0.7 * np.exp(logs.clip(-20, 0, out=logs), out=logs).reshape(*colour.shape[:2], len(palette))


def cell_cues(
    photo: Photo, pose: Pose, grid: Grid, tint: np.ndarray | float = 1, palette: np.ndarray = NO_PALETTE
) -> np.ndarray:
    """(rows, columns, cues): 8 angles, 8 kinds of line, their strength, 3 of colour, then the palette's.

    The photo is resampled at two pixels to a step of the grid, after multiplying its colours by ``tint``.
    """
    rows, columns = (side + 2 * _RIM for side in grid.shape)
    pixels = Grid(grid.origin - (_RIM + 0.25) * grid.step * (1 + 1j), grid.step / 2, (2 * rows, 2 * columns))
    image = photo.view(pose, pixels)
    if np.ndim(tint):
        image = cv2.transform(image, np.diag(tint))
    roots = np.sqrt(image.clip(0, np.inf) + 0.01)
    tone = cv2.GaussianBlur(cv2.transform(roots, _OPPONENTS[:1]), (5, 5), 0.6)
    x, y = cv2.Sobel(tone, -1, 1, 0, scale=1 / 8), cv2.Sobel(tone, -1, 0, 1, scale=1 / 8)
    xx, xy, yy = (
        cv2.Sobel(plane, -1, *axis, scale=1 / 4) for plane, axis in ((x, (1, 0)), (x, (0, 1)), (y, (0, 1)))
    )
    slope, bend = np.sqrt(x * x + y * y), np.sqrt(xx * xx + 2 * xy * xy + yy * yy)
    # Each votes with the root of its size, so that one strong edge cannot drown a cell.
    measures = np.stack([x, y, slope, xx, xy, yy]).reshape(2, 3, -1)
    measures /= np.sqrt(np.stack([slope, bend]).reshape(2, 1, -1) + 1e-3)
    votes = (measures.reshape(6, -1).T @ _VOTES).reshape(rows, 2, -1)
    votes = votes.clip(0, np.inf, out=votes)
    cells = ((votes[:, 0] + votes[:, 1]).reshape(-1, 32) @ _PAIRS).reshape(rows, columns, 16)
    cells = cv2.GaussianBlur(cells, (5, 5), 1.05)
    strength = cv2.GaussianBlur(cells @ (np.arange(16) < 8).astype(np.float32), (9, 9), 2)[..., None] + 0.02
    colour = cv2.transform(cv2.resize(roots, (columns, rows), interpolation=cv2.INTER_AREA), _OPPONENTS)
    colour = cv2.GaussianBlur(colour, (3, 3), 0.5)
    cues = [np.sqrt(cells / strength + 0.01), np.sqrt(strength), colour, _nearness(colour, palette)]
    return np.concatenate([cue[_RIM:-_RIM, _RIM:-_RIM] for cue in cues], axis=2)
