"""The constraints that settings declare, worded as scikit-learn words its own."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from numbers import Integral, Real
from typing import Any


@dataclass(frozen=True)
class Constraint:
    words: str
    holds: Callable[[Any], bool]


POSITIVE = Constraint("a number above 0", lambda value: isinstance(value, Real) and 0 < float(value) < inf)
NOT_NEGATIVE = Constraint("a number from 0", lambda value: value == 0 or POSITIVE.holds(value))
SHARE = Constraint("above 0 and at most 1", lambda value: POSITIVE.holds(value) and value <= 1)
BOOLEAN = Constraint("True or False", lambda value: value in (True, False))


def at_least(least: int) -> Constraint:
    return Constraint(
        f"a whole number from {least}", lambda value: isinstance(value, Integral) and int(value) >= least
    )


def one_of(*words: str) -> Constraint:
    return Constraint(f"one of {words}", lambda value: isinstance(value, str) and value in words)


def or_none(constraint: Constraint) -> Constraint:
    return Constraint(f"{constraint.words}, or None", lambda value: value is None or constraint.holds(value))


def list_of(constraint: Constraint) -> Constraint:
    def holds(values: Any) -> bool:
        is_list = hasattr(values, "__len__") and not isinstance(values, str)
        return is_list and len(values) > 0 and all(map(constraint.holds, values))

    return Constraint(f"a list of values, each {constraint.words}", holds)


def check(caller: str, constraint: Constraint, **settings: object) -> None:
    """Hold the arguments of a function to a constraint."""
    for name, value in settings.items():
        if not constraint.holds(value):
            raise ValueError(f"The {name!r} parameter of {caller} must be {constraint.words}. Got {value!r}.")


def check_settings(model: object, **constraints: Constraint) -> None:
    """Hold each of a model's attributes to its constraint."""
    for name, constraint in constraints.items():
        check(type(model).__name__, constraint, **{name: getattr(model, name)})
