"""Judge tests on one object's trials, and pool them over scenes."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields

import numpy as np
import pandas as pd
from scipy import stats

from ..stats import OUTCOMES, corrected_interval, outcome, pool, survive_holm
from .claims import CLAIMS, CLASSIFIERS, Test
from .scores import Trials

PAIR = ["basis", "classifier", "method", "rival", "rival_classifier", "measure"]  # one comparison
FROM_SINGLES = ("best", "middle", "mean")
INCONCLUSIVE = OUTCOMES[2]


def tests_for(results: Mapping[str, Trials]) -> list[Test]:
    """The paper's claims; and whether any other criterion or classifier that was run beats the paper's."""
    tests = list(CLAIMS)
    for basis, trials in results.items():
        for name in trials.classifiers:
            for criterion in trials.criteria:
                tests.append(Test("Criterion", basis, name, "discriminant", name, 0, method=criterion))
            if name not in CLASSIFIERS:
                tests.append(Test("P1", basis, name, "best", name, CLAIMS[0].lower))
                tests += [
                    Test("Classifier", basis, name, "discriminant", papers, 0) for papers in CLASSIFIERS
                ]
    return tests


def _was_run(test: Test, trials: Trials) -> bool:
    methods = set(trials.table.method)
    methods.update(FROM_SINGLES if "single" in methods else ())
    return {test.method, test.rival} <= methods and {test.classifier, test.rival_classifier} <= {
        *trials.classifiers
    }


def _scores(trials: Trials, classifier: str, method: str, measure: str) -> np.ndarray:
    """A method's score in each trial. The best set is picked in hindsight, by its mean test score."""
    if method not in FROM_SINGLES or method in set(trials.table.method):
        return trials.values(measure, classifier=classifier, method=method)
    sets = trials.by_set(classifier, measure)
    if method == "mean":
        return sets.mean(axis=1)
    return sets[:, sets.mean(axis=0).argmax() if method == "best" else sets.shape[1] // 2]


def _decide(table: pd.DataFrame, freedom: pd.Series) -> pd.DataFrame:
    """Add each row's ``outcome``, the claim that it ``restates``, and whether it survives ``holm``."""
    words = [outcome(row.low, row.high, row.lower, row.upper) for row in table.itertuples()]
    table["outcome"] = np.where(table.beats_chance, words, INCONCLUSIVE)
    is_repeat = table.duplicated(PAIR)
    table["restates"] = table.groupby(PAIR).claim.transform("first").where(is_repeat, "")

    room = np.minimum(abs(table.delta - table.lower), abs(table.delta - table.upper))
    t = (room / (table.high - table.delta) * stats.t.ppf(0.975, freedom)).fillna(0)
    pairs = table.groupby(PAIR, sort=False).ngroup()
    survives = []
    for row, pair in pairs.items():  # a restatement is tried in the place of the claim that it restates
        family = t[~is_repeat].to_numpy(copy=True)
        family[pair] = t[row]
        survives.append(survive_holm(family, freedom[~is_repeat])[pair])
    table["holm"] = (table.outcome != INCONCLUSIVE) & np.array(survives)
    return table


def judge(results: Mapping[str, Trials], tests: Sequence[Test] | None = None) -> pd.DataFrame:
    """One row for each of the ``tests`` whose methods were run, on one object; by default, `tests_for` them.

    A row has the difference ``delta``, its interval ``low`` to ``high``, and each side's ``auc`` and
    ``accuracy``. Unless one side ``beats_chance``, its ``outcome`` is inconclusive. A pair of methods counts
    once: a later test of it ``restates`` a claim. ``holm`` says if a verdict survives Holm's correction.
    """
    rows = []
    for test in tests_for(results) if tests is None else tests:
        trials = results.get(test.basis)
        if not trials or not _was_run(test, trials):
            continue
        row = asdict(test) | {"test": str(test), "chance": trials.chance[test.measure]}
        sides = {"": (test.classifier, test.method), "rival_": (test.rival_classifier, test.rival)}
        for prefix, side in sides.items():
            row |= {prefix + measure: _scores(trials, *side, measure).mean() for measure in trials.chance}
        ours, theirs = (_scores(trials, *side, test.measure) for side in sides.values())
        row |= zip(
            ("delta", "low", "high"), np.clip(corrected_interval(ours - theirs, trials.test_share), -1, 1)
        )
        surest = max(corrected_interval(side, trials.test_share)[1] for side in (ours, theirs))
        rows.append(row | {"beats_chance": surest > trials.chance[test.measure], "trials": len(ours)})
    table = pd.DataFrame(rows)
    return _decide(table, table.trials - 1) if rows else table


def pool_claims(judged: pd.DataFrame) -> pd.DataFrame:
    """Pool the rows of `judge` for many objects, which have a ``scene`` column, with the scene as the unit.

    The columns are those of `judge` and `stats.pool`; ``error_ratio``, the geometric mean of 1 − AUC over
    the rival's; and ``below_chance``, the objects on which the rival scores less than a blind model can.
    Chance is tested on the pool as a whole, so no object is dropped.
    """
    keys = [*(field.name for field in fields(Test)), "test"]
    rows = []
    for values, objects in judged.groupby(keys, sort=False):
        row = dict(zip(keys, values)) | pool(objects.delta, objects.scene)
        levels = objects.groupby("scene")[["auc", "accuracy", "rival_auc", "rival_accuracy", "chance"]]
        row |= levels.mean().mean().to_dict()
        ours = objects[row["measure"]]
        theirs = objects[f"rival_{row['measure']}"]
        row["beats_chance"] = any(
            pool(side - objects.chance, objects.scene)["low"] > 0 for side in (ours, theirs)
        )
        row["below_chance"] = int(np.sum(theirs < objects.chance))
        errors = np.log((1 - objects[["auc", "rival_auc"]]).clip(1e-4))
        ratio = pool(errors.auc - errors.rival_auc, objects.scene)
        ends = np.exp([ratio["delta"], ratio["low"], ratio["high"]])
        rows.append(row | dict(zip(("error_ratio", "error_ratio_low", "error_ratio_high"), ends)))
    table = pd.DataFrame(rows)
    return _decide(table, table.scenes - 1)
