import hashlib
import json
import os
from itertools import count
from pathlib import Path

import pytest

from discfilt_lib.publish.folder import publishing


def publish(out, owner, *names, expected=()):
    with publishing(out, owner, expected) as fresh:
        for name in names:
            (fresh / name).parent.mkdir(exist_ok=True)
            (fresh / name).write_text(f"ours, beside {names}")


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_text() for p in folder.rglob("[!.]*") if p.is_file()}


def test_only_our_own_unedited_files_are_replaced(tmp_path):
    publish(tmp_path, "book", "kept", "stale", "edited")
    for name in ("edited", "theirs"):
        (tmp_path / name).write_text("precious")
    publish(tmp_path, "book", "kept")
    before = contents(tmp_path)
    assert set(before) == {"kept", "edited", "theirs"}
    for name in ("edited", "theirs"):
        with pytest.raises(ValueError, match=f"{name} is in the way"), publishing(tmp_path, "book", [name]):
            pytest.fail("work began")
    assert contents(tmp_path) == before


def test_work_is_kept_when_a_file_gets_in_its_way(tmp_path):
    (tmp_path / "late").write_text("precious")
    with pytest.raises(ValueError, match="The new files are in"):
        publish(tmp_path, "book", "late")
    assert sorted(contents(tmp_path).values()) == ["ours, beside ('late',)", "precious"]


def test_old_outputs_go_and_another_commands_stay(tmp_path):
    publish(tmp_path, "slides", "slides/index.html")
    publish(tmp_path, "book", "results.json", "detections.csv")
    publish(tmp_path, "book", "results.json", "discfilt.pdf")
    publish(tmp_path, "book", "results.json")
    assert set(contents(tmp_path)) == {"results.json", "slides/index.html"}


@pytest.mark.parametrize(
    ("first", "second"), [("sweep", "detect"), ("run 08_gabor", "handout"), ("book", "run 01")]
)
def test_no_command_overwrites_anothers_results(tmp_path, first, second):
    publish(tmp_path, first, "index.html", "detections.csv")
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=f"a result of `discfilt {first.split()[0]}`"):
        publish(tmp_path, second, "index.html", expected=["index.html"])
    publish(tmp_path, second, "results.json")
    assert before.items() <= contents(tmp_path).items()


def test_a_folder_of_the_first_release_is_built_into(tmp_path):
    ledger = dict.fromkeys(
        ["html/old.html", "discfilt.pdf", "results.json", "detections.csv"],
        hashlib.sha256(b"old").hexdigest(),
    )
    for name in ledger:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("old")
    (tmp_path / ".discfilt.json").write_text(json.dumps(ledger))
    publish(tmp_path, "book", "html/new.html", "results.json", expected=["html/", "results.json"])
    assert set(contents(tmp_path)) == {"html/new.html", "results.json", "detections.csv"}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_any_step_is_mended_by_the_next_run(tmp_path):
    def die_at(step):
        calls = count()
        for method in ("replace", "unlink", "write_text"):
            real = getattr(Path, method)
            setattr(
                Path, method, lambda *a, real=real, **k: os._exit(9) if next(calls) == step else real(*a, **k)
            )

    for step in count():
        out = tmp_path / str(step)
        publish(out, "book", "a", "html/b", "stale")
        if not (child := os.fork()):
            try:
                die_at(step)
                publish(out, "book", "a", "html/b", "extra")
            finally:
                os._exit(0)
        was_killed = os.waitpid(child, 0)[1]
        publish(out, "book", "a", "html/b", expected=["a", "html/"])
        assert contents(out) == dict.fromkeys(["a", "html/b"], "ours, beside ('a', 'html/b')")
        assert not list(out.glob(".unfinished-*"))
        if not was_killed:
            break
    assert step > 8
