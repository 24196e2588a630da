"""The score of k-means against the number of clusters, and the tree of merges."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lsa_port.core.checks import check_count
from lsa_port.learn.hierarchy import Hierarchy
from lsa_port.plot.style import (
    as_typed,
    axes_or_new,
    colours,
    draw_k_line,
    figure_name,
    frame,
    legend_above,
    size_in_points,
    whole_ticks,
)


def wcss_curve(curve: pd.DataFrame, ax: Axes | None = None, *, k: int | None = None) -> Axes:
    """Draw the within-cluster sum of squares and the silhouette against the number of clusters.

    Parameters
    ----------
    curve
        The result of `kmeans_curve`.
    ax
        Where to draw. By default, in a new pyplot figure.
    k
        A number of clusters to mark with a line.

    Returns
    -------
    matplotlib.axes.Axes
        The second y axis, against which the silhouette is drawn.
    """
    ax = axes_or_new(ax)
    tones = colours(ax)
    entries = {}
    (entries["WCSS"],) = ax.plot(curve.index, curve["wcss"], "o-", color=tones.term, ms=4, lw=1.8)
    frame(ax, "Clusters", "Within-cluster sum of squares")
    whole_ticks(ax)
    ax.grid(axis="y", color=tones.grid)

    twin = ax.twinx()
    widths = curve["silhouette"].drop(1, errors="ignore")
    (entries["silhouette"],) = twin.plot(widths.index, widths, "s-", c=tones.accent, ms=3.5, lw=1.2)
    twin.set_ylabel("Mean silhouette", color=tones.accent)
    twin.tick_params(colors=tones.accent, labelsize="small", length=3)
    twin.spines[:].set(visible=False, color=tones.accent)
    twin.spines["right"].set_visible(True)
    if k is not None:
        entries[f"k = {k}"] = draw_k_line(ax, k)
    legend_above(ax, entries)
    return twin


def dendrogram(
    tree: Hierarchy, ax: Axes | None = None, *, k: int | None = None, most_leaves: int = 30
) -> list[pd.Index]:
    """Draw a tree of merges on its side.

    Parameters
    ----------
    tree
        The result of `hierarchical`.
    ax
        Where to draw. By default, in a new pyplot figure.
    k
        Colour the clusters of ``tree.cut(k)``.
    most_leaves
        A larger tree is cut down to this many branches, each named by its key terms and its
        size.

    Returns
    -------
    list of pandas.Index
        The members of each leaf. The one at position i is drawn at y = i.

    Examples
    --------
    >>> leaves = lp.plot.dendrogram(lp.hierarchical(lp.example("ship")), k=2)
    >>> len(leaves)
    6
    """
    check_count("most_leaves", most_leaves, least=2)
    ax = axes_or_new(ax)
    tones, linkage, count = colours(ax), tree.linkage, len(tree.names)
    children = linkage[:, :2].astype(np.intp)
    shown = count
    if count > most_leaves:
        shown = min(most_leaves, 1 + int(np.count_nonzero(linkage[:, 2])))
    # As in SciPy, the documents are the nodes below `count`, and each merge makes the next node.
    lowest_drawn = 2 * count - shown
    leaves = _leaves(children, 2 * count - 2, lowest_drawn)
    members = [np.array(_leaves(children, leaf, count)) for leaf in leaves]

    clusters = np.ones(count, int) if k is None else _placed_clusters(tree, k)
    places = {leaf: (0.0, float(y)) for y, leaf in enumerate(leaves)}
    inside = {leaf: set(clusters[each]) for leaf, each in zip(leaves, members, strict=True)}

    def colour_of(node: int) -> str:
        if k is None:
            return tones.term
        if len(inside[node]) > 1:
            return tones.muted
        return tones.class_style(min(inside[node]) - 1)[0]

    for node in range(lowest_drawn, 2 * count - 1):
        pair, height = children[node - count], linkage[node - count, 2]
        middle = (places[pair[0]][1] + places[pair[1]][1]) / 2
        places[node], inside[node] = (height, middle), inside[pair[0]] | inside[pair[1]]
        for child in pair:
            x, y = places[child]
            ax.plot([x, height, height], [y, y, middle], color=colour_of(child), linewidth=1.5)
    if k is not None and 1 < k < shown:
        ax.axvline(linkage[-k : len(linkage) - k + 2, 2].mean(), color=tones.ink, lw=1, ls="--")

    frame(ax, tree.measure, "")
    room = 0.75 * size_in_points(ax)[1] / shown
    lettering = {"color": tones.ink, "fontsize": float(np.clip(room, 5, 9)), **as_typed()}
    ax.set_yticks(range(shown), _leaf_names(tree, members), **lettering)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    tallest = linkage[-1, 2] or 1
    ax.set(xlim=(-0.01 * tallest, 1.03 * tallest), ylim=(shown - 0.3, -0.7))
    return [tree.names[np.sort(each)] for each in members]


def _leaves(children: np.ndarray, top: int, lowest_opened: int) -> list[int]:
    """In drawing order, the first nodes under ``top`` whose number is below ``lowest_opened``."""
    found, waiting = [], [top]
    while waiting:
        node = waiting.pop()
        if node < lowest_opened:
            found.append(node)
        else:
            waiting += children[node - len(children) - 1, ::-1].tolist()
    return found


def _placed_clusters(tree: Hierarchy, k: int) -> np.ndarray:
    clusters = tree.cut(k).clusters.to_numpy()
    return clusters[clusters > 0]


def _leaf_names(tree: Hierarchy, members: list[np.ndarray]) -> list[str]:
    if len(members) == len(tree.names):
        return [figure_name(tree.names[each[0]]) for each in members]
    terms, clusters = tree.cut(len(members)).names, _placed_clusters(tree, len(members))
    names = []
    for leaf in members:
        if len(leaf) == 1:
            names.append(figure_name(tree.names[leaf[0]]))
        else:
            names.append(f"{figure_name(terms[clusters[leaf[0]]], 32)} ({len(leaf):,})")
    return names
