"""Says which columns of a table hold the texts, their labels and their names."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from lsa_port.core.errors import LsaError, Setting, UnknownNameError, listed, warn
from lsa_port.table import headings
from lsa_port.table.cells import is_prose
from lsa_port.table.details import (
    as_label,
    as_text,
    details_of,
    is_out_of_sight,
    shown,
    without_attrs,
)
from lsa_port.table.numbers import are_mostly_numbers, is_number
from lsa_port.table.storage import Store, cells_of, trimmed
from lsa_port.text.corpus import Corpus, checked_labels, made_unique, repeated

_SAMPLE = 200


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


# GATHERED from io.tables.to_corpus: Takes the texts, labels and names of a corpus from the
# columns of a table.


# Excel leaves its error values in the CSV files that it saves too.
_ERROR = re.compile(
    r"#(?:N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|DIV/0!|SPILL!|CALC!|FIELD!|BLOCKED!|CONNECT!|BUSY!"
    r"|UNKNOWN!|GETTING_DATA)"
)
_NO_ABSTRACT = re.compile(
    r"\W*(?:no abstract(?: (?:is )?(?:available|provided|found))?(?: for this \w+)?"
    r"|abstract (?:is )?(?:not available|unavailable|missing))\W*",
    re.IGNORECASE,
)
_COPYRIGHT = re.compile(r"(?<=[.!?)])\s+(?:Copyright:? )?(?:©|\([cC]\)(?= \d{4})).{0,250}\Z")
_LISTS = list, tuple


def corpus_in(table: pd.DataFrame, where: str, text: Any, label: Any, name: Any) -> Corpus:
    """The corpus in a table, which becomes its own. ``where`` names the table in messages."""
    if table.empty:
        raise LsaError(f"There are no rows in {where}, only the header {listed(table.columns)}.")
    text, label, name = _chosen(table, where, text=text, label=label, name=name).values()
    if not as_list(text):
        raise LsaError(
            f"Say which column of {where} holds the texts, with ",
            Setting("text"),
            f". Its columns are {listed(table.columns, 40)}. If it is meant as a matrix, only its "
            "first column may hold words.",
        )
    texts, *more = (_texts(table, column) for column in as_list(text))
    if more:
        parts = zip(texts, *more, strict=True)
        texts = Store().column("\n\n".join(filter(None, each)) for each in parts)
    if not any(texts):
        raise LsaError(f"The column {listed(as_list(text))} of {where} is empty.", setting="text")
    labels = None if label is None else _labels(table, label)
    if labels and all(each in (None, ()) for each in labels):
        labels = label = None
    names = None if name is None else _names(table, name)
    return Corpus(texts, names, labels, table=with_columns(table, text, label, name))


def column_labels(corpus: Corpus, column: Hashable) -> tuple[Any, ...]:
    """The labels that a column of ``corpus.table`` would have given as ``label=``.

    Parameters
    ----------
    corpus
        One that was read from a table, or made by `corpus_from_table`.
    column
        Its heading, in any letter case, or its question.

    Returns
    -------
    tuple
        A label for each document, or ``None``. From a file they are text, as it was typed.

    Examples
    --------
    >>> sorted(set(lp.column_labels(lp.example("reviews"), "Stars")))
    ['1', '2', '3', '4', '5']
    """
    if (table := corpus.table) is None:
        raise LsaError(
            f"These texts did not come from a table, so they have no column {column!r}.",
            setting="label",
        )
    return _labels(table, column_called(column, table, "the table", "label"))


def _chosen(table: pd.DataFrame, where: str, **given: Any) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    for role, wanted in given.items():
        if role == "text" and isinstance(wanted, list | tuple):
            found = list(dict.fromkeys(column_called(each, table, where, role) for each in wanted))
            chosen[role] = found[0] if len(found) == 1 else found
        elif wanted is not None:
            chosen[role] = None if wanted is False else column_called(wanted, table, where, role)
    return columns_with(table, chosen)


def _answering(
    table: pd.DataFrame, column: Hashable, as_shown: bool = True
) -> Callable[[Any], Any]:
    """Gives a cell of this column as it is shown, or ``None`` if it stands for no answer."""
    details = details_of(table).get(column, {})
    missing = set(details.get("missing", ()))

    def answer(cell: Any) -> Any:
        if isinstance(cell, _LISTS):
            return list(map(answer, cell))
        text = shown(cell, details).strip()
        if not text or (missing and text in missing) or (text[0] == "#" and _ERROR.fullmatch(text)):
            return None
        return text if as_shown else cell

    return answer


def _answers(table: pd.DataFrame, column: Hashable, as_shown: bool = True) -> list[Any]:
    return list(map(_answering(table, column, as_shown), cells_of(table[column])))


def _texts(table: pd.DataFrame, column: Hashable) -> Sequence[str]:
    answer, is_abstract = _answering(table, column), headings.is_one_of(column, headings.ABSTRACT)
    longest_stand_in = max([100, *map(len, details_of(table).get(column, {}).get("missing", ()))])

    def text_of(cell: Any) -> str:
        if type(cell) is not str or len(text := cell.strip()) <= longest_stand_in:
            text = as_text(answer(cell))
            if len(text) < 100 and _NO_ABSTRACT.fullmatch(text):
                return ""
        return _COPYRIGHT.sub("", text) if is_abstract else text

    return trimmed(cells_of(table[column]), text_of)


def _labels(table: pd.DataFrame, column: Hashable) -> tuple[Any, ...]:
    if table.attrs.get("typed_labels"):
        labels = _answers(table, column, as_shown=False)
    else:
        answer = _answering(table, column)

        def label_of(cell: Any) -> Any:
            each = answer(cell)
            return list(map(as_label, each)) if isinstance(each, list) else as_label(each)

        of_text = cache(label_of)
        cells = cells_of(table[column])
        labels = [of_text(cell) if type(cell) is str else label_of(cell) for cell in cells]
        # Beside a gap pandas writes 1 as 1.0, so two exports of one column can differ in that.
        given = {each for each in labels if isinstance(each, str) and each}
        if all(each.removesuffix(".0").lstrip("-").isdecimal() or each == "NA" for each in given):
            whole = {f"{each}.0": each for each in given}
            labels = [whole.get(each, each) if isinstance(each, str) else each for each in labels]
    spellings = list(dict.fromkeys(each for each in labels if isinstance(each, str) and each))
    if len(spellings) > 1 and [each for each in spellings if not is_number(each)] == ["NA"]:
        # Among numbers, this is R's missing value and no class.
        labels = [None if each == "NA" else each for each in labels]
    keys = [headings.folded(label).rstrip(".") for label in spellings]
    twins = set(repeated(keys))
    if alike := [label for label, key in zip(spellings, keys, strict=True) if key in twins]:
        warn(
            f"Labels in the column {column!r} differ only in letter case, spacing or a full stop, "
            f"and count as different classes: {listed(alike)}."
        )
    return checked_labels(labels, len(table))


def _names(table: pd.DataFrame, column: Hashable) -> list[str]:
    cells = enumerate(_answers(table, column), 1)
    names = [as_label(cell) or f"d{number}" for number, cell in cells]
    if repeats := repeated(names):
        warn(f"Names repeat in the column {column!r}, and got a number: {listed(repeats)}.")
    return made_unique(names)
