"""Takes the texts out of a pandas Series or DataFrame."""

import os
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError, listed
from lsa_port.text.corpus import Corpus

_ENTRIES_TRIED = 20


def corpus_if_pandas(source: Any) -> Any:
    """A Series or DataFrame of texts as a `Corpus`. Other sources stay as they are."""
    if isinstance(source, pd.DataFrame):
        return corpus_of_frame(source)
    if isinstance(source, pd.Series) and not _lists_files(source):
        if pd.api.types.is_numeric_dtype(source) and source.notna().any():
            raise LsaError("This Series holds numbers, not texts.")
        return Corpus(source)
    return source


def corpus_of_frame(table: pd.DataFrame) -> Corpus:
    """The column "text", named by "doc_id" as in tm and quanteda; or the only column of texts."""
    columns = [name for name, cells in table.items() if name != "doc_id" and _holds_text(cells)]
    if not columns:
        raise LsaError("This table has no column of texts. If it holds counts, use TextMatrix.")
    if columns.count("text") != 1 and len(columns) > 1:
        raise LsaError(
            f"This table has text in the columns {listed(columns)}. Choose one, as in "
            f"table[{columns[-1]!r}]."
        )
    return Corpus(table["text" if "text" in columns else columns[0]], table.get("doc_id"))


def _holds_text(column: pd.Series) -> bool:
    return any(isinstance(cell, str | list | tuple) for cell in column)


def _lists_files(column: pd.Series) -> bool:
    """Most will do, so that one wrong path is reported, and does not make texts of the rest."""
    entries = column.iloc[:_ENTRIES_TRIED].tolist()
    return 2 * sum(map(_is_path, entries)) > len(entries)


def _is_path(entry: object) -> bool:
    if not isinstance(entry, str):
        return isinstance(entry, os.PathLike)
    # An answer of "." or "/" names a folder by chance.
    return any(map(str.isalnum, entry)) and os.path.exists(os.path.expanduser(entry))  # noqa: PTH110, PTH111
