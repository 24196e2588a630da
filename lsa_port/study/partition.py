"""Which document is in which theme: found, edited, and carried over to a changed study.

A `Method` divides documents into groups, which count from 0, with -1 for "other". The functions
below it make a `Partition` of such groups, and edit it.
"""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, Setting, collected_warnings, list_items, warn
from lsa_port.core.memory import require_floats
from lsa_port.core.progress import Progress
from lsa_port.io.store.studies import Partition
from lsa_port.learn import k_means
from lsa_port.learn.clustering import Rows, items_of, rows_in_space
from lsa_port.learn.k_means import group_sums, held_out_fits, kmeans, refine, term_profiles
from lsa_port.linalg import unit_columns, unit_rows
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.cells import stored_values
from lsa_port.matrix.conforming import conform_matrix, result_index
from lsa_port.space import LSASpace
from lsa_port.study.cache import Cache

_STAGE = "Finding themes"
_MAX_THEMES = 500
_MAX_BY_DEFAULT = 15
# More documents than this hardly move the themes, so the rest only join the nearest.
_MAX_RESAMPLED = 25_000
# A document is "other" if it fits less than this share as well as the median member.
_LEAST_FIT_OF_MEDIAN = 1 / 3
# A document leaves an edited theme only for one that fits this many times as well. The halves of a
# split share their main terms, so without this one of them takes over the other.
_GAIN_TO_LEAVE = 2.0
# A theme is still the same if it has this Jaccard overlap with what it was.
_SAME_THEME = 0.5
# About what the work holds at once: floats for each cell of the counts, and copies of dense tables.
_FLOATS_PER_CELL = 6
_COPIES = 4
_MEMORY_ADVICE = "Find them in a sample, with subset()."


class Method(ABC):
    """A way to find themes in one study's documents.

    ``rows`` has a unit vector for each document, which is all zeros unless it ``is_placed``. Only
    a document that ``is_fitted``, and so was not folded in, shapes a theme. ``name_entries`` keeps
    the words that name each set of members, since an edit leaves most themes as they were.
    """

    name: ClassVar[str]

    def __init__(self, docs: pd.Index, rows: Rows, is_fitted: np.ndarray) -> None:
        self.docs, self.rows, self.is_fitted = docs, rows, is_fitted
        self.is_placed = _has_cells(rows)
        self.name_entries = Cache()

    @cached_property
    def fingerprint(self) -> str:
        """Differs when the same request might give other themes."""
        digest = hashlib.sha256(repr((self.name, self.docs[self.is_fitted].tolist())).encode())
        for part in self._fitted_arrays():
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
        fits = rows @ self.profiles(self._fitted_only(groups), count)
        fit = fits.max(axis=1)
        least = self.least_fit(self.fit_of(groups, count)[self._fitted_only(groups) >= 0])
        return np.where(_has_cells(rows) & (fit >= least), fits.argmax(axis=1), -1), fit

    def resume(
        self, groups: np.ndarray, count: int, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray]:
        """Groups from other settings or documents, refined on these, and their stability."""
        self._require_room(count, 0)
        bonus = np.where(groups[:, None] == np.arange(count), _GAIN_TO_LEAVE, 1.0)
        groups = refine(
            groups, lambda g: self.fits(g, count) * bonus, lambda: progress(_STAGE, 0.0)
        )
        at = _sample(np.flatnonzero(self.is_fitted & self.is_placed))
        runs = self._resample(self.rows[at], count, progress)
        return groups, k_means.stability(groups[at], count, runs)

    def _resample(self, rows: Any, count: int, progress: Progress) -> list[np.ndarray]:
        """Clusterings of several samples of ``rows``."""
        return k_means.resample(rows.shape[0], self._clustering(rows, count), _STAGE, progress)

    def _require_room(self, count: int, floats: float) -> None:
        """For so many ``floats``, and the tables of documents × groups and of features × groups."""
        require_floats(
            floats + _COPIES * count * sum(self.rows.shape), _job(self.docs), _MEMORY_ADVICE
        )

    def _fitted_only(self, groups: np.ndarray) -> np.ndarray:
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
        """New texts or counts as rows, with the index for results on them."""

    @abstractmethod
    def _clustering(self, rows: Any, count: int) -> k_means.Run:
        """The clustering of one sample of ``rows``, which is repeated to measure stability."""

    @abstractmethod
    def _fitted_arrays(self) -> list[np.ndarray]:
        """The numbers that decide the themes, for the `fingerprint`."""


