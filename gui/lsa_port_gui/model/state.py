"""The work: a study, where it came from, and what was chosen in the views."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.choices import Choices
from lsa_port_gui.model.edits import Step
from lsa_port_gui.model.notices import Remark, remarks
from lsa_port_gui.model.rows import Rows
from lsa_port_gui.model.vocabulary import Vocabulary

_MOST_CLASSES = 200


@dataclass(frozen=True)
class Origin:
    """Where the data came from, and the file that Save may replace without a question.

    ``code`` is the Python for the study's source. ``steps`` are the edits that the source already
    holds, and ``notices`` came of reading it. ``stamp`` tells whether ``saved_as`` has changed,
    and ``scope`` which documents it holds.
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


@dataclass(frozen=True, eq=False)
class State:
    """``space`` is ``None`` until `completed` has done all that would hold up the window.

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
    def map_step(self) -> Step | None:
        """The latest edit that can have moved a document on the map."""
        return next((step for step in reversed(self.steps) if not step.keeps_map), None)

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
    def counts(self) -> lp.TextMatrix | None:
        return self.study.counts if self.space else None

    @property
    def weighted(self) -> lp.TextMatrix | None:
        return self.study.weighted if self.space else None

    @cached_property
    def classes(self) -> dict[str, Any]:
        """Each class by its text, in order."""
        return {str(label): label for label in self.study.classes} if self.labels else {}

    @cached_property
    def is_multi_label(self) -> bool:
        return tuple in set(map(type, self.labels or ()))

    def with_study(self, study: lp.Study) -> State:
        """It has its space at once if only the labels differ, or a k that needs no fit."""
        is_ready = self.space and study.is_computed and study.weighted is self.weighted
        return replace(self, study=study, space=study.space if is_ready else None)

    def unfitted(self) -> State:
        """The same work, holding none of the stages that can be computed again."""
        return State(study=self.study.refit(), steps=self.steps)

    def untruncated(self) -> State:
        """The same work with its fit, but without the tables that were built for its k."""
        other_k = self.study.replace(k=(self.settings.k or 0) + 1)
        return State(study=other_k.replace(self.settings), steps=self.steps)

    def seen_as(self, other: State) -> State:
        """With the other's origin, and its choices and rows as far as their documents exist."""
        assert self.space is not None
        docs, choices = self.space.docs, other.choices
        rows, picked = other.rows, other.picked
        if other.space is None or not docs.equals(other.space.docs):
            rows, picked = (each and each.within(docs) for each in (rows, picked))
            search = choices.search
            like = search.like if search.like in docs else None
            relevant = tuple(name for name in search.relevant if name in docs)
            choices = replace(choices, search=replace(search, like=like, relevant=relevant))
        return replace(self, origin=other.origin, choices=choices, rows=rows, picked=picked)

    def completed(self, progress: lp.Progress) -> State:
        with lp.collected_warnings() as warnings:
            study = self.study.compute(progress=progress)
            space = study.space
        if not space.recipe.unknown:
            # Builds the look-up tables here, not at the first query.
            with lp.collected_warnings():
                study.neighbors(query := space.read_query(space.terms[0]))
                study.neighbors(query.text)
                if len(space.docs):
                    study.search(query)
        vocabulary = Vocabulary(space.terms, study.doc_freq)
        return replace(self, space=space, vocabulary=vocabulary, notices=remarks(warnings))


def label_columns(corpus: lp.Corpus | None) -> list[Any]:
    """The columns of the user's table that could hold classes."""
    if corpus is None or (table := corpus.subset(slice(2000)).table) is None:
        return []
    most = min(_MOST_CLASSES, len(corpus) - 1)
    return [name for name, cells in table.items() if 1 < _count_different(cells) <= most]


def _count_different(cells: pd.Series) -> int:
    """As text, cells that hold lists can be compared too."""
    return len(set(map(str, cells))) if cells.dtype == object else cells.nunique(dropna=False)
