"""Stage 5, verification: is each part's close-up like the examples? Far from them all, the answer is 0.

likeness_k(x) = Σ_j w_jk exp(−γ |x − centre_j|²),  fitted by ridge regression
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel

from .part_maps import PartFilters, ridge
from .photo import Photo
from .poses import Candidate
from .search import CEILING

RIDGE = 0.003
ON = 0.7  # a target above this is on its part
OFF = 0.02
EXAMPLES = 4000  # on parts, and as many off them
CENTRES = 64  # for each part, within limits
CENTRE_LIMITS = (200, 1600)
GAMMA = 0.5  # over the variance of the centres
COVERED = 0.5  # a part with less than this share of its fellows' likeness has something in front of it
WEIGHTS = (1, 2, 4)  # search, shape fit, close-ups: the more local, the less it suffers when much is hidden


@dataclass(frozen=True)
class KernelClassifier:
    """A sum of Gaussian kernels for each part, with no offset."""

    centres: np.ndarray
    gamma: float
    weights: np.ndarray

    @classmethod
    def fit(cls, features: np.ndarray, targets: np.ndarray, random: np.random.Generator) -> Self:
        """From close-ups, and their targets as for part maps."""
        nearest = targets.max(axis=1)
        sides = [
            random.permutation(np.flatnonzero(side))[:EXAMPLES] for side in (nearest > ON, nearest < OFF)
        ]
        count = np.clip(CENTRES * targets.shape[1], *CENTRE_LIMITS) // 2
        centres = features[np.concatenate([rows[:count] for rows in sides])].astype(np.float16)
        gamma = GAMMA / max(float(centres.var(axis=0, dtype=float).sum()), 1e-6)
        rows = np.concatenate(sides)
        kernels = rbf_kernel(features[rows].astype(float), centres.astype(float), gamma)
        return cls(centres, gamma, ridge(kernels, (targets[rows] > ON).astype(float), RIDGE))

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """(close-ups, parts)."""
        return rbf_kernel(features, self.centres.astype(np.float32), self.gamma) @ self.weights


def held_out_likeness(features: np.ndarray, targets: np.ndarray, random: np.random.Generator) -> float:
    """How like its examples a new view of a part is: learned from the first objects, tried on the last."""
    cut = 2 * len(features) // 3
    classifier = KernelClassifier.fit(features[:cut], targets[:cut], random)
    rows, parts = np.nonzero(targets[cut:] > ON)
    return float(np.median(classifier(features[cut + rows])[range(len(rows)), parts]))


def close_up_of(fine: PartFilters) -> PartFilters:
    """Reads a part without its context, which a new side or an occluder changes."""
    return PartFilters(fine.step, 1, fine.cells, palette=fine.palette)


@dataclass(frozen=True)
class Verifier:
    """Judges close-ups. ``showing`` is the usual share of parts that show, and ``usual`` their likeness."""

    close_up: PartFilters
    classifier: KernelClassifier
    showing: float
    usual: float

    def _best(self, values: np.ndarray) -> float:
        """The mean over as many of the best parts as usually show."""
        return np.sort(values)[-max(1, round(self.showing * len(values))) :].mean()

    def __call__(self, photo: Photo, candidate: Candidate) -> Candidate:
        """The candidate with its final score. A part's ``evidence`` now needs its close-up too."""
        features = self.close_up.features(photo, candidate.pose, candidate.pose.undo(candidate.points))
        likeness = np.diag(self.classifier(features)[:, candidate.parts])
        terms = candidate.score, self._best(np.clip(candidate.evidence, 0, CEILING)), self._best(likeness)
        evidence = np.sqrt(candidate.evidence * likeness.clip(0))
        evidence[likeness < COVERED * np.median(likeness)] = 0
        return replace(candidate, score=float(np.average(terms, weights=WEIGHTS)), evidence=evidence)
