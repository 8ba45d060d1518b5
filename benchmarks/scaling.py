"""Time the public functions at the usual size and at about ten times it."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image
from skimage import data
from sklearn.pipeline import make_pipeline

import discfilt_lib as lib
from discfilt_lib.detection import split_in_time
from discfilt_lib.parts import ShrinkageLDA, against_search, judge, pool_claims, run_ladder

Case = tuple[str, tuple[str, str], list[Callable[[], Any]]]


def many_photos(folder: Path, count: int) -> Path:
    """A label file over ``count`` copies of the can's photos, each with its labels."""
    photos = [rows for _, rows in lib.load_annotations("can").groupby("image")]
    tables = []
    for number in range(count):
        rows, path = (
            photos[number % len(photos)],
            folder / f"{count}-{number}.png",
        )
        path.write_bytes(Path(rows.image.iloc[0]).read_bytes())
        tables.append(rows.assign(image=path.name))
    pd.concat(tables)[["image", "part", "x", "y", "visible"]].to_csv(folder / f"{count}.csv", index=False)
    return folder / f"{count}.csv"


def cases() -> Iterator[Case]:
    """Each function's name, its two sizes, and a call for each."""
    with tempfile.TemporaryDirectory() as scratch:
        files = [many_photos(Path(scratch), count) for count in (200, 2000)]
        for function in (lib.read_labels, lib.load_parts):
            yield function.__qualname__, ("200 photos", "2,000 photos"), [partial(function, f) for f in files]
        few, many = (split_in_time(lib.load_annotations(files[0]), most=(n, 1))[0] for n in (20, 80))
        yield (
            "PartDetector.fit",
            ("20 photos", "80 photos"),
            [partial(lib.PartDetector().fit, f) for f in (few, many)],
        )
        detector, anyhow = (lib.PartDetector(angles=angles).fit(few) for angles in ("auto", "any"))
        parts = lib.load_parts(files[1], clutter=1000)
        paths = [Path(scratch, f"{side}.jpg") for side in (640, 2048, 4000)]
        for path in paths:
            Image.fromarray(data.coffee()).resize((int(path.stem), 3 * int(path.stem) // 4)).save(path)
        pixels = ("640×480", "2048×1536")
        yield "read_image", pixels, [partial(lib.read_image, path) for path in paths[:2]]
        photos = [lib.read_image(path) for path in paths]

    yield "PartDetector.detect", ("640×480", "4000×3000"), [partial(detector.detect, p) for p in photos[::2]]
    yield "The same, at any angle", ("640×480", "4000×3000"), [partial(anyhow.detect, p) for p in photos[::2]]
    yield (
        "gradient_histograms",
        pixels,
        [partial(lib.gradient_histograms, p.mean(axis=2)) for p in photos[:2]],
    )
    tones = np.digitize(photos[0].mean(axis=2), (0.3, 0.6))
    regions = lib.RegionLabeller().fit(photos[:1], [tones])
    yield "RegionLabeller.predict", pixels, [partial(regions.predict, p) for p in photos[:2]]
    edges = lib.EdgeDetector().fit(photos[:1], [[np.diff(tones, prepend=0) != 0]])
    yield "EdgeDetector.edge_strength", pixels, [partial(edges.edge_strength, p) for p in photos[:2]]

    splits = [next(lib.PaperSplit(1, 20 * k, 100 * k).split(None, parts.labels))[0] for k in (1, 10)]
    models = {
        f"{basis.__name__}, filter and {classifier.__name__}: fit": make_pipeline(
            basis(), lib.DiscriminantFilter(), classifier()
        )
        for basis, classifier in (
            (lib.EigenBasis, lib.GaussianClassifier),
            (lib.GaborBasis, lib.NeighbourClassifier),
            (lib.InvariantBasis, lib.GaussianClassifier),
            (lib.HistogramBasis, lib.FisherClassifier),
        )
    }
    counts, ours = ("345 patches", "3,450 patches"), lib.recommended_model()
    for name, model in (models | {"recommended_model: fit": ours}).items():
        yield name, counts, [partial(model.fit, parts.patches[rows], parts.labels[rows]) for rows in splits]
    yield (
        "recommended_model: score",
        counts,
        [partial(ours.decision_function, parts.patches[r]) for r in splits],
    )
    responses = [(lib.GaborBasis().fit_transform(parts.patches[r]), parts.labels[r]) for r in splits]
    yield "ShrinkageLDA.fit", counts, [partial(ShrinkageLDA().fit, *pair) for pair in responses]
    ladders = [partial(run_ladder, parts, lib.PaperSplit(n)) for n in (5, 50)]
    yield "run_ladder", ("5 trials", "50 trials"), ladders
    steps = ladders[0]()
    judged = judge(steps, against_search(steps))
    tables = [pd.concat(judged.assign(scene=k, delta=judged.delta + k) for k in range(n)) for n in (18, 180)]
    yield "pool_claims, of 40 tests", ("18 scenes", "180 scenes"), [partial(pool_claims, t) for t in tables]
    trials = ("25 trials", "250 trials")
    yield (
        "run_trials, invariants",
        trials,
        [partial(lib.run_trials, parts, lib.InvariantBasis(), n) for n in (25, 250)],
    )
