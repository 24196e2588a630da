"""The steps from a source to its space. Each is computed when it is asked for, and then kept."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from functools import partial, wraps
from itertools import accumulate
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, Quoted, Setting, collected_warnings, list_items, warn
from lsa_port.core.progress import Progress
from lsa_port.learn.selection import select_terms
from lsa_port.linalg.norms import ACCURACY
from lsa_port.matrix import TextMatrix, trim_terms, weight
from lsa_port.matrix.building import count_documents
from lsa_port.matrix.cells import stored_values
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.rows import RowIndex
from lsa_port.matrix.word_index import WordIndex
from lsa_port.space import LSASpace, dimcalc_share, lsa
from lsa_port.space.dimensions import least_sum, rank_of
from lsa_port.study.cache import Cache
from lsa_port.study.layout import lay_out_documents
from lsa_port.study.settings import (
    UNWEIGHTED,
    WEIGHTS,
    WORDS,
    Settings,
    build_tokenizer,
    differences,
)
from lsa_port.study.sources import NO_DATA, Source, append_folded, fitted_part, fitted_terms
from lsa_port.study.tables import apply_labels
from lsa_port.study.units import Units, find_units
from lsa_port.table.columns import Table
from lsa_port.text import Corpus, Tokenizer, snippet
from lsa_port.text.corpus import is_pretokenized
from lsa_port.text.repeated import find_repeated_passages
from lsa_port.text.sentences import Passages, find_passages
from lsa_port.text.tokenized import TokenizedTexts
from lsa_port.text.tokenizer import tokenizer_for

_MAX_DEFAULT_K = 100
# With less of its sum of squares than this, a document only borrows the direction of others.
_MIN_SHARE_KEPT = 0.1
_DOCUMENTS_IN_BLOCK = 2**12
# Up to this size every dimension is computed at once, so that a new k never has to wait.
_ALL_DIMENSIONS_UP_TO = 300
_DIMENSIONS_AT_A_TIME = 50
# A study keeps its own fit. This many more wait for related studies, so that a loop over k neither
# fits the same size twice in a row nor fills the memory.
_SHARED_FITS = 2
# Texts are long if half of them have more terms than this, which is about 500 words.
_LONG_TEXT = 250
# To keep every token with its passage takes over twice as long as to count. So beyond this many
# characters, a study that is asked only for its counts or its space does without.
_ALWAYS_TOKENIZED = 2**20
_PASSAGE_SHOWN = 200

_REPEATS = {"remove_boilerplate", "word_rules"}
_COUNTING = {*WORDS, "min_docs", "max_docs"}
_FITTING = {*_COUNTING, *WEIGHTS, "best_terms", "selection"}
_TRUNCATING = {*_FITTING, "k"}
_DEPENDS_ON = {
    "table": {"label", "column_kinds"},
    "corpus": {"label"},
    "boilerplate": _REPEATS,
    "warn_of_boilerplate": _REPEATS,
    "tokenizer": set(WORDS),
    "passages": set(),
    "tokens": set(WORDS),
    "all_counts": set(WORDS),
    "units": {*WORDS, "unit", "label", "column_kinds"},
    "counts": _COUNTING,
    "passage_counts": _COUNTING,
    "has_plain_counts": _COUNTING,
    "has_long_texts": set(WORDS),
    "themes_by_consensus": {*_COUNTING, "themes_in"},
    "weighted": _FITTING,
    "fits": _FITTING,
    "default_k": _FITTING,
    "doc_freq": _FITTING,
    "word_index": _FITTING,
    "space": _TRUNCATING,
    "themes_by_kmeans": _TRUNCATING,
    "layout": _TRUNCATING,
}
"""For each cache of a study, the settings whose change makes it out of date."""

_Value = TypeVar("_Value")


def _stage(compute: Callable[[Stages, Progress], _Value]) -> Callable[[Stages, Progress], _Value]:
    """Keep a method's value in the cache of the same name."""
    name = compute.__name__

    @wraps(compute)
    def get(stages: Stages, progress: Progress) -> _Value:
        return stages._caches[name].get(name, partial(compute, stages), progress)

    return get


