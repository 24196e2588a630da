"""Edits to a study's words, one at a time. Each gives a new study, and can be taken back."""

from collections.abc import Collection, Iterable
from typing import Any, Self

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting
from lsa_port.matrix import list_terms
from lsa_port.matrix.corpus_counts import tokenizer_for
from lsa_port.progress import silent
from lsa_port.study import checks
from lsa_port.study.defaults import refuse_inapplicable
from lsa_port.study.stages import Stages
from lsa_port.study.words.lists import Edit, WordLists
from lsa_port.study.words.tokenizers import standard_list, stop_list_of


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


def _entries(argument: str, value: Any) -> tuple[str, ...]:
    return checks.checked(argument, value, checks.words)


def _with_forms(stages: Stages, terms: Collection[str]) -> list[str]:
    """R's rules look a word up before they stem it, so a term has to be dropped form by form."""
    corpus, tokenizer = stages.source.corpus, stages.tokenizer(silent)
    if stages.settings.word_rules != "r" or corpus is None:
        return list(terms)
    counts = stages.known("all_counts")
    rows = {term: {term, "_".join(tokenizer(term))} for term in terms}
    if counts is not None:
        held = counts.cells[counts.terms.isin(set().union(*rows.values()))]
        corpus = corpus.subset(np.flatnonzero(held.sum(axis=0)))
    forms = list_terms(corpus, tokenizer)["forms"].to_dict() if len(corpus) else {}
    found = {term: [forms[row] for row in sorted(rows[term]) if row in forms] for term in terms}
    return [form for term in terms for form in ", ".join(found[term] or [term]).split(", ")]
