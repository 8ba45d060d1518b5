"""Read masks: pictures whose pixel values are labels, and so must never be blended or rescaled."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import ImageOps

from .images import file_bytes, open_photo

MAX_VALUES = 256
VOC_VOID = (224, 224, 192)  # the colour of index 255 in Pascal VOC's palette
type Value = int | tuple[int, ...]
type Mask = tuple[np.ndarray, list[Value | None]]


def _is_lossy(picture: Any) -> bool:
    if picture.format == "WEBP":
        content = file_bytes(picture)
        at = 12
        while at < len(content) and content[at : at + 4] not in (b"VP8 ", b"VP8L"):
            at += 8 + (int.from_bytes(content[at + 4 : at + 8], "little") + 1) // 2 * 2
        return content[at : at + 4] != b"VP8L"
    return picture.format in ("JPEG", "MPO", "AVIF") or "jpeg" in str(picture.info.get("compression"))


def read_mask(path: str | Path, palette_numbers: bool = False) -> Mask:
    """A mask, upright, as an (H, W) ``uint8`` map of indices into a sorted list of its values.

    A value is a grey level, a colour (r, g, b), or None where the mask is transparent. A colour that is
    grey counts as its level, so grey and RGB files can be mixed. A file with a palette gives colours,
    because editors reorder palettes, unless ``palette_numbers`` asks for the places in it.
    """
    with open_photo(path) as picture:
        if _is_lossy(picture):
            kind = "JPEG" if picture.format in ("JPEG", "MPO") else f"lossy {picture.format}"
            raise ValueError(f"{path} is a {kind}, whose compression blends labels; export the mask as PNG")
        ImageOps.exif_transpose(picture, in_place=True)
        palette = np.reshape(picture.getpalette() or [], (-1, 3))
        numbered = palette_numbers and picture.mode == "P" and np.ptp(palette, axis=1).any()
        if numbered or picture.mode in ("1", "L", "F") or picture.mode.startswith("I"):
            pixels = np.asarray(picture.convert("L") if picture.mode == "1" else picture)
            if not (np.isfinite(pixels) & (pixels >= -1) & (pixels < 2**16)).all() or (pixels % 1).any():
                raise ValueError(f"{path} must hold whole numbers from -1 to 65535")
            codes = pixels.astype(np.int32)
        else:
            red, green, blue = (np.asarray(band, np.int32) for band in picture.convert("RGBA").split()[:3])
            codes = np.where((red == green) & (green == blue), red, 1 << 24 | red << 16 | green << 8 | blue)
        if picture.has_transparency_data:
            alpha = np.asarray(picture.convert("RGBA").getchannel("A"))
            codes[alpha <= alpha.max() // 2] = -1  # a soft brush ends half way
        if picture.mode == "P" and not numbered and len(palette) == 256 and np.ptp(palette[255]):
            places = np.asarray(picture)
            if places[places < 255].max(initial=0) < 64:  # then index 255 is no class, but the usual void
                codes[places == 255] = 1 << 24 | int.from_bytes(bytes(VOC_VOID))
    present = np.unique(codes)
    if len(present) > MAX_VALUES:
        raise ValueError(
            f"{path} has {len(present)} different values, and a mask may have {MAX_VALUES}; "
            "draw it with a hard brush, and resize it only by nearest neighbour"
        )
    values = [None if c < 0 else c if c < 1 << 24 else tuple(c.to_bytes(4)[1:]) for c in present.tolist()]
    return present.searchsorted(codes).astype(np.uint8), values
