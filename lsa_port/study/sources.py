"""What a study starts from: its texts or its matrix, and the settings that suit them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Setting, warn
from lsa_port.core.progress import Progress
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.conforming import conform_matrix
from lsa_port.study.settings import (
    AUTO,
    COLUMNS,
    LOG_ENTROPY,
    UNWEIGHTED,
    WORDS,
    Settings,
    is_heading,
)
from lsa_port.study.tables import (
    columns_of,
    find_heading,
    find_kind_headings,
    table_of,
)
from lsa_port.text import Corpus, Tokenizer, detect_language
from lsa_port.text.corpus import Tokens

NO_DATA = "a space that came without its texts or counts"
"""What messages call a study that has neither texts nor a matrix."""

_MIN_WORD_LENGTH = 2

_Documents = TypeVar("_Documents", Corpus, TextMatrix)


class Source(NamedTuple):
    """Texts, or a matrix, or for a space that came alone neither.

    ``steps`` are those of tm or quanteda by which the texts were counted before they came.
    ``spare_index`` is a row index that no result carries, and that is kept only to be saved.
    ``labels`` are those of a matrix. It ``has_points`` if it came with a row for each item.
    """

    corpus: Corpus | None = None
    matrix: TextMatrix | None = None
    steps: Tokenizer | None = None
    spare_index: pd.Index | None = None
    labels: tuple[Any, ...] | None = None
    has_points: bool = False

    @property
    def has_data(self) -> bool:
        return self.corpus is not None or self.matrix is not None

    @property
    def table(self) -> pd.DataFrame:
        """The user's table, as `table_of` gives it. That of a matrix has its labels alone."""
        if self.labels is None:
            return table_of(self.corpus)
        return pd.DataFrame({"label": pd.Series(self.labels, dtype=object)})

    def subset(self, positions: np.ndarray) -> Source:
        return Source(
            None if self.corpus is None else self.corpus.subset(positions),
            None if self.matrix is None else self.matrix[:, positions],
            self.steps,
            None if self.spare_index is None else self.spare_index[positions],
            None if self.labels is None else tuple(self.labels[at] for at in positions),
            self.has_points,
        )

    def set_index_aside(self, row_index: pd.Index) -> Source:
        return Source(
            None if self.corpus is None else self.corpus.with_row_index(None),
            None if self.matrix is None else self.matrix.with_row_index(None),
            self.steps,
            row_index,
            self.labels,
            self.has_points,
        )


def refuse_inapplicable(names: Iterable[str], source: Source) -> None:
    """A setting that was given and can change nothing is refused, never ignored."""
    if source.corpus is not None:
        return
    for name in names:
        if source.matrix is None and name != "k":
            raise LsaError(Setting(name), f" cannot apply to {NO_DATA}.")
        if name in (*COLUMNS, *WORDS):
            raise LsaError(Setting(name), " cannot apply to a matrix, which has no texts or table.")
        if name == "best_terms" and source.labels is None:
            raise LsaError(Setting(name), " needs labels, and this matrix has none.")


def resolve_settings(settings: Settings, source: Source, saved: Settings | None = None) -> Settings:
    """``settings`` with the choices that depend on the source made.

    A weight that could not be told from a ``saved`` space stays "auto", and is not passed off as
    the default.
    """
    if not source.has_data:
        return settings
    found = _default_weights(source) | settings.weighting
    if saved is not None:
        found = {name: found[name] for name in saved.weighting}
    if source.corpus is not None:
        found |= _resolve_columns(settings, source.corpus)
        found |= _resolve_words(settings, source.corpus)
    return settings.replace(**found)


def warn_of_lost_weights(old: Settings, new: Settings, source: Source) -> None:
    """Say where a default has taken the place of a weight that could not be told from a space."""
    for name, value in _default_weights(source).items():
        if name not in old.weighting and getattr(new, name) == value:
            lost = "No setting repeats the weights of this space, so the new fit has "
            warn(lost, Setting(name, value), ".")
            return


def fitted_part(documents: _Documents, folded: int) -> _Documents:
    """The documents but for the last ``folded``."""
    return _take(documents, slice(-folded)) if folded else documents


def fitted_terms(m: TextMatrix, folded: int) -> TextMatrix:
    """``m`` without the terms that came with its last ``folded`` documents."""
    if not folded:
        return m
    is_later = ((m[:, :-folded] != 0).sum(axis=1) == 0) & ((m != 0).sum(axis=1) > 0)
    return m[~is_later.to_numpy(), :]


def append_folded(m: TextMatrix, source: Source, folded: int, progress: Progress) -> TextMatrix:
    """``m`` and then the source's last ``folded`` documents, with its terms and its weights."""
    if not folded:
        return m
    documents = source.matrix if source.corpus is None else source.corpus
    assert documents is not None
    new = conform_matrix(_take(documents, slice(-folded, None)), m.encoder, progress)
    joined = m.join(new.with_cells(new.storage, m.recipe, m.terms))
    return joined.with_row_index(documents.row_index)


def _take(documents: Any, which: slice) -> Any:
    return documents.subset(which) if isinstance(documents, Corpus) else documents[:, which]


def _default_weights(source: Source) -> dict[str, Any]:
    return UNWEIGHTED if source.corpus is None else LOG_ENTROPY


def _resolve_columns(settings: Settings, corpus: Corpus) -> dict[str, Any]:
    """The headings as the table spells them, whether they were given or found."""
    found = columns_of(corpus)
    if settings.label is False:
        found["label"] = False
    elif settings.label is not None:
        found["label"] = find_heading(corpus, settings.label, "label")
    if is_heading(settings.unit):
        found["unit"] = find_heading(corpus, settings.unit, "unit")
    found["column_kinds"] = find_kind_headings(settings.column_kinds, corpus)
    return found


def _resolve_words(settings: Settings, corpus: Corpus) -> dict[str, Any]:
    """Texts that came as lists of tokens are counted as they were given."""
    has_tokens = isinstance(corpus.texts[0], Tokens)
    found: dict[str, Any] = {}
    if settings.language == AUTO:
        found["language"] = None if has_tokens else detect_language(corpus.texts)
    if settings.min_word_length == AUTO:
        shortest = min(_MIN_WORD_LENGTH, settings.max_word_length or _MIN_WORD_LENGTH)
        found["min_word_length"] = None if has_tokens else shortest
    return found
