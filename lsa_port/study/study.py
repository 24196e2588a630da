"""`Study`: the public face of this folder. The work is done in the modules beside it."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.learn import Classifier, Evaluation, Explanation, explain_class, term_table
from lsa_port.matrix import Query, TextMatrix, collocations, concordance
from lsa_port.progress import Progress, silent
from lsa_port.space import LSASpace, similarity
from lsa_port.study import checks, exports, learning, opening, saving, search, vocabulary
from lsa_port.study.settings import Settings
from lsa_port.study.sources import paths_in
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus
from lsa_port.text.files import PathLike, existing_path

_STAGES = ("counts", "weighted", "space")


class Study:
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
        self._stages, self._notes = opening.open_source(source, settings, options, progress)
        self._inputs = [existing_path(path).absolute() for path in paths_in(source)]

    def _with(self, stages: Stages) -> Study:
        study = Study.__new__(Study)
        study._stages, study._notes, study._inputs = stages, self._notes, self._inputs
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
    def classes(self) -> pd.Index:
        """The different labels, in order. Without labels, the error says how to get them."""
        return learning.classes(self._stages)

    @property
    def counts(self) -> TextMatrix | None:
        """Terms × documents, or ``None`` for a space that came alone."""
        return self._stages.counts(silent)

    @property
    def weighted(self) -> TextMatrix | None:
        """The matrix that the space is fitted to, or ``None`` for a space that came alone."""
        return self._stages.weighted(silent)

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

    @property
    def neighbor_min_docs(self) -> int:
        """The fewest documents that a term must be in to be listed by `neighbors`."""
        return search.neighbor_min_docs(self._stages)

    def __repr__(self) -> str:
        corpus, matrix = self._stages.source
        docs = (
            corpus.names if corpus is not None else (self.space if matrix is None else matrix).docs
        )
        parts = [f"{len(docs):,} documents"]
        parts += [self.settings.language or "no language"] * (corpus is not None)
        k = self.space.k if self.is_computed else self.settings.k
        return f"<Study: {', '.join(parts + [f'k = {k}'] * bool(k))}>"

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
        getattr(self._stages, checks.checked("stage", stage, checks.one_of(_STAGES)))(progress)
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

        The settings of a space that `is_fixed` are worked out from its recipe and its terms.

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
            A mask, names or positions.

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
        return self._with(opening.start(self._stages.source.subset(which), self.settings))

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
        return vocabulary.fitted_tokenizer(self._stages, silent)(text)

    def terms(self, left_out: bool = False, *, progress: Progress = silent) -> pd.DataFrame:
        """Every term, commonest first.

        Parameters
        ----------
        left_out
            Also list the words that are no terms, with the reason in a column ``left_out``.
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
        return vocabulary.terms(self._stages, left_out, progress)

    def phrases(
        self, top: int | None = 50, min_count: int = 2, *, progress: Progress = silent
    ) -> pd.DataFrame:
        """Propose pairs of words that belong together, for the setting ``phrases``.

        Parameters
        ----------
        top, min_count, progress
            As in `collocations`.

        Returns
        -------
        pandas.DataFrame
            By phrase, best first: its ``count``, ``documents`` and ``log_likelihood``.
        """
        data = vocabulary.texts_and_tokenizer(self._stages, progress)
        return collocations(*data, top, min_count, progress=progress)

    def concordance(
        self, term: str, width: int = 60, *, progress: Progress = silent
    ) -> pd.DataFrame:
        """Every use of a word or a phrase, with the text on both sides of it.

        Parameters
        ----------
        term
            A word in any of its forms, or several.
        width
            The most characters on each side.
        progress
            Called with the share that is done.

        Returns
        -------
        pandas.DataFrame
            For each use: its ``document``, its ``row`` from 0, ``left``, ``match`` and ``right``.
        """
        data = vocabulary.texts_and_tokenizer(self._stages, progress)
        counts = self._stages.counts(progress)
        return concordance(*data, term, width, counts=counts, progress=progress)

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
        return search.search(self._stages, text, top, by, relevant, snippet_width)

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
        return search.similar(self._stages, doc, top, by, snippet_width)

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
        return self.space.terms_near(doc, top, among=search.common_terms(self._stages, None))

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
        return self.space.suggest(word, among=search.common_terms(self._stages, None))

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
        return similarity(self.space, a, b)

    def evaluate(
        self,
        method: str = "naive_bayes",
        *,
        folds: int | Iterable[Any] = 5,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress = silent,
        **options: Any,
    ) -> Evaluation:
        """Cross-validate a classifier of the labels.

        The study's bounds, selection and weights are fitted anew on the training part of each
        fold. Naive Bayes takes the counts unweighted.

        Parameters
        ----------
        method
            "naive_bayes", "bernoulli", "rocchio", "knn", "svm" or "decision_tree".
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
        return learning.run_experiment(self._stages, "evaluate", options, progress, **how)

    def curve(
        self,
        method: str = "naive_bayes",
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
        return learning.run_experiment(self._stages, "curve", options, progress, **how)

    def classifier(
        self, method: str = "naive_bayes", *, progress: Progress = silent, **options: Any
    ) -> Classifier:
        """Train a classifier on all the labelled documents.

        Parameters
        ----------
        method, progress, **options
            As in `evaluate`.

        Returns
        -------
        Classifier
            It reads new texts as this study read its own.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).classifier().predict("The soups were cold").tolist()
        ['food']
        """
        return learning.run_experiment(self._stages, "fit", options | {"method": method}, progress)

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
        return learning.find_class(self._stages, name)

    def class_terms(self, label: Any) -> pd.DataFrame:
        """How strongly each term goes with a class.

        Parameters
        ----------
        label
            The class, as for `find_class`.

        Returns
        -------
        pandas.DataFrame
            The `term_table` of the counts.
        """
        label = self.find_class(label)
        return term_table(self.counts, self.labels, label)

    def explain_class(self, label: Any, **options: Any) -> Explanation:
        """Grow a short query that finds the documents of a class.

        Parameters
        ----------
        label
            The class, as for `find_class`.
        **options
            Those of `lsa_port.explain_class`.

        Returns
        -------
        Explanation
            The query, step by step.
        """
        label = self.find_class(label)
        return explain_class(self.space, self.counts, self.labels, label, **options)

    def export(
        self,
        what: str,
        path: PathLike,
        *columns: pd.Series | pd.DataFrame,
        keep: Iterable[PathLike] = (),
        progress: Progress = silent,
    ) -> None:
        """Write a part of the study for other programs.

        Parameters
        ----------
        what
            "documents" (the user's own table, with coordinates), "terms" (with coordinates),
            "space" (for R or as word vectors), "counts", "weighted" or "reconstruction".
        path
            Its ending names the format, as for `write_table`, `write_space` and `write_matrix`.
        *columns
            More results to add to "documents", matched by name.
        keep
            Files that the lists of names beside a ``.mtx`` must not replace, besides the source.
        progress
            Called with each step's name and the share of it that is done.
        """
        exports.export(self._stages, what, path, columns, [*self._inputs, *keep], progress)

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
        saving.save_stages(self._stages, path, contents, self._notes | (notes or {}), progress)
