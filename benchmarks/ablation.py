"""What each stage of the detector adds: take it out, and measure again. Writes ablation.json.

python benchmarks/ablation.py

No test photo is used. Each set's training photos are split in time, to learn from and to validate on.
"""

import json
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from detection import PUBLIC, graded, misplaced_share, split
from joblib import Parallel, delayed

from discfilt_lib import PartDetector
from discfilt_lib.datasets import fetch
from discfilt_lib.detection import accuracy, alignment, split_in_time
from discfilt_lib.detection.alignment import mean_shape
from discfilt_lib.detection.objects import gather
from discfilt_lib.detection.photo import Photo
from discfilt_lib.detection.poses import Candidate
from discfilt_lib.detection.stages import Stages
from discfilt_lib.detection.thresholds import calibrate
from discfilt_lib.detection.verification import Verifier
from discfilt_lib.io import list_photos, read_pixels
from discfilt_lib.sampling import evenly

SETS = (*PUBLIC, "can, later")
UNRELATED = 12  # photos for each set


class NoVerifier(Verifier):
    def __call__(self, photo: Photo, candidate: Candidate) -> Candidate:
        return candidate


def no_shape_fit(photo: Photo, candidate: Candidate) -> Candidate:
    """The parts stay where the search's layout put them, and share its score."""
    return replace(candidate, evidence=np.full(len(candidate.points), candidate.score))


def ablations(stages: Stages) -> dict[str, Stages]:
    """Those that need no new training."""
    layouts = stages.search.layouts
    kinds = np.unique(np.isfinite(layouts), axis=0)
    one_layout = replace(stages.search, layouts=np.where(kinds, mean_shape(layouts), np.nan))
    return {
        "one layout": replace(stages, search=one_layout),
        "no shape fit": replace(stages, fit_shape=no_shape_fit),
        "no verification": replace(stages, verify=NoVerifier(**vars(stages.verify) | {"usual": 0})),
    }


def measures(detector: PartDetector, tested: pd.DataFrame, unrelated: list[np.ndarray]) -> dict[str, float]:
    start = time.process_time()
    views, reports = graded(detector, tested)
    seconds = (time.process_time() - start) / tested.image.nunique()
    return accuracy(views, reports) | {
        "misplaced": misplaced_share(reports),
        "false_answers": np.mean([len(detector.detect(photo)) > 0 for photo in unrelated]),
        "seconds": seconds,
    }


def ablate(name: str) -> pd.DataFrame:
    training, tested = split_in_time(split(name)[0], most=(40, 12))
    photos = list_photos(fetch("bsds500") / "BSDS500/data/images/val")
    unrelated = list(map(read_pixels, evenly(photos, UNRELATED)))
    detector = PartDetector().fit(training)
    rows = {"every stage": measures(detector, tested, unrelated)}
    with patch.object(alignment, "TRANSFORMS", ("shift", "shift")):
        rows["no alignment"] = measures(PartDetector().fit(training), tested, unrelated)
    objects = gather(training, list(detector.parts_), detector.working_size, together=True)
    for title, stages in ablations(detector.stages_).items():
        detector.stages_ = calibrate(stages, objects)
        rows[title] = measures(detector, tested, unrelated)
    return pd.DataFrame(rows)


if __name__ == "__main__":
    tables = Parallel(-1, verbose=10)(map(delayed(ablate), SETS))
    results = {name: json.loads(table.to_json(double_precision=3)) for name, table in zip(SETS, tables)}
    Path(__file__).with_suffix(".json").write_text(json.dumps(results, indent=1) + "\n", "utf-8")
