"""Judge the nine predictions on the held-out scenes, as fixed beforehand; write predictions.json.

python benchmarks/predictions.py

Each is judged by its 95% interval over those scenes alone. The split by blocks is only a check.
"""

import json
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from discfilt_lib import BlockSplit, PaperSplit, load_parts
from discfilt_lib.datasets import describe, study_objects
from discfilt_lib.parts import (
    FEW_VIEWS,
    LADDER_BASES,
    PREDICTIONS,
    Parts,
    judge,
    pool_claims,
    run_ladder,
)

TRIALS = 25


def judged(parts: Parts, split: type[PaperSplit]) -> pd.DataFrame:
    *usual, scarce = PREDICTIONS
    few = run_ladder(
        parts, split(TRIALS, training_views=FEW_VIEWS), {scarce.basis: LADDER_BASES[scarce.basis]}
    )
    return pd.concat([judge(run_ladder(parts, split(TRIALS)), usual), judge(few, [scarce])])


if __name__ == "__main__":
    names = [name for name in study_objects("all") if describe(name)["held_out"]]
    parts = {name: load_parts(name, working_size=describe(name)["working_size"]) for name in names}
    results = {}
    for title, split in {"paper": PaperSplit, "blocks": BlockSplit}.items():
        objects = pd.concat(judged(parts[name], split).assign(scene=name) for name in tqdm(names, title))
        pooled = pool_claims(objects).assign(prediction=list(PREDICTIONS.values()))
        results[title] = json.loads(
            pooled.assign(name=pooled.claim).to_json(orient="records", double_precision=5)
        )
    Path(__file__).with_suffix(".json").write_text(json.dumps(results, indent=1) + "\n", "utf-8")
