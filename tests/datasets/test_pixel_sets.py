import re

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from discfilt_lib.datasets.motorcycle import depth_edges
from discfilt_lib.datasets.pixel_sets import load_edges, load_regions
from discfilt_lib.sources import source_root

MASK = np.pad(np.full((20, 30), 7, np.uint8), 10)


def save(folder, name, pixels):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(folder / name)


@pytest.fixture
def folder(tmp_path):
    for shift, name in enumerate(("a", "a_1", "é")):
        save(tmp_path, f"images/{name}.jpg", np.roll(MASK * 30, 9 * shift, 1))
        save(tmp_path, f"masks/{name}.png", MASK)
    return tmp_path


def test_classes_come_from_values_or_from_their_names(folder):
    data = load_regions(folder)
    assert (len(data.train), len(data.test), data.classes) == (2, 1, ("0", "7"))
    np.testing.assert_array_equal(data.test.labels[0], MASK // 7)
    save(folder, "masks/a.png", np.where(np.eye(*MASK.shape), 255, MASK))
    (folder / "classes.txt").write_bytes(
        "\ufeff7\tcafé  table\r\n\r\n#000000 floor\r\n255 Unlabelled".encode()
    )
    data = load_regions(folder)
    assert data.classes == ("café table", "floor")
    np.testing.assert_array_equal(data.train.labels[0], np.where(np.eye(*MASK.shape), -1, MASK == 0))


def test_edges_are_lines_in_either_ink_or_the_outlines_of_regions(folder):
    line = np.zeros_like(MASK)
    line[5] = 255
    save(folder, "masks/a_1-second.png", line)
    save(folder, "masks/a_1-third.png", 255 - line)
    white, black, outline = load_edges(folder).test.labels[0]
    np.testing.assert_array_equal([white, black], [line > 0] * 2)
    assert 90 < outline.sum() <= 100
    assert ndimage.label(~outline)[1] == 2


def test_a_large_photo_is_shrunk_and_its_lines_stay_whole(folder):
    save(folder, "images/a.jpg", np.zeros((1500, 1500, 3), np.uint8))
    save(folder, "masks/a.png", np.eye(1500, dtype=np.uint8))
    train = load_edges(folder).train
    assert train.images[0].shape == (512, 512, 3)
    np.testing.assert_array_equal(train.labels[0][0], np.eye(512))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: (f / "masks/é.png").unlink(), "é.jpg has no mask"),
        (lambda f: (f / "masks").rename(f / "labels"), "two folders"),
        (lambda f: save(f, "masks/z.png", MASK), "z.png has no photo"),
        (lambda f: save(f, "images/a.png", MASK), "share a mask"),
        (lambda f: save(f, "masks/a.png", MASK.T), "a.png is 40 x 50 pixels"),
        (lambda f: save(f, "masks/a-2.png", MASK), "regions need one"),
        (lambda f: (f / "masks/a.png").write_bytes(b"\x89PNG"), "a.png is not in a format"),
        (lambda f: (f / "classes.txt").write_text("0 floor"), "the value 7"),
        (lambda f: (f / "classes.txt").write_text("0 floor\ntable"), "line 2"),
        (lambda f: (f / "classes.txt").write_text("0 floor\n0 table"), "already named"),
        (lambda f: (f / "classes.txt").write_text("0 floor\n7 floor"), "1 classes"),
    ],
)
def test_a_fault_names_its_file(folder, damage, message):
    damage(folder)
    with pytest.raises(ValueError, match=message):
        load_regions(folder)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="motorcycle and bsds500"):
        load_edges("bsd500")


def test_depth_edges_mark_a_jump_and_not_a_slope_or_a_hole():
    disparity = np.tile(0.5 * np.arange(60) + 9 * (np.arange(60) >= 30), (40, 1))
    disparity[10:13, 10:13] = np.inf
    assert set(np.nonzero(depth_edges(disparity))[1]) == {30}


def test_projected_masks_lie_on_their_things():
    data = load_regions("linemod", limit=3)
    duck = data.train.images[0][data.train.labels[0] == data.classes.index("duck")].mean(axis=0)
    assert duck[:2].min() > 2 * duck[2]


def test_the_benchmarks_load_in_the_lectures_terms(benchmark_data):
    edges, regions = load_edges("bsds500", limit=3), load_regions("camvid", limit=3)
    assert edges.test.labels[0].shape[1:] == edges.test.images[0].shape[:2]
    assert 0.005 < edges.test.labels[0].mean() < 0.05
    heights = [
        np.nonzero(regions.train.labels[0] == regions.classes.index(n))[0].mean() for n in ("sky", "road")
    ]
    assert heights[0] < 120 < 240 < heights[1]


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    [example] = re.findall(
        r"```python\n(.*?)```", (source_root() / "book/using/masks.md").read_text("utf-8"), re.S
    )
    exec(example, {})
    assert float(capsys.readouterr().out.split()[-1]) > 0.9


@pytest.mark.parametrize("line", ["0 unlabeled", "0 - unlabelled", "0: Void", "0,_ignore_"])
@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_class_names_as_people_write_them(folder, line, encoding):
    save(folder, "masks/a.png", np.where(np.arange(50) < 5, 1, MASK).astype(np.uint8))
    (folder / "Classes.TXT").write_text(f"{line}\n1 - café\n7 = wall", encoding)
    data = load_regions(folder)
    assert data.classes == ("café", "wall")
    np.testing.assert_array_equal(data.test.labels[0], np.where(MASK, 1, -1))


@pytest.mark.parametrize("palette", [True, False])
def test_a_void_rim_is_no_class_and_gives_one_outline(folder, palette):
    for mask in (folder / "masks").iterdir():
        picture = Image.fromarray(np.where(ndimage.morphological_gradient(MASK, 5), 255, MASK))
        if palette:
            picture.putpalette([0, 0, 0] * 7 + [128, 0, 0] * 248 + [224, 224, 192])
        picture.save(mask)
    regions = load_regions(folder)
    assert len(regions.classes) == 2
    assert regions.test.labels[0][10, 10] == -1
    assert ndimage.label(~load_edges(folder).test.labels[0][0])[1] == 2


@pytest.mark.parametrize("fault", ["stray", "bright stray", "soft", "blob"])
def test_a_flawed_drawing_is_still_one_line(folder, fault):
    drawing = np.zeros_like(MASK)
    drawing[9:12] = 1 if fault == "bright stray" else 255
    if fault == "soft":
        drawing = ndimage.gaussian_filter(drawing, 1.5)
    elif fault == "blob":
        drawing[25:32, 20:27] = 255
    else:
        drawing[30, 30] = 254
    save(folder, "masks/a_1.png", drawing)
    lines = load_edges(folder).test.labels[0][0]
    assert np.nonzero(lines[:20, 4:-4])[0].tolist() == [10] * 42
    assert lines[20:].sum() <= (fault == "blob")


def test_half_lines_and_half_regions_is_refused(folder):
    drawing = np.zeros_like(MASK)
    drawing[2:4] = drawing[22:36, 10:24] = 255
    save(folder, "masks/a.png", drawing)
    with pytest.raises(ValueError, match="a.png has both thin lines and filled areas"):
        load_edges(folder)


def test_the_fringe_of_a_soft_brush_is_no_class(folder):
    save(folder, "masks/a.png", ndimage.gaussian_filter(MASK, 0.6))
    with pytest.raises(ValueError, match="a.png holds the value .*soft brush"):
        load_regions(folder)
