"""A study's rankings of documents and of terms."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, collected_warnings, warn
from lsa_port.matrix import Query
from lsa_port.progress import silent
from lsa_port.space import cosine, match_words, similarity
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


class Searching:
    """The methods of `Study` that rank documents and terms."""

    _stages: Stages

    @property
    def neighbor_min_docs(self) -> int:
        """The fewest documents that a term must be in to be listed by `neighbors`."""
        return neighbor_min_docs(self._stages)

    def search(
        self,
        text: str | Query,
        top: int | None = 10,
        *,
        by: str = "meaning",
        relevant: Iterable[str | int] = (),
        snippet_width: int | None = 160,
    ) -> pd.DataFrame:
        """The documents that best answer a query, best first.

        Parameters
        ----------
        text
            A few words, or a whole document.
        top
            How many, or ``None`` for all.
        by
            Rank by "meaning", the cosine in the space, or by "words", the cosine without LSA.
        relevant
            Documents that are known to be good hits. They pull the query towards them.
        snippet_width
            About how many characters to show of each text, or ``None`` for none.

        Returns
        -------
        pandas.DataFrame
            By document: the ``score`` that ranks it, ``meaning``, ``words`` and ``snippet``. The
            last two are missing where there are no counts or texts. ``attrs`` holds the query's
            ``"terms"``, its ``"unknown"`` words and, if there is no hit, the ``"reason"``.

        Examples
        --------
        >>> hits = lp.Study(lp.example("ship")).search("ship ocean")
        >>> hits.loc["d2", ["meaning", "words"]].astype(float).round(2).tolist()
        [0.97, 0.5]
        """
        return search(self._stages, text, top, by, relevant, snippet_width)

    def similar_documents(
        self,
        doc: str | int,
        top: int | None = 10,
        *,
        by: str = "meaning",
        snippet_width: int | None = 160,
    ) -> pd.DataFrame:
        """The other documents that are most like one.

        Parameters
        ----------
        doc
            Its name or position.
        top, by, snippet_width
            As in `search`.

        Returns
        -------
        pandas.DataFrame
            As from `search`, with the document's heaviest terms as ``attrs["terms"]``.
        """
        return similar(self._stages, doc, top, by, snippet_width)

    def neighbors(
        self, text: str | Query, top: int | None = 10, *, min_docs: int | None = None
    ) -> pd.Series:
        """The terms nearest to a word, or to any text.

        Parameters
        ----------
        text
            A word in any of its forms, or more.
        top
            How many, or ``None`` for all.
        min_docs
            List only terms that are in so many documents. ``None`` is `neighbor_min_docs`, since
            a rare word is nearest to everything in its few documents. 1 lists all.

        Returns
        -------
        pandas.Series
            Cosines by term, best first, with the ``attrs`` of `LSASpace.neighbors`.

        Examples
        --------
        >>> lp.Study(lp.example("ship")).neighbors("boat", top=2).round(2).to_dict()
        {'ocean': 0.92, 'ship': 0.81}
        """
        return self._stages.space(silent).neighbors(
            text, top, among=common_terms(self._stages, min_docs)
        )

    def terms_near(self, doc: str | int, top: int | None = 10) -> pd.Series:
        """The terms nearest to a document, among those that `neighbors` lists.

        Parameters
        ----------
        doc
            Its name or position.
        top
            How many, or ``None`` for all.

        Returns
        -------
        pandas.Series
            Cosines by term, best first.
        """
        return self._stages.space(silent).terms_near(
            doc, top, among=common_terms(self._stages, None)
        )

    def suggest(self, word: str) -> list[str]:
        """What an unknown word may be a misspelling of, among the terms that `neighbors` lists.

        Parameters
        ----------
        word
            As it was typed.

        Returns
        -------
        list of str
            Up to three terms, likeliest first.
        """
        return self._stages.space(silent).suggest(word, among=common_terms(self._stages, None))

    def similarity(self, a: Any, b: Any = None) -> Any:
        """How alike words or texts are in this study's space.

        Parameters
        ----------
        a, b
            As in `lsa_port.similarity`: each a text or a list of them.

        Returns
        -------
        float or pandas.DataFrame
            What that function returns.
        """
        return similarity(self._stages.space(silent), a, b)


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
