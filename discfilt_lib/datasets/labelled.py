"""Images with a label at each pixel, split for training and testing."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Examples:
    """Images, and for each an (annotators, H, W) stack of boundaries or an (H, W) map of classes."""

    images: list[np.ndarray]
    labels: list[np.ndarray]

    def __len__(self) -> int:
        return len(self.images)


@dataclass(frozen=True)
class PixelData:
    """A data set for `EdgeDetector` or `RegionLabeller`.

    Attributes
    ----------
    title
        Its name, as plain text.
    note
        How its labels were made and what they miss, as plain text.
    train
        The examples to learn from.
    test
        Others, which share no pixel with those.
    classes
        The name of each label, from 0. Empty for edges.
    """

    title: str
    note: str
    train: Examples
    test: Examples
    classes: tuple[str, ...] = ()
