"""tf-idf as tm and quanteda have it, where a term that is in every document weighs nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from math import inf
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, Setting, listed
from lsa_port.core.progress import Progress, check_progress, silent
from lsa_port.matrix.building import (
    Source,
    count_source,
    names_in,
    open_texts,
    texts_in,
    warn_of_empty_documents,
)
from lsa_port.matrix.cells import rows_taken, with_data
from lsa_port.matrix.counting import document_frequencies, drop_counts_outside, within_bounds
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix
from lsa_port.matrix.weighting import plain_counts
from lsa_port.text.collation import collation_keys
from lsa_port.text.numbering import Numbering
from lsa_port.text.r_tokenizers import QuantedaTokenizer, TmTokenizer
from lsa_port.text.tokenizer import Tokenizer, word_list

# GATHERED from matrix.r_packages.tm: tm's ``TermDocumentMatrix`` and ``removeSparseTerms``.


# In the order in which a SimpleCorpus applies them.
_CONTROL_STEPS = {
    "removePunctuation": "removePunctuation",
    "removeNumbers": "removeNumbers",
    "stopwords": "removeWords",
    "stemming": "stemDocument",
}
_CONTROL = ("tolower", *_CONTROL_STEPS, "wordLengths", "bounds", "dictionary")
_ELSEWHERE = {
    "weighting": " Weight the result, with weight_tfidf, weight_smart or lw_bintf.",
    "tokenize": " Split the texts yourself, and count them with textmatrix(Corpus(token_lists)).",
    "language": " Give language= beside control.",
}


def tm_matrix(
    texts: Source,
    tm_map: Sequence[str | tuple[str, Any]] = (),
    control: Mapping[str, Any] | None = None,
    *,
    corpus: str = "Corpus",
    language: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> TextMatrix:
    """Count terms as ``TermDocumentMatrix`` does in R's package tm.

    Words are what stands between spaces, and punctuation stays in them unless it is deleted.

    Parameters
    ----------
    texts
        A `Corpus`, a Series or DataFrame of texts, a file, a folder or a list of files.
    tm_map
        The script's ``tm_map`` calls, in order: "tolower", "removePunctuation", "removeNumbers",
        ``("removeWords", words)``, "stripWhitespace" and "stemDocument". Options go in a pair,
        as in ``("removePunctuation", {"preserve_intra_word_dashes": True})``. A function that calls
        ``gsub`` is ``("gsub", [pattern, replacement])``, both as in R; add "fixed", "perl" or
        "ignore.case" to that list to turn it on.
    control
        The script's ``control`` list, in its order: "tolower", "removePunctuation",
        "removeNumbers", "stopwords" (a list), "stemming", "wordLengths" (by default ``(3, None)``),
        "bounds" (such as ``{"global": (2, None)}``) and "dictionary".
    corpus
        What made the script's corpus: "Corpus" or "SimpleCorpus", or else "VCorpus". They differ
        in the order of the terms, the order of the steps in ``control``, and a word's length.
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
        Terms × documents, with tm's terms in tm's order. New text is counted in the same way.

    Examples
    --------
    >>> texts = lp.Corpus(["The well-known ships.", "A ship's 2 sails"])
    >>> lp.tm_matrix(texts).terms.tolist()
    ['ships.', 'the', 'well-known', 'sails', "ship's"]
    >>> steps = ["tolower", "removePunctuation", ("removeWords", ["the"]), "stemDocument"]
    >>> lp.tm_matrix(texts, steps, corpus="VCorpus").terms.tolist()
    ['sail', 'ship', 'wellknown']
    """
    if corpus not in ("Corpus", "SimpleCorpus", "VCorpus"):
        raise LsaError(
            Setting("corpus"), f' is "Corpus", "SimpleCorpus" or "VCorpus"; not {corpus!r}.'
        )
    control = _checked_control(control)
    # To stem, tm counts a SimpleCorpus as it does a VCorpus, but keeps its own order of steps.
    is_bytewise = corpus != "VCorpus" and not control.get("stemming")
    shortest, longest = _range(control.get("wordLengths", (3, None)), "wordLengths")
    bounds = control.get("bounds", {})
    in_one, in_all = (_range(bounds.get(kind, (0, None)), kind) for kind in ("local", "global"))
    tokenizer = TmTokenizer(
        language,
        min_word_length=shortest,
        max_word_length=longest,
        steps=tm_map,
        control=_control_steps(control, corpus),
        length_in_bytes=is_bytewise,
    )
    builder, found, docs, _, row_index = count_source(texts, tokenizer, progress, encoding)
    cells = builder.build_in_memory()
    drop_counts_outside(cells, *in_one)
    row_of = {found[row]: row for row in np.flatnonzero(document_frequencies(cells)).tolist()}
    wanted = list(dict.fromkeys(word_list(control.get("dictionary", row_of), "dictionary")))
    if is_bytewise:
        by_term = cells.tocsr()
        first = {term: by_term.indices[by_term.indptr[row]] for term, row in row_of.items()}
        terms = sorted(wanted, key=lambda t: (first[t], t) if t in first else (len(docs), ""))
    else:
        terms = [term for _, term in sorted(zip(collation_keys(wanted), wanted, strict=True))]
    rows = np.array([row_of.get(term, -1) for term in terms], int)
    kept = within_bounds(np.append(document_frequencies(cells), 0)[rows], *in_all)
    if not kept.any():
        raise LsaError(
            "No term is left: the texts are empty, or no word gets through the steps, the "
            "wordLengths and the bounds."
        )
    recipe = Recipe(tokenizer, *in_one)
    m = TextMatrix.adopt(
        rows_taken(cells, rows[kept]), name_index(terms)[kept], docs, recipe, row_index
    )
    warn_of_empty_documents(m)
    return m


def remove_sparse_terms(m: MatrixLike, sparse: float) -> TextMatrix:
    """Drop the terms that most documents lack, as ``removeSparseTerms`` does in R's package tm.

    Parameters
    ----------
    m
        Terms × documents.
    sparse
        Between 0 and 1. A term stays if less than this share of its cells is zero.

    Returns
    -------
    TextMatrix
        The rows that stay, in their order.

    Examples
    --------
    >>> lp.remove_sparse_terms(lp.example("ship"), 0.7).terms.tolist()
    ['ship', 'ocean', 'wood', 'tree']
    """
    m = as_matrix(m)
    if not isinstance(sparse, float | np.floating) or not 0 < sparse < 1:
        raise LsaError(Setting("sparse"), f" is a share above 0 and below 1, not {sparse!r}.")
    docfreq = document_frequencies(m.cells)
    is_kept = docfreq > len(m.docs) * (1 - sparse)
    if not is_kept.any():
        raise LsaError(
            f"No term is left: the commonest is in {docfreq.max(initial=0):,} of "
            f"{len(m.docs):,} documents. Raise ",
            Setting("sparse"),
            ".",
        )
    warn_of_empty_documents(kept := m[is_kept, :])
    return kept


def _checked_control(control: Any) -> dict[str, Any]:
    control = {} if control is None else control
    if not isinstance(control, Mapping):
        raise LsaError(Setting("control"), " is a dict, such as {'removePunctuation': True}.")
    for name in control:
        if name not in _CONTROL:
            advice = _ELSEWHERE.get(name, "")
            raise LsaError(Setting("control"), f" takes {listed(_CONTROL)}; not {name!r}.{advice}")
    given = {name: value for name, value in control.items() if value is not None}
    bounds = given.get("bounds", {})
    if not isinstance(bounds, Mapping) or set(bounds) - {"local", "global"}:
        example = "{'global': (2, None), 'local': (1, 10)}"
        raise LsaError(f"bounds is a dict such as {example}; not {bounds!r}.", setting="control")
    return given


def _control_steps(control: Mapping[str, Any], corpus: str) -> list[tuple[str, Any]]:
    steps: list[tuple[str, Any]] = [("tolower", None)] * bool(control.get("tolower", True))
    for name in control if corpus == "VCorpus" else _CONTROL_STEPS:
        value = control.get(name, False)
        if name not in _CONTROL_STEPS or value is False:
            continue
        if isinstance(value, Mapping) and corpus != "VCorpus":
            raise LsaError(
                f"For a SimpleCorpus, tm ignores {name} if it has options. To get its counts, "
                "leave that out; to apply it, make it a tm_map step.",
                setting="control",
            )
        is_switch = value is True and name != "stopwords"
        steps.append((_CONTROL_STEPS[name], None if is_switch else value))
    return steps


def _range(ends: Any, name: str) -> tuple[int, int | None]:
    """R's ``c(least, most)``, where the most may be infinite."""
    pair = list(ends) if isinstance(ends, Iterable) else []
    if len(pair) == 2 and all(isinstance(end, int | float | np.number | None) for end in pair):
        least, most = pair[0] or 0, inf if pair[1] is None else pair[1]
        if 0 <= least <= most and least < inf:
            return int(np.ceil(least)), None if most == inf else int(most)
    raise LsaError(
        f"{name} is the least and the most, such as (2, None); not {ends!r}.", setting="control"
    )


# GATHERED from matrix.r_packages.quanteda: quanteda's ``dfm`` of ``tokens``, and ``dfm_trim``.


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
    progress = check_progress(progress)
    cells, terms = _counts_by_first_use(texts_in(source), len(source), tokenizer, progress)
    docs = names_in(source)
    if terms.empty:
        raise LsaError("No term is left: the texts are empty, or hold only what is removed.")
    m = TextMatrix.adopt(cells, terms, docs, Recipe(tokenizer), source.row_index)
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


# GATHERED from matrix.r_packages.tfidf: tf-idf as tm and quanteda have it, where a term that is
# in every document weighs nothing.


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
