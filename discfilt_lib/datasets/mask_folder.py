"""A user's folder of images and masks: which belong together, and which are kept for testing."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..filters.arrays import shrink, white_level
from ..io.folders import full_path, in_order, list_photos
from ..io.images import read_header, read_pixels
from ..io.masks import Mask, read_mask
from ..io.notes import note
from ..sampling import evenly
from ..twins import smaller_side, twins_among

LONGEST_SIDE = 512


@dataclass(frozen=True)
class Example:
    """A photo, shrunk, and each of its masks at their own size."""

    photo: Path
    image: np.ndarray
    masks: dict[Path, Mask]
    is_tested: bool


def _masks_by_photo(folder: Path) -> dict[Path, list[Path]]:
    inside = {path.name.lower(): path for path in folder.iterdir() if path.is_dir()}
    if not {"images", "masks"} <= set(inside):
        raise ValueError(f"{folder} must hold two folders, images and masks")
    photos = list_photos(inside["images"])
    names = {photo.stem.casefold(): photo for photo in photos}
    for photo in photos:
        if (other := names[photo.stem.casefold()]) != photo:
            raise ValueError(f"{photo} and {other.name} would share a mask; rename one")
    masks = defaultdict(list)
    for mask in list_photos(inside["masks"]):
        name = mask.stem.casefold()
        while name and name not in names:  # street_mask.png and street.jpg.png belong to street.jpg
            name = name[: max(0, *map(name.rfind, "_-. "))]
        if not name:
            raise ValueError(f"{mask} has no photo of the same name in {inside['images']}")
        masks[names[name]].append(mask)
    if bare := [photo for photo in photos if photo not in masks]:
        raise ValueError(f"{bare[0]} has no mask; expected {inside['masks'] / bare[0].stem}.png")
    if len(photos) < 2:
        raise ValueError(f"{folder} needs at least two photos, one to train on and one to test")
    return {photo: masks[photo] for photo in photos}


def _split(photos: list[Path], train: int | None, test: int | None) -> tuple[dict[Path, bool], str]:
    """The photos to read, each with whether it tests; and how that was decided."""
    tested = evenly(photos[1::3], test, 0.5)
    chosen = evenly(sorted(set(photos) - set(photos[1::3])), train, 0.5) + tested
    twins = twins_among(in_order(map(str, chosen)))
    if not str(twins):
        return {
            photo: photo in tested for photo in chosen
        }, "In order of name, every third photo from the second tests."
    sides = smaller_side(np.array([*twins.by_name.values()]) % 3 == 1)
    return dict(zip(map(Path, twins.by_name), sides)), str(twins)


def read_examples(
    folder: Path, train: int | None, test: int | None, palette_numbers: bool = False
) -> tuple[list[Example], str, str]:
    """About so many examples for training and for testing, and the set's title and note."""
    masks = _masks_by_photo(folder)
    sides, how = _split(list(masks), train, test)
    images = {}
    whites = {}
    for photo in sides:
        pixels = read_pixels(photo)
        if pixels.dtype == np.uint16:
            whites[photo] = white_level(pixels)
        white = 1 if pixels.dtype.kind == "f" else white_level(pixels)
        images[photo] = shrink(pixels / np.float32(white), LONGEST_SIDE)
    examples = []
    for photo, image in images.items():
        if photo in whites:  # 16-bit files share the greatest depth among them, so a dark frame stays dark
            image *= whites[photo] / max(whites.values())
        header = read_header(photo)
        own = {path: read_mask(path, palette_numbers) for path in masks[photo]}
        for path, (indices, _) in own.items():
            if indices.shape != header.shape:
                sizes = ["{1} x {0}".format(*shape) for shape in (indices.shape, header.shape)]
                raise ValueError(
                    f"{path} is {sizes[0]} pixels, but {photo.name}, once upright, is {sizes[1]}"
                )
        if header.may_mislead(size_agrees=True):
            note(
                f"photos in {photo.parent} are turned by their EXIF orientation; masks must fit them upright"
            )
        examples.append(Example(photo, image, own, sides[photo]))
    about = "The labels are your own masks, so whatever they leave out counts against a model that finds it."
    return (
        examples,
        full_path(folder).name,
        f"{about} {how} Photos larger than {LONGEST_SIDE} pixels are shrunk.",
    )
