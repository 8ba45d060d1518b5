"""Read photos as people save them: any orientation, depth and colour mode."""

import base64
import json
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from itertools import dropwhile
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from ..filters.arrays import as_unit_float
from .depth import deep_colour, deep_grey, open_wide_tiff
from .text import read_text

MAX_PIXELS = 120_000_000
SIDEWAYS = (5, 6, 7, 8)  # the orientations that swap rows and columns


@dataclass(frozen=True)
class Header:
    """A photo's (rows, columns) once upright, and its EXIF orientation."""

    shape: tuple[Any, Any]
    orientation: int = 1

    def may_mislead(self, size_agrees: bool) -> bool:
        """Whether labels that were made on the photo as stored could pass for upright ones."""
        would_show = size_agrees and self.orientation in SIDEWAYS and self.shape[0] != self.shape[1]
        return self.orientation in range(2, 9) and not would_show


MISSING = Header((math.inf, math.inf))


def _stream(path: str | Path) -> BinaryIO:
    """A photo's bytes, which may be inside a LabelMe file. Given a path, Pillow scrambles turned TIFFs."""
    if Path(path).suffix.lower() == ".json":
        return BytesIO(base64.b64decode(json.loads(read_text(Path(path))).get("imageData") or ""))
    return Path(path).open("rb")


def _refuse_stack(photo: Any, path: str | Path) -> None:
    if photo.format != "MPO" and getattr(photo, "is_animated", False):  # a phone's JPEG hides a depth map
        size = photo.size
        photo.seek(1)
        if photo.size[0] >= size[0]:  # a smaller page is a thumbnail
            raise ValueError(
                f"{path} has {photo.n_frames} pages, channels or frames, and any could be the photo; "
                "save the one that you labelled, or an RGB composite, as a file of its own"
            )
        photo.seek(0)


@contextmanager
def open_photo(path: str | Path) -> Iterator[Any]:
    """Open a photo lazily; whatever goes wrong becomes a `ValueError` that names it."""
    too_large = f"{path} has more than {MAX_PIXELS // 10**6} megapixels; shrink it first"
    try:
        with _stream(path) as stream:
            try:
                with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                    photo = Image.open(stream)
            except UnidentifiedImageError:
                photo = open_wide_tiff(stream, MAX_PIXELS)
            if photo.width * photo.height > MAX_PIXELS:
                raise ValueError(too_large)
            _refuse_stack(photo, path)
            yield photo
    except FileNotFoundError:
        raise ValueError(f"the photo {path} is missing") from None
    except Image.DecompressionBombError:
        raise ValueError(too_large) from None
    except UnidentifiedImageError:
        if not Path(path).stat().st_size:
            raise ValueError(f"{path} is empty; copy or download it again") from None
        raise ValueError(
            f"{path} is not in a format that can be opened. If it is HEIC, convert it to JPEG first: "
            "`heif-convert photo.heic photo.jpg`, or on macOS `sips -s format jpeg photo.heic -o photo.jpg`"
        ) from None
    except (OSError, SyntaxError) as error:
        raise ValueError(f"{path} is truncated or unreadable ({error})") from None


def file_bytes(photo: Any) -> bytes:
    """The whole file of a photo that is open and not yet decoded."""
    photo.fp.seek(0)
    return photo.fp.read()


def _has_late_metadata(png: bytes) -> bool:
    at = 8
    chunks = []
    while at < len(png):
        chunks.append(png[at + 4 : at + 8])
        at += 12 + int.from_bytes(png[at : at + 4])
    return bool({b"eXIf", b"tEXt", b"zTXt", b"iTXt"} & set(dropwhile(b"IDAT".__ne__, chunks)))


def read_header(path: str | Path) -> Header:
    """What a photo's file says of it, mostly without decoding it."""
    with open_photo(path) as photo:
        # PNG's own method decodes every pixel in search of late metadata, so only that may call for it.
        late = photo.format == "PNG" and _has_late_metadata(file_bytes(photo))
        exif = photo.getexif() if late else Image.Image.getexif(photo)
        orientation = exif.get(ExifTags.Base.Orientation, 1)
        is_swapped = orientation in SIDEWAYS and photo.format != "TIFF"  # whose size Pillow has turned
        return Header(photo.size if is_swapped else photo.size[::-1], orientation)


def image_shape(path: str | Path) -> tuple[int, int]:
    """The (rows, columns) of a photo once upright."""
    return read_header(path).shape


def read_pixels(path: str | Path) -> np.ndarray:
    """A photo, upright, in its own depth: (H, W) or (H, W, 3) of ``uint8``, ``uint16`` or floats to 1."""
    with open_photo(path) as photo:
        bits = np.max(getattr(photo, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, 8))
        if photo.mode.startswith("RGB") and (
            bits > 8 or re.search(r";16B|'RGB', \d{4}", str(getattr(photo, "tile", "")))
        ):
            return deep_colour(photo, file_bytes(photo))
        ImageOps.exif_transpose(photo, in_place=True)
        if photo.mode.startswith("I") or photo.mode == "F":
            return deep_grey(photo)
        mode = "L" if photo.mode in ("1", "L", "LA") else "RGB"
        if photo.has_transparency_data:
            white = Image.new("RGBA", photo.size, "white")
            return np.asarray(Image.alpha_composite(white, photo.convert("RGBA")).convert(mode))
        return np.asarray(photo if photo.mode == mode else photo.convert(mode))


def read_image(path: str | Path) -> np.ndarray:
    """Read a photo as upright floats in [0, 1], of shape (H, W) or (H, W, 3).

    EXIF orientation is applied, and transparency is laid over white. A deep file keeps its depth, and
    white is the top of the least of 8, 10, 12, 14 and 16 bits that holds its values.
    """
    return as_unit_float(read_pixels(path)).astype(float, copy=False)
