"""A slider over frames drawn in advance, which needs no kernel and no network."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display

from .digest import digest
from .notebook import encode, figure_bundle, render

_SHOW_FRAME = (
    "const box = this.closest('.discfilt-slider'), frames = box.querySelectorAll('img');"
    "frames.forEach((frame, i) => frame.style.display = i == this.value ? '' : 'none');"
    "const text = box.querySelector('output').value = frames[this.value].dataset.value;"
    "this.setAttribute('aria-valuetext', text)"
)


def slider(
    draw: Callable[[Any], object], values: Sequence[Any], label: str, start: int = 0, spec: str = "{:g}"
) -> None:
    """Show the figure that ``draw(value)`` makes, with a slider across ``values``.

    ``start`` indexes the frame shown first, which also stands in for the slider in print.
    ``spec`` formats a value for the reader. ``draw`` may instead update the current figure, which is quicker.
    """
    frames = [""] * len(values)
    digests = [""] * len(values)
    places = []
    figure: Any = None
    name = html.escape(label)
    texts = [html.escape(spec.format(value)) for value in values]
    for index in sorted(range(len(values)), key=lambda index: index != start):
        draw(values[index])
        previous = figure
        figure = plt.gcf()
        text = texts[index]
        if previous not in (None, figure):
            plt.close(previous)
        digests[index] = digest(figure)
        if index == start:
            picture = render(figure)
            still = figure_bundle(figure, picture)
            places = [ax.get_position(original=True) for ax in figure.axes]
        else:  # laid out as the first was, which is quicker, and keeps the panels still
            figure.set_layout_engine("none")
            for ax, place in zip(figure.axes, places, strict=True):
                ax.set_position(place)
            picture = render(figure)
        frames[index] = (
            f'<img alt="{name}: {text}" data-value="{text}" '
            f'src="data:image/webp;base64,{encode(picture, format="webp", quality=65, method=2)}" '
            f'style="max-width:100%{"" if index == start else ";display:none"}">'
        )
    plt.close(figure)
    control = (
        f'<label style="display:block">{name} <input type="range" min="0" max="{len(values) - 1}" '
        f'value="{start}" autocomplete="off" aria-valuetext="{texts[start]}" '
        f'oninput="{html.escape(_SHOW_FRAME)}"> <output>{texts[start]}</output></label>'
    )
    page = f'<div class="discfilt-slider">{"".join(frames)}{control}</div>'
    display(still | {"text/html": page, "text/plain": "\n".join(digests)}, raw=True)
