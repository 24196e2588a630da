"""Explains a class by a short query that retrieves it.

The query grows one term at a time. It is judged by R-precision: the share of the class among the
R documents nearest to the query, where R is the size of the class.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_count, check_positive
from lsa_port.core.errors import LsaError, unknown_name, warn
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress
from lsa_port.learn.clustering import rows_in_space
from lsa_port.learn.design import Design
from lsa_port.learn.documents import Documents, finite_matrix
from lsa_port.learn.labels import (
    DocumentIndex,
    Labelling,
    Labels,
    class_position,
    has_class,
    labels_for,
    read_labels,
)
from lsa_port.learn.splits import TRAINING_ONLY, inseparable_groups, split_numbers
from lsa_port.learn.term_scores import (
    Contingency,
    TermStatistics,
    UnitsLike,
    chi_square_of,
    contingency_of,
    design_of,
    warn_of_few_units,
)
from lsa_port.linalg import top_n, unit_rows
from lsa_port.linalg.norms import ACCURACY
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.encoder import Query
from lsa_port.matrix.labels import values_by_name
from lsa_port.matrix.recipe import LOCAL_WEIGHTS
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix
from lsa_port.space.geometry import parse_term_or_query
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.corpus import Corpus
from lsa_port.text.tokenizer import word_list

_MOST_TERMS = 10
# A candidate must be significant at this level, which is that of this χ².
_LEVEL = 0.05
_MIN_CHI2 = 3.841
# The terms that are tried are the longest among this many times as many near ones.
_NEAR_FOR_EACH_TRIED = 10
# The first term names the class. If more were tried, an obscure one would win by a document or two.
_FIRST_TRIED = 10


def explain_class(
    space: LSASpace,
    counts: MatrixLike,
    labels: Labels,
    label: Any,
    *,
    terms: Iterable[str] = (),
    most_terms: int = _MOST_TERMS,
    held_out: Corpus | float | None = None,
    candidates: int = 50,
    seed: int = 0,
    units: UnitsLike | None = None,
    progress: Progress | None = None,
) -> Explanation:
    """Grow a short query whose nearest documents are those of one class.

    Each step tries some terms and adds the one that raises R-precision most, until none does.

    Parameters
    ----------
    space
        The space to search in.
    counts
        The matrix behind the space, weighted or not.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    label
        The class to explain.
    terms
        The terms that the query starts with.
    most_terms
        The query stops growing at this many. With 0, you take the steps yourself through
        `Explanation.add`.
    held_out
        R-precision flatters on the documents that chose the terms, so this measures it on others
        too: a labelled `Corpus`, or a share such as 0.25 of the space's documents, whose labels
        then play no part in the choice.
    candidates
        How many terms each step tries.
    seed
        Decides which documents a share holds out.
    units
        A value for each document, shared by those that are not independent, such as the paragraphs
        of one file. Tests then go by these units. None of them is partly held out.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    Explanation
        The query, and how well it does after each step.

    Examples
    --------
    >>> corpus = lp.Corpus(["ship sea", "sea boat"] * 3 + ["tree wood", "wood leaf"] * 3)
    >>> counts, labels = lp.textmatrix(corpus), ["water"] * 6 + ["land"] * 6
    >>> result = lp.explain_class(lp.lsa(counts, 2), counts, labels, "water")
    >>> result.terms, float(result.steps[-1].r_precision)
    (('sea',), 1.0)
    """
    progress = check_progress(progress)
    if not isinstance(space, LSASpace) or space.docs.empty:
        raise LsaError(
            "explain_class takes a space with documents, its counts, labels and a class."
        )
    check_count("candidates", candidates)
    # This refuses a space whose weighting is unknown, since a query could not be weighted alike.
    space.read_query("")
    progress("Counting terms", 0.0)
    docs = DocumentIndex.of(space)
    entries = labels_for(labels, docs)
    classes = Labelling.of(entries, docs).classes
    label = classes[class_position(label, classes)]
    counts, design = _counts_of(space, counts), design_of(units, docs)

    training = _labelled_documents(
        space, space.doc_coordinates().set_axis(space.docs), entries, label
    )
    unseen = None
    if isinstance(held_out, Corpus):
        coordinates = space.project(held_out, progress=progress)
        unseen = _labelled_documents(space, coordinates, read_labels(held_out)[0], label)
    elif held_out is not None:
        documents = Documents(counts, units=None if design is None else design.units)
        positions = space.docs.get_indexer(training.names)
        groups, repeats = (each[positions] for each in inseparable_groups(documents))
        training, unseen = _hold_out(training, groups, repeats, held_out, seed)
    if training.in_class.all():
        raise LsaError(
            f"Every labelled document is in {label!r}, so nothing sets that class apart."
        )
    if unseen is not None and not unseen.in_class.any():
        raise LsaError(
            f"No held-out document is in {label!r}. Hold out more documents, or none.",
            setting="held_out",
        )

    search = _QuerySearch(space, counts, label, training, unseen, candidates, design)
    explanation = Explanation(search)
    for term in word_list(terms, "terms"):
        progress("Growing the query", 0.0)
        explanation = explanation.add(term)
    explanation = explanation.grow(most_terms, progress=progress)
    if most_terms and not explanation.steps:
        warn(f"Nothing found. {explanation.reason}")
    return explanation


class Explanation:
    """A query that describes a class. Immutable: each change gives a new one.

    `explain_class` makes one.

    Parameters
    ----------
    search
        The space, the class and the documents, which stay the same while the query grows.
    steps
        The query so far, with a step for each term.
    """

    def __init__(self, search: _QuerySearch, steps: tuple[Step, ...] = ()) -> None:
        self._search = search
        self._steps = steps
        self._rows = [search.space.terms.get_loc(step.term) for step in steps]

    @property
    def label(self) -> Hashable:
        return self._search.label

    @property
    def space(self) -> LSASpace:
        return self._search.space

    @property
    def members(self) -> pd.Index:
        """The documents in the class, without those held out."""
        return self._search.training.names[self._search.training.in_class]

    @property
    def steps(self) -> tuple[Step, ...]:
        return self._steps

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(step.term for step in self._steps)

    @property
    def size(self) -> int:
        """R: the number of documents in the class, without those held out."""
        return int(self._search.training.in_class.sum())

    @property
    def chance(self) -> float:
        """The R-precision of a random ranking: the class's share of the documents."""
        return float(self._search.training.in_class.mean())

    @property
    def candidates(self) -> pd.DataFrame:
        """The terms to try next, best first, with the ``r_precision`` and ``chi_square`` they give.

        ``term_chi_square`` is the term's own, ``cosine`` its nearness to the query (at first, to
        the class) and ``norm`` its length in the space.
        """
        return self._candidates.copy()

    @property
    def suggestion(self) -> str | None:
        """The candidate that raises R-precision most, or ``None`` if none raises it."""
        reached = self._steps[-1].r_precision if self._steps else self.chance
        scores = self._candidates["r_precision"]
        return scores.index[0] if len(scores) and scores.iloc[0] > reached else None

    @property
    def reason(self) -> str | None:
        """Why there is no `suggestion`, or ``None`` if there is one."""
        if self.suggestion is not None:
            return None
        if self._candidates.empty:
            other = "other " if self._steps else ""
            return f"No {other}term is significantly more common in {self.label!r} than elsewhere."
        if self._steps:
            return "No other term improves the query."
        return f"No term finds {self.label!r} better than chance."

    @property
    def table(self) -> pd.DataFrame:
        """One row for each step, from 1. ``observed`` and ``expected`` count the hits."""
        columns = ["term", "r_precision", "held_out", "chi_square", "observed", "expected"]
        rows = [
            (
                step.term,
                step.r_precision,
                step.held_out_r_precision,
                step.retrieval.chi_square,
                step.retrieval.n11,
                step.retrieval.expected.iloc[0, 0],
            )
            for step in self._steps
        ]
        table = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="step"), columns)
        return table.drop(columns="held_out") if self._search.held_out is None else table

    def add(self, term: str | None = None) -> Explanation:
        """Add a term to the query.

        Parameters
        ----------
        term
            Any term of the space. By default, the `suggestion`.

        Returns
        -------
        Explanation
            With one step more.
        """
        if term is None:
            term = self.suggestion
        if term is None:
            raise LsaError(f"{self.reason} To go on, name a term.")
        rows = [*self._rows, _row_of_new_term(self._search, self._rows, term)]
        step = _measure_step(self._search, rows, self._candidates)
        return Explanation(self._search, (*self._steps, step))

    def undo(self) -> Explanation:
        """Take back the last step.

        Returns
        -------
        Explanation
            Without its last term.
        """
        if not self._steps:
            raise LsaError("The query has no terms, so there is nothing to undo.")
        return Explanation(self._search, self._steps[:-1])

    def swap(self, old: str, new: str) -> Explanation:
        """Put another term in the place of one.

        Parameters
        ----------
        old
            A term of the query.
        new
            The term to use instead.

        Returns
        -------
        Explanation
            With the steps from there on measured again.
        """
        at = self._position(old)
        return self._replay(at, [new, *self.terms[at + 1 :]])

    def remove(self, term: str) -> Explanation:
        """Take a term out of the query.

        Parameters
        ----------
        term
            A term of the query.

        Returns
        -------
        Explanation
            Without it, and with the later steps measured again.
        """
        at = self._position(term)
        return self._replay(at, list(self.terms[at + 1 :]))

    def grow(
        self, most_terms: int = _MOST_TERMS, *, progress: Progress | None = None
    ) -> Explanation:
        """Add each `suggestion`, until there is none.

        Parameters
        ----------
        most_terms
            Stop when the query has this many terms.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        Explanation
            The grown query.
        """
        progress = check_progress(progress)
        check_count("most_terms", most_terms, least=0)
        grown = self
        while len(grown.steps) < most_terms and grown.suggestion is not None:
            progress("Growing the query", len(grown.steps) / most_terms)
            grown = grown.add()
        return grown

    def _repr_html_(self) -> str:
        size = f"{self.size:,} documents; R-precision by chance {self.chance:.3f}"
        advice = self.reason or f"Suggested next: {self.suggestion}"
        return html_view(repr(self)[1:-1], size, self.table, advice)

    def __repr__(self) -> str:
        score = f", R-precision {self._steps[-1].r_precision:.3f}" if self._steps else ""
        return f"<Explanation of {self.label!r}: {' '.join(self.terms) or 'no terms'}{score}>"

    @cached_property
    def _candidates(self) -> pd.DataFrame:
        return self._search.candidates(self._rows)

    def _replay(self, kept: int, terms: list[str]) -> Explanation:
        """The first ``kept`` steps, and then a new one for each of ``terms``."""
        result = Explanation(self._search, self._steps[:kept])
        for term in terms:
            result = result.add(term)
        return result

    def _position(self, term: str) -> int:
        if term not in self.terms:
            raise LsaError(f"{term!r} is not in the query, which is {' '.join(self.terms)!r}.")
        return self.terms.index(term)


