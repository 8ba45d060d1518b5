"""Rules that every stored notebook must keep."""

import ast
import re

import nbformat
import papermill
import pytest

from discfilt_lib.publish.chapters import find_chapter, has_tag, parameters_of, read_chapters
from discfilt_lib.publish.handout import make_handout, without_solutions
from discfilt_lib.publish.outputs import figures_of, results_of
from discfilt_lib.sources import source_root

CHAPTERS = read_chapters()
each_chapter = pytest.mark.parametrize("name", CHAPTERS)


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def unread_parameters(notebook):
    tree = ast.parse(
        "\n".join(
            cell.source for cell in code(without_solutions(notebook)) if not has_tag(cell, "parameters")
        )
    )
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    read, written = ({n.id for n in names if isinstance(n.ctx, kind)} for kind in (ast.Load, ast.Store))
    return set(parameters_of(notebook)) - (read - written)


@each_chapter
def test_stored_outputs_come_from_one_clean_run(name):
    cells = code(CHAPTERS[name])
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert not [
        o for cell in cells for o in cell.outputs if o.output_type == "error" or o.get("name") == "stderr"
    ]
    assert not any(has_tag(cell, "injected-parameters") for cell in cells)
    assert not re.search(r"/(root|home|tmp|work|Users)/\w+[/.]\w+[/.]", nbformat.writes(CHAPTERS[name]))


@each_chapter
def test_every_parameter_is_read_and_never_overwritten(name):
    [declarations] = (cell.source for cell in code(CHAPTERS[name]) if has_tag(cell, "parameters"))
    assert [line.targets[0].id for line in ast.parse(declarations).body] == list(
        parameters_of(CHAPTERS[name])
    )
    assert not unread_parameters(CHAPTERS[name])
    assert list(papermill.inspect_notebook(source_root() / "notebooks" / f"{name}.ipynb")) == list(
        parameters_of(CHAPTERS[name])
    )


@each_chapter
def test_every_interpreting_sentence_holds_under_the_defaults(name):
    assert results_of(CHAPTERS[name]).get("unmet") is None


def test_an_unread_parameter_would_be_caught():
    declared = nbformat.v4.new_code_cell(
        "a = 1  # A\nb = 2  # B\nc = 3  # C", metadata={"tags": ["parameters"]}
    )
    notebook = nbformat.v4.new_notebook(cells=[declared, nbformat.v4.new_code_cell("c = 4\nprint(a, c)")])
    assert unread_parameters(notebook) == {"b", "c"}


def test_a_name_means_one_thing_throughout():
    declared = {parameter for notebook in CHAPTERS.values() for parameter in parameters_of(notebook).values()}
    assert len(declared) == len({parameter.name for parameter in declared})


def test_every_picture_has_a_caption_and_a_name_of_its_own():
    pictures = [
        key
        for notebook in CHAPTERS.values()
        for cell in code(without_solutions(notebook))
        for output in cell.outputs
        for key in output.get("data", {})
        if key.startswith("image/")
    ]
    named = {name: f for nb in CHAPTERS.values() for name, f in figures_of(without_solutions(nb)).items()}
    assert len(named) == len(pictures)
    assert all(figure.alt and figure.caption for figure in named.values())


def test_stored_outputs_stay_small():
    assert sum(path.stat().st_size for path in (source_root() / "notebooks").glob("*.ipynb")) < 12e6


def test_the_handout_has_every_exercise_and_needs_no_solution(tmp_path, run):
    handout = read_chapters(make_handout(tmp_path))
    assert list(handout) == list(CHAPTERS)[:11]
    for notebook in handout.values():
        assert sum(has_tag(cell, "exercise") for cell in notebook.cells) >= 3
        assert not any("**Solution" in cell.source or has_tag(cell, "solution") for cell in notebook.cells)
    assert (
        run("ruff", "check", "--isolated", "--select", "F821", tmp_path).returncode == 0
    )  # no undefined names


@pytest.mark.parametrize("word", ["gabor", "8", "08", "08_gabor", "notebooks/08_gabor.ipynb", "Gab"])
def test_a_chapter_is_found_by_number_or_word(word):
    assert find_chapter(word, list(CHAPTERS)) == "08_gabor"


def test_an_exact_name_beats_a_longer_one():
    assert find_chapter("detection", list(CHAPTERS)) == "10_detection"
