"""Grade the detector on public photos, and beside DINOv2-small on the held-out scenes; write detection.json.

pip install ".[dinov2]" && python benchmarks/detection.py [held_out] [dinov2] [ours] [late] [plain] [SET]...

Each set trains on 20 photos from its first half, and tests on 20 from the rest. The can is split two ways:
at 70% of its video, and by blocks of ten frames, which leaves no side of it unseen.
"""

import json
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pandas as pd
from blobs import render_blobs
from joblib import Parallel, delayed
from skimage.restoration import inpaint_biharmonic

from discfilt_lib import PartDetector, load_annotations
from discfilt_lib.datasets import describe, fetch, study_objects
from discfilt_lib.detection import accuracy, detect_all, grade, split_in_time
from discfilt_lib.detection.grading import SIDE
from discfilt_lib.io import list_photos, read_pixels
from discfilt_lib.io.images import image_shape
from discfilt_lib.parts import in_order
from discfilt_lib.parts.splits import reserved_photos
from discfilt_lib.sampling import evenly

PUBLIC = ("tubes", "wings", "bees", "trilobites", "leaves", "treadmill", "reaching")
HELD_OUT = tuple(name for name in study_objects("all") if describe(name)["held_out"])
SETS = (*PUBLIC, "can, later", "can, between")
STRESSED = ("can, later", "can, between", "wings")
MISPLACED = 20  # pixels from its label, in a photo shrunk to 640


