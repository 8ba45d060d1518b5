import numpy as np
import pandas as pd
import pytest

from discfilt_lib import load_annotations, load_parts, read_image, render_mug
from discfilt_lib.datasets import describe, study_objects
from discfilt_lib.datasets.linemod import Linemod


@pytest.mark.parametrize("name", ["can", "drill", "ape", "cat", "duck", "glue", "holepunch", "mug"])
def test_each_object_has_the_papers_parts_and_views(name):
    views = load_annotations(name).query("visible").part.value_counts()
    assert len(views) == 18
    assert views.min() >= 20


def test_the_cans_labels_fall_on_the_can():
    scene, views = Linemod(), load_annotations("can").query("visible")
    for frame in scene.frames[::10]:
        columns, rows = (
            views.loc[views.image == str(frame.image), ["x", "y"]].to_numpy().round().astype(int).T
        )
        assert (scene.render(frame)[0][rows, columns] == 5).all()


def test_the_house(benchmark_data):
    assert load_parts("house").table.part.value_counts().drop("clutter").tolist() == [111] * 30


def test_the_mug_is_seeded_and_its_labels_are_on_its_motifs(tmp_path, monkeypatch):
    usual = render_mug()
    monkeypatch.setenv("DISCFILT_DATA", str(tmp_path))
    again, clean = render_mug(), render_mug(noise=0)
    assert again.read_bytes() == usual.read_bytes() == clean.read_bytes()
    photos = [read_image(labels.with_name("view30.ppm")) for labels in (usual, again, clean)]
    np.testing.assert_array_equal(photos[0], photos[1])
    assert np.std(photos[0] - photos[2]) == pytest.approx(0.01, rel=0.1)
    again.write_bytes(again.read_bytes()[:9000])  # as a full disk leaves it
    assert render_mug().read_bytes() == usual.read_bytes()
    for row in load_annotations(clean).query("visible and part == 'upper disc'").itertuples():
        red, green, _ = read_image(row.image)[round(row.y), round(row.x)]
        assert red > 3 * green


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'house'"):
        load_parts("huose")


@pytest.mark.parametrize(
    "name", [n for n in study_objects("all") if describe(n)["scene"] not in ("linemod", "house")]
)
def test_public_sets_equal_their_reference_tables(name, shared, benchmark_data):
    expected, found = pd.read_csv(shared / "labels" / f"{name}.csv"), load_annotations(name).query("visible")
    expected["image"] = [str(benchmark_data / name / image) for image in expected.image]
    columns = ["image", "part", "x", "y"]
    tables = [table.round(2).sort_values(columns, ignore_index=True) for table in (found, expected)]
    pd.testing.assert_frame_equal(tables[0][columns], tables[1][columns], atol=0.011)
    if "object" in expected:
        assert found.groupby(["image", "object"]).ngroups == expected.groupby(["image", "object"]).ngroups
