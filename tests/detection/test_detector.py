import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import ndimage
from skimage import data
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from discfilt_lib import PartDetector, load_annotations, read_image
from discfilt_lib.cli import main
from discfilt_lib.detection.grading import accuracy, grade
from discfilt_lib.detection.search import Search
from discfilt_lib.detection.splits import split_in_time

TINT = (1, 0.9, 0.7)


def places(rows):
    return rows.sort_values(["object", "part"])[["x", "y"]].to_numpy()


@pytest.mark.parametrize("zoom", [1, 7])
def test_parts_are_found_in_the_photos_own_pixels(detector, new, zoom):
    photo = np.rint(255 * np.kron(new[0], np.ones((zoom, zoom)))).astype(np.uint8)
    found = pickle.loads(pickle.dumps(detector)).detect(np.dstack([photo] * 3))
    assert found.columns.tolist() == ["object", "part", "x", "y", "score"]
    assert found.score.is_monotonic_decreasing
    np.testing.assert_allclose((places(found) + 0.5) / zoom - 0.5, new[1], atol=2)


@pytest.mark.parametrize("name", ["moon", "page", "horse", "blank", "noise"])
def test_nothing_is_reported_where_nothing_is(detector, name):
    made = {"blank": np.zeros((150, 200)), "noise": np.random.default_rng(0).random((150, 200))}
    photo = made[name] if name in made else getattr(data, name)()
    assert detector.detect(photo).empty
    guesses = detector.detect(photo, per_part=1, min_score=-np.inf)
    assert sorted(guesses.part) == ["block", "cross", "ring"]
    assert (guesses.score < 0).all()


def test_each_of_two_objects_gets_its_own_parts(detector, new):
    found = detector.detect(np.hstack([new[0], new[0]]))
    objects = sorted((places(rows) for _, rows in found.groupby("object")), key=lambda xy: xy[0, 0])
    np.testing.assert_allclose(objects, [new[1], new[1] + (200, 0)], atol=2)
    assert len(detector.detect(np.hstack([new[0], new[0]]), per_part=1)) == 3


@pytest.mark.parametrize("cover", ["plain", "moon"])
@pytest.mark.parametrize(("index", "part"), [(0, "block"), (1, "cross"), (2, "ring")])
def test_a_covered_part_is_not_reported(detector, new, index, part, cover):
    photo, (x, y) = new[0].copy(), new[1][index].astype(int)
    scrap = np.median(photo) if cover == "plain" else data.moon()[100:125, 100:125] / 255
    photo[y - 12 : y + 13, x - 12 : x + 13] = scrap
    found = detector.detect(photo, per_part=1, min_score=-np.inf).set_index("part")
    assert found.score.idxmin() == part
    assert found.score[part] < 0


@pytest.mark.parametrize("degrees", [-20, 20])
def test_an_object_just_beyond_the_labels_angles_has_its_parts_in_place(detector, new, degrees):
    photo, middle = ndimage.rotate(new[0], degrees, reshape=False, mode="nearest"), 99.5 + 74.5j
    truth = middle + (new[1] @ (1, 1j) - middle) * np.exp(-1j * np.radians(degrees))
    np.testing.assert_allclose(places(detector.detect(photo.clip(0, 1))) @ (1, 1j), truth, atol=3)


def test_any_angle_and_size_are_searched_when_asked_for(toy_labels, detector, new):
    photo = ndimage.rotate(ndimage.zoom(new[0], 1.5, order=1, grid_mode=True, mode="nearest"), 130, cval=0.35)
    truth = 1.5 * (new[1] @ (1, 1j) - (99.5 + 74.5j)) * np.exp(-1j * np.radians(130))
    truth += complex(*np.subtract(photo.shape[::-1], 1)) / 2
    found = PartDetector(angles="any", scales=(0.8, 1.8)).fit(toy_labels).detect(photo.clip(0, 1))
    np.testing.assert_allclose(places(found) @ (1, 1j), truth, atol=4)
    assert detector.detect(photo.clip(0, 1)).empty


@pytest.mark.parametrize(
    ("kind", "white"), [(np.uint8, 255), (np.int32, 255), (np.uint16, 4080), (float, 0.4), (float, 255)]
)
def test_neither_type_nor_exposure_matters(detector, new, kind, white):
    photo = np.rint(255 * new[0]) * (white / 255)
    pd.testing.assert_frame_equal(detector.detect(photo.astype(kind)), detector.detect(new[0]), atol=0.01)


def test_any_patch_classifier_can_place_the_parts(toy_labels, new, tmp_path):
    model = make_pipeline(
        FunctionTransformer(lambda X: X[:, ::2, ::2].reshape(len(X), -1)), RidgeClassifier()
    )
    own = PartDetector(model, clutter=300).fit(toy_labels)
    np.testing.assert_allclose(places(own.detect(new[0])), new[1], atol=3)
    with pytest.raises(ValueError, match="cannot be saved"):
        own.save(tmp_path / "own")


