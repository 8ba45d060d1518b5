"""Sentences, tables and results that the run computes, so that none can go stale."""

import inspect
import json
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from pandas.api.types import is_float, is_numeric_dtype
from tqdm import tqdm

from ..checks import (
    check,
    one_of,
)
from ..io.tables import to_csv
from ..sources import RESULT_MIME, source_root
from ..stats import OUTCOMES, Score, bootstrap, outcome
from .markup import number, plain, with_interval

FEWEST_IMAGES = 5


def say(text: str) -> None:
    """Show Markdown as part of the chapter's prose. Pass users' text through `plain` first."""
    display({"text/markdown": inspect.cleandoc(text)}, raw=True)


def say_if(holds: object, text: str, otherwise: str) -> None:
    """Say what a result means if the condition that makes it true ``holds``, and else only its numbers.

    A stored chapter with an unmet condition fails the tests.
    """
    say(text if holds else otherwise)
    if not holds:
        record(unmet=inspect.cleandoc(text))


def table(frame: pd.DataFrame, spec: str | Mapping[str, str] = ".3f", index: bool = True) -> None:
    """Show a table. ``spec`` formats floats, in all columns or by column; other cells stay text."""
    if index:
        frame = frame.rename_axis([name or " " for name in frame.index.names]).reset_index()

    def cell(column: str, value: Any) -> str:
        if not is_float(value):
            return plain(value)
        form = spec if isinstance(spec, str) else spec.get(column, ".3f")
        return "–" if pd.isna(value) else number(value, form)

    rows = [[plain(column) for column in frame]]
    rows.append(["--:" if is_numeric_dtype(kind) else ":--" for kind in frame.dtypes])
    rows += [[cell(*pair) for pair in zip(frame.columns, row)] for row in frame.itertuples(index=False)]
    say("\n".join(f"| {' | '.join(row)} |" for row in rows))


def record(**results: Any) -> None:
    """Store values for ``results.json`` and for the pages that quote them. Floats keep 3 decimals."""
    text = json.dumps(results, default=lambda value: value.tolist())
    rounded = json.loads(text, parse_float=lambda x: round(float(x), 3) + 0.0, parse_constant=lambda _: None)
    display({RESULT_MIME: rounded}, raw=True)


def save(name: str, text: str) -> None:
    """Write a file that the run produces: into the command's ``--out`` folder, else the current one."""
    (Path(os.environ.get("DISCFILT_OUT", "")) / name).write_text(text, "utf-8-sig")  # the mark tells Excel


def keep_trials(trials: pd.DataFrame) -> None:
    """Write a chapter's table of trials as ``trials.csv``, if it is run alone by a command."""
    if os.environ.get("DISCFILT_ALONE"):
        save("trials.csv", to_csv(trials, None))


def verdict(claim: str, test: str, evidence: str, outcome: str | bool) -> None:
    """State one test of a claim such as "L1", and record it for the verdicts page.

    ``outcome`` is one of `OUTCOMES`, or whether the claim held. ``test`` and ``evidence`` are Markdown.
    """
    if not isinstance(outcome, str):
        outcome = OUTCOMES[0] if outcome else OUTCOMES[1]
    check("verdict", one_of(*OUTCOMES), outcome=outcome)
    link = f"The lecture's claim ([{claim}](../book/verdicts.md#the-lecture))"
    say(f"> **{link}: {outcome}.** *Tested:* {test}. *Found:* {evidence}.")
    record(verdicts=[{"claim": claim, "test": test, "evidence": evidence, "outcome": outcome}])


def verdict_on_gain(
    claim: str, test: str, score: Score, first: np.ndarray, second: np.ndarray, seed: int = 0
) -> None:
    """State whether the per-image counts ``first`` sum to a higher score than ``second``."""
    gain = bootstrap(score, first, second, seed)
    count = len(first)
    if np.isnan(gain[0]):
        verdict(claim, test, "not measurable", "inconclusive")
    elif count < FEWEST_IMAGES:
        say(
            f"*Tested:* {test}. The difference is {number(gain[0], '+.3f')}, on too few images for a verdict."
        )
    else:
        rough = ", so few that it is only a rough guide" if count < 10 else ""
        verdict(claim, test, f"{with_interval(*gain)} over {count} test images{rough}", outcome(*gain[1:]))


def progress[Item](items: Iterable[Item], label: str) -> Iterable[Item]:
    """Show a long loop's progress: on the terminal under a command, so that the page stays clean."""
    return tqdm(items, label, file=sys.__stderr__ if "DISCFILT_OUT" in os.environ else None, leave=False)


def benchmark_results(name: str) -> Any:
    """The committed results of a script in ``benchmarks/``, such as "dinov2"."""
    return json.loads((source_root() / "benchmarks" / f"{name}.json").read_text("utf-8"))
