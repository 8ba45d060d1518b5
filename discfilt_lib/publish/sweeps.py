"""Run a chapter for every combination of some parameters' values, and plot what changes."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from math import prod
from pathlib import Path
from threading import Semaphore
from typing import Any

import matplotlib.style
import pandas as pd
from joblib import Parallel, cpu_count, delayed

from ..datasets.preflight import prepare
from ..hashing import value_hash
from ..io.tables import to_csv
from ..plots.styles import STYLE_SHEET
from ..plots.sweeps import sweep_figure
from .book import Job, make_chapter
from .chapters import Value, find_chapter, parameters_of, parse_parameters, read_chapters, with_values
from .execute import MOST_AT_ONCE
from .folder import UNFINISHED, publishing, retract
from .pages import plain_page

MOST_RUNS = 1000
SWEPT = ".discfilt-swept.json"  # the pages of the runs that sweeps made here, which alone they may remove
_RUNNING = Semaphore(MOST_AT_ONCE)


def _folder(values: Mapping[str, Value]) -> str:
    words = re.sub(
        r"[^\w.]+", "-", "-".join(f"{name}-{value}" for name, value in values.items()), flags=re.ASCII
    )
    return f"runs/{words[:60]}-{value_hash(values)[:6]}"


def _run(
    name: str, values: dict[str, Value], out: Path, fresh: bool, cores: int, files: Path
) -> dict[str, Any]:
    """One run's row. It gives up if the sweep's unfinished ``files`` go, which even a cluster can see."""
    folder = out / _folder(values)
    page = f"{_folder(values)}/{name}.html"
    job = Job(
        {name: with_values(read_chapters()[name], values)},
        prepare,
        fresh,
        cores=cores,
        is_wanted=files.exists,
        alone=True,
    )
    row: dict[str, Any] = dict(values)
    which = ", ".join(f"{key} {value}" for key, value in values.items())
    try:
        is_whole = (out / page).is_file() and (folder / "results.json").is_file()
        reused = is_whole and not any(folder.glob(f"{UNFINISHED}*")) and job.reusable(folder)
        if not reused:
            with _RUNNING:
                make_chapter(folder, job)
        for title, numbers in json.loads((folder / "results.json").read_text("utf-8"))["headline"].items():
            row |= zip((title, f"{title}, low", f"{title}, high"), [*numbers, None, None])
    except (ValueError, OSError) as error:
        if files.exists():
            print(f"Failed {which}: {error}", file=sys.stderr)
        return row | {"page": "", "error": str(error)}
    print(f"{'Reused' if reused else 'Finished'} {which}", file=sys.stderr)
    return row | {"page": page, "error": ""}


def _gather_trials(out: Path, runs: Sequence[dict[str, Value]], into: Path) -> None:
    """Join the runs' trials, if the chapter has any, each under its run's values."""
    tables = []
    for values in runs:
        if (path := out / _folder(values) / "trials.csv").is_file():
            trials = pd.read_csv(path, keep_default_na=False)
            tables.append(pd.DataFrame(values, trials.index).join(trials, suffixes=(" (parameter)", "")))
    if tables:
        (into / "trials.csv").write_text(to_csv(pd.concat(tables), None), "utf-8-sig")


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """On an interrupt joblib abandons its threads, so wait for them to clear up."""
    try:
        yield
    except KeyboardInterrupt:
        print("Stopping. Finished runs are kept, and the same sweep will go on from them.", file=sys.stderr)
        for _ in range(MOST_AT_ONCE):  # once we hold every place, no run is left
            _RUNNING.acquire()
        _RUNNING.release(MOST_AT_ONCE)
        raise


def sweep(
    chapter: str, grid: Mapping[str, Sequence[Any]], out: str | Path, fresh: bool = False
) -> pd.DataFrame:
    """Run a chapter for every combination of values, as ``discfilt sweep`` does.

    Writes ``sweep.csv``, ``trials.csv``, a page ``index.html``, and each run under ``runs/``. A run that is
    already there and still current is reused unless ``fresh``. Runs go through joblib, whose
    workers must all see ``out``.

    Returns
    -------
    DataFrame
        A row for each run: its values, its headline numbers with their intervals, its ``page``, and
        the ``error`` if it failed. If all fail, that is a `ValueError`.
    """
    notebooks = read_chapters()
    out = Path(out).absolute()
    name = find_chapter(str(chapter), list(notebooks))
    if not grid or not 1 <= prod(map(len, grid.values())) <= MOST_RUNS:
        raise ValueError(
            f"a sweep needs some parameter's values, such as -p patch_size 21,33, for 1 to {MOST_RUNS} runs"
        )
    declared = parameters_of(notebooks[name])
    parsed = (parse_parameters(zip(grid, map(str, texts)), declared) for texts in product(*grid.values()))
    runs = {_folder(values): values for values in parsed}
    at_once = min(cpu_count(), MOST_AT_ONCE, len(runs))
    with (
        _stopping_cleanly(),
        publishing(out, "sweep", ["index.html", "sweep.csv", "sweep.png", "trials.csv"]) as files,
    ):
        cores = cpu_count() // at_once
        jobs = (delayed(_run)(name, values, out, fresh, cores, files) for values in runs.values())
        rows = Parallel(at_once, prefer="threads")(jobs)
        table = pd.DataFrame(rows)
        failed = table.error != ""
        if failed.all():
            raise ValueError(f"no run finished, so {out} keeps what it had")
        headlines = [title for title in table if f"{title}, low" in table]
        numbers = [column for column in table if column not in (*grid, "page", "error")]
        table = table.astype(dict.fromkeys(numbers, float))[[*grid, *numbers, "page", "error"]]
        (files / "sweep.csv").write_text(to_csv(table, None), "utf-8-sig")
        _gather_trials(out, [values for values, error in zip(runs.values(), table.error) if not error], files)
        changing = [title for title in headlines if table[title].nunique() > 1 or sum(~failed) == 1]
        if changing:
            varied = [key for key in grid if table[key].nunique() > 1] or list(grid)[:1]
            with matplotlib.style.context(["default", STYLE_SHEET]):
                sweep_figure(table[~failed], varied, changing).savefig(files / "sweep.png")
        page = plain_page(
            "sweep.html",
            title=f"A sweep of {name}",
            names=list(grid),
            headlines=headlines,
            rows=rows,
            plotted=bool(changing),
        )
        (files / "index.html").write_text(page, "utf-8")
        pages = set(table.page[~failed])
        earlier = set(json.loads((out / SWEPT).read_text()) if (out / SWEPT).is_file() else [])
        unwanted = set() if failed.any() else earlier - pages  # a typing slip must not cost the earlier runs
        (files / SWEPT).write_text(json.dumps(sorted((earlier | pages) - unwanted)))
    for gone in map(Path, sorted(unwanted)):
        print(f"Removing {gone.parent}, which is no part of this sweep", file=sys.stderr)
        retract(out / gone.parent, f"run {gone.stem}")
    return table
