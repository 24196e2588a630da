"""tm's ``TermDocumentMatrix`` and ``removeSparseTerms``."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf
from typing import Any

import numpy as np

from lsa_port.errors import LsaError, Setting, listed
from lsa_port.matrix.cells import rows_taken
from lsa_port.matrix.corpus_counts import Source, count_source, warn_of_empty_documents
from lsa_port.matrix.counting import document_frequencies, drop_counts_outside, within_bounds
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix
from lsa_port.progress import Progress, silent
from lsa_port.text.collation import collation_keys
from lsa_port.text.r_packages.tm import TmTokenizer
from lsa_port.text.tokenizer import word_list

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
    draft, found, docs, _ = count_source(texts, tokenizer, progress, encoding)
    cells = draft.in_memory()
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
    m = TextMatrix.adopt(rows_taken(cells, rows[kept]), name_index(terms)[kept], docs, recipe)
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
