"""Similarities between words or texts, and the coherence of a text."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize

from lsa_port.plot.heat import heat_map
from lsa_port.plot.style import axes_or_new, colours, frame, legend_above, whole_ticks
from lsa_port.space import Coherence


def similarity_map(cosines: pd.DataFrame | pd.Series, ax: Axes | None = None) -> None:
    """Draw cosines as a heat map, on a fixed scale from −1 to 1.

    Parameters
    ----------
    cosines
        A table from `similarity`.
    ax
        Where to draw. By default, in a new pyplot figure.
    """
    ax = axes_or_new(ax)
    tones, table = colours(ax), pd.DataFrame(cosines)
    if table.index.nlevels > 1:
        table.index = table.index.map(" ~ ".join)
    heat_map(table, ax, largest=1)
    shades = LinearSegmentedColormap.from_list("", [tones.document, ax.get_facecolor(), tones.term])
    scale = ScalarMappable(Normalize(-1, 1), shades)
    key = ax.figure.colorbar(scale, ax.inset_axes((1.03, 0.2, 0.025, 0.6)), ticks=[-1, 0, 1])
    key.set_label("Cosine", color=tones.ink)
    key.ax.tick_params(colors=tones.muted, labelsize="small", length=0)
    key.ax.spines[:].set_color(tones.grid)


def coherence_trace(result: Coherence, ax: Axes | None = None) -> None:
    """Draw each sentence's cosine with the one before and with the rest.

    A dip marks a new subject.

    Parameters
    ----------
    result
        The result of `coherence`.
    ax
        Where to draw. By default, in a new pyplot figure.
    """
    ax = axes_or_new(ax)
    tones, table = colours(ax), result.sentences
    size = 5 if len(table) <= 60 else 0
    entries = {}
    for column, name, colour, form, width in (
        ("to_previous", "previous sentence", tones.term, "o-", 1.8),
        ("to_rest", "rest of the text", tones.accent, "s-", 0.9),
    ):
        known = table[column].dropna()
        (entries[name],) = ax.plot(known.index, known, form, color=colour, ms=size, lw=width)
    entries["previous sentence"].set_zorder(3)
    frame(ax, "Sentence", "Cosine")
    lowest = np.nanmin(table[["to_previous", "to_rest"]].to_numpy(), initial=0)
    ax.set(xlim=(0.5, len(table) + 0.5), ylim=(lowest - 0.04, 1.04))
    whole_ticks(ax)
    if result.overall is None:
        centre: dict[str, Any] = {"ha": "center", "va": "center", "transform": ax.transAxes}
        ax.text(
            0.5, 0.5, "Coherence needs two sentences\nwith known words.", c=tones.muted, **centre
        )
        return
    ax.grid(axis="y", color=tones.grid)
    entries[f"overall {result.overall:.2f}"] = ax.axhline(
        result.overall, c=tones.ink, lw=1, ls="--"
    )
    legend_above(ax, entries)
