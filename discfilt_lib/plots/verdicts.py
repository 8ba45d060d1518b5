"""Differences between methods, with their intervals: from `judge`, or pooled by `pool_claims`."""

import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..parts.claims import CLAIM_NAMES, METHODS, basis_title
from ..parts.verdicts import PAIR, pool_claims
from .styles import COLOURS, PALETTE, literal, page_wide

OUTCOME_STYLES = {
    "replicates": (PALETTE[2], "o"),
    "inconclusive": (PALETTE[7], "D"),
    "does not replicate": (PALETTE[1], "X"),
}
HOLDS = "#DCEFE8"
MEASURE_TITLES = {"auc": "AUC", "accuracy": "Balanced accuracy"}


def _zero_line(ax: Axes) -> None:
    ax.axvline(0, color="0.4", lw=0.7, linestyle="-")


def plot_claims(judged: pd.DataFrame) -> None:
    """Each test's difference and interval, over a bar that shades where the claim holds."""
    figure, ax = plt.subplots(figsize=page_wide(1.1 + 0.42 * len(judged)))
    ends = np.r_[judged.low, judged.high, judged.delta, -0.04, 0.04]
    left = ends[np.isfinite(ends)].min() - 0.01
    right = ends[np.isfinite(ends)].max() + 0.01
    places = np.arange(len(judged))
    starts = judged.lower.clip(lower=left)
    ax.barh(
        places, judged.upper.clip(upper=right) - starts, 0.7, starts, color=HOLDS, label="claim holds here"
    )
    for outcome, (colour, marker) in OUTCOME_STYLES.items():
        chosen = (judged.outcome == outcome).to_numpy()
        if chosen.any():
            rows = judged[chosen]
            ax.hlines(places[chosen], rows.low.clip(left), rows.high.clip(upper=right), color=colour)
            ax.plot(rows.delta, places[chosen], marker, color=colour, ms=6.5, label=outcome)
    _zero_line(ax)
    names = judged.claim.replace(CLAIM_NAMES)
    if judged.basis.nunique() > 1:
        names = names + ", " + judged.basis.map(basis_title)
    ax.set_yticks(places, (names + "\n" + judged.test).map(literal), fontsize=9)
    ax.set(
        xlim=(left, right), ylim=(len(judged) - 0.4, -0.6), xlabel="Difference in AUC, with its 95% interval"
    )
    figure.legend(loc="outside lower center", ncols=4)


def plot_ladder(judged: pd.DataFrame) -> None:
    """Each method's lead over the search, from `against_search`'s tests; a panel a basis and measure."""
    bases = judged.basis.unique()
    measures = judged.measure.unique()
    names = judged.method.replace(METHODS)
    if judged.classifier.nunique() > 1:
        names = names + " (" + judged.classifier + ")"
    order = pd.Index(names.unique())
    size = page_wide(len(measures) * (0.9 + 0.36 * len(order)))
    figure = plt.figure(figsize=size)
    for panel, measure in zip(figure.subfigures(len(measures), squeeze=False).flat, measures):
        axes = panel.subplots(1, len(bases), sharex=True, sharey=True, squeeze=False)[0]
        for ax, basis in zip(axes, bases):
            chosen = (judged.basis == basis) & (judged.measure == measure)
            _zero_line(ax)
            for place, row in zip(order.get_indexer(names[chosen]), judged[chosen].itertuples()):
                colour = COLOURS.get(str(row.method), COLOURS["peer"])
                ax.plot([row.low, row.high], [place] * 2, "-", color=colour, lw=2)
                ax.plot(row.delta, place, "o", color=colour, ms=7)
            ax.set_title(textwrap.fill(literal(basis_title(basis)), 18))
            ax.locator_params("x", nbins=3)
        axes[0].set_yticks(range(len(order)), map(literal, order))
        axes[0].set_ylim(len(order) - 0.4, -0.6)
        panel.supxlabel(
            f"←  worse     {MEASURE_TITLES[measure]}, less that of a search     better  →", fontsize=10
        )


def plot_forest(judged: pd.DataFrame, columns: int = 4) -> None:
    """A panel for each comparison in rows of `judge` with a ``scene`` column: each scene, and their pool.

    The diamond spans the pool's 95% interval, and its thin line is where a new scene may fall.
    """
    judged = judged[judged.restates == ""]
    pooled = pool_claims(judged)
    scenes = list(judged.scene.unique())
    foot = len(scenes) + 0.5
    columns = min(columns, len(pooled))
    rows = -(-len(pooled) // columns)
    size = page_wide(rows * (1.3 + 0.17 * len(scenes)))
    figure, axes = plt.subplots(rows, columns, figsize=size, sharex=True, sharey=True, squeeze=False)
    for ax, (_, pool) in zip(axes.flat, pooled.iterrows()):
        objects = judged[(judged[PAIR] == pool[PAIR]).all(axis=1)]
        _zero_line(ax)
        ax.grid(axis="y", color="0.92")
        ax.axhline(foot - 0.9, color="0.5", lw=0.7, linestyle="-")
        ax.plot(
            objects.groupby("scene").delta.mean().reindex(scenes), range(len(scenes)), "o", color="0.25", ms=4
        )
        ax.plot([pool.new_low, pool.new_high], [foot] * 2, "-", color=COLOURS["discriminant"], lw=0.9)
        corners = [pool.low, pool.delta, pool.high, pool.delta]
        ax.fill(corners, foot + np.array([0, 0.6, 0, -0.6]), color=COLOURS["discriminant"])
        ax.set_title(literal(f"{basis_title(pool.basis)}\n{textwrap.fill(pool.test, 26)}"), fontsize=9)
        ax.locator_params("x", nbins=3)
    for ax in axes.flat[len(pooled) :]:
        ax.axis("off")
    axes[0, 0].set_yticks([*range(len(scenes)), foot], [*map(literal, scenes), "pooled"])
    axes[0, 0].set_ylim(foot + 1, -0.8)
    figure.supxlabel(f"Difference in {' or '.join(pooled.measure.map(MEASURE_TITLES).unique())}", fontsize=10)
