"""The manual's examples, and the direction of imports."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib import import_module
from importlib.util import resolve_name

import pytest
from packaging.requirements import Requirement

from discfilt_lib.publish.chapters import read_chapters
from discfilt_lib.publish.outputs import all_results
from discfilt_lib.report import benchmark_results
from discfilt_lib.sources import source_root

ROOT = source_root()
EXAMPLES = {
    f"{page.stem}-{number}": example
    for page in [ROOT / "README.md", *sorted((ROOT / "book" / "using").glob("*.md"))]
    for number, example in enumerate(re.findall(r"```python\n(.+?)```", page.read_text("utf-8"), re.DOTALL))
}
BASE = {
    "checks",
    "discriminant",
    "filters",
    "io",
    "stats",
    "threads",
    "sampling",
    "twins",
    "hashing",
    "scratch",
}
MODELS = BASE | {"parts", "detection", "pixels"}
MAY_IMPORT = {
    "sources": set(),
    "tracing": set(),
    "own_code": {"parts"},
    **{name: {"checks"} for name in BASE},
    "io": {"filters"},
    "twins": {"io", "threads"},
    "parts": BASE,
    "pixels": BASE,
    "detection": BASE | {"parts"},
    "datasets": MODELS | {"sources", "own_code"},
    "plots": MODELS,
    "report": MODELS | {"plots", "sources", "own_code"},
    "publish": MODELS | {"datasets", "plots", "report", "sources"},
}
PACKAGES = ["discfilt_lib", *(f"discfilt_lib.{p.parent.name}" for p in ROOT.glob("discfilt_lib/*/*.pyi"))]


def imports_of(source, package=""):
    """The full names that some code imports, however it spells them."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def rooms_of(source, package):
    names = [f"{name}.".split(".") for name in imports_of(source, package)]
    return {name[1] for name in names if name[0] == "discfilt_lib"}


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_manuals_examples_run(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(EXAMPLES[name], {})
    assert capsys.readouterr().out


def test_imports_point_one_way():
    seen = set()
    for path in (ROOT / "discfilt_lib").rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        if (room := parts[1]) not in ("cli", "__init__", "__main__"):
            seen.add(room)
            assert rooms_of(path.read_text("utf-8"), ".".join(parts[:-1])) <= MAY_IMPORT[room] | {room}, path
    assert seen == set(MAY_IMPORT)


@pytest.mark.parametrize(
    "line",
    [
        "from ..plots.a import b",
        "from .. import plots",
        "import discfilt_lib.plots.a",
        "from discfilt_lib import plots",
    ],
)
def test_every_spelling_of_an_import_is_seen(line):
    assert rooms_of(line, "discfilt_lib.parts") == {"plots"}


def test_chapters_and_the_manual_import_only_public_names():
    public = {f"{package}.{name}" for package in PACKAGES for name in import_module(package).__all__}
    public |= {f"discfilt_lib.stats.{name}" for name in dir(import_module("discfilt_lib.stats"))}
    public |= {"discfilt_lib.discriminant.criterion", "discfilt_lib.discriminant.scatter_matrices"}
    cells = [cell.source for nb in read_chapters().values() for cell in nb.cells if cell.cell_type == "code"]
    used = {name for code in [*cells, *EXAMPLES.values()] for name in imports_of(code)}
    assert {name for name in used if name.startswith("discfilt_lib")} <= public
    assert "discfilt_lib.plots.show_image" in used


def test_a_type_checker_sees_the_public_names(run):
    program = "from discfilt_lib import GaborBassis\nfrom discfilt_lib.plots import literal\nliteral(1) + 1"
    report = run("mypy", "-c", program, "--config-file=", "--ignore-missing-imports", cwd=ROOT).stdout
    assert 'no attribute "GaborBassis"' in report
    assert 'Unsupported operand types for + ("str" and "int")' in report


def test_the_library_loads_no_heavy_tools():
    script = "import sys, discfilt_lib as d; [getattr(d, n) for n in d.__all__ if n != 'sweep'];"
    script += "print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "discfilt_lib.detection.detector" in loaded
    assert not {"sphinx", "nbformat", "papermill", "IPython", "matplotlib"} & set(loaded)


@pytest.mark.parametrize(
    "path",
    [
        "parts.patches.Parts",
        "parts.trials.Scores",
        "parts.trials.Trials",
        "datasets.pixel_sets.load_edges",
        "datasets.pixel_sets.load_regions",
    ],
)
def test_paths_of_the_released_manual_remain(path):
    module, name = f"discfilt_lib.{path}".rsplit(".", 1)
    assert callable(getattr(import_module(module), name))


def test_the_readmes_headlines_are_the_stored_results():
    results, readme = all_results(read_chapters()), (ROOT / "README.md").read_text("utf-8")
    study, benchmarks = results["across_objects"], results["public_benchmarks"]
    headlines = [
        *study["answer"],
        f"{study['tally']['replicates']} for, {study['tally']['does not replicate']} against",
        f"leaves {study['firm']['replicates']} for and {study['firm']['does not replicate']} against",
        *(
            f"{study['models'][name]['error']:.1f}%"
            for name in ("recommended model", "RootSIFT + SVM", "DINOv2-small")
        ),
        *(
            f"{study['detection'][name]:.0%}"
            for name in ("found", "dinov2", "dinov2_with_shape", "recall", "precision")
        ),
        *(f"{benchmarks[name]:.3f}" for name in ("bsds_ods", "camvid_accuracy", "camvid_forest_accuracy")),
    ]
    assert [text for text in headlines if text not in " ".join(readme.split())] == []


@pytest.mark.parametrize("package", PACKAGES)
def test_no_module_shadows_a_public_name(package):
    modules = {path.stem for path in ROOT.joinpath(*package.split(".")).iterdir()}
    assert not modules & set(import_module(package).__all__)


def test_everything_follows_the_python_version_file():
    version = (ROOT / ".python-version").read_text().strip()
    stated = {
        "pyproject.toml": [f'">={version}"', f'"py{version.replace(".", "")}"', f'version = "{version}"'],
        "environment.yml": [f"python={version}\n"],
        ".github/workflows/tests.yml": [f"python:{version}\n"],
        "README.md": [f"Python {version} or later"],
        "book/using/rerunning.md": [f"Python {version} or later"],
    }
    for file, phrases in stated.items():
        assert [phrase for phrase in phrases if phrase not in (ROOT / file).read_text("utf-8")] == [], file
    assert "://" not in (ROOT / "requirements.lock").read_text()


def test_our_deprecated_calls_fail_in_commands_too():
    script = (
        "import warnings; warnings.warn_explicit('old', DeprecationWarning, 'cli.py', 1, 'discfilt_lib.cli')"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 1


def test_no_stored_chapter_holds_a_warning():
    outputs = [out for nb in read_chapters().values() for cell in nb.cells for out in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


def test_the_stored_chapter_reproduces_the_verdict_on_the_predictions():
    again = all_results(read_chapters())["across_objects"]["predictions"]
    first = benchmark_results("predictions")["paper"]
    assert [(row["name"], row["outcome"]) for row in again] == [
        (row["name"], row["outcome"]) for row in first
    ]
    assert [row["delta"] for row in again] == pytest.approx([row["delta"] for row in first], abs=0.001)


@pytest.mark.parametrize("python", ["3.14", "3.15"])
def test_each_library_is_asked_for_once(python):
    """Given two lines, pip starts to compile what the first allows before it reads the second."""
    lines = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    asked = [
        r.name
        for r in map(Requirement, lines)
        if not r.marker or r.marker.evaluate({"python_version": python})
    ]
    assert len(asked) == len(set(asked))
