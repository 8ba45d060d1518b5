import json
import shutil
import zipfile

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from discfilt_lib.cli import main
from discfilt_lib.publish.book import Job, make_book
from discfilt_lib.publish.chapters import read_chapters
from discfilt_lib.publish.folder import publishing
from discfilt_lib.sources import source_root


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("book -p trails 5", "Did you mean trials?"),
        ("book -p trials five", "trials must be a whole number"),
        ("book -p trials 1", "trials must be from 2 to 1000"),
        ("book -p ridge nan", "ridge must be from"),
        ("book -p patch_size 32", "must be odd"),
        ("book -p gabor_phase sin", "Did you mean sine?"),
        ("book -p eigen_centred maybe", "true or false"),
        ("book -p dataset nowhere.json", "nowhere.json is neither"),
        ("book -p edge_dataset nowhere", "nowhere"),
        ("book --stored -p seed 1", "--stored runs nothing"),
        ("run gabor -p stride 4", "nothing that would run has a parameter 'stride'"),
        ("run gabor -p trials 3 -p trials 4", "given twice"),
        ("run gabor -p basis nowhere:Basis", "cannot make the basis"),
        ("sweep gabor -p trials 3,x", "trials must be a whole number"),
        ("train mug -p angles some", "angles must be auto, any"),
        ("detect nowhere photos", "cannot read the detector"),
        ("run gabbor", "Did you mean gabor?"),
        ("run invariants", "02_histogram_invariants, 09_differential_invariants"),
        ("run detection -p dataset mug -p photos nowhere", "nowhere is not a folder"),
        ("slides --book nowhere", "finished `discfilt book`"),
    ],
)
def test_mistakes_stop_before_any_work(arguments, message, tmp_path, capsys):
    assert main([*arguments.split(), "--out", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_pdf_without_tex_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert main(["book", "--pdf"]) == 1
    assert "texlive-xetex" in capsys.readouterr().err


def test_help_lists_a_chapters_parameters(capsys):
    assert main(["run", "gabor", "--help"]) == 0
    assert "gabor_phase = 'cosine'" in capsys.readouterr().out


def test_a_failing_cell_names_its_chapter_and_keeps_the_last_book(tmp_path):
    with publishing(tmp_path, "book", []) as fresh:
        (fresh / "results.json").write_text("{}")
    before, chapters = contents(tmp_path), read_chapters()
    chapters["08_gabor"].cells.insert(1, nbformat.v4.new_code_cell("1 / 0"))
    with pytest.raises(ValueError, match="08_gabor failed.*ZeroDivisionError"):
        make_book(tmp_path, Job({"08_gabor": chapters["08_gabor"]}, print))
    assert contents(tmp_path) == before


def test_a_users_photos_with_awkward_names(make_photos, tmp_path, monkeypatch):
    names = ["$a_1", "<b>", "=1+1"]
    (tmp_path / "my photos").mkdir()
    make_photos(tmp_path / "my photos", 6, names).to_csv(tmp_path / "labels.csv", index=False)
    monkeypatch.chdir(tmp_path)
    assert (
        main(["run", "detection", "-p", "dataset", "labels.csv", "-p", "photos", "my photos", "--out", "out"])
        == 0
    )
    page = BeautifulSoup((tmp_path / "out" / "10_detection.html").read_text("utf-8"), "html.parser")
    assert "default detector" in {cell.text for cell in page.select("td")}
    assert json.loads((tmp_path / "out" / "results.json").read_text("utf-8"))["found"] == 1
    assert set(pd.read_csv(tmp_path / "out" / "detections.csv").part) == {"$a_1", "<b>", "'=1+1"}


def test_a_cut_of_the_public_benchmarks(benchmark_data, tmp_path):
    assert main(["run", "12", "-p", "benchmark_fraction", "0.03", "--out", str(tmp_path)]) == 0
    results = json.loads((tmp_path / "results.json").read_text("utf-8"))
    assert results["bsds_ods"] > 0.55
    assert {verdict["claim"] for verdict in results["verdicts"]} >= {"L3", "L6"}


def test_a_cut_of_the_study_pools_ones_own_pieces_and_only_quotes_the_predictions(toy_labels, tmp_path):
    toy_labels.to_csv(labels := tmp_path / "my $labels_1.csv", index=False)
    settings = {"objects": f"duck '{labels}'", "trials": "2", "reading_trials": "2", "model_trials": "2"}
    settings |= {
        "criterion": "discfilt_lib.parts:ShrinkageLDA",
        "classifier": "sklearn.naive_bayes:GaussianNB",
    }
    pairs = [word for pair in settings.items() for word in ("-p", *pair)]
    assert main(["run", "13", *pairs, "--out", str(out := tmp_path / "out")]) == 0
    results = json.loads((out / "results.json").read_text("utf-8"))
    pooled = pd.DataFrame(results["pooled"])
    assert set(pooled.scenes) == {2}
    assert (pooled.query("claim == 'P6'").delta > 0).all()
    assert {row["claim"] for row in results["own"]} == {"Criterion", "Classifier"}
    assert {row["scenes"] for row in results["predictions"]} == {9}
    trials = pd.read_csv(out / "trials.csv").query("classifier == 'gaussian'")
    assert (
        trials[trials.method == settings["criterion"]].auc.tolist()
        == trials.query("method == 'lda'").auc.tolist()
    )


def test_a_users_own_set_up_stays_out(toy_labels, tmp_path, monkeypatch):
    def pictures(folder):
        arguments = ["-p", "dataset", str(tmp_path / "labels.csv"), "-p", "trials", "2", "--out", str(folder)]
        assert main(["run", "data", *arguments]) == 0
        cells = read_chapters(folder)["06_data_and_protocol"].cells
        return [output.data for cell in cells for output in cell.get("outputs", []) if "data" in output]

    toy_labels.assign(part=toy_labels.part + " <b>$a_1$").to_csv(tmp_path / "labels.csv", index=False)
    clean, long = pictures(tmp_path / "clean"), tmp_path / ("t" * 99)
    for folder in (long, tmp_path / "profile_default"):
        folder.mkdir()
    (tmp_path / "matplotlibrc").write_text("image.origin: lower\ntext.usetex: True\n")
    (tmp_path / "profile_default" / "ipython_config.py").write_text(
        "c.InteractiveShell.ast_node_interactivity = 'all'\nc.InlineBackend.figure_formats = ['svg']"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", None)
    for name, value in {"IPYTHONDIR": tmp_path, "MATPLOTLIBRC": tmp_path, "TMPDIR": long}.items():
        monkeypatch.setenv(name, str(value))
    assert pictures(tmp_path / "own") == clean


def test_nbval_notices_a_changed_figure_or_number(tmp_path, run):
    shutil.copy(source_root() / "conftest.py", tmp_path)
    notebook = read_chapters()["05_formulation"]
    notebook.cells = notebook.cells[
        : next(i for i, c in enumerate(notebook.cells) if "## Beside PCA" in c.source)
    ]
    mutations = {
        "*members.T": "*members.T[::-1]",  # within a slider
        "imshow(D * scale": "imshow(1.01 * D * scale",
        "{guesses.max():.2f}": "{guesses.max() + 0.01:.2f}",
    }
    mutated = 0
    for cell in notebook.cells:
        for old, new in mutations.items():
            mutated += old in cell.source
            cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, tmp_path / "mutant.ipynb")
    report = run("pytest", "--nbval", "--nbval-current-env", "-q", "--tb=no", cwd=tmp_path).stdout
    assert mutated == 3
    assert "3 failed" in report


def test_the_wheel_carries_the_book_and_no_litter(tmp_path, run):
    ignored = shutil.ignore_patterns(".git", ".venv", "_build", ".*_cache")
    checkout = shutil.copytree(source_root(), tmp_path / "checkout", ignore=ignored)
    (checkout / "notebooks" / ".ipynb_checkpoints").mkdir(exist_ok=True)
    (checkout / "notebooks" / ".ipynb_checkpoints" / "old.ipynb").touch()
    assert run("hatchling", "build", "-t", "wheel", cwd=checkout).returncode == 0
    names = zipfile.ZipFile(next((checkout / "dist").iterdir())).namelist()
    carried = ["data_manifest.yaml", "book/_toc.yml", "book/slides/paper.md", "benchmarks/results.json"]
    assert {f"discfilt_lib/_sources/{name}" for name in carried} <= set(names)
    assert sum(name.endswith(".ipynb") for name in names) == 13
    assert "discfilt_lib/datasets/labels/can.csv" in names
    assert not [name for name in names if "__pycache__" in name]
