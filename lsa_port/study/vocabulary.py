"""A study's words: the table of its terms, their phrases and uses, and the edits to its lists.

An edit gives the changes to the settings that keep the lists consistent. It can be taken back
whenever it was made.
"""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_count, check_top, check_words
from lsa_port.core.errors import LsaError, Setting
from lsa_port.core.progress import Progress, silent
from lsa_port.matrix import TextMatrix, list_terms
from lsa_port.matrix.concordances import find_uses
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.vocabulary import tabulate_phrases, tabulate_terms
from lsa_port.study.filters import pick_rows
from lsa_port.study.settings import Settings, build_tokenizer, stop_list_of
from lsa_port.study.sources import NO_DATA, refuse_inapplicable
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus, Tokenizer
from lsa_port.text.languages import standard_stop_words
from lsa_port.text.repeated import count_holders
from lsa_port.text.sentences import Passages
from lsa_port.text.tokenizer import tokenizer_for


def tokenize(stages: Stages, text: str) -> list[str]:
    if not isinstance(text, str):
        raise LsaError(f"tokenize takes a text, not a {type(text).__name__}.")
    # Only the tokenizer that has counted knows the form in which each stem is shown.
    counts = stages.counts(silent)
    encoder = stages.space(silent).encoder if counts is None else counts.encoder
    return encoder.tokenizer(text)


def tabulate_words(
    stages: Stages, left_out: bool, progress: Progress, where: Any = None
) -> pd.DataFrame:
    settings = stages.settings
    if stages.source.matrix is None:
        corpus, tokens = _require_texts(stages), stages.tokens_at_hand(progress)
        texts = corpus.texts if tokens is None else tokens.by_document()
        tokenizer = tokenizer_for(corpus, stages.tokenizer(progress))
        bounds, positions = (settings.min_docs, settings.max_docs), _positions(stages, where)
        table = tabulate_terms(texts, tokenizer, bounds, positions, left_out, progress)
        if stages.folded:
            table = _as_fitted(table, stages.require_counts(progress))
    else:
        table = _terms_of_matrix(stages.require_counts(progress), _positions(stages, where))
    reasons = table.pop("left_out")
    weighted = stages.weighted(progress) if settings.best_terms or stages.is_fixed else None
    if weighted is not None:
        reasons = reasons.mask((reasons == "") & ~table.index.isin(weighted.terms), "not selected")
    return table.assign(left_out=reasons.to_numpy()) if left_out else table[reasons == ""]


def propose_phrases(
    stages: Stages, top: int | None, min_count: int, where: Any, progress: Progress
) -> pd.DataFrame:
    check_top(top)
    check_count("min_count", min_count)
    _require_texts(stages)
    positions, tokens = _positions(stages, where), stages.tokens(progress)
    assert tokens is not None
    texts = tokens.by_document(slice(None) if positions is None else positions)
    return tabulate_phrases(texts, top, min_count, progress)


def list_passages(stages: Stages, where: Any, progress: Progress) -> pd.DataFrame:
    corpus, positions = _require_texts(stages), _positions(stages, where)
    found = stages.passages(progress)
    assert found is not None
    is_listed = found.end > found.start
    if positions is not None:
        is_listed &= np.isin(found.document, positions)
    found = Passages(*(column[is_listed].astype(np.int64) for column in found))
    columns = {
        "document": stages.docs[found.document],
        "row": found.document,
        "start": found.start,
        "end": found.end,
        "text": list(found.texts(corpus.texts)),
    }
    table = pd.DataFrame(columns)
    return table if stages.rows.labels is None else stages.rows.label(table, found.document)


def list_boilerplate(stages: Stages, progress: Progress) -> pd.DataFrame:
    corpus, passages = stages.source.corpus, stages.boilerplate(progress)
    counts = count_holders(passages, () if corpus is None else corpus.texts, progress)
    table = pd.DataFrame({"text": pd.Series(passages, dtype=object), "documents": counts})
    return table.sort_values("documents", ascending=False, kind="stable", ignore_index=True)


def list_uses(
    stages: Stages, term: str, width: int, top: int | None, where: Any, progress: Progress
) -> pd.DataFrame:
    corpus, counts = _require_texts(stages), stages.require_counts(progress)
    tokenizer = tokenizer_for(corpus, stages.tokenizer(progress))
    among = _positions(stages, where)
    uses = find_uses(corpus, counts, tokenizer, term, width, among, top, progress)
    if stages.rows.labels is None:
        return uses
    return stages.rows.label(uses, uses["row"].to_numpy(np.intp))


