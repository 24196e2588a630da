"""The two ways to find themes, and to tell which documents raise them and how well they fit.

A theme is a list of words, and a document raises it if it holds any of them. Only the themes of
k-means have no words: they are groups of documents. Either kind is a `ThemeSet`.
"""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import (
    LsaError,
    Setting,
    collected_warnings,
)
from lsa_port.core.memory import require_floats
from lsa_port.core.progress import Progress
from lsa_port.io.store.studies import NO_ANSWER, OTHER, ThemeSet
from lsa_port.learn.clustering import Rows, items_of, rows_in_space
from lsa_port.learn.k_means import kmeans
from lsa_port.linalg import unit_columns, unit_rows
from lsa_port.matrix.conforming import conform_matrix, is_matrix, result_index
from lsa_port.study.settings import AUTO
from lsa_port.study.sources import NO_DATA
from lsa_port.study.stages import Stages
from lsa_port.study.themes import finding
from lsa_port.study.themes.clusters import group_sums, held_out_fits, term_profiles
from lsa_port.study.themes.word_rows import idf_of, mark_rows, term_shares, tf_idf
from lsa_port.text.corpus import as_corpus
from lsa_port.text.non_answers import are_non_answers, denials
from lsa_port.text.words import kind_of

_PREPARING = "Weighting"
_ROUNDS_FOR_MAIN_THEME = 5
_ROUNDS_TO_CARRY_OVER = 5
_TIE = 1e-6
# A word in this share of the texts and of their sentences is the subject of the whole corpus, as
# "hotel" is in reviews of hotels. In short answers it is just the commonest answer.
_MOST_TEXTS, _MOST_SENTENCES = 0.75, 0.2
_TERMS_IN_SHORT_TEXT = 10
# About what the work holds at once: floats for each cell of the counts, and copies of dense tables.
_FLOATS_PER_CELL = 6
_COPIES = 4
_MEMORY_ADVICE = "Find them in a sample, with subset()."


class _Encoded(NamedTuple):
    """New documents."""

    labels: pd.Index
    rows: Rows
    membership: np.ndarray | None = None
    """Documents × parts, if words decide it."""
    preference: np.ndarray | None = None
    """Documents × parts: what chooses the main one, if the fit does not."""


class Method(ABC):
    """A way to find themes in one study's documents, and to measure how well they fit them.

    ``rows`` has a unit vector for each document, or zeros. Only a document that ``is_fitted``, and
    so was not folded in, shapes a theme. ``groups`` below number the parts of themes from 0.
    """

    name: ClassVar[str]
    rows: Rows

    def __init__(self, stages: Stages) -> None:
        self.docs, self.is_fitted = stages.docs, stages.is_fitted
        self.is_non_answer = _find_non_answers(stages.source.corpus, stages, len(self.docs))

    @cached_property
    def fingerprint(self) -> str:
        """Differs when the same request might give other themes."""
        digest = hashlib.sha256(repr((self.name, self.docs[self.is_fitted].tolist())).encode())
        for part in self._fitted_arrays():
            digest.update(np.ascontiguousarray(part, "<f4").tobytes())
        return digest.hexdigest()

    def membership(self, theme_set: ThemeSet) -> np.ndarray:
        """Documents × parts: whether a document raises a part of a theme."""
        return theme_set.parts[:, None] == np.arange(len(theme_set.theme_of))

    def sizes(self, theme_set: ThemeSet) -> np.ndarray:
        """What the themes are ranked by."""
        return mentions_of(self.membership(theme_set), theme_set).sum(axis=0)

    def place(
        self, new: Any, theme_set: ThemeSet, stages: Stages, progress: Progress
    ) -> tuple[pd.Index, np.ndarray, np.ndarray, np.ndarray]:
        """For new documents: their index, their `membership`, their main part and its fit."""
        new = list(new) if isinstance(new, Iterator) else new
        index, rows, membership, preference = self._encode(new, theme_set, progress)
        fits = rows @ self.profiles(theme_set.parts, len(theme_set.theme_of))
        if membership is None:
            membership = (
                np.arange(fits.shape[1]) == best_allowed(fits, has_cells(rows)[:, None])[:, None]
            )
        is_non_answer = _find_non_answers(new, stages, len(index))
        membership = membership & ~is_non_answer[:, None]
        parts = best_allowed(fits if preference is None else preference, membership)
        parts = np.where(is_non_answer, NO_ANSWER, parts)
        return index, membership, parts, fit_of_main(fits, parts)

    def require_room(self, count: int) -> None:
        """For the tables of documents × groups and of features × groups."""
        require_floats(_COPIES * count * sum(self.rows.shape), self._job, _MEMORY_ADVICE)

    @abstractmethod
    def find(self, number: int | None, stages: Stages, progress: Progress) -> ThemeSet:
        """New themes, not yet `settle`d."""

    @abstractmethod
    def carry_over(self, kept: ThemeSet, stages: Stages, progress: Progress) -> ThemeSet:
        """Themes that were edited under other settings or documents, not yet `settle`d."""

    @abstractmethod
    def profiles(self, groups: np.ndarray, count: int) -> np.ndarray:
        """Features × groups, each of length 1."""

    @abstractmethod
    def fits(self, groups: np.ndarray, count: int) -> np.ndarray:
        """Documents × groups: cosines."""

    @property
    def _job(self) -> str:
        return f"Finding the themes of {len(self.docs):,} documents"

    def _fitted_only(self, groups: np.ndarray) -> np.ndarray:
        return np.where(self.is_fitted & (groups >= 0), groups, OTHER)

    def _new_theme_set(self, stability: Sequence[float], **fields: Any) -> ThemeSet:
        count = len(stability)
        fields.setdefault("parts", np.full(len(self.docs), OTHER))
        return ThemeSet(
            method=self.name,
            fingerprint=self.fingerprint,
            docs=self.docs,
            stability=np.array(stability, float),
            theme_of=np.arange(count),
            names=(None,) * count,
            default_names=(None,) * count,
            is_edited=False,
            **fields,
        )

    @abstractmethod
    def _encode(self, new: Any, theme_set: ThemeSet, progress: Progress) -> _Encoded:
        """New documents in the form of the study's own."""

    @abstractmethod
    def _fitted_arrays(self) -> list[np.ndarray]:
        """The numbers that decide the themes, for the `fingerprint`."""


