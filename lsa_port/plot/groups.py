"""Themes by group and over time, with a row for each theme so that twenty can be told apart."""

from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.ticker import FuncFormatter, MaxNLocator

from lsa_port.core.errors import LsaError
from lsa_port.plot.style import as_typed, axes_or_new, colours, figure_name, frame, size_in_points

_SIGNS = {1: "▲", 0: "", -1: "▼"}
_MAX_ROWS = 100
_FEW_DOCUMENTS = 20
# The rows' names are cut to this share of the width, within these lengths.
_ROOM_FOR_NAMES = 0.5
_NAME_LENGTHS = (14, 38)
# More groups than these take some of that room.
_FEW_GROUPS = 6
# As a share of the font's size.
_LETTER_WIDTH = 0.55
_NARROW_POINTS = 290
_SMALLEST_FONT = 4.5
# The font sizes to try for the groups' names.
_HEADING_POINTS = (8.3, 7)
# A trend's strip has its zero so far below the centre of its row, and is so high.
_FLOOR = 0.44
_HEIGHT = 0.86
_MAX_DOTS = 40
_MEASURES = {
    "documents": "share",
    "sentences": "share of sentences",
    "1,000 words": "uses per 1,000 words",
}
_DATE_FORMS = {"h": "%d %b %H:00", "D": "%d %b", "W": "%d %b", "M": "%b"}


def group_shares(
    shares: pd.DataFrame,
    marks: pd.DataFrame | None = None,
    ax: Axes | None = None,
    *,
    sizes: pd.Series | None = None,
    ordered: bool = False,
    per: pd.Series | None = None,
) -> pd.DataFrame:
    """Draw a bar for each theme in each group, and mark what differs beyond chance.

    Parameters
    ----------
    shares, marks
        Themes × groups, as in `Groups`.
    ax
        Where to draw. By default, in a new pyplot figure.
    sizes
        The documents in each group, to show under its name.
    ordered
        Whether the groups run from low to high, as ratings do. They then have colours in order.
    per
        What each row is of, as in `Groups.per`, where the rows are its ``estimates``.

    Returns
    -------
    pandas.DataFrame
        ``shares``. Its cell ``[i, j]`` is around x = j, y = i: see `cell_at`.

    Examples
    --------
    >>> groups = lp.Study(lp.example("reviews")).by("stars", of="topic")
    >>> lp.plot.group_shares(groups.shares, groups.marks, ordered=True).shape
    (5, 5)
    """
    _require_rows(shares)
    values, signs = np.nan_to_num(shares.to_numpy(float)), _align_marks(marks, shares)
    ax = axes_or_new(ax)
    tones, (height, width) = colours(ax), values.shape
    hues: Any = to_rgba_array([tones.muted, tones.term, tones.document])[signs]
    if ordered:
        hues = np.tile(to_rgba_array(tones.steps(width)), (height, 1, 1))
    hues[..., 3] = np.where(signs == 0, 0.26, 0.55)
    rows, columns = np.indices(values.shape).reshape(2, -1)
    lengths = 0.94 * np.minimum(values.ravel() / _full_share(shares, sizes), 1)
    ax.barh(rows, lengths, 0.78, columns - 0.5, color=hues.reshape(-1, 4), linewidth=0)
    ax.vlines(np.arange(width) - 0.5, -0.5, height - 0.5, color=tones.grid, linewidth=0.8)

    _name_rows(ax, shares.index, _ROOM_FOR_NAMES * min(_FEW_GROUPS / width, 1))
    names = max(label.get_window_extent().width for label in ax.get_yticklabels())
    room = ((ax.figure.bbox.width - names) * 72 / ax.figure.dpi - 30) / width
    font_size = min(_row_font_size(ax, height), room / 4.4)
    if font_size >= _SMALLEST_FONT:
        _write_shares(ax, values, signs, font_size)
    _name_groups(ax, shares.columns, sizes, room)
    is_of_sentences = "sentences" in _bases(per, shares)
    title = "Share of each group's sentences" if is_of_sentences else "Share of each group"
    if marks is not None:
        title += "\n" if _is_narrow(ax) else "   "
        title += "▲ more, ▼ less than elsewhere, beyond chance"
    ax.set_xlabel(title, color=tones.muted, fontsize="small", loc="right")
    ax.set_xlim(-0.5, width - 0.5)
    return shares


