"""A chapter is reused only while all that it depends on is unchanged; and sweeps, which build on that."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from discfilt_lib import load_parts, read_image
from discfilt_lib.cli import main
from discfilt_lib.datasets.preflight import prepare
from discfilt_lib.publish import reuse
from discfilt_lib.publish.book import Job
from discfilt_lib.publish.chapters import read_chapters, values_of, with_values
from discfilt_lib.publish.execute import run_chapters

READS = """import pathlib, tempfile, own
print([p.read_text() for p in pathlib.Path('data').iterdir()], own.VALUE, size)
scratch = pathlib.Path(tempfile.mkdtemp(), 'no input')
scratch.write_text('its own')
scratch.read_text()"""


def toy_chapter(settings, code):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    cells = [new_code_cell(settings, metadata={"tags": ["parameters"]}), new_code_cell(code)]
    return new_notebook(cells=cells, metadata=kernel)


def test_any_change_forbids_reuse(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("data", "out", "library"):
        Path(folder).mkdir()
    for name, text in {"data/a": "first", "own.py": "VALUE = 1", "library/code.py": ""}.items():
        Path(name).write_text(text)
    monkeypatch.setattr(reuse, "LIBRARY", tmp_path / "library")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    notebook = toy_chapter("size = 1  # A size", READS)

    def ran(notebook, fresh=False):
        asked = {}
        job = Job({"01_toy": notebook}, lambda values, _: asked.update(values), fresh)
        done = job.run(Path("out"), Path("out"))
        assert done["01_toy"].cells[1].outputs[0].text.startswith("['first'")
        return bool(asked)

    def is_current(notebook):
        key = Job({"01_toy": notebook}, print).keys()["01_toy"]
        return reuse.is_current(reuse.earlier_runs(Path("out"))["01_toy"], key, Path("out"))

    assert [ran(notebook), ran(notebook), ran(notebook, fresh=True)] == [True, False, True]
    assert not is_current(with_values(notebook, {"size": 2}))
    assert not is_current(toy_chapter("size = 1  # A size", READS + "\n1"))
    for name in ("data/a", "own.py", "library/code.py"):
        path, before, times = Path(name), Path(name).read_text(), Path(name).stat()
        path.write_text(before.swapcase() or "#")
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
        assert not is_current(notebook), name
        path.write_text(before)
        assert is_current(notebook), name
    Path("data/b").touch()
    assert not is_current(notebook)
    Path("data/b").unlink()
    versions = reuse.versions()
    monkeypatch.setattr(reuse, "versions", lambda: versions | {"numpy": "0"})
    assert not is_current(notebook)


def test_a_changed_link_is_a_changed_input_and_no_path_is_published(toy_labels, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir()
    Path("photo.png").symlink_to(toy_labels.image[0])
    Path("labels.csv").write_text("image,part,x,y\nphoto.png,a,9,9")
    reads = "import discfilt_lib as d\nprint(d.read_image(d.read_labels('labels.csv').image[0]).sum())"
    job = Job({"01_toy": toy_chapter("", reads)}, print)

    def printed():
        return float(job.run(Path("out"), Path("out"))["01_toy"].cells[1].outputs[0].text)

    assert printed() == read_image(toy_labels.image[0]).sum()
    assert reuse.is_current(reuse.earlier_runs(Path("out"))["01_toy"], job.keys()["01_toy"], Path("out"))
    assert tmp_path.name not in Path("out", reuse.RECORD).read_text()
    Path("photo.png").unlink()
    Path("photo.png").symlink_to(toy_labels.image[3])
    assert printed() == read_image(toy_labels.image[3]).sum()


def test_lost_or_edited_outputs_and_dropped_solutions_forbid_reuse(tmp_path):
    saves = "from discfilt_lib.report import save\nsave('table.csv', 'a,b')"
    chapters = {"01_toy": toy_chapter("", saves)}
    Job(chapters, print).run(tmp_path, tmp_path)
    run = reuse.earlier_runs(tmp_path)["01_toy"]
    key = Job(chapters, print).keys()["01_toy"]
    for option in ({"solutions": False}, {"alone": True}, {"figures": "svg"}):
        assert not reuse.is_current(run, Job(chapters, print, **option).keys()["01_toy"], tmp_path)
    assert reuse.is_current(run, key, tmp_path)
    (tmp_path / "table.csv").write_text("edited")
    assert not reuse.is_current(run, key, tmp_path)
    (tmp_path / "table.csv").unlink()
    assert not reuse.is_current(run, key, tmp_path)


IN_A_WORKER = """import os, pathlib, joblib, discfilt_lib.sources
def work():
    discfilt_lib.sources.source_root()
    import helper
    return os.getpid(), pathlib.Path('weights').read_text()
