"""Put a reader's own basis, criterion and classifier through a chapter's experiment."""

import inspect
import re
import traceback
from collections.abc import Mapping
from typing import Any

from ..own_code import import_pieces
from ..parts.claims import contrasts_for
from ..parts.patches import Parts
from ..parts.trials import run_trials
from ..parts.verdicts import judge, tests_for
from .claims import report_verdicts, summary
from .markup import plain
from .prose import record, say, table


def with_own(protocol: Mapping[str, Any], criterion: str, classifier: str) -> dict[str, Any]:
    """The keywords of `paper_protocol`, with the criteria and classifiers that two parameters name."""
    classifiers = import_pieces("classifier", classifier) | protocol["classifiers"]
    in_order = {name: classifiers[name] for name in (*protocol["classifiers"], *classifiers)}
    return {**protocol, "criteria": import_pieces("criterion", criterion), "classifiers": in_order}


def report_own_basis(name: str, like: str, parts: Parts, protocol: Mapping[str, Any]) -> None:
    """Run the basis "module:Class", and judge it by Q1 to Q3 and by the claims about the basis ``like``."""
    [basis] = import_pieces("basis", name).values()
    try:
        trials = run_trials(parts, basis, **{**protocol, "methods": (*protocol["methods"], "search")})
    except Exception as error:  # the reader's code may fail in any way
        file = re.escape(str(getattr(inspect.getmodule(basis), "__file__", None)))
        places = re.findall(rf'"{file}", line \d+', "".join(traceback.format_exception(error)))
        raise ValueError(" at ".join([f"the basis {name} raised {error!r}", *places[-1:]])) from error
    judged = judge({like: trials}, [*tests_for({like: trials}), *contrasts_for(like)]).assign(basis=name)
    say(f"Here is your basis, {plain(name)}, under the same protocol and tests.")
    table(summary(trials))
    report_verdicts(judged)
    record(
        own_basis={
            "name": name,
            "auc": summary(trials).to_dict("index"),
            "claims": judged.to_dict("records"),
        },
        headline={
            "AUC of your mixture (Gaussian)": trials.interval(classifier="gaussian", method="discriminant")
        },
    )