class ByWords(Method):
    """What many clusterings of samples agree on. It has weights and dimensions of its own."""

    name = "consensus"

    def __init__(self, counts: TextMatrix, is_fitted: np.ndarray) -> None:
        if not are_plain_counts(counts):
            raise LsaError(
                Setting("method", self.name),
                " needs plain counts, and this matrix is weighted or has negative cells. Use ",
                Setting("method", InSpace.name),
                ".",
            )
        require_floats(_FLOATS_PER_CELL * counts.nnz, _job(counts.docs), _MEMORY_ADVICE)
        self._counts, self._cells = counts, sparse.csr_array(counts.cells.T)
        self._idf = _idf(self._cells[is_fitted])
        super().__init__(counts.docs, _tf_idf(self._cells, self._idf), is_fitted)

    def divide(
        self, at: np.ndarray, count: int, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray]:
        self._require_room(count, _FLOATS_PER_CELL * self._cells.nnz * len(at) / len(self.docs))
        # Within one theme, other terms tell the documents apart than in the whole corpus.
        rows = _tf_idf(self._cells[at], _idf(self._cells[at]))
        if not _has_cells(rows).any():
            rows = self.rows[at]
        sample = _sample(np.flatnonzero(_has_cells(rows)))
        runs = self._resample(rows[sample], count, progress)
        groups = np.full(len(at), -1)
        groups[sample] = k_means.consensus(runs, count, lambda *_: progress(_STAGE, 1.0))
        groups = refine(
            groups, lambda g: held_out_fits(rows, g, count), lambda: progress(_STAGE, 1)
        )
        groups = np.where(groups >= 0, groups, held_out_fits(rows, groups, count).argmax(axis=1))
        return groups, k_means.stability(groups[sample], count, runs)

    def profiles(self, groups: np.ndarray, count: int) -> np.ndarray:
        return term_profiles(self.rows, groups, count)

    def fits(self, groups: np.ndarray, count: int) -> np.ndarray:
        return held_out_fits(self.rows, self._fitted_only(groups), count)

    def least_fit(self, fits_of_members: np.ndarray) -> float:
        return _LEAST_FIT_OF_MEDIAN * float(np.median(fits_of_members))

    def encode(self, new: Any, progress: Progress) -> tuple[Rows, pd.Index]:
        m = conform_matrix(new, self._counts.encoder, progress)
        m.refuse_cells(lambda cells: cells < 0, "Counts cannot be negative")
        return _tf_idf(sparse.csr_array(m.cells.T), self._idf), result_index(new, m.docs)

    def _clustering(self, rows: Any, count: int) -> k_means.Run:
        return k_means.word_run(rows, count)

    def _fitted_arrays(self) -> list[np.ndarray]:
        cells = self._cells[self.is_fitted][:, np.flatnonzero(self._idf)].sorted_indices()
        return [cells.indptr, cells.indices, cells.data]


