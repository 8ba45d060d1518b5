"""Put the paper's trials into words and tables. Every comparison here is computed."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ..parts.claims import BASES, CLAIM_NAMES, CLASSIFIERS, METHODS
from ..parts.scores import Trials
from ..stats import OUTCOMES
from .markup import listing, number, with_interval
from .prose import keep_trials, record, say, table

FEWEST_RANKS = 5  # with fewer, even a perfect order comes by chance once in twenty-four
SETS = {"Worst set": 0, "Median set": 0.5, "Best set": 1}
TITLES = {
    "discriminant": "Discriminant",
    "all": "All at once",
    "search": "Searched set",
    "brightness": "Brightness",
}


def summary(trials: Trials, measure: str = "auc") -> pd.DataFrame:
    """Each method's mean "auc" or balanced "accuracy", with a row for each classifier."""
    rows: dict[str, dict[str, float]] = {}
    for (classifier, method), own in trials.table.groupby(["classifier", "method"], sort=False):
        row = rows.setdefault(CLASSIFIERS.get(classifier, classifier), {})
        if method == "single":
            row |= zip(SETS, own.groupby("filter_set")[measure].mean().quantile([*SETS.values()]))
        else:
            row[TITLES.get(method, method)] = own[measure].mean()
    return pd.DataFrame.from_dict(rows, "index").rename_axis("Classifier")


def report_areas(trials: Trials) -> None:
    """The table of AUC and balanced accuracy, beside chance."""
    areas = summary(trials)
    accuracies = summary(trials, "accuracy")
    views = trials.views.mean()
    both = pd.concat([areas.T.add_prefix("AUC, "), accuracies.T.add_prefix("Accuracy, ")], axis=1)
    both.loc["Chance"] = np.repeat([*trials.chance.values()], len(areas))
    table(
        both.rename({"Discriminant": "Mixture", "All at once": "All sets pooled"}).rename_axis(index="Method")
    )
    say(f"""These are means over {len(trials.alphas)} trials, with {views:.0f} views of a part on average.
    *Accuracy* is balanced: every class counts the same. *Brightness* is the mean of the patch's middle,
    one number with no filter at all. *Chance* is the most that a model can score without looking
    at the patch.""")
    headline: dict[str, Any] = {}
    for key in trials.classifiers:
        name = CLASSIFIERS.get(key, key)
        for method in ("discriminant", *trials.criteria):
            title = "the mixture" if method == "discriminant" else method
            headline[f"AUC of {title} ({name})"] = trials.interval(classifier=key, method=method)
    headline |= {
        "AUC of the best single set (Gaussian)": [areas["Best set"]["Gaussian"]],
        "AUC of all at once (Gaussian)": trials.interval(classifier="gaussian", method="all"),
        "Accuracy of the mixture (Gaussian)": trials.interval(
            "accuracy", classifier="gaussian", method="discriminant"
        ),
        "Chance AUC": [trials.chance["auc"]],
        "Views drawn of a part, on average": [views],
    }
    record(
        auc=areas.to_dict("index"),
        accuracy=accuracies.to_dict("index"),
        chance=trials.chance,
        headline=headline,
    )
    keep_trials(trials.table)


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


def verdict_in_words(row: Mapping[Any, Any]) -> str:
    """The outcome of a row of `judge` or `pool_claims`, with whether it survives Holm's correction."""
    if not row["beats_chance"]:
        return "no verdict: neither side clearly beats chance"
    if row["outcome"] == OUTCOMES[2]:
        return row["outcome"]
    return f"{row['outcome']} ({'survives' if row['holm'] else 'does not survive'} Holm's correction)"


def report_verdicts(judged: pd.DataFrame) -> None:
    """A table of verdicts, which says when a test restates another, and when a rival is below chance."""
    rows = []
    for row in judged.to_dict("records"):
        again = " (a restatement)" if row["restates"] else ""
        is_sunk = row["beats_chance"] and row[f"rival_{row['measure']}"] < row["chance"]
        rows.append(
            {
                "Claim": f"{CLAIM_NAMES.get(row['claim'], row['claim'])}{again}: {row['test']}",
                "Δ (95% interval)": with_interval(row["delta"], row["low"], row["high"]),
                "Needs": region(row["lower"], row["upper"]),
                "Verdict": verdict_in_words(row) + ("; the baseline is below chance" if is_sunk else ""),
            }
        )
    table(pd.DataFrame(rows), index=False)


def by_claim(rows: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """Each claim's outcome in a phrase, from its tests. Where they differ, it says which gave what.

    A † marks a verdict that does not survive Holm's correction.
    """
    tests = pd.DataFrame(rows)
    phrases = {}
    names = {
        "basis": tests.basis.map(BASES),
        "classifier": tests.classifier.replace(CLASSIFIERS),
        "rival": "against " + tests.rival.map(METHODS | {"discriminant": "the mixture with neighbours"}),
        "lower": np.where(np.isfinite(tests.lower.astype(float)), "comparable", "below"),
    }
    is_frail = (tests.outcome != OUTCOMES[2]) & ~tests.holm
    words = tests.outcome.mask(is_frail, tests.outcome + " †")
    for claim, own in pd.DataFrame(names).assign(outcome=words).groupby(tests.claim, sort=False):
        varied = [key for key in names if own[key].nunique() > 1]
        if len(varied) == 2:  # a basis on which both classifiers agree is named once
            agreed = own.groupby("basis").outcome.transform("nunique") == 1
            label = own.basis.where(agreed, own.basis + " (" + own.classifier + ")")
        else:
            label = own[varied[0]] if varied else own.basis
        groups = {word: listing(which.unique()) for word, which in label.groupby(own.outcome, sort=False)}
        phrases[claim] = "; ".join(
            f"**{word}**: {which}" if len(groups) > 1 else f"**{word}**" for word, which in groups.items()
        )
    return phrases
