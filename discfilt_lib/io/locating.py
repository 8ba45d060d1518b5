"""Find the photo that a label file means, which is not always where it says."""

import filecmp
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import islice, takewhile
from pathlib import Path, PurePosixPath

from .folders import files_under, full_path, is_photo

MOST_FILES = 200_000  # to search, since a label file may lie in a home folder
UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")  # Label Studio's


def export_folders(path: Path) -> list[Path]:
    """Exports keep photos beside the file, or in ``images`` there or one level up."""
    here = full_path(path).parent
    split = path.stem.rpartition("_")[2]
    bases = [here, here / "images", here.parent / "images", here.parent]
    return bases + [base / split for base in bases]


def _fold(name: object) -> str:
    return unicodedata.normalize("NFC", str(name)).casefold()


def _photos_by_name(root: Path) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for path in filter(is_photo, islice(files_under(root), MOST_FILES)):
        found[_fold(path.name)].append(path)
        found[_fold(path.stem)].append(path)
    return found


def _within(folders: Sequence[Path], name: PurePosixPath) -> list[Path]:
    return [path for folder in folders if (path := full_path(folder / name)).exists()]


class Locator:
    """Looks where the labels say, from each of ``folders``; then for that file name under the first of them.

    Of several with the name, the one whose folders agree for longest is meant. A tie is an error.
    The last resort is ``linked``: the folders round the file to which the labels are a link.
    """

    def __init__(self, folders: Sequence[Path], linked: Sequence[Path] = ()) -> None:
        self.folders = folders
        self.linked = linked
        self.index = cache(_photos_by_name)
        self.names: dict[Path, tuple[str, bool]] = {}  # what each photo was called, and if that was exact

    def _named(self, root: Path, name: PurePosixPath) -> list[Path]:
        key = _fold(name.name)
        return self.index(root).get(key) or self.index(root).get(UPLOAD_PREFIX.sub("", key), [])

    def _elsewhere(self, name: PurePosixPath) -> list[Path]:
        homes = _within(self.folders, name.parent)
        if name.parent.parts and homes:  # the folder is there, so a namesake in another is another photo
            return [path for home in homes for path in self._named(home, name) if path.parent == home]
        first = full_path(self.folders[0])
        found = self._named(first.parent if first.name.lower() in ("annotations", "labels") else first, name)

        def agreement(path: Path) -> int:
            """How many folders match, counting up from the photo."""
            folders = zip(*(PurePosixPath(_fold(p.parent.as_posix())).parts[::-1] for p in (path, name)))
            return len(list(takewhile(lambda pair: pair[0] == pair[1], folders)))

        return [path for path in found if agreement(path) == max(map(agreement, found))]

    def __call__(self, written: str) -> Path:
        """The photo's full path, or where it should have been."""
        name = PurePosixPath(written.strip().replace("\\", "/"))
        exact = [path for path in _within(self.folders, name) if path.is_file()]
        found = exact or self._elsewhere(name) or _within(self.linked, name)
        first, *others = found or [full_path(self.folders[0] / name)]
        if rivals := [other for other in others if not filecmp.cmp(first, other, shallow=False)]:
            raise ValueError(f"the photo {written} could be {first} or {rivals[0]}; remove or rename one")
        earlier, was_exact = self.names.setdefault(first, (str(name), bool(exact)))
        if _fold(earlier) != _fold(name) and not (exact and was_exact):
            raise ValueError(f"{first} could be either of the photos {earlier} and {name}; is one missing?")
        return first
