"""Put the paper's trials into words and tables. Every comparison here is computed."""

import inspect
import re
import traceback
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ..own_code import import_basis
from ..parts.claims import BASES, CLAIMS, CLASSIFIERS, METHODS, contrasts_for
from ..parts.patches import Parts
from ..parts.trials import Trials, run_trials
from ..parts.verdicts import judge
from ..stats import OUTCOMES
from .markup import listing, number, plain, with_interval
from .prose import record, say, table

FEWEST_RANKS = 5  # with fewer, even a perfect order comes by chance once in twenty-four
_HEADLINES = {
    **{f"AUC of the mixture ({name})": (key, "discriminant") for key, name in CLASSIFIERS.items()},
    "AUC of all at once (Gaussian)": ("gaussian", "all"),
}


def summary(trials: Trials) -> pd.DataFrame:
    """Each arm's mean AUC, by classifier."""
    titles = {"all": "All at once", "search": "Searched set", "brightness": "Brightness"}
    arms = {arm: title for arm, title in titles.items() if arm in set(trials.table.method)}
    rows = {
        name: [
            trials.auc(classifier=classifier, method="discriminant").mean(),
            *np.quantile(trials.single_sets(classifier), (0, 0.5, 1)),
            *(trials.auc(classifier=classifier, method=arm).mean() for arm in arms),
        ]
        for classifier, name in CLASSIFIERS.items()
    }
    columns = ["Discriminant", "Worst set", "Median set", "Best set", *arms.values()]
    return pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("Classifier")


def report_areas(trials: Trials) -> None:
    """The table of areas, and where the discriminant filter ranks among the sets."""
    areas = summary(trials)
    views = trials.views.mean()
    table(areas)
    beaten = [np.sum(trials.single_sets(key) < areas.Discriminant[name]) for key, name in CLASSIFIERS.items()]
    say(f"""These are mean areas over {len(trials.alphas)} trials, with {views:.0f} views of a part
    on average. The discriminant filter scores above
    {beaten[0]} of the {trials.alphas.shape[1]} single sets with the Gaussian classifier, and above
    {beaten[1]} with neighbours. The last column is a baseline: the mean brightness of the patch's middle,
    one number with no filter at all.""")
    headline = {name: trials.interval(classifier=key, method=arm) for name, (key, arm) in _HEADLINES.items()}
    record(auc=areas.to_dict("index"), headline=headline | {"Views drawn of a part, on average": [views]})


def report_ratios(trials: Trials) -> None:
    """How well the criterion ranks the single sets."""
    ratios = trials.set_ratios.mean(axis=0)
    areas = [trials.single_sets(name) for name in CLASSIFIERS]
    if len(ratios) < FEWEST_RANKS:
        say("There are too few sets here to say whether $R$ ranks them as the test does.")
        return
    if not all(np.ptp(values) > 0 for values in (ratios, *areas)):
        say("The sets tie under at least one measure here, so their ranks cannot be compared.")
        return
    gaussian, neighbours = (stats.spearmanr(ratios, values).statistic for values in areas)
    if max(gaussian, neighbours) < -0.3:
        reading = "tends to rank them backwards"
    elif min(gaussian, neighbours) > 0.3:
        reading = f"is a {'good' if min(gaussian, neighbours) > 0.7 else 'rough'} guide"
    else:
        reading = "is no reliable guide to both at once"
    say(f"""Across the single sets, the rank correlation of $R$ with test AUC is {number(gaussian, "+.2f")}
    for the Gaussian and {number(neighbours, "+.2f")} for neighbours, so $R$ {reading}.
    Mixing takes $R$ from {ratios.max():.1f} for the set where it is highest to
    {trials.ratios.mean():.1f}.""")


def region(lower: float, upper: float) -> str:
    """Where a claim needs its difference to lie, in words."""
    if np.isinf(lower):
        return f"below {number(upper, 'g')}"
    return f"above {number(lower, 'g')}" if np.isinf(upper) else f"within ±{upper:.2f}"


def report_verdicts(judged: pd.DataFrame) -> None:
    """A table of verdicts, which says on which side a claim misses, and when a rival is below chance."""
    notes = np.where((judged.low >= judged.upper), ", in the mixture's favour", "")
    notes = notes + np.where(judged.rival_auc < 0.5, "; the rival is below chance", "")
    columns = {
        "Claim": judged.claim + ": " + judged.test.str.replace("discriminant", "mixture"),
        "Δ (95% interval)": [with_interval(*row) for row in judged[["delta", "low", "high"]].to_numpy()],
        "Needs": list(map(region, judged.lower, judged.upper)),
        "Verdict": judged.outcome + notes,
    }
    table(pd.DataFrame(columns), index=False)


def report_own_basis(name: str, like: str, parts: Parts, protocol: Mapping[str, Any]) -> None:
    """Run the basis "module:Class", and judge it by Q1 to Q3 and by the claims about the basis ``like``."""
    methods = {"methods": (*protocol["methods"], "search")}
    basis = import_basis(name)
    try:
        trials = run_trials(parts, basis, **{**protocol, **methods})
    except Exception as error:  # the reader's code may fail in any way
        file = re.escape(str(getattr(inspect.getmodule(basis), "__file__", None)))
        places = re.findall(rf'"{file}", line \d+', "".join(traceback.format_exception(error)))
        raise ValueError(" at ".join([f"the basis {name} raised {error!r}", *places[-1:]])) from error
    judged = judge({like: trials}, [*CLAIMS, *contrasts_for(like)]).assign(basis=name)
    areas = summary(trials)
    say(f"Here is your basis, {plain(name)}, under the same protocol and tests.")
    table(areas)
    report_verdicts(judged)
    record(
        own_basis={"name": name, "auc": areas.to_dict("index"), "claims": judged.to_dict("records")},
        headline={
            "AUC of your mixture (Gaussian)": trials.interval(classifier="gaussian", method="discriminant")
        },
    )


def by_claim(rows: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """Each claim's outcome in a phrase, from its tests. Where they differ, it says which gave what."""
    tests = pd.DataFrame(rows)
    phrases = {}
    names = {
        "basis": tests.basis.map(BASES),
        "classifier": tests.classifier.map(CLASSIFIERS),
        "rival": "against " + tests.rival.map(METHODS | {"discriminant": "the mixture with neighbours"}),
        "lower": np.where(np.isfinite(tests.lower.astype(float)), "comparable", "below"),
    }
    for claim, own in pd.DataFrame(names).assign(outcome=tests.outcome).groupby(tests.claim, sort=False):
        varied = [key for key in names if own[key].nunique() > 1]
        if len(varied) == 2:  # a basis on which both classifiers agree is named once
            agreed = own.groupby("basis").outcome.transform("nunique") == 1
            label = own.basis.where(agreed, own.basis + " (" + own.classifier + ")")
        else:
            label = own[varied[0]] if varied else own.basis
        groups = {
            word: listing(label[own.outcome == word].unique())
            for word in OUTCOMES
            if word in set(own.outcome)
        }
        phrases[claim] = "; ".join(
            f"**{word}**: {which}" if len(groups) > 1 else f"**{word}**" for word, which in groups.items()
        )
    return phrases
