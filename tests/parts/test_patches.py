import tracemalloc

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from discfilt_lib import load_annotations, load_parts, read_image
from discfilt_lib.parts import box_advice


def test_patches_are_cut_where_the_table_says(toy_parts):
    for patch, row in zip(toy_parts.patches, toy_parts.table.itertuples()):
        x, y = int(row.x), int(row.y)
        np.testing.assert_allclose(patch, read_image(row.image)[y - 16 : y + 17, x - 16 : x + 17])


def test_clutter_keeps_clear_of_labelled_and_hidden_parts(toy_labels):
    labels = toy_labels.assign(visible=toy_labels.part != "block")
    table = load_parts(labels).table
    assert "block" not in set(table.part)
    pairs = table.query("part == 'clutter'").merge(labels, on="image")
    assert np.maximum(abs(pairs.x_x - pairs.x_y), abs(pairs.y_x - pairs.y_y)).min() > 33


def test_row_order_and_repeats_change_nothing(toy_labels, toy_parts):
    messy = pd.concat([toy_labels, toy_labels]).sample(frac=1, random_state=0)
    np.testing.assert_array_equal(load_parts(messy, clutter=60).patches, toy_parts.patches)


def test_a_large_photo_is_shrunk_but_keeps_its_coordinates(toy_labels, toy_parts, tmp_path):
    large = toy_labels.assign(x=5 * toy_labels.x + 2, y=5 * toy_labels.y + 2)
    for number, image in enumerate(toy_labels.image.unique()):
        Image.open(image).resize((1000, 750), Image.Resampling.LANCZOS).convert("RGB").save(
            tmp_path / f"{number}.png"
        )
        large.loc[toy_labels.image == image, "image"] = str(tmp_path / f"{number}.png")
    parts = load_parts(large, working_size=200, clutter=60)
    np.testing.assert_allclose(parts.table[["x", "y"]], 5 * toy_parts.table[["x", "y"]] + 2)
    assert np.abs(parts.patches - toy_parts.patches).mean() < 0.01


def test_photos_are_not_held(tmp_path):
    Image.effect_noise((640, 480), 40).save(tmp_path / "0.bmp")
    for number in range(1, 200):
        (tmp_path / f"{number}.bmp").hardlink_to(tmp_path / "0.bmp")
    labels = pd.DataFrame({"image": sorted(tmp_path.iterdir()), "part": "a", "x": 0, "y": 479})
    tracemalloc.start()
    parts = load_parts(labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(parts.patches) == 800
    assert peak < 200 * 640 * 480  # less than the photos take even as bytes


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (slice(8), {}, r"row 2: too few views.*'block' \(2\)"),
        (slice(None), {"patch_size": 129}, "no room is left for clutter"),
        (slice(None), {"clutter": -1}, "'clutter' parameter.*a whole number"),
        (slice(None), {"patch_size": 33.0}, "patch_size must be a whole number"),
        (slice(None), {"patch_size": 32}, "odd"),
        (slice(None), {"working_size": 30}, "smaller than a patch"),
    ],
)
def test_what_cannot_be_studied_is_named(toy_labels, rows, options, message):
    with pytest.raises(ValueError, match=message):
        load_parts(toy_labels[rows], **options)


def test_a_truncated_photo_is_named_with_its_row(make_photos, tmp_path):
    make_photos(tmp_path, 4).to_csv(tmp_path / "labels.csv", index=False)
    photo = tmp_path / "photo1.png"
    photo.write_bytes(photo.read_bytes()[:3000])
    with pytest.raises(ValueError, match=r"labels.csv, row 5: .*photo1.png is truncated"):
        load_parts(tmp_path / "labels.csv")


def test_advice_only_when_boxes_are_far_from_the_patch(toy_labels):
    known = load_annotations(toy_labels)
    assert box_advice(known, 33, 1024) == box_advice(known.assign(box=40), 33, 1024) == ""
    assert "working_size 65 or patch_size 101" in box_advice(known.assign(box=101), 33, 1024)


def test_a_dark_frame_among_12_bit_photos_stays_dark(tmp_path):
    for number, level in enumerate((4000, 900, 200)):
        Image.fromarray(np.full((100, 100), level, np.uint16)).save(tmp_path / f"{number}.tif")
    parts = load_parts(pd.DataFrame({"image": sorted(tmp_path.iterdir()), "part": "a", "x": 5, "y": 5}))
    np.testing.assert_allclose(4095 * parts.patches[parts.labels == "a", 0, 0], [4000, 900, 200])


@pytest.mark.parametrize("side", [33, 50])
def test_colour_patches_at_the_border_are_those_of_the_mirrored_grey_photo(side, tmp_path):
    random, rows = np.random.default_rng(side), []
    for number in range(3):
        Image.fromarray(random.integers(256, size=(side, 200, 3), dtype=np.uint8)).save(
            path := tmp_path / f"{number}.png"
        )
        rows += [(str(path), "corner", 0, side - 1), (str(path), "edge", *random.integers((20, side)))]
    parts = load_parts(pd.DataFrame(rows, columns=["image", "part", "x", "y"]), clutter=8)
    for patch, row in zip(parts.patches, parts.table.itertuples()):
        grey, x, y = read_image(row.image) @ (0.299, 0.587, 0.114), int(row.x), int(row.y)
        np.testing.assert_allclose(patch, np.pad(grey, 16, "symmetric")[y : y + 33, x : x + 33])
