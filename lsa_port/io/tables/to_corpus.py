"""Takes the texts, labels and names of a corpus from the columns of a table."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError, Setting, listed, warn
from lsa_port.io.tables import headings
from lsa_port.io.tables.columns import as_list, column_called, columns_with, with_columns
from lsa_port.io.tables.details import details_of, shown
from lsa_port.io.tables.grid import as_label, as_text
from lsa_port.io.tables.numerals import is_number
from lsa_port.io.tables.stored_column import cells_of
from lsa_port.text.corpus import Corpus, checked_labels
from lsa_port.text.names import made_unique, repeated
from lsa_port.text.stored import Store, trimmed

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
