"""Shares over time: a strip for each theme or term, so that twenty can be told apart."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from lsa_port.plot.groups import (
    matching,
    name_rows,
    note_rows,
    percent,
    require_rows,
    row_font_size,
)
from lsa_port.plot.style import axes_or_new, colours, frame

_FLOOR, _HEIGHT = 0.44, 0.86
_MOST_DOTS = 40
_DATE_FORMS = {"h": "%d %b %H:00", "D": "%d %b", "W": "%d %b", "M": "%b"}


def trend_lines(
    shares: pd.DataFrame,
    low: pd.DataFrame,
    high: pd.DataFrame,
    marks: pd.DataFrame | None = None,
    ax: Axes | None = None,
    *,
    trend: pd.Series | None = None,
    sizes: pd.Series | None = None,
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
    require_rows(shares)
    ax = axes_or_new(ax)
    tones, signs, x = colours(ax), matching(marks, shares), np.arange(shares.shape[1])
    values, lows, highs = (t.reindex_like(shares).to_numpy(float) for t in (shares, low, high))
    words = [""] * len(shares) if trend is None else trend.reindex(shares.index).fillna("").tolist()
    hues = [{"rising": tones.term, "falling": tones.document}.get(w, tones.muted) for w in words]
    is_thin = _are_thin(highs - lows) & ~signs.any(axis=0)
    is_joined = np.pad(~np.isnan(values).all(axis=0) & ~is_thin, 1)
    is_alone = is_joined[1:-1] & ~is_joined[:-2] & ~is_joined[2:]
    peaks = np.nan_to_num(values[:, ~is_thin]).max(axis=1)
    for row, hue in enumerate(hues):
        top = min(np.nan_to_num(highs[row, ~is_thin]).max(), 1.25 * peaks[row]) or 1
        line, below, above = (
            row + _FLOOR - _HEIGHT * np.minimum(each[row] / top, 1)
            for each in (values, lows, highs)
        )
        ax.axhline(row + _FLOOR, color=tones.grid, linewidth=0.8, zorder=0)
        ax.fill_between(x, below, above, ~is_thin, color=hue, alpha=0.22, linewidth=0)
        ax.vlines(x[is_alone], below[is_alone], above[is_alone], color=hue, alpha=0.3, linewidth=4)
        ax.scatter(
            x[is_thin], line[is_thin], s=9, facecolors="none", edgecolors=hue, linewidths=0.6
        )
        dots = (is_alone | (len(x) <= _MOST_DOTS)).tolist()
        joined = np.where(is_thin, np.nan, line)
        ax.plot(x, joined, color=hue, linewidth=1.3, marker="o", markersize=2.2, markevery=dots)
        for sign, marker, colour in ((1, "^", tones.term), (-1, "v", tones.document)):
            at = signs[row] == sign
            ax.scatter(x[at], line[at], s=30, marker=marker, color=colour, linewidths=0, zorder=3)
    key = ["▲ high, ▼ low, beyond chance"] * (marks is not None)
    key += ["○ few documents"] * bool(is_thin.any())
    frame(ax, f"Share with 95% band; each row has its own scale\n{'   '.join(key)}".strip(), "")
    ax.xaxis.label.set(color=tones.muted, fontsize="small")
    name_rows(ax, shares.index)
    notes = [f"peak {percent(peak)}  {word}" for peak, word in zip(peaks, words, strict=True)]
    note_rows(ax, notes, hues)
    _name_periods(ax, shares.columns)
    if sizes is not None:
        _draw_sizes(ax, sizes.reindex(shares.columns, fill_value=0).to_numpy(), len(shares))
    return shares


def _draw_sizes(ax: Axes, sizes: np.ndarray, rows: int) -> None:
    """In a row at y = −1, so that the others keep their places."""
    tones, heights = colours(ax), _HEIGHT * sizes / max(sizes.max(), 1)
    ax.bar(range(len(sizes)), -heights, 0.7, _FLOOR - 1, color=tones.faint, linewidth=0)
    ax.set_ylim(top=-1.5)
    style = {"color": tones.muted, "fontsize": row_font_size(ax, rows), "va": "center"}
    style |= {"xycoords": ax.get_yaxis_transform(), "textcoords": "offset points"}
    ax.annotate("documents", (0, -1), (-4, 0), ha="right", **style)  # type: ignore[arg-type]
    ax.annotate(f"peak {sizes.max():,}", (1, -1), (5, 0), **style)  # type: ignore[arg-type]


def _are_thin(widths: np.ndarray) -> np.ndarray:
    """The periods with far wider bands than is usual. One stray document would set the scale."""
    widest = np.nan_to_num(widths).max(axis=0)
    return widest > max(3 * np.median(widest[widest > 0]), 0.3) if widest.any() else widest > 0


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
