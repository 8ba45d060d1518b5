"""Keep some photos back, to test a detector on."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from ..io.folders import in_order
from ..sampling import evenly
from ..twins import twins_among


def split_in_time(
    known: pd.DataFrame, share: float = 0.7, most: tuple[int, int] = (100, 60)
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A label table's first photos in counting order, and the rest; each thinned to at ``most`` so many.

    Near twins stay on one side, unless all are one run; the second table's ``attrs["twins"]`` says which.
    Photos that share no part, directly or through others, are split apart, so that each kind is tested.
    Parts left with fewer than two training views are dropped from both sides.
    """
    shows = pd.crosstab(known.image[known.visible], known.part[known.visible]) > 0
    kinds = connected_components(shows.T.to_numpy() @ shows.to_numpy())[1][shows.to_numpy().argmax(axis=1)]
    photos = in_order(shows.index)
    twins = twins_among(photos)
    groups = pd.Series(range(len(photos)) if twins.is_one_run else twins.by_name, photos)
    early: set[int] = set()
    for kind in np.unique(kinds):
        own = groups[shows.index[kinds == kind]].sort_values()
        early |= set(own.iloc[: max(int(share * len(own)), 2)]) - {own.max()}
    training = known[known.image.isin(evenly([*groups.index[groups.isin(early)]], most[0]))]
    tested = known[known.image.isin(evenly([*groups.index[~groups.isin(early)]], most[1]))]
    views = training[training.visible].part.value_counts()
    learnable = views.index[views >= 2]
    tested = tested[tested.part.isin(learnable)]
    if not tested.visible.any():
        raise ValueError(
            "too few photos to keep any for testing: no later part shows twice in the "
            f"{training.image.nunique()} to train on. Label each part in at least three, or train on more"
        )
    tested.attrs["twins"] = str(twins)
    return training[training.part.isin(learnable)], tested


def own_split(known: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A set's training photos, and those that it keeps for validation or else for testing; perhaps none."""
    words = known.split.astype(str).str.lower()
    validates = words.str.startswith("val")
    tests = words.str.startswith("test")
    training = known[~validates & ~tests]
    return training, known[validates if validates.any() else tests]


def without_twins(tested: pd.DataFrame, training: pd.DataFrame) -> pd.DataFrame:
    """The test photos that have no near twin in training; ``attrs["twins"]`` says what became of others."""
    twins = twins_among(in_order([*training.image, *tested.image]))
    is_twinned = tested.image.map(twins.by_name).isin(training.image.map(twins.by_name))
    kept = tested[~is_twinned]
    if twins.is_one_run:
        kept = tested.copy()
        kept.attrs["twins"] = "All are one run of similar frames, so this flatters the detector."
    elif is_twinned.any():
        kept.attrs["twins"] = (
            f"{tested.image[is_twinned].nunique()} more are left out, as near twins of training photos."
        )
    return kept
