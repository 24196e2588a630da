"""Which colour each document gets: one for each category, or a ramp for values with an order."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from pandas.api import types

from lsa_port.errors import LsaError
from lsa_port.plot.maps.key import Entry
from lsa_port.plot.style import Colours, colours, figure_name
from lsa_port.text.corpus import checked_labels

OTHER = "other"
GREY = -1
_MOST_STEPS = 11
_RANGES = 8


class Coloring(NamedTuple):
    """``codes`` gives each point's position in ``values`` and ``entries``, or `GREY`.

    The grey points, if there are any, have the last entry.
    """

    codes: np.ndarray
    values: list[Hashable]
    entries: list[Entry]
    is_ordered: bool = False

    @classmethod
    def uniform(cls, count: int, entry: Entry) -> "Coloring":
        return cls(np.zeros(count, np.intp), [], [entry])


def category_colors(values: Iterable[Any], ax: Axes | None = None) -> dict[Hashable, str]:
    """The colour that the maps give each category, to use the same in a table or another figure.

    Parameters
    ----------
    values
        A category for each document.
    ax
        The Axes whose background the colours are to suit. By default, a light one.

    Returns
    -------
    dict
        Category → colour. "other" is grey.

    Examples
    --------
    >>> lp.plot.category_colors(["food", "room", "food"])["food"]
    '#e69f00'
    """
    tones, column = colours(ax), values if hasattr(values, "dtype") else list(values)
    count = len(column)  # type: ignore[arg-type]
    found = color_points(column, pd.RangeIndex(count), tones, most=None, by_name=False)
    given = (entry.colour for entry in found.entries)
    return {OTHER: tones.faint} | dict(zip(found.values, given, strict=False))


def color_points(
    values: Iterable[Any],
    docs: pd.Index,
    tones: Colours,
    *,
    most: int | None,
    unlabelled: str = "no label",
    by_name: bool = True,
) -> Coloring:
    """Colour by the dtype of ``values``. Categories beyond the ``most`` largest are grey."""
    column = _as_column(values, docs, by_name)
    grey_name = unlabelled
    is_ordered = _is_ordered(column)
    if is_ordered:
        codes, shown = _steps(column)
        ramp = tones.steps if isinstance(column.dtype, pd.CategoricalDtype) else tones.ramp
        styles = [(colour, "D") for colour in ramp(len(shown))]
    else:
        codes, shown, grey_name = _categories(column, most, unlabelled)
        styles = [tones.class_style(number) for number in range(len(shown))]
    entries = [
        Entry(figure_name(name, 32), marker, colour)
        for name, (colour, marker) in zip(shown, styles, strict=True)
    ]
    if (codes == GREY).any() or not entries:
        entries.append(Entry(figure_name(grey_name), "d", tones.faint))
    return Coloring(codes, shown, entries, is_ordered)


def _as_column(values: Any, docs: pd.Index, by_name: bool) -> pd.Series:
    if by_name and isinstance(values, pd.Series) and values.index.is_unique:
        rows = values.index.get_indexer(docs)
        if (rows >= 0).all():
            values = values.iloc[rows]
    is_typed = hasattr(values, "dtype") and values.ndim == 1 and values.dtype != object
    if not is_typed or types.is_string_dtype(values.dtype):
        # A document with several labels takes the colour of its first.
        firsts = [
            next(iter(label), None) if type(label) is tuple else label
            for label in checked_labels(values, len(docs))
        ]
        column = pd.Series(firsts, dtype=object)
        has_order = types.infer_dtype(column) in ("floating", "mixed-integer-float", "datetime")
        return column.infer_objects() if has_order else column
    if len(values) != len(docs):
        raise LsaError(f"There are {len(values):,} labels for {len(docs):,} documents.")
    return pd.Series(values).reset_index(drop=True)


def _is_ordered(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return bool(column.dtype.ordered)
    return types.is_float_dtype(column) or types.is_datetime64_any_dtype(column)


def _categories(
    column: pd.Series, most: int | None, unlabelled: str
) -> tuple[np.ndarray, list[Hashable], str]:
    """Each point's code, the categories that get a colour, and a name for the rest."""
    codes, found = pd.factorize(column, sort=True)
    categories = list(found)
    sizes = np.bincount(codes[codes >= 0], minlength=len(categories))
    ranked = [code for code in np.argsort(-sizes, kind="stable") if categories[code] != OTHER]
    shown = sorted(ranked[:most])
    # The extra place is for the code of a missing value, -1.
    renumbered = np.full(len(categories) + 1, GREY)
    renumbered[shown] = np.arange(len(shown))
    grey_name = OTHER if len(shown) < len(categories) else unlabelled
    return renumbered[codes], [categories[code] for code in shown], grey_name


def _steps(column: pd.Series) -> tuple[np.ndarray, list[Hashable]]:
    """A step for each of a few values; for many, ranges that hold about as many points each."""
    is_time = types.is_datetime64_any_dtype(column)
    if is_time and column.dt.date.nunique() > 2:
        column = column.dt.tz_localize(None).dt.normalize()
    codes, found = pd.factorize(column, sort=True)
    names = _value_names(found)
    if len(found) <= _MOST_STEPS:
        return codes, list(map(names, range(len(found))))
    held = np.cumsum(np.bincount(codes[codes >= 0]))
    starts = [0]
    for left in range(_RANGES, 1, -1):
        # Each range shares out what is left, so that one common value does not use up several.
        before = held[starts[-1] - 1] if starts[-1] else 0
        start = int(np.searchsorted(held, before + (held[-1] - before) / left)) + 1
        if start < len(found):
            starts.append(start)
    ends = [start - 1 for start in [*starts[1:], len(found)]]
    ranges = [dict.fromkeys(map(names, pair)) for pair in zip(starts, ends, strict=True)]
    return np.searchsorted(starts, codes, side="right") - 1, [" to ".join(each) for each in ranges]


def _value_names(values: pd.Index) -> Any:
    """A function from a position in ``values`` to that value as a legend shows it."""
    if isinstance(values, pd.DatetimeIndex):
        form = "%Y-%m-%d" if values.is_normalized else "%m-%d %H:%M"
        return lambda position: values[position].strftime(form)
    if types.is_float_dtype(values):
        return lambda position: _number_name(values[position])
    return lambda position: values[position]


def _number_name(number: float) -> str:
    return f"{number:.0f}" if 1000 <= abs(number) < 1e12 else f"{number:z.4g}"