@dataclass(frozen=True, eq=False)
class Step:
    """The query after one more term, and how its top R documents meet the class of R documents.

    ``retrieval`` counts retrieved × class, with ``.chi_square``, ``.observed``, ``.expected`` and
    ``.direction``; ``occurrence`` does so for the term itself. ``point`` is the query on the scale
    of the space's ``doc_coordinates``.
    """

    term: str
    query: tuple[str, ...]
    r_precision: float
    held_out_r_precision: float | None
    retrieval: Contingency = field(repr=False)
    occurrence: Contingency = field(repr=False)
    point: np.ndarray = field(repr=False)
    _documents: pd.DataFrame = field(repr=False)
    _candidates: pd.DataFrame = field(repr=False)

    @property
    def documents(self) -> pd.DataFrame:
        """The top R, best first, with their ``cosine`` and whether they are ``in_class``."""
        return self._documents.copy()

    @property
    def candidates(self) -> pd.DataFrame:
        """The terms that were tried for this step, as in `Explanation.candidates`."""
        return self._candidates.copy()

    def _repr_html_(self) -> str:
        title = f"Step: {' '.join(self.query)}, R-precision {self.r_precision:.3f}"
        return html_view(title, f"χ² {self.retrieval.chi_square:.2f}", self._documents)


