"""What a basis, a criterion and a classifier must take and give."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from ..checks import check, list_of, one_of

type Named = Mapping[str, Any] | Collection[str]
CONTRACTS = {
    "basis": "fit(X, y) and transform(X), from patches of shape (N, p, p) to responses of shape (N, n, m)",
    "criterion": "fit(X, y) and transform(X), from responses of shape (N, n, m) to features of shape (N, k)",
    "classifier": "fit(X, y) and predict(X), as in scikit-learn, from features of shape (N, k) to classes",
}


def check_piece(kind: str, name: str, piece: Any) -> Any:
    """The piece, if it is an instance with the methods that its ``kind`` needs."""
    uses = ("predict", "class_scores") if kind == "classifier" else ("transform",)
    if isinstance(piece, type) or not (hasattr(piece, "fit") and any(hasattr(piece, use) for use in uses)):
        raise ValueError(f"the {kind} {name} must be an instance with the methods {CONTRACTS[kind]}")
    return piece


def by_name(kind: str, given: Named, built_in: Mapping[str, Any]) -> dict[str, Any]:
    """Checked pieces, from a dict of them or a list of the names of built-in ones."""
    if not isinstance(given, Mapping):
        check("run_trials", list_of(one_of(*built_in)), **{kind: given})
        given = {name: built_in[name] for name in given}
    return {name: check_piece(kind, name, piece) for name, piece in given.items()}


def features_of(name: str, criterion: Any, responses: np.ndarray) -> np.ndarray:
    """A fitted criterion's output, checked."""
    features = np.asarray(criterion.transform(responses))
    if features.ndim != 2 or len(features) != len(responses) or not np.isfinite(features).all():
        raise ValueError(
            f"the criterion {name} needs {CONTRACTS['criterion']}, all finite. "
            f"From {responses.shape} it gave {features.shape}"
        )
    return features
