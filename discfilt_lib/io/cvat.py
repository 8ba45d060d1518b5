"""CVAT for images."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from .locating import export_folders
from .marks import Mark, Marks


def _ordered_labels(root: Element, path: Path) -> set[str]:
    """The labels whose shapes all have one number of points, over one, so that each point is a part."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for shape in root.findall("image/points"):
        counts[shape.attrib["label"]][shape.attrib["points"].count(";") + 1] += 1
    for label, sizes in counts.items():
        [(usual, times)] = sizes.most_common(1)
        if usual > 1 and sizes.total() / 2 < times < sizes.total():
            raise ValueError(
                f"{path}: {times} of the {sizes.total()} shapes labelled {label!r} have {usual} points, so "
                "they could be parts in order or copies of one; give each point a shape of its own"
            )
    return {label for label, sizes in counts.items() if len(sizes) == 1 and 1 not in sizes}


def _flags(element: Element, shape: Element) -> dict[str, object]:
    """The user's attributes, and CVAT's own two, which a skeleton passes on to its points."""
    own = {f"is {name}": int("1" in (element.get(name), shape.get(name))) for name in ("occluded", "outside")}
    return {**{flag.attrib["name"]: flag.text for flag in element.findall("attribute")}, **own}


def _add(marks: Marks, mark: Mark, element: Element, is_ordered: bool) -> None:
    at = element.attrib
    rotation = at.get("rotation", 0)
    points = [pair.split(",") for pair in at.get("points", "").split(";")]
    if element.tag == "points":
        for rank, point in enumerate(points, 1):
            marks.add_shape(
                replace(mark, part=f"{mark.part} {rank}" if is_ordered else mark.part), "point", point
            )
    elif element.tag == "box":
        marks.add_shape(mark, "rectangle", [at["xtl"], at["ytl"], at["xbr"], at["ybr"]], rotation)
    elif element.tag == "ellipse":
        centre, radii = np.array([[at["cx"], at["cy"]], [at["rx"], at["ry"]]], float)
        marks.add_shape(mark, "rectangle", [centre - radii, centre + radii], rotation)
    elif element.tag != "tag":
        marks.add_shape(mark, element.tag, points)


def read_cvat(root: Element, path: Path) -> Marks:
    """Points, also within skeletons, and other shapes by their centres."""
    if root.find("track") is not None:
        raise ValueError(f"{path} is CVAT for video; export the task as 'CVAT for images' instead")
    joints = {
        (shape.get("label"), point.get("label"))
        for shape in root.findall("image/skeleton")
        for point in shape
    }
    uses = Counter(name for _, name in joints)
    ordered = _ordered_labels(root, path)
    marks = Marks(export_folders(path))
    for image in root.iter("image"):
        name = "/".join(filter(None, [image.get("subset"), image.attrib["name"]]))
        size = image.get("width"), image.get("height")
        for number, shape in enumerate(image, 1):
            where = f"{path}, image {image.get('name')}, shape {number}"
            is_skeleton = shape.tag == "skeleton"
            is_ordered = shape.tag == "points" and shape.get("label") in ordered
            group = shape.get("group_id", where if is_ordered or is_skeleton else None)
            for element in shape.findall("points") if is_skeleton else [shape]:
                part = element.attrib["label"]
                if is_skeleton and uses[part] > 1:
                    part = f"{shape.get('label')} {part}"
                flags = _flags(element, shape)
                mark = Mark(
                    where, name, part, flags=flags, object=group, declared=size, split=image.get("subset")
                )
                _add(marks, mark, element, is_ordered)
    return marks
