"""Explains a class by a short query that retrieves it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, warn
from lsa_port.learn.checks import finite_matrix, require_positive, require_whole
from lsa_port.learn.cluster.items import rows_in_space
from lsa_port.learn.documents import repeat_groups
from lsa_port.learn.explain.search import LabelledDocuments, QuerySearch
from lsa_port.learn.explain.steps import MOST_TERMS, Explanation
from lsa_port.learn.labelling import Labelling, class_position, has_class, labels_for, own_labels
from lsa_port.learn.select.term_scores import TermStatistics
from lsa_port.learn.validate.splits import TRAINING_ONLY, fold_numbers
from lsa_port.linalg import unit_rows
from lsa_port.matrix.labels import values_by_name
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.corpus import Corpus
from lsa_port.text.tokenizer import word_list


def explain_class(
    space: LSASpace,
    counts: MatrixLike,
    labels: Any,
    label: Any,
    *,
    terms: Iterable[str] = (),
    most_terms: int = MOST_TERMS,
    held_out: Corpus | float | None = None,
    candidates: int = 50,
    seed: int = 0,
    progress: Progress = silent,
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
    if not isinstance(space, LSASpace) or space.docs.empty:
        raise LsaError(
            "explain_class takes a space with documents, its counts, labels and a class."
        )
    require_whole("candidates", candidates)
    # Refuses a space whose weighting is unknown, since a query could not be weighted alike.
    space.read_query("")
    progress("Counting terms", 0.0)
    entries = labels_for(labels, space.docs)
    classes = Labelling.of(entries, space.docs).classes
    label = classes[class_position(label, classes)]
    training, unseen = _labelled_documents(space, space.doc_coordinates(), entries, label), None
    if isinstance(held_out, Corpus):
        answers = tuple(own_labels(held_out))
        unseen = _labelled_documents(
            space, space.project(held_out, progress=progress), answers, label
        )
    elif held_out is not None:
        require_positive("held_out", held_out, most=1, why="Give a share, or a labelled Corpus.")
        repeats = repeat_groups(_counts_of(space, counts))[space.docs.get_indexer(training.names)]
        labelling = Labelling.of(training.in_class.tolist(), training.names, repeats)
        is_held = fold_numbers(labelling, training.names, None, held_out, seed) != TRAINING_ONLY
        training, unseen = training.part(~is_held), training.part(is_held)
    if training.in_class.all():
        raise LsaError(
            f"Every labelled document is in {label!r}, so nothing sets that class apart."
        )
    if unseen is not None and not unseen.in_class.any():
        raise LsaError(
            f"No held-out document is in {label!r}. Hold out more documents, or none.",
            setting="held_out",
        )

    answers_by_name = pd.Series(training.in_class, training.names, dtype=object)
    statistics = TermStatistics(_counts_of(space, counts), answers_by_name.reindex(space.docs))
    class_doc_freq = statistics.of_class(True)[0]
    global_weights = space.recipe.global_weights
    weights = np.ones(len(class_doc_freq))
    if global_weights is not None:
        weights = values_by_name(global_weights, space.terms, "term", "The recipe")
    search = QuerySearch(
        space, label, training, unseen, class_doc_freq, statistics.doc_freq, weights, candidates
    )

    explanation = Explanation(search)
    for term in word_list(terms, "terms"):
        progress("Growing the query", 0.0)
        explanation = explanation.add(term)
    explanation = explanation.grow(most_terms, progress=progress)
    if most_terms and not explanation.steps:
        warn(f"Nothing found. {explanation.reason}")
    return explanation


def _labelled_documents(
    space: LSASpace, coordinates: pd.DataFrame, entries: tuple[Any, ...], label: Any
) -> LabelledDocuments:
    rows, names = rows_in_space(coordinates, space)
    is_labelled = np.array([entry is not None for entry in entries], bool)
    return LabelledDocuments(names, unit_rows(rows), has_class(entries, label)).part(is_labelled)


def _counts_of(space: LSASpace, counts: MatrixLike) -> TextMatrix:
    m = finite_matrix(counts)
    if not m.docs.equals(space.docs):
        if not space.docs.isin(m.docs).all():
            raise LsaError("The counts lack documents of the space. Pass those it was fitted on.")
        m = m[:, space.docs]
    return m.over(space.terms)
