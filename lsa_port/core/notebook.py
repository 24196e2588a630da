"""What a notebook shows for a result: a title, some lines and some tables, all escaped."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, TypeAlias

import pandas as pd

MOST_ROWS = 20
MOST_COLUMNS = 20
_LONGEST_CELL = 120
# Without these classes, a notebook sets what stands between two dollar signs as a formula.
_OPENING = '<div class="tex2jax_ignore mathjax_ignore">'

Table: TypeAlias = pd.DataFrame | pd.Series


def html_view(
    title: str, *parts: str | Table | Mapping[str, Table] | None, most_rows: int = MOST_ROWS
) -> str:
    """The HTML for a ``_repr_html_``. Nothing that is passed in is taken for markup.

    A part is a line of text, a table, or a mapping from captions to tables that stand side by
    side. Empty parts are left out, and so is the middle of a large table.
    """
    body = "".join(_part(part, most_rows) for part in parts if part is not None and len(part))
    return f"{_OPENING}<p><strong>{escape(title)}</strong></p>{body}</div>"


def html_marked(text: str, marks: Iterable[tuple[int, int]]) -> str:
    """``text``, escaped, with a mark on each stretch from a start to an end."""
    pieces, done = [], 0
    for start, end in sorted(marks):
        start = max(start, done)
        if end > start:
            pieces.append(f"{escape(text[done:start])}<mark>{escape(text[start:end])}</mark>")
            done = end
    return f"{_OPENING}{''.join(pieces)}{escape(text[done:])}</div>"


def _part(part: str | Table | Mapping[str, Table], most_rows: int) -> str:
    if isinstance(part, str):
        return f"<p>{escape(part)}</p>"
    if not isinstance(part, Mapping):
        return _table(part, most_rows)
    tables = "".join(
        f"<div><p><em>{escape(caption)}</em></p>{_table(table, most_rows)}</div>"
        for caption, table in part.items()
        if len(table)
    )
    return f'<div style="display: flex; flex-wrap: wrap; column-gap: 2em">{tables}</div>'


def _table(table: Table, most_rows: int) -> str:
    frame = pd.DataFrame(table)
    return frame.to_html(
        header=isinstance(table, pd.DataFrame) or table.name is not None,
        formatters=[_cell] * frame.shape[1] if frame.shape[1] <= MOST_COLUMNS else None,
        float_format=_cell,
        na_rep="",
        max_rows=most_rows,
        max_cols=MOST_COLUMNS,
        escape=True,
        border=0,
    )


def _cell(value: Any) -> str:
    if pd.api.types.is_float(value):
        return f"{value + 0.0:,.0f}" if 1e3 <= abs(value) < 1e15 else f"{value + 0.0:.4g}"
    text = " ".join(str(value).split())
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
