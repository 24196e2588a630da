"""Says what a file holds: texts, a table of them, a matrix or a space."""

import re
from itertools import islice

from lsa_port.core.errors import LsaError, collected_warnings
from lsa_port.io.file_format import Kind
from lsa_port.io.formats import grid_of, readable_format
from lsa_port.io.matrices.from_tables import find_layout, long_columns
from lsa_port.io.sources import Source
from lsa_port.io.tables.delimited import ONE_COLUMN
from lsa_port.io.tables.grid import Grid
from lsa_port.table import headings
from lsa_port.table.details import as_text, is_blank

_SAMPLE_COLUMNS = 50
_WORD = re.compile(r"(?<!\S)[^\W\d]")


def kind_of(source: Source) -> Kind:
    """What ``source`` holds. An option that only one kind has settles it."""
    found, options = readable_format(source), source.options
    asked: dict[Kind, object] = {
        "texts": options.split,
        "table": options.text,
        "matrix": options.docs_in_rows and not found.read_grid,
    }
    for kind in found.kinds:
        if asked.get(kind):
            return kind
    # The reader that follows will say these things.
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
    if options.text or "texts" not in found.kinds:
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
        rows = [row.cells for row in islice(grid.rows(), 20)]
    except LsaError:
        return False
    if len(rows) < 2 or len(rows[0]) < 2:
        return False
    if any(headings.is_one_of(cell, headings.OF_TEXTS) for cell in rows[0]):
        return True
    is_even = len({len(cells) for cells in rows[1:]}) == 1 and all(rows[0][1:])
    is_headed = len(rows) > 2 and len(rows[0]) == len(rows[1]) and all(map(_is_heading, rows[0]))
    is_tabbed = grid.separator == "\t" and bool(rows[0][0])
    return is_even and (grid.quotes_text or is_tabbed or (is_headed and grid.separator != " "))


def _has_several_lines(source: Source) -> bool:
    return "\n" in "".join(islice(filter(str.strip, source.text_blocks()), 2)).strip()


def _is_heading(cell: str) -> bool:
    return cell == cell.lstrip() and (0 < len(cell.split()) <= 3 or headings.is_question(cell))


def _is_matrix(source: Source) -> bool:
    grid, is_asked = grid_of(source), source.options.docs_in_rows or source.options.decimal
    try:
        layout = find_layout(grid, grid.header)
    except LsaError:
        return False
    columns = range(layout.left, layout.right)[:_SAMPLE_COLUMNS]
    if len(columns) < 2 or not layout.sample:
        return False
    cells = {
        at: [row[at] for row in layout.sample if at < len(row) and not is_blank(row[at])]
        for at in columns
    }
    worded = [at for at in columns if cells[at] and not layout.holds_numbers(at)]
    for at in worded:
        # Most terms are one word, and most answers are more.
        phrases = sum(len(_WORD.findall(as_text(cell))) > 1 for cell in cells[at])
        heading = layout.header[at] if layout.header else "?"
        is_prose = 2 * phrases >= len(cells[at]) or headings.is_question(heading)
        is_names = not heading or headings.is_one_of(heading, headings.TERM | headings.DOCUMENT)
        if headings.is_one_of(heading, headings.OF_TEXTS) or (
            is_prose and not (is_names or is_asked)
        ):
            return False
    if long_columns(layout) or headings.is_one_of(layout.corner, headings.TERM):
        return True
    return set(worded) <= {layout.left} and any(cells[at] for at in columns[1:])