def split(name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    known = load_annotations(name.partition(",")[0])
    photos = in_order(known.image)
    if name == "can, later":
        return split_in_time(known, most=(100, 20))
    if name == "can, between":
        held = list(np.compress(reserved_photos(len(photos)), photos))
        return known[~known.image.isin(held)], known[known.image.isin(evenly(held, 20))]
    first = max(20, len(photos) // 2)
    training, tested = (
        known[known.image.isin(evenly(side, 20))] for side in (photos[:first], photos[first:])
    )
    return training, tested[tested.part.isin(training.part[training.visible])]


def painted_out(pixels: np.ndarray, rows: pd.DataFrame) -> np.ndarray:
    """Each object's box filled smoothly."""
    hole = np.zeros(pixels.shape[:2], np.uint8)
    for _, own in rows.groupby("object"):
        points = own[["x", "y"]].to_numpy()
        margin = 0.2 * max(30, np.ptp(points, axis=0).max())
        cv2.rectangle(hole, np.intp(points.min(axis=0) - margin), np.intp(points.max(axis=0) + margin), 1, -1)
    small, gap = cv2.resize(pixels, (64, 64), interpolation=cv2.INTER_AREA), cv2.resize(hole, (64, 64)) > 0
    gap[[0, -1]] = False  # something to fill from
    fill = inpaint_biharmonic(np.atleast_3d(small) / 255, gap, channel_axis=2)
    fill = np.rint(255 * cv2.resize(fill, pixels.shape[1::-1])).astype(np.uint8)
    return np.where((hole > 0)[(..., *[None] * (pixels.ndim - 2))], fill, pixels)


def turned(pixels: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A photo turned at random on a canvas that holds it all, and the matrix that leads back."""
    size = np.array(pixels.shape[1::-1])
    matrix = cv2.getRotationMatrix2D((0, 0), random.uniform(0, 360), 1)
    canvas = np.ceil(np.abs(matrix[:, :2]) @ size).astype(int)
    matrix[:, 2] = (canvas - 1) / 2 - matrix[:, :2] @ (size - 1) / 2
    ground = np.median(np.atleast_3d(pixels), axis=(0, 1)).tolist()
    return cv2.warpAffine(pixels, matrix, canvas, borderValue=ground), cv2.invertAffineTransform(matrix)


def altered(detector: PartDetector, tested: pd.DataFrame, change: Callable[[np.ndarray], Any]) -> float:
    """The share found in photos under a change, which gives the new photo and the matrix that leads back."""
    tables = []
    for image in in_order(tested.image):
        pixels, back = change(read_pixels(image))
        found = detector.detect(pixels, per_part=2, min_score=-np.inf).assign(image=image)
        found[["x", "y"]] = found[["x", "y"]].to_numpy() @ back[:, :2].T + back[:, 2]
        tables.append(found)
    return accuracy(*grade(pd.concat(tables), tested))["found"]


def alarms(detector: PartDetector, photos: Iterable[np.ndarray]) -> float:
    return float(np.mean([len(detector.detect(photo)) > 0 for photo in photos]))


def covered(detector: PartDetector, reported: pd.DataFrame, others: list[np.ndarray]) -> float:
    """How often a reported view stays so under a disc of another photo, 30 pixels across in 640."""
    stays = []
    for (image, view), other in zip(
        reported.groupby("image").sample(random_state=0).groupby("image"), others
    ):
        pixels = read_pixels(image)
        cover = cv2.resize(other if pixels.ndim == 3 else other[..., 1], pixels.shape[1::-1])
        centre, radius = np.intp(view[["x", "y"]].iloc[0]), round(15 * max(1, max(pixels.shape) / 640))
        disc = cv2.circle(np.zeros(pixels.shape[:2], np.uint8), centre, radius, 1, -1)
        found = detector.detect(cv2.copyTo(cover, disc, pixels.copy())).assign(image=image)
        stays.append(grade(found, view)[0].score.notna().item())
    return float(np.mean(stays))


def graded(detector: PartDetector, tested: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    most = int(tested.groupby(["image", "part"]).size().max())
    return grade(detect_all(detector, tested.image, per_part=most + 1, min_score=-np.inf), tested)


def rates(views: pd.DataFrame, reports: pd.DataFrame) -> dict[str, float]:
    return accuracy(views, reports) | {"kept": (views.score[views.found] >= 0).mean()}


def bsds_photos() -> list[np.ndarray]:
    return [read_pixels(path) for path in list_photos(fetch("bsds500") / "BSDS500/data/images/test")]


def held_out(name: str) -> dict[str, float]:
    training, tested = split(name)
    detector = PartDetector().fit(training)
    unrelated = bsds_photos()[::5]
    counts = {"trained": detector.n_photos_, "tested": tested.image.nunique(), "unrelated": len(unrelated)}
    return rates(*graded(detector, tested)) | counts | {"strangers": alarms(detector, unrelated)}


def ours(name: str) -> dict[str, float]:
    training, tested = split(name)
    detector = PartDetector().fit(training)
    views, reports = graded(detector, tested)
    row = rates(views, reports)
    strangers = bsds_photos()
    unrelated = strangers[::4]
    row |= {
        "trained": detector.n_photos_,
        "tested": tested.image.nunique(),
        "unrelated": len(unrelated),
    }
    row["strangers"] = alarms(detector, unrelated)
    row["painted_out"] = alarms(
        detector, [painted_out(read_pixels(i), own) for i, own in tested.groupby("image")]
    )
    row["covered"] = covered(detector, views[views.score >= 0], strangers)
    if name in STRESSED:
        anyhow, random, same = (
            PartDetector(angles="any").fit(training, search_of=detector),
            np.random.default_rng(0),
            np.eye(2, 3),
        )
        row["turned"] = altered(anyhow, tested, lambda pixels: turned(pixels, random))
        row["strangers_at_any_angle"] = alarms(anyhow, strangers[::8])
        row["half_exposure"] = altered(detector, tested, lambda pixels: (pixels // 2, same))
        row["twice_exposure"] = altered(detector, tested, lambda pixels: (cv2.add(pixels, pixels), same))
        row["twelve_bits"] = altered(detector, tested, lambda pixels: (16 * pixels.astype(np.uint16), same))
    return row


def misplaced_share(reports: pd.DataFrame) -> float:
    """The share of graded reports that lie far from their part's known place."""
    shown = reports[reports.score >= 0].dropna(subset="error")
    shrinking = [max(1, max(image_shape(image)) / SIDE) for image in shown.image]
    return (shown.error / shrinking > MISPLACED).mean()


def late(name: str) -> dict[str, float]:
    """Train on every second photo in the first 70% of LINEMOD's video, and test on all the rest."""
    known = load_annotations(name)
    photos = in_order(known.image)
    cut = int(0.7 * len(photos))
    showing = [photo for photo in photos[:cut] if photo in set(known.image[known.visible])]
    detector = PartDetector().fit(known[known.image.isin(showing[::2])])
    views, reports = grade(detect_all(detector, photos[cut:]), known[known.image.isin(photos[cut:])])
    return {
        "trained": detector.n_photos_,
        "tested": len(photos) - cut,
        "misplaced": misplaced_share(reports),
        "recall": accuracy(views, reports)["recall"],
    }


def plain(name: str) -> dict[str, float]:
    """How often a detector of a plain blob answers in three sets that do not hold it."""
    with tempfile.TemporaryDirectory() as folder:
        detector = PartDetector().fit(render_blobs(Path(folder), 20, seed=1))
        tested = load_annotations(render_blobs(Path(folder), 20, seed=2))
        row = accuracy(*grade(detect_all(detector, tested.image, per_part=1, min_score=-np.inf), tested))
    unrelated = {
        "camvid": list_photos(fetch("camvid") / "CamVid/test"),
        "bsds500": list_photos(fetch("bsds500") / "BSDS500/data/images/test"),
        "linemod": in_order(load_annotations("can").image),
    }
    return row | {
        key: alarms(detector, map(read_pixels, evenly(paths, 60))) for key, paths in unrelated.items()
    }


def dinov2(name: str) -> dict[str, float]:
    from dinov2_detector import DinoDetector

    training, tested = split(name)
    found = detect_all(DinoDetector().fit(training), tested.image)
    return {
        key: accuracy(*grade(found[found["shape"] == has_shape], tested))["found"]
        for key, has_shape in {"found": False, "found_with_shape": True}.items()
    }


if __name__ == "__main__":
    path = Path(__file__).with_suffix(".json")
    measures = {
        held_out: HELD_OUT,
        dinov2: HELD_OUT,
        ours: SETS,
        late: ("can", "drill", "cat"),
        plain: ("blob",),
    }
    for measure in [each for each in measures if each.__name__ in sys.argv] or measures:
        names = [name for name in measures[measure] if name in sys.argv] or measures[measure]
        rows = Parallel(-1, verbose=10)(map(delayed(measure), names))
        results = json.loads(path.read_text("utf-8")) if path.exists() else {}
        for name, row in zip(names, rows):
            results.setdefault(measure.__name__, {})[name] = {
                key: round(value, 4) for key, value in row.items()
            }
        path.write_text(json.dumps(results, indent=1) + "\n", "utf-8")
