"""Test a descriptor by whether it finds the same point again in a changed picture."""

import numpy as np
from scipy import ndimage
from skimage.feature import SIFT, corner_shi_tomasi, match_descriptors
from sklearn.metrics import pairwise_distances_chunked

from .descriptors import CELL, VIEW, grid, sample


def corners(image: np.ndarray, count: int) -> np.ndarray:
    """Up to ``count`` of an (H, W) image's strongest corners as (N, 2) points (x, y), kept a cell apart."""
    strength = corner_shi_tomasi(image, sigma=2)
    is_peak = (strength == ndimage.maximum_filter(strength, 2 * CELL + 1)) & (strength > 0)
    peaks = np.argwhere(is_peak[VIEW:-VIEW, VIEW:-VIEW]) + VIEW
    return peaks[np.argsort(-strength[*peaks.T], kind="stable")[:count], ::-1]


def views_at(image: np.ndarray, points: np.ndarray, offsets: np.ndarray | None = None) -> np.ndarray:
    """The (N, VIEW, VIEW) views of (N, 2) points; ``offsets`` replaces ``grid(VIEW)`` to deform them."""
    return sample(image, points[:, None, None] + (grid(VIEW) if offsets is None else offsets))


def match_ranks(queries: np.ndarray, references: np.ndarray) -> np.ndarray:
    """The rank of reference i by its distance from query i, for (N, D) descriptors; 1 is a correct match.

    Ties count against the true match, so a descriptor gains nothing by calling all patches alike.
    """
    if queries.shape != references.shape:
        raise ValueError(f"expected one reference to each query, got {queries.shape} and {references.shape}")

    def ranks(distances: np.ndarray, start: int) -> np.ndarray:
        return (distances <= distances.diagonal(start)[:, None] + rounding).sum(axis=1)

    rounding = 1e-12 * np.square(references).sum(axis=1).max()
    chunks = pairwise_distances_chunked(
        queries, references, reduce_func=ranks, working_memory=64, squared=True
    )
    return np.concatenate(list(chunks))


def sift_matches(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points (x, y) that scikit-image's SIFT pairs between two grey images, as two (N, 2) arrays.

    A pair must be each other's nearest, and pass Lowe's ratio test at 0.8. The images are not doubled
    first, which loses the smallest blobs and saves three quarters of the work.
    """
    found = [SIFT(upsampling=1), SIFT(upsampling=1)]
    for sift, image in zip(found, (first, second)):
        sift.detect_and_extract(image)
    pairs = match_descriptors(found[0].descriptors, found[1].descriptors, max_ratio=0.8)
    return found[0].positions[pairs[:, 0], ::-1], found[1].positions[pairs[:, 1], ::-1]
