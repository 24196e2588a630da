"""A study's rankings of documents and of terms, and the passages that are shown of its hits."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_choice, check_count, check_top, check_words
from lsa_port.core.errors import LsaError, Setting, warn
from lsa_port.core.progress import silent
from lsa_port.linalg import top_n
from lsa_port.linalg.threads import blas_threads
from lsa_port.matrix import Query
from lsa_port.matrix.word_index import word_cosines
from lsa_port.space.cosines import NO_SHARED_WORD
from lsa_port.space.geometry import OUTSIDE, parse_query
from lsa_port.space.hybrid_search import Hybrid
from lsa_port.study.filters import row_mask
from lsa_port.study.queries import Operators, match_operators, read_operators
from lsa_port.study.sources import NO_DATA
from lsa_port.study.stages import Stages
from lsa_port.text import Tokenizer, snippet
from lsa_port.text.corpus import Tokens

_RANKINGS = ("both", "meaning", "words")
_TERMS_OF_A_DOCUMENT = 5
_NO_DOCUMENTS = np.empty(0, np.intp)

# A word seen in a few documents is nearest to everything in them, so from each size of corpus on, a
# neighbour has to be in so many.
_MIN_DOCS_FROM_SIZE = {10: 2, 100: 3, 1000: 5, 10_000: 10}
# So few terms can be judged by eye, and a textbook's example must keep them all.
_TINY_VOCABULARY = 100
_MIN_NEIGHBORS_LEFT = 10

# The part of a long text that is read for a passage, in widths of the passage. It is more than one,
# since runs of white space shrink.
_WIDTHS_BEFORE, _WIDTHS_AFTER = 1, 2
_USES_TRIED = 20
_GAP = re.compile(r"\s")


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


class Request(NamedTuple):
    """A query as it was read, and the mask of the documents that its operators allow."""

    query: Query
    required: tuple[str, ...]
    excluded: tuple[str, ...]
    allowed: np.ndarray


def rankings(stages: Stages) -> tuple[str, ...]:
    """Those that this study can give, with its default first."""
    counts, weighted = stages.counts(silent), stages.weighted(silent)
    if counts is None or weighted is None:
        return ("meaning",)
    if stages.source.corpus is not None:
        return _RANKINGS
    if not stages.has_plain_counts(silent):
        return "meaning", "words"
    # A matrix that is left as it was typed gives the textbook's numbers.
    return _RANKINGS if weighted.recipe.is_weighted else ("meaning", "both", "words")


def check_ranking(stages: Stages, by: str | None) -> str:
    possible = rankings(stages)
    by = check_choice("by", by, _RANKINGS, also=(None,)) or possible[0]
    if by not in possible:
        what = "a matrix whose cells are not counts" if "words" in possible else NO_DATA
        raise LsaError(Setting("by", by), f" cannot apply to {what}.")
    return by


def read_request(stages: Stages, text: str | Query, without: Iterable[str] = ()) -> Request:
    space = stages.space(silent)
    space.geometry.require_documents()
    if isinstance(text, str) and not isinstance(text, Tokens):
        operators = read_operators(text, space.terms)
        query = parse_query(operators.text, space.encoder)
    else:
        operators = Operators("")
        query = parse_query(text, space.encoder)
    required = operators.required
    excluded = (*operators.excluded, *check_words("without", without))
    return Request(query, required, excluded, match_operators(stages, required, excluded))


def score_documents(stages: Stages, request: Request, by: str) -> np.ndarray:
    """What `search` ranks each document by, or -inf for one that it does not list."""
    question = _question_of(stages, request.query)
    return _scores(stages, by, question, request.allowed, lists_all=bool(request.required))


def search(
    stages: Stages, text: str | Query, relevant: Any, without: Iterable[str], listing: Listing
) -> pd.DataFrame:
    query, required, excluded, allowed = read_request(stages, text, without)
    question = _question_of(stages, query)._replace(relevant=stages.rows.positions(relevant))
    hits = _list_hits(stages, question, allowed, listing, lists_all=bool(required))
    hits.attrs |= {
        "unknown": list(query.unknown),
        "ignored": list(query.ignored),
        "required": list(required),
        "excluded": list(excluded),
    }
    if hits.empty:
        hits.attrs["reason"] = _why_no_hit(query, hits.attrs, listing)
        if not isinstance(text, Query):
            warn(f"Nothing found. {hits.attrs['reason']}")
    return hits


def similar_documents(stages: Stages, doc: Any, listing: Listing) -> pd.DataFrame:
    space, weighted = stages.space(silent), stages.weighted(silent)
    at = document_position(stages, doc)
    column = np.empty(0) if weighted is None else weighted[:, at].to_numpy()
    rows = np.flatnonzero(column)
    heaviest = top_n(np.where(column > 0, column, -np.inf), _TERMS_OF_A_DOCUMENT)
    direction = space.geometry.doc_directions.unit(at)
    question = _Question(rows, column[rows], direction, space.terms[heaviest])
    hits = _list_hits(stages, question, np.arange(len(space.docs)) != at, listing)
    if not hits.empty:
        return hits
    if weighted is not None and not len(rows):
        reason = "This document is empty: it has no term that weighs anything."
    elif listing.where is not None:
        reason = "No hit is among the chosen rows."
    elif hits.attrs["by"] == "words" or direction.any():
        reason = "No other document shares a word with this one."
    else:
        reason = f"The {space.k:,} dimensions of the space do not reach this document."
    hits.attrs["reason"] = reason
    return hits


def document_position(stages: Stages, doc: Any) -> int:
    """The position of one document in the space, which must have some."""
    stages.space(silent).geometry.require_documents()
    return stages.rows.position(doc)


def neighbor_min_docs(stages: Stages) -> int:
    """The fewest documents that a term must be in to be listed as a neighbour."""
    doc_freq = stages.doc_freq(silent)
    if doc_freq is None:
        return 1
    documents = len(stages.docs)
    if max(documents, len(doc_freq)) <= _TINY_VOCABULARY or np.count_nonzero(doc_freq > 1) < 2:
        return 1
    by_size = max((n for size, n in _MIN_DOCS_FROM_SIZE.items() if documents >= size), default=1)
    commonest = doc_freq[top_n(doc_freq, _MIN_NEIGHBORS_LEFT)]
    return min(by_size, max(int(commonest[-1]), 2))


def common_terms(stages: Stages, min_docs: int | None = None) -> np.ndarray | slice:
    """The terms in ``min_docs`` or more documents, as ``among`` takes them."""
    least = check_count("min_docs", min_docs, also=(None,)) or neighbor_min_docs(stages)
    if least == 1:
        return slice(None)
    doc_freq = stages.doc_freq(silent)
    if doc_freq is None:
        raise LsaError(Setting("min_docs"), f" cannot apply to {NO_DATA}.")
    return doc_freq >= least


def passage(text: str, terms: Sequence[str], tokenizer: Tokenizer, width: int) -> str:
    """The `snippet` of the part of ``text`` where most of ``terms``, which it holds, seem to be.

    A long text is not split into words from end to end, unless that guess fails.
    """
    if len(text) <= (_WIDTHS_BEFORE + _WIDTHS_AFTER + 1) * width or tokenizer.pretokenized:
        return snippet(text, terms, tokenizer, width).text
    readable = tokenizer.readable(text)
    start, end = _span_around(readable, _likeliest_place(readable.lower(), terms, width), width)
    line, marks = snippet(readable[start:end], terms, tokenizer, width)
    if terms and not marks:
        return snippet(text, terms, tokenizer, width).text
    if start > 0 and not line.startswith("…"):
        line = "…" + line
    if end < len(readable) and not line.endswith("…"):
        line += "…"
    return line


# On products this small, waiting for other threads can cost more than the whole search.
@blas_threads(1)
def _list_hits(
    stages: Stages,
    question: _Question,
    allowed: np.ndarray,
    listing: Listing,
    lists_all: bool = False,
) -> pd.DataFrame:
    weighted = stages.weighted(silent)
    by, top = check_ranking(stages, listing.by), check_top(listing.top)
    width = check_count("snippet_width", listing.snippet_width, also=(None,))
    meaning = _meaning(stages, question)
    scores = _scores(stages, by, question, allowed, lists_all, meaning)
    best = top_n(np.where(row_mask(stages, listing.where), scores, -np.inf), top)
    by_words = np.full(len(best), np.nan)
    if weighted is not None:
        by_words = word_cosines(weighted, question.rows, question.weights, best)
    columns = {
        "score": scores[best],
        "meaning": np.nan_to_num(meaning[best], neginf=0),
        "words": by_words,
        "snippet": _snippets(stages, best, question, width),
    }
    hits = stages.rows.label(pd.DataFrame(columns), best)
    hits.attrs = {"by": by, "terms": list(question.terms), "reason": None, "note": None}
    if weighted is None and listing.by is None:
        hits.attrs["note"] = f"Ranked by meaning alone, since this is {NO_DATA}."
    return hits


def _question_of(stages: Stages, query: Query) -> _Question:
    direction = stages.space(silent).direction_of(query)
    return _Question(query.rows, query.weights, direction, query.terms)


def _meaning(stages: Stages, question: _Question) -> np.ndarray:
    directions = stages.space(silent).geometry.doc_directions
    cosines = directions.cosines(directions.apply_feedback(question.direction, question.relevant))
    return np.where(np.isinf(cosines), cosines, cosines.clip(-1, 1))


def _scores(
    stages: Stages,
    by: str,
    question: _Question,
    allowed: np.ndarray,
    lists_all: bool,
    meaning: np.ndarray | None = None,
) -> np.ndarray:
    """-inf for what is no hit. With ``lists_all``, every ``allowed`` document is one."""
    if by == "words":
        weighted = stages.weighted(silent)
        assert weighted is not None
        scores = word_cosines(weighted, question.rows, question.weights)
        scores[scores == 0] = -np.inf
    else:
        scores = _meaning(stages, question) if meaning is None else meaning
        if by == "both":
            scores = _hybrid_scores(stages, question, scores, allowed)
    if lists_all:
        scores = np.where(np.isinf(scores), 0, scores)
    return np.where(allowed, scores, -np.inf)


def _hybrid_scores(
    stages: Stages, question: _Question, meaning: np.ndarray, allowed: np.ndarray
) -> np.ndarray:
    space, weighted = stages.space(silent), stages.weighted(silent)
    assert weighted is not None
    rows, weights = question.rows, question.weights
    index, overall = stages.word_index(silent), space.encoder.global_weights
    assert index is not None
    # BM25 has its own weight for a term, so the study's is taken out again.
    if overall is not None:
        weights = np.divide(weights, overall[rows], np.ones(len(rows)), where=overall[rows] != 0)
    return Hybrid(space.geometry.doc_directions, index, weighted).scores(
        rows, weights, question.direction, meaning, question.relevant, allowed
    )


def _why_no_hit(query: Query, asked: dict[Any, Any], listing: Listing) -> str:
    """``asked`` is the ``attrs`` of the empty table of hits."""
    if query.reason and not asked["required"]:
        return query.reason
    unmet = [f"holds {each!r}" for each in asked["required"]]
    unmet += [f"lacks {each!r}" for each in asked["excluded"]]
    if listing.where is not None:
        unmet.append("is among the chosen rows")
    if unmet:
        return f"No hit {' and '.join(unmet)}."
    return NO_SHARED_WORD if asked["by"] == "words" else OUTSIDE


def _snippets(
    stages: Stages, documents: np.ndarray, question: _Question, width: int | None
) -> list[str] | None:
    corpus, counts = stages.source.corpus, stages.counts(silent)
    if corpus is None or width is None:
        return None
    assert counts is not None
    tokenizer = stages.space(silent).encoder.tokenizer
    terms = np.array(question.terms, object)
    rows = counts.terms.get_indexer(terms)
    cells = sparse.csc_array(counts[:, documents].cells)
    snippets = []
    for column, document in enumerate(documents):
        # Only the terms that a text holds are looked for in it.
        own_rows = cells.indices[cells.indptr[column] : cells.indptr[column + 1]]
        own_terms = terms[np.isin(rows, own_rows, kind="sort")].tolist()
        snippets.append(passage(corpus.texts[document], own_terms, tokenizer, width))
    return snippets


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


def _span_around(text: str, place: int, width: int) -> tuple[int, int]:
    """The start and end of the part to read, moved to gaps between words."""
    start = max(min(place, len(text) - width) - _WIDTHS_BEFORE * width, 0)
    end = place + _WIDTHS_AFTER * width
    before = _GAP.search(text, start - 1, place) if start else None
    after = _GAP.search(text, end, end + width)
    return before.end() if before else start, after.start() if after else end
