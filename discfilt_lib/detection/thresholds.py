"""The scores that an object, and then each of its parts, must reach to be reported."""

from dataclasses import replace

import numpy as np

from ..threads import in_threads
from .negatives import TO_CALIBRATE, negative_photos
from .objects import Objects
from .stages import Stages

LEAST = 0.35
MARGINS = (0.02, 0.25)  # the least and the most by which the threshold clears every negative photo
OBJECT_SHARE = 0.8  # of the usual likeness
PART_SHARE = 0.55
PART_FLOORS = (0.43, 0.15)  # where parts never show, and where they always do


def calibrate(stages: Stages, objects: Objects) -> Stages:
    """Set both, by the very search that will be run, so that more poses bring no more false alarms.

    A plain shape has look-alikes that a dozen photos lack. But it is also always very like its examples,
    so we can ask for more. And the more often parts are hidden, the more it takes to believe in one.
    """
    found = in_threads(stages, negative_photos(TO_CALIBRATE, objects))
    worst = max((alarm.score for alarms in found for alarm in alarms), default=0)
    usual = stages.verify.usual
    threshold = np.clip(OBJECT_SHARE * usual, *np.add(worst, MARGINS))
    floor = np.interp(stages.verify.showing, (0, 1), PART_FLOORS)
    return replace(stages, threshold=max(LEAST, threshold), part_threshold=max(floor, PART_SHARE * usual))
