"""Context for an edge: what a first guess says of its surround, its contour and the regions it parts."""

import heapq

import cv2
import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.linalg import splu
from skimage.segmentation import watershed

from ..filters.jets import smooth
from .channels import blur_widely, gradient_size
from .edge_cues import relative_hues

LEAK = 10  # colour crosses a border of strength p at the rate exp(-LEAK * p)
REACH = (100, 2000)  # squared distances, in pixels, that colour spreads over open ground
FAINT = 0.2  # a contour ends where the first guess falls to this


def merge_regions(
    pairs: np.ndarray, lengths: np.ndarray, totals: np.ndarray, areas: np.ndarray
) -> np.ndarray:
    """Join regions across their weakest border, again and again, until one is left.

    Parameters
    ----------
    pairs, lengths, totals
        For each of B borders: its two regions, its length, and its summed strength.
    areas
        Of each region.

    Returns
    -------
    (4, B) array
        At the moment each border went: the mean strength and length of the whole border that it had
        become part of, and the smaller and larger of the two areas.
    """
    sizes = areas.tolist()
    neighbours: list[dict[int, list]] = [{} for _ in sizes]
    queue = []
    for index, ((a, b), length, total) in enumerate(zip(pairs.tolist(), lengths.tolist(), totals.tolist())):
        neighbours[a][b] = neighbours[b][a] = [total, length, [index]]
        queue.append((total / length, a, b))
    heapq.heapify(queue)
    history = np.zeros((len(pairs), 4))
    while queue:
        strength, a, b = heapq.heappop(queue)
        border = neighbours[a].get(b)
        if border is None or border[0] / border[1] != strength:
            continue  # an earlier join has removed or changed this border
        history[border[2]] = strength, border[1], *sorted((sizes[a], sizes[b]))
        if len(neighbours[a]) < len(neighbours[b]):
            a, b = b, a
        del neighbours[a][b], neighbours[b][a]
        sizes[a] += sizes[b]
        while neighbours[b]:
            other, border = neighbours[b].popitem()
            del neighbours[other][b]
            if other in neighbours[a]:
                border = [mine + theirs for mine, theirs in zip(neighbours[a][other], border)]
            neighbours[a][other] = neighbours[other][a] = border
            heapq.heappush(queue, (border[0] / border[1], a, other))
    return history.T


