"""Time discfilt beside its peers, at two sizes, and as commands; write benchmarks/results.json.

python benchmarks/run.py [peers] [avx2] [functions] [commands] [detector] [chapters]
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import psutil
import scaling
from filtering import bank_case, jet_case
from joblib import cpu_count
from protocol import protocol_case
from recognition import detection_case, histogram_case, learned_filter_case
from threadpoolctl import threadpool_limits

from discfilt_lib import load_annotations
from discfilt_lib.detection import split_in_time

RESULTS = Path(__file__).with_name("results.json")
Row = dict[str, Any]


def race(calls: dict[str, Callable[[], Any]], seconds: float) -> tuple[dict[str, float], Row]:
    """Each call's shortest time and its answer, taking turns until ``seconds`` have passed."""
    best, answers, start = dict.fromkeys(calls, np.inf), {}, time.perf_counter()
    while time.perf_counter() - start < seconds:
        for name, call in calls.items():
            answers.pop(name, None)
            before = time.perf_counter()
            answers[name] = call()
            best[name] = min(best[name], time.perf_counter() - before)
    return best, answers


FILTERING = (bank_case, learned_filter_case, jet_case, histogram_case)


def races(makers: Any, threads: int) -> Iterator[Row]:
    for make in makers:
        case = make()
        cv2.setNumThreads(threads)
        with threadpool_limits(threads):
            times, answers = race({"ours": case["ours"], **case["peers"]}, 4 if threads == 1 else 10)
        for name in case["peers"]:
            if "check" in case:  # the filtering cases check as they are made
                case["check"](answers["ours"], answers[name])
            timing = {"ours": times["ours"], "theirs": times[name]}
            yield {"work": case["work"], "threads": threads, "peer": name, **timing}


def peers() -> Iterator[Row]:
    yield from races(FILTERING, 1)
    yield from races([lambda: protocol_case(cpu_count()), detection_case], cpu_count())


def avx2() -> list[Row]:
    """The rows for one thread again, with the matrix kernel of a processor that lacks AVX-512."""
    script = "import json, run; print(json.dumps(list(run.races(run.FILTERING, 1))))"
    environment = os.environ | {"OPENBLAS_CORETYPE": "Haswell"}
    return json.loads(
        subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=RESULTS.parent)
    )


def functions() -> Iterator[Row]:
    for name, sizes, calls in scaling.cases():
        yield {"name": name, "sizes": sizes, "seconds": [race({name: call}, 0.5)[0][name] for call in calls]}


def measure(command: str, out: str) -> Row:
    start, peak = time.perf_counter(), 0
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "discfilt_lib", *command.split(), "--out", out],
        cwd=Path(out).parent,
    )
    while process.poll() is None:
        with suppress(psutil.Error):  # a worker may end while it is being measured
            family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.25)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return {"seconds": time.perf_counter() - start, "gigabytes": peak / 1e9}


def commands() -> Iterator[Row]:
    """The second builds into the first one's folder, and so runs one chapter."""
    with tempfile.TemporaryDirectory() as scratch:
        for command, out in (
            ("book", "book"),
            ("book -p gabor_phase sine", "book"),
            ("run eigenfilters", "7"),
            ("run gabor", "8"),
            ("run gabor -p criterion lda --figures svg", "own"),
            ("sweep gabor -p patch_size 21,33", "sweep"),
        ):
            yield {"command": command} | measure(command, f"{scratch}/{out}")


def detector() -> Iterator[Row]:
    """Training on 20 photos of the can, with its held-out test; then detecting in those photos."""
    with tempfile.TemporaryDirectory() as scratch:
        known = split_in_time(load_annotations("can"), most=(20, 1))[0]
        known[["image", "part", "x", "y", "visible"]].to_csv(f"{scratch}/labels.csv", index=False)
        Path(scratch, "photos").mkdir()
        for image in set(known.image):
            shutil.copy(image, f"{scratch}/photos")
        for command, out in (
            ("train labels.csv", "upright"),
            ("train labels.csv -p angles any", "any"),
            ("detect upright photos", "found"),
            ("detect any photos", "found"),
            ("evaluate upright labels.csv", "graded"),
            ("evaluate upright can", "graded"),
        ):
            yield {"command": f"{command} --out {out}"} | measure(command, f"{scratch}/{out}")


def chapters() -> Iterator[Row]:
    """Each chapter that reads data, on about ten times its usual amount."""
    with tempfile.TemporaryDirectory() as scratch:
        labels = f"dataset {scaling.many_photos(Path(scratch), 1420)}"
        larger = {
            2: "matching_corners 400",
            3: "edge_dataset bsds500 -p edge_images 15",
            4: "region_dataset camvid -p region_images 120",
        }
        sizes = {2: "400 corners a photo", 3: "15 photos of BSDS500", 4: "120 frames of CamVid"}
        for number in range(2, 12):
            views = " -p views 200" * (number in (6, 7, 8, 9))
            timing = measure(f"run {number} -p {larger.get(number, labels)}{views}", f"{scratch}/{number}")
            yield {
                "chapter": number,
                "size": sizes.get(number, "1,420 photos" + ", 200 views" * bool(views)),
            } | timing


def machine() -> str:
    info = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    model = found[1] if (found := re.search(r"model name\s*: (.+)", info)) else platform.processor()
    vectors = " with AVX-512" * ("avx512f" in info)
    versions = f"Python {platform.python_version()}, NumPy {np.__version__}, OpenCV {cv2.__version__}"
    return f"{cpu_count()} cores of {model}{vectors}; {versions}"


if __name__ == "__main__":
    sections = {
        "peers": peers,
        "avx2": avx2,
        "functions": functions,
        "commands": commands,
        "detector": detector,
        "chapters": chapters,
    }
    for section in sys.argv[1:] or sections:
        rows = []
        for row in sections[section]():
            rows.append(json.loads(json.dumps(row), parse_float=lambda text: float(f"{float(text):.3g}")))
            print(rows[-1], flush=True)
        results = json.loads(RESULTS.read_text("utf-8")) | {"machine": machine(), section: rows}
        RESULTS.write_text(json.dumps(results, indent=1, ensure_ascii=False) + "\n", "utf-8")
