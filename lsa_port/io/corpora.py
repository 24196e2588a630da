"""Reads texts from wherever people keep them."""

import re
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from lsa_port.errors import LsaError, listed, warn
from lsa_port.io.documents.folders import read_folder, read_zip
from lsa_port.io.sources import (
    DELIMITED,
    JSON,
    R_FILES,
    WORKBOOKS,
    read_text,
    refuse_options,
    suffix_of,
    with_plain_line_ends,
)
from lsa_port.io.tables import headings
from lsa_port.io.tables.columns import column_called, guess_columns
from lsa_port.io.tables.delimited import ONE_COLUMN
from lsa_port.io.tables.grid import Grid, as_label, as_text
from lsa_port.io.tables.numerals import is_number
from lsa_port.io.tables.reading import Table
from lsa_port.progress import Progress, silent
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import PathLike, existing_path
from lsa_port.text.names import made_unique, repeated

_BREAKS = {"lines": re.compile(r"\n"), "paragraphs": re.compile(r"\n\s*\n")}


def read_corpus(
    source: PathLike,
    text: str | None = None,
    label: str | Literal[False] | None = None,
    name: str | Literal[False] | None = None,
    *,
    split: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Corpus:
    """The texts in a folder, a zip of one, a text file, JSON Lines, CSV, TSV or a workbook.

    In a folder, each file is a document and its subfolder is its label. In a table, ``text``,
    ``label`` and ``name`` are headings, in any letter case. Those left out are found if they are
    obvious; ``False`` means that there is no such column. The whole table is kept as
    ``corpus.table``. ``split`` cuts text files into "lines" or "paragraphs".
    """
    path = existing_path(source)
    if split is not None and split not in _BREAKS:
        raise LsaError(f"Texts can be split into 'lines' or 'paragraphs', not {split!r}.")
    suffix = suffix_of(path)
    if path.is_dir():
        corpus = read_folder(path, encoding, progress)
    elif suffix == ".zip":
        corpus = read_zip(path, encoding, progress)
    elif suffix in R_FILES | {".lsa", ".mtx", ".vec"}:
        raise LsaError(f"{path.name!r} holds a matrix or a space, not texts. Open it with read().")
    elif suffix in WORKBOOKS | DELIMITED | JSON:
        refuse_options(path, "a table", split=split)
        table = Table.of_file(path, sheet, encoding, None, progress, text)
        return _from_table(table, path, text, label, name)
    else:
        refuse_options(path, "not a workbook", sheet=sheet)
        content = read_text(path, encoding)
        if split is None:
            grid = Grid.of_text(content, path.name)
            if text or is_table_of_texts(grid):
                table = Table.of_grid(grid, None, progress, text)
                return _from_table(table, path, text, label, name)
        if not content.strip():
            raise LsaError(f"{path.name!r} is empty.")
        corpus = Corpus([content], [path.name])
    refuse_options(path, "not a table", text=text, label=label, name=name, sheet=sheet)
    if label is False:
        corpus = Corpus(corpus.texts, corpus.names)
    return _split(corpus, split, path) if split else corpus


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
    return is_even and (grid.quotes_text or (grid.separator == "\t" and bool(rows[0][0])))


def _from_table(
    table: Table,
    path: Path,
    text: str | None,
    label: str | Literal[False] | None,
    name: str | Literal[False] | None,
) -> Corpus:
    frame = table.to_pandas()
    if frame.empty:
        raise LsaError(f"{path.name!r} has a header, {listed(frame.columns)}, and no rows.")
    chosen = [
        None if wanted is None or wanted is False else column_called(wanted, frame, path.name)
        for wanted in (text, label, name)
    ]
    guess = guess_columns(frame.drop(columns=[column for column in chosen if column]))
    if not (text_column := chosen[0] or guess.text):
        raise LsaError(
            f"Name the column of {path.name!r} that holds the texts. "
            f"Its columns are {listed(frame.columns, 40)}. If it is meant as a matrix, only its "
            "first column may hold words."
        )
    label_column = guess.label if label is None else chosen[1]
    name_column = guess.name if name is None else chosen[2]
    texts = list(map(as_text, table.columns[text_column]))
    if not any(texts):
        raise LsaError(f"The column {text_column!r} of {path.name!r} is empty.")
    labels = _labels(frame[label_column].tolist(), label_column) if label_column else []
    return Corpus(
        texts,
        _names(table.columns[name_column], name_column) if name_column else None,
        labels if label or any(labels) else None,
        table=frame,
    )


def _labels(values: list[Any], column: str) -> list[Any]:
    if {value for value in values if isinstance(value, str)} == {"NA"} and any(
        map(is_number, values)
    ):
        # Among numbers, this is R's missing value and no class.
        values = [None if value == "NA" else value for value in values]
    labels = [
        list(map(as_label, value)) if isinstance(value, list) else as_label(value)
        for value in values
    ]
    spellings = list(dict.fromkeys(label for label in labels if isinstance(label, str)))
    twins = set(repeated(map(headings.folded, spellings)))
    if alike := [label for label in spellings if headings.folded(label) in twins]:
        warn(
            f"Labels in the column {column!r} differ only in letter case or spacing, and count as "
            f"different classes: {listed(alike)}."
        )
    return labels


def _names(values: list[Any], column: str) -> list[str]:
    names = [as_label(value) or f"d{number}" for number, value in enumerate(values, 1)]
    if repeats := repeated(names):
        warn(f"Names repeat in the column {column!r}, and got a number: {listed(repeats)}.")
    return made_unique(names)


def _split(corpus: Corpus, split: str, path: Path) -> Corpus:
    texts, names, origins = [], [], []
    for at, whole in enumerate(corpus.texts):
        parts = _BREAKS[split].split(with_plain_line_ends(whole))
        for number, part in enumerate(filter(None, map(str.strip, parts)), 1):
            texts.append(part)
            names.append(f"{corpus.names[at]}:{number}")
            origins.append(at)
    if not texts:
        raise LsaError(f"There is no text in {path.name!r}.")
    return Corpus(texts, names, corpus.labels and [corpus.labels[at] for at in origins])
