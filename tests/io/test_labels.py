import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from discfilt_lib import load_annotations, load_parts, read_labels
from discfilt_lib.io import marks
from discfilt_lib.io.tables import to_csv

CLEAN = "image,part,x,y\nsub/é.png,007,1200.5,20\nsub/é.png,NA,30,40.25\n"
EXPECTED = [["007", 1200.5, 20], ["NA", 30, 40.25]]
IMAGE = {"id": 9, "file_name": "sub/é.png", "width": 1300, "height": 60}


@pytest.fixture
def write(tmp_path):
    (tmp_path / "sub").mkdir()
    Image.new("L", (1300, 60)).save(tmp_path / "sub" / "é.png")

    def write(content, name="labels"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def coco(keypoints, image=IMAGE):
    return {
        "images": [image],
        "categories": [{"id": 4, "name": "can", "keypoints": ["007", "NA", "hidden", "absent"]}],
        "annotations": [{"id": 7, "image_id": 9, "category_id": 4, "keypoints": keypoints}],
    }


def labelme(*shapes):
    shapes = [{"label": label, "shape_type": kind, "points": points} for label, kind, points in shapes]
    return {"imagePath": "sub\\é.png", "imageWidth": 1300, "imageHeight": 60, "shapes": shapes}


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";").replace(".5", ",5").replace(".25", ",25"),
    "thousands": CLEAN.replace(",", ";").replace("1200.5", "1.200,5").replace(".25", ",25"),
    "quoted thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "unnamed notes": CLEAN.replace(",y", ",y,").replace(",20\n", ",20,blurred\n"),
    "bracketed title": "<draft>\n" + CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").replace("/", "\\").encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "decomposed accent": CLEAN.replace("é", "e\u0301"),
    "title and blanks": "My labels, 2 of them\n\n" + CLEAN.replace("\n", "\n,,,\n"),
    "reordered": " Y , Note ,PART,X,Image\n20, a , 007 ,1200.5,sub/é.png\n40.25,,NA,30, sub/é.png ",
    "coco": coco([1200.5, 20, 2.0, 30, 40.25, 2, 5, 5, 1, 0, 0, 0]),
    "labelme": labelme(
        ("007", "circle", [[1200.5, 20], [1203, 24]]), ("NA", "rectangle", [[40, 50.5], [20, 30]])
    ),
    "labelme polygon": labelme(
        ("007", "point", [[1200.5, 20]]),
        ("NA", "polygon", [[20, 30], [22, 30], [40, 30], [40, 50.5], [20, 50.5]]),
    ),
    "cvat": """<annotations><image name="sub/é.png" width="1300" height="60">
        <points label="007" points="1200.5,20"/><points label="hidden" occluded="1" points="5,5"/>
        <skeleton label="can"><points label="NA" points="30,40.25"/>
        <points label="b" outside="1" points="1,1"/></skeleton>
        </image></annotations>""",
    "deeplabcut": "scorer,s,s,s,s,s,s\nbodyparts,007,007,b,b,NA,NA\ncoords,x,y,x,y,x,y\n"
    "sub\\é.png,1200.5,20,,,30,40.25",
    "deeplabcut individuals": "scorer,,,s,s,s,s\nindividuals,,,i,i,i,i\n"
    "bodyparts,,,007,007,NA,NA\ncoords,,,x,y,x,y\n.,sub,é.png,1200.5,20,30,40.25",
}


@pytest.mark.parametrize("name", SAME)
def test_every_spelling_gives_the_same_table(write, tmp_path, name):
    table = read_labels(write(SAME[name]))
    assert table.columns.tolist() == ["image", "part", "x", "y"]
    assert table.iloc[:, 1:].to_numpy().tolist() == EXPECTED
    assert set(table.image) == {str(tmp_path / "sub" / "é.png")}


@pytest.mark.parametrize("name", ["coco", "cvat"])
def test_hidden_parts_are_known_but_are_not_views(write, name):
    assert load_annotations(write(SAME[name])).query("not visible").part.tolist() == ["hidden"]


def test_a_labelme_folder_with_repeats_and_other_shapes(write, tmp_path):
    write(
        labelme(("a", "point", [[1, 2]]), ("a", "point", [[3, 4]]), ("b", "line", [[0, 0], [1, 1]])),
        "one.json",
    )
    write(b"\0\5junk", "._one.json")
    with pytest.warns(UserWarning, match="skipped 1 .shapes"):
        assert read_labels(tmp_path).x.tolist() == [1, 3]


FAULTS = {
    "row 3: the photo .*gone.png is missing": CLEAN.replace("sub/é.png,NA", "gone.png,NA"),
    r"row 3: the point \(30, 400\) is outside": CLEAN.replace("40.25", "400"),
    "row 2: the x coordinate 'left' is not a number": CLEAN.replace("1200.5", "left"),
    "row 2: the x coordinate 'nan' is not a number": CLEAN.replace("1200.5", "nan"),
    "row 3: a part may not be named 'Clutter'": CLEAN.replace("NA", "Clutter"),
    "row 2: more cells than the header": CLEAN.replace("1200.5", "12,5"),
    "row 2: '1.200' could be a decimal or in thousands": "image;part;x;y\nsub/é.png;a;1.200;5",
    "has no labelled points": "image,part,x,y\n",
    "is in none of the formats": b"PK\3\4\0\xff",
    "annotation 7: the declared size is 60 × 1300": coco(
        [1, 1, 2] * 4, IMAGE | {"width": 60, "height": 1300}
    ),
    "annotation 7: 3 values for 4 keypoints": coco([1, 1, 2]),
    "shape 1: a coordinate is missing or not a number": labelme(("a", "point", [["x", 1]])),
    "is empty": "",
    "annotation 7: the visibility of 007": coco([9, 9, "x"] * 4),
    "is damaged": '{"images": [',
    "lacks the entry 'categories'": {"images": [], "annotations": []},
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults_name_the_file_the_row_and_the_cause(write, message):
    with pytest.raises(ValueError, match=f"labels,? {message}"):
        load_parts(write(FAULTS[message]))


def test_too_many_labels_are_refused(write, monkeypatch):
    monkeypatch.setattr(marks, "MAX_LABELS", 1)
    with pytest.raises(ValueError, match="row 3: more than 1 labels"):
        read_labels(write(CLEAN))


def test_formulas_stay_text_in_a_spreadsheet():
    assert (
        to_csv(pd.DataFrame({"part": ["=1+1", "a-b"], "score": -1.0}))
        == "part,score\n'=1+1,-1.00\na-b,-1.00\n"
    )


@pytest.mark.filterwarnings("ignore:.*(skipped|missing)")
@pytest.mark.parametrize(
    ("path", "part", "point"),
    [
        ("coco_zebra/test_zebra.json", "snout", (121.138, 64.428)),
        ("cvat_airo/annotations.xml", "tshirt.waist_left", (234.8, 75.5)),
        ("cvat_airo/coco.json", "waist_left", (234.8, 75.5)),
        ("labelme_primitives", "rectangle", (82, 85)),
        ("dlc_reaching/labeled-data/reachingvideo1/CollectedData_Mackenzie.csv", "Hand", (185.252, 610.362)),
    ],
)
def test_real_exports(shared, path, part, point):
    first = read_labels(shared / "label-samples" / path).query("part == @part").iloc[0]
    np.testing.assert_allclose((first.x, first.y), point, atol=1e-3)
    assert Image.open(first.image).width > first.x
