"""COCO keypoints."""

from collections import Counter
from itertools import batched
from pathlib import Path
from typing import Any

from .locating import export_folders
from .marks import Mark, Marks


def read_coco(document: dict[str, Any], path: Path) -> Marks:
    """Each annotation's keypoints, which are numbered if its category does not name them."""
    images = {image["id"]: image for image in document["images"]}
    categories = {category["id"]: category for category in document["categories"]}
    names = {key: category.get("keypoints") or [] for key, category in categories.items()}
    for annotation in document["annotations"]:
        if not names.get(annotation["category_id"]):
            count = len(annotation.get("keypoints") or []) // 3
            names[annotation["category_id"]] = [f"point {k + 1}" for k in range(count)]
    uses = Counter(name for own in names.values() for name in own)
    marks = Marks(export_folders(path), has_slots=True)
    for number, annotation in enumerate(document["annotations"], 1):
        where = f"{path}, annotation {annotation.get('id', number)}"
        kind = annotation["category_id"]
        values = annotation.get("keypoints")
        if not values or annotation.get("iscrowd"):
            marks.skipped["shapes that mark no point"] += 1
            continue
        if annotation["image_id"] not in images or kind not in categories:
            raise ValueError(f"{where}: its image_id or category_id is not listed in the file")
        if len(values) != 3 * len(names[kind]):
            raise ValueError(
                f"{where}: {len(values)} values for {len(names[kind])} keypoints; expected three each"
            )
        image = images[annotation["image_id"]]
        size = image.get("width"), image.get("height")
        flags = (annotation.get("attributes") or {}) | {"likelihood": annotation.get("score")}
        for name, (x, y, v) in zip(names[kind], batched(values, 3, strict=True)):
            part = name if uses[name] == 1 else f"{categories[kind]['name']} {name}"
            marks.add(Mark(where, image["file_name"], part, x, y, flags | {"v": v}, number, size))
    return marks
