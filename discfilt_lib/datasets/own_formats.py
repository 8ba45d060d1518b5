"""Public sets whose labels are in a format of their own, or that list more photos than we fetch."""

import json
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import loadmat

from ..io.labels import read_annotations
from ..io.marks import COLUMNS
from ..io.notes import LabelWarning


def house(root: Path) -> pd.DataFrame:
    """The CMU House's 111 frames. The published coordinates are taken to count from 1."""
    folder = root / "data" / "cmum" / "house"
    rows = [
        (folder / "images" / f"house.seq{frame}.png", f"landmark {number:02d}", x - 1, y - 1)
        for frame in range(111)
        for number, (x, y) in enumerate(np.loadtxt(folder / "label" / f"house{frame + 1}"), 1)
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def bees(root: Path) -> pd.DataFrame:
    """The bees that the registry lists, with the names that their README gives to the numbered points."""
    names = dict(re.findall(r'"(\d+)":\{\s*"name":"(\w+)"', (root / "README.md").read_text("utf-8")))
    rows = [
        (path, names[number], *xy)
        for bee in json.loads((root / "data" / "pose_dataset.json").read_text("utf-8"))
        if (path := root / "data" / bee["path"]).is_file()
        for number, xy in bee["keypoints"].items()
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def gates(root: Path) -> pd.DataFrame:
    """Each gate of each frame is an object."""
    corners = ("top left", "top right", "bottom right", "bottom left")
    rows = []
    for file in sorted(root.glob("data/labels/pose/*/*.json")):
        frame = json.loads(file.read_text("utf-8"))
        for number, gate in enumerate(frame["gates"], 1):
            points = zip(corners, gate["corners"])
            rows += [(root / "data" / frame["image"], part, x, y, number) for part, (x, y, _) in points]
    return pd.DataFrame(rows, columns=[*COLUMNS, "object"])


def goldfish(root: Path) -> pd.DataFrame:
    """From a file of the VGG Image Annotator."""
    rows = []
    for entry in json.loads((root / "keypointdata" / "images.json").read_text("utf-8")).values():
        if (photo := root / "keypointdata" / "images" / entry["filename"]).is_file():
            for region in entry["regions"]:
                point = region["shape_attributes"]
                rows.append((photo, region["region_attributes"]["keypoint"], point["cx"], point["cy"]))
    return pd.DataFrame(rows, columns=COLUMNS)


def bottles(root: Path) -> pd.DataFrame:
    """From a MATLAB file for each photo. The coordinates are taken to count from 1."""
    rows = [
        (file.with_suffix(".png"), f"point {number}", x - 1, y - 1)
        for file in sorted(root.glob("data/winebottle/*.mat"))
        for number, (x, y) in enumerate(loadmat(file)["pts_coord"].T, 1)
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _fetched_part(files: Iterable[Path]) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=LabelWarning):
        table = pd.concat([read_annotations(file, need_photos=False) for file in sorted(files)])
    return table[[Path(image).is_file() for image in table.image]]


def cattle(root: Path) -> pd.DataFrame:
    return _fetched_part(root.rglob("*.coco.json"))


def pupil(root: Path) -> pd.DataFrame:
    return _fetched_part(root.rglob("*.csv"))
