"""Read part labels in any of eight formats, telling them apart by their content."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import yaml

from .checking import tabulate
from .coco import read_coco
from .cvat import read_cvat
from .folders import files_under, full_path
from .label_studio import read_label_studio
from .labelme import read_labelme
from .locating import Locator, export_folders
from .marks import COLUMNS, Mark, Marks
from .spreadsheets import read_spreadsheet
from .text import read_text
from .tps import read_tps
from .yolo import all_label_files, read_yolo

_SYNTAX = json.JSONDecodeError, ElementTree.ParseError, yaml.YAMLError, csv.Error, TypeError, AttributeError
_YOLO = re.compile(r"(^|[\r\n])kpt_shape\s*:")
_HOW_TO_CONVERT = """is in none of the formats that can be read: plain CSV, COCO keypoints, LabelMe, \
CVAT for images, DeepLabCut CSV, TPS, YOLO pose or Label Studio JSON. Make a CSV file with this header, \
and a row in pixels for each point:

    image,part,x,y
    photos/first.jpg,spout,312,208
"""


@contextmanager
def _parsing(path: Path) -> Iterator[str]:
    """A file's text. Faults in its syntax or structure become a `ValueError` that names it."""
    try:
        yield read_text(path)
    except OSError as error:
        raise ValueError(f"cannot read the label file {path}: {error.strerror}") from None
    except KeyError as error:
        raise ValueError(f"{path} lacks the entry {error}") from None
    except _SYNTAX as error:
        raise ValueError(f"{path} is damaged or is not a label file: {error}") from None


def _read_folder(folder: Path) -> Marks | None:
    described = [path for path in sorted(folder.glob("[!.]*.y*ml")) if _YOLO.search(read_text(path))]
    described = [path for path in described if path.name == "data.yaml"] or described
    if len(described) > 1:
        raise ValueError(f"{described[0]} and {described[1].name} each describe a set; name one of them")
    if described:
        return _read_file(described[0])
    marks = Marks([folder])
    for path in files_under(folder):
        if path.suffix.lower() == ".json":
            with _parsing(path) as text:
                # Told by its text, so that a LabelMe file cut short is an error and not a stranger.
                if '"imagePath"' in text or re.search(r'"shapes"\s*:\s*\[\s*\{\s*"label"', text):
                    read_labelme(json.loads(text), path, marks)
                else:
                    marks.skipped["JSON files that are not LabelMe's"] += 1
    if marks.parts or marks.skipped["shapes that mark no point"]:
        return marks
    return read_yolo({}, folder) if all_label_files(full_path(folder)) else None


def _read_file(path: Path) -> Marks | None:
    with _parsing(path) as text:
        start = text.lstrip()
        if not start:
            raise ValueError(f"{path} is empty")
        if start.startswith(("<?xml", "<!--", "<annotation")):
            root = ElementTree.fromstring(start)
            return read_cvat(root, path) if root.tag == "annotations" else None
        if re.match(r"LM3?\s*=", start, re.IGNORECASE):
            return read_tps(text, path)
        if _YOLO.search(text):
            return read_yolo(yaml.safe_load(text), path)
        if not re.match(r"\{|\[\s*[\[{\]]", start):
            return None if "\0" in text else read_spreadsheet(text, path)
        document = json.loads(text)
        if isinstance(document, list):
            is_tasks = all(
                isinstance(task, dict) and {"data", "annotations"} <= set(task) for task in document
            )
            return read_label_studio(document, path) if is_tasks else None
        if "shapes" not in document:
            return read_coco(document, path) if {"images", "annotations"} <= set(document) else None
        marks = Marks([path.parent])
        read_labelme(document, path, marks)
        return marks


def _read_frame(frame: pd.DataFrame) -> Marks:
    if missing := [name for name in COLUMNS if name not in frame]:
        raise ValueError(f"the label table lacks the columns {', '.join(missing)}")
    marks = Marks([])
    marks.parts = dict.fromkeys(frame.attrs.get("parts", []))
    for index, row in zip(frame.index, frame.to_dict("records")):
        where = row.get("where", f"the label table, row {index}")
        mark = Mark(where, str(row["image"]), row["part"], row["x"], row["y"], row, row.get("object"))
        mark.split = row.get("split")
        mark.box = row.get("box", mark.box)
        marks.add(mark)
    return marks


def read_annotations(
    source: str | Path | pd.DataFrame, need_photos: bool = True, photos: Path | None = None
) -> pd.DataFrame:
    """Everything that a label file or table says, checked against its photos, which may be in ``photos``.

    Beyond the columns of `read_labels`, ``visible`` is false for a part that is there but hidden,
    ``box`` is the size of the shape that was drawn, ``where`` is the file and row, and ``split`` is the
    file's own word for training or validation, if it has one. ``attrs["skipped"]`` counts what was passed
    over, ``attrs["notes"]`` says why, and ``attrs["parts"]`` has the names in the file's order.
    """
    if isinstance(source, pd.DataFrame):
        return tabulate(_read_frame(source), Locator([Path.cwd()]), "the label table", need_photos)
    path = Path(source).expanduser()
    marks = _read_folder(path) if path.is_dir() else _read_file(path)
    if marks is None and path.is_dir():
        raise ValueError(
            f"the folder {path} holds no LabelMe or YOLO files; for other formats, name the file"
        )
    if marks is None:
        is_workbook = path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers")
        hint = "\nA spreadsheet can be saved as CSV." if is_workbook else ""
        raise ValueError(f"{path} {_HOW_TO_CONVERT}{hint}")
    target = path.resolve()
    linked = [] if target == full_path(path) else [*export_folders(target), target.parent.parent.parent]
    return tabulate(marks, Locator([photos] if photos else marks.folders, linked), path, need_photos)


def part_names(known: pd.DataFrame) -> list[str]:
    """The parts that show in a table of `read_annotations`, in the order in which the labels name them."""
    shown = known.part[known.visible].unique()
    return [name for name in dict.fromkeys([*known.attrs.get("parts", []), *shown]) if name in shown]


def read_labels(path: str | Path) -> pd.DataFrame:
    """Read plain CSV, COCO keypoints, LabelMe, CVAT, DeepLabCut CSV, TPS, YOLO pose or Label Studio JSON.

    A missing photo only warns here, so that its rows can be dropped. Whatever cuts patches refuses it.

    Returns
    -------
    DataFrame
        One row for each visible point: ``image`` (a full path), ``part``, ``x`` (column), ``y`` (row),
        and also ``object`` if the file tells several apart in some photo.
    """
    views = read_annotations(path, need_photos=False).query("visible")
    several = views.groupby("image")["object"].nunique().max() > 1
    return views[[*COLUMNS, "object"] if several else COLUMNS].reset_index(drop=True)
