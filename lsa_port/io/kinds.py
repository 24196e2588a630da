"""Opens any file, by what it holds."""

import inspect
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from lsa_port.errors import LsaError, collected_warnings
from lsa_port.io.corpora import is_table_of_texts, read_corpus
from lsa_port.io.matrices.files import read_matrix
from lsa_port.io.matrices.layout import find_layout, long_columns
from lsa_port.io.matrices.spaces import read_space
from lsa_port.io.matrices.word_vectors import is_word2vec
from lsa_port.io.r.files import read_r
from lsa_port.io.sources import (
    DELIMITED,
    JSON,
    R_FILES,
    WORKBOOKS,
    read_text,
    refuse_options,
    suffix_of,
)
from lsa_port.io.tables import headings
from lsa_port.io.tables.grid import Grid, as_text, is_blank
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.progress import silent
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import PathLike, existing_path

Kind: TypeAlias = Literal["texts", "table", "matrix", "space", "saved"]

_BY_SUFFIX: dict[str, Kind] = {".zip": "texts", ".lsa": "saved", ".mtx": "matrix", ".vec": "space"}
_BY_SUFFIX |= dict.fromkeys(JSON, "table")
_READERS: dict[Kind, tuple[Callable[..., Any], str]] = {
    "texts": (read_corpus, "made of texts"),
    "table": (read_corpus, "a table of texts"),
    "matrix": (read_matrix, "a matrix"),
    "space": (read_space, "a space"),
    "saved": (read_space, "a saved space"),
}
_SAMPLE_COLUMNS = 50


def file_kind(path: PathLike, *, sheet: str | None = None, encoding: str | None = None) -> Kind:
    """What a file holds.

    "texts" is a folder, a zip or plain text; "table" has columns to choose from; "saved" is a
    ``.lsa`` file. Word vectors in a spreadsheet look like any "matrix": use `read_space` for them.
    """
    path = existing_path(path)
    suffix = suffix_of(path)
    if path.is_dir():
        return "texts"
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    # The reader that follows will say these things.
    with collected_warnings():
        if suffix in R_FILES:
            return "space" if isinstance(read_r(path), LSASpace) else "matrix"
        if suffix in WORKBOOKS | DELIMITED:
            return "matrix" if _is_matrix(Grid.of_file(path, sheet, encoding)) else "table"
        text = read_text(path, encoding)
    if is_word2vec(text):
        return "space"
    grid = Grid.of_text(text, path.name)
    if "\n" in text.strip() and _is_matrix(grid):
        return "matrix"
    return "table" if is_table_of_texts(grid) else "texts"


def read(path: PathLike, **options: Any) -> Corpus | TextMatrix | LSASpace:
    """Open any file with `read_corpus`, `read_matrix` or `read_space`, and their options.

    An option that is ``None`` counts as not given. One that does not apply is refused.
    """
    path = existing_path(path)
    progress = options.pop("progress", silent)
    options = {option: value for option, value in options.items() if value is not None}
    if suffix_of(path) in R_FILES and path.is_file() and not options.get("docs_in_rows"):
        name = options.pop("name", None)
        refuse_options(path, "an R file", **options)
        return read_r(path, name or None)
    if options.get("text") or options.get("split"):
        kind: Kind = "table"
    elif suffix_of(path) in R_FILES:
        kind = "matrix"
    else:
        kind = file_kind(path, sheet=options.get("sheet"), encoding=options.get("encoding"))
    reader, what = _READERS[kind]
    accepted = inspect.signature(reader).parameters
    refuse_options(path, what, **{key: options[key] for key in options if key not in accepted})
    options["progress"] = progress
    return reader(path, **{key: options[key] for key in options if key in accepted})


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
