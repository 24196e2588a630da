"""Reads lists of stop words, phrases and vocabulary."""

import re
from operator import attrgetter

from lsa_port.errors import LsaError
from lsa_port.io.formats import grid_of, readable_format
from lsa_port.io.sources import Options, opened
from lsa_port.io.tables import headings
from lsa_port.io.tables.grid import Grid, as_label
from lsa_port.text.files import PathLike
from lsa_port.text.snippets import one_line

_COMMENT = re.compile(r"(?:^|[ \t])(?:\||#(?=\s|#|$)).*", re.MULTILINE)
_ENTRY = re.compile(r'"([^"\n]*)"|((?:[^,;\t\n"]|(?<=\d),(?=\d))+)')
_HEADINGS = headings.TERM | {"stopword", "stopwords", "stop words", "phrase", "phrases"}


def read_words(path: PathLike, *, encoding: str | None = None) -> list[str]:
    """The words or phrases in a file.

    They stand one on a line, or between commas, semicolons or tabs; ``# `` and ``|`` start a
    comment. In a spreadsheet with a heading such as "word", they are that column.

    Parameters
    ----------
    path
        A text file, CSV, a workbook or a document.
    encoding
        For a file that is not UTF-8, UTF-16 or Windows-1252.

    Returns
    -------
    list of str
        In order, and each once.
    """
    with opened(path, Options(encoding=encoding)) as source:
        found = readable_format(source)
        if found.read_grid and not found.read_text:
            words = _from_grid(grid_of(source))
        elif (text := (found.read_text or attrgetter("text"))(source)).startswith('"x"\n'):
            words = _from_grid(Grid.of_text(text, source.name))
        else:
            entries = _ENTRY.findall(_COMMENT.sub("", text))
            words = [as_label(quoted or bare) for quoted, bare in entries]
    if not any(words):
        raise LsaError(f"There are no words in {source.name!r}.")
    return list(dict.fromkeys(filter(None, map(one_line, words))))


def _from_grid(grid: Grid) -> list[str]:
    rows = [list(map(grid.label, row.cells)) for row in grid.rows()]
    if len(rows) > 1:
        for at, cell in enumerate(rows[0]):
            # R heads a vector "x".
            if headings.is_one_of(cell, _HEADINGS) or (cell == "x" and grid.quotes_text):
                # R's header has no cell above the row names.
                at += len(rows[1]) == len(rows[0]) + 1
                return [cells[at] for cells in rows[1:] if at < len(cells)]
    return [cell for cells in rows for cell in cells]