def group_means(means: pd.DataFrame, ax: Axes | None = None, *, name: str = "") -> pd.DataFrame:
    """Draw the mean in each theme with its interval, the highest first.

    Parameters
    ----------
    means
        As `Groups.means`.
    ax
        Where to draw. By default, in a new pyplot figure.
    name
        What these are the means of.

    Returns
    -------
    pandas.DataFrame
        ``means`` in the order shown. Its row ``i`` is around y = i: see `row_at`.

    Examples
    --------
    >>> groups = lp.Study(lp.example("reviews")).by("stars", of="topic")
    >>> lp.plot.group_means(groups.means, name="stars")["mean"].is_monotonic_decreasing
    True
    """
    _require_rows(means)
    means = means.sort_values("mean", ascending=False, kind="stable")
    ax = axes_or_new(ax)
    tones, rows = colours(ax), np.arange(len(means))
    hues = [(tones.muted, tones.term, tones.document)[mark] for mark in means["mark"]]
    key = "▲ higher, ▼ lower than elsewhere, beyond chance"
    interval = ", with 95% interval" if means["low"].notna().any() else ""
    frame(ax, f"Mean {figure_name(name)}".strip() + f"{interval}\n{key}", "")
    ax.xaxis.label.set(color=tones.muted, fontsize="small")
    _name_rows(ax, means.index)
    ax.spines["bottom"].set_visible(True)
    ax.grid(axis="y", color=tones.grid, linewidth=0.6)
    overall = (means["mean"] * means["documents"]).sum() / max(means["documents"].sum(), 1)
    ax.axvline(overall, color=tones.muted, linewidth=0.8, linestyle="--")
    ax.hlines(rows, means["low"], means["high"], colors=hues, linewidth=2)
    ax.scatter(means["mean"], rows, s=28, c=hues, zorder=3)
    digits = int(np.clip(2.5 - np.log10(np.ptp(means["mean"].dropna()) or 1), 0, 4))
    notes = [
        f"{mean:,.{digits}f} {_SIGNS[mark]}" if np.isfinite(mean) else ""
        for mean, mark in zip(means["mean"], means["mark"], strict=True)
    ]
    _note_rows(ax, notes, hues)
    return means


