"""Choose the edge detector's design on the validation photos of BSDS500; write edge_steps.json.

python benchmarks/edge_steps.py

The gradient's scale is the best of four. Each later step adds cues, and is kept only if it gains.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from discfilt_lib import EdgeDetector
from discfilt_lib.datasets import load_bsds500
from discfilt_lib.pixels import (
    SCALES,
    best_f,
    boundary_counts,
    gradient_cue,
    lab_planes,
    ridges,
    thresholds_keeping,
)
from discfilt_lib.stats import bootstrap

TRAINING_PHOTOS, SHARES = 25, [0.012, 0.02, 0.028, 0.04]
REGIONS = ("border", "merging", "region")
STEPS = {  # a method, and the words that rule a cue out
    "Count three gradients jointly": ("counting", ()),
    "Mix gradients at all scales": ("discriminant", ("histogram",)),
    "Add changes in histograms": ("discriminant", ()),
    "A second round, with contours and sides": ("context", REGIONS),
    "Add the regions that an edge parts": ("context", ()),
}


class Partial(EdgeDetector):
    """The detector without the cues whose names hold any of some words."""

    without: tuple[str, ...] = ()

    def _cues(self, image: Any) -> tuple[dict[str, np.ndarray], np.ndarray | None]:
        cues, crests = super()._cues(image)
        return {name: cue for name, cue in cues.items() if not any(w in name for w in self.without)}, crests


def counts_of(maps: list[np.ndarray], data: Any) -> np.ndarray:
    thresholds = thresholds_keeping(maps, SHARES)
    return np.array([boundary_counts(*pair, thresholds) for pair in zip(maps, data.test.labels)])


def gradient(sigma: float, data: Any) -> np.ndarray:
    cues = (gradient_cue(lab_planes(image), "brightness", sigma) for image in data.test.images)
    return counts_of([cue * ridges(cue) for cue in cues], data)


def learned(method: str, without: tuple[str, ...], data: Any) -> np.ndarray:
    detector = Partial(method)
    detector.without = without
    detector.fit(data.train.images, data.train.labels)
    return counts_of([detector.edge_strength(image) for image in data.test.images], data)


if __name__ == "__main__":
    data, parallel = load_bsds500(TRAINING_PHOTOS, held_out="val"), Parallel(-1)
    scales = dict(zip(SCALES, parallel(delayed(gradient)(sigma, data) for sigma in SCALES)))
    scale = max(scales, key=lambda sigma: best_f(scales[sigma].sum(axis=0)))
    best = scales[scale]
    rows = [
        {"step": "Thin the brightness gradient", "ods": best_f(best.sum(axis=0)), "gain": None, "kept": True}
    ]
    for step, counts in zip(STEPS, parallel(delayed(learned)(*design, data) for design in STEPS.values())):
        gain = bootstrap(best_f, counts, best)
        rows.append(
            {"step": step, "ods": best_f(counts.sum(axis=0)), "gain": gain, "kept": bool(gain[0] > 0)}
        )
        best = counts if gain[0] > 0 else best
    results = {"training": len(data.train), "validation": len(data.test), "scale": scale, "steps": rows}
    rounded = json.loads(json.dumps(results, default=float), parse_float=lambda text: round(float(text), 4))
    Path(__file__).with_suffix(".json").write_text(json.dumps(rounded, indent=1) + "\n", "utf-8")
