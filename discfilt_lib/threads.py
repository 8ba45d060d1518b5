"""Spend cores on whole tiles, poses and trials: the matrices within one are too small to share out."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)  # finding the libraries takes milliseconds
_cores = cache(cpu_count)


def single_threaded_blas() -> Any:
    """A context in which matrix products stay on the calling thread."""
    return _controller().limit(limits=1, user_api="blas")


def in_threads[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map over one thread a core, but few enough that each may hold a large photo. Nested calls add none."""
    if threading.current_thread().name.startswith(__name__):
        return list(map(work, items))
    with single_threaded_blas(), ThreadPoolExecutor(min(_cores(), 4), __name__) as pool:
        return list(pool.map(work, items))
