"""quanteda's ``dfm`` of ``tokens``, and ``dfm_trim``."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import LsaError, Setting, listed
from lsa_port.matrix.corpus_counts import (
    Source,
    names_in,
    open_texts,
    texts_in,
    warn_of_empty_documents,
)
from lsa_port.matrix.counting import document_frequencies, within_bounds
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix
from lsa_port.progress import Progress, checked_progress, silent
from lsa_port.text.numbering import Numbering
from lsa_port.text.r_packages.quanteda import QuantedaTokenizer
from lsa_port.text.tokenizer import Tokenizer

_SCALES = ("count", "prop", "rank", "quantile")
_TEXTS_BETWEEN_REPORTS = 100


def quanteda_matrix(
    texts: Source,
    steps: Sequence[str | tuple[str, Any]] = (),
    *,
    remove_punct: bool = False,
    remove_symbols: bool = False,
    remove_numbers: bool = False,
    remove_url: bool = False,
    split_hyphens: bool = False,
    tolower: bool = True,
    language: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> TextMatrix:
    """Count terms as ``tokens`` and then ``dfm`` do in R's package quanteda.

    Links, e-mail addresses, #tags, @names and hyphenated words are one token each.

    Parameters
    ----------
    texts
        A `Corpus`, a Series or DataFrame of texts, a file, a folder or a list of files.
    steps
        The script's calls between ``tokens`` and ``dfm``, in order: "tokens_tolower",
        ``("tokens_remove", words)`` and "tokens_wordstem". The words match in any letter case, and
        ``*`` and ``?`` in them are wild cards.
    remove_punct, remove_symbols, remove_numbers
        Whether to leave out tokens of these kinds. Words that hold such characters stay whole.
    remove_url
        Whether to leave out links and e-mail addresses.
    split_hyphens
        Whether "well-known" is three tokens.
    tolower
        Whether to put the terms in lower case at the end, as ``dfm`` does.
    language
        The language to stem in. The default is English; with another language's stop words it
        must be named.
    encoding
        The encoding of files, if it is not found by itself.
    progress
        Called with the share that is done.

    Returns
    -------
    TextMatrix
        Terms × documents, which is ``t(dfm)``, with the terms in the order of their first use.
        New text is counted in the same way.

    Examples
    --------
    >>> texts = lp.Corpus(["The well-known ships.", "A ship's 2 sails #sea"])
    >>> steps = ["tokens_tolower", ("tokens_remove", ["the", "a"]), "tokens_wordstem"]
    >>> lp.quanteda_matrix(texts, steps, remove_punct=True).terms.tolist()
    ['well-known', 'ship', '2', 'sail', '#sea']
    """
    given = QuantedaTokenizer(language, steps=steps).steps
    tokenizer = QuantedaTokenizer(
        language,
        steps=[*given, *["tokens_tolower"] * bool(tolower)],
        remove_punct=bool(remove_punct),
        remove_symbols=bool(remove_symbols),
        remove_numbers=bool(remove_numbers),
        remove_url=bool(remove_url),
        split_hyphens=bool(split_hyphens),
    )
    source = open_texts(texts, encoding)
    progress = checked_progress(progress)
    cells, terms = _counts_by_first_use(texts_in(source), len(source), tokenizer, progress)
    docs = names_in(source)
    if terms.empty:
        raise LsaError("No term is left: the texts are empty, or hold only what is removed.")
    m = TextMatrix.adopt(cells, terms, docs, Recipe(tokenizer))
    warn_of_empty_documents(m)
    return m


def dfm_trim(
    m: MatrixLike,
    min_termfreq: float | None = None,
    max_termfreq: float | None = None,
    termfreq_type: str = "count",
    min_docfreq: float | None = None,
    max_docfreq: float | None = None,
    docfreq_type: str = "count",
) -> TextMatrix:
    """Keep the terms that are neither too rare nor too common, as R's package quanteda does.

    Bounds are inclusive, and ``None`` is no bound. A term that is in no document goes too.

    Parameters
    ----------
    m
        Terms × documents.
    min_termfreq, max_termfreq
        Bounds on a term's total count.
    termfreq_type
        What those are: a "count"; a "prop" of all the tokens; a "rank", where 1 is the commonest,
        so that ``min_termfreq=100`` keeps the top 100; or a "quantile" of the terms' totals.
    min_docfreq, max_docfreq
        Bounds on the number of documents that hold a term.
    docfreq_type
        The same choice for those. A "prop" is a share of the documents.

    Returns
    -------
    TextMatrix
        The rows that stay, in their order.

    Examples
    --------
    >>> lp.dfm_trim(lp.example("ship"), min_docfreq=0.3, docfreq_type="prop").terms.tolist()
    ['ship', 'ocean', 'wood', 'tree']
    """
    m = as_matrix(m)
    m.require_finite()
    totals, docfreq = m.cells.sum(axis=1), document_frequencies(m.cells)
    is_kept = docfreq > 0
    if is_kept.any():
        is_kept &= _within(totals, m.sum(), min_termfreq, max_termfreq, termfreq_type, "termfreq")
        is_kept &= _within(docfreq, len(m.docs), min_docfreq, max_docfreq, docfreq_type, "docfreq")
    if not is_kept.any():
        raise LsaError(
            f"No term is left: none meets the bounds. The largest total is "
            f"{totals.max(initial=0):,g}, and the commonest term is in "
            f"{docfreq.max(initial=0):,} of {len(m.docs):,} documents."
        )
    warn_of_empty_documents(kept := m[is_kept, :])
    return kept


def _within(
    values: np.ndarray, whole: float, least: Any, most: Any, scale: str, name: str
) -> np.ndarray:
    if scale not in _SCALES:
        raise LsaError(Setting(f"{name}_type"), f" is one of {listed(_SCALES)}; not {scale!r}.")
    is_share = scale in ("prop", "quantile")
    for end, bound in (("min", least), ("max", most)):
        is_number = isinstance(bound, Real) and 0 <= float(bound) <= (1 if is_share else np.inf)
        if bound is not None and not is_number:
            rule = "a share from 0 to 1" if is_share else "a number of 0 or more"
            raise LsaError(Setting(f"{end}_{name}"), f" is {rule}, or None; not {bound!r}.")
    if scale == "rank":
        return within_bounds(pd.Series(-values).rank(method="min").to_numpy(), most, least)

    def as_count(bound: float | None) -> float | None:
        if bound is None or scale == "count":
            return bound
        if scale == "prop":
            return bound * whole
        return float(np.quantile(values, bound, method="inverted_cdf"))

    return within_bounds(values, as_count(least), as_count(most))


def _counts_by_first_use(
    texts: Iterable[str], total: int, tokenizer: Tokenizer, progress: Progress
) -> tuple[sparse.csc_array, pd.Index]:
    """`count_terms` is quicker, but loses the order of the words within a text."""
    words: defaultdict[str, int] = defaultdict(count().__next__)
    used, times = [np.empty(0, int)], [np.empty(0)]
    for done, text in enumerate(texts):
        if done % _TEXTS_BETWEEN_REPORTS == 0:
            progress("Counting words", done / total)
        counts = Counter(tokenizer.words(text))
        used.append(np.fromiter(map(words.__getitem__, counts), int))
        times.append(np.fromiter(counts.values(), float))
    # The number 0 goes to what is left out.
    terms = Numbering()
    row_of_word = terms.numbers(["", *tokenizer.terms_of(list(words))])[1:]
    ends = np.cumsum(list(map(len, used)))
    content = (np.concatenate(times), row_of_word[np.concatenate(used)], ends)
    cells = sparse.csc_array(content, shape=(len(terms.strings()), len(ends) - 1))
    cells.sum_duplicates()
    progress("Counting words", 1.0)
    return cells[1:, :], name_index(terms.strings()[1:])