class ByWords(Method):
    """Lists of words, which many clusterings agree on. It has weights and dimensions of its own.

    Its ``terms`` are in alphabetical order, so that no tie is settled by the order of the rows.
    """

    name = "consensus"

    def __init__(self, stages: Stages, progress: Progress) -> None:
        counts = stages.counts(progress)
        if counts is None:
            message = f"These themes need the counts, and this is {NO_DATA}."
            raise LsaError(message, setting="method")
        if not stages.has_plain_counts(progress):
            raise LsaError(
                Setting("method", self.name),
                " needs plain counts, and this matrix is weighted or has negative cells. Use ",
                Setting("method", InSpace.name),
                ".",
            )
        super().__init__(stages)
        progress(_PREPARING, 0.0)
        require_floats(_FLOATS_PER_CELL * counts.nnz, self._job, _MEMORY_ADVICE)
        self._counts, self._themes_in = counts, stages.settings.themes_in
        self._order = counts.terms.astype(str).argsort()
        self.terms = counts.terms[self._order]
        self.cells = self.arrange(sparse.csr_array(counts.cells.T), self.is_non_answer)
        progress(_PREPARING, 0.5)
        self._idf = idf_of(self.cells[self.is_fitted])
        self.rows = tf_idf(self.cells, self._idf)
        self._sentences: tuple[sparse.csr_array, np.ndarray] | None = None
        self._long_sentences = (
            self.sentences(stages, progress)[0] if stages.has_long_texts(progress) else None
        )

    def arrange(self, cells: sparse.csr_array, is_left_out: np.ndarray) -> sparse.csr_array:
        """Rows of counts with their columns in the order of ``terms``, and some rows emptied."""
        cells = sparse.csr_array(cells[:, self._order], dtype=float)
        cells.data[np.repeat(is_left_out, np.diff(cells.indptr))] = 0
        cells.eliminate_zeros()
        return cells.sorted_indices()

    def sentences(self, stages: Stages, progress: Progress) -> tuple[sparse.csr_array, np.ndarray]:
        """Sentences × ``terms``, and the document of each. Without texts, these are documents."""
        if self._sentences is None:
            counts, passages = stages.passage_counts(progress), stages.passages(progress)
            if counts is None or passages is None:
                return self.cells, np.arange(len(self.docs))
            document = passages.document
            self._sentences = self.arrange(counts, self.is_non_answer[document]), document
        return self._sentences

    def marks(self, cells: sparse.csr_array, words: Iterable[Sequence[str]]) -> np.ndarray:
        """Rows × lists: whether a row of ``cells`` holds any word of a list."""
        return self._uses(cells, words) > 0

    def membership(self, theme_set: ThemeSet) -> np.ndarray:
        if theme_set.words is None:
            return super().membership(theme_set)
        return self.marks(self.cells, theme_set.words)

    def sizes(self, theme_set: ThemeSet) -> np.ndarray:
        """Long texts raise nearly every theme, so there the sentences count."""
        if theme_set.words is None or self._long_sentences is None:
            return super().sizes(theme_set)
        marks = self.marks(self._long_sentences, theme_set.words)
        return mentions_of(marks, theme_set).sum(axis=0)

    def main_parts(self, theme_set: ThemeSet, progress: Progress) -> np.ndarray:
        """For each document, the part that fits its other words best, of those that it raises."""
        assert theme_set.words is not None
        membership, count = self.membership(theme_set), len(theme_set.words)
        excess = self._excess_uses(self.cells, theme_set)
        if excess is not None:
            return best_allowed(excess, membership)
        weights = self.cells.sqrt().multiply(self._idf[None, :])
        parts = best_allowed(self._uses(sparse.csr_array(weights), theme_set.words), membership)
        for _ in range(_ROUNDS_FOR_MAIN_THEME):
            progress(finding.STAGE, 1.0)
            parts = best_allowed(self.fits(parts, count), membership)
        return parts

    def find(self, number: int | None, stages: Stages, progress: Progress) -> ThemeSet:
        found_in, cells, document = self.passages_to_search(self._themes_in, stages, progress)
        if number is not None and count_distinct(tf_idf(cells, idf_of(cells))) < number:
            # So many were asked for that numbers, denials and the commonest words must serve too.
            found_in, cells = "texts", self.cells[self.is_fitted]
            document = np.arange(cells.shape[0])
            require_enough(number, count_distinct(self.rows[self.is_fitted]), "the study")
        progress(finding.STAGE, 0.0)
        self.require_room(number or finding.MAX_BY_DEFAULT)
        found = finding.propose_themes(cells, document, number, progress)
        words = tuple(tuple(self.terms[each.terms]) for each in found)
        stability = [each.stability for each in found]
        return self._new_theme_set(stability, number=number, words=words, found_in=found_in)

    def passages_to_search(
        self, themes_in: str, stages: Stages, progress: Progress
    ) -> tuple[str, sparse.csr_array, np.ndarray]:
        """Either "texts" or "sentences", their words with a subject, and their documents."""
        has_subject = np.ones(len(self.terms), bool)
        if stages.source.corpus is not None:
            has_subject &= ~self.terms.isin(denials(stages.settings.language))
            has_subject &= [kind_of(term) != "number" for term in self.terms]
        texts = self.cells[self.is_fitted]
        is_everywhere = term_shares(texts, has_cells(texts)) > _MOST_TEXTS
        if themes_in != "texts" and stages.source.corpus is not None:
            sentences, document = self.sentences(stages, progress)
            progress(finding.STAGE, 0.0)
            is_fitted = self.is_fitted[document]
            sentences, document = sentences[is_fitted], document[is_fitted]
            if themes_in == "sentences" or finding.suits_sentences(sentences, document):
                is_everywhere &= term_shares(sentences, has_cells(sentences)) > _MOST_SENTENCES
                # A few texts share all their main words.
                if texts.shape[0] ** 2 > sentences.shape[0]:
                    has_subject &= ~is_everywhere
                return "sentences", _only_columns(sentences, has_subject), document
        if texts.nnz > _TERMS_IN_SHORT_TEXT * texts.shape[0]:
            has_subject &= ~is_everywhere
        return "texts", _only_columns(texts, has_subject), np.arange(texts.shape[0])

    def carry_over(self, kept: ThemeSet, stages: Stages, progress: Progress) -> ThemeSet:
        if kept.words is None:
            return self.in_words(replace(kept, docs=self.docs, parts=parts_of(kept, self)))
        words = [[self.term_for(word) for word in part] for part in kept.words]
        taken = {term for part in words for term in part}
        # A new phrase takes uses away from its words, which must not cost their theme a document.
        for phrase in stages.settings.phrases:
            joined, pieces = self.term_for(phrase), set(map(self.term_for, phrase.split()))
            for part in words:
                if joined not in taken and not pieces.isdisjoint(part):
                    part.append(joined)
        known = (dict.fromkeys(term for term in part if term in self.terms) for part in words)
        return replace(kept, docs=self.docs, words=tuple(map(tuple, known)))

    def in_words(self, theme_set: ThemeSet) -> ThemeSet:
        """Groups of documents as the lists of words that best pick them out."""
        if theme_set.words is not None:
            return theme_set
        if not theme_set.names:
            return replace(theme_set, words=())
        members = self.membership(theme_set)[self.is_fitted].astype(np.float32)
        terms = finding.choose_terms(sparse.csc_array(self.cells[self.is_fitted] > 0), members)
        return replace(theme_set, words=tuple(tuple(self.terms[each]) for each in terms))

    def term_for(self, word: str) -> str:
        """The term that a word counts as in this study. If there is none, it is left as it is."""
        tokenizer = self._counts.recipe.tokenizer
        if word in self.terms or tokenizer is None:
            return word
        for spelling in (word, word.replace("_", " ")):
            terms = tokenizer(spelling)
            if len(terms) == 1:
                return terms[0]
        return word

    def profiles(self, groups: np.ndarray, count: int) -> np.ndarray:
        return term_profiles(self.rows, self._fitted_only(groups), count)

    def weigh(self, cells: sparse.csr_array) -> sparse.csr_array:
        """Other counts of ``terms`` as the like of ``rows``."""
        return tf_idf(cells, self._idf)

    def fits(self, groups: np.ndarray, count: int) -> np.ndarray:
        if not count:
            return np.zeros((len(groups), 0))
        return held_out_fits(self.rows, self._fitted_only(groups), count)

    def _uses(self, cells: sparse.csr_array, words: Iterable[Sequence[str]]) -> np.ndarray:
        """Rows × lists: the sum of a row's cells for the words of a list."""
        places = (self.terms.get_indexer(list(each)) for each in words)
        return mark_rows(cells, [at[at >= 0].tolist() for at in places]).toarray()

    def _excess_uses(self, cells: sparse.csr_array, theme_set: ThemeSet) -> np.ndarray | None:
        """Rows × parts: how far a text's uses of the words are above what is usual in the study.

        It is for long texts that pass from subject to subject, which all fit the same theme best.
        """
        if self._long_sentences is None or theme_set.found_in == "texts" or not theme_set.words:
            return None
        fitted, uses = self.cells[self.is_fitted], self._uses(cells, theme_set.words)
        rates = self._uses(fitted, theme_set.words).sum(axis=0) / fitted.sum()
        expected = np.outer(cells.sum(axis=1), rates)
        # Where nothing stands out, as in a single text, the commonest wins.
        return (uses - expected) / np.sqrt(np.maximum(expected, 1)) + _TIE * uses

    def _encode(self, new: Any, theme_set: ThemeSet, progress: Progress) -> _Encoded:
        m = conform_matrix(new, self._counts.encoder, progress)
        m.refuse_cells(lambda cells: cells < 0, "Counts cannot be negative")
        cells = self.arrange(sparse.csr_array(m.cells.T), np.zeros(len(m.docs), bool))
        membership = None if theme_set.words is None else self.marks(cells, theme_set.words)
        excess = self._excess_uses(cells, theme_set)
        return _Encoded(result_index(new, m.docs), self.weigh(cells), membership, excess)

    def _fitted_arrays(self) -> list[np.ndarray]:
        cells = sparse.csr_array(self._counts.cells.T)[self.is_fitted]
        cells = cells[:, np.flatnonzero(idf_of(cells))].sorted_indices()
        setting = b"" if self._themes_in == AUTO else self._themes_in.encode()
        return [cells.indptr, cells.indices, cells.data, np.frombuffer(setting, np.uint8)]


