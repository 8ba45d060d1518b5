"""Where the book's sources, the stored notebooks and the data manifest are."""

from pathlib import Path

RESULT_MIME = "application/vnd.discfilt.result+json"  # the outputs in which notebooks store their results
DRAWING_MIME = "application/vnd.discfilt.drawing"  # a figure as SVG or PDF, on its way to a file


def source_root() -> Path:
    """The copy inside an installed wheel, or the checkout under an editable install."""
    package = Path(__file__).resolve().parent
    bundled = package / "_sources"
    return bundled if bundled.is_dir() else package.parent
