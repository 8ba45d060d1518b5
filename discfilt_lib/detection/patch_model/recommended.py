"""Our most accurate patch classifier."""

from sklearn.pipeline import make_pipeline, make_union

from ...discriminant import DiscriminantFilter
from .fisher import FisherClassifier
from .histogram_basis import HistogramBasis
from .jittering import Jittered

# For each cue: the widths at which it is measured, and how many discriminant directions are kept.
RECIPE = {
    "angle": ((0.7, 1.6), 3),
    "curvature": ((1.0, 2.0), 3),
    "strength": ((0.7,), 2),
    "tone": ((0.7,), 2),
}


def recommended_model(random_state: int | None = 0) -> Jittered:
    """An unfitted classifier of (N, p, p) patches. Its recipe may change between versions.

    Histograms of four cues each pass through a discriminant filter, and a `FisherClassifier` reads
    them together. It is trained on jittered copies too, which ``random_state`` seeds.
    """
    branches = [
        make_pipeline(
            HistogramBasis(cue, widths, spacings=(4, 8)), DiscriminantFilter(directions, ridge=1e-2)
        )
        for cue, (widths, directions) in RECIPE.items()
    ]
    return Jittered(make_pipeline(make_union(*branches), FisherClassifier()), random_state=random_state)
