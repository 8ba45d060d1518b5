"""The commands train, detect and evaluate, on files as people leave them."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from discfilt_lib import PartDetector, load_annotations, read_labels
from discfilt_lib.cli import main
from discfilt_lib.detection import grade
from discfilt_lib.detection.grading import by_part
from discfilt_lib.io.notes import LabelWarning
from discfilt_lib.plots import literal
from discfilt_lib.publish import detecting


@pytest.fixture(scope="module")
def saved(toy_labels, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "toy.detector"
    PartDetector().fit(toy_labels.replace({"ring": "=ring"})).save(path)
    return str(path)


@pytest.fixture(autouse=True)
def photos(toy_labels, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("photos").mkdir()
    return [Path(shutil.copy(image, "photos")) for image in toy_labels.image.unique()[:3]]


@pytest.mark.parametrize("out", ["found", "photos", "far/away"])
def test_corrected_detections_name_the_original_photos(saved, photos, out):
    assert main(["detect", saved, "photos", "--out", out]) == 0
    labels = read_labels(shutil.copy(f"{out}/detections.csv", f"{out}/corrected.csv"))
    assert set(labels.image) == {str(photo.absolute()) for photo in photos}
    assert set(labels.part) == {"=ring", "cross", "block"}
    photos[0].unlink()
    with pytest.raises(ValueError, match="photo0.png is missing"):
        load_annotations(f"{out}/corrected.csv")


def test_marked_copies_are_not_searched(saved, photos):
    assert main(["detect", saved, "photos", "--out", "photos"]) == 0
    places = [*Path("photos").glob("*"), *Path("photos").glob("marked/*")]
    assert main(["detect", saved, *map(str, places), "--out", "again"]) == 0
    assert set(pd.read_csv("again/detections.csv").image) == {photo.name for photo in photos}


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="needs a file system that takes any bytes")
def test_one_bad_photo_or_name_costs_only_itself(saved, photos, monkeypatch, capsys):
    names = [os.fsdecode(b"caf\xe9.png"), "é" * 125 + ".png", "huge.png"]
    for name in names:
        shutil.copy(photos[0], Path("photos", name))
    Path("photos", os.fsdecode(b"\xff.png")).write_text("no photo")
    read = detecting.read_pixels
    monkeypatch.setattr(
        detecting, "read_pixels", lambda path: np.ones(2**55) if path.stem == "huge" else read(path)
    )
    assert main(["detect", saved, "photos", "--out", "found"]) == 0
    assert capsys.readouterr().err.count("skipped: ") == 2
    found = {Path(image).name for image in read_labels("found/detections.csv").image}
    assert found == {*names[:2], *(photo.name for photo in photos)}


def test_grading_matches_paths_however_they_are_spelt(toy_labels):
    known = load_annotations(toy_labels)
    for spell in (os.path.basename, os.path.relpath, lambda image: "\\".join(Path(image).parts[-2:])):
        views, _ = grade(toy_labels.assign(image=toy_labels.image.map(spell), score=1), known)
        assert views.found.all()
    with pytest.warns(LabelWarning, match="12 of the detections' photos are not among the labels'"):
        grade(toy_labels.assign(image=toy_labels.image + ".jpg", score=1), known)


def test_a_name_in_another_script_is_drawn_with_letters(recwarn):
    figure = Figure()
    figure.text(0, 0, literal("触角 é усик"))
    figure.savefig("name.png")
    assert not recwarn
    assert figure.texts[0].get_text() == "ChuJiao é усик"


def test_evaluate_gives_each_parts_recall_precision_and_error(saved, toy_labels):
    labels = toy_labels[:12].replace({"ring": "=ring"})
    labels.loc[labels.part == "cross", "x"] += 6
    labels.loc[2, "y"] += 25  # one of four blocks
    labels.to_csv("labels.csv", index=False)
    assert main(["evaluate", saved, "labels.csv", "--out", "graded"]) == 0
    table = pd.read_csv("graded/evaluation.csv")
    assert table.part.tolist() == ["'=ring", "cross", "block"]
    assert table.recall.tolist() == table.precision.tolist() == [1, 1, 0.75]
    np.testing.assert_allclose(table.error, [0, 6, 0], atol=1)


def test_a_detection_nearer_to_another_part_is_not_right(toy_labels):
    known = pd.DataFrame(
        {"image": toy_labels.image[0], "part": ["a", "b"], "x": [50, 58], "y": 50, "visible": True}
    )
    found = known.assign(x=[56, 57], score=1)
    assert by_part(*grade(found, known), ["a", "b"]).recall.tolist() == [1, 1, 1]
    assert by_part(*grade(found, known, strict=True), ["a", "b"]).recall.tolist() == [0, 1, 0.5]


def test_train_keeps_out_a_sets_own_validation_photos(toy_labels, capsys):
    for number, (image, rows) in enumerate(toy_labels.groupby("image")):
        side = "val" if number < 3 else "train"
        for kind in ("images", "labels"):
            Path("set", kind, side).mkdir(parents=True, exist_ok=True)
        shutil.copy(image, f"set/images/{side}/{number}.png")
        points = " ".join(f"{x / 200} {y / 150} 2" for x, y in zip(rows.x, rows.y))
        Path(f"set/labels/{side}/{number}.txt").write_text(f"0 0.5 0.5 1 1 {points}")
    Path("set/data.yaml").write_text("train: images/train\nval: images/val\nkpt_shape: [3, 3]\nnames: [toy]")
    assert main(["train", "set/data.yaml", "--out", "own.detector"]) == 0
    assert PartDetector.load("own.detector").n_photos_ == 9
    assert "On 3 photos of the set's own validation split" in capsys.readouterr().out


def test_a_name_that_the_terminal_cannot_show_stops_nothing(saved, toy_labels, run):
    toy_labels[:3].replace({"ring": "触角"}).to_csv("labels.csv", index=False)
    done = run(
        "discfilt_lib", "evaluate", saved, "labels.csv", env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert done.returncode == 0
    assert "触角" in Path("_build/evaluation/evaluation.csv").read_text("utf-8")
