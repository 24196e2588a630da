"""Small tables as coloured cells: any numbers, a confusion matrix, or cosines."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgb

from lsa_port.core.checks import check_count
from lsa_port.core.errors import LsaError
from lsa_port.learn.evaluation import Evaluation
from lsa_port.linalg import top_n
from lsa_port.matrix import TextMatrix
from lsa_port.plot.style import (
    as_typed,
    axes_or_new,
    colours,
    figure_name,
    frame,
    size_in_points,
    slant,
)

MAX_HEAT_MAP_SIZE = 100

# In a larger table whose rows and columns have the same names, the columns are numbered.
_MAX_NAMED_TWICE = 10
# On a cell of more than this depth, text takes the colour of the background.
_DEEP = 0.68
_SMALLEST_FONT = 4.5
_OUTCOMES = ("rightly given", "wrongly given", "missed")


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
    digits = 2 if (sizes % 1).any() else 0
    texts = [["–" if np.isnan(x) else f"{x:z.{digits}f}" for x in row] for row in values]
    ax = axes_or_new(ax)
    _draw_cells(ax, depth, values >= 0, texts, table.index, table.columns)


def confusion_matrix(result: Evaluation, ax: Axes | None = None, *, most: int = 30) -> pd.DataFrame:
    """Draw right decisions in blue and wrong ones in red.

    Cells are shaded by their share of the true class. Multi-label data has a row for each class.

    Parameters
    ----------
    result
        The result of `evaluate` or `Experiment.evaluate`.
    ax
        Where to draw. By default, in a new pyplot figure.
    most
        Only this many of the largest classes are drawn.

    Returns
    -------
    pandas.DataFrame
        The part of `Evaluation.confusion` that is shown. Its cell ``[i, j]`` is at x = j, y = i.

    Examples
    --------
    >>> lp.plot.confusion_matrix(lp.evaluate(["a", "a", "b"], ["a", "b", "b"])).values.tolist()
    [[1, 0], [1, 1]]
    """
    check_count("most", most)
    table, sizes = result.confusion, result.per_class["support"].to_numpy()
    shown = np.sort(top_n(sizes, most))
    part = f" (the {most} largest of {len(sizes)})" if most < len(sizes) else ""
    ax = axes_or_new(ax)
    if result.multi_label:
        table, names = table.iloc[shown, :3], list(_OUTCOMES)
        is_right, wholes = np.arange(3) == 0, table.to_numpy().sum(axis=1, keepdims=True)
        frame(ax, "", f"Class{part}")
    else:
        # A row after those of the classes holds the documents that got no label.
        table = table.iloc[[*shown, *range(len(sizes), len(table))], shown]
        names = list(table.columns)
        is_right, wholes = np.eye(*table.shape, dtype=bool), sizes[shown]
        frame(ax, f"True class{part}", "Predicted class")
    counts = table.to_numpy()
    # The square root keeps a few mistakes visible.
    depth = np.sqrt(counts / np.maximum(wholes, 1))
    texts = [[f"{count:,}" for count in row] for row in counts]
    _draw_cells(ax, depth, is_right, texts, table.index, names)
    return table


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


def _draw_cells(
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
    if down == across and width > _MAX_NAMED_TWICE:
        # Slanted names would take a third of the height.
        across = [str(number) for number in range(1, width + 1)]
        down = [f"{name}  {number}" for name, number in zip(down, across, strict=True)]
    is_crowded = width * max(map(len, across)) > 60
    size = "small" if max(depth.shape) <= 12 else "x-small"
    lettering = {"color": tones.ink, "fontsize": size, **as_typed()}
    ax.set_xticks(range(width), across, **lettering, **(slant(45) if is_crowded else {}))
    ax.set_yticks(range(height), down, **lettering)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    edges: dict[str, Any] = {"color": tones.grid, "linewidth": 0.6, "clip_on": False}
    ax.hlines(np.arange(height + 1) - 0.5, -0.5, width - 0.5, **edges)
    ax.vlines(np.arange(width + 1) - 0.5, -0.5, height - 0.5, **edges)

    points = size_in_points(ax) / (width, height)
    longest = max(len(text) for row in texts for text in row)
    # The factors are cautious, since the names have yet to take their room from the cells.
    font_size = min(11, 1.2 * points[0] / max(longest, 1), 0.6 * points[1])
    if font_size < _SMALLEST_FONT:
        return
    place: dict[str, Any] = {"ha": "center", "va": "center_baseline", "in_layout": False}
    for row, column in np.ndindex(depth.shape):
        text = texts[row][column]
        # Zeros are faint, so that the few other cells of a sparse table stand out.
        ink = tones.faint if text == "0" else tones.ink
        colour = tuple(ground) if depth[row, column] > _DEEP else ink
        ax.text(column, row, text, color=colour, fontsize=font_size, **place)
