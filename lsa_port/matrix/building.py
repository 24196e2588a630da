"""From texts to a matrix of counts.

R's ways are `textmatrix`, `textvector` and `query`. `count_corpus` and `trim_terms` are the two
halves of `textmatrix`, for any tokenizer.
"""

import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, Literal, NamedTuple, TypeAlias, overload

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_bounds, check_count, refusal
from lsa_port.core.errors import DocumentNames, LsaError, Message, Setting, warn
from lsa_port.core.progress import Progress
from lsa_port.matrix.counting import CountBuilder, fit_terms, within_bounds
from lsa_port.matrix.encoder import Encoder, as_query_text, find_terms, rows_by_spelling
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, Texts, as_matrix
from lsa_port.text.collation import collation_key, collation_keys
from lsa_port.text.corpus import (
    Corpus,
    as_corpus,
    check_names,
    corpus_unless_files,
    is_pretokenized,
)
from lsa_port.text.files import PathLike, TextFiles
from lsa_port.text.languages import language_name
from lsa_port.text.tokenized import TokenRanges
from lsa_port.text.tokenizer import (
    SHORTEST_WORD,
    TermListTokenizer,
    Tokenizer,
    tokenizer_for,
    word_list,
)

Source: TypeAlias = (
    Corpus | pd.Series | pd.DataFrame | Mapping[str, Any] | PathLike | Iterable[PathLike]
)


class Sample(NamedTuple):
    """The names drawn and their positions from 0, under R's names for the two."""

    x: list[str]
    ix: list[int]


class SourceCounts(NamedTuple):
    """The counts of some documents, before it is known which rows stay and in what order."""

    builder: CountBuilder
    terms: list[str]
    docs: pd.Index
    row_index: pd.Index | None
    tokenizer: Tokenizer
    text_columns: tuple[Hashable, ...]

    def build(self, rows: np.ndarray, terms: Iterable[str], recipe: Recipe) -> TextMatrix:
        """The matrix of these ``rows``, named by ``terms``. The row -1 is all zero."""
        new_rows = np.full(len(self.terms), -1)
        new_rows[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
        cells = self.builder.move_rows(new_rows, len(rows)).build()
        recipe = replace(recipe, text_columns=self.text_columns)
        return TextMatrix.adopt(cells, name_index(terms), self.docs, recipe, self.row_index)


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
    progress: Progress | None = None,
) -> TextMatrix:
    """Count the terms in some texts, as R's ``textmatrix`` does.

    Bounds are inclusive whole numbers, and ``None`` is no bound.

    Parameters
    ----------
    mydir
        A `Corpus`, a Series or a dict of texts, a file, a folder, or a list of files and folders.
        Of a DataFrame, the column "text" is taken, or else the obvious column of texts.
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
    mydir = corpus_unless_files(mydir)
    check_bounds("doc_freq", min_doc_freq, max_doc_freq)
    check_bounds("glob_freq", min_glob_freq, max_glob_freq)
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
        check_names(vocabulary, len(vocabulary), "vocabulary term")

    counts = count_source(mydir, tokenizer, progress, encoding)
    bounded = counts._replace(builder=counts.builder.bound_counts(min_doc_freq, max_doc_freq))
    recipe = Recipe(counts.tokenizer, min_doc_freq, max_doc_freq)
    doc_freq, first_docs = bounded.builder.survey_rows()
    kept = np.flatnonzero((doc_freq > 0) & within_bounds(doc_freq, min_glob_freq, max_glob_freq))
    if vocabulary is not None:
        m = _build_over_vocabulary(bounded, kept, list(vocabulary), recipe)
    elif len(kept):
        m = _build_in_r_order(bounded, kept, first_docs, recipe)
    else:
        has_words = bool(counts.builder.survey_rows()[0].any())
        raise _no_terms_error(has_words, doc_freq, "glob_freq")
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
        terms = name_index(check_names(names, len(names), "term"))
        tokenizer = None

    qtext = as_query_text(qtext, tokenizer)
    if tokenizer is not None:
        if stemming and not _stems_in(tokenizer, language):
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
    # R makes capitals letter by letter, so "ß" stays as it is.
    name = "".join(letter.upper() if len(letter.upper()) == 1 else letter for letter in qtext)
    return TextMatrix.adopt(cells, terms, name_index([name]), Recipe(tokenizer))


@overload
def sample_textmatrix(
    textmatrix: MatrixLike, samplesize: int, index_return: Literal[False] = ..., *, seed: int = ...
) -> list[str]: ...
@overload
def sample_textmatrix(
    textmatrix: MatrixLike, samplesize: int, index_return: Literal[True], *, seed: int = ...
) -> Sample: ...
def sample_textmatrix(
    textmatrix: MatrixLike, samplesize: int, index_return: bool = False, *, seed: int = 0
) -> list[str] | Sample:
    """Draw document names without replacement.

    Parameters
    ----------
    textmatrix
        Terms × documents.
    samplesize
        How many to draw.
    index_return
        Give their positions too.
    seed
        Another seed gives another sample.

    Returns
    -------
    list of str or Sample
        The names; with ``index_return``, the names as ``x`` and their positions from 0 as ``ix``.

    Examples
    --------
    >>> m = lp.example("ship")
    >>> m[:, lp.sample_textmatrix(m, 4)].shape
    (5, 4)
    """
    docs = as_matrix(textmatrix).docs
    if np.ndim(samplesize) or samplesize not in range(len(docs) + 1):
        raise refusal("samplesize", samplesize, f"a whole number from 0 to {len(docs):,}")
    seed = check_count("seed", seed, least=0)
    positions = np.random.default_rng(seed).choice(len(docs), int(samplesize), replace=False)
    names = docs[positions].tolist()
    return Sample(names, positions.tolist()) if index_return else names


def count_corpus(
    corpus: Texts, tokenizer: Tokenizer, progress: Progress | None = None
) -> TextMatrix:
    """Count every term that a tokenizer finds in a corpus, with no bound on documents.

    Parameters
    ----------
    corpus
        The texts: a `Corpus`, or whatever makes one.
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
    corpus = as_corpus(corpus)
    return count_documents(corpus, tokenizer_for(corpus, tokenizer), progress)


