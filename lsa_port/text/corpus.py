"""Texts with their names, their labels and the rows that they came in.

A document has a *name*, which is text and never repeats, and a *position* from 0. If it came in a
pandas object, it also has a label in the *row index*, which may be anything and may repeat.
`lsa_port.table.rows` has the rule by which a user's Series is matched to documents.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, overload

import numpy as np
import pandas as pd

from lsa_port.core.checks import refusal
from lsa_port.core.errors import LsaError, Setting, UnknownNameError, list_items, unknown_name
from lsa_port.core.notebook import html_view
from lsa_port.table.frames import as_pandas, texts_of_table
from lsa_port.table.hidden import set_hidden_rows
from lsa_port.table.rows import is_among, is_mask, match_documents, match_rows, resolve_rows
from lsa_port.table.storage import StoredCells, take_cells

_SHOWN_TEXTS = 10
_ENTRIES_TRIED_AS_PATHS = 20


class Corpus:
    """An immutable list of texts.

    ``corpus[0]`` and ``corpus["d1"]`` give a text, and ``corpus[:10]`` a `subset`.

    Where several of ``texts``, ``names``, ``labels`` and ``table`` are pandas objects, they are
    matched by their indexes or the names of the documents, or refused. Lists are taken in order.

    Parameters
    ----------
    texts
        The texts, or a mapping or a Series from name to text, or a table whose column of texts is
        obvious. polars' serve as pandas' do. A missing text (``None``, NaN) is an empty one, and
        keeps its place. If each is a list of tokens, those are counted as given.
    names
        A name for each text. The default is ``d1``, ``d2``, ...
    labels
        One label for each text, or a list of them; a missing label is ``None``. A Series or a
        mapping is matched to the texts by their names or their index.
    table
        The table that the texts came from, one row for each, so that results can be added to it.
    row_index
        The label of each text's row in the user's own data, in order. The default is the index of
        a Series of texts, or else that of a filtered or sorted ``table``; unless ``names`` are
        given, since results then go by those.

    Examples
    --------
    >>> lp.Corpus(["A ship", "The sea"], labels=["craft", "water"]).text("d2")
    'The sea'
    >>> lp.textmatrix(lp.Corpus([["C++", "run/VERB"], ["C"]])).terms.tolist()
    ['C++', 'run/VERB', 'C']
    """

    def __init__(
        self,
        texts: Iterable[str | Sequence[str] | None] | Mapping[str, str | Sequence[str]],
        names: Iterable[object] | None = None,
        labels: Iterable[Any] | None = None,
        *,
        table: pd.DataFrame | None = None,
        row_index: Iterable[Hashable] | None = None,
    ) -> None:
        texts, table = as_pandas(texts), as_pandas(table)
        if isinstance(texts, pd.DataFrame):
            texts = texts_of_table(texts)
        if isinstance(texts, str | bytes | set) or not isinstance(texts, Iterable):
            raise LsaError(
                "Give the texts as a list, a Series, a table or a dict, not as a "
                f"{type(texts).__name__}. Write Corpus([text]) for one text, or read_corpus(path) "
                "for a file."
            )
        self._series_name = texts.name if isinstance(texts, pd.Series) else None
        if table is not None and not isinstance(table, pd.DataFrame):
            raise LsaError(Setting("table"), f" is a DataFrame, not a {type(table).__name__}.")
        # The other pandas objects are matched to the index of the first one that is given.
        rows = None
        if isinstance(texts, pd.Series):
            rows = texts.index
            if row_index is None and names is None:
                row_index = texts.index
            if names is None and texts.index.inferred_type == "string" and texts.index.is_unique:
                names = texts.index
        elif isinstance(texts, Mapping):
            if names is None:
                names = texts.keys()
            texts = texts.values()
        self._texts = texts if isinstance(texts, StoredCells) else _check_texts(texts)
        count = len(self._texts)
        self._row_index = check_row_index(row_index, count)
        has_own_rows = names is not None or row_index is not None

        if isinstance(names, pd.Series):
            if rows is None:
                rows = names.index if table is None else table.index
            names = names.iloc[match_rows(names.index, rows, "the names")]
        self._names = tuple(
            default_names("d", count) if names is None else check_names(names, count, "document")
        )

        self._is_table_by_name = False
        if table is not None:
            order = match_documents(table.index, self._names, rows, "the table")
            if not np.array_equal(order, np.arange(len(table))):
                table = table.iloc[order]
            if rows is None:
                rows = table.index
            is_by_name = table.index.inferred_type == "string" and tuple(rows) == self._names
            self._is_table_by_name = is_by_name
            if not (has_own_rows or is_by_name or _counts_from_zero(table.index)):
                self._row_index = table.index.copy()
        self._given_table_index = None if table is None else table.index
        self._table = None if table is None else table.reset_index(drop=True)

        if isinstance(labels, Mapping):
            labels = pd.Series(labels, dtype=object)
            # Unlike an index, keys always mean documents, and are never taken by position.
            rows = pd.Index(self._names) if rows is None else rows
        if isinstance(labels, pd.Series):
            if rows is None:
                rows = self._row_index
            labels = labels.iloc[match_documents(labels.index, self._names, rows, "the labels")]
        self._labels = None if labels is None else check_labels(labels, count)

    @property
    def texts(self) -> Sequence[str]:
        """The texts. A list of tokens is shown with spaces between them.

        They are a tuple, or for a source that is too large for memory a read-only sequence that
        fetches them from a temporary file.
        """
        return self._texts

    @property
    def tokens(self) -> tuple[tuple[str, ...], ...] | None:
        """The tokens of each text if it was given so, and otherwise ``None``."""
        if not is_pretokenized(self):
            return None
        return tuple(tuple(tokens_in(text)) for text in self._texts)

    @property
    def names(self) -> tuple[str, ...]:
        """The name of each text."""
        return self._names

    @property
    def labels(self) -> tuple[Any, ...] | None:
        """The label or labels of each text, if the corpus has any."""
        return self._labels

    @property
    def table(self) -> pd.DataFrame | None:
        """A copy of the table that the texts came from, if there is one, under `table_index`."""
        if self._table is None:
            return None
        table = self._table.copy()
        table.index = self.table_index
        return table

    @property
    def table_index(self) -> pd.Index | None:
        """The index of `table`: `row_index`, or else the rows' numbers from 0.

        A `subset` has the names instead. New numbers could be taken for those of the whole table.
        """
        if self._table is None:
            return None
        if self._row_index is not None:
            return self._row_index.copy()
        if self._is_table_by_name:
            return pd.Index(self._names, dtype=object)
        return self._table.index

    @property
    def positional_table(self) -> pd.DataFrame | None:
        """The `table` itself and not a copy, with its rows numbered from 0. Do not change it."""
        return self._table

    @property
    def row_index(self) -> pd.Index | None:
        """The index of the Series or DataFrame that the texts came in, if they came in one."""
        return self._row_index

    @property
    def text_columns(self) -> tuple[Hashable, ...]:
        """The headings that the texts came from, if they came from a table or a named Series."""
        known = None if self._table is None else self._table.attrs.get("columns", {}).get("text")
        if known is None:
            known = self._series_name
        if known is None:
            return ()
        return tuple(known) if isinstance(known, list) else (known,)

    def __len__(self) -> int:
        return len(self._texts)

    @overload
    def __getitem__(self, key: str | int | np.integer) -> str: ...
    @overload
    def __getitem__(self, key: slice | Iterable[Any]) -> Corpus: ...
    def __getitem__(self, key: Any) -> str | Corpus:
        """The text with a name or a position from 0, or the `subset` for anything else."""
        if isinstance(key, str):
            return self.text(key)
        if not pd.api.types.is_integer(key):
            return self.subset(key)
        if not -len(self) <= key < len(self):
            raise _NoSuchPositionError(f"There is no position {key} among {len(self):,} documents.")
        return self._texts[key]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._positions

    def text(self, name: Hashable) -> str:
        """Look up a text.

        Parameters
        ----------
        name
            The name of its document, or else its label in the `row_index`.

        Returns
        -------
        str
            The text.
        """
        if isinstance(name, str):
            return self._texts[self._position(name)]
        label = pd.Index([name])
        if self._row_index is None or not is_among(label, self._row_index).all():
            raise UnknownNameError(f"No document has the name or the row label {name!r}.")
        return self._texts[match_rows(self._row_index, label, "the documents")[0]]

    def subset(self, which: Iterable[str] | Iterable[int] | Iterable[bool] | slice) -> Corpus:
        """Take some of the documents.

        Parameters
        ----------
        which
            Their names, their positions from 0, or a mask. A boolean Series is matched by its
            index, and an Index holds labels of the `row_index`.

        Returns
        -------
        Corpus
            Those documents, with their labels and their rows of the table.
        """
        if isinstance(which, slice):
            which = range(len(self))[which]
        elif isinstance(which, str) or not isinstance(which, Iterable):
            which = [which]
        rows = self._rows_for_mask(which) if self._row_index is None else self._row_index
        which = resolve_rows(which, self._names, rows)
        keys = [self._position(key) if isinstance(key, str) else key for key in which]
        chosen = np.sort(keys) if isinstance(which, set | frozenset) else np.asarray(keys)
        try:
            positions = np.arange(len(self))[chosen].tolist() if chosen.size else []
        except IndexError as error:
            raise LsaError(f"Cannot choose these of {len(self):,} documents: {error}.") from error
        names = [self._names[at] for at in positions]
        table = None
        if self._table is not None:
            table = _take_rows(self._table, positions)
            table.index = pd.Index(names, dtype=object)
        row_index = None if self._row_index is None else self._row_index[positions]
        if isinstance(row_index, pd.CategoricalIndex):
            row_index = row_index.remove_unused_categories()
        subset = Corpus(
            take_cells(self._texts, positions),
            names,
            None if self._labels is None else [self._labels[at] for at in positions],
            table=table,
            row_index=row_index,
        )
        subset._series_name = self._series_name
        return subset

    def with_table(self, table: pd.DataFrame | None, labels: tuple[Any, ...] | None) -> Corpus:
        """These documents with another table and other labels. Nothing is copied or checked.

        Parameters
        ----------
        table
            A row for each document, in order, which nobody else will change.
        labels
            As `labels` gives them.

        Returns
        -------
        Corpus
            One that shares the texts, the names and the row index of this one.
        """
        if table is not None and not table.index.identical(pd.RangeIndex(len(table))):
            table = table.copy(deep=False)
            table.index = pd.RangeIndex(len(table))
        other = copy(self)
        other._table, other._labels = table, labels
        if self._table is None and table is not None:
            other._given_table_index = table.index
        return other

    def with_row_index(self, row_index: Iterable[Hashable] | None) -> Corpus:
        """These documents under another `row_index`.

        Parameters
        ----------
        row_index
            A label for each document, in order, or ``None``.

        Returns
        -------
        Corpus
            One that shares all else with this one.
        """
        other = copy(self)
        other._row_index = check_row_index(row_index, len(self))
        return other

    def _repr_html_(self) -> str:
        shown = self.subset(slice(_SHOWN_TEXTS))
        table = pd.DataFrame({"text": list(shown.texts)}, shown.names)
        if self._labels is not None:
            table.insert(0, "label", pd.Series(shown.labels, table.index, object))
        more = len(self) - len(shown)
        return html_view(repr(self)[1:-1], table, f"… and {more:,} more" if more else None)

    def __repr__(self) -> str:
        documents = "labelled documents" if self._labels else "documents"
        return f"<Corpus: {len(self):,} {documents}>"

    def _rows_for_mask(self, which: Any) -> pd.Index | None:
        """The index that the table came with, if ``which`` is a mask of its rows in any order."""
        if self._is_table_by_name and is_mask(which):
            return self.table_index
        rows = self._given_table_index
        if rows is None or not is_mask(which) or _counts_from_zero(which.index):
            return None
        return rows if is_among(rows, which.index).all() else None

    def _position(self, name: str) -> int:
        if name not in self._positions:
            raise unknown_name("document", name, self._names)
        return self._positions[name]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self._names, range(len(self)), strict=True))


class Tokens(str):
    """A text that its owner has already split into ``tokens``.

    As a string it is those tokens with a space between them, so all that shows texts can show it.
    """

    tokens: tuple[str, ...]

    def __new__(cls, tokens: Iterable[str]) -> Tokens:
        # A line break parts the words of a packed text, and white space alone is no token.
        kept = tuple(filter(None, (token.strip().replace("\n", " ") for token in tokens)))
        text = super().__new__(cls, " ".join(kept))
        text.tokens = kept
        return text

    def __getnewargs__(self) -> tuple[tuple[str, ...]]:  # type: ignore[override]
        return (self.tokens,)


def tokens_in(text: str) -> list[str]:
    """The tokens that ``text`` was made of, or else what stands between its spaces."""
    return list(text.tokens) if isinstance(text, Tokens) else text.split()


def token_spans(text: str) -> list[tuple[int, int]]:
    """Where each of `tokens_in` starts and ends."""
    spans = []
    end = 0
    for token in tokens_in(text):
        start = text.index(token, end)
        end = start + len(token)
        spans.append((start, end))
    return spans


def is_pretokenized(source: object) -> bool:
    """Whether ``source`` is a `Corpus` that was given as lists of tokens."""
    return isinstance(source, Corpus) and len(source) > 0 and isinstance(source.texts[0], Tokens)


# Making a corpus of what a user gives.


def as_corpus(texts: Any, text_columns: Sequence[Hashable] = ()) -> Corpus:
    """One text or many, in any container, as a `Corpus`.

    A table's texts are looked for in the ``text_columns`` first. Its column "doc_id" names them,
    as in tm and quanteda.
    """
    texts = as_pandas(texts)
    if isinstance(texts, Corpus):
        return texts
    if isinstance(texts, pd.DataFrame):
        column = texts_of_table(texts, text_columns)
        return Corpus(column, texts.get("doc_id"))
    return Corpus([texts] if isinstance(texts, str) else texts)


def corpus_unless_files(source: Any) -> Any:
    """A table, a column or a dict of texts as a `Corpus`. Paths, and lists of them, stay."""
    source = as_pandas(source)
    if isinstance(source, pd.DataFrame | Mapping):
        return as_corpus(source)
    if isinstance(source, pd.Series) and not _lists_files(source):
        if pd.api.types.is_numeric_dtype(source) and source.notna().any():
            raise LsaError("This Series holds numbers, not texts.")
        return Corpus(source)
    return source


def check_labels(labels: Iterable[Any], count: int) -> tuple[Any, ...]:
    """One entry for each of ``count`` documents: a label, a tuple of labels, or ``None``."""
    if isinstance(labels, str | set | Mapping | pd.DataFrame) or not isinstance(labels, Iterable):
        raise LsaError("Give the labels as a list with one entry for each document.")
    # Most labels are plain strings, and those are not worth a call each.
    entries = tuple([(each or None) if type(each) is str else _as_label(each) for each in labels])
    if len(entries) != count:
        raise LsaError(f"There are {len(entries):,} labels for {count:,} documents.")
    return entries


# Names and rows.


def default_names(prefix: str, count: int) -> list[str]:
    """Default names: ``d1``, ``d2``, ..."""
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def repeated_names(names: Iterable[str]) -> list[str]:
    """The names that occur more than once."""
    return [name for name, times in Counter(names).items() if times > 1]


def check_names(names: Iterable[object], count: int, kind: str) -> list[str]:
    """``names`` as text, after checking that each of ``count`` items has its own."""
    if isinstance(names, str):
        raise LsaError(f"Give the {kind} names as a list, such as [{names!r}].")
    if isinstance(names, set | frozenset) or not isinstance(names, Iterable):
        raise LsaError(f"Give the {kind} names as a list, in order; not {type(names).__name__}.")
    texts = list(map(str, names))
    if len(texts) != count:
        raise LsaError(f"There are {len(texts):,} {kind} names for {count:,} {kind}s.")
    if len(set(texts)) != count:
        raise LsaError(
            f"Each {kind} needs its own name, but these repeat: "
            f"{list_items(repeated_names(texts))}."
        )
    return texts


def make_unique(names: Sequence[str]) -> list[str]:
    """``names`` with repeats told apart: ``a``, ``a (2)``, ``a (3)``."""
    in_use = set(names)
    last_number: dict[str, int] = {}
    unique = []
    for name in names:
        number = last_number.get(name, 0) + 1
        while number > 1 and f"{name} ({number})" in in_use:
            number += 1
        last_number[name] = number
        unique.append(name if number == 1 else f"{name} ({number})")
    return unique


def check_row_index(row_index: Iterable[Hashable] | None, count: int) -> pd.Index | None:
    """``row_index`` as an Index of our own, after checking that it labels ``count`` documents."""
    if row_index is None:
        return None
    if not pd.api.types.is_list_like(row_index, allow_sets=False):
        raise refusal("row_index", row_index, "a pandas Index", also=[None])
    index = row_index.copy() if isinstance(row_index, pd.Index) else pd.Index(row_index)
    if len(index) != count:
        raise LsaError(Setting("row_index"), f" has {len(index):,} rows for {count:,} documents.")
    return index


class _NoSuchPositionError(UnknownNameError, IndexError):
    """As an `IndexError`, it also ends a loop over a corpus's texts."""


