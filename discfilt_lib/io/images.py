"""Read photos as people save them: any orientation, depth and colour mode."""

import base64
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import dropwhile
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from ..filters.arrays import as_unit_float, white_level
from .text import read_text

MAX_PIXELS = 120_000_000
PHOTO_SUFFIXES = frozenset(
    ".avif .bmp .gif .heic .heif .jfif .jpeg .jpg .pgm .png .ppm .tif .tiff .webp".split()  # noqa: SIM905
)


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
            with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                photo = Image.open(stream)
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
    at, chunks = 8, []
    while at < len(png):
        chunks.append(png[at + 4 : at + 8])
        at += 12 + int.from_bytes(png[at : at + 4])
    return bool({b"eXIf", b"tEXt", b"zTXt", b"iTXt"} & set(dropwhile(b"IDAT".__ne__, chunks)))


def image_shape(path: str | Path) -> tuple[int, int]:
    """The (rows, columns) of a photo once upright, mostly without decoding it."""
    with open_photo(path) as photo:
        # PNG's own method decodes every pixel in search of late metadata, so only that may call for it.
        late = photo.format == "PNG" and _has_late_metadata(file_bytes(photo))
        exif = photo.getexif() if late else Image.Image.getexif(photo)
        sideways = exif.get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        # Pillow gives a TIFF's size as it will be once turned.
        return photo.size if sideways and photo.format != "TIFF" else photo.size[::-1]


def _deep_colour(photo: Any) -> np.ndarray:
    """16-bit colour, of which Pillow keeps only 8 bits."""
    import cv2  # slow to import, and seldom needed

    pixels = cv2.imdecode(np.frombuffer(file_bytes(photo), np.uint8), cv2.IMREAD_UNCHANGED)
    if (
        pixels is None
        or pixels.ndim != 3
        or getattr(photo, "tag_v2", {}).get(ExifTags.Base.PlanarConfiguration) == 2
    ):
        raise OSError("this kind of 16-bit colour cannot be read; save it as a 16-bit PNG")
    planes = [Image.fromarray(np.ascontiguousarray(plane)) for plane in np.moveaxis(pixels, 2, 0)]
    for plane in planes if photo.format != "TIFF" else []:  # OpenCV turns TIFFs itself
        plane.getexif()[ExifTags.Base.Orientation] = photo.getexif().get(ExifTags.Base.Orientation, 1)
        ImageOps.exif_transpose(plane, in_place=True)
    colour = np.dstack([np.asarray(plane) for plane in planes[2::-1]])
    if len(planes) == 4 and photo.mode == "RGBA":
        alpha = np.atleast_3d(np.asarray(planes[3])) / np.float32(white_level(np.asarray(planes[3])))
        return np.rint(colour * alpha + white_level(colour) * (1 - alpha)).astype(np.uint16)
    return colour


def _deep_grey(photo: Any) -> np.ndarray:
    pixels = np.asarray(photo)
    low, top = pixels.min(), pixels.max()
    if not 0 <= low <= top <= 65535 or (photo.mode == "F" and 1 < top < 16):
        raise OSError(
            f"its values run from {low:g} to {top:g}, so black and white are unknown; save it with 16 bits"
        )
    if photo.mode != "F":
        pixels = pixels.astype(np.uint16)
        is_negative = getattr(photo, "tag_v2", {}).get(ExifTags.Base.PhotometricInterpretation) == 0
        return white_level(pixels) - pixels if is_negative else pixels
    return pixels / np.float32(1 if top <= 1 else white_level(np.floor(top).astype(np.uint16)))


def read_pixels(path: str | Path) -> np.ndarray:
    """A photo, upright, in its own depth: (H, W) or (H, W, 3) of ``uint8``, ``uint16`` or floats to 1."""
    with open_photo(path) as photo:
        bits = np.max(getattr(photo, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, 8))
        if photo.mode.startswith("RGB") and (bits > 8 or re.search(r";16B|'RGB', \d{4}", str(photo.tile))):
            return _deep_colour(photo)
        ImageOps.exif_transpose(photo, in_place=True)
        if photo.mode.startswith("I") or photo.mode == "F":
            return _deep_grey(photo)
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


def list_photos(folder: str | Path) -> list[Path]:
    """The photos directly inside a folder, by name. Hidden files are passed over."""
    if not Path(folder).is_dir():
        raise ValueError(f"{folder} is not a folder")
    photos = [p for p in sorted(Path(folder).iterdir()) if p.suffix.lower() in PHOTO_SUFFIXES]
    photos = [photo for photo in photos if not photo.name.startswith(".")]
    if not photos:
        raise ValueError(f"there are no photos in {folder}")
    return photos
