"""A study's set of themes: found, edited, and carried over to a changed study.

A theme is a list of words, and a document raises it if it holds any of them. Only the themes of
k-means have no words: they are groups of documents. Either kind is a `Partition`.
"""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import (
    LsaError,
    Quoted,
    Setting,
    collected_warnings,
    format_count,
    list_items,
    warn,
)
from lsa_port.core.memory import require_floats
from lsa_port.core.progress import Progress
from lsa_port.io.store.studies import NO_ANSWER, OTHER, Partition
from lsa_port.learn.clustering import Rows, items_of, rows_in_space
from lsa_port.learn.k_means import (
    direction_groups,
    group_sums,
    held_out_fits,
    kmeans,
    refine,
    term_profiles,
)
from lsa_port.linalg import unit_columns, unit_rows
from lsa_port.matrix.conforming import conform_matrix, is_matrix, result_index
from lsa_port.study import theme_finding
from lsa_port.study.grouping import has_long_texts
from lsa_port.study.settings import AUTO
from lsa_port.study.sources import NO_DATA
from lsa_port.study.stages import Stages
from lsa_port.study.word_rows import idf_of, mark_rows, tf_idf
from lsa_port.text.corpus import as_corpus
from lsa_port.text.non_answers import are_non_answers, denials
from lsa_port.text.words import kind_of

