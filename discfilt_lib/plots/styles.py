"""One colour and one line for each method, throughout the book."""

from pathlib import Path
from typing import Any

from anyascii import anyascii
from matplotlib.font_manager import FontProperties, findfont, get_font

STYLE_SHEET = Path(__file__).with_name("book.mplstyle")
PAGE_WIDTH = 7.6  # inches

# Okabe and Ito's colours, which stay apart under colour blindness; lines and markers serve grey print.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333", "#999999")
BLUE, VERMILION, GREEN, PINK, ORANGE, SKY, BLACK, GREY = PALETTE

_METHODS = {
    "discriminant": (BLUE, "-", "o"),
    "paper": (BLUE, "-", "o"),
    "middle": (GREY, ":", "s"),
    "equal": (ORANGE, ":", "d"),
    "two": (SKY, "-.", "v"),
    "lda": (GREEN, "-", "^"),
    "search": (BLACK, "--", "X"),
    "single": (GREY, ":", "."),
    "all": (VERMILION, "--", "s"),
    "eigenfilters": (ORANGE, "-", "D"),
    "gabor": (PINK, "--", "^"),
    "invariants": (SKY, "-.", "v"),
    "histograms": (GREEN, "-", "P"),
    "recommended": (BLUE, "-", "*"),
    "pixels": (GREY, ":", "x"),
    "gradient": (ORANGE, "--", "d"),
    "counting": (GREEN, "-.", "P"),
    "context": (PINK, "-", "D"),
    "peer": (BLACK, "--", "X"),
}
COLOURS = {method: colour for method, (colour, _, _) in _METHODS.items()}


def page_wide(height: float) -> tuple[float, float]:
    """The ``figsize`` of a figure that spans the page, and is ``height`` inches tall."""
    return PAGE_WIDTH, height


def style(method: str, marker: bool = False) -> dict[str, Any]:
    """Keywords for `matplotlib.axes.Axes.plot` that draw a method as the rest of the book does."""
    colour, line, symbol = _METHODS[method]
    return {"color": colour, "linestyle": line, "marker": symbol if marker else ""}


def literal(text: object) -> str:
    """A user's text, safe as a Matplotlib label: never mathematics, and never hidden from a legend.

    Letters that the font lacks would be empty boxes, so they are spelt in Latin ones.
    """
    drawable = get_font(findfont(FontProperties())).get_charmap()
    spelt = "".join(
        letter if ord(letter) in drawable or letter.isspace() else anyascii(letter) for letter in str(text)
    )
    escaped = spelt.replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped
