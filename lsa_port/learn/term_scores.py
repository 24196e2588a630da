"""How strongly each term goes with each class: χ², mutual information and Fisher's exact test.

All come from the 2×2 table of documents, with or without the term and in or out of the class
(Manning, Raghavan and Schütze, section 13.5). The formulas take arrays of counts too.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, Message, Quoted, Setting, warn
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import html_view
from lsa_port.learn.design import MIN_UNITS, Design, fisher_exact
from lsa_port.learn.documents import finite_matrix, matrix_row, require_copies
from lsa_port.learn.labels import DocumentIndex, Labelling, Labels, class_position, labels_for
from lsa_port.matrix.cells import with_data
from lsa_port.matrix.text_matrix import MatrixLike
from lsa_port.space.lsa_space import LSASpace

UnitsLike: TypeAlias = Iterable[Any] | Design
"""The unit of each document."""

STATISTICS = ("chi_square", "mutual_information")
BASELINES = ("document_frequency", "occurrences", "tf_idf")

# Below this expected count, the p of χ² is unreliable.
_LEAST_EXPECTED = 5
_LEVELS = (0.1, 0.05, 0.01, 0.005, 0.001)


@dataclass(frozen=True)
class Contingency:
    """Documents counted by whether they hold a term, and whether they are in a class.

    Parameters
    ----------
    n11
        Those that hold the term and are in the class.
    n10
        Those that hold the term and are not in the class.
    n01
        Those that lack the term and are in the class.
    n00
        Those that lack the term and are not in the class.
    p_by_units
        Where the documents are not independent, the p of a test by their units, or NaN if those
        are too few. Both p-values and `critical_values` then go by it.

    Examples
    --------
    >>> lp.Contingency(8, 2, 2, 8).chi_square
    7.2
    >>> lp.Contingency(8, 2, 2, 8).critical_values.loc[[0.01, 0.001]].round(2)
           critical  exceeds
    p
    0.010      6.63     True
    0.001     10.83    False
    """

    n11: int
    n10: int
    n01: int
    n00: int
    p_by_units: float | None = field(default=None, kw_only=True, repr=False, compare=False)

    def __post_init__(self) -> None:
        for name in ("n11", "n10", "n01", "n00"):
            count = getattr(self, name)
            if not isinstance(count, Real) or not 0 <= float(count) < 2**53 or count % 1:
                raise LsaError(Setting(name), f" counts documents, so it cannot be {count!r}.")
            object.__setattr__(self, name, int(float(count)))
        if not self._total:
            raise LsaError("The table holds no documents.")

    @property
    def observed(self) -> pd.DataFrame:
        return _two_by_two([[self.n11, self.n10], [self.n01, self.n00]])

    @property
    def expected(self) -> pd.DataFrame:
        """The counts if the term and the class were independent."""
        _, doc_freq, size, total = self._counts
        return _two_by_two(np.outer([doc_freq, total - doc_freq], [size, total - size]) / total)

    @property
    def chi_square(self) -> float:
        return float(chi_square_of(*self._counts))

    @property
    def yates_chi_square(self) -> float:
        """χ² with Yates' correction for continuity."""
        return float(chi_square_of(*self._counts, yates=True))

    @property
    def p_value(self) -> float:
        """The p of `chi_square`, at one degree of freedom."""
        if self.p_by_units is not None:
            return self.p_by_units
        return float(_chi_square_p(self.chi_square))

    @property
    def critical_values(self) -> pd.DataFrame:
        """For each usual level p, the ``critical`` χ², and whether `chi_square` ``exceeds`` it."""
        critical = critical_values()
        return pd.DataFrame({"critical": critical, "exceeds": self.p_value < critical.index})

    @property
    def fisher_p_value(self) -> float:
        """Fisher's exact two-sided p, which holds where `low_expected` does too."""
        if self.p_by_units is not None:
            return self.p_by_units
        n11, doc_freq, size, total = map(int, self._counts)
        return float(fisher_p(np.array([n11]), np.array([doc_freq]), size, total)[0])

    @property
    def mutual_information(self) -> float:
        """In bits."""
        return float(information_of(*self._counts))

    @property
    def direction(self) -> int:
        """1 if the class holds the term more often than expected, -1 if less often, else 0."""
        excess = self.n11 * self.n00 - self.n10 * self.n01
        if excess == 0:
            return 0
        return 1 if excess > 0 else -1

    @property
    def low_expected(self) -> bool:
        """Whether an expected count is below 5, which makes `p_value` unreliable."""
        _, doc_freq, size, total = self._counts
        return bool(_least_expected(doc_freq, size, total) < _LEAST_EXPECTED)

    def __str__(self) -> str:
        tables = [f"{name}\n{table.to_string()}\n" for name, table in self._tables().items()]
        return "\n".join([*tables, *self._verdict(), self._information()])

    def _repr_html_(self) -> str:
        title = f"Contingency: {self._total:,} documents"
        return html_view(title, self._tables(), *self._verdict(), self._information())

    def _tables(self) -> dict[str, pd.DataFrame]:
        """The observed counts have their totals, from which the expected ones follow."""
        observed = self.observed.assign(total=self.observed.sum(axis=1))
        observed.loc["total"] = observed.sum()
        return {"Observed": observed, "Expected": self.expected}

    def _information(self) -> str:
        return f"Mutual information = {self.mutual_information:.6g} bits."

    def _verdict(self) -> list[str]:
        if self.p_by_units is not None:
            test = f"p = {self.p_by_units:.3g}"
            if np.isnan(self.p_by_units):
                test = "there are too few for a test"
            return [
                f"χ² = {self.chi_square:.2f}. The documents are not all independent, so go by "
                f"their units: {test}."
            ]
        levels = self.critical_values
        critical = ", ".join(f"{value:.2f} at {p:g}" for p, value in levels["critical"].items())
        passed = levels.index[levels["exceeds"]]
        finding = f"significant at {passed[-1]:g}" if len(passed) else "not significant at 0.1"
        lines = [f"χ² = {self.chi_square:.2f}, {finding}. Critical values: {critical}."]
        if self.low_expected:
            lines.append(
                f"An expected count is below {_LEAST_EXPECTED}, so go by Fisher's exact "
                f"p = {self.fisher_p_value:.3g}."
            )
        return lines

    @property
    def _total(self) -> int:
        return self.n11 + self.n10 + self.n01 + self.n00

    @property
    def _counts(self) -> tuple[float, float, float, float]:
        """The counts that `chi_square_of` takes, as floats, since their products are large."""
        n11 = float(self.n11)
        return n11, n11 + self.n10, n11 + self.n01, float(self._total)


