"""R's three ways from text to counts: `textmatrix`, `textvector` and `query`."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.matrix.corpus_counts import (
    Source,
    count_source,
    is_pretokenized,
    no_terms_error,
    ordered_matrix,
    warn_of_empty_documents,
)
from lsa_port.matrix.counting import (
    with_counts_within,
    within_bounds,
)
from lsa_port.matrix.encoder import Encoder, as_query_text, rows_by_spelling
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.progress import Progress, silent
from lsa_port.text.bounds import SHORTEST_WORD, checked_bounds
from lsa_port.text.collation import collation_key
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import PathLike
from lsa_port.text.languages import language_name
from lsa_port.text.names import checked_names
from lsa_port.text.sources import corpus_if_pandas
from lsa_port.text.term_list import TermListTokenizer
from lsa_port.text.tokenizer import Tokenizer, word_list


def textmatrix(
    mydir: Source,
    stemming: bool = False,
    language: str | None = None,
    min_word_length: int | None = SHORTEST_WORD,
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
    ngrams: int | tuple[int, int] = 1,
    remove_punctuation: bool = True,
    encoding: str | None = None,
    progress: Progress = silent,
) -> TextMatrix:
    """Count the terms in some texts, as R's ``textmatrix`` does.

    Bounds are inclusive whole numbers, and ``None`` is no bound.

    Parameters
    ----------
    mydir
        A `Corpus`, a Series of texts, a file, a folder, or a list of files and folders. Of a
        DataFrame, the column "text" is taken, or else the only column of texts.
    stemming
        Whether to reduce each word to its stem.
    language
        The language to stem in. The default is English; with another language's stop words it
        must be named.
    min_word_length, max_word_length
        Bounds on the characters of a term. The default does not apply to given tokens.
    min_doc_freq, max_doc_freq
        Bounds on a term's count within one document, as in R.
    min_glob_freq, max_glob_freq
        Bounds on the number of documents that hold a term.
    stopwords
        Words to leave out, in any letter case.
    vocabulary
        The terms to count. The rows are then exactly this list.
    phrases
        Runs of words that become one term: "new york" gives ``new_york``.
    remove_xml
        Whether to take out tags and decode entities.
    remove_numbers
        Whether to leave out words of digits alone.
    ngrams
        The most neighbouring terms to join into one: 2 gives words and pairs. Or the fewest and
        the most: ``(2, 2)`` gives pairs alone.
    remove_punctuation
        If false, each sign is a term.
    encoding
        The encoding of files, if it is not found by itself.
    progress
        Called with the share that is done.

    Returns
    -------
    TextMatrix
        Terms × documents. The first document's terms come first, in dictionary order, and then
        each later document's new ones.

    Examples
    --------
    >>> corpus = lp.Corpus(["Ships sail the sea", "The ship sank"])
    >>> m = lp.textmatrix(corpus, stemming=True, stopwords=["the"])
    >>> m.terms.tolist()
    ['sail', 'sea', 'ship', 'sank']
    >>> m["ship"].tolist()
    [1.0, 1.0]
    """
    if isinstance(stemming, Iterable | os.PathLike):
        raise LsaError(
            "The second argument, stemming, is True or False. Give several files as one list, and "
            "other options by name: textmatrix(source, stemming=True, language='italian')."
        )
    mydir = corpus_if_pandas(mydir)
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
        remove_punctuation=bool(remove_punctuation),
        pretokenized=is_pretokenized(mydir),
    )
    if vocabulary is not None:
        vocabulary = word_list(vocabulary, "vocabulary")
        checked_names(vocabulary, len(vocabulary), "vocabulary term")

    counted = count_source(mydir, tokenizer, progress, encoding)
    bounded = with_counts_within(counted.draft, min_doc_freq, max_doc_freq)
    recipe = Recipe(counted.tokenizer, min_doc_freq, max_doc_freq)
    docfreq, first_docs = bounded.occupancy()
    kept = np.flatnonzero((docfreq > 0) & within_bounds(docfreq, min_glob_freq, max_glob_freq))
    if vocabulary is None:
        if not len(kept):
            raise no_terms_error(bool(counted.draft.occupancy()[0].any()), docfreq, "glob_freq")
        m = ordered_matrix(counted._replace(draft=bounded), kept, first_docs, recipe)
    else:
        terms = list(vocabulary)
        row_of, rows = rows_by_spelling(terms, tokenizer), np.full(len(counted.terms), -1)
        rows[kept] = [row_of.get(counted.terms[row], -1) for row in kept.tolist()]
        cells = bounded.moved(rows, len(terms)).finished()
        m = TextMatrix.adopt(cells, name_index(terms), counted.docs, recipe)
    warn_of_empty_documents(m)
    return m


def textvector(
    file: PathLike | Corpus,
    stemming: bool = False,
    language: str | None = None,
    min_word_length: int | None = SHORTEST_WORD,
    max_word_length: int | None = None,
    min_doc_freq: int | None = 1,
    max_doc_freq: int | None = None,
    stopwords: Iterable[str] | None = None,
    vocabulary: Iterable[str] | None = None,
    phrases: Iterable[str] | None = None,
    remove_xml: bool = False,
    remove_numbers: bool = False,
    *,
    ngrams: int | tuple[int, int] = 1,
    remove_punctuation: bool = True,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Count the terms of one file, as R's ``textvector`` does.

    Parameters
    ----------
    file
        The file, or a `Corpus` of one text.
    stemming
        Whether to reduce each word to its stem.
    language
        The language to stem in. The default is English; with another language's stop words it
        must be named.
    min_word_length, max_word_length
        Bounds on the characters of a term. The default does not apply to given tokens.
    min_doc_freq, max_doc_freq
        Bounds on a term's count within one document, as in R.
    stopwords
        Words to leave out, in any letter case.
    vocabulary
        The terms to count.
    phrases
        Runs of words that become one term: "new york" gives ``new_york``.
    remove_xml
        Whether to take out tags and decode entities.
    remove_numbers
        Whether to leave out words of digits alone.
    ngrams
        The most neighbouring terms to join into one: 2 gives words and pairs. Or the fewest and
        the most: ``(2, 2)`` gives pairs alone.
    remove_punctuation
        If false, each sign is a term.
    encoding
        The encoding of files, if it is not found by itself.

    Returns
    -------
    pandas.DataFrame
        The columns ``docs``, ``terms`` and ``Freq``, commonest first.

    Examples
    --------
    >>> lp.textvector(lp.Corpus(["sea, ship, ship"]))
      docs terms  Freq
    0   d1  ship     2
    1   d1   sea     1
    """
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
        remove_punctuation=remove_punctuation,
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
    """Count the terms of a query, as R's ``query`` does. Unknown words are ignored.

    No weighting is applied; `LSASpace.search` does that for you.

    Parameters
    ----------
    qtext
        The text. It may be a list of tokens if the terms were given so.
    termlist
        A list of terms; or a matrix or a space, whose own tokenizer is then used.
    stemming
        Whether to stem the text, for a list of stems.
    language
        The language to stem in, which must then be named.

    Returns
    -------
    TextMatrix
        Terms × 1. The column's name is the text in capitals.

    Examples
    --------
    >>> lp.query("a ship, a ship", ["ship", "sea"])[:, 0].tolist()
    [2.0, 0.0]
    """
    recipe = getattr(termlist, "recipe", None)
    if isinstance(recipe, Recipe):
        terms, tokenizer = termlist.terms, recipe.tokenizer
    else:
        names = word_list(termlist.index if np.ndim(termlist) == 2 else termlist, "termlist")
        terms, tokenizer = name_index(checked_names(names, len(names), "term")), None

    qtext = as_query_text(qtext, tokenizer)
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
