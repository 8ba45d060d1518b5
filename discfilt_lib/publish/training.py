"""The commands ``train`` and ``evaluate``."""

import re
import sys
import tempfile
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from ..datasets.objects import load_annotations
from ..detection.detector import PartDetector
from ..detection.grading import by_part, detect_all, grade
from ..detection.splits import own_split, split_in_time, without_twins
from ..io.labels import part_names
from ..io.notes import LabelWarning
from ..io.tables import to_csv
from .chapters import Parameter, Value
from .folder import publishing

_DECLARED = (
    Parameter(
        "angles",
        "auto",
        "Rotations to search: auto for those that the labels show, any, or degrees as LOW,HIGH",
    ),
    Parameter("scales", "auto", "Sizes to search: auto, any, or factors as LOW,HIGH"),
    Parameter("working_size", 1024, "A photo with a longer side is shrunk to this [64..4096]"),
    Parameter("patch_size", 33, "The least size of an object in pixels, odd [15..129]"),
    Parameter("agreement", 2.0, "How firmly parts keep their layout; 0 finds each alone [0..100]"),
    Parameter("mined_photos", 8, "Training photos to search for false alarms [0..80]"),
    Parameter("seed", 0, "Seeds every random choice [0..4294967295]"),
)
PARAMETERS = {parameter.name: parameter for parameter in _DECLARED}
LEGEND = """\
A detection is right within 10 pixels at a size of 640, unless it is nearer to another part's label.
found: the best guess is right. recall: it is reported. precision: reports that are right.
error: the median distance from a report to its label, in the photo's pixels.
unlabelled: reports of a part that has no label in that photo, which precision leaves out.
A part that is seldom found needs more labels, in more varied photos."""


def _range(name: str, text: str) -> Any:
    with suppress(ValueError):
        low, high = map(float, re.split(r",|\.\.", text.strip("()[] ")))
        return low, high
    if text not in ("auto", "any"):
        raise ValueError(f"{name} must be auto, any, or two numbers as LOW,HIGH; not {text!r}")
    return text


def _report(detector: PartDetector, tested: pd.DataFrame, which: str) -> pd.DataFrame:
    """Print how well each part is found, and return that table."""
    twins = tested.attrs.get("twins", "")
    if not tested.visible.any():
        raise ValueError(f"there are no {which} to grade on. {twins}")
    detections = detect_all(detector, tested.image, min_score=-np.inf)
    parts = list(dict.fromkeys([*detector.parts_, *part_names(tested)]))
    table = by_part(*grade(detections, tested, strict=True), parts)
    shown = table.to_string(
        index=False, float_format="{:.0%}".format, formatters={"error": "{:.1f}".format}, na_rep="-"
    )
    print(f"On {tested.image.nunique()} {which}. {twins}".strip(), shown, LEGEND, sep="\n")
    return table


def _fit(detector: PartDetector, known: pd.DataFrame, which: str) -> PartDetector:
    print(f"Training on {which}", file=sys.stderr)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "the label table: ", LabelWarning)  # given when the file was read
        fitted = clone(detector).fit(known)
    print(f"Learned from {fitted.n_photos_} of the {known.image.nunique()} photos", file=sys.stderr)
    return fitted


def train(labels: str, out: Path, values: Mapping[str, Value]) -> Path:
    """Fit a detector and save it, then report its accuracy on photos that it did not learn from."""
    settings = {key: _range(key, str(v)) if key in ("angles", "scales") else v for key, v in values.items()}
    detector = PartDetector().set_params(random_state=settings.pop("seed", 0), **settings)
    if out.exists():
        try:
            PartDetector.load(out)
        except ValueError:
            raise ValueError(
                f"{out} is in the way, and is no detector of ours. Move it, or choose another --out"
            ) from None
    known = load_annotations(labels)
    out.parent.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=out.parent).close()  # fails now, if it is going to
    training, tested = own_split(known)
    has_own_split = training.visible.any() and tested.visible.any()
    fitted = (
        _fit(detector, training, "the set's own training split")
        if has_own_split
        else _fit(detector, known, "the labels")
    )
    fitted.save(out)
    try:
        if has_own_split:
            _report(fitted, without_twins(tested, training), "photos of the set's own validation split")
        else:
            training, tested = split_in_time(known, 0.75, (80, 20))
            trial = _fit(detector, training, "the first three quarters alone, to test on the rest")
            _report(trial, tested, "held-out photos, the last by name")
    except ValueError as error:
        print(f"There is no held-out accuracy: {error}")
    return out


def evaluate(saved: Path, labels: str, out: Path) -> Path:
    """Grade a saved detector on labels, or on their own validation split, and write ``evaluation.csv``."""
    detector = PartDetector.load(saved)
    known = load_annotations(labels)
    if not known.part.isin(detector.parts_).any():
        raise ValueError(
            f"{labels} names none of the detector's parts, which are {', '.join(detector.parts_)}"
        )
    training, tested = own_split(known)
    with publishing(out, "evaluate", ["evaluation.csv"]) as fresh:
        if training.visible.any() and tested.visible.any():
            table = _report(
                detector, without_twins(tested, training), "photos of the set's own validation split"
            )
        else:
            table = _report(detector, known, "labelled photos, which flatter it if it learned from them")
        (fresh / "evaluation.csv").write_text(to_csv(table[:-1], "%.3f"), "utf-8-sig")
    return out / "evaluation.csv"
