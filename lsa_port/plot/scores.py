"""The scores of terms, of classifiers, and of the query that explains a class as it grows."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, PercentFormatter

from lsa_port.core.checks import check_choice, check_count
from lsa_port.learn.evaluation import MEASURES
from lsa_port.learn.explaining import Explanation
from lsa_port.learn.selection import SELECTIONS
from lsa_port.learn.term_scores import critical_values
from lsa_port.linalg import top_n, unit_rows
from lsa_port.plot.maps import Map, space_map
from lsa_port.plot.style import (
    as_typed,
    axes_or_new,
    colours,
    draw_k_line,
    figure_name,
    frame,
    legend_above,
    size_in_points,
    slant,
)

_TITLES = {
    "chi_square": "χ²",
    "mutual_information": "Mutual information (bits)",
    "document_frequency": "Documents of the class",
    "occurrences": "Occurrences in the class",
    "tf_idf": "tf-idf in the class",
    "accuracy": "Accuracy",
    "micro_f": "Micro-averaged F₁",
    "macro_f": "Macro-averaged F₁",
    "terms": "Terms kept",
    "k": "Dimensions (k)",
}
_CRITICAL_LINES = {0.01: ":", 0.001: "--"}
# A line that is nearer to 0 than this share of the axis would merge with the frame.
_NEAREST_TO_AXIS = 0.04


def term_scores(
    table: pd.DataFrame, ax: Axes | None = None, *, by: str = "chi_square", top: int = 20
) -> pd.Index:
    """Draw bars for a class's best terms, coloured by direction.

    Lines mark the critical values of χ² at .01 and .001, unless the bars dwarf them.

    Parameters
    ----------
    table
        The result of `term_table`.
    ax
        Where to draw. By default, in a new pyplot figure.
    by
        The column to rank by: any ``method`` of `select_terms`.
    top
        How many terms to draw.

    Returns
    -------
    pandas.Index
        The terms. The one at position i is drawn at y = i.
    """
    check_choice("by", by, SELECTIONS)
    check_count("top", top)
    ax = axes_or_new(ax)
    tones = colours(ax)
    best = table.iloc[top_n(table[by].to_numpy(float), top)]
    kinds = {
        1: (tones.term, "more often in the class"),
        -1: (tones.document, "less often"),
        0: (tones.muted, "as often"),
    }
    ax.barh(range(len(best)), best[by], 0.72, color=[kinds[way][0] for way in best["direction"]])
    frame(ax, _TITLES[by], "")
    ax.set_yticks(range(len(best)), map(figure_name, best.index), color=tones.ink, **as_typed())
    ax.tick_params(axis="y", length=0)
    ax.set(xlim=(0, None), ylim=(len(best) - 0.4, -0.6))
    ax.grid(axis="x", color=tones.grid)
    shown = [kind for way, kind in kinds.items() if (best["direction"] == way).any()]
    marks: dict[str, Artist] = {name: Patch(color=colour) for colour, name in shown}
    if by == "chi_square":
        marks.update(_draw_critical_values(ax, best[by]))
    # The legend is a column at the right, so that a narrow figure keeps its room for the bars.
    legend_above(ax, marks, loc="lower right", bbox_to_anchor=(1, 1), ncols=1, handlelength=1)
    return best.index


def score_curve(
    curves: pd.DataFrame | Mapping[str, pd.DataFrame],
    ax: Axes | None = None,
    *,
    measure: str = "accuracy",
    k: int | None = None,
) -> None:
    """Draw a classifier's score against the number of terms or dimensions.

    A band shows one standard deviation, and a ring marks each curve's best point.

    Parameters
    ----------
    curves
        The result of `Experiment.curve`, or several by name.
    ax
        Where to draw. By default, in a new pyplot figure.
    measure
        "accuracy", "micro_f" or "macro_f".
    k
        A number of terms or dimensions to mark with a line.
    """
    check_choice("measure", measure, MEASURES)
    named = {"": curves} if isinstance(curves, pd.DataFrame) else curves
    ax = axes_or_new(ax)
    tones, lines, over = colours(ax), [], "terms"
    for number, curve in enumerate(named.values()):
        colour = tones.class_style(number)[0] if len(named) > 1 else tones.term
        x, y, spread = curve.index, curve[measure], curve[f"{measure}_sd"]
        low, high = np.clip([y - spread, y + spread], 0, 1)
        ax.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
        lines += ax.plot(x, y, color=colour, marker="osD^v"[number % 5], markersize=4, lw=1.8)
        ax.plot(y.idxmax(), y.max(), "o", markersize=10, mfc="none", mec=colour, mew=1.2)
        over = x.name
    if k is not None:
        draw_k_line(ax, k)
    ax.set_xscale("log")
    ax.xaxis.set_major_locator(LogLocator(subs=_ticks_in_a_decade(ax)))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:,.0f}" if x % 1 == 0 else ""))
    ax.xaxis.set_minor_formatter(NullFormatter())
    frame(ax, _TITLES[over], _TITLES[measure])
    ax.tick_params(which="minor", length=0)
    ax.grid(axis="y", color=tones.grid)
    if not isinstance(curves, pd.DataFrame):
        legend_above(ax, dict(zip(named, lines, strict=True)))


def explanation_steps(explanation: Explanation, ax: Axes | None = None) -> None:
    """Draw the R-precision after each term, on held-out documents too, and that of chance.

    Parameters
    ----------
    explanation
        The result of `explain_class`.
    ax
        Where to draw. By default, in a new pyplot figure.
    """
    ax = axes_or_new(ax)
    tones, table = colours(ax), explanation.table
    steps = np.arange(1, len(table) + 1)
    entries = {}
    for column, name, colour, form in (
        ("r_precision", "training", tones.term, "o-"),
        ("held_out", "held out", tones.accent, "s-"),
    ):
        if column in table:
            (entries[name],) = ax.plot(steps, table[column], form, c=colour, ms=5, clip_on=False)
    entries["chance"] = ax.axhline(explanation.chance, color=tones.muted, lw=1, ls="--")

    frame(ax, "Term added", f"R-precision for {figure_name(explanation.label)}")
    names = [figure_name(term, 18) for term in explanation.terms]
    names[1:] = [f"+ {name}" for name in names[1:]]
    is_crowded = 6 * len(names) * max(map(len, names), default=0) > size_in_points(ax)[0]
    ax.set_xticks(steps, names, color=tones.ink, **as_typed(), **(slant(35) if is_crowded else {}))
    ax.set(xlim=(0.5, max(len(steps), 1) + 0.5), ylim=(0, 1))
    ax.yaxis.set_major_formatter(PercentFormatter(xmax=1))
    ax.grid(axis="y", color=tones.grid)
    legend_above(ax, entries)


def explanation_map(
    explanation: Explanation, ax: Axes | None = None, *, dims: tuple[int, int] | None = None
) -> Map:
    """Draw a class among the other documents, with its query's terms and path.

    All are at unit length.

    Parameters
    ----------
    explanation
        The result of `explain_class`.
    ax
        Where to draw. By default, in a new pyplot figure.
    dims
        Two dimensions, counted from 0. By default those on which the class stands out most.

    Returns
    -------
    Map
        What was drawn.
    """
    space, steps = explanation.space, explanation.steps
    inside = space.docs.isin(explanation.members)
    if dims is None:
        rows = space.doc_coordinates(unit_length=True).to_numpy()
        gaps = np.abs(rows[inside].mean(axis=0) - rows.mean(axis=0))
        dims = tuple(sorted(np.argsort(-gaps, kind="stable")[:2].tolist()))
    labels = [explanation.label if is_inside else None for is_inside in inside]
    ax = axes_or_new(ax)
    drawn = space_map(
        space,
        ax,
        dims=dims,
        terms=False,
        labels=labels,
        unlabelled="others",
        unit_length=True,
        most_names=0,
    )
    drawn.mark(terms=explanation.terms)
    if steps:
        path = unit_rows(np.array([step.point for step in steps]))[:, list(dims)]
        colour = colours(ax).query
        ax.plot(*path.T, color=colour, marker="o", markersize=4, linewidth=1.6, zorder=4.6)
        ax.plot(*path[-1], color=colour, marker="^", markersize=12, zorder=4.7)
    return drawn


def _draw_critical_values(ax: Axes, scores: pd.Series) -> dict[str, Artist]:
    """The lines for bars of χ², with their entries in the legend."""
    entries: dict[str, Artist] = {}
    critical = critical_values()
    for p, dashes in _CRITICAL_LINES.items():
        if _NEAREST_TO_AXIS < critical[p] / ax.get_xlim()[1] < 1:
            line = ax.axvline(critical[p], color=colours(ax).ink, linewidth=1, linestyle=dashes)
            entries[f"{critical[p]:.2f}: p = {p:g}"] = line
    if len(scores) and scores.min() > critical[0.001]:
        entries["all have p < 0.001"] = Patch(visible=False)
    return entries


def _ticks_in_a_decade(ax: Axes) -> tuple[int, ...]:
    decades = np.ptp(np.log10(ax.get_xlim()))
    if decades > 2.5:
        return (1,)
    return (1, 2, 5) if decades > 1 else tuple(range(1, 10))
