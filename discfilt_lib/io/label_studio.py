"""Label Studio's JSON export."""

import cmath
import math
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from .folders import PHOTO_SUFFIXES
from .locating import export_folders
from .marks import Mark, Marks


def _photo(task: dict[str, Any], where: str) -> str:
    links = [urlsplit(value) for value in task["data"].values() if isinstance(value, str)]
    paths = [parse_qs(link.query).get("d", [unquote(link.path)])[0] for link in links]  # d is a local file
    photos = {path for path in paths if Path(path).suffix.lower() in PHOTO_SUFFIXES}
    if len(photos) != 1:
        raise ValueError(f"{where}: expected one photo in its data, but found {len(photos)}")
    return photos.pop()


def _shape(value: dict[str, Any], width: float, height: float) -> tuple[str, list[complex]]:
    """A region in pixels. The file has per cent, and rotates a rectangle about its first corner."""

    def pixels(x: Any, y: Any) -> complex:
        return complex(float(x) * width, float(y) * height) / 100

    if "points" in value:
        return "polygon", [pixels(*point) for point in value["points"]]
    if "x" not in value:
        return "other", []
    start = pixels(value["x"], value["y"])
    if "height" not in value:  # a key point, or an ellipse by its centre
        return "point", [start]
    size = pixels(value["width"], value["height"])
    direction = cmath.rect(1, math.radians(float(value.get("rotation", 0))))
    return "rectangle", [start + direction * corner for corner in (0, size.real, size, 1j * size.imag)]


def _add_regions(marks: Marks, results: list[dict[str, Any]], image: str, task: str) -> None:
    """A region's shape, label and choices may each be a result of their own, under one id."""
    regions: dict[Any, dict[str, Any]] = {}
    for rank, result in enumerate(results):
        if "original_width" in result or "id" in result:
            key = result.get("id", rank)
            value = regions.get(key, {}).get("value", {}) | result.get("value", {})
            regions[key] = (
                regions.get(key, {}) | result | {"value": value, "where": f"{task}, region {rank + 1}"}
            )
    for region in regions.values():
        value = region["value"]
        labels = [names[0] for key, names in value.items() if key.endswith("labels") and names]
        if not labels:
            marks.skipped["shapes with no label"] += "x" in value or "points" in value
            continue
        size = region["original_width"], region["original_height"]
        try:
            kind, corners = _shape(value, *map(float, size))
        except TypeError, ValueError:
            raise ValueError(f"{region['where']}: a coordinate or size is not a number") from None
        group = region.get("parentID") or (region.get("id") if kind == "rectangle" else None)
        flags = dict.fromkeys(value.get("choices", []), True)
        mark = Mark(region["where"], image, labels[0], flags=flags, object=group, declared=size)
        marks.add_shape(mark, kind, [(corner.real, corner.imag) for corner in corners])


def read_label_studio(tasks: list[dict[str, Any]], path: Path) -> Marks:
    """Each task's ground truth, or else its last annotation. Predictions are passed over."""
    marks = Marks(export_folders(path))
    for number, task in enumerate(tasks, 1):
        done = [annotation for annotation in task["annotations"] if not annotation.get("was_cancelled")]
        done.sort(key=lambda annotation: bool(annotation.get("ground_truth")))
        marks.skipped["further annotations of one photo"] += len(done[:-1])
        if done and done[-1]["result"]:
            where = f"{path}, task {task.get('id', number)}"
            _add_regions(marks, done[-1]["result"], _photo(task, where), where)
    return marks