def drop_terms(stages: Stages, terms: str | Iterable[str]) -> dict[str, Any]:
    lists = _lists_of(stages, "drop")
    entries = _with_forms(stages, check_words("terms", terms))
    lists.remove("keep", entries)
    lists.add("drop", entries)
    return lists.changes()


def keep_terms(stages: Stages, words: str | Iterable[str]) -> dict[str, Any]:
    """A word that counts again once it is no longer dropped needs no entry in ``keep``."""
    lists, entries = _lists_of(stages, "keep"), check_words("words", words)
    settings = stages.settings
    dropped = set(lists.undrop(entries))
    tokenizer = build_tokenizer(settings.replace(**lists.changes()), stages.source.steps)
    if not (settings.min_docs or settings.max_docs):
        entries = tuple(each for each in entries if each not in dropped or not tokenizer(each))
    lists.add("keep", entries)
    return lists.changes()


def merge_terms(stages: Stages, terms: str | Iterable[str], into: str | None) -> dict[str, Any]:
    lists, entries = _lists_of(stages, "merge"), check_words("terms", terms)
    if into is None:
        if len(entries) < 2:
            raise LsaError("To merge, give two terms or more, or a word to merge into.")
        into = entries[0]
    if not isinstance(into, str) or not into.strip():
        raise LsaError(Setting("into"), f" is the name of the merged term, not {into!r}.")
    lists.merge(entries, into.strip())
    return lists.changes()


def add_phrases(stages: Stages, phrases: str | Iterable[str]) -> dict[str, Any]:
    lists, entries = _lists_of(stages, "phrases"), check_words("phrases", phrases)
    for phrase in entries:
        if lists.count_words(phrase) < 2:
            raise LsaError(Setting("phrases"), f" have two words or more, unlike {phrase!r}.")
    lists.add("phrases", entries)
    return lists.changes()


def stop_words(stages: Stages) -> tuple[str, ...]:
    return () if stages.source.corpus is None else tuple(stop_list_of(stages.settings))


def set_stop_words(stages: Stages, words: Iterable[str]) -> dict[str, Any]:
    entries, settings = check_words("words", words), stages.settings
    if set(entries) == set(stop_words(stages)):
        return {"stopwords": settings.stopwords}
    if entries and set(entries) == set(standard_stop_words(settings.language)):
        return {"stopwords": True}
    return {"stopwords": entries}


def list_edits(stages: Stages, terms: str | Iterable[str] | None) -> pd.DataFrame:
    if stages.source.corpus is None:
        return pd.DataFrame(columns=_Edit._fields)
    lists = _lists_of(stages, "drop")
    edits = lists.edits if terms is None else lists.edits_of(check_words("terms", terms))
    return pd.DataFrame(edits, columns=_Edit._fields)


def take_back(stages: Stages, edits: pd.DataFrame) -> dict[str, Any]:
    if not isinstance(edits, pd.DataFrame) or not set(_Edit._fields) <= set(edits):
        raise LsaError(Setting("edits"), " is a table of rows from word_edits().")
    lists = _lists_of(stages, "drop")
    lists.take_back({_Edit(*row) for row in edits[list(_Edit._fields)].to_numpy()})
    changes = lists.changes()
    if (edits["setting"] == "stopwords").any():
        changes["stopwords"] = True
    return changes


def _require_texts(stages: Stages) -> Corpus:
    if stages.source.corpus is not None:
        return stages.source.corpus
    if stages.source.matrix is None:
        raise LsaError(f"This needs the texts, and this is {NO_DATA}.", setting="contents")
    raise LsaError("This needs the texts, and a matrix has only their counts.")


def _positions(stages: Stages, where: Any) -> np.ndarray | None:
    return None if where is None else np.unique(pick_rows(stages, where))


def _terms_of_matrix(counts: TextMatrix, positions: np.ndarray | None) -> pd.DataFrame:
    m = counts if positions is None else counts[:, positions]
    columns = {"forms": m.terms, "count": m.sum(axis=1), "documents": (m != 0).sum(axis=1)}
    table = pd.DataFrame(columns).astype({"documents": int}).assign(left_out="")
    if positions is not None:
        table = table[table["documents"] > 0]
    return table.rename_axis("term").sort_values("count", ascending=False, kind="stable")


def _as_fitted(table: pd.DataFrame, counts: TextMatrix) -> pd.DataFrame:
    """A table of the terms of all the texts, with the names and the bounds of the fitted ones."""
    is_word = table["left_out"].isin(["", "too rare", "too common"]).to_numpy()
    names = table.index.tolist()
    # With more texts, another form of a word may be the commonest.
    for row in np.flatnonzero(is_word & ~table.index.isin(counts.terms)).tolist():
        query = counts.encoder.read(names[row])
        if len(query.terms) == 1 and not query.unknown and query.terms[0] not in table.index:
            names[row] = query.terms[0]
    table = table.set_axis(name_index(names).rename("term"))
    reasons = table["left_out"].replace("", "new since the fit")
    return table.assign(left_out=reasons.mask(is_word & table.index.isin(counts.terms), ""))


