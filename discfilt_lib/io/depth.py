"""Photos of more than 8 bits, where Pillow needs help and the value of white must be worked out."""

from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base as Tag

from ..filters.arrays import as_unit_float, white_level


def _known_white(pixels: np.ndarray) -> np.ndarray:
    """Whole numbers as ``uint16``, and others as floats from 0 to 1."""
    low = float(pixels.min())
    top = float(pixels.max())
    is_float = pixels.dtype.kind == "f"
    if not 0 <= low <= top <= 65535 or (is_float and 1 < top < 16):
        raise OSError(
            f"its values run from {low:g} to {top:g}, so black and white are unknown; save it with 16 bits"
        )
    if not is_float:
        return pixels.astype(np.uint16)
    return pixels / np.float32(1 if top <= 1 else white_level(np.array(top, np.uint16)))


def deep_grey(photo: Any) -> np.ndarray:
    """A grey photo of 16 or 32 bits."""
    pixels = _known_white(np.asarray(photo))
    is_negative = getattr(photo, "tag_v2", {}).get(Tag.PhotometricInterpretation) == 0
    return white_level(pixels) - pixels if is_negative and photo.mode != "F" else pixels


def deep_colour(photo: Any, content: bytes) -> np.ndarray:
    """16-bit colour, of which Pillow keeps only 8 bits."""
    import cv2  # slow to import, and seldom needed

    tags = getattr(photo, "tag_v2", {})
    pixels = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None or pixels.ndim != 3 or tags.get(Tag.PlanarConfiguration) == 2:
        raise OSError("this kind of 16-bit colour cannot be read; save it as a 16-bit PNG")
    planes = [Image.fromarray(np.ascontiguousarray(plane)) for plane in np.moveaxis(pixels, 2, 0)]
    if photo.format != "TIFF":  # which OpenCV turns itself
        for plane in planes:
            plane.getexif()[Tag.Orientation] = photo.getexif().get(Tag.Orientation, 1)
            ImageOps.exif_transpose(plane, in_place=True)
    colour = np.dstack([np.asarray(plane) for plane in planes[2::-1]])
    if len(planes) < 4 or photo.mode != "RGBA":
        return colour
    alpha = as_unit_float(np.atleast_3d(planes[3]))
    is_premultiplied = tags.get(Tag.ExtraSamples) == (1,)
    own = colour if is_premultiplied else colour * alpha
    return np.rint(own + white_level(colour) * (1 - alpha)).clip(0, 65535).astype(np.uint16)


def open_wide_tiff(stream: BinaryIO, most_pixels: int) -> Any:
    """A TIFF in numbers that Pillow lacks, such as NumPy's 64 bits: grey as 32 bits, and colour as 8."""
    import tifffile

    stream.seek(0)
    try:
        series = tifffile.TiffFile(stream).series[0]
    except tifffile.TiffFileError, IndexError:
        raise UnidentifiedImageError from None
    if series.size > 4 * most_pixels:
        raise Image.DecompressionBombError
    try:
        pixels = np.moveaxis(series.asarray(), 0, 2) if series.axes == "SYX" else series.asarray().squeeze()
    except (ValueError, KeyError, RuntimeError) as error:
        raise OSError(error) from None
    if pixels.ndim == 2:
        photo = Image.fromarray(pixels.astype(np.float32 if pixels.dtype.kind == "f" else np.int32))
    elif pixels.shape[2:] in ((3,), (4,)):
        photo = Image.fromarray(np.rint(255 * as_unit_float(_known_white(pixels))).astype(np.uint8))
    else:
        raise OSError("it has several pages or channels; save the one that you labelled as a file of its own")
    photo.getexif()[Tag.Orientation] = int(series.keyframe.tags.valueof(Tag.Orientation, 1))
    return photo
