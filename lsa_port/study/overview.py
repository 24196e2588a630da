"""The whole of a study at a glance: its themes and its map."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, cast

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.io.store.themes import Partition
from lsa_port.learn.cluster.items import rows_in_space
from lsa_port.learn.cluster.layout import lay_out
from lsa_port.linalg import unit_rows
from lsa_port.progress import Progress, silent
from lsa_port.study import checks
from lsa_port.study.stages import Stages
from lsa_port.study.themes.describing import Description
from lsa_port.study.themes.methods import ByWords, InSpace, Method
from lsa_port.study.themes.partition import partition_for
from lsa_port.study.themes.themes import Themes

if TYPE_CHECKING:
    from lsa_port.study.study import Study

_METHODS = (ByWords.name, InSpace.name)


class Overview:
    """The methods of `Study` that need no question and no labels."""

    _stages: Stages
    _kept_themes: Partition | None = None

    @property
    def theme_method(self) -> str:
        """The method of the study's own `themes`: "consensus" or "kmeans"."""
        kept = self._kept_themes
        is_wanted = kept is None or kept.method == ByWords.name
        return ByWords.name if is_wanted and self._stages.has_plain_counts(silent) else InSpace.name

    def themes(
        self, n: int | None = None, method: str | None = None, *, progress: Progress = silent
    ) -> Themes:
        """Find what the documents are about.

        Without arguments, this gives the study's own themes: those that were saved with it, or
        whose `Themes.study` it is. If they were edited and the words or documents have changed
        since, they are refined from where they stood, and so keep their names, merges and splits.

        Parameters
        ----------
        n
            How many to find afresh; it has nothing to do with k. By default the cube root of the
            number of documents, and at most 15.
        method
            "consensus" is what ten clusterings of samples agree on, and does not change with k or
            the weights. "kmeans" is `kmeans` in the space, and the default where there are no
            plain counts.
        progress
            Called with each step's name and the share of it that is done.

        Returns
        -------
        Themes
            The same study and arguments give the same themes.

        Examples
        --------
        >>> themes = lp.Study(lp.example("reviews")).themes(5)
        >>> list(themes.table.columns)
        ['size', 'share', 'stability', 'verdict', 'terms']
        >>> len(themes.quotes(2))
        10
        """
        n, kept = checks.checked("n", n, checks.count, None), self._kept_themes
        finder = self._theme_finder(method, progress)
        if (kept, n) not in finder.results:
            partition = partition_for(finder, kept, n, progress)
            counts = self._stages.counts(progress)
            source = self._stages.space(progress) if counts is None else counts
            described = Description(partition, finder, source, self._stages.source.corpus)
            described.names  # noqa: B018 - the slow part, done while progress is shown
            finder.results[kept, n] = finder.results[partition, None] = described
        return Themes(cast("Study", self), finder.results[kept, n])

    def layout(self, *, progress: Progress = silent) -> pd.DataFrame:
        """Place the documents on a page, so that neighbours in the space are neighbours on it.

        This is t-SNE of each document's direction in all k dimensions and, with equal weight, of
        how well it fits each of the study's `themes`, so that a theme has a region. Only nearness
        means something: the sizes of islands and the distances between them mean little.

        Parameters
        ----------
        progress
            Called with each step's name and the share of it that is done.

        Returns
        -------
        pandas.DataFrame
            By document: ``x`` and ``y``, which an empty document lacks. It is repeatable, and is
            saved with the study once it has been computed.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).layout().shape
        (200, 2)
        """
        docs, layouts = self._documents_in_space(progress), self._stages.layouts(progress)
        finder = self._theme_finder(None, progress)
        has_themes = (finder.is_placed & finder.is_fitted).any()
        themes = self.themes(progress=progress)._partition if has_themes else None
        if (key := themes and themes.division) not in layouts:
            space = self._stages.space(progress)
            rows = unit_rows(rows_in_space(space.doc_coordinates(), space)[0])
            if themes is not None:
                fits = finder.fits(themes.parts, len(themes.theme_of))
                leanings = unit_rows((fits - fits.mean(axis=1, keepdims=True)).round(12))
                rows = unit_rows(np.hstack([rows, leanings]))
            layouts[key] = lay_out(rows, self._stages.is_fitted(docs), progress)
        return pd.DataFrame(layouts[key], docs, ["x", "y"], copy=True)

    def _with_themes(self, partition: Partition) -> Study:
        study = copy(self)
        study._kept_themes = partition
        return cast("Study", study)

    def _themes_to_save(self) -> Partition | None:
        """Those that were shown, so that they open as they were and at once."""
        kept = self._kept_themes
        for finder in map(self._stages.known, ("themes_by_words", "themes_in_space")):
            if finder is not None and (kept, None) in finder.results:
                shown: Partition = finder.results[kept, None].partition
                if kept is None or kept.method == shown.method:
                    return shown
        return kept

    def _theme_finder(self, name: str | None, progress: Progress) -> Method:
        name = checks.checked("method", name, checks.one_of(_METHODS), None)
        self._stages.counts(progress)
        if (name or self.theme_method) == ByWords.name:
            return self._stages.themes_by_words(progress)
        self._documents_in_space(progress)
        return self._stages.themes_in_space(progress)

    def _documents_in_space(self, progress: Progress) -> pd.Index:
        if (docs := self._stages.space(progress).docs).empty:
            raise LsaError("This is a space of words alone, without documents.", setting="contents")
        return docs