def trend_lines(
    shares: pd.DataFrame,
    low: pd.DataFrame,
    high: pd.DataFrame,
    marks: pd.DataFrame | None = None,
    ax: Axes | None = None,
    *,
    trend: pd.Series | None = None,
    sizes: pd.Series | None = None,
    per: pd.Series | None = None,
) -> pd.DataFrame:
    """Draw each share over time with its band, in a strip from 0 to a little above its own peak.

    Parameters
    ----------
    shares, low, high, marks
        Themes or terms × periods, as in `Trends`. A period without a share is a gap.
    ax
        Where to draw. By default, in a new pyplot figure.
    trend
        "rising", "falling" or "" for each row, as in `Trends.changes`.
    sizes
        The documents in each period, to draw as bars above the strips.
    per
        What each row is of, as in `Trends.per`, where the rows are its ``estimates``.
        Rates are joined across gaps, since long texts are often years apart.

    Returns
    -------
    pandas.DataFrame
        ``shares``. Its cell ``[i, j]`` is around x = j, y = i: see `cell_at`.

    Examples
    --------
    >>> table = lp.example("reviews").table.assign(year=[2023, 2024] * 100)
    >>> found = lp.Study(table).over("year", of="topic")
    >>> lp.plot.trend_lines(found.shares, found.low, found.high, found.marks).shape
    (5, 2)
    """
    _require_rows(shares)
    ax = axes_or_new(ax)
    tones, signs, x = colours(ax), _align_marks(marks, shares), np.arange(shares.shape[1])
    values, lows, highs = (t.reindex_like(shares).to_numpy(float) for t in (shares, low, high))
    words = [""] * len(shares) if trend is None else trend.reindex(shares.index).fillna("").tolist()
    hues = [{"rising": tones.term, "falling": tones.document}.get(w, tones.muted) for w in words]
    bases = _bases(per, shares)
    are_rates = set(bases) != {"documents"}
    is_sparse = _has_few_documents(highs - lows) & ~signs.any(axis=0) & (not are_rates)
    drawn = x[~np.isnan(values).all(axis=0)] if are_rates else x
    is_joined = np.pad((~np.isnan(values).all(axis=0) & ~is_sparse)[drawn], 1)
    is_alone = is_joined[1:-1] & ~is_joined[:-2] & ~is_joined[2:]
    alone, dots = drawn[is_alone], (is_alone | (len(drawn) <= _MAX_DOTS)).tolist()
    peaks = np.nan_to_num(values[:, ~is_sparse]).max(axis=1)
    for row, hue in enumerate(hues):
        highest = np.nan_to_num(np.fmax(highs, values)[row, ~is_sparse]).max()
        top = min(highest, 1.25 * peaks[row]) or 1
        line, below, above = (
            row + _FLOOR - _HEIGHT * np.minimum(each[row] / top, 1)
            for each in (values, lows, highs)
        )
        ax.axhline(row + _FLOOR, color=tones.grid, linewidth=0.8, zorder=0)
        band = below[drawn], above[drawn], ~is_sparse[drawn]
        ax.fill_between(drawn, *band, color=hue, alpha=0.22, linewidth=0)
        ax.vlines(alone, below[alone], above[alone], color=hue, alpha=0.3, linewidth=4)
        ax.scatter(
            x[is_sparse], line[is_sparse], s=9, facecolors="none", edgecolors=hue, linewidths=0.6
        )
        joined = np.where(is_sparse, np.nan, line)[drawn]
        ax.plot(drawn, joined, color=hue, linewidth=1.3, marker="o", markersize=2.2, markevery=dots)
        for sign, marker, colour in ((1, "^", tones.term), (-1, "v", tones.document)):
            at = signs[row] == sign
            ax.scatter(x[at], line[at], s=30, marker=marker, color=colour, linewidths=0, zorder=3)
    key = []
    if signs.any():
        key.append("▲ high, ▼ low, beyond chance")
    if is_sparse.any():
        key.append("○ few documents")
    title = " or ".join(name for base, name in _MEASURES.items() if base in bases).capitalize()
    if not np.isnan(lows).all():
        title += " with 95% band"
    lines = [f"{title}; each row has its own scale", "   ".join(key)]
    if _is_narrow(ax):
        lines = [title, "Each row has its own scale", *key]
    frame(ax, "\n".join(lines).strip(), "")
    ax.xaxis.label.set(color=tones.muted, fontsize="small")
    _name_rows(ax, shares.index)
    notes = [
        f"peak {f'{peak:.3g}' if base == '1,000 words' else _percent(peak)}  {word}"
        for peak, base, word in zip(peaks, bases, words, strict=True)
    ]
    _note_rows(ax, notes, hues)
    _name_periods(ax, shares.columns)
    if sizes is not None:
        _draw_sizes(ax, sizes.reindex(shares.columns, fill_value=0).to_numpy(), len(shares))
    return shares


def row_at(shown: pd.DataFrame, y: float | None) -> Any:
    """The theme at a height in a figure of groups or trends, as for a click.

    Parameters
    ----------
    shown
        What `group_shares`, `group_means` or `trend_lines` returned.
    y
        In data coordinates, as an event's ``ydata``.

    Returns
    -------
    object
        The name of the row, or ``None`` if there is none there.

    Examples
    --------
    >>> import pandas as pd
    >>> lp.plot.row_at(pd.DataFrame({"mean": [4, 2]}, ["food", "staff"]), 0.8)
    'staff'
    """
    return _name_at(shown.index, y)