class InSpace(Method):
    """The textbook's way: `kmeans` of the documents in the space."""

    name = "kmeans"

    def __init__(self, space: LSASpace, is_fitted: np.ndarray) -> None:
        require_floats(_COPIES * len(space.docs) * space.k, _job(space.docs), _MEMORY_ADVICE)
        self._space = space
        rows = rows_in_space(space.doc_coordinates(), space)
        super().__init__(space.docs, unit_rows(rows), is_fitted)

    def divide(
        self, at: np.ndarray, count: int, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray]:
        self._require_room(count, _COPIES * len(at) * self.rows.shape[1])
        rows = self.rows[at]
        with collected_warnings():
            found = kmeans(rows, count, by_direction=True, progress=progress)
        groups = found.clusters.to_numpy() - 1
        sample = _sample(np.flatnonzero(groups >= 0))
        runs = self._resample(rows[sample], count, progress)
        return groups, k_means.stability(groups[sample], count, runs)

    def profiles(self, groups: np.ndarray, count: int) -> np.ndarray:
        return unit_columns(group_sums(self.rows, groups, count))

    def fits(self, groups: np.ndarray, count: int) -> np.ndarray:
        return self.rows @ self.profiles(self._fitted_only(groups), count)

    def least_fit(self, fits_of_members: np.ndarray) -> float:
        return -np.inf

    def encode(self, new: Any, progress: Progress) -> tuple[Rows, pd.Index]:
        coordinates = self._space.project(new, progress=progress)
        return unit_rows(rows_in_space(coordinates, self._space)), coordinates.index

    def _clustering(self, rows: Any, count: int) -> k_means.Run:
        def run(sample: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
            groups = k_means.direction_groups(rows[sample], count, 1, seed, progress)
            return (rows @ unit_columns(group_sums(rows[sample], groups, count))).argmax(axis=1)

        return run

    def _fitted_arrays(self) -> list[np.ndarray]:
        return [self._space.sk]


def are_plain_counts(counts: TextMatrix | None) -> bool:
    """Whether `ByWords` can work on this."""
    if counts is None or counts.recipe.is_weighted:
        return False
    return all(stored_values(block).min(initial=0) >= 0 for block in counts.blocks())


def partition_for(
    method: Method, kept: Partition | None, number: int | None, progress: Progress
) -> Partition:
    """The themes by ``method``, given those that the study ``kept`` and any ``number``."""
    if kept is None:
        return _find_afresh(method, number, progress, is_strict=True)
    if number is None and kept.method == method.name:
        if kept.fingerprint == method.fingerprint:
            return _with_added_documents(kept, method)
        parts = np.where(method.is_fitted & method.is_placed, _parts_of(kept, method), -1)
        # A study of one theme's documents is made to see what is inside it.
        if kept.is_edited and len(np.unique(kept.theme_of[parts[parts >= 0]])) > 1:
            return _with_names_of(kept, _carry_over(kept, parts, method, progress), method)
    fresh = _find_afresh(method, number or kept.number, progress, is_strict=number is not None)
    return _with_names_of(kept, fresh, method)


def rename_themes(partition: Partition, names: dict[int, str | None]) -> Partition:
    """``names`` is by position. ``None`` gives a theme back the name from its terms."""
    new = tuple(names.get(theme, name) for theme, name in enumerate(partition.names))
    given = [name for name in new if name is not None]
    uses = Counter(name.casefold() for name in given)
    repeated = [name for name in given if uses[name.casefold()] > 1]
    if repeated:
        raise LsaError(
            f"Two themes cannot both be called {repeated[0]!r}. Merge them instead.", setting="name"
        )
    return replace(partition, names=new, is_edited=True)


def merge_themes(partition: Partition, themes: Collection[int], name: str | None) -> Partition:
    """The parts stay apart inside the theme, so that each still draws its own kind of document."""
    first = min(themes)
    theme_of = np.where(np.isin(partition.theme_of, list(themes)), first, partition.theme_of)
    names: dict[int, str | None] = dict.fromkeys(themes)
    names[first] = name
    return _tidy(rename_themes(replace(partition, theme_of=theme_of), names))


def split_theme(
    partition: Partition, theme: int, count: int, method: Method, progress: Progress
) -> Partition:
    """A theme that was merged from ``count`` parts becomes those again."""
    own = np.flatnonzero(partition.theme_of == theme)
    new_themes = len(partition.names) + np.arange(count)
    partition = replace(partition, names=(*partition.names, *[None] * count), is_edited=True)
    theme_of, parts = partition.theme_of.copy(), partition.parts.copy()
    if len(own) == count:
        theme_of[own] = new_themes
        return _tidy(replace(partition, theme_of=theme_of))
    at = np.flatnonzero(np.isin(parts, own))
    _require_enough(count, method.most_groups(at), "this theme")
    groups, stability = method.divide(at, count, progress)
    parts[at] = len(theme_of) + groups
    stability = np.minimum(stability, partition.stability[own].max())
    return _tidy(
        replace(
            partition,
            parts=parts,
            theme_of=np.concatenate([theme_of, new_themes]),
            stability=np.concatenate([partition.stability, stability]),
        )
    )


def _find_afresh(
    method: Method, number: int | None, progress: Progress, is_strict: bool
) -> Partition:
    """If ``is_strict``, a ``number`` that is too high is refused, and else it is lowered."""
    at = np.flatnonzero(method.is_fitted & method.is_placed)
    most = method.most_groups(at)
    if not most:
        raise LsaError("No two documents share a term, so there are no themes to find.")
    if number is not None and is_strict:
        _require_enough(number, most, "the study")
    count = min(number or _default_number(most), most)
    parts = np.full(len(method.docs), -1)
    parts[at], stability = method.divide(at, count, progress)
    found = Partition(
        method=method.name,
        number=number,
        fingerprint=method.fingerprint,
        docs=method.docs,
        parts=parts,
        stability=stability,
        theme_of=np.arange(count),
        names=(None,) * count,
        is_edited=False,
    )
    found = _settle(found, method)
    if number is not None and len(found.names) < number:
        warn(
            f"There are {len(found.names):,} themes instead of {number:,}: the documents of the "
            "others had too little in common."
        )
    return found


def _default_number(documents: int) -> int:
    """As many themes as can be read: 6 for 200 documents, 10 for 1,000, and 15 from about 3,000."""
    return min(round(documents ** (1 / 3)), _MAX_BY_DEFAULT)


def _carry_over(
    kept: Partition, parts: np.ndarray, method: Method, progress: Progress
) -> Partition:
    start = _tidy(replace(kept, docs=method.docs, parts=parts, fingerprint=method.fingerprint))
    parts, stability = method.resume(start.parts, len(start.theme_of), progress)
    return _settle(replace(start, parts=parts, stability=stability), method)


def _settle(partition: Partition, method: Method) -> Partition:
    """Misfits become "other", and documents that were folded in join the nearest theme."""
    parts = np.where(method.is_fitted, partition.parts, -1)
    partition = _tidy(
        replace(partition, parts=method.without_misfits(parts, len(partition.theme_of)))
    )
    return _with_nearest(partition, ~method.is_fitted, method)


def _with_added_documents(kept: Partition, method: Method) -> Partition:
    if kept.docs.equals(method.docs):
        return kept
    partition = _tidy(replace(kept, docs=method.docs, parts=_parts_of(kept, method)))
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
        was_in = before == theme
        if name is None or not was_in.any():
            continue
        both = np.bincount(now[was_in] + 1, minlength=len(names) + 1)[1:]
        sizes = np.bincount(now + 1, minlength=len(names) + 1)[1:]
        overlap = both / (sizes + was_in.sum() - both)
        if overlap.max() >= _SAME_THEME and names[overlap.argmax()] is None:
            names[overlap.argmax()] = name
        else:
            lost.append(name)
    if lost:
        warn(f"These themes no longer hold together, so their names are gone: {list_items(lost)}.")
    return replace(new, names=tuple(names), is_edited=new.is_edited or any(names))


def _tidy(partition: Partition) -> Partition:
    """Without empty parts or themes, and with the largest theme first."""
    parts = partition.parts
    sizes = np.bincount(parts[parts >= 0], minlength=len(partition.theme_of))
    used = np.flatnonzero(sizes)
    theme_sizes = np.bincount(partition.theme_of, sizes, len(partition.names))
    order = np.argsort(-theme_sizes, kind="stable")[: np.count_nonzero(theme_sizes)]
    places = np.zeros(len(theme_sizes), int)
    places[order] = np.arange(len(order))
    return replace(
        partition,
        parts=np.where(parts >= 0, np.searchsorted(used, parts), -1),
        stability=partition.stability[used],
        theme_of=places[partition.theme_of[used]],
        names=tuple(partition.names[theme] for theme in order),
    )


def _require_enough(count: int, most: int, where: str) -> None:
    if count > _MAX_THEMES:
        raise LsaError(Setting("n"), f" is at most {_MAX_THEMES}, not {count:,}.")
    if count > most:
        raise LsaError(
            f"Cannot make {count:,} themes: {where} can be divided into at most {most:,}, the "
            "number of its documents that differ and share a term with another.",
            setting="n",
        )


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


def _sample(positions: np.ndarray) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(positions)[:_MAX_RESAMPLED])
