"""Reads texts from wherever people keep them."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any, Literal

import pandas as pd

from lsa_port.errors import LsaError, listed, warn
from lsa_port.io.formats import format_for, grid_of, readable_format
from lsa_port.io.kinds import corpus_kind_of
from lsa_port.io.sources import Options, Source, opened, with_plain_line_ends
from lsa_port.io.tables import headings
from lsa_port.io.tables.columns import column_called, guess_columns
from lsa_port.io.tables.grid import as_label, as_text
from lsa_port.io.tables.numerals import is_number
from lsa_port.io.tables.reading import table_in
from lsa_port.progress import Progress, silent
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import PathLike, document_names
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
    options = Options(text, label, name, split, sheet, encoding, progress=progress)
    with opened(source, options) as file:
        return corpus_from(file)


def corpus_from(source: Source) -> Corpus:
    options, kind = source.options, corpus_kind_of(source)
    if (split := options.split) is not None and split not in _BREAKS:
        raise LsaError(f"Texts can be split into 'lines' or 'paragraphs', not {split!r}.")
    found = format_for(source, kind)
    if kind == "table":
        table = table_from(source)
        # Where ``name`` picked an object in an R file, the reader has taken it from the options.
        return _from_table(table, source, options.text, options.label, source.options.name)
    if found.read_files:
        corpus = _from_files(found.read_files(source), source)
    elif found.read_text and (content := found.read_text(source)).strip():
        corpus = Corpus([content], [source.name])
    else:
        raise LsaError(f"{source.name!r} is empty.")
    if options.label is False:
        corpus = Corpus(corpus.texts, corpus.names)
    return _split(corpus, split, source.path) if split else corpus


def table_from(source: Source) -> pd.DataFrame:
    found = format_for(source, "table")
    if found.read_table:
        return found.read_table(source)
    return table_in(grid_of(source), source.options)


def _from_files(files: Iterable[Source], folder: Source) -> Corpus:
    texts, paths, problems = [], [], []
    for file in files:
        try:
            read_text = readable_format(file).read_text
            texts.append(read_text(file) if read_text else file.text)
            paths.append(PurePosixPath(file.name))
        except LsaError as error:
            problems.append(error.message)
    if not texts:
        raise LsaError(f"There are no text files in {folder.name!r}. ", *problems[:1])
    if problems:
        warn("Skipped files that cannot be read. ", " ".join(problems[:8]))
    labels = [as_label("/".join(path.parts[:-1])) for path in paths]
    return Corpus(texts, document_names(paths), labels if any(labels) else None)


def _from_table(
    frame: pd.DataFrame,
    path: Source,
    text: str | list[str] | None,
    label: str | Literal[False] | None,
    name: str | Literal[False] | None,
) -> Corpus:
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
    parts = frame[[text_column] if isinstance(text_column, str) else text_column]
    rows = parts.itertuples(index=False)
    texts = ["\n\n".join(filter(None, map(as_text, row))) for row in rows]
    if not any(texts):
        raise LsaError(f"The column {text_column!r} of {path.name!r} is empty.")
    labels = _labels(frame[label_column].tolist(), label_column) if label_column else []
    return Corpus(
        texts,
        _names(frame[name_column].tolist(), name_column) if name_column else None,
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
