"""A study's rankings of documents and of terms."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import (
    check_choice,
    check_count,
    check_words,
)
from lsa_port.core.errors import LsaError, Setting, warn
from lsa_port.core.progress import silent
from lsa_port.linalg import top_n
from lsa_port.linalg.threads import blas_threads
from lsa_port.matrix import Query
from lsa_port.matrix.cells import columns_taken, whole
from lsa_port.matrix.labels import positions_of
from lsa_port.space.cosines import NO_SHARED_WORD, word_cosines
from lsa_port.space.hybrid_search import Hybrid
from lsa_port.space.ranking import OUTSIDE, checked_top, understood
from lsa_port.study.filters import pick_rows
from lsa_port.study.queries import Operators, documents_meeting, read_operators
from lsa_port.study.sources import NO_DATA
from lsa_port.study.stages import Stages
from lsa_port.text import Tokenizer, snippet
from lsa_port.text.corpus import Tokens

# GATHERED from study.search.passages: Snippets of long texts, without splitting each text into
# words from end to end.


# In widths of a snippet, since runs of white space shrink to one.
_BEFORE, _AFTER = 1, 2
_USES_TRIED = 20
_GAP = re.compile(r"\s")


def passage(text: str, terms: Sequence[str], tokenizer: Tokenizer, width: int) -> str:
    """The `snippet` of the part of ``text`` where most of ``terms``, which it holds, seem to be."""
    if len(text) > (_BEFORE + _AFTER + 1) * width and not tokenizer.pretokenized:
        readable = tokenizer.readable(text)
        anchor = _likeliest_place(readable.lower(), terms, width)
        start = max(min(anchor, len(readable) - width) - _BEFORE * width, 0)
        end = anchor + _AFTER * width
        if start and (gap := _GAP.search(readable, start - 1, anchor)):
            start = gap.end()
        if gap := _GAP.search(readable, end, end + width):
            end = gap.start()
        line, marks = snippet(readable[start:end], terms, tokenizer, width)
        if marks or not terms:
            line = "…" * (start > 0 and not line.startswith("…")) + line
            return line + "…" * (end < len(readable) and not line.endswith("…"))
    return snippet(text, terms, tokenizer, width).text


def _likeliest_place(text: str, terms: Sequence[str], width: int) -> int:
    """A guess from the first letters of each term, which most of its forms share."""
    uses = []
    for term in terms[:_USES_TRIED]:
        opening = re.escape(term.lower().partition("_")[0][: max(len(term) - 2, 4)])
        found = re.finditer(rf"{opening}(?<![a-z]{opening})", text)
        uses += [(match.start(), term) for match in islice(found, _USES_TRIED)]
    uses.sort()

    def terms_from(first: int) -> int:
        return len({term for _, term in uses[first : bisect(uses, (uses[first][0] + width,))]})

    return uses[max(range(len(uses)), key=terms_from)][0] if uses else 0


# GATHERED from study.search.hits: Ranks a study's documents for a query or for another document,
# and makes the table of hits.


RANKINGS = ("both", "meaning", "words")
_TERMS_OF_A_DOCUMENT = 5
_NO_DOCUMENTS = np.empty(0, np.intp)


class Listing(NamedTuple):
    """The arguments that say which hits to list, and how."""

    top: int | None
    by: str | None
    where: Any
    snippet_width: int | None


class _Question(NamedTuple):
    """A query or a document: its ``weights`` in some ``rows``, and its place in the space."""

    rows: np.ndarray
    weights: np.ndarray
    direction: np.ndarray
    terms: Sequence[str]
    relevant: np.ndarray = _NO_DOCUMENTS


def rankings(stages: Stages) -> tuple[str, ...]:
    """Those that this study can give, with its default first."""
    counts, weighted = stages.counts(silent), stages.weighted(silent)
    if counts is None or weighted is None:
        return ("meaning",)
    if stages.source.corpus is not None:
        return RANKINGS
    if not stages.has_plain_counts(silent):
        return "meaning", "words"
    # A matrix that is left as it was typed gives the textbook's numbers.
    return RANKINGS if weighted.recipe.is_weighted else ("meaning", "both", "words")


def search(
    stages: Stages,
    text: str | Query,
    relevant: Iterable[str | int],
    without: Iterable[str],
    listing: Listing,
) -> pd.DataFrame:
    space = stages.space(silent)
    space._require_documents()
    is_typed = isinstance(text, str) and not isinstance(text, Tokens)
    operators = read_operators(str(text), space.terms) if is_typed else Operators("")
    query = understood(operators.text if is_typed else text, space.encoder)
    required = operators.required
    excluded = (*operators.excluded, *check_words("without", without))
    marked = positions_of(relevant, space.docs, "document")
    question = _Question(query.rows, query.weights, space.direction_of(query), query.terms, marked)
    allowed = documents_meeting(stages, required, excluded)
    hits = _hits(stages, question, allowed, listing, lists_all=bool(required))
    hits.attrs |= {
        "unknown": list(query.unknown),
        "ignored": list(query.ignored),
        "required": list(required),
        "excluded": list(excluded),
    }
    if hits.empty:
        unmet = [f"holds {each!r}" for each in required] + [f"lacks {each!r}" for each in excluded]
        unmet += ["is among the chosen rows"] * (listing.where is not None)
        fallback = NO_SHARED_WORD if hits.attrs["by"] == "words" else OUTSIDE
        fallback = f"No hit {' and '.join(unmet)}." if unmet else fallback
        hits.attrs["reason"] = fallback if required else query.reason or fallback
        if not isinstance(text, Query):
            warn(f"Nothing found. {hits.attrs['reason']}")
    return hits


def similar(stages: Stages, doc: str | int, listing: Listing) -> pd.DataFrame:
    space, weighted = stages.space(silent), stages.weighted(silent)
    at = space._doc_position(doc)
    column = np.empty(0) if weighted is None else weighted[:, at].to_numpy()
    rows = np.flatnonzero(column)
    heaviest = top_n(np.where(column > 0, column, -np.inf), _TERMS_OF_A_DOCUMENT)
    question = _Question(rows, column[rows], space._doc_directions.unit(at), space.terms[heaviest])
    hits = _hits(stages, question, np.arange(len(space.docs)) != at, listing)
    if hits.empty:
        hits.attrs["reason"] = (
            "This document is empty: it has no term that weighs anything."
            if weighted is not None and not len(rows)
            else "No hit is among the chosen rows."
            if listing.where is not None
            else "No other document shares a word with this one."
            if hits.attrs["by"] == "words" or question.direction.any()
            else f"The {space.k:,} dimensions of the space do not reach this document."
        )
    return hits


# On products this small, waiting for other threads can cost more than the whole search.
@blas_threads(1)
def _hits(
    stages: Stages,
    question: _Question,
    allowed: np.ndarray,
    listing: Listing,
    lists_all: bool = False,
) -> pd.DataFrame:
    """With ``lists_all``, an ``allowed`` document is a hit even if it has no score."""
    space, weighted = stages.space(silent), stages.weighted(silent)
    by, top = _checked_ranking(stages, listing.by), checked_top(listing.top)
    width = check_count("snippet_width", listing.snippet_width, also=(None,))
    directions = space._doc_directions
    meaning = directions.cosines(directions.pulled(question.direction, question.relevant))
    meaning = np.where(np.isinf(meaning), meaning, meaning.clip(-1, 1))
    scores = meaning.copy() if by == "meaning" else _scores(stages, by, question, meaning, allowed)
    if lists_all:
        scores[np.isinf(scores)] = 0
    if listing.where is not None:
        is_picked = np.zeros(len(space.docs), bool)
        is_picked[pick_rows(stages, listing.where)] = True
        allowed = allowed & is_picked
    best = top_n(np.where(allowed, scores, -np.inf), top)
    columns = {
        "score": scores[best],
        "meaning": np.nan_to_num(meaning[best], neginf=0),
        "words": np.nan
        if weighted is None
        else word_cosines(weighted, question.rows, question.weights, best),
        "snippet": _snippets(stages, best, question, width),
    }
    hits = pd.DataFrame(columns, space.docs[best].rename("document"))
    hits.attrs = {"by": by, "terms": list(question.terms), "reason": None, "note": None}
    if weighted is None and listing.by is None:
        hits.attrs["note"] = f"Ranked by meaning alone, since this is {NO_DATA}."
    return hits


def _scores(
    stages: Stages, by: str, question: _Question, meaning: np.ndarray, allowed: np.ndarray
) -> np.ndarray:
    space, weighted = stages.space(silent), stages.weighted(silent)
    assert weighted is not None
    rows, weights = question.rows, question.weights
    if by == "words":
        cosines = word_cosines(weighted, rows, weights)
        return np.where(cosines == 0, -np.inf, cosines)
    index, overall = stages.word_index(silent), space.encoder._global_weights
    assert index is not None
    # BM25 has its own weight for a term, so the study's is taken out again.
    if overall is not None:
        weights = np.divide(weights, overall[rows], np.ones(len(rows)), where=overall[rows] != 0)
    return Hybrid(space._doc_directions, index, weighted._held).scores(
        rows, weights, question.direction, meaning, question.relevant, allowed
    )


def _checked_ranking(stages: Stages, by: str | None) -> str:
    possible = rankings(stages)
    by = check_choice("by", by, RANKINGS, also=(None,)) or possible[0]
    if by not in possible:
        what = "a matrix whose cells are not counts" if "words" in possible else NO_DATA
        raise LsaError(Setting("by", by), f" cannot apply to {what}.")
    return by


def _snippets(
    stages: Stages, documents: np.ndarray, question: _Question, width: int | None
) -> list[str] | None:
    corpus, space = stages.source.corpus, stages.space(silent)
    if corpus is None or width is None:
        return None
    terms, counts = np.array(question.terms, object), stages.counts(silent)
    assert counts is not None
    # Only the terms that a text holds are looked for in it.
    rows = counts.terms.get_indexer(terms)
    cells = sparse.csc_array(whole(columns_taken(counts._held, documents)))
    held = (
        terms[np.isin(rows, own, kind="sort")]
        for own in np.split(cells.indices, cells.indptr[1:-1])
    )
    return [
        passage(corpus.texts[at], own.tolist(), space.encoder.tokenizer, width)
        for at, own in zip(documents, held, strict=False)
    ]


# GATHERED from study.search.searching: A study's rankings of documents and of terms.


# A word seen in a few documents is nearest to everything in them.
_MIN_DOCS_FROM_SIZE = {10: 2, 100: 3, 1000: 5, 10_000: 10}
# So few terms can be judged by eye, and a textbook's example must keep them all.
_TINY_VOCABULARY = 100
_TERMS_TO_LEAVE = 10


def neighbor_min_docs(stages: Stages) -> int:
    """The fewest documents that a term must be in to be listed as a neighbour."""
    if (doc_freq := stages.doc_freq(silent)) is None:
        return 1
    documents = len(stages.space(silent).docs)
    if max(documents, len(doc_freq)) <= _TINY_VOCABULARY or np.count_nonzero(doc_freq > 1) < 2:
        return 1
    by_size = max((n for size, n in _MIN_DOCS_FROM_SIZE.items() if documents >= size), default=1)
    commonest = doc_freq[top_n(doc_freq, _TERMS_TO_LEAVE)]
    return min(by_size, max(int(commonest[-1]), 2))


def common_terms(stages: Stages, min_docs: int | None) -> np.ndarray | slice:
    """The terms in ``min_docs`` or more documents, as ``among`` takes them."""
    least = check_count("min_docs", min_docs, also=(None,)) or neighbor_min_docs(stages)
    if least == 1:
        return slice(None)
    if (doc_freq := stages.doc_freq(silent)) is None:
        raise LsaError(Setting("min_docs"), f" cannot apply to {NO_DATA}.")
    return doc_freq >= least
