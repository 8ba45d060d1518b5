"""Fit each stage in turn: filters from the labels, and again with their own false alarms."""

import numpy as np

from ..sampling import evenly
from .alignment import Alignment, mean_shape
from .augmentation import Augmentation
from .mining import backgrounds, false_alarms, negatives_at
from .negatives import TO_LEARN, negative_photos
from .part_maps import PartFilters, stacked
from .search import PoseRange, Search, sample_layouts
from .shape import ShapeModel, shape_covariance
from .stages import Stages
from .suppression import allowed_overlap
from .verification import KernelClassifier, Verifier, close_up_of, held_out_likeness

COARSE_STEPS = 18  # across an object
FINE_STEPS = 100
# These vary by more than the steps of the search, since a new side of an object distorts its parts too.
COARSE_VIEWS = Augmentation(views=240, angle=0.51, log_scale=0.335, margin=0.6, width=1.1)
FINE_VIEWS = Augmentation(views=160, angle=0.3, log_scale=0.2, margin=0.15, width=1.5)


def train(aligned: Alignment, mined_photos: int, random: np.random.Generator) -> Stages:
    """Stages that search the poses that the labels show, with no thresholds yet."""
    objects = aligned.objects
    parts = objects.points.shape[1]
    negatives = negative_photos(TO_LEARN, objects)

    # The coarse filters see the object more than the part, so they learn from hidden parts too.
    coarse = PartFilters(max(aligned.extent / COARSE_STEPS, 3), octaves=2, cells=3)
    examples = COARSE_VIEWS.examples(aligned, coarse, np.isfinite(objects.points), random)
    examples.append(negatives_at(coarse, backgrounds(aligned, negatives, random), parts))
    coarse.fit(*stacked(examples))
    search = Search(coarse, sample_layouts(aligned), aligned.extent, PoseRange.of(aligned))
    mined = evenly(list(dict.fromkeys(objects.photos)), mined_photos)
    alarms, worst_alarms = false_alarms(search, aligned, negatives + mined, random)
    coarse.fit(*stacked([*examples, negatives_at(coarse, alarms, parts)]))

    fine = PartFilters(max(aligned.extent / FINE_STEPS, 2), octaves=3, cells=5)
    features, targets = stacked(FINE_VIEWS.examples(aligned, fine, objects.visible, random))
    fine.fit(features, targets)
    fit_shape = ShapeModel(fine, mean_shape(aligned.shapes), shape_covariance(aligned), weight=1)

    close_ups = np.hsplit(features, fine.octaves)[0], targets
    wrong = negatives_at(close_up_of(fine), worst_alarms, parts)
    classifier = KernelClassifier.fit(*stacked([close_ups, wrong]), random)
    verify = Verifier(close_up_of(fine), classifier, objects.showing, held_out_likeness(*close_ups, random))
    return Stages(search, fit_shape, verify, allowed_overlap(aligned))
