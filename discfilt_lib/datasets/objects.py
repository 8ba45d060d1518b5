"""Part labels by name or from a user's file, and the patches cut at them."""

import os
import re
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Memory

from ..io.folders import full_path
from ..io.labels import read_annotations
from ..parts.patches import FEWEST_VIEWS, Parts, cut_parts, normalise_contrast
from . import own_formats
from .cache import fetch, manifest, objects
from .mug import render_mug

type Source = str | Path | pd.DataFrame


def _public_labels(name: str) -> pd.DataFrame:
    entry = manifest()[objects()[name]]
    folder = fetch(name)
    if "labels" in entry:
        table = read_annotations(
            folder / entry["labels"], photos=folder / entry["photos"] if "photos" in entry else None
        )
        return table.assign(part=table.part.str.replace(*entry.get("rename", ("", ""))))
    if hasattr(own_formats, name):
        return read_annotations(getattr(own_formats, name)(folder))
    return read_annotations(Path(__file__).parent / "labels" / f"{name}.csv", photos=folder)


def load_annotations(source: Source) -> pd.DataFrame:
    """The label table of a built-in object such as "can" or "mug", a label file or a table.

    It has the columns of `read_labels`, and also rows with ``visible`` false for hidden parts.
    """
    if isinstance(source, str):
        if source in objects():
            return _public_labels(source)
        if source == "mug":
            source = render_mug()
        elif not Path(source).expanduser().exists():
            names = [*objects(), "mug"]
            hint = "".join(f" Did you mean {name!r}?" for name in get_close_matches(source.lower(), names, 1))
            where = f" There is nothing at {Path(source).expanduser().absolute()}."
            raise ValueError(
                f"{source} is neither a label file nor one of {', '.join(names)}.{hint or where}"
            )
    return read_annotations(source)


def cutting_once(shared: str | None) -> Any:
    """`cut_parts`, remembered in the folder that one command's chapters share, since photos decode slowly."""
    return Memory(shared, verbose=0).cache(cut_parts)


def load_parts(
    source: Source = "can",
    patch_size: int = 33,
    working_size: int = 1024,
    seed: int = 0,
    *,
    clutter: int = 600,
    clutter_gap: float = 1.0,
    normalise: bool = False,
    fewest_views: int = FEWEST_VIEWS,
) -> Parts:
    """Cut a patch at every label, and a pool of clutter from the same photos.

    Parameters
    ----------
    source
        A built-in object such as "can", "wings" or the synthetic "mug"; a path to labels; or a label table.
    patch_size
        The side of a patch in pixels; odd.
    working_size
        A photo with a longer side than this is shrunk to it first.
    seed
        Seeds the choice of clutter.
    clutter
        The size of the pool.
    clutter_gap
        Its least distance from any known part in patch widths.
    normalise
        Whether to give each patch zero mean and unit deviation, for the paper's bases.
    fewest_views
        A part with fewer is refused. A trial needs three, and training alone two.
    """
    cut = cutting_once(os.environ.get("DISCFILT_SHARED"))
    parts = cut(load_annotations(source), patch_size, working_size, seed, clutter, clutter_gap, fewest_views)
    return replace(parts, patches=normalise_contrast(parts.patches)) if normalise else parts


def describe(source: str) -> dict[str, Any]:
    """An object's ``title``, to follow "the", ``credit``, ``scene`` and ``working_size`` in chapter 13.

    A scene that is ``held_out`` played no part in forming the predictions or in designing our models.
    """
    about = {
        "title": f"object in {full_path(source).name}",
        "credit": "",
        "scene": source,
        "working_size": 1024,
        "held_out": False,
    }
    if source == "mug":
        credit = "The clutter is cut from scikit-image's CC0 and public-domain photos."
        return about | {"title": "synthetic mug", "credit": credit, "scene": ""}
    if scene := objects().get(source):
        entry = manifest()[scene]
        about |= {
            "title": entry["objects"][source],
            "scene": scene,
            "working_size": entry.get("working_size", 1024),
            "held_out": entry.get("held_out", False),
        }
        about["credit"] = f"Photos: {entry['credit']}. Terms: {entry['terms']}."
    return about


def study_objects(names: str) -> list[str]:
    """The objects that some words stand for: "all" for every built-in one, their names, or label files.

    Spaces or commas part the words. Put quotes round a path that holds either.
    """
    chosen: list[str] = []
    for word in re.findall(r"""'[^']+'|"[^"]+"|[^\s,]+""", names):
        chosen += objects() if word == "all" else [word.strip("'\"")]
    if not chosen or "mug" in chosen:
        raise ValueError(
            "objects must name built-in objects or label files; the synthetic mug is never pooled"
        )
    return list({full_path(name): name for name in chosen}.values())
