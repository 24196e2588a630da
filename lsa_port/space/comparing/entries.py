"""Reads the words, texts and vectors that are to be compared, and places them in a space."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, ValuesView
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, listed, warn
from lsa_port.matrix.encoder import Query
from lsa_port.matrix.labels import is_named, name_index
from lsa_port.progress import Progress, checked_progress
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.ranking import OUTSIDE, ZERO, term_or_text
from lsa_port.space.vectors import checked_vector, is_vector
from lsa_port.text.corpus import Corpus, as_corpus
from lsa_port.text.names import checked_names, made_unique
from lsa_port.text.snippets import one_line

_NAME_LENGTH = 40


class Placed(NamedTuple):
    """A word as its row of U, and a text as ``Uᵀq``: each is ``rows`` times ``sizes``.

    ``reasons`` say why a row is 0, if it is.
    """

    names: pd.Index
    own_index: pd.Index | None
    rows: np.ndarray
    sizes: np.ndarray
    is_word: np.ndarray
    unknown: list[tuple[str, ...]]
    reasons: list[str | None]

    @property
    def axis(self) -> pd.Index:
        """The index of results: that of a Series, or else the names that messages use too."""
        return self.names if self.own_index is None else self.own_index

    @property
    def is_placed(self) -> np.ndarray:
        return np.any(self.rows, axis=1)

    @property
    def lengths(self) -> np.ndarray:
        return np.linalg.norm(self.rows, axis=1) * self.sizes


def require_space(space: Any) -> None:
    if not isinstance(space, LSASpace):
        raise LsaError(f"The space goes first, then the texts; not a {type(space).__name__}.")


def place(
    space: LSASpace,
    given: Any,
    progress: Progress,
    as_texts: bool = False,
    summed: bool = False,
    name_length: int | None = _NAME_LENGTH,
) -> Placed:
    """Texts are folded in, or ``summed`` and then taken for words, as vectors always are."""
    require_space(space)
    if as_texts and summed:
        raise LsaError(
            Setting("summed"),
            " takes texts for words, and ",
            Setting("as_texts"),
            " words for texts. Choose one.",
        )
    names, entries = _named_entries(given, name_length)
    rows, is_word = np.zeros((len(names), space.k)), np.ones(len(names), bool)
    sizes = np.ones(len(names))
    unknown: list[tuple[str, ...]] = []
    reasons: list[str | None] = []
    for at, entry in enumerate(entries):
        if at % 64 == 0:
            checked_progress(progress)("Reading texts", at / len(names))
        if not isinstance(entry, str):
            rows[at] = space._as_row(entry)
            sizes[at] = np.abs(checked_vector(entry, space.k)).max() / space.sk.max()
            unknown.append(())
            reasons.append(None if rows[at].any() else ZERO)
            continue
        if summed:
            query = space._counted(entry)
        else:
            query = space.read_query(entry) if as_texts else term_or_text(entry, space.encoder)
            is_word[at] = len(query.rows) == 1 and not as_texts
        rows[at] = space._row_sum(query) if is_word[at] else space.direction_of(query)
        sizes[at] = np.abs(query.weights).max(initial=0)
        unknown.append(query.unknown)
        reasons.append(None if rows[at].any() else query.reason or OUTSIDE)
    is_column = isinstance(given, pd.Series | pd.DataFrame) and not _has_numbers(given)
    own_index = given.index if is_column else None
    return Placed(name_index(names), own_index, rows, sizes, is_word, unknown, reasons)


def is_single(given: Any) -> bool:
    return isinstance(given, str | Query) or _has_numbers(given)


def _has_numbers(given: Any) -> bool:
    # Where many texts may be given, NaN alone is what pandas makes of a column of blank answers.
    return is_vector(given) and not pd.isna(np.asarray(given)).all()


def _named_entries(given: Any, name_length: int | None) -> tuple[Sequence[str], Sequence[Any]]:
    """Texts and vectors, under their own names, or else under their first words."""
    names: Sequence[str] | None = None
    if isinstance(given, pd.DataFrame):
        if not all(map(pd.api.types.is_numeric_dtype, given.dtypes)):
            raise LsaError("A table holds a vector in each row. For texts, pass their column.")
        names, given = made_unique(list(map(str, given.index))), list(given.to_numpy(float))
    elif is_single(given):
        given = [given.text if isinstance(given, Query) else given]
    elif isinstance(given, Mapping):
        names, given = checked_names(given, len(given), "document"), list(given.values())
    elif isinstance(given, Corpus):
        names, given = given.names, given.texts
    elif isinstance(given, pd.Series):
        names = made_unique(given.index.tolist()) if is_named(given.index) else None
        given = given.tolist()
    elif isinstance(given, Iterator | ValuesView):
        given = list(given)
    if isinstance(given, list | tuple | np.ndarray) and any(map(_has_numbers, given)):
        entries = [each if _has_numbers(each) else as_corpus([each]).texts[0] for each in given]
    else:
        entries = list(as_corpus(given).texts)
    if not entries:
        raise LsaError("The list is empty, so there is nothing to compare.")
    return names or made_unique([_name_of(entry, name_length) for entry in entries]), entries


def _name_of(entry: Any, most: int | None) -> str:
    name = entry if isinstance(entry, str) else getattr(entry, "name", None)
    line = "(vector)" if name is None else one_line(str(name)) or "(empty)"
    return line if most is None or len(line) <= most else line[: most - 1].rstrip() + "…"


def unknown_words(*sides: Placed) -> Iterable[str]:
    return dict.fromkeys(word for side in sides for words in side.unknown for word in words)


def notes_on(*sides: Placed) -> dict[str, Any]:
    """The ``attrs`` of a result, after warning of the texts that have no place."""
    lost = {
        name: reason
        for side in sides
        for name, reason in zip(side.names, side.reasons, strict=True)
        if reason
    }
    reason = None
    if lost:
        first = next(iter(lost.values())).replace("The query has", "It has")
        which = "" if len(lost) == 1 else "As for the first: "
        warn(reason := f"No place in the space for {listed(lost)}. {which}{first}")
    return {"unknown": list(unknown_words(*sides)), "reason": reason}
