"""Clusters and classes: the score of k-means, the tree of merges, and how a plane is divided."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator

from lsa_port.core.checks import check_count
from lsa_port.core.errors import LsaError, Setting
from lsa_port.learn.documents import matrix_row
from lsa_port.learn.hierarchy import Hierarchy
from lsa_port.learn.k_means import KMeansRounds
from lsa_port.learn.labels import DocumentIndex, Labels, labels_for
from lsa_port.learn.nearest import DecisionRegions
from lsa_port.linalg import top_n
from lsa_port.matrix.cells import to_dense
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.plot.map_points import Entry
from lsa_port.plot.maps import DocumentMap, document_map, widen_view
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
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.tokenizer import word_list

_TINT = 0.17
_MAX_RINGED = 20
_MAX_VECTORS = 30
# The outer cells reach so many times the width of the data.
_REACH = 50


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


def decision_boundaries(regions: DecisionRegions, ax: Axes | None = None) -> DocumentMap:
    """Draw the region that a classifier gives each class, with the points that it learnt from.

    Rocchio's centroids are crosses.

    Parameters
    ----------
    regions
        The result of `decision_regions`.
    ax
        Where to draw. By default, in a new pyplot figure.

    Returns
    -------
    DocumentMap
        The points and their colours.

    Examples
    --------
    >>> points = lp.lsa(lp.example("ship"), 2).doc_coordinates()
    >>> regions = lp.decision_regions(points, ["sea"] * 3 + ["land"] * 3, "knn", neighbors=1)
    >>> list(lp.plot.decision_boundaries(regions).colors)
    ['land', 'sea']
    """
    if not isinstance(regions, DecisionRegions):
        raise LsaError("decision_boundaries draws the result of decision_regions(points, labels).")
    ax = axes_or_new(ax)
    landmarks = np.empty((0, 2)) if regions.centroids is None else regions.centroids.to_numpy()
    if regions.metric == "cosine":
        # Such boundaries meet at the origin, so it belongs in the view.
        landmarks = np.vstack([landmarks, [0, 0]])
    classes = pd.Categorical(regions.labels, regions.classes)
    drawn = _draw_points(ax, regions.points, classes, landmarks)
    tones, scores, seen = colours(ax), regions.scores, ax.dataLim.frozen()
    class_colours = [drawn.colors.get(name, tones.faint) for name in regions.classes]
    ranked = np.sort(scores, axis=2)
    best = ranked[..., -1]
    second = ranked[..., -2] if scores.shape[2] > 1 else best
    winners = scores.argmax(axis=2)
    for at in np.unique(winners):
        # The lead over the best rival passes through 0 at the boundary, between the grid's lines.
        lead = scores[..., at] - np.where(winners == at, second, best)
        grid = regions.x, regions.y, lead
        tint = to_rgba(class_colours[at], _TINT)
        ax.contourf(*grid, levels=[0, lead.max() + 1], colors=[tint], zorder=0.5)
        if lead.min() < 0 < lead.max():
            ax.contour(*grid, levels=[0], colors=[tones.muted], linewidths=0.8, zorder=0.6)
    if regions.centroids is not None:
        _draw_centroids(drawn, ax, regions.centroids.to_numpy(), class_colours)
    ax.set(xlim=seen.intervalx, ylim=seen.intervaly)
    ax.dataLim.set(seen)
    title = "Rocchio" if regions.neighbors is None else f"kNN, k = {regions.neighbors}"
    if regions.metric == "cosine":
        title += ", by cosine"
    ax.set_title(title, color=tones.ink, fontsize="medium", loc="left")
    return drawn


def kmeans_round(rounds: KMeansRounds, ax: Axes | None = None, *, number: int = -1) -> DocumentMap:
    """Draw one round of k-means: the centroids, their Voronoi cells and the paths they came by.

    The points that changed their cluster in this round are ringed, if they are few.

    Parameters
    ----------
    rounds
        The result of `kmeans_rounds` on a table with two columns.
    ax
        Where to draw. By default, in a new pyplot figure.
    number
        The round, from 0 for the seeds. By default, the last.

    Returns
    -------
    DocumentMap
        The points and their colours.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> rounds = lp.kmeans_rounds(lp.lsa(lp.example("ship"), 2).doc_coordinates(), 2)
    >>> for number, ax in enumerate(Figure().subplots(1, len(rounds))):
    ...     drawn = lp.plot.kmeans_round(rounds, ax, number=number)
    """
    if not isinstance(rounds, KMeansRounds) or rounds.points is None:
        raise LsaError(
            "kmeans_round draws the result of kmeans_rounds on two dimensions, such as "
            "space.doc_coordinates(dims=(0, 1))."
        )
    check_count("number", number, least=-len(rounds))
    if number >= len(rounds):
        raise LsaError(Setting("number"), f" is a round from 0 to {len(rounds) - 1}, not {number}.")
    ax, number = axes_or_new(ax), number % len(rounds)
    tones, clusters = colours(ax), rounds.clusters[number].rename("cluster")
    paths = rounds.centroids.to_numpy().reshape(len(rounds), -1, 2)
    drawn = _draw_points(ax, rounds.points, clusters, paths.reshape(-1, 2))
    cluster_colours = [drawn.colors.get(at + 1, tones.faint) for at in range(paths.shape[1])]
    cells = _voronoi_cells(paths[number], _REACH * max(ax.dataLim.size))
    for cell, colour in zip(cells, cluster_colours, strict=True):
        # As an artist and not a patch, it leaves the view alone.
        fill = to_rgba(colour, _TINT)
        ax.add_artist(Polygon(cell, fc=fill, ec=tones.muted, lw=0.8, zorder=0.5, in_layout=False))
    ax.plot(*paths[: number + 1].transpose(2, 0, 1), ".-", c=tones.ink, lw=1, ms=4, zorder=4.6)
    _draw_centroids(drawn, ax, paths[number], cluster_colours)
    moved = rounds.points.to_numpy()[clusters != rounds.clusters[max(number - 1, 0)]]
    if 0 < len(moved) <= _MAX_RINGED:
        ax.plot(*moved.T, "o", ms=9, mfc="none", mec=tones.ink, mew=0.8, zorder=3.5, gid="moved")
    what = f"Round {number}: {len(moved):,} moved" if number else "Seeds"
    title = f"{what}, WCSS {rounds.wcss[number]:,.5g}"
    ax.set_title(title, color=tones.ink, fontsize="medium", loc="left")
    return drawn


def term_axes(
    matrix: TextMatrix,
    space: LSASpace,
    ax: Axes | None = None,
    *,
    terms: Iterable[str] | None = None,
    labels: Labels | None = None,
) -> tuple[DocumentMap, DocumentMap]:
    """Draw the documents on the axes of two terms, and beside that in the space.

    Documents without a word in common lie on different axes at the left, and may lie close
    together at the right.

    Parameters
    ----------
    matrix
        The counts or weights of the space's documents.
    space
        Its first two dimensions are drawn.
    ax
        Where to draw: its room is split in two. By default, in a new pyplot figure.
    terms
        The two terms. By default, those in the most documents.
    labels
        A class for each document, or a labelled `Corpus`, to colour them by.

    Returns
    -------
    tuple of DocumentMap
        The left panel and the right.

    Examples
    --------
    >>> ship = lp.example("ship")
    >>> left, right = lp.plot.term_axes(ship, lp.lsa(ship, 2), terms=["ship", "boat"])
    """
    if not isinstance(matrix, TextMatrix) or not isinstance(space, LSASpace):
        raise LsaError(
            "term_axes takes a TextMatrix and its space, such as counts and lsa(counts)."
        )
    if space.k < 2 or not space.docs.equals(matrix.docs):
        raise LsaError("The space needs two dimensions, and the same documents as the matrix.")
    pair = matrix[_two_terms(matrix, terms), :]
    on_terms = pd.DataFrame(to_dense(pair.cells).T, matrix.docs, pair.terms)
    in_space = space.doc_coordinates(dims=(0, 1)).set_axis(space.docs)
    classes = None
    if labels is not None:
        entries = labels_for(labels, DocumentIndex.of(matrix))
        classes = [", ".join(map(str, e)) if isinstance(e, tuple) else e for e in entries]

    left = axes_or_new(ax)
    if ax is None:
        left.figure.set_size_inches(9, 4.6)  # type: ignore[union-attr]
    panels = []
    for panel, points, title in (
        (left, on_terms, "On two terms"),
        (_panel_beside(left), in_space, "In the space"),
    ):
        panels.append(_draw_points(panel, points, classes, _room_around(points.to_numpy())))
        _draw_vectors(panel, points)
        panel.set_title(title, color=colours(panel).ink, fontsize="medium", loc="left")
    if panels[0].key is not None:
        # One legend serves both.
        panels[0].key.set_visible(False)
    return panels[0], panels[1]


def _two_terms(matrix: TextMatrix, terms: Iterable[str] | None) -> list[int]:
    """Their rows. A term may be typed in any of its forms."""
    if terms is None:
        rows = top_n(matrix.document_frequencies().astype(float), 2).tolist()
    else:
        rows = [matrix_row(matrix, term) for term in word_list(terms, "terms")]
    if len(rows) != 2 or rows[0] == rows[1]:
        raise LsaError(Setting("terms"), " must be two different terms, one for each axis.")
    return rows


def _panel_beside(ax: Axes) -> Axes:
    """New Axes in the right half of the room of ``ax``."""
    cell = ax.get_subplotspec()
    if cell is not None:
        halves = cell.subgridspec(1, 2)
        ax.set_subplotspec(halves[0])
        return ax.figure.add_subplot(halves[1], facecolor=ax.get_facecolor())
    left, _, right = ax.get_position().splitx(0.44, 0.56)
    ax.set_position(left)
    return ax.figure.add_axes(right.bounds, facecolor=ax.get_facecolor())


def _room_around(points: np.ndarray) -> np.ndarray:
    """Two corners that hold the origin too, and leave room for names."""
    low, high = np.minimum(points.min(axis=0), 0), np.maximum(points.max(axis=0), 0)
    margin = 0.12 * ((high - low).max() or 1)
    return np.array([low - margin, high + margin])


def _draw_vectors(ax: Axes, points: pd.DataFrame) -> None:
    """Draw a line to each of a few places. Where the documents are too many to name, count them."""
    tones = colours(ax)
    for draw_line in (ax.axhline, ax.axvline):
        draw_line(0, color=tones.grid, linewidth=1, zorder=0.4)
    places = points.round(9).value_counts()
    if len(places) > _MAX_VECTORS:
        return
    above: dict[str, Any] = {"xytext": (0, 6), "textcoords": "offset points", "ha": "center"}
    for (x, y), count in places.items():
        ax.plot([0, x], [0, y], color=tones.faint, linewidth=0.8, zorder=0.5)
        if len(points) > _MAX_VECTORS:
            ax.annotate(f"× {count:,}", (x, y), color=tones.ink, fontsize="small", **above)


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


def _draw_points(
    ax: Axes, points: pd.DataFrame, classes: Any, landmarks: np.ndarray
) -> DocumentMap:
    """The points on named axes, in a view that also holds the ``landmarks``."""
    drawn = document_map(
        points.set_axis(["x", "y"], axis=1), ax, colors=classes, names=False, caption=False
    )
    widen_view(drawn, landmarks)
    names = (f"Dimension {n + 1}" if type(n) is int else figure_name(n) for n in points.columns)
    frame(ax, *names)
    ax.spines[["left", "bottom"]].set_visible(True)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    return drawn


def _draw_centroids(drawn: DocumentMap, ax: Axes, centroids: np.ndarray, fills: list[str]) -> None:
    if drawn.key is not None:
        drawn.key.explain(Entry("centroid", "X", colours(ax).ink))
    rim = {"edgecolors": colours(ax).ink, "linewidths": 1.2}
    ax.scatter(*centroids.T, s=150, c=fills, marker="X", zorder=4.7, gid="centroids", **rim)  # type: ignore[arg-type,misc]


def _voronoi_cells(centres: np.ndarray, reach: float) -> list[np.ndarray]:
    """Each centre's cell: a large square, cut off halfway to every other centre.

    SciPy's Voronoi leaves the outer cells open, and refuses two centres or three in a line.
    """
    square = reach * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    cells = []
    for centre in centres:
        corners = square
        for step in centres - centre:
            beyond = corners @ step - step @ step / 2
            kept = []
            for at in range(len(corners)):
                if beyond[at - 1] * beyond[at] < 0:
                    share = beyond[at - 1] / (beyond[at - 1] - beyond[at])
                    kept.append(corners[at - 1] + share * (corners[at] - corners[at - 1]))
                if beyond[at] <= 0:
                    kept.append(corners[at])
            corners = np.array(kept)
        cells.append(centre + corners)
    return cells