def count_documents(
    corpus: Corpus,
    tokenizer: Tokenizer,
    progress: Progress | None,
    tokens: TokenRanges | None = None,
) -> TextMatrix:
    """`count_corpus`, from the ``tokens`` of the corpus if it has been read already."""
    counts = count_source(corpus, tokenizer, progress, tokens=tokens)
    doc_freq, first_docs = counts.builder.survey_rows()
    recipe = Recipe(counts.tokenizer, min_doc_freq=1)
    return _build_in_r_order(counts, np.flatnonzero(doc_freq), first_docs, recipe)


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
    check_bounds(bound, min_docs, max_docs)
    doc_freq = counts.document_frequencies()
    is_kept = within_bounds(doc_freq, min_docs, max_docs)
    is_kept = (doc_freq > 0) & (is_kept | is_kept_anyway(counts.terms, counts.recipe.tokenizer))
    if not is_kept.any():
        raise _no_terms_error(bool(doc_freq.any()), doc_freq, bound)
    m = counts if is_kept.all() else _with_own_forms(counts[is_kept, :])
    warn_of_empty_documents(m)
    return m


def is_kept_anyway(terms: pd.Index, tokenizer: Tokenizer | None) -> np.ndarray:
    """Which of ``terms`` the bounds on documents do not apply to."""
    if tokenizer is None or not tokenizer.kept_terms:
        return np.zeros(len(terms), bool)
    return terms.isin(tokenizer.kept_terms)


def count_source(
    source: Source,
    tokenizer: Tokenizer,
    progress: Progress | None,
    encoding: str | None = None,
    tokens: TokenRanges | None = None,
) -> SourceCounts:
    """Count the terms of a corpus, a pandas object or some files."""
    source = corpus_unless_files(source)
    documents = source if isinstance(source, Corpus) else TextFiles(source, encoding)
    texts = documents.texts if tokens is None else tokens
    counts = fit_terms(texts, len(documents), tokenizer, progress)
    # Which files hold text, and so their names, is known only once they have been read.
    if not len(documents):
        raise LsaError("The corpus has no documents.")
    docs = name_index(documents.names)
    headings = documents.text_columns if isinstance(documents, Corpus) else ()
    return SourceCounts(
        counts.builder, counts.terms, docs, documents.row_index, counts.tokenizer, headings
    )


def warn_of_empty_documents(m: TextMatrix) -> None:
    empty = m.docs[m.empty_documents()]
    if len(empty):
        warn("No term is left in these documents, so they match nothing", DocumentNames(empty), ".")


def _build_in_r_order(
    counts: SourceCounts, rows: np.ndarray, first_docs: np.ndarray, recipe: Recipe
) -> TextMatrix:
    """The matrix of these ``rows``. ``first_docs`` has the first document of every row."""
    terms = np.array(counts.terms, object)
    order = rows[_order_of_appearance(first_docs[rows], terms[rows])]
    return counts.build(order, terms[order], recipe)


def _build_over_vocabulary(
    counts: SourceCounts, rows: np.ndarray, vocabulary: list[str], recipe: Recipe
) -> TextMatrix:
    """The matrix whose terms are ``vocabulary``, with the counts that these ``rows`` have."""
    found = [counts.terms[row] for row in rows.tolist()]
    positions = find_terms(rows_by_spelling(vocabulary, counts.tokenizer), len(vocabulary), found)
    return counts.build(np.append(rows, -1)[positions], vocabulary, recipe)


def _order_of_appearance(first: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """The positions of ``terms`` by the ``first`` document of each, then in dictionary order."""
    order = np.argsort(first, kind="stable")
    edges = [0, *(np.flatnonzero(np.diff(first[order])) + 1).tolist(), len(order)]
    keys = collation_keys(terms[order].tolist())
    # Many small sorts are quicker than one, and let other threads run in between.
    collated = [sorted(range(*span), key=keys.__getitem__) for span in pairwise(edges)]
    return order[list(chain.from_iterable(collated))]


def _no_terms_error(has_words: bool, doc_freq: np.ndarray, bound: str) -> LsaError:
    if not has_words:
        return LsaError(
            "No term is left: the texts are empty, or hold only stop words and too short words."
        )
    if not doc_freq.any():
        bounds = Message(Setting("min_doc_freq"), " and ", Setting("max_doc_freq"))
        return LsaError("No term is left: no count within a document meets ", bounds, ".")
    return LsaError(
        "No term is left: none meets ",
        Message(Setting(f"min_{bound}"), " and ", Setting(f"max_{bound}")),
        ", the bounds on the number of documents that hold it. The commonest term is in "
        f"{doc_freq.max():,}.",
    )


def _with_own_forms(m: TextMatrix) -> TextMatrix:
    """``m`` with the forms of its terms alone."""
    if m.recipe.tokenizer is None:
        return m
    tokenizer = m.recipe.tokenizer.rules.with_forms_of(m.terms.tolist())
    return m.with_cells(m.storage, replace(m.recipe, tokenizer=tokenizer))


def _stems_in(tokenizer: Tokenizer, language: str | None) -> bool:
    """Whether ``tokenizer`` stems, and does so in ``language`` if one is named."""
    return tokenizer.stemming and (not language or language_name(language) == tokenizer.language)
