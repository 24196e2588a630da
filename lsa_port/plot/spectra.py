"""The singular values, and what they say about k."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from lsa_port.core.checks import check_count, refusal
from lsa_port.plot.style import (
    as_typed,
    axes_or_new,
    colours,
    draw_k_line,
    frame,
    legend_above,
    whole_ticks,
)
from lsa_port.space import LSASpace, curvature, knee_candidates
from lsa_port.space.dimensions import check_singular_values

_PANEL_HEIGHTS = (5, 2)


def spectrum(
    space: LSASpace | ArrayLike,
    ax: Axes | None = None,
    *,
    most: int | None = None,
    marks: Mapping[str, int] | None = None,
) -> Axes:
    """Draw the singular values with the space's k and the prominent knees, and their curvature.

    Parameters
    ----------
    space
        A space, or singular values, such as ``space.sk`` or the result of `whole_spectrum`.
    ax
        Where to draw. The curvature takes its lower part. By default, in a new pyplot figure.
    most
        How many values to draw, as far as they are known. By default twice a space's k, and
        at least 30; or all that are given.
    marks
        Name → a value of k to point out.

    Returns
    -------
    matplotlib.axes.Axes
        The panel of the curvature.

    Examples
    --------
    >>> panel = lp.plot.spectrum(lp.lsa(lp.example("ship"), 2))
    >>> panel.figure.savefig("spectrum.png")
    """
    if isinstance(space, LSASpace):
        values, k = space.spectrum[: _values_to_draw(space, most)], space.k
    else:
        values, k = check_singular_values(space)[: check_count("most", most, also=(None,))], None
    ax = axes_or_new(ax)
    tones = colours(ax)
    positions = np.arange(1, len(values) + 1)
    (curve,) = ax.plot(positions, values, color=tones.term, **_line_style(len(values)))
    ax.set_ylim(bottom=0)
    _frame_over_k(ax, "Singular value")
    ax.set_xlabel("")
    ax.tick_params(labelbottom=False)

    panel, bend = _panel_below(ax), curvature(values)
    panel.plot(bend.index, bend, color=tones.accent, linewidth=1.2)
    panel.axhline(0, color=tones.muted, linewidth=0.6, zorder=1)
    _frame_over_k(panel, "Curvature")
    panel.yaxis.set_major_locator(MaxNLocator(3))
    ax.figure.align_ylabels([ax, panel])

    entries = {"singular value": curve}
    knees = knee_candidates(values, prominent=True)
    if knees:
        ring: dict[str, Any] = {"ms": 8, "mfc": "none", "mec": tones.document, "mew": 1.4}
        (rings,) = ax.plot(knees, values[np.array(knees) - 1], "o", **ring)
        panel.plot(knees, bend[knees], "o", clip_on=False, **ring)
        noun = "knees" if len(knees) > 1 else "knee"
        entries[f"{noun}: {', '.join(map(str, knees))}"] = rings
        # The first values bend so sharply that they would flatten the dips.
        depth = -bend[knees].min()
        panel.set_ylim(-1.3 * depth, min(panel.get_ylim()[1], 2.5 * depth))
    else:
        entries["no prominent knee"] = Line2D([], [], linestyle="none")
    if k is not None and k <= len(values):
        entries[f"k = {k}"] = draw_k_line(ax, k)
        draw_k_line(panel, k)
    _draw_marks(ax, {name: at for name, at in (marks or {}).items() if at <= len(values)}, values)
    legend_above(ax, entries)
    return panel


def share_kept(space: LSASpace, ax: Axes | None = None, *, most: int | None = None) -> None:
    """Draw the share of the matrix's sum of squares that each k keeps.

    Parameters
    ----------
    space
        The space whose values are drawn.
    ax
        Where to draw. By default, in a new pyplot figure.
    most
        The last k to draw, as far as the values are known. By default twice k, and at least 30.
    """
    if not isinstance(space, LSASpace):
        raise refusal("space", space, "the space itself, which knows the size of its whole matrix")
    shares = space.share_kept().iloc[: _values_to_draw(space, most)]
    ax = axes_or_new(ax)
    ax.plot(shares.index, shares, color=colours(ax).query, **_line_style(len(shares)))
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(PercentFormatter(xmax=1))
    _frame_over_k(ax, "Share kept")
    if space.k <= len(shares):
        draw_k_line(ax, space.k)


def move_k(ax: Axes, k: int) -> None:
    """Move the line at k in a drawn figure, which is far quicker than drawing anew.

    Parameters
    ----------
    ax
        The Axes that `spectrum`, `share_kept`, `score_curve` or `wcss_curve` drew on.
    k
        Where the line goes.
    """
    for panel in ax.get_shared_x_axes().get_siblings(ax):
        for line in panel.lines:
            if line.get_gid() == "k":
                line.set_xdata([k, k])
    key = ax.get_legend()
    if key is not None:
        for text in key.get_texts():
            if text.get_gid() == "k":
                text.set_text(f"k = {k}")


def _panel_below(ax: Axes) -> Axes:
    """New Axes with the same x, in room that is taken from ``ax``."""
    like: dict[str, Any] = {"sharex": ax, "facecolor": ax.get_facecolor()}
    cell = ax.get_subplotspec()
    if cell is not None:
        parts = cell.subgridspec(2, 1, height_ratios=_PANEL_HEIGHTS, hspace=0.06)
        ax.set_subplotspec(parts[0])
        return ax.figure.add_subplot(parts[1], **like)
    lower, _, upper = ax.get_position().splity(0.27, 0.3)
    ax.set_position(upper)
    return ax.figure.add_axes(lower.bounds, **like)


def _draw_marks(ax: Axes, marks: Mapping[str, int], values: np.ndarray) -> None:
    tone = colours(ax).muted
    # Each name has a height of its own, so that marks at one k stay readable.
    backing = {"facecolor": ax.get_facecolor(), "edgecolor": "none", "alpha": 0.85, "pad": 0.5}
    for level, (name, k) in enumerate(marks.items()):
        side = 1 if k < 0.8 * len(values) else -1
        is_below_curve = values[k - 1] > 0.6 * values[0]
        ax.axvline(k, color=tone, linewidth=0.9, linestyle=":")
        ax.annotate(
            f"{name} {k}",
            (k, 0 if is_below_curve else 1),
            xycoords=ax.get_xaxis_transform(),
            xytext=(0.4 * side, 0.4 + 1.2 * level if is_below_curve else -1.2 * (level + 1)),
            textcoords="offset fontsize",
            ha="left" if side > 0 else "right",
            color=tone,
            fontsize="small",
            bbox=backing,
            **as_typed(),
        )


def _values_to_draw(space: LSASpace, most: int | None) -> int:
    return check_count("most", most, also=(None,)) or max(2 * space.k, 30)


def _line_style(count: int) -> dict[str, Any]:
    return {"marker": "o" if count <= 60 else "", "markersize": 4, "linewidth": 1.8}


def _frame_over_k(ax: Axes, y_label: str) -> None:
    frame(ax, "Dimensions (k)", y_label)
    whole_ticks(ax)
    ax.grid(axis="y", color=colours(ax).grid)
