"""LabelMe, and the tools that follow it: a JSON file for each photo."""

from pathlib import Path
from typing import Any

from .folders import full_path
from .marks import Mark, Marks

KINDS = {None: "polygon", "rotation": "rectangle", "oriented_rectangle": "rectangle"}


def read_labelme(document: dict[str, Any], path: Path, marks: Marks) -> None:
    """Add one photo's shapes. If the photo is not where the file says, it may be beside it, or inside it."""
    name = document["imagePath"].replace("\\", "/")
    places = [path.parent / name, path.parent / Path(name).name]
    if document.get("imageData"):
        places.append(path)
    image = next((str(place) for place in map(full_path, places) if place.is_file()), name)
    size = document.get("imageWidth"), document.get("imageHeight")
    for number, shape in enumerate(document["shapes"], 1):
        flags = shape | (shape.get("flags") or {}) | (shape.get("attributes") or {})
        flags["likelihood"] = shape.get("score")
        group = shape.get("group_id")
        mark = Mark(
            f"{path}, shape {number}", image, shape["label"], flags=flags, object=group, declared=size
        )
        kind = shape.get("shape_type")
        marks.add_shape(mark, KINDS.get(kind, kind), shape["points"])
