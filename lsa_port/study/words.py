"""A study's terms, as they stand in its texts."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.checks import (
    check_words,
)
from lsa_port.core.errors import LsaError, Setting
from lsa_port.core.progress import Progress, silent
from lsa_port.matrix import list_terms
from lsa_port.matrix.vocabulary import tabulate_terms
from lsa_port.study.filters import pick_rows
from lsa_port.study.settings import Settings, standard_list
from lsa_port.study.sources import NO_DATA, as_fitted
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus, StudyTokenizer, Tokenizer
from lsa_port.text.words import HAS_WORD

# GATHERED from study.words.lists: The lists ``drop``, ``keep``, ``merge`` and ``phrases``,
# changed so that they stay consistent.


class Edit(NamedTuple):
    """``setting`` names the list that holds ``words``. Only a merge has an ``into``."""

    setting: str
    words: str
    into: str = ""


class WordLists:
    """A working copy of the lists. Entries are compared as terms: "Hotels" is "hotel"."""

    def __init__(self, settings: Settings, tokenizer: Tokenizer) -> None:
        self._settings, self._tokenizer = settings, tokenizer
        self._keys: dict[str, tuple[str, ...]] = {}
        self.edits = [
            *(Edit("drop", entry) for entry in settings.drop),
            *(Edit("keep", entry) for entry in settings.keep),
            *(
                Edit("merge", entry, name)
                for name, entries in settings.merge.items()
                for entry in entries or [name]
            ),
            *(Edit("phrases", entry) for entry in settings.phrases),
        ]
        if not isinstance(settings.stopwords, bool):
            own, standard = settings.stopwords, standard_list(settings.language)
            added, removed = set(own).difference(standard), set(standard).difference(own)
            changes = [f"+{word}" for word in sorted(added)] + [f"−{w}" for w in sorted(removed)]
            self.edits += [Edit("stopwords", ", ".join(changes))] * bool(changes)

    def changes(self) -> dict[str, Any]:
        """The settings that hold these edits."""
        lists: dict[str, Any] = {"drop": [], "keep": [], "phrases": [], "merge": {}}
        for setting, words, into in self.edits:
            if setting == "merge":
                lists["merge"].setdefault(into, []).extend([words] * (words != into))
            elif setting != "stopwords":
                lists[setting].append(words)
        return lists

    def edits_of(self, terms: Iterable[str]) -> list[Edit]:
        keys = set(map(self._key, terms))
        return [
            edit
            for edit in self.edits
            if edit.setting != "stopwords"
            and (self._key(edit.words) in keys or (edit.into and self._key(edit.into) in keys))
        ]

    def add(self, setting: str, entries: Iterable[str], into: str = "") -> None:
        listed = {self._key(edit.words) for edit in self.edits if edit.setting == setting}
        for entry in entries:
            if (key := self._key(entry)) not in listed:
                listed.add(key)
                self.edits.append(Edit(setting, entry, into))

    def remove(self, setting: str, entries: Iterable[str]) -> None:
        keys = set(map(self._key, entries))
        self.edits = [
            edit
            for edit in self.edits
            if edit.setting != setting or self._key(edit.words) not in keys
        ]

    def undrop(self, entries: Collection[str]) -> list[str]:
        """Gives those that were dropped: themselves, or with the term that they count as."""
        dropped = {self._key(edit.words) for edit in self.edits if edit.setting == "drop"}
        into = {self._key(edit.words): edit.into for edit in self.edits if edit.into}
        names = {entry: [entry, into.get(self._key(entry), entry)] for entry in entries}
        self.remove("drop", [name for both in names.values() for name in both])
        return [entry for entry in entries if dropped.intersection(map(self._key, names[entry]))]

    def take_back(self, edits: Collection[Edit]) -> None:
        self.edits = [edit for edit in self.edits if edit not in edits]

    def merge(self, terms: Collection[str], into: str) -> None:
        """A term that names a group brings the group, and one within a group leaves it."""
        keys = set(map(self._key, terms))
        merges = [edit for edit in self.edits if edit.setting == "merge"]
        for edit in merges:
            # The target may already count as another term, which the new words then join.
            if self._key(edit.words) == self._key(into) and self._key(edit.into) not in keys:
                into = edit.into
        keys.add(self._key(into))
        brought = [edit for edit in merges if self._key(edit.into) in keys]
        members = [*(edit.words for edit in brought), *terms]
        self.take_back(set(brought))
        self.remove("merge", [into, *members])
        self.remove("drop", [into, *terms])
        others = [each for each in members if self._key(each) != self._key(into)]
        self.add("merge", others or [into], into)

    def add_phrases(self, phrases: Collection[str]) -> None:
        for phrase in phrases:
            if len(self._key(phrase)) < 2:
                raise LsaError(Setting("phrases"), f" have two words or more, unlike {phrase!r}.")
        self.add("phrases", phrases)

    def _key(self, entry: str) -> tuple[str, ...]:
        if entry not in self._keys:
            self._keys[entry] = self._stems_in(entry.replace("_", " ")) or (entry,)
        return self._keys[entry]

    def _stems_in(self, entry: str) -> tuple[str, ...]:
        if not isinstance(self._tokenizer, StudyTokenizer):
            return tuple(entry.lower().split())
        rules = self._tokenizer._rules
        words = rules.entry_words(entry)
        return tuple(rules.own_keys([word for word in words if HAS_WORD.search(word)] or words))


# GATHERED from study.words.editing: Edits to a study's words, one at a time. Each gives a new
# study, and can be taken back.


def _entries(argument: str, value: Any) -> tuple[str, ...]:
    return check_words(argument, value)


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


# GATHERED from study.words.vocabulary: A study's terms, as they stand in its texts.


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
