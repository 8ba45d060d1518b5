"""Make edges, or classes of region, of a user's masks."""

from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage.morphology import thin

from ..io.classes import UNLABELLED, read_class_names, voids
from ..io.masks import Mask, Value
from ..io.outlines import drawn_lines, without_void
from ..pixels.regions import MAX_CLASSES
from ..pixels.resizing import resample, shrink_lines
from .labelled import Examples, PixelData
from .mask_folder import Example, read_examples


def _sides(examples: list[Example], labels: list[np.ndarray]) -> list[Examples]:
    sides = [Examples([], []), Examples([], [])]
    for example, own in zip(examples, labels):
        sides[int(example.is_tested)].images.append(example.image)
        sides[int(example.is_tested)].labels.append(own)
    return sides


def _boundaries(path: Path, mask: Mask, shape: tuple[int, ...]) -> np.ndarray:
    if (ink := drawn_lines(*mask, path)) is not None:
        return shrink_lines(ink, shape)
    regions = resample(without_void(*mask), shape)
    return thin(ndimage.maximum_filter(regions, 2) != ndimage.minimum_filter(regions, 2))


def load_edge_folder(folder: Path, train: int | None = None, test: int | None = None) -> PixelData:
    """At most so many training and test photos, with each of a photo's masks as one annotator."""
    examples, title, about = read_examples(folder, train, test)
    labels = [
        np.array([_boundaries(*pair, each.image.shape) for pair in each.masks.items()]) for each in examples
    ]
    sides = _sides(examples, labels)
    for is_tested, side in enumerate(sides):
        if not any(map(np.any, side.labels)):
            photos = [str(each.photo) for each in examples if each.is_tested == is_tested]
            raise ValueError(f"the masks of {', '.join(photos[:3])} mark no edge at all")
    return PixelData(title, about, sides[0], sides[1])


def _name_values(
    masks: dict[Path, Mask], names: dict[Value | None, str], listing: Path | None
) -> dict[Value | None, str]:
    """What each value in some masks is called: as ``names`` says, if there are any, or else by itself."""
    holders: dict[Value | None, Path] = {}
    solid = set()
    for path, (indices, values) in masks.items():
        holders = dict.fromkeys(values, path) | holders
        flat = ndimage.minimum_filter(indices, 2) == ndimage.maximum_filter(indices, 2)
        solid |= {values[k] for k in np.unique(indices[1:, 1:][flat[1:, 1:]])}
    known = dict.fromkeys([None, *voids({*holders, *names})], UNLABELLED) | names
    for value in (value for value in holders if value not in known):
        text = f"#{bytes(value).hex()}" if isinstance(value, tuple) else str(value)
        if names:
            raise ValueError(f"{holders[value]} holds the value {text}, which {listing} does not name")
        if value not in solid:
            raise ValueError(
                f"{holders[value]} holds the value {text}, but only in specks or fringes, as a soft brush or "
                "resizing leaves. Redraw it with a hard brush, or name every value in classes.txt"
            )
        known[value] = text
    return known


def load_region_folder(folder: Path, train: int | None = None, test: int | None = None) -> PixelData:
    """At most so many training and test photos, with a class for each name or else each value."""
    listing = next((path for path in folder.iterdir() if path.name.lower() == "classes.txt"), None)
    names = read_class_names(listing) if listing else {}
    is_numbered = {type(value) for value in names} == {int}
    examples, title, about = read_examples(folder, train, test, is_numbered)
    for each in examples:
        if len(each.masks) > 1:
            raise ValueError(
                f"{each.photo} has {len(each.masks)} masks, such as {max(each.masks).name}; regions need one"
            )
    masks = {path: mask for each in examples for path, mask in each.masks.items()}
    called = _name_values(masks, names, listing)
    maps = []
    seen: list[set[str]] = [set(), set()]
    for each, (indices, values) in zip(examples, masks.values()):
        maps.append(resample(indices, each.image.shape))
        seen[int(each.is_tested)] |= {called[values[k]] for k in np.unique(maps[-1])} - {UNLABELLED}
    trained, tested = seen
    order = names.values() or sorted(trained | tested, key=lambda name: (len(name), name))
    classes = tuple(name for name in dict.fromkeys(order) if name in trained | tested)
    if len(trained) < 2 or not tested or len(classes) > MAX_CLASSES:
        raise ValueError(
            f"the masks in {folder} hold {len(trained)} classes for training and {len(tested)} for testing; "
            f"training needs at least 2, testing at least 1, and the limit is {MAX_CLASSES}"
        )
    codes = {value: classes.index(name) if name in classes else -1 for value, name in called.items()}
    labels = [
        np.array([*map(codes.get, values)], np.int8)[own] for own, (_, values) in zip(maps, masks.values())
    ]
    training, testing = _sides(examples, labels)
    return PixelData(title, about, training, testing, classes)
