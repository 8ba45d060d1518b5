"""Figures of the paper's trials: ROC curves, weights, and differences with their intervals."""

from collections.abc import Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from ..discriminant import fix_signs
from ..parts.claims import CLASSIFIERS, METHODS
from ..parts.roc import FALSE_ALARM_RATES
from ..parts.trials import Trials
from .styles import COLOURS, PALETTE, literal, page_wide, style


def draw_chance(ax: Axes, level: float, vertical: bool = False) -> None:
    """A line at the most that a model can score without looking at the patch."""
    draw = ax.axvline if vertical else ax.axhline
    draw(level, color="0.35", lw=0.9, linestyle=(0, (1, 2)), label="chance")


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
            ax, FALSE_ALARM_RATES, trials.roc(classifier=classifier, method="all"), "all", "all sets pooled"
        )
    ours = trials.roc(classifier=classifier, method="discriminant")
    plot_band(ax, FALSE_ALARM_RATES, ours, "discriminant", "discriminant filter")
    others = [(classifier, name, METHODS.get(name, name)) for name in trials.criteria]
    others += [(name, "discriminant", name) for name in trials.classifiers if name not in CLASSIFIERS]
    for (model, method, label), colour in zip(others, cycle(PALETTE[2:7])):
        curve = trials.roc(classifier=model, method=method).mean(axis=0)
        ax.plot(FALSE_ALARM_RATES, curve, "-.", color=colour, label=literal(label))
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
    [axes] = plt.subplots(1, len(trials.classifiers), figsize=page_wide(3), squeeze=False)[1]
    for ax, classifier in zip(axes, trials.classifiers):
        name = literal(CLASSIFIERS.get(classifier, classifier))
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
        for method, colour in zip(trials.criteria, cycle(PALETTE[2:7])):  # these have no R
            level = trials.auc(classifier=classifier, method=method).mean()
            ax.axhline(level, color=colour, linestyle="-.", label=literal(METHODS.get(method, method)))
        draw_chance(ax, trials.chance["auc"])
        ax.set(xlabel="Criterion $R$ on training patches", ylabel="Test AUC", title=f"Classifier: {name}")
    axes[0].figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
