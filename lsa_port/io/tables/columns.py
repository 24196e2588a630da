"""Finds the columns that hold the texts, labels and names, and makes a corpus of them."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Quoted, Setting, list_items, warn
from lsa_port.table import headings
from lsa_port.table.categories import category_key, natural_order
from lsa_port.table.cells import as_label, is_answer
from lsa_port.table.columns import Column, Table, as_list
from lsa_port.table.details import Details, details_of, format_cell, without_attrs
from lsa_port.table.frames import as_pandas, guess_text_column, with_heading
from lsa_port.table.hidden import is_hidden_column
from lsa_port.table.storage import Store, cells_of, trim_cells
from lsa_port.text.corpus import Corpus, make_unique, repeated_names

# No longer cell is a spreadsheet's error or a note that an abstract is missing.
_LONGEST_PLACEHOLDER = 100
_NO_ABSTRACT = re.compile(
    r"\W*(?:no abstract(?: (?:is )?(?:available|provided|found))?(?: for this \w+)?"
    r"|abstract (?:is )?(?:not available|unavailable|missing))\W*",
    re.IGNORECASE,
)


class Columns(NamedTuple):
    """The headings of the columns that make a corpus. ``None`` stands for no such column.

    Parameters
    ----------
    text
        That of the texts, or a list of those that are joined, such as title and abstract.
    label
        That of the labels.
    name
        That of the documents' names.
    """

    text: Any
    label: Any
    name: Any


def guess_columns(table: pd.DataFrame) -> Columns:
    """The columns that `read_corpus` takes from a table if it is given none.

    Parameters
    ----------
    table
        Any table. One from `read_table` or ``corpus.table`` may know its columns already.

    Returns
    -------
    Columns
        Those that are obvious by their headings, or as the only column of prose.

    Examples
    --------
    >>> lp.guess_columns(lp.example("reviews").table)
    Columns(text='review', label='topic', name=None)
    """
    return _complete_columns(as_pandas(table), {})


def column_labels(corpus: Corpus, column: Hashable, kind: Any = None) -> tuple[Any, ...]:
    """The labels that a column of ``corpus.table`` would have given as ``label=``.

    Parameters
    ----------
    corpus
        One that was read from a table, or made by `corpus_from_table`.
    column
        Its heading, in any letter case, or its question.
    kind
        Its kind, as the setting ``column_kinds`` gives it. By default that is found.

    Returns
    -------
    tuple
        A label for each document, or ``None``. From a file they are text. Cells that differ only
        in letter case or spacing give one label, in their commonest spelling.

    Examples
    --------
    >>> sorted(set(lp.column_labels(lp.example("reviews"), "Stars")))
    ['1', '2', '3', '4', '5']
    """
    table = corpus.positional_table
    if table is None:
        raise LsaError(
            f"These texts did not come from a table, so they have no column {column!r}.",
            setting="label",
        )
    return _read_labels(table, Table(table).heading(column, "label"), kind)


def corpus_in(
    table: pd.DataFrame,
    where: str,
    text: Any,
    label: Any,
    name: Any,
    row_index: pd.Index | None = None,
) -> Corpus:
    """The corpus in a table, which becomes its own. ``where`` names the table in messages."""
    if table.empty:
        raise LsaError(
            f"There are no rows in {where}, only the header {list_items(table.columns)}."
        )
    text, label, name = _choose_columns(table, where, {"text": text, "label": label, "name": name})
    if not as_list(text):
        raise LsaError(
            f"Say which column of {where} holds the texts, with ",
            Setting("text"),
            f". Its columns are {list_items(table.columns, 40)}. If it is meant as a matrix, "
            "only its first column may hold words.",
        )
    texts, *more = (_read_texts(table, column) for column in as_list(text))
    if more:
        parts = zip(texts, *more, strict=True)
        texts = Store().column("\n\n".join(filter(None, each)) for each in parts)
    if not any(texts):
        raise LsaError(
            f"The column {list_items(as_list(text))} of {where} is empty.", setting="text"
        )
    table = with_columns(table, text, label, name)
    labels = None if label is None else _read_labels(table, label)
    if labels and all(each in (None, ()) for each in labels):
        labels, table = None, with_columns(table, text, None, name)
    names = None if name is None else _read_names(table, name)
    return Corpus(texts, names, labels, table=table, row_index=row_index)


def labels_of(column: Column) -> tuple[Any, ...]:
    """The labels of a column, with a warning for those that are not what was typed."""
    heading = Quoted(repr(column.name))
    for what, cells in _find_surprising_labels(column).items():
        if cells:
            warn("In the column ", heading, f", {what}: ", Quoted(list_items(cells)), ".")
    return column.labels


def with_columns(
    table: pd.DataFrame, text: Any = None, label: Any = None, name: Any = None
) -> pd.DataFrame:
    """``table``, marked with the columns that its format is known to have. Texts are joined."""
    table.attrs["columns"] = {"text": text, "label": label, "name": name}
    return table


def _choose_columns(table: pd.DataFrame, where: str, given: Mapping[str, Any]) -> Columns:
    """The columns that were ``given`` for some roles, where ``False`` is none, and the others."""
    find = Table(table).heading
    chosen: dict[str, Any] = {}
    for role, wanted in given.items():
        if wanted is False:
            chosen[role] = None
        elif role == "text" and _are_several(wanted, table):
            found = list(dict.fromkeys(find(each, role, where) for each in wanted))
            chosen[role] = found[0] if len(found) == 1 else found
        elif wanted is not None:
            chosen[role] = find(wanted, role, where)
    return _complete_columns(table, chosen)


def _are_several(wanted: Any, table: pd.DataFrame) -> bool:
    """A tuple lists headings, unless it is itself one, as under a header of two levels."""
    if isinstance(wanted, tuple):
        return wanted not in table.columns.tolist()
    return isinstance(wanted, list)


def _complete_columns(table: pd.DataFrame, chosen: Mapping[str, Any]) -> Columns:
    """The ``chosen`` columns, and for each other role the one that is known or obvious."""
    # What was hidden would show in every result, as its names, labels or snippets.
    taken = [column for column, each in details_of(table).items() if is_hidden_column(each)]
    taken += [column for columns in chosen.values() for column in as_list(columns)]
    known, table = table.attrs.get("columns", {}), without_attrs(table)
    found = dict(chosen)
    for role, guess in (
        ("text", guess_text_column),
        ("label", _guess_label),
        ("name", _guess_name),
    ):
        if role in found:
            continue
        is_free = ~table.columns.duplicated(keep=False)
        is_free &= np.array([column not in taken for column in table.columns], bool)
        free = table.loc[:, is_free]
        if role in known and all(each in free.columns.tolist() for each in as_list(known[role])):
            found[role] = known[role]
        else:
            found[role] = guess(free)
        taken += as_list(found[role])
    return Columns(**found)


def _guess_label(table: pd.DataFrame) -> Hashable:
    labels = with_heading(table.columns, headings.LABEL)
    labels = with_heading(labels, frozenset({"label", "labels"})) or labels
    return labels[0] if len(labels) == 1 else None


def _guess_name(table: pd.DataFrame) -> Hashable:
    """Names end up in files that are shared, so those of people are never taken unasked."""
    files = with_heading(table.columns, headings.FILE)
    for words in (headings.ID, headings.FILE, frozenset({headings.ROW_NAME})):
        for column in with_heading(table.columns, words):
            names = set(map(as_label, table[column]))
            is_personal = column not in files and any(map(_may_be_a_person, names))
            if len(names) == len(table) and "" not in names and not is_personal:
                return column
    return None


def _may_be_a_person(name: str) -> bool:
    return "@" in name or (" " in name and not any(map(str.isdigit, name)))


def _read_texts(table: pd.DataFrame, column: Hashable) -> Sequence[str]:
    details = details_of(table).get(column, {})
    longest_placeholder = max([_LONGEST_PLACEHOLDER, *map(len, details.get("missing", ()))])

    def text_of(cell: Any) -> str:
        text = cell.strip() if type(cell) is str else ""
        if len(text) <= longest_placeholder:
            text = _answer_in(cell, details)
            if len(text) < _LONGEST_PLACEHOLDER and _NO_ABSTRACT.fullmatch(text):
                return ""
        return text

    return trim_cells(cells_of(table[column]), text_of)


def _read_names(table: pd.DataFrame, column: Hashable) -> list[str]:
    details = details_of(table).get(column, {})
    cells = enumerate(cells_of(table[column]), 1)
    names = [as_label(_answer_in(cell, details)) or f"d{number}" for number, cell in cells]
    repeats = repeated_names(names)
    if repeats:
        warn(
            "Names repeat in the column ",
            Quoted(repr(column)),
            ", and got a number: ",
            Quoted(list_items(repeats)),
            ".",
        )
    return make_unique(names)


def _answer_in(cell: Any, details: Details) -> str:
    """A cell as it is shown, or "" if it stands for no answer."""
    if isinstance(cell, list | tuple):
        return ", ".join(_answer_in(item, details) for item in cell)
    text = format_cell(cell, details).strip()
    return text if is_answer(text, details.get("missing", ())) else ""


def _read_labels(table: pd.DataFrame, heading: Hashable, kind: Any = None) -> tuple[Any, ...]:
    return labels_of(Table(table, {str(heading): kind}).column(heading, "label"))


def _find_surprising_labels(column: Column) -> dict[str, list[str]]:
    """The cells whose labels may not be what the user expects, by what there is to say of them."""
    cells = column.cells
    answers = dict(zip(cells.texts, column.answers, strict=True))
    names = list(dict.fromkeys(name for each in answers.values() for name in each))
    twins = []
    if any(name.endswith(".") for name in names):
        keys = [category_key(name).rstrip(".") for name in names]
        shared = set(repeated_names(keys))
        twins = [name for name, key in zip(names, keys, strict=True) if key in shared]
    spellings = column.spellings
    respelt = {*spellings, *spellings.values()}
    return {
        "some spellings count as one label": sorted(respelt, key=natural_order),
        "some cells count as several labels": [
            text for text, each in answers.items() if len(each) > 1 and text not in cells.lists
        ],
        "some cells count as no label": [text for text, each in answers.items() if not each],
        "some labels differ only in a full stop, and count as different classes": twins,
    }
