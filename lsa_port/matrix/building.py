"""R's three ways from text to counts: `textmatrix`, `textvector` and `query`."""

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import LsaError, Message, Setting, listed, warn
from lsa_port.matrix.cells import rows_taken
from lsa_port.matrix.counting import count_terms, drop_counts_outside, within_bounds
from lsa_port.matrix.encoder import Encoder, counts_over, rows_by_spelling
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.progress import Progress, silent
from lsa_port.text.collation import collation_key
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import PathLike, TextFiles
from lsa_port.text.languages import language_name
from lsa_port.text.names import checked_names
from lsa_port.text.term_list import TermListTokenizer
from lsa_port.text.tokenizer import Tokenizer, checked_bounds, word_list


def textmatrix(
    mydir: Corpus | PathLike | Iterable[PathLike],
    stemming: bool = False,
    language: str = "english",
    min_word_length: int | None = 2,
    max_word_length: int | None = None,
    min_doc_freq: int | None = 1,
    max_doc_freq: int | None = None,
    min_glob_freq: int | None = None,
    max_glob_freq: int | None = None,
    stopwords: Iterable[str] | None = None,
    vocabulary: Iterable[str] | None = None,
    phrases: Iterable[str] | None = None,
    remove_xml: bool = False,
    remove_numbers: bool = False,
    *,
    ngrams: int = 1,
    encoding: str | None = None,
    progress: Progress = silent,
) -> TextMatrix:
    """Count the terms in a `Corpus`, a file, a folder, or a list of files and folders.

    Bounds are inclusive, and ``None`` is no bound. As in R, ``*_doc_freq`` bounds a term's count
    within one document, and ``*_glob_freq`` the number of documents that hold it. With a
    ``vocabulary`` the rows are exactly that list. ``phrases`` such as "new york" become one term,
    ``new_york``. ``ngrams=2`` adds every pair of neighbouring terms, and so on.
    """
    if isinstance(stemming, Iterable | os.PathLike):
        raise LsaError(
            "The second argument, stemming, is True or False. Give several files as one list, and "
            "other options by name: textmatrix(source, stemming=True, language='italian')."
        )
    checked_bounds("doc_freq", min_doc_freq, max_doc_freq)
    checked_bounds("glob_freq", min_glob_freq, max_glob_freq)
    tokenizer = Tokenizer(
        language,
        bool(stemming),
        min_word_length,
        max_word_length,
        stopwords if isinstance(stopwords, str) else word_list(stopwords, "stopwords"),
        word_list(phrases, "phrases"),
        bool(remove_xml),
        bool(remove_numbers),
        ngrams,
    )
    if vocabulary is not None:
        vocabulary = word_list(vocabulary, "vocabulary")
        checked_names(vocabulary, len(vocabulary), "vocabulary term")

    texts = mydir.texts if isinstance(mydir, Corpus) else TextFiles(mydir, encoding)
    counts, found = count_terms(texts, len(texts), tokenizer, progress)
    docs = name_index(texts.names() if isinstance(texts, TextFiles) else mydir.names)  # type: ignore[union-attr]
    if docs.empty:
        raise LsaError("The corpus has no documents.")

    has_words = counts.nnz > 0
    drop_counts_outside(counts, min_doc_freq, max_doc_freq)
    docfreq = np.zeros(len(found), np.intp)
    # Unlike bincount, this makes no wider copy of all the indices.
    np.add.at(docfreq, counts.indices, 1)
    kept = np.flatnonzero((docfreq > 0) & within_bounds(docfreq, min_glob_freq, max_glob_freq))
    if vocabulary is None:
        if not len(kept):
            raise LsaError(_why_no_terms(has_words, docfreq))
        order = _in_order_of_appearance(counts, found, kept)
        counts, terms = rows_taken(counts, order), [found[row] for row in order.tolist()]
    else:
        counts, found = rows_taken(counts, kept), [found[row] for row in kept.tolist()]
        terms = list(vocabulary)
        counts = counts_over(counts, found, rows_by_spelling(terms), len(terms))
    counts.sort_indices()

    if len(empty := docs[np.diff(counts.indptr) == 0]):
        warn(f"No term is left in these documents, so their columns are zero: {listed(empty)}.")
    recipe = Recipe(tokenizer, min_doc_freq, max_doc_freq)
    return TextMatrix.adopt(counts, name_index(terms), docs, recipe)


