"""List and order a user's files. A link stands for a plain file of its own name, so none is resolved."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

PHOTO_SUFFIXES = frozenset(
    ".avif .bmp .gif .heic .heif .jfif .jpeg .jpg .pgm .png .ppm .tif .tiff .webp".split()  # noqa: SIM905
)
MARKED = "marked"  # the folder in which `discfilt detect` draws on copies of photos
ORIGINALS = ".discfilt-photos.json"  # beside that folder: the way from there to each photo


def full_path(path: str | Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100


def in_order(images: Iterable[str]) -> list[str]:
    """Distinct file names in counting order, so that frame 9 comes before frame 10."""
    return sorted(set(images), key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(20), name), name))


def is_marked_copy(path: Path) -> bool:
    """Whether it is our drawing on a photo, which keeps the photo's suffix before its own."""
    return full_path(path).parent.name == MARKED and bool(
        PHOTO_SUFFIXES & set(Path(path.stem.lower()).suffixes)
    )


def is_photo(path: Path) -> bool:
    return (
        path.suffix.lower() in PHOTO_SUFFIXES and not path.name.startswith(".") and not is_marked_copy(path)
    )


def list_photos(folder: str | Path) -> list[Path]:
    """The photos directly inside a folder, by name. Hidden files are passed over."""
    if not Path(folder).is_dir():
        raise ValueError(f"{folder} is not a folder")
    photos = sorted(filter(is_photo, Path(folder).iterdir()))
    if not photos:
        raise ValueError(f"there are no photos in {folder}")
    return photos


def files_under(folder: Path) -> Iterator[Path]:
    """All that are not hidden, at any depth. Links to folders are followed, but not round in a circle."""
    for here, inner, files in folder.walk(follow_symlinks=True):
        above = {path.resolve() for path in (here, *here.parents)}
        shown = (name for name in sorted(inner) if not name.startswith((".", "_build")))
        inner[:] = [name for name in shown if (here / name).resolve() not in above]
        yield from (here / name for name in sorted(files) if not name.startswith("."))
