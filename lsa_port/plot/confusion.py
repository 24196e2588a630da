"""The confusion matrix."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from lsa_port.learn.evaluation import Evaluation
from lsa_port.learn.settings import require_whole
from lsa_port.linalg import top_n
from lsa_port.plot.style import as_typed, colours, frame, shortened

_OUTCOMES = ("rightly given", "wrongly given", "missed")
_STRONG = 0.68
_SMALLEST_FONT = 4.5


def confusion_matrix(result: Evaluation, ax: Axes, *, most: int = 30) -> pd.DataFrame:
    """Right decisions in blue and wrong ones in red, shaded by their share of the true class.

    Only the ``most`` largest classes are drawn. The part of `Evaluation.confusion` that is shown
    is returned: its cell ``[i, j]`` is at x = j, y = i. Multi-label data has a row for each class.
    """
    require_whole("most", most)
    tones, table, sizes = colours(ax), result.confusion, result.per_class["support"].to_numpy()
    shown = np.sort(top_n(sizes, most))
    part = f" (the {most} largest of {len(sizes)})" * (most < len(sizes))
    if result.multi_label:
        table, names = table.iloc[shown, :3], list(_OUTCOMES)
        is_right, wholes = np.arange(3) == 0, table.to_numpy().sum(axis=1, keepdims=True)
        frame(ax, "", f"Class{part}")
    else:
        table = table.iloc[shown, shown]
        names = [shortened(name, 24) for name in table.columns]
        is_right, wholes = np.eye(len(shown), dtype=bool), sizes[shown]
        frame(ax, f"True class{part}", "Predicted class")
    counts = table.to_numpy()
    # The square root keeps a few mistakes visible.
    depth = np.sqrt(counts / np.maximum(wholes, 1))
    hues = np.where(is_right[..., None], to_rgb(tones.term), to_rgb(tones.document))
    ground = np.array(to_rgb(ax.get_facecolor()))
    ax.imshow(ground + depth[..., None] * (hues - ground), aspect="auto", interpolation="nearest")

    rows, columns = counts.shape
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    is_crowded = columns * max(map(len, names)) > 50
    lettering = {"color": tones.ink, "fontsize": "small" if rows <= 12 else "x-small", **as_typed()}
    ax.set_xticks(range(columns), names, **lettering, **(slant if is_crowded else {}))
    ax.set_yticks(range(rows), [shortened(name, 24) for name in table.index], **lettering)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    edges: dict[str, Any] = {"color": tones.grid, "linewidth": 0.6, "clip_on": False}
    ax.hlines(np.arange(rows + 1) - 0.5, -0.5, columns - 0.5, **edges)
    ax.vlines(np.arange(columns + 1) - 0.5, -0.5, rows - 0.5, **edges)

    size = _font_size(ax, counts)
    for row, column in np.argwhere(counts) if size >= _SMALLEST_FONT else ():
        colour = tuple(ground) if depth[row, column] > _STRONG else tones.ink
        place: dict[str, Any] = {"ha": "center", "va": "center_baseline", "in_layout": False}
        ax.text(column, row, str(counts[row, column]), color=colour, fontsize=size, **place)
    return table


def _font_size(ax: Axes, counts: np.ndarray) -> float:
    """The size in points at which the longest count fits its cell."""
    width, height = np.array(ax.bbox.size) * 72 / ax.figure.dpi / counts.shape[::-1]
    # The names of the classes have yet to take their room.
    return min(11, 1.2 * width / len(str(counts.max())), 0.8 * height)
