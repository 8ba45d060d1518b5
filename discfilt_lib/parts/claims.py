"""The paper's claims as tests, each a difference between two methods and the region where the claim holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

BASES = {"eigenfilters": "eigenfilters", "gabor": "Gabor filters", "invariants": "invariants"}
CLASSIFIERS = {"gaussian": "Gaussian", "knn": "neighbours"}
CLAIM_NAMES = {
    "P1": "Competitive with any set",
    "P2": "Competitive, with neighbours",
    "P3": "A Gaussian costs nothing",
    "P4": "Same as all sizes",
    "P5": "Below the best, but comparable",
    "P6": "Better than all sets",
    "P7": "As good as the best width",
    "P8": "Comparable to all widths",
    "P9": "A Gaussian is comparable",
    "Q1": "As good as a search",
    "Q1's control": "So is not tuning",
    "Q2": "Better than not tuning",
    "Q3": "Better than a random set",
}
METHODS = {
    "discriminant": "mixture",
    "best": "best single set",
    "all": "all sets pooled",
    "search": "search",
    "middle": "middle set",
    "mean": "mean single set",
    "equal": "equal weights",
    "paper": "paper's mixture",
    "two": "two eigenvectors",
    "lda": "LDA",
    "brightness": "brightness",
}


def basis_title(key: str) -> str:
    """A basis in words; one of your own keeps its name."""
    return (BASES | {"gabor_magnitude": "Gabor magnitudes"}).get(key, key)


@dataclass(frozen=True)
class Test:
    """A ``method`` under ``classifier``, less a ``rival``, should lie between two bounds in a ``measure``."""

    claim: str
    basis: str
    classifier: str
    rival: str
    rival_classifier: str
    lower: float
    upper: float = inf
    method: str = "discriminant"
    measure: str = "auc"

    def __str__(self) -> str:
        first, second = (METHODS.get(key, key) for key in (self.method, self.rival))
        ours, theirs = (CLASSIFIERS.get(key, key) for key in (self.classifier, self.rival_classifier))
        if ours == theirs:
            return f"{first} − {second} ({ours})"
        return f"{first} ({ours}) − {second} ({theirs})"


def _each(
    claim: str,
    rival: str,
    lower: float,
    upper: float = inf,
    bases: Sequence[str] = tuple(BASES),
    method: str = "discriminant",
) -> list[Test]:
    return [
        Test(claim, basis, name, rival, name, lower, upper, method) for basis in bases for name in CLASSIFIERS
    ]


CLAIMS = (
    *_each("P1", "best", -0.03),
    Test("P2", "eigenfilters", "knn", "best", "knn", -0.03),
    Test("P3", "eigenfilters", "gaussian", "discriminant", "knn", -0.03),
    *_each("P4", "all", -0.02, 0.02, ["eigenfilters"]),
    Test("P5", "gabor", "gaussian", "best", "gaussian", -0.03),
    Test("P5", "gabor", "gaussian", "best", "gaussian", -inf, 0),
    *_each("P6", "all", 0, bases=["gabor"]),
    Test("P7", "invariants", "gaussian", "best", "gaussian", -0.02),
    Test("P8", "invariants", "knn", "all", "knn", -0.03, 0.03),
    Test("P9", "invariants", "gaussian", "all", "knn", -0.03),
    Test("P9", "invariants", "gaussian", "discriminant", "knn", -0.03),
)


def contrasts_for(*bases: str) -> list[Test]:
    """Q1 to Q3 for bases of any name: the mixture against a search, the middle set and a careless choice.

    The control puts the middle set through Q1. Where it passes too, Q1 shows nothing.
    """
    return [
        *_each("Q1", "search", -0.03, bases=bases),
        *_each("Q1's control", "search", -0.03, bases=bases, method="middle"),
        *_each("Q2", "middle", 0, bases=bases),
        *_each("Q3", "mean", 0, bases=bases),
    ]
