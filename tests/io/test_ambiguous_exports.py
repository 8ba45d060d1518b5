"""Exports whose meaning depends on more than one row: flags, boxes, lists of folders, links and encodings."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tifffile
from PIL import Image

from discfilt_lib import load_annotations, read_image, read_labels
from discfilt_lib.io.masks import read_mask
from discfilt_lib.io.notes import LabelWarning

pytestmark = pytest.mark.filterwarnings("ignore::discfilt_lib.io.notes.LabelWarning")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photo("a.png")


def write(name, content, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(
        content if isinstance(content, str) else json.dumps(content, ensure_ascii=False), encoding
    )
    return name


def photo(name, orientation=1, tone=0):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    exif = Image.Exif()
    exif[274] = orientation
    Image.new("L", (200, 100), tone).save(name, exif=exif)


def rows(source, *columns):
    return load_annotations(source)[list(columns)].round(6).to_numpy().tolist()


def labelme(*shapes):
    shapes = [{"label": label, "shape_type": kind, "points": points} for label, kind, points in shapes]
    return {"imagePath": "a.png", "shapes": shapes}


def coco(objects, names=(), **image):
    return {
        "images": [{"id": 1, "file_name": "a.png"} | image],
        "categories": [{"id": 1, "name": "moth", "keypoints": list(names)}],
        "annotations": [{"image_id": 1, "category_id": 1, "keypoints": points} for points in objects],
    }


def with_flags(kind, objects):
    """A file with an object for each pair of flags. Point k of object n is at x = 20 n + 10 k + 110."""
    points = [[(110 + 20 * n + 10 * k, 50, v) for k, v in enumerate(own)] for n, own in enumerate(objects)]
    if kind == "coco":
        return write("a.json", coco([[value for point in own for value in point] for own in points]))
    if kind == "csv":
        lines = [
            f"a.png,{k},{x},{y},{v},{n}" for n, own in enumerate(points) for k, (x, y, v) in enumerate(own)
        ]
        return write("a.csv", "\n".join(["image,part,x,y,visibility,object", *lines]))
    photo("images/a.png")
    lines = ["0 .5 .5 1 1 " + " ".join(f"{x / 200} {y / 100} {v}" for x, y, v in own) for own in points]
    write("labels/a.txt", "\n".join(lines))
    return write("moths.yml", "kpt_shape: [2, 3]")


@pytest.mark.parametrize("kind", ["coco", "csv", "yolo"])
@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        ([(2, 1), (0, 2)], {110: True, 120: False, 140: True}),
        ([(1, 1)], {110: True, 120: True}),
        ([(2, 1), (0.7, 0.3), (1, 0.99)], {110: True, 120: False, 130: True, 150: True, 160: True}),
    ],
)
def test_flags_mean_the_same_in_every_format(kind, objects, expected):
    assert dict(rows(with_flags(kind, objects), "x", "visible")) == expected


@pytest.mark.parametrize("values", [("sharp", "blurred"), (80, 35), (3, 1)])
def test_a_scale_of_ones_own_hides_nothing_and_is_noted(values):
    with pytest.warns(LabelWarning, match="visibility has values of your own"):
        assert rows(with_flags("csv", [values]), "visible") == [[True], [True]]


def test_a_known_word_among_ones_own_still_hides():
    assert rows(with_flags("csv", [("sharp", "Hidden")]), "visible") == [[True], [False]]


def test_parts_keep_the_files_order_even_if_the_first_object_lacks_one():
    file = write("a.json", coco([[0, 0, 0, 120, 9, 2], [130, 9, 2, 140, 9, 2]], ["wing", "head"]))
    assert load_annotations(file).attrs["parts"] == ["wing", "head"]


@pytest.mark.parametrize("flag", ["", " 2", " 1", " 0.9"])
@pytest.mark.parametrize("count", [2, 3, 6])
def test_yolo_without_its_yaml(flag, count):
    photo("images/0a1b2c3d-b.png")
    points = "".join(f" {0.6 + k / 50} 0.25{flag}" for k in range(count))
    write("labels/0a1b2c3d-b.txt", f"0 0.65 0.25 0.2 0.2{points}")
    assert rows(".", "part", "x", "y") == [[f"point {k + 1}", 120 + 4 * k, 25] for k in range(count)]


@pytest.mark.parametrize("row", ["0 .5 .5 .2 .2", "0 .1 .1 .2 .1 .9 .2 .9 .9 .1 .9"])
def test_yolo_boxes_and_polygons_are_no_points(row):
    write("labels/a.txt", row)
    with pytest.raises(ValueError, match="do not look like YOLO pose"):
        read_labels(".")


@pytest.mark.parametrize(
    "listing",
    [
        "train: one/images\nval: two/images\ntest: gone/images",
        "train: ../one/images\nval: [../two]",
        "path: /elsewhere\ntrain: 'D:\\sets\\one\\images'\nval: later.txt",
    ],
)
def test_yolo_reads_only_what_is_listed(listing):
    for name in ("one", "two", "spoilt"):
        photo(f"set/{name}/images/b.c.png")
        write(f"set/{name}/labels/b.c.txt", "0 .5 .5 1 1 .75 .5")
    write("set/later.txt", "./two/images/b.c.png\n")
    found = rows(write("set/data.yaml", f"{listing}\nkpt_shape: [1, 2]"), "image", "split")
    assert [(Path(image).parts[-3], split) for image, split in found] == [("one", "train"), ("two", "val")]


def test_tps_may_name_its_photo_by_id_and_leave_points_at_zero():
    file = write("a.tps", "LM=3\n0.0 0.0\n150 30\nNA NA\nID=a\nLM=3\n0 0\n0 0\n0 0\nID=later.png")
    assert rows(file, "part", "x", "y") == [["point 2", 150, 70]]


def test_a_point_in_two_boxes_goes_to_the_one_that_lacks_it():
    boxes = [("moth", "rectangle", [[10, 10], [120, 60]]), ("moth", "rectangle", [[100, 40], [190, 90]])]
    places = [("head", 110, 50), ("head", 20, 20), ("tail", 50, 20), ("tail", 180, 80)]
    points = [(part, "point", [[x, y]]) for part, x, y in places]
    table = read_labels(write("a.json", labelme(*boxes, *points)))
    assert sorted(table.groupby("object").x.agg(sorted)) == [[20, 50], [110, 180]]
    with pytest.warns(LabelWarning, match="in doubt which object 1 of"):
        read_labels(write("a.json", labelme(*boxes, points[0], *points[2:])))


def test_rotated_boxes_group_what_they_hold():
    """A box of 100 × 10 about (120, 50), rotated by 45°, holds (90, 20) and (150, 80) but not (150, 20)."""
    corners = 120 + 50j + np.exp(1j * np.pi / 4) * np.array([-50 - 5j, 50 - 5j, 50 + 5j, -50 + 5j])
    places = {"head": (90, 20), "tail": (150, 80)}
    points = "".join(f'<points label="{part}" points="{x},{y}"/>' for part, (x, y) in places.items())
    box = '<box label="moth" xtl="70" ytl="45" xbr="170" ybr="55" rotation="{}"/>'
    cvat = f'<annotations><image name="a.png">{box}{points}</image></annotations>'
    shapes = [(part, "point", [xy]) for part, xy in places.items()]
    oriented = ("moth", "oriented_rectangle", [(z.real, z.imag) for z in corners])
    values = [{"x": x / 2, "y": y, "keypointlabels": [part]} for part, (x, y) in places.items()]
    values.append({"x": corners[0].real / 2, "y": corners[0].imag, "width": 50, "height": 10, "rotation": 45})
    values[-1]["rectanglelabels"] = ["moth"]
    results = [{"original_width": 200, "original_height": 100, "value": value} for value in values]
    studio = [{"data": {"image": "a.png"}, "annotations": [{"result": results}]}]
    for content in (cvat.format(45), labelme(oriented, *shapes), studio):
        assert rows(write("labels.any", content), "part") == [["head"], ["tail"]]
    assert rows(write("labels.any", cvat.format(135)), "part", "x", "y")[0] == ["moth", 120, 50]
    assert rows(write("labels.any", labelme(oriented)), "x", "y", "box") == [[120, 50, 100]]
    results.append({"original_width": 200, "original_height": 100, "value": {"x": 5, "y": 5}})
    with pytest.warns(LabelWarning, match=r"skipped 1 \(shapes with no label"):
        read_labels(write("labels.any", studio))


@pytest.mark.parametrize(
    ("orientation", "size", "is_noted"),
    [
        (1, {}, False),
        (3, {"width": 200, "height": 100}, True),
        (6, {}, True),
        (6, {"width": 100, "height": 200}, False),
    ],
)
def test_a_rotation_that_a_tool_may_have_ignored_is_noted(orientation, size, is_noted):
    photo("a.png", orientation)
    notes = load_annotations(write("a.json", coco([[50, 60, 2]], **size))).attrs["notes"]
    assert any("EXIF" in note for note in notes) == is_noted


@pytest.mark.parametrize(("name", "encoding"), [("触角", "gbk"), ("усик", "cp1251"), ("しっぽ", "shift_jis")])
def test_another_encoding_is_named_as_the_doubt(name, encoding):
    for file, content in (
        ("a.json", labelme((name, "point", [[150, 9]]))),
        ("a.csv", f"image,part,x,y\na.png,{name},150,9"),
    ):
        with pytest.warns(LabelWarning, match="encoding"):
            read_labels(write(file, content, encoding))
        assert read_labels(write(file, content)).part.tolist() == [name]


@pytest.mark.parametrize("kind", ["f8", "i8", "u8", "f2"])
@pytest.mark.parametrize("shape", [(7, 9), (7, 9, 3)])
def test_tiffs_in_numpys_types(kind, shape):
    pixels = np.random.default_rng(0).integers(0, 256, shape)
    photometric = "rgb" if len(shape) == 3 else "minisblack"
    tifffile.imwrite("a.tif", pixels.astype(kind), photometric=photometric, extratags=[(274, "H", 1, 6)])
    np.testing.assert_allclose(read_image("a.tif"), np.rot90(pixels, -1) / 255, atol=1e-6)


def test_a_mask_of_64_bits_and_a_stack_of_them():
    tifffile.imwrite("a.tif", 5 * np.eye(6, dtype=np.int64))
    indices, values = read_mask("a.tif")
    assert (indices.tolist(), values) == (np.eye(6).tolist(), [0, 5])
    tifffile.imwrite("a.tif", np.zeros((5, 6, 7)))
    with pytest.raises(ValueError, match="several pages"):
        read_image("a.tif")


@pytest.mark.parametrize("white", [np.uint8(255), np.uint16(65535)])
def test_premultiplied_alpha(white):
    pixels = np.rint(white * np.array([[[0.4, 0.2, 0, 0.5], [1, 1, 1, 1]]])).astype(white.dtype)
    tifffile.imwrite("a.tif", pixels, photometric="rgb", extrasamples=["assocalpha"])
    np.testing.assert_allclose(read_image("a.tif")[0, 0], [0.9, 0.7, 0.5], atol=0.01)


def into_store(path):
    """Replace a file or folder by a link to it under a meaningless name."""
    Path("store").mkdir(exist_ok=True)
    stored = Path(shutil.move(path, f"store/{len([*Path('store').iterdir()]) * 7 % 10}{len(str(path))}"))
    Path(path).symlink_to(stored.absolute())


@pytest.mark.parametrize(
    "file", ["set/a.csv", "set/a.tps", "set/annotations/a.json", "set/data.yaml", "set/me"]
)
def test_links_read_as_plain_files_do(file):
    photo("set/images/day/b.png")
    write("set/a.csv", "image,part,x,y\nb.png,head,150,50")
    write("set/a.tps", "LM=1\n150 50\nIMAGE=day/b.png")
    write("set/annotations/a.json", coco([[150, 50, 2]], file_name="day/b.png"))
    write("set/data.yaml", "train: images\nkpt_shape: [1, 2]")
    write("set/labels/day/b.txt", "0 .5 .5 1 1 .75 .5")
    write(
        "set/me/day/b.json", labelme(("head", "point", [[150, 50]])) | {"imagePath": "../../images/day/b.png"}
    )
    plain = read_labels(file)
    for path in ("set/images/day/b.png", "set/images", "set/labels/day", "set/me/day", file):
        into_store(path)
    Path("set/images/round").symlink_to(Path("set").absolute())
    pd.testing.assert_frame_equal(read_labels(file), plain)


def test_a_link_to_labels_may_leave_their_photos_behind():
    photo("set/images/b.png")
    Path("here").mkdir()
    Path("here/mine.json").symlink_to(
        Path(write("set/a.json", coco([[150, 50, 2]], file_name="b.png"))).absolute()
    )
    assert rows("here/mine.json", "image") == [[str(Path("set/images/b.png").resolve())]]


@pytest.mark.parametrize("template", ["{0}.png,head,150,50", "LM=1\n150 50\nIMAGE={0}.png"])
def test_missing_photos_are_counted_and_the_way_on_works(template):
    header = ["image,part,x,y"] if "," in template else []
    file = write("it's.txt", "\n".join([*header, *map(template.format, "bacd")]))
    with pytest.raises(ValueError, match="b.png is missing. In all, 3 of the 4 photos") as refusal:
        load_annotations(file)
    exec("\n".join(re.findall(r"^    (.+)", str(refusal.value), re.MULTILINE)))
    assert rows("rest.csv", "x", "y") == [[150, 50]]


def test_a_missing_column_is_named():
    with pytest.raises(ValueError, match="row 1: the header lacks the column part"):
        read_labels(write("a.csv", "image;label;x;y\na.png;head;150;50"))
