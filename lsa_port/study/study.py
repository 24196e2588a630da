"""`Study`: the one object that takes texts to answers.

Each method only hands the study's `Stages` to a plain function, in the module of its subject.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from copy import copy, deepcopy
from typing import Any, Literal, Self, Unpack

import pandas as pd

from lsa_port.core.checks import check_choice, check_switch
from lsa_port.core.errors import LsaError, Setting
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress, silent
from lsa_port.io.store.studies import Provenance, ThemeSet
from lsa_port.learn import Classifier, Contingency, Evaluation, Explanation
from lsa_port.matrix import Query, TextMatrix
from lsa_port.space import LSASpace, SearchEvaluation, similarity
from lsa_port.space.retrieval import DEFAULT_CUTOFFS
from lsa_port.study import (
    adding,
    coding,
    exports,
    learning,
    opening,
    retrieval,
    saving,
    search,
    vocabulary,
)
from lsa_port.study.filters import pick_rows
from lsa_port.study.grouping import find_column
from lsa_port.study.groups import Groups, compare_groups
from lsa_port.study.learning import DEFAULT_METHOD, ExperimentOptions, ExplainOptions
from lsa_port.study.queries import read_operators
from lsa_port.study.report.reporting import (
    ReportOptions,
    default_title,
    find_likely_names,
    write_report,
)
from lsa_port.study.selection import Selection, select
from lsa_port.study.settings import Settings, SettingsOptions, StudyOptions, tabulate_settings
from lsa_port.study.sources import fitted_part, warn_of_lost_weights
from lsa_port.study.stages import Stages
from lsa_port.study.tables import describe_columns
from lsa_port.study.themes.result import (
    Themes,
    default_theme_method,
    find_themes,
    theme_set_to_save,
)
from lsa_port.study.trends import Trends, follow_over_time
from lsa_port.study.units import Units
from lsa_port.table.columns import Column
from lsa_port.text import Corpus
from lsa_port.text.files import PathLike

_TEXTS_SHOWN = 5


class Study:
    """Texts, and all that follows from them under one set of `Settings`. Immutable.

    The source is read at once. The later stages, `counts` → `weighted` → `space`, are computed
    when they are first asked for, and kept. The command and the app hold a study too, so the same
    file and settings give the same answers everywhere. Several threads may use one study at once.

    Every result with a row for each document carries `index`: that of the DataFrame or Series
    that the study was given, and otherwise the documents' names.

    Parameters
    ----------
    source
        A path or a list of paths, a ``.lsa`` file, a `Corpus`, a DataFrame, a Series or list of
        texts, a `TextMatrix` or an `LSASpace`.
    settings
        Used in place of the defaults, or of those in a saved file.
    progress
        Called while the source is read. `compute` takes one for the later stages.
    **options
        Any of the `Settings` by name, such as ``text``, ``label`` and ``k``; and the options of
        `read`: ``name``, ``sheet``, ``split``, ``encoding``, ``header``, ``separator``,
        ``decimal``, ``docs_in_rows`` and ``include_hidden``. One that cannot apply to the source
        is refused. ``labels`` gives one for each document, as a matrix needs. A table of numbers
        whose rows fit them, or that has a column ``label``, is taken as points, and with
        ``points=True`` so is one without labels.

    Examples
    --------
    >>> study = lp.Study(lp.example("reviews"), k=20)
    >>> study
    <Study: 200 documents, english, k = 20>
    >>> list(study.search("loud", top=3).columns)
    ['score', 'meaning', 'words', 'snippet']
    >>> study.save("reviews.lsa")
    >>> lp.Study("reviews.lsa").search("loud").equals(study.search("loud"))
    True
    """

    def __init__(
        self,
        source: Any,
        settings: Settings | None = None,
        *,
        progress: Progress | None = None,
        **options: Unpack[StudyOptions],
    ) -> None:
        progress = check_progress(progress)
        with opening.record_warnings() as warnings:
            self._stages, self._notes, record = opening.open_source(
                source, settings, options, progress
            )
        self._inputs = opening.input_paths(source)
        self._by_name = False
        self._kept_themes = None if record is None else record.themes
        if record is not None and record.provenance is not None:
            self._provenance = record.provenance
        else:
            self._provenance = opening.extend_provenance(
                Provenance(), self._inputs, len(self.docs), warnings
            )

    def __repr__(self) -> str:
        parts = [f"{len(self.docs):,} documents"]
        if self.corpus is not None:
            parts.append(self.settings.language or "no language")
        k = self.space.k if self.is_computed else self.settings.k
        if k:
            parts.append(f"k = {k}")
        return f"<Study: {', '.join(parts)}>"

    def _repr_html_(self) -> str:
        return _html_summary(repr(self).strip("<>"), self._stages)

    # The stages

    @property
    def settings(self) -> Settings:
        """The settings, with the language, the columns and the weights that were found."""
        return self._stages.settings

    @property
    def corpus(self) -> Corpus | None:
        """The texts with their labels and table, or ``None`` if the source has none."""
        return self._stages.corpus(silent)

    @property
    def labels(self) -> tuple[Any, ...] | None:
        """Each document's label, or ``None`` if there are none."""
        return self._stages.labels(silent)

    @property
    def points(self) -> pd.DataFrame | None:
        """The table of numbers with a row for each item, if the study was given one."""
        source = self._stages.source
        if source.matrix is None or not source.has_points:
            return None
        return source.matrix.to_pandas().T.set_axis(self.index)

    @property
    def counts(self) -> TextMatrix | None:
        """Terms × documents, or ``None`` for a space that came alone."""
        return self._stages.counts(silent)

    @property
    def weighted(self) -> TextMatrix | None:
        """The counts after weighting, or ``None`` for a space that came alone."""
        return self._stages.weighted(silent)

    @property
    def fitted_matrix(self) -> TextMatrix | None:
        """The matrix that the space is fitted to: `weighted` without the `folded` documents."""
        weighted = self.weighted
        return None if weighted is None else fitted_part(weighted, self._stages.folded)

    @property
    def space(self) -> LSASpace:
        """The space, at the k in use."""
        return self._stages.space(silent)

    @property
    def full_space(self) -> LSASpace:
        """The space with all the dimensions that this study has. Up to its k, no k needs a fit."""
        return self._stages.full_space(silent)

    @property
    def largest_k(self) -> int:
        """The most dimensions that this study can have, as far as its fits show."""
        if not self.is_fixed:
            self.compute()
        return self._stages.largest_k()

    @property
    def doc_freq(self) -> pd.Series | None:
        """For each term of the space, the documents that hold it; ``None`` if that is not known."""
        found = self._stages.doc_freq(silent)
        return None if found is None else pd.Series(found, self.space.terms, name="documents")

    @property
    def is_computed(self) -> bool:
        """Whether `space` is at hand, so that asking for it takes no time."""
        return self._stages.has_space()

    @property
    def is_fixed(self) -> bool:
        """Whether the space was fitted elsewhere, or came without its data. See `refit`."""
        return self._stages.is_fixed

    def compute(self, stage: str = "space", *, progress: Progress | None = None) -> Self:
        """Compute the stages now, with a callback that can show or cancel the work.

        Parameters
        ----------
        stage
            How far to go: "counts", "weighted" or "space".
        progress
            Called with each step's name and the share of it that is done.

        Returns
        -------
        Study
            This same study.
        """
        stage = check_choice("stage", stage, ("counts", "weighted", "space"))
        getattr(self._stages, stage)(check_progress(progress))
        return self

    # Other studies from this one

    def replace(self, settings: Settings | None = None, **changes: Unpack[SettingsOptions]) -> Self:
        """A study with other settings. It shares with this one every stage that stays valid.

        Parameters
        ----------
        settings
            Used in place of this study's own.
        **changes
            Any of the `Settings` by name, such as ``k``, ``stemming`` or ``drop``.

        Returns
        -------
        Study
            This one is unchanged, so a list of studies is a history to undo.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews"), k=20)
        >>> study.replace(k=5).counts is study.counts
        True
        """
        return self._with(opening.change(self._stages, settings, changes))

    def refit(self) -> Self:
        """A study that is fitted afresh from this one's texts or counts, under its settings.

        It takes in the `folded` documents. The settings of a space that `is_fixed` are worked
        out from its recipe and its terms.

        Returns
        -------
        Study
            One that is not fixed.
        """
        return self._with(opening.start(self._stages.source, self.settings))

    def subset(self, which: Any) -> Self:
        """A study of some of the documents, fitted to them alone under the same settings.

        A language that was found is found again. A merged term or a theme whose name would tell of
        the other documents gets one from these. Its `report` says how they were picked.

        Parameters
        ----------
        which
            As for `rows`: a `Filter`, values of columns, a mask, labels of `index` or names.

        Returns
        -------
        Study
            Its documents keep their names, labels, rows of the table and entries in `index`.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews"))
        >>> len(study.subset(study.corpus.table["topic"] == "food").corpus)
        40
        """
        stages, themes, provenance = select(self._whole(), which)
        study = self._with(stages)
        study._kept_themes, study._provenance = themes, provenance
        return study

    def add(
        self,
        source: Any,
        refit: bool = True,
        *,
        progress: Progress | None = None,
        **options: Unpack[adding.AddOptions],
    ) -> Self:
        """A study of these documents and more, under the same settings.

        Columns are matched by their headings, in any letter case, and a column "file" says where
        each row came from. A name that is taken gets a number.

        Earlier rows keep their entries in `index`, and new rows keep theirs if they continue it.
        Otherwise they are numbered on if it is a run of integers, or else labelled by name.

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
        progress = check_progress(progress)
        refit = check_switch("refit", refit)
        files = self._provenance.files
        stages, notes = adding.add_documents(self._stages, source, refit, options, files, progress)
        study = self._with(stages)
        paths, added = opening.input_paths(source), len(study.docs) - len(self.docs)
        study._inputs = [*self._inputs, *paths]
        study._provenance = opening.extend_provenance(self._provenance, paths, added, notes)
        return study

    def edit_cell(self, term: str | int, doc: Hashable, value: float) -> Self:
        """A study of the same matrix with one cell changed, fitted anew.

        Parameters
        ----------
        term, doc
            The cell's row, by name or by position from 0, and its document, as for `rows`.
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
        return self._with(opening.edit_cell(self._stages, term, doc, value))

    def with_document_names(self) -> Self:
        """This study with `docs` as its `index`, for a program that works by document name.

        Returns
        -------
        Study
            It and all studies made from it take a text for a name and an integer for a position.
            They still save and export the index that the documents came with.

        Examples
        --------
        >>> import pandas as pd
        >>> study = lp.Study(pd.Series(["A tall ship", "An old tree"], index=[7, 7]))
        >>> study.index.tolist(), study.with_document_names().index.tolist()
        ([7, 7], ['d1', 'd2'])
        """
        study = self._with(self._stages.with_document_names())
        study._by_name = True
        return study

    # Documents and their table

    @property
    def docs(self) -> pd.Index:
        """The names of the documents, in order. Asking for them computes nothing."""
        return self._stages.docs.view()

    @property
    def index(self) -> pd.Index:
        """The index of every result that has a row for each document.

        It is that of the DataFrame or Series that the study was given, and otherwise `docs`.
        """
        return self._stages.rows.index

    @property
    def folded(self) -> pd.Index:
        """The `index` of the documents that `add` folded in, and that no fit has taken in."""
        return self.index[~self._stages.is_fitted]

    def rows(self, which: Any) -> pd.Index:
        """The documents that a rule picks.

        Parameters
        ----------
        which
            A `Filter`, or just its ``columns``, as ``{"stars": [1, 2]}``; a mask; or labels of
            `index` and names, where a label wins. An integer is a label if `index` holds integers,
            and otherwise a position. A Series of booleans is matched by its index.

        Returns
        -------
        pandas.Index
            Their entries in `index`.

        Examples
        --------
        >>> len(lp.Study(lp.example("reviews")).rows({"topic": "food", "stars": {"from": 4}}))
        21
        """
        return self.index[pick_rows(self._stages, which)]

    def table(self, *results: pd.Series | pd.DataFrame, where: Any = None) -> pd.DataFrame:
        """The user's whole table, with its codes and with results beside it.

        Parameters
        ----------
        *results
            Each has a row for some or all of the documents, as `predictions` has. They are matched
            by `index`, or by name.
        where
            Give only these rows, as for `rows`.

        Returns
        -------
        pandas.DataFrame
            A row for each document, under `index`. Texts that came without a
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

    def columns(self) -> pd.DataFrame:
        """What each column of the table holds. The setting ``column_kinds`` overrules it.

        Returns
        -------
        pandas.DataFrame
            By heading: its ``kind``, which is "category", "rating", "number" or "date", or else
            "text", "id" or "empty", which make no groups; its ``distinct`` values; its cells that
            are ``missing``, and those that are ``unreadable`` as that kind; whether day and month
            are ``ambiguous``; a ``note`` on how it was read; and whether its workbook has it
            ``hidden``. Without a table there are no rows.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).columns()["kind"].to_dict()
        {'topic': 'category', 'stars': 'rating', 'review': 'text'}
        """
        return describe_columns(self._stages.source.corpus, self._stages.table(silent))

    def column(self, name: Hashable) -> pd.Series:
        """A column of the table in the type of its kind. The table itself stays as it was typed.

        Parameters
        ----------
        name
            Its heading, in any letter case.

        Returns
        -------
        pandas.Series
            By document: categorical, and ordered for a rating; floats; or datetimes. Where cells
            hold several answers, tuples. A cell that cannot be read is missing, with a warning.

        Raises
        ------
        AmbiguousDatesError
            If the cells do not show which is the day and which the month.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).column("stars").max()
        '5'
        """
        column = find_column(self._stages, name)
        return self._stages.rows.label(column.values).rename(column.name)

    def read_column(self, name: Hashable) -> Column:
        """All that is known of a column, for a front end. Unlike `column`, it warns of nothing.

        Parameters
        ----------
        name
            Its heading, in any letter case.

        Returns
        -------
        Column
            Its kind, and its values and labels in the order of `docs`.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).read_column("Stars").kind
        'rating'
        """
        return self._stages.table(silent).column(name)

    def code(self, which: Any, label: Any, column: Hashable = None) -> Self:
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
            Its heading, new or not. By default that of the study's labels, or else "label",
            which is the only one that a matrix has.

        Returns
        -------
        Study
            The column is in its `table`, and is saved and exported with it.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews")).code(["r1", "r2"], "other")
        >>> study.table().loc["r1", ["topic", "topic (coded)"]].tolist()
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
        return coding.list_codes(self._stages)

    @property
    def coded_columns(self) -> dict[Hashable, Hashable | None]:
        """The columns that `code` added, each with the column that it corrects, or ``None``."""
        return coding.columns_of_codes(self._stages)

    # Words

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
        return vocabulary.tokenize(self._stages, text)

    def terms(
        self, left_out: bool = False, *, where: Any = None, progress: Progress | None = None
    ) -> pd.DataFrame:
        """Every term, commonest first.

        Parameters
        ----------
        left_out
            Also list the words that are no terms, with the reason in a column ``left_out``.
        where
            Count in these documents only, given as for `rows`. The terms and their forms are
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
        return vocabulary.tabulate_words(self._stages, left_out, check_progress(progress), where)

    def phrases(
        self,
        top: int | None = 50,
        min_count: int = 2,
        *,
        where: Any = None,
        progress: Progress | None = None,
    ) -> pd.DataFrame:
        """Propose pairs of words that belong together, for the setting ``phrases``.

        Parameters
        ----------
        top, min_count
            As in `collocations`.
        where
            Look in these documents only, given as for `rows`.
        progress
            Called with the share that is done.

        Returns
        -------
        pandas.DataFrame
            By phrase, best first: its ``count``, ``documents`` and ``log_likelihood``.
        """
        return vocabulary.propose_phrases(
            self._stages, top, min_count, where, check_progress(progress)
        )

    def concordance(
        self,
        term: str,
        width: int = 60,
        *,
        top: int | None = None,
        where: Any = None,
        progress: Progress | None = None,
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
            Look in these documents only, given as for `rows`.
        progress
            Called with the share that is done.

        Returns
        -------
        pandas.DataFrame
            For each use: its ``document``, its position ``row``, ``left``, ``match`` and ``right``.
            A study of a DataFrame or Series gives each the index of its document.
            `sort_concordance` puts them in other orders.
        """
        return vocabulary.list_uses(self._stages, term, width, top, where, check_progress(progress))

    def passages(self, *, where: Any = None, progress: Progress | None = None) -> pd.DataFrame:
        """The sentences of the documents. One that is very long comes in several passages.

        Parameters
        ----------
        where
            Those of these documents only, given as for `rows`.
        progress
            Called with the share that is done.

        Returns
        -------
        pandas.DataFrame
            For each passage in order: its ``document`` and that one's position ``row``, the
            ``start`` and ``end`` of its characters there, and its ``text`` as it was written.
            A study of a DataFrame or Series gives each the index of its document.

        Examples
        --------
        >>> lp.Study(["Dr. Lee came. We left!", "Fine"]).passages()
          document  row  start  end           text
        0       d1    0      0   13  Dr. Lee came.
        1       d1    0     14   22       We left!
        2       d2    1      0    4           Fine
        """
        return vocabulary.list_passages(self._stages, where, check_progress(progress))

    def boilerplate(self, *, progress: Progress | None = None) -> pd.DataFrame:
        """The footers and notices that are left out of the words, by ``remove_boilerplate``.

        Parameters
        ----------
        progress
            Called with the share that is done.

        Returns
        -------
        pandas.DataFrame
            The ``text`` of each and the number of ``documents`` that hold it, commonest first.
        """
        return vocabulary.list_boilerplate(self._stages, check_progress(progress))

    # Edits to the words, of which none fits anything

    def drop_terms(self, terms: str | Iterable[str]) -> Self:
        """A study that also leaves these terms out, with all their forms.

        Parameters
        ----------
        terms
            Terms as they are shown, or any of their forms. They are no longer in ``keep``.

        Returns
        -------
        Study
            With a longer ``drop``.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).drop_terms("hotel").tokenize("Quiet hotels")
        ['quiet']
        """
        return self.replace(**vocabulary.drop_terms(self._stages, terms))

    def keep_terms(self, words: str | Iterable[str]) -> Self:
        """A study that counts these words, whatever left them out.

        Parameters
        ----------
        words
            Stop words, dropped words, or any others. They are no longer in ``drop``.

        Returns
        -------
        Study
            With those in ``keep`` that a rule or a bound could still leave out.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews"), drop=["hotel"]).keep_terms(["hotel", "off"])
        >>> study.settings.drop, study.settings.keep
        ((), ('off',))
        """
        return self.replace(**vocabulary.keep_terms(self._stages, words))

    def merge_terms(self, terms: str | Iterable[str], into: str | None = None) -> Self:
        """A study that counts these terms as one.

        Parameters
        ----------
        terms
            One that others were merged into brings them along.
        into
            What the merged term is called: one of them, or any other word. By default the first.

        Returns
        -------
        Study
            With the group in ``merge``, and none of it in ``drop``.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews")).merge_terms(["noisy", "loud"])
        >>> dict(study.merge_terms(["noisy", "thin"], into="noise").settings.merge)
        {'noise': ('loud', 'noisy', 'thin')}
        """
        return self.replace(**vocabulary.merge_terms(self._stages, terms, into))

    def add_phrases(self, phrases: str | Iterable[str]) -> Self:
        """A study that also counts each of these runs of words as one term.

        Parameters
        ----------
        phrases
            Each has two words or more. The table that `phrases` gives will do.

        Returns
        -------
        Study
            With a longer ``phrases``.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).add_phrases("front desk").tokenize("Front desks")
        ['front_desk']
        """
        return self.replace(**vocabulary.add_phrases(self._stages, phrases))

    @property
    def stop_words(self) -> tuple[str, ...]:
        """The stop list in use: the language's, or one's own. ``keep`` can spare its words."""
        return vocabulary.stop_words(self._stages)

    def with_stop_words(self, words: Iterable[str]) -> Self:
        """A study with this stop list.

        Parameters
        ----------
        words
            The whole list, such as `stop_words` with some changes.

        Returns
        -------
        Study
            Its ``stopwords`` is ``True`` if this is the language's own list, in any order.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews"))
        >>> study.with_stop_words([*study.stop_words, "stay"]).word_edits()["words"].tolist()
        ['+stay']
        """
        return self.replace(**vocabulary.set_stop_words(self._stages, words))

    def word_edits(self, terms: str | Iterable[str] | None = None) -> pd.DataFrame:
        """The edits that the settings hold.

        Parameters
        ----------
        terms
            List only the edits to these terms.

        Returns
        -------
        pandas.DataFrame
            A row for each: its ``setting``, its ``words``, and what they are merged ``into``. One's
            own stop list is one row, which has the words that were added and removed.

        Examples
        --------
        >>> lp.Study(lp.example("reviews"), drop="hotel", merge={"noisy": "loud"}).word_edits()
          setting  words   into
        0    drop  hotel
        1   merge   loud  noisy
        """
        return vocabulary.list_edits(self._stages, terms)

    def take_back(self, edits: pd.DataFrame) -> Self:
        """A study without some of the edits to its words, whenever they were made.

        Parameters
        ----------
        edits
            Rows of `word_edits`.

        Returns
        -------
        Study
            The other edits stay. One's own stop list gives way to the language's.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews"), drop=["hotel", "room"])
        >>> study.take_back(study.word_edits("Hotels")).settings.drop
        ('room',)
        """
        return self.replace(**vocabulary.take_back(self._stages, edits))

    # Searching

    def search(
        self,
        text: str | Query,
        top: int | None = 10,
        *,
        by: str | None = None,
        where: Any = None,
        without: Iterable[str] = (),
        relevant: Iterable[Hashable] = (),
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
            List only these documents, given as for `rows`. No score changes.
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
        listing = search.Listing(top, by, where, snippet_width)
        return search.search(self._stages, text, relevant, without, listing)

    @property
    def rankings(self) -> tuple[str, ...]:
        """What `search` can rank this study's documents ``by``. The first is its default."""
        return search.rankings(self._stages)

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
        return read_operators(text, self.space.terms).text

    def evaluate_search(
        self,
        queries: Any,
        judgements: Any = None,
        *,
        by: str | Iterable[str] | None = None,
        at: int | Iterable[int] = DEFAULT_CUTOFFS,
        progress: Progress | None = None,
    ) -> SearchEvaluation:
        """Measure how well `search` finds the documents that are known to be relevant.

        Parameters
        ----------
        queries, judgements
            As for `read_queries`: files, tables or dicts. The relevant documents go by their
            names, or else by `index`.
        by
            One or several of the `rankings`. By default all, so LSA stands beside word matching.
        at
            The ranks at which to give precision and recall.
        progress
            Called with each step's name and the share of it that is done.

        Returns
        -------
        SearchEvaluation
            A relevant document that `search` does not list counts as missed, and so does one that
            the study lacks. Those, and the queries that are not judged, are named in a warning.

        Examples
        --------
        >>> study = lp.Study(lp.example("ship"), k=2)
        >>> result = study.evaluate_search({"boat": ["d1", "d2", "d3"]})
        >>> result.means.loc[["meaning", "words"], "MAP"].round(2).tolist()
        [1.0, 0.33]
        """
        progress = check_progress(progress)
        return retrieval.evaluate_search(self._stages, queries, judgements, by, at, progress)

    def evaluate_search_by_k(
        self,
        queries: Any,
        judgements: Any = None,
        *,
        k: int | Iterable[int] | None = None,
        by: str | Iterable[str] | None = None,
        measure: str = "MAP",
        progress: Progress | None = None,
    ) -> pd.DataFrame:
        """One measure of `evaluate_search` for several numbers of dimensions, from one fit.

        Parameters
        ----------
        queries, judgements
            As in `evaluate_search`.
        k
            The numbers of dimensions. By default some ten up to 300, with the study's own.
        by
            As in `evaluate_search`.
        measure
            "MAP", "R-precision", or precision or recall at a rank, as "P@10" or "R@20".
        progress
            Called with each step's name and the share of it that is done.

        Returns
        -------
        pandas.DataFrame
            k × rankings. ``attrs`` has the ``"measure"`` and the study's own ``"k"``.

        Examples
        --------
        >>> table = lp.Study(lp.example("ship")).evaluate_search_by_k({"boat": ["d1", "d2", "d3"]})
        >>> float(table.loc[2, "meaning"])
        1.0
        """
        progress = check_progress(progress)
        return retrieval.evaluate_search_by_k(
            self._stages, queries, judgements, k, by, measure, progress
        )

    def similar_documents(
        self,
        doc: Hashable,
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
            One document, as for `rows`.
        top, by, where, snippet_width
            As in `search`.

        Returns
        -------
        pandas.DataFrame
            As from `search`, with the document's heaviest terms as ``attrs["terms"]``.
        """
        listing = search.Listing(top, by, where, snippet_width)
        return search.similar_documents(self._stages, doc, listing)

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
        return self.space.neighbors(text, top, among=search.common_terms(self._stages, min_docs))

    @property
    def neighbor_min_docs(self) -> int:
        """The fewest documents that a term must be in to be listed by `neighbors`."""
        return search.neighbor_min_docs(self._stages)

    def terms_near(self, doc: Hashable, top: int | None = 10) -> pd.Series:
        """The terms nearest to a document, among those that `neighbors` lists.

        Parameters
        ----------
        doc
            One document, as for `rows`.
        top
            How many, or ``None`` for all.

        Returns
        -------
        pandas.Series
            Cosines by term, best first.
        """
        position = search.document_position(self._stages, doc)
        space = self.space.with_row_index(None)
        return space.terms_near(position, top, among=search.common_terms(self._stages))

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
        return self.space.suggest(word, among=search.common_terms(self._stages))

    def similarity(self, a: Any, b: Any = None) -> float | pd.Series | pd.DataFrame:
        """How alike words or texts are in this study's space.

        Parameters
        ----------
        a, b
            As in `lsa_port.similarity`: each a text or a list of them.

        Returns
        -------
        float or pandas.Series or pandas.DataFrame
            What that function returns.
        """
        return similarity(self.space, a, b)

    # Themes, groups and time

    def themes(
        self,
        n: int | Literal["auto"] | None = None,
        method: str | None = None,
        *,
        progress: Progress | None = None,
    ) -> Themes[Self]:
        """Find what the documents are about.

        Without arguments, this gives the study's own themes: those that were saved with it, or
        whose `Themes.study` it is. If they were edited, they keep their names and words when the
        study's words or documents change, and are counted anew.

        Parameters
        ----------
        n
            How many to find afresh; it has nothing to do with k. "auto", which is how a study's
            first themes are found, gives as many as hold: up to 20, and none in noise.
        method
            "consensus" finds lists of words that many clusterings agree on, and does not change
            with k or the weights. "kmeans" is `kmeans` in the space, which puts each document in
            one theme. It is the default where there are no plain counts.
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
        progress = check_progress(progress)
        found = find_themes(self._stages, self._kept_themes, n, method, progress)
        return Themes(self._stages, found, self._with_themes)

    @property
    def theme_method(self) -> str:
        """The method of the study's own `themes`: "consensus" or "kmeans"."""
        return default_theme_method(self._stages, self._kept_themes)

    def layout(self, *, progress: Progress | None = None) -> pd.DataFrame:
        """Place the documents on a page, so that neighbours in the space are neighbours on it.

        This is t-SNE of each document's direction in all k dimensions. It owes nothing to the
        `themes`. Only nearness means something: the sizes of islands and the distances between
        them mean little.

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
        points = self._stages.layout(check_progress(progress))
        return pd.DataFrame(points, self._stages.rows.index, ["x", "y"], copy=True)

    def units(self, *, progress: Progress | None = None) -> Units:
        """Find which documents are independent of each other. The setting ``unit`` overrules it.

        The parts of one split text are one unit, and so are the turns of one speaker, and repeats
        and near repeats. Short answers that many give alike are not repeats.

        Parameters
        ----------
        progress
            Called with each step's name and the share of it that is done.

        Returns
        -------
        Units
            Their ``count``, each document's in ``assignments``, and as ``str`` what they are.

        Examples
        --------
        >>> post = "My bag went to Oslo while I flew to Rome"
        >>> lp.Study([post, f"RT @al: {post}", "price", "price"]).units().assignments.tolist()
        [0, 0, 1, 2]
        """
        return self._stages.units(check_progress(progress))

    def by(
        self,
        column: Hashable,
        of: Any = None,
        *,
        most: int = 20,
        top: int = 10,
        progress: Progress | None = None,
    ) -> Groups:
        """Compare the groups of a column: in their terms, and in their shares of some themes.

        Parameters
        ----------
        column
            Its heading. Numbers are cut into five ranges, and dates into periods.
        of
            The themes: a Series from documents to categories, or the heading of another column.
            A categorical keeps its order. Documents without one are left out of the shares. Or a
            DataFrame of booleans, as `Themes.mentions`, in which a document has any number.
        most
            The most groups. Beyond it, the smallest categories count as one.
        top
            The most terms for each group.
        progress
            Called with the share that is done.

        Returns
        -------
        Groups
            Counts, shares, means and terms, with marks for what differs beyond chance.

        Examples
        --------
        >>> terms = lp.Study(lp.example("reviews")).by("topic", top=1).terms
        >>> terms["group"].tolist()[:2]
        ['food', 'location']
        """
        progress = check_progress(progress)
        return compare_groups(self._stages, column, of, most=most, top=top, progress=progress)

    def over(
        self,
        column: Hashable,
        of: Any = None,
        terms: str | Iterable[str] | None = None,
        period: str | None = None,
        *,
        progress: Progress | None = None,
    ) -> Trends:
        """Follow the shares of themes or terms over time.

        Parameters
        ----------
        column
            The heading of the dates.
        of
            The themes, as in `by`.
        terms
            Words or phrases, which count in any of their forms. In long texts, what is followed is
            their uses per 1,000 words.
        period
            "hour", "day", "week", "month", "quarter" or "year". ``None`` suits it to the span and
            the number of documents.
        progress
            Called with the share that is done.

        Returns
        -------
        Trends
            Shares with bands, what rises and falls, and the periods that stand out. Without ``of``
            and ``terms``, only the number of documents in each period.

        Examples
        --------
        >>> table = lp.example("reviews").table.assign(year=[2023, 2024] * 100)
        >>> lp.Study(table).over("year", of="topic").shares.shape
        (5, 2)
        """
        progress = check_progress(progress)
        return follow_over_time(self._stages, column, of, terms, period, progress)

    # Learning from the labels

    @property
    def classes(self) -> pd.Index:
        """The different labels, in order. Without labels, the error says how to get them."""
        return learning.classes(self._stages)

    def find_class(self, name: Hashable) -> Hashable:
        """The class that a typed name stands for.

        Parameters
        ----------
        name
            A label, or its spelling in any letter case.

        Returns
        -------
        object
            One of `classes`.
        """
        return learning.find_class(self._stages, name)

    def evaluate(
        self,
        method: str = DEFAULT_METHOD,
        *,
        folds: int | Iterable[Any] | None = None,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress | None = None,
        **options: Unpack[ExperimentOptions],
    ) -> Evaluation:
        """Cross-validate a classifier of the labels.

        The study's bounds, selection and weights are fitted anew on the training part of each
        fold, and each of the `units` stays in one fold. Naive Bayes takes the counts unweighted,
        and its smoothing is chosen on the training part unless ``options={"alpha": 1}`` gives it.
        A textbook method with its ``options`` gives its own probabilities, and so does any method
        on fewer than 20 independent documents. Otherwise they are calibrated.

        Parameters
        ----------
        method
            "wording", "naive_bayes", "bernoulli", "rocchio", "knn", "svm" or "decision_tree". The
            first is a linear SVM on terms, their pairs and their letters. It has its own weights,
            and reads the language's stop words and punctuation too.
        folds, test, seed
            As in `Experiment.evaluate`. The documents to ``test`` are given as for `rows`.
        progress
            Called with each step's name and the share of it that is done.
        **options
            Arguments of `Experiment`, which override the study's: ``terms`` and ``selection`` keep
            the best terms, ``k`` classifies in that many dimensions, ``options`` go to the method.

        Returns
        -------
        Evaluation
            Every labelled document's prediction, by a model that had not seen it.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).evaluate(method="rocchio", k=20).accuracy > 0.85
        True
        """
        progress = check_progress(progress)
        choices = {"method": method, **options}
        return learning.run_experiment(
            self._stages, "evaluate", choices, progress, folds=folds, test=test, seed=seed
        )

    def curve(
        self,
        method: str = DEFAULT_METHOD,
        *,
        over: str = "terms",
        values: Iterable[int] | None = None,
        folds: int | Iterable[Any] | None = None,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress | None = None,
        **options: Unpack[ExperimentOptions],
    ) -> pd.DataFrame:
        """A classifier's scores against the number of terms or of dimensions.

        Parameters
        ----------
        method
            As in `evaluate`.
        over, values
            As in `Experiment.curve`.
        folds, test, seed, progress, **options
            As in `evaluate`.

        Returns
        -------
        pandas.DataFrame
            An `Evaluation.summary` for each value.
        """
        progress = check_progress(progress)
        choices = {"method": method, **options}
        arguments = {"over": over, "values": values, "folds": folds, "test": test, "seed": seed}
        return learning.run_experiment(self._stages, "curve", choices, progress, **arguments)

    def classifier(
        self,
        method: str = DEFAULT_METHOD,
        *,
        progress: Progress | None = None,
        **options: Unpack[ExperimentOptions],
    ) -> Classifier:
        """Train a classifier on all the labelled documents.

        Parameters
        ----------
        method, progress, **options
            As in `evaluate`.

        Returns
        -------
        Classifier
            It reads new texts as this study read its own, with probabilities as in `evaluate`.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).classifier().predict("The soups were cold").tolist()
        ['food']
        """
        choices = {"method": method, **options}
        return learning.run_experiment(self._stages, "fit", choices, check_progress(progress))

    def predictions(
        self,
        method: str = DEFAULT_METHOD,
        *,
        folds: int | Iterable[Any] | None = None,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        evaluation: Evaluation | None = None,
        progress: Progress | None = None,
        **options: Unpack[ExperimentOptions],
    ) -> pd.DataFrame:
        """Predict every document, each by a model that has not seen its label.

        Labelled documents are cross-validated. The others are predicted by a model of all the
        labelled ones, even where those are too few to cross-validate.

        Parameters
        ----------
        method, folds, test, seed
            As in `evaluate`.
        evaluation
            What `evaluate` gave for the same arguments, so that it need not run again.
        progress, **options
            As in `evaluate`.

        Returns
        -------
        pandas.DataFrame
            A row for each document: ``predicted``, its ``probability``, and whether it is
            ``cross_validated``. If any has no prediction, a further column gives the ``reason``.
            A study of a DataFrame or Series also has the names, in a column ``document``.

        Examples
        --------
        >>> table = lp.example("reviews").table
        >>> table.loc[150:, "topic"] = None
        >>> found = lp.Study(table, text="review", label="topic").predictions()
        >>> found["cross_validated"].value_counts().to_dict()
        {True: 150, False: 50}
        """
        progress = check_progress(progress)
        choices = {"method": method, **options}
        return learning.predict_documents(
            self._stages, evaluation, choices, progress, folds=folds, test=test, seed=seed
        )

    def label_next(
        self,
        top: int | None = 20,
        method: str = DEFAULT_METHOD,
        *,
        progress: Progress | None = None,
        **options: Unpack[ExperimentOptions],
    ) -> pd.DataFrame:
        """Rank the unlabelled documents by how much a classifier would learn from their labels.

        First come those that it can least decide. A text is listed once however often it occurs,
        and not at all if it is empty or already has a label.

        Parameters
        ----------
        top
            How many to list. ``None`` lists all.
        method, progress, **options
            As in `evaluate`.

        Returns
        -------
        pandas.DataFrame
            By document: the ``predicted`` class, the ``runner_up``, the ``margin`` between their
            probabilities, and the ``text``. For multi-label data they are the yes and no of the
            most doubtful class. A text with no known term has none of these, and comes last.
            The column ``document`` is as in `predictions`.

        Examples
        --------
        >>> table = lp.example("reviews").table
        >>> table.loc[50:, "topic"] = None
        >>> list(lp.Study(table, text="review", label="topic").label_next(5).columns)
        ['predicted', 'runner_up', 'margin', 'text', 'document']
        """
        choices = {"method": method, **options}
        return learning.label_next(self._stages, top, choices, check_progress(progress))

    def class_terms(self, label: Any, *, where: Any = None) -> pd.DataFrame:
        """How strongly each term goes with a class.

        Parameters
        ----------
        label
            The class, as for `find_class`.
        where
            Compare these documents only, given as for `rows`.

        Returns
        -------
        pandas.DataFrame
            The `term_table` of the counts.
        """
        return learning.class_terms(self._stages, label, where)

    def contingency(self, term: str, label: Any, *, where: Any = None) -> Contingency:
        """The 2 × 2 table of documents behind a term's scores for a class.

        Parameters
        ----------
        term
            A term, in any of its forms.
        label, where
            As for `class_terms`.

        Returns
        -------
        Contingency
            The observed and expected counts, with χ² and mutual information.

        Examples
        --------
        >>> table = lp.Study(lp.example("japan")).contingency("Kyoto", "Japan")
        >>> table.chi_square, round(table.mutual_information, 6)
        (5.0, 0.970951)
        """
        return learning.term_contingency(self._stages, term, label, where)

    def explain_class(
        self,
        label: Any,
        *,
        where: Any = None,
        progress: Progress | None = None,
        **options: Unpack[ExplainOptions],
    ) -> Explanation:
        """Grow a short query that finds the documents of a class.

        Parameters
        ----------
        label
            The class, as for `find_class`.
        where
            Compare these documents only, given as for `rows`.
        progress
            Called with each step's name and the share of it that is done.
        **options
            Those of `lsa_port.explain_class`.

        Returns
        -------
        Explanation
            The query, step by step.
        """
        return learning.explain(self._stages, label, where, options, check_progress(progress))

    # Files

    def report(
        self,
        path: PathLike,
        sections: Iterable[str] | None = None,
        *,
        where: Any = None,
        by: Any = None,
        over: Any = None,
        period: str | None = None,
        classifier: str | Mapping[str, Any] | None = None,
        quotes: int = 3,
        title: str | None = None,
        mask: str | Iterable[str] = (),
        progress: Progress | None = None,
    ) -> None:
        """Write a report to hand over, on the study's own `themes`.

        It shows the texts that are quoted, and the columns named here. It has no other column and
        no document's name, and loads nothing from the network. Everywhere in it, long numbers such
        as those of telephones are masked, and so are the addresses that the settings remove.

        Parameters
        ----------
        path
            One HTML file (``.html``), or a Word file (``.docx``).
        sections
            Any of "summary", "data", "themes", "groups", "trends", "map", "classifier" and
            "methods". By default, all for which there is something to show.
        where
            Report on these documents only, given as for `rows`. It is the report of that `subset`:
            it says what the filter was, and draws on no other row.
        by
            A column, or several, whose groups to compare. By default the ``label`` column, if any.
        over, period
            A column of dates to follow the themes over, and the period, as in `over`.
        classifier
            A method to `evaluate` on the labels, or all of that call's arguments as a dict. If
            none is given, the default one is tested on at most 10,000 documents.
        quotes
            How many for each theme. With 0 the report holds no text of any document.
        title
            By default, `report_title`.
        mask
            More words to mask, such as some of `likely_names`. Each goes in all its forms, and so
            does each word of a longer name.
        progress
            Called with each step's name and the share of it that is done.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews"))
        >>> study.report("reviews.html", ["themes", "groups", "methods"], by="stars")
        """
        progress = check_progress(progress)
        exports.refuse_input(path, self._inputs)
        options = ReportOptions(sections, where, by, over, period, classifier, quotes, title, mask)
        write_report(*self._whole(), path, options, progress)

    def likely_names(
        self,
        top: int | None = 50,
        *,
        where: Any = None,
        by: Any = None,
        quotes: int = 3,
        progress: Progress | None = None,
    ) -> pd.DataFrame:
        """The words of the texts that look like names, to choose the ``mask`` of a `report` from.

        Of texts with over four million characters, it reads and counts a sample and the quotes.

        Parameters
        ----------
        top
            How many, or ``None`` for all. Those that the report would show are always listed.
        where, by, quotes
            As for `report`. They decide what it would show.
        progress
            Called with each step's name and the share of it that is done.

        Returns
        -------
        pandas.DataFrame
            By word: its ``kind``, "person" or "other"; its ``documents``; whether it would be
            ``in_report``; and an ``example``. Those in the report come first, and then people.

        Examples
        --------
        >>> study = lp.Study(["Ask for Mr Okafor", "The room was cold", "A cold room in Oslo"])
        >>> study.likely_names()["kind"].sort_index().to_dict()
        {'Okafor': 'person', 'Oslo': 'other'}
        """
        options = ReportOptions(where=where, by=by, quotes=quotes)
        return find_likely_names(self._whole(), options, top, check_progress(progress))

    @property
    def report_title(self) -> str:
        """The title that a `report` has by default. It names the files, if they are one or two."""
        return default_title(self._provenance)

    def export(
        self,
        what: str,
        path: PathLike,
        *columns: pd.Series | pd.DataFrame,
        keep: Iterable[PathLike] = (),
        rotated: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """Write a part of the study for other programs.

        Parameters
        ----------
        what
            "table" (the user's own), "documents" (that, with coordinates), "terms" (likewise),
            "space" (for R or as word vectors), "counts", "weighted" or "reconstruction".
        path
            Its ending names the format, as for `write_table`, `write_space` and `write_matrix`.
        *columns
            More results to add to "table" or "documents", matched as in `table`. The index of
            the user's DataFrame is written too, unless it is only unnamed row numbers.
        keep
            Files, besides the source, that this must not replace, even by the names of a ``.mtx``.
        rotated
            Whether "documents" and "terms" have the scores and loadings of `varimax` instead.
        progress
            Called with each step's name and the share of it that is done.
        """
        keep = [*self._inputs, *keep]
        exports.refuse_input(path, keep)
        exports.export(self._stages, what, path, columns, keep, rotated, check_progress(progress))

    def save(
        self,
        path: PathLike,
        contents: str = "all",
        *,
        notes: dict[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Save the study, to open with the same answers in Python, the command and the app.

        Parameters
        ----------
        path
            The ``.lsa`` file to write. If saving fails or is cancelled, an older file stays whole.
        contents
            What the file holds, and so reveals:

            - "all": the texts, the whole table, the counts, the space and the settings.
            - "space": no texts, labels or table. It is not anonymous: it has every term and every
              document's name and entry in `index`, and which words a document has can be worked
              out from it.
            - "words": for sharing. The terms that are in five or more independent texts, and their
              vectors. It has nothing about any one document.
        notes
            Anything that JSON can hold, added to `notes`. Only "all" keeps them.
        progress
            Called with each step's name and the share of it that is done.

        Examples
        --------
        >>> lp.Study(lp.example("reviews"), k=20).save("words.lsa", "words")
        >>> len(lp.load("words.lsa").docs)
        0
        """
        progress = check_progress(progress)
        if not isinstance(notes, dict | None):
            raise LsaError(Setting("notes"), f" is a dict, not a {type(notes).__name__}.")
        if contents != "all":
            exports.refuse_input(path, self._inputs)
        notes = self._notes | (notes or {})
        themes = theme_set_to_save(self._stages, self._kept_themes)
        saving.save_stages(self._stages, path, contents, notes, themes, self._provenance, progress)

    @property
    def notes(self) -> dict[str, Any]:
        """The free notes of the saved file that this came from. `save` keeps them."""
        return deepcopy(self._notes)

    def _with(self, stages: Stages) -> Self:
        if self.is_fixed and not stages.is_fixed:
            warn_of_lost_weights(self.settings, stages.settings, stages.source)
        study = copy(self)
        study._stages = stages.with_document_names() if self._by_name else stages
        return study

    def _whole(self) -> Selection:
        return Selection(self._stages, self._kept_themes, self._provenance)

    def _with_themes(self, theme_set: ThemeSet) -> Self:
        study = copy(self)
        study._kept_themes = theme_set
        return study


def _html_summary(title: str, stages: Stages) -> str:
    """Showing a study must never start minutes of work, so this tells only what is at hand."""
    sentences = []
    with_terms = list(stages.known_of(["full_space", "counts"]).values())
    if with_terms:
        sentences.append(f"{len(with_terms[0].terms):,} terms.")
    if stages.is_fixed:
        sentences.append("The space was fitted elsewhere.")
    elif stages.has_space():
        sentences.append("The space is fitted.")
    else:
        sentences.append("The space is fitted on first use.")
    if stages.folded:
        sentences.append(f"{stages.folded:,} of the documents are folded in.")
    tables: dict[str, pd.Series | pd.DataFrame] = {
        "Settings, other than the defaults": tabulate_settings(stages.settings)[0]
    }
    corpus = stages.corpus(silent)
    if corpus is not None:
        first = {"text": corpus.texts[:_TEXTS_SHOWN]}
        if corpus.labels is not None:
            first["label"] = corpus.labels[:_TEXTS_SHOWN]
        tables["The first documents"] = pd.DataFrame(first, stages.rows.index[:_TEXTS_SHOWN])
    return html_view(title, " ".join(sentences), tables)
