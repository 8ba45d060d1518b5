"""What the flags of every format mean: that a point shows, that it is hidden, or that it is no label.

A flag for visibility may be yes or no; COCO's 0 unlabelled, 1 hidden and 2 visible; or a model's confidence.
Only the whole file can tell which: where there is no 2, a 1 is a yes.
"""

import re
from contextlib import suppress

from .marks import Mark, Marks, is_blank

LEAST_CONFIDENCE = 0.6  # as DeepLabCut's own cut-off
SHOWN = ("visible", "visibility", "vis", "v")
HIDDEN = ("hidden", "occluded", "occlusion", "difficult", "invisible")
CONFIDENCE = ("likelihood", "confidence", "conf", "probability", "prob")
NAMES = (*SHOWN, *HIDDEN, *CONFIDENCE, "outside", "score")  # the last is our detector's, a guess below 0
YES = ("true", "yes", "y")
NO = ("false", "no", "n")
Flag = tuple[str, float | str]


def _usual_flags(mark: Mark) -> list[Flag]:
    """Those with a usual name, as numbers where they can be. A word that we know becomes "hidden", 0 or 1."""
    flags: list[Flag] = []
    for key, cell in mark.flags.items():
        name = re.sub(r"^is[ _-]?", "", str(key).casefold())
        if name not in NAMES or is_blank(cell):
            continue
        value: float | str = str(cell).strip().casefold()
        if name in SHOWN and value in (*YES, *NO):
            name = "hidden"
            value = float(value in NO)
        elif name in HIDDEN and value in (*YES, *NO):
            name = "hidden"
            value = float(value in YES)
        elif value in (*SHOWN, *HIDDEN):
            name = "hidden"
            value = float(value in HIDDEN)
        with suppress(ValueError):
            value = float(str(value).replace(",", "."))
        flags.append((name, value))
    return flags


def _fits(name: str, value: float | str) -> bool:
    return not isinstance(value, str) and (value <= 1 or (value == 2 and name in SHOWN) or name == "score")


def interpret_flags(marks: Marks) -> None:
    """Set each mark's ``visible``, and drop those that are unlabelled or are poor guesses."""
    flags = [(mark, *flag) for mark in marks.points for flag in _usual_flags(mark)]
    foreign = {name: (mark, value) for mark, name, value in flags[::-1] if not _fits(name, value)}
    for name, (mark, value) in foreign.items():
        if name == "v" and marks.has_slots:
            raise ValueError(f"{mark.where}: the visibility of {mark.part} must be 0, 1 or 2, not {value!r}")
        marks.notes.append(f"{name} has values of your own, such as {value!r}, which hide no point")
    numbers = [(mark, name, float(value)) for mark, name, value in flags if name not in foreign]
    states = [(mark, value) for mark, name, value in numbers if name in SHOWN]
    has_twos = any(value == 2 for _, value in states)
    guessed = {(mark.image, mark.object) for mark, value in states if 0 < value < 1}
    unlabelled = set()
    guesses = set()
    for mark, name, value in numbers:
        if name in HIDDEN:
            mark.visible &= value < 0.5
        elif name == "outside":
            if value:
                unlabelled.add(id(mark))
        elif name == "score":
            if value < 0:
                guesses.add(id(mark))
        elif name in CONFIDENCE or 0 < value < 1:
            if value < LEAST_CONFIDENCE:
                guesses.add(id(mark))
        elif value < 0 or (value == 0 and (has_twos or marks.has_slots)):
            unlabelled.add(id(mark))
        elif value == 0 or (value == 1 and has_twos and (mark.image, mark.object) not in guessed):
            mark.visible = False
    marks.skipped[f"guesses with a likelihood below {LEAST_CONFIDENCE}, or a score below 0"] += len(guesses)
    dropped = unlabelled | guesses
    marks.points = [mark for mark in marks.points if id(mark) not in dropped]
