"""Keeps the last ``folded`` documents of a source out of a fit, and puts them in after it."""

from typing import Any, TypeVar

import numpy as np
import pandas as pd

from lsa_port.matrix import TextMatrix
from lsa_port.matrix.conforming import conformed
from lsa_port.matrix.labels import name_index
from lsa_port.progress import Progress
from lsa_port.study.sources import Source
from lsa_port.text import Corpus

_Documents = TypeVar("_Documents", Corpus, TextMatrix)


def fitted_part(documents: _Documents, folded: int) -> _Documents:
    if not folded:
        return documents
    return _part(documents, slice(-folded))


def fitted_terms(m: TextMatrix, folded: int) -> TextMatrix:
    """``m`` without the terms that came with the folded-in documents."""
    if not folded:
        return m
    is_later = ((m[:, :-folded] != 0).sum(axis=1) == 0) & ((m != 0).sum(axis=1) > 0)
    return m[~is_later.to_numpy(), :]


def with_folded(m: TextMatrix, source: Source, folded: int, progress: Progress) -> TextMatrix:
    """``m`` and then the source's last documents, with its terms and its weights."""
    if not folded:
        return m
    later = _part(source.corpus or source.matrix, slice(-folded, None))
    new = conformed(later, m.encoder, progress)
    return m.join(TextMatrix.adopt(new._held, m.terms, new.docs, m.recipe))


def as_fitted(terms: pd.DataFrame, counts: TextMatrix) -> pd.DataFrame:
    """A table of the terms of all the texts, with the names and the bounds of the fitted ones."""
    is_word = terms["left_out"].isin(["", "too rare", "too common"]).to_numpy()
    names = terms.index.tolist()
    # With more texts, another form of a word may be the commonest.
    for row in np.flatnonzero(is_word & ~terms.index.isin(counts.terms)).tolist():
        query = counts.encoder.read(names[row])
        if len(query.terms) == 1 and not query.unknown and query.terms[0] not in terms.index:
            names[row] = query.terms[0]
    terms = terms.set_axis(name_index(names).rename("term"))
    reasons = terms["left_out"].replace("", "new since the fit")
    return terms.assign(left_out=reasons.mask(is_word & terms.index.isin(counts.terms), ""))


def _part(documents: Any, which: slice) -> Any:
    return documents.subset(which) if isinstance(documents, Corpus) else documents[:, which]
