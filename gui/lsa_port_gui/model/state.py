"""The work: a study, where it came from, what was chosen in the views, and its history for Undo.

The app knows a document by its name. Every study in a `State` therefore indexes its results by
name, also one that Python made from a DataFrame; `Study.with_document_names` sees to that.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.calls import STUDY, Call, Step, Variable
from lsa_port_gui.model.captions import Remark, label_text, make_remarks
from lsa_port_gui.model.choices import TOY_CORPUS, Choices

_MOST_CLASSES = 200
_MOST_SPELLINGS = 3 * _MOST_CLASSES
_ROWS_SAMPLED = 2000
MOST_STEPS = 200
MOST_BYTES = 500 * 2**20
_BYTES_PER_CELL = 12
_BYTES_PER_COORDINATE = 8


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
    def pick(cls, study: lp.Study, filter: lp.Filter, description: str) -> Rows:
        with lp.collected_warnings():
            return cls(tuple(study.rows(filter).tolist()), description, filter)

    @cached_property
    def rule(self) -> lp.Filter:
        """What picks them, in a call to the library or a file."""
        return lp.Filter(names=self.names) if self.filter is None else self.filter

    @cached_property
    def call(self) -> Call:
        """The call that gives their names. A filter has been run already, and may be slow."""
        known = None if self.filter is None else list(self.names)
        return Variable("rows", STUDY.rows(self.rule), known)

    def mask(self, docs: pd.Index) -> np.ndarray:
        """For each of ``docs``, whether it is one of these."""
        return np.asarray(docs.isin(self.names))

    def within(self, docs: pd.Index) -> Rows | None:
        """Those that are among ``docs``, or ``None`` if none is."""
        kept = tuple(name for name in self.names if name in docs)
        if len(kept) == len(self.names):
            return self
        return replace(self, names=kept) if kept else None


class Vocabulary:
    """Completes a term from its first letters."""

    def __init__(self, terms: pd.Index | None = None, doc_freq: pd.Series | None = None) -> None:
        if doc_freq is not None:
            terms = doc_freq.index[np.argsort(-doc_freq.to_numpy(), kind="stable")]
        words = [] if terms is None else terms.tolist()
        # One string is searched far faster than a list of them.
        self._lines = "\n".join(["", *words, ""]).lower()

    def complete(self, start: str, most: int = 8) -> list[str]:
        """The commonest terms that start so."""
        found: list[str] = []
        end = 0
        while len(found) < most and (at := self._lines.find("\n" + start.lower(), end, -1)) >= 0:
            end = self._lines.index("\n", at + 1)
            found.append(self._lines[at + 1 : end])
        return found


@dataclass(frozen=True)
class Origin:
    """Where the data came from, and the file that Save may replace without a question.

    ``code`` is the Python for the study's source, which ``has_index`` if it came of a DataFrame.
    ``steps`` are the edits that the source already holds, and ``notices`` came of reading it.
    ``stamp`` tells whether ``saved_as`` has changed, and ``scope`` which documents it holds.
    ``view`` is the one to open on, if not the usual. ``is_study`` is true where ``code`` gives a
    study, and not the source for one. Recovery copies store these fields by name.
    """

    title: str = ""
    code: str = ""
    is_saved_work: bool = False
    saved_as: str | None = None
    stamp: tuple[int, int] | None = None
    paths: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    notices: tuple[Remark, ...] = ()
    scope: str = ""
    has_index: bool = False
    view: str = ""
    is_study: bool = False


@dataclass(frozen=True, eq=False)
class State:
    """``space`` is ``None`` until `compute` has done all that would hold up the window.

    ``rows`` are the documents that the views are narrowed to, and ``picked`` those that the
    Documents view was asked to show; ``None`` is all. ``steps`` are the edits since opening.
    """

    origin: Origin | None = None
    study: lp.Study = None  # type: ignore[assignment]
    choices: Choices = Choices()
    space: lp.LSASpace | None = None
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    rows: Rows | None = None
    picked: Rows | None = None
    steps: tuple[Step, ...] = ()
    notices: tuple[Remark, ...] = ()

    @classmethod
    def start(cls, origin: Origin, study: lp.Study, choices: Choices) -> State:
        """The state of a study that has just been read."""
        origin = replace(origin, has_index=not study.index.equals(study.docs))
        return cls(origin, study.with_document_names(), choices)

    @property
    def settings(self) -> lp.Settings:
        return self.study.settings if self.study else lp.Settings()

    @property
    def is_fixed(self) -> bool:
        return bool(self.study and self.study.is_fixed)

    @property
    def data_step(self) -> Step | None:
        """The latest edit to the documents or their labels."""
        return next((step for step in reversed(self.steps) if not step.keeps_data), None)

    @property
    def basis(self) -> lp.TextMatrix | lp.LSASpace | None:
        """What the space is made of, whatever k is: its matrix or, without one, its own fit."""
        if self.space is not None and self.weighted is None:
            return self.study.full_space
        return self.weighted

    @property
    def scope(self) -> str:
        """Which of the documents that were opened it is fitted to, or nothing if all."""
        return "; ".join(step.scope for step in self.steps if step.scope)

    @property
    def can_refit(self) -> bool:
        """Whether a new fit of the same documents, under the same settings, may differ."""
        return self.counts is not None and (self.is_fixed or len(self.study.folded) > 0)

    @property
    def corpus(self) -> lp.Corpus | None:
        return self.study.corpus if self.study else None

    @property
    def labels(self) -> tuple[Any, ...] | None:
        return self.study.labels if self.study else None

    @property
    def unit(self) -> Any:
        return self.settings.unit

    @property
    def can_be_labelled(self) -> bool:
        return self.corpus is not None or self.counts is not None

    @property
    def is_toy(self) -> bool:
        """Whether the documents are few enough for an exercise that is checked by hand."""
        return len(self.study.docs) <= TOY_CORPUS

    @property
    def counts(self) -> lp.TextMatrix | None:
        return self.study.counts if self.space else None

    @property
    def weighted(self) -> lp.TextMatrix | None:
        return self.study.weighted if self.space else None

    @property
    def where(self) -> Call | None:
        """The ``where`` of a recorded call that follows the filter."""
        return None if self.rows is None else self.rows.call

    @cached_property
    def classes(self) -> dict[str, Any]:
        """Each class by its text, in order."""
        return {str(label): label for label in self.study.classes} if self.labels else {}

    @cached_property
    def is_multi_label(self) -> bool:
        return tuple in set(map(type, self.labels or ()))

    def label_of(self, name: str | None) -> Any:
        """A document's label, a tuple of several, or ``None``."""
        if name is None or self.labels is None:
            return None
        return self.labels[self.study.docs.get_loc(name)]

    def label_text(self, name: str) -> str:
        return label_text(self.label_of(name))

    def narrow(self, values: pd.Series) -> pd.Series:
        """The values of the documents that the filter keeps."""
        return values if self.rows is None else values[self.rows.mask(values.index)]

    def with_study(self, study: lp.Study) -> State:
        """It has its space at once if only the labels differ, or a k that needs no fit."""
        is_ready = self.space and study.is_computed and study.weighted is self.weighted
        return replace(self, study=study, space=study.space if is_ready else None)

    def with_choices_of(self, other: State) -> State:
        """With the other's origin, and its choices and rows as far as their documents exist."""
        assert self.space is not None
        docs, choices = self.space.docs, other.choices
        rows, picked = other.rows, other.picked
        if other.space is None or not docs.equals(other.space.docs):
            rows = None if rows is None else rows.within(docs)
            picked = None if picked is None else picked.within(docs)
            search = choices.search
            like = search.like if search.like in docs else None
            relevant = tuple(name for name in search.relevant if name in docs)
            choices = replace(choices, search=replace(search, like=like, relevant=relevant))
        return replace(self, origin=other.origin, choices=choices, rows=rows, picked=picked)

    def compute(self, progress: lp.Progress) -> State:
        """The state with its space. This is the slow part of a change, and runs as a job."""
        with lp.collected_warnings() as warnings:
            study = self.study.compute(progress=progress)
            space = study.space
        if not space.recipe.unknown:
            _warm_up_search(study)
        vocabulary = Vocabulary(space.terms, study.doc_freq)
        return replace(self, space=space, vocabulary=vocabulary, notices=make_remarks(warnings))


