"""Find an object's parts in a new photo, or say that it is not there."""

from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from ..checks import NOT_NEGATIVE, at_least, check, one_of
from ..filters.arrays import rescale_points
from ..io.labels import read_annotations
from ..parts.patches import check_patch_size, refuse_scarce, refuse_small
from .finder import Candidate, Finder
from .objects import gather
from .photo import Photo, is_grey
from .saving import load_finder, save_finder
from .selection import find
from .training import train

GUESSES = 5
_RANGE = [*one_of("auto", "any"), tuple, list]


class PartDetector(BaseEstimator):
    """Learn an object from labelled photos, and find its parts in new ones, in any pose that is asked for.

    Parameters
    ----------
    model
        A classifier of grey (N, p, p) patches, to place the parts instead of the detector's own filters.
        The search for the object, and the test of its presence, stay the detector's.
    patch_size
        The side of that model's patches, and the least size of an object, in pixels at working size.
    working_size
        A photo with a longer side than this is shrunk to it first.
    stride
        The pixels between that model's windows.
    clutter
        The background patches that it trains on.
    mined_photos
        Training photos to search for false alarms to learn from, beside some bundled photos.
    agreement
        How firmly parts are held to the layouts of the training objects. With 0, each is found alone.
    random_state
        Seeds the jitter of the training views.
    angles
        The turns to search: "auto" for the range that the labels show, "any", or (low, high) in
        degrees, clockwise from the labels' average.
    scales
        Likewise the sizes, as factors of the labels' average; "any" is from 0.4 to 2.5.

    Attributes
    ----------
    parts_ : array of str
        The parts' names.
    model_
        The fitted clone of ``model``, if one was given.
    """

    finder_: Finder
    _parameter_constraints = {
        "working_size": at_least(32),
        "stride": at_least(1),
        "clutter": at_least(8),
        "mined_photos": at_least(0),
        "agreement": NOT_NEGATIVE,
        "angles": _RANGE,
        "scales": _RANGE,
    }

    def __init__(
        self,
        model: Any = None,
        patch_size: int = 33,
        working_size: int = 1024,
        stride: int = 2,
        clutter: int = 3000,
        mined_photos: int = 8,
        agreement: float = 2.0,
        random_state: int = 0,
        angles: str | tuple[float, float] = "auto",
        scales: str | tuple[float, float] = "auto",
    ) -> None:
        self.model = model
        self.patch_size = patch_size
        self.working_size = working_size
        self.stride = stride
        self.clutter = clutter
        self.mined_photos = mined_photos
        self.agreement = agreement
        self.random_state = random_state
        self.angles = angles
        self.scales = scales

    def fit(self, labels: str | Path | pd.DataFrame, search_of: PartDetector | None = None) -> Self:
        """Train on a label file, or on a table from `read_labels` or `load_annotations`.

        A column ``object`` tells apart the objects in one photo. To try other ``angles``, ``scales`` or
        a ``model`` sooner, give as ``search_of`` a detector fitted on these labels, whose learning is kept.
        """
        self._validate_params()
        check_patch_size(self.patch_size)
        for name, ends, (least, most) in (
            ("angles", self.angles, (-360, 360)),
            ("scales", self.scales, (0.1, 10)),
        ):
            is_pair = len(ends) == 2 and all(isinstance(end, Real) for end in ends)
            if not isinstance(ends, str) and not (is_pair and least <= ends[0] <= ends[1] <= most):
                raise ValueError(
                    f"{name} must be auto, any, or (low, high) from {least} to {most}; got {ends!r}"
                )
        known = read_annotations(labels)
        refuse_scarce(known, 2)
        parts = np.unique(known.part[known.visible].to_numpy(str))
        objects = gather(known, parts, self.working_size, self.agreement > 0)
        grey = all(is_grey(photo.pixels) for photo in objects.photos)
        if search_of is not None:
            check_is_fitted(search_of)
        self.finder_ = train(objects, parts, grey, self, search_of.finder_ if search_of else None)
        self.parts_, self.grey_, self.model_ = parts, grey, getattr(self.finder_.fine, "model", None)
        self.n_photos_ = len(objects.photos)
        return self

    def _rows(self, photo: Photo, number: int, found: Candidate) -> pd.DataFrame:
        lead, sight = (
            found.score - self.finder_.threshold,
            np.where(photo.holds(found.points), found.sight, -0.5),
        )
        # A hidden part of an object that is there falls just short of 0, above the parts of one that is not.
        score = np.where(sight >= 0, lead * (1 + sight * (lead > 0)), min(lead, 0) + sight / 100)
        x, y = np.clip([found.points.real, found.points.imag], 0, np.flip(photo.shape)[:, None] - 1)
        part = self.parts_[self.finder_.kinds == found.kind]
        return pd.DataFrame({"object": number, "part": part, "x": x, "y": y, "score": score})

    def detect(self, image: ArrayLike, per_part: int | None = None, min_score: float = 0) -> pd.DataFrame:
        """The parts that show, of every object that is there; so perhaps no rows.

        Parameters
        ----------
        image
            A grey or colour array, as from `read_image`.
        per_part
            The most rows for one part. By default there is no limit, but guesses stop at five.
        min_score
            0 is the calibrated threshold. Below it come hidden parts, and then best guesses at
            objects that are not there; ``-np.inf`` gives them all.

        Returns
        -------
        DataFrame
            ``object`` (from 1), ``part``, ``x`` and ``y`` in the photo's pixels, and ``score``; best first.
        """
        check_is_fitted(self)
        check("detect", [*at_least(1), None], per_part=per_part)
        if not isinstance(min_score, Real) or np.isnan(min_score):
            raise ValueError(f"min_score must be a number, got {min_score!r}")
        photo = Photo(image, self.working_size, self.grey_)
        refuse_small("the photo", photo.shape, self.patch_size)
        found = find(self.finder_, photo, (per_part or GUESSES) * (min_score < 0))
        empty = pd.DataFrame({"object": 0, "part": self.parts_[:0], "x": 0.0, "y": 0.0, "score": 0.0})
        rows = pd.concat(
            [empty, *(self._rows(photo, *each) for each in enumerate(found, 1))], ignore_index=True
        )
        rows[["x", "y"]] = rescale_points(rows[["x", "y"]].to_numpy(), photo.shape, np.shape(image))
        rows = rows[rows.score >= min_score].sort_values("score", ascending=False, kind="stable")
        rank = rows.groupby("part").cumcount()
        return rows[rank < per_part if per_part else (rank < GUESSES) | (rows.score >= 0)].reset_index(
            drop=True
        )

    def save(self, path: str | Path) -> None:
        """Write the detector to one file of arrays and text, which replaces an older one only once whole."""
        check_is_fitted(self)
        if self.model_ is not None:
            raise ValueError(
                "a detector with a model of your own holds code, so it cannot be saved; use pickle"
            )
        about = {"settings": self.get_params(), "parts": self.parts_.tolist(), "grey": self.grey_}
        save_finder(Path(path), self.finder_, about)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """A detector that `save` wrote, in this release or an earlier one. Loading runs no code."""
        finder, about = load_finder(Path(path))
        detector = cls().set_params(
            **{key: tuple(v) if isinstance(v, list) else v for key, v in about["settings"].items()}
        )
        detector.finder_, detector.model_ = finder, None
        detector.parts_, detector.grey_ = np.array(about["parts"], str), about["grey"]
        return detector
