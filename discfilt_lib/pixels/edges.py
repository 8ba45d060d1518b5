"""The lecture's edge detector, and two steps beyond it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage, special
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from ..checks import (
    POSITIVE,
    check_settings,
    one_of,
)
from ..discriminant import DiscriminantFilter
from ..filters.jets import smooth
from .channels import lab_planes
from .checks import METHODS, as_boundaries, check_paired
from .counting import CountingClassifier
from .edge_context import context_cues, whole_image_cues
from .edge_cues import local_cues, plain_cues
from .resizing import enlarge_lines, resample, shrink_lines, working_image, working_shape
from .thinning import ridges

TRAINING_PIXELS = 200_000
RIDGE = 0.01  # for one image; more images need less
IMAGES_TO_COMPARE = 20  # a cue with one value for each image cannot be weighed on fewer
WEAKEST_GUESS = 0.1  # fainter ridges are not worth a second look
Cues = dict[str, np.ndarray]


def on_edge(boundaries: np.ndarray, reach: float = 1) -> np.ndarray:
    """(annotators, H, W) booleans: the pixels within ``reach`` of each annotator's lines."""
    offsets = np.arange(-int(reach), int(reach) + 1)
    return ndimage.binary_dilation(boundaries, np.hypot(offsets, offsets[:, None])[None] <= reach)


def _draw(
    cues: Cues, labels: np.ndarray, among: np.ndarray, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, ...]:
    """Random pixels ``among`` some: their cues, one random annotator's label, and their flat indices."""
    pixels = rng.permutation(np.flatnonzero(among))[:count]
    annotators = rng.integers(len(labels), size=len(pixels))
    values = np.array([cue.ravel()[pixels] for cue in cues.values()], np.float32).T
    return values, labels.reshape(len(labels), -1)[annotators, pixels], pixels


@dataclass(frozen=True)
class CueMixture:
    """A discriminant filter over named cues, signed and scaled to give edges high standard scores.

    ``weights`` are in the cues' own units, and ``spreads`` are their deviations in training.
    """

    weights: dict[str, float]
    spreads: dict[str, float]
    offset: float

    @classmethod
    def learn(
        cls,
        names: list[str],
        examples: np.ndarray,
        labels: np.ndarray,
        ridge: float,
        cues: np.ndarray,
        on: np.ndarray,
    ) -> Self:
        """Fit to (pixels, cues) ``examples`` and their ``labels``; standardise over ``cues`` and ``on``."""
        alpha = DiscriminantFilter(ridge=ridge).fit(examples[..., None], labels).alpha_
        score = np.einsum("pc,c->p", cues, alpha)
        scale = np.copysign(1, score[on].mean() - score.mean()) / max(score.std(), 1e-6)
        spreads = [float(cue.std(dtype=float)) for cue in cues.T]
        return cls(dict(zip(names, scale * alpha)), dict(zip(names, spreads)), -scale * score.mean())

    def __call__(self, cues: Cues) -> np.ndarray:
        """The score, in the shape of one cue."""
        return np.asarray(sum(weight * cues[name] for name, weight in self.weights.items()) + self.offset)


