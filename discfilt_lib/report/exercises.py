"""Tell a student whether the function that they wrote is right. It runs in browsers too, on NumPy alone."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any

import numpy as np

Case = tuple[tuple[Any, ...], Any, Mapping[str, Any]]


def _same(answer: Any, expected: Any) -> bool:
    try:
        is_close = np.allclose(answer, expected, atol=1e-3, equal_nan=True)
        return is_close and np.shape(answer) == np.shape(expected)
    except TypeError, ValueError:
        return False


def _plainly(answer: Any) -> str:
    try:
        return str(np.round(answer, 3).tolist())
    except TypeError, ValueError:
        return str(answer)


def check(function: Callable[..., Any], cases: Sequence[Case]) -> None:
    """Try a function, and print whether it is right. It never raises, so a notebook runs on.

    Each case is the arguments, with lists passed as arrays; the right answer, to three decimals; and the
    usual wrong answers, by the hint that each deserves.
    """
    for arguments, expected, mistakes in cases:
        spelt = (f"np.array({given})" if isinstance(given, list) else repr(given) for given in arguments)
        call = f"{function.__name__}({', '.join(spelt)})"
        try:
            answer = function(
                *(np.array(a, float) if isinstance(a, list) else deepcopy(a) for a in arguments)
            )
        except Exception as error:  # a student's code may fail in any way
            print(f"Not yet: {call} raised {type(error).__name__}: {error}")
            return
        if answer is None or answer is ...:
            print(f"Not written yet: {function.__name__} returns nothing.")
            return
        if not _same(answer, expected):
            print(f"Not yet: {call} should give {expected}, but gave {_plainly(answer)}.")
            for hint, wrong in mistakes.items():
                if _same(answer, wrong):
                    print(f"Hint: {hint}")
            return
    print(f"Right: {function.__name__} passes all {len(cases)} cases.")