class _LabelledDocuments(NamedTuple):
    """Documents as unit rows in the space, and which of them are in the class."""

    names: pd.Index
    rows: np.ndarray
    in_class: np.ndarray

    def part(self, chosen: np.ndarray) -> _LabelledDocuments:
        return _LabelledDocuments(self.names[chosen], self.rows[chosen], self.in_class[chosen])

    def cosines(self, directions: np.ndarray) -> np.ndarray:
        """Directions × documents; -inf where either has no direction."""
        # Rounding makes the ties between equal documents exact, so that the earlier one wins.
        cosines = (unit_rows(directions) @ self.rows.T).round(12)
        cosines[:, ~self.rows.any(axis=1)] = -np.inf
        cosines[~directions.any(axis=1)] = -np.inf
        return cosines

    def retrieve(self, cosines: np.ndarray) -> np.ndarray:
        """The positions of the top R, R being the size of the class."""
        return top_n(cosines, int(self.in_class.sum()))

    def contingency(self, retrieved: np.ndarray) -> Contingency:
        """The documents by whether they are retrieved, and whether they are in the class."""
        hits, size = self.in_class[retrieved].sum(), self.in_class.sum()
        return contingency_of(hits, len(retrieved), size, len(self.names))


class _QuerySearch:
    """What stays the same while a query grows. Terms are known by their rows in the space.

    ``class_doc_freq`` and ``doc_freq`` count the training documents that hold each term, in the
    class and in all. ``weights`` are those of a query that has each term once.
    """

    def __init__(
        self,
        space: LSASpace,
        counts: TextMatrix,
        label: Hashable,
        training: _LabelledDocuments,
        held_out: _LabelledDocuments | None,
        tried: int,
        design: Design | None,
    ) -> None:
        self.space, self.label, self.tried = space, label, tried
        self.training, self.held_out = training, held_out
        # A document that is not trained on has no label here, and so is not counted.
        in_class = pd.Series(training.in_class, training.names, dtype=object).reindex(space.docs)
        statistics = TermStatistics(counts, in_class.tolist())
        self.class_doc_freq, _, _ = statistics.of_class(True)
        self.doc_freq = statistics.doc_freq
        self._design = None if design is None else design.take(statistics.labelling.positions)
        self.p_by_units = statistics.p_by_units(True, design)
        if self.p_by_units is not None and np.isnan(self.p_by_units).any():
            warn_of_few_units(label)
        self.weights = np.ones(len(space.terms))
        if space.recipe.global_weights is not None:
            self.weights = values_by_name(
                space.recipe.global_weights, space.terms, "term", "The recipe"
            )

    def direction(self, rows: list[int]) -> np.ndarray:
        query = Query("", (), (), (), np.array(rows, np.intp), self.weights[rows])
        return self.space.direction_of(query)

    def p_of_retrieval(self, retrieved: np.ndarray) -> float:
        """The p, by the units, of the class's share among these training documents."""
        assert self._design is not None
        count = len(self.training.names)
        hits = sparse.csr_array(np.isin(np.arange(count), retrieved)[None].astype(float))
        return float(self._design.compare(hits, np.ones(count), self.training.in_class)[0])

    def candidates(self, rows: list[int]) -> pd.DataFrame:
        """The terms worth trying after ``rows``, and what each would reach, the best first."""
        eligible, term_chi_squares = self._eligible_terms(rows)
        root = np.sqrt(self.space.scale)
        training = self.training
        # The first term is sought near the centre of the class, and the others near the query.
        target = self.direction(rows) if rows else training.rows[training.in_class].sum(axis=0)
        target = target / np.where(root > 0, root, 1)
        factor = self.space.tk.to_numpy()[eligible]
        cosines = unit_rows(factor * root) @ unit_rows(target[None])[0]
        norms = np.linalg.norm(factor * self.space.scale, axis=1)
        cosines[norms <= ACCURACY] = np.nan
        if rows:
            near = top_n(cosines, _NEAR_FOR_EACH_TRIED * self.tried)
            chosen = near[top_n(norms[near], self.tried)]
        else:
            chosen = top_n(cosines * norms, min(self.tried, _FIRST_TRIED))

        directions = [self.direction([*rows, row]) for row in eligible[chosen]]
        rankings = training.cosines(np.reshape(directions, (-1, self.space.k)))
        tables = [training.contingency(training.retrieve(each)) for each in rankings]
        columns = {
            "r_precision": np.array([_r_precision(table) for table in tables]),
            "chi_square": np.array([table.chi_square for table in tables]),
            "term_chi_square": term_chi_squares[chosen],
            "cosine": cosines[chosen],
            "norm": norms[chosen] * self.space.sk.max(),
        }
        table = pd.DataFrame(columns, self.space.terms[eligible[chosen]].rename("term"))
        return table.sort_values("r_precision", ascending=False, kind="stable")

    def _eligible_terms(self, without: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the terms that the class holds significantly often, and their χ²."""
        size, total = float(self.training.in_class.sum()), len(self.training.names)
        is_more = self.class_doc_freq * total > self.doc_freq * size
        # The χ² of a term in one document is high in any small class, and means nothing.
        is_more &= self.class_doc_freq >= min(2, size)
        if self.p_by_units is not None:
            # With too few units these are NaN, and χ² alone describes the class.
            is_more &= ~(self.p_by_units > _LEVEL)
        is_more[without] = False
        rows = np.flatnonzero(is_more & (self.weights != 0))
        scores = chi_square_of(self.class_doc_freq[rows], self.doc_freq[rows], size, total)
        return rows[scores > _MIN_CHI2], scores[scores > _MIN_CHI2]


def _labelled_documents(
    space: LSASpace, coordinates: pd.DataFrame, entries: tuple[Any, ...], label: Any
) -> _LabelledDocuments:
    rows = unit_rows(rows_in_space(coordinates, space))
    is_labelled = np.array([entry is not None for entry in entries], bool)
    return _LabelledDocuments(coordinates.index, rows, has_class(entries, label)).part(is_labelled)


def _counts_of(space: LSASpace, counts: MatrixLike) -> TextMatrix:
    """The counts over the terms and documents of the space, in its order."""
    m = finite_matrix(counts)
    if not space.docs.isin(m.docs).all():
        raise LsaError("The counts lack documents of the space. Pass those it was fitted on.")
    columns = DocumentIndex.of(space).positions_in(DocumentIndex.of(m), "the counts")
    if not np.array_equal(columns, np.arange(len(m.docs))):
        m = m[:, columns]
    return m.over(space.terms)


def _hold_out(
    documents: _LabelledDocuments, groups: np.ndarray, repeats: np.ndarray, share: Any, seed: int
) -> tuple[_LabelledDocuments, _LabelledDocuments]:
    """The documents to train on, and the ``share`` that is held out. No group is parted."""
    check_positive("held_out", share, most=1, why="Give a share, or a labelled Corpus.")
    docs = DocumentIndex(documents.names)
    labelling = Labelling.of(documents.in_class.tolist(), docs, groups, repeats)
    is_held_out = split_numbers(labelling, share, 0.0, seed) != TRAINING_ONLY
    return documents.part(labelling.trained_on(is_held_out)), documents.part(is_held_out)


def _row_of_new_term(search: _QuerySearch, rows: list[int], word: str) -> int:
    """The row of the term that ``word`` stands for, if it can join the query of these ``rows``."""
    space = search.space
    query = parse_term_or_query(word, space.encoder)
    if len(query.rows) + len(query.unknown) > 1:
        raise LsaError(f"Add one term at a time; {word!r} is several.")
    if query.unknown:
        raise unknown_name("term", word, space.suggest(word))
    if query.reason:
        raise LsaError(query.reason)
    row = int(query.rows[0])
    if row in rows:
        raise LsaError(f"{query.terms[0]!r} is in the query already.")
    if not search.direction([row]).any():
        raise LsaError(f"{word!r} plays no part in this space, so it finds nothing.")
    return row


def _measure_step(search: _QuerySearch, rows: list[int], candidates: pd.DataFrame) -> Step:
    """The step that adds the last of ``rows``, which was chosen among these ``candidates``."""
    space, training, held_out = search.space, search.training, search.held_out
    direction = search.direction(rows)[None]
    cosines = training.cosines(direction)[0]
    retrieved = training.retrieve(cosines)
    retrieval = training.contingency(retrieved)
    held_out_r_precision = None
    if held_out is not None:
        unseen = held_out.retrieve(held_out.cosines(direction)[0])
        held_out_r_precision = _r_precision(held_out.contingency(unseen))
    counts = search.class_doc_freq[rows[-1]], search.doc_freq[rows[-1]]
    occurrence = contingency_of(*counts, training.in_class.sum(), len(training.names))
    if search.p_by_units is not None:
        occurrence = replace(occurrence, p_by_units=float(search.p_by_units[rows[-1]]))
        retrieval = replace(retrieval, p_by_units=search.p_of_retrieval(retrieved))
    documents = {"cosine": cosines[retrieved], "in_class": training.in_class[retrieved]}
    return Step(
        term=space.terms[rows[-1]],
        query=tuple(space.terms[rows]),
        r_precision=_r_precision(retrieval),
        held_out_r_precision=held_out_r_precision,
        retrieval=retrieval,
        occurrence=occurrence,
        point=read_only(_query_point(search, rows)),
        _documents=pd.DataFrame(documents, training.names[retrieved].rename("document")),
        _candidates=candidates,
    )


def _query_point(search: _QuerySearch, rows: list[int]) -> np.ndarray:
    """Where a document with each of these terms once would lie in the space."""
    recipe = search.space.recipe
    count = 1 / len(rows) if recipe.proportions else 1.0
    weights = search.weights[rows] * LOCAL_WEIGHTS[recipe.local](np.array([count]))
    if recipe.unit_length:
        weights = unit_rows(weights[None])[0]
    return weights @ search.space.projection[rows]


def _r_precision(table: Contingency) -> float:
    return table.n11 / (table.n11 + table.n01)
