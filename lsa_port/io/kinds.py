"""Says what a file holds: texts, a table of them, a matrix or a space."""

import re
from itertools import islice
from typing import Any

from lsa_port.core.errors import LsaError, collected_warnings
from lsa_port.io.formats import grid_of, readable_format
from lsa_port.io.matrices.from_tables import Layout, find_layout, long_columns
from lsa_port.io.sources import Kind, Source
from lsa_port.io.tables.delimited import ONE_COLUMN
from lsa_port.io.tables.grid import Grid
from lsa_port.table import headings
from lsa_port.table.cells import as_text, is_blank

_SAMPLE_ROWS, _SAMPLE_COLUMNS = 20, 50
_WORD = re.compile(r"(?<!\S)[^\W\d]")


def kind_of(source: Source) -> Kind:
    """What ``source`` holds. An option that only one kind has settles it."""
    found, options = readable_format(source), source.options
    asked: dict[Kind, object] = {
        "texts": options.split,
        "table": options.texts,
        "matrix": options.docs_in_rows and not found.read_grid,
    }
    for kind in found.kinds:
        if asked.get(kind):
            return kind
    # The reader that follows gives the same warnings again, so these are dropped.
    with collected_warnings():
        if found.kind_of:
            return found.kind_of(source)
        if not found.read_grid:
            return found.kinds[0]
        may_be_matrix = not options.label and (not found.read_text or _has_several_lines(source))
        return "matrix" if may_be_matrix and _is_matrix(source) else corpus_kind_of(source)


def corpus_kind_of(source: Source) -> Kind:
    """Whether a file that is to give a corpus is read as "texts" or as a "table"."""
    found, options = readable_format(source), source.options
    if options.split or "table" not in found.kinds:
        return "texts" if "texts" in found.kinds else "table"
    if options.texts or "texts" not in found.kinds:
        return "table"
    if found.kind_of:
        return "table" if options.label else found.kind_of(source)
    if options.separator is not None or options.header is not None:
        return "table"
    return "table" if found.read_grid and is_table_of_texts(grid_of(source)) else "texts"


def is_table_of_texts(grid: Grid) -> bool:
    """Whether a file that could be prose, such as a ``.txt``, is a table of texts."""
    if grid.separator == ONE_COLUMN:
        return False
    try:
        rows = [row.cells for row in islice(grid.rows(), _SAMPLE_ROWS)]
    except LsaError:
        return False
    if len(rows) < 2 or len(rows[0]) < 2:
        return False
    first, *others = rows
    if any(headings.is_one_of(cell, headings.OF_TEXTS) for cell in first):
        return True
    if len({len(cells) for cells in others}) > 1 or not all(first[1:]):
        return False
    if grid.quotes_text or (grid.separator == "\t" and first[0]):
        return True
    is_headed = len(others) > 1 and len(first) == len(others[0]) and all(map(_is_heading, first))
    return is_headed and grid.separator != " "


def _has_several_lines(source: Source) -> bool:
    return "\n" in "".join(islice(filter(str.strip, source.text_blocks()), 2)).strip()


def _is_heading(cell: str) -> bool:
    return cell == cell.lstrip() and (0 < len(cell.split()) <= 3 or headings.is_question(cell))


def _is_matrix(source: Source) -> bool:
    grid = grid_of(source)
    try:
        layout = find_layout(grid, grid.header)
    except LsaError:
        return False
    columns = range(layout.left, layout.right)[:_SAMPLE_COLUMNS]
    if len(columns) < 2 or not layout.sample:
        return False
    worded = [at for at in columns if _filled_cells(layout, at) and not layout.holds_numbers(at)]
    if any(_holds_texts(layout, at, bool(source.options.docs_in_rows)) for at in worded):
        return False
    if long_columns(layout) or headings.is_one_of(layout.corner, headings.TERM):
        return True
    return set(worded) <= {layout.left} and any(_filled_cells(layout, at) for at in columns[1:])


def _holds_texts(layout: Layout, column: int, may_name_documents: bool) -> bool:
    """Whether a column of words holds texts, and not the names of terms or documents."""
    heading = layout.header[column] if layout.header else "?"
    if headings.is_one_of(heading, headings.OF_TEXTS):
        return True
    is_headed_as_names = headings.is_one_of(heading, headings.TERM | headings.DOCUMENT)
    if may_name_documents or is_headed_as_names or not heading:
        return False
    # Most terms are one word, and most answers are more.
    cells = _filled_cells(layout, column)
    phrases = sum(len(_WORD.findall(as_text(cell))) > 1 for cell in cells)
    return 2 * phrases >= len(cells) or headings.is_question(heading)


def _filled_cells(layout: Layout, column: int) -> list[Any]:
    return [row[column] for row in layout.sample if column < len(row) and not is_blank(row[column])]