def is_heading(label: Any) -> bool:
    """Whether a value of ``Settings.label`` names a column. The heading 0 does, but is false."""
    return label is not None and label is not False


def label_columns(corpus: lp.Corpus | None) -> list[Any]:
    """The columns of the user's table that could hold classes."""
    sample = None if corpus is None else corpus.subset(slice(_ROWS_SAMPLED)).table
    if corpus is None or sample is None:
        return []
    # To find the kind of every column would take long, and any kind can be taken as classes.
    table = lp.Table(sample, {str(heading): "category" for heading in sample})
    most = min(_MOST_CLASSES, len(corpus) - 1)
    found = []
    for at, (heading, cells) in enumerate(sample.items()):
        # Texts, ids and times are slow to read, and plainly too varied in any spelling.
        if _count_spellings(cells) > _MOST_SPELLINGS:
            continue
        if 1 < len(set(table.column_at(at).labels)) <= most:
            found.append(heading)
    return found


def _count_spellings(cells: pd.Series) -> int:
    """As text, cells that hold lists can be compared too."""
    return len(set(map(str, cells))) if cells.dtype == object else cells.nunique()


def _warm_up_search(study: lp.Study) -> None:
    """Build the look-up tables in the background, and not at the user's first query."""
    space = study.space
    with lp.collected_warnings():
        query = space.read_query(space.terms[0])
        study.neighbors(query)
        study.neighbors(query.text)
        if len(space.docs):
            study.search(query)


