"""`Study`: its stages, its changes and its files. Each kind of question has a base class."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from copy import copy, deepcopy
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice, check_switch
from lsa_port.core.errors import LsaError, Setting, UnknownNameError, collected_warnings, listed
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, silent
from lsa_port.io.store.studies import Provenance
from lsa_port.learn import Classifier, Evaluation, Explanation, explain_class, term_table
from lsa_port.learn.classifier import EMPTY, NO_KNOWN_TERM
from lsa_port.learn.documents import repeat_groups
from lsa_port.learn.labels import class_index
from lsa_port.matrix import Query, TextMatrix, collocations
from lsa_port.matrix.building import tokenizer_for
from lsa_port.matrix.concordances import find_uses
from lsa_port.matrix.labels import name_index
from lsa_port.space import LSASpace, similarity
from lsa_port.space.ranking import checked_top
from lsa_port.study import adding, coding, exports, opening, saving, search
from lsa_port.study import opening as cells
from lsa_port.study.coding import shared_table
from lsa_port.study.filters import pick_rows
from lsa_port.study.learning import (
    _TRAINED_ON,
    DEFAULT_METHOD,
    _closest_calls,
    _unlabelled,
    labelled_corpus,
    run_experiment,
)
from lsa_port.study.overview import Grouping, Overview, Reporting
from lsa_port.study.queries import read_operators
from lsa_port.study.search import common_terms, neighbor_min_docs
from lsa_port.study.settings import Settings, standard_list, stop_list_of
from lsa_port.study.sources import (
    fitted_part,
    overheard_warnings,
    paths_in,
    refuse_inapplicable,
    warn_of_lost_weights,
    with_reading,
)
from lsa_port.study.stages import Stages
from lsa_port.study.words import (
    Edit,
    WordLists,
    _entries,
    _with_forms,
    fitted_tokenizer,
    positions_where,
    terms,
    texts_and_tokenizer,
)
from lsa_port.text import Corpus
from lsa_port.text.files import PathLike, existing_path

# GATHERED from study.words.editing: Edits to a study's words, one at a time. Each gives a new
# study, and can be taken back.


class WordEditing:
    """The methods of `Study` that edit its words. None of them fits anything."""

    _stages: Stages
    replace: Any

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
        lists = self._lists("drop")
        entries = _with_forms(self._stages, _entries("terms", terms))
        lists.remove("keep", entries)
        lists.add("drop", entries)
        return self.replace(**lists.changes())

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
        lists, entries = self._lists("keep"), _entries("words", words)
        settings = self._stages.settings
        dropped = set(lists.undrop(entries))
        tokenizer = self.replace(**lists.changes())._stages.tokenizer(silent)
        is_bounded = settings.min_docs or settings.max_docs
        lists.add(
            "keep", [e for e in entries if is_bounded or e not in dropped or not tokenizer(e)]
        )
        return self.replace(**lists.changes())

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
        lists, entries = self._lists("merge"), _entries("terms", terms)
        if into is None and len(entries) < 2:
            raise LsaError("To merge, give two terms or more, or a word to merge into.")
        if not isinstance(into, str | None) or (into is not None and not into.strip()):
            raise LsaError(Setting("into"), f" is the name of the merged term, not {into!r}.")
        lists.merge(entries, entries[0] if into is None else into.strip())
        return self.replace(**lists.changes())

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
        lists = self._lists("phrases")
        lists.add_phrases(_entries("phrases", phrases))
        return self.replace(**lists.changes())

    @property
    def stop_words(self) -> tuple[str, ...]:
        """The stop list in use: the language's, or one's own. ``keep`` can spare its words."""
        has_texts = self._stages.source.corpus is not None
        return tuple(stop_list_of(self._stages.settings)) if has_texts else ()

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
        entries, settings = _entries("words", words), self._stages.settings
        if set(entries) == set(self.stop_words):
            return self.replace(stopwords=settings.stopwords)
        is_standard = bool(entries) and set(entries) == set(standard_list(settings.language))
        return self.replace(stopwords=is_standard or entries)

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
        if self._stages.source.corpus is None:
            return pd.DataFrame(columns=Edit._fields)
        lists = self._lists("drop")
        edits = lists.edits if terms is None else lists.edits_of(_entries("terms", terms))
        return pd.DataFrame(edits, columns=Edit._fields)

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
        if not isinstance(edits, pd.DataFrame) or not set(Edit._fields) <= set(edits):
            raise LsaError(Setting("edits"), " is a table of rows from word_edits().")
        lists = self._lists("drop")
        lists.take_back({Edit(*row) for row in edits[list(Edit._fields)].to_numpy()})
        stop_list = {"stopwords": True} if (edits["setting"] == "stopwords").any() else {}
        return self.replace(**lists.changes(), **stop_list)

    def _lists(self, setting: str) -> WordLists:
        stages = self._stages
        refuse_inapplicable([setting], stages.source)
        assert stages.source.corpus is not None
        tokenizer = tokenizer_for(stages.source.corpus, stages.tokenizer(silent))
        return WordLists(stages.settings, tokenizer)


# GATHERED from study.words.vocabulary: A study's terms, as they stand in its texts.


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


# GATHERED from study.documents.methods: The methods of `Study` that pick, show, label and add
# documents.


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
    def index(self) -> pd.Index:
        """The index of every result that has a row for each document."""
        return self._stages.rows.index

    def with_document_names(self) -> Self:
        """This study with its results indexed by document name."""
        return self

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
        refit = check_switch("refit", refit)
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


# GATHERED from study.search.searching: A study's rankings of documents and of terms.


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
        return search.rankings(self._stages)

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
        listing = search.Listing(top, by, where, snippet_width)
        return search.search(self._stages, text, relevant, without, listing)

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
        return search.similar(self._stages, doc, search.Listing(top, by, where, snippet_width))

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


# GATHERED from study.learning.training: What a study learns from its labels.


class Learning:
    """The methods of `Study` that learn from its labels."""

    _stages: Stages

    @property
    def classes(self) -> pd.Index:
        """The different labels, in order. Without labels, the error says how to get them."""
        return class_index(labelled_corpus(self._stages, silent).labels or ())

    def evaluate(
        self,
        method: str = DEFAULT_METHOD,
        *,
        folds: int | Iterable[Any] = 5,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress = silent,
        **options: Any,
    ) -> Evaluation:
        """Cross-validate a classifier of the labels.

        The study's bounds, selection and weights are fitted anew on the training part of each
        fold, and repeated texts stay in one fold. Naive Bayes takes the counts unweighted, and its
        smoothing is chosen on the training part unless ``options={"alpha": 1}`` gives it.

        Parameters
        ----------
        method
            "wording", "naive_bayes", "bernoulli", "rocchio", "knn", "svm" or "decision_tree". The
            first is a linear SVM on terms, their pairs and their letters. It has its own weights,
            and reads the language's stop words and punctuation too.
        folds, test, seed
            As in `Experiment.evaluate`.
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
        how = {"folds": folds, "test": test, "seed": seed}
        options["method"] = method
        return run_experiment(self._stages, "evaluate", options, progress, **how)

    def curve(
        self,
        method: str = DEFAULT_METHOD,
        *,
        over: str = "terms",
        values: Iterable[int] | None = None,
        folds: int | Iterable[Any] = 5,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress = silent,
        **options: Any,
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
        how = {"over": over, "values": values, "folds": folds, "test": test, "seed": seed}
        options["method"] = method
        return run_experiment(self._stages, "curve", options, progress, **how)

    def classifier(
        self, method: str = DEFAULT_METHOD, *, progress: Progress = silent, **options: Any
    ) -> Classifier:
        """Train a classifier on all the labelled documents.

        Parameters
        ----------
        method, progress, **options
            As in `evaluate`.

        Returns
        -------
        Classifier
            It reads new texts as this study read its own, and its probabilities are calibrated.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).classifier().predict("The soups were cold").tolist()
        ['food']
        """
        return run_experiment(self._stages, "fit", options | {"method": method}, progress)

    def find_class(self, name: Any) -> Any:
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
        known = self.classes
        found = [each for each in known if str(each) == str(name)]
        found = found or [each for each in known if str(each).casefold() == str(name).casefold()]
        if len(found) != 1:
            known_ones = listed(known, 40)
            raise UnknownNameError(f"There is no class {name!r}. The classes are {known_ones}.")
        return found[0]

    def class_terms(self, label: Any, *, where: Any = None) -> pd.DataFrame:
        """How strongly each term goes with a class.

        Parameters
        ----------
        label
            The class, as for `find_class`.
        where
            Compare these documents only, given as for `subset`.

        Returns
        -------
        pandas.DataFrame
            The `term_table` of the counts.
        """
        label = self.find_class(label)
        return term_table(*self._counts_and_labels(where), label)

    def explain_class(self, label: Any, *, where: Any = None, **options: Any) -> Explanation:
        """Grow a short query that finds the documents of a class.

        Parameters
        ----------
        label
            The class, as for `find_class`.
        where
            Compare these documents only, given as for `subset`.
        **options
            Those of `lsa_port.explain_class`.

        Returns
        -------
        Explanation
            The query, step by step.
        """
        label = self.find_class(label)
        return explain_class(
            self._stages.space(silent), *self._counts_and_labels(where), label, **options
        )

    def _counts_and_labels(self, where: Any = None) -> tuple[Any, Any]:
        """A document that is not among ``where`` has no label, and so takes no part."""
        labels = labelled_corpus(self._stages, silent).labels or ()
        if (positions := positions_where(self._stages, where, silent)) is not None:
            inside = set(positions.tolist())
            labels = tuple(label if at in inside else None for at, label in enumerate(labels))
        return self._stages.counts(silent), labels


# GATHERED from study.learning.predicting: A study's predictions for its own documents, of which
# some may have no label.


class Predicting:
    """The methods of `Study` that put a classifier to work on the study's own documents."""

    _stages: Stages

    def predictions(
        self,
        method: str = DEFAULT_METHOD,
        *,
        folds: int | Iterable[Any] = 5,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        evaluation: Evaluation | None = None,
        progress: Progress = silent,
        **options: Any,
    ) -> pd.DataFrame:
        """Predict every document, each by a model that has not seen its label.

        Labelled documents are cross-validated. The others are predicted by a model of all the
        labelled ones.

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
            A study of a DataFrame keeps its index, and has the names in a column ``document``.

        Examples
        --------
        >>> table = lp.example("reviews").table
        >>> table.loc[150:, "topic"] = None
        >>> found = lp.Study(table, text="review", label="topic").predictions()
        >>> found["cross_validated"].value_counts().to_dict()
        {True: 150, False: 50}
        """
        corpus, options["method"] = labelled_corpus(self._stages, progress), method
        if evaluation is None:
            how = {"folds": folds, "test": test, "seed": seed}
            evaluation = run_experiment(self._stages, "evaluate", options, progress, **how)
        unlabelled, names = _unlabelled(corpus), name_index(corpus.names)
        tested = evaluation.labels if isinstance(evaluation, Evaluation) else None
        if tested is None or not tested.index.isin(names.delete(unlabelled)).all():
            raise LsaError(Setting("evaluation"), " must be a result of this study's evaluate.")

        predicted = np.full(len(names), None)
        probability, reason = np.full(len(names), np.nan), np.full(len(names), _TRAINED_ON, object)

        def fill(part: pd.DataFrame) -> None:
            rows = names.get_indexer(part.index)
            predicted[rows], probability[rows] = part["predicted"], part.get("probability", np.nan)
            reason[rows] = None
            for row in rows[part["predicted"].isna()]:
                reason[row] = NO_KNOWN_TERM if corpus.texts[row].strip() else EMPTY

        fill(tested)
        if len(unlabelled):
            model = run_experiment(self._stages, "fit", options, progress)
            # The table says which documents get no label.
            with collected_warnings():
                fill(model.predictions(corpus.subset(unlabelled), progress=progress))
        table = pd.Series(predicted, names, dtype=object).to_frame("predicted")
        table = table.assign(probability=probability, cross_validated=names.isin(tested.index))
        table = table.assign(reason=reason) if pd.notna(reason).any() else table
        return self._by_own_rows(table)

    def label_next(
        self,
        top: int | None = 20,
        method: str = DEFAULT_METHOD,
        *,
        progress: Progress = silent,
        **options: Any,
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
            The index is as in `predictions`.

        Examples
        --------
        >>> table = lp.example("reviews").table
        >>> table.loc[50:, "topic"] = None
        >>> list(lp.Study(table, text="review", label="topic").label_next(5).columns)
        ['predicted', 'runner_up', 'margin', 'text', 'document']
        """
        corpus, top = labelled_corpus(self._stages, progress), checked_top(top)
        if not len(unlabelled := _unlabelled(corpus)):
            raise LsaError("Every document has a label, so there is none to label next.")
        model = run_experiment(self._stages, "fit", options | {"method": method}, progress)
        with collected_warnings():
            counts = self._stages.counts(progress)
            assert counts is not None
            repeats = repeat_groups(counts)
            is_new = ~np.isin(repeats[unlabelled], np.delete(repeats, unlabelled))
            is_new &= ~pd.Index(repeats[unlabelled]).duplicated()
            rows = [row for row in unlabelled[is_new] if any(map(str.isalnum, corpus.texts[row]))]
            candidates = corpus.subset(rows)
            table = _closest_calls(model, model.predict_proba(candidates, progress=progress))
        table = table.assign(text=candidates.texts).sort_values("margin", kind="stable")
        return self._by_own_rows(table.iloc[:top])

    def _by_own_rows(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table by document, under the index of the Series or DataFrame that was studied."""
        source, table = self._stages.source, table.rename_axis("document")
        if source.row_index is None or source.corpus is None:
            return table
        rows = source.row_index[name_index(source.corpus.names).get_indexer(table.index)]
        return table.set_axis(rows).assign(document=table.index)


_STAGES = ("counts", "weighted", "space")
_TEXTS_SHOWN = 5


class Study(Documents, Searching, Learning, Predicting, Words, Grouping, Overview, Reporting):
    """Texts, and all that follows from them under one set of `Settings`. Immutable.

    The source is read at once. The later stages, `counts` → `weighted` → `space`, are computed
    when they are first asked for, and kept. The command and the app hold a study too, so the same
    file and settings give the same answers everywhere.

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
        ``decimal`` and ``docs_in_rows``. One that cannot apply to the source is refused.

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
        progress: Progress = silent,
        **options: Any,
    ) -> None:
        with overheard_warnings() as heard:
            opened = opening.open_source(source, settings, options, progress)
        self._stages, self._notes, record = opened
        self._inputs = [existing_path(path).absolute() for path in paths_in(source)]
        self._kept_themes = record.themes if record else None
        self._provenance = (record and record.provenance) or with_reading(
            Provenance(), self._inputs, len(self.docs), heard
        )

    def _with(self, stages: Stages) -> Self:
        if self.is_fixed and not stages.is_fixed:
            warn_of_lost_weights(self.settings, stages.settings, stages.source)
        study = copy(self)
        study._stages = stages
        return study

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
        return None if self.corpus is None else self.corpus.labels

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
        return None if self.weighted is None else fitted_part(self.weighted, self._stages.folded)

    @property
    def space(self) -> LSASpace:
        """The space, at the k in use."""
        return self._stages.space(silent)

    @property
    def full_space(self) -> LSASpace:
        """The space with all the dimensions computed so far. Up to its k, no k needs a fit."""
        return self.compute()._stages.known("full_space")

    @property
    def largest_k(self) -> int:
        """The most dimensions that this study can have, as far as its fits show."""
        return (self if self.is_fixed else self.compute())._stages.largest_k()

    @property
    def is_computed(self) -> bool:
        """Whether `space` is at hand, so that asking for it takes no time."""
        return self._stages.has_space()

    @property
    def is_fixed(self) -> bool:
        """Whether the space was fitted elsewhere, or came without its data. See `refit`."""
        return self._stages.is_fixed

    @property
    def notes(self) -> dict[str, Any]:
        """The free notes of the saved file that this came from. `save` keeps them."""
        return deepcopy(self._notes)

    @property
    def doc_freq(self) -> pd.Series | None:
        """For each term of the space, the documents that hold it; ``None`` if that is not known."""
        found = self._stages.doc_freq(silent)
        return None if found is None else pd.Series(found, self.space.terms, name="documents")

    def __repr__(self) -> str:
        parts = [f"{len(self.docs):,} documents"]
        parts += [self.settings.language or "no language"] * (self.corpus is not None)
        k = self.space.k if self.is_computed else self.settings.k
        return f"<Study: {', '.join(parts + [f'k = {k}'] * bool(k))}>"

    def _repr_html_(self) -> str:
        # Showing a study must never start minutes of work, so it tells only what is at hand.
        known = map(self._stages.known, ("full_space", "counts"))
        terms = next((each.terms for each in known if each is not None), ())
        state = "The space is fitted." if self.is_computed else "The space is fitted on first use."
        lines = [
            f"{len(terms):,} terms." * bool(len(terms)),
            "The space was fitted elsewhere." if self.is_fixed else state,
            f"{self._stages.folded:,} of the documents are folded in." * bool(self._stages.folded),
        ]
        tables: dict[str, pd.Series | pd.DataFrame] = {
            "Settings, other than the defaults": self.settings._tables()["Given or found"]
        }
        if (corpus := self.corpus) is not None:
            first = {"text": corpus.texts[:_TEXTS_SHOWN]}
            first |= {} if corpus.labels is None else {"label": corpus.labels[:_TEXTS_SHOWN]}
            tables["The first documents"] = pd.DataFrame(first, self.docs[:_TEXTS_SHOWN])
        return html_view(repr(self).strip("<>"), " ".join(filter(None, lines)), tables)

    def compute(self, stage: str = "space", *, progress: Progress = silent) -> Study:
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
        getattr(self._stages, check_choice("stage", stage, _STAGES))(progress)
        return self

    def replace(self, settings: Settings | None = None, **changes: Any) -> Study:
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

    def refit(self) -> Study:
        """A study that is fitted afresh from this one's texts or counts, under its settings.

        It takes in the `folded` documents. The settings of a space that `is_fixed` are worked
        out from its recipe and its terms.

        Returns
        -------
        Study
            One that is not fixed.
        """
        return self._with(opening.start(self._stages.source, self.settings))

    def subset(self, which: Any) -> Study:
        """A study of some of the documents, fitted to them alone under the same settings.

        Parameters
        ----------
        which
            As for `rows`: a `Filter`, values of columns, a mask, names or positions.

        Returns
        -------
        Study
            Its documents keep their names, labels and rows of the table.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews"))
        >>> len(study.subset(study.corpus.table["topic"] == "food").corpus)
        40
        """
        source = self._stages.source.subset(pick_rows(self._stages, which))
        return self._with(opening.start(source, self.settings))

    def export(
        self,
        what: str,
        path: PathLike,
        *columns: pd.Series | pd.DataFrame,
        keep: Iterable[PathLike] = (),
        rotated: bool = False,
        progress: Progress = silent,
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
            More results to add to "table" or "documents", matched by name.
        keep
            Files, besides the source, that this must not replace, even by the names of a ``.mtx``.
        rotated
            Whether "documents" and "terms" have the scores and loadings of `varimax` instead.
        progress
            Called with each step's name and the share of it that is done.
        """
        exports.refuse_input(path, keep := [*self._inputs, *keep])
        exports.export(self._stages, what, path, columns, keep, rotated, progress)

    def save(
        self,
        path: PathLike,
        contents: str = "all",
        *,
        notes: dict[str, Any] | None = None,
        progress: Progress = silent,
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
              document's name, and which words a document has can be worked out from it.
            - "words": for sharing. The terms that are in five or more documents, and their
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
        if not isinstance(notes, dict | None):
            raise LsaError(Setting("notes"), f" is a dict, not a {type(notes).__name__}.")
        exports.refuse_input(path, self._inputs if contents != "all" else [])
        notes, themes = self._notes | (notes or {}), self._themes_to_save()
        saving.save_stages(self._stages, path, contents, notes, themes, self._provenance, progress)
