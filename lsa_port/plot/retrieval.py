"""How well a search does: its precision against its recall, and its score against k."""

from collections.abc import Hashable
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from lsa_port.core.checks import refusal
from lsa_port.core.errors import LsaError, Setting
from lsa_port.plot.style import (
    axes_or_new,
    colours,
    draw_k_line,
    frame,
    legend_above,
    whole_ticks,
)
from lsa_port.space import RankingEvaluation, SearchEvaluation

_LEGEND = {"both": "both", "meaning": "meaning (LSA)", "words": "word matching"}


def precision_recall(
    evaluation: SearchEvaluation | RankingEvaluation,
    ax: Axes | None = None,
    *,
    query: Hashable = None,
) -> None:
    """Draw the precision–recall curve of each ranking.

    For many queries it is the mean of the interpolated precision at 11 levels of recall. For one
    it is the sawtooth of the precision at each rank, under the steps of the interpolated precision.

    Parameters
    ----------
    evaluation
        The result of `Study.evaluate_search`, `evaluate_search` or `evaluate_ranking`.
    ax
        Where to draw. By default, in a new pyplot figure.
    query
        The id or the text of one query, to draw in place of the mean.

    Examples
    --------
    >>> lp.plot.precision_recall(lp.evaluate_ranking("RRNNN NNNRN RNNNR NNNNR", 8))
    """
    if not isinstance(evaluation, SearchEvaluation | RankingEvaluation):
        expected = "the result of evaluate_search or evaluate_ranking"
        raise refusal("evaluation", evaluation, expected)
    if isinstance(evaluation, RankingEvaluation) and query is not None:
        raise LsaError(Setting("query"), " cannot apply to the evaluation of one ranking.")
    ax = axes_or_new(ax)
    entries: dict[str, Artist] = {}
    if isinstance(evaluation, RankingEvaluation):
        teeth, steps = _draw_one_query(ax, evaluation, _line_style(ax, "", 0))
        entries = {"precision at each rank": teeth, "interpolated": steps}
    else:
        for number, (name, curve) in enumerate(evaluation.curve.items()):
            style = _line_style(ax, name, number)
            if query is None:
                (line,) = ax.plot(curve.index, curve, clip_on=False, **style)
                score = f"MAP {evaluation.means['MAP'].iloc[number]:.3f}"
            else:
                result = evaluation.query(query, str(name))
                line = _draw_one_query(ax, result, style)[1]
                score = f"AP {result.average_precision:.3f}"
            entries[f"{_LEGEND.get(str(name), name)!s:.17}: {score}"] = line
    is_mean = isinstance(evaluation, SearchEvaluation) and query is None
    frame(ax, "Recall", "Interpolated precision" if is_mean else "Precision")
    ax.set(xlim=(0, 1), ylim=(0, 1.03))
    ax.grid(color=colours(ax).grid)
    legend_above(ax, entries, ncols=1)


def search_by_k(table: pd.DataFrame, ax: Axes | None = None) -> None:
    """Draw how well each ranking does against the number of dimensions.

    A ring marks the best k of each, and a dashed line the k of the study.

    Parameters
    ----------
    table
        The result of `Study.evaluate_search_by_k`.
    ax
        Where to draw. By default, in a new pyplot figure.
    """
    if not isinstance(table, pd.DataFrame) or table.index.name != "k":
        raise refusal("table", table, "the result of Study.evaluate_search_by_k")
    ax = axes_or_new(ax)
    entries: dict[str, Artist] = {}
    for number, (name, scores) in enumerate(table.items()):
        style, label = _line_style(ax, name, number), _LEGEND.get(str(name), str(name))
        if name == "words":
            entries[label] = ax.axhline(scores.iloc[0], color=style["color"], linewidth=1.8)
            continue
        (entries[label],) = ax.plot(scores.index, scores, **style)
        ring: dict[str, Any] = {"ms": 11, "mfc": "none", "mec": style["color"], "mew": 1.4}
        ax.plot(scores.idxmax(), scores.max(), "o", clip_on=False, **ring)
    if "k" in table.attrs:
        entries[f"k = {table.attrs['k']}"] = draw_k_line(ax, table.attrs["k"])
    frame(ax, "Dimensions (k)", table.attrs.get("measure", ""))
    whole_ticks(ax)
    ax.set_ylim(0, 1.1 * table.max().max() or 1)
    ax.grid(axis="y", color=colours(ax).grid)
    legend_above(ax, entries, ncols=2)


def _line_style(ax: Axes, name: Hashable, number: int) -> dict[str, Any]:
    """A study's rankings keep their colours from one figure to the next."""
    tones = colours(ax)
    own = {
        "both": (tones.query, "s"),
        "meaning": (tones.term, "o"),
        "words": (tones.document, "D"),
        "": (tones.term, "o"),
    }
    colour, marker = own.get(str(name)) or tones.class_style(number)
    return {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.8}


def _draw_one_query(
    ax: Axes, result: RankingEvaluation, style: dict[str, Any]
) -> tuple[Line2D, Line2D]:
    """The sawtooth and the steps."""
    table = result.table
    is_hit = table["relevant"]
    # Between two relevant documents the line only falls, so its ends are enough.
    corners = table[is_hit | is_hit.shift(-1, fill_value=True)]
    thin = {"linewidth": 0.9, "alpha": 0.6, "markevery": corners["relevant"].tolist()}
    (teeth,) = ax.plot(corners["recall"], corners["precision"], clip_on=False, **style | thin)
    recall = [0, *table.loc[is_hit, "recall"], 1]
    precision = [result.interpolated_precision(level) for level in recall]
    bold: dict[str, Any] = {"marker": "", "drawstyle": "steps-pre"}
    (steps,) = ax.plot(recall, precision, clip_on=False, **style | bold)
    return teeth, steps
