import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from discfilt_lib import (
    DiscriminantFilter,
    EigenBasis,
    GaborBasis,
    GaussianClassifier,
    HistogramBasis,
    InvariantBasis,
    NeighbourClassifier,
    read_image,
    recommended_model,
)
from discfilt_lib.detection.patch_model.windows import score_windows
from discfilt_lib.parts.roc import class_scores


class Squared(GaborBasis):
    """Inherits kernels_, which no longer describe it."""

    def transform(self, X):
        return super().transform(X) ** 2


def paper(basis, classifier=None):
    return make_pipeline(basis, DiscriminantFilter(), classifier or GaussianClassifier())


MODELS = {
    "eigen": (paper(EigenBasis()), 1e-6),
    "centred": (paper(EigenBasis(centred=True), NeighbourClassifier()), 1e-6),
    "sine": (paper(GaborBasis(phase="sine")), 1e-6),
    "magnitude": (paper(GaborBasis(phase="magnitude")), 1e-6),
    "invariants": (paper(InvariantBasis()), 1e-5),
    "subclass": (paper(Squared()), 1e-6),
    "histograms": (paper(HistogramBasis()), 1e-3),
    "recommended": (recommended_model(), 1e-3),
    "foreign": (make_pipeline(FunctionTransformer(lambda X: X[:, 16]), RidgeClassifier()), 1e-6),
}


@pytest.mark.parametrize("stride", [1, 3])
@pytest.mark.parametrize("name", MODELS)
def test_fast_scores_equal_patch_scores(name, stride, toy_parts, toy_labels):
    model, tolerance = MODELS[name]
    model.fit(toy_parts.patches, toy_parts.labels)
    grey = read_image(toy_labels.image[0])[:44, :110]  # wider than one tile
    grey[:, 70:] = 1.0  # a burnt-out highlight
    windows = sliding_window_view(grey, (33, 33))[::stride, ::stride]
    expected = class_scores(model, windows.reshape(-1, 33, 33)).T.reshape(-1, *windows.shape[:2])
    np.testing.assert_allclose(
        score_windows(model, grey, 33, stride), expected, rtol=tolerance, atol=tolerance
    )
