"""A study's rankings of documents and of terms."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting
from lsa_port.linalg import top_n
from lsa_port.matrix import Query
from lsa_port.progress import silent
from lsa_port.space import similarity
from lsa_port.study import checks
from lsa_port.study.defaults import NO_DATA
from lsa_port.study.search import hits
from lsa_port.study.search.operators import read_operators
from lsa_port.study.stages import Stages

# A word seen in a few documents is nearest to everything in them.
_MIN_DOCS_FROM_SIZE = {10: 2, 100: 3, 1000: 5, 10_000: 10}
# So few terms can be judged by eye, and a textbook's example must keep them all.
_TINY_VOCABULARY = 100
_TERMS_TO_LEAVE = 10


class Searching:
    """The methods of `Study` that rank documents and terms."""

    _stages: Stages

    @property
    def neighbor_min_docs(self) -> int:
        """The fewest documents that a term must be in to be listed by `neighbors`."""
        return neighbor_min_docs(self._stages)

    @property
    def rankings(self) -> tuple[str, ...]:
        """What `search` can rank this study's documents ``by``. The first is its default."""
        return hits.rankings(self._stages)

    def search(
        self,
        text: str | Query,
        top: int | None = 10,
        *,
        by: str | None = None,
        where: Any = None,
        without: Iterable[str] = (),
        relevant: Iterable[str | int] = (),
        snippet_width: int | None = 160,
    ) -> pd.DataFrame:
        """The documents that best answer a query, best first.

        Parameters
        ----------
        text
            A few words, or a whole document. "A quoted phrase" must occur and a -word or
            -"phrase" must not, in any of their forms. These signs mean nothing in a text of
            several lines or more than 30 words, or in a `Query`.
        top
            How many, or ``None`` for all.
        by
            Rank by "meaning", the cosine in the space; by "words", the cosine without LSA; or by
            "both". ``None`` is "both", but "meaning" for a matrix without weights and for a space
            without counts.
        where
            List only these documents: a mask, names, positions, or for some columns of the table
            the value or values that they may have, as ``{"stars": [1, 2]}``. No score changes.
        without
            More words or phrases that must not occur.
        relevant
            Documents that are known to be good hits. They pull the query towards them.
        snippet_width
            About how many characters to show of each text, or ``None`` for none.

        Returns
        -------
        pandas.DataFrame
            By document: the ``score`` that ranks it, ``meaning``, ``words`` and ``snippet``. The
            last two are missing where there are no counts or texts. ``attrs`` holds what it is
            ranked ``"by"`` and any ``"note"`` on that; the query's ``"terms"``, its ``"unknown"``
            and ``"ignored"`` words, and what is ``"required"`` and ``"excluded"``; and if there
            is no hit, the ``"reason"``.

        Examples
        --------
        >>> hits = lp.Study(lp.example("ship")).search("ship ocean")
        >>> hits.loc["d2", ["meaning", "words"]].astype(float).round(2).tolist()
        [0.97, 0.5]
        >>> study = lp.Study(["a front desk", "the desk in front", "rude front desks", "a pool"])
        >>> list(study.search('"front desk" -rude').index)
        ['d1']
        """
        listing = hits.Listing(top, by, where, snippet_width)
        return hits.search(self._stages, text, relevant, without, listing)

    def plain_query(self, text: str) -> str:
        """The part of a query that `search` ranks by, for `neighbors` or a map.

        Parameters
        ----------
        text
            A query as it was typed.

        Returns
        -------
        str
            Without its -words, and without the marks around its phrases.

        Examples
        --------
        >>> lp.Study(lp.example("ship")).plain_query('"ship ocean" -wood')
        'ship ocean'
        """
        return read_operators(text, self._stages.space(silent).terms).text

    def similar_documents(
        self,
        doc: str | int,
        top: int | None = 10,
        *,
        by: str | None = None,
        where: Any = None,
        snippet_width: int | None = 160,
    ) -> pd.DataFrame:
        """The other documents that are most like one.

        Parameters
        ----------
        doc
            Its name or position.
        top, by, where, snippet_width
            As in `search`.

        Returns
        -------
        pandas.DataFrame
            As from `search`, with the document's heaviest terms as ``attrs["terms"]``.
        """
        return hits.similar(self._stages, doc, hits.Listing(top, by, where, snippet_width))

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
    least = checks.checked("min_docs", min_docs, checks.count, None) or neighbor_min_docs(stages)
    if least == 1:
        return slice(None)
    if (doc_freq := stages.doc_freq(silent)) is None:
        raise LsaError(Setting("min_docs"), f" cannot apply to {NO_DATA}.")
    return doc_freq >= least
