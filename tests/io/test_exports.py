"""Label files as tools really export them. Each has a knob and a latch in three photos of 200 × 100."""

import base64
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from discfilt_lib import load_annotations, read_image, read_labels
from discfilt_lib.cli import main

POINTS = [
    (f"p{n}.png", part, x + n, y) for n in range(3) for part, x, y in (("knob", 50, 25), ("latch", 150, 75))
]
TABLE = pd.DataFrame(POINTS, columns=["image", "part", "x", "y"])
PHOTOS = [rows for _, rows in TABLE.groupby("image")]
pytestmark = pytest.mark.filterwarnings("ignore::discfilt_lib.io.notes.LabelWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for n in range(3):
        Image.new("L", (200, 100), n).save(f"p{n}.png")
    return tmp_path


def write(folder, name, content):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False)
    (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder / name


def move(folder, pattern):
    for n in range(3):
        (target := folder / pattern.format(n)).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"p{n}.png").rename(target)


def check(path, names=("knob", "latch"), kept=6):
    table = read_labels(path)
    assert table.part.tolist() == (list(names) * 3)[:kept]
    np.testing.assert_allclose(table[["x", "y"]], TABLE[["x", "y"]][:kept])
    assert [round(255 * read_image(image).max()) for image in table.image] == [0, 0, 1, 1, 2, 2][:kept]


def cvat(shapes, attributes='name="p{}.png"'):
    images = (
        f"<image {attributes.format(n)}>{shapes(*rows[['x', 'y']].to_numpy())}</image>"
        for n, rows in enumerate(PHOTOS)
    )
    return f"<annotations>{''.join(images)}</annotations>"


def two_points(a, b):
    return f'<points label="knob" points="{a[0]},{a[1]}"/><points label="latch" points="{b[0]},{b[1]}"/>'


def labelme(folder, last=None, box=None, **entries):
    for n, rows in enumerate(PHOTOS):
        shapes = [{"label": r.part, "shape_type": "point", "points": [[r.x, r.y]]} for r in rows.itertuples()]
        shapes[-1] |= (last or {}) if n == 2 else {}
        document = {"shapes": [box] * bool(box) + shapes, "imagePath": f"p{n}.png"}
        write(folder, f"p{n}.json", document | {key: make(n) for key, make in entries.items()})
    return folder


@pytest.mark.parametrize(
    ("column", "shown", "hidden"),
    [
        ("visibility", 2, 1),
        ("Is_Visible", "TRUE", "FALSE"),
        ("v", 1, 0),
        ("visibility", 0.97, 0.1),
        ("occluded", 0, 1),
        ("difficult", "", "yes"),
        ("likelihood", 0.9, 0.01),
    ],
)
def test_a_column_with_a_usual_name_can_hide_a_point(folder, column, shown, hidden):
    check(write(folder, "a.csv", TABLE.assign(**{column: [shown] * 5 + [hidden]})), kept=5)


@pytest.mark.parametrize(
    "flag",
    [{"difficult": True}, {"flags": {"occluded": True}}, {"attributes": {"visible": "no"}}, {"score": 0.1}],
)
def test_so_can_a_tools_flag(folder, flag):
    check(labelme(folder, flag), kept=5)


def test_deeplabcuts_poor_guesses_are_dropped(folder):
    head = "scorer,n,n,n,n,n,n\nbodyparts,knob,knob,knob,latch,latch,latch\ncoords" + ",x,y,likelihood" * 2
    rows = [f"p{n}.png,{50 + n},25,0.9,{150 + n},75,{0.9 if n < 2 else 0.2}" for n in range(3)]
    check(write(folder, "a.csv", "\n".join([head, *rows])), kept=5)


def test_a_box_round_points_groups_them_and_is_no_part(folder):
    check(labelme(folder, box={"label": "door", "shape_type": "rectangle", "points": [[9, 9], [190, 90]]}))
    box = '<box label="door" xtl="{}" ytl="9" xbr="{}" ybr="90"/>'
    both = (
        box.format(9, 99)
        + two_points((20, 20), (80, 80))
        + box.format(101, 190)
        + two_points((120, 20), (180, 80))
    )
    table = read_labels(write(folder, "a.xml", cvat(lambda *_: both)))
    assert table.groupby(["image", "object"]).x.agg(list).tolist() == [[20, 80], [120, 180]] * 3


def test_cvat_boxes_count_by_their_centres(folder):
    def boxes(*points):
        corners = (f'xtl="{x - 4}" ytl="{y - 3}" xbr="{x + 4}" ybr="{y + 3}"' for x, y in points)
        return "".join(f'<box label="{name}" {at}/>' for name, at in zip(("knob", "latch"), corners))

    check(write(folder, "a.xml", cvat(boxes)))


def test_ordered_points_under_one_label_are_several_parts(folder):
    text = cvat(lambda a, b: f'<points label="door" points="{a[0]},{a[1]};{b[0]},{b[1]}"/>')
    check(write(folder, "a.xml", text), ("door 1", "door 2"))
    with pytest.raises(ValueError, match="2 of the 3 shapes labelled 'door' have 2 points"):
        read_labels(write(folder, "a.xml", text.replace(";152,75", "")))


@pytest.mark.parametrize(
    ("stored", "attributes"),
    [
        ("images/Train/p{}.png", 'name="p{}.png" subset="Train"'),
        ("images/frame_{}.PNG", 'name="frame_{}"'),
        ("photos/p{}.png", 'name="/home/django/data/7/raw/p{}.png"'),
        ("photos/P{}.PNG", 'name="C:\\Users\\me\\p{}.png"'),
    ],
)
def test_a_photo_is_found_where_the_export_put_it(folder, stored, attributes):
    move(folder, stored)
    check(write(folder, "a.xml", cvat(two_points, attributes)))


