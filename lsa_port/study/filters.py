"""`Filter`, and the one rule by which every method of a study picks documents."""

from __future__ import annotations

import dataclasses
import datetime
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from numbers import Real
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_switch, refusal
from lsa_port.core.errors import LsaError, Setting, UnknownNameError, list_items, unknown_name, warn
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import silent
from lsa_port.learn.documents import group_identical_counts
from lsa_port.linalg.norms import zero_columns
from lsa_port.matrix import TextMatrix
from lsa_port.study.queries import match_operators, read_operators
from lsa_port.study.sources import NO_DATA
from lsa_port.study.stages import Stages
from lsa_port.table.cells import as_label, is_missing
from lsa_port.table.columns import Column, Table
from lsa_port.table.rows import is_among, is_repeat
from lsa_port.table.storage import take_cells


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
        It is kept as a read-only mapping, with tuples for the lists.
    search
        Words that a text must all hold, in any of their forms. "A quoted phrase" and a -word are
        as in `Study.search`.
    names
        The documents to pick from: their names, or labels of `Study.index` that are texts or
        integers. ``None`` is all.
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
    names: Collection[str | int] | None = None
    skip_blanks: bool = False
    skip_repeats: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.columns, Mapping):
            raise LsaError(Setting("columns"), ' is a dict, such as {"stars": [1, 2]}.')
        if not isinstance(self.search, str):
            raise LsaError(Setting("search"), f" is a text, not a {type(self.search).__name__}.")
        conditions = {
            str(column): _check_condition(column, condition)
            for column, condition in self.columns.items()
        }
        object.__setattr__(self, "columns", MappingProxyType(conditions))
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
        unknown = [name for name in changes if name not in known]
        if unknown:
            raise unknown_name("condition", unknown[0], known)
        return dataclasses.replace(self, **changes)

    def to_dict(self) -> dict[str, Any]:
        """The conditions that are set, in types that JSON can hold.

        Returns
        -------
        dict
            ``Filter(**rows.to_dict()) == rows``.
        """
        values = {field.name: _as_json(getattr(self, field.name)) for field in fields(self)}
        return {name: each for name, each in values.items() if each or each == []}

    def __bool__(self) -> bool:
        """Whether there is any condition."""
        return bool(self.to_dict())

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Filter) and self.to_dict() == other.to_dict())

    def __hash__(self) -> int:
        return hash((frozenset(self.columns), self.search, self.names))

    def __reduce__(self) -> tuple[Any, ...]:
        # A read-only mapping cannot be pickled.
        columns = _as_json(self.columns)
        return type(self), (columns, self.search, self.names, self.skip_blanks, self.skip_repeats)

    def __repr__(self) -> str:
        return f"Filter({', '.join(f'{key}={each!r}' for key, each in self.to_dict().items())})"

    def _repr_html_(self) -> str:
        others = self.to_dict()
        parts = {"Columns": others.pop("columns", {}), "Other conditions": others}
        tables = {title: pd.Series(part, dtype=object).map(repr) for title, part in parts.items()}
        return html_view("Filter", tables if self else "Every row.")


def pick_rows(stages: Stages, which: Any) -> np.ndarray:
    """Positions, from a `Filter`, conditions on columns, or whatever else names a study's rows.

    Conditions that are given by themselves are meant for this table, so a value that no row has is
    an error. In a `Filter` it is a warning.
    """
    if isinstance(which, Mapping):
        conditions = {column: _check_condition(column, each) for column, each in which.items()}
        return np.flatnonzero(_match_columns(stages, conditions, must_occur=True))
    if not isinstance(which, Filter):
        return stages.rows.positions(which)
    mask = _match_columns(stages, which.columns, must_occur=False)
    if which.names is not None:
        mask &= _match_names(stages, which.names)
    if which.search:
        mask &= _match_search(stages, which.search)
    rows = np.flatnonzero(mask)
    if which.skip_blanks:
        rows = rows[~_find_blanks(stages, rows)]
    if which.skip_repeats:
        rows = rows[~_find_repeats(stages, rows)]
    return rows


def row_mask(stages: Stages, where: Any) -> np.ndarray:
    """A mask of the documents that ``where`` picks. ``None`` picks all."""
    mask = np.full(len(stages.docs), where is None)
    if where is not None:
        mask[pick_rows(stages, where)] = True
    return mask


def _check_condition(column: Any, condition: Any) -> Any:
    """A tuple of values, or a read-only ``{"not": values}`` or range with "from", "to" or both."""
    if not isinstance(condition, Mapping):
        values = condition if pd.api.types.is_list_like(condition) else [condition]
        if isinstance(values, set | frozenset):
            values = sorted(values, key=str)
        return tuple(map(_plain_value, values))
    if condition.keys() == {"not"} and not isinstance(condition["not"], Mapping):
        return MappingProxyType({"not": _check_condition(column, condition["not"])})
    ends = {end: value for end, value in condition.items() if value is not None}
    if not ends or ends.keys() - {"from", "to"} or not all(map(_is_end, ends.values())):
        raise LsaError(
            f"The condition on {str(column)!r} is a value, a list of values, {{'not': values}}, or "
            f"a range such as {{'from': 2, 'to': 4}}; not {condition!r:.80}.",
            setting="where",
        )
    return MappingProxyType({end: _plain_value(value) for end, value in ends.items()})


def _check_names(value: Any) -> tuple[str | int, ...] | None:
    if value is None:
        return None
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, Collection) or not all(map(_is_name, names)):
        expected = "a list of names, as from study.with_document_names(), or of integer labels"
        raise refusal("names", value, expected, also=(None,))
    names = sorted(names, key=str) if isinstance(names, set | frozenset) else names
    return tuple(name if isinstance(name, str) else int(name) for name in names)


