"""The versions of the work that Undo and Redo go through."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import lsa_port as lp
from lsa_port_gui.model.rows import Rows
from lsa_port_gui.model.state import State

MOST_STEPS = 200
MOST_BYTES = 500 * 2**20
_BYTES_PER_CELL = 12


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
    def present(self) -> State:
        return self.versions[self.at].state

    @property
    def undo_name(self) -> str | None:
        return self.versions[self.at].name if self.at else None

    @property
    def redo_name(self) -> str | None:
        return self.versions[self.at + 1].name if self.at + 1 < len(self.versions) else None

    def moved(self, by: int) -> History:
        return replace(self, at=self.at + by)

    def then(self, version: Version) -> History:
        """With one more version. Those of one gesture, such as a drag, replace each other."""
        past = self.versions[: self.at + 1]
        if self.at and version.gesture is not None and version.gesture is past[-1].gesture:
            past = past[:-1]
        versions = (*past[-MOST_STEPS:], version)
        return History(versions, len(versions) - 1)

    def fitted(self, state: State) -> History:
        """With the present version complete, and the others within the bound on memory.

        The fits that are farthest away are let go first, and are made again when they are reached.
        """
        versions = list(self.versions)
        versions[self.at] = versions[self.at]._replace(state=state)
        sizes = partial(_sizes, cell_bytes=_cell_bytes(state.study))
        held, room = set(sizes(state)), MOST_BYTES
        first, last = 0, len(versions) - 1
        for at in sorted(range(len(versions)), key=lambda at: abs(at - self.at)):
            other = versions[at].state
            own = {part: size for part, size in sizes(other).items() if part not in held}
            if sum(own.values()) <= room:
                held |= own.keys()
                room -= sum(own.values())
            elif own.keys() == {id(other.space)}:
                versions[at] = versions[at]._replace(state=other.untruncated())
            elif not (other.is_fixed or len(other.study.folded)):
                versions[at] = versions[at]._replace(state=other.unfitted())
            elif at < self.at - 1:
                first = max(first, at + 1)
            elif at > self.at + 1:
                last = min(last, at - 1)
        return History(tuple(versions[first : last + 1]), self.at - first)


def _cell_bytes(study: lp.Study) -> int:
    """Those of a document. To ask a large matrix for its cells would fetch them all from disk."""
    cells = 0 if study.doc_freq is None else int(study.doc_freq.sum())
    return _BYTES_PER_CELL * cells // max(len(study.docs), 1) + 1


def _sizes(state: State, cell_bytes: int) -> dict[int, int]:
    """Roughly the bytes of each large part, by its identity, since versions share most."""
    study = state.study
    if not study.is_computed:
        return {}
    spaces = [each for each in (study.full_space, state.space) if each is not None]
    sizes = {id(each): 8 * each.k * (len(each.terms) + len(each.docs)) for each in spaces}
    matrices = [each for each in (study.counts, study.weighted) if each is not None]
    return sizes | dict.fromkeys(map(id, matrices), cell_bytes * len(study.docs))
