"""Fetch and check what a run will read, so that bad input is reported before any chapter starts."""

import sys
from collections.abc import Mapping
from typing import Any

from .. import datasets
from .cache import fetch, objects

BENCHMARK_DATA = ("bsds500", "camvid", "oxford")


def _check_labels(settings: Mapping[str, Any], shared: str) -> None:
    from ..detection.splits import split_in_time
    from ..parts.views import box_advice
    from .objects import cutting_once, load_annotations

    known = load_annotations(settings["dataset"])
    sizes = (settings["patch_size"], settings["working_size"])
    if advice := box_advice(known[known.visible], *sizes):
        print(advice, file=sys.stderr)
    cut = cutting_once(shared)
    cut.clear(warn=False)  # which sets the folder up; else joblib does so only for a process's first
    cut(known, *sizes, settings["seed"])
    if "photos" in settings:
        split_in_time(known)


def _check_photos(settings: Mapping[str, Any]) -> None:
    from ..filters.arrays import shrunk_shape
    from ..io.folders import list_photos
    from ..io.images import read_pixels
    from ..parts.views import refuse_small

    for path in list_photos(settings["photos"]):
        refuse_small(
            path, shrunk_shape(read_pixels(path).shape, settings["working_size"]), settings["patch_size"]
        )


def prepare(chapters: Mapping[str, Mapping[str, Any]], shared: str) -> None:
    """Takes the parameter values of each chapter that will run. Imports wait, since most runs need few.

    The patches of a user's photos are left in the folder ``shared``, where `load_parts` looks for them.
    """
    settings = {name: value for values in chapters.values() for name, value in values.items()}
    for kind in ("basis", "criterion", "classifier"):
        if settings.get(kind):
            from ..own_code import import_pieces

            import_pieces(kind, settings[kind])
    if settings.get("edge_dataset") not in (None, "motorcycle"):  # which comes with scikit-image
        datasets.load_edges(settings["edge_dataset"], settings["edge_images"])
    if settings.get("photos"):
        _check_photos(settings)
    if settings.get("dataset") in objects():
        fetch(settings["dataset"])
    elif "dataset" in settings:
        _check_labels(settings, shared)
    if settings.get("region_dataset") in ("linemod", "camvid"):
        fetch(settings["region_dataset"])
    elif "region_dataset" in settings:
        datasets.load_regions(settings["region_dataset"], settings["region_images"])
    for name in datasets.study_objects(settings["objects"]) if "objects" in settings else ():
        if name in objects():
            fetch(name)
        else:
            _check_labels(
                {"dataset": name, "patch_size": 33, "working_size": 1024, "seed": settings["seed"]}, shared
            )
    if "benchmark_fraction" in settings:
        for name in BENCHMARK_DATA:
            fetch(name)
