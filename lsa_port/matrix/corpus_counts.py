"""From a corpus and any tokenizer to a matrix, and the bounds on documents."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from lsa_port.errors import DocumentNames, LsaError, Message, Setting, warn
from lsa_port.matrix.cells import Cells
from lsa_port.matrix.counting import (
    document_frequencies,
    fit_terms,
    within_bounds,
)
from lsa_port.matrix.draft import Draft
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.parts import for_each_column
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.progress import Progress, silent
from lsa_port.text.bounds import checked_bounds
from lsa_port.text.collation import collation_keys
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import PathLike, TextFiles
from lsa_port.text.sources import corpus_if_pandas
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.tokens import Tokens
from lsa_port.text.words.tokenizer import StudyTokenizer

Source: TypeAlias = Corpus | pd.Series | pd.DataFrame | PathLike | Iterable[PathLike]


def count_corpus(corpus: Corpus, tokenizer: Tokenizer, progress: Progress = silent) -> TextMatrix:
    """Count every term that a tokenizer finds in a corpus, with no bound on documents.

    Parameters
    ----------
    corpus
        The texts.
    tokenizer
        How a text becomes terms.
    progress
        Called with the share that is done.

    Returns
    -------
    TextMatrix
        Terms × documents, in the order of `textmatrix`. It may have no rows: `trim_terms` is what
        refuses that, and warns of empty documents. With a `StudyTokenizer` each term is the
        commonest form of its stem, unless the tokenizer already has a form for it. The tokenizer
        in the matrix's ``recipe`` gives new text the same terms.

    Examples
    --------
    >>> lp.count_corpus(lp.Corpus(["ship sea", "sea"]), lp.Tokenizer()).terms.tolist()
    ['sea', 'ship']
    """
    counted = count_source(corpus, tokenizer_for(corpus, tokenizer), progress)
    docfreq, first_docs = counted.draft.occupancy()
    return ordered_matrix(
        counted, np.flatnonzero(docfreq), first_docs, Recipe(counted.tokenizer, 1)
    )


def trim_terms(
    counts: TextMatrix, min_docs: int | None = None, max_docs: int | None = None
) -> TextMatrix:
    """Keep the terms that are in at least and at most so many documents.

    As `textmatrix` does, this refuses to leave no term and warns of documents that have none.

    Parameters
    ----------
    counts
        Terms × documents, as from `count_corpus`.
    min_docs, max_docs
        Inclusive bounds on the number of documents that hold a term. ``None`` is no bound.

    Returns
    -------
    TextMatrix
        The rows that meet the bounds, in their order. A term that is in no document goes too, and
        one that a `StudyTokenizer` is to ``keep`` stays.

    Examples
    --------
    >>> counts = lp.count_corpus(lp.Corpus(["ship sea", "sea"]), lp.Tokenizer())
    >>> lp.trim_terms(counts, min_docs=2).terms.tolist()
    ['sea']
    """
    return trim_within(counts, min_docs, max_docs, "docs")


def trim_within(
    counts: TextMatrix, min_docs: int | None, max_docs: int | None, bound: str
) -> TextMatrix:
    """`trim_terms`, whose errors call the bounds "min_" and "max_" + ``bound``."""
    checked_bounds(bound, min_docs, max_docs)
    docfreq = document_frequencies(counts._held)
    is_kept = within_bounds(docfreq, min_docs, max_docs)
    is_kept = (docfreq > 0) & (is_kept | is_kept_anyway(counts.terms, counts.recipe.tokenizer))
    if not is_kept.any():
        raise no_terms_error(bool(docfreq.any()), docfreq, bound)
    m = counts if is_kept.all() else _with_own_forms(counts[is_kept, :])
    warn_of_empty_documents(m)
    return m


def tokenizer_for(corpus: Corpus, tokenizer: Tokenizer) -> Tokenizer:
    """``tokenizer``, set to keep the tokens of ``corpus`` as given if it has any."""
    if not isinstance(corpus, Corpus) or not isinstance(tokenizer, Tokenizer):
        given = f"{type(corpus).__name__} and {type(tokenizer).__name__}"
        raise LsaError(f"Give a Corpus and a Tokenizer, not {given}.")
    return replace(tokenizer, pretokenized=True) if is_pretokenized(corpus) else tokenizer


def is_kept_anyway(terms: pd.Index, tokenizer: Tokenizer | None) -> np.ndarray:
    """Which of ``terms`` the bounds on documents do not apply to."""
    if isinstance(tokenizer, StudyTokenizer) and tokenizer.keep:
        return terms.isin(tokenizer.kept_terms)
    return np.zeros(len(terms), bool)


def is_pretokenized(source: object) -> bool:
    return isinstance(source, Corpus) and len(source) > 0 and isinstance(source.texts[0], Tokens)


def _with_own_forms(m: TextMatrix) -> TextMatrix:
    """``m`` with the forms of its terms alone."""
    tokenizer = m.recipe.tokenizer
    if not isinstance(tokenizer, StudyTokenizer):
        return m
    tokenizer = replace(tokenizer, forms=tokenizer._forms_for(m.terms.tolist()))
    return m.with_cells(m._held, replace(m.recipe, tokenizer=tokenizer))


class _Counted(NamedTuple):
    """Counts whose rows are in no particular order yet, and may be zero."""

    draft: Draft
    terms: list[str]
    docs: pd.Index
    tokenizer: Tokenizer


def count_source(
    source: Source,
    tokenizer: Tokenizer,
    progress: Progress,
    encoding: str | None = None,
) -> _Counted:
    read = open_texts(source, encoding)
    draft, terms, tokenizer, *_ = fit_terms(texts_in(read), len(read), tokenizer, progress)
    return _Counted(draft, terms, names_in(read), tokenizer)


def open_texts(source: Source, encoding: str | None) -> Corpus | TextFiles:
    source = corpus_if_pandas(source)
    return source if isinstance(source, Corpus) else TextFiles(source, encoding)


def texts_in(source: Corpus | TextFiles) -> Iterable[str]:
    return source.texts if isinstance(source, Corpus) else source


def names_in(source: Corpus | TextFiles) -> pd.Index:
    """Those of files are known only once the texts have been read."""
    docs = name_index(source.names if isinstance(source, Corpus) else source.names())
    if docs.empty:
        raise LsaError("The corpus has no documents.")
    return docs


def ordered_matrix(
    counted: _Counted, rows: np.ndarray, first_docs: np.ndarray, recipe: Recipe
) -> TextMatrix:
    """These ``rows`` of the counts, in the order of R. ``first_docs`` has the first of each row."""
    names = np.array(counted.terms, object)
    order = rows[_in_order_of_appearance(first_docs[rows], names[rows])]
    places = np.full(len(names), -1)
    places[order] = np.arange(len(order))
    cells = counted.draft.moved(places, len(order)).finished()
    return TextMatrix.adopt(cells, name_index(names[order]), counted.docs, recipe)


def warn_of_empty_documents(m: TextMatrix) -> None:
    def terms_in(part: Cells) -> np.ndarray:
        return (
            np.count_nonzero(part, axis=0) if isinstance(part, np.ndarray) else np.diff(part.indptr)
        )

    terms_held = for_each_column(m._held, terms_in)
    if len(empty := m.docs[terms_held == 0]):
        warn(
            "No term is left in these documents, so they match nothing",
            DocumentNames(empty),
            ".",
        )


def _in_order_of_appearance(first: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """The positions of ``terms`` by the ``first`` document of each, then in dictionary order."""
    order = np.argsort(first, kind="stable")
    edges = [0, *(np.flatnonzero(np.diff(first[order])) + 1).tolist(), len(order)]
    keys = collation_keys(terms[order].tolist())
    # Many small sorts are quicker than one, and let other threads run in between.
    collated = [sorted(range(*span), key=keys.__getitem__) for span in pairwise(edges)]
    return order[list(chain.from_iterable(collated))]


def no_terms_error(has_words: bool, docfreq: np.ndarray, bound: str) -> LsaError:
    if not has_words:
        return LsaError(
            "No term is left: the texts are empty, or hold only stop words and too short words."
        )
    if not docfreq.any():
        bounds = Message(Setting("min_doc_freq"), " and ", Setting("max_doc_freq"))
        return LsaError("No term is left: no count within a document meets ", bounds, ".")
    return LsaError(
        "No term is left: none meets ",
        Message(Setting(f"min_{bound}"), " and ", Setting(f"max_{bound}")),
        ", the bounds on the number of documents that hold it. The commonest term is in "
        f"{docfreq.max():,}.",
    )
