"""Find an object's parts in a new photo, or say that it is not there."""

from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from ..checks import NOT_NEGATIVE, Constraint, at_least, check, check_settings, or_none
from ..filters.arrays import rescale_points
from ..io.labels import part_names, read_annotations
from ..parts.views import check_patch_size, refuse_scarce, refuse_small
from .alignment import align, mean_shape
from .objects import gather
from .own_model import PatchMaps
from .photo import Photo
from .poses import Candidate
from .saving import load_stages, save_stages
from .search import PoseRange
from .stages import Stages
from .thresholds import calibrate
from .training import train

GUESSES = 5
MAP_WEIGHT = 28  # against the Gaussian over shapes, when divided by the agreement


def _range_within(least: float, most: float) -> Constraint:
    def holds(ends: Any) -> bool:
        match ends:
            case [Real() as low, Real() as high]:
                return least <= float(low) <= float(high) <= most
        return isinstance(ends, str) and ends in ("auto", "any")

    return Constraint(f"auto, any, or (low, high) from {least} to {most}", holds)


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
        Seeds the augmentation of the training views.
    angles
        The rotations to search: "auto" for the range that the labels show, "any", or (low, high) in
        degrees, clockwise from the labels' average.
    scales
        Likewise the sizes, as factors of the labels' average; "any" is from 0.4 to 2.5.

    Attributes
    ----------
    parts_ : array of str
        The parts' names, in the order in which the labels name them.
    n_photos_ : int
        How many photos `fit` learned from, which is at most about 80. A file of version 3 gives None.
    model_
        The fitted clone of ``model``, if one was given.
    """

    stages_: Stages
    parts_: np.ndarray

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
        check_patch_size(self.patch_size)
        check_settings(
            self,
            working_size=at_least(32),
            stride=at_least(1),
            clutter=at_least(8),
            mined_photos=at_least(0),
            agreement=NOT_NEGATIVE,
            angles=_range_within(-360, 360),
            scales=_range_within(0.1, 10),
        )
        known = read_annotations(labels)
        refuse_scarce(known, 2)
        parts = part_names(known)
        objects = gather(known, parts, self.working_size, together=self.agreement > 0)
        aligned = align(objects, self.patch_size)
        learning, patches = np.random.default_rng(self.random_state).spawn(2)
        if search_of is None:
            stages = train(aligned, self.mined_photos, learning)
        else:
            check_is_fitted(search_of)
            stages = search_of.stages_
            if list(search_of.parts_) != parts or not np.allclose(
                stages.fit_shape.mean, mean_shape(aligned.shapes)
            ):
                raise ValueError(
                    "search_of must be a detector that was fitted on the same labels, at the same sizes"
                )
        own = None
        if self.model is not None:
            own = PatchMaps(self.model, np.array(parts), self.patch_size, self.stride)
            own.fit(aligned, self.clutter, patches)
        search = replace(stages.search, range=PoseRange.of(aligned, self.angles, self.scales))
        fit_shape = replace(stages.fit_shape, weight=MAP_WEIGHT / (self.agreement or 2), own=own)
        self.stages_ = calibrate(replace(stages, search=search, fit_shape=fit_shape), objects)
        self.parts_ = np.array(parts)
        self.grey_ = objects.grey
        self.model_ = own and own.model
        self.n_photos_ = len(set(objects.photos))
        return self

    def _rows(self, photo: Photo, number: int, found: Candidate) -> pd.DataFrame:
        """A part scores above 0 only if its object is there and it is seen itself."""
        presence = found.score - self.stages_.threshold
        visibility = np.where(photo.holds(found.points), found.evidence - self.stages_.part_threshold, -1)
        # A hidden part of an object that is there falls just short of 0, above the parts of one that is not.
        score = np.where(
            visibility < 0, min(presence, 0) + visibility / 100, presence + visibility * max(presence, 0)
        )
        x = found.points.real.clip(0, photo.corner.real)
        y = found.points.imag.clip(0, photo.corner.imag)
        return pd.DataFrame(
            {"object": number, "part": self.parts_[found.parts], "x": x, "y": y, "score": score}
        )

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
        check("detect", or_none(at_least(1)), per_part=per_part)
        if not isinstance(min_score, Real) or np.isnan(min_score):
            raise ValueError(f"min_score must be a number, got {min_score!r}")
        photo = Photo(image, self.working_size, self.grey_)
        refuse_small("the photo", photo.shape, self.patch_size)
        found = self.stages_(photo)
        empty = pd.DataFrame({"object": 0, "part": self.parts_[:0], "x": 0.0, "y": 0.0, "score": 0.0})
        rows = pd.concat(
            [empty, *(self._rows(photo, *each) for each in enumerate(found, 1))], ignore_index=True
        )
        rows[["x", "y"]] = rescale_points(rows[["x", "y"]].to_numpy(), photo.shape, np.shape(image))
        rows = rows[rows.score >= min_score].sort_values("score", ascending=False, kind="stable")
        rank = rows.groupby("part").cumcount()
        is_kept = rank < per_part if per_part else (rank < GUESSES) | (rows.score >= 0)
        return rows[is_kept].reset_index(drop=True)

    def save(self, path: str | Path) -> None:
        """Write the detector to one file of arrays and text, which replaces an older one only once whole."""
        check_is_fitted(self)
        if self.model_ is not None:
            raise ValueError(
                "a detector with a model of your own holds code, so it cannot be saved; use pickle"
            )
        about = {
            "settings": self.get_params(),
            "parts": self.parts_.tolist(),
            "grey": self.grey_,
            "photos": self.n_photos_,
        }
        save_stages(Path(path), self.stages_, about)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """A detector that `save` wrote, in this release or an earlier one. Loading runs no code."""
        stages, about = load_stages(Path(path))
        detector = cls().set_params(
            **{key: tuple(v) if isinstance(v, list) else v for key, v in about["settings"].items()}
        )
        detector.stages_ = stages
        detector.model_ = None
        detector.parts_ = np.array(about["parts"], str)
        detector.grey_ = about["grey"]
        detector.n_photos_ = about["photos"]
        return detector
