"""The user's table with results beside it, and the parts of a study for other programs."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lsa_port import io
from lsa_port.core.checks import check_choice
from lsa_port.core.errors import LsaError
from lsa_port.core.progress import Progress
from lsa_port.matrix.rows import RowIndex
from lsa_port.space import LSASpace, as_textmatrix, varimax
from lsa_port.study.sources import NO_DATA
from lsa_port.study.stages import Stages
from lsa_port.table.storage import cells_of
from lsa_port.text.corpus import default_names
from lsa_port.text.files import PathLike

_PARTS = ("table", "documents", "terms", "space", "counts", "weighted", "reconstruction")


def table_with(
    stages: Stages, results: Iterable[pd.Series | pd.DataFrame], progress: Progress
) -> pd.DataFrame:
    """A row for each document, under the study's index."""
    corpus, rows = stages.corpus(progress), stages.rows
    columns = list(results)
    if stages.folded:
        is_folded = pd.Series(~stages.is_fitted, name="folded in")
        columns.insert(0, rows.label(is_folded))
    if corpus is None:
        # Without texts, the names and any labels are all the table that there is.
        own = stages.source.table.reindex(range(len(stages.docs))).set_axis(stages.docs)
        columns = [own, *(_by_name(each, rows) for each in columns)]
    return rows.label(io.add_columns(corpus, *columns))


def export(
    stages: Stages,
    what: str,
    path: PathLike,
    columns: Iterable[pd.Series | pd.DataFrame],
    keep: list[PathLike],
    rotated: bool,
    progress: Progress,
) -> None:
    check_choice("what", what, _PARTS)
    if rotated:
        check_choice("what", what, ("documents", "terms"))
    if what in ("counts", "weighted"):
        m = stages.counts(progress) if what == "counts" else stages.weighted(progress)
        if m is None:
            raise LsaError(f"There is no such matrix: this is {NO_DATA}.", setting="contents")
        io.write_matrix(m, path, keep=keep, progress=progress)
        return
    if what == "table":
        _write_documents(stages, columns, path, progress)
        return
    space = stages.space(progress)
    if what == "space":
        io.write_space(space, path)
    elif what == "terms":
        coordinates = _coordinates(space, what, rotated, progress)
        io.write_table(coordinates.rename_axis("term"), path, progress=progress)
    elif space.docs.empty:
        raise LsaError("This is a space of words alone, without documents. Export its terms.")
    elif what == "reconstruction":
        io.write_matrix(as_textmatrix(space), path, keep=keep, progress=progress)
    else:
        coordinates = stages.rows.label(_coordinates(space, what, rotated, progress))
        _write_documents(stages, [coordinates, *columns], path, progress)


def refuse_input(path: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse to write over a file that was read."""
    if not isinstance(path, str | os.PathLike):
        return
    target = Path(path).expanduser()
    if target.exists() and any(Path(each).exists() and target.samefile(each) for each in inputs):
        raise LsaError(f"{target.name!r} is also the input. Choose another name for the output.")


def _by_name(result: Any, rows: RowIndex) -> Any:
    """A result that carries the study's labels, under the names of its documents."""
    if rows.labels is None or not isinstance(result, pd.Series | pd.DataFrame):
        return result
    if isinstance(result, pd.DataFrame) and "document" in result.columns:
        return result.set_index("document")
    found = rows.match(result.index, "the result")
    given = np.flatnonzero(found >= 0)
    return result.iloc[found[given]].set_axis(rows.names[given])


def _write_documents(
    stages: Stages, results: Iterable[pd.Series | pd.DataFrame], path: PathLike, progress: Progress
) -> None:
    """The user's own index is part of their table. The documents' names are not."""
    table = table_with(stages, results, progress)
    index = stages.source.spare_index if stages.rows.labels is None else stages.rows.labels
    if index is None or _is_in_columns(index, table, stages.docs):
        index = pd.RangeIndex(len(table))
    io.write_table(table.set_axis(index), path, progress=progress)


def _is_in_columns(index: pd.Index, table: pd.DataFrame, names: pd.Index) -> bool:
    """Whether the table has the index already: under its name, or as the documents' names."""
    if index.names == [None] and index.equals(names):
        return any(cells_of(cells) == names.tolist() for _, cells in table.items())
    return all(name is not None and name in table.columns for name in index.names)


def _coordinates(space: LSASpace, what: str, rotated: bool, progress: Progress) -> pd.DataFrame:
    """Those of the "terms" or the "documents", headed dim1, ... or, if rotated, topic1, ..."""
    if rotated:
        rotation = varimax(space, progress=progress)
        table = rotation.terms if what == "terms" else rotation.docs
    else:
        table = space.term_coordinates() if what == "terms" else space.doc_coordinates()
    return table.set_axis(default_names("topic" if rotated else "dim", space.k), axis=1)
