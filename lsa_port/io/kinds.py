"""Says what a file holds: texts, a table of them, a matrix or a space."""

from itertools import islice

from lsa_port.errors import LsaError, collected_warnings
from lsa_port.io.file_format import Kind
from lsa_port.io.formats import grid_of, readable_format
from lsa_port.io.matrices.layout import find_layout
from lsa_port.io.matrices.long_tables import long_columns
from lsa_port.io.sources import Source
from lsa_port.io.tables import headings
from lsa_port.io.tables.delimited import ONE_COLUMN
from lsa_port.io.tables.grid import Grid, as_text, is_blank

_SAMPLE_COLUMNS = 50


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
        if (not found.read_text or "\n" in source.text.strip()) and _is_matrix(grid_of(source)):
            return "matrix"
        return corpus_kind_of(source)


def corpus_kind_of(source: Source) -> Kind:
    """Whether a source that is to give a corpus is read as "texts" or as a "table"."""
    found, options = readable_format(source), source.options
    if options.split or "table" not in found.kinds:
        return "texts" if "texts" in found.kinds else "table"
    if options.text or "texts" not in found.kinds:
        return "table"
    return "table" if found.read_grid and _is_table_of_texts(grid_of(source)) else "texts"


def _is_table_of_texts(grid: Grid) -> bool:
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
    return is_even and (grid.quotes_text or (grid.separator == "\t" and bool(rows[0][0])))


def _is_matrix(grid: Grid) -> bool:
    try:
        layout = find_layout(grid)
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
        is_prose = sum(len(as_text(cell).split()) for cell in cells[at]) >= 2.5 * len(cells[at])
        heading = layout.header[at] if layout.header else "?"
        is_names = not heading or headings.is_one_of(heading, headings.TERM | headings.DOCUMENT)
        if headings.is_one_of(heading, headings.OF_TEXTS) or (is_prose and not is_names):
            return False
    if long_columns(layout) or headings.is_one_of(layout.corner, headings.TERM):
        return True
    return set(worded) <= {layout.left} and any(cells[at] for at in columns[1:])
