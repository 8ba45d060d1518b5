"""Region labels for the LINEMOD photos, projected from the published poses."""

import numpy as np
from scipy import ndimage

from ..filters.arrays import shrink
from ..io.images import read_image
from ..sampling import evenly
from .labelled import Examples, PixelData
from .linemod import OBJECTS, Linemod

NOTE = (
    "Each object's mesh is projected through its published pose (Hinterstoisser et al. 2012; Brachmann et "
    "al. 2014), and the photos are halved in size. Things with no mesh, such as the blue vice, take the "
    "label of whatever they hide. Poses are a little out, so a thin rim round each object is unlabelled. "
    "The first 60% of the video trains, and the last 35% tests."
)


def load_linemod_masks(train: int | None = None, test: int | None = None) -> PixelData:
    """At most so many early frames and late frames, of those in which every object has a pose."""
    scene = Linemod()
    codes = np.zeros(max(OBJECTS) + 1, np.int8)
    codes[list(OBJECTS)] = np.arange(1, len(OBJECTS) + 1)

    def split(start: float, stop: float, count: int | None) -> Examples:
        frames = scene.frames[round(start * len(scene.frames)) : round(stop * len(scene.frames))]
        images = []
        labels = []
        for frame in evenly([frame for frame in frames if len(frame.poses) == len(OBJECTS)], count, 0.5):
            mask = codes[scene.render(frame)[0]]
            mask[ndimage.morphological_gradient(mask, 5) > 0] = -1
            labels.append(mask[::2, ::2].copy())
            images.append(shrink(read_image(frame.image), mask.shape[1] // 2))
        return Examples(images, labels)

    classes = ("background", *OBJECTS.values())
    return PixelData("LINEMOD", NOTE, split(0, 0.6, train), split(0.65, 1, test), classes)