def cell_at(shown: pd.DataFrame, x: float | None, y: float | None) -> tuple[Any, Any] | None:
    """The theme and the group or period at a point of a figure, as for a click.

    Parameters
    ----------
    shown
        What `group_shares` or `trend_lines` returned.
    x, y
        In data coordinates, as an event's ``xdata`` and ``ydata``.

    Returns
    -------
    tuple or None
        The group or period and then the theme, as `Groups.documents` and `Trends.documents` take
        them. Beside the rows, where the names stand, one of them is ``None``.

    Examples
    --------
    >>> groups = lp.Study(lp.example("reviews")).by("stars", of="topic")
    >>> lp.plot.cell_at(lp.plot.group_shares(groups.shares), 1.2, -0.1)
    ('2', 'food')
    """
    found = _name_at(shown.columns, x), _name_at(shown.index, y)
    return None if found[0] is None and found[1] is None else found


def _bases(per: pd.Series | None, shares: pd.DataFrame) -> list[str]:
    """What each row that is drawn is a share or a rate of."""
    if per is None:
        return ["documents"] * len(shares)
    return per.reindex(shares.index).fillna("documents").tolist()


def _full_share(shares: pd.DataFrame, sizes: pd.Series | None) -> float:
    """The share of a full bar. One document of a tiny group would dwarf all the other bars."""
    peaks = shares.fillna(0).max()
    if sizes is not None:
        counted = sizes.reindex(shares.columns, fill_value=0)
        peaks = peaks[counted >= min(_FEW_DOCUMENTS, counted.max() / 10)]
    return peaks.max() or 1


def _write_shares(ax: Axes, shares: np.ndarray, signs: np.ndarray, font_size: float) -> None:
    tones = colours(ax)
    for row, column in np.ndindex(shares.shape):
        share, sign = shares.item(row, column), signs.item(row, column)
        ax.text(
            column - 0.46,
            row,
            f"{_percent(share)} {_SIGNS[sign]}",
            color=tones.ink if sign else tones.muted,
            fontweight="bold" if sign else "normal",
            fontsize=font_size,
            va="center_baseline",
            in_layout=False,
        )


def _name_groups(ax: Axes, groups: pd.Index, sizes: pd.Series | None, room: float) -> None:
    """Above the columns: on two lines if a name fits its ``room`` in points so, or else slanted."""
    names = [figure_name(name, 24) for name in groups]
    for size in _HEADING_POINTS:
        letters = int(room / (0.62 * size))
        lines = [wrap(name, max(letters, 1), break_long_words=False) or [""] for name in names]
        fits = all(len(each) <= 2 and max(map(len, each)) <= letters for each in lines)
        if fits:
            names = ["\n".join(each) for each in lines]
            break
    if sizes is not None:
        form = "{} ({:,})"
        if fits:
            form = "{}\nn = {:,}" if letters >= 9 else "{}\n{:,}"
        names = list(map(form.format, names, sizes.reindex(groups, fill_value=0)))
    slant: dict[str, Any] = {} if fits else {"rotation": 40, "rotation_mode": "anchor"}
    ax.xaxis.tick_top()
    places = np.arange(len(groups)) - (0.46 if fits else 0.3)
    ax.set_xticks(places, names, ha="left", fontsize=size, **as_typed(), **slant)
    ax.tick_params(axis="x", length=0, labelcolor=colours(ax).ink)


