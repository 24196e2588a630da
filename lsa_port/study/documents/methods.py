"""The methods of `Study` that pick, show, label and add documents."""

from __future__ import annotations

from collections.abc import Hashable
from pathlib import Path
from typing import Any, Self

import pandas as pd

from lsa_port.io.store.provenance import Provenance
from lsa_port.progress import Progress, silent
from lsa_port.study import checks, exports
from lsa_port.study.documents import adding, cells, coding
from lsa_port.study.documents.picking import pick_rows
from lsa_port.study.documents.tables import shared_table
from lsa_port.study.provenance import overheard_warnings, with_reading
from lsa_port.study.sources import paths_in
from lsa_port.study.stages import Stages
from lsa_port.text.files import existing_path


class Documents:
    """The part of `Study` that treats its documents as the rows of a table."""

    _stages: Stages
    _inputs: list[Path]
    _provenance: Provenance

    def _with(self, stages: Stages) -> Self:
        raise NotImplementedError

    @property
    def docs(self) -> pd.Index:
        """The names of the documents, in order. Asking for them computes nothing."""
        return self._stages.docs

    @property
    def folded(self) -> pd.Index:
        """The documents that `add` folded in. They have no part in the fit until a `refit`."""
        return self._stages.folded_docs

    @property
    def coded_columns(self) -> dict[Hashable, Hashable | None]:
        """The columns that `code` added, each with the column that it corrects, or ``None``."""
        corpus = self._stages.source.corpus
        return coding.coded_columns(None if corpus is None else shared_table(corpus))

    def rows(self, which: Any) -> pd.Index:
        """The documents that a rule picks.

        Parameters
        ----------
        which
            A `Filter`, or just its ``columns``, as ``{"stars": [1, 2]}``; or a mask, names or
            positions. A Series of booleans is matched by its index.

        Returns
        -------
        pandas.Index
            Their names.

        Examples
        --------
        >>> len(lp.Study(lp.example("reviews")).rows({"topic": "food", "stars": {"from": 4}}))
        21
        """
        return self.docs[pick_rows(self._stages, which)].rename("document")

    def table(self, *results: pd.Series | pd.DataFrame, where: Any = None) -> pd.DataFrame:
        """The user's whole table, with its codes and with results beside it.

        Parameters
        ----------
        *results
            Each has a row for some or all of the documents, as `predictions` has. They are matched
            by name.
        where
            Give only these rows, as for `rows`.

        Returns
        -------
        pandas.DataFrame
            A row for each document, numbered by its position in `docs`. Texts that came without a
            table have a name, any label and the text. If some documents are `folded`, a column
            says which. `write_table` writes the user's cells as they were typed.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews"))
        >>> list(study.table(study.search("loud")["score"]).columns)
        ['topic', 'stars', 'review', 'score']
        """
        table = exports.table_with(self._stages, results, silent)
        return table if where is None else table.iloc[pick_rows(self._stages, where)]

    def code(self, which: Any, label: Any, column: str | None = None) -> Self:
        """A study in which some documents have a label that is given by hand.

        No cell of the user's own is changed. Labels for one of their columns, say "topic", go into
        an added copy of it, "topic (coded)", which takes its place as the study's labels. A study
        without labels takes the column as its labels. Nothing is fitted again, unless the labels
        choose the terms (``best_terms``).

        Parameters
        ----------
        which
            The documents, as for `rows`.
        label
            A text or a number; a list, for several labels; ``None`` to clear; or a Series with a
            label for each of the documents, such as their themes.
        column
            Its heading, new or not. By default that of the study's labels, or else "label".

        Returns
        -------
        Study
            The column is in its `table`, and is saved and exported with it.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews")).code(["r1", "r2"], "other")
        >>> study.table().loc[0, ["topic", "topic (coded)"]].tolist()
        ['room', 'other']
        >>> study = study.code(study.search("loud", top=5).index, "noise", column="problem")
        >>> int(study.table()["problem"].count())
        5
        """
        rows = pick_rows(self._stages, which)
        return self._with(coding.code(self._stages, rows, label, column))

    def codes(self) -> pd.DataFrame:
        """Every label that `code` has given, corrected or cleared.

        Returns
        -------
        pandas.DataFrame
            By document: the ``column``, the ``label``, and what it ``was`` in the user's own.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).code("r1", "other").codes().loc["r1"].tolist()
        ['topic (coded)', 'other', 'room']
        """
        return coding.codes(self._stages)

    def add(
        self, source: Any, refit: bool = True, *, progress: Progress = silent, **options: Any
    ) -> Self:
        """A study of these documents and more, under the same settings.

        Columns are matched by their headings, in any letter case, and a column "file" says where
        each row came from. A name that is taken gets a number.

        Parameters
        ----------
        source
            Anything that a `Study` starts from. A study of texts takes no matrix.
        refit
            Whether to fit all the documents together. If not, the new ones are folded in: the
            terms, weights and dimensions stay, and so do the places of the earlier documents, but
            new words are not counted. They stay `folded` under other settings, until `refit`.
        progress
            Called with each step's name and the share of it that is done.
        **options
            ``text`` and ``label``, if the new columns have other headings, and the options of
            `read`, such as ``sheet``.

        Returns
        -------
        Study
            With the new documents last.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews")).add({"new": "It was loud"}, refit=False)
        >>> study.folded.tolist(), "new" in study.search("loud").index
        (['new'], True)
        """
        refit = checks.checked("refit", refit, checks.switch)
        with overheard_warnings() as heard:
            files = self._provenance.files
            stages = adding.add(self._stages, source, refit, options, files, progress)
        study, paths = self._with(stages), [existing_path(p).absolute() for p in paths_in(source)]
        added = len(study.docs) - len(self.docs)
        study._inputs = [*self._inputs, *paths]
        study._provenance = with_reading(self._provenance, paths, added, heard)
        return study

    def edit_cell(self, term: str | int, doc: str | int, value: float) -> Self:
        """A study of the same matrix with one cell changed, fitted anew.

        Parameters
        ----------
        term, doc
            The cell's row and column, by name or by position from 0.
        value
            The number to put there.

        Returns
        -------
        Study
            With the same settings. The counts of texts cannot be edited.

        Examples
        --------
        >>> lp.Study(lp.example("ship")).edit_cell("boat", "d1", 2).counts["boat", "d1"]
        2.0
        """
        return self._with(cells.edit_cell(self._stages, term, doc, value))