class EdgeDetector(BaseEstimator):
    """Label each pixel as edge or not, from distributions learned by counting.

    A pixel is on an edge if it lies within one pixel of an annotator's line. An image is shrunk to
    at most 1024 pixels a side, and results come back at its own size.

    Parameters
    ----------
    method
        "counting" is the lecture's model, a joint histogram of three gradient cues. "discriminant"
        mixes many local cues into one with the paper's filter, and counts that. "context" takes the
        mixture as a first guess, and mixes again with cues about its contours and regions.
    miss_cost
        The loss for missing an edge, where a false alarm costs 1. Only `predict` uses it.
    random_state
        Seeds the choice of training pixels.

    Attributes
    ----------
    mixtures_ : list of `CueMixture`
        One for each round; none for "counting".
    counts_ : `CountingClassifier`
        The distributions on and off edges, and the prior.
    """

    def __init__(self, method: str = "context", miss_cost: float = 5.0, random_state: int | None = 0) -> None:
        self.method = method
        self.miss_cost = miss_cost
        self.random_state = random_state

    def fit(self, images: Sequence[ArrayLike], boundaries: Sequence[Sequence[ArrayLike]]) -> Self:
        """Learn from grey or colour ``images`` and, for each, a list of (H, W) boolean maps."""
        check_settings(self, method=one_of(*METHODS), miss_cost=POSITIVE)
        check_paired(images, boundaries)
        marks = [as_boundaries(maps, np.shape(image)) for image, maps in zip(images, boundaries)]
        if not any(maps.any() for maps in marks):
            raise ValueError("the boundary maps mark no edge at all")
        self.mixtures_: list[CueMixture] = []
        self.n_images_ = len(images)
        ridge = RIDGE / len(images)
        rng = np.random.default_rng(self.random_state)

        names, values, on, clear, on_clear = self._sample(images, marks, rng)
        if on_clear.all() or not on.any():
            raise ValueError("the boundaries must leave some pixels on an edge and some clear of any")
        if self.method != "counting":
            self.mixtures_.append(CueMixture.learn(names, clear, on_clear, ridge, values, on))
        if self.method == "context":
            names, values, on, crests, true = self._sample(images, marks, rng)
            if true.any() and not true.all():
                self.mixtures_.append(CueMixture.learn(names, crests, true, ridge, crests, true))
        counted = self._counted(dict(zip(names, values.T)))
        self.counts_ = CountingClassifier(16 if self.mixtures_ else 8).fit(counted, on)
        return self

    def _sample(
        self, images: Sequence[ArrayLike], marks: list[np.ndarray], rng: np.random.Generator
    ) -> tuple:
        """The cues' names; the cues and labels of random pixels to count; and those of pixels to mix on."""
        samples = []
        quota = -(-TRAINING_PIXELS // len(images))
        for image, maps in zip(images, marks):
            cues, crests = self._cues(image)
            if maps.shape[1:] != working_shape(image):
                maps = np.array([shrink_lines(lines, working_shape(image)) for lines in maps])
            near = on_edge(maps, 2.5)
            values, on, pixels = _draw(cues, on_edge(maps), np.ones(maps.shape[1:], bool), quota, rng)
            if crests is None:  # pixels just beside a line are too doubtful to train a filter on
                sure = on | ~near.any(axis=0).ravel()[pixels]
                samples.append([values, on, values[sure], on[sure]])
            else:  # the second round learns only from the first one's ridges, which are the hard cases
                samples.append([values, on, *_draw(cues, near, crests, quota, rng)[:2]])
        return list(cues), *map(np.concatenate, zip(*samples))

    def _cues(self, image: ArrayLike) -> tuple[Cues, np.ndarray | None]:
        """The cues for the latest round, and the first round's ridges if there has been one."""
        lab = lab_planes(working_image(image))
        cues = plain_cues(lab) if self.method == "counting" else local_cues(lab)
        if self.method != "context" or not self.mixtures_:
            return cues, None
        score = self.mixtures_[0](cues)
        guess = smooth(special.expit(1.5 * (score - 1.5)), 0.8)
        crests = ridges(score)
        if self.n_images_ >= IMAGES_TO_COMPARE:
            cues |= whole_image_cues(guess)
        return cues | context_cues(lab, guess, crests), crests & (guess > WEAKEST_GUESS)

    def _counted(self, cues: Cues) -> np.ndarray:
        planes = [self.mixtures_[-1](cues)] if self.mixtures_ else cues.values()
        return np.column_stack([plane.ravel() for plane in planes])

    def _posterior_and_crests(self, image: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        check_is_fitted(self, "counts_")
        cues, crests = self._cues(image)
        counted = self._counted(cues)
        shape = working_shape(image)
        posterior = self.counts_.predict_proba(counted)[:, 1].reshape(shape)
        if crests is None:
            # The posterior levels off along strong edges, so their crest is found in the first cue.
            crests = ridges(counted[:, 0].reshape(shape))
        return posterior, crests

    def predict_proba(self, image: ArrayLike) -> np.ndarray:
        """(H, W): the posterior probability that each pixel is on an edge."""
        return resample(self._posterior_and_crests(image)[0], np.shape(image))

    def edge_strength(self, image: ArrayLike) -> np.ndarray:
        """(H, W): the posterior along the crests of edges, and zero elsewhere."""
        return enlarge_lines(np.multiply(*self._posterior_and_crests(image)), np.shape(image))

    def predict(self, image: ArrayLike) -> np.ndarray:
        """(H, W) booleans: the crest pixels for which "edge" has the lower expected loss."""
        check_settings(self, miss_cost=POSITIVE)
        return self.edge_strength(image) > 1 / (1 + self.miss_cost)
