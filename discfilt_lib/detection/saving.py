"""A saved detector: a ZIP of NumPy arrays and one JSON header, read without pickle.

The file holds every learned number and the shape of its filters, so the recipe for training may change
freely. A change to how those numbers are used needs a new version, and the older must still be read.
Version 3 lacks three numbers, its filters have a palette, and it has arrays that are no longer used.
"""

import json
import os
import zipfile
import zlib
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from ..scratch import scratch_in
from .part_maps import PartFilters
from .search import PoseRange, Search
from .shape import ShapeModel
from .stages import Stages
from .verification import KernelClassifier, Verifier, close_up_of

FORMAT = "discfilt detector"
VERSION = 4
OLDEST = 3
ADDED_IN_4 = {"part_threshold": 0.25, "detail.usual": 0.0}
MAX_BYTES = 500_000_000
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ValueError,
    KeyError,
    TypeError,
    EOFError,
    RuntimeError,
    MemoryError,
)


def _fields(stages: Stages) -> dict[str, Any]:
    """Every learned number, under its key in the file."""
    search = stages.search
    shape = stages.fit_shape
    fields = {
        "layouts": search.layouts,
        "extent": search.extent,
        "turns": search.range.angles,
        "growths": search.range.log_scales,
        "sides": search.range.log_shares,
        "mirrors": search.range.mirrors,
        "mean": shape.mean,
        "covariance": shape.covariance,
        "firmness": shape.weight,
        "detail.centres": stages.verify.classifier.centres,
        "detail.sharpness": stages.verify.classifier.gamma,
        "detail.weights": stages.verify.classifier.weights,
        "detail.usual": stages.verify.usual,
        "showing": stages.verify.showing,
        "overlap": stages.overlap,
        "threshold": stages.threshold,
        "part_threshold": stages.part_threshold,
    }
    for name, filters in (("coarse", search.filters), ("fine", shape.filters)):
        fields |= {f"{name}.{key}": value for key, value in asdict(filters).items()}
    return fields


def _stages(fields: dict[str, Any]) -> Stages:
    """The reverse of `_fields`."""

    def filters(name: str) -> PartFilters:
        read = PartFilters(*(fields[f"{name}.{key}"] for key in PartFilters.__match_args__))
        if read.weights.shape[1:] != fields["mean"].shape:
            raise ValueError("its filters do not match its parts")
        return read

    poses = PoseRange(*(tuple(fields[key]) for key in ("turns", "growths", "sides", "mirrors")))
    classifier = KernelClassifier(
        fields["detail.centres"], fields["detail.sharpness"], fields["detail.weights"]
    )
    return Stages(
        Search(filters("coarse"), fields["layouts"], fields["extent"], poses),
        ShapeModel(filters("fine"), fields["mean"], fields["covariance"], fields["firmness"]),
        Verifier(close_up_of(filters("fine")), classifier, fields["showing"], fields["detail.usual"]),
        fields["overlap"],
        fields["threshold"],
        fields["part_threshold"],
    )


def save_stages(path: Path, stages: Stages, about: dict[str, Any]) -> None:
    """Write the stages, and ``about``, which is anything that JSON can hold."""
    fields = _fields(stages)
    arrays = {key: fields.pop(key) for key in list(fields) if isinstance(fields[key], np.ndarray)}
    header = json.dumps(
        {"format": FORMAT, "version": VERSION, "finder": fields, **about}, default=np.generic.item
    )
    with scratch_in(path.parent) as scratch:
        with (scratch / path.name).open("wb") as stream:
            np.savez_compressed(stream, header=np.frombuffer(header.encode(), np.uint8), **arrays)
            stream.flush()
            os.fsync(stream.fileno())
        (scratch / path.name).replace(path)


def load_stages(path: Path) -> tuple[Stages, dict[str, Any]]:
    """What `save_stages` wrote."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError("it is too large")
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(BytesIO(archive.read(name)))
                for name in archive.namelist()
            }
        header = json.loads(arrays.pop("header").tobytes())
        if header["format"] != FORMAT:
            raise ValueError("it is another kind of file")
        version = header["version"]
        if version == 3:
            header["finder"] |= ADDED_IN_4
            header["photos"] = None
        if OLDEST <= version <= VERSION:
            about = {key: header[key] for key in ("settings", "parts", "grey", "photos")}
            return _stages(header["finder"] | arrays), about
    except OSError as error:
        raise ValueError(f"cannot read the detector {path}: {error.strerror or error}") from None
    except DAMAGE as error:
        raise ValueError(f"{path} is damaged, or is no saved detector ({error})") from None
    if version > VERSION:
        raise ValueError(f"{path} was saved by a newer discfilt, as version {version}; upgrade to open it")
    raise ValueError(f"{path} is of version {version}, which was in no release; train it again")
