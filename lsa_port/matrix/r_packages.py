"""Counting, trimming and weighting as R's packages tm and quanteda do them.

Their tokenizers are in `lsa_port.text.r_tokenizers`. Unlike `gw_idf`, their tf-idf gives no weight
to a term that is in every document.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import inf
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_between, check_choice, refusal
from lsa_port.core.errors import LsaError, Setting, list_items
from lsa_port.core.progress import Progress
from lsa_port.matrix.building import Source, count_source, warn_of_empty_documents
from lsa_port.matrix.cells import with_data
from lsa_port.matrix.counting import within_bounds
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.storage import document_frequencies
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix
from lsa_port.matrix.weighting import apply_recipe, check_counts
from lsa_port.text.collation import collation_keys
from lsa_port.text.r_tokenizers import QuantedaTokenizer, TmTokenizer
from lsa_port.text.tokenizer import word_list

# The step that each entry of tm's control list stands for, in the order of a SimpleCorpus.
_CONTROL_STEPS = {
    "removePunctuation": "removePunctuation",
    "removeNumbers": "removeNumbers",
    "stopwords": "removeWords",
    "stemming": "stemDocument",
}
_CONTROL = ("tolower", *_CONTROL_STEPS, "wordLengths", "bounds", "dictionary")
_ADVICE_ON_CONTROL = {
    "weighting": " Weight the result, with weight_tfidf, weight_smart or lw_bintf.",
    "tokenize": " Split the texts yourself, and count them with textmatrix(Corpus(token_lists)).",
    "language": " Give language= beside control.",
}
_SCALES = ("count", "prop", "rank", "quantile")


def tm_matrix(
    texts: Source,
    tm_map: Sequence[str | tuple[str, Any]] = (),
    control: Mapping[str, Any] | None = None,
    *,
    corpus: str = "Corpus",
    language: str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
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
    check_choice("corpus", corpus, ("Corpus", "SimpleCorpus", "VCorpus"))
    control = _check_control(control)
    # To stem, tm counts a SimpleCorpus as it does a VCorpus, but keeps its own order of steps.
    is_bytewise = corpus != "VCorpus" and not control.get("stemming")
    shortest, longest = _check_range(control.get("wordLengths", (3, None)), "wordLengths")
    bounds = control.get("bounds", {})
    local_bounds = _check_range(bounds.get("local", (0, None)), "local")
    global_bounds = _check_range(bounds.get("global", (0, None)), "global")
    tokenizer = TmTokenizer(
        language,
        min_word_length=shortest,
        max_word_length=longest,
        steps=tm_map,
        control=_control_steps(control, corpus),
        length_in_bytes=is_bytewise,
    )

    counts = count_source(texts, tokenizer, progress, encoding)
    counts = counts._replace(builder=counts.builder.bound_counts(*local_bounds))
    doc_freq, first_docs = counts.builder.survey_rows()
    row_of = {counts.terms[row]: row for row in np.flatnonzero(doc_freq).tolist()}
    terms = list(dict.fromkeys(word_list(control.get("dictionary", row_of), "dictionary")))
    if is_bytewise:
        # Terms that no document has come last, as they were given.
        used = sorted((first_docs[row_of[term]], term) for term in terms if term in row_of)
        terms = [term for _, term in used] + [term for term in terms if term not in row_of]
    else:
        terms = [term for _, term in sorted(zip(collation_keys(terms), terms, strict=True))]

    # A term of the dictionary that no text has gets the row -1, and so the 0 that is appended.
    rows = np.array([row_of.get(term, -1) for term in terms], int)
    is_kept = within_bounds(np.append(doc_freq, 0)[rows], *global_bounds)
    if not is_kept.any():
        raise LsaError(
            "No term is left: the texts are empty, or no word gets through the steps, the "
            "wordLengths and the bounds."
        )
    m = counts.build(rows[is_kept], name_index(terms)[is_kept], Recipe(tokenizer, *local_bounds))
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
        raise refusal("sparse", sparse, "a share above 0 and below 1")
    doc_freq = m.document_frequencies()
    is_kept = doc_freq > len(m.docs) * (1 - sparse)
    if not is_kept.any():
        raise LsaError(
            f"No term is left: the commonest is in {doc_freq.max(initial=0):,} of "
            f"{len(m.docs):,} documents. Raise ",
            Setting("sparse"),
            ".",
        )
    return _keep_terms(m, is_kept)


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
    return _weight_by_idf(m, bool(normalize), 2)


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
        raise refusal("spec", spec, "a letter each of 'nlabL', 'ntp' and 'ncub'")
    m = check_counts(m)
    counts = sparse.csc_array(m.cells)
    local = _smart_local_weights(counts, spec[0])
    of_term = _smart_term_weights(counts, spec[1])

    def parameter(name: str) -> float:
        value = control.get(name) if isinstance(control, Mapping) else None
        if not isinstance(value, Real) or not np.isfinite(float(value)):
            raise LsaError(Setting("control"), f" needs the number {name!r} for {spec!r}.")
        return float(value)

    length = np.sqrt(_reduce_by_document(np.add, local * local, counts))
    if spec[2] == "n":
        divisor = np.ones_like(length)
    elif spec[2] == "c":
        divisor = length
    elif spec[2] == "u":
        divisor = parameter("slope") * length + (1 - parameter("slope")) * parameter("pivot")
    else:
        characters = counts.data * m.terms.str.len().to_numpy()[counts.indices]
        divisor = _reduce_by_document(np.add, characters, counts) ** parameter("alpha")
    recipe = m.recipe.after_unknown_step(f"weight_smart gave it the weights {spec!r}")
    return m.with_cells(with_data(counts, local * of_term / divisor), recipe)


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
    progress: Progress | None = None,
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
    all_steps = list(QuantedaTokenizer(language, steps=steps).steps)
    if tolower:
        all_steps.append("tokens_tolower")
    tokenizer = QuantedaTokenizer(
        language,
        steps=all_steps,
        remove_punct=bool(remove_punct),
        remove_symbols=bool(remove_symbols),
        remove_numbers=bool(remove_numbers),
        remove_url=bool(remove_url),
        split_hyphens=bool(split_hyphens),
    )
    # Counting numbers the terms by their first use, which is quanteda's order.
    counts = count_source(texts, tokenizer, progress, encoding)
    if not counts.terms:
        raise LsaError("No term is left: the texts are empty, or hold only what is removed.")
    m = counts.build(np.arange(len(counts.terms)), counts.terms, Recipe(tokenizer))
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
    totals = m.sum(axis=1).to_numpy()
    docfreq = m.document_frequencies()
    is_kept = docfreq > 0
    if is_kept.any():
        is_kept &= _within_scale(
            totals, m.sum(), min_termfreq, max_termfreq, termfreq_type, "termfreq"
        )
        is_kept &= _within_scale(
            docfreq, len(m.docs), min_docfreq, max_docfreq, docfreq_type, "docfreq"
        )
    if not is_kept.any():
        raise LsaError(
            f"No term is left: none meets the bounds. The largest total is "
            f"{totals.max(initial=0):,g}, and the commonest term is in "
            f"{docfreq.max(initial=0):,} of {len(m.docs):,} documents."
        )
    return _keep_terms(m, is_kept)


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
    check_choice("scheme_tf", scheme_tf, ("count", "prop"))
    if not isinstance(base, Real) or not 1 < float(base) < np.inf:
        raise refusal("base", base, "a number above 1")
    return _weight_by_idf(m, scheme_tf == "prop", float(base))


def _check_control(control: Any) -> dict[str, Any]:
    """tm's control list, without the entries that are ``None``."""
    if control is None:
        return {}
    if not isinstance(control, Mapping):
        raise LsaError(Setting("control"), " is a dict, such as {'removePunctuation': True}.")
    for name in control:
        if name not in _CONTROL:
            advice = _ADVICE_ON_CONTROL.get(name, "")
            raise LsaError(
                Setting("control"), f" takes {list_items(_CONTROL)}; not {name!r}.{advice}"
            )
    given = {name: value for name, value in control.items() if value is not None}
    bounds = given.get("bounds", {})
    if not isinstance(bounds, Mapping) or set(bounds) - {"local", "global"}:
        example = "{'global': (2, None), 'local': (1, 10)}"
        raise LsaError(f"bounds is a dict such as {example}; not {bounds!r}.", setting="control")
    return given


