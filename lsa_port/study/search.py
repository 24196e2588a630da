"""A study's rankings of documents and of terms."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, collected_warnings, warn
from lsa_port.matrix import Query
from lsa_port.progress import silent
from lsa_port.space import cosine, match_words
from lsa_port.space.ranking import checked_top
from lsa_port.study import checks
from lsa_port.study.defaults import NO_DATA
from lsa_port.study.stages import Stages
from lsa_port.text import snippet

RANKINGS = ("meaning", "words")

# In a large corpus, a word seen in a few documents is nearest to everything in them.
_DOCUMENTS_PER_USE = 1000
_MOST_USES_ASKED = 10
_TERMS_OF_A_DOCUMENT = 5


def search(
    stages: Stages,
    text: str | Query,
    top: int | None,
    by: str,
    relevant: Iterable[str | int],
    snippet_width: int | None,
) -> pd.DataFrame:
    space, weighted = stages.space(silent), stages.weighted(silent)
    _require_ranking(stages, by)
    query = text if isinstance(text, Query) else space.read_query(text)
    meaning = space.search(query, top if by == "meaning" else None, relevant=relevant)
    words = None if weighted is None else match_words(weighted, query, None)
    hits = _table(stages, meaning, words, by, top, query.terms, snippet_width)
    hits.attrs["unknown"] = list(query.unknown)
    if hits.attrs["reason"] and not isinstance(text, Query):
        warn(f"Nothing found. {hits.attrs['reason']}")
    return hits


def similar(
    stages: Stages, doc: str | int, top: int | None, by: str, snippet_width: int | None
) -> pd.DataFrame:
    space, weighted = stages.space(silent), stages.weighted(silent)
    _require_ranking(stages, by)
    meaning = space.similar_documents(doc, top if by == "meaning" else None)
    meaning.attrs["reason"] = "This document has no place in the space."
    if weighted is None:
        return _table(stages, meaning, None, by, top, (), snippet_width)
    column = weighted[:, doc]
    with collected_warnings():
        cosines = cosine(weighted[:, [doc]], weighted).drop(column.name)
    words = cosines[cosines > 0].sort_values(ascending=False, kind="stable")
    words.attrs["reason"] = "No other document shares a word with this one."
    terms = tuple(column[column > 0].nlargest(_TERMS_OF_A_DOCUMENT).index)
    return _table(stages, meaning, words, by, top, terms, snippet_width)


def neighbor_min_docs(stages: Stages) -> int:
    """The fewest documents that a term must be in to be listed as a neighbour."""
    if (doc_freq := stages.doc_freq(silent)) is None:
        return 1
    least = min(len(stages.space(silent).docs) // _DOCUMENTS_PER_USE + 1, _MOST_USES_ASKED)
    return least if np.median(doc_freq) < least <= doc_freq.max() else 1


def common_terms(stages: Stages, min_docs: int | None) -> np.ndarray | slice:
    """The terms in ``min_docs`` or more documents, as ``among`` takes them."""
    least = checks.checked("min_docs", min_docs, checks.count, None) or neighbor_min_docs(stages)
    if least == 1:
        return slice(None)
    if (doc_freq := stages.doc_freq(silent)) is None:
        raise LsaError(Setting("min_docs"), f" cannot apply to {NO_DATA}.")
    return doc_freq >= least


def _require_ranking(stages: Stages, by: str) -> None:
    checks.checked("by", by, checks.one_of(RANKINGS))
    if by == "words" and stages.weighted(silent) is None:
        raise LsaError(Setting("by", by), f" cannot apply to {NO_DATA}.")


def _table(
    stages: Stages,
    meaning: pd.Series,
    words: pd.Series | None,
    by: str,
    top: int | None,
    terms: Sequence[str],
    snippet_width: int | None,
) -> pd.DataFrame:
    ranking = words if by == "words" and words is not None else meaning
    best = ranking.iloc[: checked_top(top)]
    corpus, tokenizer = stages.source.corpus, stages.space(silent).encoder.tokenizer
    snippets = None
    width = checks.checked("snippet_width", snippet_width, checks.count, None)
    if width and corpus is not None:
        texts = map(corpus.text, best.index)
        snippets = [snippet(text, terms, tokenizer, width).text for text in texts]
    columns = {
        "score": best.to_numpy(),
        "meaning": meaning.reindex(best.index, fill_value=0.0).to_numpy(),
        "words": np.nan if words is None else words.reindex(best.index, fill_value=0.0).to_numpy(),
        "snippet": snippets,
    }
    hits = pd.DataFrame(columns, best.index.rename("document"))
    hits.attrs = {"terms": list(terms), "reason": None if len(hits) else ranking.attrs["reason"]}
    return hits