def _colour_counts(lab: np.ndarray, basins: np.ndarray) -> np.ndarray:
    """(basins, colours): a coarse colour histogram of each basin."""
    red, yellow = np.rint(1.2 * relative_hues(lab) + 2).clip(0, 4)
    colours = (25 * (lab[0] // 0.17).clip(0, 5) + 5 * red + yellow).astype(int)
    counts = sparse.coo_array((np.ones(basins.size), (basins.ravel(), colours.ravel()))).toarray()
    return counts[:, counts.sum(axis=0) >= min(100, basins.size / 150)]


def _diffused_difference(counts: np.ndarray, pairs: np.ndarray, leaks: np.ndarray) -> np.ndarray:
    """Let colours seep between basins as ``leaks`` allows; how unlike are each border's sides then?"""
    flow = sparse.coo_array((leaks, tuple(pairs.T)), shape=(len(counts),) * 2)
    flow = flow + flow.T
    system = sparse.diags_array(counts.sum(axis=1) + 1 + flow.sum(axis=1)) - flow
    # Without the symmetric mode, factoring takes far longer than the size of the image warrants.
    factors = splu(system.tocsc(), "MMD_AT_PLUS_A", options={"SymmetricMode": True})
    roots = np.sqrt(factors.solve(counts).clip(0) + 1e-6)
    return np.sqrt(np.linalg.norm(roots[pairs[:, 0]] - roots[pairs[:, 1]], axis=1) + 1e-4)


def basin_cues(lab: np.ndarray, guess: np.ndarray) -> dict[str, np.ndarray]:
    """Flood the guess into basins, and describe the strongest border beside each pixel."""
    basins = np.maximum(watershed(guess, connectivity=1) - 1, 0).astype(int)
    index = np.arange(basins.size).reshape(basins.shape)
    sides: np.ndarray = np.c_[
        [index[:, :-1].ravel(), index[:, 1:].ravel()], [index[:-1].ravel(), index[1:].ravel()]
    ]
    sides = sides[:, basins.flat[sides[0]] != basins.flat[sides[1]]]
    crests = np.where(guess.flat[sides[0]] > guess.flat[sides[1]], sides[0], sides[1])
    areas = np.bincount(basins.ravel())
    low, high = np.sort(basins.flat[sides], axis=0)
    keys, borders, lengths = np.unique(low * len(areas) + high, return_inverse=True, return_counts=True)
    pairs = np.column_stack(np.divmod(keys, len(areas)))
    totals = np.bincount(borders, guess.flat[crests])

    strength, length, smaller, larger = merge_regions(pairs, lengths, totals, areas)
    root = np.sqrt(strength)
    counts = _colour_counts(lab, basins)
    leaks = lengths * np.exp(-LEAK * totals / lengths)
    cues = {
        "border strength": totals / lengths,
        "border length": np.log(lengths),
        "merging strength": strength,
        "merging strength, root": root,
        "merging length": np.log(length),
        "merging length by strength": np.log(length) * root,
        "smaller region": np.log(smaller),
        "smaller region by strength": np.log(smaller) * root,
        "larger region": np.log(larger),
    } | {f"region colour {reach}": _diffused_difference(counts, pairs, reach * leaks) for reach in REACH}

    order = np.argsort(strength, kind="stable")
    ranks = np.zeros(basins.size, int)  # 0 stands for no border
    np.maximum.at(ranks, crests, np.argsort(order)[borders] + 1)
    nearest = ndimage.maximum_filter(ranks.reshape(basins.shape), 3)
    return {name: np.r_[0, cue[order]][nearest] for name, cue in cues.items()} | {"no border": nearest == 0}


def side_cues(lab: np.ndarray) -> dict[str, np.ndarray]:
    """The least and most lightness, colour and texture nearby: objects often stand against plain ground."""
    texture = np.sqrt(gradient_size(lab[:1], 0.7) + 1e-4)
    cues = {}
    for name, plane in {"lightness": lab[0], "colour": np.hypot(*lab[1:]), "texture": texture}.items():
        for sigma in (2, 5):
            blurred = smooth(plane, sigma)
            window = np.ones((4 * sigma + 1, 4 * sigma + 1))
            cues[f"least {name} {sigma}"] = cv2.erode(blurred, window)
            cues[f"most {name} {sigma}"] = cv2.dilate(blurred, window)
    return cues


def contour_cues(guess: np.ndarray, crests: np.ndarray) -> dict[str, np.ndarray]:
    """The length and mean strength of the chain of ridge pixels that passes each pixel."""
    chains, _ = ndimage.label(crests & (guess > FAINT), np.ones((3, 3)))
    sizes = np.bincount(chains.ravel()).clip(1)
    length = np.log(sizes)
    strength = np.bincount(chains.ravel(), guess.ravel()) / sizes
    length[0] = strength[0] = 0
    nearest = np.where(chains > 0, chains, ndimage.maximum_filter(chains, 3))
    cues = {"length": length, "strength": strength, "length by strength": length * strength}
    return {f"contour {name}": cue[nearest] for name, cue in cues.items()}


def whole_image_cues(guess: np.ndarray) -> dict[str, np.ndarray]:
    """How busy the image is, and how strong its best edges are: people mark what stands out."""
    levels = {"mean": guess.mean(), "strongest": np.quantile(guess, 0.98)}
    return {f"first guess, {name}": np.full(guess.shape, level) for name, level in levels.items()}


def context_cues(lab: np.ndarray, guess: np.ndarray, crests: np.ndarray) -> dict[str, np.ndarray]:
    """Each pixel's context cues, by name, from (H, W) maps of a first guess in [0, 1] and its ridges."""
    guess = guess.round(9)  # flooding must not follow rounding error across flat ground
    rows, columns = (np.minimum(np.arange(side), np.arange(side)[::-1]) for side in guess.shape)
    cues = {f"first guess, surround {sigma}": blur_widely(guess, sigma) for sigma in (4, 12, 32)}
    cues["first guess"] = guess
    cues["distance from the frame"] = np.log1p(np.minimum.outer(rows, columns))
    return cues | side_cues(lab) | contour_cues(guess, crests) | basin_cues(lab, guess)
