"""tf-idf as tm and quanteda have it, where a term that is in every document weighs nothing."""

from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting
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


def _weighted(counts: MatrixLike, proportions: bool, base: float) -> TextMatrix:
    m = plain_counts(counts)
    m.refuse_cells(lambda cells: cells < 0, "Weighting needs counts, which cannot be negative")
    docfreq = document_frequencies(m.cells)
    rarity = np.divide(len(m.docs), docfreq, out=np.ones(len(docfreq)), where=docfreq > 0)
    weights = pd.Series(np.log2(rarity) / np.log2(base), m.terms)
    recipe = replace(m.recipe, global_weights=weights, proportions=proportions)
    return m.with_cells(Encoder(m.terms, recipe).weighted(m.cells), recipe)
