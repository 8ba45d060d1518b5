"""An IPython extension that starts the trials' workers, while the chapter's own imports use only one core."""

import gc
import os
from importlib import import_module
from typing import Any

from joblib import Parallel, cpu_count, delayed


def _import_trials() -> None:
    if os.name == "posix":
        os.nice(5)  # the chapter's first cells need no workers, so they should not wait for these imports
    gc.disable()  # imports leave little garbage, and what they make need never be searched again
    import_module("discfilt_lib.datasets.objects")
    import_module("discfilt_lib.parts.trials")
    gc.freeze()
    gc.enable()


def load_ipython_extension(shell: Any) -> None:
    # With the settings of `run_trials`, or joblib would start others. Dropping the generator would stop them.
    workers = Parallel(-1, max_nbytes=None, return_as="generator")
    shell.warming = workers(delayed(_import_trials)() for _ in range(cpu_count()))