def _control_steps(control: Mapping[str, Any], corpus: str) -> list[tuple[str, Any]]:
    steps: list[tuple[str, Any]] = []
    if control.get("tolower", True):
        steps.append(("tolower", None))
    # A VCorpus follows the order of the user's list, and a SimpleCorpus its own.
    order = control if corpus == "VCorpus" else _CONTROL_STEPS
    for name in order:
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


def _check_range(ends: Any, name: str) -> tuple[int, int | None]:
    """R's ``c(least, most)``, where the most may be infinite."""
    pair = list(ends) if isinstance(ends, Iterable) else []
    if len(pair) == 2 and all(isinstance(end, int | float | np.number | None) for end in pair):
        least = pair[0] or 0
        most = inf if pair[1] is None else pair[1]
        if 0 <= least <= most and least < inf:
            return int(np.ceil(least)), None if most == inf else int(most)
    raise LsaError(
        f"{name} is the least and the most, such as (2, None); not {ends!r}.", setting="control"
    )


def _within_scale(
    values: np.ndarray, total: float, least: Any, most: Any, scale: str, name: str
) -> np.ndarray:
    """A mask of the values between two bounds, which are given on one of quanteda's scales."""
    check_choice(f"{name}_type", scale, _SCALES)
    limit = 1 if scale in ("prop", "quantile") else inf
    for setting, bound in ((f"min_{name}", least), (f"max_{name}", most)):
        if bound is not None:
            check_between(setting, bound, 0, limit)
    if scale == "rank":
        # The commonest term has the lowest rank, so the bounds change places.
        return within_bounds(pd.Series(-values).rank(method="min").to_numpy(), most, least)

    def as_count(bound: float | None) -> float | None:
        if bound is None or scale == "count":
            return bound
        if scale == "prop":
            return bound * total
        return float(np.quantile(values, bound, method="inverted_cdf"))

    return within_bounds(values, as_count(least), as_count(most))


