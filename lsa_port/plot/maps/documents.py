"""The map of documents on which neighbours in the space are neighbours on the page."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lsa_port.errors import LsaError, Setting
from lsa_port.plot.maps.coloring import Coloring, color_points
from lsa_port.plot.maps.key import Entry, MapKey
from lsa_port.plot.maps.plane import Plane, chosen_rows
from lsa_port.plot.maps.point_labels import LabelGroup
from lsa_port.plot.maps.region_names import RegionNames
from lsa_port.plot.style import SAFE_COLOURS, axes_or_new, colours

_CAPTION = "Close points are alike. Distances between islands mean little."
_MOST_NAMED_DOCUMENTS = 30


class DocumentMap(Plane):
    """What `document_map` drew, on which documents can be marked or highlighted.

    Parameters
    ----------
    ax
        The Axes that it is drawn on.

    Attributes
    ----------
    docs : pandas.DataFrame
        The coordinates of the points.
    colors : dict
        The colour of each category, or of each step of values that have an order.
    regions : matplotlib.artist.Artist or None
        The categories' names. Its ``named_at(pixel)`` gives the category under the pointer.
    key : matplotlib.artist.Artist or None
        The legend.
    """

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        self.colors: dict[Hashable, str] = {}
        self.regions: RegionNames | None = None

    def mark(self, docs: Iterable[str] = ()) -> None:
        """Ring some documents, in place of earlier marks.

        Parameters
        ----------
        docs
            Their names; those that are not on the map are passed over.
        """
        self._clear_marks()
        if names := [docs] if isinstance(docs, str) else list(docs):
            self._ring(self.docs.to_numpy()[self.docs.index.isin(names)], colours(self._ax).ink)


def document_map(
    layout: pd.DataFrame,
    ax: Axes | None = None,
    *,
    colors: Iterable[Any] | None = None,
    names: bool = True,
    docs: bool | Iterable[str] = True,
    highlight: Iterable[str] | None = None,
    unlabelled: str = "no label",
    caption: bool = True,
) -> DocumentMap:
    """Draw a layout of documents on equal scales, with each category's name on its region.

    Parameters
    ----------
    layout
        Document → x, y, as from `Study.layout`. A document without a place is left out.
    ax
        Where to draw. By default, in a new pyplot figure.
    colors
        A value for each document; a Series is matched by name. Categories get one of 25 colours,
        and "other" and missing values are grey. An ordered Categorical, floats and dates get
        colours in order, and a legend.
    names
        Whether categories are named where they are densest, rather than in a legend. Names never
        overlap; one that finds no room appears on zooming in. A legend lists the 25 largest.
    docs
        The documents to draw, with the colours and the view that they have among all.
    highlight
        Documents that stand out, while the others fade.
    unlabelled
        What the legend calls the documents without a value.
    caption
        Whether to say below the map that distances between islands mean little.

    Returns
    -------
    DocumentMap
        The points and their colours, with `DocumentMap.mark` and `DocumentMap.highlight`.

    Examples
    --------
    >>> import pandas as pd
    >>> layout = pd.DataFrame({"x": [0, 1, 9], "y": [0, 1, 5]}, ["d1", "d2", "d3"])
    >>> lp.plot.document_map(layout, colors=["food", "food", "room"]).colors
    {'food': '#e69f00', 'room': '#56b4e9'}
    """
    places = _checked_places(layout)
    ax = axes_or_new(ax)
    tones, drawn = colours(ax), DocumentMap(ax)
    coloring = Coloring.uniform(len(places), Entry("documents", "o", tones.term))
    if colors is not None:
        most = None if names else len(tones.classes)
        coloring = color_points(colors, places.index, tones, most=most, unlabelled=unlabelled)
        drawn.colors = {
            value: coloring.entries[at].colour for at, value in enumerate(coloring.values)
        }
    is_named = names and not coloring.is_ordered
    if is_named or coloring.is_ordered or len(coloring.entries) <= SAFE_COLOURS:
        # Only a long legend needs shapes to tell the categories apart.
        coloring = coloring._replace(entries=[e._replace(marker="o") for e in coloring.entries])
    is_placed = np.isfinite(places.to_numpy()).all(axis=1)
    rows = chosen_rows(docs, places.index, "document")
    drawn._add_documents(places, coloring, rows[is_placed[rows]])
    assert drawn._documents is not None

    if colors is not None and is_named:
        ax.add_artist(regions := RegionNames(drawn._documents, tones.ink))
        drawn.regions = regions
    elif colors is not None:
        title = getattr(colors, "name", None)
        ax.add_artist(key := MapKey(coloring.entries, tones.ink, beside=True, title=title))
        drawn.key = key
    if drawn.regions is None:
        points, equal = drawn.docs.to_numpy(), np.zeros(len(drawn.docs))
        drawn.names.others = [
            LabelGroup("document", points, drawn.docs.index, equal, tones.ink, True)
        ]
        drawn.names.most = _MOST_NAMED_DOCUMENTS
    drawn.highlight(highlight)
    drawn._use_equal_scales()
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    if caption:
        ax.set_xlabel(_CAPTION, color=tones.muted, fontsize="small", loc="left")
    return drawn


def _checked_places(layout: pd.DataFrame) -> pd.DataFrame:
    if isinstance(layout, pd.DataFrame):
        places = layout[["x", "y"]] if {"x", "y"} <= {*layout.columns} else layout
        if places.shape[1] == 2 and all(map(pd.api.types.is_numeric_dtype, places.dtypes)):
            return places.astype(float)
    raise LsaError(
        Setting("layout"), " is a DataFrame with the numbers x and y, as from study.layout()."
    )
