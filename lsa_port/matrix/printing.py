"""Shows a matrix of any size in a screenful."""

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.html_views import MOST_COLUMNS, MOST_ROWS, html_view
from lsa_port.linalg import top_n
from lsa_port.matrix.cells import Cells, densified

_DOCUMENTS_SHOWN = 10


def formatted(cells: Cells, terms: pd.Index, docs: pd.Index, bag_lines: int, bag_cols: int) -> str:
    """All cells if they fit three bags each way; otherwise the first, middle and last bags."""
    if bag_lines < 1 or bag_cols < 1:
        raise LsaError("bag_lines and bag_cols must be at least 1.")
    rows, columns = _shown(len(terms), bag_lines), _shown(len(docs), bag_cols)
    if not len(rows) or not len(columns):
        return ""
    row_names, column_names = list(terms[rows]), list(docs[columns])
    legend = ""
    if len(rows) < len(terms) or len(columns) < len(docs):
        row_names = [f"{row + 1}. {terms[row]}" for row in rows]
        column_names = [f"D{column + 1}" for column in columns]
        legend = "\n\n" + ", ".join(f"D{column + 1} = {docs[column]}" for column in columns)
    values = densified(cells[:, columns][rows, :]) + 0.0  # turns -0 into 0
    table = pd.DataFrame(values, row_names, column_names)
    return table.to_string(float_format="{:.6g}".format) + legend


def as_html(title: str, cells: Cells, terms: pd.Index, docs: pd.Index) -> str:
    """All cells if they fit. A corner of a large matrix is all zeros, so heavy rows are shown."""
    width = len(docs) if len(docs) <= MOST_COLUMNS else _DOCUMENTS_SHOWN
    part, rows = cells[:, :width], np.arange(len(terms))
    lines = [f"The first {width} documents."] if width < len(docs) else []
    if len(terms) > MOST_ROWS:
        rows = np.sort(top_n(np.nan_to_num(abs(part).sum(axis=1), nan=np.inf), MOST_ROWS))
        lines.append(f"The {MOST_ROWS} terms with the largest cells there.")
    values = densified(part[rows, :]) + 0.0  # turns -0 into 0
    table = pd.DataFrame(np.char.mod("%.6g", values), terms[rows], docs[:width])
    return html_view(title, " ".join(lines), table if values.size else None)


def _shown(length: int, bag: int) -> np.ndarray:
    if length <= 3 * bag:
        return np.arange(length)
    middle = min(max(round(length / 2) - 1, bag), length - 2 * bag)
    return np.concatenate([np.arange(start, start + bag) for start in (0, middle, length - bag)])
