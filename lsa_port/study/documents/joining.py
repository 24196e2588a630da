"""Puts the rows of another table under those of a study's own."""

from collections.abc import Hashable
from pathlib import PurePath
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError, Setting, listed
from lsa_port.io import column_labels
from lsa_port.io.tables.columns import as_list
from lsa_port.io.tables.details import details_of, without_attrs
from lsa_port.io.tables.headings import folded
from lsa_port.io.tables.joining import FILE_COLUMN, joined
from lsa_port.io.tables.stored_column import object_series
from lsa_port.matrix.joining import joined_names
from lsa_port.matrix.labels import name_index
from lsa_port.study.documents.coding import CODES, coded_columns
from lsa_port.study.documents.tables import free_heading, note_details, shared_table, whole_table
from lsa_port.study.sources import columns_of
from lsa_port.text import Corpus
from lsa_port.text.names import numbered
from lsa_port.text.stored import concatenated

_FILES = "files"
"""In the details of the column that says where each row came from."""


def join_corpora(own: Corpus, new: Corpus, titles: tuple[str, str], takes_labels: bool) -> Corpus:
    """With ``takes_labels``, the labels of ``new`` go into the label column of ``own``."""
    names = joined_names([name_index(own.names), name_index(new.names)]).tolist()
    first = whole_table(own)
    roles = first.attrs.get("columns", {})
    second = _under_own_headings(new, names[len(own) :], first, takes_labels)
    _name_files(first, second, titles)
    codes = coded_columns(first)
    for heading, corrected in codes.items():
        source = None if corrected is None else _find(corrected, second)
        if source is not None and _find(heading, second) is None:
            second[heading] = second[source]
            note_details(second, heading, {CODES: source})
    table = _one_under_the_other(first, second)
    table.attrs = first.attrs | {"details": _details(table, first, second)}
    corpus = Corpus(concatenated([own.texts, new.texts]), names, table=table)
    if roles.get("label") is None:
        return corpus
    return Corpus(corpus.texts, names, column_labels(corpus, roles["label"]), table=table)


def _find(heading: Hashable, table: pd.DataFrame) -> Any:
    return next((each for each in table.columns if folded(each) == folded(heading)), None)


def _under_own_headings(
    new: Corpus, names: list[str], own: pd.DataFrame, takes_labels: bool
) -> pd.DataFrame:
    """The table of ``new``, with its texts and labels where the study's own table has them."""
    roles, theirs = own.attrs.get("columns", {}), columns_of(new)
    if (table := shared_table(new)) is None:
        table = pd.DataFrame(index=range(len(new)))
        if roles.get("name") is not None or list(new.names) != numbered("d", len(new)):
            table[roles.get("name") or free_heading("name", own.columns)] = names
    texts = as_list(roles.get("text")) or [free_heading("text", [*own.columns, *table.columns])]
    if not {*map(folded, as_list(theirs.get("text")) or [object()])} <= {*map(folded, texts)}:
        _put(table, texts[0], as_list(theirs.get("text")), new.texts, "text")
    if new.labels is not None and (takes_labels or "label" not in theirs):
        heading = roles.get("label") or theirs.get("label") or "label"
        heading = coded_columns(own).get(heading) or heading
        if "label" not in theirs or folded(theirs["label"]) != folded(heading):
            _put(table, heading, as_list(theirs.get("label")), new.labels, "label")
    table.attrs.pop("columns", None)
    return table


def _put(table: pd.DataFrame, heading: Any, source: list[Any], cells: Any, role: str) -> None:
    if _find(heading, table) is not None:
        raise LsaError(
            f"The study takes its {role}s from {heading!r}, and the new rows have that column, so ",
            Setting(role),
            f" cannot name {listed(source) or 'another'}. Rename one of them.",
        )
    if len(source) == 1:
        details = details_of(table).get(source[0], {}).items()
        table.columns = [heading if each == source[0] else each for each in table.columns]
        note_details(table, heading, {k: v for k, v in details if k in ("missing", "formats")})
    else:
        table[heading] = object_series(cells)


def _name_files(first: pd.DataFrame, second: pd.DataFrame, titles: tuple[str, str]) -> None:
    ours, theirs = _file_column(first), _file_column(second)
    cells = None if theirs is None else second.pop(theirs)
    if ours is None or _find(ours, second) is not None:
        earlier = titles[0] if ours is None else first[ours]
        first[ours := free_heading(FILE_COLUMN, [*first.columns, *second.columns])] = earlier
    note_details(first, ours, {**details_of(first).get(ours, {}), _FILES: True})
    second[ours] = free_heading(titles[1], first[ours].unique()) if cells is None else cells


def _file_column(table: pd.DataFrame) -> Any:
    """One that an earlier addition made, or the reading of several files."""
    noted: Any = details_of(table)
    if marked := [name for name in table.columns if noted.get(name, {}).get(_FILES)]:
        return marked[-1]
    if FILE_COLUMN not in table.columns:
        return None
    cells = table[FILE_COLUMN].tolist()
    are_files = all(isinstance(each, str) for each in cells)
    return FILE_COLUMN if are_files and all(PurePath(each).suffix for each in set(cells)) else None


def _one_under_the_other(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    whole = joined({"first": first, "second": second}).iloc[:, :-1]
    headings = [*first.columns, *whole.columns[first.shape[1] :]]
    noted = details_of(whole)
    details = {new: noted[old] for old, new in zip(whole, headings, strict=True) if old in noted}
    whole = without_attrs(whole).set_axis(headings, axis=1)
    # Joining goes cell by cell, which forgets types such as an order of categories.
    for at, dtype in enumerate(first.dtypes):
        cells = whole.iloc[:, at]
        if isinstance(dtype, pd.CategoricalDtype):
            if cells.dropna().map(str).isin(dtype.categories.map(str)).all():
                known = dict(zip(map(str, dtype.categories), dtype.categories, strict=True))
                whole.isetitem(at, cells.astype(object).map(str).map(known).astype(dtype))
        elif dtype.kind in "mM":
            whole.isetitem(at, cells.infer_objects())
    whole.attrs["details"] = details
    return whole


def _details(table: pd.DataFrame, *parts: pd.DataFrame) -> dict[Hashable, Any]:
    """A column of codes that has taken in cells of the user's own is now one of theirs."""
    details: dict[Hashable, Any] = {name: dict(each) for name, each in details_of(table).items()}
    for heading in coded_columns(table):
        for part in parts:
            own = _find(heading, part)
            if own is not None and own not in coded_columns(part) and part[own].notna().any():
                details[heading].pop(CODES, None)
    return details
