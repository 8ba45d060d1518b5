"""All that a detector has learned, and the order in which it is applied."""

from dataclasses import dataclass

from ..threads import in_threads
from .photo import Photo
from .poses import Candidate
from .search import Search
from .shape import ShapeModel
from .suppression import RIVALS, suppress
from .verification import Verifier


@dataclass(frozen=True)
class Stages:
    """The fitted stages; how far two objects may ``overlap``; and the scores that objects and parts need."""

    search: Search
    fit_shape: ShapeModel
    verify: Verifier
    overlap: float
    threshold: float = 0
    part_threshold: float = 0

    def __call__(self, photo: Photo) -> list[Candidate]:
        """The distinct candidates in a photo, best first, whether or not they reach the threshold."""
        candidates = self.search(photo)
        candidates = suppress(candidates, self.overlap, RIVALS)
        candidates = in_threads(lambda candidate: self.fit_shape(photo, candidate), candidates)
        candidates = in_threads(lambda candidate: self.verify(photo, candidate), candidates)
        return suppress(candidates, self.overlap)
