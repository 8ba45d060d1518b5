import matplotlib.pyplot as plt
import numpy as np
import pytest
from markdown_it import MarkdownIt

from discfilt_lib.plots import literal
from discfilt_lib.report import number, plain, slider
from discfilt_lib.report.digest import digest
from discfilt_lib.report.notebook import render

DATA = np.random.default_rng(0).random((12, 12))
DRAWINGS = {
    "image": lambda ax, data: ax.imshow(data),
    "line": lambda ax, data: ax.plot(data[:, 0]),
    "bars": lambda ax, data: ax.bar(range(12), data[:, 0]),
    "dots": lambda ax, data: ax.scatter(range(12), data[:, 0]),
    "band": lambda ax, data: ax.fill_between(range(12), data[:, 0]),
}
AWKWARD = ["$a_1", "$a$", "<b>", "=1+1", "*a*|`b`", "[a](b.md)", "_a_", "a\\", "&amp;", "{{x}}"]


@pytest.mark.parametrize("kind", DRAWINGS)
def test_the_digest_sees_changes_but_not_rounding(kind):
    def summary(data):
        figure, ax = plt.subplots()
        DRAWINGS[kind](ax, data)
        plt.close(figure)
        return digest(figure)

    assert summary(DATA * (1 + 1e-9)) == summary(DATA)
    assert len({summary(data) for data in (DATA, DATA * 1.01, DATA[::-1], -DATA)}) == 4


@pytest.mark.parametrize("name", AWKWARD)
def test_a_name_stays_text(name):
    tokens = MarkdownIt().parseInline(plain(name))[0].children
    assert [(token.type, token.content) for token in tokens] == [("text", name)]
    figure, ax = plt.subplots()
    ax.plot([], label=literal(name + r"$\oops{$"))
    assert len(ax.legend().texts) == 1
    render(figure)  # raises if the name is read as mathematics
    plt.close(figure)


@pytest.mark.parametrize(
    ("value", "spec", "text"), [(-1.26, ".1f", "−1.3"), (-0.0001, ".0%", "0%"), (-0.0001, "+.2f", "+0.00")]
)
def test_numbers_have_a_true_minus_and_no_negative_zero(value, spec, text):
    assert number(value, spec) == text


@pytest.mark.parametrize("anew", [True, False])
def test_a_slider_keeps_few_figures_open(anew):
    plt.close("all")
    counts = []

    def draw(value):
        (plt.figure() if anew else plt.gcf()).gca().plot([0, value])
        counts.append(len(plt.get_fignums()))

    slider(draw, [1, 2, 3, 4], "Slope")
    assert (max(counts), plt.get_fignums()) == (1 + anew, [])
