"""Puts results beside the texts that they came from."""

from numbers import Integral

import pandas as pd

from lsa_port.errors import LsaError, listed
from lsa_port.io.tables.grid import as_text
from lsa_port.io.tables.headings import folded
from lsa_port.io.tables.stored_column import object_series
from lsa_port.matrix.labels import is_named
from lsa_port.text.corpus import Corpus


def add_columns(corpus: Corpus | None, *results: pd.Series | pd.DataFrame) -> pd.DataFrame:
    """The table that a corpus was read from, with results beside it.

    Parameters
    ----------
    corpus
        Without a table, its columns are name, label and text. For the documents of a matrix, give
        ``None``.
    *results
        Each has a row for some or all of the documents, matched by name: in its index, or in a
        column ``document``. Dimensions are headed
        ``dim1``, ``dim2``, ... A heading that is taken gets a number.

    Returns
    -------
    pandas.DataFrame
        A row for each document. `write_table` writes its first columns as they were typed.

    Examples
    --------
    >>> corpus = lp.example("landauer")
    >>> space = lp.lsa(lp.textmatrix(corpus), 2)
    >>> list(lp.add_columns(corpus, space.doc_coordinates()).columns)
    ['name', 'label', 'text', 'dim1', 'dim2']
    """
    frames = list(map(_as_frame, results))
    if corpus is None and frames:
        names = frames[0].index.append([frame.index for frame in frames[1:]]).unique()
        if not is_named(names):
            raise LsaError("Results are matched by document name, and these have row numbers.")
        corpus = Corpus([""] * len(names), names, table=names.to_frame(name="document"))
    if not isinstance(corpus, Corpus):
        raise LsaError(f"Give the Corpus first, not a {type(corpus).__name__}.")
    table = _own_table(corpus)
    taken = set(map(folded, table.columns))
    parts = [table]
    for result in frames:
        added = _by_document(result, corpus.names)
        headings = []
        for heading in map(_heading, added.columns):
            name, number = heading, 1
            while folded(name) in taken:
                name = f"{heading} ({(number := number + 1)})"
            taken.add(folded(name))
            headings.append(name)
        parts.append(added.set_axis(headings, axis=1))
    whole = pd.concat(parts, axis=1)
    whole.attrs = table.attrs
    return whole


def _own_table(corpus: Corpus) -> pd.DataFrame:
    if (table := corpus.table) is not None:
        return table
    columns = {"name": corpus.names, "label": corpus.labels, "text": corpus.texts}
    return pd.DataFrame({name: object_series(values) for name, values in columns.items() if values})


def _as_frame(result: pd.Series | pd.DataFrame) -> pd.DataFrame:
    if isinstance(result, pd.Series):
        result = result.to_frame("value" if result.name is None else result.name)
    if not isinstance(result, pd.DataFrame):
        raise LsaError(
            f"A result is a Series or a DataFrame with a row for each document, not a "
            f"{type(result).__name__}. Write pd.Series(values, corpus.names, name='...')."
        )
    has_names_beside = "document" in result.columns and not is_named(result.index)
    return result.set_index("document") if has_names_beside else result


def _by_document(result: pd.DataFrame, names: tuple[str, ...]) -> pd.DataFrame:
    known = set(names)
    if strangers := [name for name in result.index if name not in known]:
        raise LsaError(
            f"Results are matched by document name, and the corpus has no {listed(strangers)}. "
            f"Its documents are {listed(names, 3)}."
        )
    if not result.index.is_unique:
        repeats = result.index[result.index.duplicated()].unique()
        raise LsaError(f"A result has more than one row for {listed(repeats)}.")
    if len(result) < len(names):
        # Whole numbers and truth values stay what they are beside a blank.
        whole = {column: kind.kind for column, kind in result.dtypes.items() if kind.kind in "iub"}
        result = result.astype({at: "boolean" if whole[at] == "b" else "Int64" for at in whole})
    return result.reindex(list(names)).reset_index(drop=True)


def _heading(column: object) -> str:
    is_dimension = isinstance(column, Integral) and not isinstance(column, bool)
    return f"dim{int(column) + 1}" if is_dimension else as_text(column)  # type: ignore[call-overload]