class Stages:
    """A source, its settings, and all that has been computed from them. Safe between threads.

    A stage that the source cannot give is ``None``. The last ``folded`` documents take no part in
    any fit.
    """

    def __init__(self, source: Source, settings: Settings, folded: int = 0) -> None:
        self.source = source
        self.settings = settings
        self.folded = folded
        self.is_fixed = False
        """Whether the settings cannot make the space again, since it was fitted elsewhere."""
        self._caches = {name: _new_cache(name) for name in _DEPENDS_ON}
        self._full_space: LSASpace | None = None
        self._rows: RowIndex | None = None

    @classmethod
    def from_space(
        cls,
        source: Source,
        settings: Settings,
        full_space: LSASpace,
        k: int,
        is_fixed: bool,
        known: dict[str, Any],
    ) -> Stages:
        """Stages whose space is at hand, at ``k`` dimensions, with other ``known`` ones by name."""
        if known["weighted"] is not None:
            full_space = full_space.with_matrix(known["weighted"])
        stages = cls(source, settings, len(full_space.folded))
        stages.is_fixed = is_fixed
        stages._full_space = full_space
        if "tokenizer" in known:
            boilerplate = tuple(getattr(known["tokenizer"], "boilerplate", ()))
            known = known | {"boilerplate": boilerplate, "warn_of_boilerplate": None}
        for name, value in {**known, "space": full_space.truncate(k)}.items():
            stages._caches[name].put(name, value)
        return stages

    def with_settings(self, settings: Settings) -> Stages:
        """Stages for other settings, which share with these all that stays valid."""
        changed = set(differences(self.settings, settings))
        # Dates as labels become periods, so the kind of that one column counts with it.
        if _kind_of_labels(self.settings) != _kind_of_labels(settings):
            changed.add("label")
        # The labels touch the space only through a selection of terms, and so does its score.
        if not settings.best_terms:
            changed.discard("selection")
        elif "label" in changed:
            changed.add("selection")
        stages = self._without(changed)
        stages.settings = settings
        return stages

    def with_source(self, source: Source, settings: Settings, has_new_labels: bool) -> Stages:
        """Stages for the same texts or matrix, with other columns or labels."""
        changed = {"label"}
        if has_new_labels and settings.best_terms:
            changed.add("selection")
        stages = self.with_settings(settings)._without(changed)
        stages.source = source
        if self.is_fixed and not stages.is_fixed:
            stages.folded = 0
        return stages

    def with_document_names(self) -> Stages:
        """These stages with their row index set aside, so that every result goes by name."""
        if self.rows.labels is None:
            return self
        stages = copy(self)
        stages.source = self.source.set_index_aside(self.rows.labels)
        stages._caches = {name: _new_cache(name) for name in _DEPENDS_ON}
        stages._full_space = _without_row_index(self._full_space)
        stages._rows = None
        for name, cache in self._caches.items():
            for key, value in cache.items():
                if isinstance(value, Units):
                    value = replace(value, index=stages.rows.index)
                stages._caches[name].put(key, _without_row_index(value))
        return stages

    @property
    def rows(self) -> RowIndex:
        if self._rows is None:
            corpus, matrix = self.source.corpus, self.source.matrix
            if corpus is not None:
                names = name_index(corpus.names)
                self._rows = RowIndex(names, corpus.row_index, corpus.table_index)
            else:
                data = self._full_space if matrix is None else matrix
                assert data is not None
                self._rows = RowIndex(data.docs, data.row_index)
        return self._rows

    @property
    def docs(self) -> pd.Index:
        return self.rows.names

    @property
    def is_fitted(self) -> np.ndarray:
        """A mask of the documents that were not folded in."""
        return np.arange(len(self.docs)) < len(self.docs) - self.folded

    def known(self, stage: str) -> Any:
        """A stage, or ``None`` if neither this study nor one that it was made from asked for it."""
        if stage == "full_space":
            return self._full_space
        return self._caches[stage].peek(stage)

    def known_of(self, stages: Iterable[str]) -> dict[str, Any]:
        """Those of some stages that are `known`, by name."""
        return {name: self.known(name) for name in stages if self.known(name) is not None}

    @_stage
    def table(self, progress: Progress) -> Table:
        """The table as the study reads it: by ``column_kinds``, and spelt as its labels are."""
        corpus = self.source.corpus
        labels = self.source.labels if corpus is None else corpus.labels
        return Table(self.source.table, self.settings.column_kinds, labels)

    @_stage
    def corpus(self, progress: Progress) -> Corpus | None:
        """The texts with the labels that the settings choose."""
        if self.source.corpus is None:
            return None
        return apply_labels(self.source.corpus, self.settings)

    def labels(self, progress: Progress) -> tuple[Any, ...] | None:
        """Those of the `corpus`, or of a matrix."""
        corpus = self.corpus(progress)
        return self.source.labels if corpus is None else corpus.labels

    @_stage
    def boilerplate(self, progress: Progress) -> tuple[str, ...]:
        """The repeated passages that are left out of the words."""
        corpus, settings = self.source.corpus, self.settings
        is_wanted = settings.remove_boilerplate and settings.word_rules == "readable"
        if corpus is None or is_pretokenized(corpus) or not is_wanted:
            return ()
        return find_repeated_passages(fitted_part(corpus, self.folded).texts)

    @_stage
    def warn_of_boilerplate(self, progress: Progress) -> None:
        """It is a stage so that it is said once, when the words are first read."""
        passages = self.boilerplate(progress)
        if passages:
            shown = [snippet(each, width=_PASSAGE_SHOWN).text for each in passages]
            warn(
                "What many texts repeat is left out of their words: ",
                Quoted(list_items(shown, 3)),
                ". To count it, give ",
                Setting("remove_boilerplate", False),
                ".",
            )

    @_stage
    def tokenizer(self, progress: Progress) -> Tokenizer:
        return build_tokenizer(self.settings, self.source.steps, self.boilerplate(progress))

    @_stage
    def passages(self, progress: Progress) -> Passages | None:
        """The sentences of all the documents, of which each has at least one."""
        corpus = self.source.corpus
        return None if corpus is None else find_passages(corpus.texts, progress)

    @_stage
    def tokens(self, progress: Progress) -> TokenizedTexts | None:
        """The one reading of the texts. Ask for it before the counts, which then come from it."""
        corpus = self.source.corpus
        if corpus is None:
            return None
        self.warn_of_boilerplate(progress)
        tokenizer = tokenizer_for(corpus, self.tokenizer(progress))
        return TokenizedTexts(corpus.texts, tokenizer, progress, self.passages(progress))

    def tokens_at_hand(self, progress: Progress) -> TokenizedTexts | None:
        """The `tokens` if they have been read, or are few. It is for work that only counts."""
        corpus = self.source.corpus
        if corpus is None:
            return None
        self.warn_of_boilerplate(progress)
        if self._caches["tokens"].peek_shared("tokens") is None:
            sizes = accumulate(len(text) + 1 for text in corpus.texts)
            if any(size > _ALWAYS_TOKENIZED for size in sizes):
                return None
        return self.tokens(progress)

    @_stage
    def all_counts(self, progress: Progress) -> TextMatrix | None:
        """The counts before any bound on documents."""
        corpus, matrix = self.source.corpus, self.source.matrix
        if corpus is None:
            return None if matrix is None else fitted_terms(matrix, self.folded)
        fitted, tokens = fitted_part(corpus, self.folded), self.tokens_at_hand(progress)
        tokenizer = tokenizer_for(corpus, self.tokenizer(progress))
        read = None if tokens is None else tokens.by_document(slice(len(fitted)))
        counts = count_documents(fitted, tokenizer, progress, read)
        return append_folded(counts, self.source, self.folded, progress)

    @_stage
    def counts(self, progress: Progress) -> TextMatrix | None:
        counts = self.all_counts(progress)
        bounds = (self.settings.min_docs, self.settings.max_docs)
        if counts is None or (self.source.corpus is None and not any(bounds)):
            return counts
        trimmed = trim_terms(fitted_part(counts, self.folded), *bounds)
        return append_folded(trimmed, self.source, self.folded, progress)

    @_stage
    def units(self, progress: Progress) -> Units:
        """The sets of documents that are independent of each other."""
        unit = self.settings.unit
        counts = self.all_counts(progress) if unit is None else None
        return find_units(unit, self.source.corpus, self.table(progress), counts, self.rows.index)

    def require_counts(self, progress: Progress) -> TextMatrix:
        """The `counts`, for an answer that a space cannot give by itself."""
        counts = self.counts(progress)
        if counts is None:
            raise LsaError(f"This needs the counts, and this is {NO_DATA}.", setting="contents")
        return counts

    @_stage
    def passage_counts(self, progress: Progress) -> sparse.csr_array | None:
        """`passages` × the terms of `counts`. The rows of a document sum to its counts."""
        tokens = self.tokens(progress)
        if tokens is None:
            return None
        return self.require_counts(progress).encoder.count_passages(tokens, progress)

    @_stage
    def has_long_texts(self, progress: Progress) -> bool:
        """Whether most texts are so long that they mention nearly everything, and need rates."""
        counts = None if self.source.corpus is None else self.all_counts(progress)
        return counts is not None and bool(np.median(counts.cells.sum(axis=0)) > _LONG_TEXT)

    @_stage
    def has_plain_counts(self, progress: Progress) -> bool:
        """It is kept, since to tell takes a pass over all the cells."""
        counts = self.counts(progress)
        if counts is None or counts.recipe.is_weighted:
            return False
        return all(stored_values(block).min(initial=0) >= 0 for block in counts.blocks())

    @_stage
    def weighted(self, progress: Progress) -> TextMatrix | None:
        counts, settings = self.require_counts(progress), self.settings
        progress("Weighting", 0.0)
        weighted = fitted_part(counts, self.folded)
        weighted.require_finite()
        if settings.best_terms:
            labels, top = self.labels(progress), settings.best_terms
            labelled: Any = labels and labels[: len(weighted.docs)]
            weighted = select_terms(weighted, labelled, top, settings.selection, progress=progress)
        if settings.weighting != UNWEIGHTED:
            weighted = weight(weighted, **settings.weighting)
        return append_folded(weighted, self.source, self.folded, progress)

    @_stage
    def default_k(self, progress: Progress) -> int:
        fitted = fitted_part(self._weighted_matrix(progress), self.folded)
        return _choose_k(self._fit(_MAX_DEFAULT_K, progress), fitted)

    def full_space(self, progress: Progress) -> LSASpace:
        """The fit that the space is cut from.

        It is that of the study which this one was made from, if that has enough dimensions.
        Otherwise its size follows from the settings alone, whatever other studies have fitted.
        """
        k = self.settings.k or self.default_k(progress)
        if not self._has_dimensions(k):
            self._full_space = self._fit(self._dimensions_wanted(), progress)
        assert self._full_space is not None
        return self._full_space

    def space(self, progress: Progress) -> LSASpace:
        # Even if another study has cut this space already, this one has to hold its fit.
        full = self.full_space(progress)
        return self._caches["space"].get("space", partial(self._truncate, full), progress)

    def has_space(self) -> bool:
        """Whether the space needs no fit."""
        k = self.settings.k or self._caches["default_k"].peek_shared("default_k")
        if k is None:
            return False
        if self._has_dimensions(k):
            return True
        weighted = self._caches["weighted"].peek_shared("weighted")
        if weighted is None:
            return False
        size = self._size_of_fit(weighted, self._dimensions_wanted())
        return self._caches["fits"].peek_shared(size) is not None

    def largest_k(self) -> int:
        """The most dimensions that there can be, as far as `full_space` shows."""
        full = self._full_space
        assert full is not None
        if self.is_fixed:
            return full.k
        rank = rank_of(full.spectrum)
        if rank < len(full.spectrum):
            return rank
        return min(len(full.terms), len(full.docs) - self.folded)

    @_stage
    def doc_freq(self, progress: Progress) -> np.ndarray | None:
        """For each term of the space, the number of documents that hold it."""
        counts = self.counts(progress)
        if counts is None:
            return None
        terms = self.space(progress).terms
        doc_freq = counts.document_frequencies()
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
        return WordIndex(counts.over(weighted.terms))

    @_stage
    def layout(self, progress: Progress) -> np.ndarray:
        return lay_out_documents(self.space(progress), self.is_fitted, progress)

    def theme_results(self, method: str) -> Cache:
        """The method of this name, made ready for these documents, and the themes it has found."""
        return self._caches[f"themes_by_{method}"]

    def _without(self, changed: set[str]) -> Stages:
        """A copy that lacks the stages which depend on some settings."""
        stages = copy(self)
        stages._rows = self.rows
        stages._caches = {
            name: _new_cache(name) if changed & _DEPENDS_ON[name] else cache.branch()
            for name, cache in self._caches.items()
        }
        if changed & _FITTING:
            stages._full_space = None
            stages.is_fixed = False
        return stages

    def _weighted_matrix(self, progress: Progress) -> TextMatrix:
        weighted = self.weighted(progress)
        assert weighted is not None
        return weighted

    def _has_dimensions(self, k: int) -> bool:
        return self._full_space is not None and self._full_space.k >= min(k, self.largest_k())

    def _dimensions_wanted(self) -> int:
        """The k in use, rounded up so that a few more need no fit."""
        k = self.settings.k or _MAX_DEFAULT_K
        return -(-k // _DIMENSIONS_AT_A_TIME) * _DIMENSIONS_AT_A_TIME

    def _size_of_fit(self, weighted: TextMatrix, dimensions: int) -> int:
        most = min(len(weighted.terms), len(weighted.docs) - self.folded)
        return most if most <= _ALL_DIMENSIONS_UP_TO else min(dimensions, most)

    def _fit(self, dimensions: int, progress: Progress) -> LSASpace:
        """A space of so many dimensions or more, but none beyond the rank."""
        weighted = self._weighted_matrix(progress)
        size = self._size_of_fit(weighted, dimensions)
        fit = partial(_fit_space, weighted, size, self.folded)
        # Through a branch of its own, so that later studies do not keep every fit before theirs.
        return self._caches["fits"].branch().get(size, fit, progress)

    def _truncate(self, full: LSASpace, progress: Progress) -> LSASpace:
        k = self.settings.k or self.default_k(progress)
        if k > full.k:
            why = "no more were saved." if self.is_fixed else "there are no more dimensions."
            if self.is_fixed and self.source.has_data:
                why += " Call refit() for more."
            warn(Setting("k"), f" is {full.k:,} instead of {k:,}: {why}")
        return full.truncate(min(k, full.k))


def _new_cache(name: str) -> Cache:
    return Cache(_SHARED_FITS if name == "fits" else None)


def _kind_of_labels(settings: Settings) -> Any:
    return settings.column_kinds.get(str(settings.label))


def _without_row_index(value: Any) -> Any:
    if isinstance(value, Corpus | TextMatrix | LSASpace):
        return value.with_row_index(None)
    return value


def _fit_space(weighted: TextMatrix, size: int, folded: int, progress: Progress) -> LSASpace:
    # The only warning is of dimensions beyond the rank, which are cut off here.
    with collected_warnings():
        space = lsa(fitted_part(weighted, folded), size, progress=progress)
    space = space.truncate(min(space.k, rank_of(space.spectrum)))
    return space.add(weighted[:, -folded:]) if folded else space


def _choose_k(space: LSASpace, weighted: TextMatrix) -> int:
    """R's share rule, raised until no document is lost, and at most `_MAX_DEFAULT_K`.

    ``space`` has that many dimensions, or all that there are. Nothing more is computed.
    """
    most = min(space.k, _MAX_DEFAULT_K)
    k = min(max(_k_by_share(space), 2), most)
    if k == most:
        return k
    values, dk, lengths = space.sk[:most], space.dk.to_numpy(), weighted.lengths
    with_terms = np.flatnonzero(lengths)
    is_enough = np.ones(most, bool)
    for start in range(0, len(with_terms), _DOCUMENTS_IN_BLOCK):
        block = with_terms[start : start + _DOCUMENTS_IN_BLOCK]
        parts = dk[block, :most] * values / lengths[block, None]
        is_enough &= np.square(parts).cumsum(axis=1).min(axis=0) >= _MIN_SHARE_KEPT
    # Of equal values none comes first, so a cut between them would keep an arbitrary mixture.
    is_enough[:-1] &= -np.diff(values) > ACCURACY * values[0]
    is_enough[-1] = True
    return k + int(is_enough[k - 1 :].argmax())


def _k_by_share(space: LSASpace) -> int:
    """The values that were not computed count as the least that they can sum to."""
    assert space.norm is not None
    known = space.spectrum
    return dimcalc_share()(np.append(known, least_sum(known, space.norm) - known.sum()))
