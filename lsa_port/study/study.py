"""`Study`: its stages, its changes and its files. Each kind of question has a base class."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy, deepcopy
from typing import Any, Self

import pandas as pd

from lsa_port.errors import LsaError, Setting
from lsa_port.html_views import html_view
from lsa_port.io.store.provenance import Provenance
from lsa_port.matrix import TextMatrix
from lsa_port.progress import Progress, silent
from lsa_port.space import LSASpace
from lsa_port.study import checks, exports, opening, saving
from lsa_port.study.defaults import warn_of_lost_weights
from lsa_port.study.documents.methods import Documents
from lsa_port.study.documents.picking import pick_rows
from lsa_port.study.folding import fitted_part
from lsa_port.study.groups.grouping import Grouping
from lsa_port.study.learning.predicting import Predicting
from lsa_port.study.learning.training import Learning
from lsa_port.study.overview import Overview
from lsa_port.study.provenance import overheard_warnings, with_reading
from lsa_port.study.report.reporting import Reporting
from lsa_port.study.search.searching import Searching
from lsa_port.study.settings import Settings
from lsa_port.study.sources import paths_in
from lsa_port.study.stages import Stages
from lsa_port.study.words.vocabulary import Words
from lsa_port.text import Corpus
from lsa_port.text.files import PathLike, existing_path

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