_ROUNDS_FOR_MAIN_THEME = 5
_STARTS = 10
# A word in this share of the texts and of their sentences is the subject of the whole corpus, as
# "hotel" is in reviews of hotels. In short answers it is just the commonest answer.
_MOST_TEXTS, _MOST_SENTENCES = 0.75, 0.2
_TERMS_IN_SHORT_TEXT = 10
# A new theme is the one that the user named if their documents have this Jaccard overlap.
_SAME_THEME = 0.5
# Fewer documents may have one main theme by chance, and have nothing inside it to find.
_FEWEST_TO_DIVIDE = 10
# About what the work holds at once: floats for each cell of the counts, and copies of dense tables.
_FLOATS_PER_CELL = 6
_COPIES = 4
_MEMORY_ADVICE = "Find them in a sample, with subset()."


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

    def membership(self, partition: Partition) -> np.ndarray:
        """Documents × parts: whether a document raises a part of a theme."""
        return partition.parts[:, None] == np.arange(len(partition.theme_of))

    def sizes(self, partition: Partition) -> np.ndarray:
        """What the themes are ranked by."""
        return mentions_of(self.membership(partition), partition).sum(axis=0)

    def place(
        self, new: Any, partition: Partition, stages: Stages, progress: Progress
    ) -> tuple[pd.Index, np.ndarray, np.ndarray, np.ndarray]:
        """For new documents: their index, their `membership`, their main part and its fit."""
        new = list(new) if isinstance(new, Iterator) else new
        index, rows, membership = self._encode(new, partition, progress)
        fits = rows @ self.profiles(partition.parts, len(partition.theme_of))
        if membership is None:
            membership = np.arange(fits.shape[1]) == _best(fits, _has_cells(rows)[:, None])[:, None]
        is_non_answer = _find_non_answers(new, stages, len(index))
        membership = membership & ~is_non_answer[:, None]
        parts = np.where(is_non_answer, NO_ANSWER, _best(fits, membership))
        return index, membership, parts, fit_of_main(fits, parts)

    def require_room(self, count: int) -> None:
        """For the tables of documents × groups and of features × groups."""
        require_floats(_COPIES * count * sum(self.rows.shape), self._job, _MEMORY_ADVICE)

    @abstractmethod
    def find(self, number: int | None, stages: Stages, progress: Progress) -> Partition:
        """New themes, not yet `settle`d."""

    @abstractmethod
    def carry_over(self, kept: Partition, stages: Stages, progress: Progress) -> Partition:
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

    def _new_partition(self, stability: Sequence[float], **fields: Any) -> Partition:
        count = len(stability)
        fields.setdefault("parts", np.full(len(self.docs), OTHER))
        return Partition(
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
    def _encode(
        self, new: Any, partition: Partition, progress: Progress
    ) -> tuple[pd.Index, Rows, np.ndarray | None]:
        """The index of new documents, their rows, and their `membership` if words decide it."""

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
        require_floats(_FLOATS_PER_CELL * counts.nnz, self._job, _MEMORY_ADVICE)
        self._counts, self._themes_in = counts, stages.settings.themes_in
        self._order = counts.terms.astype(str).argsort()
        self.terms = counts.terms[self._order]
        self.cells = self.arrange(sparse.csr_array(counts.cells.T), self.is_non_answer)
        self._idf = idf_of(self.cells[self.is_fitted])
        self.rows = tf_idf(self.cells, self._idf)
        self._sentences: tuple[sparse.csr_array, np.ndarray] | None = None
        self._long_sentences = (
            self.sentences(stages, progress)[0] if has_long_texts(stages) else None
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
        terms = [self.terms.get_indexer(list(each)) for each in words]
        return mark_rows(cells, terms).toarray() > 0

    def membership(self, partition: Partition) -> np.ndarray:
        if partition.words is None:
            return super().membership(partition)
        return self.marks(self.cells, partition.words)

    def sizes(self, partition: Partition) -> np.ndarray:
        """Long texts raise nearly every theme, so there the sentences count."""
        if partition.words is None or self._long_sentences is None:
            return super().sizes(partition)
        return mentions_of(self.marks(self._long_sentences, partition.words), partition).sum(axis=0)

    def main_parts(self, partition: Partition) -> np.ndarray:
        """For each document, the part that fits its other words best, of those that it raises."""
        assert partition.words is not None
        membership, count = self.membership(partition), len(partition.words)
        terms = [self.terms.get_indexer(list(each)) for each in partition.words]
        weights = self.cells.sqrt().multiply(self._idf[None, :])
        parts = _best(mark_rows(sparse.csr_array(weights), terms).toarray(), membership)
        for _ in range(_ROUNDS_FOR_MAIN_THEME):
            parts = _best(self.fits(parts, count), membership)
        return parts

    def find(self, number: int | None, stages: Stages, progress: Progress) -> Partition:
        found_in, cells, document = self.passages_to_search(self._themes_in, stages, progress)
        if number is not None and _count_distinct(tf_idf(cells, idf_of(cells))) < number:
            # So many were asked for that numbers, denials and the commonest words must serve too.
            found_in, cells = "texts", self.cells[self.is_fitted]
            document = np.arange(cells.shape[0])
            _require_enough(number, _count_distinct(self.rows[self.is_fitted]), "the study")
        self.require_room(number or theme_finding.MAX_BY_DEFAULT)
        found = theme_finding.propose_themes(cells, document, number, progress)
        words = tuple(tuple(self.terms[each.terms]) for each in found)
        stability = [each.stability for each in found]
        return self._new_partition(stability, number=number, words=words, found_in=found_in)

    def passages_to_search(
        self, themes_in: str, stages: Stages, progress: Progress
    ) -> tuple[str, sparse.csr_array, np.ndarray]:
        """Either "texts" or "sentences", their words with a subject, and their documents."""
        has_subject = np.ones(len(self.terms), bool)
        if stages.source.corpus is not None:
            has_subject &= ~self.terms.isin(denials(stages.settings.language))
            has_subject &= [kind_of(term) != "number" for term in self.terms]
        texts = self.cells[self.is_fitted]
        is_everywhere = _share_of_rows(texts) > _MOST_TEXTS
        if themes_in != "texts" and stages.source.corpus is not None:
            sentences, document = self.sentences(stages, progress)
            is_fitted = self.is_fitted[document]
            sentences, document = sentences[is_fitted], document[is_fitted]
            if themes_in == "sentences" or theme_finding.suits_sentences(sentences, document):
                is_everywhere &= _share_of_rows(sentences) > _MOST_SENTENCES
                # A few texts share all their main words.
                if texts.shape[0] ** 2 > sentences.shape[0]:
                    has_subject &= ~is_everywhere
                return "sentences", _only_columns(sentences, has_subject), document
        if texts.nnz > _TERMS_IN_SHORT_TEXT * texts.shape[0]:
            has_subject &= ~is_everywhere
        return "texts", _only_columns(texts, has_subject), np.arange(texts.shape[0])

    def carry_over(self, kept: Partition, stages: Stages, progress: Progress) -> Partition:
        if kept.words is None:
            return self.in_words(replace(kept, docs=self.docs, parts=_parts_of(kept, self)))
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

    def in_words(self, partition: Partition) -> Partition:
        """Groups of documents as the lists of words that best pick them out."""
        if partition.words is not None:
            return partition
        if not partition.names:
            return replace(partition, words=())
        members = self.membership(partition)[self.is_fitted].astype(np.float32)
        terms = theme_finding.choose_terms(
            sparse.csc_array(self.cells[self.is_fitted] > 0), members
        )
        return replace(partition, words=tuple(tuple(self.terms[each]) for each in terms))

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

    def _encode(
        self, new: Any, partition: Partition, progress: Progress
    ) -> tuple[pd.Index, Rows, np.ndarray | None]:
        m = conform_matrix(new, self._counts.encoder, progress)
        m.refuse_cells(lambda cells: cells < 0, "Counts cannot be negative")
        cells = self.arrange(sparse.csr_array(m.cells.T), np.zeros(len(m.docs), bool))
        membership = None if partition.words is None else self.marks(cells, partition.words)
        return result_index(new, m.docs), self.weigh(cells), membership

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

    def find(self, number: int | None, stages: Stages, progress: Progress) -> Partition:
        at = np.flatnonzero(self.is_fitted & _has_cells(self.rows) & ~self.is_non_answer)
        most = _count_distinct(self.rows[at])
        _require_enough(number or 1, most, "the study")
        count = number or min(theme_finding.default_count(most), most)
        self.require_room(count)
        rows = self.rows[at]
        with collected_warnings():
            groups = (
                kmeans(rows, count, by_direction=True, progress=progress).clusters.to_numpy() - 1
            )
        parts = np.full(len(self.docs), OTHER)
        parts[at] = groups
        stability = theme_finding.stability_of_kmeans(rows, groups, count, progress)
        return self._new_partition(stability.tolist(), number=number, parts=parts)

    def carry_over(self, kept: Partition, stages: Stages, progress: Progress) -> Partition:
        count, parts = len(kept.theme_of), _parts_of(kept, self)
        if count:
            # The documents of a theme that was dropped stay out, or dropping would not last.
            is_out = (parts == OTHER) & self.docs.isin(kept.docs)
            moved = refine(parts, lambda g: self.fits(np.where(is_out, OTHER, g), count), lambda: 0)
            parts = np.where(is_out, OTHER, moved)
        is_placed = _has_cells(self.rows) & ~self.is_non_answer
        return replace(kept, docs=self.docs, parts=np.where(is_placed, parts, OTHER))

    def profiles(self, groups: np.ndarray, count: int) -> np.ndarray:
        return unit_columns(group_sums(self.rows, self._fitted_only(groups), count))

    def fits(self, groups: np.ndarray, count: int) -> np.ndarray:
        return self.rows @ self.profiles(groups, count)

    def _encode(
        self, new: Any, partition: Partition, progress: Progress
    ) -> tuple[pd.Index, Rows, np.ndarray | None]:
        coordinates = self._space.project(new, progress=progress)
        return coordinates.index, unit_rows(rows_in_space(coordinates, self._space)), None

    def _fitted_arrays(self) -> list[np.ndarray]:
        return [self._space.sk]


_Method = TypeVar("_Method", bound=ByWords | InSpace)


def method_for(kind: type[_Method], stages: Stages, progress: Progress) -> _Method:
    """A method that is made ready for a study's documents once."""
    return stages.theme_results(kind.name).get("method", partial(kind, stages), progress)


def partition_for(
    method: Method,
    kept: Partition | None,
    number: int | str | None,
    stages: Stages,
    progress: Progress,
) -> Partition:
    """The themes by ``method``, given those that the study ``kept`` and any ``number``."""
    if kept is not None and number is None and kept.method == method.name:
        if kept.fingerprint == method.fingerprint and _has_its_words(kept, method):
            return _with_added_documents(kept, method)
        if kept.is_edited:
            carried = _carry_over(kept, method, stages, progress)
            if carried is not None:
                return carried
    if isinstance(number, int):
        fresh = settle(method.find(number, stages, progress), method)
    else:
        fresh = _find_again(
            None if kept is None or number == AUTO else kept.number, method, stages, progress
        )
    if fresh.number is not None and len(fresh.names) < fresh.number:
        warn(
            f"There are {len(fresh.names):,} themes instead of {fresh.number:,}: the documents of "
            "the others had too little in common."
        )
    return fresh if kept is None else _with_names_of(kept, fresh, method)


def settle(partition: Partition, method: Method) -> Partition:
    """With each document's main theme, without empty themes, and with the largest first."""
    if isinstance(method, ByWords) and partition.words is not None:
        parts = method.main_parts(partition)
    else:
        parts = _with_nearest(partition, ~method.is_fitted, method)
    parts = np.where(method.is_non_answer & (parts < 0), NO_ANSWER, parts)
    return _tidy(replace(partition, parts=parts), method)


def mentions_of(membership: np.ndarray, partition: Partition) -> np.ndarray:
    """Documents × themes, from documents × parts."""
    is_part_of = partition.theme_of[:, None] == np.arange(len(partition.names))
    return membership.astype(np.float32) @ is_part_of > 0


def fit_of_main(fits: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Each document's cosine with its main part, or with the nearest if it has none."""
    is_main = (parts[:, None] == np.arange(fits.shape[1])) | (parts < 0)[:, None]
    best = np.where(is_main, fits, -np.inf).max(axis=1, initial=-np.inf)
    return np.where(np.isfinite(best), best, 0.0)


def rename_themes(partition: Partition, names: dict[int, str | None]) -> Partition:
    """``names`` is by position. ``None`` gives a theme back the name from its words."""
    new = _with_entries(partition.names, names)
    given = [name for name in new if name is not None]
    uses = Counter(name.casefold() for name in given)
    repeated = [name for name in given if uses[name.casefold()] > 1]
    if repeated:
        raise LsaError(
            f"Two themes cannot both be called {repeated[0]!r}. Merge them instead.", setting="name"
        )
    return replace(partition, names=new, is_edited=True)


def merge_themes(
    partition: Partition, themes: Collection[int], name: str | None, method: Method
) -> Partition:
    """The parts stay apart inside the theme, so that it can be split into them again."""
    first = min(themes)
    theme_of = np.where(np.isin(partition.theme_of, list(themes)), first, partition.theme_of)
    merged = _edit(partition, first, theme_of=theme_of)
    return _tidy(rename_themes(merged, dict.fromkeys(themes) | {first: name}), method)


def split_theme(
    partition: Partition, theme: int, count: int, method: Method, stages: Stages, progress: Progress
) -> Partition:
    """A theme that was merged from ``count`` parts becomes those again."""
    own = np.flatnonzero(partition.theme_of == theme)
    new_themes = len(partition.names) + np.arange(count)
    partition = replace(
        partition,
        names=(*partition.names, *[None] * count),
        default_names=(*partition.default_names, *[None] * count),
        is_edited=True,
    )
    theme_of = partition.theme_of.copy()
    if len(own) == count:
        theme_of[own] = new_themes
        return _tidy(replace(partition, theme_of=theme_of), method)
    divided = replace(
        partition,
        theme_of=np.append(theme_of, new_themes),
        stability=np.append(partition.stability, [partition.stability[own].min()] * count),
    )
    if isinstance(method, ByWords) and partition.words is not None:
        cells = method.passages_to_search(partition.found_in, stages, progress)[1]
        terms = method.terms.get_indexer(partition.words_of(theme))
        shares = theme_finding.divide_terms(cells, terms, count, progress)
        _require_enough(count, len(shares), "this theme")
        words = _with_entries(partition.words, dict.fromkeys(own, ()))
        words += tuple(tuple(method.terms[each]) for each in shares)
        return settle(replace(divided, words=words), method)
    at = np.flatnonzero(np.isin(partition.parts, own))
    _require_enough(count, _count_distinct(method.rows[at]), "this theme")
    groups = direction_groups(method.rows[at], count, _STARTS, 0, progress)
    parts = partition.parts.copy()
    parts[at] = len(theme_of) + np.maximum(groups, 0)
    return _tidy(replace(divided, parts=parts), method)


def edit_words(
    partition: Partition, theme: int, added: Sequence[str], removed: Sequence[str], method: Method
) -> Partition:
    """The theme with more or fewer words, in any of their forms."""
    if not isinstance(method, ByWords):
        advice = Setting("method", ByWords.name)
        raise LsaError("The themes of k-means have no words to edit. Use ", advice, ".")
    partition = method.in_words(partition)
    assert partition.words is not None
    own_words = partition.words_of(theme)
    to_add, to_remove = (list(map(method.term_for, words)) for words in (added, removed))
    for word, term in zip(added, to_add, strict=True):
        if term not in method.terms:
            raise LsaError(
                Quoted(repr(word)),
                " is no term of this study. If the texts have it, it is left out or is several "
                "words: first keep it, or make it a phrase.",
                setting="add",
            )
    for word, term in zip(removed, to_remove, strict=True):
        if term not in own_words:
            known = Quoted(list_items(own_words))
            raise LsaError(Quoted(repr(word)), " is not among ", known, ".", setting="remove")
    own = np.flatnonzero(partition.theme_of == theme).tolist()
    words = {at: [word for word in partition.words[at] if word not in to_remove] for at in own}
    words[own[0]] += [term for term in dict.fromkeys(to_add) if term not in own_words]
    if not any(words.values()):
        raise LsaError("A theme needs a word. To do without the theme, drop it.", setting="remove")
    new = _with_entries(partition.words, {at: tuple(part) for at, part in words.items()})
    return settle(_edit(partition, theme, words=new), method)


def drop_themes(partition: Partition, themes: Collection[int], method: Method) -> Partition:
    gone = np.flatnonzero(np.isin(partition.theme_of, list(themes)))
    if partition.words is not None:
        words = _with_entries(partition.words, dict.fromkeys(gone, ()))
        return settle(replace(partition, words=words, is_edited=True), method)
    parts = np.where(np.isin(partition.parts, gone), OTHER, partition.parts)
    return _tidy(replace(partition, parts=parts, is_edited=True), method)


def _edit(partition: Partition, theme: int, **changes: Any) -> Partition:
    """A theme that changes is named afresh, unless the user has named it."""
    default_names = _with_entries(partition.default_names, {theme: None})
    return replace(partition, default_names=default_names, is_edited=True, **changes)


def _find_again(
    number: int | None, method: Method, stages: Stages, progress: Progress
) -> Partition:
    """A ``number`` that was asked for earlier may be more than these documents allow."""
    if number is not None:
        number = min(number, _count_distinct(method.rows[method.is_fitted])) or None
    return settle(method.find(number, stages, progress), method)


def _carry_over(
    kept: Partition, method: Method, stages: Stages, progress: Progress
) -> Partition | None:
    """``None`` for a study of one theme's documents, which is made to see what is inside it."""
    unnamed = (None,) * len(kept.names)
    start = replace(kept, fingerprint=method.fingerprint, default_names=unnamed)
    carried = method.carry_over(start, stages, progress)
    is_subset = len(method.docs) < len(kept.docs)
    is_divisible = is_subset and len(method.docs) >= _FEWEST_TO_DIVIDE
    if is_divisible and _is_one_theme(kept, carried, method, stages):
        return None
    carried = settle(carried, method)
    if not is_subset:
        _warn_of_lost_names([name for name in kept.names if name and name not in carried.names])
    return carried


def _is_one_theme(kept: Partition, carried: Partition, method: Method, stages: Stages) -> bool:
    """Whether a subset's documents had one main theme or none, or are all that raise some theme.

    It is not enough that they all raise it: some texts do so by chance, and long ones always.
    """
    is_selected = kept.docs.isin(method.docs)
    if len(np.setdiff1d(kept.themes[is_selected], NO_ANSWER)) == 1:
        return True
    raised_by_all = np.flatnonzero(mentions_of(method.membership(carried), carried).all(axis=0))
    is_whole = ~np.isin(raised_by_all, kept.themes[~is_selected])
    return bool(is_whole.any()) and not has_long_texts(stages)


def _has_its_words(kept: Partition, method: Method) -> bool:
    """The same counts may go by other words, as after a merged term is renamed."""
    if not isinstance(method, ByWords) or kept.words is None:
        return True
    return all(word in method.terms for part in kept.words for word in part)


def _with_added_documents(kept: Partition, method: Method) -> Partition:
    if kept.docs.equals(method.docs):
        return kept
    return settle(replace(kept, docs=method.docs, parts=_parts_of(kept, method)), method)


def _with_nearest(partition: Partition, is_new: np.ndarray, method: Method) -> np.ndarray:
    is_new = is_new & _has_cells(method.rows) & ~method.is_non_answer
    if not is_new.any():
        return partition.parts
    fits = method.fits(partition.parts, len(partition.theme_of))
    return np.where(is_new, _best(fits, is_new[:, None]), partition.parts)


def _parts_of(kept: Partition, method: Method) -> np.ndarray:
    at = kept.docs.get_indexer(method.docs)
    return np.where(at >= 0, kept.parts[at], OTHER)


def _with_names_of(old: Partition, new: Partition, method: Method) -> Partition:
    """The user's names go to the themes that have mostly the same documents."""
    at = old.docs.get_indexer(method.docs)
    before, now = old.themes[at[at >= 0]], np.maximum(new.themes[at >= 0], OTHER) + 1
    names: list[str | None] = [None] * len(new.names)
    sizes, lost = np.bincount(now, minlength=len(names) + 1)[1:], []
    for theme, name in enumerate(old.names):
        was_in = before == theme
        if name is None or not was_in.any():
            continue
        both = np.bincount(now[was_in], minlength=len(names) + 1)[1:]
        overlap = both / (sizes + was_in.sum() - both)
        if overlap.max(initial=0) >= _SAME_THEME and names[overlap.argmax()] is None:
            names[overlap.argmax()] = name
        else:
            lost.append(name)
    _warn_of_lost_names(lost)
    return replace(new, names=tuple(names), is_edited=any(names))


def _warn_of_lost_names(names: list[str]) -> None:
    if names:
        gone = f"{format_count(len(names), 'theme')} that you named can no longer be found: "
        warn(gone, Quoted(list_items(names)), ".")


def _tidy(partition: Partition, method: Method) -> Partition:
    """Without empty parts or themes, and with the largest theme first."""
    used, sizes = np.flatnonzero(method.membership(partition).any(axis=0)), method.sizes(partition)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    places = np.zeros(len(sizes), int)
    places[order] = np.arange(len(order))
    parts, words = partition.parts, partition.words
    return replace(
        partition,
        parts=np.where(parts >= 0, np.searchsorted(used, parts), parts),
        stability=partition.stability[used],
        theme_of=places[partition.theme_of[used]],
        words=None if words is None else tuple(words[part] for part in used),
        names=tuple(partition.names[theme] for theme in order),
        default_names=tuple(partition.default_names[theme] for theme in order),
    )


def _find_non_answers(documents: Any, stages: Stages, count: int) -> np.ndarray:
    if documents is None or is_matrix(documents):
        return np.zeros(count, bool)
    return are_non_answers(as_corpus(documents).texts, stages.settings.language)


def _require_enough(count: int, most: int, where: str) -> None:
    if not most:
        raise LsaError("No two documents share a term, so there are no themes to find.")
    if count > most:
        raise LsaError(
            f"Cannot make {count:,} themes: {where} can be divided into at most {most:,}.",
            setting="n",
        )


def _best(fits: np.ndarray, is_allowed: np.ndarray) -> np.ndarray:
    """The best allowed column of each row, or `OTHER`. Rounding errors settle no tie."""
    if not fits.shape[1]:
        return np.full(len(fits), OTHER)
    best = np.where(is_allowed, fits.round(9), -np.inf).argmax(axis=1)
    return np.where(is_allowed.any(axis=1), best, OTHER)


def _with_entries(values: tuple[Any, ...], changes: dict[Any, Any]) -> tuple[Any, ...]:
    return tuple(changes.get(at, value) for at, value in enumerate(values))


def _share_of_rows(cells: sparse.csr_array) -> np.ndarray:
    rows = max(int(np.count_nonzero(np.diff(cells.indptr))), 1)
    return np.bincount(cells.indices, minlength=cells.shape[1]) / rows


def _only_columns(cells: sparse.csr_array, is_kept: np.ndarray) -> sparse.csr_array:
    """The same shape, with the other columns emptied."""
    cells = cells.copy()
    cells.data[~is_kept[cells.indices]] = 0
    cells.eliminate_zeros()
    return cells


def _count_distinct(rows: Rows) -> int:
    """How many rows differ and are not empty."""
    return items_of(rows, True).distinct if _has_cells(rows).any() else 0


def _has_cells(rows: Rows) -> np.ndarray:
    return (rows != 0).sum(axis=1) > 0
