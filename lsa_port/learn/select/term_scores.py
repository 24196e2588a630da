"""How strongly each term goes with each class."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import LsaError, Message, Setting
from lsa_port.learn.checks import finite_matrix, require_copies
from lsa_port.learn.labelling import Labelling, class_position
from lsa_port.learn.select import two_by_two
from lsa_port.learn.select.two_by_two import (
    Contingency,
    chi_square_of,
    contingency_of,
    information_of,
)
from lsa_port.matrix.cells import with_data
from lsa_port.matrix.labels import position_of
from lsa_port.matrix.text_matrix import MatrixLike
from lsa_port.memory import require_floats
from lsa_port.space.lsa_space import LSASpace

STATISTICS = {"chi_square": chi_square_of, "mutual_information": information_of}
BASELINES = ("document_frequency", "occurrences", "tf_idf")


class TermStatistics:
    """The counts, over the labelled documents, from which every score of a term follows."""

    def __init__(self, counts: MatrixLike, labels: Any) -> None:
        if isinstance(counts, LSASpace):
            raise LsaError("Terms are scored on counts. Pass the matrix, not the space.")
        self.matrix = m = finite_matrix(counts)
        m.refuse_cells(lambda cells: cells < 0, "Terms are scored on counts, never negative")
        require_copies(m, 1, "Scoring the terms of")
        self.labelling = labels if isinstance(labels, Labelling) else Labelling.of(labels, m.docs)
        self._cells = sparse.csc_array(self.labelling.columns(m.cells))
        self.presence = with_data(self._cells, np.ones(self._cells.nnz))
        self.total = self._cells.shape[1]
        self.doc_freq = self.presence @ np.ones(self.total)

    @cached_property
    def class_doc_freq(self) -> sparse.csc_array:
        """Terms × classes: the documents of the class that hold the term."""
        return self.labelling.sums(self.presence)

    def scores(self, method: str) -> np.ndarray:
        """Terms × classes, for a name in `STATISTICS` or `BASELINES`."""
        terms, classes = len(self.doc_freq), len(self.labelling.classes)
        require_floats(
            2 * terms * classes,
            f"Scoring {terms:,} terms for {classes:,} classes",
            Message("Leave out rare terms with ", Setting("min_glob_freq"), "."),
        )
        if method in STATISTICS:
            return self.statistic(STATISTICS[method])
        if method == "document_frequency":
            return self.class_doc_freq.toarray()
        return self.labelling.sums(self._cells).toarray() * self._factors(method)[:, None]

    def overall(self, baseline: str) -> np.ndarray:
        """A baseline for each term, whatever the class."""
        if baseline == "document_frequency":
            return self.doc_freq
        return self._cells @ np.ones(self.total) * self._factors(baseline)

    def statistic(self, formula: Callable[..., np.ndarray]) -> np.ndarray:
        # Most terms are absent from most classes, and then only their frequency matters.
        frequencies, which = np.unique(self.doc_freq, return_inverse=True)
        scores = np.empty((len(self.labelling.classes), len(which)))
        class_doc_freq = self.class_doc_freq
        for at, size in enumerate(self.labelling.sizes.astype(float)):
            possible = np.minimum(frequencies, self.total - size)
            formula(0.0, possible, size, self.total).take(which, out=scores[at], mode="clip")
            span = slice(*class_doc_freq.indptr[at : at + 2])
            rows = class_doc_freq.indices[span]
            scores[at, rows] = formula(
                class_doc_freq.data[span], self.doc_freq[rows], size, self.total
            )
        return scores.T

    def table(self, scores: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(scores, self.matrix.terms, self.labelling.classes, copy=False)

    def of_class(self, label: Any) -> tuple[np.ndarray, np.ndarray, int]:
        """Each term's documents and occurrences in one class, and the size of the class."""
        members = self.labelling.members[:, class_position(label, self.labelling.classes)]
        return self.presence @ members, self._cells @ members, int(members.sum())

    @property
    def idf(self) -> np.ndarray:
        return np.log2(self.total / np.maximum(self.doc_freq, 1)) + 1

    def _factors(self, baseline: str) -> np.ndarray:
        return self.idf if baseline == "tf_idf" else np.ones(len(self.doc_freq))


def chi_square(counts: MatrixLike, labels: Any, *, yates: bool = False) -> pd.DataFrame:
    """Score each term for each class by the χ² of their 2×2 table of documents.

    It is as high for a term that avoids a class as for one that marks it: see `term_table`.

    Parameters
    ----------
    counts
        Counts, terms × documents.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    yates
        Whether to apply Yates' correction for continuity.

    Returns
    -------
    pandas.DataFrame
        Terms × classes.

    Examples
    --------
    >>> corpus = lp.Corpus(["the sea", "sea ship", "the tree", "wood"], labels=[1, 1, 0, 0])
    >>> lp.chi_square(lp.textmatrix(corpus), corpus).loc[["sea", "the"], 1].tolist()
    [4.0, 0.0]
    """
    statistics = TermStatistics(counts, labels)
    return statistics.table(statistics.statistic(partial(chi_square_of, yates=yates)))