def _counts_from_zero(index: pd.Index) -> bool:
    return index.equals(pd.RangeIndex(len(index)))


def _check_texts(given: Iterable[object]) -> Sequence[str]:
    """Plain texts, or else `Tokens` for all. A missing one is empty."""
    texts = tuple(_as_text(text, position) for position, text in enumerate(given))
    if Tokens not in set(map(type, texts)):
        return texts
    for position, text in enumerate(texts):
        if text and not isinstance(text, Tokens):
            raise LsaError(
                f"Document {position + 1} is a text, and others are lists of tokens. Give them "
                "all in one way."
            )
    return tuple(text or Tokens([]) for text in texts)


def _as_text(text: object, position: int) -> str:
    if isinstance(text, str):
        return text
    if pd.api.types.is_scalar(text) and not isinstance(text, bytes):
        return "" if pd.isna(text) else str(text)
    tokens = text.tolist() if isinstance(text, np.ndarray) else text
    if isinstance(tokens, list | tuple) and all(isinstance(token, str) for token in tokens):
        return Tokens(tokens)
    advice = " For a table, pass a DataFrame." if isinstance(text, Mapping) else ""
    raise LsaError(
        f"Document {position + 1} is a {type(text).__name__}, not a text or a list of tokens that "
        f"are each a text.{advice}"
    )


