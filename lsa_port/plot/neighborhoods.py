"""Words and texts by their cosines: a neighbourhood, a list of them, or a text's sentences."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba

from lsa_port.matrix.encoder import Query
from lsa_port.matrix.labels import is_named
from lsa_port.plot.map_labels import LabelGroup, PointLabels
from lsa_port.plot.map_points import first_label, match_labels
from lsa_port.plot.style import axes_or_new, colours, frame, legend, legend_above, whole_ticks
from lsa_port.space import Coherence, as_space, neighborhood, word_layout
from lsa_port.space.geometry import Expression
from lsa_port.space.lsa_space import SpaceLike
from lsa_port.table.frames import as_pandas, holds_texts, texts_of_table
from lsa_port.text.corpus import Corpus, check_labels, make_unique

_ALL = slice(None)
_MAX_NAMES = 100
_NAMES_IN_A_CROWD = 6
_AXIS_NAMES = {"pca": "Component", "mds": "MDS dimension"}


def neighbor_map(
    space: SpaceLike,
    word: Expression,
    ax: Axes | None = None,
    top: int = 20,
    *,
    method: str = "pca",
    among: Any = _ALL,
) -> pd.DataFrame:
    """Draw a word among its nearest terms. The stronger its line to one, the higher their cosine.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
    word
        A word, a text or a vector, as for `LSASpace.vector`.
    ax
        Where to draw. By default, in a new pyplot figure.
    top
        The number of neighbours.
    method
        ``"pca"`` or ``"mds"``, as in `word_layout`.
    among
        The terms that may be drawn, as names, positions or a mask. By default, all.

    Returns
    -------
    pandas.DataFrame
        The coordinates that were drawn, with the word first.

    Examples
    --------
    >>> lp.plot.neighbor_map(lp.lsa(lp.example("ship"), 2), "boat", top=2).index.tolist()
    ['boat', 'ocean', 'ship']
    """
    space = as_space(space)
    cosines = neighborhood(space, word, top, among=among).neighbors
    layout = word_layout(
        space, [word.text if isinstance(word, Query) else word, *cosines.index], method, summed=True
    )
    points, names = layout.to_numpy(), layout.index.tolist()
    ax = axes_or_new(ax)
    tones, strengths = colours(ax), cosines.to_numpy().clip(0)
    lines = LineCollection(
        [(points[0], point) for point in points[1:]],
        colors=[to_rgba(tones.term, 0.1 + 0.5 * strength**2) for strength in strengths],
        linewidths=0.4 + 1.6 * strengths**2,
        zorder=1,
    )
    ax.add_collection(lines)
    _scatter(ax, points[1:], tones.term)
    _scatter(ax, points[:1], tones.query, "D", size=60)
    labels = _frame_map(ax, layout, method)
    labels.first.append(LabelGroup("query", points[:1], names[:1], np.ones(1), tones.query))
    labels.others.append(LabelGroup("term", points[1:], names[1:], strengths, tones.ink))
    return layout


def word_map(
    space: SpaceLike,
    words: Any,
    ax: Axes | None = None,
    *,
    method: str = "pca",
    labels: Any = None,
    summed: bool = False,
) -> pd.DataFrame:
    """Draw some words or texts so that those with a high cosine lie close.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
    words
        A list of words, texts or vectors. A `Corpus`, a dict or a Series gives its own names.
    ax
        Where to draw. By default, in a new pyplot figure.
    method
        ``"pca"`` or ``"mds"``, as in `word_layout`.
    labels
        A class for each, in their order, to colour them by. A Series is matched by the index or
        the names of ``words``, or refused.
    summed
        Take a text for the sum of its words' vectors, as LSAfun does. Otherwise a list that
        holds a text is folded in, with its words as short texts.

    Returns
    -------
    pandas.DataFrame
        The coordinates that were drawn.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 3)
    >>> lp.plot.word_map(space, ["ship", "boat", "wood tree"], method="mds").shape
    (3, 2)
    """
    words, labels = as_pandas(words), as_pandas(labels)
    if isinstance(words, pd.DataFrame) and holds_texts(words):
        words = texts_of_table(words)
    if isinstance(labels, pd.Series):
        labels = match_labels(labels, *_names_and_index(words))
    if isinstance(words, pd.Series) and not is_named(words.index):
        # The numbers of a column's rows would say nothing on a map.
        words = words.tolist()
    layout = word_layout(space, words, method, summed=summed)
    points, left_out = layout.to_numpy(), set(layout.attrs["left_out"])
    classes = None
    if labels is not None:
        given = check_labels(labels, len(points) + len(left_out))
        classes = [label for at, label in enumerate(given) if at not in left_out]
    ax = axes_or_new(ax)
    tones = colours(ax)
    if classes is None:
        _scatter(ax, points, tones.term)
    else:
        _scatter_by_class(ax, points, classes)
    names = make_unique(list(map(str, layout.index)))
    reach = np.linalg.norm(points, axis=1)
    _frame_map(ax, layout, method).others.append(
        LabelGroup("term", points, names, reach, tones.ink)
    )
    return layout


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
        reason = "Coherence needs two sentences\nwith known words."
        ax.text(0.5, 0.5, reason, color=tones.muted, **centre)
        return
    ax.grid(axis="y", color=tones.grid)
    line = ax.axhline(result.overall, color=tones.ink, linewidth=1, linestyle="--")
    entries[f"overall {result.overall:.2f}"] = line
    legend_above(ax, entries)


def _names_and_index(words: Any) -> tuple[pd.Index, pd.Index | None]:
    """What the index of a Series of labels may refer to."""
    if isinstance(words, Corpus):
        return pd.Index(words.names), words.row_index
    if isinstance(words, pd.Series | pd.DataFrame):
        return words.index, words.index
    return pd.Index([str(word) for word in words]), None


def _scatter(
    ax: Axes, points: np.ndarray, colour: str, marker: str = "o", size: float = 22
) -> PathCollection:
    return ax.scatter(points[:, 0], points[:, 1], size, color=colour, marker=marker, zorder=2)


def _scatter_by_class(ax: Axes, points: np.ndarray, classes: list[Any]) -> None:
    tones = colours(ax)
    codes, names = pd.factorize(np.array([first_label(each) for each in classes], dtype=object))
    _scatter(ax, points[codes < 0], tones.muted)
    handles = [
        _scatter(ax, points[codes == code], *tones.class_style(code)) for code in range(len(names))
    ]
    if handles:
        legend(ax, handles, list(names), loc="upper left", bbox_to_anchor=(1, 1))


def _frame_map(ax: Axes, layout: pd.DataFrame, method: str) -> PointLabels:
    """Frame the map at one scale both ways, so that distances can be read, and add its names."""
    shares = enumerate(layout.attrs["shares"], 1)
    frame(ax, *(f"{_AXIS_NAMES[method]} {number} ({share:.0%})" for number, share in shares))
    ax.margins(0.14)
    ax.set_aspect("equal", adjustable="datalim")
    ax.locator_params(nbins=6)
    labels = PointLabels()
    labels.most = _MAX_NAMES if len(layout) <= _MAX_NAMES else _NAMES_IN_A_CROWD
    ax.add_artist(labels)
    return labels
