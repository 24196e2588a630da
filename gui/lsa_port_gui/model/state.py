"""The work: a study, where it came from, and what was chosen in the views."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import lsa_port as lp
from lsa_port_gui.model.choices import Choices
from lsa_port_gui.model.vocabulary import Vocabulary

_MOST_CLASSES = 200


@dataclass(frozen=True)
class Origin:
    """Where the data came from, and the file that Save may replace without a question.

    ``code`` is the Python for the study's source. If that is a saved file whose space ``is_fixed``,
    a script has to ask for a new fit. ``stamp`` tells whether ``saved_as`` has changed since.
    """

    title: str
    code: str
    is_saved_work: bool = False
    is_fixed: bool = False
    saved_as: str | None = None
    stamp: object = None
    paths: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class State:
    """``space`` is ``None`` until `completed` has done all that would hold up the window."""

    origin: Origin | None = None
    study: lp.Study = None  # type: ignore[assignment]
    choices: Choices = Choices()
    space: lp.LSASpace | None = None
    vocabulary: Vocabulary = field(default_factory=Vocabulary)

    @property
    def settings(self) -> lp.Settings:
        return self.study.settings if self.study else lp.Settings()

    @property
    def is_fixed(self) -> bool:
        return bool(self.study and self.study.is_fixed)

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
        return any(isinstance(label, tuple) for label in self.labels or ())

    def with_study(self, study: lp.Study) -> State:
        """It has its space at once if only the labels differ, or a k that needs no fit."""
        is_ready = self.space and study.is_computed and study.weighted is self.weighted
        return replace(self, study=study, space=study.space if is_ready else None)

    def completed(self, progress: lp.Progress) -> State:
        study = self.study.compute(progress=progress)
        space = study.space
        if not space.recipe.unknown:
            # Builds the look-up tables here, not at the first query.
            with lp.collected_warnings():
                study.neighbors(query := space.read_query(space.terms[0]))
                study.neighbors(query.text)
                if len(space.docs):
                    study.search(query)
        return replace(self, space=space, vocabulary=Vocabulary(space.terms, study.doc_freq))


def label_columns(corpus: lp.Corpus | None) -> list[str]:
    """The columns of the user's table that could hold classes."""
    if corpus is None or (table := corpus.table) is None:
        return []
    most = min(_MOST_CLASSES, len(table) - 1)
    return [name for name in table if 1 < table[name].head(2000).map(str).nunique() <= most]
