"""Score DINOv2-small with a linear head on the held-out scenes' patches; write dinov2.json.

pip install ".[dinov2]" && python benchmarks/dinov2.py

The network is frozen. It sees what the other models see: one grey patch, here enlarged to 7 × 7 tokens. It
gets our augmented copies, and the penalty that cross-validation picks in the first trial's training patches.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tqdm import tqdm
from transformers import AutoModel

from discfilt_lib import BlockSplit, Jittered, load_parts
from discfilt_lib.datasets import describe, study_objects
from discfilt_lib.parts import balanced_accuracy, pooled_auc

MODEL = "facebook/dinov2-small"
SIDE = 98
TRIALS = 3
PENALTIES = [1000, 100, 10, 1]
MEAN = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
DEVIATION = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)


@cache
def network() -> torch.nn.Module:
    return AutoModel.from_pretrained(MODEL).eval()


@torch.inference_mode()
def tokens(images: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The class token and then each cell's, for (N, 1 or 3, H, W) images in [0, 1], resized first."""
    pixels = torch.nn.functional.interpolate(
        torch.tensor(images).float(), size, mode="bicubic", antialias=True
    )
    return network()((pixels - MEAN) / DEVIATION).last_hidden_state.numpy()


def describe_patches(patches: np.ndarray) -> np.ndarray:
    """The token of the whole patch, and that of its centre."""
    batches = [
        tokens(batch[:, None], (SIDE, SIDE)) for batch in np.array_split(patches, len(patches) // 32 + 1)
    ]
    return np.vstack([np.hstack([found[:, 0], found[:, found.shape[1] // 2]]) for found in batches])


class Collector(BaseEstimator):
    """Keeps the patches and copies that `Jittered` hands to its model."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.examples_ = X, y
        self.classes_ = np.unique(y)
        return self


def scores_of(head: Any, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Log probabilities, so that the classes compete as ours do; and the truth."""
    return np.log(head.predict_proba(X).clip(1e-30)), y[:, None] == head.classes_


def trials_of(name: str) -> dict[str, list[float]]:
    parts = load_parts(name, working_size=describe(name)["working_size"])
    head = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
    rows = []
    for train, test in BlockSplit(TRIALS).split(None, parts.labels, parts.groups):
        jittered = Jittered(Collector())
        patches, y = jittered.fit(parts.patches[train], parts.labels[train]).model_.examples_
        X = describe_patches(patches)
        if not rows:  # a copy stays in the fold of its original
            search = GridSearchCV(
                head,
                {"logisticregression__alpha": PENALTIES},
                scoring=lambda *fold: pooled_auc(*scores_of(*fold)),
                cv=StratifiedGroupKFold(3),
                refit=False,
            )
            head.set_params(**search.fit(X, y, groups=jittered.originals_).best_params_)
        pair = scores_of(head.fit(X, y), describe_patches(parts.patches[test]), parts.labels[test])
        rows.append((pooled_auc(*pair), balanced_accuracy(*pair)))
    return dict(zip(("auc", "accuracy"), np.round(rows, 5).T.tolist()))


if __name__ == "__main__":
    names = [name for name in study_objects("all") if describe(name)["held_out"]]
    scores = {name: trials_of(name) for name in tqdm(names)}
    results = {"model": MODEL, "trials": TRIALS, "objects": scores}
    Path(__file__).with_suffix(".json").write_text(json.dumps(results, indent=1) + "\n", "utf-8")
