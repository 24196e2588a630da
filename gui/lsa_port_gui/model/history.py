"""The versions of the work that Undo and Redo go through, within a bound on memory."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import lsa_port as lp
from lsa_port_gui.model.state import Rows, State

MOST_STEPS = 200
MOST_BYTES = 500 * 2**20
_BYTES_PER_CELL = 12
_BYTES_PER_COORDINATE = 8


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

    def moved(self, by: int) -> History:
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
