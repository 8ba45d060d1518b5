"""The steps from the paper's mixture to LDA, and nine predictions about them.

The predictions and these settings were fixed before anything was run on the held-out scenes. Change neither.
"""

from collections.abc import Iterable, Mapping
from math import inf
from typing import Any

from .bases.eigen import EigenBasis
from .bases.gabor import GaborBasis
from .bases.invariants import InvariantBasis
from .claims import Test
from .criteria import CRITERIA
from .patches import Parts
from .pieces import Named
from .scores import MEASURES, Trials
from .splits import PaperSplit
from .trials import run_trials

FEW_VIEWS = 5
LADDER_BASES = {
    "eigenfilters": EigenBasis(),
    "gabor": GaborBasis(),
    "gabor_magnitude": GaborBasis(phase="magnitude"),
    "invariants": InvariantBasis(),
}


def _predict(name: str, basis: str, method: str, rival: str, *region: float, measure: str = "auc") -> Test:
    lower, upper = region
    return Test(name, basis, "gaussian", rival, "gaussian", lower, upper, method, measure)


# The last is judged on trials with few training views, and the rest on the paper's 15.
PREDICTIONS = {
    _predict("H1", "gabor", "paper", "search", -inf, 0): "With cosine phase, the mixture trails a search",
    _predict(
        "H2", "gabor_magnitude", "paper", "search", -0.03, inf
    ): "With magnitudes, it is as good as a search",
    _predict("H3", "gabor_magnitude", "paper", "middle", 0, inf): "There it beats not tuning",
    _predict("H4", "gabor_magnitude", "paper", "equal", 0, inf): "There its weights matter",
    _predict("H5", "eigenfilters", "paper", "middle", -0.02, 0.02): "With eigenfilters it adds nothing",
    _predict("H6", "invariants", "paper", "middle", -0.02, 0.02): "Nor with invariants",
    _predict("H7", "gabor_magnitude", "lda", "search", 0, inf): "LDA beats a search, with magnitudes",
    _predict("H8", "gabor", "lda", "search", 0, inf): "And with cosine phase",
    _predict("H9", "eigenfilters", "paper", "lda", 0, inf, measure="accuracy"): (
        "With 5 training views, the paper's few weights are safer than LDA"
    ),
}


def run_ladder(
    parts: Parts,
    cv: PaperSplit,
    bases: Mapping[str, Any] = LADDER_BASES,
    criteria: Mapping[str, Any] = CRITERIA,
    classifiers: Named = ("gaussian",),
) -> dict[str, Trials]:
    """For each basis, the trials of a 3-fold search and of each criterion, all on the same splits."""
    options: dict[str, Any] = {
        "cv": cv,
        "methods": ["search"],
        "criteria": criteria,
        "classifiers": classifiers,
    }
    return {name: run_trials(parts, basis, **options) for name, basis in bases.items()}


def against_search(
    bases: Iterable[str], methods: Iterable[str] = CRITERIA, classifier: str = "gaussian"
) -> list[Test]:
    """Tests of whether each method beats the search, in AUC and in balanced accuracy."""
    return [
        Test("ladder", basis, classifier, "search", classifier, 0, inf, method, measure)
        for basis in bases
        for method in methods
        for measure in MEASURES
    ]
