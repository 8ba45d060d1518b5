"""The paper's protocol, with each of its settings and of our readings as a keyword."""

from typing import Any

from ..checks import (
    check,
    one_of,
)
from ..discriminant import DiscriminantFilter
from .classifiers import GaussianClassifier, NeighbourClassifier
from .roc import per_class_auc, pooled_auc
from .scores import PAPERS_ARMS
from .splits import VIEWS, BlockSplit, PaperSplit


def paper_protocol(
    trials: int = 25,
    views: int = VIEWS,
    seed: int = 0,
    *,
    clutter: int = 100,
    ridge: float = 1e-6,
    eigenvectors: int = 1,
    neighbours: int = 5,
    split: str = "random",
    roc: str = "pooled",
    variance_floor: float = 1e-6,
    sharpest: float = 1e4,
    shared: bool = False,
    test_set: int = -1,
) -> dict[str, Any]:
    """The keywords of `run_trials` for the chapters' parameters of these names, with the brightness floor."""
    check("paper_protocol", one_of("random", "blocks"), split=split)
    check("paper_protocol", one_of("pooled", "per_class"), roc=roc)
    splitter = BlockSplit if split == "blocks" else PaperSplit
    return {
        "cv": splitter(trials, views, seed=seed, clutter_ratio=clutter / VIEWS),
        "discriminant": DiscriminantFilter(eigenvectors, ridge),
        "classifiers": {
            "gaussian": GaussianClassifier(variance_floor),
            "knn": NeighbourClassifier(neighbours, (1 / sharpest, sharpest), shared=shared),
        },
        "methods": (*PAPERS_ARMS, "brightness"),
        "test_set": None if test_set < 0 else test_set,
        "scorer": pooled_auc if roc == "pooled" else per_class_auc,
    }
