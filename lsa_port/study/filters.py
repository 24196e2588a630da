"""The one rule by which every method of a study picks documents."""

from __future__ import annotations

import dataclasses
import datetime
import json
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.checks import (
    check_switch,
    refusal,
)
from lsa_port.core.errors import (
    LsaError,
    Setting,
    UnknownNameError,
    collected_warnings,
    listed,
    unknown_name,
    warn,
)
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import silent
from lsa_port.io import column_labels
from lsa_port.io.tables.columns import column_called
from lsa_port.learn.documents import repeat_groups
from lsa_port.linalg.norms import zero_columns
from lsa_port.study.queries import documents_meeting, read_operators
from lsa_port.study.rows import positions_in
from lsa_port.study.sources import NO_DATA, table_of
from lsa_port.study.stages import Stages
from lsa_port.table.columns import read_column
from lsa_port.table.details import details_of
from lsa_port.table.repeats import text_numbers
from lsa_port.table.storage import taken
from lsa_port.text import Corpus
from lsa_port.text.spelling import lowered

# GATHERED from study.documents.by_column: The rows that meet a condition on one column of the
# table.


def checked_condition(column: Any, condition: Any) -> Any:
    """A list of values, ``{"not": values}``, or a range with "from", "to" or both."""
    if not isinstance(condition, Mapping):
        is_set = isinstance(condition, set | frozenset)
        values = list(condition) if pd.api.types.is_list_like(condition) else [condition]
        return sorted(values, key=str) if is_set else values
    if condition.keys() == {"not"} and not isinstance(condition["not"], Mapping):
        return {"not": checked_condition(column, condition["not"])}
    ends = {end: value for end, value in condition.items() if value is not None}
    if not ends or ends.keys() - {"from", "to"} or not all(map(_is_end, ends.values())):
        raise LsaError(
            f"The condition on {str(column)!r} is a value, a list of values, {{'not': values}}, or "
            f"a range such as {{'from': 2, 'to': 4}}; not {condition!r:.80}.",
            setting="where",
        )
    return ends


def rows_meeting(
    stages: Stages, column: Any, condition: Any, must_occur: bool = True
) -> np.ndarray:
    """A mask. A value that no row has is an error if it ``must_occur``, and else a warning."""
    condition = checked_condition(column, condition)
    table = _table_with(stages.corpus(silent), column)
    heading = column_called(column, table, "the table", "where")
    if isinstance(condition, dict) and "not" not in condition:
        values = _ordered_values(table, heading, stages.settings.column_kinds.get(str(heading)))
        return _rows_within(values, column, condition.get("from"), condition.get("to"))
    kinds, cells = _distinct_cells(table, heading)
    kinds_with: dict[Any, list[int]] = {}
    for kind, cell in enumerate(cells):
        for each in (cell or [None]) if isinstance(cell, tuple) else [cell]:
            kinds_with.setdefault(each, []).append(kind)
    keys = {cell: _comparable(cell) for cell in kinds_with}
    is_picked = np.zeros(len(cells), bool)
    for value in condition["not"] if isinstance(condition, dict) else condition:
        wanted = _comparable(value)
        # Codes such as 1.1 and 1.10 are told apart where the table has the one that was typed.
        found = [cell for cell in keys if str(cell) == str(value) and cell is not None]
        found = found or [cell for cell, key in keys.items() if key == wanted]
        if not found and wanted != "":
            known = [cell for cell in keys if cell is not None]
            fault = f"No row has {str(value)!r} in {str(column)!r}. It holds {listed(known)}."
            if must_occur:
                raise UnknownNameError(fault, setting="where")
            warn(fault)
        for cell in found:
            is_picked[kinds_with[cell]] = True
    return is_picked[kinds] != isinstance(condition, dict)


def _table_with(corpus: Corpus | None, column: Any) -> pd.DataFrame:
    if corpus is not None and corpus._table is not None:
        return corpus._table
    if not (labels := table_of(corpus)).empty and column == "label":
        return labels
    hint = " Its one column is 'label'." * (not labels.empty)
    raise LsaError(
        f"Rows cannot be picked by a column: this study has no table.{hint}", setting="where"
    )


def _ordered_values(table: pd.DataFrame, heading: Any, own_kind: Any) -> pd.Series:
    """A column as dates or numbers, to take a range of. Codes and ids count as their numbers."""
    for kind in (own_kind, "number", "date"):
        column = read_column(table[heading], details_of(table).get(heading, {}), kind)
        if column.question is not None:
            raise column.question
        if column.kind in ("number", "rating", "date") and column.values.notna().any():
            return column.values if column.kind == "date" else column.numbers
    raise LsaError(
        f"There are no numbers or dates in {str(heading)!r}, so it has no range.", setting="where"
    )