def test_two_candidates_are_an_error_unless_the_folders_decide(folder):
    move(folder, "day1/p{}.png")
    (folder / "day2").mkdir()
    shutil.copy("day1/p1.png", "day2/p0.png")
    check(write(folder, "a.csv", TABLE.assign(image="/server/day1/" + TABLE.image)))
    with pytest.raises(ValueError, match="could be .*day1.p0.png or .*day2.p0.png"):
        read_labels(write(folder, "a.csv", TABLE))


@pytest.mark.parametrize(
    ("other", "message"), [("day2", "day2.p1.png is missing"), ("day3", "could be either")]
)
def test_a_namesake_never_stands_in_for_a_missing_photo(folder, other, message):
    move(folder, "day1/p{}.png")
    (folder / "day2").mkdir()
    with pytest.raises(ValueError, match=message):
        load_annotations(write(folder, "a.csv", TABLE[2:4].assign(image=["day1/p1.png", f"{other}/p1.png"])))


def test_a_photo_inside_a_labelme_file_and_a_stranger_beside_it(folder):
    labelme(folder, imageData=lambda n: base64.b64encode((folder / f"p{n}.png").read_bytes()).decode())
    for photo in folder.glob("*.png"):
        photo.unlink()
    write(folder, "settings.json", "// not even JSON")
    check(folder)
    write(folder, "p1.json", (folder / "p1.json").read_text()[:60])
    with pytest.raises(ValueError, match="p1.json is damaged"):
        read_labels(folder)


@pytest.mark.parametrize("last", [{"x": 230}, {"x": None, "y": None, "visible": 0}])
def test_a_stray_or_unplaced_point_is_counted_on_the_terminal(folder, last, capsys, recwarn):
    path = write(
        folder, "a.csv", pd.DataFrame([*TABLE[:5].to_dict("records"), TABLE.iloc[5].to_dict() | last])
    )
    check(path, kept=5)
    assert load_annotations(path).attrs["skipped"] == 1
    main(["run", "data", "-p", "dataset", "a.csv"])  # which then finds too few views
    assert "discfilt: note: a.csv: skipped 1" in capsys.readouterr().err


def test_coordinates_that_are_no_pixels(folder):
    with pytest.raises(ValueError, match="fractions and not pixels"):
        read_labels(write(folder, "a.csv", TABLE.assign(x=TABLE.x / 200, y=TABLE.y / 100)))
    with pytest.raises(ValueError, match="In all, 3 points are"):
        read_labels(write(folder, "a.csv", TABLE.assign(x=2 * TABLE.x)))
    for n in range(3):
        Image.new("L", (640, 480)).save(f"p{n}.png")
    with pytest.warns(UserWarning, match="top left corner"):
        read_labels(write(folder, "a.csv", TABLE.assign(x=TABLE.x / 2)))


def test_tps_counts_y_upwards_and_ignores_its_scale(folder):
    last = ["150. 25.", "151,0 25,0", "-1.000 -1.000"]
    specimens = (f"lm=2\r\n{50 + n} 75\r\n{last[n]}\r\nIMAGE=p{n}.png\r\nSCALE=0.1\r\n" for n in range(3))
    check(write(folder, "a.tps", "".join(specimens)), ("point 1", "point 2"), 5)
    with pytest.raises(ValueError, match="row 1: LM=3, but 1 points"):
        read_labels(write(folder, "a.tps", "LM=3\n1 2\nIMAGE=p0.png"))


@pytest.mark.parametrize("layout", ["train/{}/p{{}}", "{}/train/p{{}}"])
def test_yolo_pose(folder, layout):
    move(folder, layout.format("images") + ".png")
    for n in range(3):
        row = f"0 .5 .5 .9 .9 {(50 + n) / 200} 0.25 2 {(150 + n) / 200} 0.75 {2 - n // 2}"
        write(folder, layout.format("labels").format(n) + ".txt", row)
    check(
        write(folder, "data.yaml", "path: /gone\nkpt_shape: [2, 3]\nnames: {0: door}"),
        ("point 1", "point 2"),
        5,
    )
    write(folder, "data.yaml", "kpt_shape: [2, 3]\nnames: [door]\nkpt_names: {0: [knob, latch]}")
    check(folder, kept=5)


@pytest.mark.parametrize("link", ["/data/upload/3/0a1b2c3d-p{}.png", "/data/local-files/?d=my%20set/p{}.png"])
def test_label_studio(folder, link):
    def task(n, rows):
        size = {"original_width": 200, "original_height": 100}
        result = [
            size | {"value": {"x": r.x / 2, "y": r.y, "width": 1, "keypointlabels": [r.part]}}
            for r in rows.itertuples()
        ]
        return {
            "data": {"img": link.format(n)},
            "annotations": [{"result": result}, {"result": [], "was_cancelled": True}],
        }

    check(write(folder, "a.json", [task(*pair) for pair in enumerate(PHOTOS)]))


@pytest.mark.parametrize(
    "content", ["knob,50,25,p0.png,200,100", {"p0.png69": {"regions": []}}, [1, 2], "<annotation/>"]
)
def test_another_format_is_shown_the_csv_to_make(folder, content):
    with pytest.raises(ValueError, match="image,part,x,y") as refusal:
        read_labels(write(folder, "a.csv", content))
    assert "spreadsheet" not in str(refusal.value)
