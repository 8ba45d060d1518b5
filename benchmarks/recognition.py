"""The learned filter, histogram descriptors and detection, beside SciPy, scikit-image, OpenCV and DINOv2."""

from typing import Any

import numpy as np
from filtering import bank_peers, photo
from skimage.feature import hog

from discfilt_lib import (
    DiscriminantFilter,
    GaborBasis,
    HistogramBasis,
    PartDetector,
    load_annotations,
    load_parts,
)
from discfilt_lib.detection import grade, split_in_time
from discfilt_lib.filters.convolution import convolve_bank
from discfilt_lib.io.images import read_pixels


def learned_filter_case() -> dict[str, Any]:
    parts, image = load_parts("can"), photo()
    basis = GaborBasis().fit(parts.patches)
    mixer = DiscriminantFilter().fit(basis.transform(parts.patches), parts.labels)

    def check(mine: np.ndarray, bank: Any) -> None:
        mixed = np.tensordot(mixer.alpha_, np.reshape(bank, (25, 4, *image.shape)), 1)
        np.testing.assert_allclose(mixed, mine, atol=1e-5 * np.abs(bank).max())

    return {
        "work": "The learned Gabor filter on 640×480",
        "ours": lambda: convolve_bank(image, np.tensordot(mixer.alpha_, basis.kernels_, 1)),
        "peers": bank_peers(image, np.concatenate(list(basis.kernels_))),
        "check": check,
    }


def histogram_case() -> dict[str, Any]:
    patches = load_parts("can", clutter=1400).patches[:2000].astype(np.float32)
    y, x = np.mgrid[:33, :33]
    patches[:4] = [
        0.5 + np.cos((x * np.cos(a) + y * np.sin(a)) / 2) / 2 for a in np.radians([9, 54, 99, 144])
    ]
    basis = HistogramBasis(widths=(1.0,), spacings=(8,)).fit(patches)

    def check(mine: np.ndarray, theirs: np.ndarray) -> None:
        assert mine.size == theirs.size
        directions = [values[:4].reshape(4, 9, 8).sum(axis=1).argmax(axis=1) for values in (mine, theirs)]
        np.testing.assert_array_equal(directions[0] % 4, directions[1] // 2)  # ours are signed, HOG's are not

    return {
        "work": "Histogram descriptors of 2,000 patches",
        "ours": lambda: basis.transform(patches),
        "peers": {"skimage.feature.hog": lambda: np.array([hog(p, 8, (11, 11), (3, 3)) for p in patches])},
        "check": check,
    }


def detection_case() -> dict[str, Any]:
    """Both learn the can from 20 photos, and must find most parts of another."""
    from dinov2_detector import DinoDetector

    known = load_annotations("can")
    training, _ = split_in_time(known, most=(20, 1))
    views = known[known.visible & (known.image < training.image.max()) & ~known.image.isin(training.image)]
    views = views[views.image == views.image.mode()[0]]
    pixels, ours, theirs = (
        read_pixels(views.image.iloc[0]),
        PartDetector().fit(training),
        DinoDetector().fit(training, copies=0),
    )

    def check(*answers: Any) -> None:
        for rows in answers:
            assert grade(rows.assign(image=views.image.iloc[0]), views)[0].found.mean() > 0.4

    return {
        "work": "Upright detection on 640×480",
        "ours": lambda: ours.detect(pixels),
        "peers": {"DINOv2-small": lambda: theirs.peaks(theirs.log_probabilities(pixels), pixels.shape)},
        "check": check,
    }