def _draw_sizes(ax: Axes, sizes: np.ndarray, rows: int) -> None:
    """In a row at y = −1, so that the others keep their places."""
    tones, heights = colours(ax), _HEIGHT * sizes / max(sizes.max(), 1)
    # Snapped to pixels, the bars of many periods would vanish.
    ax.bar(range(len(sizes)), -heights, 0.7, _FLOOR - 1, color=tones.faint, linewidth=0, snap=False)
    ax.set_ylim(top=-1.5)
    style: dict[str, Any] = {
        "color": tones.muted,
        "fontsize": _row_font_size(ax, rows),
        "va": "center",
        "xycoords": ax.get_yaxis_transform(),
        "textcoords": "offset points",
    }
    ax.annotate("documents", (0, -1), (-4, 0), ha="right", **style)
    ax.annotate(f"peak {sizes.max():,}", (1, -1), (5, 0), **style)


def _has_few_documents(widths: np.ndarray) -> np.ndarray:
    """The periods with far wider bands than is usual. One stray document would set the scale."""
    widest = np.nan_to_num(widths).max(axis=0)
    if not widest.any():
        return np.zeros(len(widest), bool)
    return widest > max(2 * np.median(widest[widest > 0]), 0.3)


def _name_periods(ax: Axes, periods: pd.Index) -> None:
    def name(x: float, _: int) -> str:
        if x % 1 or not 0 <= x < len(periods):
            return ""
        period = periods[int(x)]
        form = _DATE_FORMS.get(period.freqstr[0]) if isinstance(period, pd.Period) else None
        return period.start_time.strftime(f"{form}\n%Y").lstrip("0") if form else str(period)

    inches = ax.figure.bbox.width / ax.figure.dpi * ax.get_position().width
    ticks = max(int(1.3 * inches) - 2, 2)
    ax.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, min_n_ticks=1))
    ax.xaxis.set_major_formatter(FuncFormatter(name))
    ax.set_xlim(-0.5, len(periods) - 0.5)
    ax.grid(axis="x", color=colours(ax).grid, linewidth=0.5)


def _name_at(names: pd.Index, place: float | None) -> Any:
    if place is None or not -0.5 <= place < len(names) - 0.5:
        return None
    return names[int(place + 0.5)]


def _require_rows(table: Any) -> None:
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise LsaError("There are no themes or terms to draw. Give some with of= or terms=.")
    if len(table) > _MAX_ROWS:
        raise LsaError(f"A figure has at most {_MAX_ROWS} rows, not {len(table):,}. Draw a part.")


def _align_marks(marks: pd.DataFrame | None, shares: pd.DataFrame) -> np.ndarray:
    """The marks of those rows and columns that are drawn."""
    if marks is None:
        return np.zeros(shares.shape, int)
    return marks.reindex_like(shares).fillna(0).to_numpy(int)


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0095 else f"{share:.0%}"


def _is_narrow(ax: Axes) -> bool:
    return bool(size_in_points(ax)[0] < _NARROW_POINTS)


def _row_font_size(ax: Axes, rows: int) -> float:
    return float(np.clip(0.8 * size_in_points(ax)[1] / rows, 4, 7.5 if _is_narrow(ax) else 9))


def _name_rows(ax: Axes, names: pd.Index, room: float = _ROOM_FOR_NAMES) -> None:
    """Put row ``i`` at y = i, from the top down."""
    size = _row_font_size(ax, len(names))
    letters = room * size_in_points(ax)[0] / (_LETTER_WIDTH * size)
    shown = [figure_name(name, int(np.clip(letters, *_NAME_LENGTHS))) for name in names]
    ax.set_yticks(range(len(names)), shown, fontsize=size, **as_typed())
    ax.tick_params(axis="y", length=0, labelcolor=colours(ax).ink)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.spines[:].set_visible(False)


def _note_rows(ax: Axes, notes: list[str], hues: list[str]) -> None:
    """A few words to the right of each row."""
    place: dict[str, Any] = {"xycoords": ax.get_yaxis_transform(), "textcoords": "offset points"}
    size = _row_font_size(ax, len(notes))
    for row, (note, hue) in enumerate(zip(notes, hues, strict=True)):
        ax.annotate(note, (1, row), (5, 0), color=hue, fontsize=size, va="center", **place)
