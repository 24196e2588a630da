"""The work: source → counts → weighted → fit → space. A change clears what follows it."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import lsa_port as lp
from lsa_port.errors import collected_warnings
from lsa_port.learn.labelling import class_index
from lsa_port.progress import Progress
from lsa_port.space.dimcalc import SEARCH_DIMS
from lsa_port.space.spectrum import rank_of
from lsa_port.text.corpus import checked_labels
from lsa_port_gui.model.choices import Choices
from lsa_port_gui.model.settings import Settings, Weighting
from lsa_port_gui.model.vocabulary import Vocabulary

# Up to this size every dimension is computed at once, so that k never has to wait.
_ALL_DIMENSIONS_UP_TO = 300
_EXTEND_BY = 50
_MOST_CLASSES = 200


@dataclass(frozen=True)
class Origin:
    """Where the data came from, and the file that Save may replace without a question.

    ``code`` is the Python that loads the data again, or, if it ``is_saved_work``, all of the work.
    Saved work may hold more texts than its space was fitted to, and may lack their counts.
    """

    title: str
    code: str
    saved_as: str | None = None
    is_saved_work: bool = False
    has_more_texts: bool = False
    has_counts: bool = True


@dataclass(frozen=True, eq=False)
class State:
    """``fit`` has all the dimensions computed so far, and ``space`` the k that are in use.

    A state ``is_fixed`` if its space was fitted elsewhere, so that settings cannot change it.
    """

    origin: Origin | None = None
    settings: Settings = Settings()
    choices: Choices = Choices()
    is_fixed: bool = False
    corpus: lp.Corpus | None = None
    labels: tuple[Any, ...] | None = None
    counts: lp.TextMatrix | None = None
    weighted: lp.TextMatrix | None = None
    fit: lp.LSASpace | None = None
    default_k: int = 0
    space: lp.LSASpace | None = None
    vocabulary: Vocabulary = field(default_factory=Vocabulary)

    @property
    def weighting(self) -> Weighting:
        return self.settings.weighting

    @cached_property
    def classes(self) -> dict[str, Any]:
        """Each class by its text, in order."""
        return {str(label): label for label in class_index(list(dict.fromkeys(self.labels or ())))}

    @cached_property
    def is_multi_label(self) -> bool:
        return any(isinstance(label, tuple) for label in self.labels or ())

    @property
    def largest_k(self) -> int:
        """The most dimensions that there can be, as far as is known."""
        if self.fit is None or self.is_fixed:
            return self.fit.k if self.fit else 0
        rank, known = rank_of(self.fit.spectrum), len(self.fit.spectrum)
        return rank if rank < known else min(len(self.fit.terms), len(self.fit.docs))

    @property
    def wanted_k(self) -> int:
        return min(self.settings.k or self.default_k, self.largest_k)

    @property
    def is_complete(self) -> bool:
        return self.space is not None and self.space.k == self.wanted_k

    def with_settings(self, new: Settings) -> State:
        """The one place that knows what each setting makes out of date."""
        old = self.settings
        recount = new.preparation != old.preparation and self.corpus is not None
        relabel = new.label_column != old.label_column
        reselect = new.selection != old.selection or (relabel and new.selection is not None)
        state = replace(self, settings=new)
        if relabel:
            state = replace(state, labels=labels_of(self.corpus, new.label_column))
        if not self.is_fixed and (recount or reselect or new.weighting != old.weighting):
            counts = None if recount else self.counts
            state = replace(state, counts=counts, weighted=None, fit=None, space=None)
        return state if state.space is None else state._truncated()

    def released(self) -> State:
        """A fixed state that came with texts or counts, to be fitted anew from them."""
        counts = self.counts if self.corpus is None else None
        return replace(self, is_fixed=False, counts=counts, weighted=None, fit=None, space=None)

    def completed(self, progress: Progress) -> State:
        """This state with every step computed."""
        state = self
        if state.counts is None and state.corpus is not None and not state.is_fixed:
            arguments = state.settings.preparation.arguments()
            state = replace(
                state, counts=lp.textmatrix(state.corpus, **arguments, progress=progress)
            )
        if state.weighted is None and not state.is_fixed:
            progress("Weighting", 0)
            state = replace(state, weighted=state._weighted())
        if state.fit is None:
            state = state._fitted(progress)
        assert state.fit is not None
        if state.wanted_k > state.fit.k:
            dims = min(-(-state.wanted_k // _EXTEND_BY) * _EXTEND_BY, state.largest_k)
            state = replace(state, fit=state._fit_at(dims, progress), space=None)
        state = state._truncated()
        state._warm_up()
        if self.space is not None:
            # More dimensions leave the terms as they were.
            return state
        assert state.space is not None
        return replace(state, vocabulary=Vocabulary(state.space.terms, state.counts))

    def _weighted(self) -> lp.TextMatrix:
        assert self.counts is not None
        counts, selection = self.counts, self.settings.selection
        if selection is not None:
            counts = lp.select_terms(counts, self.labels, selection.terms, method=selection.method)
        return lp.weight(counts, **asdict(self.settings.weighting))

    def _fitted(self, progress: Progress) -> State:
        assert self.weighted is not None
        fit = self._fit_at(SEARCH_DIMS, progress)
        default_k = fit.k
        if fit.k < (size := min(self.weighted.shape)) <= _ALL_DIMENSIONS_UP_TO:
            fit = self._fit_at(size, progress)
        return replace(self, fit=fit, default_k=default_k)

    def _fit_at(self, dims: Any, progress: Progress) -> lp.LSASpace:
        assert self.weighted is not None
        # The only warning is of dimensions beyond the rank, and those are dropped here.
        with collected_warnings():
            fit = lp.lsa(self.weighted, dims, progress=progress)
        return fit.truncate(min(fit.k, rank_of(fit.spectrum)))

    def _truncated(self) -> State:
        if self.fit is None or self.is_complete:
            return self
        return replace(self, space=self.fit.truncate(min(self.wanted_k, self.fit.k)))

    def _warm_up(self) -> None:
        """Build the look-up tables here, off the interface thread, not at the first query."""
        assert self.space is not None
        space = self.space
        if space.recipe.unknown:
            return
        query = space.read_query(space.terms[0])
        with collected_warnings():
            space.neighbors(query)
            space.neighbors(query.text)
        if self.weighted is not None:
            lp.match_words(self.weighted, query)


def label_columns(corpus: lp.Corpus | None) -> list[str]:
    """The columns of the user's table that could hold classes."""
    if corpus is None or (table := corpus.table) is None:
        return []
    most = min(_MOST_CLASSES, len(table) - 1)
    return [name for name in table if 1 < table[name].head(2000).map(str).nunique() <= most]


def labels_of(corpus: lp.Corpus | None, column: str | None) -> tuple[Any, ...] | None:
    if corpus is None or column is None:
        return corpus.labels if corpus else None
    table = corpus.table
    if table is None or column not in table:
        raise lp.LsaError(f"There is no column {column!r} to take labels from.")
    return checked_labels(table[column], len(corpus))