assert joblib.Parallel(2)([joblib.delayed(work)()])[0][0] != os.getpid()"""


def test_what_only_a_worker_reads_is_an_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = [tmp_path / "helper.py", tmp_path / "weights"]
    for path in files:
        path.write_text("1")
    run = run_chapters({"01_toy": toy_chapter("", IN_A_WORKER)}, print)["01_toy"]
    assert set(map(str, files)) <= set(run.inputs)


def test_a_machines_first_run_can_be_reused(tmp_path, monkeypatch):
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path))
    drawing = toy_chapter("", "import matplotlib.font_manager")
    runs = run_chapters({"01_first": drawing, "02_second": drawing}, print, cores=1)
    assert any(tmp_path.iterdir())
    assert all(run.inputs is not None for run in runs.values())


def test_an_endless_cell_stops_once_it_is_not_wanted(tmp_path):
    endless = toy_chapter("", f"open({str(tmp_path / 'begun')!r}, 'w')\nwhile True: pass")
    with pytest.raises(ValueError, match="01_toy failed"):
        run_chapters({"01_toy": endless}, print, is_wanted=lambda: not (tmp_path / "begun").exists())


@pytest.fixture
def labels(toy_labels, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    toy_labels.to_csv("labels.csv", index=False)


CUTS = """from discfilt_lib import load_parts
from discfilt_lib.parts import patches
patches.read_pixels = None  # so that decoding a photo fails
print(load_parts(dataset, patch_size, working_size, seed).patches.sum())"""


def test_a_chapter_takes_the_patches_that_were_cut_to_check_its_labels(labels, toy_labels):
    values = {"dataset": "labels.csv", "patch_size": 15, "working_size": 1024, "seed": 0}
    notebook = toy_chapter("\n".join(f"{name} = {value!r}  # Set" for name, value in values.items()), CUTS)
    photo = toy_labels.image[0]

    run = run_chapters({"01_toy": notebook}, prepare)["01_toy"]
    assert float(run.notebook.cells[1].outputs[0].text) == load_parts("labels.csv", 15).patches.sum()
    assert photo in run.inputs

    def edited_meanwhile(*arguments):
        prepare(*arguments)
        Path(photo).touch()

    assert run_chapters({"01_toy": notebook}, edited_meanwhile)["01_toy"].inputs is None


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C to a process group")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_sweep_says_so_and_leaves_nothing_half_made(labels, tmp_path, stop):
    (scratch := tmp_path / "scratch").mkdir()
    command = "-m discfilt_lib sweep formulation -p dataset labels.csv -p seed 0,1,2 --out out"
    options = {"env": os.environ | {"TMPDIR": str(scratch)}, "stderr": subprocess.PIPE, "text": True}
    options["preexec_fn"] = lambda: signal.signal(
        signal.SIGINT, signal.SIG_DFL
    )  # a background job ignores it
    with subprocess.Popen([sys.executable, *command.split()], start_new_session=True, **options) as sweep:
        while sweep.poll() is None and not any(scratch.glob("*/joblib")):
            time.sleep(0.05)
        time.sleep(1)
        os.killpg(sweep.pid, stop)
        said = sweep.communicate()[1].splitlines()
    assert sweep.returncode == 130
    assert [line.split()[0] for line in said] == ["Stopping."]
    assert [*scratch.iterdir(), *tmp_path.rglob(".unfinished-*")] == []


def test_a_sweep_survives_a_failure_and_goes_on_where_it_stopped(labels, capsys):
    command = [
        "sweep",
        "formulation",
        "-p",
        "dataset",
        "labels.csv,nowhere",
        "-p",
        "trials",
        "2",
        "-p",
        "patch_size",
        "15,21",
        "--out",
        "out",
    ]
    assert main(command) == 1
    table = pd.read_csv("out/sweep.csv")
    assert table.error.isna().tolist() == [True, True, False, False]
    first = Path("out", table.page[0]).parent
    results = json.loads((first / "results.json").read_text("utf-8"))
    assert table["AUC, PCA"][0] == results["headline"]["AUC, PCA"][0]
    assert results["parameters"] == values_of(*read_chapters(first).values())
    assert (results["parameters"]["patch_size"], results["versions"]["pandas"]) == (15, pd.__version__)
    trials = pd.read_csv("out/trials.csv").query("model == 'PCA'")
    means = trials.groupby("patch_size").auc.mean()
    assert means.tolist() == pytest.approx(table["AUC, PCA"][:2].tolist(), abs=1e-3)
    assert table.page[1] in Path("out/index.html").read_text("utf-8")

    shutil.rmtree(first)
    capsys.readouterr()
    main(command)
    said = capsys.readouterr().err
    assert (said.count("Finished"), said.count("Reused")) == (1, 1)
    pd.testing.assert_frame_equal(pd.read_csv("out/sweep.csv"), table)

    assert main([*command[:4], "nowhere", *command[5:]]) == 1  # a slip of the hand loses nothing
    pd.testing.assert_frame_equal(pd.read_csv("out/sweep.csv"), table)
    assert all(Path("out", page).is_file() for page in table.page[:2])

    shutil.copytree(first, "out/runs/mine")  # as `discfilt run --out` leaves it
    assert main([*command[:4], "labels.csv", *command[5:10], "15", *command[11:]]) == 0
    assert Path("out/runs/mine/results.json").is_file()
    assert "Removing" in capsys.readouterr().err
    assert [Path("out", page).is_file() for page in table.page[:2]] == [True, False]
