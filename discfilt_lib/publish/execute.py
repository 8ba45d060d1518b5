"""Run chapters with papermill, several at a time."""

import logging
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from joblib import cpu_count
from jupyter_client.asynchronous import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from nbformat import NotebookNode
from tqdm import tqdm

from .chapters import Value, parameters_of, short_name, values_of
from .reuse import inputs_of

Prepare = Callable[[dict[str, dict[str, Value]], str], None]
MOST_AT_ONCE = 4
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)
_KERNEL_OPTIONS = (
    "--IPKernelApp.capture_fd_output=False",  # so that a chapter's progress reaches the terminal
    "--HistoryManager.enabled=False",
    "--IPKernelApp.exec_lines=__import__('gc').set_threshold(20_000, 50)",  # collecting less often is faster
    "--ext=discfilt_lib.publish.tracing",
)
# Else glibc hands each freed array back to the system, and the next one waits for fresh pages.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}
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


class _Client(AsyncKernelClient):
    """Gives the kernel its first imports during the greeting, which ends in a fixed pause."""

    def kernel_info(self, **options: Any) -> Any:
        request = super().kernel_info(**options)
        self.execute("__import__('pandas')", silent=True)
        return request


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


def _execute(
    name: str, notebook: NotebookNode, env: dict[str, str], step: Callable[..., None], start: float
) -> Run:
    # A socket's path may have only about a hundred characters.
    short = "/tmp" if os.name == "posix" and len(os.fsencode(tempfile.gettempdir())) > 50 else None
    with tempfile.TemporaryDirectory(dir=short) as scratch:
        out, trace = Path(scratch, "out"), Path(scratch, "trace")
        out.mkdir()
        manager = KernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),  # this Python, whatever else is registered
            client_factory=_Client,
            **({"transport": "ipc", "ip": f"{scratch}/kernel"} if os.name == "posix" else {}),
        )
        # The user's own profiles and start-up files stay out.
        own = {"IPYTHONDIR": scratch, "MATPLOTLIBRC": os.devnull, "PYTHONSTARTUP": "", "MPLBACKEND": "agg"}
        own |= {"DISCFILT_OUT": str(out), "DISCFILT_TRACE": str(trace), "TMPDIR": scratch}
        has_workers = "trials" in parameters_of(notebook) and env["LOKY_MAX_CPU_COUNT"] != "1"
        warming = ["--ext=discfilt_lib.publish.warming"] * has_workers
        manager.start_kernel(env=env | own, extra_arguments=[*_KERNEL_OPTIONS, *warming])
        import papermill  # while the kernel starts

        try:
            options = {"km": manager, "on_cell_executed": step, "progress_bar": False}
            done = _tidy(papermill.execute_notebook(deepcopy(notebook), None, **options))
            manager.signal_kernel(_KILL)  # now, so that the shutdown below has nothing to wait for
            read = [
                path
                for path in os.fsdecode(trace.read_bytes()).split("\0")
                if not path.startswith((scratch, env.get("DISCFILT_SHARED", scratch)))
            ]
            return Run(done, inputs_of(read, start), {path.name: path.read_bytes() for path in out.iterdir()})
        except papermill.PapermillExecutionError as error:
            cause = error.evalue if error.ename == "ValueError" else f"{error.ename}: {error.evalue}"
            raise ValueError(f"chapter {name} failed in cell {error.exec_count}: {cause}") from None
        except RuntimeError as error:
            raise ValueError(f"chapter {name} failed, perhaps for lack of memory: {error}") from None
        finally:
            manager.shutdown_kernel(now=True)


def run_chapters(
    notebooks: Mapping[str, NotebookNode], prepare: Prepare, cores: int | None = None
) -> dict[str, Run]:
    """Execute copies of the notebooks. Given a number of ``cores``, use only those, and show no progress.

    First ``prepare`` is given each one's values, and a folder that they will share.
    """
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    at_once = max(1, min(cores or cpu_count(), MOST_AT_ONCE, len(notebooks)))
    each = str(max(1, (cores or cpu_count()) // at_once))
    threads = dict.fromkeys(("LOKY_MAX_CPU_COUNT", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), each)
    env = threads | _KEEP_MEMORY | dict(os.environ)
    order = sorted(notebooks, key=lambda name: [short_name(name) != slow for slow in SLOWEST])
    cells = sum(cell.cell_type == "code" for notebook in notebooks.values() for cell in notebook.cells)
    stopped, done, start = Event(), {}, time.time()

    def step(**_: object) -> None:
        if stopped.is_set():
            raise InterruptedError
        bar.update()

    with tempfile.TemporaryDirectory() as shared, ThreadPoolExecutor(at_once) as pool:
        prepare({name: values_of(notebook) for name, notebook in notebooks.items()}, shared)
        env |= {"DISCFILT_SHARED": shared} if len(order) > 1 or any(Path(shared).iterdir()) else {}
        bar = tqdm(total=cells, desc="Running", unit="cell", disable=bool(cores or not cells) or None)
        jobs = {pool.submit(_execute, name, notebooks[name], env, step, start): name for name in order}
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
