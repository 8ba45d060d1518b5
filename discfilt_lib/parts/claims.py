"""The paper's claims as tests, each a difference in AUC and the region where the claim holds."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from math import inf

import numpy as np
import pandas as pd

from ..stats import corrected_interval, outcome, pool, survive_holm
from .trials import Trials

BASES = {"eigenfilters": "eigenfilters", "gabor": "Gabor filters", "invariants": "invariants"}
CLASSIFIERS = {"gaussian": "Gaussian", "knn": "neighbours"}
RIVALS = {
    "discriminant": "discriminant",
    "best": "best single set",
    "all": "all sets at once",
    "search": "cross-validated set",
    "middle": "middle set",
    "mean": "mean single set",
}
CONTRAST = ["basis", "classifier", "rival", "rival_classifier"]


@dataclass(frozen=True)
class Test:
    """The discriminant filter under ``classifier``, less a rival arm, should lie between two bounds."""

    claim: str
    basis: str
    classifier: str
    rival: str
    rival_classifier: str
    lower: float
    upper: float = inf

    def __str__(self) -> str:
        ours = CLASSIFIERS[self.classifier]
        theirs = CLASSIFIERS[self.rival_classifier]
        if ours == theirs:
            return f"discriminant − {RIVALS[self.rival]} ({ours})"
        return f"discriminant ({ours}) − {RIVALS[self.rival]} ({theirs})"

    def rival_areas(self, trials: Trials) -> np.ndarray:
        """The rival's area in each trial. The best set is picked in hindsight, by its mean test area."""
        if self.rival not in ("best", "middle", "mean"):
            return trials.auc(classifier=self.rival_classifier, method=self.rival)
        sets = trials.auc(classifier=self.rival_classifier, method="single").reshape(len(trials.alphas), -1)
        if self.rival == "mean":
            return sets.mean(axis=1)
        return sets[:, sets.mean(axis=0).argmax() if self.rival == "best" else sets.shape[1] // 2]


def _each(
    claim: str, rival: str, lower: float, upper: float = inf, bases: Sequence[str] = tuple(BASES)
) -> list[Test]:
    return [Test(claim, basis, name, rival, name, lower, upper) for basis in bases for name in CLASSIFIERS]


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
    """Q1 to Q3 for bases of any name: the mixture against a search, the middle set and a careless choice."""
    rivals = ("Q1", "search", -0.03), ("Q2", "middle", 0), ("Q3", "mean", 0)
    return [test for claim, rival, lower in rivals for test in _each(claim, rival, lower, bases=bases)]


def judge(results: Mapping[str, Trials], tests: Sequence[Test] = CLAIMS) -> pd.DataFrame:
    """One row for each of the ``tests`` that trials of the given bases can decide, on one object."""
    rows = []
    for test in tests:
        if trials := results.get(test.basis):
            ours = trials.auc(classifier=test.classifier, method="discriminant")
            rival = test.rival_areas(trials)
            delta, low, high = np.clip(corrected_interval(ours - rival, trials.test_share), -1, 1)
            rows.append(asdict(test) | {"test": str(test), "auc": ours.mean(), "rival_auc": rival.mean()})
            rows[-1] |= {
                "delta": delta,
                "low": low,
                "high": high,
                "outcome": outcome(low, high, test.lower, test.upper),
            }
    return pd.DataFrame(rows)


def pool_claims(judged: pd.DataFrame) -> pd.DataFrame:
    """Pool the rows of `judge` for many objects, which have a ``scene`` column, with the scene as the unit.

    Beside the columns of `stats.pool` are ``error_ratio``, the geometric mean of 1 − AUC over the
    rival's; ``below_chance``, the objects on which the rival is; and whether the outcome survives ``holm``.
    """
    keys = ["claim", *CONTRAST, "test", "lower", "upper"]
    rows = []
    for values, objects in judged.groupby(keys, sort=False):
        row = dict(zip(keys, values)) | pool(objects.delta, objects.scene)
        errors = np.log((1 - objects[["auc", "rival_auc"]]).clip(1e-4))
        ratio = pool(errors.auc - errors.rival_auc, objects.scene)
        row |= {
            f"error_ratio{end}": np.exp(ratio[key])
            for end, key in (("", "delta"), ("_low", "low"), ("_high", "high"))
        }
        row["below_chance"] = int(np.sum(objects.rival_auc < 0.5))
        rows.append(row | {"outcome": outcome(row["low"], row["high"], row["lower"], row["upper"])})
    table = pd.DataFrame(rows)
    family = [*CONTRAST, "lower", "upper"]
    distinct = table.drop_duplicates(family)
    room = np.minimum(abs(distinct.delta - distinct.lower), abs(distinct.delta - distinct.upper))
    holm = survive_holm(room * np.sqrt(distinct.scenes) / distinct.spread, distinct.scenes - 1)
    return table.merge(distinct[family].assign(holm=holm), on=family, how="left")