def _rows_within(values: pd.Series, column: Any, low: Any, high: Any) -> np.ndarray:
    mask = values.notna()
    if values.dtype.kind != "M":
        mask &= True if low is None else values >= _end(low, _number, "number", column)
        mask &= True if high is None else values <= _end(high, _number, "number", column)
        return mask.to_numpy(bool)
    if low is not None:
        mask &= values >= _end(low, _period, "date", column).start_time
    if high is not None:
        mask &= values <= _end(high, _period, "date", column).end_time
    return mask.to_numpy(bool)


def _number(end: Any) -> float:
    if np.isnan(number := float(end)):
        raise ValueError(end)
    return number


def _period(end: Any) -> pd.Period:
    """All the time that an end stands for: "2024-02" is a month. Other orders are ambiguous."""
    if not re.match(r"\d{4}(-|$)", text := str(end).strip()):
        raise ValueError(text)
    return pd.Period(text)


def _end(value: Any, read: Callable[[Any], Any], kind: str, column: Any) -> Any:
    try:
        return read(value)
    except (TypeError, ValueError):
        example = " such as 2024-12-31" * (kind == "date")
        raise LsaError(
            f"{str(column)!r} holds {kind}s, and {str(value)!r} is not a {kind}{example}.",
            setting="where",
        ) from None


def _is_end(value: Any) -> bool:
    is_plain = isinstance(value, str | Real | datetime.date | np.datetime64)
    return is_plain and not isinstance(value, bool) and not pd.isna(value)


def _distinct_cells(table: pd.DataFrame, heading: Any) -> tuple[np.ndarray, tuple[Any, ...]]:
    """A column's cells as labels, and for each row its position among them."""
    cells = table[heading]
    kinds = np.arange(len(cells))
    # Of mixed cells, equal ones may read differently, as 1 and True do.
    if cells.dtype != object or pd.api.types.infer_dtype(cells) == "string":
        kinds = pd.factorize(cells, use_na_sentinel=False)[0]
    first = np.unique(kinds, return_index=True)[1]
    distinct = Corpus([""] * len(first), table=table[[heading]].iloc[first])
    with collected_warnings():
        return kinds, column_labels(distinct, heading)


def _comparable(value: Any) -> str | float:
    """The same for 5, 5.0 and "5", and for "Delta" and "delta"."""
    text = "" if pd.api.types.is_scalar(value) and pd.isna(value) else lowered(str(value)).strip()
    try:
        return float(text) if text[-1:].isdigit() else text
    except ValueError:
        return text


# GATHERED from study.documents.filters: `Filter`: a rule that picks rows, and can be saved.


@dataclass(frozen=True, repr=False, eq=False)
class Filter:
    """Picks the rows that meet all of its conditions. Immutable, and plain JSON.

    `Study.rows`, `Study.subset`, `Study.code` and the ``where`` of `Study.search` take one. It may
    be kept for other data, so a value that no row has gives a warning, and no error.

    Parameters
    ----------
    columns
        For some columns, the value or the list of values that a row may have, with ``None`` for a
        blank; or ``{"not": values}``; or a range of numbers or dates, as ``{"from": 2, "to": 4}``.
        A range includes its ends, of which one may be left out, and a date is the whole day.
    search
        Words that a text must all hold, in any of their forms. "A quoted phrase" and a -word are
        as in `Study.search`.
    names
        The documents to pick from. ``None`` is all.
    skip_blanks
        Whether to leave out the documents that have no text.
    skip_repeats
        Whether to leave out a text that an earlier picked row has, in any letter case or spacing.

    Examples
    --------
    >>> unhappy = lp.Filter({"stars": {"to": 2}}, search="room", skip_repeats=True)
    >>> len(lp.Study(lp.example("reviews")).rows(unhappy))
    7
    >>> lp.Filter(**unhappy.to_dict()) == unhappy
    True
    """

    columns: Mapping[Any, Any] = dataclasses.field(default_factory=dict)
    search: str = ""
    names: Collection[str] | None = None
    skip_blanks: bool = False
    skip_repeats: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.columns, Mapping):
            raise LsaError(Setting("columns"), ' is a dict, such as {"stars": [1, 2]}.')
        if not isinstance(self.search, str):
            raise LsaError(Setting("search"), f" is a text, not a {type(self.search).__name__}.")
        conditions = {
            str(column): _plain(checked_condition(column, condition))
            for column, condition in self.columns.items()
        }
        object.__setattr__(self, "columns", conditions)
        object.__setattr__(self, "search", self.search.strip())
        object.__setattr__(self, "names", _check_names(self.names))
        for name in ("skip_blanks", "skip_repeats"):
            object.__setattr__(self, name, check_switch(name, getattr(self, name)))

    def replace(self, **changes: Any) -> Filter:
        """This filter with some of its conditions changed.

        Parameters
        ----------
        **changes
            New values, by the names of the parameters.

        Returns
        -------
        Filter
            A checked copy.
        """
        known = [field.name for field in fields(self)]
        for name in changes.keys() - set(known):
            raise unknown_name("condition", name, known)
        return dataclasses.replace(self, **changes)

    def to_dict(self) -> dict[str, Any]:
        """The conditions that are set, in types that JSON can hold.

        Returns
        -------
        dict
            ``Filter(**rows.to_dict()) == rows``.
        """
        values = {field.name: _plain(getattr(self, field.name)) for field in fields(self)}
        return {name: each for name, each in values.items() if each or each == []}

    def __bool__(self) -> bool:
        """Whether there is any condition."""
        return bool(self.to_dict())

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Filter) and self.to_dict() == other.to_dict())

    def __hash__(self) -> int:
        return hash((json.dumps(sorted(self.columns)), self.search, self.names))

    def __repr__(self) -> str:
        return f"Filter({', '.join(f'{key}={each!r}' for key, each in self.to_dict().items())})"

    def _repr_html_(self) -> str:
        others = self.to_dict()
        parts = {"Columns": others.pop("columns", {}), "Other conditions": others}
        tables = {title: pd.Series(part, dtype=object).map(repr) for title, part in parts.items()}
        return html_view("Filter", tables if self else "Every row.")


