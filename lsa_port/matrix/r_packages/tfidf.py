"""tf-idf as tm and quanteda have it, where a term that is in every document weighs nothing."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import LsaError, Setting
from lsa_port.matrix.cells import with_data
from lsa_port.matrix.counting import document_frequencies
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix
from lsa_port.matrix.weighting import plain_counts


def weight_tfidf(m: MatrixLike, normalize: bool = True) -> TextMatrix:
    """Weight counts by ``log2(documents / df)``, as ``weightTfIdf`` does in R's package tm.

    Parameters
    ----------
    m
        Plain counts, terms × documents.
    normalize
        Whether each count is first divided by its document's total in ``m``.

    Returns
    -------
    TextMatrix
        The weighted matrix. It remembers its weights, so that queries and new texts get the same.

    Examples
    --------
    >>> weighted = lp.weight_tfidf(lp.example("ship"))
    >>> weighted["wood", "d4"], weighted.encode("wood wood wood tree")["wood", 0]
    (0.5, 0.75)
    """
    return _weighted(m, bool(normalize), 2)


def weight_smart(
    m: MatrixLike, spec: str = "nnn", control: Mapping[str, float] | None = None
) -> TextMatrix:
    """Weight counts by a SMART scheme, as ``weightSMART`` does in R's package tm.

    As there, a document is measured before the terms get their weights, so "ltc" does not leave it
    at length 1. For that, and for a matrix that can weight new text in the same way, use `weight`.

    Parameters
    ----------
    m
        Plain counts, terms × documents.
    spec
        Three letters. For a count: "n" itself, "l" ``1 + log2``, "a" ``0.5 + 0.5 · count / the
        document's largest``, "b" 1, or "L" as "l" over the same of the document's mean count.
        For a term: "n" 1, "t" ``log2(documents / df)``, or "p" ``log2((documents − df) / df)``
        but at least 0. To divide a document by: "n" 1, "c" its length, "u" ``slope · length +
        (1 − slope) · pivot``, or "b" the characters of its words to the power ``alpha``.
    control
        The "slope" and "pivot", or the "alpha", that the last letter needs.

    Returns
    -------
    TextMatrix
        The weighted matrix. It refuses raw text, so fold new documents in as a matrix.

    Examples
    --------
    >>> round(lp.weight_smart(lp.example("ship"), "ltc")["wood", "d4"], 4)
    0.7071
    """
    if not isinstance(spec, str) or not re.fullmatch("[nlabL][ntp][ncub]", spec):
        raise LsaError(
            Setting("spec"), f" is a letter each of 'nlabL', 'ntp' and 'ncub'; not {spec!r}."
        )
    m = _counts(m)
    counts = sparse.csc_array(m.cells)
    tf, sizes, docfreq = counts.data, np.diff(counts.indptr), document_frequencies(counts)

    def of_document(values: np.ndarray, total: np.ufunc = np.add) -> np.ndarray:
        return np.repeat(total.reduceat(values, counts.indptr[:-1][sizes > 0]), sizes[sizes > 0])

    def given(name: str) -> float:
        value = control.get(name) if isinstance(control, Mapping) else None
        if not isinstance(value, Real) or not np.isfinite(float(value)):
            raise LsaError(Setting("control"), f" needs the number {name!r} for {spec!r}.")
        return float(value)

    local = {
        "n": lambda: tf,
        "l": lambda: 1 + np.log2(tf),
        "a": lambda: 0.5 + 0.5 * tf / of_document(tf, np.maximum),
        "b": lambda: np.ones_like(tf),
        "L": lambda: (1 + np.log2(tf)) / (1 + np.log2(of_document(tf) / np.repeat(sizes, sizes))),
    }[spec[0]]()
    rarity = len(m.docs) / docfreq[counts.indices]
    of_term = {"n": 1, "t": np.log2(rarity), "p": np.log2(np.maximum(rarity - 1, 1))}[spec[1]]
    length = np.sqrt(of_document(local * local))
    divisors: dict[str, Callable[[], np.ndarray | int]] = {
        "n": lambda: 1,
        "c": lambda: length,
        "u": lambda: given("slope") * length + (1 - given("slope")) * given("pivot"),
        "b": lambda: (
            of_document(tf * m.terms.str.len().to_numpy()[counts.indices]) ** given("alpha")
        ),
    }
    recipe = m.recipe.lost(f"weight_smart gave it the weights {spec!r}")
    return m.with_cells(with_data(counts, local * of_term / divisors[spec[2]]()), recipe)


def dfm_tfidf(m: MatrixLike, scheme_tf: str = "count", *, base: float = 10) -> TextMatrix:
    """Weight counts by ``log10(documents / df)``, as R's package quanteda does.

    Parameters
    ----------
    m
        Plain counts, terms × documents.
    scheme_tf
        "count", or "prop" to divide each count by its document's total in ``m``.
    base
        The base of the logarithm.

    Returns
    -------
    TextMatrix
        The weighted matrix. It remembers its weights, so that queries and new texts get the same.

    Examples
    --------
    >>> round(lp.dfm_tfidf(lp.example("ship"))["wood", "d4"], 5)
    0.30103
    """
    if scheme_tf not in ("count", "prop"):
        raise LsaError(Setting("scheme_tf"), f' is "count" or "prop", not {scheme_tf!r}.')
    if not isinstance(base, Real) or not 1 < float(base) < np.inf:
        raise LsaError(Setting("base"), f" is a number above 1, not {base!r}.")
    return _weighted(m, scheme_tf == "prop", float(base))


def _counts(counts: MatrixLike) -> TextMatrix:
    m = plain_counts(counts)
    m.refuse_cells(lambda cells: cells < 0, "Weighting needs counts, which cannot be negative")
    return m


def _weighted(counts: MatrixLike, proportions: bool, base: float) -> TextMatrix:
    m = _counts(counts)
    docfreq = document_frequencies(m.cells)
    rarity = np.divide(len(m.docs), docfreq, out=np.ones(len(docfreq)), where=docfreq > 0)
    weights = pd.Series(np.log2(rarity) / np.log2(base), m.terms)
    recipe = replace(m.recipe, global_weights=weights, proportions=proportions)
    return m.with_cells(Encoder(m.terms, recipe).weighted(m.cells), recipe)
