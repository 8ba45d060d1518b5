"""Saved detectors: nothing is lost, and the files of every release still open."""

import json
import pickle
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from skimage import data

from discfilt_lib import PartDetector

SAMPLE = Path(__file__).with_name("version3.detector")
TINT = (1, 0.9, 0.7)  # the samples learned from photos in this colour


def test_every_learned_number_and_setting_comes_back(toy_labels, new, tmp_path):
    detector = PartDetector(agreement=3, angles=(-10, 30), mined_photos=1).fit(toy_labels)
    search = detector.stages_.search
    mirrored = replace(search, range=replace(search.range, mirrors=(False, True)))
    detector.stages_ = replace(detector.stages_, search=mirrored)
    detector.save(tmp_path / "saved")
    loaded = PartDetector.load(tmp_path / "saved")
    assert [path.name for path in tmp_path.iterdir()] == ["saved"]
    np.testing.assert_equal(*(vars(d) | {"stages_": asdict(d.stages_)} for d in (loaded, detector)))
    pd.testing.assert_frame_equal(
        *(d.detect(new[0], min_score=-np.inf) for d in (loaded, detector)), check_exact=True
    )


@pytest.mark.parametrize(("version", "score"), [(3, 1.567), (4, 1.090)])
def test_every_released_format_opens_and_finds_its_object(new, version, score):
    detector = PartDetector.load(SAMPLE.with_stem(f"version{version}"))
    found = detector.detect(new[0][..., None] * TINT)
    np.testing.assert_allclose(found.sort_values("part")[["x", "y"]], new[1], atol=2)
    assert found.score.max() == pytest.approx(score, abs=0.005)
    assert detector.detect(data.moon()[..., None] * TINT).empty


def test_an_older_detector_can_be_saved_again(new, tmp_path):
    PartDetector.load(SAMPLE).save(tmp_path / "again")
    pd.testing.assert_frame_equal(
        *(PartDetector.load(path).detect(new[0][..., None] * TINT) for path in (SAMPLE, tmp_path / "again"))
    )


def test_a_damaged_file_is_refused(tmp_path):
    whole = SAMPLE.read_bytes()
    path = tmp_path / "detector.npz"
    for content in (b"", whole[:5000], whole[:5000] + bytes(9) + whole[5009:], pickle.dumps(1)):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="damaged"):
            PartDetector.load(path)
    np.savez(path, header=np.array([print], object))
    with pytest.raises(ValueError, match="damaged.*allow_pickle"):
        PartDetector.load(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 5}, "newer discfilt"),
        ({"version": 2}, "train it again"),
        ({"format": "x"}, "another kind"),
    ],
)
def test_another_version_or_format_is_refused(tmp_path, change, message):
    with np.load(SAMPLE) as arrays:
        header = json.dumps(json.loads(arrays["header"].tobytes()) | change)
        np.savez(tmp_path / "other.npz", **{**arrays, "header": np.frombuffer(header.encode(), np.uint8)})
    with pytest.raises(ValueError, match=message):
        PartDetector.load(tmp_path / "other.npz")