class InSpace(Method):
    """The textbook's way: `kmeans` of the documents in the space."""

    name = "kmeans"

    def __init__(self, stages: Stages, progress: Progress) -> None:
        self._space = space = stages.space(progress)
        if space.docs.empty:
            message = "This is a space of words alone, without documents."
            raise LsaError(message, setting="contents")
        super().__init__(stages)
        require_floats(_COPIES * len(space.docs) * space.k, self._job, _MEMORY_ADVICE)
        self.rows = unit_rows(rows_in_space(space.doc_coordinates(), space))

    def find(self, number: int | None, stages: Stages, progress: Progress) -> ThemeSet:
        at = np.flatnonzero(self.is_fitted & has_cells(self.rows) & ~self.is_non_answer)
        most = count_distinct(self.rows[at])
        require_enough(number or 1, most, "the study")
        count = number or min(finding.default_count(most), most)
        self.require_room(count)
        rows = self.rows[at]
        with collected_warnings():
            groups = (
                kmeans(rows, count, by_direction=True, progress=progress).clusters.to_numpy() - 1
            )
        parts = np.full(len(self.docs), OTHER)
        parts[at] = groups
        stability = finding.stability_of_kmeans(rows, groups, count, progress)
        return self._new_theme_set(stability.tolist(), number=number, parts=parts)

    def carry_over(self, kept: ThemeSet, stages: Stages, progress: Progress) -> ThemeSet:
        count, parts = len(kept.theme_of), parts_of(kept, self)
        if count:
            # The documents of a theme that was dropped stay out, or dropping would not last.
            is_out = (parts == OTHER) & self.docs.isin(kept.docs)
            for _ in range(_ROUNDS_TO_CARRY_OVER):
                moved = np.where(is_out, OTHER, self.fits(parts, count).argmax(axis=1))
                would_empty_a_theme = not np.isin(parts[parts >= 0], moved).all()
                if would_empty_a_theme or np.array_equal(moved, parts):
                    break
                parts = moved
        is_placed = has_cells(self.rows) & ~self.is_non_answer
        return replace(kept, docs=self.docs, parts=np.where(is_placed, parts, OTHER))

    def profiles(self, groups: np.ndarray, count: int) -> np.ndarray:
        return unit_columns(group_sums(self.rows, self._fitted_only(groups), count))

    def fits(self, groups: np.ndarray, count: int) -> np.ndarray:
        return self.rows @ self.profiles(groups, count)

    def _encode(self, new: Any, theme_set: ThemeSet, progress: Progress) -> _Encoded:
        coordinates = self._space.project(new, progress=progress)
        return _Encoded(coordinates.index, unit_rows(rows_in_space(coordinates, self._space)))

    def _fitted_arrays(self) -> list[np.ndarray]:
        return [self._space.sk]


