"""A small table of numbers as coloured cells."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from lsa_port.errors import LsaError
from lsa_port.matrix import TextMatrix
from lsa_port.plot.style import as_typed, axes_or_new, colours, figure_name

MAX_HEAT_MAP_SIZE = 100
_MOST_NAMED_TWICE = 10
_STRONG = 0.68
_SMALLEST_FONT = 4.5


def heat_map(
    table: pd.DataFrame | TextMatrix, ax: Axes | None = None, *, largest: float | None = None
) -> None:
    """Draw a small table, with positive cells in blue and negative ones in red.

    Parameters
    ----------
    table
        At most `MAX_HEAT_MAP_SIZE` rows and columns of numbers.
    ax
        Where to draw. By default, in a new pyplot figure.
    largest
        The magnitude from which a colour has its full strength. By default, the table's largest.
    """
    if not 0 < min(table.shape) <= max(table.shape) <= MAX_HEAT_MAP_SIZE:
        raise LsaError(
            f"A heat map has 1 to {MAX_HEAT_MAP_SIZE} rows and columns, and this table has "
            f"{table.shape[0]:,} × {table.shape[1]:,}. Draw a part of it."
        )
    table = table.to_pandas() if isinstance(table, TextMatrix) else table
    values = table.to_numpy(float)
    sizes = np.abs(np.nan_to_num(values))
    depth = np.minimum(sizes / (largest or sizes.max() or 1), 1)
    digits = 2 * bool((sizes % 1).any())
    texts = [["–" if np.isnan(x) else f"{x:z.{digits}f}" for x in row] for row in values]
    ax = axes_or_new(ax)
    coloured_cells(ax, depth, values >= 0, texts, table.index, table.columns)


def coloured_cells(
    ax: Axes,
    depth: np.ndarray,
    is_blue: np.ndarray,
    texts: list[list[str]],
    rows: Any,
    columns: Any,
) -> None:
    """Blue and red cells of a ``depth`` from 0 to 1, with their texts if those fit."""
    tones, ground = colours(ax), np.array(to_rgb(ax.get_facecolor()))
    hues = np.where(is_blue[..., None], to_rgb(tones.term), to_rgb(tones.document))
    ax.imshow(ground + depth[..., None] * (hues - ground), aspect="auto", interpolation="nearest")

    height, width = depth.shape
    down, across = ([figure_name(name, 24) for name in names] for names in (rows, columns))
    if down == across and width > _MOST_NAMED_TWICE:
        # Slanted names would take a third of the height.
        across = [str(number) for number in range(1, width + 1)]
        down = [f"{name}  {number}" for name, number in zip(down, across, strict=True)]
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    is_crowded = width * max(map(len, across)) > 60
    size = "small" if max(depth.shape) <= 12 else "x-small"
    lettering = {"color": tones.ink, "fontsize": size, **as_typed()}
    ax.set_xticks(range(width), across, **lettering, **(slant if is_crowded else {}))
    ax.set_yticks(range(height), down, **lettering)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    edges: dict[str, Any] = {"color": tones.grid, "linewidth": 0.6, "clip_on": False}
    ax.hlines(np.arange(height + 1) - 0.5, -0.5, width - 0.5, **edges)
    ax.vlines(np.arange(width + 1) - 0.5, -0.5, height - 0.5, **edges)

    points = np.array(ax.bbox.size) * 72 / ax.figure.dpi / (width, height)
    longest = max(len(text) for row in texts for text in row)
    # The names have yet to take their room.
    font_size = min(11, 1.2 * points[0] / max(longest, 1), 0.6 * points[1])
    place: dict[str, Any] = {"ha": "center", "va": "center_baseline", "in_layout": False}
    for row, column in np.ndindex(depth.shape) if font_size >= _SMALLEST_FONT else ():
        # Zeros are faint, so that the few other cells of a sparse table stand out.
        ink = tones.faint if (text := texts[row][column]) == "0" else tones.ink
        colour = tuple(ground) if depth[row, column] > _STRONG else ink
        ax.text(column, row, text, color=colour, fontsize=font_size, **place)