class Version(NamedTuple):
    """``name`` is that of the change that made it. Its state has no space until it is fitted.

    ``rows`` is the filter that it was fitted to, which comes back when that is undone.
    """

    name: str
    state: State
    gesture: object = None
    rows: Rows | None = None


@dataclass(frozen=True, eq=False)
class History:
    """``versions[at]`` is the present one."""

    versions: tuple[Version, ...] = (Version("", State()),)
    at: int = 0

    @property
    def version(self) -> Version:
        return self.versions[self.at]

    @property
    def present(self) -> State:
        return self.version.state

    @property
    def undo_name(self) -> str | None:
        return self.version.name if self.at else None

    @property
    def redo_name(self) -> str | None:
        return self.versions[self.at + 1].name if self.at + 1 < len(self.versions) else None

    def move(self, by: int) -> History:
        return replace(self, at=self.at + by)

    def add(self, version: Version) -> History:
        """With one more version. Those of one gesture, such as a drag, replace each other."""
        past = self.versions[: self.at + 1]
        if self.at and version.gesture is not None and version.gesture is past[-1].gesture:
            past = past[:-1]
        versions = (*past[-MOST_STEPS:], version)
        return History(versions, len(versions) - 1)

    def with_fit(self, state: State) -> History:
        """With the present version complete, and the others within the bound on memory.

        The fits that are farthest away are let go first, and are made again when they are reached.
        At one that could not be made again, the history ends.
        """
        versions = list(self.versions)
        versions[self.at] = self.version._replace(state=state)
        bytes_per_document = _bytes_per_document(state.study)
        kept, room = set(_sizes(state, bytes_per_document)), MOST_BYTES
        first, last = 0, len(versions) - 1
        for at in sorted(range(len(versions)), key=lambda at: abs(at - self.at)):
            other = versions[at].state
            sizes = _sizes(other, bytes_per_document)
            own = {part: size for part, size in sizes.items() if part not in kept}
            if sum(own.values()) <= room:
                kept.update(own)
                room -= sum(own.values())
            elif own.keys() == {id(other.space)}:
                versions[at] = versions[at]._replace(state=_without_truncation(other))
            elif not (other.is_fixed or len(other.study.folded)):
                versions[at] = versions[at]._replace(state=_without_fit(other))
            elif at < self.at - 1:
                first = max(first, at + 1)
            elif at > self.at + 1:
                last = min(last, at - 1)
        return History(tuple(versions[first : last + 1]), self.at - first)


def _without_fit(state: State) -> State:
    """The same work, holding none of the stages that can be computed again."""
    return State(study=state.study.refit(), steps=state.steps)


def _without_truncation(state: State) -> State:
    """The same work with its fit, but without the tables that were built for its k."""
    other_k = state.study.replace(k=(state.settings.k or 0) + 1)
    return State(study=other_k.replace(state.settings), steps=state.steps)


def _bytes_per_document(study: lp.Study) -> int:
    """In a matrix. To ask a large matrix itself for its cells would fetch them all from disk."""
    cells = 0 if study.doc_freq is None else int(study.doc_freq.sum())
    return _BYTES_PER_CELL * cells // max(len(study.docs), 1) + 1


def _sizes(state: State, bytes_per_document: int) -> dict[int, int]:
    """Roughly the bytes of each large part, by its identity, since versions share most."""
    study = state.study
    if not study.is_computed:
        return {}
    sizes = {}
    for space in (study.full_space, state.space):
        if space is not None:
            coordinates = space.k * (len(space.terms) + len(space.docs))
            sizes[id(space)] = _BYTES_PER_COORDINATE * coordinates
    for matrix in (study.counts, study.weighted):
        if matrix is not None:
            sizes[id(matrix)] = bytes_per_document * len(study.docs)
    return sizes
