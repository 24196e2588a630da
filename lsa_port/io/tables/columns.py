"""Says which columns of a table hold the texts, their labels and their names."""

from collections.abc import Hashable, Iterable, Mapping
from statistics import fmean
from typing import Any, NamedTuple

import pandas as pd

from lsa_port.errors import LsaError, UnknownNameError, listed
from lsa_port.io.tables import headings
from lsa_port.io.tables.details import details_of, is_out_of_sight, without_attrs
from lsa_port.io.tables.grid import as_label, as_text
from lsa_port.io.tables.numerals import are_mostly_numbers

_SAMPLE = 200
_PROSE_WORDS = 2.5
# Chinese, Japanese and Thai leave no spaces between words.
_UNSPACED = ((0x0E00, 0x0EFF), (0x3040, 0x9FFF))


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


def with_columns(
    table: pd.DataFrame, text: Any = None, label: Any = None, name: Any = None
) -> pd.DataFrame:
    """``table``, marked with the columns that its format is known to have. Texts are joined."""
    table.attrs["columns"] = {"text": text, "label": label, "name": name}
    return table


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
    return Columns(**columns_with(table, {}))


def columns_with(table: pd.DataFrame, chosen: Mapping[str, Any]) -> dict[str, Any]:
    """The ``chosen`` columns, and for each other role the one that is known or obvious."""
    found = dict(chosen)
    # What was hidden would show in every result, as its names, labels or snippets.
    hidden = {column for column, each in details_of(table).items() if is_out_of_sight(each)}
    free = [each for each in table.columns.drop_duplicates(keep=False) if each not in hidden]
    for value in chosen.values():
        free = [column for column in free if column not in as_list(value)]
    known, table = table.attrs.get("columns", {}), without_attrs(table)
    for role, guess in (("text", _text_column), ("label", _label_column), ("name", _id_column)):
        if role not in found:
            is_known = role in known and all(each in free for each in as_list(known[role]))
            found[role] = known[role] if is_known else guess(table[free])
            free = [column for column in free if column not in as_list(found[role])]
    return {role: found[role] for role in Columns._fields}


def as_list(columns: Any) -> list[Any]:
    return [] if columns is None else columns if isinstance(columns, list) else [columns]


def column_called(wanted: Any, table: pd.DataFrame, where: str, setting: str) -> Hashable:
    """The column with this heading or this question, in any letter case."""
    columns, details = list(table.columns), details_of(table)
    asked = headings.folded(wanted)
    found = (
        [column for column in columns if isinstance(wanted, Hashable) and column == wanted]
        or [column for column in columns if headings.folded(column) == asked]
        or [
            column
            for column in columns
            if headings.folded(details.get(column, {}).get("question", column)) == asked
        ]
    )
    if len(found) > 1:
        raise LsaError(
            f"In {where}, {wanted!r} could be any of {listed(found)}. Give it exactly.",
            setting=setting,
        )
    if not found:
        raise UnknownNameError(
            f"There is no column {wanted!r} in {where}. Its columns are {listed(columns, 40)}.",
            setting=setting,
        )
    return found[0]


def is_prose(cells: list[Any]) -> bool:
    """Whether cells hold several words each, and are not the few phrases of a multiple choice."""
    words = fmean([_words(cell) if isinstance(cell, str) else 0 for cell in cells] or [0])
    return words >= (6 if 4 * len(set(map(str, cells))) <= len(cells) else _PROSE_WORDS)


def _text_column(table: pd.DataFrame) -> Any:
    samples = {name: column.dropna().head(_SAMPLE).tolist() for name, column in table.items()}
    worded = [
        column
        for column, cells in samples.items()
        if any(map(_has_letters, cells)) and not are_mostly_numbers(cells)
    ]
    if len(named := _headed(samples, headings.TEXT)) == 1 and (
        named[0] in worded or not samples[named[0]]
    ):
        return named[0]
    others = _headed(worded, headings.LABEL | headings.NAME | headings.ID | {headings.ROW_NAME})
    free = [column for column in worded if column not in others]
    prose = [column for column in free if is_prose(samples[column])]
    titles, abstracts = _headed(free, headings.TITLE), _headed(samples, headings.ABSTRACT)
    if titles and abstracts and (titles[0] in prose or _headed(samples, headings.OF_PAPERS)):
        return [titles[0], abstracts[0]]
    candidates = prose or _headed(worded, headings.ANSWER) or free
    candidates = worded if len(samples) == 1 else candidates
    return candidates[0] if len(candidates) == 1 else None


def _label_column(table: pd.DataFrame) -> Hashable:
    labels = _headed(table.columns, headings.LABEL)
    labels = _headed(labels, frozenset({"label", "labels"})) or labels
    return labels[0] if len(labels) == 1 else None


def _id_column(table: pd.DataFrame) -> Hashable:
    """Names end up in files that are shared, so those of people are never taken unasked."""
    files = _headed(table.columns, headings.FILE)
    for words in (headings.ID, headings.FILE, frozenset({headings.ROW_NAME})):
        for column in _headed(table.columns, words):
            names = set(map(as_label, table[column]))
            is_personal = column not in files and any(map(_may_be_a_person, names))
            if len(names) == len(table) and "" not in names and not is_personal:
                return column
    return None


def _has_letters(cell: Any) -> bool:
    return isinstance(cell, str | list) and any(map(str.isalpha, as_text(cell)))


def _may_be_a_person(name: str) -> bool:
    return "@" in name or (" " in name and not any(map(str.isdigit, name)))


def _headed(columns: Iterable[Hashable], words: frozenset[str]) -> list[Hashable]:
    return [column for column in columns if headings.is_one_of(column, words)]


def _words(text: str) -> float:
    text = text[:500]
    unspaced = sum(low <= ord(letter) <= high for letter in text for low, high in _UNSPACED)
    return unspaced / 2 + sum(any(map(str.isalpha, word)) for word in text.split())
