"""The steps from a source to its space. Each is computed when it is asked for, and then kept."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Setting, collected_warnings, warn
from lsa_port.core.progress import Progress
from lsa_port.io import column_labels
from lsa_port.learn.selection import weighted_features
from lsa_port.matrix import TextMatrix, count_corpus, trim_terms
from lsa_port.matrix.counting import document_frequencies
from lsa_port.matrix.labels import name_index
from lsa_port.space import LSASpace, dimcalc_share, lsa, varimax
from lsa_port.space.dimensions import ACCURACY, least_sum, rank_of
from lsa_port.space.hybrid_search import WordIndex
from lsa_port.study.partition import ByWords, InSpace, can_use
from lsa_port.study.rows import RowIndex
from lsa_port.study.settings import UNWEIGHTED, WEIGHTS, WORDS, Settings, build_tokenizer
from lsa_port.study.sources import (
    NO_DATA,
    Source,
    fitted_part,
    fitted_terms,
    with_folded,
    with_labels,
)
from lsa_port.study.word_order import WordOrder
from lsa_port.table.columns import Column, read_column
from lsa_port.table.dates import ORDERS
from lsa_port.table.details import details_of
from lsa_port.table.periods import choose_period, period_name, periods_of, without_outlying_dates
from lsa_port.text import Corpus, Tokenizer
from lsa_port.text.corpus import numbered

# GATHERED from study.dimensions: A study's dimensions: their number where none was given, and
# their columns in an export.


MOST_BY_DEFAULT = 100
# With less of its sum of squares than this, a document only borrows the direction of others.
_LEAST_KEPT = 0.1
_DOCUMENTS_AT_ONCE = 2**12


def choose_k(space: LSASpace, weighted: TextMatrix) -> int:
    """R's share rule, raised until no document is lost, and at most `MOST_BY_DEFAULT`.

    ``space`` has that many dimensions, or all that there are. Nothing more is computed.
    """
    most = min(space.k, MOST_BY_DEFAULT)
    k = min(max(_by_share(space), 2), most)
    if k == most:
        return k
    s, dk, lengths = space.sk[:most], space.dk.to_numpy(), weighted.lengths
    with_terms, will_do = np.flatnonzero(lengths), np.ones(most, bool)
    for some in np.split(
        with_terms, range(_DOCUMENTS_AT_ONCE, len(with_terms), _DOCUMENTS_AT_ONCE)
    ):
        parts = dk[some, :most] * s / lengths[some, None]
        will_do &= np.square(parts).cumsum(axis=1).min(axis=0) >= _LEAST_KEPT
    # Of equal values none comes first, so a cut between them would keep an arbitrary mixture.
    will_do[:-1] &= -np.diff(s) > ACCURACY * s[0]
    will_do[-1] = True
    return k + int(will_do[k - 1 :].argmax())


def _by_share(space: LSASpace) -> int:
    """The values that were not computed count as the least that they can sum to."""
    assert space.norm is not None
    known = space.spectrum
    return dimcalc_share()(np.append(known, least_sum(known, space.norm) - known.sum()))


def coordinates_of(space: LSASpace, what: str, rotated: bool, progress: Progress) -> pd.DataFrame:
    """Those of the "terms" or the "documents", headed dim1, ... or, if rotated, topic1, ..."""
    if rotated:
        rotation = varimax(space, progress=progress)
        table = rotation.terms if what == "terms" else rotation.docs
    else:
        table = space.term_coordinates() if what == "terms" else space.doc_coordinates()
    return table.set_axis(numbered("topic" if rotated else "dim", space.k), axis=1)


# GATHERED from study.groups.date_labels: Makes classes of a column of dates.


_MOST_CLASSES = 20


def with_dates_as_periods(corpus: Corpus, settings: Settings) -> Corpus:
    """The same documents, labelled by period if their labels are more dates than make classes."""
    heading, table = settings.label, corpus.table
    if corpus.labels is None or table is None or list(table.columns).count(heading) != 1:
        return corpus
    kind = settings.column_kinds.get(str(heading))
    periods = None
    if kind in (None, "date", *ORDERS):
        column = read_column(table[heading], details_of(table).get(heading, {}), kind)
        if column.kind != "date":
            return corpus
        periods = _periods(column)
    # A saved corpus has the labels that were shown, so those as typed are read anew.
    labels = periods or column_labels(corpus, heading)
    if labels == corpus.labels:
        return corpus
    return Corpus(corpus.texts, corpus.names, labels, table=table)


def _periods(column: Column) -> tuple[str | None, ...] | None:
    if column.values.nunique() <= _MOST_CLASSES or column.unit == "year":
        return None
    if column.question is not None:
        warn("Each date is a class of its own. ", column.question.message)
        return None
    column, strays = without_outlying_dates(column)
    for fault in filter(None, [column.fault, *strays]):
        warn(f"{fault} They have no label.")
    periods = periods_of(column.values, choose_period(column, None, _MOST_CLASSES))
    return tuple(None if pd.isna(name) else name for name in periods.rename_categories(period_name))


# Up to this size every dimension is computed at once, so that a new k never has to wait.
_ALL_DIMENSIONS_UP_TO = 300
_DIMENSIONS_AT_A_TIME = 50

_COUNTING = (*WORDS, "min_docs", "max_docs")
_FITTING = (*_COUNTING, "best_terms", "selection", *WEIGHTS)
_DEPENDS_ON = {
    "corpus": ("label",),
    "tokenizer": WORDS,
    "all_counts": WORDS,
    "word_order": WORDS,
    "counts": _COUNTING,
    "has_plain_counts": _COUNTING,
    "weighted": _FITTING,
    "default_k": _FITTING,
    "full_space": _FITTING,
    "doc_freq": _FITTING,
    "word_index": _FITTING,
    "space": (*_FITTING, "k"),
    "themes_by_words": _COUNTING,
    "themes_in_space": (*_FITTING, "k"),
    "layouts": (*_FITTING, "k"),
}

_Value = TypeVar("_Value")


def _stage(compute: Callable[[Stages, Progress], _Value]) -> Callable[[Stages, Progress], _Value]:
    @wraps(compute)
    def get(stages: Stages, progress: Progress) -> _Value:
        slot = stages.slots[compute.__name__]
        if not slot:
            slot.append(compute(stages, progress))
        return slot[0]

    return get


class Stages:
    """A slot is a list that is empty until its stage is computed.

    Studies that agree on a stage hold the same slot, so whichever asks first works for them all.
    A stage that the source cannot give is ``None``. ``is_fixed`` marks a space that the settings
    cannot make again: it was fitted elsewhere, or came without its data. The last ``folded``
    documents take no part in any fit.
    """

    def __init__(self, source: Source, settings: Settings, is_fixed: bool = False, **given: Any):
        self.source, self.settings, self.is_fixed = source, settings, is_fixed
        self.folded = len(given["full_space"].folded) if "full_space" in given else 0
        if (weighted := given.get("weighted")) is not None:
            given |= {name: given[name]._fitted_to(weighted) for name in ("full_space", "space")}
        self.slots: dict[str, list[Any]] = {
            stage: [given[stage]] if stage in given else [] for stage in _DEPENDS_ON
        }

    def with_settings(self, settings: Settings) -> Stages:
        """The one place that knows what each setting makes out of date."""
        old, new = self.settings, Stages(self.source, settings)
        valid = [stage for stage in _DEPENDS_ON if _key(stage, settings) == _key(stage, old)]
        new.slots |= {stage: self.slots[stage] for stage in valid}
        new.is_fixed = self.is_fixed and "weighted" in valid
        new.folded = self.folded
        return new

    def with_table(self, corpus: Corpus, settings: Settings, has_new_labels: bool) -> Stages:
        """For the same texts with other columns beside them."""
        new = self.with_settings(settings)
        new.source, new.slots["corpus"] = self.source._replace(corpus=corpus), []
        if has_new_labels and settings.best_terms:
            new.slots |= {stage: [] for stage, on in _DEPENDS_ON.items() if "selection" in on}
            new.is_fixed, new.folded = False, 0 if self.is_fixed else self.folded
        return new

    @cached_property
    def docs(self) -> pd.Index:
        corpus, matrix = self.source.corpus, self.source.matrix
        if (fitted := self.known("full_space")) is None and corpus is not None:
            return name_index(corpus.names)
        return (fitted if matrix is None else matrix).docs

    @cached_property
    def rows(self) -> RowIndex:
        data = next(
            each
            for each in (self.source.corpus, self.source.matrix, self.known("full_space"))
            if each is not None
        )
        return RowIndex(self.docs, data.row_index)

    @property
    def folded_docs(self) -> pd.Index:
        return self.docs[len(self.docs) - self.folded :]

    def known(self, stage: str) -> Any:
        """A stage, or ``None`` if it has yet to be computed."""
        return next(iter(self.slots[stage]), None)

    @_stage
    def corpus(self, progress: Progress) -> Corpus | None:
        if (corpus := self.source.corpus) is None:
            return None
        return with_dates_as_periods(with_labels(corpus, self.settings.label), self.settings)

    @_stage
    def tokenizer(self, progress: Progress) -> Tokenizer:
        return build_tokenizer(self.settings, self.source.steps)

    @_stage
    def all_counts(self, progress: Progress) -> TextMatrix | None:
        """The counts before any bound on documents."""
        if (corpus := self.source.corpus) is None:
            matrix = self.source.matrix
            return None if matrix is None else fitted_terms(matrix, self.folded)
        counts = count_corpus(fitted_part(corpus, self.folded), self.tokenizer(progress), progress)
        return with_folded(counts, self.source, self.folded, progress)

    @_stage
    def counts(self, progress: Progress) -> TextMatrix | None:
        counts, bounds = self.all_counts(progress), (self.settings.min_docs, self.settings.max_docs)
        if counts is None or (self.source.corpus is None and not any(bounds)):
            return counts
        trimmed = trim_terms(fitted_part(counts, self.folded), *bounds)
        return with_folded(trimmed, self.source, self.folded, progress)

    @_stage
    def has_plain_counts(self, progress: Progress) -> bool:
        """It is kept, since to tell takes a pass over all the cells."""
        return can_use(self.counts(progress))

    @_stage
    def weighted(self, progress: Progress) -> TextMatrix | None:
        counts, settings = self.counts(progress), self.settings
        assert counts is not None
        progress("Weighting", 0.0)
        is_plain = settings.weighting == UNWEIGHTED
        labelled = self.corpus(progress) if settings.best_terms else None
        weighted = weighted_features(
            fitted_part(counts, self.folded),
            None if labelled is None else fitted_part(labelled, self.folded),
            terms=settings.best_terms,
            selection=settings.selection,
            weighting=None if is_plain else settings.weighting,
            progress=progress,
        )
        return with_folded(weighted, self.source, self.folded, progress)

    @_stage
    def default_k(self, progress: Progress) -> int:
        fitted = fitted_part(self._weighted_matrix(progress), self.folded)
        return choose_k(self._fit(MOST_BY_DEFAULT, progress), fitted)

    @_stage
    def space(self, progress: Progress) -> LSASpace:
        k = self.settings.k or self.default_k(progress)
        if not self._has_dimensions(k):
            self._fit(-(-k // _DIMENSIONS_AT_A_TIME) * _DIMENSIONS_AT_A_TIME, progress)
        full = self.known("full_space")
        if k > full.k:
            why = "no more were saved" if self.is_fixed else "there are no more dimensions"
            advice = " Call refit() for more." * (self.is_fixed and self.source.has_data)
            warn(Setting("k"), f" is {full.k:,} instead of {k:,}: {why}.{advice}")
        return full.truncate(min(k, full.k))

    @_stage
    def doc_freq(self, progress: Progress) -> np.ndarray | None:
        """For each term of the space, the number of documents that hold it."""
        if (counts := self.counts(progress)) is None:
            return None
        terms, doc_freq = self.space(progress).terms, document_frequencies(counts._held)
        if terms.equals(counts.terms):
            return doc_freq
        rows = counts.terms.get_indexer(terms)
        return np.where(rows < 0, 0, doc_freq[rows])

    @_stage
    def word_index(self, progress: Progress) -> WordIndex | None:
        """The plain counts of the space's terms, by term. It serves every k."""
        counts, weighted = self.counts(progress), self.weighted(progress)
        if counts is None or weighted is None:
            return None
        return WordIndex(counts.over(weighted.terms)._held)

    @_stage
    def word_order(self, progress: Progress) -> WordOrder | None:
        """Only a search for a phrase asks for this, since it takes as long as counting."""
        if (corpus := self.source.corpus) is None:
            return None
        return WordOrder(corpus, self.tokenizer(progress), progress)

    @_stage
    def themes_by_words(self, progress: Progress) -> ByWords:
        if (counts := self.counts(progress)) is None:
            raise LsaError(
                f"These themes need the counts, and this is {NO_DATA}.", setting="method"
            )
        return ByWords(counts, self.is_fitted(counts.docs))

    @_stage
    def themes_in_space(self, progress: Progress) -> InSpace:
        space = self.space(progress)
        return InSpace(space, self.is_fitted(space.docs))

    @_stage
    def layouts(self, progress: Progress) -> dict[object, np.ndarray]:
        """Those of this space so far, by the `Partition.division` that each was made for."""
        return {}

    def is_fitted(self, docs: pd.Index) -> np.ndarray:
        return ~docs.isin(self.folded_docs)

    def has_space(self) -> bool:
        """Whether the space needs no fit."""
        k = self.settings.k or self.known("default_k")
        return k is not None and self._has_dimensions(k)

    def _has_dimensions(self, k: int) -> bool:
        full = self.known("full_space")
        return full is not None and full.k >= min(k, self.largest_k())

    def largest_k(self) -> int:
        """The most dimensions that there can be, as far as the fits so far show."""
        full: LSASpace = self.known("full_space")
        if self.is_fixed:
            return full.k
        rank = rank_of(full.spectrum)
        most = min(len(full.terms), len(full.docs) - self.folded)
        return rank if rank < len(full.spectrum) else most

    def _weighted_matrix(self, progress: Progress) -> TextMatrix:
        weighted = self.weighted(progress)
        assert weighted is not None
        return weighted

    def _fit(self, k: int, progress: Progress) -> LSASpace:
        """A space of ``k`` dimensions or more, but none beyond the rank.

        The largest is kept, with the other documents folded in.
        """
        whole = self._weighted_matrix(progress)
        weighted = fitted_part(whole, self.folded)
        most = min(weighted.shape)
        dims = most if most <= _ALL_DIMENSIONS_UP_TO else min(k, most)
        # The only warning is of those dimensions.
        with collected_warnings():
            space = lsa(weighted, dims, progress=progress)
        space = space.truncate(min(space.k, rank_of(space.spectrum)))
        if (full := self.known("full_space")) is None or space.k > full.k:
            self.slots["full_space"][:] = [
                space.add(whole[:, -self.folded :]) if self.folded else space
            ]
        return space


def _key(stage: str, settings: Settings) -> list[Any]:
    names = _DEPENDS_ON[stage]
    if "selection" in names:
        # Without a selection, neither its score nor the labels touch the space.
        unused = () if settings.best_terms else ("selection", "label")
        names = tuple(name for name in (*names, "label") if name not in unused)
    # Dates as labels become periods, so the kind of that one column counts with it.
    kind = [settings.column_kinds.get(str(settings.label))] * ("label" in names)
    return [getattr(settings, name) for name in names] + kind