def mutual_information(counts: MatrixLike, labels: Any) -> pd.DataFrame:
    """Score each term for each class by what its presence tells about the class.

    Parameters
    ----------
    counts
        Counts, terms × documents.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.

    Returns
    -------
    pandas.DataFrame
        Terms × classes, in bits.

    Examples
    --------
    >>> corpus = lp.Corpus(["the sea", "sea ship", "the tree", "wood"], labels=[1, 1, 0, 0])
    >>> lp.mutual_information(lp.textmatrix(corpus), corpus).loc[["sea", "the"], 1].tolist()
    [1.0, 0.0]
    """
    statistics = TermStatistics(counts, labels)
    return statistics.table(statistics.scores("mutual_information"))


def contingency(counts: MatrixLike, labels: Any, term: str, label: Any) -> Contingency:
    """Count the 2×2 table behind the scores of one term for one class.

    Parameters
    ----------
    counts
        Counts, terms × documents.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    term
        A term of ``counts``.
    label
        The class.

    Returns
    -------
    Contingency
        The table and its statistics.
    """
    m = finite_matrix(counts)
    statistics = TermStatistics(m[[position_of(term, m.terms, "term")]], labels)
    (class_doc_freq,), _, size = statistics.of_class(label)
    return contingency_of(class_doc_freq, statistics.doc_freq[0], size, statistics.total)


def term_table(
    counts: MatrixLike, labels: Any, label: Any, *, yates: bool = False, exact: bool | None = None
) -> pd.DataFrame:
    """Give every term's statistics for one class.

    Parameters
    ----------
    counts
        Counts, terms × documents.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    label
        The class.
    yates
        Whether to apply Yates' correction for continuity.
    exact
        Whether ``p_value`` is Fisher's, in place of that of χ². By default it is where
        ``low_expected``, since that of χ² is too small there.

    Returns
    -------
    pandas.DataFrame
        A row for each term, the highest ``chi_square`` first, with its ``mutual_information``.
        ``critical`` is the highest of the usual critical values that χ² exceeds, and ``level`` its
        p, such as 6.63 at .01 or 10.83 at .001. Both are missing where χ² does not reach .1.
        ``document_frequency``, ``occurrences`` and ``tf_idf`` are within the class. ``expected`` is
        the first of them under independence, and ``elsewhere`` the other documents that hold the
        term. ``direction`` is 1 for a term that marks the class and -1 for one that avoids it.
        ``low_expected`` flags an expected count below 5. ``q_value`` is the false discovery rate
        over the class's terms, after Benjamini and Hochberg, and is never below ``p_value``.

    Examples
    --------
    >>> corpus = lp.Corpus(["the sea", "sea ship", "the tree", "wood"], labels=[1, 1, 0, 0])
    >>> lp.term_table(lp.textmatrix(corpus), corpus, 0)["direction"].head(1).to_dict()
    {'sea': -1}
    """
    from scipy.stats import false_discovery_control

    statistics = TermStatistics(counts, labels)
    class_doc_freq, occurrences, size = statistics.of_class(label)
    doc_freq, total = statistics.doc_freq, statistics.total
    statistic = chi_square_of(class_doc_freq, doc_freq, size, total, yates)
    is_low = two_by_two.least_expected(doc_freq, size, total) < two_by_two.LEAST_EXPECTED
    is_exact = is_low if exact is None else np.full(len(is_low), bool(exact))
    p = two_by_two.chi_square_p(statistic)
    p[is_exact] = two_by_two.fisher_p(class_doc_freq[is_exact], doc_freq[is_exact], size, total)
    columns = {
        "chi_square": statistic,
        **two_by_two.highest_exceeded(statistic),
        "mutual_information": information_of(class_doc_freq, doc_freq, size, total),
        "direction": np.sign(class_doc_freq * total - doc_freq * size).astype(int),
        "document_frequency": class_doc_freq.astype(int),
        "expected": doc_freq * size / total,
        "elsewhere": (doc_freq - class_doc_freq).astype(int),
        "occurrences": occurrences,
        "tf_idf": occurrences * statistics.idf,
        "p_value": p,
        "q_value": np.maximum(false_discovery_control(p), p),
        "low_expected": is_low,
    }
    table = pd.DataFrame(columns, statistics.matrix.terms.rename("term"))
    return table.sort_values("chi_square", ascending=False, kind="stable")
