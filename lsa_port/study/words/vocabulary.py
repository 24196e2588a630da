"""A study's terms, as they stand in its texts."""

from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.matrix import collocations
from lsa_port.matrix.corpus_counts import tokenizer_for
from lsa_port.matrix.vocabulary.table import tabulate_terms
from lsa_port.matrix.vocabulary.uses import find_uses
from lsa_port.progress import Progress, silent
from lsa_port.study.defaults import NO_DATA
from lsa_port.study.documents.picking import pick_rows
from lsa_port.study.folding import as_fitted
from lsa_port.study.stages import Stages
from lsa_port.study.words.editing import WordEditing
from lsa_port.text import Corpus, Tokenizer


class Words(WordEditing):
    """The methods of `Study` that show its words."""

    def tokenize(self, text: str) -> list[str]:
        """The terms of a text, as they are shown.

        Parameters
        ----------
        text
            Any text.

        Returns
        -------
        list of str
            In order, followed by any n-grams. Words that the corpus lacks are among them.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).tokenize("The waiters weren't rude")
        ['waiter', 'not', 'rude']
        """
        if not isinstance(text, str):
            raise LsaError(f"tokenize takes a text, not a {type(text).__name__}.")
        return fitted_tokenizer(self._stages, silent)(text)

    def terms(
        self, left_out: bool = False, *, where: Any = None, progress: Progress = silent
    ) -> pd.DataFrame:
        """Every term, commonest first.

        Parameters
        ----------
        left_out
            Also list the words that are no terms, with the reason in a column ``left_out``.
        where
            Count in these documents only, given as for `subset`. The terms and their forms are
            still those of the whole study.
        progress
            Called with the share that is done.

        Returns
        -------
        pandas.DataFrame
            By term: its ``forms``, its ``count`` and its number of ``documents``.

        Examples
        --------
        >>> words = lp.Study(lp.example("reviews"), drop=["hotel"]).terms(left_out=True)
        >>> words.loc[["the", "hotel", "room"], "left_out"].tolist()
        ['stop word', 'dropped', '']
        """
        return terms(self._stages, left_out, progress, where)

    def phrases(
        self,
        top: int | None = 50,
        min_count: int = 2,
        *,
        where: Any = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Propose pairs of words that belong together, for the setting ``phrases``.

        Parameters
        ----------
        top, min_count
            As in `collocations`.
        where
            Look in these documents only, given as for `subset`.
        progress
            Called with the share that is done.

        Returns
        -------
        pandas.DataFrame
            By phrase, best first: its ``count``, ``documents`` and ``log_likelihood``.
        """
        corpus, tokenizer = texts_and_tokenizer(self._stages, progress)
        if (positions := positions_where(self._stages, where, progress)) is not None:
            corpus = corpus.subset(positions)
        return collocations(corpus, tokenizer, top, min_count, progress=progress)

    def concordance(
        self,
        term: str,
        width: int = 60,
        *,
        top: int | None = None,
        where: Any = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Every use of a word or a phrase, with the text on both sides of it.

        Parameters
        ----------
        term
            A word in any of its forms, or several.
        width
            The most characters on each side.
        top
            Stop at this many uses, which is quicker for a common word.
        where
            Look in these documents only, given as for `subset`.
        progress
            Called with the share that is done.

        Returns
        -------
        pandas.DataFrame
            For each use: its ``document``, its ``row`` from 0, ``left``, ``match`` and ``right``.
            `sort_concordance` puts them in other orders.
        """
        corpus, tokenizer = texts_and_tokenizer(self._stages, progress)
        counts = self._stages.all_counts(progress)
        among = positions_where(self._stages, where, progress)
        assert counts is not None
        tokenizer = tokenizer_for(corpus, tokenizer)
        return find_uses(corpus, counts, tokenizer, term, width, among, top, progress)


def texts_and_tokenizer(stages: Stages, progress: Progress) -> tuple[Corpus, Tokenizer]:
    corpus, matrix = stages.source.corpus, stages.source.matrix
    if corpus is None and matrix is None:
        raise LsaError(f"This needs the texts, and this is {NO_DATA}.", setting="contents")
    if corpus is None:
        raise LsaError("This needs the texts, and a matrix has only their counts.")
    return corpus, stages.tokenizer(progress)


def fitted_tokenizer(stages: Stages, progress: Progress) -> Tokenizer:
    """The one that knows the form in which each stem is shown."""
    counts = stages.counts(progress)
    return (stages.space(progress) if counts is None else counts).encoder.tokenizer


def positions_where(stages: Stages, where: Any, progress: Progress) -> np.ndarray | None:
    if where is None or stages.counts(progress) is None:
        return None
    return np.unique(pick_rows(stages, where))


def terms(stages: Stages, left_out: bool, progress: Progress, where: Any = None) -> pd.DataFrame:
    settings, positions = stages.settings, positions_where(stages, where, progress)
    if stages.source.matrix is not None and (m := stages.counts(progress)) is not None:
        m = m if positions is None else m[:, positions]
        columns = {"forms": m.terms, "count": m.sum(axis=1), "documents": (m != 0).sum(axis=1)}
        table = pd.DataFrame(columns).astype({"documents": int}).assign(left_out="")
        table = table if positions is None else table[table["documents"] > 0]
        table = table.rename_axis("term").sort_values("count", ascending=False, kind="stable")
    else:
        bounds = settings.min_docs, settings.max_docs
        data = texts_and_tokenizer(stages, progress)
        table = tabulate_terms(*data, bounds, positions, left_out, progress)
        if stages.folded and (counts := stages.counts(progress)) is not None:
            table = as_fitted(table, counts)
    reasons = table.pop("left_out")
    if (settings.best_terms or stages.is_fixed) and (m := stages.weighted(progress)) is not None:
        reasons = reasons.mask((reasons == "") & ~table.index.isin(m.terms), "not selected")
    return table.assign(left_out=reasons.to_numpy()) if left_out else table[reasons == ""]