def _is_name(value: Any) -> bool:
    return isinstance(value, str) or pd.api.types.is_integer(value)


def _is_end(value: Any) -> bool:
    is_plain = isinstance(value, str | Real | datetime.date | np.datetime64)
    return is_plain and not isinstance(value, bool) and not is_missing(value)


def _plain_value(value: Any) -> str | float | None:
    """A value in a type that JSON has and that cannot be changed."""
    if is_missing(value):
        return None
    if isinstance(value, np.datetime64):
        value = pd.Timestamp(value)
    elif isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | int) or (isinstance(value, float) and np.isfinite(value)):
        return value
    # A date with a time stays one even at midnight, since a date alone is the whole day.
    return str(value) if isinstance(value, datetime.date) else as_label(value)


def _as_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _as_json(each) for key, each in value.items()}
    return list(value) if isinstance(value, tuple) else value


def _match_names(stages: Stages, names: Collection[str | int]) -> np.ndarray:
    """A mask of the documents with these names. What is no name may be a label of the index."""
    given = pd.Index(names, dtype=object)
    mask, others = stages.docs.isin(given), given[~given.isin(stages.docs)]
    if stages.rows.labels is not None and len(others):
        return mask | is_among(stages.rows.labels, others)
    if not all(isinstance(each, str) for each in others):
        raise LsaError(Setting("names"), " has integers, but these documents go by their names.")
    return mask


def _match_columns(stages: Stages, conditions: Mapping[Any, Any], must_occur: bool) -> np.ndarray:
    """A mask of the rows that meet all the ``conditions``, which have been checked."""
    mask = np.ones(len(stages.docs), bool)
    if not conditions:
        return mask
    frame = stages.source.table
    if frame.columns.empty:
        raise LsaError(
            "Rows cannot be picked by a column: this study has no table.", setting="where"
        )
    for heading, condition in conditions.items():
        column = stages.table(silent).column(heading, "where")
        if not isinstance(condition, Mapping):
            mask &= _match_values(column, condition, must_occur)
        elif "not" in condition:
            mask &= ~_match_values(column, condition["not"], must_occur)
        else:
            mask &= _match_range(_read_as_ordered(frame, column), condition)
    return mask


def _match_values(column: Column, values: tuple[Any, ...], must_occur: bool) -> np.ndarray:
    mask = np.zeros(len(column.values), bool)
    for value in values:
        found = column.rows_with(value)
        if not found.any() and as_label(value):
            known = dict.fromkeys(name for names in column.answers for name in names)
            fault = (
                f"No row has {str(value)!r} in {str(column.name)!r}. It holds {list_items(known)}."
            )
            if must_occur:
                raise UnknownNameError(fault, setting="where")
            warn(fault)
        mask |= found
    return mask


def _read_as_ordered(frame: pd.DataFrame, column: Column) -> Column:
    """A column as numbers or dates, to take a range of. Codes and ids count as their numbers."""
    for kind in (None, "number", "date"):
        if kind is not None:
            column = Table(frame, {str(column.name): kind}).column(column.name, "where")
        if column.question is not None:
            raise column.question
        if column.kind in ("number", "rating", "date") and column.values.notna().any():
            return column
    raise LsaError(
        f"There are no numbers or dates in {str(column.name)!r}, so it has no range.",
        setting="where",
    )


def _match_range(column: Column, ends: Mapping[str, Any]) -> np.ndarray:
    values = column.values if column.kind == "date" else column.numbers
    mask = values.notna()
    if "from" in ends:
        mask &= values >= _span_of(ends["from"], column)[0]
    if "to" in ends:
        mask &= values <= _span_of(ends["to"], column)[1]
    return mask.to_numpy(bool)


def _span_of(end: Any, column: Column) -> tuple[Any, Any]:
    """The first and the last value that the end of a range stands for: "2024-02" is a month."""
    text = str(end).strip()
    with suppress(ValueError):
        if column.kind != "date":
            if not np.isnan(float(text)):
                return float(text), float(text)
        elif re.match(r"\d{4}(-|$)", text):
            # In any other order than this, the day and the month could be confused.
            period = pd.Period(text)
            return period.start_time, period.end_time
    kind, example = ("date", " such as 2024-12-31") if column.kind == "date" else ("number", "")
    raise LsaError(
        f"{str(column.name)!r} holds {kind}s, and {text!r} is not a {kind}{example}.",
        setting="where",
    )


def _match_search(stages: Stages, search: str) -> np.ndarray:
    query = read_operators(search, stages.space(silent).terms)
    rest = query.text
    for phrase in query.required:
        rest = rest.replace(" ".join(phrase.split()), " ", 1)
    return match_operators(stages, [*query.required, *rest.split()], query.excluded)


def _find_blanks(stages: Stages, rows: np.ndarray) -> np.ndarray:
    corpus = stages.source.corpus
    if corpus is None:
        return zero_columns(_matrix_of(stages).cells)[rows]
    return np.fromiter(
        (not text.strip() for text in take_cells(corpus.texts, rows)), bool, len(rows)
    )


def _find_repeats(stages: Stages, rows: np.ndarray) -> np.ndarray:
    """Marks the ``rows`` that repeat an earlier one. Without texts, counts are compared."""
    corpus = stages.source.corpus
    if corpus is None:
        return pd.Index(group_identical_counts(_matrix_of(stages))[rows]).duplicated()
    return is_repeat(take_cells(corpus.texts, rows))


def _matrix_of(stages: Stages) -> TextMatrix:
    if stages.source.matrix is None:
        raise LsaError(f"Blanks and repeats cannot be told from {NO_DATA}.", setting="contents")
    return stages.source.matrix
