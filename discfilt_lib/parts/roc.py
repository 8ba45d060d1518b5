"""Score a model by the paper's pessimistic ROC curve."""

from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

FALSE_ALARM_RATES = np.linspace(0, 1, 201)


def class_scores(model: Any, X: np.ndarray) -> np.ndarray:
    """Any fitted classifier's (N, classes) scores, in the order of its ``classes_``."""
    # Wrappers are opened, because with two classes their decision_function gives only one's lead.
    if isinstance(model, FrozenEstimator):
        return class_scores(model.estimator, X)
    if hasattr(model, "best_estimator_"):
        return class_scores(model.best_estimator_, X)
    if isinstance(model, Pipeline):
        return class_scores(model[-1], model[:-1].transform(X) if len(model) > 1 else X)
    if hasattr(model, "class_scores"):
        return model.class_scores(X)
    if hasattr(model, "decision_function"):
        scores = model.decision_function(X)
        return np.column_stack([-scores, scores]) / 2 if scores.ndim == 1 else scores
    if hasattr(model, "predict_proba"):
        return np.log(model.predict_proba(X).clip(1e-300))
    return (model.predict(X)[:, None] == model.classes_).astype(float)


def pessimistic_roc(scores: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The (false alarm rate, detection rate) corners of the curve that pools every score.

    ``truth`` has the shape of ``scores``, and marks each patch's own class.
    """
    if np.isnan(scores).any():
        raise ValueError("the model gave NaN scores")
    right = np.sort(scores[truth])
    wrong = np.sort(scores[~truth])
    levels = np.unique(right)[::-1]

    def rate(values: np.ndarray) -> np.ndarray:
        below = np.column_stack([np.searchsorted(values, levels, side) for side in ("right", "left")])
        return np.concatenate([[0], 1 - below.ravel() / len(values), [1]])

    return rate(wrong), rate(right)


def pooled_auc(scores: np.ndarray, truth: np.ndarray) -> float:
    """The area under `pessimistic_roc`: the chance that a right score beats a wrong one."""
    false_alarms, detections = pessimistic_roc(scores, truth)
    return float(np.trapezoid(detections, false_alarms))


def per_class_auc(scores: np.ndarray, truth: np.ndarray) -> float:
    """The mean of one area for each class, which allows each its own threshold."""
    return float(np.mean([pooled_auc(*pair) for pair in zip(scores.T, truth.T) if pair[1].any()]))


def balanced_accuracy(scores: np.ndarray, truth: np.ndarray) -> float:
    """The mean over classes of the share of their patches whose best score is the right one."""
    hits = truth[range(len(truth)), scores.argmax(axis=1)]
    counts = truth.sum(axis=0)
    return float(np.mean((hits @ truth.astype(int))[counts > 0] / counts[counts > 0]))


def blind_scores(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The (scores, truth) of the best model that never looks at a patch: it ranks classes by their size.

    With K equal parts, and clutter a share p of the patches, its pooled AUC is 0.5 + (p − (1 − p) / K) / 2.
    """
    truth = labels[:, None] == np.unique(labels)
    return np.broadcast_to(truth.mean(axis=0), truth.shape), truth


def pessimistic_auc(model: Any, X: np.ndarray, y: np.ndarray) -> float:
    """`pooled_auc` as a scikit-learn scorer: pass it as ``scoring=``."""
    return pooled_auc(class_scores(model, X), np.asarray(y)[:, None] == model.classes_)
