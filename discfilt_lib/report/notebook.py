"""Set a notebook up to store each figure as a small picture beside its digest."""

import base64
import os
import warnings
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.getipython import get_ipython
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..io.notes import LabelWarning
from ..plots.styles import STYLE_SHEET, page_wide
from ..sources import DRAWING_MIME
from .digest import digest


def render(figure: Figure) -> Image.Image:
    """Draw a figure into an RGB image."""
    if (layout := figure.get_layout_engine()) and any(ax.images for ax in figure.axes):
        layout.execute(figure)  # axes of fixed aspect need a second pass, or their labels are cut off
    return Image.frombytes("RGBA", *FigureCanvasAgg(figure).print_to_buffer()[::-1]).convert("RGB")


def encode(picture: Image.Image, **options: Any) -> str:
    """A picture as base 64, saved with Pillow's ``options``."""
    saved = BytesIO()
    picture.save(saved, **options)
    return base64.b64encode(saved.getvalue()).decode()


def figure_bundle(figure: Figure, picture: Image.Image | None = None) -> dict[str, str]:
    """A figure's outputs by MIME type: JPEG if it shows photos, else PNG, and the digest as text."""
    text = digest(figure)
    picture = picture or render(figure)
    pixels = sum(image.get_size()[0] * image.get_size()[1] for ax in figure.axes for image in ax.images)
    bundle = {"text/plain": text}
    if pixels > 20_000:
        bundle["image/jpeg"] = encode(picture, format="jpeg", quality=85, subsampling=0)
    else:
        bundle["image/png"] = encode(picture.quantize(256, Image.Quantize.MAXCOVERAGE), format="png")
    if kind := os.environ.get("DISCFILT_FIGURES"):
        figure.savefig(drawing := BytesIO(), format=kind)
        bundle[DRAWING_MIME] = base64.b64encode(drawing.getvalue()).decode()
    return bundle


def setup() -> None:
    """Apply the book's style, and make `matplotlib.pyplot.show` store figures with their digests."""
    shell = get_ipython()
    if shell and (formatter := shell.display_formatter):
        shell.run_line_magic("matplotlib", "inline")
        shell.ast_node_interactivity = "last_expr"
        for by_type in formatter.formatters.values():  # a profile may have asked for other formats
            by_type.pop(Figure, None)
        formatter.mimebundle_formatter.for_type(Figure, figure_bundle)
    plt.style.use(["default", STYLE_SHEET, {"figure.figsize": page_wide(3.2)}])
    warnings.simplefilter("ignore", LabelWarning)  # the chapter on the data gives these in its prose
    warnings.filterwarnings("ignore", "A worker stopped while")  # joblib renews a worker that has grown
