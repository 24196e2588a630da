"""The containers that a table comes in, and which of its columns holds the texts."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Quoted, list_items
from lsa_port.table import headings
from lsa_port.table.cells import as_text, is_prose
from lsa_port.table.columns import as_list
from lsa_port.table.details import without_attrs
from lsa_port.table.numbers import are_mostly_numbers

_SAMPLE = 200
# Beside texts that are so many times as long, a column of phrases holds titles or names.
_FAR_LONGER = 5


def as_pandas(given: Any) -> Any:
    """A table or a column of polars or Arrow, or a dict of columns, as pandas has it.

    Anything else is left as it is. The cells pass through Python's lists, since polars' own
    ``to_pandas`` needs pyarrow.
    """
    if isinstance(given, Mapping):
        return _frame_of_columns(given) if _is_dict_of_columns(given) else given
    libraries = {kind.__module__.partition(".")[0] for kind in type(given).__mro__}
    if "polars" in libraries:
        if hasattr(given, "collect"):
            given = given.collect()
        if hasattr(given, "get_columns"):
            return _frame_of_columns(given.to_dict(as_series=False))
        if hasattr(given, "to_list"):
            return pd.Series(given.to_list(), name=given.name or None)
    if "pyarrow" in libraries:
        if hasattr(given, "to_pydict"):
            return _frame_of_columns(given.to_pydict())
        if hasattr(given, "to_pylist"):
            return pd.Series(given.to_pylist())
    return given


def holds_texts(table: pd.DataFrame) -> bool:
    """Whether a table has any words in its cells, and so is no matrix."""
    return bool(_columns_with_text(table))


def are_texts(given: Any) -> bool:
    """Whether what may be texts or numbers is texts.

    A table of numbers that also has a column of names or classes is not.
    """
    given = as_pandas(given)
    if isinstance(given, pd.DataFrame):
        sample = without_attrs(given).head(_SAMPLE)
        worded = [sample.iloc[:, at] for at in _columns_with_text(sample)]
        return bool(worded) and (
            len(worded) == sample.shape[1]
            or bool(with_heading([column.name for column in worded], headings.OF_TEXTS))
            or any(_are_mostly_phrases(column.tolist()) for column in worded)
        )
    if isinstance(given, Mapping):
        given = list(given.values())
    is_column = isinstance(given, list | tuple | pd.Series) or (
        isinstance(given, np.ndarray) and given.ndim == 1
    )
    return is_column and any(isinstance(cell, str) for cell in islice(given, _SAMPLE))


def texts_of_table(table: pd.DataFrame, expected: Sequence[Hashable] = ()) -> pd.Series:
    """A table's texts, under its index. Several columns are joined.

    They are in the ``expected`` columns if it has those, in any letter case; or else in those that
    it was read with, in "text", in its only column of words, or in the obvious one.
    """
    read_with = table.attrs.get("columns", {}).get("text")
    table = without_attrs(table)
    for wanted in (expected, as_list(read_with), ["text"]):
        found = [_position_of(heading, table.columns) for heading in wanted]
        if found and None not in found:
            return _join_columns([table.iloc[:, at] for at in found])
    worded = [at for at in _columns_with_text(table) if table.columns[at] != "doc_id"]
    if not worded:
        raise LsaError("This table has no column of texts. If it holds counts, use TextMatrix.")
    if len(worded) == 1 and (not expected or _may_stand_in(table, worded[0])):
        return table.iloc[:, worded[0]]
    obvious = guess_text_column(table.loc[:, ~table.columns.duplicated(keep=False)])
    chosen = [table.columns.get_loc(heading) for heading in as_list(obvious)]
    if chosen and (not expected or _may_stand_in(table, chosen[-1])):
        return _join_columns([table.iloc[:, at] for at in chosen])
    names = table.columns[worded]
    lacking = ("lacks the column ", Quoted(list_items(expected)), ", and ") if expected else ()
    raise LsaError(
        "This table ",
        *lacking,
        "has text in ",
        Quoted(list_items(names)),
        ". Pass the column that you mean, as in ",
        Quoted(f"table[{names[-1]!r}]"),
        ".",
    )


def guess_text_column(table: pd.DataFrame) -> Any:
    """The obvious heading of the texts, a list of a title's and an abstract's, or ``None``."""
    samples = {name: column.dropna().head(_SAMPLE).tolist() for name, column in table.items()}
    worded = [
        column
        for column, cells in samples.items()
        if any(map(_has_letters, cells)) and not are_mostly_numbers(cells)
    ]
    named = with_heading(samples, headings.TEXT)
    if len(named) == 1 and (named[0] in worded or not samples[named[0]]):
        return named[0]
    others = with_heading(worded, headings.LABEL | headings.NAME | {headings.ROW_NAME})
    free = [column for column in worded if column not in others]
    prose = [column for column in free if is_prose(samples[column])]
    titles = with_heading(free, headings.TITLE)
    abstracts = with_heading(samples, headings.ABSTRACT)
    if titles and abstracts and (titles[0] in prose or with_heading(samples, headings.OF_PAPERS)):
        return [titles[0], abstracts[0]]
    if prose:
        lengths = {
            column: fmean(len(as_text(cell)) for cell in samples[column]) for column in prose
        }
        prose = [
            column for column in prose if _FAR_LONGER * lengths[column] > max(lengths.values())
        ]
    if len(samples) == 1:
        candidates = worded
    else:
        candidates = prose or with_heading(worded, headings.ANSWER) or free
    return candidates[0] if len(candidates) == 1 else None


def with_heading(columns: Iterable[Hashable], words: frozenset[str]) -> list[Hashable]:
    """Those of the ``columns`` that are one of the usual ``words``."""
    return [column for column in columns if headings.is_one_of(column, words)]


def _may_stand_in(table: pd.DataFrame, position: int) -> bool:
    """Whether a column can be taken for the one that was fitted. One of classes cannot."""
    return (
        table.shape[1] == 1
        or headings.is_one_of(table.columns[position], headings.OF_TEXTS)
        or is_prose(table.iloc[:, position].dropna().head(_SAMPLE).tolist())
    )


def _is_dict_of_columns(given: Mapping[Any, Any]) -> bool:
    """Whether a mapping is heading → cells, rather than name → text, tokens or vector.

    Equally long lists of single words could be either. They are tokens, unless a key is a usual
    heading of texts.
    """
    columns = list(given.values())
    are_sequences = all(
        pd.api.types.is_list_like(cells, allow_sets=False)
        and hasattr(cells, "__len__")
        and not isinstance(cells, Mapping)
        for cells in columns
    )
    if not are_sequences or len(set(map(len, columns))) != 1:
        return False
    samples = [list(islice(cells, _SAMPLE)) for cells in columns[:_SAMPLE]]
    are_words = [any(isinstance(cell, str) for cell in cells) for cells in samples]
    if not any(are_words):
        return False
    return (
        not all(are_words)
        or bool(with_heading(given, headings.OF_TEXTS))
        or any(map(_are_mostly_phrases, samples))
    )


def _are_mostly_phrases(cells: list[Any]) -> bool:
    texts = [cell for cell in cells if isinstance(cell, str)]
    return is_prose(texts) or 2 * sum(" " in text.strip() for text in texts) > len(texts)


def _frame_of_columns(columns: Mapping[Any, Any]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            heading: cells if isinstance(cells, pd.Series) else list(cells)
            for heading, cells in columns.items()
        }
    )


def _columns_with_text(table: pd.DataFrame) -> list[int]:
    """The positions of the columns that hold any text or list of tokens."""
    return [
        at
        for at, dtype in enumerate(table.dtypes)
        if not pd.api.types.is_numeric_dtype(dtype)
        and any(isinstance(cell, str | list | tuple | np.ndarray) for cell in table.iloc[:, at])
    ]


def _position_of(heading: Hashable, columns: pd.Index) -> int | None:
    """Where a heading stands once: as it is spelt, or else in another letter case."""
    found = [at for at, each in enumerate(columns) if each == heading]
    if not found:
        folded = headings.fold_text(heading)
        found = [at for at, each in enumerate(columns) if headings.fold_text(each) == folded]
    return found[0] if len(found) == 1 else None


def _join_columns(columns: list[pd.Series]) -> pd.Series:
    if len(columns) == 1:
        return columns[0]
    rows = zip(*(map(as_text, column) for column in columns), strict=True)
    return pd.Series(["\n\n".join(filter(None, row)) for row in rows], columns[0].index, object)


def _has_letters(cell: Any) -> bool:
    return isinstance(cell, str | list) and any(map(str.isalpha, as_text(cell)))
