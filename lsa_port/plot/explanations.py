"""How the query that explains a class grows."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from lsa_port.learn.explaining import Explanation
from lsa_port.linalg import unit_rows
from lsa_port.plot.maps import Map, space_map
from lsa_port.plot.style import (
    as_typed,
    axes_or_new,
    colours,
    figure_name,
    frame,
    legend_above,
    size_in_points,
    slant,
)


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