def _in_order_of_appearance(
    counts: sparse.csc_array, found: list[str], rows: np.ndarray
) -> np.ndarray:
    """``rows`` by the first document that holds the term, then in dictionary order."""
    documents = counts.shape[1]
    first = np.full(len(found), documents, np.int32)
    document_of_cell = np.repeat(np.arange(documents, dtype=np.int32), np.diff(counts.indptr))
    np.minimum.at(first, counts.indices, document_of_cell)
    rows = rows[np.argsort(first[rows], kind="stable")]
    edges = [0, *(np.flatnonzero(np.diff(first[rows])) + 1).tolist(), len(rows)]
    keys = [collation_key(found[row]) for row in rows.tolist()]
    # Many small sorts are quicker than one, and let other threads run in between.
    collated = [sorted(range(*span), key=keys.__getitem__) for span in pairwise(edges)]
    return rows[list(chain.from_iterable(collated))]


def _why_no_terms(has_words: bool, docfreq: np.ndarray) -> str:
    if not has_words:
        return "No term is left: the texts are empty, or hold only stop words and too short words."
    if not docfreq.any():
        bounds = Message(Setting("min_doc_freq"), " and ", Setting("max_doc_freq"))
        return Message("No term is left: no count within a document meets ", bounds, ".")
    return Message(
        "No term is left: none meets ",
        Message(Setting("min_glob_freq"), " and ", Setting("max_glob_freq")),
        ", the bounds on the number of documents that hold it. The commonest term is in "
        f"{docfreq.max():,}.",
    )


def textvector(
    file: PathLike | Corpus,
    stemming: bool = False,
    language: str = "english",
    min_word_length: int | None = 2,
    max_word_length: int | None = None,
    min_doc_freq: int | None = 1,
    max_doc_freq: int | None = None,
    stopwords: Iterable[str] | None = None,
    vocabulary: Iterable[str] | None = None,
    phrases: Iterable[str] | None = None,
    remove_xml: bool = False,
    remove_numbers: bool = False,
    *,
    ngrams: int = 1,
    encoding: str | None = None,
) -> pd.DataFrame:
    """The terms of one file as the columns ``docs``, ``terms`` and ``Freq``, commonest first."""
    m = textmatrix(
        file,
        stemming,
        language,
        min_word_length,
        max_word_length,
        min_doc_freq,
        max_doc_freq,
        stopwords=stopwords,
        vocabulary=vocabulary,
        phrases=phrases,
        remove_xml=remove_xml,
        remove_numbers=remove_numbers,
        ngrams=ngrams,
        encoding=encoding,
    )
    if len(m.docs) != 1:
        raise LsaError(f"textvector takes one file, not {len(m.docs):,}. Use textmatrix for more.")
    counts = [(term, int(count)) for term, count in m[:, 0].items() if count]
    counts.sort(key=lambda entry: (-entry[1], collation_key(entry[0])))
    return pd.DataFrame(
        [(m.docs[0], *entry) for entry in counts], columns=["docs", "terms", "Freq"]
    )


def query(
    qtext: str, termlist: Any, stemming: bool = False, language: str | None = None
) -> TextMatrix:
    """The plain counts of ``qtext`` as a terms × 1 matrix. Unknown words are ignored.

    ``termlist`` is a list of terms, or a matrix or space, whose own tokenizer is then used.
    No weighting is applied; `LSASpace.search` does that for you.
    """
    if not isinstance(qtext, str):
        raise LsaError(f"A query is a text, not a {type(qtext).__name__}.")
    recipe = getattr(termlist, "recipe", None)
    if isinstance(recipe, Recipe):
        terms, tokenizer = termlist.terms, recipe.tokenizer
    else:
        names = word_list(termlist.index if np.ndim(termlist) == 2 else termlist, "termlist")
        terms, tokenizer = name_index(checked_names(names, len(names), "term")), None

    if tokenizer is not None:
        if (stemming and not tokenizer.stemming) or (
            stemming and language and language_name(language) != tokenizer.language
        ):
            raise LsaError(
                "These terms were not stemmed in that way, and their own tokenizer is used. "
                "Leave out stemming and language, or pass the terms as a list."
            )
        reader = replace(tokenizer, min_word_length=None, max_word_length=None)
    elif stemming and language is None:
        raise LsaError(
            "Name the language to stem in: query(text, terms, stemming=True, language='english'). "
            "Or pass the matrix itself as termlist, to use its tokenizer."
        )
    else:
        reader = TermListTokenizer.for_terms(terms, bool(stemming), language or "english")
    cells = Encoder(terms, Recipe(reader)).encode([qtext])
    # Letter by letter, as in R, where "ß" stays as it is.
    name = "".join(upper if len(upper := letter.upper()) == 1 else letter for letter in qtext)
    return TextMatrix.adopt(cells, terms, name_index([name]), Recipe(tokenizer))
