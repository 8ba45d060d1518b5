"""Run chapters with papermill, several at a time."""

import logging
import os
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from joblib import cpu_count
from nbformat import NotebookNode
from tqdm import tqdm

from .chapters import Value, short_name, values_of
from .kernels import kernel, kill
from .reuse import inputs_of

Prepare = Callable[[dict[str, dict[str, Value]], str], None]
MOST_AT_ONCE = 4
THREAD_LIMITS = ("LOKY_MAX_CPU_COUNT", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
# These start first, so that no core is left idle at the end.
SLOWEST = (
    "across_objects",
    "public_benchmarks",
    "beyond_the_paper",
    "detection",
    "region_labelling",
    "differential_invariants",
    "edge_detection",
    "gabor",
    "eigenfilters",
)


def _tidy(notebook: NotebookNode) -> NotebookNode:
    """Drop the times, paths and versions that a run leaves behind."""
    notebook.metadata.pop("papermill", None)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        for key in ("papermill", "execution", *([] if cell.metadata.get("tags") else ["tags"])):
            cell.metadata.pop(key, None)
    return notebook


@dataclass(frozen=True)
class Run:
    """An executed chapter, the fingerprints of what it read, and the files that it saved."""

    notebook: NotebookNode
    inputs: dict[str, str] | None
    saved: dict[str, bytes]


def _run_cells(name: str, notebook: NotebookNode, **options: object) -> NotebookNode:
    import papermill  # late, so that the kernel starts meanwhile

    try:
        return _tidy(papermill.execute_notebook(deepcopy(notebook), None, progress_bar=False, **options))
    except papermill.PapermillExecutionError as error:
        cause = error.evalue if error.ename == "ValueError" else f"{error.ename}: {error.evalue}"
        raise ValueError(f"chapter {name} failed in cell {error.exec_count}: {cause}") from None
    except RuntimeError as error:
        raise ValueError(f"chapter {name} failed, perhaps for lack of memory: {error}") from None


def _execute(
    name: str,
    notebook: NotebookNode,
    env: dict[str, str],
    is_wanted: Callable[[], bool],
    bar: tqdm,
    start: float,
) -> Run:
    def step(**_: object) -> None:
        if not is_wanted():
            raise InterruptedError
        bar.update()

    # A socket's path may have only about a hundred characters.
    short = "/tmp" if os.name == "posix" and len(os.fsencode(tempfile.gettempdir())) > 50 else None
    with tempfile.TemporaryDirectory(dir=short, ignore_cleanup_errors=True) as scratch:
        out = Path(scratch, "out")
        trace = Path(scratch, "trace")
        out.mkdir()
        env = env | {"DISCFILT_OUT": str(out), "DISCFILT_TRACE": str(trace)}
        with kernel(scratch, env, is_wanted) as manager:
            done = _run_cells(name, notebook, km=manager, on_cell_executed=step)
            kill(manager)  # now, so that the shutdown has nothing to wait for
            read = [
                path
                for path in os.fsdecode(trace.read_bytes()).split("\0")
                if not path.startswith((scratch, env.get("DISCFILT_SHARED", scratch)))
            ]
            return Run(done, inputs_of(read, start), {path.name: path.read_bytes() for path in out.iterdir()})


def run_chapters(
    notebooks: Mapping[str, NotebookNode],
    prepare: Prepare,
    cores: int | None = None,
    is_wanted: Callable[[], bool] = lambda: True,
    variables: Mapping[str, str] | None = None,
) -> dict[str, Run]:
    """Execute copies of the notebooks. Given a number of ``cores``, use only those, and show no progress.

    First ``prepare`` is given each one's values, and a folder that they will share. The work fails soon
    after ``is_wanted`` turns false. ``variables`` are added to their environment.
    """
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    at_once = max(1, min(cores or cpu_count(), MOST_AT_ONCE, len(notebooks)))
    env = {**os.environ, **(variables or {})}
    order = sorted(notebooks, key=lambda name: [short_name(name) != slow for slow in SLOWEST])
    cells = sum(cell.cell_type == "code" for notebook in notebooks.values() for cell in notebook.cells)
    stopped = Event()
    done = {}
    start = time.time()

    def threads(name: str) -> dict[str, str]:
        sharers = 1 if short_name(name) == SLOWEST[0] else at_once  # it outlasts all the others
        return dict.fromkeys(THREAD_LIMITS, str(max(1, (cores or cpu_count()) // sharers)))

    def goes_on() -> bool:
        return not stopped.is_set() and is_wanted()

    with tempfile.TemporaryDirectory() as shared, ThreadPoolExecutor(at_once) as pool:
        prepare({name: values_of(notebook) for name, notebook in notebooks.items()}, shared)
        env |= {"DISCFILT_SHARED": shared} if len(order) > 1 or any(Path(shared).iterdir()) else {}
        bar = tqdm(total=cells, desc="Running", unit="cell", disable=bool(cores or not cells) or None)
        jobs = {
            pool.submit(_execute, name, notebooks[name], threads(name) | env, goes_on, bar, start): name
            for name in order
        }
        try:
            for job in as_completed(jobs):
                done[jobs[job]] = job.result()
                if not cores:
                    bar.write(f"[{len(done)}/{len(jobs)}] {jobs[job]}", sys.stderr)
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)
            bar.close()
    return {name: done[name] for name in notebooks}