_Method = TypeVar("_Method", bound=ByWords | InSpace)


def method_for(kind: type[_Method], stages: Stages, progress: Progress) -> _Method:
    """A method that is made ready for a study's documents once."""
    return stages.theme_results(kind.name).get("method", partial(kind, stages), progress)


def mentions_of(membership: np.ndarray, theme_set: ThemeSet) -> np.ndarray:
    """Documents × themes, from documents × parts."""
    is_part_of = theme_set.theme_of[:, None] == np.arange(len(theme_set.names))
    return membership.astype(np.float32) @ is_part_of > 0


def fit_of_main(fits: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Each document's cosine with its main part, or with the nearest if it has none."""
    is_main = (parts[:, None] == np.arange(fits.shape[1])) | (parts < 0)[:, None]
    best = np.where(is_main, fits, -np.inf).max(axis=1, initial=-np.inf)
    return np.where(np.isfinite(best), best, 0.0)


def parts_of(kept: ThemeSet, method: Method) -> np.ndarray:
    at = kept.docs.get_indexer(method.docs)
    return np.where(at >= 0, kept.parts[at], OTHER)


def require_enough(count: int, most: int, where: str) -> None:
    if not most:
        raise LsaError("No two documents share a term, so there are no themes to find.")
    if count > most:
        raise LsaError(
            f"Cannot make {count:,} themes: {where} can be divided into at most {most:,}.",
            setting="n",
        )


def best_allowed(fits: np.ndarray, is_allowed: np.ndarray) -> np.ndarray:
    """The best allowed column of each row, or `OTHER`. Rounding errors settle no tie."""
    if not fits.shape[1]:
        return np.full(len(fits), OTHER)
    best = np.where(is_allowed, fits.round(9), -np.inf).argmax(axis=1)
    return np.where(is_allowed.any(axis=1), best, OTHER)


def count_distinct(rows: Rows) -> int:
    """How many rows differ and are not empty."""
    return items_of(rows, True).distinct if has_cells(rows).any() else 0


def has_cells(rows: Rows) -> np.ndarray:
    return (rows != 0).sum(axis=1) > 0


def _find_non_answers(documents: Any, stages: Stages, count: int) -> np.ndarray:
    if documents is None or is_matrix(documents):
        return np.zeros(count, bool)
    return are_non_answers(as_corpus(documents).texts, stages.settings.language)


def _only_columns(cells: sparse.csr_array, is_kept: np.ndarray) -> sparse.csr_array:
    """The same shape, with the other columns emptied."""
    cells = cells.copy()
    cells.data[~is_kept[cells.indices]] = 0
    cells.eliminate_zeros()
    return cells