@pytest.mark.parametrize(
    ("photo", "message"),
    [(np.full((50, 50), np.nan), "finite|NaN"), (np.zeros((20, 100)), "than a patch")],
)
def test_a_bad_photo_is_refused(detector, photo, message):
    with pytest.raises(ValueError, match=message):
        detector.detect(photo)


def test_a_kept_search_gives_the_same_detector_and_needs_the_same_labels(toy_labels, detector, new):
    again = PartDetector(working_size=400).fit(toy_labels, search_of=detector)
    pd.testing.assert_frame_equal(again.detect(new[0]), detector.detect(new[0]))
    with pytest.raises(ValueError, match="same labels"):
        PartDetector().fit(toy_labels[toy_labels.part != "ring"], search_of=detector)


def test_train_then_detect(make_photos, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for folder in ("old", "new"):
        Path(folder).mkdir()
    make_photos(tmp_path / "old", 8, ["$a_1", "<b>", "=1+1"]).to_csv("labels.csv", index=False)
    make_photos(tmp_path / "new", 2, seed=3)
    Path("new/deeper").mkdir()
    Path("new/empty.png").touch()
    Path("new/broken.jpg").write_bytes(b"no photo")
    Image.fromarray(data.moon()).save("moon.png")
    assert main(["train", "labels.csv", "--out", "labels.csv"]) == 1
    assert main(["train", "labels.csv", "--out", "toy.detector"]) == 0
    assert [line for line in capsys.readouterr().out.splitlines() if "<b>" in line and "100%" in line]
    assert (
        main(["detect", "toy.detector", "new", "moon.png", str(tmp_path / "moon.png"), "--out", "out"]) == 0
    )
    said = capsys.readouterr().err
    assert all(words in said for words in ("broken.jpg", "empty.png is empty", "deeper is a folder within"))
    table, page = pd.read_csv("out/detections.csv"), Path("out/index.html").read_text("utf-8")
    assert table.groupby("image").part.agg(set).to_dict() == dict.fromkeys(
        ["photo0.png", "photo1.png"], {"$a_1", "<b>", "'=1+1"}
    )
    assert len(list(Path("out/marked").iterdir())) == 3
    assert "&lt;b&gt;" in page
    assert "moon.png: nothing found" in page


def test_numbered_parts_are_shown_in_the_labels_order_and_lost_colour_is_named(make_photos, tmp_path, capsys):
    labels = make_photos(tmp_path, 4, ["p2", "p10", "p1"])
    for image in labels.image.unique()[:3]:
        Image.fromarray(np.uint8(255 * read_image(image)[..., None] * TINT)).save(image)
    PartDetector().fit(labels).save(saved := tmp_path / "saved")
    assert (
        main(["detect", str(saved), *labels.image.unique()[2:], "--out", str(out := tmp_path / "out")]) == 0
    )
    assert pd.read_csv(out / "detections.csv").part[:3].tolist() == ["p2", "p10", "p1"]
    assert "<strong>2</strong> p10" in (out / "index.html").read_text("utf-8")
    assert "1 of the photos are grey" in capsys.readouterr().err


def test_later_photos_are_never_trained_on(toy_labels):
    training, later = split_in_time(load_annotations(toy_labels))
    assert {Path(image).stem for image in later.image} == {"photo8", "photo9", "photo10", "photo11"}
    assert training.image.nunique() == 8


def test_each_kind_of_object_is_split_in_time(toy_labels):
    other = toy_labels.assign(image="z" + toy_labels.image, part="other " + toy_labels.part)
    training, later = split_in_time(pd.concat([toy_labels, other]).assign(visible=True))
    assert training.part.value_counts().tolist() == [8] * 6
    assert later.part.value_counts().tolist() == [4] * 6


def test_grading_by_hand(toy_labels):
    image = toy_labels.image[0]
    known = pd.DataFrame(
        {"image": image, "part": list("abc"), "x": 50, "y": 50, "visible": [True, True, False]}
    )
    rows = {"part": list("abcdb"), "x": [53, 90, 52, 9, 50], "y": 54, "score": [5, 4, 3, 2, -1]}
    views, graded = grade(pd.DataFrame(rows).assign(image=image), known)
    np.testing.assert_array_equal(graded.right, [1, 0, 1, np.nan, 1])
    assert accuracy(views, graded) == {"found": 0.5, "recall": 0.5, "precision": 2 / 3}


def test_rounding_in_the_false_alarms_scores_changes_nothing(toy_labels, monkeypatch):
    peaks = Search.peaks

    def fit(sign):
        def nearly_tied(self, photo, pose):
            found = peaks(self, photo, pose)[:2]  # few enough that all are kept
            return [replace(c, score=0.5 + sign * 1e-7 * c.score) for c in found]

        monkeypatch.setattr(Search, "peaks", nearly_tied)
        return PartDetector(mined_photos=0).fit(toy_labels).stages_

    first, second = fit(1), fit(-1)
    np.testing.assert_array_equal(first.search.filters.weights, second.search.filters.weights)
    np.testing.assert_array_equal(first.verify.classifier.weights, second.verify.classifier.weights)