def chi_square(counts: MatrixLike, labels: Labels, *, yates: bool = False) -> pd.DataFrame:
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


def mutual_information(counts: MatrixLike, labels: Labels) -> pd.DataFrame:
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


def contingency(
    counts: MatrixLike, labels: Labels, term: str, label: Any, *, units: UnitsLike | None = None
) -> Contingency:
    """Count the 2×2 table behind the scores of one term for one class.

    Parameters
    ----------
    counts
        Counts, terms × documents.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    term
        A term of ``counts``, in any of its forms.
    label
        The class.
    units
        A value for each document, shared by those that are not independent, such as the paragraphs
        of one file. Tests then go by these units.

    Returns
    -------
    Contingency
        The table and its statistics.
    """
    m = finite_matrix(counts)
    statistics = TermStatistics(m[[matrix_row(m, term)]], labels)
    (class_doc_freq,), _, size = statistics.of_class(label)
    table = contingency_of(class_doc_freq, statistics.doc_freq[0], size, statistics.total)
    p = statistics.p_by_units(label, design_of(units, DocumentIndex.of(m)))
    return table if p is None else replace(table, p_by_units=float(p[0]))


def term_table(
    counts: MatrixLike,
    labels: Labels,
    label: Any,
    *,
    yates: bool = False,
    exact: bool | None = None,
    units: UnitsLike | None = None,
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
    units
        A value for each document, shared by those that are not independent, such as the paragraphs
        of one file. Tests then go by these units. With fewer than five of them in or outside the
        class, nothing is tested.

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
    from scipy.special import chdtri
    from scipy.stats import false_discovery_control

    statistics = TermStatistics(counts, labels)
    class_doc_freq, occurrences, size = statistics.of_class(label)
    doc_freq, total = statistics.doc_freq, statistics.total
    statistic = chi_square_of(class_doc_freq, doc_freq, size, total, yates)
    is_low = _least_expected(doc_freq, size, total) < _LEAST_EXPECTED
    is_exact = is_low if exact is None else np.full(len(is_low), bool(exact))
    p = statistics.p_by_units(label, design_of(units, DocumentIndex.of(statistics.matrix)))
    if p is None:
        tested, p = statistic, _chi_square_p(statistic)
        p[is_exact] = fisher_p(class_doc_freq[is_exact], doc_freq[is_exact], size, total)
    else:
        tested = np.fmin(statistic, chdtri(1, np.nan_to_num(p, nan=1.0)))
    q = p
    if np.isnan(p).any():
        warn_of_few_units(label)
    else:
        q = np.maximum(false_discovery_control(p), p)
    columns = {
        "chi_square": statistic,
        **_highest_exceeded(tested),
        "mutual_information": information_of(class_doc_freq, doc_freq, size, total),
        "direction": np.sign(class_doc_freq * total - doc_freq * size).astype(int),
        "document_frequency": class_doc_freq.astype(int),
        "expected": doc_freq * size / total,
        "elsewhere": (doc_freq - class_doc_freq).astype(int),
        "occurrences": occurrences,
        "tf_idf": occurrences * statistics.idf,
        "p_value": p,
        "q_value": q,
        "low_expected": is_low,
    }
    table = pd.DataFrame(columns, statistics.matrix.terms.rename("term"))
    return table.sort_values("chi_square", ascending=False, kind="stable")


def design_of(units: UnitsLike | None, docs: DocumentIndex) -> Design | None:
    """A document whose unit is missing is one of its own."""
    if units is None or isinstance(units, Design):
        return units
    codes = pd.factorize(pd.Series(labels_for(units, docs, "the units"), dtype=object))[0]
    return Design(np.where(codes < 0, -1 - np.arange(len(codes)), codes))


def warn_of_few_units(label: Any) -> None:
    warn(
        "The terms of ",
        Quoted(repr(label)),
        f" are described and not tested: a test needs {MIN_UNITS} independent units, such as "
        "files, both in the class and outside it.",
    )


class TermStatistics:
    """The counts, over the labelled documents, from which every score of a term follows."""

    def __init__(self, counts: MatrixLike, labels: Labels | Labelling | None) -> None:
        if isinstance(counts, LSASpace):
            raise LsaError("Terms are scored on counts. Pass the matrix, not the space.")
        m = finite_matrix(counts)
        m.refuse_cells(lambda cells: cells < 0, "Terms are scored on counts, never negative")
        require_copies(m, 1, "Scoring the terms of")
        if not isinstance(labels, Labelling):
            labels = Labelling.of(labels, DocumentIndex.of(m))
        self.matrix = m
        self.labelling = labels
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
        if method == "chi_square":
            return self.statistic(chi_square_of)
        if method == "mutual_information":
            return self.statistic(information_of)
        if method == "document_frequency":
            return self.class_doc_freq.toarray()
        return self.labelling.sums(self._cells).toarray() * self._factors(method)[:, None]

    def overall(self, baseline: str) -> np.ndarray:
        """A baseline for each term, whatever the class."""
        if baseline == "document_frequency":
            return self.doc_freq
        return self._cells @ np.ones(self.total) * self._factors(baseline)

    def statistic(self, formula: Callable[..., np.ndarray]) -> np.ndarray:
        """Terms × classes, by a ``formula`` that takes the counts that `chi_square_of` takes."""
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

    def p_by_units(self, label: Any, design: Design | None) -> np.ndarray | None:
        """Each term's p for a class: NaN with too few units, and ``None`` if each is a document."""
        if design is None:
            return None
        design = design.take(self.labelling.positions)
        if design.membership.shape[1] == self.total:
            return None
        in_class = self.labelling.members[:, class_position(label, self.labelling.classes)]
        if not design.can_compare(in_class, np.ones(self.total, bool)):
            return np.full(len(self.doc_freq), np.nan)
        p = design.compare(sparse.csr_array(self.presence), np.ones(self.total), in_class)
        # A term that is in all the documents or in none tells nothing.
        return np.nan_to_num(p, nan=1.0).clip(max=1)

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


def contingency_of(n11: Any, doc_freq: Any, size: Any, total: int) -> Contingency:
    """The table of the counts that `chi_square_of` takes."""
    return Contingency(n11, doc_freq - n11, size - n11, total - doc_freq - size + n11)


def chi_square_of(n11: Any, doc_freq: Any, size: Any, total: float, yates: bool = False) -> Any:
    """χ² of ``total`` documents: ``doc_freq`` have the term, ``size`` the class, ``n11`` both."""
    gap = np.abs(n11 * total - doc_freq * size)
    if yates:
        gap = np.maximum(gap - total / 2, 0)
    margins = doc_freq * (total - doc_freq) * (size * (total - size))
    return total * gap * gap / np.where(margins > 0, margins, 1)


def information_of(n11: Any, doc_freq: Any, size: Any, total: float) -> Any:
    """Mutual information in bits, from the counts that `chi_square_of` takes."""
    absent, rest = total - doc_freq, total - size
    bits = 0.0
    for observed, margins in (
        (n11, doc_freq * size),
        (doc_freq - n11, doc_freq * rest),
        (size - n11, absent * size),
        (absent - size + n11, absent * rest),
    ):
        ratio = np.where(observed > 0, observed * total, 1) / np.where(observed > 0, margins, 1)
        bits = bits + observed * np.log2(ratio)
    return np.maximum(bits / total, 0)


def fisher_p(n11: np.ndarray, doc_freq: np.ndarray, size: int, total: int) -> np.ndarray:
    """Fisher's two-sided p for each term, from the margins of its table."""
    elsewhere = doc_freq - n11
    return fisher_exact(np.array([n11, size - n11, elsewhere, total - size - elsewhere]))


def critical_values() -> pd.Series:
    """The χ² of each usual level p, at one degree of freedom. They rise."""
    from scipy.special import erfcinv

    return pd.Series(2 * erfcinv(_LEVELS) ** 2, pd.Index(_LEVELS, name="p"))


def _chi_square_p(statistic: Any) -> Any:
    from scipy.special import erfc

    return erfc(np.sqrt(statistic / 2))


def _highest_exceeded(statistic: np.ndarray) -> dict[str, np.ndarray]:
    """The highest ``critical`` value that each χ² exceeds, and its ``level``; or else NaN."""
    critical = critical_values()
    passed = critical.searchsorted(statistic)
    return {
        "critical": np.append(np.nan, critical)[passed],
        "level": np.append(np.nan, critical.index)[passed],
    }


def _least_expected(doc_freq: Any, size: Any, total: float) -> Any:
    """The smallest count in the table if the term and the class were independent."""
    return np.minimum(doc_freq, total - doc_freq) * np.minimum(size, total - size) / total


def _two_by_two(values: Any) -> pd.DataFrame:
    rows = pd.Index(["present", "absent"], name="term")
    return pd.DataFrame(values, rows, pd.Index(["in class", "elsewhere"], name="document"))
