"""Score DINOv2-small with a linear head on chapter 13's patches and splits; write dinov2.json.

pip install ".[dinov2]" && python benchmarks/dinov2.py

The network is frozen, and sees what the other models see: one grey patch, here enlarged to 7 × 7 tokens.
"""

import json
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import torch
from scipy.interpolate import interpn
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tqdm import tqdm
from transformers import AutoModel

from discfilt_lib import BlockSplit, load_parts
from discfilt_lib.datasets import describe, study_objects
from discfilt_lib.filters.arrays import as_image, rescale_points
from discfilt_lib.io import read_pixels
from discfilt_lib.parts import pooled_auc

MODEL, SIDE, TRIALS = "facebook/dinov2-small", 98, 5
MEAN, DEVIATION = (torch.tensor(rgb).view(3, 1, 1) for rgb in ((0.485, 0.456, 0.406), (0.229, 0.224, 0.225)))


@torch.inference_mode()
def tokens(network: torch.nn.Module, images: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The class token and then each cell's, for (N, 1 or 3, H, W) images in [0, 1], resized first."""
    pixels = torch.nn.functional.interpolate(
        torch.tensor(images).float(), size, mode="bicubic", antialias=True
    )
    return network((pixels - MEAN) / DEVIATION).last_hidden_state.numpy()


def area(model: LogisticRegression, X: np.ndarray, y: np.ndarray) -> float:
    """The pessimistic AUC of log probabilities, so that the classes compete as ours do."""
    return pooled_auc(np.log(model.predict_proba(X).clip(1e-30)), y[:, None] == model.classes_)


def areas(network: torch.nn.Module, name: str) -> list[float]:
    parts = load_parts(name, working_size=describe(name)["working_size"])
    splits, y = list(BlockSplit(TRIALS).split(None, parts.labels, parts.groups)), parts.labels
    used, X = np.unique(np.concatenate([np.r_[split] for split in splits])), np.zeros((len(y), 768))
    for rows in np.array_split(used, len(used) // 32 + 1):
        found = tokens(network, parts.patches[rows, None], (SIDE, SIDE))
        X[rows] = np.hstack([found[:, 0], found[:, found.shape[1] // 2]])  # the whole patch, and its centre
    head, first = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500)), splits[0][0]
    folds = StratifiedKFold(min(3, np.unique(y[first], return_counts=True)[1].min()))
    search = GridSearchCV(head, {"logisticregression__alpha": [1000, 100, 10, 1]}, scoring=area, cv=folds)
    head = search.fit(X[first], y[first]).best_estimator_
    return [round(area(head.fit(X[train], y[train]), X[test], y[test]), 5) for train, test in splits]


class DinoDetector:
    """The frozen network on a photo 644 pixels long, with a logistic head on its interpolated tokens."""

    def __init__(self) -> None:
        self.network = AutoModel.from_pretrained(MODEL).eval()

    def _cells(self, pixels: np.ndarray) -> np.ndarray:
        image = np.broadcast_to(np.atleast_3d(as_image(pixels)), (*pixels.shape[:2], 3)).transpose(2, 0, 1)
        rows, columns = (max(1, round(46 * side / max(image.shape))) for side in image.shape[1:])
        return tokens(self.network, image[None], (14 * rows, 14 * columns))[0, 1:].reshape(rows, columns, -1)

    def fit(self, known: pd.DataFrame) -> Self:
        """Learn each part from points within a third of a token, and clutter from near and far."""
        random, features, labels = np.random.default_rng(0), [], []
        for image, rows in known[known.visible].groupby("image"):
            cells = self._cells(pixels := read_pixels(image))
            points = rescale_points(rows[["x", "y"]].to_numpy(), pixels.shape, cells.shape)
            near = points.repeat(5, axis=0) + random.uniform(-0.3, 0.3, (5 * len(points), 2))
            around = points.repeat(8, axis=0) + random.normal(0, 2, (8 * len(points), 2))
            others = np.r_[around, random.uniform(0, cells.shape[1::-1], (200, 2))]
            others = others[cdist(others, points).min(axis=1) > 1]
            at = np.r_[near, others].clip(0, np.subtract(cells.shape[1::-1], 1))
            features.append(interpn([np.arange(side) for side in cells.shape[:2]], cells, at[:, ::-1]))
            labels += [*rows.part.repeat(5), *[""] * len(others)]
        self.head = LogisticRegression(alpha=10, max_iter=300).fit(
            np.vstack(features, dtype=np.float32), labels
        )
        return self

    def detect(self, pixels: np.ndarray, per_part: int = 5, min_score: float = -np.inf) -> pd.DataFrame:
        """Each part's best peaks."""
        logits = torch.tensor(self._cells(pixels) @ self.head.coef_.T + self.head.intercept_).permute(2, 0, 1)
        maps = torch.nn.functional.interpolate(logits[None], scale_factor=4, mode="bilinear")[0].log_softmax(
            0
        )
        peaks = maps.masked_fill(maps < torch.nn.functional.max_pool2d(maps, 9, 1, 4), -np.inf)[1:].flatten(1)
        scores, places = (values.numpy().ravel() for values in peaks.topk(per_part))
        x, y = rescale_points(np.c_[np.divmod(places, maps.shape[2])[::-1]], maps.shape[1:], pixels.shape).T
        rows = pd.DataFrame(
            {"part": self.head.classes_[1:].repeat(per_part), "x": x, "y": y, "score": scores}
        )
        return rows[rows.score > min_score]


if __name__ == "__main__":
    network = AutoModel.from_pretrained(MODEL).eval()
    results = {
        "model": MODEL,
        "trials": TRIALS,
        "auc": {n: areas(network, n) for n in tqdm(study_objects("all"))},
    }
    Path(__file__).with_suffix(".json").write_text(json.dumps(results, indent=1) + "\n", "utf-8")
