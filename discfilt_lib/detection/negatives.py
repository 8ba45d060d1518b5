"""Photos that hold nobody's object, made from those that come with scikit-image and scikit-learn."""

from functools import cache

import cv2
import numpy as np
from skimage import data
from sklearn.datasets import load_sample_image

from .objects import Objects
from .photo import Photo

TO_LEARN = ("astronaut", "brick", "camera", "coffee", "grass", "rocket", "text", "china.jpg")
TO_CALIBRATE = ("chelsea", "gravel", "coins", "immunohistochemistry", "stereo_motorcycle", "flower.jpg")


@cache
def _bundled(name: str) -> np.ndarray:
    image = load_sample_image(name) if "." in name else getattr(data, name)()
    return image[0] if isinstance(image, tuple) else image


def negative_photos(names: tuple[str, ...], objects: Objects) -> list[Photo]:
    """Each at the size of the objects' photos; and inverted too, for more colours and shapes."""
    side = int(np.median([max(photo.shape) for photo in objects.photos]))
    grey = objects.grey
    images = [cv2.resize(image, None, None, *[side / max(image.shape)] * 2) for image in map(_bundled, names)]
    return [Photo(version, side, grey) for image in images for version in (image, 255 - image)]