class _Edit(NamedTuple):
    """``setting`` names the list that holds ``words``. Only a merge has an ``into``."""

    setting: str
    words: str
    into: str = ""


class _WordLists:
    """A working copy of the lists. Entries are compared as terms: "Hotels" is "hotel"."""

    def __init__(self, settings: Settings, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._keys: dict[str, tuple[str, ...]] = {}
        self.edits = _edits_in(settings)

    def changes(self) -> dict[str, Any]:
        """The settings that hold these edits."""
        lists: dict[str, Any] = {"drop": [], "keep": [], "phrases": [], "merge": {}}
        for setting, words, into in self.edits:
            if setting == "merge":
                group = lists["merge"].setdefault(into, [])
                if words != into:
                    group.append(words)
            elif setting != "stopwords":
                lists[setting].append(words)
        return lists

    def edits_of(self, terms: Iterable[str]) -> list[_Edit]:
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
            key = self._key(entry)
            if key not in listed:
                listed.add(key)
                self.edits.append(_Edit(setting, entry, into))

    def remove(self, setting: str, entries: Iterable[str]) -> None:
        keys = set(map(self._key, entries))
        self.edits = [
            edit
            for edit in self.edits
            if edit.setting != setting or self._key(edit.words) not in keys
        ]

    def undrop(self, entries: Collection[str]) -> list[str]:
        """Stop dropping these. Gives those that were dropped, alone or in a merged term."""
        dropped = {self._key(edit.words) for edit in self.edits if edit.setting == "drop"}
        into = {self._key(edit.words): edit.into for edit in self.edits if edit.into}
        names = {entry: [entry, into.get(self._key(entry), entry)] for entry in entries}
        self.remove("drop", [name for both in names.values() for name in both])
        return [entry for entry in entries if dropped.intersection(map(self._key, names[entry]))]

    def take_back(self, edits: Collection[_Edit]) -> None:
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

    def count_words(self, entry: str) -> int:
        return len(self._key(entry))

    def _key(self, entry: str) -> tuple[str, ...]:
        if entry not in self._keys:
            keys = self._tokenizer.rules.keys_of_entry(entry.replace("_", " "))
            self._keys[entry] = keys or (entry,)
        return self._keys[entry]


def _lists_of(stages: Stages, setting: str) -> _WordLists:
    """A study without texts has no lists, and refuses in the name of ``setting``."""
    refuse_inapplicable([setting], stages.source)
    assert stages.source.corpus is not None
    tokenizer = tokenizer_for(stages.source.corpus, stages.tokenizer(silent))
    return _WordLists(stages.settings, tokenizer)


def _edits_in(settings: Settings) -> list[_Edit]:
    edits = [_Edit("drop", entry) for entry in settings.drop]
    edits += [_Edit("keep", entry) for entry in settings.keep]
    for name, entries in settings.merge.items():
        edits += [_Edit("merge", entry, name) for entry in entries or [name]]
    edits += [_Edit("phrases", entry) for entry in settings.phrases]
    if not isinstance(settings.stopwords, bool):
        own, standard = set(settings.stopwords), set(standard_stop_words(settings.language))
        changes = [f"+{word}" for word in sorted(own - standard)]
        changes += [f"−{word}" for word in sorted(standard - own)]
        if changes:
            edits.append(_Edit("stopwords", ", ".join(changes)))
    return edits


def _with_forms(stages: Stages, terms: Collection[str]) -> list[str]:
    """R's rules look a word up before they stem it, so a term has to be dropped form by form."""
    corpus, tokenizer = stages.source.corpus, stages.tokenizer(silent)
    if stages.settings.word_rules != "r" or corpus is None:
        return list(terms)
    # What each term may be called among the counts: as it was given, or as its stem.
    spellings = {term: sorted({term, "_".join(tokenizer(term))}) for term in terms}
    counts = stages.known("all_counts")
    if counts is not None:
        # Only the texts that hold one of the terms have to be read again.
        cells = counts.cells[counts.terms.isin(set().union(*spellings.values()))]
        corpus = corpus.subset(np.flatnonzero(cells.sum(axis=0)))
    forms_of = list_terms(corpus, tokenizer)["forms"].to_dict() if len(corpus) else {}
    forms = []
    for term in terms:
        found = [forms_of[each] for each in spellings[term] if each in forms_of]
        forms += ", ".join(found or [term]).split(", ")
    return forms
