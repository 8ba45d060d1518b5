"""A box that holds several points is no part: it says that they are one object's."""

from collections import defaultdict

import numpy as np

from .marks import Mark, Marks


def _share_out(points: list[tuple[Mark, list[Mark]]]) -> int:
    """Give each point to the box that holds it or, of several, the one that lacks its part.

    Returns the number left in doubt: those that no one box can claim, or that repeat a part in theirs.
    """
    taken = set()
    doubtful = 0
    for point, boxes in sorted(points, key=lambda pair: len(pair[1])):
        owners = [box.where if box.object is None else box.object for box in boxes]
        free = [owner for owner in owners if (owner, point.part) not in taken]
        if point.object is None and owners:
            doubtful += len(free) != 1
            if len(free) == 1 or len(owners) == 1:
                point.object = (free or owners)[0]
        taken.add((point.object, point.part))
    return doubtful


def group_by_boxes(marks: Marks) -> None:
    """Drop the shapes of each label that somewhere holds several points, and make objects of those."""
    shapes: dict[str, list[Mark]] = defaultdict(list)
    points: dict[str, list[Mark]] = defaultdict(list)
    for mark in marks.points:
        (shapes if mark.outline else points)[mark.image].append(mark)
    holders = defaultdict(list)
    groupers = set()
    for image, drawn in shapes.items():
        places = np.array([complex(point.x, point.y) for point in points[image]])
        for shape in drawn:
            inside = [points[image][k] for k in np.flatnonzero(shape.outline.holds(places))]  # type: ignore[union-attr]
            if len(inside) > 1 or shape.object in {point.object for point in inside} - {None}:
                groupers.add(shape.part)
            for point in inside:
                holders[id(point)].append(shape)
    doubtful = 0
    for image in shapes:
        held = [(p, [box for box in holders[id(p)] if box.part in groupers]) for p in points[image]]
        doubtful += _share_out(held)
    if doubtful:
        marks.notes.append(
            f"the boxes leave in doubt which object {doubtful} of the points are on; give each a group"
        )
    kept = [mark for mark in marks.points if not (mark.outline and mark.part in groupers)]
    marks.skipped["boxes that only group points"] += len(marks.points) - len(kept)
    marks.points = kept
