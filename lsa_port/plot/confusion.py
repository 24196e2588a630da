"""The confusion matrix."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lsa_port.learn.checks import require_whole
from lsa_port.learn.validate.evaluation import Evaluation
from lsa_port.linalg import top_n
from lsa_port.plot.heat import coloured_cells
from lsa_port.plot.style import axes_or_new, frame

_OUTCOMES = ("rightly given", "wrongly given", "missed")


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
    require_whole("most", most)
    table, sizes = result.confusion, result.per_class["support"].to_numpy()
    shown = np.sort(top_n(sizes, most))
    part = f" (the {most} largest of {len(sizes)})" * (most < len(sizes))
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
    coloured_cells(ax, depth, is_right, texts, table.index, names)
    return table
