"""A sweep's headline numbers against its parameters."""

import textwrap
from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from .styles import literal, page_wide


def sweep_figure(table: pd.DataFrame, names: Sequence[str], headlines: Sequence[str]) -> Figure:
    """A panel for each headline and parameter, with a line for each setting of the other parameters."""
    columns = len(names) if len(names) > 1 else min(2, len(headlines))
    rows = -(-len(names) * len(headlines) // columns)
    figure = Figure(figsize=page_wide(2.7 * rows))
    for number, (headline, name) in enumerate(((h, n) for h in headlines for n in names), 1):
        ax = figure.add_subplot(rows, columns, number)
        others = [other for other in names if other != name]
        is_scale = is_numeric_dtype(table[name]) and not is_bool_dtype(table[name])
        lines = list(table.groupby(others, sort=False)) if others else [((), table)]
        tried = pd.Index(table[name].unique())
        for place, (values, runs) in enumerate(lines):
            runs = runs.sort_values(name) if is_scale else runs
            beside = 0.5 * ((place + 0.5) / len(lines) - 0.5)  # so that bars do not hide each other
            x = runs[name] if is_scale else tried.get_indexer(pd.Index(runs[name])) + beside
            bars = [
                (sign * (runs[f"{headline}, {end}"] - runs[headline])).clip(0)
                for sign, end in ((-1, "low"), (1, "high"))
            ]
            label = literal(", ".join(f"{other} {str(value)[-16:]}" for other, value in zip(others, values)))
            ax.errorbar(
                x,
                runs[headline],
                bars,
                marker="o",
                capsize=3,
                label=label,
                lw=1.5 if is_scale else 0,
                elinewidth=1,
            )
            if headline.startswith("AUC") and "Chance AUC" in runs:
                ax.plot(x, runs["Chance AUC"], "_:", color="0.35", ms=14, label=None if place else "chance")
        if is_scale and 0 < 8 * tried.min() < tried.max():
            ax.set_xscale("log")
        if not is_scale:
            ax.set_xticks(range(len(tried)), [literal(str(value)[-16:]) for value in tried])
            ax.set_xlim(-0.5, len(tried) - 0.5)
        elif len(tried) < 8:
            ax.set_xticks(tried, [f"{value:.10g}" for value in tried])
            ax.minorticks_off()
        ax.set(xlabel=name, title=textwrap.fill(literal(headline), 90 // columns))
        if headline == headlines[0] and ax.get_legend_handles_labels()[0]:
            ax.legend(fontsize=7)
    return figure