def _as_label(label: Any) -> Hashable:
    if label is None or type(label) is int:
        return label
    if isinstance(label, set | frozenset):
        label = sorted(label, key=str)
    if isinstance(label, list | tuple | np.ndarray):
        return tuple(each for each in dict.fromkeys(map(_as_label, label)) if each is not None)
    if isinstance(label, np.generic):
        label = label.item()
    if not isinstance(label, Hashable):
        raise LsaError(f"A label is a word or a number, not a {type(label).__name__}.")
    return None if pd.isna(label) or label == "" else label


def _lists_files(column: pd.Series) -> bool:
    """Whether most of the first entries are paths.

    If all had to be, one wrong path would turn the rest into texts instead of being reported.
    """
    entries = column.iloc[:_ENTRIES_TRIED_AS_PATHS].tolist()
    return 2 * sum(map(_is_path, entries)) > len(entries)


def _is_path(entry: object) -> bool:
    if not isinstance(entry, str):
        return isinstance(entry, os.PathLike)
    # An answer of "." or "/" names a folder by chance.
    return any(map(str.isalnum, entry)) and os.path.exists(os.path.expanduser(entry))  # noqa: PTH110, PTH111


def _take_rows(table: pd.DataFrame, positions: list[int]) -> pd.DataFrame:
    """Without what tells of the other rows. Ordered categories are a scale, which stays whole."""
    part = table.iloc[positions].copy(deep=False)
    set_hidden_rows(part, None)
    for at, dtype in enumerate(part.dtypes):
        if isinstance(dtype, pd.CategoricalDtype) and not dtype.ordered:
            part.isetitem(at, part.iloc[:, at].array.remove_unused_categories())
    return part