def _check_names(value: Any) -> tuple[str, ...] | None:
    if value is None:
        return None
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, Collection) or not all(isinstance(name, str) for name in names):
        raise refusal("names", value, "a list of the names of documents", also=(None,))
    return tuple(sorted(names) if isinstance(names, set | frozenset) else names)


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if pd.isna(value):
        return None
    if isinstance(value, datetime.date | np.datetime64):
        return str(value if isinstance(value, datetime.date) else pd.Timestamp(value))
    value = value.item() if isinstance(value, np.generic) else value
    is_plain = isinstance(value, int) or (isinstance(value, float) and np.isfinite(value))
    return value if is_plain else str(value)


# GATHERED from study.documents.picking: The one rule by which every method of a study picks
# documents.


def pick_rows(stages: Stages, which: Any) -> np.ndarray:
    """Positions, from a `Filter`, conditions on columns, or whatever `positions_in` takes."""
    docs = stages.docs
    if isinstance(which, Mapping):
        masks = [rows_meeting(stages, column, condition) for column, condition in which.items()]
        return np.flatnonzero(np.all([np.ones(len(docs), bool), *masks], axis=0))
    if not isinstance(which, Filter):
        return positions_in(which, docs, stages.source.row_index)
    mask = np.ones(len(docs), bool) if which.names is None else docs.isin(which.names)
    for column, condition in which.columns.items():
        mask &= rows_meeting(stages, column, condition, must_occur=False)
    if which.search:
        mask &= _holders(stages, which.search)
    rows = np.flatnonzero(mask)
    if which.skip_blanks or which.skip_repeats:
        contents = _contents(stages, rows)
        is_blank = contents == ""
        is_out = np.where(is_blank, which.skip_blanks, contents.duplicated() & which.skip_repeats)
        rows = rows[~is_out]
    return rows


def _holders(stages: Stages, search: str) -> np.ndarray:
    query = read_operators(search, stages.space(silent).terms)
    rest = query.text
    for phrase in query.required:
        rest = rest.replace(" ".join(phrase.split()), " ", 1)
    return documents_meeting(stages, [*query.required, *rest.split()], query.excluded)


def _contents(stages: Stages, rows: np.ndarray) -> pd.Index:
    """For each row a value that its repeats share, or "" if it is blank."""
    corpus, matrix = stages.source.corpus, stages.source.matrix
    if corpus is not None:
        # The first is there to give the number of the blank ones.
        texts = chain([""], taken(corpus.texts, rows))
        numbers = np.asarray(text_numbers(" ".join(text.casefold().split()) for text in texts))
        return pd.Index(np.where(numbers == numbers[0], "", numbers.astype(object))[1:], object)
    if matrix is None:
        raise LsaError(f"Blanks and repeats cannot be told from {NO_DATA}.", setting="contents")
    groups = repeat_groups(matrix).astype(object)
    return pd.Index(np.where(zero_columns(matrix.cells), "", groups)[rows], object)
