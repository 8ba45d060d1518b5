"""Figures of the paper's trials: ROC curves, weights, and differences with their intervals."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..discriminant import fix_signs
from ..parts.claims import CLASSIFIERS
from ..parts.roc import FALSE_ALARM_RATES
from ..parts.trials import Trials
from .styles import COLOURS, PALETTE, page_wide, style

OUTCOME_STYLES = {
    "replicates": (PALETTE[2], "o"),
    "inconclusive": (PALETTE[7], "D"),
    "does not replicate": (PALETTE[1], "X"),
}


def plot_band(
    ax: Axes, x: Sequence[float] | np.ndarray, runs: np.ndarray, method: str, label: str, marker: bool = False
) -> None:
    """The mean of (trials, points) values, in a band that holds the middle 80% of trials."""
    ax.fill_between(x, *np.quantile(runs, (0.1, 0.9), axis=0), color=COLOURS[method], alpha=0.18, lw=0)
    ax.plot(x, runs.mean(axis=0), label=label, **style(method, marker))


def roc_panel(ax: Axes, trials: Trials, classifier: str, rival: str, title: str = "") -> None:
    """The discriminant filter's ROC curve against each "single" set's, or against "all" sets at once."""
    if rival == "single":
        curves = trials.roc(classifier=classifier, method="single")
        means = curves.reshape(len(trials.alphas), -1, curves.shape[1]).mean(axis=0)
        lines = ax.plot(FALSE_ALARM_RATES, means.T, lw=1, **style("single"))
        lines[0].set_label("each single set")
    else:
        plot_band(
            ax, FALSE_ALARM_RATES, trials.roc(classifier=classifier, method="all"), "all", "all sets at once"
        )
    ours = trials.roc(classifier=classifier, method="discriminant")
    plot_band(ax, FALSE_ALARM_RATES, ours, "discriminant", "discriminant filter")
    ax.set(xlabel="False alarm rate", ylabel="Detection rate", xlim=(0, 1), ylim=(0, 1.01), title=title)
    ax.legend(loc="lower right")


def roc_pair(trials: Trials, classifier: str) -> None:
    """The paper's layout: single sets on the left, and all sets at once on the right."""
    _, axes = plt.subplots(1, 2, figsize=page_wide(3.4))
    for ax, rival in zip(axes, ("single", "all")):
        roc_panel(ax, trials, classifier, rival)


def aligned_alphas(trials: Trials) -> np.ndarray:
    """The trials' weights, each with the arbitrary sign that agrees with their main direction."""
    main = fix_signs(np.linalg.svd(trials.alphas, full_matrices=False)[2][0])
    return trials.alphas * np.where(trials.alphas @ main < 0, -1, 1)[:, None]


def plot_alphas(ax: Axes, trials: Trials, widths: Sequence[float]) -> None:
    """The learned weight of each set against its width."""
    ax.axhline(0, color="0.8", lw=0.8, linestyle="-")
    plot_band(ax, widths, aligned_alphas(trials), "discriminant", "mean over trials", marker=True)
    ax.set(xlabel="Width $\\sigma$ (half-widths of the patch)", ylabel="Weight $\\alpha_j$")


def plot_ratios(trials: Trials) -> None:
    """Test AUC against the training criterion, for each set and for the discriminant filter."""
    _, axes = plt.subplots(1, 2, figsize=page_wide(3))
    for ax, (classifier, name) in zip(axes, CLASSIFIERS.items()):
        ours = trials.auc(classifier=classifier, method="discriminant").mean()
        ax.plot(
            trials.set_ratios.mean(axis=0),
            trials.single_sets(classifier),
            "o",
            color=COLOURS["single"],
            label="single sets",
        )
        ax.plot(
            trials.ratios.mean(), ours, "*", color=COLOURS["discriminant"], ms=12, label="discriminant filter"
        )
        ax.set(xlabel="Criterion $R$ on training patches", ylabel="Test AUC", title=f"Classifier: {name}")
    axes[0].figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)


def plot_claims(judged: pd.DataFrame) -> None:
    """Each test's difference and interval, over a bar that shades where the claim holds."""
    figure, ax = plt.subplots(figsize=page_wide(1.1 + 0.42 * len(judged)))
    ends = np.r_[judged.low, judged.high, judged.delta, -0.04, 0.04]
    left = ends.min() - 0.01
    right = ends.max() + 0.01
    places = np.arange(len(judged))
    starts = judged.lower.clip(lower=left)
    ax.barh(
        places,
        judged.upper.clip(upper=right) - starts,
        0.7,
        starts,
        color="#DCEFE8",
        label="claim holds here",
    )
    for outcome, (colour, marker) in OUTCOME_STYLES.items():
        if len(rows := judged[chosen := (judged.outcome == outcome).to_numpy()]):
            ax.hlines(places[chosen], rows.low, rows.high, color=colour)
            ax.plot(rows.delta, places[chosen], marker, color=colour, ms=6.5, label=outcome)
    ax.axvline(0, color="0.4", lw=0.7, linestyle="-")
    ax.set_yticks(
        places,
        [
            f"{row.claim}: {row.test}".replace(" − ", "\n− ").replace("discriminant", "mixture")
            for row in judged.itertuples()
        ],
    )
    ax.set(
        xlim=(left, right), ylim=(len(judged) - 0.4, -0.6), xlabel="Difference in AUC, with its 95% interval"
    )
    figure.legend(loc="outside lower center", ncols=4)
