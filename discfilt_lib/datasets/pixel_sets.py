"""Load a data set for edges or for regions, by its name or from a folder."""

from collections.abc import Callable, Mapping
from pathlib import Path

from .bsds500 import load_bsds500
from .camvid import load_camvid
from .labelled import PixelData
from .linemod_masks import load_linemod_masks
from .mask_labels import load_edge_folder, load_region_folder
from .motorcycle import load_motorcycle

Loader = Callable[..., PixelData]


def _load(source: str | Path, named: Mapping[str, Loader], own: Loader, limit: int | None) -> PixelData:
    if limit is not None and limit < 2:
        raise ValueError(f"training and testing need at least 2 images, got a limit of {limit}")
    counts = (None, None) if limit is None else (limit - (limit + 1) // 3, (limit + 1) // 3)
    if isinstance(source, str) and source in named:
        return named[source](*counts)
    folder = Path(source).expanduser()
    if not folder.is_dir():
        raise ValueError(f"{source} is neither a folder nor one of the data sets {' and '.join(named)}")
    return own(folder, *counts)


def load_edges(source: str | Path = "motorcycle", limit: int | None = None) -> PixelData:
    """Images with boundaries: "motorcycle", "bsds500", or a folder that holds ``images`` and ``masks``.

    ``limit`` caps the photos read, a third of them for testing. The motorcycle is only one.
    """
    named: dict[str, Loader] = {"motorcycle": lambda *_: load_motorcycle(), "bsds500": load_bsds500}
    return _load(source, named, load_edge_folder, limit)


def load_regions(source: str | Path = "linemod", limit: int | None = None) -> PixelData:
    """Images with label maps: "linemod", "camvid", or a folder that holds ``images`` and ``masks``.

    ``limit`` caps the photos read, a third of them for testing.
    """
    return _load(source, {"linemod": load_linemod_masks, "camvid": load_camvid}, load_region_folder, limit)
