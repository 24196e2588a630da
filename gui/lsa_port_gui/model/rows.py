"""Some of the documents, and the words for them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

import lsa_port as lp


@dataclass(frozen=True, eq=False)
class Rows:
    """Documents by name. ``description`` says which they are, as in "airline is United".

    ``filter`` is the library's filter that picked them, or ``None`` if they were picked by hand.
    """

    names: tuple[str, ...]
    description: str
    filter: lp.Filter | None = None

    @classmethod
    def of(cls, names: Iterable[str], description: str) -> Rows:
        return cls(tuple(names), description)

    @classmethod
    def picked(cls, study: lp.Study, filter: lp.Filter, description: str) -> Rows:
        return cls(tuple(study.rows(filter).tolist()), description, filter)

    @property
    def rule(self) -> lp.Filter:
        """What picks them, in a call to the library or a file."""
        return lp.Filter(names=self.names) if self.filter is None else self.filter

    @cached_property
    def _set(self) -> frozenset[str]:
        return frozenset(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self._set

    def mask(self, docs: pd.Index) -> np.ndarray:
        """For each of ``docs``, whether it is one of these."""
        return np.asarray(docs.isin(self.names))

    def within(self, docs: pd.Index) -> Rows | None:
        """Those that are among ``docs``, or ``None`` if none is."""
        kept = tuple(name for name in self.names if name in docs)
        return self if len(kept) == len(self.names) else replace(self, names=kept) if kept else None
