"""A saved detector: a ZIP of NumPy arrays and one JSON header, read without pickle.

The file holds every learned number and the shape of its filters, so the recipe for training may change
freely. A change to how those numbers are used needs a new version, and the older must still be read:
what it lacks takes the `Finder`'s defaults. Version 2 has no ``palette``, ``visibility`` or ``leeway``, and
version 1 has no ``detail``, ``weights`` or ``patience`` either.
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

from .finder import Finder
from .part_maps import PartFilters
from .presence import Likeness

FORMAT, VERSION = "discfilt detector", 3
MAX_BYTES = 500_000_000
_PIECES = dict.fromkeys(("coarse", "fine"), PartFilters) | dict.fromkeys(
    ("likeness", "detail", "visibility"), Likeness
)


def save_finder(path: Path, finder: Finder, about: dict[str, Any]) -> None:
    """Write a finder, and ``about``, which is anything that JSON can hold."""
    values = asdict(finder)
    values |= {f"{piece}.{key}": value for piece in _PIECES for key, value in values.pop(piece).items()}
    arrays: dict[str, Any] = {key: value for key, value in values.items() if isinstance(value, np.ndarray)}
    rest = {key: value for key, value in values.items() if key not in arrays}
    header = json.dumps(
        {"format": FORMAT, "version": VERSION, "finder": rest, **about}, default=lambda v: v.item()
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.unfinished")
    try:
        with unfinished.open("wb") as stream:
            np.savez_compressed(stream, header=np.frombuffer(header.encode(), np.uint8), **arrays)
            stream.flush()
            os.fsync(stream.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _assemble(values: dict[str, Any], parts: int) -> Finder:
    values = {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()}
    for piece, kind in _PIECES.items():
        own = [key for key in values if key.startswith(f"{piece}.")]
        values[piece] = kind(**{key.partition(".")[2]: values.pop(key) for key in own})
    for level in (values["coarse"], values["fine"]):
        if level.weights.shape != (level.octaves * level.octave_size + 1, parts):
            raise ValueError("its filters do not match its parts")
    return Finder(**values)


def load_finder(path: Path) -> tuple[Finder, dict[str, Any]]:
    """What `save_finder` wrote."""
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
        if header["version"] <= VERSION:
            about = {key: header[key] for key in ("settings", "parts", "grey")}
            return _assemble(header["finder"] | arrays, len(about["parts"])), about
    except OSError as error:
        raise ValueError(f"cannot read the detector {path}: {error.strerror or error}") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        ValueError,
        KeyError,
        TypeError,
        EOFError,
        RuntimeError,
        MemoryError,
    ) as error:
        raise ValueError(f"{path} is damaged, or is no saved detector ({error})") from None
    raise ValueError(
        f"{path} was saved by a newer discfilt, as version {header['version']}; upgrade to open it"
    )
