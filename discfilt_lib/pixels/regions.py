"""Label every pixel with a class, by the edge detector's model with more labels."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from ..checks import (
    BOOLEAN,
    at_least,
    check,
    check_settings,
    list_of,
    one_of,
    or_none,
)
from ..discriminant import DiscriminantFilter
from ..threads import in_threads
from .channels import refine
from .checks import METHODS, as_label_map, check_paired
from .class_cues import FAMILIES, PLAIN_CUES, STEP, neighbour_cues, region_cues
from .counting import CountingClassifier
from .resizing import resample, working_image, working_shape

TRAINING_PIXELS = 60_000
MAX_CLASSES = 32
MAX_DIRECTIONS = 12
PIXELS_FOR_A_SUBCLASS = 100
RIDGE = 1e-4


@dataclass(frozen=True)
class Round:
    """One pass from cues to likelihoods.

    Attributes
    ----------
    alphas : (directions, cues) array
        The discriminant filter, or the identity if cues are counted as they are.
    counts : `CountingClassifier`
        Over sub-classes.
    shares : (sub-classes, classes) array
        P(sub-class | class).
    """

    alphas: np.ndarray
    counts: CountingClassifier
    shares: np.ndarray

    def posterior(self, cues: np.ndarray, priors: np.ndarray) -> np.ndarray:
        """(classes, h, w) probabilities from (cues, h, w) values."""
        logs = self.counts.log_likelihood((self.alphas @ cues.reshape(len(cues), -1)).T)
        joint = special.softmax(logs, axis=1) @ (self.shares * priors)
        return (joint / joint.sum(axis=1, keepdims=True)).T.reshape(-1, *cues.shape[1:])


def _directions(cues: np.ndarray, groups: np.ndarray) -> np.ndarray:
    count = min(groups.max(), cues.shape[1], MAX_DIRECTIONS)
    return DiscriminantFilter(count, RIDGE).fit(cues[..., None], groups).alphas_


class RegionLabeller(BaseEstimator):
    """Give each pixel the class that best explains its cues.

    An image is shrunk to at most 1024 pixels a side, and results come back at its own size.

    Parameters
    ----------
    method
        "counting" is the lecture's model, a joint histogram of up to five colour and texture cues.
        "discriminant" mixes many cues into a few with the paper's filter, and counts each mixture.
        "context" then does so again, with the first posterior of the neighbours among the cues.
    cues
        Some of "colour", "texture", "invariant" and "position". By default, all that the method can
        use but position, which helps only if new photos will be framed as the training ones are.
    subclasses
        Split each class into this many kinds by k-means, and model each apart, in the first round.
        By default 6 for "context", whose second round mends their speckle, and otherwise 1.
    balanced
        Give all classes one prior, which suits mean class accuracy. If false, use the counted priors,
        which suit the share of all pixels that are right.
    random_state
        Seeds the choice of training pixels, and k-means.

    Attributes
    ----------
    classes_ : (classes,) array
        The labels seen in training.
    priors_ : (classes,) array
        The share of pixels that had each.
    cues_ : tuple of str
        The families in use.
    rounds_ : list of `Round`
    """

    def __init__(
        self,
        method: str = "context",
        cues: Sequence[str] | None = None,
        subclasses: int | None = None,
        balanced: bool = True,
        random_state: int | None = 0,
    ) -> None:
        self.method = method
        self.cues = cues
        self.subclasses = subclasses
        self.balanced = balanced
        self.random_state = random_state

    def fit(self, images: Sequence[ArrayLike], label_maps: Sequence[ArrayLike]) -> Self:
        """Learn from grey or colour ``images`` and their (H, W) integer maps, with -1 for unlabelled."""
        check_settings(self, method=one_of(*METHODS), subclasses=or_none(at_least(1)), balanced=BOOLEAN)
        check_paired(images, label_maps)
        self.cues_ = self._families()
        maps = [
            resample(as_label_map(labels, np.shape(image)), working_shape(image))
            for image, labels in zip(images, label_maps)
        ]
        self.classes_ = np.unique(np.concatenate([np.unique(labels[labels >= 0]) for labels in maps]))
        if not 2 <= len(self.classes_) <= MAX_CLASSES:
            raise ValueError(f"the label maps must hold 2 to {MAX_CLASSES} classes, not {len(self.classes_)}")
        sizes = np.array([[np.count_nonzero(labels == c) for c in self.classes_] for labels in maps])
        self.priors_ = sizes.sum(axis=0) / sizes.sum()

        # The same number of pixels from each class, spread over the images as the class is.
        rng = np.random.default_rng(self.random_state)
        quotas = np.ceil(sizes / sizes.sum(axis=0) * TRAINING_PIXELS / len(self.classes_)).astype(int)
        chosen = [
            np.concatenate(
                [rng.permutation(np.argwhere(labels == c))[:n] for c, n in zip(self.classes_, row)]
            )
            for labels, row in zip(maps, quotas)
        ]
        codes = self.classes_.searchsorted(np.concatenate([m[*at.T] for m, at in zip(maps, chosen)]))
        self.rounds_: list[Round] = []
        for kinds in [self.subclasses or 6, 1] if self.method == "context" else [self.subclasses or 1]:
            cues = in_threads(
                lambda k: self._cues(images[k], self.rounds_)[:, *chosen[k].T // STEP].T, range(len(chosen))
            )
            self.rounds_.append(self._learn(np.concatenate(cues), codes, kinds))
        return self

    def _families(self) -> tuple[str, ...]:
        usable = tuple(PLAIN_CUES) if self.method == "counting" else FAMILIES
        if self.cues is None:
            return tuple(name for name in usable if name != "position")
        families = (self.cues,) if isinstance(self.cues, str) else tuple(self.cues)
        check(f"the method {self.method!r}", list_of(one_of(*usable)), cues=families)
        return families

    def _cues(self, image: ArrayLike, earlier: list[Round]) -> np.ndarray:
        named = region_cues(working_image(image), self.cues_)
        plain = self.method == "counting"
        names = [name for family in self.cues_ for name in PLAIN_CUES[family]] if plain else list(named)
        cues = np.stack([named[name] for name in names])
        if not earlier:
            return cues
        # The root tempers a posterior that has counted related mixtures as if independent.
        doubtful = np.sqrt(earlier[0].posterior(cues, np.ones(len(self.classes_))))
        return np.concatenate([cues, neighbour_cues(doubtful / doubtful.sum(axis=0))])

    def _learn(self, cues: np.ndarray, codes: np.ndarray, kinds: int) -> Round:
        plain = self.method == "counting"
        alphas = np.eye(cues.shape[1]) if plain else _directions(cues, codes)
        groups = codes
        if kinds > 1:
            groups = self._split(cues @ alphas.T, codes, kinds)
            alphas = alphas if plain else _directions(cues, groups)
        counts = CountingClassifier(8 if plain else 16, joint=plain).fit(cues @ alphas.T, groups)
        shares = np.zeros((groups.max() + 1, len(self.classes_)))
        np.add.at(shares, (groups, codes), 1)
        return Round(alphas, counts, shares / shares.sum(axis=0))

    def _split(self, mixed: np.ndarray, codes: np.ndarray, most: int) -> np.ndarray:
        """Number the sub-classes of all classes from 0, and give each pixel's."""
        scaled = mixed / mixed.std(axis=0).clip(1e-9)
        groups = codes * most
        for code in range(len(self.classes_)):
            members = codes == code
            kinds = int(np.clip(members.sum() // PIXELS_FOR_A_SUBCLASS, 1, most))
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # a flat class
                groups[members] += KMeans(kinds, random_state=self.random_state).fit_predict(scaled[members])
        return np.unique(groups, return_inverse=True)[1]

    def _posterior(self, image: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "rounds_")
        priors = np.ones(len(self.classes_)) if self.balanced else self.priors_
        posterior = self.rounds_[-1].posterior(self._cues(image, self.rounds_[:-1]), priors)
        return np.moveaxis(refine(posterior, STEP, working_shape(image)), 0, 2)

    def predict_proba(self, image: ArrayLike) -> np.ndarray:
        """(H, W, classes): each pixel's posterior, in the order of ``classes_``."""
        return resample(self._posterior(image), np.shape(image))

    def predict(self, image: ArrayLike) -> np.ndarray:
        """(H, W) integers: each pixel's most probable class."""
        best = self._posterior(image).round(9).argmax(axis=2)  # ties go to the first class
        return resample(self.classes_[best], np.shape(image))
