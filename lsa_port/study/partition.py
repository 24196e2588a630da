"""Which document is in which theme: found, edited, and carried over to a changed study."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, Setting, collected_warnings, listed, warn
from lsa_port.core.memory import require_floats
from lsa_port.core.progress import Progress
from lsa_port.io.store.studies import Partition
from lsa_port.learn import consensus
from lsa_port.learn.clustering import Rows, items_of, rows_in_space
from lsa_port.learn.consensus import group_sums, held_out_fits, refine, term_profiles
from lsa_port.learn.k_means import kmeans
from lsa_port.linalg import unit_columns, unit_rows
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.cells import stored
from lsa_port.matrix.conforming import conformed, result_index
from lsa_port.space import LSASpace

# GATHERED from study.themes.methods: The two ways to divide documents into themes. Groups count
# from 0, and -1 is "other".


STAGE = "Finding themes"
# More documents than this hardly move the themes, so the rest only join the nearest.
_MOST_RESAMPLED = 25_000
_LEAST_FIT_OF_MEDIAN = 1 / 3
# A document leaves an edited theme only for one that fits this many times as well. The halves of a
# split share their main terms, so without this one of them takes over the other.
_GAIN_TO_LEAVE = 2.0
# About what the work holds at once: for each cell of the counts, and in copies of a dense table.
_FLOATS_PER_CELL, _COPIES = 6, 4
_INSTEAD = "Find them in a sample, with subset()."


class Method(ABC):
    """``rows`` has a unit vector for each document. Those that were folded in shape no theme."""

    name: ClassVar[str]

    def __init__(self, docs: pd.Index, rows: Rows, is_fitted: np.ndarray) -> None:
        self.docs, self.rows, self.is_fitted = docs, rows, is_fitted
        self.is_placed = _has_cells(rows)
        self.results: dict[Any, Any] = {}

    @cached_property
    def fingerprint(self) -> str:
        """Differs when the same request might give other themes."""
        digest = hashlib.sha256(repr((self.name, self.docs[self.is_fitted].tolist())).encode())
        for part in self._what_was_fitted():
            digest.update(np.ascontiguousarray(part, "<f4").tobytes())
        return digest.hexdigest()

    def most_groups(self, at: np.ndarray) -> int:
        """How many of these documents differ and are not empty."""
        at = at[self.is_placed[at]]
        return items_of(self.rows[at], True).distinct if len(at) else 0

    def fit_of(self, groups: np.ndarray, count: int) -> np.ndarray:
        """Each document's cosine with its own group, or with the nearest if it has none."""
        fits = self.fits(groups, count)
        return np.where(groups >= 0, fits[np.arange(len(groups)), groups], fits.max(axis=1))

    def without_misfits(self, groups: np.ndarray, count: int) -> np.ndarray:
        groups = np.where(self.is_placed, groups, -1)
        fit = self.fit_of(groups, count)
        return np.where(fit >= self.least_fit(fit[groups >= 0]), groups, -1)

    def nearest(self, rows: Rows, groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The group of each new row, and its fit."""
        fits = rows @ self.profiles(self._shaping(groups), count)
        fit = fits.max(axis=1)
        least = self.least_fit(self.fit_of(groups, count)[self._shaping(groups) >= 0])
        return np.where(_has_cells(rows) & (fit >= least), fits.argmax(axis=1), -1), fit

    def continued(
        self, groups: np.ndarray, count: int, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray]:
        """Groups from other settings or documents, refined on these, and their stability."""
        self._require_room(count, 0)
        pull = np.where(groups[:, None] == np.arange(count), _GAIN_TO_LEAVE, 1.0)
        groups = refine(groups, lambda g: self.fits(g, count) * pull, lambda: progress(STAGE, 0.0))
        at = _at_most(np.flatnonzero(self.is_fitted & self.is_placed))
        runs = consensus.resample(len(at), self._run(self.rows[at], count), STAGE, progress)
        return groups, consensus.stability(groups[at], count, runs)

    def _require_room(self, count: int, floats: float) -> None:
        """For so many ``floats``, and the tables of documents × groups and of features × groups."""
        require_floats(floats + _COPIES * count * sum(self.rows.shape), _job(self.docs), _INSTEAD)

    def _shaping(self, groups: np.ndarray) -> np.ndarray:
        return np.where(self.is_fitted & self.is_placed, groups, -1)

    @abstractmethod
    def divide(
        self, at: np.ndarray, count: int, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray]:
        """A group for each of the documents ``at``, and each group's stability."""

    @abstractmethod
    def profiles(self, groups: np.ndarray, count: int) -> np.ndarray:
        """Features × groups, each of length 1."""

    @abstractmethod
    def fits(self, groups: np.ndarray, count: int) -> np.ndarray:
        """Documents × groups: cosines."""

    @abstractmethod
    def least_fit(self, fits_of_members: np.ndarray) -> float:
        """Below this a document is "other"."""

    @abstractmethod
    def encode(self, new: Any, progress: Progress) -> tuple[Rows, pd.Index]:
        """New texts or counts as rows, with their names."""

    @abstractmethod
    def _run(self, rows: Any, count: int) -> consensus.Run: ...

    @abstractmethod
    def _what_was_fitted(self) -> list[np.ndarray]: ...


class ByWords(Method):
    """What many clusterings of samples agree on. It has weights and dimensions of its own."""

    name = "consensus"

    def __init__(self, counts: TextMatrix, is_fitted: np.ndarray) -> None:
        if not can_use(counts):
            raise LsaError(
                Setting("method", self.name),
                " needs plain counts, and this matrix is weighted or has negative cells. Use ",
                Setting("method", InSpace.name),
                ".",
            )
        cells = sum(stored(part).size for part in counts._parts())
        require_floats(_FLOATS_PER_CELL * cells, _job(counts.docs), _INSTEAD)
        self._counts, self._cells = counts, sparse.csr_array(counts.cells.T)
        self._idf = _idf(self._cells[is_fitted])
        super().__init__(counts.docs, _tf_idf(self._cells, self._idf), is_fitted)

    def divide(
        self, at: np.ndarray, count: int, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray]:
        self._require_room(count, _FLOATS_PER_CELL * self._cells.nnz * len(at) / len(self.docs))
        # Within one theme, other terms tell the documents apart than in the whole corpus.
        rows = _tf_idf(self._cells[at], _idf(self._cells[at]))
        rows = rows if _has_cells(rows).any() else self.rows[at]
        sample = _at_most(np.flatnonzero(_has_cells(rows)))
        runs = consensus.resample(len(sample), self._run(rows[sample], count), STAGE, progress)
        groups = np.full(len(at), -1)
        groups[sample] = consensus.consensus(runs, count, lambda *_: progress(STAGE, 1.0))
        groups = refine(groups, lambda g: held_out_fits(rows, g, count), lambda: progress(STAGE, 1))
        groups = np.where(groups >= 0, groups, held_out_fits(rows, groups, count).argmax(axis=1))
        return groups, consensus.stability(groups[sample], count, runs)

    def profiles(self, groups: np.ndarray, count: int) -> np.ndarray:
        return term_profiles(self.rows, groups, count)

    def fits(self, groups: np.ndarray, count: int) -> np.ndarray:
        return held_out_fits(self.rows, self._shaping(groups), count)

    def least_fit(self, fits_of_members: np.ndarray) -> float:
        return _LEAST_FIT_OF_MEDIAN * float(np.median(fits_of_members))

    def encode(self, new: Any, progress: Progress) -> tuple[Rows, pd.Index]:
        m = conformed(new, self._counts.encoder, progress)
        m.refuse_cells(lambda cells: cells < 0, "Counts cannot be negative")
        return _tf_idf(sparse.csr_array(m.cells.T), self._idf), result_index(new, m.docs)

    def _run(self, rows: Any, count: int) -> consensus.Run:
        return consensus.word_run(rows, count)

    def _what_was_fitted(self) -> list[np.ndarray]:
        cells = self._cells[self.is_fitted][:, np.flatnonzero(self._idf)].sorted_indices()
        return [cells.indptr, cells.indices, cells.data]


class InSpace(Method):
    """The textbook's way: `kmeans` of the documents in the space."""

    name = "kmeans"

    def __init__(self, space: LSASpace, is_fitted: np.ndarray) -> None:
        require_floats(_COPIES * len(space.docs) * space.k, _job(space.docs), _INSTEAD)
        self._space = space
        rows, docs = rows_in_space(space.doc_coordinates(), space)
        super().__init__(docs, unit_rows(rows), is_fitted)

    def divide(
        self, at: np.ndarray, count: int, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray]:
        self._require_room(count, _COPIES * len(at) * self.rows.shape[1])
        rows = self.rows[at]
        with collected_warnings():
            found = kmeans(rows, count, by_direction=True, progress=progress)
        groups = found.clusters.to_numpy() - 1
        sample = _at_most(np.flatnonzero(groups >= 0))
        runs = consensus.resample(len(sample), self._run(rows[sample], count), STAGE, progress)
        return groups, consensus.stability(groups[sample], count, runs)

    def profiles(self, groups: np.ndarray, count: int) -> np.ndarray:
        return unit_columns(group_sums(self.rows, groups, count))

    def fits(self, groups: np.ndarray, count: int) -> np.ndarray:
        return self.rows @ self.profiles(self._shaping(groups), count)

    def least_fit(self, fits_of_members: np.ndarray) -> float:
        return -np.inf

    def encode(self, new: Any, progress: Progress) -> tuple[Rows, pd.Index]:
        rows, names = rows_in_space(self._space.project(new, progress=progress), self._space)
        return unit_rows(rows), names

    def _run(self, rows: Any, count: int) -> consensus.Run:
        def run(sample: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
            groups = consensus.direction_groups(rows[sample], count, 1, seed, progress)
            return (rows @ unit_columns(group_sums(rows[sample], groups, count))).argmax(axis=1)

        return run

    def _what_was_fitted(self) -> list[np.ndarray]:
        return [self._space.sk]


def can_use(counts: TextMatrix | None) -> bool:
    """Whether `ByWords` can work on this."""
    if counts is None or counts.recipe.is_weighted:
        return False
    return all(stored(part).min(initial=0) >= 0 for part in counts._parts())


def _job(docs: pd.Index) -> str:
    return f"Finding the themes of {len(docs):,} documents"


def _idf(cells: sparse.csr_array) -> np.ndarray:
    """0 for a term in a single document, which joins it to no other."""
    doc_freq = np.bincount(cells.indices[cells.data > 0], minlength=cells.shape[1])
    return np.log((cells.shape[0] + 1) / np.maximum(doc_freq, 1)) * (doc_freq > 1)


def _tf_idf(cells: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    rows = cells.astype(float)
    rows.data = np.minimum(rows.data, 1 + np.log(np.maximum(rows.data, 1))) * idf[rows.indices]
    rows.eliminate_zeros()
    return sparse.csr_array(unit_columns(rows[:, np.flatnonzero(idf)].T).T)


def _has_cells(rows: Rows) -> np.ndarray:
    return (rows != 0).sum(axis=1) > 0


def _at_most(positions: np.ndarray) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(positions)[:_MOST_RESAMPLED])


# GATHERED from study.themes.partition: Which document is in which theme: found, edited, and
# carried over to a changed study.


MOST_THEMES = 500
_MOST_BY_DEFAULT = 15
# A theme is still the same if it has this Jaccard overlap with what it was.
_SAME_THEME = 0.5


def readable_number(documents: int) -> int:
    """6 for 200 documents, 10 for 1,000, and 15 from about 3,000."""
    return min(round(documents ** (1 / 3)), _MOST_BY_DEFAULT)


def partition_for(
    method: Method, kept: Partition | None, number: int | None, progress: Progress
) -> Partition:
    """The themes by ``method``, given those that the study ``kept`` and any ``number``."""
    if kept is None:
        return _found(method, number, True, progress)
    if number is None and kept.method == method.name:
        if kept.fingerprint == method.fingerprint:
            return _with_added_documents(kept, method)
        parts = np.where(method.is_fitted & method.is_placed, _parts_of(kept, method), -1)
        # A study of one theme's documents is made to see what is inside it.
        if kept.is_edited and len(np.unique(kept.theme_of[parts[parts >= 0]])) > 1:
            return _with_names_of(kept, _continued(kept, parts, method, progress), method)
    fresh = _found(method, number or kept.number, number is not None, progress)
    return _with_names_of(kept, fresh, method)


def renamed(partition: Partition, names: dict[int, str | None]) -> Partition:
    new = tuple(names.get(theme, name) for theme, name in enumerate(partition.names))
    return replace(partition, names=new, is_edited=True)


def merged(partition: Partition, themes: Collection[int], name: str | None) -> Partition:
    """The parts stay apart inside the theme, so that each still draws its own kind of document."""
    theme_of = np.where(np.isin(partition.theme_of, list(themes)), min(themes), partition.theme_of)
    return _tidied(renamed(replace(partition, theme_of=theme_of), {min(themes): name}))


def split(
    partition: Partition, theme: int, count: int, method: Method, progress: Progress
) -> Partition:
    own = np.flatnonzero(partition.theme_of == theme)
    new_themes = len(partition.names) + np.arange(count)
    partition = replace(partition, names=(*partition.names, *[None] * count), is_edited=True)
    theme_of, parts = partition.theme_of.copy(), partition.parts.copy()
    if len(own) == count:
        theme_of[own] = new_themes
        return _tidied(replace(partition, theme_of=theme_of))
    at = np.flatnonzero(np.isin(parts, own))
    _require_enough(count, method.most_groups(at), "this theme")
    groups, stability = method.divide(at, count, progress)
    parts[at] = len(theme_of) + groups
    stability = np.minimum(stability, partition.stability[own].max())
    return _tidied(
        replace(
            partition,
            parts=parts,
            theme_of=np.concatenate([theme_of, new_themes]),
            stability=np.concatenate([partition.stability, stability]),
        )
    )


def _found(method: Method, number: int | None, is_strict: bool, progress: Progress) -> Partition:
    at = np.flatnonzero(method.is_fitted & method.is_placed)
    if not (most := method.most_groups(at)):
        raise LsaError("No two documents share a term, so there are no themes to find.")
    if number is not None and is_strict:
        _require_enough(number, most, "the study")
    count = min(number or readable_number(most), most)
    parts = np.full(len(method.docs), -1)
    parts[at], stability = method.divide(at, count, progress)
    found = Partition(
        method.name, number, method.fingerprint, method.docs, parts, stability,
        np.arange(count), (None,) * count, is_edited=False,
    )  # fmt: skip
    found = _settled(found, method)
    if number is not None and len(found.names) < number:
        warn(
            f"There are {len(found.names):,} themes instead of {number:,}: the documents of the "
            "others had too little in common."
        )
    return found


def _continued(kept: Partition, parts: np.ndarray, method: Method, progress: Progress) -> Partition:
    start = _tidied(replace(kept, docs=method.docs, parts=parts, fingerprint=method.fingerprint))
    parts, stability = method.continued(start.parts, len(start.theme_of), progress)
    return _settled(replace(start, parts=parts, stability=stability), method)


def _settled(partition: Partition, method: Method) -> Partition:
    """Misfits become "other", and documents that were folded in join the nearest theme."""
    parts = np.where(method.is_fitted, partition.parts, -1)
    partition = _tidied(
        replace(partition, parts=method.without_misfits(parts, len(partition.theme_of)))
    )
    return _with_nearest(partition, ~method.is_fitted, method)


def _with_added_documents(kept: Partition, method: Method) -> Partition:
    if kept.docs.equals(method.docs):
        return kept
    partition = _tidied(replace(kept, docs=method.docs, parts=_parts_of(kept, method)))
    return _with_nearest(partition, ~method.docs.isin(kept.docs), method)


def _with_nearest(partition: Partition, is_new: np.ndarray, method: Method) -> Partition:
    if not is_new.any():
        return partition
    parts = partition.parts.copy()
    parts[is_new] = method.nearest(method.rows[is_new], parts, len(partition.theme_of))[0]
    return replace(partition, parts=parts)


def _parts_of(kept: Partition, method: Method) -> np.ndarray:
    at = kept.docs.get_indexer(method.docs)
    return np.where(at >= 0, kept.parts[at], -1)


def _with_names_of(old: Partition, new: Partition, method: Method) -> Partition:
    """The user's names go to the themes that have mostly the same documents."""
    at = old.docs.get_indexer(method.docs)
    before, now = old.themes[at[at >= 0]], new.themes[at >= 0]
    names: list[str | None] = [None] * len(new.names)
    lost = []
    for theme, name in enumerate(old.names):
        if name is None or not (was_in := before == theme).any():
            continue
        both = np.bincount(now[was_in] + 1, minlength=len(names) + 1)[1:]
        sizes = np.bincount(now + 1, minlength=len(names) + 1)[1:]
        overlap = both / (sizes + was_in.sum() - both)
        if overlap.max() >= _SAME_THEME and names[overlap.argmax()] is None:
            names[overlap.argmax()] = name
        else:
            lost.append(name)
    if lost:
        warn(f"These themes no longer hold together, so their names are gone: {listed(lost)}.")
    return replace(new, names=tuple(names), is_edited=new.is_edited or any(names))


def _tidied(partition: Partition) -> Partition:
    """Without empty parts or themes, and with the largest theme first."""
    parts = partition.parts
    sizes = np.bincount(parts[parts >= 0], minlength=len(partition.theme_of))
    alive = np.flatnonzero(sizes)
    theme_sizes = np.bincount(partition.theme_of, sizes, len(partition.names))
    order = np.argsort(-theme_sizes, kind="stable")[: np.count_nonzero(theme_sizes)]
    places = np.zeros(len(theme_sizes), int)
    places[order] = np.arange(len(order))
    return replace(
        partition,
        parts=np.where(parts >= 0, np.searchsorted(alive, parts), -1),
        stability=partition.stability[alive],
        theme_of=places[partition.theme_of[alive]],
        names=tuple(partition.names[theme] for theme in order),
    )


def _require_enough(count: int, most: int, where: str) -> None:
    if count > MOST_THEMES:
        raise LsaError(Setting("n"), f" is at most {MOST_THEMES}, not {count:,}.")
    if count > most:
        raise LsaError(
            f"Cannot make {count:,} themes: {where} can be divided into at most {most:,}, the "
            "number of its documents that differ and share a term with another.",
            setting="n",
        )
