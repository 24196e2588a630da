"""`Filter`: a rule that picks rows, and can be saved."""

from __future__ import annotations

import dataclasses
import datetime
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, unknown_name
from lsa_port.html_views import html_view
from lsa_port.study import checks
from lsa_port.study.documents.by_column import checked_condition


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
        object.__setattr__(self, "names", checks.checked("names", self.names, _names, None))
        for name in ("skip_blanks", "skip_repeats"):
            object.__setattr__(self, name, checks.checked(name, getattr(self, name), checks.switch))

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


def _names(value: Any) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, Collection) or not all(isinstance(name, str) for name in names):
        raise ValueError("a list of the names of documents")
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