def _keep_terms(m: TextMatrix, is_kept: np.ndarray) -> TextMatrix:
    kept = m[is_kept, :]
    warn_of_empty_documents(kept)
    return kept


def _weight_by_idf(counts: MatrixLike, proportions: bool, base: float) -> TextMatrix:
    m = check_counts(counts)
    doc_freq = m.document_frequencies()
    rarity = np.divide(len(m.docs), doc_freq, out=np.ones(len(doc_freq)), where=doc_freq > 0)
    weights = pd.Series(np.log2(rarity) / np.log2(base), m.terms)
    recipe = replace(m.recipe, global_weights=weights, proportions=proportions)
    return apply_recipe(m, recipe)


def _smart_local_weights(counts: sparse.csc_array, letter: str) -> np.ndarray:
    """SMART's first factor for each stored cell."""
    tf = counts.data
    if letter == "n":
        return tf
    if letter == "l":
        return 1 + np.log2(tf)
    if letter == "a":
        return 0.5 + 0.5 * tf / _reduce_by_document(np.maximum, tf, counts)
    if letter == "b":
        return np.ones_like(tf)
    sizes = np.diff(counts.indptr)
    mean = _reduce_by_document(np.add, tf, counts) / np.repeat(sizes, sizes)
    return (1 + np.log2(tf)) / (1 + np.log2(mean))


def _smart_term_weights(counts: sparse.csc_array, letter: str) -> np.ndarray:
    """SMART's second factor for each stored cell."""
    if letter == "n":
        return np.ones(counts.nnz)
    rarity = counts.shape[1] / document_frequencies(counts)[counts.indices]
    return np.log2(rarity if letter == "t" else np.maximum(rarity - 1, 1))


def _reduce_by_document(
    ufunc: np.ufunc, values: np.ndarray, counts: sparse.csc_array
) -> np.ndarray:
    """For each stored cell of ``counts``, the sum or maximum of the ``values`` in its column."""
    sizes = np.diff(counts.indptr)
    is_filled = sizes > 0
    return np.repeat(ufunc.reduceat(values, counts.indptr[:-1][is_filled]), sizes[is_filled])
