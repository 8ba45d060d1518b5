import re

import numpy as np
import pytest

from discfilt_lib.publish.chapters import has_tag, read_chapters
from discfilt_lib.report import check

CHAPTERS = list(read_chapters().values())[:11]
MISTAKES = [  # what a typical student writes, in place of a piece of each solution
    ("kernel[::-1]", "kernel"),
    ("gradients[:, 1], gradients[:, 0]", "gradients[:, 0], gradients[:, 1]"),
    (
        "on_counts / (on_counts + off_counts)",
        "1 / (1 + off_counts / off_counts.sum() * on_counts.sum() / on_counts)",
    ),
    ("axis=1", "axis=0"),
    ("(len(rows) - 1)", "len(rows)"),
    (">=", ">"),
    ("np.cov(rows.T)", "rows.T @ rows"),
    ("envelope / envelope.sum()", "envelope"),
    ("return gradient @ gradient", "return np.linalg.norm(gradient)"),
    ("<= radius", "< radius"),
    ("logs - logs.max()", "logs"),
]


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize(
    ("notebook", "mistake"), list(zip(CHAPTERS, MISTAKES, strict=True)), ids=range(1, 12)
)
def test_a_check_passes_only_the_solution(notebook, mistake, capsys):
    [at] = (k for k, cell in enumerate(notebook.cells) if has_tag(cell, "blank"))
    blank, checking, _, solution = (cell.source for cell in notebook.cells[at : at + 4])
    names, said = {"np": np, "check": check}, []
    for code in (f"{blank}\n{checking}", solution.replace(*mistake), solution):
        exec(code, names)
        said.append(capsys.readouterr().out)
    assert said[0].startswith("Not written yet")
    assert said[1].startswith("Not yet")
    assert "Hint" in said[1]
    assert said[2].startswith("Right")


OTHER_WAYS = {  # the body of another right answer, and of wrong ones
    1: ["return np.correlate(signal, kernel[::-1])", "return np.convolve(signal, kernel)"],
    2: [
        "return np.histogram(np.angle(gradients @ (1, 1j)) % (2 * np.pi), bins, (0, 2 * np.pi))[0]",
        "return np.histogram(np.angle(gradients @ (1, 1j)), bins, (-np.pi, np.pi))[0]",
    ],
    3: ["return 1 / (1 + off_counts / on_counts)", "return on_counts / on_counts.sum()"],
    4: [
        "return np.mean([row[k] / sum(row) for k, row in enumerate(confusion)])",
        "return np.trace(confusion) / confusion.sum()",
    ],
    5: [
        "gap = first.mean(0) - second.mean(0); spread = np.cov(first.T, ddof=0) + np.cov(second.T, ddof=0);"
        "return spread + np.outer(gap, gap), 2 * (np.cov(first.T) + np.cov(second.T))",
        "gap = first.mean(0) - second.mean(0); return np.outer(gap, gap), np.cov(first.T) + np.cov(second.T)",
    ],
    6: [
        "return (wrong[:, None] >= thresholds).mean(0), (right[:, None] >= thresholds).mean(0)",
        "return (wrong[:, None] >= thresholds).sum(0), (right[:, None] >= thresholds).sum(0)",
    ],
    7: [
        "v = np.linalg.svd(rows - rows.mean(0))[2][0]; return v * np.sign(v[0])",
        "v = np.linalg.eigh(np.cov(rows.T))[1][-1]; return v * np.sign(v[0])",
    ],
    8: [
        "g = np.exp(-0.5 * (offsets / sigma) ** 2);"
        "return (g * np.exp(1j * frequency * offsets)).real / sum(g)",
        "g = np.exp(-0.5 * offsets**2 / sigma); return g * np.cos(frequency * offsets) / sum(g)",
    ],
    9: [
        "g = gradient; return [sum(g**2), np.sum(np.outer(g, g) * hessian), np.trace(hessian @ hessian)]",
        "return [sum(gradient**2), gradient @ hessian @ gradient, np.trace(hessian) ** 2]",
    ],
    10: [
        f"found = []; [found.append(k) for k in np.argsort(-scores) if all({apart} for j in found)];"
        "return found[:count]"
        for apart in (
            "abs(k - j) > radius",
            "not 0 <= k - j <= radius",
            "not 0 <= j - k <= radius",
            "abs(k - j) > 1",
        )
    ],
    11: ["return np.exp(logs - np.logaddexp.reduce(logs))", "return np.exp(logs - logs.max())"],
}


@pytest.mark.parametrize("chapter", OTHER_WAYS)
def test_a_check_takes_another_right_answer_and_no_usual_wrong_one(chapter, capsys):
    cells = CHAPTERS[chapter - 1].cells
    [(blank, checking)] = (pair for pair in zip(cells, cells[1:]) if has_tag(pair[0], "blank"))
    for number, body in enumerate(OTHER_WAYS[chapter]):
        exec(f"{blank.source.replace('return ...', body)}\n{checking.source}", {"np": np, "check": check})
        said = capsys.readouterr().out
        assert said.startswith("Not yet" if number else "Right"), body
        assert "raised" not in said


def test_a_message_shows_arrays_going_in_and_plain_numbers_coming_out(capsys):
    check(lambda values: list(values / 3), [(([1, 2],), [1, 2], {})])
    assert capsys.readouterr().out.endswith(
        "(np.array([1, 2])) should give [1, 2], but gave [0.333, 0.667].\n"
    )


def test_an_error_in_the_students_code_does_not_stop_the_notebook(capsys):
    check(lambda values: values[5], [(([1],), 1, {})])
    assert "IndexError" in capsys.readouterr().out


@pytest.mark.parametrize("chapter", range(1, 12))
def test_exercises_are_numbered_and_each_has_a_written_answer(chapter):
    text = [
        cell.source
        for cell in CHAPTERS[chapter - 1].cells
        if has_tag(cell, "exercise") or has_tag(cell, "solution")
    ]
    found = [match.groups() for source in text if (match := re.match(r"\*\*(\w+) (\d+\.\d+)", source))]
    assert len(found) >= 6
    assert found == [
        (word, f"{chapter}.{k + 1}") for k in range(len(found) // 2) for word in ("Exercise", "Solution")
    ]
